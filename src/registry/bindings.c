/* Implementations, by the ID of their pass. */
#include "registry/registry.h"

typedef struct binding_record {
    pln_listing record;
    pln_binding binding;
} binding_record;

pln_status pln_bind(pln_registry *registry, const pln_pass *pass, const pln_binding *binding,
                    pln_error *error)
{
    if (!registry)
        return pln_error_no_memory(error);
    if (!pln_is_registered(registry, pass))
        return pln_error_set(error, PLN_ERROR_NAME, "cannot bind '%s': it is not registered",
                             pass && pass->name ? pass->name : "");
    if (!binding || !binding->run)
        return pln_error_set(error, PLN_ERROR_USAGE, "the binding of '%s' has no run function",
                             pass->name);
    const void *id = pass;
    if (pln_table_find(&registry->bindings, &id, sizeof id))
        return pln_error_set(error, PLN_ERROR_DUPLICATE, "'%s' is already bound", pass->name);
    binding_record *bound =
        pln_add_listing(registry, &registry->bindings, &id, sizeof id, sizeof *bound);
    if (!bound)
        return pln_error_no_memory(error);
    pln_copy_sized(&bound->binding, sizeof bound->binding, binding);
    return PLN_OK;
}

pln_binding pln_implementation(const pln_registry *registry, const pln_pass *pass)
{
    const void *id = pass;
    const binding_record *bound = pln_table_find(&registry->bindings, &id, sizeof id);
    if (bound)
        return bound->binding;
    return (pln_binding){sizeof(pln_binding), pass->run, pass->create, pass->destroy, pass->data};
}
