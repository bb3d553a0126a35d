/* A built pipeline: immutable, free of pass objects, and safe to share between threads. Steps and
   their strings last as long as it does. */
#ifndef PASSLINE_PIPELINE_H
#define PASSLINE_PIPELINE_H

#include <passline/builder.h>
#include <passline/sink.h>

PLN_BEGIN_DECLS

PLN_API void pln_pipeline_free(pln_pipeline *pipeline);
PLN_API const pln_registry *pln_pipeline_registry(const pln_pipeline *pipeline);
/* What pln_set_unit and pln_attach were given, or NULL. */
PLN_API const pln_kind *pln_pipeline_unit(const pln_pipeline *pipeline);
PLN_API void *pln_pipeline_attached(const pln_pipeline *pipeline, const void *key);
/* Refuses a pipeline that is cut inside a repeated group or an uncuttable region, and names the
   nearest valid places. Whatever runs a pipeline calls this first. */
PLN_API pln_status pln_pipeline_check_runnable(const pln_pipeline *pipeline, pln_error *error);

/* ---- The list: passes in order, without their groups ---- */

PLN_API size_t pln_pipeline_count(const pln_pipeline *pipeline);
/* NULL past the end. */
PLN_API const pln_step *pln_pipeline_step(const pln_pipeline *pipeline, size_t index);
/* The pass or group that NAME or NAME,N addresses, or NULL. A bare name means instance 0. */
PLN_API const pln_step *pln_pipeline_find(const pln_pipeline *pipeline, const char *ref);
/* Whether the list is exactly `names`, which are separated by white space or commas. A name of
   "..." stands for any run of steps. If not, `difference` says where they part. */
PLN_API bool pln_pipeline_matches(const pln_pipeline *pipeline, const char *names,
                                  pln_error *difference);
/* Whether two pipelines have the same groups, passes, labels, parameters, marks and gates. */
PLN_API bool pln_pipeline_equal(const pln_pipeline *a, const pln_pipeline *b);

/* ---- The tree: groups and passes, each group just before its members ---- */

PLN_API size_t pln_pipeline_node_count(const pln_pipeline *pipeline);
PLN_API const pln_step *pln_pipeline_node(const pln_pipeline *pipeline, size_t index);
PLN_API size_t pln_pipeline_node_index(const pln_pipeline *pipeline, const pln_step *step);
/* How many nodes a group holds, at any depth. They follow it directly. 0 for a pass. */
PLN_API size_t pln_step_span(const pln_step *step);

/* ---- Steps that were asked for and are gone, in their order ---- */

PLN_API size_t pln_pipeline_removed_count(const pln_pipeline *pipeline);
PLN_API const pln_step *pln_pipeline_removed(const pln_pipeline *pipeline, size_t index);

/* ---- One step ---- */

/* For a group, `shape` tells which sort; for PLN_SHAPE_EACH the result heads its pln_kind. */
PLN_API const pln_pass *pln_step_pass(const pln_step *step);
PLN_API const char *pln_step_name(const pln_step *step);
/* Whether `name` is the step's name, its label, or the pass that its slot asked for. */
PLN_API bool pln_step_answers_to(const pln_step *step, const char *name);
/* Its place in the list; for a group or a removed step, that of the next pass. */
PLN_API size_t pln_step_index(const pln_step *step);

/* Each of these is NULL if the step has none. */
PLN_API const char *pln_step_label(const pln_step *step);
PLN_API const char *pln_step_params(const pln_step *step);
PLN_API void *pln_step_arg(const pln_step *step);
PLN_API const char *pln_step_stage(const pln_step *step);
PLN_API const pln_gate *pln_step_gate(const pln_step *step);
PLN_API const pln_step *pln_step_if_changed(const pln_step *step);
/* Of require<> and invalidate<>; NULL for invalidate<all>. */
PLN_API const pln_analysis *pln_step_analysis(const pln_step *step);

/* N of repeat<N> and until-stable<N>; otherwise 1. */
PLN_API size_t pln_step_rounds(const pln_step *step);

typedef enum pln_mark {
    PLN_IS_OPTIONAL = 1 << 0,
    PLN_IS_CLEANUP = 1 << 1,
    PLN_IS_OUTSIDE_CUTS = 1 << 2,
    PLN_IS_WRAPPER = 1 << 3,
    PLN_IS_INSERTED = 1 << 4,
    PLN_IS_INFERRED = 1 << 5 /* a unit group that nobody asked for */
} pln_mark;

PLN_API bool pln_step_is(const pln_step *step, pln_mark mark);

/* Sets `skippable[i]` for each node that a runner may skip. Skipping all of them from any moment
   on keeps every property and order constraint. An optional group is skippable as a whole, and
   its members are then not. */
PLN_API pln_status pln_pipeline_skippable(const pln_pipeline *pipeline, bool *skippable,
                                          pln_error *error);

typedef enum pln_fate {
    PLN_KEPT,
    PLN_DISABLED,
    PLN_VETOED,
    PLN_OFF,      /* its slot starts disabled */
    PLN_UNFILLED, /* an optional empty slot */
    PLN_ORPHANED, /* what it depends on is gone: a slot, its group, or all its members */
    PLN_BEFORE_START,
    PLN_AFTER_STOP
} pln_fate;

/* Why a step is there, or gone. */
typedef struct pln_history {
    pln_origin added_by;
    const char *anchor;        /* the reference at which it was inserted, or NULL */
    const pln_pass *requested; /* what its slot asked for, if it was substituted; else NULL */
    pln_origin substituted_by;
    pln_fate fate;
    pln_origin removed_by;
    const char *cause; /* the reason of an off slot, what an orphan lost, or the cut; or NULL */
} pln_history;

PLN_API pln_history pln_step_history(const pln_step *step);

PLN_END_DECLS

#endif
