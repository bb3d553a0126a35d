/* Finding the passes that order constraints name. */
#include "pipeline/step.h"

/* One of 64 bits for each ID, to spare most steps a look-up. */
static uint64_t ordered_bit(const pln_pass *pass)
{
    return (uint64_t)1 << (((uint64_t)(uintptr_t)pass * 0x9E3779B97F4A7C15U) >> 58);
}

pln_whereabouts *pln_whereabouts_of(const pln_table *table, const pln_pass *pass)
{
    const void *id = pass;
    return pln_table_find(table, &id, sizeof id);
}

pln_status pln_locate_ordered(const pln_steps *steps, const pln_step *first, const pln_step *end,
                              pln_table *table, pln_arena *arena)
{
    uint64_t named = 0;
    for (const pln_step *step = first; step < end; step++)
        for (const pln_order *order = step->pass->order; order && order->other; order++) {
            const void *id = order->other;
            if (!pln_table_intern(table, arena, &id, sizeof id, sizeof(pln_whereabouts)))
                return PLN_ERROR_MEMORY;
            named |= ordered_bit(order->other);
        }
    for (size_t i = 0; i < steps->count && named; i++) {
        const pln_step *step = &steps->items[i];
        pln_whereabouts *found =
            named & ordered_bit(step->pass) ? pln_whereabouts_of(table, step->pass) : NULL;
        if (!found || step->removal || (step->marks & PLN_IS_WRAPPER))
            continue;
        if (!found->first)
            found->first = step;
        found->last = step;
    }
    return PLN_OK;
}
