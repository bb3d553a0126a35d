/* pln_diff, and through it the line diff. */
#include "support/test.h"

static pln_registry *registry;
static allocation_counts counts;
static pln_buffer diff;

static int set_up(void **state)
{
    (void)state;
    counts = (allocation_counts){0};
    pln_allocator allocator = counting_allocator(&counts);
    registry = pln_registry_new(&allocator);
    return !registry;
}

static int tear_down(void **state)
{
    (void)state;
    pln_registry_free(registry);
    pln_buffer_free(&diff);
    return counts.live != 0;
}

static pln_pipeline *any_pipeline(const char *text)
{
    pln_builder *builder = pln_builder_new(registry);
    pln_accept_any_name(builder);
    pln_add_text(builder, text);
    return built(builder);
}

/* Frees both pipelines. */
static const char *diff_of(pln_pipeline *a, pln_pipeline *b)
{
    pln_error error;
    pln_buffer_clear(&diff);
    pln_sink sink = pln_buffer_sink(&diff);
    assert_ok(pln_diff(a, b, &sink, &error), &error);
    pln_pipeline_free(a);
    pln_pipeline_free(b);
    return pln_buffer_text(&diff);
}

static void assert_diff(const char *a, const char *b, const char *expected)
{
    assert_string_equal(diff_of(any_pipeline(a), any_pipeline(b)), expected);
}

static void hunks_are_those_of_a_unified_diff(void **state)
{
    (void)state;
    assert_diff("a,f(b)", "a,f(b)", "");
    assert_diff("", "a", "@@ -0,0 +1,1 @@\n+a\n");
    assert_diff("a,b", "", "@@ -1,2 +0,0 @@\n-a\n-b\n");
    assert_diff("f(a<x>),b", "f(a<y>,b)", "@@ -1,3 +1,3 @@\n f\n-  a<x>\n-b\n+  a<y>\n+  b\n");
    assert_diff("x,a,b,c,d,e,f,y", "a,b,c,d,e,f",
                "@@ -1,8 +1,6 @@\n-x\n a\n b\n c\n d\n e\n f\n-y\n");
    assert_diff("p,q,r,s,x,a,b,c,d,e,f,g,t,u,v,w", "p,q,r,s,a,b,c,d,e,f,g,y,t,u,v,w",
                "@@ -2,7 +2,6 @@\n q\n r\n s\n-x\n a\n b\n c\n"
                "@@ -10,6 +9,7 @@\n e\n f\n g\n+y\n t\n u\n v\n");
}

static pln_pipeline *with_pointer(void *arg)
{
    static const pln_pass pass = {"a"};
    pln_builder *builder = pln_builder_new(registry);
    PLN_ADD(builder, &pass, .arg = arg);
    return built(builder);
}

static void a_difference_that_lines_cannot_show_is_still_reported(void **state)
{
    assert_contains(diff_of(with_pointer(state), with_pointer(&diff)), "pointer parameter");
}

static uint32_t seed = 1;

static size_t random_below(size_t limit)
{
    seed = seed * 1664525U + 1013904223U;
    return (seed >> 8) % limit;
}

static char *random_letters(size_t count, size_t kinds)
{
    char *letters = test_calloc(count + 1, 1);
    for (size_t i = 0; i < count; i++)
        letters[i] = (char)('a' + random_below(kinds));
    return letters;
}

/* A pass for each letter. */
static pln_pipeline *letter_pipeline(const char *letters)
{
    pln_buffer text = {0};
    pln_sink sink = pln_buffer_sink(&text);
    for (; *letters; letters++)
        pln_printf(&sink, "%c,", *letters);
    pln_pipeline *pipeline = any_pipeline(pln_buffer_text(&text));
    pln_buffer_free(&text);
    return pipeline;
}

/* Checks that the diff turns `a` into `b`, and returns how many lines it changes. */
static size_t checked_cost(const char *a, const char *b)
{
    size_t x = 0;
    size_t y = 0;
    size_t cost = 0;
    for (const char *line = diff_of(letter_pipeline(a), letter_pipeline(b)); *line; line++) {
        if (*line == '@') {
            for (size_t first = strtoul(line + 4, NULL, 10); x + 1 < first;)
                assert_int_equal(a[x++], b[y++]);
        } else {
            assert_true(*line == '+' || a[x++] == line[1]);
            assert_true(*line == '-' || b[y++] == line[1]);
            cost += *line != ' ';
        }
        while (*line != '\n')
            line++;
    }
    assert_string_equal(a + x, b + y);
    return cost;
}

