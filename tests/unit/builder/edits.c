#include "support/sample.h"

static void a_bare_name_edits_every_instance(void **state)
{
    pln_builder *b = builder_of(state, "a,b,a,c");
    pln_disable(b, "alpha");
    pln_substitute(b, "b", SAMPLE(X));
    assert_builds(b, "x c");
}

static void numbers_count_the_slots_as_added(void **state)
{
    pln_builder *b = builder_of(state, "b,a@first,a@second");
    pln_insert_before(b, "b", SAMPLE(A));
    pln_disable(b, "a,0");
    pln_insert_after(b, "a,1", SAMPLE(X));
    pln_insert_after(b, "a,2", SAMPLE(Y));
    assert_text(b, "a,y,b,a@second,x");
}

static void an_edit_may_precede_its_slot(void **state)
{
    pln_builder *b = pln_builder_new(*state);
    pln_insert_after(b, "a", SAMPLE(X));
    pln_add(b, SAMPLE(A));
    pln_insert_after(b, "a", SAMPLE(Y));
    assert_builds(b, "a x y");
}

static void the_user_wins_over_the_target(void **state)
{
    pln_builder *b = builder_of(state, "a,b,c,fold");
    pln_disable(b, "x");
    pln_substitute(b, "b", SAMPLE(Y));
    pln_enable(b, "c");
    pln_substitute(b, "raw", SAMPLE(NEED));
    speak_as(b, PLN_BY_TARGET);
    pln_substitute(b, "a", SAMPLE(X));
    pln_disable(b, "b");
    pln_disable(b, "c");
    pln_substitute(b, "fold", SAMPLE(RAW));
    assert_builds(b, "y c need");
}

static void substitution_is_one_step(void **state)
{
    pln_builder *b = builder_of(state, "a,b");
    pln_substitute(b, "a", SAMPLE(B));
    pln_substitute(b, "b", SAMPLE(C));
    assert_builds(b, "b c");

    b = builder_of(state, "a");
    pln_substitute(b, "a", SAMPLE(B));
    pln_substitute(b, "b", SAMPLE(C));
    assert_refused(b, PLN_ERROR_EDIT, "substitutions do not chain");
}

static void a_substitute_has_its_own_parameters(void **state)
{
    pln_builder *b = builder_of(state, "fold<no-merge>@here[if=hot],fold<merge>");
    PLN_EDIT(b, PLN_SUBSTITUTE, "here", .text = "raw<1>");
    pln_substitute(b, "fold,1", SAMPLE(FOLD));
    assert_text(b, "raw<1>@here[if=hot],fold");
}

static void only_one_pass_replaces_a_pass(void **state)
{
    pln_builder *b = builder_of(state, "a");
    PLN_EDIT(b, PLN_SUBSTITUTE, "a", .text = "b,c");
    assert_refused(b, PLN_ERROR_EDIT, "must be one pass");
    b = builder_of(state, "group@g(a)");
    pln_substitute(b, "g", SAMPLE(B));
    assert_refused(b, PLN_ERROR_EDIT, "it is a group");
    b = builder_of(state, "a");
    PLN_EDIT(b, PLN_INSERT_AFTER, "a", .text = " ");
    assert_refused(b, PLN_ERROR_EDIT, "nothing to insert after 'a'");
}

static void insertions_survive_and_keep_their_order(void **state)
{
    pln_builder *b = builder_of(state, "a@first,b");
    pln_insert_after(b, "a,0", SAMPLE(X));
    PLN_EDIT(b, PLN_INSERT_AFTER, "first", .text = "y,repeat<2>(c)");
    pln_insert_after(b, "a", SAMPLE(FOLD));
    pln_insert_after(b, "a,0", SAMPLE(RAW));
    pln_insert_before(b, "y", SAMPLE(NEED));
    pln_disable(b, "a");
    pln_disable(b, "x");
    assert_text(b, "need,y,repeat<2>(c),fold,raw,b");
}

static void a_cycle_is_listed(void **state)
{
    pln_builder *b = builder_of(state, "a");
    pln_insert_after(b, "a", SAMPLE(B));
    pln_insert_before(b, "b", SAMPLE(C));
    pln_insert_after(b, "c", SAMPLE(B));
    assert_refused(b, PLN_ERROR_EDIT, "cycle: before 'b' comes 'c', after 'c' comes 'b' again");
}

