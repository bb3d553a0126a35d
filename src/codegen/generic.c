/* The hooks of a target that has no passes of its own. */
#include <passline/codegen.h>

static void generic_inst_selector(pln_codegen *cg)
{
    pln_add_with_level(cg, &pln_pass_isel);
}

static void generic_ir_translator(pln_codegen *cg)
{
    pln_add_with_level(cg, &pln_pass_irtranslator);
}

static void generic_legalizer(pln_codegen *cg)
{
    pln_add(cg, &pln_pass_legalizer);
}

static void generic_regbank_select(pln_codegen *cg)
{
    pln_add(cg, &pln_pass_regbankselect);
}

static void generic_global_select(pln_codegen *cg)
{
    pln_add_with_level(cg, &pln_pass_instruction_select);
}

static void generic_asm_printer(pln_codegen *cg)
{
    pln_add(cg, &pln_pass_asm_printer);
}

const pln_hooks pln_generic_hooks = {
    PLN_HOOKS_INIT,
    .add_inst_selector = generic_inst_selector,
    .add_ir_translator = generic_ir_translator,
    .add_legalizer = generic_legalizer,
    .add_regbank_select = generic_regbank_select,
    .add_global_select = generic_global_select,
    .add_asm_printer = generic_asm_printer,
};
