/* What a name is, and references of the form NAME or NAME,N. */
#ifndef PLN_SUPPORT_NAME_H
#define PLN_SUPPORT_NAME_H

#include <passline/base.h>

extern const bool pln_name_bytes[256];

/* How many bytes at the start of `text` can be part of a name. */
static inline size_t pln_name_length(const char *text)
{
    size_t length = 0;
    while (pln_name_bytes[(unsigned char)text[length]])
        length++;
    return length;
}

/* `what` is "pass", "label" and so on, for the message. */
pln_status pln_check_name(const char *what, const char *name, pln_error *error);

/* Reads decimal digits and nothing else, up to `limit`. Returns whether it could. */
bool pln_read_count(const char *digits, size_t size, size_t limit, size_t *count);

typedef struct pln_ref {
    bool numbered;
    size_t instance; /* 0 if not numbered */
    char name[PLN_MAX_NAME + 1];
} pln_ref;

pln_status pln_split_ref(const char *text, pln_ref *ref, pln_error *error);

#endif
