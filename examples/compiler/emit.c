/* x86-64 assembly for System V and ELF. Each instruction becomes a short sequence, which may pass
   values through the registers that are never allocated. */
#include "passes.h"

#include <inttypes.h>

static const char *const mnemonics[] = {
    [ADD] = "addq", [SUB] = "subq", [MUL] = "imulq", [AND] = "andq",
    [OR] = "orq",   [XOR] = "xorq", [SHL] = "shlq",  [SHR] = "sarq"};
static const char *const conditions[] = {"e", "ne", "l", "le", "g", "ge"}; /* from EQ or JEQ */
static const char *const opposites[] = {"ne", "e", "ge", "g", "le", "l"};
static const Operand rax = {PHYSICAL, RAX}, rcx = {PHYSICAL, RCX}, rdx = {PHYSICAL, RDX};

static Operand argument_register(int64_t index)
{
    return (Operand){PHYSICAL, RDI + index};
}

static void put_operand(pln_sink *sink, Operand operand)
{
    if (operand.kind == NUMBER)
        pln_printf(sink, "$%" PRId64, operand.n);
    else if (operand.kind == SLOT)
        pln_printf(sink, "%" PRId64 "(%%rbp)", -8 * (operand.n + 1));
    else
        pln_printf(sink, "%%%s", register_names[operand.n]);
}

static void put(pln_sink *sink, const char *mnemonic, Operand source, Operand target)
{
    pln_printf(sink, "\t%s ", mnemonic);
    put_operand(sink, source);
    pln_puts(sink, ", ");
    put_operand(sink, target);
    pln_puts(sink, "\n");
}

static bool is_wide(Operand operand)
{
    return operand.kind == NUMBER && (operand.n < INT32_MIN || operand.n > INT32_MAX);
}

static Operand in_register(pln_sink *sink, Operand operand, Operand scratch)
{
    if (operand.kind == PHYSICAL)
        return operand;
    put(sink, is_wide(operand) ? "movabsq" : "movq", operand, scratch);
    return scratch;
}

/* Only a move to a register takes a 64-bit constant. */
static Operand narrowed(pln_sink *sink, Operand operand)
{
    return is_wide(operand) ? in_register(sink, operand, rcx) : operand;
}

static void move(pln_sink *sink, Operand source, Operand target)
{
    if (is_wide(source) || (source.kind == SLOT && target.kind == SLOT))
        source = in_register(sink, source, target.kind == PHYSICAL ? target : rax);
    if (!same(source, target))
        put(sink, "movq", source, target);
}

static void compare(pln_sink *sink, const Operand *args)
{
    Operand left = in_register(sink, args[0], rax);
    put(sink, "cmpq", narrowed(sink, args[1]), left);
}

static void put_memory_access(pln_sink *sink, const Instr *instr, Operand value)
{
    const char *base = register_names[in_register(sink, instr->args[0], rax).n];
    const char *index = register_names[in_register(sink, instr->args[1], rcx).n];
    if (instr->op == LOAD)
        pln_printf(sink, "\tmovq (%%%s,%%%s,8), %%%s\n", base, index, register_names[value.n]);
    else
        pln_printf(sink, "\tmovq %%%s, (%%%s,%%%s,8)\n", register_names[value.n], base, index);
}

static bool falls_into(const Instr *branch, Operand label)
{
    return branch->next && same(branch->next->args[0], label);
}

static void put_jump(pln_sink *sink, const Function *fn, const char *condition, Operand label)
{
    pln_printf(sink, "\tj%s .L%s.%s\n", condition, function_name(fn), fn->names[label.n]);
}

