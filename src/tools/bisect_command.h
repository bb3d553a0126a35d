/* The user's test command, which bisect and audit run again and again with other flags. */
#ifndef PLN_TOOLS_BISECT_COMMAND_H
#define PLN_TOOLS_BISECT_COMMAND_H

#include "bisect.h"

typedef struct test_command {
    const char *tool; /* "bisect" or "audit" */
    pln_number timeout;
    bool help;
    const char *const *words;
    char *folder;   /* a private one, for the file that the compiler writes to */
    pln_buffer log; /* what it wrote there */

    /* Of the latest run. */
    bool passed, logged;
    char verdict[64];  /* "passes", "exits with status 1", ... */
    char output[2048]; /* the end of it */
    size_t output_size;
} test_command;

/* Parses the arguments, and returns the status of `search`, or that of a usage error. */
int test_command_main(const char *tool, const char *description, int argc, char **argv,
                      int (*search)(test_command *command));

/* Hands the command `-FLAG=VALUE`, unless `flag` is NULL, and `-LOG_FLAG=FILE`. Returns false, and
   says why, if it could not be run to a verdict. */
bool test_command_run(test_command *command, const char *flag, const char *value,
                      const char *log_flag);

/* Prints the last lines of the latest run's output, indented. */
void test_command_show_output(const test_command *command, FILE *stream);
/* Prints an error and that output, and returns the exit status 1. */
int test_command_give_up(const test_command *command, const char *format, ...) PLN_PRINTF(2);
/* The same, for a run in which no compiler took `-LOG_FLAG`. */
int test_command_ignored(const test_command *command);

#endif
