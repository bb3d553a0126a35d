#include "targets/passes.h"

/* clang-format off */
#define RISCV_PASSES(X)                                                                            \
    X(gather_scatter, "riscv-gather-scatter-lowering", "Turn gathers into strided loads",          \
      OPTIONAL_ON(pln_function))                                                                   \
    X(prepare, "riscv-codegenprepare", "Prefer sign extension to zero extension",                  \
      OPTIONAL_ON(pln_function))                                                                   \
    X(isel, "riscv-isel", "Select RISC-V instructions", PLN_SELECTOR_PASS)                         \
    X(sextw_removal, "riscv-sextw-removal", "Remove needless sign extensions", OPTIONAL(PLN_SSA))  \
    X(base_offset, "riscv-merge-base-offset", "Fold offsets into global addresses",                \
      OPTIONAL(PLN_SSA))                                                                           \
    X(vsetvli, "riscv-insert-vsetvli", "Set the vector length and type", REQUIRED(PLN_SSA))        \
    X(copy_elimination, "riscv-copyelim", "Remove copies that a branch implies",                   \
      OPTIONAL(PLN_NO_VREGS))                                                                      \
    X(compressible, "riscv-make-compressible", "Make instructions fit short encodings",            \
      OPTIONAL(PLN_NO_VREGS))                                                                      \
    X(pseudo, "riscv-expand-pseudo", "Expand RISC-V pseudo instructions", REQUIRED(PLN_NO_VREGS))  \
    X(atomics, "riscv-expand-atomic-pseudo", "Expand atomics into reservation loops",              \
      REQUIRED(PLN_NO_VREGS))                                                                      \
    X(asm_printer, "riscv-asm-printer", "Write RISC-V code", PLN_ASM_PRINTER_PASS)
/* clang-format on */

RISCV_PASSES(DEFINE_PASS)
const pln_pass *const pln_riscv_passes[] = {RISCV_PASSES(LIST_PASS) NULL};

static void configure(pln_config *config)
{
    config->target.outliner = config->target.outlines_by_default = true;
}

static void add_ir_passes(pln_codegen *cg)
{
    pln_add(cg, &pln_pass_atomic_expand);
    if (pln_optimizing(cg)) {
        pln_add(cg, &gather_scatter);
        pln_add(cg, &prepare);
    }
    pln_add_inherited(cg);
}

static void add_pre_isel(pln_codegen *cg)
{
    if (pln_optimizing(cg))
        pln_add(cg, &pln_pass_barrier);
}

static void add_inst_selector(pln_codegen *cg)
{
    pln_add_with_level(cg, &isel);
}

static void add_ssa_optimization(pln_codegen *cg)
{
    pln_add_inherited(cg);
    if (has_traits(cg, PLN_64_BIT))
        pln_add(cg, &sextw_removal);
}

static void add_pre_regalloc(pln_codegen *cg)
{
    if (pln_optimizing(cg))
        pln_add(cg, &base_offset);
    pln_add(cg, &vsetvli);
}

static void add_post_regalloc(pln_codegen *cg)
{
    if (pln_optimizing(cg))
        pln_add(cg, &copy_elimination);
}

static void add_pre_emit(pln_codegen *cg)
{
    pln_add(cg, &pln_pass_branch_relaxation);
    pln_add(cg, &compressible);
}

static void add_pre_emit2(pln_codegen *cg)
{
    pln_add(cg, &pseudo);
    pln_add(cg, &atomics);
}

static void add_asm_printer(pln_codegen *cg)
{
    pln_add(cg, &asm_printer);
}

const pln_hooks pln_riscv_hooks = {
    PLN_HOOKS_INIT,
    .base = &pln_generic_hooks,
    .configure = configure,
    .add_ir_passes = add_ir_passes,
    .add_pre_isel = add_pre_isel,
    .add_inst_selector = add_inst_selector,
    .add_ssa_optimization = add_ssa_optimization,
    .add_pre_regalloc = add_pre_regalloc,
    .add_post_regalloc = add_post_regalloc,
    .add_pre_emit = add_pre_emit,
    .add_pre_emit2 = add_pre_emit2,
    .add_asm_printer = add_asm_printer,
};
