/* The toy host on the functions "f" and "g", with its log and files in memory. */
#ifndef TESTS_INSTRUMENT_FIXTURE_H
#define TESTS_INSTRUMENT_FIXTURE_H

#include "support/test.h"

#include "toy.h"

typedef struct memory_file {
    char path[32];
    pln_buffer text;
} memory_file;

typedef struct fixture {
    allocation_counts counts;
    pln_registry *registry;
    toy_function functions[2];
    toy_module module;
    pln_runner_config runner_config;
    pln_buffer log_text;
    pln_sink log;
    pln_files opener;
    memory_file files[8];
    size_t open_files;
    pln_error error;

    /* Between `attach` and `detach`. */
    pln_args *args;
    pln_pipeline *pipeline;
    pln_runner *runner;
    pln_debugger *debugger;
} fixture;

static inline pln_buffer *file_buffer(fixture *f, const char *path)
{
    memory_file *file = f->files;
    while (file->path[0] && strcmp(file->path, path) != 0)
        file++;
    (void)snprintf(file->path, sizeof file->path, "%s", path);
    return &file->text;
}

static inline const char *file_text(fixture *f, const char *path)
{
    return pln_buffer_text(file_buffer(f, path));
}

static inline const char *log_text(const fixture *f)
{
    return pln_buffer_text(&f->log_text);
}

/* A path with "locked" in it cannot be opened, and one with "full" cannot be written. */
static inline pln_status open_memory(void *data, const char *path, bool append, pln_sink *sink,
                                     pln_error *error)
{
    fixture *f = data;
    if (strstr(path, "locked"))
        return pln_error_set(error, PLN_ERROR_IO, "'%s' is locked", path);
    if (!append)
        pln_buffer_clear(file_buffer(f, path));
    *sink = pln_buffer_sink(file_buffer(f, path));
    sink->status = strstr(path, "full") ? PLN_ERROR_IO : PLN_OK;
    f->open_files++;
    return PLN_OK;
}

static inline pln_status close_memory(void *data, pln_sink *sink)
{
    (void)sink;
    ((fixture *)data)->open_files--;
    return PLN_OK;
}

static inline uint64_t toy_clock(void *data)
{
    return ((toy_module *)data)->now;
}

/* Also drops the files and the error, so that no check passes on an earlier run's. */
static inline void start_afresh(fixture *f)
{
    for (size_t i = 0; i < PLN_COUNT(f->files); i++) {
        f->files[i].path[0] = '\0';
        pln_buffer_clear(&f->files[i].text);
    }
    f->error = (pln_error){0};
    f->functions[0] = toy_function_named("f");
    f->functions[1] = toy_function_named("g");
    f->module.functions = f->functions;
    f->module.count = 2;
    f->module.prints = 0;
    pln_buffer_clear(&f->log_text);
    f->log = pln_buffer_sink(&f->log_text);
}

static inline int set_up(void **state)
{
    fixture *f = *state = calloc(1, sizeof *f);
    pln_allocator allocator = counting_allocator(&f->counts);
    f->registry = pln_registry_new(&allocator);
    f->opener = (pln_files){open_memory, close_memory, f};
    f->runner_config = (pln_runner_config){PLN_RUNNER_CONFIG_INIT, .context = &f->module,
                                           PLN_UNIT_TYPES(toy_types), .drop_unimplemented = true};
    start_afresh(f);
    return (int)toy_register(f->registry, NULL);
}

/* Fails the test if memory or a file is left. */
static inline int tear_down(void **state)
{
    fixture *f = *state;
    pln_registry_free(f->registry);
    int left = f->counts.live || f->open_files;
    pln_buffer_free(&f->log_text);
    for (size_t i = 0; i < PLN_COUNT(f->files); i++)
        pln_buffer_free(&f->files[i].text);
    free(f);
    return -left;
}

/* Gives `f->pipeline` a runner and a debugger with these flags. */
static inline pln_status attach(fixture *f, const char *flags)
{
    pln_debug_options options = {PLN_DEBUG_OPTIONS_INIT};
    pln_debug_config config = {PLN_DEBUG_CONFIG_INIT, &f->log, &f->opener, toy_clock,
                               .data = &f->module};
    f->args = pln_parse_arg_string(NULL, &(pln_flag_set){&pln_debug_flags, &options}, 1, flags,
                                   &f->error);
    assert_non_null(f->args);
    f->runner = pln_runner_new(f->pipeline, &f->runner_config, &f->error);
    assert_non_null(f->runner);
    f->debugger = pln_debugger_new(f->pipeline, &options, &config, &f->error);
    return f->debugger ? pln_debugger_attach(f->debugger, f->runner, &f->error) : f->error.status;
}

static inline pln_status detach(fixture *f)
{
    pln_status status = pln_debugger_finish(f->debugger, &f->error);
    pln_runner_free(f->runner);
    pln_pipeline_free(f->pipeline);
    pln_args_free(f->args);
    return status;
}

static inline void parse(fixture *f, const char *passes)
{
    pln_builder *builder = pln_builder_new(f->registry);
    pln_add_text(builder, passes);
    f->pipeline = built(builder);
}

/* Runs `f->pipeline` and frees it. Returns the first failure, or the debugger's own. */
static inline pln_status run_built(fixture *f, const char *flags)
{
    pln_status status = attach(f, flags);
    if (!status && pln_run(f->runner, &f->module, &f->error) == PLN_FAILED)
        status = f->error.status;
    pln_status finished = detach(f);
    return finished ? finished : status;
}

static inline pln_status run(fixture *f, const char *passes, const char *flags)
{
    start_afresh(f);
    parse(f, passes);
    return run_built(f, flags);
}

static inline void assert_logs(fixture *f, const char *passes, const char *flags, const char *log)
{
    assert_ok(run(f, passes, flags), &f->error);
    assert_string_equal(log_text(f), log);
}

static inline void assert_fails(fixture *f, const char *passes, const char *flags,
                                pln_status status, const char *part)
{
    assert_int_equal(run(f, passes, flags), status);
    assert_contains(f->error.message, part);
}

/* Starts a session whose arguments are split at spaces, in `line` itself. */
static inline pln_status start_session(fixture *f, pln_session **session, pln_session_config config,
                                       char *line)
{
    char *argv[32];
    int argc = 0;
    for (char *word = strtok(line, " "); word; word = strtok(NULL, " "))
        argv[argc++] = word;
    config.runner = &f->runner_config;
    config.out = config.log = &f->log;
    config.files = &f->opener;
    return pln_session_start(session, f->registry, &config, argc, argv, &f->error);
}

/* A whole compilation. Returns as run_built does. */
static inline pln_status compile(fixture *f, pln_session_config config, const char *command)
{
    char line[512];
    pln_session *session;
    (void)snprintf(line, sizeof line, "%s", command);
    pln_status status = start_session(f, &session, config, line);
    if (session && pln_run(pln_session_runner(session), &f->module, &f->error) == PLN_FAILED)
        status = f->error.status;
    pln_status finished = pln_session_finish(session, &f->error);
    return finished ? finished : status;
}

#define PLAIN_SESSION ((pln_session_config){PLN_SESSION_CONFIG_INIT, .reads_dumps = true})

#endif
