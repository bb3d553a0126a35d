/* What the debugger calls each step, and which steps and units its options choose. */
#include "instrument/debugger.h"
#include "support/name.h"

#include <passline/print.h>
#include <passline/registry.h>

#include <string.h>

typedef struct steps_tally {
    pln_hashed hashed;
    size_t count;
} steps_tally;

/* How many earlier steps answered to the name. */
static size_t steps_count(pln_debugger *debugger, pln_table *tallies, const char *name)
{
    steps_tally *tally = pln_debug_intern(debugger, tallies, name, strlen(name), sizeof *tally);
    return tally ? tally->count++ : 0;
}

static void steps_number(pln_debugger *debugger, pln_watched *node, const char *name,
                         size_t instance)
{
    size_t size = strlen(name) + sizeof ",1000000";
    char *ref = pln_debug_allocate(debugger, size);
    if (ref) {
        (void)snprintf(ref, size, "%s,%u", name, (unsigned)instance);
        node->ref = ref;
    }
}

static void steps_name(pln_debugger *debugger, pln_table *tallies, size_t count)
{
    bool invalidating = false;
    size_t cleanup_end = 0;
    for (size_t i = 0; i < count; i++) {
        const pln_step *step = pln_pipeline_node(debugger->pipeline, i);
        const pln_pass *requested = pln_step_history(step).requested;
        const char *name = pln_step_name(step), *label = pln_step_label(step);
        const char *slot = requested ? requested->name : name;
        if (label && pln_step_pass(step)->shape != PLN_SHAPE_PASS)
            name = label; /* "group,3" would tell nobody what it holds */
        debugger->nodes[i] =
            (pln_watched){name, debugger->options.print_before_all,
                          debugger->options.print_after_all, .after_invalidating = invalidating};
        if (i >= cleanup_end && pln_step_is(step, PLN_IS_CLEANUP))
            cleanup_end = i + 1 + pln_step_span(step);
        debugger->nodes[i].cleanup = i < cleanup_end;
        invalidating |= pln_step_pass(step)->leaves_invalid;
        size_t instance = steps_count(debugger, tallies, name);
        if (instance)
            steps_number(debugger, &debugger->nodes[i], name, instance);
        if (strcmp(slot, name) != 0)
            steps_count(debugger, tallies, slot);
        if (label && strcmp(label, name) != 0 && strcmp(label, slot) != 0)
            steps_count(debugger, tallies, label);
    }
    /* Only now is it known which first instances have a second. */
    for (pln_watched *node = debugger->nodes; node < debugger->nodes + count; node++) {
        const steps_tally *tally = pln_table_find(tallies, node->ref, strlen(node->ref));
        if (tally && tally->count > 1)
            steps_number(debugger, node, node->ref, 0);
    }
}

static void steps_refuse(pln_debugger *debugger, const pln_table *tallies, const char *name,
                         size_t found)
{
    const pln_registry *registry = pln_pipeline_registry(debugger->pipeline);
    pln_error *error = &debugger->trouble;
    bool known = pln_find_pass(registry, name, NULL);
    for (size_t i = 0; i < pln_pipeline_removed_count(debugger->pipeline); i++)
        known |= pln_step_answers_to(pln_pipeline_removed(debugger->pipeline, i), name);
    if (found) {
        pln_error_set(error, PLN_ERROR_NAME, "the last instance of '%s' is %s,%u", name, name,
                      (unsigned)found - 1);
    } else if (known) {
        pln_error_set(error, PLN_ERROR_NAME, "'%s' is not in this pipeline", name);
    } else {
        pln_nearest nearest = {.wanted = name};
        for (const void *tally = NULL; (tally = pln_table_next(tallies, tally));)
            pln_nearest_offer(&nearest, pln_table_key(tally));
        pln_error_set(error, PLN_ERROR_NAME, "unknown pass or label '%s'", name);
        pln_error_suggest(error, &nearest, "");
    }
}

