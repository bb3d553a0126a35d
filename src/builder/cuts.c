/* Start and stop: gaps in the edited list. */
#include "builder/builder.h"

#include <string.h>

const char *pln_cut_name(pln_cut cut)
{
    static const char *const names[] = {"start-after", "start-before", "stop-after", "stop-before"};
    return (unsigned)cut < PLN_COUNT(names) ? names[cut] : NULL;
}

static size_t cut_side(pln_cut cut)
{
    return cut == PLN_START_AFTER || cut == PLN_START_BEFORE ? PLN_START : PLN_STOP;
}

void pln_add_cut(pln_builder *builder, pln_cut cut, const char *ref)
{
    if (!pln_cut_name(cut))
        pln_fail(builder, PLN_ERROR_USAGE, "a cut is one of the four of pln_cut");
    if (!pln_is_open(builder))
        return;
    pln_ref place;
    if (pln_read_ref(builder->any_name ? NULL : builder->registry, ref, &place, &builder->error)) {
        pln_error_prepend(&builder->error, "%s: ", pln_cut_name(cut));
        return;
    }
    pln_cut_request *request = &builder->cuts[cut_side(cut)];
    const char *spelling = pln_keep(builder, "%s=%s", pln_cut_name(cut), ref);
    if (!request->text)
        *request = (pln_cut_request){cut,
                                     cut == PLN_START_AFTER || cut == PLN_STOP_AFTER,
                                     pln_keep_copy(builder, ref),
                                     spelling,
                                     pln_keep_copy(builder, place.name),
                                     place.instance,
                                     builder->scope.origin};
    else if (request->cut != cut || request->instance != place.instance ||
             strcmp(request->name, place.name) != 0)
        pln_fail(builder, PLN_ERROR_CUT, "two different %s: %s and %s",
                 cut_side(cut) == PLN_START ? "starts" : "stops", request->spelling, spelling);
    builder->needs_expanding = true;
}

const char *pln_cut_ref(const pln_builder *builder, pln_cut cut)
{
    const pln_cut_request *request = builder ? &builder->cuts[cut_side(cut)] : NULL;
    return request && request->cut == cut ? request->text : NULL;
}

void pln_mark_uncuttable(pln_builder *builder, pln_properties properties, const char *reason)
{
    if (!pln_is_open(builder))
        return;
    builder->uncuttable = properties;
    builder->uncuttable_reason = reason;
}

static void cut_refuse(pln_builder *builder, const pln_cut_request *cut, const char *cause)
{
    pln_fail(builder, PLN_ERROR_CUT, "%s: %s", cut->spelling, cause);
}

unsigned pln_cuts_at(pln_builder *builder, const pln_step *step)
{
    unsigned hits = 0;
    for (unsigned side = PLN_START; side <= PLN_STOP; side++) {
        pln_cut_request *cut = &builder->cuts[side];
        if (!cut->text || cut->found || !pln_step_answers_to(step, cut->name))
            continue;
        if (step->removal) {
            cut->gone = step->removal;
        } else if (cut->seen++ == cut->instance) {
            cut->found = true;
            hits |= 1U << side;
            if (step->marks & PLN_IS_WRAPPER)
                cut_refuse(builder, cut, "it is a wrapper; cut at the pass that it wraps");
            else if (pln_step_is(step, PLN_IS_OUTSIDE_CUTS))
                cut_refuse(builder, cut, "it stands outside cuts, and runs on both sides of one");
        }
    }
    return hits;
}

static void cut_refuse_unreached(pln_builder *builder, const pln_steps *edited,
                                 const pln_cut_request *cut)
{
    cut_refuse(builder, cut, "");
    if (cut->seen > 0 || !cut->gone)
        pln_append_absence(builder, edited, cut->name, cut->seen);
    if (cut->gone) {
        pln_error_append(&builder->error, cut->seen > 0 ? "; another is " : "it is ");
        pln_append_removal(&builder->error, cut->gone);
    }
}

/* Wrappers that text spelt out lie beyond the ends that expansion saw. */
static size_t cut_past_wrappers(const pln_steps *edited, const pln_cut_request *cut)
{
    bool after = cut->after;
    unsigned own = after ? PLN_IS_WRAPPER : PLN_IS_WRAPPER | PLN_WRAPS_NEXT;
    size_t gap = cut->gap;
    for (size_t i = after ? gap : gap - 1; i < edited->count; i = after ? i + 1 : i - 1) {
        const pln_step *step = &edited->items[i];
        if (step->span > 0)
            continue;
        if ((step->marks & (PLN_IS_WRAPPER | PLN_WRAPS_NEXT)) != own)
            break;
        gap = i + after;
    }
    return gap;
}

