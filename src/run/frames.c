/* Where a run is, and how it fails. */
#include "run/state.h"

#include <stdarg.h>

#define FRAMES_QUOTE(token) #token
#define FRAMES_EXCEED(limit)                                                                       \
    "more than " FRAMES_QUOTE(limit) " units, steps and analyses are active inside one another"

pln_frame *pln_push_frame(pln_runner *runner, const pln_kind *kind, void *unit)
{
    const pln_frame *outer = runner->top;
    if (outer == runner->frames + PLN_MAX_ACTIVE) {
        pln_fail_run(runner, PLN_ERROR_LIMIT, FRAMES_EXCEED(PLN_MAX_ACTIVE));
        return NULL;
    }
    /* Volatile, so that a signal handler never finds the frame half made. */
    volatile pln_frame *frame = runner->top + 1;
    frame->call = NULL;
    frame->unit = unit;
    frame->kind = kind;
    frame->computing = NULL;
    frame->held = NULL;
    frame->hear = NULL;
    frame->stop = outer->stop;
    frame->by_name = outer->by_name;
    frame->inner_changed = false;
    return *(pln_frame *volatile *)&runner->top = runner->top + 1;
}

const pln_frame *pln_nearest_frame(const pln_runner *runner, const pln_kind *kind)
{
    for (const pln_frame *frame = runner->top; frame > runner->frames; frame--)
        if (!kind || frame->kind == kind)
            return frame;
    return NULL;
}

void pln_stop_frame(pln_runner *runner, pln_frame *frame, pln_outcome why)
{
    runner->notable = PLN_UNCHANGED;
    if (frame->stop < why)
        frame->stop = why;
}

void pln_abandon_frames(pln_runner *runner, pln_frame *frame)
{
    for (size_t i = 0; i < runner->client_count; i++)
        if (runner->clients[i].reset)
            runner->clients[i].reset(runner->clients[i].data);
    runner->muted_clients += runner->client_count;
    runner->client_count = 0;
    runner->notable = PLN_UNCHANGED;
    for (pln_frame *left; (left = runner->top) > frame; runner->top--) {
        pln_cache_release_uses(runner, &left->held);
        if (left->computing)
            pln_cache_drop(runner, left->computing->record, left->computing);
        left->computing = NULL;
    }
    runner->top = frame;
}

void pln_refuse_landing(pln_runner *runner, pln_frame *frame)
{
    pln_frame *const left = runner->top;
    runner->top = frame;
    pln_fail_run(runner, PLN_ERROR_USAGE,
                 "a longjmp landed inside it; it must leave pln_run before the runner is reset");
    runner->top = left;
    pln_abandon_frames(runner, frame);
}

bool pln_may_change_units(pln_runner *runner)
{
    if (runner->top->computing)
        pln_fail_run(runner, PLN_ERROR_USAGE,
                     "an analysis may not run steps, delete units or invalidate results");
    return !runner->top->computing;
}

pln_position pln_runner_position(const pln_runner *runner, size_t level)
{
    if (level >= (size_t)(runner->top - runner->frames))
        return (pln_position){0};
    const pln_frame *frame = runner->top - level;
    return (pln_position){frame->call ? frame->call->step : NULL,
                          frame->computing ? frame->computing->analysis : NULL, frame->kind,
                          frame->unit};
}

const pln_failure *pln_runner_failure(const pln_runner *runner)
{
    return runner->failed ? &runner->failure : NULL;
}

/* "analysis 'loops' of step 'licm' (late) failed on function 'main'" */
static void describe_failure(pln_runner *runner, pln_status status)
{
    const pln_position at = runner->failure.at;
    pln_error *error = &runner->error;
    pln_error_set(error, status, "%s", at.step ? "" : "the run");
    if (at.analysis)
        pln_error_append(error, "analysis '%s' of ", at.analysis->name);
    if (at.step)
        pln_error_append(error, "step '%s'", at.step->pass->name);
    if (at.step && at.step->detail->label)
        pln_error_append(error, " (%s)", at.step->detail->label);
    pln_error_append(error, " failed");
    /* A loop or a machine function may have no name, where its function has. */
    for (const pln_frame *frame = runner->top; frame > runner->frames; frame--) {
        const char *name = pln_runner_unit_name(runner, frame->kind, frame->unit);
        if (*name) {
            pln_error_append(error, " on %s '%s'", pln_kind_noun(frame->kind), name);
            break;
        }
    }
    if (runner->failure.code)
        pln_error_append(error, " with code %d", runner->failure.code);
}

static void record_failure(pln_runner *runner, pln_status status, int code, const char *cause)
{
    for (pln_frame *frame = runner->top; frame > runner->frames; frame--)
        pln_stop_frame(runner, frame, PLN_FAILED);
    if (runner->failed)
        return;
    runner->failed = true;
    runner->failure = (pln_failure){pln_runner_position(runner, 0), code};
    describe_failure(runner, status);
    if (*cause)
        pln_error_append(&runner->error, ": %s", cause);

    pln_event event = pln_current_event(runner);
    event.error = &runner->error;
    pln_notify(&event, PLN_HOOK(failed));
}

void pln_fail_run(pln_runner *runner, pln_status status, const char *cause)
{
    record_failure(runner, status, 0, cause);
}

pln_outcome pln_call_fail(pln_call *call, int code, const char *format, ...)
{
    char cause[sizeof call->runner->error.message];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    record_failure(call->runner, PLN_ERROR_RUN, code, cause);
    return PLN_FAILED;
}

pln_outcome pln_call_status(pln_call *call, int code)
{
    return code ? pln_call_fail(call, code, "%s", "") : PLN_CHANGED;
}

void *pln_run_out_of_memory(pln_runner *runner)
{
    pln_fail_run(runner, PLN_ERROR_MEMORY, "out of memory");
    return NULL;
}
