/* Why each step is there, or gone. */
#include "pipeline/print_rows.h"
#include "registry/registry.h"

#include <string.h>

/* Writes `lead` and `text`, or nothing if there is no text. */
static void explain_clause(pln_sink *sink, const char *lead, const char *text)
{
    if (text) {
        pln_puts(sink, lead);
        pln_puts(sink, text);
    }
}

static void explain_origin(pln_sink *sink, pln_origin origin)
{
    static const char unnamed[][12] = {"default", "the target", "a plugin", "the user"};
    static const char named[][14] = {"", "the target's ", "plugin ", ""};
    explain_clause(sink, " by ", origin.name ? named[origin.author] : unnamed[origin.author]);
    explain_clause(sink, "", origin.name);
}

static void explain_fate(pln_sink *sink, const pln_removal *removal)
{
    static const char phrases[][20] = {
        [PLN_DISABLED] = "disabled",
        [PLN_VETOED] = "vetoed",
        [PLN_OFF] = "off",
        [PLN_UNFILLED] = "never filled",
        [PLN_ORPHANED] = "dropped",
        [PLN_BEFORE_START] = "before the start",
        [PLN_AFTER_STOP] = "after the stop",
    };
    pln_fate fate = removal->fate;
    bool cut = fate == PLN_BEFORE_START || fate == PLN_AFTER_STOP;
    pln_puts(sink, phrases[fate]);
    if (cut && removal->by.name) {
        pln_puts(sink, ", set");
        explain_origin(sink, removal->by);
    } else if (fate == PLN_DISABLED || fate == PLN_VETOED) {
        explain_origin(sink, removal->by);
    } else {
        explain_clause(sink, fate == PLN_ORPHANED ? " with " : ": ", removal->cause);
    }
    pln_puts(sink, "; ");
}

void pln_print_history(const pln_step *step, pln_sink *sink)
{
    const pln_detail *detail = step->detail;
    if (step->removal && step->removal->fate != PLN_KEPT)
        explain_fate(sink, step->removal);
    if (step->marks & PLN_IS_INFERRED) {
        pln_puts(sink, "inferred from its members");
        return;
    }
    if (step->marks & PLN_IS_WRAPPER)
        pln_puts(sink, "a wrapper, added");
    else if (detail->anchor)
        explain_clause(sink, "inserted at ", detail->anchor);
    else
        pln_puts(sink, "added");
    explain_origin(sink, step->scope->origin);
    if (detail->requested) {
        explain_clause(sink, "; put in place of ", detail->requested->name);
        explain_origin(sink, detail->substituted_by);
    }
}

static const char *explain_ref(const pln_row *row, char ref[PLN_REF_SIZE])
{
    bool bare = row->tallies[PLN_ROW_NAME]->in_edit == 1 || row->in_edit == PLN_NO_INSTANCE;
    return bare ? row->step->pass->name : pln_format_ref(ref, row->step, row->in_edit);
}

static bool explain_selects(const pln_row *row, const pln_ref *ref)
{
    if (!ref)
        return !(row->step->marks & PLN_IS_INFERRED);
    return ref->numbered ? row->wanted == ref->instance : pln_step_answers_to(row->step, ref->name);
}

typedef struct explain_columns {
    size_t ref, stage;
} explain_columns;

static void explain_widen(size_t *column, const char *text)
{
    size_t width = text ? strlen(text) + 2 : 0;
    if (width > *column && width <= 48)
        *column = width;
}

static void explain_cell(pln_sink *sink, const char *text, size_t width)
{
    size_t length = strlen(text);
    pln_write(sink, text, length);
    pln_printf(sink, "%*s", length < width ? (int)(width - length) : 1, "");
}

static void explain_row(pln_sink *sink, const pln_row *row, explain_columns columns)
{
    char ref[PLN_REF_SIZE];
    const char *stage = row->step->scope->stage;
    pln_puts(sink, row->fate == PLN_KEPT ? "  " : "- ");
    explain_cell(sink, explain_ref(row, ref), columns.ref);
    if (columns.stage > 0)
        explain_cell(sink, stage ? stage : "", columns.stage);
    pln_print_history(row->step, sink);
    if (row->in_cut != row->in_edit && row->in_cut != PLN_NO_INSTANCE)
        pln_printf(sink, "; instance %lu in a cut", (unsigned long)row->in_cut);
    pln_puts(sink, "\n");
}

/* Returns whether any row was selected. */
static bool explain_rows(pln_sink *sink, const pln_rows *rows, const pln_ref *ref)
{
    const pln_row *end = rows->items + rows->count;
    explain_columns columns = {0};
    bool any = false;
    for (const pln_row *row = rows->items; row < end; row++) {
        if (explain_selects(row, ref)) {
            char text[PLN_REF_SIZE];
            explain_widen(&columns.ref, explain_ref(row, text));
            explain_widen(&columns.stage, row->step->scope->stage);
            any = true;
        }
    }
    for (const pln_row *row = rows->items; row < end; row++)
        if (explain_selects(row, ref))
            explain_row(sink, row, columns);
    return any;
}

static pln_status explain_absence(const pln_pipeline *pipeline, const pln_rows *rows,
                                  const pln_ref *ref, pln_error *error)
{
    unsigned long instances = 0;
    for (size_t i = 0; i < rows->count; i++)
        instances += rows->items[i].wanted != PLN_NO_INSTANCE;
    if (instances > 0)
        return pln_error_set(error, PLN_ERROR_MISSING,
                             "there is no '%s,%lu': the last instance is '%s,%lu'", ref->name,
                             (unsigned long)ref->instance, ref->name, instances - 1);
    if (!pln_find_pass(pipeline->registry, ref->name, error))
        return PLN_ERROR_NAME;
    return pln_error_set(error, PLN_ERROR_MISSING, "'%s' is not in this pipeline", ref->name);
}

pln_status pln_explain(const pln_pipeline *pipeline, const char *ref, pln_sink *sink,
                       pln_error *error)
{
    pln_ref wanted;
    pln_status status = ref ? pln_read_ref(pipeline->registry, ref, &wanted, error) : PLN_OK;
    if (status)
        return status;
    pln_rows rows;
    status = pln_list_rows(pipeline, ref ? wanted.name : NULL, &rows, error);
    if (!status && !explain_rows(sink, &rows, ref ? &wanted : NULL) && ref)
        status = explain_absence(pipeline, &rows, &wanted, error);
    pln_arena_free(&rows.arena);
    return status ? status : pln_sink_check(sink, error);
}
