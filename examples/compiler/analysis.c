/* Facts about a function: its blocks, and the analyses that Passline caches. */
#include "ir.h"

void push(Function *fn, InstrList **list, Instr *instr)
{
    InstrList *node = allocate(fn, sizeof *node);
    *node = (InstrList){instr, *list};
    *list = node;
}

Instr *pop(InstrList **list)
{
    Instr *instr = (*list)->instr;
    *list = (*list)->next;
    return instr;
}

Block *find_blocks(Function *fn)
{
    Block *blocks = allocate(fn, fn->name_count * sizeof *blocks), *block = blocks;
    size_t position = 0;
    EACH_INSTR (instr, fn) {
        if (instr->op == LABEL) {
            block = &blocks[instr->args[0].n];
            block->label = instr;
        }
        block->last = instr;
        instr->block = block;
        instr->position = ++position;
        for (size_t i = 0; opcodes[instr->op].flags & ENDS_BLOCK && i < instr->count; i++)
            if (instr->args[i].kind == BLOCK && !(i && same(instr->args[i], instr->args[i - 1])))
                push(fn, &blocks[instr->args[i].n].incoming, instr);
    }
    return blocks;
}

static void *compute_liveness(void *unit, pln_call *call, void *data)
{
    (void)call, (void)data;
    return find_ranges(unit);
}

static void *compute_definitions(void *unit, pln_call *call, void *data)
{
    Function *fn = unit;
    Instr **defs = allocate(fn, fn->name_count * sizeof(Instr *));
    (void)call, (void)data;
    EACH_INSTR (instr, fn)
        if (instr->result.kind == VIRTUAL)
            defs[instr->result.n] = instr;
    return defs;
}

const pln_analysis liveness = {"liveness", .unit = &pln_function,
                               .title = "Live ranges of virtual registers",
                               .compute = compute_liveness};
const pln_analysis definitions = {"definitions", .unit = &pln_function,
                                  .title = "The instruction that sets each register",
                                  .compute = compute_definitions};
