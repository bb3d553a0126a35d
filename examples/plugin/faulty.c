/* A plugin for tinyc whose passes are wrong on purpose, for trying the debugging tools on. */
#include "../compiler/passes.h"

#include <stdlib.h>

/* Miscompiles: division rounds toward zero, but a shift rounds down. */
static pln_outcome div_to_shift(void *unit, pln_call *call)
{
    pln_outcome outcome = PLN_UNCHANGED;
    (void)call;
    EACH_INSTR (instr, (Function *)unit) {
        if (instr->op == DIV && same(instr->args[1], (Operand){NUMBER, 2})) {
            instr->op = SHR;
            instr->args[1].n = 1;
            outcome = PLN_CHANGED;
        }
    }
    return outcome;
}

static pln_outcome refuse_division(void *unit, pln_call *call)
{
    EACH_INSTR (instr, (Function *)unit)
        if (instr->op == DIV)
            return pln_call_fail(call, 1, "division is not supported");
    return PLN_UNCHANGED;
}

/* Leaves IR that does not verify. */
static pln_outcome drop_return(void *unit, pln_call *call)
{
    (void)call;
    EACH_INSTR (instr, (Function *)unit)
        if (instr->op == RET)
            remove_instr(instr);
    return PLN_CHANGED;
}

static pln_outcome crash_on_division(void *unit, pln_call *call)
{
    (void)call;
    EACH_INSTR (instr, (Function *)unit)
        if (instr->op == DIV)
            abort();
    return PLN_UNCHANGED;
}

static const pln_pass passes[] = {
    {"div-to-shift", .unit = &pln_function, .run = div_to_shift, .optional = true},
    {"refuse-division", .unit = &pln_function, .run = refuse_division, .optional = true},
    {"drop-return", .unit = &pln_function, .run = drop_return, .optional = true},
    {"crash-on-division", .unit = &pln_function, .run = crash_on_division, .optional = true},
};

/* The others run only where a flag puts them. */
static void add_pre_isel(pln_builder *builder, void *data)
{
    (void)data;
    pln_add(builder, &passes[0]);
}

static pln_status install(pln_registry *registry, pln_error *error)
{
    pln_status status = PLN_REGISTER_PASSES(registry, passes, error);
    return status ? status
                  : pln_register_extension(registry, "pre-isel", add_pre_isel, NULL, error);
}

PLN_PLUGIN("tinyc-faulty", install);
