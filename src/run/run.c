/* Running steps and groups on units. The functions that return a bool say whether a unit may have
   changed; skips and failures are in the frame. */
#include "run/state.h"

static bool run_members(pln_runner *runner, pln_frame *frame, pln_call *group);

static bool take_inner_change(pln_frame *frame)
{
    const bool changed = frame->inner_changed;
    frame->inner_changed = false;
    return changed;
}

/* The bookkeeping after a pass. */
static bool settle_pass(pln_runner *runner, pln_frame *frame, pln_outcome outcome)
{
    if (runner->top != frame)
        pln_refuse_landing(runner, frame);
    if (outcome == PLN_SKIP_UNIT)
        pln_stop_frame(runner, frame, outcome);
    else if (outcome > PLN_SKIP_UNIT)
        pln_fail_run(runner, PLN_ERROR_RUN, "");
    if (outcome != PLN_UNCHANGED)
        pln_invalidate_changed(runner);
    /* A step run by name leaves this low, for the pass that ran it. */
    if (!frame->by_name)
        runner->notable = runner->cache.result_count ? PLN_CHANGED : PLN_SKIP_UNIT;
    return take_inner_change(frame) || outcome != PLN_UNCHANGED;
}

/* The hot loop: passes that have no gate and no watcher. It ends early, at `frame->call`, after an
   outcome that needs bookkeeping. */
static bool run_plain_passes(pln_runner *runner, pln_frame *frame, pln_call *call)
{
    void *const unit = frame->unit;
    const pln_call *const end = call->plain_end;
    unsigned seen = 0;
    /* A processor predicts many call sites with few targets far better than one with many. */
#pragma GCC unroll 32
    do {
        frame->call = call;
        const pln_outcome outcome = call->run(unit, call);
        seen |= outcome;
        if (outcome >= runner->notable)
            return settle_pass(runner, frame, outcome) || seen != PLN_UNCHANGED;
    } while (++call != end);
    return seen != PLN_UNCHANGED;
}

static bool run_observed_pass(pln_runner *runner, pln_frame *frame, pln_call *call)
{
    pln_notify_current(runner, PLN_HOOK(before), PLN_UNCHANGED);
    /* A client's failure does not keep a cleanup step from its work. */
    const bool runs = !frame->stop || call->cleanup;
    const bool changed = runs && settle_pass(runner, frame, call->run(frame->unit, call));
    pln_notify_current(runner, PLN_HOOK(after), frame->stop ? frame->stop : (pln_outcome)changed);
    return changed;
}

static bool run_enumerator(pln_runner *runner, pln_frame *frame, pln_call *group)
{
    group->each(frame->unit, group);
    if (runner->top != frame)
        pln_refuse_landing(runner, frame);
    if (frame->held)
        pln_cache_release_uses(runner, &frame->held);
    return take_inner_change(frame);
}

static bool run_rounds(pln_runner *runner, pln_frame *frame, pln_call *group)
{
    bool changed = false;
    for (size_t round = 0; round < group->rounds; round++) {
        const bool round_changed = run_members(runner, frame, group);
        changed |= round_changed;
        if (frame->stop || (group->shape == PLN_SHAPE_UNTIL_STABLE && !round_changed))
            break;
    }
    return changed;
}

static bool run_node(pln_runner *runner, pln_frame *frame, pln_call *call)
{
    /* A cleanup step starts afresh, so that it can run steps and groups of its own. */
    const pln_outcome earlier_stop = frame->stop;
    if (call->cleanup)
        frame->stop = PLN_UNCHANGED;
    const bool changed = call->run    ? run_observed_pass(runner, frame, call)
                         : call->each ? run_enumerator(runner, frame, call)
                                      : run_rounds(runner, frame, call);
    if (frame->stop < earlier_stop)
        frame->stop = earlier_stop;
    if (changed)
        call->changed_at = runner->clock;
    return changed;
}

/* After a stop there is only cleanup, and not even that for a unit that is gone. */
static bool has_work(const pln_frame *frame, const pln_call *call)
{
    return !frame->stop || (call->has_cleanup && frame->unit);
}

/* A dependent is skipped with its step, unless a later one counts on it. A wrapper only watches,
   and its partner may have run already, so it is never skipped. */
