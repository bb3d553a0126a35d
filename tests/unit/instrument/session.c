#include "fixture.h"

typedef struct host_options {
    int level;
    pln_pipeline_options pipeline;
} host_options;

static const pln_flag host_rows[] = {
    {"O", PLN_FLAG_CHOICE, offsetof(host_options, level), "0|1", "The level", .joined = true},
};
static const pln_flag_table host_flags = {"Toy", host_rows, PLN_COUNT(host_rows)};
static const pln_point middle = {"middle", &pln_function};

static void add_passes(pln_builder *builder, void *data)
{
    const host_options *options = data;
    pln_add_text(builder, options->level == 2 ? "grow,idle" : "idle");
    pln_fire(builder, &middle);
    pln_add_text(builder, "lower");
}

static pln_builder *new_builder(const pln_registry *registry, void *data)
{
    pln_builder *builder = pln_builder_new(registry);
    pln_apply_options(builder, &((host_options *)data)->pipeline);
    add_passes(builder, data);
    return builder;
}

/* A host on the core alone, or one that makes the builder itself. */
static pln_status host(fixture *f, bool layered, const char *command)
{
    host_options options = {0};
    pln_session_config config = {PLN_SESSION_CONFIG_INIT,
                                 "Usage: toy\n",
                                 &(pln_flag_set){&host_flags, &options},
                                 1,
                                 add_passes,
                                 .reads_dumps = true,
                                 .data = &options};
    if (layered) {
        config.add_passes = NULL;
        config.options = &options.pipeline;
        config.new_builder = new_builder;
        config.build = pln_build;
    }
    pln_register_point(f->registry, &middle, NULL);
    start_afresh(f);
    return compile(f, config, command);
}

static void flags_reach_the_host_the_builder_and_the_debugger(void **state)
{
    fixture *f = *state;
    for (int layered = 0; layered < 2; layered++) {
        assert_ok(host(f, layered, "toy -O1 -passes-ep-middle=lie -opt-bisect-limit 1"), &f->error);
        assert_string_equal(f->functions[0].text, "start\ngrown\nunreported\nslow\n");
        assert_int_equal(host(f, layered, "toy -O1 -passes-ep-middle=fail -reproducer=r"),
                         PLN_ERROR_RUN);
        assert_contains(file_text(f, "r-replay.sh"),
                        "toy -O1 -passes-ep-middle=fail -start-before=fail,0");
    }
}

static void help_lists_every_flag_and_runs_nothing(void **state)
{
    static const char *const parts[] = {"Usage: toy\n\nToy", "-disable-pass", "-load-pass-plugin",
                                        "-print-changed", "-help"};
    fixture *f = *state;
    assert_ok(host(f, false, "toy --help -load-pass-plugin=missing"), &f->error);
    for (size_t i = 0; i < PLN_COUNT(parts); i++)
        assert_contains(log_text(f), parts[i]);
    assert_string_equal(f->functions[0].text, "start\n");
    assert_ok(compile(f, PLAIN_SESSION, "toy -help"), &f->error);
}

static void prints_the_pipeline_and_runs_nothing(void **state)
{
    fixture *f = *state;
    assert_ok(host(f, false, "toy -print-pipeline=list"), &f->error);
    assert_string_equal(log_text(f), "idle\nlower\n");
    assert_ok(host(f, false, "toy -print-pipeline=text"), &f->error);
    assert_string_equal(log_text(f), "function(idle,lower)\n");
    assert_ok(host(f, false, "toy -print-pipeline=json"), &f->error);
    assert_contains(log_text(f), "\"lower\"");
    assert_ok(host(f, false, "toy -print-pipeline=explain -disable-pass=idle"), &f->error);
    assert_contains(log_text(f), "-disable-pass=idle");
    assert_string_equal(f->functions[0].text, "start\n");
}

