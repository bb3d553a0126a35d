/* -html-report: the page, and then one JSON object a line, written as the run goes. So it needs no
   memory, and shows as far as it got after a crash.

     {"step"...}      each node in order, and then each removed step, which is `gone`
     {"node"...}      a visit. Without an `input` it starts from what the last one to run left.
     {"failure"...}
     {"total"...}, {"analysis"...}, {"end"...} */
#include "instrument/debugger.h"
#include "instrument/linediff.h"

#include <passline/print.h>

#include <inttypes.h>

static const unsigned char report_page[] = {
#include "instrument/report_page.inc"
};

static void report_text(pln_sink *sink, const char *key, const char *text)
{
    pln_puts(sink, key);
    pln_puts_json(sink, text);
}

static void report_buffer(pln_sink *sink, const char *key, const pln_buffer *text)
{
    pln_puts(sink, key);
    pln_write_json(sink, pln_buffer_text(text), text->size);
}

static void report_step(pln_debugger *debugger, const pln_step *step, const pln_watched *node)
{
    pln_sink *sink = debugger->report.sink, why = pln_debug_rewrite(&debugger->scratch);
    pln_print_step(step, &why);
    pln_puts(&why, ": ");
    pln_print_history(step, &why);
    pln_debug_check(debugger, &why);
    report_text(sink, "{\"step\":", node ? node->ref : pln_step_name(step));
    report_text(sink, ",\"stage\":", pln_step_stage(step));
    report_buffer(sink, ",\"why\":", &debugger->scratch);
    pln_printf(sink, ",\"group\":%d,\"span\":%u,\"gone\":%d,\"dropped\":%d}\n",
               pln_step_pass(step)->shape != PLN_SHAPE_PASS, (unsigned)pln_step_span(step), !node,
               node && node->dropped);
}

void pln_debug_begin_report(pln_debugger *debugger)
{
    const pln_pipeline *pipeline = debugger->pipeline;
    if (!debugger->report.sink)
        return;
    pln_write(debugger->report.sink, (const char *)report_page, sizeof report_page);
    for (size_t i = 0; i < pln_pipeline_node_count(pipeline); i++)
        report_step(debugger, pln_pipeline_node(pipeline, i), &debugger->nodes[i]);
    for (size_t i = 0; i < pln_pipeline_removed_count(pipeline); i++)
        report_step(debugger, pln_pipeline_removed(pipeline, i), NULL);
}

void pln_debug_report_visit(pln_debugger *debugger, const pln_activity *pass, const char *outcome,
                            bool changed)
{
    pln_sink *sink = debugger->report.sink;
    if (!sink || !pass->chosen)
        return;
    pln_printf(sink, "{\"node\":%u,\"run\":%" PRIu64 ",\"ns\":%" PRIu64,
               (unsigned)pln_pipeline_node_index(debugger->pipeline, pass->step), debugger->runs,
               pass->time);
    report_text(sink, ",\"owner\":", pass->owner.name);
    if (pln_debug_is_part(pass))
        report_text(sink, ",\"part\":", pass->subject.name);
    if (outcome)
        report_text(sink, ",\"outcome\":", outcome);
    if (pass->printed && (!pass->continues || pass->interrupted))
        report_buffer(sink, ",\"input\":", &pass->before);
    else if (!pass->printed)
        pln_puts(sink, ",\"input\":\"\"");
    if (changed) {
        pln_sink diff = pln_debug_rewrite(&debugger->scratch);
        pln_write_line_diff(&diff, &pass->before, &debugger->after, 0);
        pln_debug_check(debugger, &diff);
        report_buffer(sink, ",\"diff\":", &debugger->scratch);
    }
    pln_puts(sink, "}\n");
    for (size_t i = 0; i < debugger->depth; i++)
        debugger->stack[i].interrupted = true;
}

void pln_debug_report_failure(pln_debugger *debugger, const char *message)
{
    if (!debugger->report.sink)
        return;
    report_text(debugger->report.sink, "{\"failure\":", message);
    pln_puts(debugger->report.sink, "}\n");
}

void pln_debug_end_report(pln_debugger *debugger)
{
    pln_sink *sink = debugger->report.sink;
    if (!sink)
        return;
    for (size_t i = 0; i < pln_pipeline_node_count(debugger->pipeline); i++)
        pln_printf(sink, "{\"total\":%u,\"ns\":%" PRIu64 "}\n", (unsigned)i,
                   debugger->nodes[i].time);
    for (const pln_analysis_time *total = NULL;
         (total = pln_table_next(&debugger->analyses, total));) {
        report_text(sink, "{\"analysis\":", total->name);
        pln_printf(sink, ",\"ns\":%" PRIu64 "}\n", total->time);
    }
    pln_puts(sink, "{\"end\":true}\n</script>\n");
}
