/* Caching, invalidation, and chains. In a trace, + is a computation and - a destruction. */
#include "host.h"

/* Runs on a module that holds only f, and compares the + and - words alone. */
static void assert_computes(const char *text, const char *expected)
{
    char words[512] = "";
    the.module.inner[1] = NULL;
    load(text);
    if (run(&the.module) == PLN_FAILED)
        fail_msg("%s", the.error.message);
    assert_int_equal(the.live_results, 0);
    for (char *word = strtok(the.trace.text, " "); word; word = strtok(NULL, " "))
        if (strchr("+-", *word) || strncmp(word, "end(", 4) == 0)
            snprintf(words + strlen(words), sizeof words - strlen(words), " %s", word);
    *strstr(words, " end(") = '\0';
    assert_string_equal(words + (*words != '\0'), expected);
}

#define COMPUTES(text, expected) assert_computes(text ",m@end", expected)

TEST(results_are_cached_for_each_unit)
{
    load("fn<ask=dom>,m,fn<ask=dom>@again");
    run(&the.module);
    assert_trace("fn(f) +dom(f) fn(g) +dom(g) m(M) again(f) again(g) -dom(g) -dom(f)");
    COMPUTES("m<ask=any>,fn<ask=any>,mf<ask=any>,fn<ask=any>", "+any(M) +any(f) +any()");
}

TEST(a_change_drops_what_is_not_preserved)
{
    COMPUTES("fn<ask=nest>,fn<change>", "+dom(f) +nest(f) -nest(f) -dom(f)");
    COMPUTES("function(fn<ask=nest>,keeps<change>)", "+dom(f) +nest(f) -nest(f)");
    COMPUTES("function(fn<ask=nest>,keeps-all<change>)", "+dom(f) +nest(f)");
    COMPUTES("fn<ask=dom;skip>", "+dom(f) -dom(f)");
}

TEST(a_change_reaches_inner_and_outer_units)
{
    COMPUTES("fn<ask=dom>,m<change>", "+dom(f) -dom(f)");
    COMPUTES("m<ask=globals>,l<change>", "+globals(M) -globals(M)");
    COMPUTES("fn<ask=dom>,mf<change>", "+dom(f) -dom(f)");
    COMPUTES("fn<ask=dom>,scc<change>", "+dom(f) -dom(f)");
    COMPUTES("cgscc(scc<ask=any>,function(fn<change>),scc<ask=any>)",
             "+any(f) -any(f) +any(f) -any(f)");
    COMPUTES("function(fn<ask=dom>,keeps-all<delete>)", "+dom(f) -dom(f)");

    the.module.inner[1] = &the.g;
    the.g.budget = 1;
    assert_runs("fn<ask=dom;shrink>,m", PLN_CHANGED,
                "fn(f) +dom(f) fn(g) +dom(g) -dom(g) m(M) -dom(f)");
}

TEST(a_preserved_result_goes_with_what_it_was_computed_from)
{
    COMPUTES("function(fn<ask=escapes>,keeps<change>)",
             "+globals(M) +escapes(f) -escapes(f) -globals(M)");
    the.f.inner[1] = NULL;
    COMPUTES("function(loop(l<ask=trips>),keeps<change>)",
             "+dom(f) +nest(f) +trips(1) -trips(1) -nest(f)");
}

TEST(text_requires_and_invalidates)
{
    COMPUTES("require<nest>,fn<ask=nest>,invalidate<nest>", "+dom(f) +nest(f) -nest(f)");
    COMPUTES("require<nest>,invalidate<dom>", "+dom(f) +nest(f) -nest(f) -dom(f)");
    COMPUTES("require<dom>,m,invalidate<all>", "+dom(f) -dom(f)");
    COMPUTES("function<eager-inv>(require<escapes>)", "+globals(M) +escapes(f) -escapes(f)");
    assert_run_fails("require<hen>", PLN_ERROR_RUN, "'require'");
}

TEST(a_cycle_is_an_error_that_lists_it)
{
    assert_runs("p<ask=hen>,p@no", PLN_FAILED, "p(M)");
    assert_error(PLN_ERROR_RUN, "analysis 'egg' of step 'p' failed on module 'M': analyses need "
                                "one another: hen -> egg -> hen");
    assert_ptr_equal(pln_runner_failure(the.runner)->at.analysis, &egg);
}

static void *compute_badly(void *unit, pln_call *call, void *how)
{
    if (strcmp(how, "run") == 0)
        pln_run_named(pln_call_runner(call), "p", unit, NULL);
    if (strcmp(how, "invalidate") == 0)
        pln_invalidate_analysis(call, NULL);
    if (strcmp(how, "forget") == 0)
        pln_call_forget(call, &pln_module, unit);
    if (strcmp(how, "jump") == 0 && pln_analyze(call, &globals))
        longjmp(the.escape, 1);
    return strcmp(how, "null") == 0 ? NULL : unit;
}

