#include "run/state.h"

#include <string.h>

union pln_cache_cell {
    union pln_cache_cell *next_spare;
    pln_record record;
    pln_result result;
    pln_use use;
};

static void *take_cell(pln_runner *runner)
{
    union pln_cache_cell *cell = runner->cache.spare;
    if (cell)
        runner->cache.spare = cell->next_spare;
    else
        cell = pln_arena_allocate(&runner->arena, sizeof *cell);
    return cell ? cell : pln_run_out_of_memory(runner);
}

static void return_cell(pln_runner *runner, void *memory)
{
    union pln_cache_cell *cell = memory;
    cell->next_spare = runner->cache.spare;
    runner->cache.spare = cell;
}

static void join_list(pln_link **list, pln_link *link)
{
    *link = (pln_link){*list, list};
    if (*list)
        (*list)->back = &link->next;
    *list = link;
}

static void leave_list(const pln_link *link)
{
    *link->back = link->next;
    if (link->next)
        link->next->back = link->back;
}

/* ---- Records ---- */

/* Units are mostly visited in the order of their addresses, so near ones get near buckets. */
static pln_record **bucket_of(const pln_cache *cache, const void *unit)
{
    const uintptr_t address = (uintptr_t)unit;
    const uint64_t page = (uint64_t)(address >> 10) * UINT64_C(0x9E3779B97F4A7C15);
    return &cache->buckets[((page >> 32) + (address >> 2)) & (cache->bucket_count - 1)];
}

static void put_in_bucket(const pln_cache *cache, pln_record *record)
{
    pln_record **bucket = bucket_of(cache, record->unit);
    record->next_in_bucket = *bucket;
    *bucket = record;
}

/* The record after `record` in a preorder walk of `top`, or NULL. */
static pln_record *next_record(const pln_record *top, const pln_record *record)
{
    if (record->children)
        return (pln_record *)record->children;
    while (record != top && !record->sibling.next)
        record = record->parent;
    return record == top ? NULL : (pln_record *)record->sibling.next;
}

static bool grow_buckets(pln_runner *runner)
{
    pln_cache *cache = &runner->cache;
    const size_t count = cache->bucket_count ? 2 * cache->bucket_count : 16;
    pln_record **buckets = pln_allocate(runner->allocator, count * sizeof(pln_record *));
    if (!buckets)
        return false;
    memset(buckets, 0, count * sizeof(pln_record *));
    pln_release(runner->allocator, cache->buckets);
    cache->buckets = buckets;
    cache->bucket_count = count;
    for (pln_record *record = &cache->root; (record = next_record(&cache->root, record));)
        put_in_bucket(cache, record);
    return true;
}

pln_record *pln_cache_find(const pln_runner *runner, const pln_kind *kind, const void *unit)
{
    pln_record *record = runner->cache.record_count ? *bucket_of(&runner->cache, unit) : NULL;
    while (record && (record->unit != unit || record->kind != kind))
        record = record->next_in_bucket;
    return record;
}

/* An SCC is passed over: its functions belong to the module, and outlast it. */
static pln_record *holder_of(pln_runner *runner, const pln_kind *kind)
{
    const pln_frame *frame =
        kind && kind->group.unit ? pln_nearest_frame(runner, kind->group.unit) : NULL;
    if (frame && frame->unit)
        return pln_cache_record(runner, frame->kind, frame->unit);
    return &runner->cache.root;
}

pln_record *pln_cache_record(pln_runner *runner, const pln_kind *kind, void *unit)
{
    pln_cache *cache = &runner->cache;
    pln_record *record = pln_cache_find(runner, kind, unit);
    if (record)
        return record;
    pln_record *parent = holder_of(runner, kind);
    if (cache->record_count == cache->bucket_count && !grow_buckets(runner))
        return pln_run_out_of_memory(runner);
    if (!parent || !(record = take_cell(runner)))
        return NULL;
    *record = (pln_record){.parent = parent, .kind = kind, .unit = unit};
    join_list(&parent->children, &record->sibling);
    put_in_bucket(cache, record);
    cache->record_count++;
    return record;
}

