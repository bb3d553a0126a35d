/* Myers's greedy search, in bounded rounds. The diff is the shortest if it has up to
   DIFF_MAX_COST changes among the lines that both texts hold. Past that, it keeps the most lines
   that are unique and in order, and searches between them. Where those are few, each round keeps
   the path that got furthest, so that time and memory stay linear. */
#include "instrument/linediff.h"

#include "support/table.h"

#include <string.h>

enum { DIFF_MAX_COST = 1024, DIFF_LINES_PER_ANCHOR = 32 };

/* The content that equal lines share. */
typedef struct diff_content {
    pln_hashed hashed;
    size_t in_side[2]; /* how often */
    size_t second_at;  /* a place of it among the second side's open lines */
} diff_content;

typedef struct diff_line {
    const char *text;
    size_t size; /* with its newline */
    diff_content *content;
    bool changed;
} diff_line;

typedef struct diff_side {
    diff_line *lines; /* and one unchanged line more, which ends each run of changes */
    size_t count;
    diff_line **open; /* the lines that the search has yet to decide */
    size_t open_count;
} diff_side;

static size_t diff_min(size_t a, size_t b)
{
    return a < b ? a : b;
}

static size_t diff_line_size(const pln_buffer *buffer, size_t at)
{
    const char *newline = memchr(buffer->text + at, '\n', buffer->size - at);
    return newline ? (size_t)(newline - buffer->text) + 1 - at : buffer->size - at;
}

static bool diff_split(diff_side *side, const pln_buffer *buffer, pln_arena *arena)
{
    size_t count = 0;
    for (size_t at = 0; at < buffer->size; at += diff_line_size(buffer, at))
        count++;
    *side = (diff_side){pln_arena_allocate(arena, (count + 1) * sizeof(diff_line)), count,
                        pln_arena_allocate(arena, (count + 1) * sizeof(diff_line *))};
    if (!side->lines || !side->open)
        return false;
    for (size_t i = 0, at = 0; i < count; at += side->lines[i++].size)
        side->lines[i] = (diff_line){buffer->text + at, diff_line_size(buffer, at)};
    side->lines[count] = (diff_line){0};
    return true;
}

static bool diff_same_line(const diff_line *a, const diff_line *b)
{
    return a->size == b->size && memcmp(a->text, b->text, a->size) == 0;
}

/* Leaves open only the lines between the common start and end that the other side has too. */
static bool diff_narrow(diff_side sides[2], pln_arena *arena)
{
    const diff_side *a = &sides[0];
    const diff_side *b = &sides[1];
    size_t shorter = diff_min(a->count, b->count);
    size_t head = 0;
    size_t tail = 0;
    while (head < shorter && diff_same_line(&a->lines[head], &b->lines[head]))
        head++;
    while (head + tail < shorter &&
           diff_same_line(&a->lines[a->count - 1 - tail], &b->lines[b->count - 1 - tail]))
        tail++;

    pln_table contents = {0};
    for (size_t s = 0; s < 2; s++) {
        for (size_t i = head; i < sides[s].count - tail; i++) {
            diff_line *line = &sides[s].lines[i];
            line->content =
                pln_table_intern(&contents, arena, line->text, line->size, sizeof(diff_content));
            if (!line->content)
                return false;
            line->content->in_side[s]++;
        }
    }
    for (size_t s = 0; s < 2; s++) {
        for (size_t i = head; i < sides[s].count - tail; i++) {
            diff_line *line = &sides[s].lines[i];
            line->changed = !line->content->in_side[1 - s];
            line->content->second_at = sides[s].open_count;
            if (!line->changed)
                sides[s].open[sides[s].open_count++] = line;
        }
    }
    return true;
}

/* Row `cost` of the trace has, for each number of deletions among that many changes, how many
   lines of the first side the best such path has passed. */
static size_t *diff_row(size_t *trace, size_t cost)
{
    return trace + cost * (cost + 1) / 2;
}

