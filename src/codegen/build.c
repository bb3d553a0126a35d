/* The standard pipeline from top to bottom, and its replacement by text. */
#include "codegen/state.h"

#include <passline/text.h>

static const pln_origin standard_origin = {PLN_BY_DEFAULT, "codegen"};

/* A wrapper, so that it may stand between passes that must be adjacent. */
static void insert_requested_printer(pln_codegen *cg, const char *ref)
{
    if (!ref || !*ref)
        return;
    const char *banner = pln_cg_text_param(cg, "banner", pln_keep(cg, "After %s", ref));
    pln_origin outer = pln_set_origin(cg, (pln_origin){PLN_BY_USER, "-print-machineinstrs"});
    PLN_EDIT(cg, PLN_INSERT_AFTER, ref,
             .text = pln_keep(cg, "machineinstr-printer<%s>[dependent;wraps-previous]", banner));
    pln_set_origin(cg, outer);
}

pln_codegen *pln_codegen_new(const pln_registry *registry, const pln_target *target,
                             const pln_codegen_options *options)
{
    pln_codegen *cg = pln_builder_new(registry);
    pln_cg_state *state = pln_cg_attach(cg, target, options);
    if (!state)
        return cg;
    options = &state->config.options;
    pln_cg_configure(cg, state, options->level);
    pln_apply_switches(cg, options);
    insert_requested_printer(cg, options->print_machineinstrs);
    pln_apply_options(cg, &options->pipeline);
    return cg;
}

/* What somebody asked for by name stays, as does the output, so that the runner reports them. */
static bool is_implemented_or_wanted(const pln_step *step, void *cg)
{
    const pln_pass *pass = pln_step_pass(step);
    pln_history history = pln_step_history(step);
    return history.added_by.author != PLN_BY_DEFAULT || history.requested ||
           pass == &pln_pass_mir_printer || pln_implementation(pln_builder_registry(cg), pass).run;
}

static void set_up_once(pln_codegen *cg, pln_cg_state *state)
{
    if (state->is_set_up)
        return;
    state->is_set_up = true;
    if (state->config.target.only_implemented) {
        const char *who =
            pln_keep(cg, "the %s target, which does not implement it", state->config.target.name);
        pln_origin outer = pln_set_origin(cg, (pln_origin){PLN_BY_DEFAULT, who});
        pln_on_before_add(cg, is_implemented_or_wanted, cg);
        pln_set_origin(cg, outer);
    }
    PLN_CALL_HOOK(cg, set_up);
    pln_run_setups(cg);
}

static void add_standard_pipeline(pln_codegen *cg, pln_cg_state *state)
{
    set_up_once(cg, state);
    if (pln_builder_status(cg))
        return;
    pln_origin outer_origin = pln_set_origin(cg, standard_origin);
    const char *outer_stage = pln_set_stage(cg, NULL);
    const pln_kind *outer_unit = pln_set_default_unit(cg, &pln_function);

    pln_cg_ir_stage(cg);
    pln_set_default_unit(cg, &pln_machine_function);
    pln_cg_isel_stage(cg);
    pln_set_stage(cg, "machine");
    pln_cg_wrap(cg, PLN_CG_DEBUGIFIED);
    PLN_CALL_HOOK(cg, add_machine_passes);
    pln_cg_wrap(cg, PLN_CG_UNWRAPPED);
    pln_cg_output(cg);

    pln_set_default_unit(cg, outer_unit);
    pln_set_stage(cg, outer_stage);
    pln_set_origin(cg, outer_origin);
}

void pln_cg_expand_preset(pln_builder *builder, const char *params, void *data)
{
    (void)data;
    pln_cg_state *state =
        pln_codegen_config(builder) ? pln_cg_state_of(builder) : pln_cg_attach(builder, NULL, NULL);
    if (!state)
        return;
    int level = pln_param_choice(params, pln_level_params, -1);
    pln_cg_configure(builder, state,
                     level < 0 ? state->config.options.level : (pln_level)(PLN_O0 + level));
    add_standard_pipeline(builder, state);
}

/* Text may begin anywhere in the pipeline, so its input may be in any state. */
static void prepare_for_text(pln_codegen *cg)
{
    pln_assume(cg, PLN_MACHINE_CODE | PLN_SSA | PLN_NO_PHIS | PLN_NO_VREGS | PLN_LEGALIZED |
                       PLN_BANKS_SELECTED | PLN_SELECTED | PLN_FRAME_OPEN);
    pln_cg_wrap(cg, PLN_CG_UNWRAPPED);
    if (pln_will_complete(cg) || pln_builder_status(cg))
        return;
    /* Half-made code must not reach an assembly printer that the text names. */
    const pln_registry *registry = pln_builder_registry(cg);
    pln_set_origin(cg, standard_origin);
    for (const pln_entry *entry = NULL; (entry = pln_registry_next(registry, PLN_PASSES, entry));)
        if (((const pln_pass *)entry->item)->provides & PLN_EMITTED)
            PLN_EDIT(cg, PLN_SUBSTITUTE, entry->name, .slot.pass = &pln_pass_mir_printer,
                     .optional = true);
}

/* Text names its own allocator, so -regalloc can only agree with it or be refused. */
static bool allocator_agrees(const pln_pipeline *pipeline, const pln_pass *chosen, pln_error *error)
{
    if (!chosen || pln_cg_has_slot(pipeline, chosen->name))
        return true;
    const pln_registry *registry = pln_pipeline_registry(pipeline);
    for (const pln_entry *entry = NULL;
         (entry = pln_registry_next(registry, PLN_REGALLOCS, entry));) {
        const pln_pass *other = entry->item;
        if (!pln_pipeline_find(pipeline, other->name))
            continue;
        pln_error_set(error, PLN_ERROR_CHECK,
                      "-regalloc asks for '%s', but the pipeline text has '%s'; change the text, "
                      "or use -substitute-pass",
                      chosen->name, other->name);
        return false;
    }
    return true;
}

pln_pipeline *pln_codegen_build(pln_codegen *cg, pln_error *error)
{
    pln_cg_state *state = pln_cg_state_of(cg);
    bool replaced = state && pln_is_replaced(cg);
    if (replaced)
        prepare_for_text(cg);
    else if (state)
        add_standard_pipeline(cg, state);
    /* The builds that find the explanation take no error, and so do not explain their own. */
    if (state && error && !replaced)
        pln_on_absent(cg, pln_cg_explain_absent);
    pln_pipeline *pipeline = pln_build(cg, error);
    if (!pipeline || !replaced || allocator_agrees(pipeline, state->allocator, error))
        return pipeline;
    pln_pipeline_free(pipeline);
    return NULL;
}
