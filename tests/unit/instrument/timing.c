/* -time-passes, -stats, the trace and the report's data, by a clock that only the host advances. */
#include "fixture.h"

static void counts_nested_time_once_and_leaves_out_printing(void **state)
{
    fixture *f = *state;
    pln_builder *builder = pln_builder_new(f->registry);
    pln_set_stage(builder, "early");
    pln_add_text(builder, "nest,unwritten,idle");
    pln_set_stage(builder, "late");
    pln_add_text(builder, "grow");
    f->pipeline = built(builder);
    assert_ok(run_built(f, "-time-passes -html-report"), &f->error);
    assert_string_equal(log_text(f), "*** Time ***\n"
                                     "          ms   share      runs  stage or step\n"
                                     "       8.000   25.0%            early\n"
                                     "       4.000   12.5%         2    nest\n"
                                     "       4.000   12.5%         2    idle\n"
                                     "       4.000   12.5%            late\n"
                                     "       4.000   12.5%         4    grow\n"
                                     "      20.000   62.5%            analyses\n"
                                     "      20.000   62.5%         2    size\n"
                                     "      32.000  100.0%            total\n");
}

static void times_a_run_that_took_no_time(void **state)
{
    assert_logs(*state, "seal", "-time-passes",
                "*** Time ***\n"
                "          ms   share      runs  stage or step\n"
                "       0.000    0.0%            pipeline\n"
                "       0.000    0.0%         2    seal\n"
                "       0.000    0.0%            total\n");
}

static void sums_statistics(void **state)
{
    assert_logs(*state, "idle,lower,stop,grow,delete", "-stats",
                "*** Statistics ***\n"
                "      runs   changed   skipped  step\n"
                "         2         0         0  idle\n"
                "         2         2         0  lower\n"
                "                                  lowered: 4\n"
                "                                  tuned: 2\n"
                "         2         0         0  stop\n"
                "         1         1         1  grow\n"
                "         1         0         1  delete\n");
}

#define TRACED(name, category, start, duration, arguments)                                         \
    "{\"ph\":\"X\",\"pid\":1,\"tid\":1,\"name\":\"" name "\",\"cat\":\"" category                  \
    "\",\"ts\":" #start ".000,\"dur\":" #duration ".000,\"args\":{\"unit\":" arguments "}}"

static void traces_units_steps_and_analyses(void **state)
{
    fixture *f = *state;
    f->module.now = 5;
    assert_ok(run(f, "nest,stop,grow", "-time-trace"), &f->error);
    const char *trace = file_text(f, "trace.json");
    assert_contains(trace, "{\"traceEvents\":[\n" TRACED("size", "analysis", 1000, 10000, "\"f\""));
    assert_contains(trace, TRACED("nest", "step", 0, 13000,
                                  "\"f\",\"stage\":null,\"outcome\":\"changed\"") ",\n");
    assert_contains(
        trace, TRACED("grow", "step", 27000, 0, "\"g\",\"stage\":null,\"outcome\":\"skipped\""));
    assert_contains(trace, TRACED("#1", "unit", 0, 27000, "\"#1\"") "\n]}\n");
}

static void a_trace_of_no_run_is_still_json(void **state)
{
    fixture *f = *state;
    parse(f, "grow");
    assert_ok(attach(f, "-time-trace=- -verify-each"), &f->error);
    assert_ok(detach(f), &f->error);
    assert_string_equal(log_text(f), "{\"traceEvents\":[]}\n");
}

static const char *report_data(fixture *f)
{
    const char *data = strstr(file_text(f, "report.html"), "<script id=\"data\"");
    assert_non_null(data);
    return data + 1;
}

static void the_report_holds_each_text_once_and_then_its_changes(void **state)
{
    fixture *f = *state;
    assert_ok(run(f, "idle,lie,nest,grow", "-html-report -filter-print-funcs=g"), &f->error);
    assert_contains(
        report_data(f),
        "}\n{\"node\":1,\"run\":1,\"ns\":2000000,\"owner\":\"g\",\"input\":\"start\\n\"}\n"
        "{\"node\":2,\"run\":1,\"ns\":1000000,\"owner\":\"g\","
        "\"diff\":\"@@ -1,0 +2,1 @@\\n+unreported\\n\"}\n"
        "{\"node\":4,\"run\":1,\"ns\":1000000,\"owner\":\"g\","
        "\"input\":\"start\\nunreported\\nnested\\n\",\"diff\":\"@@ -3,0 +4,1 @@\\n+grown\\n\"}\n"
        "{\"node\":3,\"run\":1,\"ns\":2000000,\"owner\":\"g\",\"input\":"
        "\"start\\nunreported\\n\",");
    assert_contains(report_data(f), "{\"analysis\":\"size\",\"ns\":20000000}\n{\"end\":true}\n");
    assert_null(strstr(report_data(f), "\"owner\":\"f\""));
}

static void users_text_cannot_end_the_reports_data(void **state)
{
    fixture *f = *state;
    f->functions[0].name = "</script>a\"b";
    assert_int_equal(compile(f, PLAIN_SESSION,
                             "toy -passes=link,a'b&$c,unroll,idle,fail,grow -disable-pass=idle "
                             "-html-report"),
                     PLN_ERROR_RUN);
    const char *data = report_data(f);
    assert_string_equal(strchr(data, '<'), "</script>\n");
    assert_contains(data, "\"owner\":\"\\u003c/script>a\\\"b\",\"part\":\"#2\"");
    assert_contains(data, "no luck\\nrm \\u003c/script>\"}\n");
    assert_contains(data, "disabled by -disable-pass=idle");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        WITH_FIXTURE(counts_nested_time_once_and_leaves_out_printing),
        WITH_FIXTURE(times_a_run_that_took_no_time),
        WITH_FIXTURE(sums_statistics),
        WITH_FIXTURE(traces_units_steps_and_analyses),
        WITH_FIXTURE(a_trace_of_no_run_is_still_json),
        WITH_FIXTURE(the_report_holds_each_text_once_and_then_its_changes),
        WITH_FIXTURE(users_text_cannot_end_the_reports_data),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
