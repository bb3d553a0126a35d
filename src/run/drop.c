/* Leaving out steps that have no implementation, with their wrappers and dependents. */
#include "run/state.h"

static bool is_wrapping_pass(const pln_call *call)
{
    return call->shape == PLN_SHAPE_PASS && (call->step->marks & PLN_IS_WRAPPER);
}

/* The step or written group that holds `other` and ends before `call`, or else `other`. */
static const pln_call *slot_before(const pln_call *call, const pln_call *other)
{
    for (const pln_call *group = other->parent; group->end <= call; group = group->parent)
        if (!(group->step->marks & PLN_IS_INFERRED))
            other = group;
    return other;
}

/* The slot that a dependent serves. NULL if that is in doubt, as where a cut may have taken it. */
static const pln_call *served_slot(const pln_call *call)
{
    const char *anchor = call->step->detail->anchor;
    const unsigned passed = PLN_IS_INFERRED | PLN_IS_WRAPPER | (anchor ? 0U : PLN_IS_INSERTED);
    for (const pln_call *other = call - 1; other->step; other--) {
        other = slot_before(call, other);
        const pln_step *step = other->step;
        if (step->marks & passed)
            continue;
        pln_ref ref;
        if (other->end > call ||
            ((pln_step_marks(step) | pln_step_marks(call->step)) & PLN_IS_OUTSIDE_CUTS))
            break;
        if (step->detail->anchor == anchor)
            return step->marks & PLN_DEPENDENT ? other->owner : other;
        return anchor && !pln_split_ref(anchor, &ref, NULL) && pln_step_answers_to(step, ref.name)
                   ? other
                   : NULL;
    }
    return NULL;
}

static void find_owners(const pln_runner *runner)
{
    pln_call *previous = runner->root; /* the latest pass that is no wrapper */
    for (pln_call *call = runner->root + 1; call != runner->root->end; call++) {
        if (is_wrapping_pass(call)) {
            call->owner = previous->step ? previous : NULL;
            continue;
        }
        if (call->step->marks & PLN_DEPENDENT)
            call->owner = served_slot(call);
        while (call->shape == PLN_SHAPE_PASS && ++previous != call)
            if (previous->step->marks & PLN_WRAPS_NEXT)
                previous->owner = call;
    }
}

/* Every node starts as dropped. A pass that stays keeps the groups around it. */
static void keep_implemented(const pln_runner *runner, bool wrappers)
{
    for (pln_call *call = runner->root + 1; call != runner->root->end; call++) {
        if (is_wrapping_pass(call) != wrappers)
            continue;
        call->orphaned = call->parent->orphaned ||
                         (runner->config.drop_unimplemented && call->owner && call->owner->dropped);
        if (call->orphaned)
            call->run = NULL;
        for (pln_call *node = call; call->run && node; node = node->parent) {
            node->dropped = false;
            node->has_cleanup |= call->cleanup;
        }
    }
}

static bool lacks_implementation(const pln_runner *runner, const pln_call *call)
{
    return call->shape == PLN_SHAPE_PASS && !call->run && !call->orphaned &&
           !(runner->config.drop_unimplemented && pln_step_is(call->step, PLN_IS_OPTIONAL));
}

static pln_status check_implemented(const pln_runner *runner, pln_error *error)
{
    /* A message has room for fewer names than this, so the search for repeats is bounded. */
    const pln_pass *listed[sizeof error->message / 4];
    size_t count = 0;
    for (const pln_call *call = runner->root + 1; call != runner->root->end; call++) {
        if (!lacks_implementation(runner, call) || count == PLN_COUNT(listed))
            continue;
        size_t i = 0;
        for (listed[count] = call->step->pass; listed[i] != listed[count];)
            i++;
        if (i < count)
            continue;
        if (count++ == 0)
            pln_error_set(error, PLN_ERROR_MISSING, "no implementation is bound to ");
        pln_error_append(error, "%s'%s'", i ? ", " : "", call->step->pass->name);
    }
    return count ? PLN_ERROR_MISSING : PLN_OK;
}

/* The pipeline was checked with its dropped steps, so a later step may count on one of them. */
static pln_status check_dropped(const pln_runner *runner, pln_error *error)
{
    pln_properties held = 0, lost = 0;
    for (const pln_call *call = runner->root + 1; call != runner->root->end; call++) {
        const pln_pass *pass = call->step->pass;
        if (call->dropped) {
            lost |= pass->provides & ~held;
            continue;
        }
        if (pass->needs & lost) {
            const pln_call *provider = call - 1;
            while (!(provider->step->pass->provides & pass->needs & lost))
                provider--;
            while (provider->orphaned)
                provider = provider->parent->orphaned ? provider->parent : provider->owner;
            return pln_error_set(error, PLN_ERROR_MISSING,
                                 "'%s' has no implementation, and cannot be dropped: '%s' needs "
                                 "what it provides",
                                 provider->step->pass->name, pass->name);
        }
        held = ((held | pass->needs) & ~pass->breaks) | pass->provides;
        lost &= ~pass->provides;
    }
    return PLN_OK;
}

pln_status pln_drop_nodes(const pln_runner *runner, pln_error *error)
{
    find_owners(runner);
    keep_implemented(runner, false);
    keep_implemented(runner, true);
    const pln_status status = check_implemented(runner, error);
    return status ? status : check_dropped(runner, error);
}
