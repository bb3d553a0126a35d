/* Adds the pass `hello` before emission. */
#include <passline/passline.h>

static const pln_pass hello = {"hello", &pln_machine_function, .optional = true};

static void add_hello(pln_builder *builder, void *data)
{
    (void)data;
    pln_add(builder, &hello);
}

static pln_status install(pln_registry *registry, pln_error *error)
{
    pln_status status = pln_register_pass(registry, &hello, error);
    return status ? status : pln_register_extension(registry, "pre-emit", add_hello, NULL, error);
}

PLN_PLUGIN("greeter", install);
