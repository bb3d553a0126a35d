#include "support/sample.h"

static void layout_changes_nothing(void **state)
{
    assert_text(builder_of(state,
                           "\xEF\xBB\xBF# head\r\n a , # first\r\n\tfold < no-merge ; # inside\n"
                           "depth = 2 > @ late [ if = hot ] ,repeat<2> ( b , ) ,\r# end"),
                "a,fold<no-merge;depth=2>@late[if=hot],repeat<2>(b)");
}

static void parameters_of_any_content_come_back(void **state)
{
    static const char *const cases[][2] = {
        {"", "raw<>"},
        {"x<y,z>(w)", "raw<x<y,z>(w)>"},
        {"k=\"a > b\";j", "raw<k=\"a > b\";j>"},
        {"a b", "raw<\"a b\">"},
        {"a>b", "raw<\"a>b\">"},
        {"a<b", "raw<\"a<b\">"},
        {"\"q\"", "raw<\"\\\"q\\\"\">"},
        {"#\"\\\n\x01\xC3\xA9", "raw<\"#\\\"\\\\\\n\\x01\xC3\xA9\">"},
    };
    for (size_t i = 0; i < PLN_COUNT(cases); i++) {
        pln_builder *b = pln_builder_new(*state);
        PLN_ADD(b, SAMPLE(RAW), .params = cases[i][0]);
        assert_text(b, cases[i][1]);
    }
}

static void errors_give_line_and_column(void **state)
{
    static const struct {
        const char *text;
        unsigned line, column;
        const char *message;
    } cases[] = {
        {"a,\r\n  gvm", 2, 3, "unknown pass 'gvm'; did you mean 'gvn'"},
        {"a\rb", 2, 1, "expected ',', found 'b'"},
        {"a,,b", 1, 3, "expected a pass name, found ','"},
        {"a)", 1, 2, "found ')'"},
        {"group(a", 1, 8, "expected ',' or ')', but the text ends"},
        {"raw<a", 1, 6, "expected '>'"},
        {"raw<\xC3\xA9 b>", 1, 7, "in quotes"},
        {"raw<\"a\n\">", 1, 5, "does not end on its line"},
        {"raw<\"\\x00\">", 1, 5, "escape"},
        {"a,\xC2\xA0", 1, 3, "0xC2, which is not ASCII"},
        {"a@", 1, 3, "expected a label"},
        {"a[optinal]", 1, 3, "did you mean 'optional'"},
        {"a[optional", 1, 11, "expected ';' or ']'"},
        {"a[if]", 1, 5, "expected '='"},
        {"a[if=cold]", 1, 6, "unknown gate 'cold'"},
        {"a[if=hot;if=hot]", 1, 13, "takes one 'if'"},
        {"a(b)", 1, 1, "takes no members"},
        {"a,function,b", 1, 3, "needs its members"},
        {"b,a<x>", 1, 3, "'a' does not accept the parameter 'x'; it takes none"},
        {"repeat<0>(a)", 1, 1, "number of rounds"},
        {"until-stable(a)", 1, 1, "number of rounds"},
        {"require,a", 1, 1, "needs an analysis"},
        {"require<dim>", 1, 1, "did you mean 'dom'"},
    };
    for (size_t i = 0; i < PLN_COUNT(cases); i++) {
        pln_error error;
        assert_null(pln_parse(*state, cases[i].text, &error));
        assert_contains(error.message, cases[i].message);
        assert_int_equal(error.line, cases[i].line);
        assert_int_equal(error.column, cases[i].column);
    }
}

static void assert_unprintable(pln_builder *builder, const char *message)
{
    pln_error error;
    pln_buffer text = {0};
    pln_sink sink = pln_buffer_sink(&text);
    pln_pipeline *pipeline = built(builder);
    assert_int_not_equal(pln_print(pipeline, PLN_FORMAT_TEXT, &sink, &error), PLN_OK);
    assert_contains(error.message, message);
    assert_int_equal(text.size, 0);
    pln_pipeline_free(pipeline);
}

static void what_text_cannot_hold_is_an_error(void **state)
{
    static const pln_gate unnamed = {NULL};
    static const pln_pass odd = {"a,b"};
    pln_builder *b = builder_of(state, "b");
    PLN_ADD(b, SAMPLE(A), .arg = state);
    assert_unprintable(b, "a pointer parameter");
    b = builder_of(state, "b");
    PLN_ADD(b, SAMPLE(A), .gate = &unnamed);
    assert_unprintable(b, "an unnamed gate");
    b = builder_of(state, "b");
    pln_add(b, &odd);
    assert_unprintable(b, "no valid pass name");
}

static void expand_level(pln_builder *builder, const char *params, void *data)
{
    (void)data;
    pln_add_text(builder, pln_param_flag(params, "O2", false) ? "a,b" : "m");
    pln_fire(builder, &sample_point);
}

