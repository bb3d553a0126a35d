/* From slots to the edited list: substitutions, removals, insertions, callbacks and wrappers.
   Removed steps stay in the list, with the reason. */
#include "builder/builder.h"

typedef struct expansion {
    pln_builder *builder;
    pln_steps out;
    bool every_slot_matters; /* cuts, callbacks or gates must see each one */
    pln_rule *rule;          /* the insertion that is being expanded */
} expansion;

/* What surrounds a run of slots. */
typedef struct surroundings {
    const pln_removal *removal; /* of the group that they are in */
    const pln_step *anchor;     /* what they were inserted at or wrap, or NULL */
    const pln_kind *unit;       /* for those that name none */
    unsigned marks;
    unsigned groups, insertions; /* depths */
} surroundings;

static void expand_slots(expansion *e, const pln_step *slots, size_t count,
                         const surroundings *around);

static void expand_watch(pln_builder *builder, pln_before_add_fn *before, pln_after_add_fn *after,
                         void *data)
{
    pln_watcher *added = pln_is_open(builder) ? pln_scratch_memory(builder, sizeof *added) : NULL;
    if (!added)
        return;
    *added = (pln_watcher){before, after, data, builder->scope.origin};
    pln_watcher **end = &builder->watchers;
    while (*end)
        end = &(*end)->newer;
    *end = added;
    builder->needs_expanding = true;
}

void pln_on_before_add(pln_builder *builder, pln_before_add_fn *callback, void *data)
{
    expand_watch(builder, callback, NULL, data);
}

void pln_on_after_add(pln_builder *builder, pln_after_add_fn *callback, void *data)
{
    expand_watch(builder, NULL, callback, data);
}

/* Expands slots that are inserted at `anchor`, or that wrap it if `marks` says so. */
static void expand_at(expansion *e, const pln_step *anchor, const pln_steps *slots, unsigned marks,
                      const surroundings *around)
{
    surroundings at = *around;
    at.anchor = anchor;
    at.unit = anchor->pass->shape == PLN_SHAPE_EACH ? NULL
              : anchor->pass->unit                  ? anchor->pass->unit
                                                    : anchor->detail->unit;
    at.marks = marks;
    at.insertions += !(marks & PLN_IS_WRAPPER);
    expand_slots(e, slots->items, slots->count, &at);
}

static void expand_refuse_cycle(expansion *e, const pln_rule *again)
{
    const pln_rule *cycle[PLN_MAX_DEPTH + 1];
    size_t count = 0;
    for (const pln_rule *rule = e->rule; rule && rule != again->inside; rule = rule->inside)
        cycle[count++] = rule;
    pln_fail(e->builder, PLN_ERROR_EDIT, "the insertions form a cycle: ");
    while (count-- > 0) {
        const pln_rule *rule = cycle[count];
        const char *inserted = (count > 0 ? cycle[count - 1] : again)->name;
        pln_error_append(&e->builder->error, "%s '%s' comes '%s'%s",
                         rule->action == PLN_INSERT_AFTER ? "after" : "before", rule->ref, inserted,
                         count > 0 ? ", " : " again");
    }
}

/* Merges the lists of the slot's anchors, in the order of asking. */
static void expand_insertions(expansion *e, const pln_step *anchor, pln_rule **lists, size_t count,
                              const surroundings *around)
{
    while (count > 0 && !pln_failed(e->builder)) {
        size_t first = 0;
        for (size_t i = 1; i < count; i++)
            if (lists[i]->serial < lists[first]->serial)
                first = i;
        pln_rule *rule = lists[first];
        lists[first] = rule->next_inserted ? rule->next_inserted : lists[--count];
        if (rule->expanding) {
            expand_refuse_cycle(e, rule);
            return;
        }
        rule->expanding = true;
        rule->inside = e->rule;
        e->rule = rule;
        expand_at(e, anchor, &rule->content, PLN_IS_INSERTED, around);
        e->rule = rule->inside;
        rule->expanding = false;
    }
}

