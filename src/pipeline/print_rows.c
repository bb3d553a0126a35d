#include "pipeline/print_rows.h"

#include <passline/registry.h>

#include <string.h>

static void merge_rows(const pln_pipeline *pipeline, pln_rows *rows)
{
    size_t nodes = 0;
    for (size_t i = 0; i < rows->count; i++) {
        const pln_step *step = pln_pipeline_node(pipeline, nodes);
        const pln_step *removed = pln_pipeline_removed(pipeline, i - nodes);
        if (removed && (!step || removed->index <= step->index))
            step = removed;
        else
            nodes++;
        rows->items[i] = (pln_row){step, step->removal ? step->removal->fate : PLN_KEPT,
                                   PLN_NO_INSTANCE, PLN_NO_INSTANCE, PLN_NO_INSTANCE};
    }
}

/* Edits count the slots as they were added, and then what was inserted. Cuts count the edited
   list. */
typedef enum row_count { COUNT_ADDED, COUNT_INSERTED, COUNT_EDITED } row_count;

static bool row_is_counted(const pln_row *row, row_count count)
{
    unsigned marks = row->step->marks;
    if (marks & PLN_IS_INFERRED)
        return false;
    if (count == COUNT_EDITED)
        return row->fate == PLN_KEPT || row->fate == PLN_BEFORE_START ||
               row->fate == PLN_AFTER_STOP;
    return !(marks & PLN_IS_WRAPPER) && !(marks & PLN_IS_INSERTED) == (count == COUNT_ADDED);
}

static bool find_row_tallies(pln_row *row, pln_table *table, pln_arena *arena)
{
    const pln_pass *requested = row->step->detail->requested;
    const char *names[] = {
        [PLN_ROW_LABEL] = row->step->detail->label,
        [PLN_ROW_REQUESTED] = requested ? requested->name : NULL,
        [PLN_ROW_NAME] = row->step->pass->name,
    };
    for (size_t i = 0; i < PLN_COUNT(names); i++) {
        if (!names[i])
            continue;
        pln_tally *tally =
            pln_table_intern(table, arena, names[i], strlen(names[i]), sizeof *tally);
        if (!tally)
            return false;
        /* A name counts once, in the last place that has it. */
        for (size_t earlier = 0; earlier < i; earlier++)
            if (row->tallies[earlier] == tally)
                row->tallies[earlier] = NULL;
        row->tallies[i] = tally;
    }
    return true;
}

/* The row's own name comes last, so its numbers are those that stay. */
static void count_row(pln_row *row, row_count count, const pln_tally *wanted)
{
    for (size_t i = 0; i <= PLN_ROW_NAME; i++) {
        pln_tally *tally = row->tallies[i];
        if (!tally)
            continue;
        if (count == COUNT_EDITED) {
            row->in_cut = tally->in_cut++;
        } else {
            row->in_edit = tally->in_edit++;
            if (tally == wanted)
                row->wanted = row->in_edit;
        }
    }
    if (pln_step_marks(row->step) & (PLN_IS_OUTSIDE_CUTS | PLN_IS_WRAPPER))
        row->in_cut = PLN_NO_INSTANCE;
}

pln_status pln_list_rows(const pln_pipeline *pipeline, const char *wanted, pln_rows *rows,
                         pln_error *error)
{
    *rows = (pln_rows){
        .arena.allocator = pln_registry_allocator(pipeline->registry),
        .count = pipeline->nodes.count + pipeline->removed.count,
    };
    rows->items = pln_arena_allocate(&rows->arena, (rows->count + 1) * sizeof *rows->items);
    if (!rows->items)
        return pln_error_no_memory(error);
    merge_rows(pipeline, rows);

    pln_row *end = rows->items + rows->count;
    pln_table tallies = {0};
    for (pln_row *row = rows->items; row < end; row++)
        if (!find_row_tallies(row, &tallies, &rows->arena))
            return pln_error_no_memory(error);
    const pln_tally *asked = wanted ? pln_table_find(&tallies, wanted, strlen(wanted)) : NULL;
    for (row_count count = COUNT_ADDED; count <= COUNT_EDITED; count++)
        for (pln_row *row = rows->items; row < end; row++)
            if (row_is_counted(row, count))
                count_row(row, count, asked);
    return PLN_OK;
}

pln_status pln_pipeline_instances(const pln_pipeline *pipeline, pln_instance *instances,
                                  pln_error *error)
{
    pln_instance *removed = instances + pipeline->nodes.count;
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
    (void)snprintf(ref, PLN_REF_SIZE, "%s,%lu", step->pass->name, (unsigned long)instance);
    return ref;
}

const pln_step *pln_visit_node(const pln_pipeline *pipeline, size_t index, pln_nesting *nesting)
{
    const pln_step *step = pln_pipeline_node(pipeline, index);
    while (nesting->entered > 0 && nesting->last[nesting->entered - 1] < index)
        nesting->entered--;
    nesting->depth = nesting->entered;
    if (step && step->span > 0)
        nesting->last[nesting->entered++] = index + step->span;
    return step;
}
