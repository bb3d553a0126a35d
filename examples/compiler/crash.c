/* What tinyc says when a pass crashes. */
#define _POSIX_C_SOURCE 200809L

#include "passes.h"

#include <signal.h>
#include <string.h>
#include <unistd.h>

static pln_session *volatile watched;

static void say(const char *text)
{
    (void)!write(STDERR_FILENO, text, strlen(text));
}

static void on_crash(int number)
{
    pln_session *session = watched;
    report_crashes(NULL);
    const pln_position at = pln_runner_position(pln_session_runner(session), 0);
    if (at.step && at.kind != &pln_module) {
        say("tinyc: step '");
        say(pln_step_name(at.step));
        say("' crashed on function '");
        say(function_name(at.unit));
        say("'\n");
    }
    /* This writes the reproducer and the reports. It is not safe here, so it gets a time limit. */
    alarm(10);
    pln_session_finish(session, NULL);
    raise(number);
}

void report_crashes(pln_session *session)
{
    static const int numbers[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT};
    const struct sigaction action = {.sa_handler = session ? on_crash : SIG_DFL};
    watched = session;
    for (size_t i = 0; i < PLN_COUNT(numbers); i++)
        sigaction(numbers[i], &action, NULL);
}