static void an_edit_must_match(void **state)
{
    static const struct {
        const char *ref;
        pln_status status;
        const char *message;
    } cases[] = {
        {"c", PLN_ERROR_EDIT, "-flag: cannot disable 'c': it is not in this pipeline"},
        {"a,2", PLN_ERROR_EDIT, "only 2 instances"},
        {"f,1", PLN_ERROR_EDIT, "only 1 instance"},
        {"function", PLN_ERROR_EDIT, "inferred"},
        {"fol", PLN_ERROR_NAME, "unknown pass or label; did you mean 'fold'"},
        {"lable", PLN_ERROR_NAME, "did you mean 'label'"},
        {"a,", PLN_ERROR_NAME, "decimal digits"},
        {"a,+1", PLN_ERROR_NAME, "decimal digits"},
        {"a,18446744073709551616", PLN_ERROR_NAME, "decimal digits"},
        {"a b", PLN_ERROR_NAME, "no valid pass name"},
        {NULL, PLN_ERROR_NAME, "missing"},
    };
    for (size_t i = 0; i < PLN_COUNT(cases); i++) {
        pln_builder *b = builder_of(state, "a,a@label,f");
        pln_set_origin(b, (pln_origin){PLN_BY_USER, "-flag"});
        pln_disable(b, cases[i].ref);
        assert_refused(b, cases[i].status, cases[i].message);
    }
    pln_builder *b = builder_of(state, "a");
    PLN_EDIT(b, PLN_DISABLE, "c", .optional = true);
    assert_builds(b, "a");
}

static void only_the_target_removes_a_required_step(void **state)
{
    pln_builder *b = builder_of(state, "need,a");
    pln_disable(b, "need");
    assert_refused(b, PLN_ERROR_EDIT, "cannot disable 'need': it is a required step");

    b = builder_of(state, "group@g(a,group(need))");
    pln_disable(b, "g");
    assert_refused(b, PLN_ERROR_EDIT, "holds the required step 'need'");

    b = builder_of(state, "need,need@spare[optional],group@g[optional](need),group@h(b),a");
    pln_disable(b, "spare");
    pln_disable(b, "g");
    pln_disable(b, "h");
    pln_disable(b, "need,0");
    speak_as(b, PLN_BY_TARGET);
    pln_disable(b, "need,0");
    assert_text(b, "a");
}

static void a_dependent_goes_with_its_slot(void **state)
{
    pln_builder *b = builder_of(state, "a,x[dependent],y[dependent],b,c[dependent]");
    pln_insert_after(b, "a", SAMPLE(FOLD));
    PLN_EDIT(b, PLN_INSERT_AFTER, "a", .text = "raw[dependent]");
    pln_disable(b, "a");
    assert_builds(b, "fold b c");
}

static void empty_slots_are_filled_or_refused(void **state)
{
    pln_builder *b = builder_of(state, "slot@isel,slot@extra[optional]");
    pln_substitute(b, "isel", SAMPLE(NEED));
    assert_text(b, "need@isel");
    assert_refused(builder_of(state, "slot@isel"), PLN_ERROR_MISSING, "required slot 'isel'");
    b = pln_builder_new(*state);
    pln_add(b, NULL);
    assert_refused(b, PLN_ERROR_USAGE, "needs a pass");
}

static void an_off_slot_waits_for_the_user(void **state)
{
    static const pln_slot slots[] = {
        {SAMPLE(A), .off = "too slow"}, {SAMPLE(B), .off = "too slow"}, {SAMPLE(C), .off = "no"}};
    pln_builder *b = pln_builder_new(*state);
    PLN_ADD_SLOTS(b, slots);
    pln_enable(b, "a");
    pln_substitute(b, "c", SAMPLE(Y));
    speak_as(b, PLN_BY_TARGET);
    pln_substitute(b, "b", SAMPLE(X));
    assert_builds(b, "a y");

    b = pln_builder_new(*state);
    PLN_ADD(b, SAMPLE(NEED), .off = "no");
    PLN_ADD(b, SAMPLE(A), .off = "no");
    pln_disable(b, "need");
    speak_as(b, PLN_BY_TARGET);
    pln_substitute(b, "need", SAMPLE(NEED));
    pln_enable(b, "a");
    pln_substitute(b, "a", SAMPLE(X));
    assert_builds(b, "x");
}