/* The slots that a callback adds for `step`. */
static pln_steps expand_ask(pln_builder *builder, pln_after_add_fn *callback, void *data,
                            pln_origin origin, const pln_step *step)
{
    if (!callback || pln_failed(builder))
        return (pln_steps){0};
    pln_draft outer = pln_begin_fragment(builder);
    pln_set_origin(builder, origin);
    pln_step shown = *step;
    shown.removal = &(const pln_removal){PLN_KEPT}; /* it has no neighbours to lead to */
    callback(builder, &shown, data);
    return pln_end_fragment(builder, outer);
}

static void expand_wrappers(expansion *e, const pln_step *step, bool before,
                            const surroundings *around)
{
    const pln_wrapper *wrapper = step->scope->wrapper;
    if (!wrapper || (step->marks & PLN_UNWRAPPED) || e->builder->has_written_wrappers)
        return;
    unsigned marks = PLN_IS_WRAPPER | (before ? PLN_WRAPS_NEXT : 0U) |
                     (pln_step_marks(step) & (PLN_IS_OUTSIDE_CUTS | PLN_IS_CLEANUP));
    pln_steps added = expand_ask(e->builder, before ? wrapper->before : wrapper->after,
                                 wrapper->data, step->scope->origin, step);
    expand_at(e, step, &added, marks, around);
}

/* An inserted slot or a wrapper is in its anchor's stage, and is wrapped as that is. */
static void expand_join_anchor(pln_builder *builder, pln_step *step, const surroundings *around)
{
    pln_scope *scope = pln_keep_memory(builder, sizeof *scope);
    if (!scope)
        return;
    *scope = *around->anchor->scope;
    scope->origin = step->scope->origin;
    step->scope = scope;
    pln_mark_step(step, around->marks);
    pln_default_unit(builder, step, around->unit);
}

static bool expand_reserve(expansion *e, size_t more)
{
    size_t room = pln_room_for_steps(e->builder, e->out.count, more);
    return room &&
           pln_reserve_steps(e->builder, &e->out, &e->builder->scratch, e->out.count + room);
}

/* Adds the step and its members, and returns its place. */
static size_t expand_push(expansion *e, const pln_step *step, const pln_step *members,
                          const surroundings *around)
{
    size_t index = e->out.count;
    if (index == e->out.capacity && !expand_reserve(e, index + 1))
        return 0;
    pln_step *pushed = &e->out.items[e->out.count++];
    *pushed = *step;
    if (pln_is_group(step)) {
        surroundings inside = *around;
        if (step->removal && !inside.removal)
            inside.removal = pln_orphan_of(e->builder, step);
        inside.unit = NULL;
        inside.groups++;
        expand_slots(e, members, step->span, &inside);
        pushed = &e->out.items[index];
        pushed->span = (uint32_t)(e->out.count - index - 1);
        if (!pln_failed(e->builder))
            pln_drop_if_emptied(pushed);
    }
    if (e->builder->has_change_gates && !(step->marks & PLN_IS_WRAPPER))
        pln_note_source(e->builder, &e->out, index);
    return index;
}

