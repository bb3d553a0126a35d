/* The one wrapper around uthash: a table from byte strings to items that embed a pln_hashed. */
#ifndef PLN_SUPPORT_TABLE_H
#define PLN_SUPPORT_TABLE_H

#include "support/arena.h"

#define HASH_NONFATAL_OOM 1
#include <uthash.h>

/* The first member of every item. */
typedef struct pln_hashed {
    UT_hash_handle hh;
} pln_hashed;

/* Zero is empty. The buckets live in an arena, and go with it. */
typedef struct pln_table {
    pln_hashed *head;
} pln_table;

void *pln_table_find(const pln_table *table, const void *key, size_t size);
/* The key must be new, and last as long as the item. Fails only when out of memory. */
pln_status pln_table_add(pln_table *table, pln_arena *arena, void *item, const void *key,
                         size_t size);
void pln_table_remove(pln_table *table, void *item);
/* The item of that key; if there is none, a new zeroed one of `item_size` bytes with a copy of the
   key. NULL when out of memory. */
void *pln_table_intern(pln_table *table, pln_arena *arena, const void *key, size_t size,
                       size_t item_size);

/* Walks the items in the order of their adding, from `item` NULL. */
static inline void *pln_table_next(const pln_table *table, const void *item)
{
    return item ? ((const pln_hashed *)item)->hh.next : table->head;
}

/* NUL-terminated if pln_table_intern made the item. */
static inline const char *pln_table_key(const void *item)
{
    return ((const pln_hashed *)item)->hh.key;
}

#endif
