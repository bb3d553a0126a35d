/* What the codegen layer attaches to a builder, and what its files share. */
#ifndef PASSLINE_CODEGEN_STATE_H
#define PASSLINE_CODEGEN_STATE_H

#include <passline/codegen.h>
#include <passline/extension.h>

typedef struct pln_cg_state {
    pln_config config;
    pln_target given;          /* before the options and `configure` */
    const pln_pass *allocator; /* what -regalloc names, or NULL */
    size_t hook;               /* the offset of the running hook, or 0 */
    const pln_hooks *table;    /* where that hook is from; NULL for a default */
    bool is_set_up;
    bool awaits_finalize; /* the step being wrapped is between a selector and finalize-isel */
} pln_cg_state;

/* The member of a hook table, or NULL if the caller's header did not have it yet. */
#define PLN_CG_MEMBER(table, member)                                                               \
    (!(table)->size || offsetof(pln_hooks, member) < (table)->size ? (table)->member : NULL)

/* config.c */
pln_cg_state *pln_cg_attach(pln_builder *builder, const pln_target *target,
                            const pln_codegen_options *options);
/* Fails a builder that has no state, and returns NULL. */
pln_cg_state *pln_cg_state_of(pln_codegen *cg);
void pln_cg_configure(pln_codegen *cg, pln_cg_state *state, pln_level level);

/* hooks.c */
pln_status pln_cg_register_points(pln_registry *registry, pln_error *error);

/* build.c */
void pln_cg_expand_preset(pln_builder *builder, const char *params, void *data);

/* absent.c */
/* Whether a step answers to the name, be it there or removed. */
bool pln_cg_has_slot(const pln_pipeline *pipeline, const char *name);
pln_absent_fn pln_cg_explain_absent;

/* slots.c */
const pln_codegen_options *pln_cg_options(const pln_codegen *cg);
/* Adds a slot in the name of the flag that asked for it; NULL if a fact of the target did. */
void pln_cg_add_for(pln_codegen *cg, const char *flag, const pln_slot *slot);
#define PLN_CG_ADD_FOR(cg, flag, ...) pln_cg_add_for(cg, flag, &(pln_slot){.pass = __VA_ARGS__})
/* Adds a slot that starts disabled if `off` holds. */
void pln_cg_add_unless(pln_codegen *cg, const pln_pass *pass, const char *params, bool off,
                       const char *reason);
/* The parameter `name="value"`. */
const char *pln_cg_text_param(pln_codegen *cg, const char *name, const char *value);

/* wrappers.c */
typedef enum pln_cg_wrapping {
    PLN_CG_UNWRAPPED, /* but for machine passes that replacement text names */
    PLN_CG_CHECKED,   /* printed and verified, if the options ask */
    PLN_CG_DEBUGIFIED /* and given synthetic debug info too */
} pln_cg_wrapping;

void pln_cg_wrap(pln_codegen *cg, pln_cg_wrapping wrapping);

/* profile.c: round 1 or 2 of flow-sensitive profiling, or 0 for the final discriminators. */
void pln_cg_add_profile_round(pln_codegen *cg, int round);

/* The stages, and the default hooks of each. */
pln_hook_fn pln_cg_ir_stage, pln_cg_ir_passes, pln_cg_codegen_prepare, pln_cg_exception_handling,
    pln_cg_isel_prepare;
pln_hook_fn pln_cg_isel_stage;
pln_hook_fn pln_cg_machine_passes, pln_cg_ssa_optimization, pln_cg_late_optimization,
    pln_cg_gc_passes, pln_cg_block_placement;
pln_hook_fn pln_cg_regalloc_stage, pln_cg_fast_regalloc, pln_cg_fast_assignment, pln_cg_allocator,
    pln_cg_target_allocator, pln_cg_optimized_regalloc, pln_cg_optimized_assignment,
    pln_cg_regalloc_cleanup;
pln_hook_fn pln_cg_emit_stage, pln_cg_output;

#endif
