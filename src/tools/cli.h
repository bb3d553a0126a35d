/* What the commands of the passline program share. */
#ifndef PASSLINE_TOOLS_CLI_H
#define PASSLINE_TOOLS_CLI_H

#include <passline/passline.h>
#include <passline/targets.h>

enum { EXIT_REFUSED = 1, EXIT_USAGE = 2 };

/* One parsed command line, and what is made from it. */
typedef struct request {
    pln_codegen_options options;
    int format; /* 1 + a pln_format, or 0 */
    bool pretty, help, version;
    pln_args *args;
    pln_registry *registry;
    pln_pipeline *pipeline;
} request;

/* A flag table, and where its struct lies in a request. */
typedef struct command_flags {
    const pln_flag_table *table;
    size_t offset;
} command_flags;

enum { MAX_COMMAND_TABLES = 6 };

typedef struct command {
    const char *name;
    const char *summary;
    /* A command that parses its own arguments has only this, which returns the exit status. */
    int (*main)(int argc, char **argv);

    const char *usage, *description;
    command_flags flags[MAX_COMMAND_TABLES + 1];
    size_t min_operands, max_operands;
    pln_status (*run)(request *self, pln_sink *out, pln_error *error);
} command;

extern const command print_command, explain_command, diff_command, passes_command, fmt_command;

/* The flags that choose a pipeline. */
#define PIPELINE_FLAGS                                                                             \
    {&pln_target_flags, offsetof(request, options)},                                               \
        {&pln_edit_flags, offsetof(request, options.pipeline)},                                    \
        {&pln_source_flags, offsetof(request, options.pipeline)},                                  \
    {                                                                                              \
        &pln_codegen_flags, offsetof(request, options)                                             \
    }

/* Empties the request, and ties the command's tables to it. Returns how many there are. */
size_t request_start(request *self, const command *owner, pln_flag_set *sets);
/* Makes the registry: the four targets and the plugins. */
pln_status request_register(request *self, pln_error *error);
/* Makes the registry and the pipeline. */
pln_status request_build(request *self, pln_error *error);
void request_free(request *self);

bool is_help_flag(const char *argument);
void print_command_help(const command *self, pln_sink *out);

/* Whether standard output is a terminal, and the user has not asked for plain text. */
bool wants_colour(void);
/* Writes lines, in the colours of a diff if they are wanted. */
void write_marked_lines(pln_sink *out, const char *text);
/* Flushes standard output. Returns `status`, or an error if any write to it failed. */
pln_status finish_output(pln_status status, pln_error *error);
void report_error(const pln_error *error);

#endif
