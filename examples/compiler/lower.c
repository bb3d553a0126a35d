/* The required steps from generic code to a function with a stack frame. */
#include "passes.h"

#include <string.h>

/* x86 branches on a comparison, not on a value. Any `condition` is fused into the branch. */
static void select_branch(Function *fn, Instr *branch, const Instr *condition)
{
    Operand *args = allocate(fn, 4 * sizeof *args);
    memcpy(&args[2], &branch->args[1], 2 * sizeof *args);
    if (condition && condition->op >= EQ && condition->op <= GE) {
        branch->op = condition->op - EQ + JEQ;
        memcpy(args, condition->args, 2 * sizeof *args);
    } else {
        branch->op = JNE;
        args[0] = branch->args[0];
        args[1] = (Operand){NUMBER, 0};
    }
    branch->args = args;
    branch->count = 4;
}

static void select_shift(Instr *multiply)
{
    for (int bits = 1; bits < 63 && multiply->op == MUL; bits++) {
        if (same(multiply->args[1], (Operand){NUMBER, (int64_t)1 << bits})) {
            multiply->op = SHL;
            multiply->args[1].n = bits;
        }
    }
}

bool select_instructions(Function *fn, pln_call *call)
{
    const pln_config *config = pln_pipeline_config(pln_runner_pipeline(pln_call_runner(call)));
    bool optimize = config->level > 0 && pln_call_may_optimize(call);
    Instr *const *defs = optimize ? pln_analyze(call, &definitions) : NULL;
    int64_t slots = 0;
    EACH_INSTR (instr, fn) {
        Operand *first = instr->args;
        if (instr->op == BR) {
            select_branch(fn, instr, defs && first->kind == VIRTUAL ? defs[first->n] : NULL);
        } else if (instr->op == MUL && optimize) {
            select_shift(instr);
        } else if (instr->op == ALLOC) { /* slots run downward, so an array starts at its last */
            slots += first->n;
            instr->op = ADDRESS;
            *first = (Operand){SLOT, slots - 1};
        }
    }
    fn->stage = SELECTED;
    return true;
}

/* Each phi gets a register of its own to be handed its value in. That keeps swaps right, and no
   edge needs splitting. */
bool eliminate_phis(Function *fn, pln_call *call)
{
    const Block *blocks = find_blocks(fn);
    EACH_INSTR (phi, fn) {
        if (phi->op != PHI)
            continue;
        Operand incoming = new_virtual(fn);
        for (size_t i = 0; i < phi->count; i += 2)
            insert_before(fn, blocks[phi->args[i].n].last, COPY, incoming, phi->args[i + 1]);
        make_copy(phi, incoming);
        pln_call_count(call, "phis", 1);
    }
    fn->stage = NO_PHIS;
    return true;
}

/* Saves the callee-saved registers in use, and restores them before each return. */
bool build_frame(Function *fn, pln_call *call)
{
    Operand saved[ALLOCATABLE_COUNT] = {{NOTHING}};
    int64_t slots = frame_slots(fn);
    Instr *body = fn->first->next;
    EACH_INSTR (instr, fn)
        if (instr->result.kind == PHYSICAL && instr->result.n >= RBX &&
            !saved[instr->result.n].kind)
            saved[instr->result.n] = (Operand){SLOT, slots++};
    insert_before(fn, body, ENTER, (Operand){NOTHING}, (Operand){NUMBER, slots});
    for (Register r = RBX; r < ALLOCATABLE_COUNT; r++) {
        if (!saved[r].kind)
            continue;
        Operand kept = {PHYSICAL, r}, spare = {PHYSICAL, R10};
        insert_before(fn, body, COPY, saved[r], kept);
        EACH_INSTR (instr, fn) {
            if (instr->op != RET)
                continue;
            if (same(instr->args[0], kept)) {
                insert_before(fn, instr, COPY, spare, kept);
                instr->args[0] = spare;
            }
            insert_before(fn, instr, COPY, kept, saved[r]);
        }
    }
    pln_call_count(call, "slots", (long)slots);
    fn->stage = FRAMED;
    return true;
}
