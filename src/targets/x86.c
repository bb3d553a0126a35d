#include "targets/passes.h"

/* clang-format off */
#define X86_PASSES(X)                                                                              \
    X(amx_intrinsics, "lower-amx-intrinsics", "Turn tile intrinsics into loops, if unoptimized",   \
      REQUIRED_ON(pln_function))                                                                   \
    X(amx_type, "lower-amx-type", "Move tiles to and from vectors through memory",                 \
      REQUIRED_ON(pln_function))                                                                   \
    X(partial_reduction, "x86-partial-reduction", "Shape sums for pmaddwd and psadbw",             \
      OPTIONAL_ON(pln_function))                                                                   \
    X(win_eh_state, "x86-winehstate", "Track the exception state on 32-bit Windows",               \
      REQUIRED_ON(pln_function))                                                                   \
    X(isel, "x86-isel", "Select x86 instructions", PLN_SELECTOR_PASS)                              \
    X(local_dynamic_tls, "x86-cleanup-local-dynamic-tls", "Share the thread-local base address",   \
      OPTIONAL(PLN_SSA))                                                                           \
    X(global_base_reg, "x86-global-base-reg", "Set up the PIC base register", REQUIRED(PLN_SSA))   \
    X(domain_reassignment, "x86-domain-reassignment", "Move integer code to mask registers",       \
      OPTIONAL(PLN_SSA))                                                                           \
    X(cmov_conversion, "x86-cmov-conversion", "Turn slow cmovs into branches", OPTIONAL(PLN_SSA))  \
    X(fixup_setcc, "x86-fixup-setcc", "Clear a register before setcc, not after",                  \
      OPTIONAL(PLN_SSA))                                                                           \
    X(optimize_leas, "x86-optimize-LEAs", "Reuse computed addresses", OPTIONAL(PLN_SSA))           \
    X(call_frame, "x86-cf-opt", "Push arguments instead of storing them", OPTIONAL(PLN_SSA))       \
    X(avoid_sfb, "x86-avoid-SFB", "Split copies that would block store forwarding",                \
      OPTIONAL(PLN_SSA))                                                                           \
    X(load_hardening, "x86-slh", "Harden loads against speculation", REQUIRED(PLN_SSA))            \
    X(flags_copy, "x86-flags-copy-lowering", "Replace copies of the flags", REQUIRED(PLN_SSA))     \
    X(dyn_alloca, "x86-dyn-alloca-expander", "Expand dynamic stack allocation", REQUIRED(PLN_SSA)) \
    X(tile_pre_config, "tilepreconfig", "Place the tile configuration", REQUIRED(PLN_SSA))         \
    X(fast_tile_pre_config, "fastpretileconfig", "Place the tile configuration quickly",           \
      REQUIRED(PLN_SSA))                                                                           \
    X(tile_config, "tileconfig", "Fill in the shapes of assigned tiles", REQUIRED(PLN_NO_PHIS))    \
    X(fast_tile_config, "fasttileconfig", "Fill in tile shapes after fast allocation",             \
      REQUIRED(PLN_NO_PHIS))                                                                       \
    X(tile_copy, "lowertilecopy", "Copy tiles through the stack", REQUIRED(PLN_NO_VREGS))          \
    X(fp_stack, "x86-codegen", "Map x87 values to the register stack", REQUIRED(PLN_NO_VREGS))     \
    X(lvi_load, "x86-lvi-load", "Fence loads against value injection", REQUIRED(PLN_NO_VREGS))     \
    X(pseudo, "x86-pseudo", "Expand x86 pseudo instructions", REQUIRED(PLN_NO_VREGS))              \
    X(execution_domain, "x86-execution-domain-fix", "Keep vector values in one domain",            \
      OPTIONAL(PLN_NO_VREGS))                                                                      \
    X(branch_tracking, "x86-indirect-branch-tracking", "Mark targets of indirect branches",        \
      REQUIRED(0))                                                                                 \
    X(vzeroupper, "x86-issue-vzero-upper", "Clear upper vector halves before calls",               \
      OPTIONAL(PLN_NO_VREGS))                                                                      \
    X(fixup_bw, "x86-fixup-bw-insts", "Widen byte and word moves", OPTIONAL(PLN_NO_VREGS))         \
    X(pad_short, "x86-pad-short-functions", "Delay early returns on Atom", OPTIONAL(PLN_NO_VREGS)) \
    X(fixup_leas, "x86-fixup-LEAs", "Choose between lea and add", OPTIONAL(PLN_NO_VREGS))          \
    X(evex_to_vex, "x86-evex-to-vex-compress", "Use shorter vector encodings",                     \
      OPTIONAL(PLN_NO_VREGS))                                                                      \
    X(discriminate_memops, "x86-discriminate-memops", "Tell memory accesses apart for profiles",   \
      OPTIONAL(0))                                                                                 \
    X(prefetch, "x86-insert-prefetch", "Prefetch where a profile says", OPTIONAL(0))               \
    X(x87_wait, "x86-insert-x87-wait", "Make strict x87 exceptions precise", REQUIRED(0))          \
    X(seses, "x86-seses", "Fence all speculative side effects", REQUIRED(0))                       \
    X(indirect_thunks, "x86-indirect-thunks", "Add retpolines", REQUIRED(0))                       \
    X(return_thunks, "x86-return-thunks", "Return through a thunk", REQUIRED(0))                   \
    X(trailing_call, "x86-avoid-trailing-call", "Pad a final call for the Windows unwinder",       \
      REQUIRED(PLN_NO_VREGS))                                                                      \
    X(lvi_ret, "x86-lvi-ret", "Fence returns against value injection", REQUIRED(0))                \
    X(asm_printer, "x86-asm-printer", "Write x86 code", PLN_ASM_PRINTER_PASS)
