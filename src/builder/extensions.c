/* Filling and firing extension points, and running set-up callbacks. */
#include "builder/builder.h"
#include "text/printer.h"

#include <string.h>

struct pln_extension {
    const pln_point *point;
    pln_extend_fn *extend;
    void *data;
    pln_origin origin;
    bool fired;
    struct pln_extension *newer;
};

void pln_extend(pln_builder *builder, const char *point, pln_extend_fn *extend, void *data)
{
    if (!pln_is_open(builder))
        return;
    const pln_point *found = pln_find(builder->registry, PLN_POINTS, point, &builder->error);
    struct pln_extension *added = found ? pln_scratch_memory(builder, sizeof *added) : NULL;
    if (!added) {
        pln_blame(builder, builder->scope.origin);
        return;
    }
    *added = (struct pln_extension){found, extend, data, builder->scope.origin};
    *(builder->extensions ? &builder->last_extension->newer : &builder->extensions) = added;
    builder->last_extension = added;
}

static void extension_add_text(pln_builder *builder, void *text)
{
    pln_add_text(builder, text);
}

void pln_extend_with_text(pln_builder *builder, const char *point, const char *text)
{
    char *copy = pln_is_open(builder) ? pln_scratch_copy(builder, text) : NULL;
    if (copy)
        pln_extend(builder, point, extension_add_text, copy);
}

static void extension_call(pln_builder *builder, const pln_point *point, pln_extend_fn *extend,
                           void *data, pln_origin origin)
{
    if (!pln_enter_nesting(builder, point->name))
        return;
    if (!origin.name || !strstr(origin.name, point->name))
        origin.name = pln_keep(builder, "%s%sextension point %s", origin.name ? origin.name : "",
                               origin.name ? " at " : "", point->name);
    pln_origin outer_origin = pln_set_origin(builder, origin);
    const pln_draft outer = builder->draft;
    if (point->unit)
        builder->draft.unit = builder->draft.default_unit = point->unit;
    extend(builder, data);
    if (builder->draft.open != outer.open)
        pln_fail(builder, PLN_ERROR_USAGE, "an extension must close the groups that it opens");
    if (pln_failed(builder))
        pln_blame(builder, origin);
    builder->draft.unit = outer.unit;
    builder->draft.default_unit = outer.default_unit;
    pln_set_origin(builder, outer_origin);
    builder->nesting--;
}

void pln_fire(pln_builder *builder, const pln_point *point)
{
    if (pln_failed(builder))
        return;
    const pln_table *registered = &builder->registry->extensions;
    for (const pln_callback *known = NULL; (known = pln_table_next(registered, known));)
        if (known->point == point)
            extension_call(builder, point, known->call.extend, known->data, known->origin);
    for (struct pln_extension *own = builder->extensions; own; own = own->newer) {
        if (own->point != point)
            continue;
        own->fired = true;
        extension_call(builder, point, own->extend, own->data, own->origin);
    }
}

const char *pln_fire_as_text(pln_builder *builder, const pln_point *point)
{
    if (pln_failed(builder))
        return "";
    bool any_name = builder->any_name;
    pln_draft outer = pln_begin_fragment(builder);
    builder->any_name = true;
    pln_fire(builder, point);
    builder->any_name = any_name;
    pln_steps filling = pln_end_fragment(builder, outer);
    if (filling.count == 0)
        return "";
    pln_buffer text = {&builder->registry->allocator};
    pln_sink sink = pln_buffer_sink(&text);
    pln_print_steps(&filling, false, &sink, &builder->error);
    return pln_keep_written(builder, &sink);
}

void pln_forget_firings(pln_builder *builder)
{
    for (struct pln_extension *own = builder->extensions; own; own = own->newer)
        own->fired = false;
}

void pln_check_extensions_fired(pln_builder *builder)
{
    for (const struct pln_extension *own = builder->extensions; own && !pln_failed(builder);
         own = own->newer) {
        if (own->fired)
            continue;
        pln_fail(builder, PLN_ERROR_EDIT, "the extension point '%s' never fires in this pipeline",
                 own->point->name);
        pln_blame(builder, own->origin);
    }
}

void pln_run_setups(pln_builder *builder)
{
    if (pln_failed(builder) || builder->ran_setups)
        return;
    builder->ran_setups = true;
    const pln_table *setups = &builder->registry->setups;
    for (const pln_callback *setup = NULL; (setup = pln_table_next(setups, setup));) {
        pln_origin outer = pln_set_origin(builder, setup->origin);
        setup->call.extend(builder, setup->data);
        pln_set_origin(builder, outer);
    }
}
