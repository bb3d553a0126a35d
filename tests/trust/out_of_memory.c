/* Each allocation of an operation fails in turn, once and then for good. The operation must report
   that or give its usual result, must work when tried again, and must leak nothing. */
#include "support/test.h"
#include "trust/host.h"

#include <passline/session.h>
#include <passline/targets.h>

#define RICH_TEXT                                                                                  \
    "link, default, cgscc(function(grow<by=5;note=\"a,b\">@again[if=always])), "                   \
    "function(require<domtree>, ssa, until-stable<3>(halve), invalidate<all>, "                    \
    "         grow@last, note<x>[if-changed=last], unroll, skip-odd, grow, tidy)"

typedef struct fixture {
    allocation_counts counts;
    pln_allocator allocator;
    pln_registry *registry;
    pln_pipeline *pipeline;
    pln_runner *runner;
    host_module module;
    pln_sink *result; /* in memory that never runs out */
    pln_error error;
} fixture;

typedef pln_status operation_fn(fixture *f);

/* What the fixture has before allocations start to fail; each has those before it. */
typedef enum readiness { NOTHING, EMPTY_REGISTRY, REGISTRY, PIPELINE, RUNNER } readiness;

typedef struct trial {
    operation_fn *operation;
    readiness needs;
    bool with_targets;
} trial;

/* ---- Registering ---- */

static pln_status new_registry(fixture *f)
{
    f->registry = pln_registry_new(&f->allocator);
    return f->registry ? PLN_OK : pln_error_no_memory(&f->error);
}

static pln_status describe_registry(fixture *f, pln_status status)
{
    /* Describing allocates too, and registering twice would be an error. */
    size_t fail_at = f->counts.fail_at;
    f->counts.fail_at = 0;
    if (status == PLN_OK)
        assert_ok(pln_print_registry(f->registry, f->result, &f->error), &f->error);
    f->counts.fail_at = fail_at;
    return status;
}

static pln_status register_host(fixture *f)
{
    return describe_registry(f,
                             pln_register_atomically(f->registry, host_register, NULL, &f->error));
}

static pln_status register_targets(fixture *f)
{
    return describe_registry(f, pln_register_targets(f->registry, &f->error));
}

static pln_status load_plugin(fixture *f)
{
    return describe_registry(f, pln_load_plugin(f->registry, PLUGIN_PATH, &f->error));
}

/* ---- Building ---- */

static pln_status describe(fixture *f, pln_pipeline *pipeline)
{
    if (!pipeline)
        return f->error.status;
    pln_status status = pln_print(pipeline, PLN_FORMAT_TEXT, f->result, &f->error);
    pln_pipeline_free(pipeline);
    return status;
}

static void add_note(pln_builder *builder, const pln_step *step, void *data)
{
    (void)data;
    PLN_ADD(builder, &host_passes[7], .params = pln_keep_quoted(builder, pln_step_name(step)));
}

static void add_note_after_ssa(pln_builder *builder, const pln_step *step, void *data)
{
    if (pln_step_answers_to(step, "ssa"))
        add_note(builder, step, data);
}

static bool veto_unroll(const pln_step *step, void *data)
{
    (void)data;
    return !pln_step_answers_to(step, "unroll");
}

static pln_status build_with_edits(fixture *f)
{
    static const pln_wrapper wrapper = {add_note, add_note};
    pln_builder *builder = pln_builder_new(f->registry);
    pln_set_wrapper(builder, &wrapper);
    pln_on_before_add(builder, veto_unroll, NULL);
    pln_on_after_add(builder, add_note_after_ssa, NULL);
    pln_set_chain(builder, &host_chain, "basic-aa");
    pln_extend_with_text(builder, "late", "repeat<2>(grow)");
    pln_mark_uncuttable(builder, 2, "no reason");
    pln_attach(builder, f, f);
    pln_add_text(builder, RICH_TEXT);
    for (int i = 0; i < 40; i++) {
        const char *label = pln_keep(builder, "use-%d", i);
        PLN_ADD(builder, &host_passes[0], .label = label, .params = "fast");
        PLN_EDIT(builder, (pln_action)(i % 5), label, .text = i % 5 % 3 ? NULL : "note<edit>",
                 .slot.pass = i % 5 == 4 ? &host_passes[4] : NULL);
    }
    pln_insert_after(builder, "enlarge,1", &host_passes[8]);
    pln_add_cut(builder, PLN_START_AFTER, "link");
    pln_add_cut(builder, PLN_STOP_BEFORE, "use-35");
    return describe(f, pln_build(builder, &f->error));
}

