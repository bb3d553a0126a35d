/* Checks the properties and order constraints of the edited list. */
#include "builder/builder.h"

typedef struct property_flow {
    pln_properties holding;
    pln_properties provided;  /* for certain, since the enclosing group began */
    pln_properties inherited; /* needed from before it began */
} property_flow;

typedef struct checker {
    pln_builder *builder;
    const pln_step *first, *end;
    const pln_step *round_end; /* while checking a second round: where the first ended */
    bool has_order;
} checker;

static bool check_breaks(const pln_step *step, pln_properties property)
{
    return !step->removal && (step->pass->breaks & ~step->pass->provides & property);
}

static void check_append_provider(const checker *c, const pln_step *step, pln_properties property)
{
    pln_error *error = &c->builder->error;
    for (const pln_step *later = step + 1; later < c->end; later++)
        if (!later->removal && (later->pass->provides & property)) {
            pln_error_append(error, "'%s' provides it only later", later->pass->name);
            return;
        }
    for (const pln_step *other = c->first; other < c->end; other++)
        if (other != step && (other->pass->provides & property)) {
            pln_error_append(error, "'%s' would provide it ", other->pass->name);
            pln_error_append(error, other->removal ? "but is " : "if it ran again");
            if (other->removal)
                pln_append_removal(error, other->removal);
            return;
        }
    const pln_registry *registry = c->builder->registry;
    for (const pln_entry *entry = NULL; (entry = pln_registry_next(registry, PLN_PASSES, entry));)
        if (((const pln_pass *)entry->item)->provides & property) {
            pln_error_append(error, "'%s' would provide it", entry->name);
            return;
        }
    pln_error_append(error, "no pass provides it");
}

static void check_refuse_need(const checker *c, const pln_step *step, pln_properties missing)
{
    pln_error *error = &c->builder->error;
    pln_properties property = missing & (~missing + 1);
    pln_error_set(error, PLN_ERROR_CHECK, "'%s' needs ", step->pass->name);
    pln_append_property(error, c->builder->registry, property);
    pln_error_append(error, ", but ");
    for (const pln_step *earlier = c->round_end ? c->round_end : step; earlier-- > c->first;) {
        if (check_breaks(earlier, property)) {
            pln_error_append(error, "'%s' broke it%s", earlier->pass->name,
                             c->round_end ? " in the round before" : "");
        } else if (!earlier->removal && (earlier->pass->provides & property)) {
            pln_error_append(error, "'%s' provides it only when a gate is open",
                             earlier->pass->name);
        } else if (earlier->removal && (earlier->pass->provides & property)) {
            pln_error_append(error, "'%s', which would provide it, is ", earlier->pass->name);
            pln_append_removal(error, earlier->removal);
            return;
        } else {
            if (earlier == c->first)
                break;
            continue;
        }
        pln_error_append(error, " and ");
        break;
    }
    check_append_provider(c, step, property);
}

static void check_steps(checker *c, const pln_step *step, const pln_step *end, property_flow *flow);

static void check_members(checker *c, const pln_step *group, property_flow *flow)
{
    property_flow inner = {flow->holding};
    check_steps(c, group + 1, PLN_SIBLING(group), &inner);
    /* Only a second round that is bound to fail is walked, or nested repeats would take ages. */
    if (group->detail->rounds > 1 && (inner.inherited & ~inner.holding) &&
        !pln_failed(c->builder)) {
        c->round_end = PLN_SIBLING(group);
        check_steps(c, group + 1, PLN_SIBLING(group), &inner);
    }
    flow->holding = inner.holding;
    flow->inherited |= inner.inherited & ~flow->provided;
    flow->provided |= inner.provided;
}

static void check_steps(checker *c, const pln_step *step, const pln_step *end, property_flow *flow)
{
    property_flow now = *flow;
    for (; step < end; step++) {
        const pln_pass *pass = step->pass;
        if (step->removal)
            continue;
        c->has_order |= pass->order != NULL;
        if (!(pass->needs | pass->provides | pass->breaks | step->span))
            continue;
        if (pass->needs & ~now.holding) {
            check_refuse_need(c, step, pass->needs & ~now.holding);
            return;
        }
        now.inherited |= pass->needs & ~now.provided;
        property_flow after = now;
        if (step->span > 0) {
            check_members(c, step, &after);
            if (pln_failed(c->builder))
                return;
        }
        after.holding = (after.holding & ~pass->breaks) | pass->provides;
        after.provided |= pass->provides;
        if (pln_is_gated(step)) {
            after.holding &= now.holding;
            after.provided = now.provided;
        }
        now = after;
        step += step->span;
    }
    *flow = now;
}

static const pln_step *check_next_pass(const pln_step *step, const pln_step *end)
{
    for (step = PLN_SIBLING(step); step < end; step++)
        if (!step->removal && !pln_is_group(step) && !(step->marks & PLN_IS_WRAPPER))
            return step;
    return NULL;
}

static void check_order(const checker *c, const pln_step *step, const pln_order *order,
                        const pln_whereabouts *other)
{
    static const char *const relations[] = {"before", "after", "immediately before"};
    if (!other->first)
        return;
    bool immediate = order->relation == PLN_IMMEDIATELY_BEFORE;
    const pln_step *next = immediate ? check_next_pass(step, c->end) : NULL;
    if (immediate                      ? next && next->pass == order->other
        : order->relation == PLN_AFTER ? other->first < step
                                       : other->last > step)
        return;
    pln_error *error = &c->builder->error;
    pln_error_set(error, PLN_ERROR_CHECK, "'%s' must run %s '%s'", step->pass->name,
                  relations[order->relation], order->other->name);
    if (next)
        pln_error_append(error, ", but '%s' follows it", next->pass->name);
    if (order->reason)
        pln_error_append(error, ": %s", order->reason);
}

void pln_check(pln_builder *builder, const pln_steps *edited)
{
    checker c = {builder, edited->items, edited->items + edited->count};
    check_steps(&c, c.first, c.end, &(property_flow){builder->assumed});
    if (!c.has_order || pln_failed(builder))
        return;
    pln_table ordered = {0};
    if (pln_locate_ordered(edited, &ordered, &builder->scratch) != PLN_OK) {
        pln_error_no_memory(&builder->error);
        return;
    }
    for (const pln_step *step = c.first; step < c.end; step++) {
        if (!step->pass->order || step->removal || (step->marks & PLN_IS_WRAPPER))
            continue;
        for (const pln_order *order = step->pass->order; order->other && !pln_failed(builder);
             order++)
            check_order(&c, step, order, pln_whereabouts_of(&ordered, order->other));
    }
}
