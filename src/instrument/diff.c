/* The difference between two pipelines, a step a line. */
#include "instrument/linediff.h"

#include <passline/debug.h>
#include <passline/print.h>
#include <passline/registry.h>

#include <string.h>

static void diff_write_nodes(const pln_pipeline *pipeline, size_t index, size_t end, int depth,
                             pln_sink *sink)
{
    while (index < end) {
        const pln_step *step = pln_pipeline_node(pipeline, index++);
        for (int level = 0; level < depth; level++)
            pln_puts(sink, "  ");
        pln_print_step(step, sink);
        pln_puts(sink, "\n");
        diff_write_nodes(pipeline, index, index + pln_step_span(step), depth + 1, sink);
        index += pln_step_span(step);
    }
}

static pln_status diff_write_side(const pln_pipeline *pipeline, pln_buffer *lines, pln_error *error)
{
    pln_sink sink = pln_buffer_sink(lines);
    diff_write_nodes(pipeline, 0, pln_pipeline_node_count(pipeline), 0, &sink);
    return pln_sink_check(&sink, error);
}

pln_status pln_diff(const pln_pipeline *a, const pln_pipeline *b, pln_sink *sink, pln_error *error)
{
    if (pln_pipeline_equal(a, b))
        return PLN_OK;
    pln_buffer before = {pln_registry_allocator(pln_pipeline_registry(a))};
    pln_buffer after = before;
    pln_status status = diff_write_side(a, &before, error);
    if (!status)
        status = diff_write_side(b, &after, error);
    if (!status) {
        if (strcmp(pln_buffer_text(&before), pln_buffer_text(&after)) == 0)
            pln_puts(sink, "The pipelines differ only in a pointer parameter, gate or mark\n");
        pln_write_line_diff(sink, &before, &after, 3);
        status = pln_sink_check(sink, error);
    }
    pln_buffer_free(&before);
    pln_buffer_free(&after);
    return status;
}
