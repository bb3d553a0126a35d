/* Outcomes, adaptors, gates, repeats, cleanup, and steps run by name. */
#include "host.h"

TEST(outcomes_add_up)
{
    assert_runs("", PLN_UNCHANGED, "");
    assert_runs("p@a,p@b", PLN_UNCHANGED, "a(M) b(M)");
    assert_runs("p<change>@a,p@b", PLN_CHANGED, "a(M) b(M)");
    assert_runs("p@a,p<skip>@b,p@c", PLN_SKIP_UNIT, "a(M) b(M)");
    assert_null(pln_runner_failure(the.runner));
    assert_int_equal(run(NULL), PLN_FAILED);
    assert_error(PLN_ERROR_USAGE, "NULL");
}

TEST(a_failure_names_the_step_the_unit_and_the_code)
{
    assert_runs("fn<fail;on=g>@late,fn,m", PLN_FAILED, "late(f) fn(f) late(g)");
    assert_error(PLN_ERROR_RUN, "step 'fn' (late) failed on function 'g' with code 7: no luck");
    const pln_failure *failure = pln_runner_failure(the.runner);
    assert_ptr_equal(failure->at.step, pln_pipeline_find(the.pipeline, "late"));
    assert_ptr_equal(failure->at.unit, &the.g);
    assert_ptr_equal(failure->at.kind, &pln_function);
    assert_int_equal(failure->code, 7);
    assert_int_equal(pln_run(the.runner, &the.module, NULL), PLN_FAILED);

    the.module.inner[1] = NULL;
    assert_int_equal(run(&the.module), PLN_UNCHANGED);
    assert_null(pln_runner_failure(the.runner));

    assert_run_fails("mf<fail>", PLN_ERROR_RUN, "step 'mf' failed on function 'f'");
}

static int budget(const toy *unit)
{
    return unit->budget;
}

static void spend(toy *unit)
{
    unit->budget--;
}

PLN_VOID_PASS(toy, spend)
PLN_READING_PASS_AS(toy, reading, budget(unit))
PLN_CHANGING_PASS(toy, budget)
PLN_CHECKED_PASS_AS(toy, checked, budget(unit))
PLN_STATUS_PASS_AS(toy, status, budget(unit))
PLN_FILTER_PASS_AS(toy, filter, budget(unit))

TEST(adaptors_translate_results)
{
    static const struct {
        pln_pass pass;
        pln_outcome for_zero, for_three;
    } cases[] = {
        {{"void", .run = PLN_RUN(spend)}, PLN_CHANGED, PLN_CHANGED},
        {{"reading", .run = PLN_RUN(reading)}, PLN_UNCHANGED, PLN_UNCHANGED},
        {{"changing", .run = PLN_RUN(budget)}, PLN_UNCHANGED, PLN_CHANGED},
        {{"checked", .run = PLN_RUN(checked)}, PLN_FAILED, PLN_CHANGED},
        {{"filter", .run = PLN_RUN(filter)}, PLN_SKIP_UNIT, PLN_CHANGED},
        {{"status", .run = PLN_RUN(status)}, PLN_CHANGED, PLN_FAILED},
    };
    for (size_t i = 0; i < PLN_COUNT(cases); i++) {
        add_pass(&cases[i].pass);
        load(cases[i].pass.name);
        assert_int_equal(run(&(toy){"u", .budget = 0}), cases[i].for_zero);
        assert_int_equal(run(&(toy){"u", .budget = 3}), cases[i].for_three);
    }
    assert_string_equal(the.error.message, "step 'status' failed on module 'u' with code 3");
}

static pln_outcome check_surroundings(void *unit, pln_call *call)
{
    const pln_runner *runner = pln_call_runner(call);
    assert_ptr_equal(pln_call_context(call), &the);
    assert_ptr_equal(pln_runner_context(runner), &the);
    assert_ptr_equal(pln_call_state(call), &the.live_steps);
    assert_ptr_equal(pln_call_data(call), &the.h);
    assert_ptr_equal(pln_call_arg(call), &the.loop1);
    assert_ptr_equal(pln_runner_position(runner, 0).unit, unit);
    assert_ptr_equal(pln_runner_position(runner, 0).step, pln_call_step(call));
    assert_true(pln_call_may_optimize(call));
    pln_call_count(call, "unheard", 1);
    return PLN_CHANGED;
}

TEST(a_bound_pass_reaches_its_state_data_argument_and_context)
{
    const pln_pass *pass = pln_find_pass(the.registry, "unbound", NULL);
    assert_ok(PLN_BIND(the.registry, pass, &the.error, .run = check_surroundings,
                       .create = create_toy, .destroy = destroy_step, .data = &the.h),
              &the.error);
    pln_builder *builder = pln_builder_new(the.registry);
    PLN_ADD(builder, pass, .arg = &the.loop1);
    load_built(builder);
    assert_int_equal(run(&the.module), PLN_CHANGED);
}

