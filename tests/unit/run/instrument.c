/* The instrumentation interface. */
#include "host.h"

/* A client's data is its mark in the trace. */
static void trace_event(const char *what, const pln_event *event, const char *mark)
{
    TRACE("%s%s:%s/%s", mark ? mark : "", what,
          event->analysis ? event->analysis->name : short_name(event->step),
          pln_runner_unit_name(event->runner, event->kind, event->unit));
}

#define LISTENER(name, ...)                                                                        \
    static pln_status name(const pln_event *event, void *data, pln_error *error)                   \
    {                                                                                              \
        char what[64];                                                                             \
        (void)error;                                                                               \
        snprintf(what, sizeof what, __VA_ARGS__);                                                  \
        trace_event(what, event, data);                                                            \
        return PLN_OK;                                                                             \
    }

/* clang-format off */
LISTENER(on_begin, "<%zu%s", event->depth, event->by_name ? "n" : "")
LISTENER(on_end, ">%d", (int)event->outcome)
LISTENER(on_skipped, "skipped%d", (int)event->reason)
LISTENER(on_failed, "failed%d", event->error->status == PLN_ERROR_RUN)
LISTENER(on_invalidated, "%s", "lost")
LISTENER(on_counted, "%s=%ld", event->counter, event->amount)
/* clang-format on */

#define ATTACH(...) assert_ok(PLN_ATTACH(the.runner, &the.error, __VA_ARGS__), &the.error)

TEST(clients_nest_around_a_pass)
{
    load("p<change>");
    ATTACH(.before = on_begin, .after = on_end, .data = "A");
    ATTACH(.before = on_begin, .after = on_end, .data = "B");
    ATTACH(.data = "deaf");
    assert_int_equal(run(&the.module), PLN_CHANGED);
    assert_trace("A<0:p/M B<0:p/M p(M) B>1:p/M A>1:p/M");
}

TEST(units_are_entered_and_left)
{
    load("fn<skip;on=f>");
    ATTACH(.enter_unit = on_begin, .leave_unit = on_end);
    run(&the.module);
    assert_trace(
        "<0:-/M <1:function/f fn(f) >2:function/f <1:function/g fn(g) >0:function/g >1:-/M");
    pln_run_named(the.runner, "fn", &the.g, NULL);
    assert_trace("<0n:-/g fn(g) >0:-/g");
}

TEST(analyses_and_steps_run_by_name_nest_inside_their_pass)
{
    load("p<ask=any;call=b>@a,p<ask=any;change>@b[if=gated]");
    ATTACH(.before = on_begin, .after = on_end, .before_analysis = on_begin,
           .after_analysis = on_end, .invalidated = on_invalidated);
    run(&the.module);
    assert_trace("<0:a/M a(M) <1:any/M +any(M) >0:any/M <1n:b/M b(M) lost:any/ -any(M) >1:b/M =1 "
                 ">1:a/M");
}

TEST(skips_come_with_their_reason)
{
    load("p@a[if=gated],group@b[if-changed=a](p),p<fail>,p@c,p<fail>@d[cleanup]");
    ATTACH(.skipped = on_skipped, .failed = on_failed, .after = on_end);
    assert_int_equal(run(&the.module), PLN_FAILED);
    assert_trace("skipped1:a/M skipped2:b/M p(M) failed1:p/M >3:p/M skipped4:c/M d(M) >3:d/M");
}

TEST(a_deleted_unit_is_not_shown)
{
    load("m<delete>");
    ATTACH(.after = on_end);
    assert_int_equal(run(&the.module), PLN_SKIP_UNIT);
    assert_trace("m(M) >2:m/");
}

static bool within_limit(const pln_event *event, void *limit)
{
    trace_event(event->asked_by_pass ? "may" : "ask", event, NULL);
    return --*(int *)limit >= 0;
}

static pln_outcome optimize_if_allowed(void *unit, pln_call *call)
{
    (void)unit;
    if (pln_call_may_optimize(call))
        pln_call_count(call, "folded", 2);
    return PLN_UNCHANGED;
}

