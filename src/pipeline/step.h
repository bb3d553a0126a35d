/* Steps and pipelines as the core sees them. A slot is a step that has not been edited yet. */
#ifndef PLN_PIPELINE_STEP_H
#define PLN_PIPELINE_STEP_H

#include "support/name.h"
#include "support/table.h"

#include <passline/pipeline.h>

/* Marks beyond pln_mark. A wrapper without PLN_WRAPS_NEXT belongs to the pass before it. */
enum { PLN_WRAPS_NEXT = 1 << 6, PLN_DEPENDENT = 1 << 7, PLN_UNWRAPPED = 1 << 8 };

/* What a run of slots has in common. */
typedef struct pln_scope {
    pln_origin origin;
    const char *stage;
    const pln_wrapper *wrapper;
} pln_scope;

/* What few steps have. Steps share it, so it is copied before any change. */
typedef struct pln_detail {
    const char *label, *params;
    void *arg;
    const pln_gate *gate;
    const char *if_changed;
    size_t source; /* of `if_changed`: its place in the edited list; later, how many nodes back */
    const pln_kind *unit; /* where to run if the pass does not say */
    const pln_analysis *analysis;
    size_t rounds;
    const char *anchor;
    const pln_pass *requested;
    pln_origin substituted_by;
} pln_detail;

extern const pln_detail pln_no_detail;

typedef struct pln_removal {
    pln_fate fate;
    pln_origin by;
    const char *cause;
} pln_removal;

struct pln_step {
    const pln_pass *pass;
    const pln_scope *scope;
    const pln_detail *detail;
    const pln_removal *removal; /* NULL while it is there */
    uint32_t span;
    unsigned marks : 12; /* its own; pln_step_marks adds those of its pass */
    unsigned index : 20;
};

/* In preorder. */
typedef struct pln_steps {
    pln_step *items;
    size_t count, capacity;
} pln_steps;

typedef struct pln_attachment {
    const void *key;
    void *data;
    const struct pln_attachment *older;
} pln_attachment;

struct pln_pipeline {
    pln_arena arena; /* holds everything, this struct too */
    const pln_registry *registry;
    const pln_kind *unit; /* as the host set it, or NULL */
    const pln_kind *top;  /* what the top level runs on; NULL if nothing names a kind */
    const pln_attachment *attachments;
    const char *unrunnable; /* why, or NULL */
    pln_steps nodes, removed;
    uint32_t *list; /* where each pass is in `nodes` */
    size_t count;
};

static inline bool pln_is_group(const pln_step *step)
{
    return step->pass->shape != PLN_SHAPE_PASS;
}

static inline bool pln_is_gated(const pln_step *step)
{
    return step->detail->gate || step->detail->if_changed;
}

static inline void pln_mark_step(pln_step *step, unsigned marks)
{
    step->marks = (step->marks | marks) & 0xFFFU;
}

/* Its label, or else its name: how a message best points to it. */
static inline const char *pln_step_title(const pln_step *step)
{
    return step->detail->label ? step->detail->label : step->pass->name;
}

/* The step after this one and its members. */
#define PLN_SIBLING(step) ((step) + 1 + (step)->span)

static inline void *pln_find_attached(const pln_pipeline *pipeline, const void *key)
{
    for (const pln_attachment *known = pipeline->attachments; known; known = known->older)
        if (known->key == key)
            return known->data;
    return NULL;
}

/* The step that `ref` addresses, or NULL. It counts the instance down, so that the search can go on
   in another list. */
const pln_step *pln_find_step(const pln_steps *steps, pln_ref *ref);

unsigned pln_pass_marks(const pln_pass *pass);
unsigned pln_step_marks(const pln_step *step);

/* How many unit groups lead from a unit of kind `outer` to one of kind `inner`, or -1. */
int pln_kind_distance(const pln_kind *outer, const pln_kind *inner);
/* The kind that a pass runs on, or that a unit group visits. */
const pln_kind *pln_pass_kind(const pln_pass *pass);

/* Whether units of `outer` hold units of `inner`, at any depth. */
static inline bool pln_kind_encloses(const pln_kind *outer, const pln_kind *inner)
{
    return pln_kind_distance(outer, inner) > 0;
}

/* As pln_pipeline_skippable. Unless it is NULL, `idle[i]` is also set for each node that no
   property or order constraint counts on, optional or not. */
pln_status pln_find_skippable(const pln_pipeline *pipeline, bool *skippable, bool *idle,
                              pln_error *error);

/* Where a pass that an order constraint names is, among the steps that are there. */
typedef struct pln_whereabouts {
    pln_hashed hashed;
    const pln_step *first, *last; /* NULL if it is nowhere */
} pln_whereabouts;

/* Fills a table of pln_whereabouts, for the constraints of the steps from `first` up to `end`.
   Fails only when out of memory. */
pln_status pln_locate_ordered(const pln_steps *steps, const pln_step *first, const pln_step *end,
                              pln_table *table, pln_arena *arena);
/* NULL if no constraint names the pass. */
pln_whereabouts *pln_whereabouts_of(const pln_table *table, const pln_pass *pass);

#endif
