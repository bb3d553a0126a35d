/* A toy host whose passes do as their parameters say, and write what they did into a trace. */
#ifndef TESTS_UNIT_RUN_HOST_H
#define TESTS_UNIT_RUN_HOST_H

#include "support/test.h"

/* A module, a function or a loop. */
typedef struct toy {
    const char *name;
    struct toy *inner[8], *callees[4]; /* NULL is a gap */
    int budget;                        /* how often `shrink` can change it */
    bool gated;
} toy;

typedef struct host {
    allocation_counts counts;
    pln_registry *registry;
    pln_pipeline *pipeline;
    pln_runner *runner;
    pln_runner_config config;
    pln_error error;
    pln_buffer trace;
    jmp_buf escape;
    int live_steps, live_results;
    toy module, f, g, h, loop1, loop2; /* the module holds f and g; f holds the loops */
} host;

static host the;

#define TRACE(...)                                                                                 \
    do {                                                                                           \
        char traced[128];                                                                          \
        snprintf(traced, sizeof traced, __VA_ARGS__);                                              \
        pln_sink sink = pln_buffer_sink(&the.trace);                                               \
        pln_printf(&sink, "%s%s", the.trace.size ? " " : "", traced);                              \
    } while (0)

static inline const char *toy_name(void *unit, void *context)
{
    (void)context;
    return ((toy *)unit)->name;
}

static inline const char *scc_name(void *unit, void *context)
{
    static char name[16];
    const pln_scc *scc = unit;
    (void)context;
    memset(name, 0, sizeof name);
    size_t length = 0;
    for (const char *letter = "fgh"; *letter; letter++)
        for (size_t i = 0; i < scc->count; i++)
            if (scc->functions[i] && ((toy *)scc->functions[i])->name[0] == *letter)
                name[length++] = *letter;
    name[length] = scc->recursive ? '*' : '\0';
    return name;
}

static inline void each_inner(void *parent, pln_call *call)
{
    toy *outer = parent;
    for (size_t i = 0; i < PLN_COUNT(outer->inner) && pln_visit(call, outer->inner[i]);)
        i++;
}

static inline void each_callee(void *function, pln_call *call)
{
    toy *caller = function;
    for (size_t i = 0; i < PLN_COUNT(caller->callees); i++)
        pln_visit(call, caller->callees[i]);
}

static const pln_unit_type toy_types[] = {
    {&pln_function, each_inner, pln_each_in_scc, toy_name},
    {&pln_module, .name = toy_name},
    {&pln_cgscc, pln_each_scc, .name = scc_name},
    {&pln_loop, each_inner, .name = toy_name},
    {&pln_machine_function, pln_same_unit},
};

static inline const char *short_name(const pln_step *step)
{
    if (!step)
        return "-";
    return pln_step_label(step) ? pln_step_label(step) : pln_step_name(step);
}

/* ---- Analyses: each result is a copy of "name(unit)" ---- */

static inline void *compute_toy(void *unit, pln_call *call, void *needed)
{
    pln_runner *runner = pln_call_runner(call);
    const pln_registry *registry = pln_pipeline_registry(pln_runner_pipeline(runner));
    if (needed && !pln_analyze(call, pln_find(registry, PLN_ANALYSES, needed, NULL)))
        return NULL;
    char *result = malloc(32);
    snprintf(result, 32, "%s(%s)", pln_runner_position(runner, 0).analysis->name,
             pln_runner_unit_name(runner, pln_call_kind(call), unit));
    TRACE("+%s", result);
    the.live_results++;
    return result;
}

static inline void destroy_toy(void *result, void *data)
{
    (void)data;
    TRACE("-%s", (char *)result);
    the.live_results--;
    free(result);
}

#define TOY_ANALYSIS(name, kind, needed)                                                           \
    {                                                                                              \
        name, kind, NULL, compute_toy, destroy_toy, needed                                         \
    }

