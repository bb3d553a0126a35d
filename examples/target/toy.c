/* A whole target: its passes, its hooks, and how they are run. */
#include "toy.h"

/* ---- The passes ---- */

static void select_instructions(toy_function *f)
{
    for (toy_instruction *i = f->code; i < f->code + f->count; i++)
        if (i->op == TOY_MUL && !i->right)
            i->op = TOY_MULI;
}

static bool multiply_by_shifting(toy_function *f)
{
    bool changed = false;
    for (toy_instruction *i = f->code; i < f->code + f->count; i++) {
        if (i->op != TOY_MULI || i->number <= 0 || (i->number & (i->number - 1)))
            continue;
        int shift = 0;
        while (i->number >> (shift + 1))
            shift++;
        *i = (toy_instruction){TOY_SHLI, i->result, i->left, .number = shift};
        changed = true;
    }
    return changed;
}

static bool is_read_after(const toy_function *f, int at, int reg)
{
    while (++at < f->count)
        if (f->code[at].left == reg || f->code[at].right == reg)
            return true;
    return false;
}

static bool remove_dead_code(toy_function *f)
{
    int before = f->count;
    for (int at = f->count; at--;) {
        if (!f->code[at].result || is_read_after(f, at, f->code[at].result))
            continue;
        f->count--;
        for (int next = at; next < f->count; next++)
            f->code[next] = f->code[next + 1];
    }
    return f->count != before;
}

enum { REGISTERS = 4 };

static int register_of(const int *holds, int value)
{
    int reg = REGISTERS;
    while (reg && holds[reg] != value)
        reg--;
    return value ? reg : 0;
}

static pln_outcome allocate_registers(void *unit, pln_call *call)
{
    toy_function *f = unit;
    int holds[REGISTERS + 1] = {0};
    for (int at = 0; at < f->count; at++) {
        toy_instruction *i = &f->code[at];
        i->left = register_of(holds, i->left);
        i->right = register_of(holds, i->right);
        if (!i->result)
            continue;
        int reg = 1;
        while (reg <= REGISTERS && holds[reg] && is_read_after(f, at, holds[reg]))
            reg++;
        if (reg > REGISTERS)
            return pln_call_fail(call, 1, "more than %d values are live", REGISTERS);
        holds[reg] = i->result;
        i->result = reg;
    }
    f->allocated = true;
    return PLN_CHANGED;
}

static void fill_delay_slot(toy_function *f)
{
    f->code[f->count++] = (toy_instruction){TOY_NOP};
}

static void print(const toy_function *f, pln_sink *out)
{
    static const char *const names[] = {"arg", "add", "mul", "muli", "shli", "ret", "nop"};
    for (const toy_instruction *i = f->code; i < f->code + f->count; i++) {
        const int registers[] = {i->result, i->left, i->right};
        pln_puts(out, names[i->op]);
        for (size_t n = 0; n < PLN_COUNT(registers); n++)
            if (registers[n])
                pln_printf(out, " %c%d", f->allocated ? 'r' : 'v', registers[n]);
        if (i->result && !i->right)
            pln_printf(out, " %d", i->number);
        pln_puts(out, "\n");
    }
}

PLN_VOID_PASS(toy_function, select_instructions)
PLN_CHANGING_PASS(toy_function, multiply_by_shifting)
PLN_CHANGING_PASS(toy_function, remove_dead_code)
PLN_VOID_PASS(toy_function, fill_delay_slot)
PLN_READING_PASS_AS(toy_function, print, print(unit, pln_call_context(call)))

enum { ISEL, SHIFT, DELAY_SLOT };

static const pln_pass passes[] = {
    [ISEL] = {"toy-isel", &pln_machine_function, .run = PLN_RUN(select_instructions),
              .provides = PLN_MACHINE_CODE | PLN_SSA | PLN_NO_PHIS},
    [SHIFT] = {"toy-shift", PLN_MACHINE_PASS(PLN_SSA), .run = PLN_RUN(multiply_by_shifting),
               .optional = true},
    [DELAY_SLOT] = {"toy-delay-slot", PLN_MACHINE_PASS(PLN_NO_VREGS),
                    .run = PLN_RUN(fill_delay_slot)},
};

pln_status toy_register(pln_registry *registry, pln_error *error)
{
    static const struct {
        const pln_pass *pass;
        pln_run_fn *run;
    } bindings[] = {
        {&pln_pass_dead_mi_elimination, PLN_RUN(remove_dead_code)},
        {&pln_pass_regallocfast, allocate_registers},
        {&pln_pass_asm_printer, PLN_RUN(print)},
        {&pln_pass_mir_printer, PLN_RUN(print)},
    };
    pln_status status = pln_register_codegen(registry, error);
    for (size_t i = 0; i < PLN_COUNT(bindings) && !status; i++)
        status = PLN_BIND(registry, bindings[i].pass, error, .run = bindings[i].run);
    return status ? status : PLN_REGISTER_PASSES(registry, passes, error);
}

/* ---- The hooks ---- */

static void add_inst_selector(pln_codegen *cg)
{
    pln_add(cg, &passes[ISEL]);
}

static void add_ssa_optimization(pln_codegen *cg)
{
    pln_add_inherited(cg);
    pln_add(cg, &passes[SHIFT]);
}

/* The toy has one allocator, at every level. */
static void add_regalloc(pln_codegen *cg)
{
    pln_add(cg, &pln_pass_regallocfast);
}

static void add_pre_emit(pln_codegen *cg)
{
    pln_add(cg, &passes[DELAY_SLOT]);
}

static void add_asm_printer(pln_codegen *cg)
{
    pln_add(cg, &pln_pass_asm_printer);
}

static const pln_hooks hooks = {
    PLN_HOOKS_INIT,
    .add_inst_selector = add_inst_selector,
    .add_ssa_optimization = add_ssa_optimization,
    .add_fast_regalloc = add_regalloc,
    .add_optimized_regalloc = add_regalloc,
    .add_pre_emit = add_pre_emit,
    .add_asm_printer = add_asm_printer,
};

const pln_target toy_target = {PLN_TARGET_INIT, "toy", &hooks, .only_implemented = true};

/* ---- Running them ---- */

bool toy_compile(const pln_pipeline *pipeline, toy_function *function, pln_sink *out,
                 pln_error *error)
{
    pln_runner *runner =
        PLN_RUNNER_NEW(pipeline, error, .context = out, .unit = &pln_machine_function);
    bool done = runner && pln_run(runner, function, error) != PLN_FAILED;
    pln_runner_free(runner);
    return done && pln_sink_check(out, error) == PLN_OK;
}
