/* LLVM's passes hand state to one another in ways that no property describes. Its own list gets
   them right, so these rules are for the passes that edits bring. */
#include "llvm/compiler.h"

static bool writes(const pln_pass *pass)
{
    return (pass->provides & PLN_EMITTED) || pln_is_like(pass, &pln_pass_mir_printer);
}

static const char *fault_in_output(const pln_placement *place, const pln_pass *pass)
{
    if (place->is_freed && pass->unit == &pln_machine_function)
        return "'free-machine-function' has released the machine code";
    if (place->is_written && writes(pass))
        return "the code has been written already";
    if (place->has_synthetic_debug_info && (pass->provides & PLN_EMITTED))
        return "it needs 'mir-strip-debug' to follow 'mir-debugify'";
    return NULL;
}

/* One of LLVM's passes in place of another must do what the rest of the list counts on. */
static bool is_unfit_substitute(const pln_planned *planned)
{
    const pln_pass *pass = pln_step_pass(planned->step);
    pln_history history = pln_step_history(planned->step);
    return history.requested && history.substituted_by.author > PLN_BY_TARGET &&
           !pln_binding_of(planned->compiler, planned->step).run &&
           ((history.requested->provides & ~pass->provides) ||
            (history.requested->breaks & ~pass->breaks & PLN_FRAME_OPEN));
}

static const char *fault_of_newcomer(const pln_placement *place, const pln_planned *planned,
                                     pln_shim_pass *object)
{
    const pln_step *step = planned->step;
    const pln_pass *pass = pln_step_pass(step);
    pln_shim_description described;
    pln_shim_describe(object, &described);
    pln_shim_usage usage = pln_shim_usage_of(object);
    if (!described.unit)
        return NULL;
    if (is_unfit_substitute(planned))
        return "it does not do the work of the pass that it replaces";
    if (pln_step_is(step, PLN_IS_INSERTED) && pln_is_like(pass, &pln_pass_prologepilog))
        return "the frame is laid out only once";
    if (pass->provides & PLN_MACHINE_CODE)
        return pln_step_is(step, PLN_IS_INSERTED) && described.is_selector &&
                       (place->in_machine_code || !planned->compiler->layer->facts.global_isel)
                   ? "instructions are selected only once"
                   : NULL;
    /* LLVM ends a function's passes at each module pass, and drops their analyses. */
    if (place->awaits_selector && (pln_is_on_module(step) || !usage.keeps_stack_protector))
        return "the selector needs the results of 'stack-protector', so put it before that, or at "
               "the extension point 'pre-isel'";
    if ((place->holding & ~pass->breaks & PLN_REWRITE_PENDING) &&
        (pln_is_on_module(step) || !usage.keeps_assignment))
        return "here it would lose the register assignment";
    if (place->in_machine_code && !usage.uses_machine_code && !usage.keeps_all &&
        !pass->preserves_all)
        return "it changes IR that the machine code points into";
    return NULL;
}

pln_status pln_place(pln_placement *place, const pln_planned *planned, pln_shim_pass *object,
                     pln_error *error)
{
    const pln_pass *pass = pln_step_pass(planned->step);
    const char *fault = fault_in_output(place, pass);
    if (!fault && planned->listed == PLN_NOT_LISTED && !pass->outside_cuts)
        fault = fault_of_newcomer(place, planned, object);
    if (fault)
        return pln_refuse_step(planned->step, fault, error);
    place->holding = (place->holding & ~pass->breaks) | pass->provides;
    place->in_machine_code |= ((pass->needs | pass->provides) & PLN_MACHINE_CODE) != 0;
    place->awaits_selector =
        !place->in_machine_code &&
        (place->awaits_selector || pln_is_like(pass, &pln_pass_stack_protector));
    place->has_synthetic_debug_info =
        !pln_is_like(pass, &pln_pass_mir_strip_debug) &&
        (place->has_synthetic_debug_info || pln_is_like(pass, &pln_pass_mir_debugify));
    place->is_written |= writes(pass);
    place->is_freed |= pln_is_like(pass, &pln_pass_free_machine_function);
    return PLN_OK;
}