static pln_status parse(fixture *f)
{
    return describe(f, pln_parse(f->registry, RICH_TEXT, &f->error));
}

static pln_status parse_unknown_names(fixture *f)
{
    pln_builder *builder = pln_builder_new(f->registry);
    pln_accept_any_name(builder);
    for (int i = 0; i < 40; i++)
        pln_add_text(builder, pln_keep(builder, "outer%d<a<b>>(inner%d)", i, i));
    pln_disable(builder, "inner7");
    return describe(f, pln_build(builder, &f->error));
}

static pln_status read_text_file(fixture *f)
{
    pln_builder *builder = pln_builder_new(f->registry);
    pln_replace_with_file(builder, TEXT_PATH);
    return describe(f, pln_build(builder, &f->error));
}

/* A refusal is the result, unless it is for want of memory. */
static pln_status explain_refusals(fixture *f)
{
    static const char *const lines[] = {"-insert-after=grow:halve -insert-after=halve:grow",
                                        "-stop-after=grow,9", "-insert-after=lower:halve",
                                        "-disable-pass=grwo", "-passes-ep-lat=grow"};
    for (size_t i = 0; i < PLN_COUNT(lines); i++) {
        pln_pipeline_options options = {0};
        pln_flag_set sets[] = {{&pln_edit_flags, &options}, {&pln_source_flags, &options}};
        pln_args *args = pln_parse_arg_string(&f->allocator, sets, 2, lines[i], &f->error);
        if (args) {
            pln_builder *builder = pln_builder_new(f->registry);
            pln_apply_options(builder, &options);
            pln_add_text(builder, "default");
            assert_null(pln_build(builder, &f->error));
        }
        pln_args_free(args);
        if (f->error.status == PLN_ERROR_MEMORY)
            return PLN_ERROR_MEMORY;
        pln_printf(f->result, "%d\n", f->error.status);
    }
    return PLN_OK;
}

static pln_status build_for_targets(fixture *f)
{
    static const char *const lines[] = {
        "-O3 -verify-machineinstrs -print-machineinstrs -debugify-check-and-strip-all-safe",
        "-fs-profile-file='a b' -enable-fs-discriminator -regalloc=basic -disable-copyprop",
        "-mtriple=aarch64-apple-macosx -O0 -stop-after=prologepilog -start-before=irtranslator",
        "-mtriple=powerpc64-ibm-aix -enable-ipra -passes-ep-pre-emit=machine-cp",
        "-mtriple=riscv64 -passes=codegen<O1> -insert-after=machine-cse:machine-sink"};
    pln_status status = PLN_OK;
    for (size_t i = 0; i < PLN_COUNT(lines) && status == PLN_OK; i++) {
        pln_codegen_options options = {PLN_CODEGEN_OPTIONS_INIT};
        pln_flag_set sets[] = {PLN_CODEGEN_FLAG_SETS(&options), {&pln_target_flags, &options}};
        pln_args *args =
            pln_parse_arg_string(&f->allocator, sets, PLN_COUNT(sets), lines[i], &f->error);
        status = describe(f, args ? pln_target_pipeline(f->registry, &options, &f->error) : NULL);
        pln_args_free(args);
    }
    return status;
}

/* ---- Printing ---- */

static pln_status print_everything(fixture *f)
{
    pln_buffer text = {&f->allocator};
    pln_sink sink = pln_buffer_sink(&text);
    pln_pipeline *other = pln_parse(f->registry, "default, link", &f->error);
    pln_status status = other ? pln_diff(f->pipeline, other, &sink, &f->error) : f->error.status;
    for (pln_format format = PLN_FORMAT_TREE; format <= PLN_FORMAT_COLOUR_TREE && !status; format++)
        status = pln_print(f->pipeline, format, &sink, &f->error);
    if (status == PLN_OK)
        status = pln_explain(f->pipeline, NULL, &sink, &f->error);
    if (status == PLN_OK)
        status = pln_print_registry(f->registry, &sink, &f->error);
    pln_puts(f->result, pln_buffer_text(&text));
    pln_pipeline_free(other);
    pln_buffer_free(&text);
    return status;
}

/* ---- Running ---- */

static pln_status new_runner(fixture *f)
{
    pln_runner_config config = host_runner_config(&f->module);
    f->runner = pln_runner_new(f->pipeline, &config, &f->error);
    return f->runner ? PLN_OK : f->error.status;
}

