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
    const pln_step *first_ordered, *ordered_end; /* these span all that have constraints */
} checker;

/* A step that an edit put there is the likely cause, so the message starts with that edit. */
static void check_blame(const checker *c, const pln_step *step)
{
    if (step->detail->requested)
        pln_blame(c->builder, step->detail->substituted_by);
    else if (step->marks & PLN_IS_INSERTED)
        pln_blame(c->builder, step->scope->origin);
}

/* The last step before `end` that breaks the property or was meant to provide it, or NULL. */
static const pln_step *check_last_to_touch(const checker *c, const pln_step *end,
                                           pln_properties property)
{
    while (end > c->first) {
        const pln_step *step = --end;
        if ((step->pass->provides | (step->removal ? 0 : step->pass->breaks)) & property)
            return step;
    }
    return NULL;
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
    const pln_step *cause = check_last_to_touch(c, c->round_end ? c->round_end : step, property);
    if (cause && cause->removal) {
        pln_error_append(error, "'%s', which would provide it, is ", cause->pass->name);
        pln_append_removal(error, cause->removal);
        return;
    }
    if (cause && (cause->pass->provides & property))
        pln_error_append(error, "'%s' provides it only when a gate is open and ",
                         cause->pass->name);
    else if (cause)
        pln_error_append(error, "'%s' broke it%s and ", cause->pass->name,
                         c->round_end ? " in the round before" : "");
    check_append_provider(c, step, property);
}

static property_flow check_steps(checker *c, const pln_step *step, const pln_step *end,
                                 pln_properties holding);

/* The flow through a step that has members or a gate, but for what it needs itself. */
static property_flow check_compound(checker *c, const pln_step *step, pln_properties holding)
{
    property_flow flow = check_steps(c, step + 1, PLN_SIBLING(step), holding);
    /* Only a second round that is bound to fail is walked, or nested repeats would take ages. */
    if (step->detail->rounds > 1 && (flow.inherited & ~flow.holding) && !pln_failed(c->builder)) {
        c->round_end = PLN_SIBLING(step);
        check_steps(c, step + 1, PLN_SIBLING(step), flow.holding);
    }
    flow.holding = (flow.holding & ~step->pass->breaks) | step->pass->provides;
    flow.provided |= step->pass->provides;
    if (pln_is_gated(step)) {
        flow.holding &= holding;
        flow.provided = 0;
    }
    return flow;
}

static property_flow check_steps(checker *c, const pln_step *step, const pln_step *end,
                                 pln_properties holding)
{
    pln_properties provided = 0;
    pln_properties inherited = 0;
    for (; step < end; step++) {
        const pln_pass *pass = step->pass;
        if (step->removal)
            continue;
        if (pass->order) {
            c->first_ordered = c->first_ordered ? c->first_ordered : step;
            c->ordered_end = step + 1;
        }
        if (pass->needs & ~holding) {
            check_refuse_need(c, step, pass->needs & ~holding);
            check_blame(c, step);
            break;
        }
        inherited |= pass->needs & ~provided;
        if (step->span == 0 && (step->detail == &pln_no_detail || !pln_is_gated(step))) {
            holding = (holding & ~pass->breaks) | pass->provides;
            provided |= pass->provides;
            continue;
        }
        property_flow inner = check_compound(c, step, holding);
        if (pln_failed(c->builder))
            break;
        holding = inner.holding;
        inherited |= inner.inherited & ~provided;
        provided |= inner.provided;
        step += step->span;
    }
    return (property_flow){holding, provided, inherited};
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
    check_blame(c, next && (next->marks & PLN_IS_INSERTED) ? next : step);
}

void pln_check(pln_builder *builder, const pln_steps *edited)
{
    checker c = {builder, edited->items, edited->items + edited->count};
    check_steps(&c, c.first, c.end, builder->assumed);
    if (!c.first_ordered || pln_failed(builder))
        return;
    pln_table ordered = {0};
    if (pln_locate_ordered(edited, c.first_ordered, c.ordered_end, &ordered, &builder->scratch) !=
        PLN_OK) {
        pln_error_no_memory(&builder->error);
        return;
    }
    for (const pln_step *step = c.first_ordered; step < c.ordered_end; step++) {
        if (!step->pass->order || step->removal || (step->marks & PLN_IS_WRAPPER))
            continue;
        for (const pln_order *order = step->pass->order; order->other && !pln_failed(builder);
             order++)
            check_order(&c, step, order, pln_whereabouts_of(&ordered, order->other));
    }
}
