#include "targets/passes.h"

/* clang-format off */
#define AARCH64_PASSES(X)                                                                          \
    X(sve_intrinsics, "aarch64-sve-intrinsic-opts", "Simplify SVE intrinsics",                     \
      OPTIONAL_ON(pln_module))                                                                     \
    X(mark_strides, "aarch64-falkor-hwpf-fix", "Mark strided loads for Falkor",                    \
      OPTIONAL_ON(pln_function))                                                                   \
    X(stack_tagging, "aarch64-stack-tagging", "Tag stack objects", REQUIRED_ON(pln_function),      \
      .params = PLN_PARAMS({"optnone", PLN_PARAM_FLAG, "Skip the analyses that save tags"}))       \
    X(promote_constants, "aarch64-promote-const", "Make vector constants globals",                 \
      OPTIONAL_ON(pln_module))                                                                     \
    X(isel, "aarch64-isel", "Select AArch64 instructions", PLN_SELECTOR_PASS)                      \
    X(local_dynamic_tls, "aarch64-local-dynamic-tls-cleanup", "Share the TLS base address",       \
      OPTIONAL(PLN_SSA))                                                                           \
    X(quick_combiner, "aarch64-O0-prelegalizer-combiner", "Make the essential generic combines",   \
      REQUIRED(PLN_SSA))                                                                           \
    X(early_combiner, "aarch64-prelegalizer-combiner", "Combine generic instructions",             \
      REQUIRED(PLN_SSA))                                                                           \
    X(late_combiner, "aarch64-postlegalizer-combiner", "Combine legal instructions",               \
      OPTIONAL(PLN_SSA | PLN_LEGALIZED))                                                           \
    X(lowering, "aarch64-postlegalizer-lowering", "Lower shuffles and compares",                   \
      REQUIRED(PLN_SSA | PLN_LEGALIZED))                                                           \
    X(post_select, "aarch64-post-select-optimize", "Drop unused flag results",                     \
      OPTIONAL(PLN_SSA | PLN_SELECTED))                                                            \
    X(conditions, "aarch64-condopt", "Make neighbouring compares equal", OPTIONAL(PLN_SSA))        \
    X(ccmp, "aarch64-ccmp", "Chain compares instead of branching", OPTIONAL(PLN_SSA))              \
    X(branch_tuning, "aarch64-cond-br-tuning", "Branch on flags that are set anyway",              \
      OPTIONAL(PLN_SSA))                                                                           \
    X(stp_suppress, "aarch64-stp-suppress", "Forbid store pairs that would be slower",             \
      OPTIONAL(PLN_SSA))                                                                           \
    X(simd, "aarch64-simdinstr-opt", "Replace slow vector forms", OPTIONAL(PLN_SSA))               \
    X(tagging_pre_ra, "aarch64-stack-tagging-pre-ra", "Skip tag checks on the stack",              \
      OPTIONAL(PLN_SSA))                                                                           \
    X(peephole, "aarch64-mi-peephole-opt", "Simplify AArch64 sequences", OPTIONAL(PLN_SSA))        \
    X(dead_defs, "aarch64-dead-defs", "Send unused results to the zero register", OPTIONAL(0))     \
    X(copy_elimination, "aarch64-copyelim", "Remove copies that a branch implies",                 \
      OPTIONAL(PLN_NO_VREGS))                                                                      \
    X(fp_balancing, "aarch64-a57-fp-load-balancing", "Balance Cortex-A57's float pipes",           \
      OPTIONAL(PLN_NO_VREGS))                                                                      \
    X(pseudo, "aarch64-expand-pseudo", "Expand AArch64 pseudo instructions",                       \
      REQUIRED(PLN_NO_VREGS))                                                                      \
    X(load_store, "aarch64-ldst-opt", "Pair loads and stores", OPTIONAL(PLN_NO_VREGS))             \
    X(speculation, "aarch64-speculation-hardening", "Harden loads against speculation",            \
      REQUIRED(PLN_NO_VREGS))                                                                      \
    X(indirect_thunks, "aarch64-indirect-thunks", "Add thunks for hardened calls", REQUIRED(0))    \
    X(straight_line, "aarch64-sls-hardening", "Stop speculation past returns and jumps",           \
      REQUIRED(PLN_NO_VREGS))                                                                      \
    X(fix_strides, "aarch64-falkor-hwpf-fix-late", "Avoid Falkor's prefetcher collisions",         \
      OPTIONAL(PLN_NO_VREGS))                                                                      \
    X(a53_erratum, "aarch64-fix-cortex-a53-835769-pass", "Avoid Cortex-A53 erratum 835769",        \
      REQUIRED(PLN_NO_VREGS))                                                                      \
    X(branch_targets, "aarch64-branch-targets", "Mark targets of indirect branches", REQUIRED(0))  \
    X(jump_tables, "aarch64-jump-tables", "Shrink jump tables", OPTIONAL(PLN_NO_VREGS),            \
      .order = PLN_ORDER({PLN_AFTER, &pln_pass_branch_relaxation, "it needs final distances"}))   \
    X(linker_hints, "aarch64-collect-loh", "Leave hints for the Mach-O linker",                    \
      OPTIONAL(PLN_NO_VREGS))                                                                      \
    X(asm_printer, "aarch64-asm-printer", "Write AArch64 code", PLN_ASM_PRINTER_PASS)
