/* What a run knows about each unit, and which analysis results were computed from which. Its
   memory is reused from run to run. */
#ifndef PLN_RUN_CACHE_H
#define PLN_RUN_CACHE_H

#include "support/arena.h"

#include <passline/runner.h>

/* A place in a list that can be left without a search. */
typedef struct pln_link {
    struct pln_link *next, **back;
} pln_link;

typedef struct pln_record {
    pln_link sibling;
    struct pln_record *parent, *next_in_bucket;
    pln_link *children;
    struct pln_result *results;
    const pln_kind *kind;
    void *unit;
    size_t graph_node; /* its place in the call graph, from 1 */
    bool skipped;
} pln_record;

/* A result that is dropped leaves its record at once, and is destroyed when no use is left. */
typedef struct pln_result {
    struct pln_result *next; /* in its record, or in a list of work */
    const pln_analysis *analysis;
    pln_record *record; /* NULL once dropped */
    void *value;        /* NULL while it is being computed */
    pln_link *users;
    struct pln_use *uses;
} pln_result;

typedef struct pln_use {
    pln_link among_users;
    struct pln_use *next;
    pln_result *user; /* NULL for an enumerator */
    pln_result *used;
} pln_use;

/* uthash frees an emptied table, so a warm run would allocate; hence these buckets. */
typedef struct pln_cache {
    pln_record **buckets;
    size_t bucket_count, record_count, result_count;
    pln_record root;
    union pln_cache_cell *spare;
} pln_cache;

/* Those that add return NULL, and fail the run, when out of memory. */
pln_record *pln_cache_find(const pln_runner *runner, const pln_kind *kind, const void *unit);
/* Finds or adds the record, below that of the active unit that holds it, or else the root. */
pln_record *pln_cache_record(pln_runner *runner, const pln_kind *kind, void *unit);
pln_result *pln_cache_add_result(pln_runner *runner, pln_record *record,
                                 const pln_analysis *analysis);
pln_use *pln_cache_add_use(pln_runner *runner, pln_use **uses, pln_result *user, pln_result *used);
void pln_cache_release_uses(pln_runner *runner, pln_use **uses);

/* Drops one of a record's results, and those that were computed from it. */
void pln_cache_drop(pln_runner *runner, pln_record *record, pln_result *result);

/* Results of `only`, or of any analysis if that is NULL, but none in `except`. */
typedef struct pln_result_filter {
    const pln_analysis *only;
    const pln_analysis *const *except;
} pln_result_filter;

/* Drops results of one record, which may be NULL, and if `deep` of those below it. */
void pln_cache_invalidate(pln_runner *runner, pln_record *record, pln_result_filter filter,
                          bool deep);
/* Removes a record, which may be NULL, with all that is below it. */
void pln_cache_remove(pln_runner *runner, pln_record *record);
void pln_cache_clear(pln_runner *runner);

#endif
