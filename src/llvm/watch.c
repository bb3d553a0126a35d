/* Turns what the steps around each pass see into the events of instrument.h. */
#include "llvm/compiler.h"

#include <llvm-c/Core.h>

static pln_event event_of(const pln_llvm_compiler *compiler)
{
    LLVMValueRef function = compiler->open_function;
    /* LLVM does not say whether a pass changed anything. */
    return (pln_event){.step = compiler->open_step,
                       .kind = function ? &pln_function : &pln_module,
                       .unit = function ? (void *)function : (void *)compiler->module,
                       .depth = function != NULL,
                       .outcome = compiler->failure.status ? PLN_FAILED : PLN_CHANGED,
                       .error = &compiler->failure};
}

static void tell(pln_llvm_compiler *compiler, pln_event_fn *callback)
{
    pln_error error;
    pln_event event = event_of(compiler);
    if (callback && callback(&event, compiler->instrument.data, &error) != PLN_OK &&
        compiler->failure.status == PLN_OK)
        compiler->failure = error;
}

static void move_to(pln_llvm_compiler *compiler, LLVMValueRef function)
{
    if (compiler->open_function == function)
        return;
    if (compiler->open_function)
        tell(compiler, compiler->instrument.leave_unit);
    compiler->open_function = function;
    if (function)
        tell(compiler, compiler->instrument.enter_unit);
}

void pln_watch_module(pln_llvm_compiler *compiler)
{
    tell(compiler, compiler->instrument.enter_unit);
}

void pln_watch_step_end(pln_llvm_compiler *compiler)
{
    if (!compiler->open_step)
        return;
    tell(compiler, compiler->instrument.after);
    if (compiler->failure.status != PLN_OK)
        tell(compiler, compiler->instrument.failed);
    compiler->open_step = NULL;
}

void pln_watch_step(pln_llvm_compiler *compiler, const pln_step *step, LLVMValueRef function)
{
    if (!compiler->is_watched)
        return;
    pln_watch_step_end(compiler);
    move_to(compiler, function);
    compiler->open_step = step;
    tell(compiler, compiler->instrument.before);
}

void pln_watch_module_end(pln_llvm_compiler *compiler, const pln_error *failure)
{
    bool is_new = failure && compiler->failure.status == PLN_OK;
    if (is_new)
        compiler->failure = *failure;
    if (compiler->open_step && compiler->failure.status != PLN_OK) {
        tell(compiler, compiler->instrument.failed);
        tell(compiler, compiler->instrument.after);
    } else if (is_new) {
        tell(compiler, compiler->instrument.failed);
    }
    compiler->open_step = NULL;
    move_to(compiler, NULL);
    tell(compiler, compiler->instrument.leave_unit);
}

bool pln_may_optimize(void *data)
{
    const pln_llvm_compiler *compiler = data;
    if (!compiler->instrument.should_run || !compiler->open_step)
        return true;
    pln_event event = event_of(compiler);
    event.asked_by_pass = true;
    return compiler->instrument.should_run(&event, compiler->instrument.data);
}

static pln_outcome outcome_of(const pln_llvm_compiler *compiler)
{
    return compiler->failure.status == PLN_OK ? PLN_UNCHANGED : PLN_FAILED;
}

pln_outcome pln_before_pass(void *unit, void *data)
{
    const pln_planned *planned = data;
    pln_watch_step(planned->compiler, planned->step, pln_is_on_module(planned->step) ? NULL : unit);
    return outcome_of(planned->compiler);
}

pln_outcome pln_after_pass(void *unit, void *data)
{
    const pln_planned *planned = data;
    (void)unit;
    pln_watch_step_end(planned->compiler);
    return outcome_of(planned->compiler);
}

void pln_llvm_watch(pln_llvm_compiler *compiler, const pln_instrument *instrument)
{
    pln_copy_sized(&compiler->instrument, sizeof compiler->instrument, instrument);
    if (compiler->is_watched != (instrument != NULL))
        pln_keep_only(compiler, PLN_KEEP_MACHINE);
    compiler->is_watched = instrument != NULL;
}

/* ---- Units ---- */

static const char *module_name(void *module, void *compiler)
{
    size_t size;
    (void)compiler;
    return LLVMGetModuleIdentifier(module, &size);
}

static const char *function_name(void *function, void *compiler)
{
    size_t size;
    (void)compiler;
    const char *name = LLVMGetValueName2(function, &size);
    return size > 0 ? name : "";
}

static void print_module(void *module, pln_sink *sink, void *compiler)
{
    pln_engine_print(((pln_llvm_compiler *)compiler)->engine, module, NULL, sink);
}

static void print_function(void *function, pln_sink *sink, void *compiler)
{
    pln_engine_print(((pln_llvm_compiler *)compiler)->engine, NULL, function, sink);
}

static bool verify_module(void *module, pln_error *error, void *compiler)
{
    (void)compiler;
    return pln_shim_verify_module(module, error);
}

static bool verify_function(void *function, pln_error *error, void *data)
{
    const pln_llvm_compiler *compiler = data;
    /* Selectors leave pseudo-instructions that the machine verifier does not accept. */
    const pln_step *finalize = pln_pipeline_find(compiler->pipeline, pln_pass_finalize_isel.name);
    bool is_early = finalize && (!compiler->open_step ||
                                 pln_step_index(compiler->open_step) < pln_step_index(finalize));
    return pln_engine_verify(is_early ? NULL : compiler->engine, function, error);
}

const pln_unit_type pln_llvm_unit_types[2] = {
    {&pln_module, .name = module_name, .print = print_module, .verify = verify_module},
    {&pln_function, .name = function_name, .print = print_function, .verify = verify_function},
};
