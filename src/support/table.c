#include "support/table.h"

#include <string.h>

static uint64_t table_word(const char *bytes)
{
    uint64_t word;
    memcpy(&word, bytes, sizeof word);
    return word;
}

static uint64_t table_mix(uint64_t hash, uint64_t word)
{
    hash = (hash ^ word) * 0x9E3779B97F4A7C15U;
    return hash ^ (hash >> 32);
}

/* Eight bytes at a time: uthash's own functions take longer than the rest of parsing a name. */
static inline unsigned table_hash(const char *key, size_t size)
{
    uint64_t hash = size;
    uint64_t last = 0;
    if (size >= 8) {
        for (size_t i = 0; i + 8 < size; i += 8)
            hash = table_mix(hash, table_word(key + i));
        last = table_word(key + size - 8);
    } else {
        for (size_t i = 0; i < size; i++)
            last = last << 8 | (unsigned char)key[i];
    }
    return (unsigned)table_mix(table_mix(0, hash ^ last), size);
}

#undef HASH_FUNCTION
#define HASH_FUNCTION(key, size, hash) ((hash) = table_hash((const char *)(key), size))
#undef uthash_malloc
#define uthash_malloc(size) pln_arena_allocate(arena, size)
#undef uthash_free
#define uthash_free(memory, size) ((void)0)
/* uthash lets chains reach ten items before it grows. Grow at one item a bucket instead. */
#undef HASH_BKT_CAPACITY_THRESH
#define HASH_BKT_CAPACITY_THRESH                                                                   \
    (table->head->hh.tbl->num_items > table->head->hh.tbl->num_buckets ? 1U : 10U)

void *pln_table_find(const pln_table *table, const void *key, size_t size)
{
    pln_hashed *found;
    HASH_FIND(hh, table->head, key, (unsigned)size, found);
    return found;
}

pln_status pln_table_add(pln_table *table, pln_arena *arena, void *item, const void *key,
                         size_t size)
{
    pln_hashed *added = item;
    HASH_ADD_KEYPTR(hh, table->head, key, (unsigned)size, added);
    return added->hh.tbl ? PLN_OK : PLN_ERROR_MEMORY;
}

void pln_table_remove(pln_table *table, void *item)
{
    pln_hashed *removed = item;
    HASH_DELETE(hh, table->head, removed);
}

void *pln_table_intern(pln_table *table, pln_arena *arena, const void *key, size_t size,
                       size_t item_size)
{
    char *item = pln_table_find(table, key, size);
    if (item)
        return item;
    item = pln_arena_allocate(arena, item_size + size + 1);
    if (!item)
        return NULL;
    memset(item, 0, item_size + size + 1);
    memcpy(item + item_size, key, size);
    return pln_table_add(table, arena, item, item + item_size, size) == PLN_OK ? item : NULL;
}
