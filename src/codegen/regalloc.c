/* Register allocation, fast or optimized, and the passes that go with it. */
#include "codegen/state.h"

void pln_cg_target_allocator(pln_codegen *cg)
{
    bool optimized = pln_codegen_config(cg)->optimize_regalloc;
    pln_add(cg, optimized ? &pln_pass_greedy : &pln_pass_regallocfast);
}

void pln_cg_allocator(pln_codegen *cg)
{
    const pln_pass *chosen = pln_cg_state_of(cg)->allocator;
    if (chosen)
        PLN_CG_ADD_FOR(cg, "-regalloc", chosen);
    else
        PLN_CALL_HOOK(cg, add_target_allocator);
}

void pln_cg_fast_assignment(pln_codegen *cg)
{
    const pln_cg_state *state = pln_cg_state_of(cg);
    /* No rewriter follows on this path, so only an allocator that does its own will do. */
    if (state->allocator && !(state->allocator->provides & PLN_NO_VREGS))
        pln_fail(cg, PLN_ERROR_CHECK,
                 "-regalloc=%s needs optimized register allocation, which is off; use "
                 "-regalloc=fast, or turn it on with -optimize-regalloc",
                 state->config.options.regalloc);
    PLN_CALL_HOOK(cg, add_allocator);
    PLN_CALL_HOOK(cg, add_post_fast_rewrite);
}

void pln_cg_fast_regalloc(pln_codegen *cg)
{
    pln_add(cg, &pln_pass_phi_node_elimination);
    pln_add(cg, &pln_pass_twoaddressinstruction);
    PLN_CALL_HOOK(cg, add_fast_assignment);
}

void pln_cg_optimized_assignment(pln_codegen *cg)
{
    PLN_CALL_HOOK(cg, add_allocator);
    PLN_CALL_HOOK(cg, add_pre_rewrite);
    pln_add(cg, &pln_pass_virtregrewriter);
    pln_add(cg, &pln_pass_regallocscoringpass);
}

void pln_cg_regalloc_cleanup(pln_codegen *cg)
{
    pln_add(cg, &pln_pass_stack_slot_coloring);
    PLN_CALL_HOOK(cg, add_post_rewrite);
    pln_add(cg, &pln_pass_machine_cp);
    pln_add(cg, &pln_pass_machinelicm);
}

void pln_cg_optimized_regalloc(pln_codegen *cg)
{
    pln_add(cg, &pln_pass_detect_dead_lanes);
    pln_add(cg, &pln_pass_processimpdefs);
    pln_add(cg, &pln_pass_unreachable_mbb_elimination);
    pln_add(cg, &pln_pass_livevars);
    pln_add(cg, &pln_pass_machine_loops);
    pln_add(cg, &pln_pass_phi_node_elimination);
    if (pln_cg_options(cg)->early_live_intervals)
        PLN_CG_ADD_FOR(cg, "-early-live-intervals", &pln_pass_liveintervals);
    pln_add(cg, &pln_pass_twoaddressinstruction);
    pln_add(cg, &pln_pass_simple_register_coalescing);
    pln_add(cg, &pln_pass_rename_independent_subregs);
    pln_add(cg, &pln_pass_machine_scheduler);
    PLN_CALL_HOOK(cg, add_optimized_assignment);
    PLN_CALL_HOOK(cg, add_regalloc_cleanup);
}

void pln_cg_regalloc_stage(pln_codegen *cg)
{
    pln_set_stage(cg, "regalloc");
    /* From here on, synthetic debug info would change the code. */
    pln_cg_wrap(cg, PLN_CG_CHECKED);
    pln_cg_add_profile_round(cg, 1);
    if (pln_codegen_config(cg)->optimize_regalloc)
        PLN_CALL_HOOK(cg, add_optimized_regalloc);
    else
        PLN_CALL_HOOK(cg, add_fast_regalloc);
}
