/* A host whose IR is lines of text, with a pass for each thing that a pass can do. */
#ifndef TESTS_INSTRUMENT_TOY_H
#define TESTS_INSTRUMENT_TOY_H

#include <passline/passline.h>

#include <setjmp.h>
#include <string.h>

typedef struct toy_function {
    const char *name;
    char text[128]; /* invalid while it holds a '!' */
    char loop[16];
    bool deleted;
} toy_function;

typedef struct toy_module {
    toy_function *functions;
    size_t count;
    uint64_t now; /* a clock that the passes advance */
    size_t prints;
    jmp_buf escape;
} toy_module;

enum { TOY_MS = 1000000, TOY_LOWERED = 1 };

static inline void toy_spend(pln_call *call, uint64_t milliseconds)
{
    ((toy_module *)pln_call_context(call))->now += milliseconds * TOY_MS;
}

static inline pln_outcome toy_append(toy_function *function, const char *line)
{
    size_t size = strlen(function->text);
    (void)snprintf(function->text + size, sizeof function->text - size, "%s\n", line);
    return PLN_CHANGED;
}

/* Appends the descriptor's data. */
static inline pln_outcome toy_write(void *unit, pln_call *call)
{
    toy_spend(call, 1);
    return toy_append(unit, pln_call_data(call));
}

static inline pln_outcome toy_idle(void *unit, pln_call *call)
{
    (void)unit;
    toy_spend(call, 2);
    return PLN_UNCHANGED;
}

static inline pln_outcome toy_lie(void *unit, pln_call *call)
{
    toy_write(unit, call);
    return PLN_UNCHANGED;
}

static inline pln_outcome toy_lower(void *unit, pln_call *call)
{
    pln_call_count(call, "lowered", 2);
    if (!pln_call_may_optimize(call))
        return toy_append(unit, "slow");
    pln_call_count(call, "tuned", 1);
    return toy_append(unit, "fast");
}

static inline pln_outcome toy_seal(void *unit, pln_call *call)
{
    (void)call;
    for (char *mark; (mark = strchr(((toy_function *)unit)->text, '!'));)
        *mark = '.';
    return PLN_CHANGED;
}

/* Spoils the function "g", and ends as the descriptor's data says. */
static inline pln_outcome toy_mishap(void *unit, pln_call *call)
{
    toy_function *function = unit;
    const char *how = pln_call_data(call);
    if (strcmp(function->name, "g") != 0)
        return PLN_UNCHANGED;
    toy_append(function, "half done");
    if (strcmp(how, "jump") == 0)
        longjmp(((toy_module *)pln_call_context(call))->escape, 1);
    if (strcmp(how, "fail") == 0)
        return pln_call_fail(call, 7, "no luck\nrm </script>");
    if (strcmp(how, "stop") == 0)
        return PLN_SKIP_UNIT;
    pln_call_forget(call, &pln_function, unit);
    function->deleted = true;
    return PLN_CHANGED;
}

static inline void *toy_measure(void *unit, pln_call *call, void *data)
{
    (void)data;
    toy_spend(call, 10);
    return unit;
}

static const pln_chain toy_chain = {"alias"};
static const pln_analysis toy_size = {"size", &pln_function, .compute = toy_measure,
                                      .chain = &toy_chain};

/* Works, asks for an analysis, runs "grow" by name, and works again. */
static inline pln_outcome toy_nest(void *unit, pln_call *call)
{
    toy_write(unit, call);
    if (!pln_analyze(call, &toy_size) ||
        pln_run_named(pln_call_runner(call), "grow", unit, NULL) == PLN_FAILED)
        return PLN_FAILED;
    return toy_write(unit, call);
}

static inline pln_outcome toy_unroll(void *unit, pln_call *call)
{
    if (pln_call_data(call))
        return PLN_FAILED;
    (void)snprintf(unit, sizeof((toy_function *)0)->loop, "unrolled");
    return PLN_CHANGED;
}

