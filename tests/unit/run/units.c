/* Nested units, feeding small ones, and call-graph order. */
#include "host.h"

TEST(a_function_is_finished_before_the_next)
{
    assert_runs("fn@a,l,mf,fn@b", PLN_UNCHANGED, "a(f) l(1) l(2) mf(f) b(f) a(g) mf(g) b(g)");
    assert_runs("fn@a,m,fn@b", PLN_UNCHANGED, "a(f) a(g) m(M) b(f) b(g)");
    assert_runs("module(function(function(p)))", PLN_UNCHANGED, "p(f) p(g)");
}

static void replace_f_with_h(toy *module, pln_call *call)
{
    pln_call_forget(call, &pln_function, &the.f);
    module->inner[0] = NULL;
    module->inner[2] = &the.h;
}

PLN_VOID_PASS_AS(toy, replace, replace_f_with_h(unit, call))

TEST(units_come_and_go_between_steps)
{
    static const pln_pass replace = {"replace", &pln_module, .run = PLN_RUN(replace)};
    add_pass(&replace);
    assert_runs("fn@a,replace,fn@b", PLN_CHANGED, "a(f) a(g) b(g) b(h)");
}

PLN_VOID_PASS_AS(toy, forget_f, pln_call_forget(call, &pln_function, &the.f))
static const pln_pass forget_f = {"forget-f", .run = PLN_RUN(forget_f), .preserves_all = true};

TEST(a_skipped_unit_stays_skipped)
{
    assert_runs("fn<skip;on=f>,fn@a,m,fn@b,fn@c[cleanup]", PLN_CHANGED,
                "fn(f) fn(g) a(g) m(M) c(f) b(g) c(g)");
    the.f.name = "renamed";
    run(&the.module);
    assert_contains(pln_buffer_text(&the.trace), "b(renamed)");
    the.f.name = "f";
    assert_runs("function(fn<skip;on=f>,loop(l@c[cleanup],l@no))", PLN_CHANGED,
                "fn(f) c(1) c(2) fn(g)");
    assert_runs("l<skip;on=1>,l@a,fn", PLN_CHANGED, "l(1) l(2) a(2) fn(f) fn(g)");
    add_pass(&forget_f);
    assert_runs("fn<skip>,module(forget-f),fn@new", PLN_CHANGED, "fn(f) fn(g) new(f)");
}

TEST(nothing_runs_on_a_deleted_unit)
{
    assert_runs("fn<delete;on=f;change>,fn@a,fn@c[cleanup]", PLN_CHANGED, "fn(f) fn(g) a(g) c(g)");
    add_pass(&forget_f);
    assert_runs("function(loop(forget-f,l[cleanup]),fn)", PLN_CHANGED, "fn(g)");
}

TEST(a_host_defines_its_own_kind)
{
    static const pln_kind block = PLN_KIND("block", &pln_function);
    static const pln_pass pass = {"b", &block, TOY};
    static const pln_unit_type types[] = {{&pln_function, each_inner}, {&block, each_inner}};
    add_pass(&pass);
    the.config = (pln_runner_config){PLN_RUNNER_CONFIG_INIT, PLN_UNIT_TYPES(types)};
    assert_runs("b,fn", PLN_UNCHANGED, "b(1) b(2) fn(f) fn(g)");
    assert_run_fails("b<fail>", PLN_ERROR_RUN, "step 'b' failed with code 7");
}

