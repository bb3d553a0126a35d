/* -print-* and -verify-each. */
#include "fixture.h"

static void prints_around_the_chosen_steps(void **state)
{
    assert_logs(*state, "grow,idle", "-print-before=grow -print-after=idle -filter-print-funcs=g",
                "*** IR Dump Before grow on function g ***\nstart\n"
                "*** IR Dump After idle on function g ***\nstart\ngrown\n");
}

static void assert_chooses(fixture *f, const char *refs, const char *steps)
{
    char flags[128], found[128] = "";
    (void)snprintf(flags, sizeof flags, "-filter-print-funcs=f -print-after=%s", refs);
    assert_ok(run(f, "grow,grow@late,group@tail(idle,grow@late),lie@lie", flags), &f->error);
    for (const char *at = log_text(f); (at = strstr(at, "After ")); at++)
        strncat(found, at + 5, 1 + strcspn(at + 6, " "));
    assert_string_equal(found + 1, steps);
}

static void takes_instances_labels_aliases_and_groups(void **state)
{
    assert_chooses(*state, "grow", "grow,0 grow,1 grow,2");
    assert_chooses(*state, "grow,1", "grow,1");
    assert_chooses(*state, "enlarge,2", "grow,2");
    assert_chooses(*state, "late,1,lie,grow,0", "grow,0 grow,2 lie");
    assert_chooses(*state, "tail", "idle grow,2");
    assert_chooses(*state, "idle -print-after lie", "idle lie");
}

static void takes_the_name_of_a_substituted_slot(void **state)
{
    fixture *f = *state;
    assert_ok(compile(f, PLAIN_SESSION,
                      "toy -passes=grow@first,grow -substitute-pass=grow,0:idle "
                      "-print-before=grow,0,grow,1 -filter-print-funcs=f"),
              &f->error);
    assert_string_equal(log_text(f), "*** IR Dump Before idle on function f ***\nstart\n"
                                     "*** IR Dump Before grow,1 on function f ***\nstart\n");
}

static void refuses_what_names_no_step(void **state)
{
    const char *passes = "grow,grow@late";
    fixture *f = *state;
    assert_fails(f, passes, "-print-after=grwo", PLN_ERROR_NAME,
                 "-print-after: unknown pass or label 'grwo'; did you mean 'grow'");
    assert_fails(f, passes, "-print-before=grow,lat", PLN_ERROR_NAME, "did you mean 'late'");
    assert_fails(f, passes, "-print-before=idle", PLN_ERROR_NAME, "'idle' is not in this pipeline");
    assert_fails(f, passes, "-print-after=grow,2", PLN_ERROR_NAME, "of 'grow' is grow,1");
    assert_fails(f, passes, "-print-after=grow,1x", PLN_ERROR_NAME, "label '1x'");
    assert_fails(f, passes, "-print-after=grow,", PLN_ERROR_NAME, "name is missing");
    assert_fails(f, passes, "-print-after=grow,99999999999", PLN_ERROR_NAME, "decimal digits");
    assert_int_equal(compile(f, PLAIN_SESSION,
                             "toy -passes=grow,idle@gone -disable-pass=idle -print-after=gone"),
                     PLN_ERROR_NAME);
    assert_contains(f->error.message, "'gone' is not in this pipeline");
}

static void prints_every_kind_of_unit(void **state)
{
    fixture *f = *state;
    f->module.count = 1;
    parse(f, "link,unroll");
    assert_ok(run_built(f, "-print-before-all -print-after-all"), &f->error);
    assert_string_equal(log_text(f),
                        "*** IR Dump Before link on module #1 (the host cannot print it) ***\n"
                        "*** IR Dump After link on module #1 (the host cannot print it) ***\n"
                        "*** IR Dump Before unroll on loop #2 in function f ***\nrolled\n"
                        "*** IR Dump After unroll on loop #2 in function f ***\nunrolled\n");
}

static void shows_changes_whatever_the_pass_says(void **state)
{
    fixture *f = *state;
    assert_logs(f, "idle,lie,seal,link", "-print-changed -filter-print-funcs=f,",
                "*** IR Changed By lie on function f ***\n@@ -1,1 +1,2 @@\n start\n+unreported\n");
    assert_int_equal(f->module.prints, 4); /* the input, and once after each step */
    assert_logs(f, "idle,unseal,seal", "-print-changed=full -filter-print-funcs=f",
                "*** IR Dump After unseal on function f ***\nstart\nopen!\n"
                "*** IR Dump After seal on function f ***\nstart\nopen.\n");
}

static void blames_no_step_for_what_happened_between_its_groups(void **state)
{
    assert_logs(*state, "idle,link,idle,unroll,idle", "-print-changed -filter-print-funcs=g",
                "*** IR Changed By unroll on loop #3 in function g ***\n"
                "@@ -1,1 +1,1 @@\n-rolled\n+unrolled\n");
}