static void queries_see_the_edits_so_far(void **state)
{
    pln_builder *b = builder_of(state, "a,b,c");
    assert_false(pln_is_overridden(b, SAMPLE(A)));
    pln_substitute(b, "a", SAMPLE(X));
    pln_disable(b, "b");
    pln_disable(b, "c,0");
    assert_ptr_equal(pln_substitution(b, SAMPLE(A)), SAMPLE(X));
    assert_null(pln_substitution(b, SAMPLE(B)));
    assert_ptr_equal(pln_substitution(b, SAMPLE(C)), SAMPLE(C));
    assert_true(pln_is_overridden(b, SAMPLE(A)) && pln_is_overridden(b, SAMPLE(B)));
    assert_builds(b, "x");
}

static void if_changed_follows_its_source(void **state)
{
    pln_builder *b =
        builder_of(state, "a,x[if-changed=alpha],b,y[if-changed=b],c,fold[if-changed=c]");
    pln_disable(b, "b");
    pln_substitute(b, "c", SAMPLE(RAW));
    assert_text(b, "a,x[if-changed=a],raw@c,fold[if-changed=c]");
    assert_refused(builder_of(state, "x[if-changed=a],a"), PLN_ERROR_CHECK,
                   "no such step precedes");

    assert_refused(builder_of(state, "function(f),m[if-changed=function]"), PLN_ERROR_NAME,
                   "label");
    assert_text(builder_of(state, "function@g(f),f,m[if-changed=g]"),
                "function@g(f),function(f),m[if-changed=g]");

    b = builder_of(state, "a,x[if-changed=a]");
    pln_add_cut(b, PLN_START_AFTER, "a");
    assert_text(b, "x");
}

static void history_tells_who_asked(void **state)
{
    pln_builder *b = pln_builder_new(*state);
    pln_set_origin(b, (pln_origin){PLN_BY_TARGET, "hook"});
    pln_set_stage(b, "early");
    pln_add_text(b, "a,b");
    pln_set_stage(b, "late");
    pln_set_origin(b, (pln_origin){PLN_BY_USER, "-flag"});
    pln_substitute(b, "a", SAMPLE(X));
    pln_insert_after(b, "b", SAMPLE(Y));
    pln_disable(b, "b");
    pln_pipeline *p = built(b);
    pln_history x = pln_step_history(pln_pipeline_step(p, 0));
    assert_string_equal(x.added_by.name, "hook");
    assert_ptr_equal(x.requested, SAMPLE(A));
    assert_string_equal(x.substituted_by.name, "-flag");
    const pln_step *y = pln_pipeline_step(p, 1);
    assert_string_equal(pln_step_history(y).anchor, "b");
    assert_string_equal(pln_step_stage(y), "early");
    assert_true(pln_step_is(y, PLN_IS_INSERTED));
    assert_int_equal(pln_pipeline_removed_count(p), 1);
    pln_history gone = pln_step_history(pln_pipeline_removed(p, 0));
    assert_int_equal(gone.fate, PLN_DISABLED);
    assert_string_equal(gone.removed_by.name, "-flag");
    assert_int_equal(pln_step_index(pln_pipeline_removed(p, 0)), 1);
    assert_null(pln_pipeline_removed(p, 1));
    pln_pipeline_free(p);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SAMPLE_TEST(a_bare_name_edits_every_instance),
        SAMPLE_TEST(numbers_count_the_slots_as_added),
        SAMPLE_TEST(an_edit_may_precede_its_slot),
        SAMPLE_TEST(the_user_wins_over_the_target),
        SAMPLE_TEST(substitution_is_one_step),
        SAMPLE_TEST(a_substitute_has_its_own_parameters),
        SAMPLE_TEST(only_one_pass_replaces_a_pass),
        SAMPLE_TEST(insertions_survive_and_keep_their_order),
        SAMPLE_TEST(a_cycle_is_listed),
        SAMPLE_TEST(an_edit_must_match),
        SAMPLE_TEST(only_the_target_removes_a_required_step),
        SAMPLE_TEST(a_dependent_goes_with_its_slot),
        SAMPLE_TEST(empty_slots_are_filled_or_refused),
        SAMPLE_TEST(an_off_slot_waits_for_the_user),
        SAMPLE_TEST(queries_see_the_edits_so_far),
        SAMPLE_TEST(if_changed_follows_its_source),
        SAMPLE_TEST(history_tells_who_asked),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
