#include "support/test.h"

typedef struct values {
    bool on;
    pln_tristate maybe;
    pln_number limit;
    const char *text, *optional;
    int level, mode;
    pln_settings items, points;
} values;

static const pln_flag rows[] = {
    {"on", PLN_FLAG_BOOL, offsetof(values, on)},
    {"maybe", PLN_FLAG_TRISTATE, offsetof(values, maybe)},
    {"limit", PLN_FLAG_NUMBER, offsetof(values, limit), "N"},
    {"O", PLN_FLAG_CHOICE, offsetof(values, level), "0|1|2|3", .joined = true},
    {"Output", PLN_FLAG_TEXT, offsetof(values, text), "FILE"},
    {"optional", PLN_FLAG_TEXT, offsetof(values, optional), "PASS", .bare = "all"},
    {"mode", PLN_FLAG_CHOICE, offsetof(values, mode), "always|never", .bare = "always"},
    {"item", PLN_FLAG_LIST, offsetof(values, items), "X"},
    {"other-item", PLN_FLAG_LIST, offsetof(values, items), "X"},
    {"at-end", PLN_FLAG_LIST, offsetof(values, items), "X"},
    {"at-", PLN_FLAG_FAMILY, offsetof(values, points), "POINT=TEXT"},
};
static const pln_flag_table table = {"Test", rows, PLN_COUNT(rows)};

static values got;
static pln_args *args;
static pln_error error;

static int forget(void **state)
{
    (void)state;
    pln_args_free(args);
    args = NULL;
    got = (values){0};
    error = (pln_error){0};
    return 0;
}

static bool parses_with(const pln_allocator *allocator, const char *line)
{
    forget(NULL);
    args = pln_parse_arg_string(allocator, &(pln_flag_set){&table, &got}, 1, line, &error);
    return args != NULL;
}

static const values *parsed(const char *line)
{
    if (!parses_with(NULL, line))
        fail_msg("%s: %s", line, error.message);
    return &got;
}

static void assert_bad(const char *line, const char *part)
{
    assert_false(parses_with(NULL, line));
    assert_contains(error.message, part);
    assert_int_equal(error.status, PLN_ERROR_USAGE);
}

static void assert_settings(const pln_setting *setting, const char *expected)
{
    pln_buffer text = {0};
    pln_sink sink = pln_buffer_sink(&text);
    for (; setting; setting = setting->next)
        pln_printf(&sink, "[%s|%s|%s]", setting->flag->name, setting->suffix, setting->value);
    assert_string_equal(pln_buffer_text(&text), expected);
    pln_buffer_free(&text);
}

static void switches_take_llc_spellings(void **state)
{
    (void)state;
    const char *const yes[] = {"-on", "--on", "-on=", "-on=1", "-on=true", "-on=True", "-on=TRUE"};
    for (size_t i = 0; i < PLN_COUNT(yes); i++)
        assert_true(parsed(yes[i])->on);
    const char *const no[] = {"-maybe=0", "-maybe=false", "--maybe=False", "-maybe=FALSE"};
    for (size_t i = 0; i < PLN_COUNT(no); i++)
        assert_int_equal(parsed(no[i])->maybe, PLN_NO);
    assert_false(parsed("-on=false")->on);
    assert_int_equal(parsed("-maybe")->maybe, PLN_YES);
    assert_int_equal(parsed("")->maybe, PLN_UNSET);
    assert_true(parsed("-on false")->on);
    assert_string_equal(pln_args_operands(args)[0], "false");
    assert_bad("-on=yes", "-on takes true or false, not 'yes'");
    assert_bad("-on='1|true'", "not '1|true'");
}

static void a_value_follows_in_three_ways(void **state)
{
    (void)state;
    assert_int_equal(parsed("-O2")->level, 3);
    assert_int_equal(parsed("-O=0")->level, 1);
    assert_int_equal(parsed("--O 3")->level, 4);
    assert_string_equal(parsed("-Output=a=b")->text, "a=b");
    assert_string_equal(parsed("-Output -on")->text, "-on");
    assert_false(got.on);
    assert_string_equal(parsed("-Output= next")->text, "");
    assert_bad("-O4", "-O takes 0|1|2|3, not '4'");
    assert_bad("-O22", "not '22'");
    assert_bad("-O=", "not ''");
    assert_bad("-on -Output", "-Output needs a value");
}

static void an_optional_value_follows_only_an_equals_sign(void **state)
{
    (void)state;
    assert_string_equal(parsed("-optional gvn")->optional, "all");
    assert_string_equal(parsed("-optional=gvn")->optional, "gvn");
    assert_int_equal(parsed("-mode=")->mode, 1);
    assert_int_equal(parsed("-mode=never")->mode, 2);
    assert_bad("-mode=nev", "always|never");
}