static void does_not_print_a_failed_or_deleted_unit(void **state)
{
    fixture *f = *state;
    assert_logs(f, "delete,grow", "-print-after-all -print-changed -filter-print-funcs=g",
                "*** IR Dump After delete on function g (deleted) ***\n");
    assert_fails(f, "fail", "-print-after-all -filter-print-funcs=g", PLN_ERROR_RUN, "no luck");
    assert_string_equal(log_text(f), "*** IR Dump After fail on function g (failed) ***\n");
}

static void keeps_a_name_on_its_line(void **state)
{
    fixture *f = *state;
    f->functions[0].name = "a\n\033[2Jb";
    f->functions[1].name = "";
    parse(f, "idle");
    assert_ok(run_built(f, "-print-after-all"), &f->error);
    assert_string_equal(log_text(f),
                        "*** IR Dump After idle on function a\\x0a\\x1b[2Jb ***\nstart\n"
                        "*** IR Dump After idle on function #2 ***\nstart\n");
}

static void says_why_a_flag_did_nothing(void **state)
{
    assert_logs(*state, "link", "-print-before=link -filter-print-funcs=h -verify-each",
                "note: -filter-print-funcs met no unit named 'h'\n"
                "note: nothing was printed, since no chosen step ran on a chosen unit\n"
                "note: -verify-each met no unit that the host can verify\n");
    assert_logs(*state, "grow", "-filter-print-funcs=f",
                "note: -filter-print-funcs has no dump or report to narrow\n");
    assert_logs(*state, "link", "-print-changed",
                "note: -print-changed met no unit that the host can print\n");
}

static void verifying_names_the_first_step_that_broke_the_ir(void **state)
{
    fixture *f = *state;
    assert_fails(f, "grow,spoil,spoil,grow", "-verify-each", PLN_ERROR_RUN,
                 "on function 'f': -verify-each: the IR is invalid after spoil,0: a stray mark");
    assert_string_equal(f->functions[0].text, "start\ngrown\nspoilt!\n");
}

static void verifying_does_not_blame_a_step_for_its_input(void **state)
{
    fixture *f = *state;
    toy_append(&f->functions[1], "!");
    parse(f, "grow");
    assert_int_equal(run_built(f, "-verify-each"), PLN_ERROR_RUN);
    assert_contains(f->error.message, "'g': -verify-each: the IR is invalid already before grow");
    assert_string_equal(f->functions[1].text, "start\n!\n");
}

static void verifying_respects_ir_that_is_invalid_on_purpose(void **state)
{
    assert_logs(*state, "unseal,idle,seal,grow", "-verify-each", "");
    assert_logs(*state, "unseal,link,idle,seal", "-verify-each", "");
    assert_fails(*state, "unseal,grow,seal", "-verify-each", PLN_ERROR_RUN, "after grow");
    assert_fails(*state, "unseal,seal,spoil", "-verify-each", PLN_ERROR_RUN, "after spoil");
}

static void verifying_excuses_a_step_in_the_middle_of_another(void **state)
{
    fixture *f = *state;
    assert_fails(f, "unseal,nest,grow", "-verify-each", PLN_ERROR_RUN, "after nest");
}

static void does_not_look_at_what_cleanup_may_have_freed(void **state)
{
    fixture *f = *state;
    assert_logs(f, "idle,spoil[cleanup],group[cleanup](idle)",
                "-print-before=spoil,group -print-after=spoil -print-changed -verify-each "
                "-filter-print-funcs=f",
                "*** IR Dump Before spoil on function f ***\nstart\n"
                "*** IR Dump After spoil on function f (cleanup) ***\n"
                "*** IR Dump Before idle,1 on function f (cleanup) ***\n");
    assert_int_equal(f->module.prints, 2);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        WITH_FIXTURE(prints_around_the_chosen_steps),
        WITH_FIXTURE(takes_instances_labels_aliases_and_groups),
        WITH_FIXTURE(takes_the_name_of_a_substituted_slot),
        WITH_FIXTURE(refuses_what_names_no_step),
        WITH_FIXTURE(prints_every_kind_of_unit),
        WITH_FIXTURE(shows_changes_whatever_the_pass_says),
        WITH_FIXTURE(blames_no_step_for_what_happened_between_its_groups),
        WITH_FIXTURE(does_not_print_a_failed_or_deleted_unit),
        WITH_FIXTURE(keeps_a_name_on_its_line),
        WITH_FIXTURE(says_why_a_flag_did_nothing),
        WITH_FIXTURE(verifying_names_the_first_step_that_broke_the_ir),
        WITH_FIXTURE(verifying_does_not_blame_a_step_for_its_input),
        WITH_FIXTURE(verifying_respects_ir_that_is_invalid_on_purpose),
        WITH_FIXTURE(verifying_excuses_a_step_in_the_middle_of_another),
        WITH_FIXTURE(does_not_look_at_what_cleanup_may_have_freed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
