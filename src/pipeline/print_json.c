/* A pipeline as JSON, a step a line. docs/cli.md describes the members. */
#include "pipeline/print_rows.h"

typedef enum json_section { JSON_STEPS, JSON_GROUPS, JSON_REMOVED } json_section;

static void json_key(pln_sink *sink, const char *key)
{
    pln_puts(sink, ", \"");
    pln_puts(sink, key);
    pln_puts(sink, "\": ");
}

static void json_text(pln_sink *sink, const char *key, const char *text)
{
    json_key(sink, key);
    pln_puts_json(sink, text);
}

static void json_number(pln_sink *sink, const char *key, size_t number)
{
    json_key(sink, key);
    pln_printf(sink, number == SIZE_MAX ? "null" : "%lu", (unsigned long)number);
}

static void json_ref(pln_sink *sink, const char *key, const pln_step *step, size_t instance)
{
    char ref[PLN_REF_SIZE];
    json_text(sink, key, pln_format_ref(ref, step, instance));
}

static void json_origin(pln_sink *sink, const char *key, bool applies, pln_origin origin)
{
    static const char authors[][8] = {"default", "target", "plugin", "user"};
    json_key(sink, key);
    if (applies) {
        pln_printf(sink, "{\"author\": \"%s\"", authors[origin.author]);
        json_text(sink, "name", origin.name);
    }
    pln_puts(sink, applies ? "}" : "null");
}

static void json_marks(pln_sink *sink, const pln_step *step)
{
    /* In the order of pln_mark's bits. */
    static const char marks[][13] = {"optional", "cleanup",  "outside-cuts",
                                     "wrapper",  "inserted", "inferred"};
    json_key(sink, "marks");
    pln_puts(sink, "[");
    const char *separator = "";
    for (size_t bit = 0; bit < PLN_COUNT(marks); bit++) {
        if (pln_step_is(step, (pln_mark)(1 << bit))) {
            pln_puts(sink, separator);
            pln_puts_json(sink, marks[bit]);
            separator = ", ";
        }
    }
    pln_puts(sink, "]");
}

static void json_history(pln_sink *sink, const pln_step *step)
{
    static const char fates[][13] = {"kept",     "disabled", "vetoed",       "off",
                                     "unfilled", "orphaned", "before-start", "after-stop"};
    pln_history history = pln_step_history(step);
    json_origin(sink, "added_by", true, history.added_by);
    json_text(sink, "anchor", history.anchor);
    json_text(sink, "requested", history.requested ? history.requested->name : NULL);
    json_origin(sink, "substituted_by", history.requested != NULL, history.substituted_by);
    json_text(sink, "fate", fates[history.fate]);
    bool by_someone = history.fate == PLN_DISABLED || history.fate == PLN_VETOED ||
                      history.fate >= PLN_BEFORE_START;
    json_origin(sink, "removed_by", by_someone, history.removed_by);
    json_text(sink, "cause", history.cause);
}

static void json_row(pln_sink *sink, const pln_row *row, size_t group)
{
    const pln_step *step = row->step;
    const pln_kind *unit = step->pass->unit;
    const pln_gate *gate = step->detail->gate;
    const pln_step *source = pln_step_if_changed(step);
    pln_puts(sink, "\n    {\"name\": ");
    pln_puts_json(sink, step->pass->name);
    json_ref(sink, "ref", step, row->in_edit);
    json_ref(sink, "cut_ref", step, row->in_cut);
    json_number(sink, "index", step->index);
    json_number(sink, "group", group);
    json_text(sink, "stage", step->scope->stage);
    json_text(sink, "unit", unit ? unit->group.name : NULL);
    json_text(sink, "label", step->detail->label);
    json_text(sink, "params", step->detail->params);
    json_text(sink, "gate", gate && !gate->name ? "" : gate ? gate->name : NULL);
    json_text(sink, "if_changed", source ? source->pass->name : NULL);
    json_marks(sink, step);
    json_history(sink, step);
    pln_puts(sink, "}");
}

static void json_write_section(pln_sink *sink, const pln_pipeline *pipeline, const pln_rows *rows,
                               json_section section)
{
    static const char keys[][8] = {"steps", "groups", "removed"};
    pln_printf(sink, ",\n  \"%s\": [", keys[section]);
    pln_nesting nesting = {0};
    size_t holders[PLN_MAX_DEPTH + 2] = {SIZE_MAX}; /* the group around each depth */
    size_t nodes = 0;
    size_t groups = 0;
    bool any = false;
    for (const pln_row *row = rows->items; row < rows->items + rows->count; row++) {
        json_section home = JSON_REMOVED;
        size_t group = SIZE_MAX;
        if (row->fate == PLN_KEPT) {
            home = pln_is_group(pln_visit_node(pipeline, nodes++, &nesting)) ? JSON_GROUPS
                                                                             : JSON_STEPS;
            group = holders[nesting.depth];
            if (home == JSON_GROUPS)
                holders[nesting.depth + 1] = groups++;
        }
        if (home == section) {
            pln_puts(sink, any ? "," : "");
            json_row(sink, row, group);
            any = true;
        }
    }
    pln_puts(sink, any ? "\n  ]" : "]");
}

pln_status pln_print_json(const pln_pipeline *pipeline, pln_sink *sink, pln_error *error)
{
    pln_rows rows;
    pln_status status = pln_list_rows(pipeline, NULL, &rows, error);
    if (!status) {
        pln_puts(sink, "{\n  \"version\": 1");
        for (json_section section = JSON_STEPS; section <= JSON_REMOVED; section++)
            json_write_section(sink, pipeline, &rows, section);
        pln_puts(sink, "\n}\n");
    }
    pln_arena_free(&rows.arena);
    return status;
}
