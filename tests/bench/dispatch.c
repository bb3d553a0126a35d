/* The cost of running a pass: 100 distinct empty passes on 10,000 functions. */
#include "peers.h"

#include <pthread.h>
#include <stdlib.h>

typedef struct function {
    char body[64];
} function;

static void nothing(function *fn)
{
    (void)fn;
}

/* clang-format off */
#define TEN(X, n) X(n##0) X(n##1) X(n##2) X(n##3) X(n##4) X(n##5) X(n##6) X(n##7) X(n##8) X(n##9)
#define HUNDRED(X)                                                                                 \
    TEN(X, p0) TEN(X, p1) TEN(X, p2) TEN(X, p3) TEN(X, p4)                                         \
    TEN(X, p5) TEN(X, p6) TEN(X, p7) TEN(X, p8) TEN(X, p9)
#define EMPTY_PASS(name) PLN_VOID_PASS_AS(function, name, nothing(unit))
#define ROW(name) {#name, &pln_function, .run = PLN_RUN(name)},

HUNDRED(EMPTY_PASS)
static const pln_pass passes[BENCH_PASSES] = {HUNDRED(ROW)};
/* clang-format on */

enum {
    THREADS = 2,
    RUNS_PER_THREAD = 10,
    CALLS = BENCH_PASSES * BENCH_FUNCTIONS,
    THREADED_CALLS = CALLS * THREADS * RUNS_PER_THREAD
};

typedef struct worker {
    pln_runner *runner;
    function *module;
} worker;

typedef struct dispatcher {
    pln_registry *registry;
    pln_pipeline *pipeline;
    worker workers[THREADS];
    pln_run_fn *pointers[BENCH_PASSES];
} dispatcher;

static void each_function(void *module, pln_call *call)
{
    function *functions = module;
    for (int i = 0; i < BENCH_FUNCTIONS && pln_visit(call, &functions[i]);)
        i++;
}

static void *start_dispatcher(const void *input)
{
    static const pln_unit_type types[] = {{&pln_function, each_function}};
    (void)input;
    pln_error error;
    dispatcher *d = bench_zeroed(1, sizeof *d);
    d->registry = bench_registry();
    bench_check(PLN_REGISTER_PASSES(d->registry, passes, &error) == PLN_OK, &error);
    pln_builder *builder = pln_builder_new(d->registry);
    for (int i = 0; i < BENCH_PASSES; i++) {
        pln_add(builder, &passes[i]);
        d->pointers[i] = passes[i].run;
    }
    d->pipeline = bench_build(builder);
    for (worker *w = d->workers; w < d->workers + THREADS; w++) {
        w->runner = PLN_RUNNER_NEW(d->pipeline, &error, PLN_UNIT_TYPES(types));
        bench_check(w->runner != NULL, &error);
        w->module = bench_zeroed(BENCH_FUNCTIONS, sizeof(function));
    }
    return d;
}

static void stop_dispatcher(void *state)
{
    dispatcher *d = state;
    for (worker *w = d->workers; w < d->workers + THREADS; w++) {
        pln_runner_free(w->runner);
        free(w->module);
    }
    pln_pipeline_free(d->pipeline);
    pln_registry_free(d->registry);
    free(d);
}

static void run_module(const worker *w)
{
    pln_error error;
    bench_check(pln_run(w->runner, w->module, &error) != PLN_FAILED, &error);
}

static void dispatch(void *state)
{
    run_module(((dispatcher *)state)->workers);
}

static void bare_loop(void *state)
{
    const dispatcher *d = state;
    function *module = d->workers[0].module;
    for (function *fn = module; fn < module + BENCH_FUNCTIONS; fn++)
        for (int i = 0; i < BENCH_PASSES; i++)
            d->pointers[i](fn, NULL);
}

static void *work(void *w)
{
    for (int i = 0; i < RUNS_PER_THREAD; i++)
        run_module(w);
    return NULL;
}

static void work_in_turn(void *state)
{
    for (int i = 0; i < THREADS; i++)
        work(&((dispatcher *)state)->workers[i]);
}

static void work_at_once(void *state)
{
    static const pln_error no_thread = {.message = "cannot start a thread"};
    dispatcher *d = state;
    pthread_t other;
    bench_check(pthread_create(&other, NULL, work, &d->workers[1]) == 0, &no_thread);
    work(&d->workers[0]);
    pthread_join(other, NULL);
}

static const bench_side running = {start_dispatcher, dispatch, stop_dispatcher};
static const bench_side looping = {start_dispatcher, bare_loop, stop_dispatcher};
static const bench_side one_thread = {start_dispatcher, work_in_turn, stop_dispatcher};
static const bench_side two_threads = {start_dispatcher, work_at_once, stop_dispatcher};

const bench_row bench_dispatch_rows[] = {
    {"dispatch", &running, BENCH_LLVM_PEER(bench_llvm_dispatch), CALLS},
    {"dispatch-floor", &running, &looping, CALLS},
    {"two-threads", &two_threads, &one_thread, THREADED_CALLS, .measure = BENCH_WALL_TIME},
    {0},
};
