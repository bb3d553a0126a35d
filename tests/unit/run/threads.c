/* Two threads, each with a runner on one shared pipeline. */
#include "support/test.h"

#include <pthread.h>

enum { RUNS = 2000 };

static void *identify(void *unit, pln_call *call, void *data)
{
    (void)call, (void)data;
    return unit;
}

static const pln_analysis identity = {"identity", .compute = identify};

PLN_VOID_PASS_AS(long, count, ++*(long *)pln_analyze(call, &identity))
PLN_VOID_PASS_AS(long, again, pln_run_named(pln_call_runner(call), "count", unit, NULL))

static const pln_pass passes[] = {
    {"count", &pln_function, .run = PLN_RUN(count)},
    {"again", &pln_function, .run = PLN_RUN(again)},
};

typedef struct worker {
    const pln_pipeline *pipeline;
    long total;
} worker;

static void *work(void *data)
{
    static const pln_unit_type types[] = {{&pln_function, pln_same_unit}};
    worker *w = data;
    pln_runner *runner = PLN_RUNNER_NEW(w->pipeline, NULL, PLN_UNIT_TYPES(types));
    for (int i = 0; runner && i < RUNS; i++)
        pln_run(runner, &w->total, NULL);
    pln_runner_free(runner);
    return NULL;
}

static void runners_share_nothing_writable(void **state)
{
    (void)state;
    pln_error error;
    pln_registry *registry = pln_registry_new(NULL);
    assert_ok(PLN_REGISTER_PASSES(registry, passes, &error), &error);
    pln_pipeline *pipeline = pln_parse(registry, "repeat<2>(count),again[if-changed=count]", NULL);
    worker workers[] = {{pipeline}, {pipeline}};
    pthread_t other;
    assert_int_equal(pthread_create(&other, NULL, work, &workers[0]), 0);
    work(&workers[1]);
    pthread_join(other, NULL);
    assert_int_equal(workers[0].total, 3 * RUNS);
    assert_int_equal(workers[1].total, 3 * RUNS);
    pln_pipeline_free(pipeline);
    pln_registry_free(registry);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(runners_share_nothing_writable)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
