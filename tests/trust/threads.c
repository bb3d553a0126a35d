/* Threads build pipelines with different options from one registry, and change no input. */
#include "support/test.h"

#include <passline/targets.h>
#include <pthread.h>

enum { ROUNDS = 100 };

static const char *const command_lines[] = {
    "-O0 -mtriple=aarch64-linux-gnu -verify-machineinstrs",
    "-O2 -disable-pass=machine-sink -insert-after=machine-cse:machine-sink@late -regalloc=basic",
    "-O3 -mtriple=powerpc64le-linux-gnu -stop-after=machine-cp,1 -disable-branch-fold",
    "-mtriple=riscv32 -passes=codegen<O1> -passes-ep-pre-emit=machine-cp",
};

typedef struct worker {
    const pln_registry *registry;
    pln_codegen_options options;
    pln_args *args;
    pln_pipeline *expected;
    int agreed;
    pthread_t thread;
} worker;

static void *build_again(void *data)
{
    worker *w = data;
    for (int i = 0; i < ROUNDS; i++) {
        pln_pipeline *pipeline = pln_target_pipeline(w->registry, &w->options, NULL);
        w->agreed += pipeline && pln_pipeline_equal(pipeline, w->expected);
        pln_pipeline_free(pipeline);
    }
    return NULL;
}

static void prepare(worker *w, const char *command_line)
{
    pln_error error;
    pln_flag_set sets[] = {PLN_CODEGEN_FLAG_SETS(&w->options), {&pln_target_flags, &w->options}};
    w->args = pln_parse_arg_string(NULL, sets, PLN_COUNT(sets), command_line, &error);
    assert_non_null(w->args);

    unsigned char before[sizeof w->options];
    memcpy(before, &w->options, sizeof before);
    w->expected = pln_target_pipeline(w->registry, &w->options, &error);
    if (!w->expected)
        fail_msg("%s", error.message);
    assert_memory_equal(before, &w->options, sizeof before);
}

static void builds_at_once_do_not_meet(void **state)
{
    (void)state;
    pln_error error;
    pln_registry *registry = pln_registry_new(NULL);
    assert_ok(pln_register_targets(registry, &error), &error);
    worker workers[PLN_COUNT(command_lines)] = {{0}};
    for (size_t i = 0; i < PLN_COUNT(workers); i++) {
        workers[i].registry = registry;
        prepare(&workers[i], command_lines[i]);
    }
    for (size_t i = 0; i < PLN_COUNT(workers); i++)
        assert_int_equal(pthread_create(&workers[i].thread, NULL, build_again, &workers[i]), 0);
    for (size_t i = 0; i < PLN_COUNT(workers); i++)
        pthread_join(workers[i].thread, NULL);
    for (size_t i = 0; i < PLN_COUNT(workers); i++) {
        assert_int_equal(workers[i].agreed, ROUNDS);
        pln_pipeline_free(workers[i].expected);
        pln_args_free(workers[i].args);
    }
    pln_registry_free(registry);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(builds_at_once_do_not_meet)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
