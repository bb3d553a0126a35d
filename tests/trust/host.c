#include "trust/host.h"

enum { IS_SSA = 1 };

/* ---- Analyses ---- */

/* Results are the units themselves, so that only the library allocates while it runs. */
static void *identify(void *unit, pln_call *call, void *data)
{
    return !data || pln_analyze(call, data) ? unit : NULL;
}

static const pln_analysis globals = {"globals", &pln_module, .compute = identify};
static const pln_analysis domtree = {"domtree", &pln_function, .compute = identify,
                                     .data = (void *)&globals};
static const pln_analysis basic_aa = {"basic-aa", &pln_function, .compute = identify,
                                      .data = (void *)&domtree, .chain = &host_chain};
const pln_chain host_chain = {"aa", PLN_ANALYSIS_LIST(&basic_aa)};

/* ---- Passes ---- */

static pln_status keep_step_size(const pln_step *step, void *data, void **state, pln_error *error)
{
    int *amount = *state = pln_allocate(data, sizeof(int));
    if (!amount)
        return pln_error_no_memory(error);
    *amount = (int)(pln_param_number(pln_step_params(step), "by", 1) % 100);
    return PLN_OK;
}

static void free_step_size(void *state, void *data)
{
    pln_release(data, state);
}

static int answer(const pln_analysis *member, void *result, void *question)
{
    return member && result == question;
}

static pln_outcome grow(void *unit, pln_call *call)
{
    if (!pln_ask_chain(call, &host_chain, answer, unit) || !pln_call_may_optimize(call))
        return PLN_UNCHANGED;
    host_function *function = unit;
    function->value = (function->value + *(int *)pln_call_state(call)) % 1000;
    pln_call_count(call, "grown", 1);
    return PLN_CHANGED;
}

static pln_outcome halve(void *unit, pln_call *call)
{
    host_function *function = unit;
    if (!pln_analyze(call, &domtree) || function->value < 2)
        return PLN_UNCHANGED;
    function->value /= 2;
    return PLN_CHANGED;
}

static pln_outcome skip_odd(void *unit, pln_call *call)
{
    (void)call;
    return ((host_function *)unit)->value % 2 ? PLN_SKIP_UNIT : PLN_UNCHANGED;
}

PLN_VOID_PASS_AS(host_module, on_module, unit->value ^= 1)
PLN_VOID_PASS_AS(int, on_loop, *unit ^= 1)
PLN_READING_PASS_AS(void, nothing, 0)
PLN_STATUS_PASS_AS(void, fail, 7)

static const pln_param grow_params[] = {{"by", PLN_PARAM_NUMBER},
                                        {"fast", PLN_PARAM_FLAG},
                                        {"note", PLN_PARAM_TEXT},
                                        {"mode", PLN_PARAM_CHOICE, .choices = "up|down"},
                                        {0}};

const pln_pass host_passes[HOST_PASSES] = {
    {"grow", &pln_function, .optional = true, .params = grow_params},
    {"ssa", &pln_function, .provides = IS_SSA, .run = PLN_RUN(nothing)},
    {"halve", &pln_function, .needs = IS_SSA, .optional = true, .run = halve,
     .preserves = PLN_PRESERVES(&domtree)},
    {"lower", &pln_function, .breaks = IS_SSA, .run = PLN_RUN(nothing),
     .order = PLN_ORDER({PLN_AFTER, &host_passes[1], "it reads phi nodes"})},
    {"skip-odd", &pln_function, .optional = true, .run = skip_odd},
    {"link", &pln_module, .run = PLN_RUN(on_module)},
    {"unroll", &pln_loop, .optional = true, .run = PLN_RUN(on_loop)},
    {"note", .optional = true, .run = PLN_RUN(nothing),
     .params = PLN_PARAMS({"text", PLN_PARAM_ANY})},
    {"tidy", .cleanup = true, .run = PLN_RUN(nothing)},
    {"fail", .optional = true, .run = PLN_RUN(fail)},
};

