/* Each feature on a large input and on a tenth of it, in time and in memory. */
#include "bench.h"

#include <stdlib.h>

enum { PASSES = 100000, EDITS = 10000, UNITS = 100000 };

/* ---- Pipelines of N distinct passes ---- */

typedef struct many_passes {
    size_t count;
    char (*names)[32];
    pln_pass *passes;
    pln_order (*orders)[2];
    pln_registry *registry;
    pln_pipeline *pipeline, *edited;
    pln_buffer text;
} many_passes;

static pln_outcome change(void *unit, pln_call *call)
{
    (void)call;
    ++*(size_t *)unit;
    return PLN_CHANGED;
}

static pln_status discard(void *data, const char *bytes, size_t size)
{
    (void)data, (void)bytes, (void)size;
    return PLN_OK;
}

static pln_registry *registry_of(const pln_pass *passes, size_t count)
{
    pln_error error;
    pln_registry *registry = bench_registry();
    bench_check(!pln_register_pass_array(registry, passes, count, sizeof *passes, &error), &error);
    return registry;
}

static pln_builder *add_all(const many_passes *m)
{
    pln_builder *builder = pln_builder_new(m->registry);
    for (size_t i = 0; i < m->count; i++)
        pln_add(builder, &m->passes[i]);
    return builder;
}

/* Each sort of edit in turn, at every tenth pass. */
static pln_pipeline *build_edited(const many_passes *m)
{
    pln_builder *builder = add_all(m);
    for (size_t i = 0; i < m->count; i += PASSES / EDITS) {
        static const pln_action actions[] = {PLN_DISABLE, PLN_SUBSTITUTE, PLN_INSERT_AFTER};
        const pln_action action = actions[i % PLN_COUNT(actions)];
        PLN_EDIT(builder, action, m->names[i],
                 .slot.pass = action == PLN_DISABLE ? NULL : &m->passes[i + 1]);
    }
    return bench_build(builder);
}

static many_passes *new_passes(size_t count, bool constrained)
{
    many_passes *m = bench_zeroed(1, sizeof *m);
    m->count = count;
    m->names = bench_zeroed(count, sizeof *m->names);
    m->passes = bench_zeroed(count, sizeof *m->passes);
    m->orders = bench_zeroed(count, sizeof *m->orders);
    for (size_t i = 0; i < count; i++) {
        snprintf(m->names[i], sizeof m->names[i], "pass-%06zu", i);
        pln_pass *pass = &m->passes[i];
        *pass = (pln_pass){m->names[i], .optional = true, .run = change};
        if (!constrained)
            continue;
        pass->provides = (pln_properties)1 << i % 48;
        if (i == 0)
            continue;
        pass->needs = pass[-1].provides;
        pass->order = m->orders[i];
        m->orders[i][0] = (pln_order){PLN_AFTER, &m->passes[i / 2]};
    }
    m->registry = registry_of(m->passes, count);
    m->pipeline = bench_build(add_all(m));
    return m;
}

static void *start_passes(const void *count)
{
    pln_error error;
    many_passes *m = new_passes(*(const size_t *)count, false);
    m->edited = build_edited(m);
    pln_sink sink = pln_buffer_sink(&m->text);
    bench_check(!pln_print(m->pipeline, PLN_FORMAT_TEXT, &sink, &error), &error);
    return m;
}

static void *start_constrained_passes(const void *count)
{
    return new_passes(*(const size_t *)count, true);
}

static void stop_passes(void *state)
{
    many_passes *m = state;
    pln_buffer_free(&m->text);
    pln_pipeline_free(m->edited);
    pln_pipeline_free(m->pipeline);
    pln_registry_free(m->registry);
    free(m->orders);
    free(m->passes);
    free(m->names);
    free(m);
}

static void register_passes(void *state)
{
    const many_passes *m = state;
    pln_registry_free(registry_of(m->passes, m->count));
}

static void build_passes(void *state)
{
    pln_pipeline_free(bench_build(add_all(state)));
}

