/* What is kept of a failure: the pipeline, the unit before the step, and a script to replay it. */
#include "instrument/debugger.h"

#include <passline/print.h>

#include <string.h>

const pln_activity *pln_debug_open_pass(const pln_debugger *debugger)
{
    for (size_t i = debugger->depth; i-- > 0;)
        if (debugger->stack[i].step)
            return &debugger->stack[i];
    return NULL;
}

/* Returns the sink, or NULL. A suffix is more than an extension, since the prefix is often the stem
   of the input. */
static pln_sink *reproducer_open(pln_debugger *debugger, pln_output *file, const char *suffix)
{
    const char *prefix = debugger->options.reproducer;
    size_t size = strlen(prefix) + strlen(suffix) + 1;
    char *path = pln_debug_allocate(debugger, size);
    if (path)
        (void)snprintf(path, size, "%s%s", prefix, strcmp(prefix, "-") == 0 ? "" : suffix);
    return pln_debug_open(debugger, file, path, false) ? file->sink : NULL;
}

static void reproducer_write_pipeline(const pln_pipeline *pipeline, pln_sink *sink)
{
    pln_error why;
    if (pln_print(pipeline, PLN_FORMAT_PRETTY, sink, &why) == PLN_OK)
        return;
    pln_puts(sink, "# Only a list of names, since ");
    pln_debug_write_line_safe(sink, why.message);
    pln_puts(sink, "\n");
    pln_print(pipeline, PLN_FORMAT_LIST, sink, NULL);
}

/* Whether the pass's text is an input by itself, on which the step would do the same again. */
static bool reproducer_can_resume(const pln_debugger *debugger, const pln_activity *pass)
{
    return pass && pass->printed && !pass->by_name && !pln_debug_is_part(pass) &&
           pass->subject.kind != &pln_cgscc && !debugger->declined;
}

static void reproducer_write(pln_debugger *debugger, const pln_activity *pass, const char *message)
{
    const pln_debug_config *config = &debugger->config;
    pln_output pipeline = {0}, unit = {0}, script = {0};
    if (reproducer_open(debugger, &pipeline, "-pipeline.txt"))
        reproducer_write_pipeline(debugger->pipeline, pipeline.sink);
    pln_debug_close(debugger, &pipeline);

    if (reproducer_open(debugger, &unit, "-before.ir") && pass && pass->printed)
        pln_write(unit.sink, pass->before.text, pass->before.size);
    pln_debug_close(debugger, &unit);

    if (config->write_replay && reproducer_open(debugger, &script, "-replay.sh")) {
        pln_puts(script.sink, "#!/bin/sh\n# Run this from the same folder, to see again: ");
        pln_debug_write_line_safe(script.sink, message);
        pln_puts(script.sink, "\n");
        const pln_step *step = reproducer_can_resume(debugger, pass) ? pass->step : NULL;
        pln_sink result = {.status =
                               config->write_replay(script.sink, step, unit.path, config->data)};
        pln_debug_check(debugger, &result);
        pln_puts(script.sink, "\n");
    }
    pln_debug_close(debugger, &script);

    if (debugger->trouble.status)
        return;
    pln_puts(config->log, script.path ? "note: to replay the failure, run: sh "
                                      : "note: the unit before the failure is in ");
    pln_puts_shell(config->log, script.path ? script.path : unit.path);
    pln_puts(config->log, "\n");
}

void pln_debug_record_failure(pln_debugger *debugger, const pln_activity *pass, const char *message)
{
    pln_debug_report_failure(debugger, message);
    if (debugger->options.reproducer && !debugger->reproduced)
        reproducer_write(debugger, pass, message);
    debugger->reproduced = true;
}

void pln_debug_abandon(void *data)
{
    pln_debugger *debugger = data;
    const pln_activity *pass = pln_debug_open_pass(debugger);
    if (pass) {
        pln_debug_report_visit(debugger, pass, "failed", false);
        pln_buffer message = {.allocator = debugger->arena.allocator};
        pln_sink sink = pln_buffer_sink(&message);
        pln_debug_write_place(debugger, &sink, pass);
        pln_puts(&sink, " did not return");
        pln_debug_check(debugger, &sink);
        pln_debug_record_failure(debugger, pass, pln_buffer_text(&message));
        pln_buffer_free(&message);
    }
    debugger->depth = debugger->lost = 0;
    debugger->just_ended = debugger->has_after = false;
}
