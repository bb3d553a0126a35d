/* The passline program: finds the command, parses its flags, and gives the exit status. */
#include "bisect.h"
#include "cli.h"

#include <string.h>

static const command bisect_command = {
    "bisect", "Find the first step and unit that make a test fail", bisect_main};
static const command audit_command = {"audit", "Find optional steps that a test cannot do without",
                                      audit_main};

static const command *const commands[] = {
    &print_command, &explain_command, &diff_command,  &passes_command,
    &fmt_command,   &bisect_command,  &audit_command,
};

/* Any command takes these. The overview describes them. */
static const pln_flag general_rows[] = {
    {"help", PLN_FLAG_BOOL, offsetof(request, help)},
    {"h", PLN_FLAG_BOOL, offsetof(request, help)},
    {"version", PLN_FLAG_BOOL, offsetof(request, version)},
};
static const pln_flag_table general_flags = {"General", general_rows, PLN_COUNT(general_rows)};

/* Whether the argument is `-name` or `--name`. */
static bool is_flag(const char *argument, const char *name)
{
    return argument[0] == '-' && strcmp(argument + (argument[1] == '-' ? 2 : 1), name) == 0;
}

bool is_help_flag(const char *argument)
{
    return is_flag(argument, "help") || is_flag(argument, "h");
}

static void print_version(pln_sink *out)
{
    pln_printf(out, "passline %s\n", pln_version());
}

static void print_overview(pln_sink *out)
{
    pln_puts(out,
             "Usage: passline COMMAND [ARGUMENTS]\n\n"
             "Builds, checks and explains the pass pipeline of a compiler's code generator.\n"
             "Flags are spelt as llc spells them: with one dash or two, and with = or a space\n"
             "before a required value. The exit status is 0 for success, 1 for a refused\n"
             "pipeline or input, and 2 for bad usage.\n\n"
             "Commands:\n");
    for (size_t i = 0; i < PLN_COUNT(commands); i++)
        pln_printf(out, "  %-18s%s\n", commands[i]->name, commands[i]->summary);
    pln_puts(out, "\nGeneral flags:\n"
                  "  --help            Print this help, or after a command, its help and flags\n"
                  "  --help=markdown   Print every flag as a reference page\n"
                  "  --version         Print the version\n"
                  "\nEnvironment:\n"
                  "  NO_COLOR          If it is not empty, output to a terminal has no colour\n"
                  "\nExamples:\n"
                  "  passline print -mtriple=aarch64-linux-gnu -O3 -stop-after=greedy\n"
                  "  passline explain -O0 machine-cse\n"
                  "  passline diff -O2 '-O2 -regalloc=basic'\n");
}

void print_command_help(const command *self, pln_sink *out)
{
    pln_printf(out, "Usage: passline %s %s\n\n%s\n", self->name, self->usage, self->description);
    for (const command_flags *flags = self->flags; flags->table; flags++) {
        pln_puts(out, "\n");
        pln_print_flags(flags->table, PLN_HELP_PLAIN, out);
    }
}

static void print_reference(pln_sink *out)
{
    const pln_flag_table *const tables[] = {
        &pln_target_flags,
        &pln_edit_flags,
        &pln_source_flags,
        &pln_codegen_flags,
        print_command.flags[0].table,
        passes_command.flags[0].table,
        fmt_command.flags[0].table,
        &bisect_flags,
        &pln_debug_flags,
    };
    pln_puts(
        out,
        "# Options\n\n"
        "<!-- Generated from the flag tables: passline --help=markdown >docs/options.md -->\n\n"
        "The first four tables choose a pipeline, in `passline print`, `explain` and `diff`, in\n"
        "`passline-llc`, and in any compiler that parses them with `pln_parse_args`. The last is\n"
        "for programs that run one. [The passline program](cli.md) tells how flags are spelt.\n"
        "`passline-llc --help` and its man page add the flags that only it has.\n");
    for (size_t i = 0; i < PLN_COUNT(tables); i++) {
        pln_puts(out, "\n");
        pln_print_flags(tables[i], PLN_HELP_MARKDOWN, out);
    }
}

static bool operands_fit(const command *self, const pln_args *args, pln_error *error)
{
    size_t count = pln_args_operand_count(args);
    if (count > self->max_operands)
        pln_error_set(error, PLN_ERROR_USAGE, "unexpected argument '%s'",
                      pln_args_operands(args)[self->max_operands]);
    else if (count < self->min_operands)
        pln_error_set(error, PLN_ERROR_USAGE, "an argument is missing");
    else
        return true;
    pln_error_append(error, "; usage: passline %s %s", self->name, self->usage);
    return false;
}

static pln_status run_command(const command *self, int argc, char **argv, pln_sink *out,
                              pln_error *error)
{
    request given;
    pln_flag_set sets[MAX_COMMAND_TABLES + 1];
    size_t count = request_start(&given, self, sets);
    sets[count++] = (pln_flag_set){&general_flags, &given};
    given.args = pln_parse_args(NULL, sets, count, (size_t)argc, (const char *const *)argv, error);
    if (!given.args)
        return error->status;
    pln_status status = PLN_OK;
    if (given.help)
        print_command_help(self, out);
    else if (given.version)
        print_version(out);
    else if (operands_fit(self, given.args, error))
        status = self->run(&given, out, error);
    else
        status = PLN_ERROR_USAGE;
    request_free(&given);
    return status;
}

static const command *find_command(const char *name)
{
    for (size_t i = 0; i < PLN_COUNT(commands); i++)
        if (strcmp(commands[i]->name, name) == 0)
            return commands[i];
    return NULL;
}

static pln_status run_without_command(const char *word, pln_sink *out, pln_error *error)
{
    if (is_help_flag(word) || strcmp(word, "help") == 0) {
        print_overview(out);
    } else if (is_flag(word, "help=markdown")) {
        print_reference(out);
    } else if (is_flag(word, "version")) {
        print_version(out);
    } else {
        pln_nearest nearest = {.wanted = word};
        for (size_t i = 0; i < PLN_COUNT(commands); i++)
            pln_nearest_offer(&nearest, commands[i]->name);
        pln_error_set(error, PLN_ERROR_USAGE, "'%s' is not a command (see passline --help)", word);
        pln_error_suggest(error, &nearest, "");
        return PLN_ERROR_USAGE;
    }
    return PLN_OK;
}

/* Such a command gives 1 a meaning of its own, so a failed write is 2. */
static int run_own_main(const command *self, int argc, char **argv)
{
    pln_error error;
    int exit_status = self->main(argc, argv);
    if (finish_output(PLN_OK, &error) == PLN_OK)
        return exit_status;
    report_error(&error);
    return EXIT_USAGE;
}

int main(int argc, char **argv)
{
    if (argc < 2) {
        pln_sink errors = pln_file_sink(stderr);
        print_overview(&errors);
        return EXIT_USAGE;
    }
    if (argc == 3 && strcmp(argv[1], "help") == 0) { /* the same as COMMAND --help */
        argv[1] = argv[2];
        argv[2] = "--help";
    }
    const command *chosen = find_command(argv[1]);
    if (chosen && chosen->main)
        return run_own_main(chosen, argc - 2, argv + 2);

    pln_error error;
    pln_sink out = pln_file_sink(stdout);
    pln_status status = chosen ? run_command(chosen, argc - 2, argv + 2, &out, &error)
                               : run_without_command(argv[1], &out, &error);
    status = finish_output(status, &error);
    if (!status)
        return 0;
    report_error(&error);
    return status == PLN_ERROR_USAGE ? EXIT_USAGE : EXIT_REFUSED;
}
