/* Making and freeing runners, longjmp, and memory. */
#include "host.h"

TEST(steps_are_constructed_once_and_never_when_removed)
{
    pln_builder *builder = builder_of("repeat<3>(fn,fn),opt<unconstructible>");
    pln_disable(builder, "opt");
    load_built(builder);
    for (int i = 0; i < 2; i++)
        assert_int_equal(run(&the.module), PLN_UNCHANGED);
    assert_int_equal(the.live_steps, 2);
    pln_runner *second = pln_runner_new(the.pipeline, &the.config, NULL);
    assert_int_equal(the.live_steps, 4);
    pln_runner_free(second);
}

TEST(a_failed_constructor_undoes_the_others)
{
    assert_no_runner("p,p,opt<unconstructible>,p", PLN_ERROR_PARAM,
                     "cannot construct 'opt': out of parts");
    assert_int_equal(the.live_steps, 0);
    /* A NULL pipeline leaves the earlier error in place. */
    assert_null(pln_runner_new(NULL, NULL, &the.error));
    assert_error(PLN_ERROR_PARAM, "out of parts");
}

TEST(one_error_lists_the_steps_with_no_implementation)
{
    const char *text = "unbound,p,unbound-too,unbound,function(unbound-loop)";
    assert_no_runner(text, PLN_ERROR_MISSING, "to 'unbound', 'unbound-too', 'unbound-loop'");
    the.config.drop_unimplemented = true;
    assert_no_runner(text, PLN_ERROR_MISSING, "'unbound-too'");
    assert_null(strstr(the.error.message, "loop"));
}

TEST(optional_steps_can_be_dropped)
{
    static const pln_unit_type types[] = {{&pln_function, each_inner}};
    the.config = (pln_runner_config){PLN_UNIT_TYPES(types), .drop_unimplemented = true};
    assert_runs("fn@a,unbound-loop,fn@b", PLN_UNCHANGED, "a(f) b(f) a(g) b(g)");
    const bool dropped[] = {false, false, true, true, false};
    for (size_t i = 0; i < PLN_COUNT(dropped); i++)
        assert_int_equal(pln_runner_dropped(the.runner, pln_pipeline_node(the.pipeline, i)),
                         dropped[i]);

    assert_no_runner("unbound-maker,p,wants", PLN_ERROR_MISSING,
                     "'unbound-maker' has no implementation, and cannot be dropped: 'wants' needs");
    assert_runs("makes,unbound-maker,wants", PLN_UNCHANGED, "makes(M) wants(M)");
    assert_runs("unbound-maker,makes,wants", PLN_UNCHANGED, "makes(M) wants(M)");
}

TEST(a_cut_inside_a_repeat_cannot_run)
{
    pln_builder *builder = builder_of("repeat<2>(p@a,p@b)");
    pln_add_cut(builder, PLN_STOP_AFTER, "a");
    assert_false(try_load(builder));
    assert_int_equal(the.error.status, PLN_ERROR_CUT);
}

TEST(a_host_built_with_another_header_works)
{
    const struct older {
        const pln_kind *kind;
        pln_each_fn *each;
    } older[] = {{&pln_function, each_inner}, {&pln_loop, each_inner}};
    the.config = (pln_runner_config){.size = offsetof(pln_runner_config, unit),
                                     .types = (const pln_unit_type *)older,
                                     .type_count = PLN_COUNT(older),
                                     .type_size = sizeof *older,
                                     .unit = &pln_loop};
    assert_runs("l", PLN_UNCHANGED, "l(1) l(2)");
    assert_null(pln_runner_type(the.runner, &pln_function)->name);
}

TEST(a_pass_may_longjmp_out)
{
    load("cgscc(function(fn<ask=nest;call=thrower>,fn<jump;on=g>@thrower[if=gated]))");
    if (!setjmp(the.escape))
        run(&the.module);
    assert_string_equal(short_name(pln_runner_position(the.runner, 0).step), "thrower");
    assert_ptr_equal(pln_runner_position(the.runner, 0).unit, &the.g);
    assert_string_equal(short_name(pln_runner_position(the.runner, 1).step), "fn");
    assert_ptr_equal(pln_runner_position(the.runner, 3).unit, &the.module);
    assert_null(pln_runner_position(the.runner, 4).unit);
    assert_int_equal(run(&the.module), PLN_FAILED);
    assert_error(PLN_ERROR_USAGE, "pln_runner_reset");

    pln_runner_reset(the.runner);
    assert_int_equal(the.live_results, 0);
    assert_null(pln_runner_position(the.runner, 0).step);
    pln_buffer_clear(&the.trace);
    the.module.inner[1] = NULL;
    assert_int_equal(run(&the.module), PLN_UNCHANGED);
    assert_trace("fn(f) +dom(f) +nest(f) thrower(f) =0 -nest(f) -dom(f)");
}

