/* One element of pipeline text, between the parser and the builder. */
#ifndef PLN_TEXT_ELEMENT_H
#define PLN_TEXT_ELEMENT_H

#include "builder/builder.h"

typedef struct pln_element {
    const char *name;
    pln_slot slot; /* without its pass */
    unsigned marks;
    bool is_group;
} pln_element;

/* Adds what the name stands for. A group is left open. */
void pln_add_element(pln_builder *builder, pln_element *element);
/* Puts the line and column of `at` into the builder's error. */
void pln_locate_error(pln_builder *builder, const char *text, const char *at);

#endif
