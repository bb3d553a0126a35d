/* The one quoting rule: "..." on one line, with \" \\ \n and \xNN. */
#ifndef PLN_TEXT_QUOTE_H
#define PLN_TEXT_QUOTE_H

#include <passline/sink.h>

/* Reads the string whose opening quote is at `quoted`, and returns what follows its closing quote,
   or NULL if it is malformed. Unless `length` is NULL, it gets the length of the content, and
   `content` gets as much as fits in `size` bytes, with no NUL. `content` may be `quoted`. */
const char *pln_read_quoted(const char *quoted, char *content, size_t size, size_t *length);
void pln_puts_quoted(pln_sink *sink, const char *text);

#endif
