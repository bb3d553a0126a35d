/* Makes compilers, and compiles modules. */
#include "llvm/compiler.h"

#include <string.h>

/* ---- Making a compiler ---- */

static pln_status check_machine(const pln_layer *layer, LLVMTargetMachineRef machine,
                                pln_error *error)
{
    pln_shim_facts facts = pln_shim_machine_facts(machine);
    if (strcmp(facts.triple, layer->facts.triple) == 0 && facts.level == layer->machine_level)
        return PLN_OK;
    return pln_error_set(error, PLN_ERROR_USAGE,
                         "the pipeline was built for %s at -O%d, not for %s at -O%d",
                         layer->facts.triple, (int)layer->machine_level - PLN_O0, facts.triple,
                         (int)facts.level - PLN_O0);
}

static pln_status check_config(const pln_llvm_compiler *compiler, pln_error *error)
{
    const pln_llvm_config *config = &compiler->config;
    pln_object_format format = compiler->layer->facts.object_format;
    if (config->file_type > PLN_LLVM_NO_FILE)
        return pln_error_set(error, PLN_ERROR_USAGE, "there is no such type of file");
    if (config->separate_dwarf &&
        (!config->split_dwarf_file || config->file_type != PLN_LLVM_OBJECT || format == PLN_MACHO ||
         format == PLN_XCOFF || (format == PLN_COFF && LLVM_VERSION_MAJOR == 15)))
        return pln_error_set(error, PLN_ERROR_USAGE,
                             "a separate DWARF file (-split-dwarf-output) needs -split-dwarf-file, "
                             "and an object in a format that can be split");
    return PLN_OK;
}

static pln_status set_up(pln_llvm_compiler *compiler, LLVMTargetMachineRef machine,
                         pln_error *error)
{
    const pln_layer *layer = compiler->layer;
    if (!layer)
        return pln_error_set(error, PLN_ERROR_USAGE, "the pipeline is not from pln_llvm_build");
    if (check_machine(layer, machine, error) || check_config(compiler, error) ||
        pln_pipeline_check_runnable(compiler->pipeline, error) || pln_make_plan(compiler, error) ||
        pln_make_host_runner(compiler, error))
        return error->status;
    compiler->passes_last = pln_passes_last(compiler);
    compiler->survey_holds = pln_survey_holds(compiler);
    compiler->machine = pln_shim_copy_machine(machine, &layer->options, error);
    if (!compiler->machine ||
        (compiler->middle_end &&
         pln_shim_optimize(compiler->machine, pln_step_params(compiler->middle_end), NULL, NULL,
                           error)))
        return error->status;
    return pln_make_engine(compiler, error);
}

pln_llvm_compiler *pln_llvm_compiler_new(const pln_pipeline *pipeline, LLVMTargetMachineRef machine,
                                         const pln_llvm_config *config, pln_error *error)
{
    const pln_allocator *allocator = pln_registry_allocator(pln_pipeline_registry(pipeline));
    pln_llvm_compiler *compiler = pln_allocate(allocator, sizeof *compiler);
    if (!compiler) {
        pln_error_no_memory(error);
        return NULL;
    }
    *compiler =
        (pln_llvm_compiler){allocator, pipeline, pln_pipeline_attached(pipeline, &pln_layer_key),
                            .output = {allocator}, .dwarf_output = {allocator}};
    pln_copy_sized(&compiler->config, sizeof compiler->config, config);
    if (compiler->config.file_type == PLN_LLVM_DEFAULT_FILE)
        compiler->config.file_type = PLN_LLVM_OBJECT;
    pln_error fault;
    if (set_up(compiler, machine, &fault) == PLN_OK)
        return compiler;
    if (error)
        *error = fault;
    pln_llvm_compiler_free(compiler);
    return NULL;
}

void pln_llvm_compiler_free(pln_llvm_compiler *compiler)
{
    if (!compiler)
        return;
    pln_keep_only(compiler, PLN_KEEP_NOTHING);
    LLVMDisposeTargetMachine(compiler->machine);
    pln_runner_free(compiler->host_runner);
    pln_pipeline_free(compiler->host_pipeline);
    pln_registry_free(compiler->host_registry);
    pln_buffer_free(&compiler->output);
    pln_buffer_free(&compiler->dwarf_output);
    pln_release(compiler->allocator, compiler->plan);
    pln_release(compiler->allocator, compiler);
}