static void edit_passes(void *state)
{
    pln_pipeline_free(build_edited(state));
}

static void parse_passes(void *state)
{
    const many_passes *m = state;
    pln_builder *builder = pln_builder_new(m->registry);
    pln_add_text(builder, pln_buffer_text(&m->text));
    pln_pipeline_free(bench_build(builder));
}

static void print_passes(void *state)
{
    const many_passes *m = state;
    pln_error error;
    pln_sink sink = {discard};
    for (pln_format format = PLN_FORMAT_TREE; format <= PLN_FORMAT_JSON; format++)
        bench_check(!pln_print(m->edited, format, &sink, &error), &error);
    bench_check(!pln_explain(m->edited, NULL, &sink, &error), &error);
}

static void diff_passes(void *state)
{
    const many_passes *m = state;
    pln_error error;
    pln_sink sink = {discard};
    bench_check(!pln_diff(m->pipeline, m->edited, &sink, &error), &error);
}

static void run_passes(void *state)
{
    pln_error error;
    size_t unit = 0;
    pln_runner *runner = pln_runner_new(((many_passes *)state)->pipeline, NULL, &error);
    bench_check(runner && pln_run(runner, &unit, &error) != PLN_FAILED, &error);
    pln_runner_free(runner);
}

/* ---- Modules of N functions, each of which calls the next ---- */

typedef struct many_units {
    size_t count, *functions;
    pln_registry *registry;
    char name[24];
} many_units;

static void *compute(void *unit, pln_call *call, void *needed)
{
    return needed ? pln_analyze(call, needed) : unit;
}

static const pln_analysis graph = {"graph", &pln_module, .compute = compute};
static const pln_analysis tree = {"tree", &pln_function, .compute = compute,
                                  .data = (void *)&graph};
static const pln_analysis nest = {"nest", &pln_function, .compute = compute, .data = (void *)&tree};

static pln_outcome analyze(void *unit, pln_call *call)
{
    return pln_analyze(call, &nest) ? change(unit, call) : PLN_FAILED;
}

static const pln_pass unit_passes[] = {
    {"change", &pln_function, .run = change},
    {"analyze", &pln_function, .run = analyze, .preserves = PLN_PRESERVES(&graph, &tree)},
};

static void each_function(void *module, pln_call *call)
{
    const many_units *m = module;
    for (size_t i = 0; i < m->count && pln_visit(call, &m->functions[i]);)
        i++;
}

static void each_callee(void *function, pln_call *call)
{
    const many_units *m = pln_call_context(call);
    if (function != &m->functions[m->count - 1])
        pln_visit(call, (size_t *)function + 1);
}

static const char *name_function(void *function, void *context)
{
    many_units *m = context;
    snprintf(m->name, sizeof m->name, "f%06td", (size_t *)function - m->functions);
    return m->name;
}

static void print_function(void *function, pln_sink *sink, void *context)
{
    pln_printf(sink, "func %s\n  return %zu\n", name_function(function, context),
               *(size_t *)function);
}

static void *start_units(const void *count)
{
    many_units *m = bench_zeroed(1, sizeof *m);
    m->count = *(const size_t *)count;
    m->functions = bench_zeroed(m->count, sizeof *m->functions);
    m->registry = registry_of(unit_passes, PLN_COUNT(unit_passes));
    return m;
}

static void stop_units(void *state)
{
    many_units *m = state;
    pln_registry_free(m->registry);
    free(m->functions);
    free(m);
}

static pln_status open_nothing(void *data, const char *path, bool append, pln_sink *sink,
                               pln_error *error)
{
    (void)data, (void)path, (void)append, (void)error;
    *sink = (pln_sink){discard};
    return PLN_OK;
}

static pln_status close_nothing(void *data, pln_sink *sink)
{
    (void)data;
    return sink->status;
}

