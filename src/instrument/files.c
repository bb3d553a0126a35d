/* Paths as stdio streams, for hosts that want no more. */
#include <passline/debug.h>

#include <errno.h>
#include <string.h>

static pln_status stdio_open(void *data, const char *path, bool append, pln_sink *sink,
                             pln_error *error)
{
    (void)data;
    FILE *file = fopen(path, append ? "ab" : "wb");
    if (!file)
        return pln_error_set(error, PLN_ERROR_IO, "cannot write '%s': %s", path, strerror(errno));
    if (append)
        (void)setvbuf(file, NULL, _IOLBF, BUFSIZ);
    *sink = pln_file_sink(file);
    return PLN_OK;
}

static pln_status stdio_close(void *data, pln_sink *sink)
{
    (void)data;
    bool failed = ferror(sink->data);
    return fclose(sink->data) != 0 || failed ? PLN_ERROR_IO : PLN_OK;
}

const pln_files pln_stdio_files = {stdio_open, stdio_close, NULL};
