/* A plugin that registers one thing of each sort that a failure has to undo. */
#include <passline/passline.h>

PLN_READING_PASS_AS(void, nothing, 0)

static const pln_pass extra = {"extra", &pln_function, .optional = true};

static void add_extra(pln_builder *builder, void *data)
{
    (void)data;
    pln_add(builder, &extra);
}

static void insert_extra(pln_builder *builder, void *data)
{
    (void)data;
    pln_insert_before(builder, "ssa", &extra);
}

static pln_status install(pln_registry *registry, pln_error *error)
{
    pln_status status;
    (void)((status = pln_register_pass(registry, &extra, error)) ||
           (status = PLN_BIND(registry, &extra, error, .run = PLN_RUN(nothing))) ||
           (status = pln_register_alias(registry, "more", &extra, error)) ||
           (status = pln_register_extension(registry, "late", add_extra, NULL, error)) ||
           (status = pln_register_setup(registry, insert_extra, NULL, error)));
    return status;
}

PLN_PLUGIN("extra", install);