/* From a new runner, so that the memory that it gathers is counted. */
static void run_units_with(many_units *m, const char *text, pln_debug_options options)
{
    static const pln_unit_type types[] = {
        {&pln_cgscc, pln_each_scc},
        {&pln_function, each_function, pln_each_in_scc, name_function, print_function},
    };
    static const pln_files files = {open_nothing, close_nothing};
    pln_error error;
    pln_sink log = {discard};
    const pln_debug_config config = {PLN_DEBUG_CONFIG_INIT, .log = &log, .files = &files};
    pln_pipeline *pipeline = pln_parse(m->registry, text, &error);
    pln_runner *runner = PLN_RUNNER_NEW(pipeline, &error, .context = m, PLN_UNIT_TYPES(types),
                                        .callees = each_callee);
    pln_debugger *debugger = runner ? pln_debugger_new(pipeline, &options, &config, &error) : NULL;
    bench_check(debugger && !pln_debugger_attach(debugger, runner, &error) &&
                    pln_run(runner, m, &error) != PLN_FAILED &&
                    !pln_debugger_finish(debugger, &error),
                &error);
    pln_runner_free(runner);
    pln_pipeline_free(pipeline);
}

static void run_units(void *state)
{
    run_units_with(state, "change,change,change,change", (pln_debug_options){0});
}

static void run_sccs(void *state)
{
    run_units_with(state, "cgscc(function(change))", (pln_debug_options){0});
}

static void run_analyses(void *state)
{
    run_units_with(state, "analyze,analyze", (pln_debug_options){0});
}

static void run_instrumented(void *state)
{
    run_units_with(state, "analyze,change",
                   (pln_debug_options){.time_passes = true,
                                       .time_trace = "trace",
                                       .print_changed = PLN_CHANGES_AS_DIFFS});
}

static void run_reported(void *state)
{
    run_units_with(state, "analyze,change", (pln_debug_options){.html_report = "report"});
}

static const bench_side registering = {start_passes, register_passes, stop_passes};
static const bench_side building = {start_passes, build_passes, stop_passes};
static const bench_side editing = {start_passes, edit_passes, stop_passes};
static const bench_side checking = {start_constrained_passes, build_passes, stop_passes};
static const bench_side parsing = {start_passes, parse_passes, stop_passes};
static const bench_side printing = {start_passes, print_passes, stop_passes};
static const bench_side diffing = {start_passes, diff_passes, stop_passes};
static const bench_side running_passes = {start_passes, run_passes, stop_passes};
static const bench_side running_units = {start_units, run_units, stop_units};
static const bench_side running_sccs = {start_units, run_sccs, stop_units};
static const bench_side analyzing = {start_units, run_analyses, stop_units};
static const bench_side instrumenting = {start_units, run_instrumented, stop_units};
static const bench_side reporting = {start_units, run_reported, stop_units};

/* clang-format off */
#define SCALING_ROWS(name, side, size)                                                             \
    {"scale-" name, &(side), &(side), size, .scaling = true},                                      \
    {"scale-" name "-bytes", &(side), &(side), size, .scaling = true, .measure = BENCH_PEAK_BYTES}
/* clang-format on */

const bench_row bench_scaling_rows[] = {
    SCALING_ROWS("register", registering, PASSES),
    SCALING_ROWS("build", building, PASSES),
    SCALING_ROWS("edit", editing, PASSES),
    SCALING_ROWS("check", checking, PASSES),
    SCALING_ROWS("parse", parsing, PASSES),
    SCALING_ROWS("print", printing, PASSES),
    SCALING_ROWS("diff", diffing, PASSES),
    SCALING_ROWS("run-passes", running_passes, PASSES),
    SCALING_ROWS("run-units", running_units, UNITS),
    SCALING_ROWS("run-sccs", running_sccs, UNITS),
    SCALING_ROWS("analyses", analyzing, UNITS),
    SCALING_ROWS("instrument", instrumenting, UNITS),
    SCALING_ROWS("report", reporting, UNITS),
    {0},
};