enum { SHORT = 30 };

static size_t least_cost(const char *a, const char *b)
{
    size_t cost[SHORT + 1][SHORT + 1] = {{0}};
    for (size_t x = 0; x <= strlen(a); x++) {
        for (size_t y = 0; y <= strlen(b); y++) {
            if (x == 0 || y == 0)
                cost[x][y] = x + y;
            else if (a[x - 1] == b[y - 1])
                cost[x][y] = cost[x - 1][y - 1];
            else
                cost[x][y] =
                    1 + (cost[x - 1][y] < cost[x][y - 1] ? cost[x - 1][y] : cost[x][y - 1]);
        }
    }
    return cost[strlen(a)][strlen(b)];
}

static void short_diffs_are_the_shortest(void **state)
{
    (void)state;
    for (int round = 0; round < 2000; round++) {
        char *a = random_letters(random_below(SHORT), 1 + random_below(6));
        char *b = random_letters(random_below(SHORT), 1 + random_below(6));
        assert_int_equal(checked_cost(a, b), least_cost(a, b));
        test_free(a);
        test_free(b);
    }
}

static void long_diffs_are_right_and_stay_short(void **state)
{
    (void)state;
    enum { LONG = 20000, STRIDE = 10 };
    char *a = random_letters(LONG, 20);
    char *b = random_letters(LONG, 20);
    assert_true(checked_cost(a, b) < 2 * LONG);
    assert_true(checked_cost(a, b + LONG - 50) < LONG + 50);
    assert_true(checked_cost(a + LONG - 50, b) < LONG + 50);
    for (size_t i = 0; i < LONG; i++)
        if (i % STRIDE != 0)
            b[i] = a[i];
    assert_true(checked_cost(a, b) <= 2 * LONG / STRIDE);
    test_free(a);
    test_free(b);
}

static void each_allocation_may_fail(void **state)
{
    (void)state;
    char *letters = random_letters(600, 26);
    pln_pipeline *a = letter_pipeline(letters);
    pln_pipeline *b = letter_pipeline(letters + 300);
    size_t live = counts.live;
    pln_status status = PLN_ERROR_MEMORY;
    for (size_t later = 1; status == PLN_ERROR_MEMORY; later++) {
        counts.fail_at = counts.calls + later;
        pln_sink sink = pln_buffer_sink(&diff);
        status = pln_diff(a, b, &sink, NULL);
        assert_int_equal(status, counts.calls < counts.fail_at ? PLN_OK : PLN_ERROR_MEMORY);
        assert_int_equal(counts.live, live);
    }
    pln_pipeline_free(a);
    pln_pipeline_free(b);
    test_free(letters);
}

/* Steps numbered from `first`, round the clock, with an `x` after each. */
static pln_pipeline *rotated_pipeline(unsigned first, unsigned count)
{
    pln_buffer text = {0};
    pln_sink sink = pln_buffer_sink(&text);
    for (unsigned i = 0; i < count; i++)
        pln_printf(&sink, "n%u,x,", (first + i) % count);
    pln_pipeline *pipeline = any_pipeline(pln_buffer_text(&text));
    pln_buffer_free(&text);
    return pipeline;
}

static void a_long_block_that_moves_is_all_that_changes(void **state)
{
    enum { COUNT = 12000, MOVED = 2500 };
    (void)state;
    for (unsigned first = MOVED; first < COUNT; first += COUNT - 2 * MOVED) {
        size_t cost = 0;
        const char *line = diff_of(rotated_pipeline(0, COUNT), rotated_pipeline(first, COUNT));
        for (; *line; line = strchr(line, '\n') + 1)
            cost += *line == '+' || *line == '-';
        assert_int_equal(cost, 4 * MOVED);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        WITH_FIXTURE(hunks_are_those_of_a_unified_diff),
        WITH_FIXTURE(a_difference_that_lines_cannot_show_is_still_reported),
        WITH_FIXTURE(short_diffs_are_the_shortest),
        WITH_FIXTURE(long_diffs_are_right_and_stay_short),
        WITH_FIXTURE(each_allocation_may_fail),
        WITH_FIXTURE(a_long_block_that_moves_is_all_that_changes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
