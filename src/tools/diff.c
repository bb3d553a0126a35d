/* The command diff. Its operands start with dashes, so it reads its own arguments. */
#include "cli.h"

enum { DIFF_EQUAL, DIFF_DIFFERENT, DIFF_TROUBLE };

static pln_status build_side(request *side, const char *flags, pln_error *error)
{
    pln_flag_set sets[MAX_COMMAND_TABLES];
    size_t count = request_start(side, &diff_command, sets);
    side->args = pln_parse_arg_string(NULL, sets, count, flags, error);
    if (!side->args)
        return error->status;
    if (pln_args_operand_count(side->args) > 0)
        return pln_error_set(error, PLN_ERROR_USAGE, "'%s' is not a flag",
                             pln_args_operands(side->args)[0]);
    return request_build(side, error);
}

static void write_heading(pln_sink *lines, const char *sign, const char *flags)
{
    pln_puts(lines, sign);
    for (const char *at = *flags ? flags : "(no flags)"; *at; at++)
        pln_write(lines, *at == '\n' ? " " : at, 1);
    pln_puts(lines, "\n");
}

/* Writes nothing if the pipelines are equal. */
static pln_status compare_sides(char **flags, pln_sink *lines, pln_error *error)
{
    request sides[2] = {0};
    pln_status status = PLN_OK;
    for (size_t i = 0; i < 2 && !status; i++) {
        status = build_side(&sides[i], flags[i], error);
        if (status)
            pln_error_prepend(error, "in the %s pipeline: ", i == 0 ? "first" : "second");
    }
    if (!status && !pln_pipeline_equal(sides[0].pipeline, sides[1].pipeline)) {
        write_heading(lines, "--- ", flags[0]);
        write_heading(lines, "+++ ", flags[1]);
        status = pln_diff(sides[0].pipeline, sides[1].pipeline, lines, error);
    }
    request_free(&sides[0]);
    request_free(&sides[1]);
    return status;
}

static int diff_main(int argc, char **argv)
{
    pln_error error;
    pln_status status = PLN_OK;
    pln_sink out = pln_file_sink(stdout);
    pln_buffer text = {0};
    pln_sink lines = pln_buffer_sink(&text);
    if (argc > 0 && (is_help_flag(argv[0]) || is_help_flag(argv[argc - 1])))
        print_command_help(&diff_command, &out);
    else if (argc == 2)
        status = compare_sides(argv, &lines, &error);
    else
        status = pln_error_set(&error, PLN_ERROR_USAGE,
                               "diff takes two arguments, each a quoted set of flags, as in: "
                               "passline diff '-O2' '-O3 -regalloc=basic'");
    if (!status)
        write_marked_lines(&out, pln_buffer_text(&text));
    bool different = text.size > 0;
    pln_buffer_free(&text);
    if (!status)
        return different ? DIFF_DIFFERENT : DIFF_EQUAL;
    report_error(&error);
    return DIFF_TROUBLE;
}

const command diff_command = {
    "diff",
    "Compare two pipelines",
    diff_main,
    .usage = "'FLAGS' 'FLAGS'",
    .description = "Builds a pipeline from each set of flags, and prints a unified diff, a step a\n"
                   "line. Each set is one argument, which is split as a shell would. The exit\n"
                   "status is 0 if they are equal, 1 if they differ, and 2 for any error.",
    .flags = {PIPELINE_FLAGS},
};
