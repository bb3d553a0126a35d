/* The debugger's state. events.c keeps it up to date, and each other file serves one output. */
#ifndef PLN_INSTRUMENT_DEBUGGER_H
#define PLN_INSTRUMENT_DEBUGGER_H

#include "support/table.h"

#include <passline/debug.h>

typedef struct pln_counter {
    struct pln_counter *next;
    int64_t total;
    char name[];
} pln_counter;

/* What is known of one node of the pipeline. */
typedef struct pln_watched {
    const char *ref; /* NAME or a group's label, with ",N" if that addresses several */
    bool print_before, print_after, dropped;
    bool cleanup;            /* it may free the unit, or be given one that is freed or spoilt */
    bool after_invalidating; /* an earlier step leaves the IR invalid on purpose */
    uint64_t time, runs, changes, skips;
    pln_counter *counters;
} pln_watched;

typedef struct pln_analysis_time {
    pln_hashed hashed;
    const char *name;
    uint64_t time, runs;
} pln_analysis_time;

typedef struct pln_chosen_name {
    pln_hashed hashed;
    bool seen;
} pln_chosen_name;

typedef struct pln_subject {
    const pln_kind *kind;
    void *unit;
    const char *name; /* without control characters */
} pln_subject;

/* A unit, pass or analysis that has begun. Its buffers are kept for the next at its depth. */
typedef struct pln_activity {
    pln_buffer name, before;
    const pln_step *step; /* these two are NULL for a unit */
    const pln_analysis *analysis;
    pln_subject subject;
    pln_subject owner; /* the function that the subject is part of, or else the subject */
    bool chosen;       /* it passes -filter-print-funcs */
    bool printed;      /* `before` holds the unit as the pass found it */
    bool continues;    /* which is as the last pass to end left it */
    bool interrupted;  /* the report has had other visits since it began */
    bool invalid;      /* it was invalid then, on purpose */
    bool by_name;
    uint64_t began, time; /* `time` leaves out nested activities and the debugger's own work */
} pln_activity;

typedef struct pln_output {
    pln_sink *sink; /* `file`, the log, or NULL while closed */
    pln_sink file;
    const char *path;
} pln_output;

struct pln_debugger {
    pln_arena arena; /* holds this struct too */
    const pln_pipeline *pipeline;
    pln_debug_options options;
    pln_debug_config config;
    pln_runner *runner; /* NULL under another pass manager */
    pln_watched *nodes;
    pln_table analyses, chosen_names;
    pln_output bisection, step_list, trace, report;

    pln_activity *stack;
    size_t depth, capacity;
    size_t lost; /* activities above the stack, for which memory ran out */

    /* The pass that just ended is still at stack[depth], and left its unit as `after`. */
    bool just_ended, has_after, left_invalid;
    pln_buffer after, scratch;

    bool begun, timed, verified, captured, dumped, declined, reproduced;
    uint64_t epoch, resumed, runs, units, bisected, traced;
    pln_error trouble; /* the debugger's own first failure */
};

static inline pln_watched *pln_debug_node(const pln_debugger *debugger, const pln_step *step)
{
    return &debugger->nodes[pln_pipeline_node_index(debugger->pipeline, step)];
}

/* Whether the host may be asked to print or verify the unit, after the pass that has ended. */
static inline bool pln_debug_left_intact(const pln_debugger *debugger, const pln_event *event)
{
    return event->unit && event->outcome != PLN_FAILED &&
           !pln_debug_node(debugger, event->step)->cleanup;
}

/* Whether the subject is less than a whole function, as a loop is. */
static inline bool pln_debug_is_part(const pln_activity *activity)
{
    return activity->subject.unit != activity->owner.unit &&
           activity->subject.kind != &pln_machine_function;
}

/* debugger.c. Failures go to `trouble`, which pln_debug_trouble returns while it is unused. */
pln_error *pln_debug_trouble(pln_debugger *debugger);
void *pln_debug_allocate(pln_debugger *debugger, size_t size);
void *pln_debug_intern(pln_debugger *debugger, pln_table *table, const void *key, size_t size,
                       size_t item_size);
void pln_debug_check(pln_debugger *debugger, const pln_sink *sink);
/* Sends what `draft` put in `scratch` as one write, since a log is often unbuffered. */
void pln_debug_send(pln_debugger *debugger, const pln_sink *draft, pln_sink *sink);
bool pln_debug_open(pln_debugger *debugger, pln_output *output, const char *path, bool append);
void pln_debug_close(pln_debugger *debugger, pln_output *output);
/* Refuses options that name `path`, which may be NULL, as the trace or the report. */
pln_status pln_debug_check_spared(const pln_debug_options *options, const char *path,
                                  pln_error *error);

/* steps.c */
void pln_debug_study_steps(pln_debugger *debugger);
void pln_debug_list_optional(pln_debugger *debugger);

/* activity.c */
const pln_unit_type *pln_debug_type(const pln_debugger *debugger, const pln_kind *kind);
/* Fills stack[depth] for the event's unit, and does not push it. NULL when out of memory. */
pln_activity *pln_debug_prepare(pln_debugger *debugger, const pln_event *event);
/* Empties `buffer` and returns a sink for it. */
pln_sink pln_debug_rewrite(pln_buffer *buffer);
void pln_debug_write_line_safe(pln_sink *sink, const char *text);
/* "gvn on loop %3 in function main" */
void pln_debug_write_place(const pln_debugger *debugger, pln_sink *sink,
                           const pln_activity *activity);

/* events.c */
pln_instrument pln_debug_callbacks(pln_debugger *debugger);

/* dumps.c */
void pln_debug_dump_before(pln_debugger *debugger, pln_activity *pass);
/* Returns whether the text changed. */
bool pln_debug_dump_after(pln_debugger *debugger, const pln_activity *pass, const pln_event *event);
void pln_debug_write_notes(const pln_debugger *debugger);

/* tables.c */
void pln_debug_write_times(const pln_debugger *debugger);
void pln_debug_write_statistics(const pln_debugger *debugger);

/* trace.c. `outcome` is NULL for a unit. */
void pln_debug_trace(pln_debugger *debugger, const pln_activity *activity, uint64_t ended,
                     const char *outcome);
void pln_debug_end_trace(pln_debugger *debugger);

/* report.c */
void pln_debug_begin_report(pln_debugger *debugger);
void pln_debug_report_visit(pln_debugger *debugger, const pln_activity *pass, const char *outcome,
                            bool changed);
void pln_debug_report_failure(pln_debugger *debugger, const char *message);
void pln_debug_end_report(pln_debugger *debugger);

/* reproducer.c. `pass` is NULL for a failure outside any pass. */
void pln_debug_record_failure(pln_debugger *debugger, const pln_activity *pass,
                              const char *message);
/* The innermost pass that has not ended, or NULL. */
const pln_activity *pln_debug_open_pass(const pln_debugger *debugger);
/* Records that pass as a failure, and empties the stack. */
void pln_debug_abandon(void *data);

/* clock.c */
uint64_t pln_system_clock(void *unused);

#endif
