/* The words for marks in `[...]`. */
#ifndef PLN_TEXT_MARKS_H
#define PLN_TEXT_MARKS_H

#include "pipeline/step.h"

/* A step has the mark if its bits under `mask` are `marks`. */
typedef struct pln_mark_word {
    const char *word;
    unsigned marks, mask;
} pln_mark_word;

/* Ends in a zeroed row. */
extern const pln_mark_word pln_mark_words[];

#endif