TEST(an_analysis_can_fail)
{
    static const pln_analysis bad[] = {
        {"null", .compute = compute_badly, .data = "null"},
        {"run", .compute = compute_badly, .data = "run"},
        {"invalidate", .compute = compute_badly, .data = "invalidate"},
        {"forget", .compute = compute_badly, .data = "forget"},
        {"jump", .compute = compute_badly, .data = "jump"},
        {"bare"},
    };
    for (size_t i = 0; i < PLN_COUNT(bad); i++)
        assert_ok(pln_register_analysis(the.registry, &bad[i], &the.error), &the.error);
    assert_run_fails("p<ask=null>", PLN_ERROR_RUN, "analysis 'null' of step 'p' failed");
    assert_run_fails("p<ask=bare>", PLN_ERROR_MISSING, "no implementation");
    assert_run_fails("p<ask=run>", PLN_ERROR_USAGE, "an analysis may not");
    assert_run_fails("p<ask=invalidate>", PLN_ERROR_USAGE, "an analysis may not");
    assert_run_fails("p<ask=forget>", PLN_ERROR_USAGE, "an analysis may not");

    load("m<ask=jump>");
    if (!setjmp(the.escape))
        run(&the.module);
    assert_string_equal(pln_runner_position(the.runner, 0).analysis->name, "jump");
    assert_int_equal(the.live_results, 1);
}

static pln_outcome ask_about_functions(void *module, pln_call *call)
{
    (void)module;
    assert_null(pln_cached_analysis(call, &dom));
    assert_null(pln_cached_analysis(call, &globals));
    assert_string_equal(pln_analyze(call, &globals), "globals(M)");
    assert_string_equal(pln_cached_analysis(call, &globals), "globals(M)");
    pln_invalidate_analysis(call, &globals);
    assert_string_equal(pln_analyze_unit(call, &nest, &the.f), "nest(f)");
    return PLN_UNCHANGED;
}

TEST(a_module_pass_asks_about_functions)
{
    static const pln_pass pass = {"asker", &pln_module, .run = ask_about_functions};
    add_pass(&pass);
    COMPUTES("asker,fn<ask=nest>,m<change>",
             "+globals(M) -globals(M) +dom(f) +nest(f) -nest(f) -dom(f)");
}

static const pln_analysis depth = TOY_ANALYSIS("depth", &pln_loop, NULL);

PLN_READING_PASS_AS(toy, ask_about_a_loop, pln_analyze_unit(call, &depth, &the.loop1))

TEST(a_loop_analyzed_from_the_module_goes_when_a_function_changes)
{
    static const pln_pass pass = {"asker", &pln_module, .run = PLN_RUN(ask_about_a_loop)};
    add_pass(&pass);
    COMPUTES("asker,fn,asker,fn<change>", "+depth(1) -depth(1)");
}

static void each_loop_of_nest(void *function, pln_call *call)
{
    const char *loops = pln_analyze(call, &nest);
    each_inner(function, call);
    TRACE("+read:%s", loops);
}

TEST(an_enumerator_keeps_its_results_until_it_returns)
{
    static const pln_unit_type types[] = {{&pln_function, each_inner, .name = toy_name},
                                          {&pln_loop, each_loop_of_nest}};
    the.config = (pln_runner_config){PLN_UNIT_TYPES(types)};
    COMPUTES("l<change>", "+dom(f) +nest(f) +read:nest(f) -nest(f) -dom(f)");
    load("l<change>,l<jump>");
    if (!setjmp(the.escape))
        run(&the.module);
    assert_int_equal(the.live_results, 2);
}

/* Each summary is computed from the one before it, so invalidating the first takes them all. */
enum { LONG_CHAIN = 100000 };
static char links[LONG_CHAIN];
static const pln_analysis summary;

static void *summarize(void *unit, pln_call *call, void *data)
{
    (void)data;
    the.live_results++;
    for (int twice = 0; twice < 2; twice++)
        unit == links ? pln_analyze(call, &globals)
                      : pln_analyze_unit(call, &summary, (char *)unit - 1);
    return unit;
}

static void forget_summary(void *result, void *data)
{
    (void)result, (void)data;
    the.live_results--;
}

static const pln_analysis summary = {"summary", &pln_function, NULL, summarize, forget_summary};

