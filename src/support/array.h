/* Growth for arrays that live in an allocator's memory. */
#ifndef PLN_SUPPORT_ARRAY_H
#define PLN_SUPPORT_ARRAY_H

#include <passline/base.h>

/* Returns `items` if it has room for `needed` (> 0) elements; otherwise moves it to a larger array
   and updates `capacity`. When out of memory it returns NULL and leaves both as they were. */
void *pln_array_reserve(const pln_allocator *allocator, void *items, size_t *capacity,
                        size_t needed, size_t element_size);

#endif
