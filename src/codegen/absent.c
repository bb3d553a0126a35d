/* Why no hook added a pass. Hooks are plain code, so the way to know is to try other inputs. */
#include "codegen/state.h"

#include <stdio.h>
#include <string.h>

typedef struct trial_input {
    pln_target target;
    pln_codegen_options options;
} trial_input;

/* One option or fact given another value. */
typedef struct trial_change {
    size_t offset, size; /* in a trial_input */
    union {
        bool truth;
        int choice;
        const char *text;
    } value;
    char spelling[64];
} trial_change;

typedef struct trial_changes {
    trial_change items[112];
    size_t count;
} trial_changes;

bool pln_cg_has_slot(const pln_pipeline *pipeline, const char *name)
{
    for (size_t i = 0; i < pln_pipeline_removed_count(pipeline); i++)
        if (pln_step_answers_to(pln_pipeline_removed(pipeline, i), name))
            return true;
    return pln_pipeline_find(pipeline, name) != NULL;
}

static bool has_slot_for(const pln_registry *registry, const trial_input *input, const char *name)
{
    pln_pipeline *pipeline =
        pln_codegen_build(pln_codegen_new(registry, &input->target, &input->options), NULL);
    bool found = pipeline && pln_cg_has_slot(pipeline, name);
    pln_pipeline_free(pipeline);
    return found;
}

static trial_input changed_input(trial_input input, const trial_change *change)
{
    memcpy((char *)&input + change->offset, &change->value, change->size);
    return input;
}

/* Keeps the change unless the input has that value already. */
static void offer_change(trial_changes *changes, const trial_input *input, trial_change change,
                         const char *prefix, const char *name, const char *value, size_t length)
{
    if (changes->count == PLN_COUNT(changes->items) ||
        memcmp((const char *)input + change.offset, &change.value, change.size) == 0)
        return;
    (void)snprintf(change.spelling, sizeof change.spelling, "%s%s%.*s", prefix, name, (int)length,
                   value);
    changes->items[changes->count++] = change;
}

static void offer_choices(trial_changes *changes, const trial_input *input, trial_change change,
                          const pln_flag *flag, const char *choices)
{
    char name[48];
    (void)snprintf(name, sizeof name, "%s%s", flag->name, flag->joined ? "" : "=");
    change.size = sizeof change.value.choice;
    for (change.value.choice = 1; *choices; change.value.choice++) {
        size_t length = strcspn(choices, "|");
        offer_change(changes, input, change, "-", name, choices, length);
        choices += length + (choices[length] == '|');
    }
}

static void offer_texts(trial_changes *changes, const trial_input *input, trial_change change,
                        const pln_flag *flag, const pln_registry *registry)
{
    change.size = sizeof change.value.text;
    if (flag->offset != offsetof(pln_codegen_options, regalloc)) {
        const char *shown = flag->bare ? "" : "=FILE";
        change.value.text = flag->bare ? flag->bare : "FILE";
        offer_change(changes, input, change, "-", flag->name, shown, strlen(shown));
        return;
    }
    for (const pln_entry *entry = NULL;
         (entry = pln_registry_next(registry, PLN_REGALLOCS, entry));) {
        change.value.text = entry->name;
        offer_change(changes, input, change, "-", "regalloc=", entry->name, strlen(entry->name));
    }
}

static void offer_options(trial_changes *changes, const trial_input *input,
                          const pln_registry *registry)
{
    for (size_t i = 0; i < pln_codegen_flags.count; i++) {
        const pln_flag *flag = &pln_codegen_flags.flags[i];
        trial_change change = {offsetof(trial_input, options) + flag->offset};
        if (flag->type == PLN_FLAG_TEXT) {
            offer_texts(changes, input, change, flag, registry);
        } else if (flag->type != PLN_FLAG_BOOL) {
            offer_choices(changes, input, change, flag, flag->value ? flag->value : "true|false");
        } else if (strncmp(flag->name, "disable-", strlen("disable-")) != 0) {
            /* A -disable- flag leaves its slot behind, so it is never the cause. */
            change.size = sizeof change.value.truth;
            change.value.truth = true;
            offer_change(changes, input, change, "-", flag->name, "", 0);
        }
    }
}

