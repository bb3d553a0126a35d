/* Flattens a pipeline into the passes to give LLVM, and refuses what LLVM cannot run. */
#include "llvm/compiler.h"

typedef struct planner {
    pln_llvm_compiler *compiler;
    const size_t *listed;  /* by step */
    const bool *skippable; /* by node */
    pln_error *error;
} planner;

pln_status pln_refuse_step(const pln_step *step, const char *reason, pln_error *error)
{
    return pln_error_set(error, PLN_ERROR_CHECK, "LLVM's pass manager cannot run '%s': %s",
                         pln_step_name(step), reason);
}

static pln_status check_node(const pln_llvm_compiler *compiler, const pln_step *node,
                             pln_error *error)
{
    const pln_pass *pass = pln_step_pass(node);
    bool is_host_pass = pln_is_host_pass(compiler, node);
    if (pass->shape == PLN_SHAPE_UNTIL_STABLE || pln_step_if_changed(node))
        return pln_refuse_step(node, "its order of passes does not depend on what they change",
                               error);
    if (pln_step_gate(node) && !is_host_pass)
        return pln_refuse_step(node, "only a C function can have a gate", error);
    if (is_host_pass && pass->unit && pass->unit != &pln_module && pass->unit != &pln_function &&
        pass->unit != &pln_machine_function)
        return pln_refuse_step(node, "a C function runs on a module or on a function", error);
    if (pass == &pln_pass_ir_passes && node != compiler->middle_end)
        return pln_refuse_step(node, "it must be the first step", error);
    if ((pass->provides & PLN_EMITTED) && compiler->layer->stops_early)
        return pln_refuse_step(node, "a pipeline that stops early must end in 'mir-printer'",
                               error);
    return PLN_OK;
}

/* Only counts the passes while the compiler has no plan to fill. */
static pln_status plan_nodes(const planner *p, size_t index, size_t end)
{
    pln_llvm_compiler *compiler = p->compiler;
    pln_status status = PLN_OK;
    for (; index < end && status == PLN_OK; index++) {
        const pln_step *node = pln_pipeline_node(compiler->pipeline, index);
        size_t span = pln_step_span(node);
        status = check_node(compiler, node, p->error);
        for (size_t round = 0; span > 0 && round < pln_step_rounds(node) && !status; round++) {
            size_t before = compiler->plan_count;
            status = plan_nodes(p, index + 1, index + 1 + span);
            if (compiler->plan_count == before)
                break;
        }
        if (pln_step_pass(node)->shape == PLN_SHAPE_PASS && node != compiler->middle_end) {
            if (compiler->plan)
                compiler->plan[compiler->plan_count] =
                    (pln_planned){compiler, node, p->listed[pln_step_index(node)],
                                  .works_on = pln_works_on(pln_step_name(node)),
                                  .is_skippable = p->skippable[index]};
            if (++compiler->plan_count > PLN_MAX_STEPS)
                return pln_error_set(p->error, PLN_ERROR_LIMIT,
                                     "with its repeats written out, the pipeline has more than %d "
                                     "passes",
                                     PLN_MAX_STEPS);
        }
        index += span;
    }
    return status;
}

static pln_status plan_all(const planner *p)
{
    pln_llvm_compiler *compiler = p->compiler;
    size_t node_count = pln_pipeline_node_count(compiler->pipeline);
    pln_status status = plan_nodes(p, 0, node_count);
    if (status != PLN_OK)
        return status;
    compiler->plan =
        pln_allocate(compiler->allocator, (compiler->plan_count + 1) * sizeof *compiler->plan);
    compiler->plan_count = 0;
    return compiler->plan ? plan_nodes(p, 0, node_count) : pln_error_no_memory(p->error);
}

pln_status pln_make_plan(pln_llvm_compiler *compiler, pln_error *error)
{
    const pln_pipeline *pipeline = compiler->pipeline;
    const pln_step *first = pln_pipeline_node(pipeline, 0);
    if (first && pln_step_pass(first) == &pln_pass_ir_passes)
        compiler->middle_end = first;

    size_t node_count = pln_pipeline_node_count(pipeline);
    size_t *listed =
        pln_allocate(compiler->allocator, (node_count + 1) * (sizeof *listed + sizeof(bool)));
    if (!listed)
        return pln_error_no_memory(error);
    bool *skippable = (bool *)(listed + node_count);
    pln_status status = pln_match_listed(compiler->layer, pipeline, listed, error);
    if (status == PLN_OK)
        status = pln_pipeline_skippable(pipeline, skippable, error);
    if (status == PLN_OK)
        status = plan_all(&(const planner){compiler, listed, skippable, error});
    pln_release(compiler->allocator, listed);
    return status;
}

static const char *form_name(pln_properties missing)
{
    return missing & PLN_MACHINE_CODE ? "machine code for each function"
           : missing & PLN_SSA        ? "machine code in SSA form"
           : missing & PLN_NO_PHIS    ? "machine code without PHIs"
                                      : "machine code without virtual registers";
}

pln_status pln_check_input(const pln_llvm_compiler *compiler, bool is_mir,
                           pln_properties properties, pln_error *error)
{
    if (is_mir && (compiler->middle_end || !compiler->layer->takes_mir))
        return pln_error_set(error, PLN_ERROR_USAGE,
                             "MIR needs a pipeline that starts where it was written: use "
                             "-start-after, -start-before or -run-pass");
    if (!compiler->layer->takes_mir)
        return PLN_OK;
    for (size_t i = 0; i < compiler->plan_count; i++) {
        const pln_step *step = compiler->plan[i].step;
        const pln_pass *pass = pln_step_pass(step);
        pln_properties needs = pass == &pln_pass_finalize_isel ? PLN_MACHINE_CODE : pass->needs;
        pln_properties missing =
            needs & ~properties & (PLN_MACHINE_CODE | PLN_SSA | PLN_NO_PHIS | PLN_NO_VREGS);
        if (missing)
            return pln_error_set(
                error, PLN_ERROR_CHECK, "'%s' needs %s, %s", pass->name, form_name(missing),
                is_mir ? "which this MIR does not have" : "but the input is IR: give it MIR");
        properties |= pass->provides;
    }
    return PLN_OK;
}