/* A group stands for its members. */
static void steps_choose(pln_debugger *debugger, const pln_table *tallies, const char *text,
                         bool after)
{
    const pln_pipeline *pipeline = debugger->pipeline;
    pln_ref ref;
    if (pln_split_ref(text, &ref, &debugger->trouble))
        return;
    const pln_pass *pass = pln_find_pass(pln_pipeline_registry(pipeline), ref.name, NULL);
    const char *name = pass ? pass->name : ref.name;
    size_t found = 0, chosen_end = 0;
    for (size_t i = 0; i < pln_pipeline_node_count(pipeline); i++) {
        const pln_step *step = pln_pipeline_node(pipeline, i);
        if (pln_step_answers_to(step, name) && (found++ == ref.instance || !ref.numbered) &&
            i >= chosen_end)
            chosen_end = i + 1 + pln_step_span(step);
        if (i < chosen_end)
            *(after ? &debugger->nodes[i].print_after : &debugger->nodes[i].print_before) = true;
    }
    if (!chosen_end)
        steps_refuse(debugger, tallies, name, found);
}

static void steps_choose_all(pln_debugger *debugger, const pln_table *tallies, bool after)
{
    const pln_debug_options *options = &debugger->options;
    const pln_setting *setting = (after ? options->print_after : options->print_before).first;
    for (; setting && !debugger->trouble.status; setting = setting->next) {
        const char *rest = setting->value;
        do {
            /* Digits between commas number the name before them. */
            size_t length = strcspn(rest, ",");
            size_t digits = rest[length] ? strspn(rest + length + 1, "0123456789") : 0;
            if (digits && strchr(",", rest[length + 1 + digits]))
                length += 1 + digits;
            pln_sink ref = pln_debug_rewrite(&debugger->scratch);
            pln_write(&ref, rest, length);
            if (pln_sink_check(&ref, &debugger->trouble) == PLN_OK)
                steps_choose(debugger, tallies, pln_buffer_text(&debugger->scratch), after);
            rest += length;
        } while (*rest++ && !debugger->trouble.status);
        if (debugger->trouble.status)
            pln_error_prepend(&debugger->trouble, "-print-%s: ", after ? "after" : "before");
    }
}

static void steps_choose_units(pln_debugger *debugger, const char *names)
{
    do {
        size_t length = strcspn(names, ",");
        if (length)
            pln_debug_intern(debugger, &debugger->chosen_names, names, length,
                             sizeof(pln_chosen_name));
        names += length;
    } while (*names++);
}

void pln_debug_study_steps(pln_debugger *debugger)
{
    size_t count = pln_pipeline_node_count(debugger->pipeline);
    pln_table tallies = {0};
    debugger->nodes = pln_debug_allocate(debugger, (count + 1) * sizeof *debugger->nodes);
    if (!debugger->nodes)
        return;
    steps_name(debugger, &tallies, count);
    steps_choose_all(debugger, &tallies, false);
    steps_choose_all(debugger, &tallies, true);
    for (const pln_setting *units = debugger->options.filter_print_funcs.first; units;
         units = units->next)
        steps_choose_units(debugger, units->value);
}

void pln_debug_list_optional(pln_debugger *debugger)
{
    const pln_pipeline *pipeline = debugger->pipeline;
    size_t count = pln_pipeline_node_count(pipeline);
    if (!debugger->step_list.sink)
        return;
    pln_instance *instances = pln_debug_allocate(
        debugger, (count + pln_pipeline_removed_count(pipeline) + 1) * sizeof *instances);
    if (!instances || pln_pipeline_instances(pipeline, instances, pln_debug_trouble(debugger)))
        return;
    for (size_t i = 0; i < count; i++) {
        const pln_step *step = pln_pipeline_node(pipeline, i);
        if (pln_step_is(step, PLN_IS_OPTIONAL) && instances[i].in_edit != PLN_NO_INSTANCE &&
            !debugger->nodes[i].dropped)
            pln_printf(debugger->step_list.sink, "%s,%u\n", pln_step_name(step),
                       (unsigned)instances[i].in_edit);
    }
}