static const char busy_pipeline[] =
    "m<ask=globals>,cgscc(scc<ask=any>,function(fn<ask=escapes>,l<ask=trips>,fn<skip;on=g>)),"
    "m<change>,until-stable<3>(function(fn<ask=nest;change;call=mf>,mf)),m[cleanup]";

static pln_status ignore(const pln_event *event, void *data, pln_error *error)
{
    (void)event, (void)data, (void)error;
    return PLN_OK;
}

TEST(a_warm_run_allocates_nothing)
{
    the.f.callees[0] = &the.g;
    load(busy_pipeline);
    assert_int_equal(run(&the.module), PLN_CHANGED);
    assert_ok(PLN_ATTACH(the.runner, &the.error, .after = ignore), &the.error);
    const size_t calls = the.counts.calls;
    for (int i = 0; i < 1000; i++)
        assert_int_equal(run(&the.module), PLN_CHANGED);
    assert_int_equal(the.counts.calls, calls);
}

TEST(every_allocation_can_fail)
{
    /* Enough units that the runner's bookkeeping outgrows its first blocks. */
    static toy functions[6], loops[6][8];
    for (size_t i = 0; i < PLN_COUNT(functions); i++) {
        *(the.module.inner[i + 2] = &functions[i]) = (toy){"more"};
        for (size_t j = 0; j < PLN_COUNT(loops[i]); j++)
            *(functions[i].inner[j] = &loops[i][j]) = (toy){"loop"};
    }
    the.f.callees[0] = &the.g;
    the.pipeline = built(builder_of(busy_pipeline));
    for (int persist = 0; persist < 2; persist++)
        for (size_t nth = 1, failed = true; failed; nth++) {
            the.counts.fail_at = the.counts.calls + nth;
            the.counts.keep_failing = persist;
            the.error = (pln_error){0};
            the.runner = pln_runner_new(the.pipeline, &the.config, &the.error);
            const bool ran = the.runner && !PLN_ATTACH(the.runner, &the.error, .after = ignore) &&
                             run(&the.module) != PLN_FAILED;
            failed = the.counts.calls >= the.counts.fail_at;
            assert_int_equal(ran, !failed);
            if (failed)
                assert_error(PLN_ERROR_MEMORY, "out of memory");
            the.counts.fail_at = 0;
            if (the.runner)
                assert_int_equal(run(&the.module), PLN_CHANGED);
            pln_runner_free(the.runner);
            the.runner = NULL;
        }
}

TEST(wrappers_and_dependents_are_dropped_with_their_step)
{
    the.config.drop_unimplemented = true;
    assert_runs("p@a,p@x[wraps-previous],p@no[wraps-next],unbound[optional],p@no[wraps-previous],"
                "unbound-too[dependent],group[dependent](p@no),p@y[wraps-next],p@b,p@c[dependent]",
                PLN_UNCHANGED, "a(M) x(M) y(M) b(M) c(M)");
    assert_runs("m@no[wraps-next],unbound-loop,fn@no[dependent],m@no[wraps-previous],m@a",
                PLN_UNCHANGED, "a(M)");
    assert_runs("group(p@a,unbound[optional]),p@b[dependent],group(unbound[optional]),p[dependent]",
                PLN_UNCHANGED, "a(M) b(M)");
    assert_no_runner("unbound[optional],makes[dependent],wants", PLN_ERROR_MISSING,
                     "'unbound' has no implementation, and cannot be dropped: 'wants' needs");

    pln_builder *builder = builder_of("unbound[optional],p@no[dependent],unbound-maker,p@a");
    PLN_EDIT(builder, PLN_INSERT_AFTER, "unbound", .text = "p@no[dependent],p@kept");
    PLN_EDIT(builder, PLN_INSERT_BEFORE, "a", .text = "p@b[dependent]");
    load_built(builder);
    run(&the.module);
    assert_trace("kept(M) b(M) a(M)");

    builder = builder_of("unbound[optional;outside-cuts],p@a,p@b[dependent]");
    pln_add_cut(builder, PLN_START_AFTER, "a");
    load_built(builder);
    run(&the.module);
    assert_trace("b(M)");
}

static void *compute_and_jump(void *unit, pln_call *call, void *data)
{
    (void)unit, (void)data;
    pln_analyze(call, &dom);
    longjmp(the.escape, 1);
}

