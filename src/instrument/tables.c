/* -time-passes and -stats. */
#include "instrument/debugger.h"

#include <inttypes.h>
#include <string.h>

/* A row with no runs is a heading. */
static void times_write_row(pln_sink *log, const char *name, uint64_t time, uint64_t runs,
                            uint64_t total)
{
    pln_printf(log, "%12.3f %6.1f%% ", (double)time / 1e6,
               total ? 100.0 * (double)time / (double)total : 0.0);
    if (runs)
        pln_printf(log, "%9" PRIu64 "    ", runs);
    else
        pln_printf(log, "%11s", "");
    pln_puts(log, name);
    pln_puts(log, "\n");
}

static const char *times_stage(const pln_debugger *debugger, size_t node)
{
    const char *stage = pln_step_stage(pln_pipeline_node(debugger->pipeline, node));
    return stage ? stage : "pipeline";
}

/* Writes the stage that starts at node `first`, and returns where the next one starts. */
static size_t times_write_stage(const pln_debugger *debugger, size_t first, uint64_t total)
{
    const pln_watched *nodes = debugger->nodes;
    const char *stage = times_stage(debugger, first);
    uint64_t time = 0;
    size_t end = first, count = pln_pipeline_node_count(debugger->pipeline);
    while (end < count && (!nodes[end].runs || strcmp(times_stage(debugger, end), stage) == 0))
        time += nodes[end++].time;
    times_write_row(debugger->config.log, stage, time, 0, total);
    for (size_t i = first; i < end; i++)
        if (nodes[i].runs)
            times_write_row(debugger->config.log, nodes[i].ref, nodes[i].time, nodes[i].runs,
                            total);
    return end;
}

void pln_debug_write_times(const pln_debugger *debugger)
{
    if (!debugger->options.time_passes)
        return;
    pln_sink *log = debugger->config.log;
    size_t count = pln_pipeline_node_count(debugger->pipeline);
    const pln_analysis_time *analysis = NULL;
    uint64_t analysing = 0;
    while ((analysis = pln_table_next(&debugger->analyses, analysis)))
        analysing += analysis->time;
    uint64_t total = analysing;
    for (size_t i = 0; i < count; i++)
        total += debugger->nodes[i].time;

    pln_puts(log, "*** Time ***\n"
                  "          ms   share      runs  stage or step\n");
    for (size_t i = 0; i < count;)
        i = debugger->nodes[i].runs ? times_write_stage(debugger, i, total) : i + 1;
    if (debugger->analyses.head)
        times_write_row(log, "analyses", analysing, 0, total);
    while ((analysis = pln_table_next(&debugger->analyses, analysis)))
        times_write_row(log, analysis->name, analysis->time, analysis->runs, total);
    times_write_row(log, "total", total, 0, total);
}

void pln_debug_write_statistics(const pln_debugger *debugger)
{
    if (!debugger->options.stats)
        return;
    pln_sink *log = debugger->config.log;
    pln_puts(log, "*** Statistics ***\n"
                  "      runs   changed   skipped  step\n");
    for (size_t i = 0; i < pln_pipeline_node_count(debugger->pipeline); i++) {
        const pln_watched *node = &debugger->nodes[i];
        if (node->runs || node->skips)
            pln_printf(log, "%10" PRIu64 "%10" PRIu64 "%10" PRIu64 "  %s\n", node->runs,
                       node->changes, node->skips, node->ref);
        for (const pln_counter *counter = node->counters; counter; counter = counter->next) {
            pln_printf(log, "%34s", "");
            pln_debug_write_line_safe(log, counter->name);
            pln_printf(log, ": %" PRId64 "\n", counter->total);
        }
    }
}
