/* The difference between two texts, line by line. */
#ifndef PLN_INSTRUMENT_LINEDIFF_H
#define PLN_INSTRUMENT_LINEDIFF_H

#include <passline/sink.h>

/* Writes the hunks of a unified diff with `context` lines around each change; nothing if the texts
   are equal. When out of memory it fails the sink. */
void pln_write_line_diff(pln_sink *sink, const pln_buffer *before, const pln_buffer *after,
                         size_t context);

#endif
