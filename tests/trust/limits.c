/* Each limit, just below and past it, in a process whose memory and processor time are capped.
   The caps are far above what linear work needs, and far below quadratic work. */
#define _POSIX_C_SOURCE 200809L

#include "support/test.h"

#include <sys/resource.h>

enum { MEMORY_CAP = 1 << 30, SECONDS_CAP = 60, NAME_SIZE = 12, MANY = 100000 };

static pln_outcome count_call(void *unit, pln_call *call)
{
    (void)unit;
    ++*(size_t *)pln_call_context(call);
    return PLN_CHANGED;
}

static char names[MANY][NAME_SIZE];
static pln_pass passes[MANY]; /* p0, p1, ... */

static pln_registry *registry_of(size_t count, const pln_allocator *allocator)
{
    pln_error error;
    pln_registry *registry = pln_registry_new(allocator);
    assert_ok(pln_register_pass_array(registry, passes, count, sizeof(pln_pass), &error), &error);
    return registry;
}

/* The builder gives `count` steps if `fits`, and otherwise blames a limit. */
static void assert_limit(pln_builder *builder, bool fits, size_t count)
{
    if (!fits) {
        assert_refused(builder, PLN_ERROR_LIMIT, "");
        return;
    }
    pln_pipeline *pipeline = built(builder);
    assert_int_equal(pln_pipeline_count(pipeline), count);
    pln_pipeline_free(pipeline);
}

/* From the text `opening` * times + `middle` + `closing` * times. */
static pln_builder *from_repeats(const pln_registry *registry, const char *opening,
                                 const char *middle, const char *closing, size_t times)
{
    pln_buffer text = {0};
    pln_sink sink = pln_buffer_sink(&text);
    for (size_t i = 0; i <= 2 * times; i++)
        pln_puts(&sink, i < times ? opening : i == times ? middle : closing);
    assert_int_equal(sink.status, PLN_OK);
    pln_builder *builder = pln_builder_new(registry);
    pln_add_text(builder, text.text);
    pln_buffer_free(&text);
    return builder;
}

static void text_size(void **state)
{
    for (size_t past = 0; past < 2; past++)
        assert_limit(from_repeats(*state, " ", "p0", "", PLN_MAX_TEXT - 2 + past), !past, 1);

    pln_builder *builder = pln_builder_new(*state);
    pln_replace_with_file(builder, "/dev/zero");
    assert_refused(builder, PLN_ERROR_LIMIT, "/dev/zero");
}

static void nesting_of_groups(void **state)
{
    for (size_t depth = PLN_MAX_DEPTH; depth <= PLN_MAX_DEPTH + 1; depth++) {
        assert_limit(from_repeats(*state, "group(", "p0", ")", depth), depth == PLN_MAX_DEPTH, 1);

        pln_builder *builder = pln_builder_new(*state);
        for (size_t i = 0; i < depth; i++)
            pln_add(builder, &pln_group);
        pln_add(builder, &passes[0]);
        for (size_t i = 0; i < depth; i++)
            pln_end_group(builder);
        assert_limit(builder, depth == PLN_MAX_DEPTH, 1);
    }
    assert_limit(from_repeats(*state, "group(", "", "", PLN_MAX_TEXT / 6), false, 0);
}

static void nesting_that_edits_add_up(void **state)
{
    pln_builder *builder = from_repeats(*state, "group(", "p0", ")", PLN_MAX_DEPTH);
    PLN_EDIT(builder, PLN_INSERT_AFTER, "p0", .text = "group(p1)");
    assert_limit(builder, false, 0);
}

static void brackets_in_parameters(void **state)
{
    pln_builder *builder = from_repeats(*state, "p0<", "", ">", PLN_MAX_TEXT / 4);
    assert_null(pln_build(builder, NULL));
}