static void each_stage_of_starting_can_refuse(void **state)
{
    static const struct {
        const char *command;
        pln_status status;
        const char *part;
    } cases[] = {
        {"toy -verify-eech", PLN_ERROR_USAGE, "-verify-each"},
        {"toy -load-pass-plugin=./missing.so", PLN_ERROR_PLUGIN, "missing.so"},
        {"toy -disable-pass=lower", PLN_ERROR_EDIT, "required"},
        {"toy -aa-pipeline=size", PLN_ERROR_USAGE, "no alias analyses"},
        {"toy -passes=cgscc(function(grow))", PLN_ERROR_MISSING, "cgscc"},
        {"toy -print-after=lowr", PLN_ERROR_NAME, "'lower'"},
        {"toy -time-trace -html-report=locked", PLN_ERROR_IO, "'locked' is locked"},
        {"toy -html-report=full", PLN_ERROR_IO, "'full' is incomplete: cannot write"},
    };
    fixture *f = *state;
    for (size_t i = 0; i < PLN_COUNT(cases); i++) {
        pln_status status = host(f, false, cases[i].command);
        assert_contains(f->error.message, cases[i].part);
        assert_int_equal(status, cases[i].status);
    }
}

static void gives_the_operands_and_the_alias_chain(void **state)
{
    fixture *f = *state;
    pln_session *session;
    char line[] = "toy -passes=grow -aa-pipeline=size -html-report in.ir";
    pln_session_config config = {PLN_SESSION_CONFIG_INIT, .aa_chain = &toy_chain};
    assert_ok(start_session(f, &session, config, line), &f->error);
    const pln_pipeline *pipeline = pln_runner_pipeline(pln_session_runner(session));
    assert_ptr_equal(pln_pipeline_chain(pipeline, &toy_chain)[0], &toy_size);
    /* The input is not taken for the report's path. */
    assert_string_equal(pln_args_operands(pln_session_args(session))[0], "in.ir");
    assert_string_equal(f->files[0].path, "report.html");
    assert_ok(pln_session_finish(session, &f->error), &f->error);
}

static void needs_from_the_host_only_what_the_flags_use(void **state)
{
    fixture *f = *state;
    pln_session *session;
    char *help[] = {"toy", "-help"}, *stats[] = {"toy", "-stats"},
         *trace[] = {"toy", "-time-trace"};
    pln_session_config logged = {PLN_SESSION_CONFIG_INIT, .log = &f->log};
    pln_session_config layered = {PLN_SESSION_CONFIG_INIT, .new_builder = new_builder};
    assert_int_equal(pln_session_start(&session, f->registry, NULL, 0, help, NULL), PLN_OK);
    assert_int_equal(pln_session_finish(session, NULL), PLN_OK);
    assert_int_equal(pln_session_start(&session, NULL, NULL, 1, help, NULL), PLN_ERROR_MEMORY);
    pln_session_start(&session, f->registry, NULL, 2, help, &f->error);
    assert_contains(f->error.message, "no output");
    pln_session_start(&session, f->registry, NULL, 2, stats, &f->error);
    assert_contains(f->error.message, "needs a log sink");
    pln_session_start(&session, f->registry, &logged, 2, trace, &f->error);
    assert_contains(f->error.message, "the host opens no files");
    pln_session_start(&session, f->registry, &layered, 1, help, &f->error);
    assert_contains(f->error.message, "needs its options");
    assert_null(session);
}

static void no_output_takes_the_place_of_another_file(void **state)
{
    static const char *const commands[] = {"toy -html-report=x -time-trace=x",
                                           "toy in.ir x -html-report=x",
                                           "toy -passes-file=x -time-trace=x"};
    fixture *f = *state;
    for (size_t i = 0; i < PLN_COUNT(commands); i++) {
        assert_int_equal(compile(f, PLAIN_SESSION, commands[i]), PLN_ERROR_USAGE);
        assert_contains(f->error.message, "would write over 'x'");
        assert_string_equal(f->files[0].path, "");
    }
    assert_ok(compile(f, PLAIN_SESSION, "toy - -passes=grow -html-report=- -time-trace=-"),
              &f->error);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        WITH_FIXTURE(flags_reach_the_host_the_builder_and_the_debugger),
        WITH_FIXTURE(help_lists_every_flag_and_runs_nothing),
        WITH_FIXTURE(prints_the_pipeline_and_runs_nothing),
        WITH_FIXTURE(each_stage_of_starting_can_refuse),
        WITH_FIXTURE(gives_the_operands_and_the_alias_chain),
        WITH_FIXTURE(needs_from_the_host_only_what_the_flags_use),
        WITH_FIXTURE(no_output_takes_the_place_of_another_file),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
