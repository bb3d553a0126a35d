/* Adding slots and groups. */
#include "builder/builder.h"

#include <string.h>

struct pln_open_group {
    size_t index, depth;
    const pln_kind *outer_unit;
    const struct pln_open_group *outer;
};

bool pln_reserve_steps(pln_builder *builder, pln_steps *steps, pln_arena *arena, size_t count)
{
    pln_step *items = pln_or_fail(builder, pln_arena_allocate(arena, count * sizeof *items));
    if (!items)
        return false;
    if (steps->count > 0)
        memcpy(items, steps->items, steps->count * sizeof *items);
    steps->items = items;
    steps->capacity = count;
    return true;
}

bool pln_grow_steps(pln_builder *builder, pln_steps *steps)
{
    if (steps->count >= PLN_MAX_STEPS) {
        pln_fail(builder, PLN_ERROR_LIMIT, "the pipeline has more than the limit of %d steps",
                 PLN_MAX_STEPS);
        return false;
    }
    size_t count = steps->count * 2 + 1;
    return pln_reserve_steps(builder, steps, &builder->scratch,
                             count < PLN_MAX_STEPS ? count : PLN_MAX_STEPS);
}

static pln_step *slot_push(pln_builder *builder, const pln_pass *pass)
{
    if (!builder->kept_scope) {
        pln_scope *scope = pln_arena_allocate(&builder->pipeline->arena, sizeof *scope);
        if (!scope)
            return pln_or_fail(builder, NULL);
        *scope = builder->scope;
        builder->kept_scope = scope;
    }
    pln_step *step = pln_push_step(builder, &builder->draft.slots);
    if (step)
        *step = (pln_step){pass, builder->kept_scope, &pln_no_detail};
    return step;
}

void pln_add(pln_builder *builder, const pln_pass *pass)
{
    if (pln_failed(builder))
        return;
    pln_steps *slots = &builder->draft.slots;
    const pln_kind *unit = builder->draft.unit;
    if (!pass || !pass->name || pass->shape != PLN_SHAPE_PASS || pass->params ||
        (unit && pass->unit != unit))
        pln_add_marked(builder, &(const pln_slot){pass}, 0);
    else if (!builder->kept_scope || slots->count == slots->capacity)
        slot_push(builder, pass);
    else /* the usual case, with no call in it */
        slots->items[slots->count++] = (pln_step){pass, builder->kept_scope, &pln_no_detail};
}

pln_detail *pln_own_detail(pln_builder *builder, pln_step *step)
{
    pln_detail *detail = pln_keep_memory(builder, sizeof *detail);
    if (detail) {
        *detail = *step->detail;
        step->detail = detail;
    }
    return detail;
}

void pln_default_unit(pln_builder *builder, pln_step *step, const pln_kind *unit)
{
    if (!unit || pln_pass_kind(step->pass) || step->detail->unit)
        return;
    pln_detail *detail = pln_own_detail(builder, step);
    if (detail)
        detail->unit = unit;
}

static bool slot_is_repeated(const pln_pass *pass)
{
    return pass->shape == PLN_SHAPE_REPEAT || pass->shape == PLN_SHAPE_UNTIL_STABLE;
}

static bool slot_names_analysis(const pln_pass *pass)
{
    return pass == &pln_require || pass == &pln_invalidate;
}

static void slot_read_params(pln_builder *builder, const pln_pass *pass, pln_detail *detail)
{
    const char *params = detail->params ? detail->params : "";
    if (slot_is_repeated(pass)) {
        if (!pln_read_count(params, strlen(params), PLN_MAX_STEPS, &detail->rounds) ||
            detail->rounds == 0)
            pln_fail(builder, PLN_ERROR_PARAM,
                     "'%s' needs a number of rounds from 1 to %d, as in %s<2>, not '%.300s'",
                     pass->name, PLN_MAX_STEPS, pass->name, params);
    } else if (!slot_names_analysis(pass)) {
        pln_params_check(pass->name, pass->params, params, &builder->error);
    } else if (!*params) {
        pln_fail(builder, PLN_ERROR_PARAM, "'%s' needs an analysis: %s<NAME>", pass->name,
                 pass->name);
    } else if (pass == &pln_require || strcmp(params, "all") != 0) {
        detail->analysis = pln_find(builder->registry, PLN_ANALYSES, params, &builder->error);
        detail->unit = detail->analysis ? detail->analysis->unit : NULL;
    }
}

static void slot_fill_detail(pln_builder *builder, pln_step *step, const pln_slot *slot)
{
    if (slot->label && pln_check_name("label", slot->label, &builder->error) != PLN_OK)
        return;
    if (slot->if_changed && pln_check_name("step", slot->if_changed, &builder->error) != PLN_OK)
        return;
    pln_detail *detail = pln_own_detail(builder, step);
    if (!detail)
        return;
    detail->label = pln_keep_copy(builder, slot->label);
    detail->params = pln_keep_copy(builder, slot->params);
    detail->arg = slot->arg;
    detail->gate = slot->gate;
    if (slot->if_changed) {
        const pln_pass *aliased = pln_find(builder->registry, PLN_ALIASES, slot->if_changed, NULL);
        detail->if_changed = aliased ? aliased->name : pln_keep_copy(builder, slot->if_changed);
        builder->has_change_gates = builder->needs_expanding = true;
    }
    if (!pln_failed(builder))
        slot_read_params(builder, step->pass, detail);
}

