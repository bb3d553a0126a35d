/* A plugin that also uses a part of Passline which its host does not. */
#include <passline/passline.h>

static void set_up(pln_builder *builder, void *data)
{
    (void)data;
    PLN_EDIT(builder, PLN_INSERT_AFTER, "negate", .text = "twice", .optional = true);
}

static pln_status install(pln_registry *registry, pln_error *error)
{
    if (pln_edit_flags.count == 0)
        return pln_error_set(error, PLN_ERROR_PLUGIN, "the host has no flags");
    return pln_register_setup(registry, set_up, NULL, error);
}

PLN_PLUGIN("doubler", install);
