/* Lists of choices, which parameters and flags spell alike: "one|two". */
#ifndef PLN_TEXT_CHOICE_H
#define PLN_TEXT_CHOICE_H

#include <stddef.h>

/* The place of the word among the choices, or -1. */
int pln_choice_index(const char *choices, const char *word, size_t size);

#endif
