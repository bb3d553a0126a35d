#include "support/table.h"

#include <string.h>

static uint64_t table_word(const char *bytes)
{
    uint64_t word;
    memcpy(&word, bytes, sizeof word);
    return word;
}

/* The last eight bytes of a key, or all of a shorter one. */
static inline uint64_t table_last_word(const char *key, size_t size)
{
    if (size >= 8)
        return table_word(key + size - 8);
    uint32_t halves[2] = {0, 0};
    if (size >= 4) {
        memcpy(&halves[0], key, 4);
        memcpy(&halves[1], key + size - 4, 4);
    } else if (size > 0) {
        const unsigned char *bytes = (const unsigned char *)key;
        halves[0] = (uint32_t)(bytes[0] << 16 | bytes[size / 2] << 8 | bytes[size - 1]);
    }
    return (uint64_t)halves[1] << 32 | halves[0];
}

static uint64_t table_mix(uint64_t hash, uint64_t word)
{
    hash = (hash ^ word) * 0x9E3779B97F4A7C15U;
    return hash ^ (hash >> 32);
}

/* These two take eight bytes at a time. With uthash's own hash and memcmp, the look-up is most of
   the cost of parsing a pass. */
static inline unsigned table_hash(const char *key, size_t size)
{
    /* Passes lie in arrays, and made-up names count in their last byte. Such neighbours get
       neighbouring buckets, so that a table too large for the cache is not read at random. */
    const unsigned shift = size == sizeof(void *) ? 4 : 56;
    const uint64_t last = table_last_word(key, size), place = last >> shift & 0xFF;
    uint64_t hash = table_mix(size, last ^ place << shift);
    size_t i = 0;
    do
        hash = table_mix(hash, size > 8 ? table_word(key + i) : 0);
    while ((i += 8) + 8 < size);
    return (unsigned)(hash + place);
}

static inline bool table_same_key(const char *a, const char *b, size_t size)
{
    for (size_t i = 0; i + 8 < size; i += 8)
        if (table_word(a + i) != table_word(b + i))
            return false;
    return table_last_word(a, size) == table_last_word(b, size);
}

#undef HASH_KEYCMP
#define HASH_KEYCMP(a, b, size) (!table_same_key((const char *)(a), (const char *)(b), size))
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
/* It would stop growing for good where neighbours crowd a table that is still small. */
#undef uthash_noexpand_fyi
#define uthash_noexpand_fyi(state) ((state)->noexpand = 0)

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
