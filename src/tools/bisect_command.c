#define _XOPEN_SOURCE 700

#include "bisect_command.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

extern char **environ;

enum { DEFAULT_TIMEOUT = 60, SHOWN_LINES = 6 };

static const pln_flag flag_rows[] = {
    {"timeout", PLN_FLAG_NUMBER, offsetof(test_command, timeout), "SECONDS",
     "End a run that takes longer, and count it as a failure; 0 is no limit", .fallback = "60"},
    {"help", PLN_FLAG_BOOL, offsetof(test_command, help), .help = "Show this text"},
};

const pln_flag_table bisect_flags = {"Flags of bisect and audit", flag_rows, PLN_COUNT(flag_rows)};

static const char placeholder_help[] =
    "COMMAND compiles and tests something, and exits with 0 if all is well. It is run with no\n"
    "shell, and must hand some more flags on to the compiler. They take the place of an argument\n"
    "{}, or else come last. Inside a longer argument, such as CFLAGS={}, they are quoted as for a\n"
    "shell.\n\n";

/* The command has a process group of its own, so signals from the terminal reach only us. */
static volatile sig_atomic_t interruption;

static void note_interruption(int number)
{
    interruption = number;
}

static void catch_interruptions(void)
{
    static const int numbers[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGPIPE};
    for (size_t i = 0; i < PLN_COUNT(numbers); i++) {
        struct sigaction old, action = {.sa_handler = note_interruption};
        if (sigaction(numbers[i], NULL, &old) == 0 && old.sa_handler != SIG_IGN)
            sigaction(numbers[i], &action, NULL);
    }
    (void)signal(SIGCHLD, SIG_DFL);
}

static bool complain(const test_command *command, const char *action, const char *object, int code)
{
    (void)fprintf(stderr, "passline %s: cannot %s '%s': %s\n", command->tool, action, object,
                  strerror(code));
    return false;
}

/* ---- The arguments of one run, each ending in a NUL ---- */

static void write_flags(pln_sink *words, const pln_buffer *flags, bool for_shell)
{
    if (!for_shell) {
        pln_write(words, flags->text, flags->size);
        return;
    }
    for (size_t at = 0; at < flags->size; at += strlen(flags->text + at) + 1) {
        pln_puts(words, at ? " " : "");
        pln_puts_shell(words, flags->text + at);
    }
}

static void write_words(pln_sink *words, const char *const *given, const pln_buffer *flags)
{
    bool placed = false;
    for (; *given; given++) {
        const char *rest = *given;
        bool whole = strcmp(rest, "{}") == 0;
        for (const char *mark; (mark = strstr(rest, "{}")); rest = mark + 2) {
            pln_write(words, rest, (size_t)(mark - rest));
            write_flags(words, flags, !whole);
            placed = true;
        }
        if (!whole)
            pln_write(words, rest, strlen(rest) + 1);
    }
    if (!placed)
        write_flags(words, flags, false);
}

static void write_flag(pln_sink *flags, const char *name, const char *value)
{
    pln_printf(flags, "-%s=", name);
    pln_write(flags, value, strlen(value) + 1);
}

