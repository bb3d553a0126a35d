/* The debugger's life, its files and its memory. */
#include "fixture.h"

#define EVERY_OUTPUT                                                                               \
    "-print-before=grow,1 -print-after-all -print-changed -verify-each -time-passes -stats "       \
    "-time-trace -html-report -opt-bisect-limit=-1 -list-optional-steps -reproducer "

static void attaches_nothing_unless_asked(void **state)
{
    fixture *f = *state;
    parse(f, "grow");
    assert_ok(attach(f, ""), &f->error);
    assert_null(pln_debugger_instrument(f->debugger).before);
    assert_int_equal(pln_run(f->runner, &f->module, NULL), PLN_CHANGED);
    assert_ok(detach(f), &f->error);
    assert_string_equal(log_text(f), "");
}

static void every_flag_turns_it_on(void **state)
{
    (void)state;
    assert_false(pln_debug_wanted(NULL));
    for (size_t i = 0; i < pln_debug_flags.count; i++) {
        const pln_flag *flag = &pln_debug_flags.flags[i];
        pln_debug_options options = {PLN_DEBUG_OPTIONS_INIT};
        assert_false(pln_debug_wanted(&options));
        char line[64];
        (void)snprintf(line, sizeof line, "-%s=%s", flag->name, flag->bare ? "" : "1");
        pln_args *args =
            pln_parse_arg_string(NULL, &(pln_flag_set){&pln_debug_flags, &options}, 1, line, NULL);
        assert_true(args && pln_debug_wanted(&options));
        pln_args_free(args);
    }
}

static void watches_one_runner_of_its_pipeline(void **state)
{
    fixture *f = *state;
    parse(f, "grow");
    assert_ok(attach(f, "-stats"), &f->error);
    assert_int_equal(pln_debugger_attach(f->debugger, f->runner, NULL), PLN_ERROR_USAGE);
    pln_pipeline *other = pln_parse(f->registry, "idle", NULL);
    pln_debugger *stranger = pln_debugger_new(other, NULL, NULL, NULL);
    assert_int_equal(pln_debugger_attach(stranger, f->runner, NULL), PLN_ERROR_USAGE);
    assert_int_equal(pln_debugger_finish(stranger, NULL), PLN_OK);
    pln_pipeline_free(other);
    assert_ok(detach(f), &f->error);
}

static void send_events_by_hand(fixture *f, size_t type_size)
{
    parse(f, "grow");
    pln_debug_options options = {PLN_DEBUG_OPTIONS_INIT, .print_changed = PLN_CHANGES_IN_FULL};
    pln_debug_config config = {PLN_DEBUG_CONFIG_INIT, &f->log, .context = &f->module,
                               PLN_UNIT_TYPES(toy_types)};
    config.type_size = type_size;
    pln_debugger *debugger = pln_debugger_new(f->pipeline, &options, &config, NULL);
    pln_instrument client = pln_debugger_instrument(debugger);
    pln_event module = {.kind = &pln_module, .unit = &f->module};
    pln_event function = {.step = pln_pipeline_step(f->pipeline, 0),
                          .kind = &pln_machine_function,
                          .unit = &f->functions[1]};
    assert_null(client.should_run);
    client.enter_unit(&module, client.data, NULL);
    client.enter_unit(&function, client.data, NULL);
    client.before(&function, client.data, NULL);
    toy_append(&f->functions[1], "by another");
    client.after(&function, client.data, NULL);
    client.leave_unit(&function, client.data, NULL);
    client.leave_unit(&module, client.data, NULL);
    assert_ok(pln_debugger_finish(debugger, &f->error), &f->error);
    assert_string_equal(log_text(f),
                        "*** IR Dump After grow on machine-function g ***\nstart\nby another\n");
    pln_pipeline_free(f->pipeline);
}

static void takes_events_from_another_pass_manager(void **state)
{
    send_events_by_hand(*state, sizeof(pln_unit_type));
}

static void a_type_size_of_zero_is_the_default(void **state)
{
    send_events_by_hand(*state, 0);
}

static void a_failed_log_is_an_error_at_the_end(void **state)
{
    fixture *f = *state;
    f->log.status = PLN_ERROR_IO;
    parse(f, "grow");
    assert_int_equal(run_built(f, "-print-after-all"), PLN_ERROR_IO);
    assert_string_equal(f->functions[1].text, "start\ngrown\n");
}

