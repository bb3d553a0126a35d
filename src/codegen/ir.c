/* The IR stage: lowering and the last optimizations before instructions are selected. */
#include "codegen/state.h"

static void add_ir_verifier(pln_codegen *cg, const pln_codegen_options *options)
{
    pln_cg_add_unless(cg, &pln_pass_verify, NULL, options->disable_verify,
                      "-disable-verify is given");
}

static void add_alias_analyses(pln_codegen *cg, pln_cfl_aa cfl)
{
    if (cfl == PLN_CFL_ANDERS || cfl == PLN_CFL_BOTH)
        PLN_CG_ADD_FOR(cg, "-use-cfl-aa-in-codegen", &pln_pass_cfl_anders_aa);
    if (cfl == PLN_CFL_STEENS || cfl == PLN_CFL_BOTH)
        PLN_CG_ADD_FOR(cg, "-use-cfl-aa-in-codegen", &pln_pass_cfl_steens_aa);
    pln_add(cg, &pln_pass_tbaa);
    pln_add(cg, &pln_pass_scoped_noalias_aa);
    pln_add(cg, &pln_pass_basic_aa);
}

void pln_cg_ir_passes(pln_codegen *cg)
{
    const pln_config *config = pln_codegen_config(cg);
    const pln_codegen_options *options = &config->options;
    bool optimizing = config->level > 0;

    add_ir_verifier(cg, options);
    if (optimizing) {
        add_alias_analyses(cg, options->use_cfl_aa_in_codegen);
        pln_add(cg, &pln_pass_canon_freeze);
        pln_add(cg, &pln_pass_loop_reduce);
        if (options->print_lsr_output)
            PLN_CG_ADD_FOR(cg, "-print-lsr-output", &pln_pass_print_function, .dependent = true,
                           .params = "banner=\"After loop strength reduction\"");
        pln_add(cg, &pln_pass_mergeicmps);
        pln_add(cg, &pln_pass_expandmemcmp);
    }

    pln_add(cg, &pln_pass_gc_lowering);
    pln_add(cg, &pln_pass_shadow_stack_gc_lowering);
    pln_add(cg, &pln_pass_lower_constant_intrinsics);
    if (config->target.object_format == PLN_MACHO && !config->target.keeps_global_dtors)
        pln_add(cg, &pln_pass_lower_global_dtors);
    pln_add(cg, &pln_pass_unreachableblockelim);

    if (optimizing) {
        pln_add(cg, &pln_pass_consthoist);
        pln_add(cg, &pln_pass_replace_with_veclib);
        pln_add(cg, &pln_pass_partially_inline_libcalls);
    }

    pln_add(cg, &pln_pass_expandvp);
    pln_add(cg, &pln_pass_scalarize_masked_mem_intrin);
    pln_add(cg, &pln_pass_expand_reductions);

    if (optimizing) {
        pln_add(cg, &pln_pass_tlshoist);
        if (options->disable_select_optimize == PLN_NO)
            PLN_CG_ADD_FOR(cg, "-disable-select-optimize=false", &pln_pass_select_optimize);
    }
}

void pln_cg_codegen_prepare(pln_codegen *cg)
{
    if (pln_optimizing(cg))
        pln_add(cg, &pln_pass_codegenprepare);
}

void pln_cg_exception_handling(pln_codegen *cg)
{
    pln_exceptions model = pln_codegen_config(cg)->target.exception_model;
    if (model <= PLN_EH_DEFAULT) {
        pln_add(cg, &pln_pass_lowerinvoke);
        pln_add(cg, &pln_pass_unreachableblockelim);
        return;
    }
    if (model == PLN_EH_SJLJ)
        pln_add(cg, &pln_pass_sjljehprepare);
    if (model == PLN_EH_WINDOWS || model == PLN_EH_WASM)
        pln_add(cg, &pln_pass_winehprepare);
    if (model == PLN_EH_WASM)
        pln_add(cg, &pln_pass_wasmehprepare);
    else
        pln_add_with_level(cg, &pln_pass_dwarfehprepare);
}

void pln_cg_isel_prepare(pln_codegen *cg)
{
    const pln_config *config = pln_codegen_config(cg);
    PLN_CALL_HOOK(cg, add_pre_isel);
    if (config->target.call_graph_order)
        pln_add(cg, &pln_pass_call_graph_order);
    pln_add(cg, &pln_pass_safe_stack);
    pln_add(cg, &pln_pass_stack_protector);
    if (config->options.print_isel_input)
        PLN_CG_ADD_FOR(cg, "-print-isel-input", &pln_pass_print_function,
                       .params = "banner=\"Before instruction selection\"");
    add_ir_verifier(cg, &config->options);
}

void pln_cg_ir_stage(pln_codegen *cg)
{
    pln_set_stage(cg, "ir");
    if (pln_codegen_config(cg)->target.emulated_tls)
        PLN_CG_ADD_FOR(cg, pln_cg_options(cg)->emulated_tls ? "-emulated-tls" : NULL,
                       &pln_pass_lower_emutls);
    pln_add(cg, &pln_pass_pre_isel_intrinsic_lowering);
    pln_add(cg, &pln_pass_tti);
    PLN_CALL_HOOK(cg, add_ir_passes);
    PLN_CALL_HOOK(cg, add_codegen_prepare);
    PLN_CALL_HOOK(cg, add_exception_handling);
    PLN_CALL_HOOK(cg, add_isel_prepare);
}