TEST(a_host_feeds_one_function_at_a_time)
{
    static const pln_unit_type types[] = {{&pln_machine_function, pln_same_unit}};
    the.config =
        (pln_runner_config){PLN_RUNNER_CONFIG_INIT, PLN_UNIT_TYPES(types), .unit = &pln_function};
    load("p,cgscc(function(fn)),function(mf)");
    assert_int_equal(run(&the.g), PLN_UNCHANGED);
    assert_trace("p(g) fn(g) mf(g)");
    load("p");
    run(&the.g);
    assert_trace("p(g)");

    assert_no_runner("fn,m", PLN_ERROR_CHECK,
                     "'m' needs a module, but the host gives the runner one function at a time");
    assert_no_runner("scc", PLN_ERROR_CHECK, "'scc' needs a cgscc");
    assert_no_runner("function[if=gated](fn)", PLN_ERROR_CHECK, "gated step 'function'");
    load("fn<ask=globals>");
    assert_int_equal(run(&the.f), PLN_FAILED);
    assert_error(PLN_ERROR_USAGE, "analysis 'globals' needs a module");

    the.config.unit = &pln_machine_function;
    assert_no_runner("mf,l", PLN_ERROR_CHECK, "'loop' needs a function");
    the.config.unit = &pln_module;
    pln_builder *builder = builder_of("fn");
    pln_set_unit(builder, &pln_function);
    assert_false(try_load(builder));
    assert_error(PLN_ERROR_CHECK, "runs on a function, but the host gives the runner a module");
}

TEST(a_missing_enumerator_is_found_early)
{
    static const pln_unit_type types[] = {{&pln_function, each_inner}, {&pln_cgscc, pln_each_scc}};
    the.config = (pln_runner_config){PLN_RUNNER_CONFIG_INIT, PLN_UNIT_TYPES(types)};
    assert_no_runner("l", PLN_ERROR_MISSING, "each loop of a function");
    assert_no_runner("scc", PLN_ERROR_MISSING, "needs `callees`");
    the.config.callees = each_callee;
    assert_no_runner("cgscc(function(fn))", PLN_ERROR_MISSING, "`each_also`");
}

PLN_VOID_PASS_AS(toy, visit, pln_visit(call, unit))

TEST(only_enumerators_visit)
{
    static const pln_pass pass = {"visit", .run = PLN_RUN(visit)};
    add_pass(&pass);
    assert_run_fails("visit", PLN_ERROR_USAGE, "only an enumerator");
}

TEST(sccs_come_callees_first)
{
    the.module.inner[2] = &the.h;
    the.f.callees[0] = &the.g;
    the.g.callees[0] = &the.h;
    the.h.callees[0] = &the.loop1; /* not in the module */
    assert_runs("cgscc(scc,function(fn))", PLN_UNCHANGED, "scc(h) fn(h) scc(g) fn(g) scc(f) fn(f)");
    the.h.callees[1] = &the.g;
    the.f.callees[1] = &the.f;
    assert_runs("scc@a,m,scc@b", PLN_UNCHANGED, "a(gh*) a(f*) m(M) b(gh*) b(f*)");
    the.h.callees[1] = &the.f;
    assert_runs("cgscc(scc<fail>,function(fn@c[cleanup],fn@no))", PLN_FAILED,
                "scc(fgh*) c(h) c(g) c(f)");
    assert_runs("scc", PLN_UNCHANGED, "scc(fgh*)");
    assert_runs("scc<skip>,scc@no,m,scc@next", PLN_CHANGED, "scc(fgh*) m(M) next(fgh*)");
}

TEST(a_deleted_function_leaves_its_scc)
{
    add_pass(&forget_f);
    the.f.callees[0] = &the.g;
    assert_runs("cgscc(forget-f,scc)", PLN_CHANGED, "scc(g)");
    the.g.callees[0] = &the.f;
    assert_runs("cgscc(forget-f,function(fn))", PLN_CHANGED, "fn(g)");
}

PLN_VOID_PASS_AS(pln_scc, walk, pln_run_named(pln_call_runner(call), "cgscc", &the.module, NULL))

TEST(call_graph_walks_do_not_nest)
{
    static const pln_pass walk = {"walk", &pln_cgscc, .run = PLN_RUN(walk)};
    add_pass(&walk);
    assert_run_fails("walk", PLN_ERROR_USAGE, "inside another");
}

/* ---- Large graphs: a function is a row of `graph` ---- */

enum { DEEP = 200000, RANDOM = 24 };

