#include "support/sample.h"

static bool keep_all_but(const pln_step *step, void *name)
{
    return strcmp(pln_step_name(step), name) != 0;
}

static void add_x_after(pln_builder *builder, const pln_step *step, void *name)
{
    if (!name || strcmp(pln_step_name(step), name) == 0)
        pln_add(builder, SAMPLE(X));
}

static void add_banner(pln_builder *builder, const pln_step *step, void *data)
{
    (void)data;
    PLN_ADD(builder, SAMPLE(RAW), .params = pln_step_name(step));
}

static void edit_too_late(pln_builder *builder, const pln_step *step, void *data)
{
    (void)data;
    pln_disable(builder, pln_step_name(step));
}

static void a_veto_removes_and_an_after_callback_inserts(void **state)
{
    pln_builder *b = builder_of(state, "a,b,c[dependent],a");
    pln_on_before_add(b, keep_all_but, "b");
    pln_on_after_add(b, add_x_after, "a");
    pln_on_after_add(b, add_x_after, "b");
    pln_insert_after(b, "x,1", SAMPLE(Y));
    assert_builds(b, "a x a x y");

    b = builder_of(state, "need");
    pln_on_before_add(b, keep_all_but, "need");
    assert_refused(b, PLN_ERROR_EDIT, "cannot veto 'need'");
}

static void callbacks_cannot_run_away(void **state)
{
    pln_builder *b = builder_of(state, "a");
    pln_on_after_add(b, add_x_after, NULL);
    assert_refused(b, PLN_ERROR_LIMIT, "insertions are nested deeper");
    b = builder_of(state, "a");
    pln_on_after_add(b, edit_too_late, NULL);
    assert_refused(b, PLN_ERROR_USAGE, "may only add slots");
}

static pln_builder *wrapped(void **state, const char *text)
{
    static const pln_wrapper wrapper = {add_x_after, add_banner};
    pln_builder *b = pln_builder_new(*state);
    pln_set_wrapper(b, &wrapper);
    pln_add_text(b, text);
    assert_ptr_equal(pln_set_wrapper(b, NULL), &wrapper);
    return b;
}

static void wrappers_come_and_go_with_their_pass(void **state)
{
    pln_builder *b = wrapped(state, "a,b,c[unwrapped]");
    pln_disable(b, "a");
    pln_insert_after(b, "a", SAMPLE(Y));
    assert_text(b, "x[wraps-next],y,raw<y>[wraps-previous],x[wraps-next],b,raw<b>[wraps-previous],"
                   "c[unwrapped]");

    b = wrapped(state, "a,at-b,b");
    pln_add_cut(b, PLN_START_AFTER, "a");
    pln_add_cut(b, PLN_STOP_BEFORE, "b");
    assert_builds(b, "x at-b raw");
}

static void wrappers_are_no_anchors(void **state)
{
    pln_builder *b = wrapped(state, "a");
    pln_disable(b, "x");
    assert_refused(b, PLN_ERROR_EDIT, "cannot disable 'x': it is a wrapper");
    b = builder_of(state, "a,x@check[wraps-previous]");
    pln_insert_after(b, "check", pln_find_pass(pln_builder_registry(b), "a", NULL));
    assert_refused(b, PLN_ERROR_EDIT, "cannot insert after 'check': it is a wrapper");
    b = wrapped(state, "a");
    pln_add_cut(b, PLN_STOP_AFTER, "x");
    assert_refused(b, PLN_ERROR_CUT, "it is a wrapper");
}

static void written_wrappers_behave_the_same(void **state)
{
    const char *text = "m[wraps-next],function(f@one),m[wraps-previous],"
                       "m[wraps-next],function(f@two),m[wraps-previous]";
    const char *second = "m[wraps-next],function(f@two),m[wraps-previous]";
    pln_builder *b = wrapped(state, text);
    pln_disable(b, "one");
    assert_text(b, second);
    b = builder_of(state, text);
    pln_add_cut(b, PLN_START_AFTER, "one");
    assert_text(b, second);
    b = builder_of(state, text);
    pln_add_cut(b, PLN_START_BEFORE, "two");
    assert_text(b, second);
}

static void add_text(pln_builder *builder, void *text)
{
    pln_add_text(builder, text);
}

static void disable_a(pln_builder *builder, void *data)
{
    (void)data;
    pln_disable(builder, "a");
}

static void a_point_adds_its_fillings_in_order(void **state)
{
    assert_int_equal(pln_register_extension(*state, "late", add_text, "x", NULL), PLN_OK);
    pln_builder *b = builder_of(state, "m");
    pln_extend_with_text(b, "late", "l");
    pln_extend(b, "late", add_text, "y");
    pln_fire(b, &sample_point);
    pln_add_text(b, "f");
    assert_text(b, "m,function(x,loop(l),y,f)");
}

static void a_set_up_edits_every_pipeline(void **state)
{
    assert_int_equal(pln_register_setup(*state, disable_a, NULL, NULL), PLN_OK);
    assert_builds(builder_of(state, "a,b"), "b");
    pln_builder *b = builder_of(state, "a,b");
    pln_enable(b, "a");
    assert_builds(b, "a b");
}

static void a_bad_filling_is_refused(void **state)
{
    pln_builder *b = pln_builder_new(*state);
    pln_extend_with_text(b, "lat", "f");
    assert_refused(b, PLN_ERROR_NAME, "unknown extension point 'lat'; did you mean 'late'");
    b = pln_builder_new(*state);
    pln_extend_with_text(b, "late", "f");
    assert_refused(b, PLN_ERROR_EDIT, "'late' never fires");
    b = pln_builder_new(*state);
    pln_extend_with_text(b, "late", "f,m");
    pln_fire(b, &sample_point);
    assert_refused(b, PLN_ERROR_CHECK, "late: line 1, column 3: 'm' runs on each module");
}

static void a_foreign_point_gives_text(void **state)
{
    pln_builder *b = builder_of(state, "a");
    assert_string_equal(pln_fire_as_text(b, &sample_point), "");
    pln_extend_with_text(b, "late", "instsimplify, loop( licm<a; b> ) # why");
    pln_extend_with_text(b, "late", "dse");
    assert_string_equal(pln_fire_as_text(b, &sample_point), "instsimplify,loop(licm<a;b>),dse");
    assert_builds(b, "a");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SAMPLE_TEST(a_veto_removes_and_an_after_callback_inserts),
        SAMPLE_TEST(callbacks_cannot_run_away),
        SAMPLE_TEST(wrappers_come_and_go_with_their_pass),
        SAMPLE_TEST(wrappers_are_no_anchors),
        SAMPLE_TEST(written_wrappers_behave_the_same),
        SAMPLE_TEST(a_point_adds_its_fillings_in_order),
        SAMPLE_TEST(a_set_up_edits_every_pipeline),
        SAMPLE_TEST(a_bad_filling_is_refused),
        SAMPLE_TEST(a_foreign_point_gives_text),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
