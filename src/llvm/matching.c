/* LLVM configures its pass objects, and two of one name may differ: x86's first `greedy` allocates
   only tile registers. So each slot must get the very object that it was made for. */
#include "llvm/layer.h"

#include <string.h>

/* The pass that LLVM's list would have here, or NULL if the step is no slot of such a list. */
static const pln_pass *asked_for(const pln_step *step)
{
    pln_history history = pln_step_history(step);
    if (pln_step_is(step, PLN_IS_INSERTED) || pln_step_is(step, PLN_IS_WRAPPER) ||
        history.added_by.author == PLN_BY_PLUGIN || history.fate == PLN_OFF ||
        (history.fate == PLN_DISABLED && history.removed_by.author <= PLN_BY_TARGET))
        return NULL;
    bool is_edited = history.requested && history.substituted_by.author > PLN_BY_TARGET;
    return is_edited ? history.requested : pln_step_pass(step);
}

static size_t next_listed(const pln_layer *layer, const char *name, size_t from)
{
    for (size_t i = from; i < layer->listed_count; i++)
        if (strcmp(layer->listed[i].pass->name, name) == 0)
            return i;
    return PLN_NOT_LISTED;
}

/* `next` is indexed by the first object of each name. It holds where to look for the next one,
   which is PLN_NOT_LISTED once there have been too many slots. */
static size_t claim(const pln_layer *layer, const pln_step *step, size_t *next)
{
    const pln_pass *pass = asked_for(step);
    size_t first = pass ? next_listed(layer, pass->name, 0) : PLN_NOT_LISTED;
    if (first == PLN_NOT_LISTED)
        return PLN_NOT_LISTED;
    size_t found = next_listed(layer, pass->name, next[first]);
    next[first] = found == PLN_NOT_LISTED ? PLN_NOT_LISTED : found + 1;
    return pass == pln_step_pass(step) ? found : PLN_NOT_LISTED;
}

pln_status pln_match_listed(const pln_layer *layer, const pln_pipeline *pipeline, size_t *listed,
                            pln_error *error)
{
    const pln_allocator *allocator = pln_registry_allocator(pln_pipeline_registry(pipeline));
    size_t *next = pln_allocate(allocator, (layer->listed_count + 1) * sizeof *next);
    if (!next)
        return pln_error_no_memory(error);
    memset(next, 0, layer->listed_count * sizeof *next);

    size_t count = pln_pipeline_count(pipeline), removed = 0;
    for (size_t i = 0; i <= count; i++) {
        for (; removed < pln_pipeline_removed_count(pipeline) &&
               pln_step_index(pln_pipeline_removed(pipeline, removed)) <= i;
             removed++)
            claim(layer, pln_pipeline_removed(pipeline, removed), next);
        if (i < count)
            listed[i] = claim(layer, pln_pipeline_step(pipeline, i), next);
    }
    for (size_t i = 0; i < count; i++) {
        if (listed[i] == PLN_NOT_LISTED)
            continue;
        const char *name = layer->listed[listed[i]].pass->name;
        size_t after_last = next[next_listed(layer, name, 0)];
        if (after_last == PLN_NOT_LISTED || next_listed(layer, name, after_last) != PLN_NOT_LISTED)
            listed[i] = PLN_NOT_LISTED;
    }
    pln_release(allocator, next);
    return PLN_OK;
}
