/* Running a step by its name. Each name is searched for once. */
#include "registry/registry.h"
#include "run/state.h"

#include <string.h>

typedef struct named_step {
    pln_hashed hashed;
    const pln_step *step; /* it may be a removed one */
} named_step;

/* Removed steps are counted after those that are there. NULL, and an error, if there is none. */
static const pln_step *search_named(const pln_pipeline *pipeline, const char *ref, pln_error *error)
{
    pln_ref wanted;
    if (pln_read_ref(pipeline->registry, ref, &wanted, error))
        return NULL;
    const pln_step *step = pln_find_step(&pipeline->nodes, &wanted);
    if (step || (step = pln_find_step(&pipeline->removed, &wanted)))
        return step;
    pln_nearest nearest = {ref};
    for (size_t i = 0; i < pipeline->nodes.count; i++)
        pln_nearest_offer(&nearest, pln_step_title(&pipeline->nodes.items[i]));
    pln_error_set(error, PLN_ERROR_NAME, "the pipeline has no step '%s' to run", ref);
    pln_error_suggest(error, &nearest, "");
    return NULL;
}

pln_outcome pln_run_named(pln_runner *runner, const char *ref, void *unit, pln_error *error)
{
    pln_error why;
    const size_t size = strlen(ref);
    named_step *named = pln_table_find(&runner->named, ref, size);
    if (!named) {
        const pln_step *step = search_named(runner->pipeline, ref, &why);
        if (step &&
            !(named = pln_table_intern(&runner->named, &runner->arena, ref, size, sizeof *named)))
            pln_error_no_memory(&why);
        if (!named)
            return pln_refuse_run(runner, why.status, why.message, error);
        named->step = step;
    }
    if (!named->step->removal)
        return pln_run_step(runner, named->step, unit, error);
    /* A cut is about the order of the list, which a pass that needs a helper knows nothing of. */
    if (named->step->removal->fate < PLN_BEFORE_START || runner->top == runner->frames)
        return PLN_UNCHANGED;
    pln_error_set(&why, PLN_ERROR_CUT, "it runs '%s', which is cut; mark that step outside-cuts",
                  ref);
    return pln_refuse_run(runner, why.status, why.message, error);
}
