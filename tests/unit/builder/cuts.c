#include "support/sample.h"

static pln_builder *cut_at(void **state, const char *text, pln_cut cut, const char *ref)
{
    pln_builder *b = builder_of(state, text);
    pln_add_cut(b, cut, ref);
    return b;
}

static void a_cut_takes_the_insertions_with_its_step(void **state)
{
    static const char *const expected[] = {"c tail free", "x b y c tail free", "a x b y tail free",
                                           "a tail free"};
    for (pln_cut cut = PLN_START_AFTER; cut <= PLN_STOP_BEFORE; cut++) {
        pln_builder *b = cut_at(state, "a,b,c,tail,free", cut, "b");
        pln_insert_before(b, "b", SAMPLE(X));
        pln_insert_after(b, "b", SAMPLE(Y));
        assert_string_equal(pln_cut_ref(b, cut), "b");
        assert_null(pln_cut_ref(b, cut ^ 1));
        assert_builds(b, expected[cut]);
    }
}

static void numbers_count_the_edited_list(void **state)
{
    pln_builder *b = cut_at(state, "a@gone,b,a,c,a", PLN_STOP_AFTER, "alpha,1");
    pln_disable(b, "gone");
    pln_insert_after(b, "b", SAMPLE(A));
    assert_builds(b, "b a a");
    b = cut_at(state, "a,b,c", PLN_STOP_AFTER, "b");
    pln_substitute(b, "b", SAMPLE(X));
    pln_add_cut(b, PLN_START_BEFORE, "x");
    assert_builds(b, "x");
}

static void groups_keep_the_members_in_range(void **state)
{
    const char *text = "m,function(f@one,loop(l),f@two),function(),group@g(a,b),group[cleanup](c)";
    assert_text(cut_at(state, text, PLN_START_AFTER, "l"),
                "function(f@two),function(),group@g(a,b),group[cleanup](c)");
    assert_text(cut_at(state, text, PLN_STOP_BEFORE, "l"), "m,function(f@one),group[cleanup](c)");
    assert_text(cut_at(state, text, PLN_START_BEFORE, "g"), "group@g(a,b),group[cleanup](c)");
}

static void an_unreached_cut_says_why(void **state)
{
    assert_refused(cut_at(state, "a", PLN_STOP_AFTER, "b"), PLN_ERROR_CUT,
                   "stop-after=b: it is not in this pipeline");
    assert_refused(cut_at(state, "a,a", PLN_START_AFTER, "a,2"), PLN_ERROR_CUT, "only 2 instances");
    assert_refused(cut_at(state, "a", PLN_STOP_AFTER, "gvm"), PLN_ERROR_NAME, "'gvn'");
    assert_refused(cut_at(state, "a", PLN_STOP_AFTER, "a,x"), PLN_ERROR_NAME, "stop-after: ");
    assert_refused(cut_at(state, "tail", PLN_STOP_AFTER, "tail"), PLN_ERROR_CUT, "outside cuts");
    pln_builder *b = cut_at(state, "a,b[dependent]", PLN_STOP_AFTER, "a");
    pln_disable(b, "a");
    assert_refused(b, PLN_ERROR_CUT, "it is disabled by the user");
    b = cut_at(state, "b,a,b[dependent]", PLN_STOP_AFTER, "b,1");
    pln_disable(b, "a");
    assert_refused(b, PLN_ERROR_CUT, "another is disabled along with a");
}

static void the_two_cuts_must_agree(void **state)
{
    pln_builder *b = cut_at(state, "a,b,c", PLN_START_AFTER, "b");
    pln_add_cut(b, PLN_STOP_AFTER, "a");
    assert_refused(b, PLN_ERROR_CUT, "the start is later than the stop");
    b = cut_at(state, "a,b", PLN_START_AFTER, "a");
    pln_add_cut(b, PLN_START_BEFORE, "b");
    assert_refused(b, PLN_ERROR_CUT, "two different starts");
    b = cut_at(state, "a,tail,b", PLN_START_BEFORE, "b");
    pln_add_cut(b, PLN_START_BEFORE, "b,0");
    pln_add_cut(b, PLN_STOP_AFTER, "a");
    assert_builds(b, "tail");
}

static void assert_runnable(pln_builder *builder, const char *refusal)
{
    pln_error error;
    pln_mark_uncuttable(builder, SAMPLE_PENDING, "the assignment is not saved");
    pln_pipeline *pipeline = built(builder);
    assert_int_equal(pln_pipeline_check_runnable(pipeline, &error),
                     refusal ? PLN_ERROR_CUT : PLN_OK);
    if (refusal)
        assert_contains(error.message, refusal);
    pln_pipeline_free(pipeline);
}

static void an_uncuttable_region_builds_but_does_not_run(void **state)
{
    const char *text = "a,assign,b,rewrite,repeat<2>(a,c),repeat<2>(x),y";
    assert_runnable(cut_at(state, text, PLN_STOP_AFTER, "b"),
                    "not saved; the nearest valid places are before 'assign' and after 'rewrite'");
    assert_runnable(cut_at(state, text, PLN_START_BEFORE, "c"),
                    "repeated group; the nearest valid places are before 'a,1' and after 'c'");
    assert_runnable(cut_at(state, text, PLN_STOP_BEFORE, "assign"), NULL);
    assert_runnable(cut_at(state, text, PLN_START_AFTER, "rewrite"), NULL);
    assert_runnable(cut_at(state, text, PLN_START_AFTER, "c"), NULL);
    assert_runnable(cut_at(state, text, PLN_STOP_AFTER, "y"), NULL);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SAMPLE_TEST(a_cut_takes_the_insertions_with_its_step),
        SAMPLE_TEST(numbers_count_the_edited_list),
        SAMPLE_TEST(groups_keep_the_members_in_range),
        SAMPLE_TEST(an_unreached_cut_says_why),
        SAMPLE_TEST(the_two_cuts_must_agree),
        SAMPLE_TEST(an_uncuttable_region_builds_but_does_not_run),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
