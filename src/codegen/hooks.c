/* Finds and runs hooks, and fires their extension points. */
#include "codegen/state.h"

#include <string.h>

typedef struct hook_row {
    const char *name;
    pln_hook_fn *fallback;
    const char *needed_by; /* set if a target must supply it */
    pln_point point;
    bool point_first; /* a target's passes before a stage often have to be the last ones */
} hook_row;

#define HOOK_INDEX(offset) (((offset)-offsetof(pln_hooks, set_up)) / sizeof(pln_hook_fn *))
#define HOOK_ROW(member, ...) [HOOK_INDEX(offsetof(pln_hooks, member))] = {#member, __VA_ARGS__}
#define HOOK_PRE(member, name, title)                                                              \
    HOOK_ROW(member, .point = {name, &pln_machine_function, title}, .point_first = true)
#define HOOK_POST(member, name, title)                                                             \
    HOOK_ROW(member, .point = {name, &pln_machine_function, title})

static const hook_row hook_rows[] = {
    HOOK_ROW(set_up, NULL),
    HOOK_ROW(add_ir_passes, pln_cg_ir_passes),
    HOOK_ROW(add_codegen_prepare, pln_cg_codegen_prepare),
    HOOK_ROW(add_exception_handling, pln_cg_exception_handling),
    HOOK_ROW(add_isel_prepare, pln_cg_isel_prepare),
    HOOK_ROW(add_pre_isel, .point = {"pre-isel", NULL, "The last changes to the IR"},
             .point_first = true),

    HOOK_ROW(add_inst_selector, .needed_by = "instruction selection"),
    HOOK_ROW(add_ir_translator, .needed_by = "GlobalISel"),
    HOOK_PRE(add_pre_legalize, "pre-legalize", "GlobalISel, before the legalizer"),
    HOOK_ROW(add_legalizer, .needed_by = "GlobalISel"),
    HOOK_PRE(add_pre_regbank_select, "pre-regbank-select", "GlobalISel, before banks are chosen"),
    HOOK_ROW(add_regbank_select, .needed_by = "GlobalISel"),
    HOOK_PRE(add_pre_global_select, "pre-global-select", "GlobalISel, before selection"),
    HOOK_ROW(add_global_select, .needed_by = "GlobalISel"),

    HOOK_ROW(add_machine_passes, pln_cg_machine_passes),
    HOOK_ROW(add_ssa_optimization, pln_cg_ssa_optimization),
    HOOK_POST(add_ilp_opts, "ilp-opts", "Amid SSA optimization, before hoisting and CSE"),
    HOOK_PRE(add_pre_regalloc, "pre-regalloc", "The last passes on SSA form"),
    HOOK_ROW(add_fast_regalloc, pln_cg_fast_regalloc),
    HOOK_ROW(add_fast_assignment, pln_cg_fast_assignment),
    HOOK_ROW(add_allocator, pln_cg_allocator),
    HOOK_ROW(add_target_allocator, pln_cg_target_allocator),
    HOOK_POST(add_post_fast_rewrite, "post-fast-rewrite", "After unoptimized allocation"),
    HOOK_ROW(add_optimized_regalloc, pln_cg_optimized_regalloc),
    HOOK_ROW(add_optimized_assignment, pln_cg_optimized_assignment),
    HOOK_PRE(add_pre_rewrite, "pre-rewrite", "Registers are assigned, but still virtual"),
    HOOK_ROW(add_regalloc_cleanup, pln_cg_regalloc_cleanup),
    HOOK_POST(add_post_rewrite, "post-rewrite", "After optimized allocation, before its cleanup"),
    HOOK_POST(add_post_regalloc, "post-regalloc", "After allocation, before the frame is laid out"),
    HOOK_ROW(add_late_optimization, pln_cg_late_optimization),
    HOOK_PRE(add_pre_sched2, "pre-sched2", "Before the second scheduler"),
    HOOK_ROW(add_gc_passes, pln_cg_gc_passes),
    HOOK_ROW(add_block_placement, pln_cg_block_placement),
    HOOK_PRE(add_pre_emit, "pre-emit", "After block placement"),
    HOOK_PRE(add_pre_emit2, "pre-emit2", "After every standard pass"),

    HOOK_ROW(add_asm_printer, .needed_by = "emitting code"),
};

pln_status pln_cg_register_points(pln_registry *registry, pln_error *error)
{
    pln_status status = PLN_OK;
    for (size_t i = 0; i < PLN_COUNT(hook_rows) && !status; i++)
        if (hook_rows[i].point.name)
            status = pln_register_point(registry, &hook_rows[i].point, error);
    return status;
}

static pln_hook_fn *hook_in(const pln_hooks *table, size_t offset)
{
    pln_hook_fn *hook = NULL;
    if (!table->size || offset < table->size)
        memcpy((void *)&hook, (const char *)table + offset, sizeof hook);
    return hook;
}

/* Runs the first hook at `offset` that `table` or one of its bases has, or else the default. */
static inline void run_hook_from(pln_codegen *cg, pln_cg_state *state, const pln_hooks *table,
                                 size_t offset)
{
    const hook_row *row = &hook_rows[HOOK_INDEX(offset)];
    pln_hook_fn *hook = NULL;
    for (; table; table = table->base) {
        hook = hook_in(table, offset);
        if (hook)
            break;
    }
    if (!hook)
        hook = row->fallback;
    if (!hook) {
        if (row->needed_by)
            pln_fail(cg, PLN_ERROR_MISSING, "the %s target has no %s hook, which %s needs",
                     state->config.target.name, row->name, row->needed_by);
        return;
    }

    size_t outer_hook = state->hook;
    const pln_hooks *outer_table = state->table;
    pln_origin outer_origin =
        pln_set_origin(cg, (pln_origin){table ? PLN_BY_TARGET : PLN_BY_DEFAULT, row->name});
    state->hook = offset;
    state->table = table;
    hook(cg);
    state->hook = outer_hook;
    state->table = outer_table;
    pln_set_origin(cg, outer_origin);
}

void pln_call_hook(pln_codegen *cg, size_t offset)
{
    pln_cg_state *state = pln_cg_state_of(cg);
    if (HOOK_INDEX(offset) >= PLN_COUNT(hook_rows))
        pln_fail(cg, PLN_ERROR_USAGE, "PLN_CALL_HOOK runs only the hooks that add passes");
    if (pln_builder_status(cg))
        return;
    const hook_row *row = &hook_rows[HOOK_INDEX(offset)];
    if (row->point_first)
        pln_fire(cg, &row->point);
    run_hook_from(cg, state, state->config.target.hooks, offset);
    if (row->point.name && !row->point_first)
        pln_fire(cg, &row->point);
}

void pln_add_inherited(pln_codegen *cg)
{
    pln_cg_state *state = pln_cg_state_of(cg);
    if (state && state->table)
        run_hook_from(cg, state, state->table->base, state->hook);
    else
        pln_fail(cg, PLN_ERROR_USAGE, "pln_add_inherited was called outside a target's hook");
}

void pln_add_nothing(pln_codegen *cg)
{
    (void)cg;
}
