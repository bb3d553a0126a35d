/* Where text goes. The library writes only to sinks that it is given. */
#ifndef PASSLINE_SINK_H
#define PASSLINE_SINK_H

#include <passline/base.h>

#include <stdio.h>

PLN_BEGIN_DECLS

/* A sink keeps its first failure and drops what follows, so writers check once, at the end. */
typedef struct pln_sink {
    pln_status (*write)(void *data, const char *bytes, size_t size);
    void *data;
    pln_status status;
} pln_sink;

/* Growable text. Start from zero, with `allocator` set if wanted. */
typedef struct pln_buffer {
    const pln_allocator *allocator;
    char *text; /* NUL-terminated, or NULL before the first write */
    size_t size, capacity;
} pln_buffer;

PLN_API pln_sink pln_file_sink(FILE *file);
PLN_API pln_sink pln_buffer_sink(pln_buffer *buffer);

/* Never NULL. */
PLN_API const char *pln_buffer_text(const pln_buffer *buffer);
/* Empties the buffer and keeps its memory. */
PLN_API void pln_buffer_clear(pln_buffer *buffer);
PLN_API void pln_buffer_free(pln_buffer *buffer);
/* Appends a file, or standard input for "-". A file longer than `limit` is refused. */
PLN_API pln_status pln_buffer_read_file(pln_buffer *buffer, const char *path, size_t limit,
                                        pln_error *error);

PLN_API void pln_write(pln_sink *sink, const char *bytes, size_t size);
PLN_API void pln_puts(pln_sink *sink, const char *text);
/* For numbers and names: more than 1023 bytes at once fail the sink with PLN_ERROR_LIMIT. */
PLN_API void pln_printf(pln_sink *sink, const char *format, ...) PLN_PRINTF(2);
/* A quoted JSON string that is also safe inside an HTML script element. Bytes that are not UTF-8
   become U+FFFD. */
PLN_API void pln_write_json(pln_sink *sink, const char *bytes, size_t size);
/* The same for a C string; NULL gives `null`. */
PLN_API void pln_puts_json(pln_sink *sink, const char *text);
/* One word of a POSIX shell command, quoted if it needs it. */
PLN_API void pln_puts_shell(pln_sink *sink, const char *word);

/* The sink's status, with a message in `error` if it failed. */
PLN_API pln_status pln_sink_check(const pln_sink *sink, pln_error *error);

PLN_END_DECLS

#endif
