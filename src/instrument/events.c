/* The callbacks: they keep the stack of activities and the clock, verify, and bisect. */
#include "instrument/debugger.h"

#include <inttypes.h>
#include <string.h>

static const char *const event_outcomes[] = {"unchanged", "changed", "stopped the unit", "failed"};

/* Every callback starts with this and ends with event_resume, so the time between is nobody's. */
static uint64_t event_pause(pln_debugger *debugger)
{
    if (!debugger->timed)
        return 0;
    uint64_t now = debugger->config.clock(debugger->config.data);
    if (debugger->depth)
        debugger->stack[debugger->depth - 1].time += now - debugger->resumed;
    return now;
}

/* The debugger's own trouble fails the run, since its outputs could no longer be trusted. */
static pln_status event_resume(pln_debugger *debugger, pln_error *error)
{
    if (debugger->timed)
        debugger->resumed = debugger->config.clock(debugger->config.data);
    if (debugger->trouble.status && error)
        *error = debugger->trouble;
    return debugger->trouble.status;
}

static pln_activity *event_begin(pln_debugger *debugger, const pln_event *event)
{
    uint64_t now = event_pause(debugger);
    pln_activity *activity = pln_debug_prepare(debugger, event);
    if (!activity) {
        debugger->lost++;
        return NULL;
    }
    debugger->runs += debugger->depth++ == 0;
    activity->began = now;
    return activity;
}

/* The result stays readable until the next activity is prepared. */
static pln_activity *event_end(pln_debugger *debugger)
{
    debugger->just_ended = debugger->has_after = false;
    if (!debugger->lost)
        return &debugger->stack[--debugger->depth];
    debugger->lost--;
    return NULL;
}

/* A unit or an analysis begins. */
static pln_status event_enter(const pln_event *event, void *data, pln_error *error)
{
    pln_debugger *debugger = data;
    pln_activity *activity = event_begin(debugger, event);
    if (activity) {
        activity->step = NULL;
        activity->analysis = event->analysis;
    }
    debugger->has_after = false;
    return event_resume(debugger, error);
}

static pln_status event_leave(const pln_event *event, void *data, pln_error *error)
{
    pln_debugger *debugger = data;
    uint64_t now = event_pause(debugger);
    const pln_activity *activity = event_end(debugger);
    (void)event;
    if (activity)
        pln_debug_trace(debugger, activity, now, NULL);
    if (activity && activity->analysis) {
        pln_analysis_time *total = pln_debug_intern(
            debugger, &debugger->analyses, &activity->analysis, sizeof(void *), sizeof *total);
        if (total) {
            total->name = activity->analysis->name;
            total->time += activity->time;
            total->runs++;
        }
    }
    return event_resume(debugger, error);
}

/* Returns whether the unit is valid, or cannot be checked. */
static bool event_verify(pln_debugger *debugger, const pln_activity *pass, const char *when,
                         pln_error *error)
{
    const pln_unit_type *type = pln_debug_type(debugger, pass->subject.kind);
    if (!debugger->options.verify_each || !type->verify)
        return true;
    debugger->verified = true;
    pln_error cause;
    cause.message[0] = '\0';
    if (type->verify(pass->subject.unit, &cause, debugger->config.context))
        return true;
    pln_error_set(error, PLN_ERROR_RUN, "-verify-each: the IR is invalid %s %s%s%s", when,
                  pln_debug_node(debugger, pass->step)->ref, cause.message[0] ? ": " : "",
                  cause.message);
    return false;
}

static pln_status event_before(const pln_event *event, void *data, pln_error *error)
{
    pln_debugger *debugger = data;
    pln_activity *pass = event_begin(debugger, event);
    if (!pass)
        return event_resume(debugger, error);

    /* Between two passes of one group, nothing else can touch the unit. */
    pass->continues = debugger->has_after;
    debugger->has_after = false;
    pln_debug_dump_before(debugger, pass);
    const pln_watched *node = pln_debug_node(debugger, pass->step);
    bool excused = pass->by_name || node->after_invalidating;
    bool refused = false;
    if (pass->continues) {
        pass->invalid = debugger->left_invalid;
    } else if (!node->cleanup) {
        pass->invalid = !event_verify(debugger, pass, "already before", excused ? NULL : error);
        refused = pass->invalid && !excused;
    }
    pln_status status = event_resume(debugger, error);
    pass->began = debugger->resumed;
    return refused && !status ? PLN_ERROR_RUN : status;
}

