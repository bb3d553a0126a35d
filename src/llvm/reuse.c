/* Decides what of one compilation can serve the next: the machine, the passes too, or nothing. */
#include "llvm/compiler.h"

#include <llvm/Config/llvm-config.h>

/* The versions and targets on which tests/llvm shows that what is kept gives the same bytes. */
static bool is_lasting_target(const pln_shim_facts *facts)
{
    const int version = LLVM_VERSION_MAJOR;
    return (version == 15 || version == 19 || version == 22) &&
           pln_is_one_of(" x86 aarch64 ppc riscv arm ", facts->arch) &&
           facts->object_format <= PLN_COFF;
}

/* A module pass may take itself to run only once, as LLVM 19's ppc-merge-strings does. Of the other
   passes, two hold on to a module: to its loads, and to its part of a profile. */
bool pln_passes_last(const pln_llvm_compiler *compiler)
{
    static const char known_not_to_last[] = " arm-parallel-dsp bbsections-profile-reader ";
    static const char known_to_last[] =
        " pre-isel-intrinsic-lowering loweremutls lower-global-dtors barrier DummyCGSCCPass"
        " machine-outliner aarch64-sve-intrinsic-opts aarch64-globals-tagging aarch64-promote-const"
        " ppc-lower-massv-entries riscv-promote-const windows-secure-hot-patch ";
    for (size_t i = 0; i < compiler->plan_count; i++) {
        const pln_step *step = compiler->plan[i].step;
        const char *name = pln_catalogue_name(pln_step_name(step));
        if (pln_is_one_of(known_not_to_last, name) ||
            (pln_is_on_module(step) && !pln_is_host_pass(compiler, step) &&
             !pln_is_one_of(known_to_last, name)))
            return false;
    }
    return true;
}

static pln_keeping keeping_after(const pln_llvm_compiler *compiler, const pln_shim_survey *survey)
{
    const pln_layer *layer = compiler->layer;
    /* A machine goes on numbering the sections of assembly. */
    if (compiler->config.file_type != PLN_LLVM_OBJECT || layer->stops_early || layer->takes_mir ||
        !is_lasting_target(&layer->facts) || survey->mixed_fp_modes || survey->marks_machine)
        return PLN_KEEP_NOTHING;
    /* Some passes hold on to source locations, and touch them after their context is gone. So do
       GlobalISel's selectors, which belong to the machine. */
    if (survey->has_debug_info)
        return layer->facts.global_isel ? PLN_KEEP_NOTHING : PLN_KEEP_MACHINE;
    return survey->marks_passes || !compiler->passes_last ? PLN_KEEP_MACHINE : PLN_KEEP_PASSES;
}

void pln_keep_only(pln_llvm_compiler *compiler, pln_keeping keeping)
{
    if (keeping < PLN_KEEP_PASSES) {
        pln_engine_free(compiler->engine);
        compiler->engine = NULL;
    }
    if (keeping < PLN_KEEP_MACHINE) {
        LLVMDisposeTargetMachine(compiler->working_machine);
        compiler->working_machine = NULL;
        compiler->machine_is_used = false;
    }
}

pln_status pln_make_engine(pln_llvm_compiler *compiler, pln_error *error)
{
    const pln_layer *layer = compiler->layer;
    const pln_engine_config config = {&layer->options, &compiler->config, &compiler->output,
                                      &compiler->dwarf_output};
    if (!compiler->working_machine)
        compiler->working_machine =
            pln_shim_copy_machine(compiler->machine, &layer->options, error);
    if (compiler->working_machine)
        compiler->engine = pln_engine_new(compiler->working_machine, &config, error);
    if (!compiler->engine)
        return error->status;
    compiler->builds++;
    if (pln_engine_listed_count(compiler->engine) != layer->listed_count)
        return pln_error_set(error, PLN_ERROR_USAGE, "the pipeline was built for another machine");
    return pln_fill_engine(compiler, error);
}

pln_status pln_ready_engine(pln_llvm_compiler *compiler, pln_engine_job *job, pln_error *error)
{
    pln_shim_survey survey = pln_shim_survey_module(job->module);
    if (compiler->machine_is_used &&
        (survey.mixed_fp_modes || survey.settings != compiler->settings))
        pln_keep_only(compiler, PLN_KEEP_NOTHING);
    if (!compiler->engine && pln_make_engine(compiler, error) != PLN_OK)
        return error->status;
    /* Shortcuts pay only on many modules, and would hide passes from whoever watches. */
    bool takes_shortcuts =
        compiler->machine_is_used && compiler->survey_holds && !compiler->is_watched;
    job->contents = takes_shortcuts ? survey.contents : PLN_HAS_EVERYTHING;
    job->machine_is_used = compiler->machine_is_used;
    compiler->machine_is_used = true;
    compiler->settings = survey.settings;
    compiler->keeping = keeping_after(compiler, &survey);
    return PLN_OK;
}
