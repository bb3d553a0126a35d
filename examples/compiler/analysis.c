/* Facts about a function: its blocks, its definitions, and where registers are live. */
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

/* Liveness follows one register at a time, from each use back to its definitions. */
typedef struct Walk {
    Block *blocks, **pending;
    size_t pending_count;
    size_t id, *defines, *visited; /* by block: the last register that it defined, or saw */
    Range *range;
} Walk;

typedef struct Use {
    const Instr *instr;
    Block *from; /* for a phi: the block at whose end the value is read */
    struct Use *next;
} Use;

static void cover(Range *range, const Instr *instr)
{
    if (!range->start || instr->position < range->start)
        range->start = instr->position;
    if (instr->position > range->end)
        range->end = instr->position;
}

static void live_at_start(Walk *walk, Block *block)
{
    if (walk->visited[block - walk->blocks] == walk->id)
        return;
    walk->visited[block - walk->blocks] = walk->id;
    walk->pending[walk->pending_count++] = block;
    cover(walk->range, block->label);
}

static void live_at_end(Walk *walk, Block *block)
{
    cover(walk->range, block->last);
    if (walk->defines[block - walk->blocks] != walk->id)
        live_at_start(walk, block);
}

static void follow(Walk *walk, const Use *use)
{
    if (use->from)
        live_at_end(walk, use->from);
    else
        live_at_start(walk, use->instr->block);
    while (walk->pending_count) {
        const Block *block = walk->pending[--walk->pending_count];
        if (!block->label->prev)
            walk->range->unset_use = use->instr;
        for (const InstrList *edge = block->incoming; edge; edge = edge->next)
            live_at_end(walk, edge->instr->block);
    }
}

static void mark_calls(Function *fn, Range *ranges)
{
    size_t length = 0;
    EACH_INSTR (instr, fn)
        length++;
    size_t *calls = allocate(fn, (length + 1) * sizeof *calls); /* up to each position */
    EACH_INSTR (instr, fn)
        calls[instr->position] =
            calls[instr->position - 1] + (instr->op == CALL || instr->op == PRINT);
    for (Range *range = ranges; range < ranges + fn->name_count; range++)
        range->crosses_call = range->end && calls[range->end - 1] > calls[range->start];
}

Range *find_ranges(Function *fn)
{
    size_t count = fn->name_count;
    Range *ranges = allocate(fn, count * sizeof *ranges);
    InstrList **defs = allocate(fn, count * sizeof(InstrList *));
    Use **uses = allocate(fn, count * sizeof(Use *)); /* those that their own block does not feed */
    Walk walk = {find_blocks(fn), .pending = allocate(fn, count * sizeof(Block *)),
                 .defines = allocate(fn, count * sizeof(size_t)),
                 .visited = allocate(fn, count * sizeof(size_t))};
    EACH_INSTR (instr, fn) {
        for (const Operand *arg = instr->args; arg < instr->args + instr->count; arg++) {
            if (arg->kind != VIRTUAL)
                continue;
            Block *from = instr->op == PHI ? &walk.blocks[arg[-1].n] : NULL;
            cover(&ranges[arg->n], from ? from->last : instr);
            if (from || !defs[arg->n] || defs[arg->n]->instr->block != instr->block) {
                Use *use = allocate(fn, sizeof *use);
                *use = (Use){instr, from, uses[arg->n]};
                uses[arg->n] = use;
            }
        }
        if (instr->result.kind == VIRTUAL) {
            cover(&ranges[instr->result.n], instr);
            push(fn, &defs[instr->result.n], instr);
        }
    }
    for (walk.id = 1; walk.id < count; walk.id++) {
        walk.range = &ranges[walk.id];
        for (const InstrList *def = defs[walk.id]; def; def = def->next)
            walk.defines[def->instr->block - walk.blocks] = walk.id;
        for (const Use *use = uses[walk.id]; use; use = use->next)
            follow(&walk, use);
    }
    mark_calls(fn, ranges);
    return ranges;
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