static pln_status event_after(const pln_event *event, void *data, pln_error *error)
{
    pln_debugger *debugger = data;
    uint64_t now = event_pause(debugger);
    const pln_activity *pass = event_end(debugger);
    if (!pass)
        return event_resume(debugger, error);

    bool intact = pln_debug_left_intact(debugger, event);
    bool changed = pln_debug_dump_after(debugger, pass, event);
    /* Invalid IR is no fault of a pass that says so, or that found it so and left it alone. */
    bool on_purpose = pln_step_pass(pass->step)->leaves_invalid;
    bool excused = pass->invalid && (pass->by_name || event->outcome != PLN_CHANGED);
    debugger->left_invalid =
        intact && (on_purpose || !event_verify(debugger, pass, "after", excused ? NULL : error));
    bool broke = debugger->left_invalid && !on_purpose && !excused;
    pln_outcome outcome = broke ? PLN_FAILED : event->outcome;

    pln_watched *node = pln_debug_node(debugger, pass->step);
    node->runs++;
    node->time += pass->time;
    node->changes += event->outcome == PLN_CHANGED;
    const char *word = event->unit ? event_outcomes[outcome] : "deleted the unit";
    pln_debug_trace(debugger, pass, now, word);
    /* Where there is text, the report believes that over what the pass says. */
    bool from_text = pass->printed && intact && outcome <= PLN_CHANGED;
    pln_debug_report_visit(debugger, pass, from_text ? NULL : word, changed);

    debugger->just_ended = true;
    debugger->has_after = intact && debugger->depth && !pass->by_name;
    pln_status status = event_resume(debugger, error);
    return broke && !status ? PLN_ERROR_RUN : status;
}

static pln_status event_skipped(const pln_event *event, void *data, pln_error *error)
{
    pln_debugger *debugger = data;
    uint64_t now = event_pause(debugger);
    pln_activity *pass = pln_debug_prepare(debugger, event);
    if (pass) {
        pass->began = now;
        pln_debug_node(debugger, event->step)->skips++;
        pln_debug_trace(debugger, pass, now, "skipped");
        pln_debug_report_visit(debugger, pass, "skipped", false);
    }
    return event_resume(debugger, error);
}

static pln_status event_failed(const pln_event *event, void *data, pln_error *error)
{
    pln_debugger *debugger = data;
    event_pause(debugger);
    bool ended = debugger->just_ended && debugger->stack[debugger->depth].step == event->step;
    pln_debug_record_failure(
        debugger, ended ? &debugger->stack[debugger->depth] : pln_debug_open_pass(debugger),
        event->error->message);
    return event_resume(debugger, error);
}

static pln_status event_counted(const pln_event *event, void *data, pln_error *error)
{
    pln_debugger *debugger = data;
    event_pause(debugger);
    pln_counter **link = &pln_debug_node(debugger, event->step)->counters;
    while (*link && strcmp((*link)->name, event->counter) != 0)
        link = &(*link)->next;
    size_t size = strlen(event->counter) + 1;
    if (!*link && (*link = pln_debug_allocate(debugger, sizeof **link + size)))
        memcpy((*link)->name, event->counter, size);
    if (*link)
        (*link)->total += event->amount;
    return event_resume(debugger, error);
}

/* Once it has said no it always does, which is what keeps every limit safe. */
static bool event_should_run(const pln_event *event, void *data)
{
    pln_debugger *debugger = data;
    event_pause(debugger);
    const pln_number *limit = &debugger->options.opt_bisect_limit;
    uint64_t number = ++debugger->bisected;
    debugger->declined = limit->is_set && limit->value >= 0 && number > (uint64_t)limit->value;
    const pln_activity *pass = pln_debug_prepare(debugger, event);
    if (pass) {
        pln_sink line = pln_debug_rewrite(&debugger->scratch);
        pln_printf(&line, "BISECT: %srunning pass (%" PRIu64 ") %s",
                   debugger->declined ? "NOT " : "", number,
                   event->asked_by_pass ? "an optimization in " : "");
        pln_debug_write_place(debugger, &line, pass);
        pln_puts(&line, "\n");
        pln_debug_send(debugger, &line, debugger->bisection.sink);
    }
    event_resume(debugger, NULL);
    return !debugger->declined;
}

pln_instrument pln_debug_callbacks(pln_debugger *debugger)
{
    pln_instrument callbacks = {
        PLN_INSTRUMENT_INIT,       .data = debugger,       .enter_unit = event_enter,
        .leave_unit = event_leave, .before = event_before, .after = event_after,
        .skipped = event_skipped,  .failed = event_failed, .reset = pln_debug_abandon};
    if (debugger->bisection.sink)
        callbacks.should_run = event_should_run;
    if (debugger->options.stats)
        callbacks.counted = event_counted;
    if (debugger->timed) {
        callbacks.before_analysis = event_enter;
        callbacks.after_analysis = event_leave;
    }
    return callbacks;
}
