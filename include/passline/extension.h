/* Extension points and plugins: adding to a pipeline that someone else owns. */
#ifndef PASSLINE_EXTENSION_H
#define PASSLINE_EXTENSION_H

#include <passline/builder.h>

PLN_BEGIN_DECLS

typedef struct pln_point {
    const char *name;
    const pln_kind *unit; /* passes added here run on this kind or one inside it; NULL for any */
    const char *title;
} pln_point;

typedef void pln_extend_fn(pln_builder *builder, void *data);

PLN_API pln_status pln_register_point(pln_registry *registry, const pln_point *point,
                                      pln_error *error);
/* Fills a registered point in every pipeline that fires it. */
PLN_API pln_status pln_register_extension(pln_registry *registry, const char *point,
                                          pln_extend_fn *extend, void *data, pln_error *error);
/* Has `setup` make its edits in every pipeline. */
PLN_API pln_status pln_register_setup(pln_registry *registry, pln_extend_fn *setup, void *data,
                                      pln_error *error);

/* Fill a registered point in this pipeline. It is an error if it does not fire afterwards. */
PLN_API void pln_extend(pln_builder *builder, const char *point, pln_extend_fn *extend, void *data);
PLN_API void pln_extend_with_text(pln_builder *builder, const char *point, const char *text);

/* Adds what the point was filled with: first the registry's callbacks, then the builder's
   callbacks and text, each in the order given. */
PLN_API void pln_fire(pln_builder *builder, const pln_point *point);
/* Fires a point of a pipeline that another pass manager owns. Adds nothing, and returns the
   filling as text with its names unchecked; "" if there is none. It lasts as pln_keep's does. */
PLN_API const char *pln_fire_as_text(pln_builder *builder, const pln_point *point);

/* Runs the registry's set-up callbacks, once. pln_build does this; call it earlier if queries
   should see their edits. */
PLN_API void pln_run_setups(pln_builder *builder);

#define PLN_PLUGIN_VERSION 1

typedef struct pln_plugin {
    unsigned version; /* PLN_PLUGIN_VERSION */
    const char *name;
    pln_status (*install)(pln_registry *registry, pln_error *error);
} pln_plugin;

/* The symbol that a shared object exports. Define it as another name to link a plugin statically,
   and pass that to pln_add_plugin. */
#ifndef PLN_PLUGIN_ENTRY
#define PLN_PLUGIN_ENTRY pln_plugin_entry
#endif

#define PLN_PLUGIN(name, install)                                                                  \
    PLN_API const pln_plugin PLN_PLUGIN_ENTRY;                                                     \
    const pln_plugin PLN_PLUGIN_ENTRY = {PLN_PLUGIN_VERSION, name, install}

/* A failure leaves the registry as it was. A shared object stays loaded until the registry is
   freed; `path` names a file, and is never searched for. */
PLN_API pln_status pln_add_plugin(pln_registry *registry, const pln_plugin *plugin,
                                  pln_error *error);
PLN_API pln_status pln_load_plugin(pln_registry *registry, const char *path, pln_error *error);

PLN_END_DECLS

#endif