static struct {
    size_t count, visits;
    struct vertex {
        struct vertex *callees[2];
        size_t visit;
    } vertices[DEEP];
} graph;

static void each_vertex(void *module, pln_call *call)
{
    (void)module;
    for (size_t i = 0; i < graph.count; i++)
        pln_visit(call, &graph.vertices[i]);
}

static void each_edge(void *vertex, pln_call *call)
{
    for (int i = 0; i < 2; i++)
        pln_visit(call, ((struct vertex *)vertex)->callees[i]);
}

static void number_scc(const pln_scc *scc)
{
    graph.visits++;
    for (size_t i = 0; i < scc->count; i++)
        ((struct vertex *)scc->functions[i])->visit = graph.visits;
}

PLN_VOID_PASS(pln_scc, number_scc)

static void load_numbering(size_t count)
{
    static const pln_pass pass = {"number", &pln_cgscc, .run = PLN_RUN(number_scc)};
    static const pln_unit_type types[] = {{&pln_function, each_vertex}, {&pln_cgscc, pln_each_scc}};
    memset(&graph, 0, sizeof graph);
    graph.count = count;
    add_pass(&pass);
    the.config = (pln_runner_config){PLN_UNIT_TYPES(types), .callees = each_edge};
    load("number");
}

TEST(a_deep_call_graph_needs_no_stack)
{
    load_numbering(DEEP);
    for (size_t i = 1; i < DEEP; i++)
        graph.vertices[i - 1].callees[0] = &graph.vertices[i];
    assert_int_equal(run(&the.module), PLN_CHANGED);
    assert_int_equal(graph.vertices[DEEP - 1].visit, 1);
    assert_int_equal(graph.vertices[0].visit, DEEP);
}

TEST(sccs_agree_with_reachability)
{
    load_numbering(RANDOM);
    for (uint32_t round = 0, seed = 1; round < 200; round++) {
        uint32_t reaches[RANDOM];
        for (size_t i = 0; i < RANDOM; i++) {
            reaches[i] = 1U << i;
            for (int edge = 0; edge < 2; edge++) {
                seed = seed * 1664525U + 1013904223U;
                const uint32_t callee = (seed >> 16) % (RANDOM + round % RANDOM);
                graph.vertices[i].callees[edge] = callee < RANDOM ? &graph.vertices[callee] : NULL;
                reaches[i] |= callee < RANDOM ? 1U << callee : 0;
            }
        }
        for (size_t via = 0; via < RANDOM; via++)
            for (size_t i = 0; i < RANDOM; i++)
                reaches[i] |= reaches[i] >> via & 1 ? reaches[via] : 0;
        run(&the.module);
        for (size_t a = 0; a < RANDOM; a++)
            for (size_t b = 0; b < RANDOM; b++) {
                const bool down = reaches[a] >> b & 1, up = reaches[b] >> a & 1;
                assert_int_equal(graph.vertices[a].visit == graph.vertices[b].visit, down && up);
                assert_true(!down || graph.vertices[b].visit <= graph.vertices[a].visit);
            }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        WITH_FIXTURE(a_function_is_finished_before_the_next),
        WITH_FIXTURE(units_come_and_go_between_steps),
        WITH_FIXTURE(a_skipped_unit_stays_skipped),
        WITH_FIXTURE(nothing_runs_on_a_deleted_unit),
        WITH_FIXTURE(a_host_defines_its_own_kind),
        WITH_FIXTURE(a_host_feeds_one_function_at_a_time),
        WITH_FIXTURE(a_missing_enumerator_is_found_early),
        WITH_FIXTURE(only_enumerators_visit),
        WITH_FIXTURE(sccs_come_callees_first),
        WITH_FIXTURE(a_deleted_function_leaves_its_scc),
        WITH_FIXTURE(call_graph_walks_do_not_nest),
        WITH_FIXTURE(a_deep_call_graph_needs_no_stack),
        WITH_FIXTURE(sccs_agree_with_reachability),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