/* ---- Gates, points and presets ---- */

static bool is_any(void *unit, void *data)
{
    return unit != data;
}

const pln_gate host_gate = {"always", is_any};
const pln_point host_point = {"late", &pln_function};

static void expand_default(pln_builder *builder, const char *params, void *data)
{
    (void)params;
    (void)data;
    pln_add_text(builder, "ssa, grow<by=3>, halve");
    pln_fire(builder, &host_point);
    pln_add_text(builder, "lower");
}

static const pln_preset preset = {"default", .expand = expand_default};

pln_status host_register(pln_registry *registry, void *data, pln_error *error)
{
    (void)data;
    pln_status status;
    (void)((status = PLN_REGISTER_PASSES(registry, host_passes, error)) ||
           (status = PLN_BIND(registry, &host_passes[0], error, .run = grow,
                              .create = keep_step_size, .destroy = free_step_size,
                              .data = (void *)pln_registry_allocator(registry))) ||
           (status = pln_register_alias(registry, "enlarge", &host_passes[0], error)) ||
           (status = pln_register_regalloc(registry, "halving", &host_passes[2], error)) ||
           (status = pln_register_property(registry, IS_SSA, "SSA form", error)) ||
           (status = pln_register_analysis(registry, &globals, error)) ||
           (status = pln_register_analysis(registry, &domtree, error)) ||
           (status = pln_register_analysis(registry, &basic_aa, error)) ||
           (status = pln_register_gate(registry, &host_gate, error)) ||
           (status = pln_register_point(registry, &host_point, error)) ||
           (status = pln_register_preset(registry, &preset, error)));
    return status;
}

/* ---- Units ---- */

static void each_function(void *parent, pln_call *call)
{
    host_module *module = parent;
    for (size_t i = 0; i < module->count && pln_visit(call, &module->functions[i]); i++)
        continue;
}

static void each_loop(void *parent, pln_call *call)
{
    host_function *function = parent;
    if (pln_visit(call, &function->loops[0]))
        pln_visit(call, &function->loops[1]);
}

/* Each function calls the next, and the last calls the one in the middle. */
static void each_callee(void *parent, pln_call *call)
{
    host_module *module = pln_call_context(call);
    size_t next = (size_t)((host_function *)parent - module->functions) + 1;
    pln_visit(call, &module->functions[next < module->count ? next : next / 2]);
}

static const char *name_function(void *unit, void *context)
{
    (void)context;
    return ((host_function *)unit)->name;
}

static void print_function(void *unit, pln_sink *sink, void *context)
{
    const host_function *function = unit;
    (void)context;
    pln_printf(sink, "%s:\n  value %d\n  loops %d %d\n", function->name, function->value,
               function->loops[0], function->loops[1]);
}

static void print_module(void *unit, pln_sink *sink, void *context)
{
    host_module *module = unit;
    pln_printf(sink, "module %d\n", module->value);
    for (size_t i = 0; i < module->count; i++)
        print_function(&module->functions[i], sink, context);
}

static bool verify_function(void *unit, pln_error *error, void *context)
{
    (void)error;
    (void)context;
    return ((host_function *)unit)->value < 1000;
}

static const pln_unit_type types[] = {
    {&pln_module, .print = print_module},
    {&pln_cgscc, pln_each_scc},
    {&pln_function, each_function, pln_each_in_scc, name_function, print_function, verify_function},
    {&pln_loop, each_loop},
    {&pln_machine_function, pln_same_unit},
};

void host_module_init(host_module *module, size_t function_count)
{
    *module = (host_module){.count = function_count};
    for (int i = 0; i < HOST_FUNCTIONS; i++) {
        snprintf(module->functions[i].name, sizeof module->functions[i].name, "f%d", i);
        module->functions[i].value = 7 * i;
    }
}

pln_runner_config host_runner_config(host_module *module)
{
    return (pln_runner_config){PLN_RUNNER_CONFIG_INIT, .context = module, PLN_UNIT_TYPES(types),
                               .callees = each_callee};
}
