/* Adding slots and groups. */
#include "builder/builder.h"

#include <string.h>

enum { SLOTS_IN_LARGEST_CHUNK = 1024 };

struct pln_chunk {
    pln_steps slots;
    const struct pln_chunk *older;
};

struct pln_open_group {
    pln_step *step;
    size_t first_member, depth;
    const pln_kind *outer_unit, *outer_default_unit;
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

size_t pln_room_for_steps(pln_builder *builder, size_t count, size_t wanted)
{
    size_t room = PLN_MAX_STEPS - count;
    if (room == 0)
        pln_fail(builder, PLN_ERROR_LIMIT, "the pipeline has more than the limit of %d steps",
                 PLN_MAX_STEPS);
    return wanted < room ? wanted : room;
}

static size_t slot_count(const pln_draft *draft)
{
    return draft->earlier + draft->slots.count;
}

/* Chunks, where an array that doubles would make memory jump by more than the input grew. */
static bool slot_start_chunk(pln_builder *builder)
{
    pln_draft *draft = &builder->draft;
    size_t count = slot_count(draft);
    size_t room = pln_room_for_steps(
        builder, count, count < SLOTS_IN_LARGEST_CHUNK ? count + 1 : SLOTS_IN_LARGEST_CHUNK);
    if (count > 0) {
        struct pln_chunk *full = room ? pln_scratch_memory(builder, sizeof *full) : NULL;
        if (!full)
            return false;
        *full = (struct pln_chunk){draft->slots, draft->full};
        draft->full = full;
        draft->earlier = count;
    }
    draft->slots = (pln_steps){0};
    return pln_reserve_steps(builder, &draft->slots, &builder->scratch, room);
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
    pln_steps *slots = &builder->draft.slots;
    if (slots->count == slots->capacity && !slot_start_chunk(builder))
        return NULL;
    slots->items[slots->count] = (pln_step){pass, builder->kept_scope, &pln_no_detail};
    return &slots->items[slots->count++];
}

void pln_add(pln_builder *builder, const pln_pass *pass)
{
    if (pln_failed(builder))
        return;
    pln_steps *slots = &builder->draft.slots;
    const pln_kind *unit = builder->draft.unit;
    if (!pass || !pass->name || pass->shape != PLN_SHAPE_PASS || pass->params ||
        (pass->unit ? unit && pass->unit != unit : builder->draft.default_unit != NULL))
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
        const pln_pass *source =
            builder->any_name ? NULL : pln_find_pass(builder->registry, slot->if_changed, NULL);
        /* In printed text, an inferred group of that kind could be the nearer one. */
        if (source && source->shape == PLN_SHAPE_EACH)
            pln_fail(builder, PLN_ERROR_NAME, "if-changed=%s: name a unit group by a label",
                     source->name);
        detail->if_changed = source ? source->name : pln_keep_copy(builder, slot->if_changed);
        builder->has_change_gates = builder->needs_expanding = true;
    }
    if (!pln_failed(builder))
        slot_read_params(builder, step->pass, detail);
}

size_t pln_open_depth(const pln_builder *builder)
{
    return builder->draft.open ? builder->draft.open->depth : 0;
}

static void slot_open_group(pln_builder *builder, pln_step *step)
{
    pln_draft *draft = &builder->draft;
    size_t depth = pln_open_depth(builder) + 1;
    if (depth > PLN_MAX_DEPTH)
        pln_fail(builder, PLN_ERROR_LIMIT, "groups are nested deeper than the limit of %d",
                 PLN_MAX_DEPTH);
    struct pln_open_group *group = pln_scratch_memory(builder, sizeof *group);
    if (pln_failed(builder))
        return;
    *group = (struct pln_open_group){step,        slot_count(draft),   depth,
                                     draft->unit, draft->default_unit, draft->open};
    draft->open = group;
    if (pln_pass_kind(step->pass)) {
        draft->unit = pln_pass_kind(step->pass);
        draft->default_unit = NULL;
    }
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
    pln_default_unit(builder, step, builder->draft.default_unit);
    if (pln_is_group(step))
        slot_open_group(builder, step);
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
    group->step->span = (uint32_t)(slot_count(draft) - group->first_member);
    draft->unit = group->outer_unit;
    draft->default_unit = group->outer_default_unit;
    draft->open = group->outer;
}

const pln_kind *pln_set_default_unit(pln_builder *builder, const pln_kind *kind)
{
    if (!builder)
        return NULL;
    const pln_kind *previous = builder->draft.default_unit;
    builder->draft.default_unit = kind;
    return previous;
}

pln_steps pln_finish_draft(pln_builder *builder)
{
    const pln_draft *draft = &builder->draft;
    if (draft->open)
        pln_fail(builder, PLN_ERROR_USAGE, "the group '%s' lacks its pln_end_group",
                 draft->open->step->pass->name);
    pln_steps all = {0};
    if (pln_failed(builder))
        return all;
    if (!draft->full)
        return draft->slots;
    if (!pln_reserve_steps(builder, &all, &builder->scratch, slot_count(draft)))
        return all;
    size_t left = all.count = all.capacity;
    const struct pln_chunk newest = {draft->slots, draft->full};
    for (const struct pln_chunk *chunk = &newest; chunk; chunk = chunk->older) {
        left -= chunk->slots.count;
        memcpy(all.items + left, chunk->slots.items, chunk->slots.count * sizeof *all.items);
    }
    return all;
}

pln_draft pln_begin_fragment(pln_builder *builder)
{
    pln_draft outer = builder->draft;
    builder->draft = (pln_draft){0};
    return outer;
}

pln_steps pln_end_fragment(pln_builder *builder, pln_draft outer)
{
    pln_steps fragment = pln_finish_draft(builder);
    builder->draft = outer;
    return fragment;
}
