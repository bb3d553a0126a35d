/* Making and freeing a runner, and reading it. */
#include "run/state.h"

#include <string.h>

static pln_status copy_unit_types(pln_runner *runner, pln_error *error)
{
    pln_runner_config *config = &runner->config;
    if (!config->type_count)
        return PLN_OK;
    pln_unit_type *types = pln_arena_allocate(&runner->arena, config->type_count * sizeof *types);
    if (!types)
        return pln_error_no_memory(error);
    memset(types, 0, config->type_count * sizeof *types);
    const size_t stride = config->type_size ? config->type_size : sizeof *types;
    for (size_t i = 0; i < config->type_count; i++)
        memcpy(&types[i], (const char *)config->types + i * stride,
               stride < sizeof *types ? stride : sizeof *types);
    config->types = types;
    return PLN_OK;
}

static pln_status construct_steps(const pln_runner *runner, pln_error *error)
{
    const pln_registry *registry = runner->pipeline->registry;
    for (pln_call *call = runner->root + 1; call != runner->root->end; call++) {
        if (!call->run)
            continue;
        const pln_binding binding = pln_implementation(registry, call->step->pass);
        pln_error why;
        why.message[0] = '\0';
        const pln_status status =
            binding.create ? binding.create(call->step, call->data, &call->state, &why) : PLN_OK;
        if (status != PLN_OK)
            return pln_error_set(error, status, "cannot construct '%s'%s%s", call->step->pass->name,
                                 *why.message ? ": " : "", why.message);
        call->destroy = binding.destroy;
    }
    return PLN_OK;
}

pln_runner *pln_runner_new(const pln_pipeline *pipeline, const pln_runner_config *config,
                           pln_error *error)
{
    if (!pipeline)
        return NULL;
    const pln_allocator *allocator = pln_registry_allocator(pipeline->registry);
    pln_runner *runner = pln_allocate(allocator, sizeof *runner);
    if (!runner) {
        pln_error_no_memory(error);
        return NULL;
    }
    memset(runner, 0, offsetof(pln_runner, frames) + sizeof(pln_frame));
    runner->top = runner->frames;
    runner->pipeline = pipeline;
    runner->allocator = runner->arena.allocator = allocator;
    pln_copy_sized(&runner->config, sizeof runner->config, config);
    if (copy_unit_types(runner, error) || pln_plan_run(runner, error) ||
        construct_steps(runner, error)) {
        pln_runner_free(runner);
        return NULL;
    }
    return runner;
}

void pln_runner_free(pln_runner *runner)
{
    if (!runner)
        return;
    pln_runner_reset(runner);
    while (runner->client_count) {
        const pln_instrument *client = &runner->clients[--runner->client_count];
        if (client->destroy)
            client->destroy(client->data);
    }
    if (runner->root)
        for (const pln_call *call = runner->root->end; --call != runner->root;)
            if (call->destroy)
                call->destroy(call->state, call->data);
    pln_call_graph_free(runner);
    pln_release(runner->allocator, runner->clients);
    pln_release(runner->allocator, runner->cache.buckets);
    pln_arena_free(&runner->arena);
    pln_release(runner->allocator, runner);
}

const pln_pipeline *pln_runner_pipeline(const pln_runner *runner)
{
    return runner->pipeline;
}

void *pln_runner_context(const pln_runner *runner)
{
    return runner->config.context;
}

const pln_unit_type *pln_runner_type(const pln_runner *runner, const pln_kind *kind)
{
    static const pln_unit_type undescribed = {0};
    for (size_t i = 0; i < runner->config.type_count; i++)
        if (runner->config.types[i].kind == kind)
            return &runner->config.types[i];
    return &undescribed;
}

const char *pln_runner_unit_name(const pln_runner *runner, const pln_kind *kind, void *unit)
{
    const pln_unit_type *type = pln_runner_type(runner, kind);
    const char *name = type->name && unit ? type->name(unit, runner->config.context) : NULL;
    return name ? name : "";
}

bool pln_runner_dropped(const pln_runner *runner, const pln_step *step)
{
    const pln_call *call = pln_call_of(runner, step);
    return call && call->dropped;
}

pln_runner *pln_call_runner(const pln_call *call)
{
    return call->runner;
}

const pln_step *pln_call_step(const pln_call *call)
{
    return call->step;
}

const pln_kind *pln_call_kind(const pln_call *call)
{
    return call->runner->top->kind;
}

void *pln_call_context(const pln_call *call)
{
    return call->runner->config.context;
}

void *pln_call_state(const pln_call *call)
{
    return call->state;
}

void *pln_call_data(const pln_call *call)
{
    return call->data;
}

void *pln_call_arg(const pln_call *call)
{
    return call->step->detail->arg;
}
