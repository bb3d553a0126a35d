/* Why a step is not there: the record of it, and the words for a message. */
#include "builder/builder.h"

#include <string.h>

const pln_removal *pln_new_removal(pln_builder *builder, pln_fate fate, pln_origin by,
                                   const char *cause)
{
    pln_removal *removal = pln_keep_memory(builder, sizeof *removal);
    if (removal)
        *removal = (pln_removal){fate, by, cause};
    return removal;
}

void pln_drop_if_emptied(pln_step *group)
{
    static const pln_removal emptied = {PLN_ORPHANED, .cause = "its members"};
    if (group->span == 0 || group->removal)
        return;
    for (const pln_step *member = group + 1; member < PLN_SIBLING(group);
         member = PLN_SIBLING(member))
        if (!member->removal)
            return;
    group->removal = &emptied;
}

void pln_append_removal(pln_error *error, const pln_removal *removal)
{
    static const char *const authors[] = {"the standard pipeline", "the target", "a plugin",
                                          "the user"};
    if (removal->fate == PLN_OFF)
        pln_error_append(error, "disabled (%s)", removal->cause);
    else if (removal->fate == PLN_ORPHANED)
        pln_error_append(error, "disabled along with %s", removal->cause);
    else if (removal->fate == PLN_UNFILLED)
        pln_error_append(error, "an empty slot");
    else
        pln_error_append(error, "disabled by %s",
                         removal->by.name ? removal->by.name : authors[removal->by.author & 3]);
}

void pln_on_absent(pln_builder *builder, pln_absent_fn *callback)
{
    if (pln_is_open(builder))
        builder->on_absent = callback;
}

static bool absence_is_wrapper(const pln_steps *edited, const char *name)
{
    for (size_t i = 0; i < edited->count; i++)
        if ((edited->items[i].marks & PLN_IS_WRAPPER) &&
            pln_step_answers_to(&edited->items[i], name))
            return true;
    return false;
}

void pln_append_absence(pln_builder *builder, const pln_steps *edited, const char *name,
                        size_t count)
{
    pln_error *error = &builder->error;
    const pln_entry *entry =
        builder->any_name ? NULL : pln_lookup(builder->registry, name, strlen(name));
    if (count == 1) {
        pln_error_append(error, "there is only 1 instance, numbered 0");
    } else if (count > 1) {
        pln_error_append(error, "there are only %lu instances, numbered 0 to %lu",
                         (unsigned long)count, (unsigned long)count - 1);
    } else if (absence_is_wrapper(edited, name)) {
        pln_error_append(error, "it is a wrapper; edit the pass that it wraps");
    } else if (entry && entry->category == PLN_PRESETS) {
        pln_error_append(error, "a preset is no step; give it a label, or name its passes");
    } else if (entry && ((const pln_pass *)entry->item)->shape == PLN_SHAPE_EACH) {
        pln_error_append(error,
                         "no such group was asked for; for an inferred one, name its passes");
    } else if (entry) {
        pln_error_append(error, "it is not in this pipeline");
        if (builder->on_absent)
            builder->on_absent(builder, entry->item, error);
    } else {
        pln_nearest nearest = {name};
        for (size_t i = 0; i < edited->count; i++) {
            const pln_step *step = &edited->items[i];
            pln_nearest_offer(&nearest, step->pass->name);
            if (step->detail->label)
                pln_nearest_offer(&nearest, step->detail->label);
        }
        if (!builder->any_name) {
            pln_offer_names(builder->registry, PLN_PASSES, &nearest);
            error->status = PLN_ERROR_NAME;
        }
        pln_error_append(error, builder->any_name ? "it is not in this pipeline"
                                                  : "unknown pass or label");
        pln_error_suggest(error, &nearest, "");
    }
}