/* p0, and after each pass `width` uses of the next, `depth` times over. */
static pln_builder *insertion_tree(const pln_registry *registry, size_t depth, size_t width)
{
    pln_builder *builder = pln_builder_new(registry);
    pln_add(builder, &passes[0]);
    for (size_t i = 0; i < depth * width; i++)
        pln_insert_after(builder, names[i / width], &passes[i / width + 1]);
    return builder;
}

static void nesting_of_insertions(void **state)
{
    assert_limit(insertion_tree(*state, PLN_MAX_DEPTH, 1), true, PLN_MAX_DEPTH + 1);
    assert_limit(insertion_tree(*state, PLN_MAX_DEPTH + 1, 1), false, 0);
    assert_limit(insertion_tree(*state, MANY - 1, 1), false, 0);
}

static void number_of_steps(void **state)
{
    assert_limit(from_repeats(*state, "p0,", "", "", PLN_MAX_STEPS), true, PLN_MAX_STEPS);
    assert_limit(from_repeats(*state, "p0,", "", "", PLN_MAX_STEPS + 1), false, 0);
    assert_limit(from_repeats(*state, "p0,", "", "", PLN_MAX_TEXT / 3), false, 0);
    assert_limit(from_repeats(*state, "group(),", "", "", PLN_MAX_TEXT / 8), false, 0);
}

static void insertions_that_double(void **state)
{
    assert_limit(insertion_tree(*state, 50, 2), false, 0);

    pln_builder *builder = insertion_tree(*state, 50, 2);
    for (size_t i = 0; i <= 50; i++)
        pln_disable(builder, names[i]);
    assert_limit(builder, false, 0);
}

/* twice<n=N;of=TEXT> stands for 2^N times TEXT. */
static void expand_twice(pln_builder *builder, const char *params, void *data)
{
    char of[NAME_SIZE] = "", text[80];
    long n = pln_param_number(params, "n", 0);
    (void)data;
    pln_param_text(params, "of", of, sizeof of);
    snprintf(text, sizeof text, "twice<n=%ld;of=\"%s\">", n - 1, of);
    for (int i = 0; i < (n ? 2 : 1); i++)
        pln_add_text(builder, n ? text : of);
}

static void presets_that_double_or_recur(void **state)
{
    static const pln_param params[] = {{"n", PLN_PARAM_NUMBER}, {"of", PLN_PARAM_TEXT}, {0}};
    static const pln_preset twice = {"twice", .params = params, .expand = expand_twice};
    static const pln_preset again = {"again", .text = "p0,again"};
    assert_int_equal(pln_register_preset(*state, &twice, NULL), PLN_OK);
    assert_int_equal(pln_register_preset(*state, &again, NULL), PLN_OK);

    assert_limit(from_repeats(*state, "", "twice<n=10;of=p0>", "", 0), true, 1024);
    assert_limit(from_repeats(*state, "", "twice<n=50;of=p0>", "", 0), false, 0);
    assert_limit(from_repeats(*state, "", "twice<n=50>", "", 0), false, 0);
    assert_limit(from_repeats(*state, "", "again", "", 0), false, 0);
}

static void length_of_a_name(void **state)
{
    static char long_names[2][PLN_MAX_NAME + 2];
    static const pln_pass long_passes[2] = {{long_names[0]}, {long_names[1]}};
    for (size_t past = 0; past < 2; past++) {
        const char *name = memset(long_names[past], 'n', PLN_MAX_NAME + past);
        assert_int_equal(pln_register_pass(*state, &long_passes[past], NULL),
                         past ? PLN_ERROR_LIMIT : PLN_OK);
        assert_limit(from_repeats(*state, "", name, "", 0), !past, 1);
        assert_limit(from_repeats(*state, "p0@", name, "", 1), !past, 1);

        pln_builder *builder = pln_builder_new(*state);
        PLN_ADD(builder, &passes[0], .label = name);
        assert_limit(builder, !past, 1);
    }
    assert_limit(from_repeats(*state, "n", "", "", PLN_MAX_TEXT), false, 0);
}

