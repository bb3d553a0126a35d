#include "support/sample.h"

static void assert_check_fails(void **state, const char *text, const char *message)
{
    assert_refused(builder_of(state, text), PLN_ERROR_CHECK, message);
}

static void a_missing_property_names_both_passes(void **state)
{
    assert_check_fails(state, "gvn,ssa",
                       "'gvn' needs the property 'ssa-form', but 'ssa' provides it only later");
    assert_check_fails(state, "a,gvn", "but 'ssa' would provide it");
    assert_check_fails(state, "ssa,unssa,gvn", "'unssa' broke it and 'ssa' would provide it if");
    assert_check_fails(state, "ssa[if=hot],gvn", "'ssa' provides it only when a gate is open");
    assert_check_fails(state, "ssa,group[if=hot](unssa),gvn", "'unssa' broke it");
    assert_check_fails(state, "ssa,repeat<2>(group(gvn),unssa)", "broke it in the round before");

    pln_builder *b = builder_of(state, "ssa,gvn");
    pln_disable(b, "ssa");
    assert_refused(b, PLN_ERROR_CHECK, "'ssa', which would provide it, is disabled by the user");

    static const pln_pass odd = {"odd", .needs = 1 << 7};
    b = pln_builder_new(*state);
    pln_add(b, &odd);
    assert_refused(b, PLN_ERROR_CHECK, "the property 1<<7, but no pass provides it");
}

static void properties_that_hold_pass(void **state)
{
    assert_builds(builder_of(state, "repeat<3>(ssa,gvn,unssa)"), "ssa gvn unssa");
    assert_builds(builder_of(state, "ssa,repeat<1>(gvn,unssa)"), "ssa gvn unssa");
    pln_builder *b = builder_of(state, "gvn");
    pln_assume(b, SAMPLE_SSA);
    assert_builds(b, "gvn");
    b = builder_of(state, "ssa,gvn");
    pln_add_cut(b, PLN_START_AFTER, "ssa");
    assert_builds(b, "gvn");
}

static void order_constraints_hold(void **state)
{
    assert_builds(builder_of(state, "pre-b,at-b,group(b),post-b"), "pre-b at-b b post-b");
    assert_builds(builder_of(state, "post-b,at-b,pre-b"), "post-b at-b pre-b");
    assert_check_fails(state, "b,pre-b", "'pre-b' must run before 'b': why not");
    assert_check_fails(state, "post-b,b", "'post-b' must run after 'b'");
    assert_check_fails(state, "at-b,a,b", "immediately before 'b', but 'a' follows it");
    assert_check_fails(state, "b,at-b", "immediately before 'b'");
}

/* `expected` has a character a node: 's' if it is skippable, else '-'. */
static void assert_skippable(void **state, const char *text, const char *expected)
{
    pln_pipeline *pipeline = built(builder_of(state, text));
    bool skippable[16];
    char found[16] = "";
    assert_int_equal(pln_pipeline_skippable(pipeline, skippable, NULL), PLN_OK);
    for (size_t i = 0; i < pln_pipeline_node_count(pipeline); i++)
        found[i] = skippable[i] ? 's' : '-';
    assert_string_equal(found, expected);
    pln_pipeline_free(pipeline);
}

static void skipping_never_breaks_a_later_step(void **state)
{
    assert_skippable(state, "", "");
    assert_skippable(state, "ssa,gvn,need,a[cleanup]", "ss--");
    assert_skippable(state, "ssa,ssa,gvn,use-ssa,ssa", "-ss-s");
    assert_skippable(state, "ssa,ssa[if=hot],use-ssa", "-s-");
    assert_skippable(state, "ssa,group[optional](unssa,ssa),use-ssa", "-s---");
    assert_skippable(state, "ssa,unssa,group[optional](a,ssa),use-ssa", "------");
    assert_skippable(state, "ssa,repeat<2>(use-ssa,unssa,ssa,a)", "-----s");
    assert_skippable(state, "b,pre-b,b", "-s-");
    assert_skippable(state, "group(a,b),group(a,need),function(f),group[optional](need)",
                     "s---s--ss-");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SAMPLE_TEST(a_missing_property_names_both_passes),
        SAMPLE_TEST(properties_that_hold_pass),
        SAMPLE_TEST(order_constraints_hold),
        SAMPLE_TEST(skipping_never_breaks_a_later_step),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
