#include "fixture.h"

static const char *replay_command(fixture *f, const char *command)
{
    start_afresh(f);
    assert_int_equal(compile(f, PLAIN_SESSION, command), PLN_ERROR_RUN);
    const char *line = strstr(file_text(f, "r-replay.sh"), "\nexec ");
    assert_non_null(line);
    return line + strlen("\nexec ");
}

static void keeps_the_pipeline_the_unit_and_the_command(void **state)
{
    fixture *f = *state;
    replay_command(f, "./toy -passes=grow,fail -reproducer=r -stats=0 -verify-each in.ir");
    assert_string_equal(file_text(f, "r-before.ir"), "start\ngrown\n");
    assert_contains(file_text(f, "r-pipeline.txt"), "grow,\n");
    assert_string_equal(
        file_text(f, "r-replay.sh"),
        "#!/bin/sh\n# Run this from the same folder, to see again: step 'fail' failed on function "
        "'g' with code 7: no luck\\x0arm </script>\n"
        "exec ./toy -passes=grow,fail -verify-each -start-before=fail,0 \"$@\" -- r-before.ir\n");
    assert_string_equal(log_text(f), "note: to replay the failure, run: sh r-replay.sh\n");
}

static void replaces_the_start_and_keeps_the_stop(void **state)
{
    assert_string_equal(
        replay_command(*state, "toy -passes=fail,a'b&$c,fail,idle -start-after=fail -reproducer=r "
                               "-stop-before=idle -stop-after="),
        "toy -passes='fail,a'\\''b&$c,fail,idle' -stop-before=idle -stop-after='' "
        "-start-before=fail,1 \"$@\" -- r-before.ir\n");
}

static void starts_at_the_step_that_broke_the_ir(void **state)
{
    fixture *f = *state;
    assert_contains(replay_command(f, "toy -passes=idle[outside-cuts],idle[cleanup],grow,spoil "
                                      "-verify-each -reproducer=r"),
                    " -start-before=spoil,0 ");
    assert_string_equal(file_text(f, "r-before.ir"), "start\ngrown\n");
}

static void the_replay_fails_as_the_run_did(void **state)
{
    fixture *f = *state;
    assert_contains(replay_command(f, "toy -passes=grow,fail[if-changed=grow] -reproducer=r"),
                    " -start-before=fail,0 ");
    start_afresh(f);
    assert_int_equal(
        compile(f, PLAIN_SESSION, "toy -passes=grow,fail[if-changed=grow] -start-before=fail,0"),
        PLN_ERROR_RUN);
    assert_contains(f->error.message, "step 'fail' failed on function 'g' with code 7");
}

static void replays_all_where_no_run_can_start(void **state)
{
    static const char *const flags[] = {
        "-passes=repeat<2>(grow,fail)",
        "-passes=grow,fail[outside-cuts]",
        "-passes=fail -insert-before=fail:grow",
        "-passes=grow,fail -opt-bisect-limit=1",
        "-passes=fail-in-loop",
        "-passes=nest,fail@x -substitute-pass=x:fail@grow -start-before=nest",
    };
    fixture *f = *state;
    for (size_t i = 0; i < PLN_COUNT(flags); i++) {
        char command[160];
        (void)snprintf(command, sizeof command, "toy -reproducer=r %s in.ir $x", flags[i]);
        assert_contains(replay_command(f, command), " \"$@\" -- in.ir '$x'\n");
        assert_contains(file_text(f, "r-replay.sh"), "this is the whole compilation");
    }
}

static void keeps_the_first_failure_only(void **state)
{
    fixture *f = *state;
    parse(f, "fail");
    assert_ok(attach(f, "-reproducer"), &f->error);
    for (int round = 0; round < 2; round++)
        assert_int_equal(pln_run(f->runner, &f->module, NULL), PLN_FAILED);
    assert_ok(detach(f), &f->error);
    assert_string_equal(file_text(f, "reproducer-before.ir"), "start\n");
    assert_string_equal(log_text(f),
                        "note: the unit before the failure is in reproducer-before.ir\n");
}