static void presets_stand_for_their_steps(void **state)
{
    static const pln_param levels[] = {{"level", PLN_PARAM_CHOICE, .choices = "O1|O2"}, {0}};
    static const pln_preset presets[] = {{"default", .params = levels, .expand = expand_level},
                                         {"pair", .text = "x, y"},
                                         {"endless", .text = "a,endless"}};
    for (size_t i = 0; i < PLN_COUNT(presets); i++)
        assert_int_equal(pln_register_preset(*state, &presets[i], NULL), PLN_OK);
    assert_text(builder_of(state, "default<O2>,pair@both,default"), "a,b,group@both(x,y),m");
    assert_refused(builder_of(state, "default<O3>"), PLN_ERROR_PARAM, "level=O1|O2");
    assert_refused(builder_of(state, "pair(a)"), PLN_ERROR_SYNTAX, "takes no members");
    assert_refused(builder_of(state, "endless"), PLN_ERROR_LIMIT, "line 1, column 1: in 'endless'");

    pln_builder *b = builder_of(state, "c");
    pln_extend_with_text(b, "late", "f");
    pln_replace_with_text(b, "default<O1>");
    assert_builds(b, "m f");
}

static bool parse_twice(pln_builder *builder, const char *name, const char *params, bool is_group,
                        void *data)
{
    (void)data;
    if (strcmp(name, "twice") != 0)
        return false;
    PLN_ADD(builder, &pln_repeat, .params = "2");
    if (params) {
        pln_add_text(builder, params);
        pln_end_group(builder);
    }
    return is_group || params;
}

static void a_host_parses_its_own_names(void **state)
{
    assert_int_equal(pln_register_parser(*state, parse_twice, NULL, NULL), PLN_OK);
    assert_text(builder_of(state, "twice(a),twice<b,c>,twice@g(x),y"),
                "repeat<2>(a),repeat<2>(b,c),group@g(repeat<2>(x)),y");
    assert_refused(builder_of(state, "twice<a>(b)"), PLN_ERROR_SYNTAX, "takes no members");
    assert_refused(builder_of(state, "thrice"), PLN_ERROR_NAME, "unknown pass 'thrice'");
}

static void any_name_takes_text_as_written(void **state)
{
    pln_builder *b = pln_builder_new(*state);
    pln_accept_any_name(b);
    pln_add_text(b,
                 "l,function<odd>(need,cse<>[optional;if=any]),devirt<4>(need),require<llvm::X>");
    pln_disable(b, "need");
    pln_pipeline *pipeline = built(b);
    pln_buffer text = {0};
    pln_sink sink = pln_buffer_sink(&text);
    assert_int_equal(pln_print(pipeline, PLN_FORMAT_PRETTY, &sink, NULL), PLN_OK);
    assert_string_equal(text.text,
                        "l,\nfunction<odd>(\n  cse<>[optional;if=any]\n),\nrequire<llvm::X>\n");
    pln_buffer_free(&text);
    pln_pipeline_free(pipeline);
}

static pln_builder *replaced_by_file(void **state, const char *bytes, size_t size)
{
    FILE *file = fopen("text-parser.passes", "wb");
    assert_non_null(file);
    assert_int_equal(fwrite(bytes, 1, size, file), size);
    assert_int_equal(fclose(file), 0);
    pln_builder *b = builder_of(state, "c");
    pln_replace_with_file(b, "text-parser.passes");
    return b;
}

static void text_replaces_the_slots(void **state)
{
    pln_builder *b = replaced_by_file(state, "a,\nb\n", 5);
    pln_disable(b, "b");
    speak_as(b, PLN_BY_TARGET);
    pln_disable(b, "c");
    assert_builds(b, "a");
    assert_refused(replaced_by_file(state, "a\0,\0", 4), PLN_ERROR_SYNTAX,
                   "text-parser.passes: line 1, column 2: found a NUL byte");
    assert_refused(replaced_by_file(state, "", 0), PLN_ERROR_SYNTAX, "the file is empty");
    b = replaced_by_file(state, "", 0);
    pln_replace_with_text(b, "a");
    assert_refused(b, PLN_ERROR_USAGE, "replaced twice");
    assert_int_equal(remove("text-parser.passes"), 0);
    b = pln_builder_new(*state);
    pln_replace_with_file(b, "text-parser.passes");
    assert_refused(b, PLN_ERROR_IO, "cannot read 'text-parser.passes'");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SAMPLE_TEST(layout_changes_nothing),
        SAMPLE_TEST(parameters_of_any_content_come_back),
        SAMPLE_TEST(errors_give_line_and_column),
        SAMPLE_TEST(what_text_cannot_hold_is_an_error),
        SAMPLE_TEST(presets_stand_for_their_steps),
        SAMPLE_TEST(a_host_parses_its_own_names),
        SAMPLE_TEST(any_name_takes_text_as_written),
        SAMPLE_TEST(text_replaces_the_slots),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
