/* pln_print, and its formats that show a step a line: list and tree. */
#include "pipeline/print_rows.h"
#include "text/printer.h"

#include <string.h>

#define TREE_PLAIN "\033[0m"
#define TREE_STAGE "\033[1m"
#define TREE_FAINT "\033[2m"
#define TREE_EDITED "\033[32m"
#define TREE_GROUP "\033[36m"

static pln_status print_as_text(const pln_pipeline *pipeline, bool pretty, pln_sink *sink,
                                pln_error *error)
{
    pln_status status = pln_print_steps(&pipeline->nodes, pretty, sink, error);
    if (status == PLN_OK)
        pln_puts(sink, "\n");
    return status;
}

static void print_name_list(const pln_pipeline *pipeline, pln_sink *sink)
{
    for (size_t i = 0; i < pipeline->count; i++) {
        pln_puts(sink, pln_pipeline_step(pipeline, i)->pass->name);
        pln_puts(sink, "\n");
    }
}

/* Whether a user or a plugin changed what the pipeline's owner laid down here. */
static bool tree_step_is_edited(const pln_step *step)
{
    const pln_detail *detail = step->detail;
    pln_author adder = step->scope->origin.author;
    return adder == PLN_BY_PLUGIN || (detail->anchor && adder == PLN_BY_USER) ||
           (detail->requested && detail->substituted_by.author >= PLN_BY_PLUGIN);
}

static void tree_paint(pln_sink *sink, bool colour, const char *code)
{
    if (colour)
        pln_puts(sink, code);
}

static void print_tree_step(const pln_step *step, size_t depth, bool colour, pln_sink *sink)
{
    bool wrapper = step->marks & PLN_IS_WRAPPER;
    bool edited = !wrapper && tree_step_is_edited(step);
    tree_paint(sink, colour, TREE_FAINT);
    while (depth-- > 0)
        pln_puts(sink, "| ");
    tree_paint(sink, colour && !wrapper, TREE_PLAIN);
    tree_paint(sink, colour && pln_is_group(step), TREE_GROUP);
    tree_paint(sink, colour && edited, TREE_EDITED);
    pln_print_step(step, sink);
    if (edited) {
        tree_paint(sink, colour, TREE_PLAIN TREE_FAINT);
        pln_puts(sink, "  # ");
        pln_print_history(step, sink);
    }
    tree_paint(sink, colour, TREE_PLAIN);
    pln_puts(sink, "\n");
}

/* A group may span stages, so a stage is a heading and no level of the tree. */
static void print_stage_tree(const pln_pipeline *pipeline, bool colour, pln_sink *sink)
{
    const char *heading = NULL;
    pln_nesting nesting = {0};
    const pln_step *step;
    for (size_t i = 0; (step = pln_visit_node(pipeline, i, &nesting)); i++) {
        const char *stage = step->scope->stage;
        if (stage && (!heading || strcmp(stage, heading) != 0)) {
            heading = stage;
            tree_paint(sink, colour, TREE_STAGE);
            pln_puts(sink, heading);
            tree_paint(sink, colour, TREE_PLAIN);
            pln_puts(sink, ":\n");
        }
        pln_puts(sink, heading ? "  " : "");
        print_tree_step(step, nesting.depth, colour, sink);
    }
}

pln_status pln_print(const pln_pipeline *pipeline, pln_format format, pln_sink *sink,
                     pln_error *error)
{
    pln_status status = PLN_OK;
    if (format == PLN_FORMAT_TREE || format == PLN_FORMAT_COLOUR_TREE)
        print_stage_tree(pipeline, format == PLN_FORMAT_COLOUR_TREE, sink);
    else if (format == PLN_FORMAT_LIST)
        print_name_list(pipeline, sink);
    else if (format == PLN_FORMAT_TEXT || format == PLN_FORMAT_PRETTY)
        status = print_as_text(pipeline, format == PLN_FORMAT_PRETTY, sink, error);
    else if (format == PLN_FORMAT_JSON)
        status = pln_print_json(pipeline, sink, error);
    else
        status = pln_error_set(error, PLN_ERROR_USAGE, "there is no format %d", (int)format);
    return status ? status : pln_sink_check(sink, error);
}
