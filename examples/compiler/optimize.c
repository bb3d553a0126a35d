/* The optional passes. */
#include "passes.h"

/* Returns false for what traps, which is left to do so at run time. */
static bool evaluate(Opcode op, int64_t a, int64_t b, int64_t *result)
{
    uint64_t x = (uint64_t)a, y = (uint64_t)b; /* unsigned arithmetic wraps */
    if ((op == DIV || op == REM) && (b == 0 || (a == INT64_MIN && b == -1)))
        return false;
    /* clang-format off */
    const int64_t results[] = {
        [ADD] = (int64_t)(x + y), [SUB] = (int64_t)(x - y), [MUL] = (int64_t)(x * y),
        [DIV] = op == DIV ? a / b : 0, [REM] = op == REM ? a % b : 0,
        [AND] = a & b, [OR] = a | b, [XOR] = a ^ b,
        [SHL] = (int64_t)(x << (y & 63)), [SHR] = a >> (y & 63),
        [EQ] = a == b, [NE] = a != b, [LT] = a < b, [LE] = a <= b, [GT] = a > b, [GE] = a >= b};
    /* clang-format on */
    *result = results[op];
    return true;
}

static bool evaluate_operands(Opcode op, const Operand *args, int64_t *result)
{
    return args[0].kind == NUMBER && args[1].kind == NUMBER &&
           evaluate(op, args[0].n, args[1].n, result);
}

static bool bypass_copies(Instr *instr, Instr *const *defs)
{
    bool changed = false;
    for (Operand *arg = instr->args; arg < instr->args + instr->count; arg++) {
        if (arg->kind == VIRTUAL && defs[arg->n]->op == COPY && defs[arg->n] != instr) {
            *arg = defs[arg->n]->args[0];
            changed = true;
        }
    }
    return changed;
}

bool fold_constants(Function *fn, pln_call *call)
{
    Instr *const *defs = pln_analyze(call, &definitions);
    bool changed = false;
    int64_t value;
    if (!defs)
        return false;
    EACH_INSTR (instr, fn) {
        changed |= bypass_copies(instr, defs);
        if (opcodes[instr->op].flags & PURE && evaluate_operands(instr->op, instr->args, &value)) {
            make_copy(instr, (Operand){NUMBER, value});
            pln_call_count(call, "folded", 1);
            changed = true;
        }
    }
    return changed;
}

/* Works within each block. */
bool eliminate_common_code(Function *fn, pln_call *call)
{
    Instr *const *defs = pln_analyze(call, &definitions);
    Table *seen = NULL;
    bool changed = false;
    if (!defs)
        return false;
    EACH_INSTR (instr, fn) {
        if (instr->op == LABEL)
            seen = NULL;
        if (!(opcodes[instr->op].flags & PURE))
            continue;
        changed |= bypass_copies(instr, defs);
        const Operand *args = instr->args;
        const int64_t key[] = {instr->op, args[0].kind, args[0].n, args[1].kind, args[1].n};
        int64_t *earlier = lookup(fn, &seen, key, sizeof key);
        if (*earlier) {
            make_copy(instr, (Operand){VIRTUAL, *earlier});
            pln_call_count(call, "reused", 1);
            changed = true;
        } else {
            *earlier = instr->result.n;
        }
    }
    return changed;
}

/* Marks from the instructions that have an effect, so that dead cycles of phis go too. */
bool eliminate_dead_code(Function *fn, pln_call *call)
{
    Instr *const *defs = pln_analyze(call, &definitions);
    bool *used = allocate(fn, fn->name_count * sizeof *used), changed = false;
    InstrList *pending = NULL;
    if (!defs)
        return false;
    EACH_INSTR (instr, fn)
        if (!(opcodes[instr->op].flags & REMOVABLE))
            push(fn, &pending, instr);
    while (pending) {
        const Instr *instr = pop(&pending);
        for (const Operand *arg = instr->args; arg < instr->args + instr->count; arg++) {
            if (arg->kind == VIRTUAL && !used[arg->n]) {
                used[arg->n] = true;
                push(fn, &pending, defs[arg->n]);
            }
        }
    }
    EACH_INSTR (instr, fn) {
        if (opcodes[instr->op].flags & REMOVABLE && !used[instr->result.n]) {
            remove_instr(instr);
            pln_call_count(call, "removed", 1);
            changed = true;
        }
    }
    return changed;
}

static bool simplify_branch(Instr *branch, const Block *blocks)
{
    enum { MAX_HOPS = 8 }; /* empty blocks may form a cycle */
    Operand *args = branch->args;
    bool changed = false;
    int64_t taken = true;
    for (Operand *arg = args; arg < args + branch->count; arg++) {
        for (int hop = 0; arg->kind == BLOCK && hop < MAX_HOPS; hop++) {
            const Instr *first = blocks[arg->n].label->next;
            if (first->op != JUMP || same(*arg, first->args[0]))
                break;
            *arg = first->args[0];
            changed = true;
        }
    }
    if (branch->op < JEQ ||
        !(same(args[2], args[3]) || evaluate_operands(branch->op - JEQ + EQ, args, &taken)))
        return changed;
    branch->op = JUMP;
    branch->args += taken ? 2 : 3;
    branch->count = 1;
    return true;
}

/* Skips empty blocks, settles branches that have one outcome, and drops what is left unreached. */
bool fold_branches(Function *fn, pln_call *call)
{
    const Block *blocks = find_blocks(fn);
    bool *reached = allocate(fn, fn->name_count * sizeof *reached), changed = false;
    InstrList *pending = NULL;
    reached[fn->first->args[0].n] = true;
    for (push(fn, &pending, fn->first->block->last); pending;) {
        Instr *branch = pop(&pending);
        changed |= simplify_branch(branch, blocks);
        for (const Operand *arg = branch->args; arg < branch->args + branch->count; arg++) {
            if (arg->kind == BLOCK && !reached[arg->n]) {
                reached[arg->n] = true;
                push(fn, &pending, blocks[arg->n].last);
            }
        }
    }
    EACH_INSTR (instr, fn) {
        if (!reached[instr->block - blocks]) {
            remove_instr(instr);
            pln_call_count(call, "removed", 1);
            changed = true;
        }
    }
    return changed;
}