/* clang-format on */

AARCH64_PASSES(DEFINE_PASS)
const pln_pass *const pln_aarch64_passes[] = {AARCH64_PASSES(LIST_PASS) NULL};

static void configure(pln_config *config)
{
    pln_target *target = &config->target;
    target->outliner = target->outlines_by_default = true;
    target->cfi_fixup =
        !(target->traits & PLN_WINDOWS_UNWIND) || target->exception_model != PLN_EH_WINDOWS;

    bool large_macho =
        config->options.code_model == PLN_CODE_LARGE && target->object_format == PLN_MACHO;
    if (config->level == 0 && !(target->traits & PLN_ILP32) && !large_macho) {
        target->global_isel = true;
        target->global_isel_abort = PLN_ISEL_FALL_BACK;
    }
}

static void set_up(pln_codegen *cg)
{
    if (pln_optimizing(cg))
        use_post_machine_scheduler(cg);
}

static void add_ir_passes(pln_codegen *cg)
{
    int level = level_of(cg);
    pln_add(cg, &pln_pass_atomic_expand);
    if (level == 3)
        pln_add(cg, &sve_intrinsics);
    if (level > 0) {
        PLN_ADD(cg, &pln_pass_simplifycfg,
                .params = "forward-switch-cond;switch-range-to-icmp;switch-to-lookup;"
                          "no-keep-loops;hoist-common-insts;sink-common-insts");
        pln_add(cg, &pln_pass_loop_data_prefetch);
        pln_add(cg, &mark_strides);
    }
    if (level == 3)
        add_address_splitting(cg);
    pln_add_inherited(cg);
    PLN_ADD(cg, &stack_tagging, .params = level == 0 ? "optnone" : NULL);
    if (level > 0) {
        pln_add(cg, &pln_pass_interleaved_load_combine);
        pln_add(cg, &pln_pass_interleaved_access);
    }
    if (has_traits(cg, PLN_WINDOWS))
        PLN_ADD(cg, &pln_pass_cfguard, .params = "check");
}

static void add_codegen_prepare(pln_codegen *cg)
{
    if (pln_optimizing(cg))
        pln_add(cg, &pln_pass_type_promotion);
    pln_add_inherited(cg);
}

static const char *global_merge_params(const pln_codegen *cg)
{
    if (level_of(cg) == 3)
        return "max-offset=4095";
    /* The Mach-O linker may move exported symbols apart. */
    if (target_of(cg)->object_format == PLN_MACHO)
        return "max-offset=4095;size-only";
    return "max-offset=4095;size-only;merge-external";
}

static void add_pre_isel(pln_codegen *cg)
{
    if (pln_optimizing(cg)) {
        pln_add(cg, &promote_constants);
        PLN_ADD(cg, &pln_pass_global_merge, .params = global_merge_params(cg));
    }
}

static void add_inst_selector(pln_codegen *cg)
{
    pln_add_with_level(cg, &isel);
    if (target_of(cg)->object_format == PLN_ELF && pln_optimizing(cg))
        pln_add(cg, &local_dynamic_tls);
}

