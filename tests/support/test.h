/* CMocka, Passline's core, and the assertions that all unit tests share. */
#ifndef TESTS_SUPPORT_TEST_H
#define TESTS_SUPPORT_TEST_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <passline/passline.h>

#include <stdlib.h>
#include <string.h>

/* Lists a test between its file's set_up and tear_down. A check belongs in such a tear-down, since
   CMocka exits with 0 when that of a whole group fails. */
#define WITH_FIXTURE(test) cmocka_unit_test_setup_teardown(test, set_up, tear_down)

static inline void assert_contains(const char *text, const char *part)
{
    if (!strstr(text, part))
        fail_msg("\"%s\" does not contain \"%s\"", text, part);
}

static inline void assert_ok(pln_status status, const pln_error *error)
{
    if (status != PLN_OK)
        fail_msg("%s", error->message);
}

static inline pln_pipeline *built(pln_builder *builder)
{
    pln_error error;
    pln_pipeline *pipeline = pln_build(builder, &error);
    if (!pipeline)
        fail_msg("%s", error.message);
    return pipeline;
}

/* The pipeline's passes match `names`, where "..." stands for any. Frees the pipeline. */
static inline void assert_pass_list(pln_pipeline *pipeline, const char *names)
{
    pln_error difference;
    assert_non_null(pipeline);
    if (!pln_pipeline_matches(pipeline, names, &difference))
        fail_msg("%s", difference.message);
    pln_pipeline_free(pipeline);
}

static inline void assert_builds(pln_builder *builder, const char *names)
{
    assert_pass_list(built(builder), names);
}

/* The builder fails with this status, and a message that contains `part`. */
static inline void assert_refused(pln_builder *builder, pln_status status, const char *part)
{
    pln_error error;
    assert_null(pln_build(builder, &error));
    assert_contains(error.message, part);
    assert_int_equal(error.status, status);
}

/* An allocator that counts, and can fail: `pln_allocator a = counting_allocator(&counts);`. */
typedef struct allocation_counts {
    size_t calls, live, bytes; /* `bytes` is all that was ever asked for */
    size_t fail_at;            /* the call, from 1, that fails; 0 for none */
    bool keep_failing;
} allocation_counts;

static inline void *counting_allocate(void *data, size_t size)
{
    allocation_counts *counts = data;
    counts->calls++;
    if (counts->calls == counts->fail_at ||
        (counts->fail_at && counts->keep_failing && counts->calls > counts->fail_at))
        return NULL;
    counts->live++;
    counts->bytes += size;
    return malloc(size);
}

static inline void counting_release(void *data, void *memory)
{
    ((allocation_counts *)data)->live--;
    free(memory);
}

static inline pln_allocator counting_allocator(allocation_counts *counts)
{
    return (pln_allocator){counting_allocate, counting_release, counts};
}

#endif
