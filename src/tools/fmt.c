/* The command fmt. */
#include "cli.h"

static const pln_flag fmt_rows[] = {
    {"pretty", PLN_FLAG_BOOL, offsetof(request, pretty),
     .help = "Print a step a line, indented, instead of one line"},
};
static const pln_flag_table fmt_flags = {"Flags of fmt", fmt_rows, PLN_COUNT(fmt_rows)};

static pln_status run_fmt(request *self, pln_sink *out, pln_error *error)
{
    self->registry = pln_registry_new(NULL);
    if (!self->registry)
        return pln_error_no_memory(error);
    pln_builder *builder = pln_builder_new(self->registry);
    pln_accept_any_name(builder);
    pln_replace_with_file(builder, pln_args_operands(self->args)[0]);
    pln_apply_options(builder, &self->options.pipeline);
    self->pipeline = pln_build(builder, error);
    if (!self->pipeline)
        return error->status;
    return pln_print(self->pipeline, self->pretty ? PLN_FORMAT_PRETTY : PLN_FORMAT_TEXT, out,
                     error);
}

const command fmt_command = {
    "fmt",
    "Format and edit any pipeline text",
    .usage = "[--pretty] [EDITS] FILE",
    .description =
        "Reads pipeline text from FILE, or from standard input for -, applies the edits\n"
        "and prints it. Any name is accepted, so it serves LLVM's own pipelines too.\n"
        "Every step counts as optional, and a group that an edit empties is dropped.",
    .flags = {{&fmt_flags}, {&pln_edit_flags, offsetof(request, options.pipeline)}},
    .min_operands = 1,
    .max_operands = 1,
    .run = run_fmt,
};
