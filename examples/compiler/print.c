/* Writes the text that parse.c reads. */
#include "ir.h"

#include <inttypes.h>

static void print_operand(const Function *fn, Operand operand, pln_sink *sink)
{
    if (operand.kind == NUMBER)
        pln_printf(sink, "%" PRId64, operand.n);
    else if (operand.kind == SLOT)
        pln_printf(sink, "[%" PRId64 "]", operand.n);
    else if (operand.kind == PHYSICAL)
        pln_printf(sink, "$%s", register_names[operand.n]);
    else
        pln_puts(sink, fn->names[operand.n]);
}

void print_function(const Function *fn, pln_sink *sink)
{
    pln_printf(sink, "func %s %s {\n", fn->names[0], stage_names[fn->stage]);
    EACH_INSTR (instr, fn) {
        if (instr->op == LABEL) {
            pln_printf(sink, "%s:\n", fn->names[instr->args[0].n]);
            continue;
        }
        pln_puts(sink, "    ");
        if (instr->result.kind) {
            print_operand(fn, instr->result, sink);
            pln_puts(sink, " = ");
        }
        pln_puts(sink, opcodes[instr->op].name);
        for (size_t i = 0; i < instr->count; i++) {
            pln_puts(sink, i == 0 ? " " : instr->op == PHI && i % 2 ? ": " : ", ");
            print_operand(fn, instr->args[i], sink);
        }
        pln_puts(sink, "\n");
    }
    pln_puts(sink, "}\n");
}
