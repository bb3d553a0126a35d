/* Two register allocators. Each gives a virtual register one home for its whole life. Any operand
   may be a stack slot, so there is no spill code to insert. */
#include "passes.h"

#include <stdlib.h>

/* No analysis: only a value that the next instruction alone reads gets a register. */
bool allocate_fast(Function *fn, pln_call *call)
{
    size_t *mentions = allocate(fn, fn->name_count * sizeof *mentions);
    Operand *homes = allocate(fn, fn->name_count * sizeof *homes);
    EACH_INSTR (instr, fn) {
        if (instr->result.kind == VIRTUAL)
            mentions[instr->result.n]++;
        for (size_t i = 0; i < instr->count; i++)
            if (instr->args[i].kind == VIRTUAL)
                mentions[instr->args[i].n]++;
    }
    EACH_INSTR (instr, fn) {
        if (instr->result.kind != VIRTUAL || mentions[instr->result.n] != 2)
            continue;
        for (size_t i = 0; i < instr->next->count; i++)
            if (same(instr->next->args[i], instr->result))
                homes[instr->result.n] = (Operand){PHYSICAL, R10};
    }
    pln_call_count(call, "spilled", assign_homes(fn, homes));
    return true;
}

typedef struct Candidate {
    const Range *range;
    const Instr *first_def;
} Candidate;

/* Ties go by position and not by name ID, so that code which was printed and read back is
   allocated alike. */
static int by_start(const void *left, const void *right)
{
    const Candidate *a = left, *b = right;
    if (a->range->start != b->range->start)
        return a->range->start < b->range->start ? -1 : 1;
    return (a->first_def->position > b->first_def->position) -
           (a->first_def->position < b->first_def->position);
}

/* A free register if there is one, and otherwise the one that stays taken longest. An instruction
   may put its result where a last use was. */
static Register choose(const Range *range, const Range *const *holders)
{
    Register best = RBX;
    for (Register r = range->crosses_call ? RBX : R10; r < ALLOCATABLE_COUNT; r++) {
        if (!holders[r] || holders[r]->end <= range->start)
            return r;
        if (!holders[best] || holders[r]->end > holders[best]->end)
            best = r;
    }
    return best;
}

bool allocate_linear_scan(Function *fn, pln_call *call)
{
    const Range *ranges = pln_analyze(call, &liveness), *holders[ALLOCATABLE_COUNT] = {NULL};
    Candidate *candidates = allocate(fn, fn->name_count * sizeof *candidates);
    Operand *homes = allocate(fn, fn->name_count * sizeof *homes);
    bool *listed = allocate(fn, fn->name_count * sizeof *listed);
    size_t count = 0;
    if (!ranges)
        return false;
    EACH_INSTR (instr, fn) {
        if (instr->result.kind == VIRTUAL && !listed[instr->result.n]) {
            listed[instr->result.n] = true;
            candidates[count++] = (Candidate){&ranges[instr->result.n], instr};
        }
    }
    qsort(candidates, count, sizeof *candidates, by_start);
    for (size_t i = 0; i < count; i++) {
        const Range *range = candidates[i].range;
        Register r = choose(range, holders);
        if (holders[r] && holders[r]->end > range->start) { /* whichever ends later is spilled */
            if (holders[r]->end <= range->end)
                continue;
            homes[holders[r] - ranges].kind = NOTHING;
        }
        holders[r] = range;
        homes[range - ranges] = (Operand){PHYSICAL, r};
    }
    pln_call_count(call, "spilled", assign_homes(fn, homes));
    return true;
}

static void rewrite(Operand *operand, Operand *homes, int64_t *slots)
{
    if (operand->kind != VIRTUAL)
        return;
    if (!homes[operand->n].kind)
        homes[operand->n] = (Operand){SLOT, (*slots)++};
    *operand = homes[operand->n];
}

long assign_homes(Function *fn, Operand *homes)
{
    int64_t arrays = frame_slots(fn), slots = arrays;
    EACH_INSTR (instr, fn) {
        rewrite(&instr->result, homes, &slots);
        for (size_t i = 0; i < instr->count; i++)
            rewrite(&instr->args[i], homes, &slots);
        if (instr->op == COPY && same(instr->result, instr->args[0]))
            remove_instr(instr);
    }
    fn->stage = ALLOCATED;
    return (long)(slots - arrays);
}
