/* Instrumentation: clients that watch a runner, and may skip its optional steps. */
#ifndef PASSLINE_INSTRUMENT_H
#define PASSLINE_INSTRUMENT_H

#include <passline/runner.h>

PLN_BEGIN_DECLS

typedef enum pln_skip_reason {
    PLN_GATE_CLOSED = 1,
    PLN_NOTHING_CHANGED, /* the step that it waits for changed nothing */
    PLN_DECLINED,        /* a client's should_run said no */
    PLN_UNIT_STOPPED     /* an earlier step skipped the unit, or failed */
} pln_skip_reason;

/* It lasts for the callback. pln_runner_position gives the steps and units around it. */
typedef struct pln_event {
    pln_runner *runner;
    const pln_step *step; /* for an analysis, the step that asked or that invalidated */
    const pln_kind *kind;
    void *unit;          /* NULL once a pass has deleted it, and in `invalidated` */
    size_t depth;        /* units, steps run by name and analyses around it; 0 at the top */
    bool by_name;        /* it is, or is inside, a step that was run by name */
    bool asked_by_pass;  /* should_run: it comes from pln_call_may_optimize */
    pln_outcome outcome; /* after, after_analysis and leave_unit */
    pln_skip_reason reason;
    const pln_analysis *analysis;
    const char *counter;
    long amount;
    const pln_error *error; /* failed */
} pln_event;

/* A status other than PLN_OK fails the run, with the message put in `error`. */
typedef pln_status pln_event_fn(const pln_event *event, void *data, pln_error *error);

/* Any callback may be NULL. Clients hear of a beginning in the order of their attaching, and of an
   end in reverse, so the last one attached is nearest to the pass. Beginnings and ends nest, and
   pair up even when the run fails. Callbacks must not run steps. */
typedef struct pln_instrument {
    size_t size;
    void *data;
    /* Asked of every client, for each step or group that may be skipped safely. Saying no to all
       of them from any moment on keeps the pipeline's properties and order constraints. */
    bool (*should_run)(const pln_event *event, void *data);
    /* Around each unit: `step` is its group, or NULL for the unit that the host gave. */
    pln_event_fn *enter_unit, *leave_unit;
    pln_event_fn *before, *after; /* around each pass */
    pln_event_fn *skipped;        /* a pass, or a group as a whole */
    /* Once a run, for its first failure, whether of a pass, an analysis or a client. */
    pln_event_fn *failed;
    pln_event_fn *before_analysis, *after_analysis; /* around a computation; not for a cache hit */
    pln_event_fn *invalidated;
    pln_event_fn *counted;
    void (*reset)(void *data);   /* after a longjmp: what had begun will not end */
    void (*destroy)(void *data); /* when the runner is freed */
} pln_instrument;

#define PLN_INSTRUMENT_INIT .size = sizeof(pln_instrument)

/* Copies `instrument`. Not during a run. If it fails, `destroy` is not called. */
PLN_API pln_status pln_runner_attach(pln_runner *runner, const pln_instrument *instrument,
                                     pln_error *error);
/* `PLN_ATTACH(runner, &error, .after = dump, .data = &options)` */
#define PLN_ATTACH(runner, error, ...)                                                             \
    pln_runner_attach(runner, &(const pln_instrument){PLN_INSTRUMENT_INIT, __VA_ARGS__}, error)

PLN_END_DECLS

#endif