static const pln_analysis dom = TOY_ANALYSIS("dom", &pln_function, NULL);
static const pln_analysis nest = TOY_ANALYSIS("nest", &pln_function, "dom");
static const pln_analysis globals = TOY_ANALYSIS("globals", &pln_module, NULL);
static const pln_analysis escapes = TOY_ANALYSIS("escapes", &pln_function, "globals");
static const pln_analysis trips = TOY_ANALYSIS("trips", &pln_loop, "nest");
static const pln_analysis any = TOY_ANALYSIS("any", NULL, NULL);
static const pln_analysis hen = TOY_ANALYSIS("hen", NULL, "egg");
static const pln_analysis egg = TOY_ANALYSIS("egg", NULL, "hen");

/* ---- Passes ---- */

static const pln_param toy_params[] = {
    {"change"},
    {"shrink"},
    {"on", PLN_PARAM_TEXT}, /* the next four apply to this unit alone */
    {"skip"},
    {"fail"},
    {"jump"},
    {"delete"},
    {"call", PLN_PARAM_TEXT},
    {"ask", PLN_PARAM_TEXT},
    {"unconstructible"},
    {0},
};

static inline pln_outcome run_toy(void *unit, pln_call *call)
{
    pln_runner *runner = pln_call_runner(call);
    const char *params = pln_step_params(pln_call_step(call));
    const pln_kind *kind = pln_call_kind(call);
    const char *name = kind == &pln_cgscc ? scc_name(unit, NULL) : toy_name(unit, NULL);
    char word[32];
    TRACE("%s(%s)", short_name(pln_call_step(call)), name);
    if (pln_param_text(params, "ask", word, sizeof word) > 0)
        pln_analyze(call, pln_find(the.registry, PLN_ANALYSES, word, NULL));
    if (pln_param_text(params, "call", word, sizeof word) > 0)
        TRACE("=%d", (int)pln_run_named(runner, word, unit, NULL));
    if (pln_param_text(params, "on", word, sizeof word) < 0 || strcmp(word, name) == 0) {
        if (pln_param_flag(params, "jump", false))
            longjmp(the.escape, 1);
        if (pln_param_flag(params, "fail", false))
            return pln_call_fail(call, 7, "no %s", "luck");
        if (pln_param_flag(params, "skip", false))
            return PLN_SKIP_UNIT;
        if (pln_param_flag(params, "delete", false))
            pln_call_forget(call, kind, unit);
    }
    if (pln_param_flag(params, "shrink", false))
        return ((toy *)unit)->budget-- > 0 ? PLN_CHANGED : PLN_UNCHANGED;
    return pln_param_flag(params, "change", false) ? PLN_CHANGED : PLN_UNCHANGED;
}

static inline pln_status create_toy(const pln_step *step, void *data, void **state,
                                    pln_error *error)
{
    (void)data;
    if (pln_param_flag(pln_step_params(step), "unconstructible", false))
        return pln_error_set(error, PLN_ERROR_PARAM, "out of parts");
    *state = &the.live_steps;
    the.live_steps++;
    return PLN_OK;
}

static inline void destroy_step(void *state, void *data)
{
    (void)data;
    --*(int *)state;
}

#define TOY .params = toy_params, .run = run_toy, .create = create_toy, .destroy = destroy_step

static const pln_pass toy_passes[] = {
    {"p", TOY},
    {"opt", TOY, .optional = true},
    {"m", &pln_module, TOY},
    {"scc", &pln_cgscc, TOY},
    {"fn", &pln_function, TOY},
    {"l", &pln_loop, TOY},
    {"mf", &pln_machine_function, TOY},
    {"keeps", TOY, .preserves = PLN_PRESERVES(&dom, &escapes, &trips)},
    {"keeps-all", TOY, .preserves_all = true},
    {"makes", TOY, .optional = true, .provides = 1},
    {"wants", TOY, .needs = 1},
    {"unbound"},
    {"unbound-too"},
    {"unbound-loop", &pln_loop, .optional = true},
    {"unbound-maker", .optional = true, .provides = 1},
};

