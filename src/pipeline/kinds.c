/* Which kinds of unit fit into which. */
#include "pipeline/step.h"

int pln_kind_distance(const pln_kind *outer, const pln_kind *inner)
{
    for (int distance = 0; inner && distance <= PLN_MAX_DEPTH; distance++) {
        if (inner == outer)
            return distance;
        inner = inner->also_inside == outer ? outer : inner->group.unit;
    }
    return -1;
}

const pln_kind *pln_pass_kind(const pln_pass *pass)
{
    return pass->shape == PLN_SHAPE_EACH ? (const pln_kind *)pass : pass->unit;
}
