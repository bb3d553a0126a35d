/* From slots to the edited list: substitutions, removals, insertions, callbacks and wrappers.
   Removed steps stay in the list, with the reason. */
#include "builder/builder.h"

#include <string.h>

typedef struct expansion {
    pln_builder *builder;
    pln_steps out;
    bool every_slot_matters; /* cuts, callbacks or gates must see each one */
    pln_rule *rule;          /* the insertion that is being expanded */
    pln_table latest;        /* of expansion_latest, by name: for if_changed */
} expansion;

typedef struct expansion_latest {
    pln_hashed hashed;
    size_t index;
} expansion_latest;

/* What surrounds a run of slots. */
typedef struct surroundings {
    const pln_removal *removal; /* of the group that they are in */
    const pln_step *anchor;     /* what they were inserted at or wrap, or NULL */
    const pln_kind *unit;       /* for those that name none */
    unsigned marks;
    unsigned groups, insertions; /* depths */
} surroundings;

static void expand_slots(expansion *e, const pln_step *slots, size_t count, surroundings around);

static void expand_watch(pln_builder *builder, pln_watcher watcher)
{
    pln_watcher *added = pln_is_open(builder) ? pln_scratch_memory(builder, sizeof *added) : NULL;
    if (!added)
        return;
    *added = watcher;
    added->origin = builder->scope.origin;
    pln_watcher **end = &builder->watchers;
    while (*end)
        end = &(*end)->newer;
    *end = added;
    builder->needs_expanding = true;
}

void pln_on_before_add(pln_builder *builder, pln_before_add_fn *callback, void *data)
{
    expand_watch(builder, (pln_watcher){.before = callback, .data = data});
}

void pln_on_after_add(pln_builder *builder, pln_after_add_fn *callback, void *data)
{
    expand_watch(builder, (pln_watcher){.after = callback, .data = data});
}

/* ---- One slot's own fate ---- */

static void expand_substitute(pln_builder *builder, pln_step *step, const pln_rule *rule)
{
    if (pln_is_group(step)) {
        pln_fail(builder, PLN_ERROR_EDIT, "cannot substitute '%s': it is a group", rule->ref);
        pln_blame(builder, rule->origin);
        return;
    }
    const pln_step slot = *step;
    const pln_step *substitute = rule->content.items;
    step->pass = substitute->pass;
    step->detail = substitute->detail;
    pln_mark_step(step, pln_pass_marks(slot.pass) | substitute->marks);
    pln_detail *detail = pln_own_detail(builder, step);
    if (!detail)
        return;
    /* Parameters belong to the pass, and the rest to the place. */
    detail->label = detail->label ? detail->label : slot.detail->label;
    detail->gate = detail->gate ? detail->gate : slot.detail->gate;
    detail->if_changed = detail->if_changed ? detail->if_changed : slot.detail->if_changed;
    if (!detail->unit)
        detail->unit = slot.pass->unit ? slot.pass->unit : slot.detail->unit;
    detail->anchor = slot.detail->anchor;
    detail->requested = slot.pass;
    detail->substituted_by = rule->origin;
}

/* The step itself, or the first of its members, that is required; NULL if none is. */
static const pln_step *expand_first_required(const pln_step *step, const pln_step *members)
{
    if (pln_step_is(step, PLN_IS_OPTIONAL) || (step->marks & PLN_IS_WRAPPER))
        return NULL;
    if (!pln_is_group(step))
        return step;
    for (const pln_step *member = members; member < members + step->span;
         member = PLN_SIBLING(member)) {
        const pln_step *required =
            member->removal ? NULL : expand_first_required(member, member + 1);
        if (required)
            return required;
    }
    return NULL;
}

static void expand_remove(pln_builder *builder, pln_step *step, const pln_step *members,
                          pln_fate fate, pln_origin by)
{
    const pln_step *required =
        by.author > PLN_BY_TARGET && members ? expand_first_required(step, members) : NULL;
    step->removal = pln_new_removal(builder, fate, by, NULL);
    if (!required || pln_failed(builder))
        return;
    pln_fail(builder, PLN_ERROR_EDIT, "cannot %s '%s': ", fate == PLN_VETOED ? "veto" : "disable",
             pln_step_title(step));
    if (required == step)
        pln_error_append(&builder->error, "it is a required step");
    else
        pln_error_append(&builder->error, "it holds the required step '%s'", required->pass->name);
    pln_blame(builder, by);
}