static pln_status run_on(fixture *f, pln_runner *runner, size_t function_count)
{
    host_module_init(&f->module, function_count);
    if (pln_run(runner, &f->module, &f->error) == PLN_FAILED)
        return f->error.status;
    pln_runner_type(runner, &pln_module)->print(&f->module, f->result, NULL);
    return PLN_OK;
}

static pln_status run(fixture *f)
{
    return run_on(f, f->runner, HOST_FUNCTIONS);
}

static pln_status open_result(void *data, const char *path, bool append, pln_sink *sink,
                              pln_error *error)
{
    (void)append;
    (void)error;
    *sink = *((fixture *)data)->result;
    pln_puts(sink, path);
    return PLN_OK;
}

static pln_status close_result(void *data, pln_sink *sink)
{
    (void)data;
    return sink->status;
}

static void add_rich_text(pln_builder *builder, void *data)
{
    (void)data;
    pln_add_text(builder, RICH_TEXT);
}

typedef pln_status runner_fn(fixture *f, pln_runner *runner);

static pln_status run_briefly(fixture *f, pln_runner *runner)
{
    return run_on(f, runner, 2);
}

static pln_status jump_out(const pln_event *event, void *data, pln_error *error)
{
    (void)event;
    (void)error;
    longjmp(*(jmp_buf *)data, 1);
}

/* The debugger hears that the first pass begins, and never that it ends. */
static pln_status run_and_jump_out(fixture *f, pln_runner *runner)
{
    jmp_buf landing;
    if (setjmp(landing))
        return PLN_OK;
    if (PLN_ATTACH(runner, &f->error, .before = jump_out, .data = &landing))
        return f->error.status;
    return run_briefly(f, runner);
}

static pln_status run_session(fixture *f, char **arguments, int count, runner_fn *use)
{
    pln_runner_config runner = host_runner_config(&f->module);
    pln_files files = {open_result, close_result, f};
    pln_session_config config = {PLN_SESSION_CONFIG_INIT, .add_passes = add_rich_text,
                                 .aa_chain = &host_chain, .runner = &runner,
                                 .out = f->result,        .log = f->result,
                                 .files = &files};
    pln_session *session;
    pln_status status =
        pln_session_start(&session, f->registry, &config, count, arguments, &f->error);
    if (status == PLN_OK)
        status = use(f, pln_session_runner(session));
    if (status != PLN_OK && status != PLN_ERROR_RUN) {
        pln_session_finish(session, NULL);
        return status;
    }
    return pln_session_finish(session, &f->error);
}

static pln_status dump_and_bisect(fixture *f)
{
    char *arguments[] = {"cc",           "-print-before=grow,halve", "-print-changed",
                         "-verify-each", "-opt-bisect-limit=9",      "-filter-print-funcs=f1",
                         "-stats",       "-aa-pipeline=basic-aa",    "-list-optional-steps=list"};
    return run_session(f, arguments, (int)PLN_COUNT(arguments), run_briefly);
}

static pln_status write_reproducer(fixture *f)
{
    char *arguments[] = {"cc", "-insert-after=last:fail", "-reproducer=crash"};
    return run_session(f, arguments, (int)PLN_COUNT(arguments), run_briefly);
}

static pln_status abandon_a_pass(fixture *f)
{
    char *arguments[] = {"cc", "-reproducer=crash"};
    pln_status status = run_session(f, arguments, (int)PLN_COUNT(arguments), run_and_jump_out);
    if (status == PLN_OK)
        assert_contains(pln_buffer_text(f->result->data), "did not return");
    return status;
}

static uint64_t stopped_clock(void *data)
{
    (void)data;
    return 0;
}

static pln_status write_reports(fixture *f)
{
    pln_files files = {open_result, close_result, f};
    pln_debug_options options = {PLN_DEBUG_OPTIONS_INIT, .time_passes = true, .time_trace = "trace",
                                 .html_report = "report"};
    pln_debug_config config = {PLN_DEBUG_CONFIG_INIT, f->result, &files, stopped_clock};
    pln_status status = new_runner(f);
    pln_debugger *debugger =
        status ? NULL : pln_debugger_new(f->pipeline, &options, &config, &f->error);
    status = debugger ? pln_debugger_attach(debugger, f->runner, &f->error) : f->error.status;
    if (status == PLN_OK)
        status = run_on(f, f->runner, 3);
    if (debugger && status != PLN_OK)
        pln_debugger_finish(debugger, NULL);
    else if (debugger)
        status = pln_debugger_finish(debugger, &f->error);
    pln_runner_free(f->runner);
    f->runner = NULL;
    return status;
}