size_t pln_llvm_compiler_builds(const pln_llvm_compiler *compiler)
{
    return compiler->builds;
}

/* ---- Compiling ---- */

static pln_status run_middle_end(pln_llvm_compiler *compiler, pln_error *error)
{
    pln_status status = PLN_OK;
    pln_watch_step(compiler, compiler->middle_end, NULL);
    if (pln_may_optimize(compiler))
        status = pln_shim_optimize(compiler->machine, pln_step_params(compiler->middle_end),
                                   compiler->module, compiler->config.log, error);
    if (status == PLN_OK)
        pln_watch_step_end(compiler);
    return status;
}

static pln_status run_passes(pln_llvm_compiler *compiler, pln_llvm_input *mir, const char *path,
                             pln_error *error)
{
    if (compiler->middle_end && run_middle_end(compiler, error) != PLN_OK)
        return error->status;
    if (compiler->failure.status != PLN_OK)
        return compiler->failure.status;
    pln_engine_job job = {compiler->module, path, .data = compiler,
                          .may_optimize =
                              compiler->instrument.should_run ? pln_may_optimize : NULL};
    if (pln_ready_engine(compiler, &job, error) != PLN_OK)
        return error->status;
    pln_properties properties = 0;
    if (mir && (pln_engine_read_mir(compiler->engine, mir, &properties, error) ||
                pln_check_input(compiler, true, properties, error)))
        return error->status;
    return pln_engine_run(compiler->engine, &job, error);
}

static pln_status generate(pln_llvm_compiler *compiler, pln_llvm_input *mir, const char *path,
                           pln_error *error)
{
    if (pln_check_input(compiler, mir != NULL, mir ? ~(pln_properties)0 : 0, error) ||
        pln_shim_fit_module(compiler->machine, compiler->module, error) ||
        (!compiler->layer->options.disable_verify &&
         !pln_shim_verify_module(compiler->module, error)))
        return error->status;
    compiler->failure.status = PLN_OK;
    pln_watch_module(compiler);
    pln_status status = run_passes(compiler, mir, path, error);
    pln_watch_module_end(compiler, status == PLN_OK ? NULL : error);
    pln_keep_only(compiler, compiler->failure.status ? PLN_KEEP_NOTHING : compiler->keeping);
    if (compiler->failure.status != PLN_OK)
        *error = compiler->failure;
    return compiler->failure.status;
}

static pln_status compile(pln_llvm_compiler *compiler, LLVMModuleRef module, pln_llvm_input *mir,
                          pln_llvm_output *output, pln_error *error)
{
    pln_error unwanted;
    if (!error)
        error = &unwanted;
    *output = (pln_llvm_output){output->path, output->dwarf_path, "", ""};
    if (output->dwarf_path && !compiler->config.separate_dwarf)
        return pln_error_set(error, PLN_ERROR_USAGE,
                             "there is no DWARF file to write without `separate_dwarf`");
    compiler->module = module;
    pln_buffer_clear(&compiler->output);
    pln_buffer_clear(&compiler->dwarf_output);
    pln_status status = generate(compiler, mir, output->path, error);
    if (status != PLN_OK)
        return status;
    output->bytes = pln_buffer_text(&compiler->output);
    output->size = compiler->output.size;
    output->dwarf_bytes = pln_buffer_text(&compiler->dwarf_output);
    output->dwarf_size = compiler->dwarf_output.size;
    return output->path || output->dwarf_path ? pln_shim_save(output, error) : PLN_OK;
}

pln_status pln_llvm_compile(pln_llvm_compiler *compiler, LLVMModuleRef module,
                            pln_llvm_output *output, pln_error *error)
{
    return compile(compiler, module, NULL, output, error);
}

pln_status pln_llvm_compile_input(pln_llvm_compiler *compiler, pln_llvm_input *input,
                                  pln_llvm_output *output, pln_error *error)
{
    return compile(compiler, pln_llvm_input_module(input), pln_shim_is_mir(input) ? input : NULL,
                   output, error);
}
