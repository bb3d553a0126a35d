/* Standard output and standard error. */
#define _POSIX_C_SOURCE 200809L

#include "cli.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

bool wants_colour(void)
{
    const char *no_color = getenv("NO_COLOR");
    const char *terminal = getenv("TERM");
    return isatty(STDOUT_FILENO) && !(no_color && *no_color) &&
           !(terminal && strcmp(terminal, "dumb") == 0);
}

static const char *colour_of_line(const char *line)
{
    switch (*line) {
    case '-':
        return "\033[31m";
    case '+':
        return "\033[32m";
    case '@':
        return "\033[36m";
    default:
        return NULL;
    }
}

void write_marked_lines(pln_sink *out, const char *text)
{
    bool coloured = wants_colour();
    while (*text) {
        size_t length = strcspn(text, "\n");
        const char *colour = coloured ? colour_of_line(text) : NULL;
        pln_puts(out, colour ? colour : "");
        pln_write(out, text, length);
        pln_puts(out, colour ? "\033[0m\n" : "\n");
        text += length + (text[length] != '\0');
    }
}

pln_status finish_output(pln_status status, pln_error *error)
{
    if (fflush(stdout) == 0 && !ferror(stdout))
        return status;
    return pln_error_set(error, PLN_ERROR_IO, "cannot write the output: %s", strerror(errno));
}

void report_error(const pln_error *error)
{
    (void)fprintf(stderr, "passline: %s\n", error->message);
}