static void offer_facts(trial_changes *changes, const trial_input *input)
{
    static const struct {
        size_t offset;
        bool value;
        const char *target;
    } facts[] = {
        {offsetof(trial_input, target.outliner), true, "that can outline"},
        {offsetof(trial_input, target.cfi_fixup), true, "that asks for cfi_fixup"},
        {offsetof(trial_input, target.schedules_post_ra), false, "without schedules_post_ra"},
    };
    for (size_t i = 0; i < PLN_COUNT(facts); i++) {
        trial_change change = {facts[i].offset, sizeof(bool), {facts[i].value}};
        offer_change(changes, input, change, "a target ", facts[i].target, "", 0);
    }
    trial_change macho = {offsetof(trial_input, target.object_format), sizeof(int),
                          .value.choice = PLN_MACHO};
    offer_change(changes, input, macho, "a target ", "that writes Mach-O", "", 0);
}

/* Writes every single change that brings the pass in, or else the first pair that does. */
static void write_remedies(const pln_registry *registry, const trial_input *input, const char *name,
                           pln_sink *sink)
{
    trial_changes changes;
    changes.count = 0;
    offer_options(&changes, input, registry);
    offer_facts(&changes, input);
    const trial_change *end = changes.items + changes.count;

    bool found = false;
    for (const trial_change *change = changes.items; change < end; change++) {
        trial_input trial = changed_input(*input, change);
        if (has_slot_for(registry, &trial, name)) {
            pln_printf(sink, found ? " or %s" : "; it would be there with %s", change->spelling);
            found = true;
        }
    }
    for (const trial_change *first = changes.items; first < end && !found; first++) {
        for (const trial_change *second = first + 1; second < end && !found; second++) {
            trial_input trial = changed_input(changed_input(*input, first), second);
            found = has_slot_for(registry, &trial, name);
            if (found)
                pln_printf(sink, "; it would be there with %s and %s", first->spelling,
                           second->spelling);
        }
    }
}

bool pln_codegen_why_absent(const pln_registry *registry, const pln_target *target,
                            const pln_codegen_options *options, const char *name, pln_sink *sink)
{
    const pln_pass *pass = pln_find_pass(registry, name, NULL);
    if (!pass)
        return false;
    pln_codegen *cg = pln_builder_new(registry);
    const pln_cg_state *state = pln_cg_attach(cg, target, options);
    if (!state) {
        pln_builder_free(cg);
        return false;
    }
    trial_input input = {state->given, state->config.options};
    pln_builder_free(cg);

    if (input.options.pipeline.passes || input.options.pipeline.passes_file) {
        pln_puts(sink, "the text that replaces the standard pipeline does not add it");
        return true;
    }
    input.options.pipeline = (pln_pipeline_options){0};
    input.options.print_machineinstrs = NULL;
    if (input.options.level == PLN_O_DEFAULT)
        input.options.level = PLN_O2;
    if (has_slot_for(registry, &input, pass->name))
        return false;
    pln_puts(sink, "no hook of the ");
    pln_puts(sink, input.target.name);
    pln_printf(sink, " target adds it at -O%d with these options",
               (int)input.options.level - PLN_O0);
    write_remedies(registry, &input, pass->name, sink);
    return true;
}

/* ---- The same, added to the error of a cut or an edit that found no slot ---- */

static pln_status append_to_error(void *error, const char *bytes, size_t size)
{
    pln_error_append(error, "%.*s", (int)size, bytes);
    return PLN_OK;
}

void pln_cg_explain_absent(pln_codegen *cg, const pln_pass *pass, pln_error *error)
{
    const pln_cg_state *state = pln_cg_state_of(cg);
    size_t length = strlen(error->message);
    pln_sink sink = {append_to_error, error};
    pln_puts(&sink, ", because ");
    if (!pln_codegen_why_absent(pln_builder_registry(cg), &state->given, &state->config.options,
                                pass->name, &sink))
        error->message[length] = '\0';
}
