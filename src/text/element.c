/* What a name in pipeline text stands for: a pass, a preset, or whatever a host's parser says. */
#include "text/element.h"

#include <string.h>

typedef struct opaque_name {
    pln_hashed hashed;
    pln_pass passes[2]; /* without and with members */
} opaque_name;

void pln_accept_any_name(pln_builder *builder)
{
    if (pln_is_open(builder))
        builder->any_name = true;
}

static const pln_pass *element_opaque_pass(pln_builder *builder, const pln_element *element)
{
    static const pln_param anything[] = {{"", PLN_PARAM_ANY}, {0}};
    opaque_name *known =
        pln_or_fail(builder, pln_table_intern(&builder->any_names, &builder->pipeline->arena,
                                              element->name, strlen(element->name), sizeof *known));
    if (!known)
        return NULL;
    pln_pass *pass = &known->passes[element->is_group];
    if (!pass->name)
        *pass = (pln_pass){pln_table_key(known), .params = anything,
                           .shape = element->is_group ? PLN_SHAPE_GROUP : PLN_SHAPE_PASS};
    return pass;
}

static void element_add_pass(pln_builder *builder, pln_element *element, const pln_pass *pass)
{
    if (element->is_group && pass->shape == PLN_SHAPE_PASS)
        pln_fail(builder, PLN_ERROR_SYNTAX, "'%s' is a pass, and takes no members", pass->name);
    if (!element->is_group && pass->shape != PLN_SHAPE_PASS)
        pln_fail(builder, PLN_ERROR_SYNTAX, "'%s' is a group, and needs its members: %s(...)",
                 pass->name, pass->name);
    element->slot.pass = pass;
    if (!pln_failed(builder))
        pln_add_marked(builder, &element->slot, element->marks);
}

static void element_expand_preset(pln_builder *builder, const pln_element *element,
                                  const pln_preset *preset)
{
    if (element->is_group)
        pln_fail(builder, PLN_ERROR_SYNTAX, "'%s' is a preset, and takes no members", preset->name);
    else
        pln_params_check(preset->name, preset->params, element->slot.params, &builder->error);
    if (pln_failed(builder))
        return;
    if (preset->expand)
        preset->expand(builder, element->slot.params, preset->data);
    else
        pln_add_text(builder, preset->text);
    if (pln_failed(builder) && builder->nesting == 1)
        pln_error_prepend(&builder->error, "in '%s': ", preset->name);
}

static void element_ask_parsers(pln_builder *builder, const pln_element *element)
{
    const pln_table *parsers = &builder->registry->parsers;
    for (const pln_callback *parser = NULL; (parser = pln_table_next(parsers, parser));)
        if (parser->call.parse(builder, element->name, element->slot.params, element->is_group,
                               parser->data))
            return;
    if (!pln_failed(builder))
        pln_find_pass(builder->registry, element->name, &builder->error);
}

/* For a name that may stand for many slots. Its label and marks go on a group around them. */
static void element_add_indirect(pln_builder *builder, const pln_element *element,
                                 const pln_preset *preset)
{
    if (!pln_enter_nesting(builder, element->name))
        return;
    pln_slot around = element->slot;
    around.pass = &pln_group;
    around.params = NULL;
    bool grouped = around.label || around.gate || around.if_changed || element->marks;
    if (grouped)
        pln_add_marked(builder, &around, element->marks);
    size_t depth = pln_open_depth(builder);
    if (preset && !pln_failed(builder))
        element_expand_preset(builder, element, preset);
    else if (!pln_failed(builder))
        element_ask_parsers(builder, element);
    if (pln_open_depth(builder) != depth + element->is_group)
        pln_fail(builder, PLN_ERROR_SYNTAX, "'%s' %s", element->name,
                 element->is_group ? "takes no members" : "left a group open");
    if (grouped && !element->is_group)
        pln_end_group(builder);
    builder->nesting--;
}

void pln_add_element(pln_builder *builder, pln_element *element)
{
    if (builder->any_name) {
        const pln_pass *pass = element_opaque_pass(builder, element);
        if (pass)
            element_add_pass(builder, element, pass);
        return;
    }
    const pln_entry *entry = pln_lookup(builder->registry, element->name, strlen(element->name));
    if (entry && entry->category != PLN_PRESETS)
        element_add_pass(builder, element, entry->item);
    else
        element_add_indirect(builder, element, entry ? entry->item : NULL);
}
