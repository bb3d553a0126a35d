/* passline bisect: a binary search over -opt-bisect-limit. */
#include "bisect_command.h"

#include <stdlib.h>
#include <string.h>

/* Returns whether the run gave a verdict on that limit, and says so if not. */
static bool try_limit(test_command *command, long limit)
{
    char value[24];
    (void)snprintf(value, sizeof value, "%ld", limit);
    if (!test_command_run(command, "opt-bisect-limit", value, "opt-bisect-log"))
        return false;
    if (command->logged)
        (void)fprintf(stderr, "-opt-bisect-limit=%ld: %s\n", limit, command->verdict);
    else
        test_command_ignored(command);
    return command->logged;
}

/* Finds the next optimization that ran, and returns its number, or 0. `*rest` is left at the
   description that follows. */
static long next_optimization(const char **rest)
{
    static const char start[] = "BISECT: running pass (";
    const char *line = strstr(*rest, start);
    if (!line)
        return 0;
    char *end;
    long number = strtol(line + strlen(start), &end, 10);
    *rest = end + strspn(end, ") ");
    return number;
}

static long highest_number(const pln_buffer *log)
{
    long highest = 0;
    const char *rest = pln_buffer_text(log);
    for (long number; (number = next_optimization(&rest)); rest += strcspn(rest, "\n"))
        highest = number > highest ? number : highest;
    return highest;
}

static void name_culprit(const test_command *command, long culprit, long count)
{
    int compilations = 0;
    const char *rest = pln_buffer_text(&command->log);
    printf("The command first fails with optimization %ld of %ld:\n", culprit, count);
    for (long number; (number = next_optimization(&rest)); rest += strcspn(rest, "\n")) {
        if (number == culprit) {
            printf("    %.*s\n", (int)strcspn(rest, "\n"), rest);
            compilations++;
        }
    }
    if (compilations > 1)
        puts("Each compilation counts for itself, so it is one of these. To tell which, give the "
             "flags to one at a time.");
    printf("It passes with -opt-bisect-limit=%ld, and %s with -opt-bisect-limit=%ld\n", culprit - 1,
           command->verdict, culprit);
    test_command_show_output(command, stdout);
}

/* Runs a limit again, so that a flaky command does not get a pass blamed. */
static bool confirm(test_command *command, long limit, bool passes)
{
    if (!try_limit(command, limit))
        return false;
    if (command->passed != passes)
        test_command_give_up(command,
                             "the command does not give the same result every time: now it %s "
                             "with -opt-bisect-limit=%ld",
                             command->verdict, limit);
    return command->passed == passes;
}

static int bisect(test_command *command)
{
    if (!try_limit(command, -1))
        return 1;
    if (command->passed)
        return test_command_give_up(command, "the command passes with every optimization, so "
                                             "there is no failure to find");
    char original[sizeof command->verdict];
    memcpy(original, command->verdict, sizeof original);
    long count = highest_number(&command->log), good = 0, bad = count;
    if (!try_limit(command, 0))
        return 1;
    if (!command->passed)
        return test_command_give_up(command,
                                    "the command %s even with no optimization, so the fault is in "
                                    "a required step, the input or the test",
                                    command->verdict);
    while (bad - good > 1) {
        long middle = good + (bad - good) / 2;
        if (!try_limit(command, middle))
            return 1;
        *(command->passed ? &good : &bad) = middle;
    }
    if (!confirm(command, good, true) || !confirm(command, bad, false))
        return 1;
    name_culprit(command, bad, count);
    if (strcmp(original, command->verdict) != 0)
        printf("With no limit it %s instead, which may be a second fault.\n", original);
    return 0;
}

int bisect_main(int argc, char **argv)
{
    return test_command_main("bisect", "Finds the first step and unit that make COMMAND fail.",
                             argc, argv, bisect);
}
