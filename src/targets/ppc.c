#include "targets/passes.h"

/* clang-format off */
#define PPC_PASSES(X)                                                                              \
    X(bool_to_int, "ppc-bool-ret-to-int", "Pass booleans as integers", OPTIONAL_ON(pln_function))  \
    X(massv_entries, "ppc-lower-massv-entries", "Call the vector math routines for this CPU",      \
      REQUIRED_ON(pln_module))                                                                     \
    X(loop_forms, "ppc-loop-instr-form-prep", "Shape addresses in loops for update forms",         \
      OPTIONAL_ON(pln_function))                                                                   \
    X(isel, "ppc-isel", "Select PowerPC instructions", PLN_SELECTOR_PASS)                          \
    X(vsx_copy, "ppc-vsx-copy", "Make copies to and from VSX registers legal", REQUIRED(PLN_SSA))  \
    X(vsx_swaps, "ppc-vsx-swaps", "Remove needless little-endian swaps", OPTIONAL(PLN_SSA))        \
    X(reduce_cr, "ppc-reduce-cr-ops", "Turn condition logic into branches", OPTIONAL(PLN_SSA))     \
    X(peepholes, "ppc-mi-peepholes", "Simplify PowerPC sequences", OPTIONAL(PLN_SSA))              \
    X(fma_mutate, "ppc-vsx-fma-mutate", "Pick the multiply-add form that saves a copy",            \
      OPTIONAL(0))                                                                                 \
    X(tls_call, "ppc-tls-dynamic-call", "Expand calls for thread-local addresses", REQUIRED(0))    \
    X(toc_deps, "ppc-toc-reg-deps", "Tie TOC accesses to the TOC register", REQUIRED(0))           \
    X(ctr_loops, "ppc-ctrloops", "Lower counted loops", REQUIRED(PLN_SSA))                         \
    X(pre_emit_peephole, "ppc-pre-emit-peephole", "Simplify final PowerPC sequences",              \
      REQUIRED(PLN_NO_VREGS))                                                                      \
    X(expand_isel, "ppc-expand-isel", "Replace isel where the CPU lacks it",                       \
      REQUIRED(PLN_NO_VREGS))                                                                      \
    X(early_return, "ppc-early-ret", "Return instead of branching to a return",                    \
      OPTIONAL(PLN_NO_VREGS))                                                                      \
    X(expand_atomics, "ppc-atomic-expand", "Expand quadword atomics", REQUIRED(PLN_NO_VREGS))      \
    X(asm_printer, "ppc-asm-printer", "Write PowerPC code", PLN_ASM_PRINTER_PASS)                  \
    X(branch_select, "ppc-branch-select", "Lengthen branches that do not reach",                   \
      REQUIRED(PLN_NO_VREGS), .order = PLN_ORDER({PLN_IMMEDIATELY_BEFORE, &asm_printer,            \
                          "a later change could put a branch out of reach"}))
/* clang-format on */

PPC_PASSES(DEFINE_PASS)
const pln_pass *const pln_ppc_passes[] = {PPC_PASSES(LIST_PASS) NULL};

static void set_up(pln_codegen *cg)
{
    if (!pln_optimizing(cg))
        return;
    use_post_machine_scheduler(cg);
    PLN_EDIT(cg, PLN_INSERT_AFTER, "machine-scheduler", .slot.pass = &fma_mutate, .optional = true);
}

static void add_ir_passes(pln_codegen *cg)
{
    if (pln_optimizing(cg))
        pln_add(cg, &bool_to_int);
    pln_add(cg, &pln_pass_atomic_expand);
    pln_add(cg, &massv_entries);
    if (level_of(cg) >= 2)
        add_address_splitting(cg);
    pln_add_inherited(cg);
}

static void add_pre_isel(pln_codegen *cg)
{
    if (pln_optimizing(cg)) {
        pln_add(cg, &loop_forms);
        pln_add(cg, &pln_pass_hardware_loops);
    }
}

static void add_inst_selector(pln_codegen *cg)
{
    pln_add_with_level(cg, &isel);
    pln_add(cg, &vsx_copy);
}

static void add_ssa_optimization(pln_codegen *cg)
{
    pln_add_inherited(cg);
    if (has_traits(cg, PLN_64_BIT | PLN_LITTLE_ENDIAN))
        pln_add(cg, &vsx_swaps);
    pln_add(cg, &reduce_cr);
    pln_add(cg, &peepholes);
    pln_add(cg, &pln_pass_dead_mi_elimination);
}

static void add_ilp_opts(pln_codegen *cg)
{
    pln_add(cg, &pln_pass_early_ifcvt);
    pln_add(cg, &pln_pass_machine_combiner);
}

static void add_pre_regalloc(pln_codegen *cg)
{
    if (target_of(cg)->relocation_model == PLN_RELOC_PIC) {
        pln_add(cg, &pln_pass_livevars);
        pln_add(cg, &tls_call);
    }
    pln_add(cg, &toc_deps);
    if (pln_optimizing(cg)) {
        pln_add(cg, &ctr_loops);
        pln_add(cg, &pln_pass_pipeliner);
    }
}

static void add_pre_sched2(pln_codegen *cg)
{
    if (pln_optimizing(cg))
        pln_add(cg, &pln_pass_if_converter);
}

static void add_pre_emit(pln_codegen *cg)
{
    pln_add(cg, &pre_emit_peephole);
    pln_add(cg, &expand_isel);
    if (pln_optimizing(cg))
        pln_add(cg, &early_return);
}

static void add_pre_emit2(pln_codegen *cg)
{
    pln_add(cg, &expand_atomics);
    pln_add(cg, &branch_select);
}

static void add_asm_printer(pln_codegen *cg)
{
    pln_add(cg, &asm_printer);
}

const pln_hooks pln_ppc_hooks = {
    PLN_HOOKS_INIT,
    .base = &pln_generic_hooks,
    .set_up = set_up,
    .add_ir_passes = add_ir_passes,
    .add_pre_isel = add_pre_isel,
    .add_inst_selector = add_inst_selector,
    .add_ssa_optimization = add_ssa_optimization,
    .add_ilp_opts = add_ilp_opts,
    .add_pre_regalloc = add_pre_regalloc,
    .add_pre_sched2 = add_pre_sched2,
    .add_pre_emit = add_pre_emit,
    .add_pre_emit2 = add_pre_emit2,
    .add_asm_printer = add_asm_printer,
};