/* Leaves the result, if there is one, in `work` or in the operand that it returns. */
static Operand emit_instr(pln_sink *sink, const Function *fn, const Instr *instr, Operand work)
{
    const Operand *args = instr->args;
    Opcode op = instr->op;
    /* clang-format off */
    switch (op) {
    case ADD: case SUB: case MUL: case AND: case OR: case XOR:
        move(sink, args[0], work);
        put(sink, mnemonics[op], narrowed(sink, args[1]), work);
        break;
    case SHL: case SHR:
        move(sink, args[0], work);
        move(sink, args[1], rcx);
        pln_printf(sink, "\t%s %%cl, %%%s\n", mnemonics[op], register_names[work.n]);
        break;
    case DIV: case REM:
        move(sink, args[0], rax);
        move(sink, args[1], rcx);
        pln_puts(sink, "\tcqto\n\tidivq %rcx\n");
        return op == DIV ? rax : rdx;
    case EQ: case NE: case LT: case LE: case GT: case GE:
        compare(sink, args);
        pln_printf(sink, "\tset%s %%al\n\tmovzbl %%al, %%eax\n", conditions[op - EQ]);
        return rax;
    case JEQ: case JNE: case JLT: case JLE: case JGT: case JGE:
        compare(sink, args);
        if (falls_into(instr, args[2])) {
            put_jump(sink, fn, opposites[op - JEQ], args[3]);
            break;
        }
        put_jump(sink, fn, conditions[op - JEQ], args[2]);
        /* fall through */
    case JUMP:
        if (!falls_into(instr, args[instr->count - 1]))
            put_jump(sink, fn, "mp", args[instr->count - 1]);
        break;
    case LABEL:
        pln_printf(sink, ".L%s.%s:\n", function_name(fn), fn->names[args[0].n]);
        break;
    case COPY:
        return args[0];
    case PARAM:
        return argument_register(args[0].n);
    case ADDRESS:
        put(sink, "leaq", args[0], work);
        break;
    case LOAD:
        put_memory_access(sink, instr, work);
        break;
    case STORE:
        put_memory_access(sink, instr, in_register(sink, args[2], rdx));
        break;
    case CALL: /* %al tells a variadic callee that no vector register is in use */
        for (size_t i = 1; i < instr->count; i++)
            move(sink, args[i], argument_register((int64_t)i - 1));
        pln_printf(sink, "\txorl %%eax, %%eax\n\tcall %s@PLT\n", fn->names[args[0].n] + 1);
        return rax;
    case PRINT:
        move(sink, args[0], argument_register(1));
        pln_puts(sink, "\t.pushsection .rodata\n1:\t.string \"%ld\\n\"\n\t.popsection\n"
                       "\tleaq 1b(%rip), %rdi\n\txorl %eax, %eax\n\tcall printf@PLT\n");
        break;
    case ENTER: /* calls need the stack aligned to 16 bytes */
        pln_printf(sink, "\tpushq %%rbp\n\tmovq %%rsp, %%rbp\n\tsubq $%" PRId64 ", %%rsp\n",
                   (args[0].n + 1) / 2 * 16);
        break;
    case RET:
        move(sink, args[0], rax);
        pln_puts(sink, "\tleave\n\tret\n");
        break;
    case PHI: case ALLOC: case BR: case OPCODE_COUNT: /* framed code has none */
        break;
    }
    /* clang-format on */
    return work;
}

void emit_assembly(const Function *fn, pln_sink *sink)
{
    const char *name = function_name(fn);
    pln_printf(sink, "\t.text\n\t.globl %s\n\t.type %s, @function\n%s:\n", name, name, name);
    EACH_INSTR (instr, fn) {
        /* x86 overwrites its left operand, so the result's register must not hold the right one. */
        bool in_place = instr->result.kind == PHYSICAL &&
                        !(instr->count == 2 && same(instr->result, instr->args[1]));
        Operand value = emit_instr(sink, fn, instr, in_place ? instr->result : rax);
        if (instr->result.kind)
            move(sink, value, instr->result);
    }
    pln_printf(sink, "\t.size %s, .-%s\n\t.section .note.GNU-stack,\"\",@progbits\n", name, name);
}
