/* Where registers are live. A walk follows one register from each use back to its definitions.

   Long walks over the same blocks would take quadratic time. So after one, its blocks get a
   shortcut to the block that sets its register, since every path to them leads through there. A
   register whose walk takes a shortcut is taken to be live in the whole function. */
#include "ir.h"

enum { LONG_WALK = 256 }; /* edges */

typedef struct Use {
    const Instr *instr;
    Block *from; /* for a phi: the block at whose end the value is read */
    struct Use *next;
} Use;

typedef struct Walk {
    Block *blocks;
    size_t length;    /* of the function */
    Range *ranges;    /* by register, */
    InstrList **defs; /* as are these two */
    Use **uses;       /* those that their own block does not feed */

    size_t id; /* the register that is being followed */
    Block **queue;
    size_t queued;
} Walk;

static void cover(Range *range, const Instr *instr)
{
    if (!range->start || instr->position < range->start)
        range->start = instr->position;
    if (instr->position > range->end)
        range->end = instr->position;
}

static void note_mentions(Function *fn, Walk *walk)
{
    EACH_INSTR (instr, fn) {
        for (const Operand *arg = instr->args; arg < instr->args + instr->count; arg++) {
            if (arg->kind != VIRTUAL)
                continue;
            const InstrList *def = walk->defs[arg->n];
            Block *from = instr->op == PHI ? &walk->blocks[arg[-1].n] : NULL;
            cover(&walk->ranges[arg->n], from ? from->last : instr);
            if (from || !def || def->instr->block != instr->block) {
                Use *use = allocate(fn, sizeof *use);
                *use = (Use){instr, from, walk->uses[arg->n]};
                walk->uses[arg->n] = use;
            }
        }
        if (instr->result.kind == VIRTUAL) {
            cover(&walk->ranges[instr->result.n], instr);
            push(fn, &walk->defs[instr->result.n], instr);
        }
        walk->length++;
    }
}

/* Lists the blocks that can run, each after all that dominate it, and returns their number. */
static size_t list_reached(Block *blocks, Block *entry, Block **order)
{
    size_t count = 1;
    order[0] = entry;
    entry->reached = true;
    for (size_t i = 0; i < count; i++) {
        const Instr *branch = order[i]->last;
        for (const Operand *arg = branch->args; arg < branch->args + branch->count; arg++) {
            if (arg->kind == BLOCK && !blocks[arg->n].reached) {
                blocks[arg->n].reached = true;
                order[count++] = &blocks[arg->n];
            }
        }
    }
    return count;
}

/* Takes all the shortcuts from `block` on, and halves that way for the next time. */
static Block *take_shortcuts(Block *block)
{
    for (; block->shortcut; block = block->shortcut)
        if (block->shortcut->shortcut)
            block->shortcut = block->shortcut->shortcut;
    return block;
}

static void live_at_end(Walk *walk, Block *block);

static void live_at_start(Walk *walk, Block *block)
{
    if (block->shortcut) {
        walk->ranges[walk->id].start = 1;
        walk->ranges[walk->id].end = walk->length;
        live_at_end(walk, take_shortcuts(block));
    } else if (block->reached && block->visited_by != walk->id) {
        block->visited_by = walk->id;
        walk->queue[walk->queued++] = block;
        cover(&walk->ranges[walk->id], block->label);
    }
}

static void live_at_end(Walk *walk, Block *block)
{
    cover(&walk->ranges[walk->id], block->last);
    if (block->defines != walk->id)
        live_at_start(walk, block);
}

/* Returns false if the register may be used before it is set. If `only_def` is given, a long walk
   leaves shortcuts to it. */
static bool follow(Walk *walk, size_t id, Block *only_def)
{
    size_t done = 0, edges = 0;
    walk->id = id;
    walk->queued = 0;
    for (const InstrList *def = walk->defs[id]; def; def = def->next)
        def->instr->block->defines = id;
    for (const Use *use = walk->uses[id]; use; use = use->next) {
        if (use->from)
            live_at_end(walk, use->from);
        else
            live_at_start(walk, use->instr->block);
        for (; done < walk->queued; done++) {
            const Block *block = walk->queue[done];
            if (!block->label->prev) {
                walk->ranges[id].unset_use = use->instr;
                return false;
            }
            for (const InstrList *edge = block->incoming; edge; edge = edge->next, edges++)
                live_at_end(walk, edge->instr->block);
        }
    }
    for (size_t i = 0; only_def && edges > LONG_WALK && i < walk->queued; i++)
        walk->queue[i]->shortcut = only_def;
    return true;
}

/* A shortcut must not pass over a definition that is yet to be followed. So the registers that make
   none go first, and a block's registers go before those of the blocks that dominate it. */
static void follow_all(Function *fn, Walk *walk)
{
    Block **order = allocate(fn, fn->name_count * sizeof(Block *));
    size_t count = list_reached(walk->blocks, fn->first->block, order);
    for (size_t id = 1; id < fn->name_count; id++) {
        const InstrList *def = walk->defs[id];
        if (def && (def->next || !def->instr->block->reached) && !follow(walk, id, NULL))
            return;
    }
    while (count-- > 0) {
        Block *block = order[count];
        for (const Instr *instr = block->last; instr != block->label; instr = instr->prev) {
            size_t id = (size_t)instr->result.n;
            if (instr->result.kind == VIRTUAL && !walk->defs[id]->next && !follow(walk, id, block))
                return;
        }
    }
}

static void mark_calls(Function *fn, const Walk *walk)
{
    size_t *calls = allocate(fn, (walk->length + 1) * sizeof *calls); /* up to each position */
    EACH_INSTR (instr, fn)
        calls[instr->position] =
            calls[instr->position - 1] + (instr->op == CALL || instr->op == PRINT);
    for (Range *range = walk->ranges; range < walk->ranges + fn->name_count; range++)
        range->crosses_call = range->end && calls[range->end - 1] > calls[range->start];
}

Range *find_ranges(Function *fn)
{
    size_t count = fn->name_count;
    Walk walk = {find_blocks(fn), .ranges = allocate(fn, count * sizeof(Range)),
                 .defs = allocate(fn, count * sizeof(InstrList *)),
                 .uses = allocate(fn, count * sizeof(Use *)),
                 .queue = allocate(fn, count * sizeof(Block *))};
    note_mentions(fn, &walk);
    follow_all(fn, &walk);
    mark_calls(fn, &walk);
    return walk.ranges;
}
