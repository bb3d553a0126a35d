/* -opt-bisect-limit and -list-optional-steps. */
#include "fixture.h"

static void numbers_optimizations_and_skips_those_past_the_limit(void **state)
{
    fixture *f = *state;
    assert_logs(f, "grow,lower", "-opt-bisect-limit=2",
                "BISECT: running pass (1) grow on function f\n"
                "BISECT: running pass (2) an optimization in lower on function f\n"
                "BISECT: NOT running pass (3) grow on function g\n"
                "BISECT: NOT running pass (4) an optimization in lower on function g\n");
    assert_string_equal(f->functions[0].text, "start\ngrown\nfast\n");
    assert_string_equal(f->functions[1].text, "start\nslow\n");
}

static void never_skips_what_a_required_step_needs(void **state)
{
    fixture *f = *state;
    assert_logs(f, "prepare,grow,select", "-opt-bisect-limit=0 -opt-bisect-log=log", "");
    assert_string_equal(f->functions[1].text, "start\nprepared\nselected\n");
}

static void skips_a_group_as_a_whole(void **state)
{
    fixture *f = *state;
    assert_logs(f, "lie,group(grow,grow)", "-opt-bisect-limit=1",
                "BISECT: running pass (1) group on function f\n"
                "BISECT: NOT running pass (2) group on function g\n");
    assert_string_equal(f->functions[0].text, "start\nunreported\ngrown\ngrown\n");
    assert_logs(f, "lie,group@late(grow),group(idle)", "-opt-bisect-limit=4",
                "BISECT: running pass (1) late on function f\n"
                "BISECT: running pass (2) group,1 on function f\n"
                "BISECT: running pass (3) late on function g\n"
                "BISECT: running pass (4) group,1 on function g\n");
}

static void compilations_share_a_log(void **state)
{
    fixture *f = *state;
    assert_logs(f, "grow", "-opt-bisect-log=log", "");
    parse(f, "idle");
    assert_ok(run_built(f, "-opt-bisect-log=log -opt-bisect-limit=-1"), &f->error);
    assert_string_equal(log_text(f), "");
    assert_string_equal(file_text(f, "log"), "BISECT: running pass (1) grow on function f\n"
                                             "BISECT: running pass (2) grow on function g\n"
                                             "BISECT: running pass (1) idle on function f\n"
                                             "BISECT: running pass (2) idle on function g\n");
}

static void refuses_a_limit_below_minus_one(void **state)
{
    assert_fails(*state, "grow", "-opt-bisect-limit=-2", PLN_ERROR_USAGE, "-1 or more, not -2");
}

static void lists_optional_steps_as_edits_count_them(void **state)
{
    fixture *f = *state;
    assert_ok(compile(f, PLAIN_SESSION,
                      "toy -passes=grow,lower,unwritten,grow,idle[wraps-previous] "
                      "-disable-pass=grow,0 -insert-before=lower:grow -list-optional-steps"),
              &f->error);
    assert_string_equal(log_text(f), "grow,2\ngrow,1\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        WITH_FIXTURE(numbers_optimizations_and_skips_those_past_the_limit),
        WITH_FIXTURE(never_skips_what_a_required_step_needs),
        WITH_FIXTURE(skips_a_group_as_a_whole),
        WITH_FIXTURE(compilations_share_a_log),
        WITH_FIXTURE(refuses_a_limit_below_minus_one),
        WITH_FIXTURE(lists_optional_steps_as_edits_count_them),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