static inline pln_outcome toy_link(void *unit, pln_call *call)
{
    toy_module *module = unit;
    (void)call;
    for (size_t i = 0; i < module->count; i++)
        toy_append(&module->functions[i], "linked");
    return PLN_CHANGED;
}

static const pln_pass toy_passes[] = {
    {"grow", &pln_function, .optional = true, .run = toy_write, .data = "grown"},
    {"idle", &pln_function, .optional = true, .run = toy_idle},
    {"lie", &pln_function, .run = toy_lie, .data = "unreported"},
    {"lower", &pln_function, .run = toy_lower},
    {"prepare", &pln_function, .provides = TOY_LOWERED, .optional = true, .run = toy_write,
     .data = "prepared"},
    {"select", &pln_machine_function, TOY_LOWERED, .run = toy_write, .data = "selected"},
    {"spoil", &pln_function, .run = toy_write, .data = "spoilt!"},
    {"unseal", &pln_function, .leaves_invalid = true, .run = toy_write, .data = "open!"},
    {"seal", &pln_function, .run = toy_seal},
    {"fail", &pln_function, .run = toy_mishap, .data = "fail"},
    {"jump", &pln_function, .run = toy_mishap, .data = "jump"},
    {"stop", &pln_function, .run = toy_mishap, .data = "stop"},
    {"delete", &pln_function, .run = toy_mishap, .data = "delete"},
    {"nest", &pln_function, .run = toy_nest, .data = "nested"},
    {"unroll", &pln_loop, .optional = true, .run = toy_unroll},
    {"fail-in-loop", &pln_loop, .run = toy_unroll, .data = ""},
    {"link", &pln_module, .run = toy_link},
    {"unwritten", &pln_function, .optional = true},
    {"a'b&$c", &pln_function, .optional = true, .run = toy_write, .data = "</script><!--\"\\\xff"},
};

static inline void toy_each_function(void *unit, pln_call *call)
{
    toy_module *module = unit;
    for (size_t i = 0; i < module->count; i++)
        if (!module->functions[i].deleted && !pln_visit(call, &module->functions[i]))
            return;
}

static inline void toy_each_loop(void *unit, pln_call *call)
{
    pln_visit(call, ((toy_function *)unit)->loop);
}

static inline const char *toy_name(void *unit, void *context)
{
    (void)context;
    return ((toy_function *)unit)->name;
}

/* Printing is slow, and no step's time may include it. */
static inline void toy_print(void *unit, pln_sink *sink, void *context)
{
    toy_module *module = context;
    module->now += (uint64_t)100 * TOY_MS;
    module->prints++;
    pln_puts(sink, ((toy_function *)unit)->text);
}

/* With no newline at the end. */
static inline void toy_print_loop(void *unit, pln_sink *sink, void *context)
{
    (void)context;
    pln_puts(sink, unit);
}

static inline bool toy_verify(void *unit, pln_error *error, void *context)
{
    (void)context;
    const char *mark = strchr(((toy_function *)unit)->text, '!');
    if (mark)
        pln_error_set(error, PLN_ERROR_CHECK, "a stray mark");
    return !mark;
}

/* A module has no callbacks, and a loop has no name. */
static const pln_unit_type toy_types[] = {
    {&pln_function, toy_each_function, NULL, toy_name, toy_print, toy_verify},
    {&pln_machine_function, pln_same_unit, NULL, toy_name, toy_print, toy_verify},
    {&pln_loop, toy_each_loop, .print = toy_print_loop},
};

static inline pln_status toy_register(pln_registry *registry, pln_error *error)
{
    pln_status status = PLN_REGISTER_PASSES(registry, toy_passes, error);
    if (!status)
        status = pln_register_alias(registry, "enlarge", &toy_passes[0], error);
    return status ? status : pln_register_analysis(registry, &toy_size, error);
}

static inline toy_function toy_function_named(const char *name)
{
    return (toy_function){name, "start\n", "rolled"};
}

#endif