static const pln_removal *expand_orphan(pln_builder *builder, const pln_step *lost)
{
    return pln_new_removal(builder, PLN_ORPHANED, lost->removal->by, pln_step_title(lost));
}

/* `gone` is what removes the slot if no edit does. */
static void expand_apply_verdict(pln_builder *builder, pln_step *step, const pln_step *members,
                                 const pln_verdict *verdict, const pln_removal *gone)
{
    if (verdict->substitution)
        expand_substitute(builder, step, verdict->substitution);
    const pln_rule *toggle = verdict->toggle;
    if (toggle && toggle->action == PLN_DISABLE)
        expand_remove(builder, step, gone || verdict->target_removed ? NULL : members, PLN_DISABLED,
                      toggle->origin);
    else if (toggle && (toggle->action == PLN_ENABLE || toggle->origin.author > PLN_BY_TARGET))
        step->removal = NULL; /* an off slot stays off under the target's standing substitution */
    if (!step->removal)
        step->removal = gone;
    if (step->removal || step->pass != &pln_empty_slot)
        return;
    if (!pln_step_is(step, PLN_IS_OPTIONAL))
        pln_fail(builder, PLN_ERROR_MISSING, "nothing fills the required slot '%s'",
                 step->detail->label);
    step->removal = pln_new_removal(builder, PLN_UNFILLED, step->scope->origin, NULL);
}

static void expand_ask_vetoes(pln_builder *builder, pln_step *step)
{
    for (const pln_watcher *watcher = builder->watchers; watcher; watcher = watcher->newer)
        if (watcher->before && !step->removal && !pln_failed(builder) &&
            !watcher->before(step, watcher->data))
            expand_remove(builder, step, step, PLN_VETOED, watcher->origin);
}

/* ---- if_changed ---- */

static void expand_note_name(expansion *e, const char *name, size_t index)
{
    expansion_latest *latest =
        pln_or_fail(e->builder, pln_table_intern(&e->latest, &e->builder->scratch, name,
                                                 strlen(name), sizeof *latest));
    if (latest)
        latest->index = index;
}

static void expand_note_names(expansion *e, size_t index)
{
    const pln_step *step = &e->out.items[index];
    expand_note_name(e, step->pass->name, index);
    if (step->detail->label)
        expand_note_name(e, step->detail->label, index);
    if (step->detail->requested)
        expand_note_name(e, step->detail->requested->name, index);
}

static void expand_find_source(expansion *e, pln_step *step)
{
    pln_builder *builder = e->builder;
    const char *name = step->detail->if_changed;
    const expansion_latest *latest = pln_table_find(&e->latest, name, strlen(name));
    if (!latest) {
        pln_fail(builder, PLN_ERROR_CHECK,
                 "'%s' runs if '%s' changed, but no such step precedes it", pln_step_title(step),
                 name);
        return;
    }
    pln_step *source = &e->out.items[latest->index];
    if (source->removal) {
        step->removal = expand_orphan(builder, source);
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

/* ---- What goes around a slot ---- */

static surroundings expand_at(const pln_step *anchor, surroundings around, unsigned marks)
{
    around.anchor = anchor;
    around.unit = anchor->pass->shape == PLN_SHAPE_EACH ? NULL
                  : anchor->pass->unit                  ? anchor->pass->unit
                                                        : anchor->detail->unit;
    around.marks = marks;
    around.insertions++;
    return around;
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
                              surroundings around)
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
        expand_slots(e, rule->content.items, rule->content.count,
                     expand_at(anchor, around, PLN_IS_INSERTED));
        e->rule = rule->inside;
        rule->expanding = false;
    }
}

