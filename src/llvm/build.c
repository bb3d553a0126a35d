/* One builder, fed by LLVM's own list or by the hook tables. */
#include "llvm/layer.h"

#include <passline/extension.h>
#include <passline/targets.h>
#include <passline/text.h>

const char pln_layer_key = 0;

static const pln_flag llvm_flags[] = {
    {"hooks", PLN_FLAG_CHOICE, offsetof(pln_llvm_options, source), "llvm|passline",
     "Start from LLVM's own pass list, or from Passline's hook tables (LLVM 15)",
     .fallback = "llvm"},
    {"ir-passes", PLN_FLAG_TEXT, offsetof(pln_llvm_options, ir_passes), "TEXT",
     "Run this pipeline of LLVM's middle end first, as opt would"},
    {"run-pass", PLN_FLAG_LIST, offsetof(pln_llvm_options, run_pass), "TEXT",
     "Run only these passes on MIR, and write MIR"},
};

const pln_flag_table pln_llvm_flags = {"LLVM's passes", llvm_flags, PLN_COUNT(llvm_flags)};

static pln_status register_all(pln_registry *registry, void *data, pln_error *error)
{
    (void)data;
    pln_status status = pln_register_targets(registry, error);
    if (status == PLN_OK)
        status = pln_register_ir_passes(registry, error);
    return status == PLN_OK ? pln_register_parser(registry, pln_parse_llvm_name, NULL, error)
                            : status;
}

pln_status pln_register_llvm(pln_registry *registry, pln_error *error)
{
    pln_shim_register_passes();
    return pln_register_atomically(registry, register_all, NULL, error);
}

/* A builder for the hook tables, with none of the user's edits yet. */
static pln_builder *new_with_hooks(const pln_registry *registry, const pln_layer *layer,
                                   const pln_hooks *hooks)
{
    pln_error error;
    pln_target target = {PLN_TARGET_INIT};
    pln_status status = pln_target_from_triple(&target, layer->facts.triple, &error);
    if (LLVM_VERSION_MAJOR != 15)
        status = pln_error_set(&error, PLN_ERROR_USAGE,
                               "the hook tables (--hooks=passline) describe LLVM 15, and this is "
                               "LLVM " LLVM_VERSION_STRING);
    if (status != PLN_OK) {
        pln_builder *failed = pln_builder_new(registry);
        pln_fail(failed, status, "%s", error.message);
        return failed;
    }
    if (hooks)
        target.hooks = hooks;
    target.relocation_model = layer->facts.relocation_model;
    target.emulated_tls = layer->facts.emulated_tls;
    target.keeps_global_dtors = layer->facts.keeps_global_dtors;
    target.ipra = layer->facts.ipra;
    pln_codegen_options options = layer->options;
    options.pipeline = (pln_pipeline_options){0};
    options.level = layer->facts.level;
    if (!options.global_isel && !options.fast_isel)
        options.global_isel = layer->facts.global_isel ? PLN_YES : PLN_NO;
    return pln_codegen_new(registry, &target, &options);
}

/* The unedited hook tables give the same list as LLVM, so their parameters describe its objects.
   That is the only way to configure a pass whose constructor libLLVM keeps to itself. */
static void learn_params(pln_builder *builder, pln_layer *layer)
{
    pln_error error;
    const pln_registry *registry = pln_builder_registry(builder);
    pln_pipeline *standard = pln_codegen_build(new_with_hooks(registry, layer, NULL), &error);
    if (!standard) {
        /* Any other fault is the user's edits' to mend, or the real build's to report. */
        if (error.status == PLN_ERROR_MEMORY)
            pln_fail(builder, error.status, "%s", error.message);
        return;
    }
    size_t count = pln_pipeline_count(standard);
    size_t *listed = pln_keep_memory(builder, count * sizeof *listed);
    if (listed && pln_match_listed(layer, standard, listed, &error) != PLN_OK)
        pln_fail(builder, error.status, "%s", error.message);
    for (size_t i = 0; listed && i < count && pln_builder_status(builder) == PLN_OK; i++) {
        const char *params = pln_step_params(pln_pipeline_step(standard, i));
        if (params && listed[i] != PLN_NOT_LISTED)
            layer->listed[listed[i]].params = pln_keep(builder, "%s", params);
    }
    pln_pipeline_free(standard);
}

