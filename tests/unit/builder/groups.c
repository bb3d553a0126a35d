#include "support/sample.h"

static void unit_groups_are_inferred(void **state)
{
    static const char *const cases[][2] = {
        {"f,l,l,f,mf,mf", "function(f,loop(l,l),f,machine-function(mf,mf))"},
        {"f,m,f", "function(f),m,function(f)"},
        {"s,f,s,m,l", "cgscc(s,function(f),s),m,function(loop(l))"},
        {"function(f),a,m", "function(f),a,m"},
        {"f,function(f),loop(l)", "function(f),function(f),function(loop(l))"},
        {"f,repeat<2>(l,f),f", "function(f,repeat<2>(loop(l),f),f)"},
        {"group(l,mf)", "function(group(loop(l),machine-function(mf)))"},
        {"f,group(m,f)", "function(f),group(m,function(f))"},
        {"cgscc(group(function(f)))", "cgscc(group(function(f)))"},
        {"module(function(function(f)))", "module(function(function(f)))"},
        {"require<dom>,invalidate<all>", "function(require<dom>),invalidate<all>"},
    };
    for (size_t i = 0; i < PLN_COUNT(cases); i++)
        assert_text(builder_of(state, cases[i][0]), cases[i][1]);
}

static void the_host_chooses_the_outermost_unit(void **state)
{
    pln_builder *b = pln_builder_new(*state);
    pln_set_unit(b, &pln_function);
    pln_add_text(b, "f,a,l");
    assert_text(b, "f,a,loop(l)");
    b = builder_of(state, "m");
    pln_set_unit(b, &pln_function);
    assert_refused(b, PLN_ERROR_CHECK, "'m' runs on each module");
}

static void a_pass_of_no_kind_takes_that_of_its_place(void **state)
{
    pln_builder *b = builder_of(state, "l,f");
    PLN_EDIT(b, PLN_INSERT_AFTER, "l", .text = "a,group(b)");
    pln_substitute(b, "f", SAMPLE(X));
    assert_text(b, "function(loop(l,a,group(b)),x)");

    b = pln_builder_new(*state);
    pln_set_default_unit(b, &pln_function);
    pln_add_text(b, "a,loop(b),m,c");
    assert_ptr_equal(pln_set_default_unit(b, NULL), &pln_function);
    assert_text(b, "function(a,loop(b)),m,function(c)");
    assert_refused(builder_of(state, "f,a,f"), PLN_ERROR_CHECK, "'a' names no kind of unit");
}

static void a_pass_in_the_wrong_group_is_reported(void **state)
{
    assert_refused(builder_of(state, "function(f,\n  m)"), PLN_ERROR_CHECK,
                   "line 2, column 3: 'm' runs on each module, so it cannot be in a group that "
                   "runs on each function");
    assert_refused(builder_of(state, "loop(function(f))"), PLN_ERROR_CHECK, "'function' runs on");
    pln_builder *b = builder_of(state, "function(f)");
    PLN_EDIT(b, PLN_INSERT_AFTER, "f", .text = "m");
    assert_refused(b, PLN_ERROR_CHECK, "'m' runs on each module");
}

static void a_group_that_an_edit_empties_is_dropped(void **state)
{
    pln_builder *b = builder_of(state, "function(loop(l)),function(),group@g(a),b");
    pln_disable(b, "l");
    pln_disable(b, "g");
    pln_insert_after(b, "a", SAMPLE(X));
    pln_insert_after(b, "g", SAMPLE(Y));
    assert_text(b, "function(),y,b");
}

static void groups_must_balance(void **state)
{
    pln_builder *b = pln_builder_new(*state);
    pln_add(b, &pln_group);
    assert_refused(b, PLN_ERROR_USAGE, "lacks its pln_end_group");
    b = pln_builder_new(*state);
    pln_end_group(b);
    assert_refused(b, PLN_ERROR_USAGE, "no group open");
}

static void a_null_builder_is_out_of_memory(void **state)
{
    (void)state;
    pln_builder *b = pln_builder_new(NULL);
    pln_set_stage(b, "stage");
    pln_set_origin(b, (pln_origin){PLN_BY_TARGET});
    pln_set_wrapper(b, NULL);
    pln_add(b, SAMPLE(A));
    pln_add_text(b, "a");
    pln_end_group(b);
    pln_disable(b, "a");
    pln_add_cut(b, PLN_STOP_AFTER, "a");
    pln_fire(b, &sample_point);
    pln_replace_with_text(b, "a");
    pln_attach(b, b, b);
    assert_null(pln_attached(b, b));
    assert_null(pln_builder_registry(b));
    assert_string_equal(pln_keep(b, "%d", 1), "");
    assert_string_equal(pln_keep_quoted(b, "a"), "");
    assert_int_equal(pln_builder_status(b), PLN_ERROR_MEMORY);
    assert_refused(b, PLN_ERROR_MEMORY, "out of memory");
    pln_builder_free(b);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SAMPLE_TEST(unit_groups_are_inferred),
        SAMPLE_TEST(the_host_chooses_the_outermost_unit),
        SAMPLE_TEST(a_pass_of_no_kind_takes_that_of_its_place),
        SAMPLE_TEST(a_pass_in_the_wrong_group_is_reported),
        SAMPLE_TEST(a_group_that_an_edit_empties_is_dropped),
        SAMPLE_TEST(groups_must_balance),
        SAMPLE_TEST(a_null_builder_is_out_of_memory),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
