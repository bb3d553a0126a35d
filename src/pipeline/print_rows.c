#include "pipeline/print_rows.h"

#include "support/table.h"

#include <passline/registry.h>

#include <string.h>

/* How many steps so far answer to a name. */
typedef struct row_tally {
    pln_hashed hashed;
    size_t in_edit, in_cut;
} row_tally;

typedef struct row_counter {
    pln_table tallies;
    pln_arena *arena;
    const char *wanted;
} row_counter;

static void merge_rows(const pln_pipeline *pipeline, pln_rows *rows)
{
    size_t nodes = 0;
    for (size_t i = 0; i < rows->count; i++) {
        const pln_step *step = pln_pipeline_node(pipeline, nodes);
        const pln_step *removed = pln_pipeline_removed(pipeline, i - nodes);
        if (removed && (!step || pln_step_index(removed) <= pln_step_index(step)))
            step = removed;
        else
            nodes++;
        rows->items[i] = (pln_row){step, pln_step_history(step).fate, PLN_NO_INSTANCE,
                                   PLN_NO_INSTANCE, PLN_NO_INSTANCE};
    }
}

/* Edits count the slots as they were added, and then what was inserted. Cuts count the edited
   list. */
typedef enum row_count { COUNT_ADDED, COUNT_INSERTED, COUNT_EDITED } row_count;

static bool row_is_counted(const pln_row *row, row_count count)
{
    if (pln_step_is(row->step, PLN_IS_INFERRED))
        return false;
    if (count == COUNT_EDITED)
        return row->fate == PLN_KEPT || row->fate == PLN_BEFORE_START ||
               row->fate == PLN_AFTER_STOP;
    return !pln_step_is(row->step, PLN_IS_WRAPPER) &&
           pln_step_is(row->step, PLN_IS_INSERTED) == (count == COUNT_INSERTED);
}

/* Counts the row once under each name that it answers to. Its own comes last. */
static bool count_row(row_counter *counter, pln_row *row, row_count count)
{
    const pln_pass *requested = pln_step_history(row->step).requested;
    const char *names[] = {pln_step_label(row->step), requested ? requested->name : NULL,
                           pln_step_name(row->step)};
    row_tally *tallies[PLN_COUNT(names)] = {0};
    for (size_t i = 0; i < PLN_COUNT(names); i++) {
        if (!names[i])
            continue;
        row_tally *tally = pln_table_intern(&counter->tallies, counter->arena, names[i],
                                            strlen(names[i]), sizeof *tally);
        if (!tally)
            return false;
        size_t *seen = count == COUNT_EDITED ? &tally->in_cut : &tally->in_edit;
        *seen += tally != tallies[0] && tally != tallies[1];
        tallies[i] = tally;
        if (count == COUNT_EDITED) {
            row->in_cut = *seen - 1;
            continue;
        }
        row->in_edit = *seen - 1;
        if (counter->wanted && strcmp(names[i], counter->wanted) == 0)
            row->wanted = row->in_edit;
    }
    return true;
}

pln_status pln_list_rows(const pln_pipeline *pipeline, const char *wanted, pln_rows *rows,
                         pln_error *error)
{
    *rows = (pln_rows){
        .arena.allocator = pln_registry_allocator(pln_pipeline_registry(pipeline)),
        .count = pln_pipeline_node_count(pipeline) + pln_pipeline_removed_count(pipeline),
    };
    rows->items = pln_arena_allocate(&rows->arena, (rows->count + 1) * sizeof *rows->items);
    if (!rows->items)
        return pln_error_no_memory(error);
    merge_rows(pipeline, rows);

    pln_row *end = rows->items + rows->count;
    row_counter counter = {.arena = &rows->arena, .wanted = wanted};
    for (row_count count = COUNT_ADDED; count <= COUNT_EDITED; count++)
        for (pln_row *row = rows->items; row < end; row++)
            if (row_is_counted(row, count) && !count_row(&counter, row, count))
                return pln_error_no_memory(error);
    for (pln_row *row = rows->items; row < end; row++) {
        const char *name = pln_step_name(row->step);
        const row_tally *tally = pln_table_find(&counter.tallies, name, strlen(name));
        row->alone = tally && tally->in_edit == 1;
        if (pln_step_is(row->step, PLN_IS_OUTSIDE_CUTS) || pln_step_is(row->step, PLN_IS_WRAPPER))
            row->in_cut = PLN_NO_INSTANCE;
    }
    return PLN_OK;
}

pln_status pln_pipeline_instances(const pln_pipeline *pipeline, pln_instance *instances,
                                  pln_error *error)
{
    pln_instance *removed = instances + pln_pipeline_node_count(pipeline);
    pln_rows rows;
    pln_status status = pln_list_rows(pipeline, NULL, &rows, error);
    for (size_t i = 0; i < rows.count && !status; i++) {
        const pln_row *row = &rows.items[i];
        *(row->fate == PLN_KEPT ? instances++ : removed++) =
            (pln_instance){row->in_edit, row->in_cut};
    }
    pln_arena_free(&rows.arena);
    return status;
}

const char *pln_format_ref(char ref[PLN_REF_SIZE], const pln_step *step, size_t instance)
{
    if (instance == PLN_NO_INSTANCE)
        return NULL;
    (void)snprintf(ref, PLN_REF_SIZE, "%s,%lu", pln_step_name(step), (unsigned long)instance);
    return ref;
}

const pln_step *pln_visit_node(const pln_pipeline *pipeline, size_t index, pln_nesting *nesting)
{
    const pln_step *step = pln_pipeline_node(pipeline, index);
    while (nesting->entered > 0 && nesting->last[nesting->entered - 1] < index)
        nesting->entered--;
    nesting->depth = nesting->entered;
    if (step && pln_step_span(step) > 0)
        nesting->last[nesting->entered++] = index + pln_step_span(step);
    return step;
}

void pln_write_padded(pln_sink *sink, const char *text, size_t width)
{
    size_t length = strlen(text);
    pln_write(sink, text, length);
    pln_printf(sink, "%*s", length < width ? (int)(width - length) : 1, "");
}
