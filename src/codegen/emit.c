/* Instrumentation, final layout, and the output. */
#include "codegen/state.h"

#include <string.h>

static void add_outliner(pln_codegen *cg, const pln_config *config)
{
    pln_outlining wish = config->options.enable_machine_outliner;
    if (!config->target.outliner || config->level == 0)
        return;
    if (wish == PLN_OUTLINE_ALWAYS)
        PLN_CG_ADD_FOR(cg, "-enable-machine-outliner", &pln_pass_machine_outliner,
                       .params = "all-functions");
    else if (config->target.outlines_by_default)
        pln_cg_add_unless(cg, &pln_pass_machine_outliner, NULL, wish == PLN_OUTLINE_NEVER,
                          "-enable-machine-outliner=never is given");
}

static void add_section_layout(pln_codegen *cg, const pln_config *config)
{
    const pln_target *target = &config->target;
    const pln_codegen_options *options = &config->options;
    const char *sections = target->basic_block_sections;
    bool has_sections = sections && strcmp(sections, "none") != 0;
    if (has_sections) {
        if (strcmp(sections, "all") != 0 && strcmp(sections, "labels") != 0)
            PLN_ADD(cg, &pln_pass_bbsections_profile_reader,
                    .params = pln_cg_text_param(cg, "file", sections));
        PLN_CG_ADD_FOR(cg, options->basic_block_sections ? "-basic-block-sections" : NULL,
                       &pln_pass_bbsections_prepare);
    }
    const char *splitting = options->split_machine_functions ? "-split-machine-functions"
                            : options->enable_split_machine_functions
                                ? "-enable-split-machine-functions"
                                : NULL;
    if (target->splits_functions)
        PLN_CG_ADD_FOR(cg, splitting, &pln_pass_machine_function_splitter,
                       .off = has_sections ? "basic block sections take precedence" : NULL);
}

void pln_cg_emit_stage(pln_codegen *cg)
{
    const pln_config *config = pln_codegen_config(cg);
    pln_set_stage(cg, "emit");
    pln_add(cg, &pln_pass_fentry_insert);
    pln_add(cg, &pln_pass_xray_instrumentation);
    pln_add(cg, &pln_pass_patchable_function);
    pln_cg_add_profile_round(cg, 0);

    PLN_CALL_HOOK(cg, add_pre_emit);
    if (config->target.ipra)
        PLN_CG_ADD_FOR(cg, config->options.enable_ipra ? "-enable-ipra" : NULL,
                       &pln_pass_reg_usage_collector);
    pln_add(cg, &pln_pass_funclet_layout);
    pln_add(cg, &pln_pass_stackmap_liveness);
    pln_add(cg, &pln_pass_livedebugvalues);
    add_outliner(cg, config);
    add_section_layout(cg, config);
    if (config->target.cfi_fixup)
        pln_add(cg, &pln_pass_cfi_fixup);
    PLN_CALL_HOOK(cg, add_pre_emit2);
}

void pln_cg_output(pln_codegen *cg)
{
    pln_set_stage(cg, "emit");
    if (pln_will_complete(cg))
        PLN_CALL_HOOK(cg, add_asm_printer);
    else
        pln_add(cg, &pln_pass_mir_printer);
    pln_add(cg, &pln_pass_free_machine_function);
}
