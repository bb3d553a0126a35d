/* The catalogue's passes on machine code. */
#include <passline/catalogue.h>

#define MIR_PASS(id, pass_name, pass_title, ...)                                                   \
    const pln_pass pln_pass_##id = {pass_name, .title = pass_title, __VA_ARGS__}
#define MIR_REQUIRED(properties) PLN_MACHINE_PASS(properties)
#define MIR_OPTIONAL(properties) PLN_MACHINE_PASS(properties), .optional = true
#define MIR_OBSERVER .unit = &pln_machine_function, .preserves_all = true
#define MIR_MODULE .unit = &pln_module, .needs = PLN_MACHINE_CODE
#define MIR_ASSIGNER PLN_MACHINE_PASS(PLN_NO_PHIS), .provides = PLN_REWRITE_PENDING
#define MIR_BANNER .params = PLN_PARAMS({"banner", PLN_PARAM_TEXT, "The heading"})
#define MIR_ROUND "round", PLN_PARAM_CHOICE, "Which bits of a discriminator", "pass1|pass2|last"

/* ---- Instruction selection ---- */

MIR_PASS(isel, "isel", "Select instructions", PLN_SELECTOR_PASS);
MIR_PASS(irtranslator, "irtranslator", "Translate IR to generic machine code", PLN_SELECTOR_PASS);
MIR_PASS(legalizer, "legalizer", "Replace operations that the target lacks", MIR_REQUIRED(PLN_SSA),
         .provides = PLN_LEGALIZED);
MIR_PASS(regbankselect, "regbankselect", "Give each value a register bank",
         MIR_REQUIRED(PLN_SSA | PLN_LEGALIZED), .provides = PLN_BANKS_SELECTED);
MIR_PASS(localizer, "localizer", "Move constants next to their uses", MIR_OPTIONAL(PLN_SSA));
MIR_PASS(instruction_select, "instruction-select", "Select instructions for generic ones",
         MIR_REQUIRED(PLN_SSA | PLN_LEGALIZED | PLN_BANKS_SELECTED), .provides = PLN_SELECTED,
         .params = pln_level_params);
MIR_PASS(loadstore_opt, "loadstore-opt", "Merge neighbouring generic stores",
         MIR_OPTIONAL(PLN_SSA));
MIR_PASS(reset_machine_function, "reset-machine-function",
         "Discard a function that GlobalISel gave up on", MIR_REQUIRED(0),
         .params = PLN_PARAMS({"abort", PLN_PARAM_FLAG, "Fail instead"},
                              {"report", PLN_PARAM_FLAG, "Say that it happened"}));
/* It states what selection gives, so that a target's own selector need not. */
MIR_PASS(finalize_isel, "finalize-isel", "Expand the selector's pseudo instructions",
         .unit = &pln_machine_function, .provides = PLN_MACHINE_CODE | PLN_SSA | PLN_FRAME_OPEN,
         .breaks = PLN_NO_PHIS | PLN_NO_VREGS);

/* ---- SSA form ---- */

MIR_PASS(early_tailduplication, "early-tailduplication", "Copy small blocks into predecessors",
         MIR_OPTIONAL(PLN_SSA), .breaks = PLN_NO_PHIS);
MIR_PASS(opt_phis, "opt-phis", "Remove dead and trivial PHI cycles", MIR_OPTIONAL(PLN_SSA));
MIR_PASS(stack_coloring, "stack-coloring", "Overlap stack objects, and drop lifetime markers",
         MIR_REQUIRED(PLN_FRAME_OPEN));
MIR_PASS(localstackalloc, "localstackalloc", "Address locals from shared base registers",
         MIR_REQUIRED(PLN_FRAME_OPEN));
MIR_PASS(dead_mi_elimination, "dead-mi-elimination", "Delete unused instructions", MIR_OPTIONAL(0));
MIR_PASS(early_ifcvt, "early-ifcvt", "Turn short branches into selects", MIR_OPTIONAL(PLN_SSA));
MIR_PASS(machine_combiner, "machine-combiner", "Combine instructions on the critical path",
         MIR_OPTIONAL(PLN_SSA));