static void set_up(pln_builder *builder, const pln_layer *draft, pln_engine *engine)
{
    pln_layer *layer = pln_keep_memory(builder, sizeof *layer);
    if (!layer)
        return;
    *layer = *draft;
    if (layer->options.basic_block_sections)
        layer->options.basic_block_sections =
            pln_keep(builder, "%s", layer->options.basic_block_sections);
    pln_attach(builder, &pln_layer_key, layer);
    pln_list_passes(builder, layer, engine);
    if (layer->uses_hooks)
        learn_params(builder, layer);
    else
        pln_follow_options(builder, layer);
    pln_apply_options(builder, &layer->options.pipeline);
}

pln_builder *pln_llvm_builder_new(const pln_registry *registry, LLVMTargetMachineRef machine,
                                  const pln_llvm_options *options)
{
    pln_layer layer = {.machine_level = pln_shim_machine_facts(machine).level};
    pln_copy_sized(&layer.llvm, sizeof layer.llvm, options);
    pln_copy_sized(&layer.options, sizeof layer.options, layer.llvm.codegen);
    layer.uses_hooks = (layer.llvm.source == PLN_LLVM_HOOK_TABLES || layer.llvm.hooks) &&
                       !layer.llvm.run_pass.first;

    pln_error error;
    pln_buffer unused = {0};
    const pln_llvm_config defaults = {PLN_LLVM_CONFIG_INIT};
    const pln_engine_config config = {&layer.options, &defaults, &unused, &unused};
    LLVMTargetMachineRef copy = pln_shim_copy_machine(machine, &layer.options, &error);
    pln_engine *engine = copy ? pln_engine_new(copy, &config, &error) : NULL;
    if (engine)
        layer.facts = pln_shim_machine_facts(copy);
    pln_builder *builder = engine && layer.uses_hooks
                               ? new_with_hooks(registry, &layer, layer.llvm.hooks)
                               : pln_builder_new(registry);
    if (!engine)
        pln_fail(builder, error.status, "%s", error.message);
    if (pln_builder_status(builder) == PLN_OK)
        set_up(builder, &layer, engine);
    pln_engine_free(engine);
    LLVMDisposeTargetMachine(copy);
    return builder;
}

static void refuse_unused(pln_builder *builder, const pln_llvm_options *options)
{
    if (pln_is_replaced(builder) && (options->ir_passes || options->run_pass.first))
        pln_fail(builder, PLN_ERROR_USAGE, "-%s cannot go with text that replaces the pipeline",
                 options->ir_passes ? "ir-passes" : "run-pass");
    if (options->ir_passes && options->run_pass.first)
        pln_fail(builder, PLN_ERROR_USAGE, "-ir-passes cannot go with -run-pass");
}

pln_pipeline *pln_llvm_build(pln_builder *builder, pln_error *error)
{
    pln_layer *layer = pln_attached(builder, &pln_layer_key);
    if (!layer)
        pln_fail(builder, PLN_ERROR_USAGE, "the builder is not from pln_llvm_builder_new");
    if (!layer || pln_builder_status(builder) != PLN_OK)
        return pln_build(builder, error);
    pln_run_setups(builder);
    layer->stops_early =
        pln_cut_ref(builder, PLN_STOP_AFTER) || pln_cut_ref(builder, PLN_STOP_BEFORE);
    layer->takes_mir = pln_cut_ref(builder, PLN_START_AFTER) ||
                       pln_cut_ref(builder, PLN_START_BEFORE) || layer->llvm.run_pass.first;
    refuse_unused(builder, &layer->llvm);
    pln_add_ir_passes(builder, layer);
    if (layer->uses_hooks)
        return pln_codegen_build(builder, error);
    if (layer->llvm.run_pass.first)
        pln_add_run_passes(builder, layer);
    else
        pln_add_own_list(builder, layer);
    return pln_build(builder, error);
}