static void expand_callback(expansion *e, pln_after_add_fn *callback, void *data, pln_origin origin,
                            surroundings around)
{
    pln_builder *builder = e->builder;
    if (!callback || pln_failed(builder))
        return;
    pln_draft outer = pln_begin_fragment(builder, NULL);
    pln_set_origin(builder, origin);
    pln_step shown = *around.anchor;
    shown.removal = &(const pln_removal){PLN_KEPT}; /* it has no neighbours to lead to */
    callback(builder, &shown, data);
    pln_steps added = pln_end_fragment(builder, outer);
    expand_slots(e, added.items, added.count, around);
}

static void expand_wrappers(expansion *e, const pln_step *step, bool before, surroundings around)
{
    const pln_wrapper *wrapper = step->scope->wrapper;
    if (!wrapper || (step->marks & PLN_UNWRAPPED))
        return;
    unsigned marks = PLN_IS_WRAPPER | (before ? PLN_WRAPS_NEXT : 0U) |
                     (pln_step_marks(step) & (PLN_IS_OUTSIDE_CUTS | PLN_IS_CLEANUP));
    around = expand_at(step, around, marks);
    around.insertions--;
    expand_callback(e, before ? wrapper->before : wrapper->after, wrapper->data,
                    step->scope->origin, around);
}

/* An inserted slot or a wrapper is in its anchor's stage, and is wrapped as that is. */
static void expand_join_anchor(pln_builder *builder, pln_step *step, surroundings around)
{
    pln_scope *scope = pln_keep_memory(builder, sizeof *scope);
    if (!scope)
        return;
    *scope = *around.anchor->scope;
    scope->origin = step->scope->origin;
    step->scope = scope;
    pln_mark_step(step, around.marks);
    pln_default_unit(builder, step, around.unit);
}

/* Adds the step and its members, and returns its place. */
static size_t expand_push(expansion *e, const pln_step *step, const pln_step *members,
                          surroundings around)
{
    size_t index = e->out.count;
    pln_step *pushed = pln_push_step(e->builder, &e->out);
    if (!pushed)
        return 0;
    *pushed = *step;
    if (pln_is_group(step)) {
        if (step->removal && !around.removal)
            around.removal = expand_orphan(e->builder, step);
        around.unit = NULL;
        around.groups++;
        expand_slots(e, members, step->span, around);
        pushed = &e->out.items[index];
        pushed->span = (uint32_t)(e->out.count - index - 1);
        if (!pln_failed(e->builder))
            pln_drop_if_emptied(pushed);
    }
    if (e->builder->has_change_gates && !(step->marks & PLN_IS_WRAPPER))
        expand_note_names(e, index);
    return index;
}

/* Returns the slot's place in the edited list. */
static size_t expand_slot(expansion *e, const pln_step *slot, const pln_removal *gone,
                          surroundings around)
{
    pln_builder *builder = e->builder;
    size_t first = e->out.count;
    pln_step step = *slot;
    if (around.anchor)
        expand_join_anchor(builder, &step, around);
    bool is_wrapper = step.marks & PLN_IS_WRAPPER;
    pln_verdict verdict;
    pln_judge(builder, is_wrapper ? NULL : &step,
              around.anchor ? PLN_NUMBER_INSERTED : PLN_NUMBER_ORIGINAL, &verdict);
    expand_apply_verdict(builder, &step, slot + 1, &verdict, gone);
    expand_insertions(e, &step, verdict.inserted[0], verdict.inserted_count[0], around);

    bool is_pass = !is_wrapper && !pln_is_group(&step);
    if (is_pass)
        expand_ask_vetoes(builder, &step);
    if (step.detail->if_changed && !step.removal && !pln_failed(builder))
        expand_find_source(e, &step);
    if (is_pass && !step.removal)
        expand_wrappers(e, &step, true, around);
    unsigned cuts = pln_failed(builder) ? 0 : pln_cuts_at(builder, &step);
    size_t index = expand_push(e, &step, slot + 1, around);
    if (is_pass && !step.removal) {
        expand_wrappers(e, &step, false, around);
        for (const pln_watcher *watcher = builder->watchers; watcher; watcher = watcher->newer)
            expand_callback(e, watcher->after, watcher->data, watcher->origin,
                            expand_at(&step, around, PLN_IS_INSERTED));
    }

    expand_insertions(e, &step, verdict.inserted[1], verdict.inserted_count[1], around);
    for (size_t side = PLN_START; side <= PLN_STOP; side++) {
        pln_cut_request *cut = &builder->cuts[side];
        if (cuts >> side & 1)
            cut->gap =
                cut->cut == PLN_START_AFTER || cut->cut == PLN_STOP_AFTER ? e->out.count : first;
    }
    return index;
}