MIR_PASS(early_machinelicm, "early-machinelicm", "Hoist invariant instructions out of loops",
         MIR_OPTIONAL(PLN_SSA));
MIR_PASS(machine_cse, "machine-cse", "Remove repeated instructions", MIR_OPTIONAL(PLN_SSA));
MIR_PASS(machine_sink, "machine-sink", "Move instructions to the paths that use them",
         MIR_OPTIONAL(PLN_SSA));
MIR_PASS(peephole_opt, "peephole-opt", "Fold compares, extensions and loads",
         MIR_OPTIONAL(PLN_SSA));
MIR_PASS(lrshrink, "lrshrink", "Shorten live ranges", MIR_OPTIONAL(PLN_SSA));
MIR_PASS(pipeliner, "pipeliner", "Overlap the iterations of loops", MIR_OPTIONAL(PLN_SSA));
MIR_PASS(reg_usage_propagation, "reg-usage-propagation", "Tell calls what their callees clobber",
         MIR_REQUIRED(0));

/* ---- Register allocation ---- */

MIR_PASS(detect_dead_lanes, "detect-dead-lanes", "Mark unused parts of registers",
         MIR_REQUIRED(PLN_SSA));
MIR_PASS(processimpdefs, "processimpdefs", "Mark uses of undefined values", MIR_REQUIRED(PLN_SSA));
MIR_PASS(unreachable_mbb_elimination, "unreachable-mbb-elimination",
         "Delete machine blocks that nothing reaches", MIR_REQUIRED(0));
MIR_PASS(livevars, "livevars", "Mark the last use of each value", MIR_REQUIRED(PLN_SSA));
MIR_PASS(machine_loops, "machine-loops", "Find loops", MIR_OPTIONAL(0), .preserves_all = true);
MIR_PASS(phi_node_elimination, "phi-node-elimination", "Replace PHIs with copies", MIR_REQUIRED(0),
         .provides = PLN_NO_PHIS, .breaks = PLN_SSA);
MIR_PASS(liveintervals, "liveintervals", "Compute live intervals", MIR_OPTIONAL(0),
         .preserves_all = true);
MIR_PASS(twoaddressinstruction, "twoaddressinstruction", "Give tied operands one register",
         MIR_REQUIRED(0), .breaks = PLN_SSA);
MIR_PASS(simple_register_coalescing, "simple-register-coalescing", "Merge copied registers",
         MIR_OPTIONAL(PLN_NO_PHIS), .breaks = PLN_SSA);
MIR_PASS(rename_independent_subregs, "rename-independent-subregs",
         "Split registers whose parts live apart", MIR_REQUIRED(0));
MIR_PASS(machine_scheduler, "machine-scheduler", "Schedule before allocation", MIR_OPTIONAL(0));
MIR_PASS(regallocfast, "regallocfast", "Allocate registers block by block",
         MIR_REQUIRED(PLN_NO_PHIS), .provides = PLN_NO_VREGS, .breaks = PLN_SSA);
MIR_PASS(regallocbasic, "regallocbasic", "Allocate registers by spill weight", MIR_ASSIGNER);
MIR_PASS(greedy, "greedy", "Allocate registers, splitting live ranges", MIR_ASSIGNER,
         .params = PLN_PARAMS({"tile-only", PLN_PARAM_FLAG, "Only x86's tile registers"}));
MIR_PASS(regallocpbqp, "regallocpbqp", "Allocate registers with a PBQP solver", MIR_ASSIGNER);
MIR_PASS(virtregrewriter, "virtregrewriter", "Put in the assigned registers",
         MIR_REQUIRED(PLN_NO_PHIS), .provides = PLN_NO_VREGS,
         .breaks = PLN_REWRITE_PENDING | PLN_SSA);
MIR_PASS(regallocscoringpass, "regallocscoringpass", "Score the allocation, to train an advisor",
         MIR_OPTIONAL(0), .preserves_all = true);
MIR_PASS(stack_slot_coloring, "stack-slot-coloring", "Overlap spill slots",
         MIR_OPTIONAL(PLN_NO_PHIS | PLN_FRAME_OPEN));
