/* Instruction selection: SelectionDAG, FastISel, or GlobalISel with its fallback. */
#include "codegen/state.h"

static void add_global_isel(pln_codegen *cg, const pln_config *config)
{
    /* A fallback selector shares analyses with the IR passes, so no module pass may part them. */
    pln_cg_wrap(cg, config->global_isel_aborts ? PLN_CG_DEBUGIFIED : PLN_CG_CHECKED);
    PLN_CALL_HOOK(cg, add_ir_translator);
    PLN_CALL_HOOK(cg, add_pre_legalize);
    PLN_CALL_HOOK(cg, add_legalizer);
    PLN_CALL_HOOK(cg, add_pre_regbank_select);
    PLN_CALL_HOOK(cg, add_regbank_select);
    PLN_CALL_HOOK(cg, add_pre_global_select);
    PLN_CALL_HOOK(cg, add_global_select);

    static const char *const params[2][2] = {{NULL, "report"}, {"abort", "abort;report"}};
    PLN_ADD(cg, &pln_pass_reset_machine_function,
            .params = params[config->global_isel_aborts][config->reports_fallback]);
    if (!config->global_isel_aborts)
        PLN_CALL_HOOK(cg, add_inst_selector);
    pln_cg_wrap(cg, PLN_CG_UNWRAPPED);
}

void pln_cg_isel_stage(pln_codegen *cg)
{
    const pln_config *config = pln_codegen_config(cg);
    pln_set_stage(cg, "isel");
    if (config->selector == PLN_GLOBAL_ISEL)
        add_global_isel(cg, config);
    else
        PLN_CALL_HOOK(cg, add_inst_selector);
    pln_add(cg, &pln_pass_finalize_isel);
    pln_add_print_and_verify(cg, "After Instruction Selection");
}
