/* Finds the step that an `if_changed` names. */
#include "builder/builder.h"

#include <string.h>

typedef struct latest_source {
    pln_hashed hashed;
    size_t index;
} latest_source;

static void source_note_name(pln_builder *builder, const char *name, size_t index)
{
    latest_source *latest =
        pln_or_fail(builder, pln_table_intern(&builder->sources, &builder->scratch, name,
                                              strlen(name), sizeof *latest));
    if (latest)
        latest->index = index;
}

void pln_note_source(pln_builder *builder, const pln_steps *edited, size_t index)
{
    const pln_step *step = &edited->items[index];
    source_note_name(builder, step->pass->name, index);
    if (step->detail->label)
        source_note_name(builder, step->detail->label, index);
    if (step->detail->requested)
        source_note_name(builder, step->detail->requested->name, index);
}

void pln_find_source(pln_builder *builder, const pln_steps *edited, pln_step *step)
{
    const char *name = step->detail->if_changed;
    const latest_source *latest = pln_table_find(&builder->sources, name, strlen(name));
    if (!latest) {
        pln_fail(builder, PLN_ERROR_CHECK,
                 "'%s' runs if '%s' changed, but no such step precedes it", pln_step_title(step),
                 name);
        return;
    }
    pln_step *source = &edited->items[latest->index];
    if (source->removal) {
        step->removal = pln_orphan_of(builder, source);
        return;
    }
    /* Text does not keep what a slot first asked for, so that name lives on as a label. */
    bool by_former_name = strcmp(source->pass->name, name) != 0;
    pln_detail *detail =
        by_former_name && !source->detail->label ? pln_own_detail(builder, source) : NULL;
    if (detail)
        detail->label = name;
    detail = pln_own_detail(builder, step);
    if (detail) {
        detail->source = latest->index + 1;
        detail->if_changed = by_former_name ? source->detail->label : name;
    }
}