static const pln_analysis jumper = {"jumper", .compute = compute_and_jump};

static void *compute_and_catch(void *unit, pln_call *call, void *data)
{
    (void)data;
    if (!setjmp(the.escape))
        pln_analyze(call, &jumper);
    return unit;
}

static const pln_analysis catcher = {"catcher", .compute = compute_and_catch};

/* Catches a jump out of "thrower", or with `analyze` out of an analysis. */
static pln_outcome run_and_catch(void *unit, pln_call *call)
{
    const char *params = pln_step_params(pln_call_step(call));
    if (setjmp(the.escape)) {
        if (pln_param_flag(params, "reset", false))
            pln_runner_reset(pln_call_runner(call));
    } else if (pln_param_flag(params, "analyze", false)) {
        pln_analyze(call, &jumper);
    } else {
        pln_run_named(pln_call_runner(call), "thrower", unit, NULL);
    }
    return PLN_UNCHANGED;
}

static void each_and_catch(void *module, pln_call *call)
{
    if (!setjmp(the.escape))
        pln_visit(call, ((toy *)module)->inner[0]);
    pln_visit(call, ((toy *)module)->inner[1]);
}

static pln_status begin_event(const pln_event *event, void *open, pln_error *error)
{
    (void)event, (void)error;
    ++*(int *)open;
    return PLN_OK;
}

static pln_status end_event(const pln_event *event, void *open, pln_error *error)
{
    (void)event, (void)error;
    assert_true(--*(int *)open >= 0);
    return PLN_OK;
}

static void reset_events(void *open)
{
    *(int *)open = 0;
}

/* Twice with no client and twice with one, so the runner and the client also work afterwards. */
static void assert_landing_refused(const char *text, const char *where)
{
    int open = 0;
    load(text);
    for (int round = 0; round < 4; round++) {
        if (round == 2)
            assert_ok(PLN_ATTACH(the.runner, &the.error, .data = &open, .before = begin_event,
                                 .after = end_event, .reset = reset_events),
                      &the.error);
        open = round >= 2; /* only a reset clears it */
        assert_int_equal(run(&the.module), PLN_FAILED);
        assert_error(PLN_ERROR_USAGE, "a longjmp landed inside it");
        assert_contains(the.error.message, where);
        assert_contains(pln_buffer_text(&the.trace), "last(M)");
        assert_null(strstr(pln_buffer_text(&the.trace), "no("));
        assert_int_equal(open + the.live_results, 0);
        pln_buffer_clear(&the.trace);
    }
    unload();
}

TEST(a_longjmp_that_lands_inside_the_run_fails_it)
{
    static const pln_param params[] = {{"analyze"}, {"reset"}, {0}};
    static const pln_pass pass = {"catch", .params = params, .run = run_and_catch};
    add_pass(&pass);
    assert_ok(pln_register_analysis(the.registry, &catcher, &the.error), &the.error);
#define THEN ",p@no,p<ask=nest;jump>@thrower[if=gated]),m<ask=globals>@last[cleanup]"
    assert_landing_refused("function(catch" THEN, "step 'catch' failed on function 'f'");
    assert_landing_refused("function(catch<reset>" THEN, "step 'catch' failed on function 'f'");
    assert_landing_refused("function(catch<analyze>" THEN, "step 'catch' failed on function 'f'");
    assert_landing_refused("function(catch<analyze;reset>" THEN, "step 'catch' failed");
    assert_landing_refused("function(p<ask=catcher>" THEN, "analysis 'catcher' of step 'p'");

    static const pln_unit_type types[] = {{&pln_function, each_and_catch}};
    the.config = (pln_runner_config){PLN_UNIT_TYPES(types)};
    assert_landing_refused("function(p<jump;on=f>" THEN, "step 'function' failed");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        WITH_FIXTURE(steps_are_constructed_once_and_never_when_removed),
        WITH_FIXTURE(a_failed_constructor_undoes_the_others),
        WITH_FIXTURE(one_error_lists_the_steps_with_no_implementation),
        WITH_FIXTURE(optional_steps_can_be_dropped),
        WITH_FIXTURE(a_cut_inside_a_repeat_cannot_run),
        WITH_FIXTURE(a_host_built_with_another_header_works),
        WITH_FIXTURE(a_pass_may_longjmp_out),
        WITH_FIXTURE(a_warm_run_allocates_nothing),
        WITH_FIXTURE(every_allocation_can_fail),
        WITH_FIXTURE(wrappers_and_dependents_are_dropped_with_their_step),
        WITH_FIXTURE(a_longjmp_that_lands_inside_the_run_fails_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
