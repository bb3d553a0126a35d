/* The names of properties. */
#include "registry/registry.h"

#include <string.h>

typedef struct property_record {
    pln_listing record;
    const char *name;
} property_record;

pln_status pln_register_property(pln_registry *registry, pln_properties property, const char *name,
                                 pln_error *error)
{
    if (!registry)
        return pln_error_no_memory(error);
    if (!name || property == 0 || (property & (property - 1)))
        return pln_error_set(error, PLN_ERROR_USAGE, "a property is one bit, and has a name");
    property_record *named = pln_table_find(&registry->properties, &property, sizeof property);
    if (named)
        return pln_error_set(error, PLN_ERROR_DUPLICATE, "the property '%s' has the bit of '%s'",
                             name, named->name);
    name = pln_arena_copy(&registry->arena, name, strlen(name));
    if (name)
        named = pln_add_listing(registry, &registry->properties, &property, sizeof property,
                                sizeof *named);
    if (!named)
        return pln_error_no_memory(error);
    named->name = name;
    return PLN_OK;
}

void pln_append_property(pln_error *error, const pln_registry *registry, pln_properties property)
{
    const property_record *named =
        pln_table_find(&registry->properties, &property, sizeof property);
    int bit = 0;
    while (property >>= 1)
        bit++;
    if (named)
        pln_error_append(error, "the property '%s'", named->name);
    else
        pln_error_append(error, "the property 1<<%d", bit);
}
