/* Making, attaching and finishing a debugger, and its memory and files. */
#include "instrument/debugger.h"

#include <passline/registry.h>

#include <string.h>

pln_error *pln_debug_trouble(pln_debugger *debugger)
{
    return debugger->trouble.status ? NULL : &debugger->trouble;
}

void *pln_debug_allocate(pln_debugger *debugger, size_t size)
{
    void *memory = pln_arena_allocate(&debugger->arena, size);
    if (memory)
        return memset(memory, 0, size);
    pln_error_no_memory(pln_debug_trouble(debugger));
    return NULL;
}

void *pln_debug_intern(pln_debugger *debugger, pln_table *table, const void *key, size_t size,
                       size_t item_size)
{
    void *item = pln_table_intern(table, &debugger->arena, key, size, item_size);
    if (!item)
        pln_error_no_memory(pln_debug_trouble(debugger));
    return item;
}

void pln_debug_check(pln_debugger *debugger, const pln_sink *sink)
{
    pln_sink_check(sink, pln_debug_trouble(debugger));
}

void pln_debug_send(pln_debugger *debugger, const pln_sink *draft, pln_sink *sink)
{
    pln_debug_check(debugger, draft);
    pln_write(sink, debugger->scratch.text, debugger->scratch.size);
}

bool pln_debug_open(pln_debugger *debugger, pln_output *output, const char *path, bool append)
{
    const pln_files *files = debugger->config.files;
    pln_error *trouble = pln_debug_trouble(debugger);
    if (!path || !trouble)
        return false;
    *output = (pln_output){.path = path};
    if (strcmp(path, "-") == 0)
        output->sink = debugger->config.log;
    else if (!files)
        pln_error_set(trouble, PLN_ERROR_USAGE, "cannot write '%s': the host opens no files", path);
    else if (!(trouble->status = files->open(files->data, path, append, &output->file, trouble)))
        output->sink = &output->file;
    return output->sink;
}

void pln_debug_close(pln_debugger *debugger, pln_output *output)
{
    const pln_files *files = debugger->config.files;
    if (output->sink == &output->file) {
        pln_status written = output->file.status, closed = files->close(files->data, output->sink);
        pln_error *trouble = pln_debug_trouble(debugger);
        if (pln_sink_check(&(pln_sink){.status = written ? written : closed}, trouble))
            pln_error_prepend(trouble, "'%s' is incomplete: ", output->path);
    }
    output->sink = NULL;
}

static pln_status debugger_free(pln_debugger *debugger, pln_error *error)
{
    pln_debug_close(debugger, &debugger->bisection);
    pln_debug_close(debugger, &debugger->step_list);
    pln_debug_close(debugger, &debugger->trace);
    pln_debug_close(debugger, &debugger->report);
    for (size_t i = 0; i < debugger->capacity; i++) {
        pln_buffer_free(&debugger->stack[i].name);
        pln_buffer_free(&debugger->stack[i].before);
    }
    pln_release(debugger->arena.allocator, debugger->stack);
    pln_buffer_free(&debugger->after);
    pln_buffer_free(&debugger->scratch);
    pln_status status = debugger->trouble.status;
    if (status && error)
        *error = debugger->trouble;
    pln_arena_free(&debugger->arena);
    return status;
}

static bool debugger_overwrites(const char *written, const char *path)
{
    return written && path && strcmp(path, "-") != 0 && strcmp(written, path) == 0;
}

pln_status pln_debug_check_spared(const pln_debug_options *options, const char *path,
                                  pln_error *error)
{
    bool traced = debugger_overwrites(options->time_trace, path);
    if (!traced && !debugger_overwrites(options->html_report, path))
        return PLN_OK;
    return pln_error_set(error, PLN_ERROR_USAGE, "-%s would write over '%s', which has another use",
                         traced ? "time-trace" : "html-report", path);
}

