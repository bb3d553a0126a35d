/* Computing analyses, and deciding which results a change takes away. */
#include "run/state.h"

static pln_result *cached_result(const pln_record *record, const pln_analysis *analysis)
{
    pln_result *result = record ? record->results : NULL;
    while (result && result->analysis != analysis)
        result = result->next;
    return result;
}

static void fail_for_cycle(pln_runner *runner, const pln_result *result)
{
    const pln_frame *frame = runner->top;
    while (frame->computing != result)
        frame--;
    pln_error cycle;
    pln_error_set(&cycle, PLN_ERROR_RUN, "analyses need one another: ");
    for (; frame <= runner->top; frame++)
        if (frame->computing)
            pln_error_append(&cycle, "%s -> ", frame->computing->analysis->name);
    pln_error_append(&cycle, "%s", result->analysis->name);
    pln_fail_run(runner, PLN_ERROR_RUN, cycle.message);
}

static void fail_for_no_unit(pln_runner *runner, const pln_analysis *analysis, const pln_kind *kind)
{
    char cause[2 * PLN_MAX_NAME + 64];
    (void)snprintf(cause, sizeof cause, "analysis '%s' needs a %s, and there is none here",
                   analysis->name, pln_kind_noun(kind));
    pln_fail_run(runner, PLN_ERROR_USAGE, cause);
}

static pln_result *compute_result(pln_call *call, const pln_analysis *analysis, pln_record *record)
{
    pln_runner *runner = call->runner;
    pln_frame *frame = pln_push_frame(runner, record->kind, record->unit);
    if (!frame)
        return NULL;
    pln_result *result = pln_cache_add_result(runner, record, analysis);
    if (result) {
        frame->call = call;
        frame->computing = result;
        frame->stop = runner->notable = PLN_UNCHANGED;
        pln_notify_current(runner, PLN_HOOK(before_analysis), PLN_UNCHANGED);
        if (analysis->compute)
            result->value = analysis->compute(frame->unit, call, analysis->data);
        if (runner->top != frame)
            pln_refuse_landing(runner, frame);
        result = frame->computing; /* a reset takes it away */
        if (!result || !result->value)
            pln_fail_run(runner, analysis->compute ? PLN_ERROR_RUN : PLN_ERROR_MISSING,
                         analysis->compute ? "" : "it has no implementation");
        pln_notify_current(runner, PLN_HOOK(after_analysis), frame->stop);
    }
    runner->top--;
    if (!result || frame->stop != PLN_FAILED)
        return result;
    pln_cache_drop(runner, record, result);
    return NULL;
}

/* Notes who relies on the result: the analysis being computed, or a group's enumerator. */
static void *hand_out(pln_runner *runner, pln_result *result)
{
    pln_frame *frame = runner->top;
    pln_result *user = frame->computing;
    if ((user || frame->call->each) &&
        !pln_cache_add_use(runner, user ? &user->uses : &frame->held, user, result))
        return NULL;
    return result->value;
}

void *pln_analyze_unit(pln_call *call, const pln_analysis *analysis, void *unit)
{
    pln_runner *runner = call->runner;
    const pln_kind *kind = analysis->unit ? analysis->unit : runner->top->kind;
    if (!unit) {
        fail_for_no_unit(runner, analysis, kind);
        return NULL;
    }
    pln_record *record = pln_cache_record(runner, kind, unit);
    pln_result *result = cached_result(record, analysis);
    if (result && !result->value) {
        fail_for_cycle(runner, result);
        return NULL;
    }
    if (record && !result)
        result = compute_result(call, analysis, record);
    return result ? hand_out(runner, result) : NULL;
}

void *pln_analyze(pln_call *call, const pln_analysis *analysis)
{
    const pln_frame *frame = pln_nearest_frame(call->runner, analysis->unit);
    return pln_analyze_unit(call, analysis, frame ? frame->unit : NULL);
}

void *pln_cached_analysis(pln_call *call, const pln_analysis *analysis)
{
    const pln_frame *frame = pln_nearest_frame(call->runner, analysis->unit);
    if (!frame)
        return NULL;
    pln_result *result =
        cached_result(pln_cache_find(call->runner, frame->kind, frame->unit), analysis);
    return result && result->value ? hand_out(call->runner, result) : NULL;
}

/* ---- Invalidation ---- */

typedef struct member_invalidation {
    const pln_kind *kind;
    pln_result_filter filter;
} member_invalidation;

static void invalidate_member(pln_runner *runner, void *unit, void *data)
{
    const member_invalidation *member = data;
    pln_cache_invalidate(runner, pln_cache_find(runner, member->kind, unit), member->filter, true);
}

static void invalidate_current(pln_runner *runner, pln_result_filter filter)
{
    const pln_frame *top = runner->top;
    for (const pln_frame *frame = top; frame > runner->frames; frame--)
        pln_cache_invalidate(runner, pln_cache_find(runner, frame->kind, frame->unit), filter,
                             frame == top);
    /* A loop that was analyzed from outside its function may belong to any function. */
    for (pln_link *link = runner->cache.root.children; link;) {
        pln_record *record = (pln_record *)link;
        link = link->next;
        if (pln_kind_encloses(top->kind, record->kind))
            pln_cache_remove(runner, record);
    }
    for (size_t i = 0; i < runner->config.type_count; i++) {
        const pln_unit_type *type = &runner->config.types[i];
        if (!type->kind)
            continue;
        /* One object that is two units, such as a function and its machine function. */
        const pln_frame *outer =
            type->each == pln_same_unit ? pln_nearest_frame(runner, type->kind->group.unit) : NULL;
        if (outer && !pln_kind_encloses(type->kind, top->kind))
            invalidate_member(
                runner, outer->unit,
                &(member_invalidation){type->kind == top->kind ? outer->kind : type->kind, filter});
        /* The records of an SCC's functions are not below its own. */
        if (type->each_also && type->kind->also_inside == top->kind && top->unit)
            pln_list_units(runner, type->each_also, top->unit, invalidate_member,
                           &(member_invalidation){type->kind, filter});
    }
}

void pln_invalidate_changed(pln_runner *runner)
{
    const pln_pass *pass = runner->top->call->step->pass;
    if (runner->cache.result_count && !pass->preserves_all)
        invalidate_current(runner, (pln_result_filter){.except = pass->preserves});
}

void pln_invalidate_analysis(pln_call *call, const pln_analysis *analysis)
{
    if (pln_may_change_units(call->runner))
        invalidate_current(call->runner, (pln_result_filter){.only = analysis});
}

pln_outcome pln_run_require(void *unit, pln_call *call)
{
    (void)unit;
    return pln_analyze(call, call->step->detail->analysis) ? PLN_UNCHANGED : PLN_FAILED;
}

pln_outcome pln_run_invalidate(void *unit, pln_call *call)
{
    (void)unit;
    pln_invalidate_analysis(call, call->step->detail->analysis);
    return PLN_UNCHANGED;
}

void pln_call_forget(pln_call *call, const pln_kind *kind, void *unit)
{
    pln_runner *runner = call->runner;
    if (!pln_may_change_units(runner))
        return;
    pln_record *record = pln_cache_find(runner, kind, unit);
    pln_call_graph_forget(runner, record);
    pln_cache_remove(runner, record);
    bool inside = false;
    for (pln_frame *frame = runner->frames + 1; frame <= runner->top; frame++) {
        inside = (frame->unit == unit && frame->kind == kind) ||
                 (inside && pln_kind_encloses(kind, frame->kind));
        if (inside) {
            frame->unit = NULL;
            pln_stop_frame(runner, frame, PLN_SKIP_UNIT);
        }
    }
}
