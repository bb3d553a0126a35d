#include "support/array.h"

#include <passline/sink.h>

#include <errno.h>
#include <stdarg.h>
#include <string.h>

static pln_status sink_to_file(void *file, const char *bytes, size_t size)
{
    return fwrite(bytes, 1, size, file) == size ? PLN_OK : PLN_ERROR_IO;
}

static pln_status sink_to_buffer(void *data, const char *bytes, size_t size)
{
    pln_buffer *buffer = data;
    if (size >= buffer->capacity - buffer->size) {
        char *text = pln_array_reserve(buffer->allocator, buffer->text, &buffer->capacity,
                                       buffer->size + size + 128, 1);
        if (!text)
            return PLN_ERROR_MEMORY;
        buffer->text = text;
    }
    memcpy(buffer->text + buffer->size, bytes, size);
    buffer->size += size;
    buffer->text[buffer->size] = '\0';
    return PLN_OK;
}

pln_sink pln_file_sink(FILE *file)
{
    return (pln_sink){sink_to_file, file, PLN_OK};
}

pln_sink pln_buffer_sink(pln_buffer *buffer)
{
    return (pln_sink){sink_to_buffer, buffer, PLN_OK};
}

const char *pln_buffer_text(const pln_buffer *buffer)
{
    return buffer->text ? buffer->text : "";
}

void pln_buffer_clear(pln_buffer *buffer)
{
    buffer->size = 0;
    if (buffer->text)
        buffer->text[0] = '\0';
}

void pln_buffer_free(pln_buffer *buffer)
{
    pln_release(buffer->allocator, buffer->text);
    *buffer = (pln_buffer){.allocator = buffer->allocator};
}

pln_status pln_buffer_read_file(pln_buffer *buffer, const char *path, size_t limit,
                                pln_error *error)
{
    FILE *file = strcmp(path, "-") == 0 ? stdin : fopen(path, "rb");
    pln_sink sink = pln_buffer_sink(buffer);
    char chunk[4096];
    size_t total = 0;
    for (size_t size = sizeof chunk; file && size == sizeof chunk && !sink.status;) {
        size = fread(chunk, 1, sizeof chunk, file);
        total += size;
        if (total > limit)
            break;
        pln_write(&sink, chunk, size);
    }
    pln_status status;
    if (!file || ferror(file))
        status = pln_error_set(error, PLN_ERROR_IO, "cannot read '%s': %s", path, strerror(errno));
    else if (total > limit)
        status = pln_error_set(error, PLN_ERROR_LIMIT, "'%s' is longer than the limit of %lu bytes",
                               path, (unsigned long)limit);
    else
        status = pln_sink_check(&sink, error);
    if (file && file != stdin)
        (void)fclose(file);
    return status;
}

void pln_write(pln_sink *sink, const char *bytes, size_t size)
{
    if (sink->status == PLN_OK && size > 0)
        sink->status = sink->write(sink->data, bytes, size);
}

void pln_puts(pln_sink *sink, const char *text)
{
    pln_write(sink, text, strlen(text));
}

void pln_printf(pln_sink *sink, const char *format, ...)
{
    char text[1024];
    va_list arguments;
    va_start(arguments, format);
    size_t size = (size_t)vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    if (size < sizeof text)
        pln_write(sink, text, size);
    else if (sink->status == PLN_OK)
        sink->status = PLN_ERROR_LIMIT;
}

pln_status pln_sink_check(const pln_sink *sink, pln_error *error)
{
    switch (sink->status) {
    case PLN_OK:
        return PLN_OK;
    case PLN_ERROR_MEMORY:
        return pln_error_no_memory(error);
    case PLN_ERROR_LIMIT:
        return pln_error_set(error, sink->status, "a name is too long to be written");
    default:
        return pln_error_set(error, sink->status, "cannot write the output");
    }
}
