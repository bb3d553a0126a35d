/* Turning a pipeline into the nodes that one host runs. */
#include "run/state.h"

const char *pln_kind_noun(const pln_kind *kind)
{
    return kind ? kind->group.name : "unit";
}

pln_call *pln_call_of(const pln_runner *runner, const pln_step *step)
{
    const size_t index = step ? pln_pipeline_node_index(runner->pipeline, step) : 0;
    return step && pln_pipeline_node(runner->pipeline, index) == step ? runner->root + 1 + index
                                                                      : NULL;
}

/* The kind that the pipeline's top level runs on. If it names none, the host's largest. */
static const pln_kind *top_kind(const pln_runner *runner)
{
    const pln_kind *kind = runner->pipeline->top;
    if (kind || runner->config.unit || !runner->config.type_count)
        return kind ? kind : runner->config.unit;
    for (kind = runner->config.types[0].kind; kind && pln_runner_type(runner, kind)->each;)
        kind = kind->group.unit;
    return kind;
}

static pln_run_fn *built_in_run(const pln_pass *pass)
{
    return pass == &pln_require ? pln_run_require
                                : (pass == &pln_invalidate ? pln_run_invalidate : NULL);
}

static void read_node(pln_runner *runner, pln_call *call, const pln_step *step)
{
    const pln_pass *pass = step->pass;
    pln_call *parent = call - 1;
    while (parent->parent && parent->end <= call)
        parent = parent->parent;
    *call = (pln_call){
        .runner = runner,
        .step = step,
        .parent = parent,
        .end = call + 1 + step->span,
        .gate = step->detail->gate,
        .rounds = step->detail->rounds,
        .shape = pass->shape,
        .cleanup = parent->cleanup || pln_step_is(step, PLN_IS_CLEANUP),
        .dropped = true,
    };
    if (pass->shape != PLN_SHAPE_PASS)
        return;
    const pln_binding binding = pln_implementation(runner->pipeline->registry, pass);
    call->run = binding.run ? binding.run : built_in_run(pass);
    call->data = binding.data;
}

static pln_status read_nodes(pln_runner *runner, pln_error *error)
{
    const size_t count = runner->pipeline->nodes.count;
    bool *skippable = pln_allocate(runner->allocator, 2 * count + 1);
    pln_call *root =
        skippable ? pln_arena_allocate(&runner->arena, (count + 1) * sizeof *root) : NULL;
    const pln_status status =
        root ? pln_find_skippable(runner->pipeline, skippable, skippable + count, error)
             : pln_error_no_memory(error);
    if (root && status == PLN_OK) {
        *root = (pln_call){.runner = runner, .end = root + 1 + count};
        for (size_t i = 0; i < count; i++) {
            read_node(runner, root + 1 + i, &runner->pipeline->nodes.items[i]);
            root[1 + i].skippable = skippable[i];
            root[1 + i].idle = skippable[count + i];
        }
        runner->root = root;
    }
    pln_release(runner->allocator, skippable);
    return status;
}

/* ---- Units ---- */

static pln_status refuse_unit(const pln_call *call, const pln_kind *needed, pln_error *error)
{
    return pln_error_set(error, PLN_ERROR_CHECK,
                         "%s'%s' needs a %s, but the host gives the runner one %s at a time",
                         call->gate ? "the gated step " : "", call->step->pass->name,
                         pln_kind_noun(needed), pln_kind_noun(call->kind));
}

static pln_status find_enumerator(const pln_runner *runner, pln_call *group, const pln_kind *kind,
                                  pln_error *error)
{
    const pln_unit_type *type = pln_runner_type(runner, kind);
    const bool also = kind->also_inside && kind->also_inside == group->kind;
    if (!also && kind->group.unit != group->kind)
        return refuse_unit(group, kind->group.unit, error);
    group->each = also ? type->each_also : type->each;
    if (!group->each)
        return pln_error_set(error, PLN_ERROR_MISSING,
                             "the pipeline visits each %s of a %s, but the runner's config has no "
                             "`%s` for that kind, and no `unit` that says the host gives one",
                             kind->group.name, pln_kind_noun(group->kind),
                             also ? "each_also" : "each");
    if (group->each == pln_each_scc &&
        !(runner->config.callees && pln_runner_type(runner, &pln_function)->each))
        return pln_error_set(error, PLN_ERROR_MISSING,
                             "pln_each_scc needs `callees`, and an `each` for functions");
    return PLN_OK;
}

/* Decides which kind of unit a node is given. `written` is the kind that the pipeline has there,
   which is larger if the host feeds small units. */
static pln_status place_node(const pln_runner *runner, pln_call *call, const pln_kind *top,
                             pln_error *error)
{
    const pln_call *around = call->parent;
    while (around->parent && around->shape != PLN_SHAPE_EACH)
        around = around->parent;
    const pln_kind *written = around->parent ? (const pln_kind *)around->step->pass : top;
    call->kind = around->each ? written : around->kind;
    if (call->dropped)
        return PLN_OK;

    const pln_pass *pass = call->step->pass;
    if (written != call->kind && (call->gate || (call->run && pass->unit)))
        return refuse_unit(call, written, error);
    if (call->shape != PLN_SHAPE_EACH)
        return PLN_OK;
    const pln_kind *kind = (const pln_kind *)pass;
    call->eager = pln_param_flag(call->step->detail->params, "eager-inv", false);
    if (kind == call->kind || pln_kind_encloses(kind, call->kind))
        return PLN_OK;
    return find_enumerator(runner, call, kind, error);
}

static pln_status place_nodes(const pln_runner *runner, pln_error *error)
{
    const pln_kind *top = top_kind(runner), *fed = runner->config.unit ? runner->config.unit : top;
    if (fed != top && !pln_kind_encloses(top, fed))
        return pln_error_set(error, PLN_ERROR_CHECK,
                             "the pipeline runs on a %s, but the host gives the runner a %s",
                             pln_kind_noun(top), pln_kind_noun(fed));
    runner->root->kind = fed;
    pln_status status = PLN_OK;
    for (pln_call *call = runner->root + 1; call != runner->root->end && !status; call++)
        status = place_node(runner, call, top, error);
    return status;
}

/* ---- The fast path ---- */

/* Backwards, so that a pass's watchers and its successor are known when it is reached. */
static void link_nodes(const pln_runner *runner)
{
    for (pln_call *call = runner->root->end - 1; call != runner->root; call--) {
        pln_call *watched = pln_call_of(runner, pln_step_if_changed(call->step));
        if (watched) {
            watched->is_watched = true;
            call->watched = watched;
            for (call->scope = call->parent; call->scope >= watched;)
                call->scope = call->scope->parent;
        }
        if (!call->run || call->gate || call->watched || call->is_watched || call->cleanup)
            continue;
        pln_call *next = call + 1;
        call->plain_end = next != call->parent->end && next->plain_end ? next->plain_end : next;
    }
}

pln_status pln_plan_run(pln_runner *runner, pln_error *error)
{
    pln_status status = pln_pipeline_check_runnable(runner->pipeline, error);
    if (status || (status = read_nodes(runner, error)) ||
        (status = pln_drop_nodes(runner, error)) || (status = place_nodes(runner, error)))
        return status;
    link_nodes(runner);
    return PLN_OK;
}
