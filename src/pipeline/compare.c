/* Comparing a pipeline with another, or with a list of names. */
#include "pipeline/step.h"

#include <string.h>

static bool same_text(const char *a, const char *b)
{
    return a && b ? strcmp(a, b) == 0 : a == b;
}

static bool same_gate(const pln_gate *a, const pln_gate *b)
{
    return a == b || (a && b && a->name && same_text(a->name, b->name));
}

static bool same_step(const pln_step *a, const pln_step *b)
{
    const unsigned history = PLN_IS_INSERTED | PLN_IS_INFERRED;
    const pln_detail *x = a->detail;
    const pln_detail *y = b->detail;
    return same_text(a->pass->name, b->pass->name) && a->pass->shape == b->pass->shape &&
           a->span == b->span && ((pln_step_marks(a) ^ pln_step_marks(b)) & ~history) == 0 &&
           same_text(x->label, y->label) && same_text(x->params, y->params) && x->arg == y->arg &&
           same_gate(x->gate, y->gate) && x->source == y->source;
}

bool pln_pipeline_equal(const pln_pipeline *a, const pln_pipeline *b)
{
    if (a->nodes.count != b->nodes.count)
        return false;
    for (size_t i = 0; i < a->nodes.count; i++)
        if (!same_step(&a->nodes.items[i], &b->nodes.items[i]))
            return false;
    return true;
}

/* A place in the list of names, and one in the pipeline. */
typedef struct match_place {
    const char *name;
    size_t size;
    size_t index;
} match_place;

static void match_next_name(match_place *place)
{
    static const char separators[] = " \t\r\n,";
    place->name += place->size;
    place->name += strspn(place->name, separators);
    place->size = strcspn(place->name, separators);
}

static bool match_name_is(const match_place *place, const char *name)
{
    return strlen(name) == place->size && memcmp(name, place->name, place->size) == 0;
}

static void match_describe(const pln_pipeline *pipeline, match_place place, bool searched,
                           pln_error *difference)
{
    const pln_step *step = pln_pipeline_step(pipeline, place.index);
    pln_error_set(difference, PLN_ERROR_CHECK, "%s step %lu: expected ", searched ? "from" : "at",
                  (unsigned long)place.index);
    if (place.size > 0)
        pln_error_append(difference, "'%.*s'", (int)place.size, place.name);
    else
        pln_error_append(difference, "the end");
    if (searched)
        pln_error_append(difference, ", which does not follow");
    else if (step)
        pln_error_append(difference, ", found '%s'", step->pass->name);
    else
        pln_error_append(difference, ", found the end");
    size_t first = place.index > 3 ? place.index - 3 : 0;
    pln_error_append(difference, "\nthe pipeline has:%s", first > 0 ? " ..." : "");
    for (size_t i = first; i < pipeline->count && i <= place.index + 3; i++)
        pln_error_append(difference, i == place.index ? " [%s]" : " %s",
                         pln_pipeline_step(pipeline, i)->pass->name);
    if (place.index + 4 < pipeline->count)
        pln_error_append(difference, " ...");
}

bool pln_pipeline_matches(const pln_pipeline *pipeline, const char *names, pln_error *difference)
{
    match_place place = {names};
    match_next_name(&place);
    match_place resume = {0};     /* where to try again, one step on, after the last "..." */
    match_place furthest = place; /* the mismatch that got through the most names */
    for (;;) {
        const pln_step *step = pln_pipeline_step(pipeline, place.index);
        if (!step && place.size == 0)
            return true;
        if (match_name_is(&place, "...")) {
            match_next_name(&place);
            resume = place;
        } else if (step && match_name_is(&place, step->pass->name)) {
            match_next_name(&place);
            place.index++;
        } else if (resume.name && resume.index < pipeline->count) {
            resume.index++;
            place = resume;
        } else {
            match_describe(pipeline, furthest, furthest.name == resume.name, difference);
            return false;
        }
        if (place.name > furthest.name)
            furthest = place;
    }
}