static void many_edits_of_one_name(void **state)
{
    enum { SLOTS = 9 * MANY };
    pln_builder *builder = from_repeats(*state, "p0,", "", "", SLOTS);
    for (size_t i = 0; i < MANY / 2; i++) {
        pln_enable(builder, "p0");
        pln_insert_after(builder, pln_keep(builder, "p0,%zu", 17 * i), &passes[1]);
    }
    assert_limit(builder, true, SLOTS + MANY / 2);
}

static void many_references_to_a_far_step(void **state)
{
    pln_builder *builder = pln_builder_new(*state);
    pln_add(builder, &passes[0]);
    for (size_t i = 1; i < PLN_MAX_STEPS / 2; i++)
        PLN_ADD(builder, &passes[1], .if_changed = "p0");
    assert_limit(builder, true, PLN_MAX_STEPS / 2);
}

static pln_status count_bytes(void *data, const char *bytes, size_t size)
{
    (void)bytes;
    *(size_t *)data += size;
    return PLN_OK;
}

/* Registers, builds, edits, prints and runs `count` passes. Returns the bytes that this asked for.
 */
static size_t bytes_to_use(size_t count)
{
    allocation_counts counts = {0};
    pln_allocator allocator = counting_allocator(&counts);
    pln_registry *registry = registry_of(count, &allocator);
    pln_builder *builder = pln_builder_new(registry);
    for (size_t i = 0; i < count; i++)
        pln_add(builder, &passes[i]);
    for (size_t i = 0; i < count; i += 20) {
        pln_disable(builder, names[i]);
        pln_insert_before(builder, names[i], &passes[i + 1]);
    }
    pln_pipeline *pipeline = built(builder);

    pln_error error;
    for (pln_format format = PLN_FORMAT_TREE; format <= PLN_FORMAT_PRETTY; format++) {
        size_t printed = 0;
        assert_ok(pln_print(pipeline, format, &(pln_sink){count_bytes, &printed}, &error), &error);
        assert_true(printed > count);
    }
    size_t calls = 0;
    pln_runner *runner = PLN_RUNNER_NEW(pipeline, &error, .context = &calls);
    assert_int_equal(pln_run(runner, &calls, &error), PLN_CHANGED);
    assert_int_equal(calls, count);

    pln_runner_free(runner);
    pln_pipeline_free(pipeline);
    pln_registry_free(registry);
    return counts.bytes;
}

static void memory_is_linear(void **state)
{
    (void)state;
    /* Eight times, since arrays and tables grow by doubling. */
    size_t small = bytes_to_use(MANY / 8 / 20 * 20), large = bytes_to_use(MANY);
    assert_true(large < small * 96 / 10);
}

static int set_up(void **state)
{
    for (size_t i = 0; i < MANY; i++) {
        snprintf(names[i], NAME_SIZE, "p%zu", i);
        passes[i] = (pln_pass){names[i], .optional = true, .run = count_call};
    }
    *state = registry_of(MANY, NULL);
    return setrlimit(RLIMIT_AS, &(struct rlimit){MEMORY_CAP, MEMORY_CAP}) ||
           setrlimit(RLIMIT_CPU, &(struct rlimit){SECONDS_CAP, SECONDS_CAP});
}

static int tear_down(void **state)
{
    pln_registry_free(*state);
    return 0;
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(text_size),
        cmocka_unit_test(nesting_of_groups),
        cmocka_unit_test(nesting_that_edits_add_up),
        cmocka_unit_test(brackets_in_parameters),
        cmocka_unit_test(nesting_of_insertions),
        cmocka_unit_test(number_of_steps),
        cmocka_unit_test(insertions_that_double),
        cmocka_unit_test(length_of_a_name),
        cmocka_unit_test(memory_is_linear),
        cmocka_unit_test(presets_that_double_or_recur),
        cmocka_unit_test(many_edits_of_one_name),
        cmocka_unit_test(many_references_to_a_far_step),
    };
    return cmocka_run_group_tests(tests, set_up, tear_down);
}