static void writes_nothing_for_a_good_run(void **state)
{
    fixture *f = *state;
    assert_logs(f, "grow", "-reproducer", "");
    assert_string_equal(f->files[0].path, "");
}

static void lists_a_pipeline_that_has_no_text(void **state)
{
    fixture *f = *state;
    pln_builder *builder = pln_builder_new(f->registry);
    PLN_ADD(builder, pln_find_pass(f->registry, "fail", NULL), .arg = f);
    f->pipeline = built(builder);
    assert_int_equal(run_built(f, "-reproducer=-"), PLN_ERROR_RUN);
    assert_contains(log_text(f), "# Only a list of names, since ");
    assert_contains(log_text(f), "\nfail\nstart\n");
}

static void jump_out_of_a_run(fixture *f)
{
    if (!setjmp(f->module.escape)) {
        pln_run(f->runner, &f->module, NULL);
        fail_msg("the pass returned");
    }
}

static void a_step_that_never_returns_is_a_failure(void **state)
{
    fixture *f = *state;
    for (int resets = 0; resets < 2; resets++) {
        start_afresh(f);
        parse(f, "grow,jump");
        assert_ok(attach(f, "-reproducer=r -html-report=h"), &f->error);
        jump_out_of_a_run(f);
        if (resets) {
            pln_runner_reset(f->runner);
            f->module.count = 1;
            assert_int_equal(pln_run(f->runner, &f->module, NULL), PLN_CHANGED);
        }
        assert_ok(detach(f), &f->error);
        assert_string_equal(file_text(f, "r-before.ir"), "start\ngrown\n");
        assert_contains(file_text(f, "h"), "{\"failure\":\"jump on function g did not return\"}");
    }
}

static void a_failure_outside_any_pass_has_no_unit(void **state)
{
    fixture *f = *state;
    parse(f, "require<size>");
    assert_ok(attach(f, "-reproducer=r"), &f->error);
    pln_instrument client = pln_debugger_instrument(f->debugger);
    pln_error cause = {PLN_ERROR_RUN, .message = "no functions"};
    assert_ok(client.failed(&(pln_event){.error = &cause}, client.data, &f->error), &f->error);
    assert_ok(detach(f), &f->error);
    assert_contains(file_text(f, "r-pipeline.txt"), "require<size>");
    assert_string_equal(file_text(f, "r-before.ir"), "");
}

static void says_when_it_cannot_be_written(void **state)
{
    assert_fails(*state, "fail", "-reproducer=locked", PLN_ERROR_IO,
                 "'locked-pipeline.txt' is locked");
}

static void replays_all_unless_the_host_reads_its_dumps(void **state)
{
    fixture *f = *state;
    assert_int_equal(compile(f, (pln_session_config){PLN_SESSION_CONFIG_INIT},
                             "toy -passes=grow,fail -reproducer=r in.ir"),
                     PLN_ERROR_RUN);
    assert_contains(file_text(f, "r-replay.sh"), "\nexec toy -passes=grow,fail \"$@\" -- in.ir\n");
    assert_string_equal(file_text(f, "r-before.ir"), "start\ngrown\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        WITH_FIXTURE(keeps_the_pipeline_the_unit_and_the_command),
        WITH_FIXTURE(replaces_the_start_and_keeps_the_stop),
        WITH_FIXTURE(starts_at_the_step_that_broke_the_ir),
        WITH_FIXTURE(the_replay_fails_as_the_run_did),
        WITH_FIXTURE(replays_all_where_no_run_can_start),
        WITH_FIXTURE(keeps_the_first_failure_only),
        WITH_FIXTURE(writes_nothing_for_a_good_run),
        WITH_FIXTURE(lists_a_pipeline_that_has_no_text),
        WITH_FIXTURE(a_step_that_never_returns_is_a_failure),
        WITH_FIXTURE(a_failure_outside_any_pass_has_no_unit),
        WITH_FIXTURE(says_when_it_cannot_be_written),
        WITH_FIXTURE(replays_all_unless_the_host_reads_its_dumps),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
