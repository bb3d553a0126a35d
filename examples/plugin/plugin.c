/* A plugin for tinyc: a pass at an extension point, an edit, and a register allocator. */
#include "../compiler/passes.h"

/* A load from where the block's latest store went becomes a copy of what was stored. */
static pln_outcome forward_stores(void *unit, pln_call *call)
{
    Function *fn = unit;
    const Instr *store = NULL;
    pln_outcome outcome = PLN_UNCHANGED;
    if (!expect_stage(fn, call, GENERIC, SELECTED))
        return PLN_FAILED;
    EACH_INSTR (instr, fn) {
        if (instr->op == STORE) {
            store = instr;
        } else if (instr->op == CALL || instr->op == LABEL) {
            store = NULL;
        } else if (instr->op == LOAD && store && same(instr->args[0], store->args[0]) &&
                   same(instr->args[1], store->args[1])) {
            make_copy(instr, store->args[2]);
            pln_call_count(call, "forwarded", 1);
            outcome = PLN_CHANGED;
        }
    }
    return outcome;
}

static const pln_pass store_forwarding = {
    "forward-stores",
    .unit = &pln_function,
    .title = "Replace a load with the value just stored",
    .optional = true,
    .preserves = PLN_PRESERVES(&definitions),
    .run = forward_stores,
};

/* Keeps every value in memory, where a debugger can always find it. */
static pln_outcome allocate_on_stack(void *unit, pln_call *call)
{
    Function *fn = unit;
    if (!expect_stage(fn, call, NO_PHIS, NO_PHIS))
        return PLN_FAILED;
    assign_homes(fn, allocate(fn, fn->name_count * sizeof(Operand)));
    return PLN_CHANGED;
}

static const pln_pass stack_allocator = {
    "stack-allocator",        PLN_MACHINE_PASS(PLN_NO_PHIS),
    .provides = PLN_NO_VREGS, .title = "Give every value a stack slot",
    .run = allocate_on_stack,
};

static void add_pre_isel(pln_builder *builder, void *data)
{
    (void)data;
    if (pln_optimizing(builder))
        pln_add(builder, &store_forwarding);
}

/* By then more addresses are seen to be equal. The edit is optional: -O0 has no such slot. */
static void set_up(pln_builder *builder, void *data)
{
    (void)data;
    PLN_EDIT(builder, PLN_INSERT_AFTER, "peephole-opt", .slot.pass = &store_forwarding,
             .optional = true);
}

static pln_status install(pln_registry *registry, pln_error *error)
{
    if (pln_register_pass(registry, &store_forwarding, error) ||
        pln_register_extension(registry, "pre-isel", add_pre_isel, NULL, error) ||
        pln_register_setup(registry, set_up, NULL, error) ||
        pln_register_pass(registry, &stack_allocator, error) ||
        pln_register_regalloc(registry, "stack", &stack_allocator, error))
        return error->status;
    return PLN_OK;
}

PLN_PLUGIN("tinyc-plugin", install);
