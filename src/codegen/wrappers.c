/* The printing, verifying and debugify steps around machine passes. */
#include "codegen/state.h"

#include <passline/text.h>

static bool prints_everywhere(const pln_codegen_options *options)
{
    return options->print_machineinstrs && !*options->print_machineinstrs;
}

static void add_with_banner(pln_codegen *cg, const char *flag, pln_slot slot, const char *banner)
{
    slot.params = pln_cg_text_param(cg, "banner", banner);
    pln_cg_add_for(cg, flag, &slot);
}

void pln_add_print_and_verify(pln_codegen *cg, const char *banner)
{
    const pln_cg_state *state = pln_cg_state_of(cg);
    if (!state)
        return;
    const pln_codegen_options *options = &state->config.options;
    pln_slot slot = {&pln_pass_machineinstr_printer, .outside_cuts = true, .unwrapped = true};
    if (options->print_after_isel)
        add_with_banner(cg, "-print-after-isel", slot, banner);
    else if (prints_everywhere(options))
        add_with_banner(cg, "-print-machineinstrs", slot, banner);
    slot.pass = &pln_pass_machineverifier;
    if (options->verify_machineinstrs)
        add_with_banner(cg, "-verify-machineinstrs", slot, banner);
}

static void check_after(pln_builder *cg, const pln_step *step, void *data)
{
    (void)data;
    const pln_codegen_options *options = pln_cg_options(cg);
    const char *banner = pln_keep(cg, "After %s", pln_step_name(step));
    if (prints_everywhere(options))
        add_with_banner(cg, "-print-machineinstrs", (pln_slot){&pln_pass_machineinstr_printer},
                        banner);
    if (options->verify_machineinstrs)
        add_with_banner(cg, "-verify-machineinstrs", (pln_slot){&pln_pass_machineverifier}, banner);
}

/* Text has no stages, so each step shows whether its result can be checked. */
static void check_after_machine_pass(pln_builder *cg, const pln_step *step, void *data)
{
    pln_cg_state *state = pln_cg_state_of(cg);
    const pln_pass *pass = pln_step_pass(step);
    bool selects = pass->provides & PLN_MACHINE_CODE;
    if (selects)
        state->awaits_finalize = pass != &pln_pass_finalize_isel && pass != &pln_pass_irtranslator;
    else if (pass->needs & PLN_MACHINE_CODE && !state->awaits_finalize &&
             !pln_step_is(step, PLN_IS_OUTSIDE_CUTS))
        check_after(cg, step, data);
}

/* NULL if neither is given. */
static const char *debugify_flag(const pln_codegen_options *options)
{
    if (options->debugify_check_and_strip_all_safe)
        return "-debugify-check-and-strip-all-safe";
    return options->debugify_and_strip_all_safe ? "-debugify-and-strip-all-safe" : NULL;
}

static void debugify_before(pln_builder *cg, const pln_step *step, void *data)
{
    (void)step;
    (void)data;
    PLN_CG_ADD_FOR(cg, debugify_flag(pln_cg_options(cg)), &pln_pass_mir_debugify);
}

static void debugify_after(pln_builder *cg, const pln_step *step, void *data)
{
    const pln_codegen_options *options = pln_cg_options(cg);
    const char *flag = debugify_flag(options);
    if (options->debugify_check_and_strip_all_safe)
        PLN_CG_ADD_FOR(cg, flag, &pln_pass_mir_check_debugify);
    PLN_CG_ADD_FOR(cg, flag, &pln_pass_mir_strip_debug, .params = "only-debugified");
    check_after(cg, step, data);
}

void pln_cg_wrap(pln_codegen *cg, pln_cg_wrapping wrapping)
{
    static const pln_wrapper checked = {.after = check_after};
    static const pln_wrapper checked_text = {.after = check_after_machine_pass};
    static const pln_wrapper debugified = {debugify_before, debugify_after};
    const pln_codegen_options *options = pln_cg_options(cg);
    bool checks = options->verify_machineinstrs || prints_everywhere(options);
    bool debugifies = debugify_flag(options) != NULL;
    /* Without these flags, a wrapper of the host's own stays in force. */
    if (!checks && !debugifies)
        return;
    if (wrapping == PLN_CG_DEBUGIFIED && debugifies)
        pln_set_wrapper(cg, &debugified);
    else if (wrapping != PLN_CG_UNWRAPPED && checks)
        pln_set_wrapper(cg, &checked);
    else
        pln_set_wrapper(cg, checks && pln_is_replaced(cg) ? &checked_text : NULL);
}