TEST(gates_are_asked_for_each_unit)
{
    the.g.gated = true;
    assert_runs("function(p@a[if=gated],group[if=gated](p@b,p@c),p@d)", PLN_UNCHANGED,
                "d(f) a(g) b(g) c(g) d(g)");
    assert_runs("function[if=gated](p)", PLN_UNCHANGED, "");
}

TEST(a_step_can_wait_for_a_change)
{
    the.f.budget = 1;
    assert_runs("function(p<shrink>@a,p@b,p@c[if-changed=a])", PLN_CHANGED,
                "a(f) b(f) c(f) a(g) b(g)");
    the.module.budget = 1;
    assert_runs("repeat<2>(group@a(p<shrink>),group(p@c[if-changed=a]))", PLN_CHANGED,
                "p(M) c(M) p(M)");
    the.loop1.budget = 1;
    assert_runs("l<shrink>,fn[if-changed=l]", PLN_CHANGED, "l(1) l(2) fn(f)");
    assert_int_equal(run(&the.module), PLN_UNCHANGED);
    assert_trace("l(1) l(2)");
}

TEST(repeats_count_and_converge)
{
    assert_runs("repeat<2>(p@a,repeat<2>(p@b))", PLN_UNCHANGED, "a(M) b(M) b(M) a(M) b(M) b(M)");
    the.module.budget = 2;
    assert_runs("until-stable<9>(p<shrink>)", PLN_CHANGED, "p(M) p(M) p(M)");
    assert_runs("until-stable<2>(p<change>)", PLN_CHANGED, "p(M) p(M)");
    the.g.budget = 1;
    assert_runs("until-stable<9>(function(p<shrink>))", PLN_CHANGED, "p(f) p(g) p(f) p(g)");
    assert_runs("repeat<5>(p<skip>)", PLN_SKIP_UNIT, "p(M)");
}

TEST(cleanup_runs_after_a_skip_a_failure_and_a_stop)
{
    assert_runs("p<skip>,p@no,p@c[cleanup],p@no", PLN_SKIP_UNIT, "p(M) c(M)");
    assert_runs("p<fail>,group(p@no,p@c[cleanup]),group[cleanup](p@d,p@e),p@no", PLN_FAILED,
                "p(M) c(M) d(M) e(M)");
    assert_runs("fn<fail>,mf@no,mf@c[cleanup]", PLN_FAILED, "fn(f) c(f) c(g)");
    assert_runs("p<fail>@first,p<fail;call=p>[cleanup],p@c[cleanup]", PLN_FAILED,
                "first(M) p(M) first(M) =3 c(M)");
    assert_error(PLN_ERROR_RUN, "(first)");

    pln_builder *builder = builder_of("p@a,p@b,p@c[cleanup]");
    pln_add_cut(builder, PLN_STOP_AFTER, "a");
    load_built(builder);
    run(&the.module);
    assert_trace("a(M) c(M)");
}

TEST(the_host_runs_one_step_or_group)
{
    pln_builder *builder = builder_of(
        "fn@a[if=gated],fn<change>@b,opt,group@both(m,function(p)),m<fail>@bad,unbound-loop");
    pln_disable(builder, "opt");
    the.config.drop_unimplemented = true;
    load_built(builder);
    assert_int_equal(pln_run_named(the.runner, "a", &the.g, NULL), PLN_UNCHANGED);
    assert_int_equal(pln_run_named(the.runner, "fn,1", &the.f, NULL), PLN_CHANGED);
    assert_int_equal(pln_run_named(the.runner, "both", &the.module, NULL), PLN_UNCHANGED);
    assert_int_equal(pln_run_named(the.runner, "opt,0", &the.f, NULL), PLN_UNCHANGED);
    assert_int_equal(pln_run_named(the.runner, "unbound-loop", &the.loop1, NULL), PLN_UNCHANGED);
    assert_trace("a(g) b(f) m(M) p(f) p(g)");

    assert_int_equal(pln_run_named(the.runner, "bad", &the.module, &the.error), PLN_FAILED);
    assert_error(PLN_ERROR_RUN, "(bad)");
    assert_int_equal(pln_run_named(the.runner, "bothh", &the.f, &the.error), PLN_FAILED);
    assert_error(PLN_ERROR_NAME, "no step 'bothh' to run; did you mean 'both'");
    assert_int_equal(pln_run_step(the.runner, NULL, &the.f, &the.error), PLN_FAILED);
    assert_error(PLN_ERROR_USAGE, "not in the runner's pipeline");
    pln_pipeline *other = built(builder_of("p"));
    assert_int_equal(pln_run_step(the.runner, pln_pipeline_step(other, 0), &the.f, NULL),
                     PLN_FAILED);
    pln_pipeline_free(other);
}