static bool diff_ends_in_deletion(const size_t *previous, size_t cost, size_t deletions)
{
    return deletions == cost || (deletions > 0 && previous[deletions - 1] >= previous[deletions]);
}

static void diff_mark(const diff_side *side, size_t at)
{
    if (at < side->open_count)
        side->open[at]->changed = true;
}

static void diff_advance(diff_side *side, size_t count)
{
    count = diff_min(count, side->open_count);
    side->open += count;
    side->open_count -= count;
}

/* Marks the changes on one path of the trace, and closes the lines that it passed. */
static void diff_take_path(diff_side *a, diff_side *b, size_t *trace, size_t cost, size_t deletions)
{
    size_t x = diff_row(trace, cost)[deletions];
    size_t y = x + cost - 2 * deletions;
    for (; cost > 0; cost--) {
        const size_t *previous = diff_row(trace, cost - 1);
        if (diff_ends_in_deletion(previous, cost, deletions))
            diff_mark(a, previous[--deletions]);
        else
            diff_mark(b, previous[deletions] + cost - 1 - 2 * deletions);
    }
    diff_advance(a, x);
    diff_advance(b, y);
}

/* Returns whether it reached the end. If not, it takes the best path only if it `must`. */
static bool diff_round(diff_side *a, diff_side *b, size_t *trace, bool must)
{
    for (size_t cost = 0;; cost++) {
        size_t *row = diff_row(trace, cost);
        const size_t *previous = row - cost;
        size_t best = 0;
        size_t furthest = 0;
        for (size_t deletions = 0; deletions <= cost; deletions++) {
            size_t x = 0;
            if (cost > 0)
                x = diff_ends_in_deletion(previous, cost, deletions) ? previous[deletions - 1] + 1
                                                                     : previous[deletions];
            size_t y = x + cost - 2 * deletions;
            for (; x < a->open_count && y < b->open_count; x++, y++)
                if (a->open[x]->content != b->open[y]->content)
                    break;
            row[deletions] = x;
            size_t passed = diff_min(x, a->open_count) + diff_min(y, b->open_count);
            if (passed >= furthest) {
                furthest = passed;
                best = deletions;
            }
        }
        bool ended = furthest == a->open_count + b->open_count;
        if (ended || cost == DIFF_MAX_COST) {
            if (ended || must)
                diff_take_path(a, b, trace, cost, best);
            return ended;
        }
    }
}

/* Decides the open lines from `x` and from `y` on. */
static void diff_close_from(diff_side *a, size_t x, diff_side *b, size_t y, size_t *trace)
{
    diff_side rest_a = {.open = a->open + x, a->open_count - x};
    diff_side rest_b = {.open = b->open + y, b->open_count - y};
    while (rest_a.open_count && rest_b.open_count)
        diff_round(&rest_a, &rest_b, trace, true);
    for (size_t i = 0; i < rest_a.open_count + rest_b.open_count; i++) {
        diff_mark(&rest_a, i);
        diff_mark(&rest_b, i);
    }
    a->open_count = x;
    b->open_count = y;
}

/* The longest chain of the first side's unique lines that is in order in the second side too.
   Returns its length. `ends[n]` is the last line of the best chain of n + 1, and `before` leads
   back from there. */
static size_t diff_chain(const diff_side *a, size_t *ends, size_t *before)
{
    size_t length = 0;
    for (size_t x = 0; x < a->open_count; x++) {
        const diff_content *content = a->open[x]->content;
        if (content->in_side[0] != 1 || content->in_side[1] != 1)
            continue;
        size_t low = 0;
        for (size_t high = length; low < high;) {
            size_t middle = low + (high - low) / 2;
            if (a->open[ends[middle]]->content->second_at < content->second_at)
                low = middle + 1;
            else
                high = middle;
        }
        before[x] = low ? ends[low - 1] : 0;
        ends[low] = x;
        length += low == length;
    }
    return length;
}

