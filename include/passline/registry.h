/* The registry: names, IDs and implementations. Fill it on one thread; after that any number of
   threads may build and run from it. It must outlive its builders, pipelines and runners. */
#ifndef PASSLINE_REGISTRY_H
#define PASSLINE_REGISTRY_H

#include <passline/pass.h>

PLN_BEGIN_DECLS

/* Copies the allocator, which then serves everything made from the registry. NULL when out of
   memory. */
PLN_API pln_registry *pln_registry_new(const pln_allocator *allocator);
PLN_API void pln_registry_free(pln_registry *registry);
PLN_API const pln_allocator *pln_registry_allocator(const pln_registry *registry);

/* Descriptors are borrowed and name arguments are copied. A name is 1 to PLN_MAX_NAME printable
   ASCII characters, with no space and none of , ( ) < > [ ] @ # " ; =. A call that fails changes
   nothing. */
PLN_API pln_status pln_register_pass(pln_registry *registry, const pln_pass *pass,
                                     pln_error *error);
PLN_API pln_status pln_register_pass_array(pln_registry *registry, const pln_pass *passes,
                                           size_t count, size_t element_size, pln_error *error);
#define PLN_REGISTER_PASSES(registry, array, error)                                                \
    pln_register_pass_array(registry, array, PLN_COUNT(array), sizeof((array)[0]), error)

PLN_API pln_status pln_register_alias(pln_registry *registry, const char *alias,
                                      const pln_pass *pass, pln_error *error);
/* Offers a pass as a register allocator, under a name of its own. */
PLN_API pln_status pln_register_regalloc(pln_registry *registry, const char *name,
                                         const pln_pass *pass, pln_error *error);
PLN_API pln_status pln_register_analysis(pln_registry *registry, const pln_analysis *analysis,
                                         pln_error *error);
PLN_API pln_status pln_register_gate(pln_registry *registry, const pln_gate *gate,
                                     pln_error *error);
/* Names one bit, for messages. */
PLN_API pln_status pln_register_property(pln_registry *registry, pln_properties property,
                                         const char *name, pln_error *error);

/* Runs `fill`, and undoes all that it registered if it fails. Listeners hear only of success. */
typedef pln_status pln_fill_fn(pln_registry *registry, void *data, pln_error *error);
PLN_API pln_status pln_register_atomically(pln_registry *registry, pln_fill_fn *fill, void *data,
                                           pln_error *error);

typedef struct pln_binding {
    size_t size;
    pln_run_fn *run;
    pln_create_fn *create;
    pln_destroy_fn *destroy;
    void *data;
} pln_binding;

#define PLN_BINDING_INIT .size = sizeof(pln_binding)

/* Gives a registered pass an implementation in place of its descriptor's. Copies `binding`.
   Binding a pass twice is an error. */
PLN_API pln_status pln_bind(pln_registry *registry, const pln_pass *pass,
                            const pln_binding *binding, pln_error *error);
#define PLN_BIND(registry, pass, error, ...)                                                       \
    pln_bind(registry, pass, &(const pln_binding){PLN_BINDING_INIT, __VA_ARGS__}, error)

/* The binding, or else the descriptor's own functions. `run` is NULL if there is neither. */
PLN_API pln_binding pln_implementation(const pln_registry *registry, const pln_pass *pass);
PLN_API bool pln_is_registered(const pln_registry *registry, const pln_pass *pass);

/* Passes, aliases and presets share one set of names; each other category has its own. */
typedef enum pln_category {
    PLN_PASSES,    /* pln_pass */
    PLN_ALIASES,   /* pln_pass */
    PLN_PRESETS,   /* pln_preset */
    PLN_REGALLOCS, /* pln_pass */
    PLN_ANALYSES,  /* pln_analysis */
    PLN_GATES,     /* pln_gate */
    PLN_POINTS     /* pln_point */
} pln_category;

typedef struct pln_entry {
    const char *name;
    const void *item; /* of the type that the category notes */
    pln_category category;
} pln_entry;

/* The item, or NULL and an error that suggests the nearest names. PLN_PASSES follows aliases. */
PLN_API const void *pln_find(const pln_registry *registry, pln_category category, const char *name,
                             pln_error *error);
PLN_API const pln_pass *pln_find_pass(const pln_registry *registry, const char *name,
                                      pln_error *error);
/* Walks a category in the order of registration, from `previous` NULL until it returns NULL. The
   built-in groups and passes are left out. */
PLN_API const pln_entry *pln_registry_next(const pln_registry *registry, pln_category category,
                                           const pln_entry *previous);

/* A listener hears of each later registration, and must not change the registry. */
typedef void pln_listener_fn(const pln_entry *entry, void *data);
PLN_API pln_status pln_add_listener(pln_registry *registry, pln_listener_fn *listener, void *data,
                                    pln_error *error);
PLN_API void pln_remove_listener(pln_registry *registry, pln_listener_fn *listener, void *data);

PLN_END_DECLS

#endif