TEST(a_pass_runs_another)
{
    assert_runs("p<call=b>@a,p<change>@b[if=gated],p@c", PLN_CHANGED, "a(M) b(M) =1 c(M)");
    assert_runs("p<call=b>@a,p<change>@b[if=gated],p@c[if-changed=a]", PLN_CHANGED,
                "a(M) b(M) =1 c(M)");
    assert_runs("p<call=b>@a,p<skip>@b[if=gated],p@c", PLN_CHANGED, "a(M) b(M) =2 c(M)");
    assert_runs("p<call=b>@a,p<fail>@b,p@c", PLN_FAILED, "a(M) b(M) =3");
    assert_error(PLN_ERROR_RUN, "(b)");
    assert_runs("p<ask=hen;call=b>@a,p@b", PLN_FAILED, "a(M) =3");
    assert_run_fails("p<call=nobody>@a", PLN_ERROR_NAME, "(a) failed on module 'M': the pipeline");
    assert_run_fails("p<call=p>", PLN_ERROR_LIMIT, "more than 256");
}

TEST(each_member_of_a_cleanup_group_is_cleanup)
{
    assert_runs("fn<skip;on=f>,m,function[cleanup](p@c)", PLN_CHANGED,
                "fn(f) fn(g) m(M) c(f) c(g)");
    assert_runs("group[cleanup](p<fail>@a,p@b),p@no", PLN_FAILED, "a(M) b(M)");
}

TEST(a_step_that_is_gone_is_told_from_one_that_never_was)
{
    assert_ok(pln_register_alias(the.registry, "other", &toy_passes[1], &the.error), &the.error);
    pln_builder *builder = builder_of("opt,p<call=helper>@a,p@helper");
    pln_disable(builder, "opt");
    pln_add_cut(builder, PLN_STOP_AFTER, "a");
    load_built(builder);
    assert_int_equal(pln_run_named(the.runner, "other", &the.module, NULL), PLN_UNCHANGED);
    assert_int_equal(pln_run_named(the.runner, "helper", &the.module, NULL), PLN_UNCHANGED);
    assert_trace("");
    assert_int_equal(pln_run_named(the.runner, "opt,1", &the.module, &the.error), PLN_FAILED);
    assert_error(PLN_ERROR_NAME, "no step 'opt,1'");
    assert_int_equal(pln_run_named(the.runner, "opt,x", &the.module, NULL), PLN_FAILED);
    assert_int_equal(run(&the.module), PLN_FAILED);
    assert_error(PLN_ERROR_CUT, "'helper', which is cut; mark that step outside-cuts");
}

#define ROWS(X)                                                                                    \
    X(toy, VOID, spend, spend(unit))                                                               \
    X(toy, CHECKED, solvent, unit->budget >= 0, .optional = true, .title = "Checks, and no more")
PLN_PASS_TABLE(row_passes, ROWS);

TEST(one_row_gives_an_adaptor_and_a_descriptor)
{
    assert_ok(PLN_REGISTER_PASSES(the.registry, row_passes, &the.error), &the.error);
    assert_true(row_passes[1].optional && !row_passes[0].optional);
    the.module.budget = 1;
    assert_runs("spend,solvent", PLN_CHANGED, "");
    assert_run_fails("spend,solvent", PLN_ERROR_RUN, "step 'solvent' failed");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        WITH_FIXTURE(outcomes_add_up),
        WITH_FIXTURE(a_failure_names_the_step_the_unit_and_the_code),
        WITH_FIXTURE(adaptors_translate_results),
        WITH_FIXTURE(a_bound_pass_reaches_its_state_data_argument_and_context),
        WITH_FIXTURE(gates_are_asked_for_each_unit),
        WITH_FIXTURE(a_step_can_wait_for_a_change),
        WITH_FIXTURE(repeats_count_and_converge),
        WITH_FIXTURE(cleanup_runs_after_a_skip_a_failure_and_a_stop),
        WITH_FIXTURE(the_host_runs_one_step_or_group),
        WITH_FIXTURE(a_pass_runs_another),
        WITH_FIXTURE(each_member_of_a_cleanup_group_is_cleanup),
        WITH_FIXTURE(a_step_that_is_gone_is_told_from_one_that_never_was),
        WITH_FIXTURE(one_row_gives_an_adaptor_and_a_descriptor),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