static pln_outcome summarize_all(void *unit, pln_call *call)
{
    (void)unit;
    for (char *link = links; link < links + LONG_CHAIN; link++)
        pln_analyze_unit(call, &summary, link);
    assert_int_equal(the.live_results, LONG_CHAIN + 1);
    pln_invalidate_analysis(call, &globals);
    assert_int_equal(the.live_results, 0);
    return PLN_UNCHANGED;
}

TEST(a_long_chain_of_results_needs_no_stack)
{
    static const pln_pass pass = {"summarize", &pln_module, .run = summarize_all};
    add_pass(&pass);
    COMPUTES("summarize", "+globals(M) -globals(M)");
}

/* ---- Chains ---- */

static const pln_chain aa;
static const pln_analysis members[] = {
    {"basic-aa", NULL, NULL, compute_toy, destroy_toy, .chain = &aa},
    {"type-aa", NULL, NULL, compute_toy, destroy_toy, .chain = &aa},
    {"slow-aa", NULL, NULL, compute_toy, destroy_toy, .chain = &aa},
    {"broken-aa", .chain = &aa},
};
static const pln_chain aa = {"aa", PLN_ANALYSIS_LIST(&members[0], &members[1])};

static int only_slow_knows(const pln_analysis *member, void *result, void *question)
{
    assert_contains(result, member->name);
    return member == &members[2] ? *(int *)question : 0;
}

static pln_outcome ask_aliases(void *unit, pln_call *call)
{
    (void)unit;
    TRACE("=%d", pln_ask_chain(call, &aa, only_slow_knows, &(int){5}));
    return PLN_UNCHANGED;
}

static pln_builder *with_chain(const char *text)
{
    pln_builder *builder = builder_of("ask");
    pln_set_chain(builder, &aa, text);
    return builder;
}

static void assert_asks(const char *text, const char *trace)
{
    load_built(with_chain(text));
    run(&the.module);
    strchr(the.trace.text, '=')[2] = '\0';
    assert_trace(trace);
}

TEST(a_chain_is_asked_in_order_until_one_answers)
{
    static const pln_pass pass = {"ask", .run = ask_aliases};
    add_pass(&pass);
    for (size_t i = 0; i < PLN_COUNT(members); i++)
        assert_ok(pln_register_analysis(the.registry, &members[i], &the.error), &the.error);
    assert_asks(NULL, "+basic-aa(M) +type-aa(M) =0");
    assert_asks("", "=0");
    assert_asks("type-aa, slow-aa,basic-aa,", "+type-aa(M) +slow-aa(M) =5");
    assert_asks("type-aa,default,slow-aa", "+type-aa(M) +basic-aa(M) +slow-aa(M) =5");
    assert_null(pln_pipeline_chain(the.pipeline, &aa)[3]);
    assert_null(*pln_pipeline_chain(the.pipeline, &(pln_chain){"empty"}));
    assert_asks("broken-aa,slow-aa", "=0");
    assert_error(PLN_ERROR_MISSING, "'broken-aa'");

    assert_refused(with_chain("basic-a"), PLN_ERROR_NAME, "did you mean 'basic-aa'");
    assert_refused(with_chain("dom"), PLN_ERROR_NAME, "'dom' is not an analysis of the chain 'aa'");
    char long_name[1000] = {0};
    assert_refused(with_chain(memset(long_name, 'x', 999)), PLN_ERROR_NAME, "is not an analysis");
    pln_set_chain(NULL, &aa, "default");
}

TEST(a_function_and_its_machine_function_are_one_object)
{
    the.module.inner[1] = the.f.inner[1] = NULL;
    COMPUTES("mf<ask=any>,l<change>,mf<ask=any>", "+any() -any() +any()");
    COMPUTES("l<ask=any>,mf<change>,l<ask=any>", "+any(1) -any(1) +any(1)");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        WITH_FIXTURE(results_are_cached_for_each_unit),
        WITH_FIXTURE(a_change_drops_what_is_not_preserved),
        WITH_FIXTURE(a_change_reaches_inner_and_outer_units),
        WITH_FIXTURE(a_preserved_result_goes_with_what_it_was_computed_from),
        WITH_FIXTURE(text_requires_and_invalidates),
        WITH_FIXTURE(a_cycle_is_an_error_that_lists_it),
        WITH_FIXTURE(an_analysis_can_fail),
        WITH_FIXTURE(a_module_pass_asks_about_functions),
        WITH_FIXTURE(a_loop_analyzed_from_the_module_goes_when_a_function_changes),
        WITH_FIXTURE(an_enumerator_keeps_its_results_until_it_returns),
        WITH_FIXTURE(a_long_chain_of_results_needs_no_stack),
        WITH_FIXTURE(a_chain_is_asked_in_order_until_one_answers),
        WITH_FIXTURE(a_function_and_its_machine_function_are_one_object),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
