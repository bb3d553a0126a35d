/* The commands print, explain and passes. */
#include "cli.h"

#include <string.h>

static const pln_flag print_rows[] = {
    {"format", PLN_FLAG_CHOICE, offsetof(request, format), "tree|list|text|json|pretty",
     "tree shows stages and groups, list a pass name a line, text and pretty what -passes reads "
     "back, and json every step with its history",
     .fallback = "tree"},
};
static const pln_flag_table print_flags = {"Flags of print", print_rows, PLN_COUNT(print_rows)};

static pln_status run_print(request *self, pln_sink *out, pln_error *error)
{
    pln_format format = self->format ? (pln_format)(self->format - 1) : PLN_FORMAT_TREE;
    if (format == PLN_FORMAT_TREE && wants_colour())
        format = PLN_FORMAT_COLOUR_TREE;
    pln_status status = request_build(self, error);
    return status ? status : pln_print(self->pipeline, format, out, error);
}

const command print_command = {
    "print",
    "Build a pipeline and print it",
    .usage = "[--format=FORMAT] [FLAGS]",
    .description =
        "Builds the pipeline that llc would run with these flags, checks it, and prints\n"
        "it.",
    .flags = {{&print_flags}, PIPELINE_FLAGS},
    .run = run_print,
};

/* That no slot asks for the pass is an answer too. `absence` is what pln_explain reported. */
static void explain_absent(const request *self, const char *ref, const pln_error *absence,
                           pln_sink *lines)
{
    char name[PLN_MAX_NAME + 1];
    (void)snprintf(name, sizeof name, "%.*s", (int)strcspn(ref, ","), ref);
    pln_buffer cause = {0};
    pln_sink sink = pln_buffer_sink(&cause);
    pln_puts(lines, absence->message);
    if (pln_target_why_absent(self->registry, &self->options, name, &sink)) {
        pln_puts(lines, ": ");
        pln_puts(lines, pln_buffer_text(&cause));
    }
    pln_buffer_free(&cause);
}

static pln_status run_explain(request *self, pln_sink *out, pln_error *error)
{
    pln_status status = request_build(self, error);
    if (status)
        return status;
    const char *ref = pln_args_operands(self->args)[0];
    pln_buffer text = {0};
    pln_sink lines = pln_buffer_sink(&text);
    status = pln_explain(self->pipeline, ref, &lines, error);
    if (status == PLN_ERROR_MISSING) {
        explain_absent(self, ref, error, &lines);
        status = pln_sink_check(&lines, error);
    }
    write_marked_lines(out, pln_buffer_text(&text));
    pln_buffer_free(&text);
    return status;
}

const command explain_command = {
    "explain",
    "Say why each step is there, or gone",
    .usage = "[FLAGS] [PASS]",
    .description =
        "Says which hook, flag or plugin put each step in the pipeline or took it out.\n"
        "A line that starts with a dash is a step that is gone. PASS is a name, a label\n"
        "or NAME,N; for a pass that was never added, it says what would add it.",
    .flags = {PIPELINE_FLAGS},
    .max_operands = 1,
    .run = run_explain,
};

static const pln_flag passes_rows[] = {
    {"load-pass-plugin", PLN_FLAG_LIST, offsetof(request, options.pipeline.plugins), "FILE",
     "Also list what this plugin registers"},
};
static const pln_flag_table passes_flags = {"Flags of passes", passes_rows, PLN_COUNT(passes_rows)};

static pln_status run_passes(request *self, pln_sink *out, pln_error *error)
{
    pln_status status = request_register(self, error);
    return status ? status : pln_print_registry(self->registry, out, error);
}

const command passes_command = {
    "passes",
    "List passes, their parameters, analyses and extension points",
    .usage = "[-load-pass-plugin=FILE]",
    .description =
        "Lists what is registered. A pass is shown with the unit that it runs on, whether\n"
        "it is optional, and its parameters.",
    .flags = {{&passes_flags}},
    .run = run_passes,
};
