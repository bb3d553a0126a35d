/* Reading a built pipeline. */
#include "pipeline/step.h"
#include "registry/registry.h"

void pln_pipeline_free(pln_pipeline *pipeline)
{
    if (pipeline)
        pln_arena_free(&pipeline->arena);
}

const pln_registry *pln_pipeline_registry(const pln_pipeline *pipeline)
{
    return pipeline->registry;
}

const pln_kind *pln_pipeline_unit(const pln_pipeline *pipeline)
{
    return pipeline->unit;
}

void *pln_pipeline_attached(const pln_pipeline *pipeline, const void *key)
{
    return pln_find_attached(pipeline, key);
}

pln_status pln_pipeline_check_runnable(const pln_pipeline *pipeline, pln_error *error)
{
    if (pipeline->unrunnable)
        return pln_error_set(error, PLN_ERROR_CUT, "%s", pipeline->unrunnable);
    return PLN_OK;
}

size_t pln_pipeline_count(const pln_pipeline *pipeline)
{
    return pipeline->count;
}

const pln_step *pln_pipeline_step(const pln_pipeline *pipeline, size_t index)
{
    return index < pipeline->count ? &pipeline->nodes.items[pipeline->list[index]] : NULL;
}

const pln_step *pln_find_step(const pln_steps *steps, pln_ref *ref)
{
    for (size_t i = 0; i < steps->count; i++)
        if (pln_step_answers_to(&steps->items[i], ref->name) && ref->instance-- == 0)
            return &steps->items[i];
    return NULL;
}

const pln_step *pln_pipeline_find(const pln_pipeline *pipeline, const char *ref)
{
    pln_ref wanted;
    if (pln_read_ref(pipeline->registry, ref, &wanted, NULL) != PLN_OK)
        return NULL;
    return pln_find_step(&pipeline->nodes, &wanted);
}

size_t pln_pipeline_node_count(const pln_pipeline *pipeline)
{
    return pipeline->nodes.count;
}

const pln_step *pln_pipeline_node(const pln_pipeline *pipeline, size_t index)
{
    return index < pipeline->nodes.count ? &pipeline->nodes.items[index] : NULL;
}

size_t pln_pipeline_node_index(const pln_pipeline *pipeline, const pln_step *step)
{
    return (size_t)(step - pipeline->nodes.items);
}

size_t pln_pipeline_removed_count(const pln_pipeline *pipeline)
{
    return pipeline->removed.count;
}

const pln_step *pln_pipeline_removed(const pln_pipeline *pipeline, size_t index)
{
    return index < pipeline->removed.count ? &pipeline->removed.items[index] : NULL;
}