/* clang-format on */

X86_PASSES(DEFINE_PASS)
const pln_pass *const pln_x86_passes[] = {X86_PASSES(LIST_PASS) NULL};

static void configure(pln_config *config)
{
    config->target.outliner = true;
}

static void add_ir_passes(pln_codegen *cg)
{
    pln_add(cg, &pln_pass_atomic_expand);
    pln_add(cg, &amx_intrinsics);
    pln_add(cg, &amx_type);
    pln_add_inherited(cg);
    if (pln_optimizing(cg)) {
        pln_add(cg, &pln_pass_interleaved_access);
        pln_add(cg, &partial_reduction);
    }
    pln_add(cg, &pln_pass_indirectbr_expand);
    if (has_traits(cg, PLN_WINDOWS))
        PLN_ADD(cg, &pln_pass_cfguard, .params = has_traits(cg, PLN_64_BIT) ? "dispatch" : "check");
}

static void add_pre_isel(pln_codegen *cg)
{
    if (has_traits(cg, PLN_WINDOWS) && !has_traits(cg, PLN_64_BIT))
        pln_add(cg, &win_eh_state);
}

static void add_inst_selector(pln_codegen *cg)
{
    pln_add_with_level(cg, &isel);
    if (target_of(cg)->object_format == PLN_ELF && pln_optimizing(cg))
        pln_add(cg, &local_dynamic_tls);
    pln_add(cg, &global_base_reg);
}

static void add_ssa_optimization(pln_codegen *cg)
{
    pln_add(cg, &domain_reassignment);
    pln_add_inherited(cg);
}

static void add_ilp_opts(pln_codegen *cg)
{
    pln_add(cg, &pln_pass_early_ifcvt);
    pln_add(cg, &pln_pass_machine_combiner);
    pln_add(cg, &cmov_conversion);
}

static void add_pre_regalloc(pln_codegen *cg)
{
    bool optimizing = pln_optimizing(cg);
    if (optimizing) {
        pln_add(cg, &pln_pass_lrshrink);
        pln_add(cg, &fixup_setcc);
        pln_add(cg, &optimize_leas);
        pln_add(cg, &call_frame);
        pln_add(cg, &avoid_sfb);
    }
    pln_add(cg, &load_hardening);
    pln_add(cg, &flags_copy);
    pln_add(cg, &dyn_alloca);
    pln_add(cg, optimizing ? &tile_pre_config : &fast_tile_pre_config);
}

static void add_post_fast_rewrite(pln_codegen *cg)
{
    pln_add(cg, &fast_tile_config);
}

/* Tiles go first, because recording their shapes needs registers of the other kinds. */
static void add_optimized_assignment(pln_codegen *cg)
{
    if (pln_codegen_config(cg)->default_regalloc) {
        PLN_ADD(cg, &pln_pass_greedy, .params = "tile-only");
        pln_add(cg, &tile_config);
    }
    pln_add_inherited(cg);
}

static void add_post_regalloc(pln_codegen *cg)
{
    pln_add(cg, &tile_copy);
    pln_add(cg, &fp_stack);
    if (pln_optimizing(cg))
        pln_add(cg, &lvi_load);
}

static void add_pre_sched2(pln_codegen *cg)
{
    pln_add(cg, &pseudo);
}

static void add_pre_emit(pln_codegen *cg)
{
    bool optimizing = pln_optimizing(cg);
    if (optimizing) {
        pln_add(cg, &execution_domain);
        pln_add(cg, &pln_pass_break_false_deps);
    }
    pln_add(cg, &branch_tracking);
    pln_add(cg, &vzeroupper);
    if (optimizing) {
        pln_add(cg, &fixup_bw);
        pln_add(cg, &pad_short);
        pln_add(cg, &fixup_leas);
    }
    pln_add(cg, &evex_to_vex);
    pln_add(cg, &discriminate_memops);
    pln_add(cg, &prefetch);
    pln_add(cg, &x87_wait);
}

static void add_pre_emit2(pln_codegen *cg)
{
    bool darwin = has_traits(cg, PLN_DARWIN);
    pln_add(cg, &seses);
    pln_add(cg, &indirect_thunks);
    pln_add(cg, &return_thunks);
    if (has_traits(cg, PLN_WINDOWS | PLN_64_BIT))
        pln_add(cg, &trailing_call);
    if (!darwin && (!has_traits(cg, PLN_WINDOWS) || target_of(cg)->exception_model == PLN_EH_DWARF))
        pln_add(cg, &pln_pass_cfi_instr_inserter);
    add_windows_guard_tables(cg);
    pln_add(cg, &lvi_ret);
    pln_add(cg, &pln_pass_pseudo_probe_inserter);
    if (darwin)
        PLN_ADD(cg, &pln_pass_unpack_mi_bundles, .params = "objc-only");
}

static void add_asm_printer(pln_codegen *cg)
{
    pln_add(cg, &asm_printer);
}

const pln_hooks pln_x86_hooks = {
    PLN_HOOKS_INIT,
    .base = &pln_generic_hooks,
    .configure = configure,
    .add_ir_passes = add_ir_passes,
    .add_pre_isel = add_pre_isel,
    .add_inst_selector = add_inst_selector,
    .add_ssa_optimization = add_ssa_optimization,
    .add_ilp_opts = add_ilp_opts,
    .add_pre_regalloc = add_pre_regalloc,
    .add_post_fast_rewrite = add_post_fast_rewrite,
    .add_optimized_assignment = add_optimized_assignment,
    .add_post_regalloc = add_post_regalloc,
    .add_pre_sched2 = add_pre_sched2,
    .add_pre_emit = add_pre_emit,
    .add_pre_emit2 = add_pre_emit2,
    .add_asm_printer = add_asm_printer,
};
