#include "support/sample.h"

static void steps_can_be_counted_and_found(void **state)
{
    pln_builder *b =
        builder_of(state, "a,repeat<3>(fold<merge>@late,a[if-changed=late]),require<dom>");
    PLN_ADD(b, SAMPLE(B), .arg = state, .gate = &sample_gate);
    pln_set_unit(b, &pln_module);
    pln_attach(b, &sample_gate, state);
    pln_pipeline *p = built(b);
    assert_int_equal(pln_pipeline_count(p), 5);
    assert_int_equal(pln_pipeline_node_count(p), 7);
    assert_null(pln_pipeline_step(p, 5));
    assert_null(pln_pipeline_node(p, 7));
    const pln_step *fold = pln_pipeline_find(p, "late");
    assert_ptr_equal(pln_step_pass(fold), SAMPLE(FOLD));
    assert_string_equal(pln_step_params(fold), "merge");
    assert_string_equal(pln_step_label(fold), "late");
    assert_int_equal(pln_step_index(fold), 1);
    assert_int_equal(pln_pipeline_node_index(p, fold), 2);
    assert_ptr_equal(pln_step_if_changed(pln_pipeline_find(p, "alpha,1")), fold);
    assert_int_equal(pln_step_rounds(pln_pipeline_node(p, 1)), 3);
    assert_int_equal(pln_step_span(pln_pipeline_node(p, 1)), 2);
    assert_ptr_equal(pln_step_analysis(pln_pipeline_step(p, 3)), &sample_analysis);
    assert_ptr_equal(pln_step_arg(pln_pipeline_step(p, 4)), state);
    assert_ptr_equal(pln_step_gate(pln_pipeline_step(p, 4)), &sample_gate);
    assert_null(pln_pipeline_find(p, "a,2"));
    assert_null(pln_pipeline_find(p, "a,x"));
    assert_ptr_equal(pln_pipeline_attached(p, &sample_gate), state);
    assert_null(pln_pipeline_attached(p, &sample_point));
    pln_pipeline_free(p);
}

static void a_mismatch_says_where(void **state)
{
    static const char *const matching[] = {"a,b c\nx y a b fold raw", "...", "a ... raw",
                                           "... b fold ...", "... a ... a b ... ..."};
    static const char *const differing[][2] = {
        {"a c", "at step 1: expected 'c', found 'b'\nthe pipeline has: a [b] c x y ..."},
        {"", "at step 0: expected the end, found 'a'"},
        {"... raw a", "at step 9: expected 'a', found the end\nthe pipeline has: ... b fold raw"},
        {"a b c ... c", "from step 3: expected 'c', which does not follow"},
        {"... x a ...", "at step 4: expected 'a', found 'y'"},
    };
    pln_pipeline *p = built(builder_of(state, "a,b,c,x,y,a,b,fold,raw"));
    pln_error difference;
    for (size_t i = 0; i < PLN_COUNT(matching); i++)
        assert_true(pln_pipeline_matches(p, matching[i], NULL));
    for (size_t i = 0; i < PLN_COUNT(differing); i++) {
        assert_false(pln_pipeline_matches(p, differing[i][0], &difference));
        assert_contains(difference.message, differing[i][1]);
    }
    pln_pipeline_free(p);
}

static void equality_sees_every_difference(void **state)
{
    static const char *const texts[] = {"a,raw",
                                        "a",
                                        "a,b",
                                        "a,raw<>",
                                        "a,raw<1>",
                                        "a,raw@x",
                                        "a,raw[cleanup]",
                                        "a,raw[if=hot]",
                                        "a,raw[if-changed=a]",
                                        "group(a),raw",
                                        "group(a,raw)"};
    for (size_t i = 0; i < PLN_COUNT(texts); i++)
        for (size_t j = 0; j < PLN_COUNT(texts); j++) {
            pln_pipeline *a = built(builder_of(state, texts[i]));
            pln_pipeline *b = built(builder_of(state, texts[j]));
            assert_int_equal(pln_pipeline_equal(a, b), i == j);
            pln_pipeline_free(a);
            pln_pipeline_free(b);
        }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SAMPLE_TEST(steps_can_be_counted_and_found),
        SAMPLE_TEST(a_mismatch_says_where),
        SAMPLE_TEST(equality_sees_every_difference),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
