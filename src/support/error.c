#include "support/error.h"

#include <stdio.h>
#include <string.h>

static void error_write_at(pln_error *error, size_t at, const char *format, va_list arguments)
{
    size_t room = sizeof error->message - at;
    if ((size_t)vsnprintf(error->message + at, room, format, arguments) >= room)
        memcpy(error->message + sizeof error->message - sizeof "...", "...", sizeof "...");
}

pln_status pln_error_vset(pln_error *error, pln_status status, const char *format,
                          va_list arguments)
{
    if (error) {
        error->status = status;
        error->line = error->column = 0;
        error_write_at(error, 0, format, arguments);
    }
    return status;
}

pln_status pln_error_set(pln_error *error, pln_status status, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    pln_error_vset(error, status, format, arguments);
    va_end(arguments);
    return status;
}

void pln_error_append(pln_error *error, const char *format, ...)
{
    if (!error)
        return;
    va_list arguments;
    va_start(arguments, format);
    error_write_at(error, strlen(error->message), format, arguments);
    va_end(arguments);
}

void pln_error_prepend(pln_error *error, const char *format, ...)
{
    if (!error)
        return;
    char rest[sizeof error->message];
    memcpy(rest, error->message, strlen(error->message) + 1);
    va_list arguments;
    va_start(arguments, format);
    error_write_at(error, 0, format, arguments);
    va_end(arguments);
    pln_error_append(error, "%s", rest);
}

pln_status pln_error_no_memory(pln_error *error)
{
    return pln_error_set(error, PLN_ERROR_MEMORY, "out of memory");
}
