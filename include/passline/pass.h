/* Passes, and the kinds of unit that they run on. */
#ifndef PASSLINE_PASS_H
#define PASSLINE_PASS_H

#include <passline/base.h>
#include <passline/params.h>

PLN_BEGIN_DECLS

/* Facts about the IR, a bit each. Bits 0 to 47 are the host's; the codegen layer has the rest. */
typedef uint64_t pln_properties;

typedef enum pln_outcome {
    PLN_UNCHANGED,
    PLN_CHANGED,
    PLN_SKIP_UNIT, /* skip the rest of this unit, but for cleanup steps */
    PLN_FAILED
} pln_outcome;

/* `call` leads to the step, its state and its analyses: see runner.h. */
typedef pln_outcome pln_run_fn(void *unit, pln_call *call);
/* Called once per step and runner. `data` is that of the descriptor or binding. */
typedef pln_status pln_create_fn(const pln_step *step, void *data, void **state, pln_error *error);
typedef void pln_destroy_fn(void *state, void *data);

/* A constraint holds trivially in a pipeline that does not have the other pass. */
typedef enum pln_relation {
    PLN_BEFORE,            /* the other pass runs somewhere later */
    PLN_AFTER,             /* the other pass runs somewhere earlier */
    PLN_IMMEDIATELY_BEFORE /* the other pass is next, wrappers aside */
} pln_relation;

typedef struct pln_order {
    pln_relation relation;
    const pln_pass *other;
    const char *reason;
} pln_order;

/* Lists for a descriptor: `.order = PLN_ORDER({PLN_AFTER, &ssa, "it reads phi nodes"})`. */
#define PLN_ORDER(...) ((const pln_order[]){__VA_ARGS__, {0}})
#define PLN_PRESERVES(...) ((const pln_analysis *const[]){__VA_ARGS__, NULL})

typedef enum pln_shape {
    PLN_SHAPE_PASS,
    PLN_SHAPE_GROUP,        /* runs its members once */
    PLN_SHAPE_REPEAT,       /* runs them N times */
    PLN_SHAPE_UNTIL_STABLE, /* runs them until none changes the unit, N times at most */
    PLN_SHAPE_EACH          /* runs them on each nested unit; the descriptor heads a pln_kind */
} pln_shape;

/* A constant descriptor whose address is the pass's ID. Only `name` is needed. It must outlive
   the registries and pipelines that use it. */
struct pln_pass {
    const char *name;
    const pln_kind *unit; /* NULL: that of its group, anchor, extension point, stage or pipeline */
    pln_properties needs, provides, breaks;
    const pln_order *order;
    pln_shape shape;
    bool optional;       /* users may disable it, and bisection may skip it */
    bool cleanup;        /* runs even after a stop, a skip or a failure */
    bool outside_cuts;   /* stays whatever the start and stop, and is no place for either */
    bool leaves_invalid; /* the IR does not verify after it, on purpose */
    bool preserves_all;
    const pln_analysis *const *preserves; /* what stays valid when it changes the unit */
    const pln_param *params;              /* NULL: it takes no text parameters */
    const char *title;
    pln_run_fn *run; /* NULL in a catalogue: see pln_bind */
    pln_create_fn *create;
    pln_destroy_fn *destroy;
    void *data;
};

/* A kind of unit is also the group that visits such units: `function(...)` runs on a module. */
struct pln_kind {
    pln_pass group;              /* `group.unit` is the kind that holds this one */
    const pln_kind *also_inside; /* another kind that may hold it */
};

/* What every unit group accepts. */
PLN_API const pln_param pln_kind_params[];

/* A host's own kind: `const pln_kind block = PLN_KIND("block", &pln_function);`. */
#define PLN_KIND(kind_name, parent)                                                                \
    {                                                                                              \
        .group = {                                                                                 \
            .name = (kind_name),                                                                   \
            .unit = (parent),                                                                      \
            .shape = PLN_SHAPE_EACH,                                                               \
            .params = pln_kind_params                                                              \
        }                                                                                          \
    }

PLN_API const pln_kind pln_module;
PLN_API const pln_kind pln_cgscc;            /* in a module */
PLN_API const pln_kind pln_function;         /* in a module or a call-graph SCC */
PLN_API const pln_kind pln_loop;             /* in a function */
PLN_API const pln_kind pln_machine_function; /* in a function */

/* Every registry knows these and the kinds above. */
PLN_API const pln_pass pln_group;        /* group(...) */
PLN_API const pln_pass pln_repeat;       /* repeat<N>(...) */
PLN_API const pln_pass pln_until_stable; /* until-stable<N>(...) */
PLN_API const pln_pass pln_require;      /* require<ANALYSIS> */
PLN_API const pln_pass pln_invalidate;   /* invalidate<ANALYSIS> or invalidate<all> */
PLN_API const pln_pass pln_empty_slot;   /* slot@LABEL: a place that a substitution fills */

/* A fact about a unit that is computed on demand and cached: see analysis.h. */
struct pln_analysis {
    const char *name;
    const pln_kind *unit; /* NULL: the unit of whoever asks */
    const char *title;
    /* Returns the result, or NULL for failure. */
    void *(*compute)(void *unit, pln_call *call, void *data);
    void (*destroy)(void *result, void *data);
    void *data;
    const struct pln_chain *chain; /* the chain that it may join, or NULL */
};

/* Decides at run time whether a step or group runs on a unit. Text needs it named and
   registered. */
typedef struct pln_gate {
    const char *name;
    bool (*is_open)(void *unit, void *data);
    void *data;
} pln_gate;

PLN_END_DECLS

#endif