static void numbers_are_checked(void **state)
{
    (void)state;
    assert_false(parsed("")->limit.is_set);
    assert_true(parsed("-limit=0")->limit.is_set);
    assert_int_equal(parsed("-limit -1")->limit.value, -1);
    assert_int_equal(parsed("-limit=010")->limit.value, 10);
    const char *const bad[] = {"-limit=", "-limit=-", "-limit=1x", "'-limit= 1'", "-limit=1.5"};
    for (size_t i = 0; i < PLN_COUNT(bad); i++)
        assert_bad(bad[i], "-limit takes a whole number");
    assert_bad("-limit=99999999999999999999", "nearer to zero");
}

static void a_repeated_flag_must_agree_with_itself(void **state)
{
    (void)state;
    assert_true(parsed("-on -on=1 -O2 -O=2 -Output a -Output=a")->on);
    assert_bad("-O1 -on -O2", "-O is given twice, as '1' and as '2'");
    assert_bad("-on -on=false", "-on is given twice");
    assert_bad("-Output=a -Output=b", "as 'a' and as 'b'");
}

static void lists_keep_their_order(void **state)
{
    (void)state;
    parsed("-item=a -at-start=x=y -other-item b -on -at-end=c -at-ending z -item=a");
    assert_settings(got.items.first, "[item||a][other-item||b][at-end||c][item||a]");
    assert_settings(got.points.first, "[at-|start|x=y][at-|ending|z]");
    parsed("-on -O2 -at-a=b");
    assert_settings(pln_args_given(args), "[on||true][O||2][at-|a|b]");
    assert_bad("-at-=x", "write -at-POINT=TEXT");
}

static void operands_are_collected(void **state)
{
    (void)state;
    parsed("a -on - '' -- -O2 --");
    const char *const expected[] = {"a", "-", "", "-O2", "--"};
    assert_int_equal(pln_args_operand_count(args), PLN_COUNT(expected));
    for (size_t i = 0; i < PLN_COUNT(expected); i++)
        assert_string_equal(pln_args_operands(args)[i], expected[i]);
    assert_null(pln_args_operands(args)[PLN_COUNT(expected)]);
    assert_int_equal(got.level, 0);
}

static void an_unknown_flag_suggests_the_nearest(void **state)
{
    (void)state;
    assert_bad("--limt=3", "unknown flag '--limt=3'");
    assert_contains(error.message, "-limit");
    assert_bad("-online", "unknown flag '-online'");
    assert_bad("---on", "unknown flag '---on'");
    assert_bad("-=", "unknown flag '-='");
}

static void a_string_is_split_as_a_shell_would(void **state)
{
    (void)state;
    assert_string_equal(parsed(" \t-Output='a \"b\\'\r\n")->text, "a \"b\\");
    assert_string_equal(parsed("-Output \"a 'b' \\\" \\\\ \\n\"")->text, "a 'b' \" \\ \\n");
    assert_string_equal(parsed("-Output a\\ b\\\nc\\")->text, "a bc\\");
    assert_string_equal(parsed("-Output \\\n  x")->text, "x");
    parsed("a b c");
    assert_int_equal(pln_args_operand_count(args), 3);
    assert_bad("-on -Output='a", "a quote is never closed in: -Output='a");
}

static void members_that_no_flag_sets_keep_their_value(void **state)
{
    (void)state;
    values first = {.text = "kept", .on = true};
    pln_pipeline_options second = {0};
    const pln_flag_set sets[] = {{&table, &first}, {&pln_source_flags, &second}};
    char passes[] = "-passes=gvn";
    pln_args *own = pln_parse_args(NULL, sets, 2, 2, (const char *[]){"-on=0", passes}, &error);
    passes[9] = 'X';
    assert_string_equal(first.text, "kept");
    assert_false(first.on);
    assert_string_equal(second.passes, "gvn");
    pln_args_free(own);
}

static void each_allocation_may_fail(void **state)
{
    (void)state;
    pln_buffer line = {0};
    pln_sink sink = pln_buffer_sink(&line);
    for (int i = 0; i < 3000; i++)
        pln_puts(&sink, "-item=some-long-value ");
    size_t fail_at = 0;
    for (bool done = false; !done;) {
        allocation_counts counts = {.fail_at = ++fail_at};
        pln_allocator allocator = counting_allocator(&counts);
        done = parses_with(&allocator, line.text);
        assert_true(done ? counts.calls < fail_at : error.status == PLN_ERROR_MEMORY);
        forget(NULL);
        assert_int_equal(counts.live, 0);
    }
    assert_true(fail_at > 4);
    pln_buffer_free(&line);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(switches_take_llc_spellings),
        cmocka_unit_test(a_value_follows_in_three_ways),
        cmocka_unit_test(an_optional_value_follows_only_an_equals_sign),
        cmocka_unit_test(numbers_are_checked),
        cmocka_unit_test(a_repeated_flag_must_agree_with_itself),
        cmocka_unit_test(lists_keep_their_order),
        cmocka_unit_test(operands_are_collected),
        cmocka_unit_test(an_unknown_flag_suggests_the_nearest),
        cmocka_unit_test(a_string_is_split_as_a_shell_would),
        cmocka_unit_test(members_that_no_flag_sets_keep_their_value),
        cmocka_unit_test(each_allocation_may_fail),
    };
    return cmocka_run_group_tests(tests, NULL, forget);
}