static void write_stdio_file(const char *path, bool append, const char *text)
{
    pln_sink sink;
    assert_int_equal(pln_stdio_files.open(NULL, path, append, &sink, NULL), PLN_OK);
    pln_puts(&sink, text);
    assert_int_equal(pln_stdio_files.close(NULL, &sink), PLN_OK);
}

static void stdio_files_replace_append_and_refuse(void **state)
{
    fixture *f = *state;
    const char *path = "instrument-debugger.tmp";
    write_stdio_file(path, false, "lost\n");
    write_stdio_file(path, false, "one\n");
    write_stdio_file(path, true, "two\n");
    assert_ok(pln_buffer_read_file(&f->log_text, path, 100, &f->error), &f->error);
    assert_int_equal(remove(path), 0);
    assert_string_equal(log_text(f), "one\ntwo\n");
    pln_sink sink;
    assert_int_equal(pln_stdio_files.open(NULL, "no/such/folder", false, &sink, &f->error),
                     PLN_ERROR_IO);
    assert_contains(f->error.message, "cannot write 'no/such/folder': ");
}

static void every_allocation_may_fail(void **state)
{
    fixture *f = *state;
    const size_t live = f->counts.live;
    for (int persistent = 0; persistent < 2; persistent++) {
        f->counts.keep_failing = persistent;
        for (size_t at = 1;; at++) {
            start_afresh(f);
            f->counts.calls = 0;
            f->counts.fail_at = at;
            pln_status status = compile(f, PLAIN_SESSION,
                                        "toy -passes=link,grow,nest,unroll,lower,fail,grow "
                                        "-filter-print-funcs=g " EVERY_OUTPUT);
            assert_int_equal(f->counts.live, live);
            assert_int_equal(f->open_files, 0);
            assert_int_equal(status, f->counts.calls < at ? PLN_ERROR_RUN : PLN_ERROR_MEMORY);
            if (f->counts.calls < at)
                break;
            assert_contains(f->error.message, "out of memory");
        }
    }
    assert_contains(file_text(f, "reproducer-replay.sh"), "-start-before=fail,0");
}

static pln_status count_bytes(void *data, const char *bytes, size_t size)
{
    (void)bytes;
    *(size_t *)data += size;
    return PLN_OK;
}

static void work_is_linear_and_keeps_nothing_of_a_unit(void **state)
{
    fixture *f = *state;
    size_t asked[2], kept[2], written[2] = {0}, counts[] = {10000, 100000};
    toy_function *functions = malloc(counts[1] * sizeof *functions);
    for (size_t round = 0; round < 2; round++) {
        for (size_t i = 0; i < counts[round]; i++)
            functions[i] = toy_function_named("f");
        f->module = (toy_module){functions, counts[round]};
        f->log = (pln_sink){count_bytes, &written[round]};
        f->counts.bytes = 0;
        parse(f, "grow,lower");
        assert_ok(attach(f, "-verify-each -stats -time-trace=- -html-report=- -opt-bisect-log"),
                  &f->error);
        assert_int_equal(pln_run(f->runner, &f->module, NULL), PLN_CHANGED);
        kept[round] = f->counts.live;
        assert_ok(detach(f), &f->error);
        assert_int_equal(f->module.prints, 3 * counts[round]);
        asked[round] = f->counts.bytes;
    }
    free(functions);
    assert_int_equal(kept[1], kept[0]);
    assert_true(asked[1] <= 10 * asked[0]);
    assert_true(written[1] < 11 * written[0]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        WITH_FIXTURE(attaches_nothing_unless_asked),
        WITH_FIXTURE(every_flag_turns_it_on),
        WITH_FIXTURE(watches_one_runner_of_its_pipeline),
        WITH_FIXTURE(takes_events_from_another_pass_manager),
        WITH_FIXTURE(a_type_size_of_zero_is_the_default),
        WITH_FIXTURE(a_failed_log_is_an_error_at_the_end),
        WITH_FIXTURE(stdio_files_replace_append_and_refuse),
        WITH_FIXTURE(every_allocation_may_fail),
        WITH_FIXTURE(work_is_linear_and_keeps_nothing_of_a_unit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
