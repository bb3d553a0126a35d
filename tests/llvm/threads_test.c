/* Threads build and compile at once, from one registry and one machine, with different edits. */
#include "support.h"

#include <pthread.h>

typedef struct worker {
    const fixture *shared;
    const char *disabled;
    int rounds;
    pln_buffer first;
    int differences;
    pln_error error;
} worker;

static void compile_once(worker *self, pln_llvm_compiler *compiler)
{
    pln_llvm_output output = {0};
    if (compile_text(compiler, "test.ll", SAMPLE, &output, &self->error) != PLN_OK)
        return;
    if (self->first.size == 0)
        self->first = copy_of(&output);
    self->differences += !is_same(&self->first, &output);
}

static void *work(void *data)
{
    worker *self = data;
    for (int round = 0; round < self->rounds && self->error.status == PLN_OK; round++) {
        pln_builder *builder = new_builder(self->shared);
        pln_disable(builder, self->disabled);
        pln_pipeline *pipeline = pln_llvm_build(builder, &self->error);
        pln_llvm_compiler *compiler =
            pipeline ? pln_llvm_compiler_new(pipeline, self->shared->machine, NULL, &self->error)
                     : NULL;
        for (int i = 0; compiler && i < 10; i++)
            compile_once(self, compiler);
        pln_llvm_compiler_free(compiler);
        pln_pipeline_free(pipeline);
    }
    return NULL;
}

static void each_thread_gets_its_own_pipelines_object(void **state)
{
    worker workers[] = {{*state, "machine-sink", 1}, {*state, "block-placement", 1}};
    pthread_t threads[PLN_COUNT(workers)];
    for (size_t i = 0; i < PLN_COUNT(workers); i++) {
        work(&workers[i]);
        workers[i].rounds = 10;
    }
    assert_false(is_same(&workers[0].first, &(pln_llvm_output){.bytes = workers[1].first.text,
                                                               .size = workers[1].first.size}));
    for (size_t i = 0; i < PLN_COUNT(workers); i++)
        assert_int_equal(pthread_create(&threads[i], NULL, work, &workers[i]), 0);
    for (size_t i = 0; i < PLN_COUNT(workers); i++)
        assert_int_equal(pthread_join(threads[i], NULL), 0);
    for (size_t i = 0; i < PLN_COUNT(workers); i++) {
        assert_ok(workers[i].error.status, &workers[i].error);
        assert_int_equal(workers[i].differences, 0);
        pln_buffer_free(&workers[i].first);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {WITH_FIXTURE(each_thread_gets_its_own_pipelines_object)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
