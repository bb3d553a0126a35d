/* Registering and finding whatever has a name. */
#include "registry/registry.h"

#include <string.h>

/* A missing descriptor is refused as a missing name. */
#define NAME_OF(descriptor) ((descriptor) ? (descriptor)->name : NULL)

static const char *const category_nouns[] = {
    [PLN_PASSES] = "pass",           [PLN_ALIASES] = "alias",
    [PLN_PRESETS] = "preset",        [PLN_REGALLOCS] = "register allocator",
    [PLN_ANALYSES] = "analysis",     [PLN_GATES] = "gate",
    [PLN_POINTS] = "extension point"};

static pln_category category_table(pln_category category)
{
    return category == PLN_ALIASES || category == PLN_PRESETS ? PLN_PASSES : category;
}

pln_status pln_register_name(pln_registry *registry, pln_category category, const char *name,
                             const void *item, pln_error *error)
{
    if (!registry)
        return pln_error_no_memory(error);
    pln_status status = pln_check_name(category_nouns[category], name, error);
    if (status != PLN_OK || !name)
        return status;
    pln_table *table = &registry->names[category_table(category)];
    size_t size = strlen(name);
    pln_listing *record = pln_table_find(table, name, size);
    if (record)
        return pln_error_set(error, PLN_ERROR_DUPLICATE, "the %s%s '%s' is already registered",
                             record->built_in ? "built-in " : "",
                             category_nouns[record->entry.category], name);
    record = pln_add_listing(registry, table, name, size, sizeof *record);
    if (!record)
        return pln_error_no_memory(error);
    record->entry = (pln_entry){pln_table_key(record), item, category};
    pln_announce(registry, record);
    return PLN_OK;
}

pln_status pln_register_pass(pln_registry *registry, const pln_pass *pass, pln_error *error)
{
    return pln_register_name(registry, PLN_PASSES, NAME_OF(pass), pass, error);
}

typedef struct pass_array {
    const char *bytes;
    size_t count, element_size;
} pass_array;

static pln_status register_each_pass(pln_registry *registry, void *data, pln_error *error)
{
    const pass_array *array = data;
    pln_status status = PLN_OK;
    for (size_t i = 0; i < array->count && status == PLN_OK; i++)
        status = pln_register_pass(registry, (const void *)(array->bytes + i * array->element_size),
                                   error);
    return status;
}

pln_status pln_register_pass_array(pln_registry *registry, const pln_pass *passes, size_t count,
                                   size_t element_size, pln_error *error)
{
    /* An ID is an address, so a short descriptor cannot be widened by copying it. */
    if (element_size < sizeof *passes)
        return pln_error_set(error, PLN_ERROR_USAGE,
                             "the passes were compiled against an older pln_pass");
    pass_array array = {(const char *)passes, count, element_size};
    return pln_register_atomically(registry, register_each_pass, &array, error);
}

static pln_status register_second_name(pln_registry *registry, pln_category category,
                                       const char *name, const pln_pass *pass, pln_error *error)
{
    if (registry && name && !pln_is_registered(registry, pass))
        return pln_error_set(error, PLN_ERROR_NAME, "the pass of the %s '%s' is not registered",
                             category_nouns[category], name);
    return pln_register_name(registry, category, name, pass, error);
}

pln_status pln_register_alias(pln_registry *registry, const char *alias, const pln_pass *pass,
                              pln_error *error)
{
    return register_second_name(registry, PLN_ALIASES, alias, pass, error);
}

pln_status pln_register_regalloc(pln_registry *registry, const char *name, const pln_pass *pass,
                                 pln_error *error)
{
    return register_second_name(registry, PLN_REGALLOCS, name, pass, error);
}

pln_status pln_register_analysis(pln_registry *registry, const pln_analysis *analysis,
                                 pln_error *error)
{
    return pln_register_name(registry, PLN_ANALYSES, NAME_OF(analysis), analysis, error);
}

pln_status pln_register_gate(pln_registry *registry, const pln_gate *gate, pln_error *error)
{
    return pln_register_name(registry, PLN_GATES, NAME_OF(gate), gate, error);
}

pln_status pln_register_preset(pln_registry *registry, const pln_preset *preset, pln_error *error)
{
    return pln_register_name(registry, PLN_PRESETS, NAME_OF(preset), preset, error);
}

pln_status pln_register_point(pln_registry *registry, const pln_point *point, pln_error *error)
{
    return pln_register_name(registry, PLN_POINTS, NAME_OF(point), point, error);
}

void pln_offer_names(const pln_registry *registry, pln_category category, pln_nearest *nearest)
{
    const pln_table *table = &registry->names[category_table(category)];
    for (const pln_listing *record = NULL; (record = pln_table_next(table, record));)
        pln_nearest_offer(nearest, record->entry.name);
}

const void *pln_find(const pln_registry *registry, pln_category category, const char *name,
                     pln_error *error)
{
    const pln_listing *record =
        pln_table_find(&registry->names[category_table(category)], name, strlen(name));
    if (record) {
        pln_category found = record->entry.category;
        if (found == category || (found == PLN_ALIASES && category == PLN_PASSES))
            return record->entry.item;
        pln_error_set(error, PLN_ERROR_NAME, "the %s '%s' is no %s", category_nouns[found], name,
                      category_nouns[category]);
    } else if (error) {
        pln_nearest nearest = {name};
        pln_offer_names(registry, category, &nearest);
        pln_error_set(error, PLN_ERROR_NAME, "unknown %s '%.300s'", category_nouns[category], name);
        pln_error_suggest(error, &nearest, "");
    }
    return NULL;
}

const pln_pass *pln_find_pass(const pln_registry *registry, const char *name, pln_error *error)
{
    return pln_find(registry, PLN_PASSES, name, error);
}

bool pln_is_registered(const pln_registry *registry, const pln_pass *pass)
{
    return pass && pass->name && pln_find_pass(registry, pass->name, NULL) == pass;
}

const pln_entry *pln_registry_next(const pln_registry *registry, pln_category category,
                                   const pln_entry *previous)
{
    const pln_table *table = &registry->names[category_table(category)];
    const pln_listing *record =
        previous ? (const void *)((const char *)previous - offsetof(pln_listing, entry)) : NULL;
    while ((record = pln_table_next(table, record)))
        if (record->entry.category == category && !record->built_in)
            return &record->entry;
    return NULL;
}

pln_status pln_read_ref(const pln_registry *registry, const char *text, pln_ref *ref,
                        pln_error *error)
{
    pln_status status = pln_split_ref(text, ref, error);
    const pln_pass *pass =
        status == PLN_OK && registry ? pln_find(registry, PLN_ALIASES, ref->name, NULL) : NULL;
    if (pass)
        memcpy(ref->name, pass->name, strlen(pass->name) + 1);
    return status;
}
