/* Which steps a runner may skip without breaking a later one. */
#include "pipeline/step.h"

#include <passline/registry.h>

#include <string.h>

/* A pass, or a group that is skipped as a whole. */
typedef struct skip_atom {
    size_t node;
    pln_properties needs, provides, breaks;
    pln_properties next_round; /* what the repeated groups around it need */
    pln_properties held;       /* what is sure to hold before it */
    bool optional;
    bool pinned;    /* it must run whatever follows */
    bool uncertain; /* a gate may keep it from providing */
} skip_atom;

typedef struct skip_search {
    const pln_step *nodes;
    pln_table ordered;
    skip_atom *atoms;
    size_t count;
    bool *idle;
    pln_properties held;
} skip_search;

static skip_atom skip_summarize(const skip_search *search, const pln_step *step)
{
    /* Skipping one of several instances could leave a constraint with only the wrong ones. */
    const pln_whereabouts *named = pln_whereabouts_of(&search->ordered, step->pass);
    skip_atom atom = {(size_t)(step - search->nodes),
                      step->pass->needs,
                      step->pass->provides,
                      step->pass->breaks,
                      .optional = step->span > 0,
                      .pinned = pln_step_is(step, PLN_IS_CLEANUP) ||
                                (named && named->first != named->last),
                      .uncertain = pln_is_gated(step) || pln_is_group(step)};
    for (const pln_step *member = step + 1; member < PLN_SIBLING(step);
         member = PLN_SIBLING(member)) {
        skip_atom inner = skip_summarize(search, member);
        atom.needs |= inner.needs;
        atom.provides |= inner.provides;
        atom.breaks |= inner.breaks;
        atom.optional &= inner.optional || (member->marks & PLN_IS_WRAPPER);
        atom.pinned |= inner.pinned;
    }
    atom.optional |= pln_step_is(step, PLN_IS_OPTIONAL);
    return atom;
}

/* Lists the atoms, and follows which properties hold. */
static void skip_collect(skip_search *search, const pln_step *step, const pln_step *end,
                         skip_atom around)
{
    for (; step < end; step = PLN_SIBLING(step)) {
        skip_atom atom = skip_summarize(search, step);
        const bool wrapper = step->marks & PLN_IS_WRAPPER;
        const pln_properties held = search->held | step->pass->needs;
        const size_t first = search->count++;
        if (search->idle)
            search->idle[atom.node] = !atom.provides && !atom.pinned && !around.pinned && !wrapper;

        skip_atom inside = around;
        inside.next_round |= step->detail->rounds > 1 ? atom.needs : 0;
        inside.pinned |= pln_step_is(step, PLN_IS_CLEANUP);
        inside.uncertain |= pln_is_gated(step);
        search->held = step->detail->rounds > 1 ? held & ~atom.breaks : held;
        skip_collect(search, step + 1, PLN_SIBLING(step), inside);
        search->held = (search->held & ~step->pass->breaks) | step->pass->provides;
        if (pln_is_gated(step))
            search->held &= held;

        bool whole = pln_step_is(step, PLN_IS_OPTIONAL) || step->pass->shape == PLN_SHAPE_GROUP;
        if (step->span == 0 || (whole && atom.optional && !atom.pinned)) {
            atom.next_round = around.next_round;
            atom.held = held;
            atom.pinned |= around.pinned || wrapper;
            atom.uncertain |= around.uncertain;
            search->count = first + 1;
        } else {
            atom = (skip_atom){atom.node, step->pass->needs};
        }
        search->atoms[first] = atom;
    }
}

pln_status pln_find_skippable(const pln_pipeline *pipeline, bool *skippable, bool *idle,
                              pln_error *error)
{
    const pln_steps *nodes = &pipeline->nodes;
    if (nodes->count == 0)
        return PLN_OK;
    pln_arena arena = {pln_registry_allocator(pipeline->registry)};
    skip_search search = {nodes->items};
    search.idle = idle;
    search.atoms = pln_arena_allocate(&arena, nodes->count * sizeof *search.atoms);
    const pln_step *end = nodes->items + nodes->count;
    if (!search.atoms ||
        pln_locate_ordered(nodes, nodes->items, end, &search.ordered, &arena) != PLN_OK) {
        pln_arena_free(&arena);
        return pln_error_no_memory(error);
    }
    skip_collect(&search, nodes->items, end, (skip_atom){0});
    memset(skippable, 0, nodes->count * sizeof *skippable);

    /* Backwards: a step stays if a later step that stays wants what it alone provides. What it only
       restores is wanted from the steps before it. */
    pln_properties wanted = 0;
    for (size_t i = search.count; i-- > 0;) {
        const skip_atom *atom = &search.atoms[i];
        const pln_properties supplied = atom->provides & (wanted | atom->next_round);
        if (atom->optional && !atom->pinned && !(supplied & ~atom->held)) {
            skippable[atom->node] = true;
            wanted |= supplied;
        } else {
            wanted = (atom->uncertain ? wanted : wanted & ~atom->provides) | atom->needs;
        }
    }
    pln_arena_free(&arena);
    return PLN_OK;
}

pln_status pln_pipeline_skippable(const pln_pipeline *pipeline, bool *skippable, pln_error *error)
{
    return pln_find_skippable(pipeline, skippable, NULL, error);
}
