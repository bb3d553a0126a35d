/* passline-bench: chooses rows, measures them and prints the table. */
#include "bench.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#ifdef __GLIBC__
#include <malloc.h>
#endif

enum { MIN_ROUNDS = 5, ROW_NANOSECONDS = 1000000000 };

static const char usage[] =
    "usage: passline-bench [--list] [--once] [--small] [ROW...]\n"
    "\n"
    "Prints `name ours peer ratio` for each row, or for those named. The figures are nanoseconds\n"
    "(bytes, if the name says so) for one operation, and the ratio is peer / ours. LLVM peers\n"
    "need -DPASSLINE_WITH_LLVM=ON, and show as `-` without it. In a scale- row the peer is\n"
    "Passline on a tenth of the input, so 1 means linear.\n"
    "\n"
    "  --list   print only the names\n"
    "  --once   run one round a side, to test or profile a row\n"
    "  --small  give the scale- rows a hundredth of their input\n";

static const bench_row *const lists[] = {
    bench_pipeline_rows,
    bench_dispatch_rows,
#ifdef BENCH_WITH_LLVM
    bench_jit_rows,
#endif
    bench_scaling_rows,
};

void bench_check(bool succeeded, const pln_error *error)
{
    if (succeeded)
        return;
    fprintf(stderr, "passline-bench: %s\n", error->message);
    exit(1);
}

static const pln_error no_memory = {.message = "out of memory"};

void *bench_zeroed(size_t count, size_t size)
{
    void *memory = calloc(count, size);
    bench_check(memory != NULL, &no_memory);
    return memory;
}

pln_registry *bench_registry(void)
{
    pln_registry *registry = pln_registry_new(&bench_allocator);
    bench_check(registry != NULL, &no_memory);
    return registry;
}

pln_pipeline *bench_build(pln_builder *builder)
{
    pln_error error;
    pln_pipeline *pipeline = pln_build(builder, &error);
    bench_check(pipeline != NULL, &error);
    return pipeline;
}

static struct {
    bool counting;
    size_t live, peak;
} heap;

/* Stands before each counted block, and keeps it aligned. */
typedef union block_header {
    size_t size;
    long double alignment;
} block_header;

static void *allocate(void *data, size_t size)
{
    (void)data;
    if (!heap.counting)
        return malloc(size);
    block_header *header = bench_zeroed(1, sizeof *header + size);
    header->size = size;
    heap.live += size;
    if (heap.live > heap.peak)
        heap.peak = heap.live;
    return header + 1;
}

static void release(void *data, void *memory)
{
    (void)data;
    if (heap.counting) {
        memory = (block_header *)memory - 1;
        heap.live -= ((block_header *)memory)->size;
    }
    free(memory);
}

const pln_allocator bench_allocator = {allocate, release, NULL};

static double now(clockid_t clock)
{
    struct timespec time;
    clock_gettime(clock, &time);
    return (double)time.tv_sec * 1e9 + (double)time.tv_nsec;
}

typedef struct contender {
    const bench_side *side;
    size_t operations;
    void *state;
    double best;
} contender;

static void run_round(const bench_row *row, contender *c)
{
    if (c->side->prepare)
        c->side->prepare(c->state);
#ifdef __GLIBC__
    /* glibc trims a large round's memory by itself, so only that side would fault it in. */
    if (row->scaling)
        malloc_trim(0);
#endif
    const size_t held = heap.peak = heap.live;
    const clockid_t clock = row->measure == BENCH_TIME ? CLOCK_THREAD_CPUTIME_ID : CLOCK_MONOTONIC;
    const double start = now(clock);
    c->side->round(c->state);
    double cost = now(clock) - start;
    if (heap.counting)
        cost = (double)((row->measure == BENCH_PEAK_BYTES ? heap.peak : heap.live) - held);
    c->best = fmin(c->best, cost / (double)c->operations);
}

static void measure(const bench_row *row, bool once, bool small)
{
    const size_t operations = row->operations / (small && row->scaling ? 100 : 1);
    contender sides[] = {
        {row->ours, operations, NULL, HUGE_VAL},
        {row->peer, row->scaling ? operations / 10 : operations, NULL, HUGE_VAL},
    };
    const size_t count = row->peer ? 2 : 1;
    heap.counting = row->measure >= BENCH_PEAK_BYTES;
    for (contender *c = sides; c < sides + count; c++) {
        const void *input = row->scaling ? &c->operations : row->input;
        c->state = c->side->start ? c->side->start(input) : (void *)input;
    }
    const double end = now(CLOCK_MONOTONIC) + ROW_NANOSECONDS;
    for (int round = 0; round < MIN_ROUNDS || now(CLOCK_MONOTONIC) < end; round++) {
        for (contender *c = sides; c < sides + count; c++)
            run_round(row, c);
        if (once || heap.counting)
            break;
    }
    for (contender *c = sides; c < sides + count; c++)
        if (c->side->stop)
            c->side->stop(c->state);

    printf("%s\t%.2f\t", row->name, sides[0].best);
    if (row->peer)
        printf("%.2f\t%.2f\n", sides[1].best, sides[1].best / sides[0].best);
    else
        printf("-\t-\n");
    fflush(stdout);
}

static const bench_row *row_at(size_t index)
{
    for (size_t i = 0; i < PLN_COUNT(lists); i++)
        for (const bench_row *row = lists[i]; row->name; row++)
            if (index-- == 0)
                return row;
    return NULL;
}

static const bench_row *row_named(const char *name)
{
    pln_nearest nearest = {name};
    const bench_row *row;
    for (size_t i = 0; (row = row_at(i)); i++) {
        if (strcmp(row->name, name) == 0)
            return row;
        pln_nearest_offer(&nearest, row->name);
    }
    pln_error error;
    pln_error_set(&error, PLN_ERROR_USAGE, "no row or flag '%s' in this build", name);
    pln_error_suggest(&error, &nearest, "");
    fprintf(stderr, "passline-bench: %s\n", error.message);
    exit(2);
}

int main(int argc, char **argv)
{
    bool list = false, once = false, small = false;
    size_t chosen = 0;
    for (int i = 1; i < argc; i++) {
        if (strcmp(argv[i], "--help") == 0)
            return fputs(usage, stdout) == EOF;
        if (strcmp(argv[i], "--list") == 0)
            list = true;
        else if (strcmp(argv[i], "--once") == 0)
            once = true;
        else if (strcmp(argv[i], "--small") == 0)
            small = true;
        else if (row_named(argv[i]))
            argv[chosen++] = argv[i];
    }
    for (size_t i = 0; chosen ? i < chosen : row_at(i) != NULL; i++) {
        const bench_row *row = chosen ? row_named(argv[i]) : row_at(i);
        if (list)
            puts(row->name);
        else
            measure(row, once, small);
    }
    return 0;
}