static void debugger_set_up(pln_debugger *debugger)
{
    const pln_debug_options *options = &debugger->options;
    const pln_number *limit = &options->opt_bisect_limit;
    if (!debugger->config.log)
        pln_error_set(&debugger->trouble, PLN_ERROR_USAGE, "debugging needs a log sink");
    else if (limit->is_set && limit->value < -1)
        pln_error_set(&debugger->trouble, PLN_ERROR_USAGE,
                      "-opt-bisect-limit takes -1 or more, not %ld", limit->value);
    else if (debugger_overwrites(options->time_trace, options->html_report))
        pln_debug_check_spared(options, options->html_report, &debugger->trouble);
    else
        pln_debug_study_steps(debugger);

    const char *bisection = options->opt_bisect_log;
    pln_debug_open(debugger, &debugger->bisection, !bisection && limit->is_set ? "-" : bisection,
                   true);
    pln_debug_open(debugger, &debugger->step_list, options->list_optional_steps, true);
    pln_debug_open(debugger, &debugger->trace, options->time_trace, false);
    pln_debug_open(debugger, &debugger->report, options->html_report, false);

    debugger->timed = options->time_passes || options->time_trace || options->html_report;
    if (!debugger->config.clock)
        debugger->config.clock = pln_system_clock;
    if (debugger->timed)
        debugger->epoch = debugger->config.clock(debugger->config.data);
}

pln_debugger *pln_debugger_new(const pln_pipeline *pipeline, const pln_debug_options *options,
                               const pln_debug_config *config, pln_error *error)
{
    const pln_allocator *allocator = pln_registry_allocator(pln_pipeline_registry(pipeline));
    pln_arena arena = {.allocator = allocator};
    pln_debugger *debugger = pln_arena_allocate(&arena, sizeof *debugger);
    if (!debugger) {
        pln_error_no_memory(error);
        return NULL;
    }
    memset(debugger, 0, sizeof *debugger);
    debugger->arena = arena;
    debugger->pipeline = pipeline;
    debugger->after.allocator = debugger->scratch.allocator = allocator;
    pln_copy_sized(&debugger->options, sizeof debugger->options, options);
    pln_copy_sized(&debugger->config, sizeof debugger->config, config);
    if (!debugger->config.type_size)
        debugger->config.type_size = sizeof(pln_unit_type);
    if (pln_debug_wanted(options))
        debugger_set_up(debugger);
    if (!debugger->trouble.status)
        return debugger;
    debugger_free(debugger, error);
    return NULL;
}

/* Waits for the runner, which knows the steps that it dropped. */
static void debugger_begin(pln_debugger *debugger)
{
    if (debugger->begun)
        return;
    debugger->begun = true;
    pln_debug_list_optional(debugger);
    pln_debug_begin_report(debugger);
}

pln_instrument pln_debugger_instrument(pln_debugger *debugger)
{
    if (!debugger->nodes)
        return (pln_instrument){PLN_INSTRUMENT_INIT};
    debugger_begin(debugger);
    return pln_debug_callbacks(debugger);
}

pln_status pln_debugger_attach(pln_debugger *debugger, pln_runner *runner, pln_error *error)
{
    const pln_pipeline *pipeline = debugger->pipeline;
    if (debugger->begun || pln_runner_pipeline(runner) != pipeline)
        return pln_error_set(error, PLN_ERROR_USAGE,
                             "a debugger watches one runner, of its own pipeline");
    if (!debugger->nodes)
        return PLN_OK;
    debugger->runner = runner;
    debugger->config.context = pln_runner_context(runner);
    for (size_t i = 0; i < pln_pipeline_node_count(pipeline); i++)
        debugger->nodes[i].dropped = pln_runner_dropped(runner, pln_pipeline_node(pipeline, i));
    pln_instrument instrument = pln_debugger_instrument(debugger);
    return pln_runner_attach(runner, &instrument, error);
}

pln_status pln_debugger_finish(pln_debugger *debugger, pln_error *error)
{
    if (!debugger)
        return PLN_OK;
    if (debugger->nodes) {
        debugger_begin(debugger);
        bool interrupted = debugger->depth || debugger->lost;
        pln_debug_abandon(debugger);
        /* Freeing the runner would otherwise reset it, and tell a debugger that is gone. */
        if (interrupted && debugger->runner)
            pln_runner_reset(debugger->runner);
        pln_debug_end_trace(debugger);
        pln_debug_end_report(debugger);
        pln_debug_write_times(debugger);
        pln_debug_write_statistics(debugger);
        pln_debug_write_notes(debugger);
        pln_debug_check(debugger, debugger->config.log);
    }
    return debugger_free(debugger, error);
}
