/* -time-trace: Chrome's trace event format, written as each activity ends. */
#include "instrument/debugger.h"

#include <inttypes.h>

/* Whole numbers only, since %f would follow the host's locale. */
static void trace_microseconds(pln_sink *sink, const char *key, uint64_t time)
{
    pln_printf(sink, ",\"%s\":%" PRIu64 ".%03u", key, time / 1000, (unsigned)(time % 1000));
}

void pln_debug_trace(pln_debugger *debugger, const pln_activity *activity, uint64_t ended,
                     const char *outcome)
{
    pln_sink *sink = debugger->trace.sink;
    if (!sink)
        return;
    const char *name = activity->subject.name, *category = "unit";
    if (activity->analysis) {
        name = activity->analysis->name;
        category = "analysis";
    } else if (activity->step) {
        name = pln_debug_node(debugger, activity->step)->ref;
        category = "step";
    }
    pln_puts(sink, debugger->traced++ ? ",\n" : "{\"traceEvents\":[\n");
    pln_puts(sink, "{\"ph\":\"X\",\"pid\":1,\"tid\":1,\"name\":");
    pln_puts_json(sink, name);
    pln_puts(sink, ",\"cat\":");
    pln_puts_json(sink, category);
    trace_microseconds(sink, "ts", activity->began - debugger->epoch);
    trace_microseconds(sink, "dur", ended - activity->began);
    pln_puts(sink, ",\"args\":{\"unit\":");
    pln_puts_json(sink, activity->subject.name);
    if (outcome) {
        pln_puts(sink, ",\"stage\":");
        pln_puts_json(sink, pln_step_stage(activity->step));
        pln_puts(sink, ",\"outcome\":");
        pln_puts_json(sink, outcome);
    }
    pln_puts(sink, "}}");
}

void pln_debug_end_trace(pln_debugger *debugger)
{
    if (debugger->trace.sink)
        pln_puts(debugger->trace.sink, debugger->traced ? "\n]}\n" : "{\"traceEvents\":[]}\n");
}
