#include "support/array.h"

#include <string.h>

void *pln_array_reserve(const pln_allocator *allocator, void *items, size_t *capacity,
                        size_t needed, size_t element_size)
{
    if (needed <= *capacity)
        return items;
    size_t larger = *capacity ? *capacity * 2 : 16;
    if (larger < needed)
        larger = needed;
    void *moved =
        larger <= SIZE_MAX / element_size ? pln_allocate(allocator, larger * element_size) : NULL;
    if (!moved)
        return NULL;
    if (items)
        memcpy(moved, items, *capacity * element_size);
    pln_release(allocator, items);
    *capacity = larger;
    return moved;
}
