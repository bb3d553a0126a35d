/* The runner: a pipeline's constructed steps. It belongs to one thread, and runs any number of
   units. The pipeline must outlive it. */
#ifndef PASSLINE_RUNNER_H
#define PASSLINE_RUNNER_H

#include <passline/pipeline.h>

PLN_BEGIN_DECLS

typedef struct pln_runner pln_runner;

/* Units, steps run by name and analyses that may be in progress inside one another. */
#define PLN_MAX_ACTIVE 256

/* ---- Typed adaptors ---- */

/* `PLN_VOID_PASS(Fn, ssa)` adapts `void ssa(Fn *)`, and `.run = PLN_RUN(ssa)` names the result.

     VOID       whatever it returns, it may have changed the unit
     READING    it never changes the unit
     CHANGING   non-zero means changed
     CHECKED    zero means failure
     STATUS     non-zero is the host's error code
     FILTER     zero means skip the rest of this unit

   For any other signature the _AS forms take an expression, which may use `unit` and `call`:
   `PLN_VOID_PASS_AS(Fn, rename, build_ssa(pln_call_context(call), unit, true))`. */
#define PLN_RUN(name) pln_adapted_##name

#define PLN_VOID_PASS(Type, fn) PLN_ADAPTOR(Type, pln_adapted_##fn, ((void)fn(unit), PLN_CHANGED))
#define PLN_READING_PASS(Type, fn)                                                                 \
    PLN_ADAPTOR(Type, pln_adapted_##fn, ((void)fn(unit), PLN_UNCHANGED))
#define PLN_CHANGING_PASS(Type, fn)                                                                \
    PLN_ADAPTOR(Type, pln_adapted_##fn, fn(unit) ? PLN_CHANGED : PLN_UNCHANGED)
#define PLN_CHECKED_PASS(Type, fn)                                                                 \
    PLN_ADAPTOR(Type, pln_adapted_##fn, fn(unit) ? PLN_CHANGED : PLN_FAILED)
#define PLN_STATUS_PASS(Type, fn)                                                                  \
    PLN_ADAPTOR(Type, pln_adapted_##fn, pln_call_status(call, (int)fn(unit)))
#define PLN_FILTER_PASS(Type, fn)                                                                  \
    PLN_ADAPTOR(Type, pln_adapted_##fn, fn(unit) ? PLN_CHANGED : PLN_SKIP_UNIT)

#define PLN_VOID_PASS_AS(Type, name, ...)                                                          \
    PLN_ADAPTOR(Type, pln_adapted_##name, ((void)(__VA_ARGS__), PLN_CHANGED))
#define PLN_READING_PASS_AS(Type, name, ...)                                                       \
    PLN_ADAPTOR(Type, pln_adapted_##name, ((void)(__VA_ARGS__), PLN_UNCHANGED))
#define PLN_CHANGING_PASS_AS(Type, name, ...)                                                      \
    PLN_ADAPTOR(Type, pln_adapted_##name, (__VA_ARGS__) ? PLN_CHANGED : PLN_UNCHANGED)
#define PLN_CHECKED_PASS_AS(Type, name, ...)                                                       \
    PLN_ADAPTOR(Type, pln_adapted_##name, (__VA_ARGS__) ? PLN_CHANGED : PLN_FAILED)
#define PLN_STATUS_PASS_AS(Type, name, ...)                                                        \
    PLN_ADAPTOR(Type, pln_adapted_##name, pln_call_status(call, (int)(__VA_ARGS__)))
#define PLN_FILTER_PASS_AS(Type, name, ...)                                                        \
    PLN_ADAPTOR(Type, pln_adapted_##name, (__VA_ARGS__) ? PLN_CHANGED : PLN_SKIP_UNIT)

/* The adaptors and the descriptors from one row a pass: the unit's type, the adaptor, the name, the
   expression, and any members of pln_pass.

     #define PASSES(X)                                     \
         X(Fn, VOID, ssa, ssa(unit), .provides = IS_SSA)   \
         X(Fn, CHANGING, gvn, gvn(unit), .optional = true)
     PLN_PASS_TABLE(passes, PASSES); */
#define PLN_PASS_TABLE(table, ROWS)                                                                \
    ROWS(PLN_ROW_ADAPTOR) static const pln_pass table[] = {ROWS(PLN_ROW_PASS)}

#define PLN_ROW_ADAPTOR(Type, how, name, ...)                                                      \
    PLN_##how##_PASS_AS(Type, row_##name, PLN_ROW_FIRST(__VA_ARGS__, ))
#define PLN_ROW_PASS(Type, how, name, ...)                                                         \
    {#name, .run = pln_adapted_row_##name, PLN_ROW_REST(__VA_ARGS__, )},
#define PLN_ROW_FIRST(first, ...) first
#define PLN_ROW_REST(first, ...) __VA_ARGS__

#define PLN_ADAPTOR(Type, adaptor, outcome)                                                        \
    static pln_outcome adaptor(void *pln_untyped, pln_call *call)                                  \
    {                                                                                              \
        Type *unit = (Type *)pln_untyped;                                                          \
        (void)unit;                                                                                \
        (void)call;                                                                                \
        return (outcome);                                                                          \
    }

/* ---- The host's units ---- */

/* Calls pln_visit for each unit in `parent`, until that returns false. It is asked anew for each
   group, so steps may add and remove units. It may use `call` to ask for analyses of `parent`,
   and their results last until it returns. */
typedef void pln_each_fn(void *parent, pln_call *call);

/* Runs the group on `unit`, unless that is NULL. */
PLN_API bool pln_visit(pln_call *call, void *unit);
/* For a kind whose unit is the same object as its parent, as a machine function often is. */
PLN_API void pln_same_unit(void *parent, pln_call *call);

/* How the host handles one kind of unit. Any member may be NULL. */
typedef struct pln_unit_type {
    const pln_kind *kind;   /* NULL if the host's passes have no kinds */
    pln_each_fn *each;      /* in the kind that holds it */
    pln_each_fn *each_also; /* in `kind->also_inside`: a function in a call-graph SCC */
    const char *(*name)(void *unit, void *context); /* the text must last until the next call */
    void (*print)(void *unit, pln_sink *sink, void *context);
    /* Returns whether the unit is valid, and if not may say why. */
    bool (*verify)(void *unit, pln_error *error, void *context);
} pln_unit_type;

/* A ready-made pln_cgscc unit: functions that call one another. */
typedef struct pln_scc {
    void **functions; /* one that is deleted during the visit becomes NULL */
    size_t count;
    bool recursive;
} pln_scc;

/* The `each` of pln_cgscc. It visits a pln_scc at a time, callees first, by the call graph as it
   stands when the group starts. It needs the `each` of pln_function and the config's `callees`. */
PLN_API void pln_each_scc(void *module, pln_call *call);
/* The `each_also` of pln_function that goes with it. */
PLN_API void pln_each_in_scc(void *scc, pln_call *call);

/* ---- Making a runner ---- */

typedef struct pln_runner_config {
    size_t size;
    void *context;              /* for pln_call_context and the unit types' callbacks */
    const pln_unit_type *types; /* set these three with PLN_UNIT_TYPES */
    size_t type_count, type_size;
    /* What the host passes to pln_run; by default, what the whole pipeline runs on. With a smaller
       kind the host feeds such units one at a time, and no step may need a larger one. */
    const pln_kind *unit;
    pln_each_fn *callees;    /* visits the functions that a function calls */
    bool drop_unimplemented; /* leave out optional steps that have no implementation */
} pln_runner_config;

#define PLN_RUNNER_CONFIG_INIT .size = sizeof(pln_runner_config)
#define PLN_UNIT_TYPES(array)                                                                      \
    .types = (array), .type_count = PLN_COUNT(array), .type_size = sizeof((array)[0])

/* Constructs each step. Copies `config`, which may be NULL, and its types. NULL on failure; a NULL
   pipeline gives NULL and leaves `error` as pln_build wrote it. */
PLN_API pln_runner *pln_runner_new(const pln_pipeline *pipeline, const pln_runner_config *config,
                                   pln_error *error);
/* `PLN_RUNNER_NEW(pipeline, &error, .context = target, PLN_UNIT_TYPES(types))` */
#define PLN_RUNNER_NEW(pipeline, error, ...)                                                       \
    pln_runner_new(pipeline, &(const pln_runner_config){PLN_RUNNER_CONFIG_INIT, __VA_ARGS__}, error)
PLN_API void pln_runner_free(pln_runner *runner);

PLN_API const pln_pipeline *pln_runner_pipeline(const pln_runner *runner);
PLN_API void *pln_runner_context(const pln_runner *runner);
/* Never NULL: a kind that the host did not describe has no callbacks. */
PLN_API const pln_unit_type *pln_runner_type(const pln_runner *runner, const pln_kind *kind);
/* The host's name for a unit, or "". */
PLN_API const char *pln_runner_unit_name(const pln_runner *runner, const pln_kind *kind,
                                         void *unit);
/* Whether a step was left out for want of an implementation, a wrapper or dependent for want of its
   step, or a group for want of members. */
PLN_API bool pln_runner_dropped(const pln_runner *runner, const pln_step *step);

/* ---- Running ---- */

/* Runs the pipeline on a unit, which is not NULL. After a skip or a failure only cleanup steps run;
   a nested unit that was skipped stays so for the rest of the run. `error` is written for
   PLN_FAILED. */
PLN_API pln_outcome pln_run(pln_runner *runner, void *unit, pln_error *error);

/* Runs one step or group of the pipeline on a unit of the kind that it takes, whatever its gate
   says. A pass may call these too; a failure then fails the whole run. */
PLN_API pln_outcome pln_run_step(pln_runner *runner, const pln_step *step, void *unit,
                                 pln_error *error);
/* `ref` is NAME, NAME,N or a label. If the step was disabled, dropped or cut, nothing runs; but a
   pass that asks for a step that was cut fails. */
PLN_API pln_outcome pln_run_named(pln_runner *runner, const char *ref, void *unit,
                                  pln_error *error);

/* Makes the runner usable again after a longjmp out of a run. It runs no cleanup step. A longjmp
   that lands inside the run, in a pass, an analysis or an enumerator, fails that run instead. */
PLN_API void pln_runner_reset(pln_runner *runner);

typedef struct pln_position {
    const pln_step *step;         /* NULL before a unit's first step */
    const pln_analysis *analysis; /* what is being computed for the step, or NULL */
    const pln_kind *kind;
    void *unit; /* NULL if there is no such position, or the unit was deleted */
} pln_position;

/* Where the run is: level 0 is the innermost step, and each next level is the group or step
   around it. Safe in a signal handler, and after a longjmp until the reset. */
PLN_API pln_position pln_runner_position(const pln_runner *runner, size_t level);

typedef struct pln_failure {
    pln_position at;
    int code; /* the host's, from pln_call_fail; otherwise 0 */
} pln_failure;

/* The first failure of the latest run, or NULL. */
PLN_API const pln_failure *pln_runner_failure(const pln_runner *runner);

/* ---- Inside a pass ---- */

PLN_API pln_runner *pln_call_runner(const pln_call *call);
PLN_API const pln_step *pln_call_step(const pln_call *call);
/* The kind of unit that the step was given. */
PLN_API const pln_kind *pln_call_kind(const pln_call *call);
PLN_API void *pln_call_context(const pln_call *call); /* of the runner's config */
PLN_API void *pln_call_state(const pln_call *call);   /* from the step's constructor */
PLN_API void *pln_call_data(const pln_call *call);    /* of the descriptor or binding */
PLN_API void *pln_call_arg(const pln_call *call);     /* the slot's pointer parameter */

/* Fails the run with the host's code and message, and returns PLN_FAILED. */
PLN_API pln_outcome pln_call_fail(pln_call *call, int code, const char *format, ...) PLN_PRINTF(3);
/* PLN_CHANGED for a code of 0; any other fails the run. */
PLN_API pln_outcome pln_call_status(pln_call *call, int code);
/* A required pass asks this before work that it could leave out, so that bisection covers it. */
PLN_API bool pln_call_may_optimize(pln_call *call);
/* Adds to one of the step's statistics. The name must outlive the runner. */
PLN_API void pln_call_count(pln_call *call, const char *counter, long amount);
/* A pass that deletes a unit says so first, since a new unit may get the same address. The runner
   forgets its analyses and whether it was skipped, and runs no further step on it. */
PLN_API void pln_call_forget(pln_call *call, const pln_kind *kind, void *unit);

PLN_END_DECLS

#endif
