/* The machine passes before and after register allocation. */
#include "codegen/state.h"

void pln_cg_ssa_optimization(pln_codegen *cg)
{
    pln_add(cg, &pln_pass_early_tailduplication);
    pln_add(cg, &pln_pass_opt_phis);
    pln_add(cg, &pln_pass_stack_coloring);
    pln_add(cg, &pln_pass_localstackalloc);
    pln_add(cg, &pln_pass_dead_mi_elimination);
    PLN_CALL_HOOK(cg, add_ilp_opts);
    pln_add(cg, &pln_pass_early_machinelicm);
    pln_add(cg, &pln_pass_machine_cse);
    pln_add(cg, &pln_pass_machine_sink);
    pln_add(cg, &pln_pass_peephole_opt);
    pln_add(cg, &pln_pass_dead_mi_elimination);
}

void pln_cg_late_optimization(pln_codegen *cg)
{
    const pln_config *config = pln_codegen_config(cg);
    if (config->tail_merge)
        pln_add(cg, &pln_pass_branch_folder);
    else
        PLN_ADD(cg, &pln_pass_branch_folder, .params = "no-tail-merge");
    pln_cg_add_unless(cg, &pln_pass_tailduplication, NULL, config->target.structured_cfg,
                      "the target needs structured control flow");
    pln_add(cg, &pln_pass_machine_cp);
}

void pln_cg_gc_passes(pln_codegen *cg)
{
    pln_add(cg, &pln_pass_gc_analysis);
    if (pln_cg_options(cg)->print_gc)
        PLN_CG_ADD_FOR(cg, "-print-gc", &pln_pass_gc_info_printer);
}

void pln_cg_block_placement(pln_codegen *cg)
{
    pln_cg_add_profile_round(cg, 2);
    pln_add(cg, &pln_pass_block_placement);
    if (pln_cg_options(cg)->enable_block_placement_stats)
        PLN_CG_ADD_FOR(cg, "-enable-block-placement-stats", &pln_pass_block_placement_stats,
                       .dependent = true);
}

static void add_ssa_stage(pln_codegen *cg, const pln_config *config)
{
    pln_set_stage(cg, "ssa");
    if (config->level > 0)
        PLN_CALL_HOOK(cg, add_ssa_optimization);
    else
        pln_add(cg, &pln_pass_localstackalloc);
    if (config->target.ipra)
        PLN_CG_ADD_FOR(cg, config->options.enable_ipra ? "-enable-ipra" : NULL,
                       &pln_pass_reg_usage_propagation);
    PLN_CALL_HOOK(cg, add_pre_regalloc);
}

static void add_late_stage(pln_codegen *cg, const pln_config *config)
{
    bool optimizing = config->level > 0;
    pln_set_stage(cg, "late");
    PLN_CALL_HOOK(cg, add_post_regalloc);
    pln_add(cg, &pln_pass_removeredundantdebugvalues);
    pln_add(cg, &pln_pass_fixup_statepoint_caller_saved);
    if (optimizing) {
        pln_add(cg, &pln_pass_postra_machine_sink);
        pln_add(cg, &pln_pass_shrink_wrap);
    }
    pln_add(cg, &pln_pass_prologepilog);
    if (optimizing)
        PLN_CALL_HOOK(cg, add_late_optimization);
    pln_add(cg, &pln_pass_postrapseudos);

    PLN_CALL_HOOK(cg, add_pre_sched2);
    if (config->options.enable_implicit_null_checks)
        PLN_CG_ADD_FOR(cg, "-enable-implicit-null-checks", &pln_pass_implicit_null_checks);
    if (optimizing && !config->target.schedules_post_ra)
        pln_add(cg, &pln_pass_post_ra_sched);

    PLN_CALL_HOOK(cg, add_gc_passes);
    if (optimizing)
        PLN_CALL_HOOK(cg, add_block_placement);
}

void pln_cg_machine_passes(pln_codegen *cg)
{
    const pln_config *config = pln_codegen_config(cg);
    add_ssa_stage(cg, config);
    pln_cg_regalloc_stage(cg);
    add_late_stage(cg, config);
    pln_cg_emit_stage(cg);
}
