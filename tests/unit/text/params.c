#include "support/sample.h"

static void declared_parameters_are_checked(void **state)
{
    (void)state;
    static const char *const good[] = {"",
                                       "merge;",
                                       "no-merge; depth = -3",
                                       "O2;level=O1",
                                       "level=\"O1\"",
                                       "banner=\"a;b\";banner="};
    static const char *const bad[] = {"merge=1",
                                      "no-depth",
                                      "depth",
                                      "depth=",
                                      "depth=1x",
                                      "=",
                                      "depth=99999999999999999999",
                                      "banner",
                                      "banner=\"a",
                                      "banner=\"a\"b",
                                      "level=O3",
                                      "other=O1",
                                      "merg"};
    const pln_param *declared = SAMPLE(FOLD)->params;
    pln_error error;
    for (size_t i = 0; i < PLN_COUNT(good); i++)
        assert_ok(pln_params_check("fold", declared, good[i], &error), &error);
    for (size_t i = 0; i < PLN_COUNT(bad); i++) {
        assert_int_equal(pln_params_check("fold", declared, bad[i], &error), PLN_ERROR_PARAM);
        assert_contains(error.message, bad[i]);
        assert_contains(error.message, "[no-]merge, depth=NUMBER, banner=TEXT, level=O1|O2");
    }
}

static void the_last_value_counts(void **state)
{
    (void)state;
    const char *params = "merge;no-merge;depth=1;depth=-2;O1;level=O2;word=plain";
    assert_false(pln_param_flag(params, "merge", true));
    assert_true(pln_param_flag(NULL, "merge", true));
    assert_int_equal(pln_param_number(params, "depth", 0), -2);
    assert_int_equal(pln_param_number(params, "width", 7), 7);
    assert_int_equal(pln_param_choice(params, &SAMPLE(FOLD)->params[3], -1), 1);
    assert_int_equal(pln_param_choice("merge", &SAMPLE(FOLD)->params[3], -1), -1);
}

static void text_is_unquoted_and_never_overflows(void **state)
{
    char value[16];
    pln_builder *b = pln_builder_new(*state);
    const char *params = pln_keep(b, "banner=%s;word=plain", pln_keep_quoted(b, "a;\"b\"\n\x1F"));
    assert_int_equal(pln_param_text(params, "banner", value, sizeof value), 7);
    assert_string_equal(value, "a;\"b\"\n\x1F");
    assert_int_equal(pln_param_text(params, "banner", value, 3), 7);
    assert_string_equal(value, "a;");
    assert_int_equal(pln_param_text(params, "word", value, 4), 5);
    assert_string_equal(value, "pla");
    assert_int_equal(pln_param_text(params, "word", NULL, 0), 5);
    assert_int_equal(pln_param_text(params, "other", value, sizeof value), -1);
    assert_string_equal(value, "");
    pln_builder_free(b);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SAMPLE_TEST(declared_parameters_are_checked),
        SAMPLE_TEST(the_last_value_counts),
        SAMPLE_TEST(text_is_unquoted_and_never_overflows),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