MIR_PASS(machine_cp, "machine-cp", "Propagate copies", MIR_OPTIONAL(PLN_NO_VREGS),
         .params = PLN_PARAMS({"copy-instr", PLN_PARAM_FLAG, "Count the target's moves too"}));
MIR_PASS(machinelicm, "machinelicm", "Hoist reloads out of loops", MIR_OPTIONAL(PLN_NO_PHIS));

/* ---- After allocation ---- */

MIR_PASS(removeredundantdebugvalues, "removeredundantdebugvalues", "Drop repeated debug values",
         MIR_OPTIONAL(0));
MIR_PASS(fixup_statepoint_caller_saved, "fixup-statepoint-caller-saved",
         "Spill what a statepoint would clobber", MIR_REQUIRED(0));
MIR_PASS(postra_machine_sink, "postra-machine-sink", "Move copies to the paths that use them",
         MIR_OPTIONAL(PLN_NO_VREGS));
MIR_PASS(shrink_wrap, "shrink-wrap", "Keep the prologue off paths that need no frame",
         MIR_OPTIONAL(PLN_NO_VREGS | PLN_FRAME_OPEN));
MIR_PASS(prologepilog, "prologepilog", "Lay out the frame, and add prologue and epilogue",
         MIR_REQUIRED(PLN_FRAME_OPEN), .breaks = PLN_FRAME_OPEN);
MIR_PASS(branch_folder, "branch-folder", "Simplify branches and merge common tails",
         MIR_OPTIONAL(PLN_NO_PHIS),
         .params = PLN_PARAMS({"tail-merge", PLN_PARAM_FLAG, "Merge common tails; on by default"}));
MIR_PASS(tailduplication, "tailduplication", "Copy small blocks to save jumps",
         MIR_OPTIONAL(PLN_NO_PHIS));
MIR_PASS(postrapseudos, "postrapseudos", "Turn copies into real moves", MIR_REQUIRED(0));
MIR_PASS(if_converter, "if-converter", "Predicate short branches", MIR_OPTIONAL(PLN_NO_VREGS));
MIR_PASS(implicit_null_checks, "implicit-null-checks", "Let a load's fault be the null check",
         MIR_OPTIONAL(PLN_NO_VREGS));
MIR_PASS(post_ra_sched, "post-RA-sched", "List-schedule after allocation",
         MIR_OPTIONAL(PLN_NO_VREGS));
MIR_PASS(postmisched, "postmisched", "Schedule after allocation, by the machine model",
         MIR_OPTIONAL(PLN_NO_VREGS));
MIR_PASS(gc_analysis, "gc-analysis", "Record safe points and the places of roots", MIR_REQUIRED(0));
MIR_PASS(gc_info_printer, "gc-info-printer", "Print safe points and roots", MIR_OBSERVER);
MIR_PASS(block_placement, "block-placement", "Order blocks by frequency",
         MIR_OPTIONAL(PLN_NO_PHIS));
MIR_PASS(block_placement_stats, "block-placement-stats", "Count the branches that are taken",
         MIR_OPTIONAL(0), .preserves_all = true,
         .order = PLN_ORDER({PLN_AFTER, &pln_pass_block_placement, "it measures that layout"}));
MIR_PASS(fs_discriminators, "mirfs-discriminators", "Tell copies of a line apart for profiles",
         MIR_OPTIONAL(0), .params = PLN_PARAMS({MIR_ROUND}));
MIR_PASS(fs_profile_loader, "fs-profile-loader", "Take branch weights from a sample profile",
         MIR_OPTIONAL(0),
         .params = PLN_PARAMS({MIR_ROUND}, {"file", PLN_PARAM_TEXT, "The profile"},
                              {"remapping", PLN_PARAM_TEXT, "A file of renamed symbols"}));

/* ---- Emission ---- */

MIR_PASS(fentry_insert, "fentry-insert", "Call __fentry__ on entry", MIR_REQUIRED(0));
MIR_PASS(xray_instrumentation, "xray-instrumentation", "Leave room for XRay's probes",
         MIR_REQUIRED(0));