static bool cut_can_remove(const pln_step *step)
{
    return !step->removal && !pln_step_is(step, PLN_IS_OUTSIDE_CUTS);
}

static void cut_append_place(pln_error *error, const pln_steps *edited, const char *side,
                             const pln_step *step)
{
    unsigned long instance = 0;
    for (const pln_step *earlier = edited->items; earlier < step; earlier++)
        instance += !earlier->removal && pln_step_answers_to(earlier, step->pass->name);
    pln_error_append(error, instance ? "%s '%s,%lu'" : "%s '%s'", side, step->pass->name, instance);
}

/* If the gap lies between two passes that cannot be parted, tells the pipeline so. */
static void cut_note_if_unrunnable(pln_builder *builder, const pln_steps *edited,
                                   const pln_cut_request *cut)
{
    const pln_step *gap = edited->items + cut->gap;
    const pln_step *repeat_end = edited->items; /* of the outermost repeat so far */
    const pln_step *first = NULL;               /* of the run of passes that hang together */
    const pln_step *last = NULL;
    const pln_step *last_repeat_end = edited->items;
    pln_properties holding = builder->assumed;
    const char *reason = NULL;
    for (const pln_step *step = edited->items; step < edited->items + edited->count; step++) {
        if (step >= repeat_end && step->detail->rounds > 1)
            repeat_end = PLN_SIBLING(step);
        if (pln_is_group(step) || step->removal)
            continue;
        if (cut_can_remove(step) && !(step->marks & PLN_IS_WRAPPER)) {
            bool repeated = step < last_repeat_end;
            bool joined = last && (repeated || (holding & builder->uncuttable));
            if (!joined && step >= gap)
                break;
            if (step >= gap && !reason)
                reason = repeated ? "it is inside a repeated group" : builder->uncuttable_reason;
            if (step >= gap && !reason)
                reason = "it is inside an uncuttable region";
            first = joined ? first : step;
            last = step;
            last_repeat_end = repeat_end;
        }
        holding = (holding & ~step->pass->breaks) | step->pass->provides;
    }
    if (!reason)
        return;
    pln_error why;
    pln_error_set(&why, PLN_ERROR_CUT, "%s cannot be run: %s; the nearest valid places are ",
                  cut->spelling, reason);
    cut_append_place(&why, edited, "before", first);
    cut_append_place(&why, edited, " and after", last);
    builder->pipeline->unrunnable = pln_keep_copy(builder, why.message);
}

/* Removes what can be cut from `step` up to `end`. A group goes with the last of its members. */
static size_t cut_remove(pln_step *step, const pln_step *end, const pln_step *from,
                         const pln_step *to, const pln_removal *removal)
{
    size_t removed = 0;
    for (; step < end && step < to; step = PLN_SIBLING(step)) {
        if (!cut_can_remove(step) || PLN_SIBLING(step) <= from)
            continue;
        if (step->span == 0) {
            step->removal = removal;
            removed++;
            continue;
        }
        removed += cut_remove(step + 1, PLN_SIBLING(step), from, to, removal);
        pln_drop_if_emptied(step);
        if (step->removal)
            step->removal = removal;
    }
    return removed;
}

static size_t cut_away(pln_builder *builder, pln_steps *edited, size_t side, size_t from, size_t to)
{
    const pln_cut_request *cut = &builder->cuts[side];
    const pln_removal *removal = pln_new_removal(
        builder, side == PLN_START ? PLN_BEFORE_START : PLN_AFTER_STOP, cut->origin, cut->spelling);
    pln_step *steps = edited->items;
    return cut_remove(steps, steps + edited->count, steps + from, steps + to, removal);
}

void pln_apply_cuts(pln_builder *builder, pln_steps *edited)
{
    const pln_cut_request *start = &builder->cuts[PLN_START];
    const pln_cut_request *stop = &builder->cuts[PLN_STOP];
    for (pln_cut_request *cut = builder->cuts; cut <= stop; cut++) {
        if (!cut->text)
            continue;
        if (!cut->found) {
            cut_refuse_unreached(builder, edited, cut);
            return;
        }
        cut->gap = cut_past_wrappers(edited, cut);
        cut_note_if_unrunnable(builder, edited, cut);
    }
    if (start->text && stop->text && cut_away(builder, edited, PLN_STOP, stop->gap, start->gap) > 0)
        pln_fail(builder, PLN_ERROR_CUT, "the start is later than the stop: %s and %s",
                 start->spelling, stop->spelling);
    if (start->text)
        cut_away(builder, edited, PLN_START, 0, start->gap);
    if (stop->text)
        cut_away(builder, edited, PLN_STOP, stop->gap, edited->count);
}