static bool is_declined(pln_runner *runner, const pln_call *call)
{
    const pln_call *owner = call->owner;
    return (owner && owner->declined && owner->parent == call->parent && call->idle) ||
           (call->skippable && !pln_ask_clients(runner, false));
}

static bool admit_node(pln_runner *runner, const pln_frame *frame, pln_call *call)
{
    pln_skip_reason reason;
    call->declined = false;
    if (!has_work(frame, call))
        reason = PLN_UNIT_STOPPED;
    else if (call->watched && call->watched->changed_at < call->scope->round_at)
        reason = PLN_NOTHING_CHANGED;
    else if (call->gate && !call->gate->is_open(frame->unit, call->gate->data))
        reason = PLN_GATE_CLOSED;
    else if (runner->client_count && !frame->by_name && !frame->stop && is_declined(runner, call))
        reason = PLN_DECLINED;
    else
        return true;
    if (runner->client_count) {
        call->declined = reason == PLN_DECLINED;
        pln_event event = pln_current_event(runner);
        event.reason = reason;
        pln_notify(&event, PLN_HOOK(skipped));
    }
    return false;
}

static bool run_members(pln_runner *runner, pln_frame *frame, pln_call *group)
{
    bool changed = false;
    group->round_at = ++runner->clock;
    for (pln_call *call = group + 1; call != group->end; call = call->end) {
        if (call->plain_end && !frame->stop && !runner->client_count) {
            changed |= run_plain_passes(runner, frame, call);
            call = frame->call;
        } else if (!call->dropped) {
            frame->call = call;
            if (admit_node(runner, frame, call))
                changed |= run_node(runner, frame, call);
        }
    }
    return changed;
}

/* ---- Units ---- */

static void notify_unit(pln_runner *runner, const pln_call *group, size_t hook, pln_outcome outcome)
{
    pln_event event = pln_current_event(runner);
    event.step = group->step;
    event.outcome = outcome;
    pln_notify(&event, hook);
}

/* Runs `only`, or else the members of `group`, on the unit of a new frame. */
static bool run_unit(pln_runner *runner, pln_frame *frame, pln_call *group, pln_call *only)
{
    if (runner->client_count)
        notify_unit(runner, group, PLN_HOOK(enter_unit), PLN_UNCHANGED);
    frame->call = only;
    const bool changed =
        only ? !frame->stop && run_node(runner, frame, only) : run_members(runner, frame, group);
    if (runner->client_count)
        notify_unit(runner, group, PLN_HOOK(leave_unit),
                    frame->stop ? frame->stop : (pln_outcome)changed);
    return changed;
}

/* So that a later group over the same units leaves this one alone too. */
static void remember_skip(pln_runner *runner, const pln_frame *frame)
{
    pln_record *record = pln_cache_record(runner, frame->kind, frame->unit);
    if (record)
        record->skipped = runner->any_skipped = true;
}

static void visit_unit(pln_runner *runner, pln_frame *outer, pln_call *group, void *unit)
{
    const pln_kind *kind = (const pln_kind *)group->step->pass;
    pln_frame *frame = pln_push_frame(runner, kind, unit);
    if (!frame)
        return;
    const pln_record *record = runner->any_skipped ? pln_cache_find(runner, kind, unit) : NULL;
    if (record && record->skipped && !frame->stop)
        frame->stop = PLN_SKIP_UNIT;

    outer->inner_changed |= run_unit(runner, frame, group, NULL);

    /* An SCC exists only while it is visited. */
    if (kind == &pln_cgscc)
        pln_cache_remove(runner, pln_cache_find(runner, kind, unit));
    else if (frame->stop == PLN_SKIP_UNIT && frame->unit && !outer->stop)
        remember_skip(runner, frame);
    if (group->eager)
        pln_cache_invalidate(runner, pln_cache_find(runner, kind, unit), (pln_result_filter){0},
                             true);
    runner->top = outer;
}

bool pln_visit(pln_call *call, void *unit)
{
    pln_runner *runner = call->runner;
    pln_frame *frame = runner->top;
    if (frame->hear) {
        if (unit)
            frame->hear(runner, unit, frame->hear_data);
        return true;
    }
    if (call->each && frame->call != call)
        return false; /* after a longjmp, which is refused when the enumerator returns */
    if (!call->each || frame->computing) {
        pln_fail_run(runner, PLN_ERROR_USAGE, "only an enumerator may call pln_visit");
        return false;
    }
    if (unit && has_work(frame, call))
        visit_unit(runner, frame, call, unit);
    return has_work(frame, call);
}