TEST(only_what_is_safe_to_skip_is_offered)
{
    static const pln_pass isel = {"isel", .run = optimize_if_allowed};
    add_pass(&isel);
    load("opt,makes,wants,group@g[optional](p@a,opt@b),isel,p<call=g>");
    int limit = 0;
    ATTACH(.should_run = within_limit, .data = &limit);
    ATTACH(.skipped = on_skipped, .counted = on_counted);
    run(&the.module);
    assert_trace("ask:opt/M skipped3:opt/M makes(M) wants(M) ask:g/M skipped3:g/M may:isel/M "
                 "p(M) a(M) b(M) =0");
    limit = 3;
    run(&the.module);
    assert_trace("ask:opt/M opt(M) makes(M) wants(M) ask:g/M a(M) b(M) may:isel/M folded=2:isel/M "
                 "p(M) a(M) b(M) =0");
}

static pln_status object(const pln_event *event, void *data, pln_error *error)
{
    (void)data;
    return pln_error_set(error, PLN_ERROR_IO, "no room at depth %zu", event->depth);
}

TEST(a_client_fails_the_run)
{
    const char *text = "p@a,p@b,p@c[cleanup]";
    load(text);
    ATTACH(.after = object);
    assert_int_equal(run(&the.module), PLN_FAILED);
    assert_trace("a(M) c(M)");
    assert_error(PLN_ERROR_IO, "step 'p' (a) failed on module 'M': no room at depth 0");

    load(text);
    ATTACH(.before = object, .after = on_end, .failed = object);
    assert_int_equal(run(&the.module), PLN_FAILED);
    assert_trace(">3:a/M c(M) >3:c/M");

    load(text);
    ATTACH(.enter_unit = object);
    assert_int_equal(pln_run_named(the.runner, "a", &the.module, &the.error), PLN_FAILED);
    assert_error(PLN_ERROR_IO, "the run failed on module 'M'");
    assert_trace("");
}

static void trace_data(void *data)
{
    TRACE("%s", (char *)data);
}

TEST(clients_hear_of_a_reset_and_of_the_end)
{
    load("p<jump>");
    ATTACH(.reset = trace_data, .data = "reset");
    ATTACH(.destroy = trace_data, .data = "destroy");
    if (!setjmp(the.escape))
        run(&the.module);
    assert_int_equal(PLN_ATTACH(the.runner, NULL, .after = on_end), PLN_ERROR_USAGE);
    pln_runner_reset(the.runner);
    pln_runner_free(the.runner);
    the.runner = NULL;
    assert_trace("p(M) reset destroy");
}

TEST(a_dependent_is_skipped_with_its_step_and_a_wrapper_is_not)
{
    load("opt,p@w[wraps-previous],p@d[dependent],makes@m[dependent],wants,p@a,p@b[dependent]");
    int limit = 0;
    ATTACH(.should_run = within_limit, .data = &limit);
    run(&the.module);
    assert_trace("ask:opt/M w(M) m(M) wants(M) a(M) b(M)");
    limit = 1;
    run(&the.module);
    assert_trace("ask:opt/M opt(M) w(M) d(M) m(M) wants(M) a(M) b(M)");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        WITH_FIXTURE(clients_nest_around_a_pass),
        WITH_FIXTURE(units_are_entered_and_left),
        WITH_FIXTURE(analyses_and_steps_run_by_name_nest_inside_their_pass),
        WITH_FIXTURE(skips_come_with_their_reason),
        WITH_FIXTURE(a_deleted_unit_is_not_shown),
        WITH_FIXTURE(only_what_is_safe_to_skip_is_offered),
        WITH_FIXTURE(a_client_fails_the_run),
        WITH_FIXTURE(clients_hear_of_a_reset_and_of_the_end),
        WITH_FIXTURE(a_dependent_is_skipped_with_its_step_and_a_wrapper_is_not),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
