/* The registry's life, and its journal. */
#include "registry/registry.h"

pln_registry *pln_registry_new(const pln_allocator *allocator)
{
    pln_arena arena = {.allocator = allocator, .block_size = 16384};
    pln_registry *registry = pln_arena_allocate(&arena, sizeof *registry);
    if (!registry)
        return NULL;
    *registry = (pln_registry){.arena = arena, .journal_end = &registry->journal};
    if (allocator)
        registry->allocator = *allocator;
    registry->arena.allocator = &registry->allocator;
    if (pln_register_built_ins(registry) != PLN_OK) {
        pln_registry_free(registry);
        return NULL;
    }
    for (pln_listing *record = registry->journal; record; record = record->newer)
        record->built_in = true;
    return registry;
}

void pln_registry_free(pln_registry *registry)
{
    if (!registry)
        return;
    pln_close_libraries(registry);
    pln_arena_free(&registry->arena);
}

const pln_allocator *pln_registry_allocator(const pln_registry *registry)
{
    return &registry->allocator;
}

void *pln_add_listing(pln_registry *registry, pln_table *table, const void *key, size_t key_size,
                      size_t record_size)
{
    pln_listing *record = pln_table_intern(table, &registry->arena, key, key_size, record_size);
    if (record) {
        record->table = table;
        *registry->journal_end = record;
        registry->journal_end = &record->newer;
    }
    return record;
}

pln_status pln_register_atomically(pln_registry *registry, pln_fill_fn *fill, void *data,
                                   pln_error *error)
{
    if (!registry)
        return pln_error_no_memory(error);
    pln_listing **start = registry->journal_end;
    registry->atomic_depth++;
    pln_status status = fill(registry, data, error);
    registry->atomic_depth--;
    if (status == PLN_OK) {
        pln_announce(registry, *start);
        return PLN_OK;
    }
    for (pln_listing *record = *start; record; record = record->newer)
        pln_table_remove(record->table, record);
    *start = NULL;
    registry->journal_end = start;
    return status;
}
