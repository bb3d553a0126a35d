/* Passes that are the host's C functions. */
#include "llvm/compiler.h"

#include <llvm-c/Core.h>

pln_outcome pln_llvm_pass_object(void *unit, pln_call *call)
{
    (void)unit;
    return pln_call_fail(call, 0, "a C++ pass runs only under pln_llvm_compile");
}

bool pln_is_host_pass(const pln_llvm_compiler *compiler, const pln_step *step)
{
    pln_run_fn *run = pln_binding_of(compiler, step).run;
    return run && run != pln_llvm_pass_object;
}

/* The same step with no unit, properties or order, which the real pipeline has checked. */
static void add_alone(pln_builder *builder, const pln_step *step, pln_binding binding)
{
    const pln_pass *pass = pln_step_pass(step);
    pln_pass *copy = pln_keep_memory(builder, sizeof *copy);
    if (!copy)
        return;
    *copy = (pln_pass){pass->name,
                       .params = pass->params,
                       .run = binding.run,
                       .create = binding.create,
                       .destroy = binding.destroy,
                       .data = binding.data};
    PLN_ADD(builder, copy, .label = pln_step_label(step), .params = pln_step_params(step),
            .arg = pln_step_arg(step));
}

pln_status pln_make_host_runner(pln_llvm_compiler *compiler, pln_error *error)
{
    size_t count = pln_pipeline_count(compiler->pipeline), host_count = 0;
    size_t *host_index = pln_allocate(compiler->allocator, (count + 1) * sizeof *host_index);
    /* An empty registry, so that no plugin's edits apply. */
    compiler->host_registry = host_index ? pln_registry_new(compiler->allocator) : NULL;
    if (!compiler->host_registry) {
        pln_release(compiler->allocator, host_index);
        return pln_error_no_memory(error);
    }
    pln_builder *builder = pln_builder_new(compiler->host_registry);
    for (size_t i = 0; i < count; i++) {
        const pln_step *step = pln_pipeline_step(compiler->pipeline, i);
        host_index[i] = pln_is_host_pass(compiler, step) ? host_count++ : SIZE_MAX;
        if (host_index[i] != SIZE_MAX)
            add_alone(builder, step, pln_binding_of(compiler, step));
    }
    pln_error fault;
    compiler->host_pipeline = pln_build(builder, &fault);
    if (compiler->host_pipeline)
        compiler->host_runner =
            PLN_RUNNER_NEW(compiler->host_pipeline, &fault, .context = compiler->config.context);
    for (size_t i = 0; i < compiler->plan_count && compiler->host_runner; i++)
        compiler->plan[i].host_step = pln_pipeline_step(
            compiler->host_pipeline, host_index[pln_step_index(compiler->plan[i].step)]);
    pln_release(compiler->allocator, host_index);
    return compiler->host_runner ? PLN_OK : pln_error_set(error, fault.status, "%s", fault.message);
}

/* LLVM's own verifier would end the process. */
static bool is_still_valid(pln_llvm_compiler *compiler, const pln_step *step, void *unit)
{
    if (compiler->layer->options.disable_verify || pln_step_pass(step)->leaves_invalid ||
        (pln_is_on_module(step) ? pln_shim_verify_module(unit, &compiler->failure)
                                : pln_engine_verify(NULL, unit, &compiler->failure)))
        return true;
    pln_error_prepend(&compiler->failure, "after '%s', ", pln_step_name(step));
    return false;
}

pln_outcome pln_run_host_pass(void *unit, void *data)
{
    const pln_planned *planned = data;
    pln_llvm_compiler *compiler = planned->compiler;
    const pln_gate *gate = pln_step_gate(planned->step);
    if ((gate && !gate->is_open(unit, gate->data)) ||
        (planned->is_skippable && !pln_may_optimize(compiler)))
        return PLN_UNCHANGED;
    pln_outcome outcome =
        pln_run_step(compiler->host_runner, planned->host_step, unit, &compiler->failure);
    if (outcome == PLN_SKIP_UNIT)
        pln_error_set(&compiler->failure, PLN_ERROR_RUN,
                      "'%s' asks to skip the rest of a unit, which LLVM cannot do",
                      pln_step_name(planned->step));
    if (outcome == PLN_UNCHANGED ||
        (outcome == PLN_CHANGED && is_still_valid(compiler, planned->step, unit)))
        return outcome;
    size_t size;
    if (!pln_is_on_module(planned->step))
        pln_error_prepend(&compiler->failure, "in function '%s': ", LLVMGetValueName2(unit, &size));
    return PLN_FAILED;
}