/* ---- The trials ---- */

/* The linker sends the library's and the counting allocator's calls of malloc here. */
static volatile size_t malloc_calls;

void *__real_malloc(size_t size);

void *__wrap_malloc(size_t size)
{
    malloc_calls++;
    return __real_malloc(size);
}

static void *allocate_uncounted(void *data, size_t size)
{
    (void)data;
    return __real_malloc(size);
}

static void release_uncounted(void *data, void *memory)
{
    (void)data;
    free(memory);
}

static void prepare(fixture *f, const trial *t)
{
    f->allocator = counting_allocator(&f->counts);
    if (t->needs >= EMPTY_REGISTRY)
        assert_ok(new_registry(f), &f->error);
    if (t->needs >= REGISTRY)
        assert_ok(t->with_targets ? pln_register_targets(f->registry, &f->error)
                                  : host_register(f->registry, NULL, &f->error),
                  &f->error);
    if (t->needs >= PIPELINE && !(f->pipeline = pln_parse(f->registry, RICH_TEXT, &f->error)))
        fail_msg("%s", f->error.message);
    if (t->needs >= RUNNER)
        assert_ok(new_runner(f), &f->error);
}

/* Fails the operation's allocation number `nth`, or none for 0. Returns how many it asked for. */
static size_t attempt(const trial *t, size_t nth, bool keep_failing, pln_buffer *result)
{
    pln_sink sink = pln_buffer_sink(result);
    fixture f = {.result = &sink};
    malloc_calls = 0;
    prepare(&f, t);
    size_t before = f.counts.calls;
    f.counts.fail_at = nth ? before + nth : 0;
    f.counts.keep_failing = keep_failing;
    pln_status status = t->operation(&f);
    size_t asked = f.counts.calls - before;
    if (status != PLN_OK) {
        if (status != PLN_ERROR_MEMORY || f.error.status != status || nth == 0)
            fail_msg("allocation %zu gives status %d: %s", nth, status, f.error.message);
        assert_contains(f.error.message, "memory");
        f.counts.fail_at = 0;
        pln_buffer_clear(result);
        sink = pln_buffer_sink(result);
        assert_ok(t->operation(&f), &f.error);
    }
    pln_runner_free(f.runner);
    pln_pipeline_free(f.pipeline);
    pln_registry_free(f.registry);
    if (f.counts.live != 0)
        fail_msg("allocation %zu leaks %zu blocks", nth, f.counts.live);
    if (nth == 0 && malloc_calls != f.counts.calls)
        fail_msg("some memory does not come from the caller's allocator");
    return asked;
}

static void fail_each_allocation(void **state)
{
    static const pln_allocator uncounted = {allocate_uncounted, release_uncounted};
    pln_buffer usual = {&uncounted}, result = {&uncounted};
    size_t count = attempt(*state, 0, false, &usual);
    assert_true(count > 0);
    for (size_t i = 0; i < 2 * count; i++) {
        pln_buffer_clear(&result);
        attempt(*state, 1 + i / 2, i % 2, &result);
        if (strcmp(pln_buffer_text(&usual), pln_buffer_text(&result)) != 0)
            fail_msg("allocation %zu changes the result, and no error says so", 1 + i / 2);
    }
    pln_buffer_free(&usual);
    pln_buffer_free(&result);
}

/* clang-format off */
#define TRIAL(operation, ...)                                                                      \
    {#operation, fail_each_allocation, .initial_state = &(trial){operation, __VA_ARGS__}}
/* clang-format on */

int main(void)
{
    const struct CMUnitTest tests[] = {
        TRIAL(new_registry, NOTHING),
        TRIAL(register_host, EMPTY_REGISTRY),
        TRIAL(register_targets, EMPTY_REGISTRY),
        TRIAL(load_plugin, REGISTRY),
        TRIAL(build_with_edits, REGISTRY),
        TRIAL(parse, REGISTRY),
        TRIAL(parse_unknown_names, EMPTY_REGISTRY),
        TRIAL(read_text_file, REGISTRY),
        TRIAL(explain_refusals, REGISTRY),
        TRIAL(build_for_targets, REGISTRY, .with_targets = true),
        TRIAL(print_everything, PIPELINE),
        TRIAL(new_runner, PIPELINE),
        TRIAL(run, RUNNER),
        TRIAL(dump_and_bisect, REGISTRY),
        TRIAL(write_reproducer, REGISTRY),
        TRIAL(abandon_a_pass, REGISTRY),
        TRIAL(write_reports, PIPELINE),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
