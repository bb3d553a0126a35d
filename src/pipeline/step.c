/* Reading one step. */
#include "pipeline/step.h"

#include <string.h>

const pln_detail pln_no_detail = {.rounds = 1};

const pln_pass *pln_step_pass(const pln_step *step)
{
    return step->pass;
}

const char *pln_step_name(const pln_step *step)
{
    return step->pass->name;
}

bool pln_step_answers_to(const pln_step *step, const char *name)
{
    const pln_detail *detail = step->detail;
    return strcmp(step->pass->name, name) == 0 ||
           (detail->label && strcmp(detail->label, name) == 0) ||
           (detail->requested && strcmp(detail->requested->name, name) == 0);
}

size_t pln_step_index(const pln_step *step)
{
    return step->index;
}

size_t pln_step_span(const pln_step *step)
{
    return step->span;
}

const char *pln_step_label(const pln_step *step)
{
    return step->detail->label;
}

const char *pln_step_params(const pln_step *step)
{
    return step->detail->params;
}

void *pln_step_arg(const pln_step *step)
{
    return step->detail->arg;
}

const char *pln_step_stage(const pln_step *step)
{
    return step->scope->stage;
}

const pln_gate *pln_step_gate(const pln_step *step)
{
    return step->detail->gate;
}

const pln_step *pln_step_if_changed(const pln_step *step)
{
    return step->detail->source && !step->removal ? step - step->detail->source : NULL;
}

const pln_analysis *pln_step_analysis(const pln_step *step)
{
    return step->detail->analysis;
}

size_t pln_step_rounds(const pln_step *step)
{
    return step->detail->rounds;
}

unsigned pln_pass_marks(const pln_pass *pass)
{
    return (pass->optional ? PLN_IS_OPTIONAL : 0U) | (pass->cleanup ? PLN_IS_CLEANUP : 0U) |
           (pass->outside_cuts ? PLN_IS_OUTSIDE_CUTS : 0U);
}

unsigned pln_step_marks(const pln_step *step)
{
    unsigned marks = step->marks | pln_pass_marks(step->pass);
    return marks & PLN_IS_CLEANUP ? marks | PLN_IS_OUTSIDE_CUTS : marks;
}

bool pln_step_is(const pln_step *step, pln_mark mark)
{
    return (pln_step_marks(step) & mark) != 0;
}

pln_history pln_step_history(const pln_step *step)
{
    const pln_detail *detail = step->detail;
    pln_removal removal = step->removal ? *step->removal : (pln_removal){PLN_KEPT};
    return (pln_history){step->scope->origin,    detail->anchor, detail->requested,
                         detail->substituted_by, removal.fate,   removal.by,
                         removal.cause};
}
