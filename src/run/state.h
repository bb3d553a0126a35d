/* What the parts of the runner share. */
#ifndef PLN_RUN_STATE_H
#define PLN_RUN_STATE_H

#include "pipeline/step.h"
#include "run/cache.h"

#include <passline/analysis.h>
#include <passline/instrument.h>
#include <passline/registry.h>

/* One node of the pipeline, in the same order, as this runner runs it. */
struct pln_call {
    pln_run_fn *run;
    pln_call *plain_end; /* the end of the plain passes from here on; NULL if this is not one */
    pln_runner *runner;
    const pln_step *step;
    const pln_kind *kind; /* of the unit that it is given */
    void *state, *data;
    pln_destroy_fn *destroy; /* set once it is constructed */
    pln_call *parent, *end;  /* its group, and the node after its members */
    const pln_gate *gate;
    pln_each_fn *each; /* NULL also for a unit group that has nothing to enumerate */
    /* It runs only if `watched` changed a unit in this round of `scope`, the group of both. */
    const pln_call *watched, *scope;
    const pln_call *owner; /* the step that it wraps, or serves as a dependent */
    uint64_t changed_at, round_at;
    size_t rounds;
    pln_shape shape;
    bool dropped, skippable, is_watched, eager, cleanup;
    bool has_cleanup; /* itself, or among its members */
    bool orphaned;    /* dropped because its owner is */
    bool idle;        /* no property or order constraint counts on it */
    bool declined;    /* by a client, the last time that it came up */
};

typedef void pln_unit_fn(pln_runner *runner, void *unit, void *data);

/* Work in progress on one unit: its steps, a step run by name, or an analysis. Frames live in the
   runner, so that they can still be read after a longjmp. */
typedef struct pln_frame {
    pln_call *call; /* the current step */
    void *unit;     /* NULL once deleted */
    const pln_kind *kind;
    pln_result *computing; /* if it is an analysis's frame */
    pln_use *held;         /* results that the current enumerator has asked for */
    pln_unit_fn *hear;     /* if set, pln_visit calls this and runs nothing */
    void *hear_data;
    pln_outcome stop; /* PLN_SKIP_UNIT or PLN_FAILED: only cleanup runs */
    bool by_name;
    bool inner_changed; /* by what the current step has visited, or run by name */
} pln_frame;

/* The memory of pln_each_scc, kept from run to run. */
typedef struct pln_call_graph {
    struct pln_graph_node *nodes;
    size_t *edges;
    void **members;
    size_t node_count, edge_count, node_capacity, edge_capacity, member_capacity;
    size_t stack, reached;
    bool in_use, incomplete;
} pln_call_graph;

struct pln_runner {
    /* Outcomes below this one need no bookkeeping. Whatever needs attention lowers it. */
    pln_outcome notable;
    pln_frame *top; /* `frames` itself, which is a dummy, when idle */
    pln_instrument *clients;
    size_t client_count, client_capacity;
    size_t muted_clients; /* those that hear no more of this run, after a longjmp inside it */
    uint64_t clock;
    bool failed, any_skipped;
    pln_call *root; /* a group around the whole pipeline; the nodes follow it */
    const pln_pipeline *pipeline;
    const pln_allocator *allocator;
    pln_runner_config config;
    pln_arena arena;
    pln_cache cache;
    pln_table named; /* the steps that pln_run_named has found, by its `ref` */
    pln_call_graph call_graph;
    pln_failure failure;
    pln_error error;
    pln_frame frames[PLN_MAX_ACTIVE + 1];
};

/* ---- plan.c ---- */

/* Fills in the nodes, and refuses a pipeline that this host cannot run. */
pln_status pln_plan_run(pln_runner *runner, pln_error *error);
/* NULL if the step is not a node of the runner's pipeline. */
pln_call *pln_call_of(const pln_runner *runner, const pln_step *step);
const char *pln_kind_noun(const pln_kind *kind);

/* ---- drop.c ---- */

/* Decides which nodes are left out, and refuses if one of them cannot be. */
pln_status pln_drop_nodes(const pln_runner *runner, pln_error *error);

/* ---- frames.c ---- */

/* NULL, and the run has failed, if too many are active. */
pln_frame *pln_push_frame(pln_runner *runner, const pln_kind *kind, void *unit);
/* The innermost frame with a unit of that kind, or of any kind for NULL. NULL if there is none. */
const pln_frame *pln_nearest_frame(const pln_runner *runner, const pln_kind *kind);
void pln_stop_frame(pln_runner *runner, pln_frame *frame, pln_outcome why);
/* Ends the work above `frame`, which a longjmp has left, and resets the clients. */
void pln_abandon_frames(pln_runner *runner, pln_frame *frame);
/* The host's code has returned to `frame` while other frames are on top: fails the run. */
void pln_refuse_landing(pln_runner *runner, pln_frame *frame);
/* False, and the run has failed, inside an analysis. */
bool pln_may_change_units(pln_runner *runner);
/* Fails the run at the current step, unless it has failed already. `cause` may be "". */
void pln_fail_run(pln_runner *runner, pln_status status, const char *cause);
/* Fails the run, and returns NULL. */
void *pln_run_out_of_memory(pln_runner *runner);

/* ---- run.c ---- */

/* Fails a call that starts nothing, and the run that is in progress if there is one. */
pln_outcome pln_refuse_run(pln_runner *runner, pln_status status, const char *cause,
                           pln_error *error);
/* Calls an enumerator only to hear of its units. */
void pln_list_units(pln_runner *runner, pln_each_fn *each, void *parent, pln_unit_fn *hear,
                    void *data);

/* ---- events.c ---- */

/* Which callback hears an event. */
#define PLN_HOOK(name) offsetof(pln_instrument, name)

/* An event about the top frame's step and unit. */
pln_event pln_current_event(pln_runner *runner);
void pln_notify(const pln_event *event, size_t hook);
/* The same for an event that has no details but the outcome. */
void pln_notify_current(pln_runner *runner, size_t hook, pln_outcome outcome);
bool pln_ask_clients(pln_runner *runner, bool asked_by_pass);

/* ---- analysis.c ---- */

/* Drops what the current step does not preserve. */
void pln_invalidate_changed(pln_runner *runner);
pln_run_fn pln_run_require, pln_run_invalidate;

/* ---- scc.c ---- */

/* Keeps a deleted function out of the SCCs that are still to come. `record` may be NULL. */
void pln_call_graph_forget(pln_runner *runner, const pln_record *record);
void pln_call_graph_free(pln_runner *runner);

#endif