void pln_same_unit(void *parent, pln_call *call)
{
    pln_visit(call, parent);
}

void pln_list_units(pln_runner *runner, pln_each_fn *each, void *parent, pln_unit_fn *hear,
                    void *data)
{
    pln_frame *frame = runner->top;
    frame->hear = hear;
    frame->hear_data = data;
    each(parent, frame->call);
    frame->hear = NULL;
}

/* ---- Runs ---- */

static void end_run(pln_runner *runner)
{
    runner->top = runner->frames;
    if (runner->cache.record_count)
        pln_cache_clear(runner);
    runner->client_count += runner->muted_clients;
    runner->muted_clients = 0;
    runner->call_graph.in_use = false;
}

static pln_outcome report_outcome(const pln_runner *runner, pln_outcome outcome, pln_error *error)
{
    if (outcome == PLN_FAILED && error)
        *error = runner->error;
    return outcome;
}

static pln_outcome run_for_host(pln_runner *runner, pln_call *only, void *unit, pln_error *error)
{
    runner->notable = PLN_SKIP_UNIT;
    runner->failed = runner->any_skipped = false;
    pln_frame *frame = pln_push_frame(runner, (only ? only : runner->root)->kind, unit);
    frame->by_name = only != NULL;
    const bool changed = run_unit(runner, frame, runner->root, only);
    end_run(runner);
    return report_outcome(runner, frame->stop ? frame->stop : (pln_outcome)changed, error);
}

static pln_outcome run_for_pass(pln_runner *runner, pln_call *call, void *unit, pln_error *error)
{
    pln_frame *frame =
        pln_may_change_units(runner) ? pln_push_frame(runner, call->kind, unit) : NULL;
    if (!frame)
        return report_outcome(runner, PLN_FAILED, error);
    frame->call = call;
    frame->by_name = true;
    runner->notable = PLN_UNCHANGED;
    const bool changed = !frame->stop && run_node(runner, frame, call);
    runner->top--;
    runner->top->inner_changed |= changed;
    return report_outcome(runner, frame->stop ? frame->stop : (pln_outcome)changed, error);
}

pln_outcome pln_refuse_run(pln_runner *runner, pln_status status, const char *cause,
                           pln_error *error)
{
    if (runner->top != runner->frames) {
        pln_fail_run(runner, status, cause);
    } else {
        runner->failed = true;
        runner->failure = (pln_failure){{0}};
        pln_error_set(&runner->error, status, "%s", cause);
    }
    return report_outcome(runner, PLN_FAILED, error);
}

/* Runs `only`, or else the whole pipeline. */
static pln_outcome start_run(pln_runner *runner, pln_call *only, void *unit, pln_error *error)
{
    if (!unit)
        return pln_refuse_run(runner, PLN_ERROR_USAGE, "the unit to run on is NULL", error);
    if (runner->top == runner->frames)
        return run_for_host(runner, only, unit, error);
    if (only)
        return run_for_pass(runner, only, unit, error);
    /* The units of the run that was left may be gone, so this must not name them. */
    pln_error_set(error, PLN_ERROR_USAGE,
                  "the runner is in a run already; after a longjmp, call pln_runner_reset");
    return PLN_FAILED;
}

pln_outcome pln_run(pln_runner *runner, void *unit, pln_error *error)
{
    return start_run(runner, NULL, unit, error);
}

pln_outcome pln_run_step(pln_runner *runner, const pln_step *step, void *unit, pln_error *error)
{
    pln_call *call = pln_call_of(runner, step);
    if (!call)
        return pln_refuse_run(runner, PLN_ERROR_USAGE,
                              "the step to run is not in the runner's pipeline", error);
    return call->dropped ? PLN_UNCHANGED : start_run(runner, call, unit, error);
}

void pln_runner_reset(pln_runner *runner)
{
    if (runner->top == runner->frames)
        return;
    pln_abandon_frames(runner, runner->frames);
    end_run(runner);
}