void pln_cache_remove(pln_runner *runner, pln_record *record)
{
    const pln_record *const top = record;
    pln_cache_invalidate(runner, record, (pln_result_filter){0}, true);
    while (record) {
        while (record->children)
            record = (pln_record *)record->children;
        pln_record **place = bucket_of(&runner->cache, record->unit);
        while (*place != record)
            place = &(*place)->next_in_bucket;
        *place = record->next_in_bucket;
        leave_list(&record->sibling);
        runner->cache.record_count--;
        pln_record *next = record == top ? NULL : record->parent;
        return_cell(runner, record);
        record = next;
    }
}

void pln_cache_clear(pln_runner *runner)
{
    while (runner->cache.root.children)
        pln_cache_remove(runner, (pln_record *)runner->cache.root.children);
}

/* ---- Results ---- */

pln_result *pln_cache_add_result(pln_runner *runner, pln_record *record,
                                 const pln_analysis *analysis)
{
    pln_result *result = take_cell(runner);
    if (!result)
        return NULL;
    *result = (pln_result){.next = record->results, .analysis = analysis, .record = record};
    record->results = result;
    runner->cache.result_count++;
    return result;
}

pln_use *pln_cache_add_use(pln_runner *runner, pln_use **uses, pln_result *user, pln_result *used)
{
    pln_use *use = (pln_use *)used->users;
    if (use && user && use->user == user)
        return use;
    if (!(use = take_cell(runner)))
        return NULL;
    *use = (pln_use){.next = *uses, .user = user, .used = used};
    join_list(&used->users, &use->among_users);
    return *uses = use;
}

/* Ends `uses`, and adds the dropped results that nothing uses any more to `unused`. */
static void end_uses(pln_runner *runner, pln_use **uses, pln_result **unused)
{
    for (pln_use *use; (use = *uses); return_cell(runner, use)) {
        *uses = use->next;
        leave_list(&use->among_users);
        if (!use->used->record && !use->used->users) {
            use->used->next = *unused;
            *unused = use->used;
        }
    }
}

/* A result may point into those that it was computed from, so it goes before them. */
static void destroy_results(pln_runner *runner, pln_result *unused)
{
    for (pln_result *result; (result = unused); return_cell(runner, result)) {
        unused = result->next;
        if (result->value && result->analysis->destroy)
            result->analysis->destroy(result->value, result->analysis->data);
        end_uses(runner, &result->uses, &unused);
    }
}

void pln_cache_release_uses(pln_runner *runner, pln_use **uses)
{
    pln_result *unused = NULL;
    end_uses(runner, uses, &unused);
    destroy_results(runner, unused);
}

/* Moves a result from its record to `work`. */
static void detach_result(pln_runner *runner, pln_record *record, pln_result *result,
                          pln_result **work)
{
    for (pln_result **place = &record->results; *place; place = &(*place)->next)
        if (*place == result) {
            *place = result->next;
            break;
        }
    runner->cache.result_count--;
    if (runner->client_count && result->value && runner->top->call) {
        pln_event event = pln_current_event(runner);
        event.analysis = result->analysis;
        event.kind = record->kind;
        event.unit = NULL;
        pln_notify(&event, PLN_HOOK(invalidated));
    }
    result->record = NULL;
    result->next = *work;
    *work = result;
}

/* Chains of results can be as long as a call graph is deep, so this does not recurse. */
void pln_cache_drop(pln_runner *runner, pln_record *record, pln_result *result)
{
    pln_result *work = NULL, *unused = NULL;
    detach_result(runner, record, result, &work);
    while ((result = work)) {
        work = result->next;
        for (const pln_link *link = result->users; link; link = link->next) {
            pln_result *user = ((const pln_use *)link)->user;
            if (user && user->record)
                detach_result(runner, user->record, user, &work);
        }
        if (!result->users) {
            result->next = unused;
            unused = result;
        }
    }
    destroy_results(runner, unused);
}

static bool filter_takes(pln_result_filter filter, const pln_analysis *analysis)
{
    for (; filter.except && *filter.except; filter.except++)
        if (*filter.except == analysis)
            return false;
    return !filter.only || filter.only == analysis;
}

void pln_cache_invalidate(pln_runner *runner, pln_record *record, pln_result_filter filter,
                          bool deep)
{
    for (const pln_record *top = record; record; record = deep ? next_record(top, record) : NULL) {
        pln_result *result = record->results;
        while (result) {
            const bool taken = filter_takes(filter, result->analysis);
            if (taken)
                pln_cache_drop(runner, record, result);
            result = taken ? record->results : result->next; /* dropping may take others along */
        }
    }
}
