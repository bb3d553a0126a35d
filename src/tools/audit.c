/* passline audit: which of the steps that claim to be optional are not. */
#include "bisect_command.h"

#include <string.h>

static const char list_flag[] = "list-optional-steps";

/* Makes each line a string, and drops the repeats that several compilations leave. Returns how
   many are left. */
static size_t split_distinct_lines(pln_buffer *list)
{
    size_t count = 0;
    char *kept_end = list->text;
    for (size_t at = 0, length; at < list->size; at += length + 1) {
        char *line = list->text + at, *kept = list->text;
        length = strcspn(line, "\n");
        line[length] = '\0';
        while (kept < kept_end && strcmp(kept, line) != 0)
            kept += strlen(kept) + 1;
        if (kept == kept_end) {
            memmove(kept, line, length + 1);
            kept_end += length + 1;
            count++;
        }
    }
    return count;
}

static int audit_steps(test_command *command, const char *step, size_t count)
{
    size_t needed = 0;
    for (size_t i = 0; i < count; i++, step += strlen(step) + 1) {
        if (!test_command_run(command, "disable-pass", step, list_flag))
            return 1;
        if (command->passed && !command->logged)
            return test_command_ignored(command);
        (void)fprintf(stderr, "[%zu/%zu] -disable-pass=%s: %s\n", i + 1, count, step,
                      command->verdict);
        if (command->passed)
            continue;
        needed++;
        if (command->logged)
            printf("%s is not optional: without it the command %s\n", step, command->verdict);
        else
            printf("%s is not optional: without it the pipeline is refused\n", step);
        test_command_show_output(command, stdout);
        (void)fflush(stdout);
    }
    printf("%zu of %zu optional steps can be left out\n", count - needed, count);
    return needed > 0;
}

static int audit(test_command *command)
{
    if (!test_command_run(command, NULL, NULL, list_flag))
        return 1;
    if (!command->logged)
        return test_command_ignored(command);
    if (!command->passed)
        return test_command_give_up(command,
                                    "the command %s with nothing disabled, and an audit needs one "
                                    "that passes. To find the failure, use passline bisect",
                                    command->verdict);
    pln_buffer steps = command->log;
    command->log = (pln_buffer){0};
    size_t count = split_distinct_lines(&steps);
    int status = audit_steps(command, steps.text, count);
    pln_buffer_free(&steps);
    return status;
}

int audit_main(int argc, char **argv)
{
    return test_command_main("audit",
                             "Disables each optional step in turn, and lists those without which "
                             "COMMAND fails.",
                             argc, argv, audit);
}