static inline bool expand_is_untouched(const pln_builder *builder, const pln_step *slot)
{
    return !slot->span && !slot->marks && !slot->detail->label && !slot->scope->wrapper &&
           !pln_may_be_edited(builder, slot->pass->name);
}

static void expand_slots(expansion *e, const pln_step *slots, size_t count, surroundings around)
{
    pln_builder *builder = e->builder;
    if (count > 0 && (around.groups > PLN_MAX_DEPTH || around.insertions > PLN_MAX_DEPTH))
        pln_fail(builder, PLN_ERROR_LIMIT, "%s are nested deeper than the limit of %d, at '%s'",
                 around.groups > PLN_MAX_DEPTH ? "groups" : "insertions", PLN_MAX_DEPTH,
                 slots->pass->name);
    bool simple = !e->every_slot_matters && !around.anchor && !around.removal;
    size_t served = SIZE_MAX; /* the place of the last slot that is no dependent */
    for (size_t i = 0; i < count && !pln_failed(builder); i += 1 + slots[i].span) {
        const pln_step *slot = &slots[i];
        if (simple && e->out.count < e->out.capacity && expand_is_untouched(builder, slot)) {
            served = e->out.count++;
            e->out.items[served] = *slot;
            continue;
        }
        const pln_removal *gone = around.removal;
        const pln_step *master = served == SIZE_MAX ? around.anchor : &e->out.items[served];
        if (!gone && (slot->marks & PLN_DEPENDENT) && master && master->removal)
            gone = expand_orphan(builder, master);
        size_t index = expand_slot(e, slot, gone, around);
        if (!(slot->marks & (PLN_DEPENDENT | PLN_IS_WRAPPER)))
            served = index;
    }
}

/* Wrappers that text spelt out may be in other groups than their pass, so they follow it in a
   sweep of their own. */
static void expand_orphan_wrappers(pln_builder *builder, pln_steps *steps)
{
    for (unsigned backwards = 0; backwards < 2; backwards++) {
        const pln_step *wrapped = NULL;
        for (size_t i = 0; i < steps->count; i++) {
            pln_step *step = &steps->items[backwards ? steps->count - 1 - i : i];
            if (pln_is_group(step)) {
                if (backwards)
                    pln_drop_if_emptied(step);
            } else if (!(step->marks & PLN_IS_WRAPPER)) {
                wrapped = step->marks & PLN_IS_INSERTED ? wrapped : step;
            } else if (wrapped && wrapped->removal && !step->removal &&
                       !(step->marks & PLN_WRAPS_NEXT) == !backwards) {
                step->removal = expand_orphan(builder, wrapped);
            }
        }
    }
}

pln_steps pln_expand(pln_builder *builder)
{
    const pln_steps slots = builder->draft.slots;
    expansion e = {builder};
    e.every_slot_matters = builder->watchers || builder->has_change_gates ||
                           builder->cuts[PLN_START].text || builder->cuts[PLN_STOP].text;
    builder->expanding = true;
    if (builder->has_insertions) {
        /* Counting the original slots first gives inserted ones the numbers after theirs. */
        pln_verdict unused;
        for (size_t i = 0; i < slots.count; i++)
            if (!(slots.items[i].marks & PLN_IS_WRAPPER))
                pln_judge(builder, &slots.items[i], PLN_NUMBER_INSERTED, &unused);
    }
    size_t expected = slots.count + slots.count / 8;
    if (pln_reserve_steps(builder, &e.out, &builder->scratch,
                          expected < PLN_MAX_STEPS ? expected : PLN_MAX_STEPS))
        expand_slots(&e, slots.items, slots.count, (surroundings){0});
    if (builder->has_written_wrappers && !pln_failed(builder))
        expand_orphan_wrappers(builder, &e.out);
    pln_check_edits_matched(builder, &e.out);
    return e.out;
}
