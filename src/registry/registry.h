/* The registry's insides, for the rest of the core. */
#ifndef PLN_REGISTRY_REGISTRY_H
#define PLN_REGISTRY_REGISTRY_H

#include "support/name.h"
#include "support/table.h"

#include <passline/extension.h>
#include <passline/registry.h>
#include <passline/text.h>

/* Whatever was registered. All records are also on one journal, so that any can be undone. */
typedef struct pln_listing {
    pln_hashed hashed;
    pln_entry entry;
    pln_table *table;
    struct pln_listing *newer;
    bool built_in;
} pln_listing;

/* A record that is walked in order, not looked up. */
typedef struct pln_callback {
    pln_listing record;
    union {
        pln_listener_fn *listen;
        pln_parse_fn *parse;
        pln_extend_fn *extend;
    } call;
    void *data;
    const pln_point *point; /* of an extension */
    pln_origin origin;
} pln_callback;

struct pln_registry {
    pln_allocator allocator;
    pln_arena arena;
    pln_table names[PLN_POINTS + 1]; /* by category; aliases and presets are with the passes */
    pln_table bindings;              /* by ID */
    pln_table properties;            /* by bit */
    pln_table plugins;               /* by name */
    pln_table listeners, parsers, extensions, setups; /* of pln_callback */
    pln_listing *journal, **journal_end;
    unsigned atomic_depth;
    const char *plugin; /* the one that is being installed */
    struct pln_library *libraries;
};

/* Adds a zeroed record of `record_size` bytes under a new key. NULL when out of memory. */
void *pln_add_listing(pln_registry *registry, pln_table *table, const void *key, size_t key_size,
                      size_t record_size);
pln_status pln_register_name(pln_registry *registry, pln_category category, const char *name,
                             const void *item, pln_error *error);
/* Tells the listeners of the entries from `first` on, unless they may yet be undone. */
void pln_announce(const pln_registry *registry, const pln_listing *first);
pln_status pln_register_built_ins(pln_registry *registry);
void pln_close_libraries(pln_registry *registry);

/* The pass, alias or preset of that name. */
static inline const pln_entry *pln_lookup(const pln_registry *registry, const char *name,
                                          size_t size)
{
    const pln_listing *record = pln_table_find(&registry->names[PLN_PASSES], name, size);
    return record ? &record->entry : NULL;
}

/* Splits a reference, and replaces an alias with the name of its pass unless `registry` is NULL. */
pln_status pln_read_ref(const pln_registry *registry, const char *text, pln_ref *ref,
                        pln_error *error);
void pln_offer_names(const pln_registry *registry, pln_category category, pln_nearest *nearest);
/* Appends "the property 'NAME'" for one bit. */
void pln_append_property(pln_error *error, const pln_registry *registry, pln_properties property);

#endif
