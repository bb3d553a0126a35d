/* What becomes of one slot: its substitute, and whether it stays. */
#include "builder/builder.h"

static void fate_substitute(pln_builder *builder, pln_step *step, const pln_rule *rule)
{
    if (pln_is_group(step)) {
        pln_fail(builder, PLN_ERROR_EDIT, "cannot substitute '%s': it is a group", rule->ref);
        pln_blame(builder, rule->origin);
        return;
    }
    const pln_step slot = *step;
    const pln_step *substitute = rule->content.items;
    step->pass = substitute->pass;
    step->detail = substitute->detail;
    pln_mark_step(step, pln_pass_marks(slot.pass) | substitute->marks);
    pln_detail *detail = pln_own_detail(builder, step);
    if (!detail)
        return;
    /* Parameters belong to the pass, and the rest to the place. */
    detail->label = detail->label ? detail->label : slot.detail->label;
    detail->gate = detail->gate ? detail->gate : slot.detail->gate;
    detail->if_changed = detail->if_changed ? detail->if_changed : slot.detail->if_changed;
    if (!detail->unit)
        detail->unit = slot.pass->unit ? slot.pass->unit : slot.detail->unit;
    detail->anchor = slot.detail->anchor;
    detail->requested = slot.pass;
    detail->substituted_by = rule->origin;
}

/* The step itself, or the first of its members, that is required; NULL if none is. */
static const pln_step *fate_first_required(const pln_step *step, const pln_step *members)
{
    if (pln_step_is(step, PLN_IS_OPTIONAL) || (step->marks & PLN_IS_WRAPPER))
        return NULL;
    if (!pln_is_group(step))
        return step;
    for (const pln_step *member = members; member < members + step->span;
         member = PLN_SIBLING(member)) {
        const pln_step *required = member->removal ? NULL : fate_first_required(member, member + 1);
        if (required)
            return required;
    }
    return NULL;
}

/* NULL `members` means that the step would be gone anyway, so anyone may remove it. */
static void fate_remove(pln_builder *builder, pln_step *step, const pln_step *members,
                        pln_fate fate, pln_origin by)
{
    const pln_step *required = by.author > PLN_BY_TARGET && members && !builder->any_name
                                   ? fate_first_required(step, members)
                                   : NULL;
    step->removal = pln_new_removal(builder, fate, by, NULL);
    if (!required || pln_failed(builder))
        return;
    pln_fail(builder, PLN_ERROR_EDIT, "cannot %s '%s': ", fate == PLN_VETOED ? "veto" : "disable",
             pln_step_title(step));
    if (required == step)
        pln_error_append(&builder->error, "it is a required step");
    else
        pln_error_append(&builder->error, "it holds the required step '%s'", required->pass->name);
    pln_blame(builder, by);
}

const pln_removal *pln_orphan_of(pln_builder *builder, const pln_step *lost)
{
    return pln_new_removal(builder, PLN_ORPHANED, lost->removal->by, pln_step_title(lost));
}

void pln_apply_verdict(pln_builder *builder, pln_step *step, const pln_step *members,
                       const pln_verdict *verdict, const pln_removal *gone)
{
    if (verdict->substitution)
        fate_substitute(builder, step, verdict->substitution);
    if (verdict->disabling)
        fate_remove(builder, step, gone || verdict->target_removed ? NULL : members, PLN_DISABLED,
                    verdict->disabling->origin);
    else if (!verdict->off)
        step->removal = gone;
    if (step->removal || step->pass != &pln_empty_slot)
        return;
    if (!pln_step_is(step, PLN_IS_OPTIONAL))
        pln_fail(builder, PLN_ERROR_MISSING, "nothing fills the required slot '%s'",
                 step->detail->label);
    step->removal = pln_new_removal(builder, PLN_UNFILLED, step->scope->origin, NULL);
}

void pln_ask_vetoes(pln_builder *builder, pln_step *step)
{
    for (const pln_watcher *watcher = builder->watchers; watcher; watcher = watcher->newer)
        if (watcher->before && !step->removal && !pln_failed(builder) &&
            !watcher->before(step, watcher->data))
            fate_remove(builder, step, step, PLN_VETOED, watcher->origin);
}

/* Wrappers that text spelt out may be in other groups than their pass, so they follow it in a
   sweep of their own. */
void pln_orphan_written_wrappers(pln_builder *builder, pln_steps *steps)
{
    for (unsigned backwards = 0; backwards < 2; backwards++) {
        const pln_step *wrapped = NULL;
        for (size_t i = 0; i < steps->count; i++) {
            pln_step *step = &steps->items[backwards ? steps->count - 1 - i : i];
            if (pln_is_group(step)) {
                if (backwards)
                    pln_drop_if_emptied(step);
            } else if (!(step->marks & PLN_IS_WRAPPER)) {
                wrapped = step->marks & PLN_IS_INSERTED ? wrapped : step;
            } else if (wrapped && wrapped->removal && !step->removal &&
                       !(step->marks & PLN_WRAPS_NEXT) == !backwards) {
                step->removal = pln_orphan_of(builder, wrapped);
            }
        }
    }
}
