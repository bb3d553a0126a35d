/* The frame of passline-bench. A row measures two sides of one job in interleaved rounds. */
#ifndef TESTS_BENCH_BENCH_H
#define TESTS_BENCH_BENCH_H

#include <passline/passline.h>

PLN_BEGIN_DECLS

/* Only `round` is measured. Without `start` the state is the input; `stop` may be NULL too. */
typedef struct bench_side {
    void *(*start)(const void *input);
    void (*round)(void *state);
    void (*stop)(void *state);
    void (*prepare)(void *state); /* before each round; may be NULL */
} bench_side;

typedef struct bench_row {
    const char *name;
    const bench_side *ours, *peer; /* the peer may be NULL */
    size_t operations;             /* in one round; the figures are for one operation */
    const void *input;             /* for both sides */
    /* The peer does a tenth of the operations, and each side's input points to its number. */
    bool scaling;
    enum {
        BENCH_TIME,       /* the thread's processor time in the fastest round, in nanoseconds */
        BENCH_WALL_TIME,  /* elapsed time, for rounds that start threads */
        BENCH_PEAK_BYTES, /* the most that bench_allocator held for a round */
        BENCH_KEPT_BYTES  /* what it still held afterwards */
    } measure;
} bench_row;

/* Each list ends in a zeroed row. */
extern const bench_row bench_pipeline_rows[], bench_dispatch_rows[], bench_scaling_rows[],
    bench_jit_rows[];

/* It counts only while a row measures bytes, on one thread. */
extern const pln_allocator bench_allocator;

/* These end the program with the error's message on failure. */
void bench_check(bool succeeded, const pln_error *error);
void *bench_zeroed(size_t count, size_t size);
pln_registry *bench_registry(void); /* empty, on bench_allocator */
pln_pipeline *bench_build(pln_builder *builder);

PLN_END_DECLS

#endif