MIR_PASS(patchable_function, "patchable-function", "Leave room to patch the entry",
         MIR_REQUIRED(PLN_NO_VREGS));
MIR_PASS(break_false_deps, "break-false-deps", "Break false register dependencies",
         MIR_OPTIONAL(PLN_NO_VREGS));
MIR_PASS(branch_relaxation, "branch-relaxation", "Lengthen branches that do not reach",
         MIR_REQUIRED(0));
MIR_PASS(reg_usage_collector, "RegUsageInfoCollector", "Record what the function clobbers",
         MIR_REQUIRED(0));
MIR_PASS(funclet_layout, "funclet-layout", "Keep each funclet's blocks together",
         MIR_REQUIRED(PLN_NO_VREGS));
MIR_PASS(stackmap_liveness, "stackmap-liveness", "Record what is live at patch points",
         MIR_REQUIRED(PLN_NO_VREGS));
MIR_PASS(livedebugvalues, "livedebugvalues", "Carry variables' places across blocks",
         MIR_OPTIONAL(0));
MIR_PASS(machine_outliner, "machine-outliner", "Turn repeated sequences into functions",
         .unit = &pln_module, .needs = PLN_MACHINE_CODE | PLN_NO_VREGS, .optional = true,
         .params = PLN_PARAMS({"all-functions", PLN_PARAM_FLAG,
                               "Not only those that the target picks"}));
MIR_PASS(bbsections_profile_reader, "bbsections-profile-reader",
         "Offer the list of blocks that get sections", MIR_OBSERVER,
         .params = PLN_PARAMS({"file", PLN_PARAM_TEXT, "The list"}));
MIR_PASS(bbsections_prepare, "bbsections-prepare", "Give blocks sections or labels",
         MIR_REQUIRED(0));
MIR_PASS(machine_function_splitter, "machine-function-splitter",
         "Move cold blocks to another section", MIR_OPTIONAL(0));
MIR_PASS(cfi_fixup, "cfi-fixup", "Save and restore unwind state around epilogues", MIR_REQUIRED(0));
MIR_PASS(cfi_instr_inserter, "cfi-instr-inserter", "Make unwind rules agree between blocks",
         MIR_REQUIRED(0));
MIR_PASS(cfguard_longjmp, "CFGuardLongjmp", "List where longjmp may land", MIR_REQUIRED(0));
MIR_PASS(ehcontguard_catchret, "EHContGuardCatchret", "List where a catch may resume",
         MIR_REQUIRED(0));
MIR_PASS(pseudo_probe_inserter, "pseudo-probe-inserter", "Mark calls for profiling",
         MIR_REQUIRED(0));
MIR_PASS(unpack_mi_bundles, "unpack-mi-bundles", "Take bundles apart", MIR_REQUIRED(0),
         .params = PLN_PARAMS({"objc-only", PLN_PARAM_FLAG,
                               "Only in modules that use Objective-C's return-value calls"}));

MIR_PASS(asm_printer, "asm-printer", "Write the code", PLN_ASM_PRINTER_PASS);
MIR_PASS(mir_printer, "mir-printer", "Write the unfinished machine code", MIR_OBSERVER,
         .outside_cuts = true);
MIR_PASS(free_machine_function, "free-machine-function", "Release the machine code",
         .unit = &pln_function, .cleanup = true, .outside_cuts = true);

/* ---- Wrappers ---- */

MIR_PASS(machineverifier, "machineverifier", "Check the machine code", MIR_OBSERVER, MIR_BANNER);
MIR_PASS(machineinstr_printer, "machineinstr-printer", "Print the machine code", MIR_OBSERVER,
         MIR_BANNER);
MIR_PASS(mir_debugify, "mir-debugify", "Add synthetic debug info", .unit = &pln_module);
MIR_PASS(mir_check_debugify, "mir-check-debugify", "Report lost synthetic debug info", MIR_MODULE);
MIR_PASS(mir_strip_debug, "mir-strip-debug", "Remove debug info", MIR_MODULE,
         .params = PLN_PARAMS({"only-debugified", PLN_PARAM_FLAG, "Only if it is synthetic"}));
