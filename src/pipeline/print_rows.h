/* What the printers share: every step that is there or gone, with what addresses it. */
#ifndef PLN_PIPELINE_PRINT_ROWS_H
#define PLN_PIPELINE_PRINT_ROWS_H

#include "pipeline/step.h"

#include <passline/print.h>

/* How many steps answer to a name. */
typedef struct pln_tally {
    pln_hashed hashed;
    size_t in_edit, in_cut;
} pln_tally;

enum { PLN_ROW_LABEL, PLN_ROW_REQUESTED, PLN_ROW_NAME };

typedef struct pln_row {
    const pln_step *step;
    pln_fate fate;
    size_t in_edit, in_cut; /* N of the NAME,N that addresses it there, or PLN_NO_INSTANCE */
    size_t wanted;          /* N for an edit under the name that was asked about, likewise */
    pln_tally *tallies[PLN_ROW_NAME + 1]; /* of the names that it has */
} pln_row;

/* Nodes and removed steps, merged in order. */
typedef struct pln_rows {
    pln_arena arena; /* free this, whatever the status */
    pln_row *items;
    size_t count;
} pln_rows;

/* `wanted` may be NULL. */
pln_status pln_list_rows(const pln_pipeline *pipeline, const char *wanted, pln_rows *rows,
                         pln_error *error);

enum { PLN_REF_SIZE = PLN_MAX_NAME + 24 };

/* Writes NAME,N into `ref` and returns that, or NULL for PLN_NO_INSTANCE. */
const char *pln_format_ref(char ref[PLN_REF_SIZE], const pln_step *step, size_t instance);

/* Follows the nesting while nodes are visited in order. Start from zero. */
typedef struct pln_nesting {
    size_t depth;               /* how many groups hold the node */
    size_t entered;             /* how many hold the next one, unless they end here */
    size_t last[PLN_MAX_DEPTH]; /* the last node of each */
} pln_nesting;

/* The node of that index, or NULL past the end. */
const pln_step *pln_visit_node(const pln_pipeline *pipeline, size_t index, pln_nesting *nesting);

pln_status pln_print_json(const pln_pipeline *pipeline, pln_sink *sink, pln_error *error);

#endif