/* Returns the slot's place in the edited list. */
static size_t expand_slot(expansion *e, const pln_step *slot, const pln_removal *gone,
                          const surroundings *around)
{
    pln_builder *builder = e->builder;
    size_t first = e->out.count;
    pln_step step = *slot;
    if (around->anchor)
        expand_join_anchor(builder, &step, around);
    bool is_wrapper = step.marks & PLN_IS_WRAPPER;
    pln_verdict verdict;
    pln_judge(builder, &step, around->anchor ? PLN_NUMBER_INSERTED : PLN_NUMBER_ORIGINAL, &verdict);
    pln_apply_verdict(builder, &step, slot + 1, &verdict, gone);
    expand_insertions(e, &step, verdict.inserted[0], verdict.inserted_count[0], around);

    bool is_pass = !is_wrapper && !pln_is_group(&step);
    if (is_pass)
        pln_ask_vetoes(builder, &step);
    if (step.detail->if_changed && !step.removal && !pln_failed(builder))
        pln_find_source(builder, &e->out, &step);
    if (is_pass && !step.removal)
        expand_wrappers(e, &step, true, around);
    unsigned cuts = pln_failed(builder) ? 0 : pln_cuts_at(builder, &step);
    size_t index = expand_push(e, &step, slot + 1, around);
    if (is_pass && !step.removal) {
        expand_wrappers(e, &step, false, around);
        for (const pln_watcher *watcher = builder->watchers; watcher; watcher = watcher->newer) {
            pln_steps added =
                expand_ask(builder, watcher->after, watcher->data, watcher->origin, &step);
            expand_at(e, &step, &added, PLN_IS_INSERTED, around);
        }
    }

    expand_insertions(e, &step, verdict.inserted[1], verdict.inserted_count[1], around);
    for (size_t side = PLN_START; side <= PLN_STOP; side++) {
        pln_cut_request *cut = &builder->cuts[side];
        if (cuts >> side & 1)
            cut->gap = cut->after ? e->out.count : first;
    }
    return index;
}

static inline bool expand_is_untouched(const pln_builder *builder, const pln_step *slot)
{
    return !slot->span && !slot->marks && !slot->detail->label && !slot->scope->wrapper &&
           !pln_may_be_edited(builder, slot->pass->name);
}

static void expand_slots(expansion *e, const pln_step *slots, size_t count,
                         const surroundings *around)
{
    pln_builder *builder = e->builder;
    if (count > 0 && (around->groups > PLN_MAX_DEPTH || around->insertions > PLN_MAX_DEPTH))
        pln_fail(builder, PLN_ERROR_LIMIT, "%s are nested deeper than the limit of %d, at '%s'",
                 around->groups > PLN_MAX_DEPTH ? "groups" : "insertions", PLN_MAX_DEPTH,
                 slots->pass->name);
    bool simple = !e->every_slot_matters && !around->anchor && !around->removal;
    size_t served = SIZE_MAX; /* the place of the last slot that is no dependent */
    for (size_t i = 0; i < count && !pln_failed(builder); i += 1 + slots[i].span) {
        const pln_step *slot = &slots[i];
        if (simple && e->out.count < e->out.capacity && expand_is_untouched(builder, slot)) {
            served = e->out.count++;
            e->out.items[served] = *slot;
            continue;
        }
        const pln_removal *gone = around->removal;
        const pln_step *master = served == SIZE_MAX ? around->anchor : &e->out.items[served];
        if (!gone && (slot->marks & PLN_DEPENDENT) && master && master->removal)
            gone = pln_orphan_of(builder, master);
        size_t index = expand_slot(e, slot, gone, around);
        if (!(slot->marks & (PLN_DEPENDENT | PLN_IS_WRAPPER)))
            served = index;
    }
}

pln_steps pln_expand(pln_builder *builder, pln_steps slots)
{
    expansion e = {builder};
    e.every_slot_matters = builder->watchers || builder->has_change_gates ||
                           builder->cuts[PLN_START].text || builder->cuts[PLN_STOP].text;
    builder->expanding = true;
    if (builder->has_insertions) {
        /* Counting the original slots first gives inserted ones the numbers after theirs. */
        pln_verdict unused;
        for (size_t i = 0; i < slots.count; i++)
            pln_judge(builder, &slots.items[i], PLN_NUMBER_INSERTED, &unused);
    }
    if (expand_reserve(&e, slots.count + slots.count / 8 + 1))
        expand_slots(&e, slots.items, slots.count, &(const surroundings){0});
    if (builder->has_written_wrappers && !pln_failed(builder))
        pln_orphan_written_wrappers(builder, &e.out);
    pln_check_edits_matched(builder, &e.out);
    return e.out;
}