size_t pln_open_depth(const pln_builder *builder)
{
    return builder->draft.open ? builder->draft.open->depth : 0;
}

static void slot_open_group(pln_builder *builder, const pln_pass *pass)
{
    pln_draft *draft = &builder->draft;
    size_t depth = pln_open_depth(builder) + 1;
    if (depth > PLN_MAX_DEPTH)
        pln_fail(builder, PLN_ERROR_LIMIT, "groups are nested deeper than the limit of %d",
                 PLN_MAX_DEPTH);
    struct pln_open_group *group = pln_scratch_memory(builder, sizeof *group);
    if (pln_failed(builder))
        return;
    *group = (struct pln_open_group){draft->slots.count - 1, depth, draft->unit, draft->open};
    draft->open = group;
    if (pln_pass_kind(pass))
        draft->unit = pln_pass_kind(pass);
}

void pln_add_marked(pln_builder *builder, const pln_slot *slot, unsigned marks)
{
    const pln_pass *pass = slot->pass ? slot->pass : &pln_empty_slot;
    const pln_kind *outer = builder->draft.unit;
    if (!pass->name)
        pln_fail(builder, PLN_ERROR_NAME, "a pass has no name");
    else if (pass == &pln_empty_slot && !slot->label)
        pln_fail(builder, PLN_ERROR_USAGE, "a slot needs a pass, or a label to fill it by");
    else if (outer && pln_pass_kind(pass) && pln_kind_distance(outer, pln_pass_kind(pass)) < 0)
        pln_refuse_unit(builder, pass, pln_pass_kind(pass), outer);
    pln_step *step = pln_failed(builder) ? NULL : slot_push(builder, pass);
    if (!step)
        return;
    marks |= (slot->optional ? PLN_IS_OPTIONAL : 0U) | (slot->cleanup ? PLN_IS_CLEANUP : 0U) |
             (slot->outside_cuts ? PLN_IS_OUTSIDE_CUTS : 0U) |
             (slot->dependent ? PLN_DEPENDENT : 0U) | (slot->unwrapped ? PLN_UNWRAPPED : 0U);
    pln_mark_step(step, marks);
    builder->has_written_wrappers |= (marks & PLN_IS_WRAPPER) != 0;
    builder->needs_expanding |= slot->off || pass == &pln_empty_slot;
    if (slot->label || slot->params || slot->arg || slot->gate || slot->if_changed ||
        slot_is_repeated(pass) || slot_names_analysis(pass))
        slot_fill_detail(builder, step, slot);
    if (slot->off)
        step->removal = pln_new_removal(builder, PLN_OFF, builder->scope.origin,
                                        pln_keep_copy(builder, slot->off));
    if (pln_is_group(step))
        slot_open_group(builder, pass);
}

void pln_add_slot_array(pln_builder *builder, const pln_slot *slots, size_t count,
                        size_t element_size)
{
    for (size_t i = 0; i < count && !pln_failed(builder); i++) {
        const pln_slot *slot = (const void *)((const char *)slots + i * element_size);
        pln_slot widened;
        if (element_size < sizeof widened) {
            memset(&widened, 0, sizeof widened);
            slot = memcpy(&widened, slot, element_size);
        }
        pln_add_marked(builder, slot, 0);
    }
}

void pln_end_group(pln_builder *builder)
{
    if (builder && !builder->draft.open)
        pln_fail(builder, PLN_ERROR_USAGE, "pln_end_group was called with no group open");
    if (pln_failed(builder))
        return;
    pln_draft *draft = &builder->draft;
    const struct pln_open_group *group = draft->open;
    draft->slots.items[group->index].span = (uint32_t)(draft->slots.count - group->index - 1);
    draft->unit = group->outer_unit;
    draft->open = group->outer;
}

void pln_check_groups_closed(pln_builder *builder)
{
    const pln_draft *draft = &builder->draft;
    if (draft->open)
        pln_fail(builder, PLN_ERROR_USAGE, "the group '%s' lacks its pln_end_group",
                 draft->slots.items[draft->open->index].pass->name);
}

pln_draft pln_begin_fragment(pln_builder *builder, const pln_kind *unit)
{
    pln_draft outer = builder->draft;
    builder->draft = (pln_draft){.unit = unit};
    return outer;
}

pln_steps pln_end_fragment(pln_builder *builder, pln_draft outer)
{
    pln_check_groups_closed(builder);
    pln_steps fragment = pln_failed(builder) ? (pln_steps){0} : builder->draft.slots;
    builder->draft = outer;
    return fragment;
}
