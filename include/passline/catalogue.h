/* The standard code-generation passes, under LLVM's names. They are descriptors only: a host gives
   them implementations with pln_bind. `passline passes` lists their parameters. */
#ifndef PASSLINE_CATALOGUE_H
#define PASSLINE_CATALOGUE_H

#include <passline/pass.h>

PLN_BEGIN_DECLS

#define PLN_MACHINE_CODE ((pln_properties)1 << 48) /* instructions have been selected */
#define PLN_SSA ((pln_properties)1 << 49)
#define PLN_NO_PHIS ((pln_properties)1 << 50)
#define PLN_NO_VREGS ((pln_properties)1 << 51)
#define PLN_LEGALIZED ((pln_properties)1 << 52) /* the three phases of GlobalISel */
#define PLN_BANKS_SELECTED ((pln_properties)1 << 53)
#define PLN_SELECTED ((pln_properties)1 << 54)
/* Registers are assigned but not yet rewritten, which printed machine code cannot show. */
#define PLN_REWRITE_PENDING ((pln_properties)1 << 55)
#define PLN_EMITTED ((pln_properties)1 << 56)
#define PLN_FRAME_OPEN ((pln_properties)1 << 57) /* the stack frame is not laid out yet */

/* Members for a target's own descriptors: `{"my-peephole", PLN_MACHINE_PASS(PLN_SSA)}`. */
#define PLN_MACHINE_PASS(properties)                                                               \
    .unit = &pln_machine_function, .needs = PLN_MACHINE_CODE | (properties)
#define PLN_SELECTOR_PASS                                                                          \
    .unit = &pln_machine_function, .provides = PLN_MACHINE_CODE | PLN_SSA | PLN_FRAME_OPEN,        \
    .breaks = PLN_NO_PHIS | PLN_NO_VREGS, .params = pln_level_params
#define PLN_ASM_PRINTER_PASS PLN_MACHINE_PASS(0), .provides = PLN_EMITTED, .outside_cuts = true

/* The one parameter `level`, spelt O0 to O3. */
PLN_API const pln_param pln_level_params[];

/* X(machine_cse) stands for `pln_pass_machine_cse`. */
/* clang-format off */
#define PLN_CATALOGUE(X)                                                                           \
    /* IR */                                                                                       \
    X(lower_emutls) X(pre_isel_intrinsic_lowering) X(tti) X(verify) X(print_function)              \
    X(cfl_anders_aa) X(cfl_steens_aa) X(tbaa) X(scoped_noalias_aa) X(basic_aa)                     \
    X(canon_freeze) X(loop_reduce) X(mergeicmps) X(expandmemcmp)                                   \
    X(gc_lowering) X(shadow_stack_gc_lowering) X(lower_constant_intrinsics)                        \
    X(lower_global_dtors) X(unreachableblockelim) X(consthoist) X(replace_with_veclib)             \
    X(partially_inline_libcalls) X(expandvp) X(scalarize_masked_mem_intrin)                        \
    X(expand_reductions) X(tlshoist) X(select_optimize) X(codegenprepare)                          \
    X(sjljehprepare) X(dwarfehprepare) X(winehprepare) X(wasmehprepare) X(lowerinvoke)             \
    X(call_graph_order) X(safe_stack) X(stack_protector)                                           \
    /* IR, for targets to add */                                                                   \
    X(atomic_expand) X(interleaved_access) X(interleaved_load_combine) X(indirectbr_expand)        \
    X(cfguard) X(simplifycfg) X(early_cse) X(licm) X(separate_const_offset_from_gep)               \
    X(loop_data_prefetch) X(global_merge) X(hardware_loops) X(type_promotion) X(barrier)           \
    /* Instruction selection */                                                                    \
    X(isel) X(irtranslator) X(legalizer) X(regbankselect) X(localizer) X(instruction_select)       \
    X(loadstore_opt) X(reset_machine_function) X(finalize_isel)                                    \
    /* Machine code in SSA form */                                                                 \
    X(early_tailduplication) X(opt_phis) X(stack_coloring) X(localstackalloc)                      \
    X(dead_mi_elimination) X(early_ifcvt) X(machine_combiner) X(early_machinelicm)                 \
    X(machine_cse) X(machine_sink) X(peephole_opt) X(lrshrink) X(pipeliner)                        \
    X(reg_usage_propagation)                                                                       \
    /* Register allocation */                                                                      \
    X(detect_dead_lanes) X(processimpdefs) X(unreachable_mbb_elimination) X(livevars)              \
    X(machine_loops) X(phi_node_elimination) X(liveintervals) X(twoaddressinstruction)             \
    X(simple_register_coalescing) X(rename_independent_subregs) X(machine_scheduler)               \
    X(regallocfast) X(regallocbasic) X(greedy) X(regallocpbqp) X(virtregrewriter)                  \
    X(regallocscoringpass) X(stack_slot_coloring) X(machine_cp) X(machinelicm)                     \
    /* After it */                                                                                 \
    X(removeredundantdebugvalues) X(fixup_statepoint_caller_saved) X(postra_machine_sink)          \
    X(shrink_wrap) X(prologepilog) X(branch_folder) X(tailduplication) X(postrapseudos)            \
    X(if_converter) X(implicit_null_checks) X(post_ra_sched) X(postmisched) X(gc_analysis)         \
    X(gc_info_printer) X(block_placement) X(block_placement_stats)                                 \
    X(fs_discriminators) X(fs_profile_loader)                                                      \
    /* Emission */                                                                                 \
    X(fentry_insert) X(xray_instrumentation) X(patchable_function) X(break_false_deps)             \
    X(branch_relaxation) X(reg_usage_collector) X(funclet_layout) X(stackmap_liveness)             \
    X(livedebugvalues) X(machine_outliner) X(bbsections_profile_reader) X(bbsections_prepare)      \
    X(machine_function_splitter) X(cfi_fixup) X(cfi_instr_inserter) X(cfguard_longjmp)             \
    X(ehcontguard_catchret) X(pseudo_probe_inserter) X(unpack_mi_bundles)                          \
    X(asm_printer) X(mir_printer) X(free_machine_function)                                         \
    /* Wrappers */                                                                                 \
    X(machineverifier) X(machineinstr_printer) X(mir_debugify) X(mir_check_debugify)               \
    X(mir_strip_debug)
/* clang-format on */

#define PLN_DECLARE_PASS(id) PLN_API const pln_pass pln_pass_##id;
PLN_CATALOGUE(PLN_DECLARE_PASS)
#undef PLN_DECLARE_PASS

PLN_END_DECLS

#endif