static bool diff_search(diff_side *a, diff_side *b, pln_arena *arena)
{
    size_t rows = diff_min(a->open_count + b->open_count, DIFF_MAX_COST) + 1;
    size_t *trace = pln_arena_allocate(arena, rows * (rows + 1) / 2 * sizeof *trace);
    if (!trace || diff_round(a, b, trace, false))
        return trace != NULL;
    size_t *ends = pln_arena_allocate(arena, 2 * a->open_count * sizeof *ends);
    if (!ends)
        return false;
    size_t *before = ends + a->open_count, length = diff_chain(a, ends, before);
    /* A few unique lines that moved far would drag all the others along. */
    if (length > a->open_count / DIFF_LINES_PER_ANCHOR) {
        for (size_t x = ends[length - 1]; length-- > 0; x = before[x]) {
            diff_close_from(a, x + 1, b, a->open[x]->content->second_at + 1, trace);
            a->open_count--;
            b->open_count--;
        }
    }
    diff_close_from(a, 0, b, 0, trace);
    return true;
}

static void diff_write_line(pln_sink *sink, const char *sign, const diff_line *line)
{
    pln_puts(sink, sign);
    pln_write(sink, line->text, line->size);
    if (line->text[line->size - 1] != '\n')
        pln_puts(sink, "\n\\ No newline at end of file\n");
}

/* A place in both sides. */
typedef struct diff_place {
    size_t x, y;
} diff_place;

static void diff_write_hunk(pln_sink *sink, const diff_side *a, const diff_side *b, diff_place at,
                            diff_place end)
{
    pln_printf(sink, "@@ -%lu,%lu +%lu,%lu @@\n", (unsigned long)(at.x + (end.x > at.x)),
               (unsigned long)(end.x - at.x), (unsigned long)(at.y + (end.y > at.y)),
               (unsigned long)(end.y - at.y));
    while (at.x < end.x || at.y < end.y) {
        if (a->lines[at.x].changed) {
            diff_write_line(sink, "-", &a->lines[at.x++]);
        } else if (b->lines[at.y].changed) {
            diff_write_line(sink, "+", &b->lines[at.y++]);
        } else {
            diff_write_line(sink, " ", &a->lines[at.x++]);
            at.y++;
        }
    }
}

static size_t diff_unchanged_run(const diff_side *a, const diff_side *b, diff_place at)
{
    size_t run = 0;
    while (at.x + run < a->count && !a->lines[at.x + run].changed && !b->lines[at.y + run].changed)
        run++;
    return run;
}

static void diff_write_hunks(pln_sink *sink, const diff_side *a, const diff_side *b, size_t context)
{
    size_t run = diff_unchanged_run(a, b, (diff_place){0, 0});
    diff_place at = {run, run};
    size_t first = run - diff_min(run, context);
    diff_place start = {first, first};
    while (at.x < a->count || at.y < b->count) {
        while (a->lines[at.x].changed)
            at.x++;
        while (b->lines[at.y].changed)
            at.y++;
        run = diff_unchanged_run(a, b, at);
        size_t shown = diff_min(run, context);
        diff_place end = {at.x + shown, at.y + shown};
        at = (diff_place){at.x + run, at.y + run};
        if (run > 2 * shown || (at.x == a->count && at.y == b->count)) {
            diff_write_hunk(sink, a, b, start, end);
            start = (diff_place){at.x - shown, at.y - shown};
        }
    }
}

void pln_write_line_diff(pln_sink *sink, const pln_buffer *before, const pln_buffer *after,
                         size_t context)
{
    pln_arena arena = {before->allocator};
    diff_side sides[2];
    if (diff_split(&sides[0], before, &arena) && diff_split(&sides[1], after, &arena) &&
        diff_narrow(sides, &arena) && diff_search(&sides[0], &sides[1], &arena))
        diff_write_hunks(sink, &sides[0], &sides[1], context);
    else if (sink->status == PLN_OK)
        sink->status = PLN_ERROR_MEMORY;
    pln_arena_free(&arena);
}