static void add_pre_legalize(pln_codegen *cg)
{
    if (pln_optimizing(cg)) {
        pln_add(cg, &early_combiner);
        pln_add(cg, &pln_pass_loadstore_opt);
    } else {
        pln_add(cg, &quick_combiner);
    }
}

static void add_pre_regbank_select(pln_codegen *cg)
{
    if (pln_optimizing(cg))
        pln_add(cg, &late_combiner);
    pln_add(cg, &lowering);
}

static void add_pre_global_select(pln_codegen *cg)
{
    pln_add(cg, &pln_pass_localizer);
}

static void add_global_select(pln_codegen *cg)
{
    pln_add_inherited(cg);
    if (pln_optimizing(cg))
        pln_add(cg, &post_select);
}

static void add_ssa_optimization(pln_codegen *cg)
{
    pln_add_inherited(cg);
    pln_add(cg, &peephole);
}

static void add_ilp_opts(pln_codegen *cg)
{
    pln_add(cg, &conditions);
    pln_add(cg, &ccmp);
    pln_add(cg, &pln_pass_machine_combiner);
    pln_add(cg, &branch_tuning);
    pln_add(cg, &pln_pass_early_ifcvt);
    pln_add(cg, &stp_suppress);
    pln_add(cg, &simd);
    pln_add(cg, &tagging_pre_ra);
}

static void add_pre_regalloc(pln_codegen *cg)
{
    if (pln_optimizing(cg))
        pln_add(cg, &dead_defs);
}

static void add_post_regalloc(pln_codegen *cg)
{
    if (!pln_optimizing(cg))
        return;
    pln_add(cg, &copy_elimination);
    /* Any -regalloc turns this off, even -regalloc=default. */
    if (!pln_codegen_config(cg)->options.regalloc)
        pln_add(cg, &fp_balancing);
}

static void add_pre_sched2(pln_codegen *cg)
{
    pln_add(cg, &pseudo);
    if (pln_optimizing(cg))
        pln_add(cg, &load_store);
    pln_add(cg, &speculation);
    pln_add(cg, &indirect_thunks);
    pln_add(cg, &straight_line);
    if (pln_optimizing(cg))
        pln_add(cg, &fix_strides);
}

static void add_pre_emit(pln_codegen *cg)
{
    if (level_of(cg) == 3) {
        pln_add(cg, &load_store);
        PLN_ADD(cg, &pln_pass_machine_cp, .params = "copy-instr");
    }
    pln_add(cg, &a53_erratum);
    pln_add(cg, &branch_targets);
    pln_add(cg, &pln_pass_branch_relaxation);
    add_windows_guard_tables(cg);
    if (pln_optimizing(cg)) {
        pln_add(cg, &jump_tables);
        if (target_of(cg)->object_format == PLN_MACHO)
            pln_add(cg, &linker_hints);
    }
}

static void add_pre_emit2(pln_codegen *cg)
{
    pln_add(cg, &pln_pass_unpack_mi_bundles);
}

static void add_asm_printer(pln_codegen *cg)
{
    pln_add(cg, &asm_printer);
}

const pln_hooks pln_aarch64_hooks = {
    PLN_HOOKS_INIT,
    .base = &pln_generic_hooks,
    .configure = configure,
    .set_up = set_up,
    .add_ir_passes = add_ir_passes,
    .add_codegen_prepare = add_codegen_prepare,
    .add_pre_isel = add_pre_isel,
    .add_inst_selector = add_inst_selector,
    .add_pre_legalize = add_pre_legalize,
    .add_pre_regbank_select = add_pre_regbank_select,
    .add_pre_global_select = add_pre_global_select,
    .add_global_select = add_global_select,
    .add_ssa_optimization = add_ssa_optimization,
    .add_ilp_opts = add_ilp_opts,
    .add_pre_regalloc = add_pre_regalloc,
    .add_post_regalloc = add_post_regalloc,
    .add_pre_sched2 = add_pre_sched2,
    .add_pre_emit = add_pre_emit,
    .add_pre_emit2 = add_pre_emit2,
    .add_asm_printer = add_asm_printer,
};