static inline bool is_gated(void *unit, void *data)
{
    (void)data;
    return ((toy *)unit)->gated;
}

static const pln_gate gated = {"gated", is_gated};

/* ---- The fixture ---- */

static inline int set_up(void **state)
{
    (void)state;
    the = (host){
        .config = {PLN_RUNNER_CONFIG_INIT, .context = &the, PLN_UNIT_TYPES(toy_types),
                   .callees = each_callee},
        .module = {"M", {&the.f, &the.g}},
        .f = {"f", {&the.loop1, &the.loop2}},
        .g = {"g"},
        .h = {"h"},
        .loop1 = {"1"},
        .loop2 = {"2"},
    };
    const pln_allocator allocator = counting_allocator(&the.counts);
    the.registry = pln_registry_new(&allocator);
    assert_ok(PLN_REGISTER_PASSES(the.registry, toy_passes, &the.error), &the.error);
    assert_ok(pln_register_gate(the.registry, &gated, &the.error), &the.error);
    const pln_analysis *analyses[] = {&dom, &nest, &globals, &escapes, &trips, &any, &hen, &egg};
    for (size_t i = 0; i < PLN_COUNT(analyses); i++)
        assert_ok(pln_register_analysis(the.registry, analyses[i], &the.error), &the.error);
    return 0;
}

static inline void unload(void)
{
    pln_runner_free(the.runner);
    pln_pipeline_free(the.pipeline);
    the.runner = NULL;
    the.pipeline = NULL;
    pln_buffer_clear(&the.trace);
    assert_int_equal(the.live_steps, 0);
    assert_int_equal(the.live_results, 0);
}

/* So every test also shows that nothing leaks, and that what was constructed is destroyed. */
static inline int tear_down(void **state)
{
    (void)state;
    unload();
    pln_registry_free(the.registry);
    pln_buffer_free(&the.trace);
    assert_int_equal(the.counts.live, 0);
    return 0;
}

#define TEST(name) static void name(void **state __attribute__((unused)))

static inline pln_builder *builder_of(const char *text)
{
    pln_builder *builder = pln_builder_new(the.registry);
    pln_add_text(builder, text);
    return builder;
}

static inline bool try_load(pln_builder *builder)
{
    unload();
    the.error = (pln_error){0};
    the.pipeline = built(builder);
    the.runner = pln_runner_new(the.pipeline, &the.config, &the.error);
    return the.runner != NULL;
}

static inline void load_built(pln_builder *builder)
{
    if (!try_load(builder))
        fail_msg("%s", the.error.message);
}

static inline void load(const char *text)
{
    load_built(builder_of(text));
}

/* Adds a pass that a test defines. */
static inline void add_pass(const pln_pass *pass)
{
    assert_ok(pln_register_pass(the.registry, pass, &the.error), &the.error);
}

static inline void assert_trace(const char *trace)
{
    assert_string_equal(pln_buffer_text(&the.trace), trace);
    pln_buffer_clear(&the.trace);
}

static inline void assert_error(pln_status status, const char *part)
{
    assert_contains(the.error.message, part);
    assert_int_equal(the.error.status, status);
}

static inline pln_outcome run(toy *unit)
{
    the.error = (pln_error){0};
    return pln_run(the.runner, unit, &the.error);
}

static inline void assert_runs(const char *text, pln_outcome outcome, const char *trace)
{
    load(text);
    const pln_outcome got = run(&the.module);
    assert_trace(trace);
    assert_int_equal(got, outcome);
}

static inline void assert_run_fails(const char *text, pln_status status, const char *part)
{
    load(text);
    assert_int_equal(run(&the.module), PLN_FAILED);
    assert_error(status, part);
}

static inline void assert_no_runner(const char *text, pln_status status, const char *part)
{
    assert_false(try_load(builder_of(text)));
    assert_error(status, part);
}

#endif