/* Returns 0 or an errno value. */
static int spawn_words(const pln_buffer *words, int output, pid_t *child)
{
    char **argv = calloc(words->size + 1, sizeof *argv);
    if (!argv)
        return ENOMEM;
    for (size_t at = 0, count = 0; at < words->size; at += strlen(words->text + at) + 1)
        argv[count++] = words->text + at;
    posix_spawn_file_actions_t actions;
    posix_spawnattr_t attributes;
    posix_spawn_file_actions_init(&actions);
    posix_spawnattr_init(&attributes);
    int code = posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
    if (!code)
        code = posix_spawn_file_actions_adddup2(&actions, output, STDERR_FILENO);
    if (!code)
        code = posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    if (!code)
        code = posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
    if (!code)
        code = posix_spawnp(child, words->text, &actions, &attributes, argv, environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    free(argv);
    return code;
}

/* ---- Watching it ---- */

static double seconds_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

/* Keeps only the end, since a miscompiled program may print for ever. Returns whether it read. */
static bool read_output(test_command *command, struct pollfd *pipe_end, int milliseconds)
{
    char chunk[1 << 16];
    if (poll(pipe_end, 1, milliseconds) <= 0)
        return false;
    ssize_t got = read(pipe_end->fd, chunk, sizeof chunk);
    if (got <= 0) {
        pipe_end->fd = -1;
        return false;
    }
    size_t room = sizeof command->output, taken = (size_t)got < room ? (size_t)got : room;
    size_t kept = command->output_size < room - taken ? command->output_size : room - taken;
    memmove(command->output, command->output + command->output_size - kept, kept);
    memcpy(command->output + kept, chunk + (size_t)got - taken, taken);
    command->output_size = kept + taken;
    return true;
}

static void await_verdict(test_command *command, pid_t child, int output)
{
    struct pollfd pipe_end = {.fd = output, .events = POLLIN};
    long timeout = command->timeout.value;
    double start = seconds_now();
    bool overdue = false;
    int status = 0;
    command->output_size = 0;
    while (waitpid(child, &status, WNOHANG) == 0) {
        read_output(command, &pipe_end, pipe_end.fd < 0 ? 1 : 50);
        overdue = timeout && seconds_now() - start > (double)timeout;
        if (overdue || interruption)
            kill(-child, SIGKILL);
    }
    /* A process that it left behind may go on writing, so this does not wait for the end. */
    for (int round = 0; round < 16 && read_output(command, &pipe_end, 0); round++)
        continue;

    char *verdict = command->verdict;
    const size_t size = sizeof command->verdict;
    command->passed = !overdue && status == 0;
    if (overdue)
        (void)snprintf(verdict, size, "runs past -timeout=%ld", timeout);
    else if (WIFSIGNALED(status))
        (void)snprintf(verdict, size, "crashes (%s)", strsignal(WTERMSIG(status)));
    else if (status)
        (void)snprintf(verdict, size, "exits with status %d", WEXITSTATUS(status));
    else
        (void)snprintf(verdict, size, "passes");
}

static bool run_words(test_command *command, const pln_buffer *words)
{
    int ends[2];
    if (pipe(ends) != 0)
        return complain(command, "run", words->text, errno);
    fcntl(ends[0], F_SETFD, FD_CLOEXEC);
    fcntl(ends[1], F_SETFD, FD_CLOEXEC);
    pid_t child = 0;
    int code = spawn_words(words, ends[1], &child);
    close(ends[1]);
    if (!code)
        await_verdict(command, child, ends[0]);
    close(ends[0]);
    return code ? complain(command, "run", words->text, code) : !interruption;
}

static bool collect_log(test_command *command, const char *path)
{
    pln_error error;
    pln_buffer_clear(&command->log);
    command->logged = access(path, F_OK) == 0;
    if (!command->logged || pln_buffer_read_file(&command->log, path, SIZE_MAX, &error) == PLN_OK)
        return true;
    (void)fprintf(stderr, "passline %s: %s\n", command->tool, error.message);
    return false;
}

bool test_command_run(test_command *command, const char *flag, const char *value,
                      const char *log_flag)
{
    pln_buffer path = {0}, flags = {0}, words = {0};
    pln_sink to_path = pln_buffer_sink(&path), to_flags = pln_buffer_sink(&flags),
             to_words = pln_buffer_sink(&words);
    pln_puts(&to_path, command->folder);
    pln_puts(&to_path, "/log");
    if (flag)
        write_flag(&to_flags, flag, value);
    write_flag(&to_flags, log_flag, pln_buffer_text(&path));
    bool ran = false;
    if (!to_path.status && !to_flags.status)
        write_words(&to_words, command->words, &flags);
    if (!words.text || to_words.status) {
        complain(command, "run", command->words[0], ENOMEM);
    } else {
        ran = run_words(command, &words) && collect_log(command, path.text);
        (void)remove(path.text);
    }
    pln_buffer_free(&path);
    pln_buffer_free(&flags);
    pln_buffer_free(&words);
    return ran;
}

/* ---- Telling the user ---- */

void test_command_show_output(const test_command *command, FILE *stream)
{
    const char *text = command->output;
    size_t end = command->output_size;
    while (end && text[end - 1] == '\n')
        end--;
    size_t start = end;
    for (int lines = 0; start && (text[start - 1] != '\n' || ++lines < SHOWN_LINES);)
        start--;
    for (size_t i = start; i < end; i++) {
        unsigned char byte = (unsigned char)text[i];
        if (i == start || text[i - 1] == '\n')
            (void)fputs("    | ", stream);
        (void)fputc(byte >= ' ' || byte == '\n' || byte == '\t' ? byte : ' ', stream);
    }
    if (end)
        (void)fputc('\n', stream);
}

int test_command_give_up(const test_command *command, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    (void)fprintf(stderr, "passline %s: ", command->tool);
    (void)vfprintf(stderr, format, arguments);
    (void)fputc('\n', stderr);
    va_end(arguments);
    test_command_show_output(command, stderr);
    return 1;
}

int test_command_ignored(const test_command *command)
{
    return test_command_give_up(command,
                                "the command %s, but no compiler took the flags. A script must "
                                "hand \"$@\" on to it, and must compile every time; or write {} "
                                "where the flags go",
                                command->verdict);
}

/* ---- The frame of both tools ---- */

static int search_in_new_folder(test_command *command, int (*search)(test_command *command))
{
    const char *base = getenv("TMPDIR");
    base = base && *base == '/' ? base : "/tmp"; /* the command may change its directory */
    size_t size = strlen(base) + sizeof "/passline-XXXXXX";
    int status = 1;
    catch_interruptions();
    command->folder = malloc(size);
    if (command->folder && snprintf(command->folder, size, "%s/passline-XXXXXX", base) > 0 &&
        mkdtemp(command->folder)) {
        status = search(command);
        rmdir(command->folder);
    } else {
        complain(command, "make a folder in", base, errno);
    }
    free(command->folder);
    pln_buffer_free(&command->log);
    if (interruption && signal(interruption, SIG_DFL) != SIG_ERR)
        (void)raise(interruption);
    return status;
}

int test_command_main(const char *tool, const char *description, int argc, char **argv,
                      int (*search)(test_command *command))
{
    test_command command = {tool, .timeout.value = DEFAULT_TIMEOUT};
    pln_error error;
    pln_args *args = pln_parse_args(NULL, &(pln_flag_set){&bisect_flags, &command}, 1, (size_t)argc,
                                    (const char *const *)argv, &error);
    int status = 2;
    if (args && command.help) {
        pln_sink out = pln_file_sink(stdout);
        pln_printf(&out, "Usage: passline %s [FLAGS] -- COMMAND [ARGUMENT...]\n\n%s\n\n%s", tool,
                   description, placeholder_help);
        pln_print_flags(&bisect_flags, PLN_HELP_PLAIN, &out);
        status = 0;
    } else if (args && pln_args_operand_count(args) && command.timeout.value >= 0) {
        command.words = pln_args_operands(args);
        status = search_in_new_folder(&command, search);
    } else {
        const char *problem = command.timeout.value < 0 ? "-timeout takes 0 or more seconds"
                                                        : "the test command is missing";
        (void)fprintf(stderr, "passline %s: %s\nUsage: passline %s [FLAGS] -- COMMAND\n", tool,
                      args ? problem : error.message, tool);
    }
    pln_args_free(args);
    return status;
}
