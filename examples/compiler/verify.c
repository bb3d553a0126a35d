/* Everything that the passes take for granted. It guards the input, and serves -verify-each. */
#include "ir.h"

#include <stdarg.h>
#include <string.h>

bool reject(pln_error *error, unsigned line, const char *format, ...)
{
    char message[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    pln_error_set(error, PLN_ERROR_SYNTAX, "line %u: %s", line, message);
    return false;
}

/* What the operand should have been, or NULL if it fits the letter. */
static const char *misfit(Operand operand, char letter, Stage stage)
{
    Kind kind = operand.kind;
    if (kind == SLOT && (operand.n < 0 || operand.n >= MAX_SLOTS))
        return "a slot from 0 to 16777215";
    switch (letter) {
    case 'l':
        return kind == BLOCK ? NULL : "a label";
    case 'f':
        return kind == SYMBOL ? NULL : "a @function";
    case 's':
        return kind == SLOT ? NULL : "a [slot]";
    case 'n':
        return kind == NUMBER && operand.n >= 0 ? NULL : "a number from 0";
    default:
        if (kind == NUMBER)
            return NULL;
        if (stage < ALLOCATED)
            return kind == VIRTUAL ? NULL : "a %register or a number";
        return kind == PHYSICAL || kind == SLOT ? NULL : "a $register, a [slot] or a number";
    }
}

static bool check_operands(const Function *fn, const Instr *instr, pln_error *error)
{
    const OpcodeInfo *info = &opcodes[instr->op];
    const char *name = instr->op == LABEL ? "a block's first line" : info->name;
    size_t count = strlen(info->operands);
    bool has_result = instr->result.kind != NOTHING;
    if (fn->stage < info->first || fn->stage > info->last)
        return reject(error, instr->line, "%s has no place in %s code", name,
                      stage_names[fn->stage]);
    if (instr->op == CALL && instr->count > count)
        return reject(error, instr->line, "a call has at most %d arguments", MAX_ARGUMENTS);
    if (instr->op == PHI && instr->count % 2)
        return reject(error, instr->line, "phi takes pairs, written 'label: value'");
    if (instr->op != CALL && instr->op != PHI && instr->count != count)
        return reject(error, instr->line, "%s takes %zu operand(s), not %zu", name, count,
                      instr->count);
    if (instr->op != CALL && has_result != (bool)(info->flags & HAS_RESULT))
        return reject(error, instr->line, "%s %s result", name, has_result ? "has no" : "needs a");
    if (has_result && (instr->result.kind == NUMBER || misfit(instr->result, 'v', fn->stage)))
        return reject(error, instr->line, "%s code cannot put a result there",
                      stage_names[fn->stage]);
    for (size_t i = 0; i < instr->count; i++) {
        const char *wanted = misfit(instr->args[i], info->operands[i % count], fn->stage);
        if (wanted)
            return reject(error, instr->line, "operand %zu of %s must be %s", i + 1, name, wanted);
    }
    return true;
}

static bool check_layout(const Function *fn, pln_error *error)
{
    bool in_block = false, arguments_intact = true;
    int64_t words = 0;
    EACH_INSTR (instr, fn) {
        Opcode op = instr->op;
        if (!check_operands(fn, instr, error))
            return false;
        if (!in_block && op != LABEL)
            return reject(error, instr->line, "a block must start with a label");
        in_block = !(opcodes[op].flags & ENDS_BLOCK);
        if (in_block && (!instr->next || instr->next->op == LABEL))
            return reject(error, instr->line, "a block must end in a jump, a branch or ret");
        if (op == PHI && instr->prev->op != LABEL && instr->prev->op != PHI)
            return reject(error, instr->line, "phi must come first in its block");
        if (op == PARAM && !arguments_intact)
            return reject(error, instr->line, "param must come first in the function");
        arguments_intact &= instr == fn->first || op == ENTER || op == COPY || op == PARAM;
        if (op == PARAM && instr->args[0].n >= MAX_ARGUMENTS)
            return reject(error, instr->line, "a function has at most %d parameters",
                          MAX_ARGUMENTS);
        if (op == ALLOC && (!instr->args[0].n || instr->args[0].n > MAX_ALLOC_WORDS - words))
            return reject(error, instr->line, "a function may alloc from 1 to %d words in all",
                          MAX_ALLOC_WORDS);
        words += op == ALLOC ? instr->args[0].n : 0;
        if ((op == ENTER) != (fn->stage == FRAMED && instr->prev == fn->first))
            return reject(error, instr->line, "framed code has one enter, at its start");
        if (op == ENTER && (instr->args[0].n < frame_slots(fn) || instr->args[0].n > MAX_SLOTS))
            return reject(error, instr->line, "enter must reserve all the slots in use, up to %d",
                          MAX_SLOTS);
    }
    return true;
}

static bool check_names(Function *fn, pln_error *error)
{
    const Instr **defined = allocate(fn, fn->name_count * sizeof(Instr *));
    EACH_INSTR (instr, fn) {
        Operand name = instr->op == LABEL ? instr->args[0] : instr->result;
        if (name.kind != BLOCK && name.kind != VIRTUAL)
            continue;
        if (defined[name.n] && (name.kind == BLOCK || fn->stage < NO_PHIS))
            return reject(error, instr->line, "%s is already defined on line %u", fn->names[name.n],
                          defined[name.n]->line);
        defined[name.n] = instr;
    }
    EACH_INSTR (instr, fn) {
        for (const Operand *arg = instr->args; arg < instr->args + instr->count; arg++) {
            if ((arg->kind == BLOCK || arg->kind == VIRTUAL) && !defined[arg->n])
                return reject(error, instr->line, "undefined %s %s",
                              arg->kind == BLOCK ? "label" : "register", fn->names[arg->n]);
            if (opcodes[instr->op].flags & ENDS_BLOCK && same(*arg, fn->first->args[0]))
                return reject(error, instr->line, "nothing may branch to the first block");
        }
    }
    return true;
}

static bool check_phis(Function *fn, pln_error *error)
{
    find_blocks(fn);
    const Instr **awaited_by = allocate(fn, fn->name_count * sizeof(Instr *));
    EACH_INSTR (phi, fn) {
        if (phi->op != PHI)
            continue;
        size_t missing = 0;
        for (const InstrList *edge = phi->block->incoming; edge; edge = edge->next, missing++)
            awaited_by[edge->instr->block->label->args[0].n] = phi;
        for (size_t i = 0; i < phi->count; i += 2, missing--) {
            if (awaited_by[phi->args[i].n] != phi)
                return reject(error, phi->line, "%s is named twice, or does not branch here",
                              fn->names[phi->args[i].n]);
            awaited_by[phi->args[i].n] = NULL;
        }
        if (missing)
            return reject(error, phi->line, "phi needs a value for each block that branches here");
    }
    return true;
}

/* In SSA form this is the rule that a definition dominates its uses. */
static bool check_uses(Function *fn, pln_error *error)
{
    const Range *ranges = find_ranges(fn);
    for (size_t id = 0; id < fn->name_count; id++)
        if (ranges[id].unset_use)
            return reject(error, ranges[id].unset_use->line, "%s may be used before it is set",
                          fn->names[id]);
    return true;
}

bool verify(Function *fn, pln_error *error)
{
    const Memory mark = fn->memory;
    bool valid = check_layout(fn, error) && check_names(fn, error) && check_phis(fn, error) &&
                 check_uses(fn, error);
    release_since(fn, mark);
    return valid;
}
