/* The catalogue's passes on IR. */
#include <passline/catalogue.h>

#define IR_PASS(id, pass_name, pass_title, ...)                                                    \
    const pln_pass pln_pass_##id = {pass_name, .title = pass_title, __VA_ARGS__}
#define IR_LOWERING .unit = &pln_function
#define IR_OPTIMIZATION .unit = &pln_function, .optional = true
#define IR_INFORMATION IR_OPTIMIZATION, .preserves_all = true

const pln_param pln_level_params[] = {
    {"level", PLN_PARAM_CHOICE, "The optimization level", "O0|O1|O2|O3"}, {0}};

IR_PASS(lower_emutls, "loweremutls", "Turn thread-local variables into run-time calls",
        .unit = &pln_module);
IR_PASS(pre_isel_intrinsic_lowering, "pre-isel-intrinsic-lowering",
        "Lower the intrinsics that no selector knows", .unit = &pln_module);
IR_PASS(tti, "tti", "Offer the target's cost model", .unit = &pln_function, .outside_cuts = true,
        .preserves_all = true);
IR_PASS(verify, "verify", "Check the IR", IR_OPTIMIZATION, .preserves_all = true);
IR_PASS(print_function, "print-function", "Print the IR", IR_OPTIMIZATION, .preserves_all = true,
        .params = PLN_PARAMS({"banner", PLN_PARAM_TEXT, "The heading"}));

IR_PASS(cfl_anders_aa, "cfl-anders-aa", "Offer Andersen's alias analysis", IR_INFORMATION);
IR_PASS(cfl_steens_aa, "cfl-steens-aa", "Offer Steensgaard's alias analysis", IR_INFORMATION);
IR_PASS(tbaa, "tbaa", "Offer alias analysis by type", IR_INFORMATION);
IR_PASS(scoped_noalias_aa, "scoped-noalias-aa", "Offer alias analysis by scope", IR_INFORMATION);
IR_PASS(basic_aa, "basic-aa", "Offer alias analysis by address", IR_INFORMATION);

IR_PASS(canon_freeze, "canon-freeze", "Move freezes off induction variables", .unit = &pln_loop,
        .optional = true);
IR_PASS(loop_reduce, "loop-reduce", "Make induction variables cheaper", .unit = &pln_loop,
        .optional = true);
IR_PASS(mergeicmps, "mergeicmps", "Join chains of comparisons into memcmp", IR_OPTIMIZATION);
IR_PASS(expandmemcmp, "expandmemcmp", "Inline short memcmp calls", IR_OPTIMIZATION);
IR_PASS(gc_lowering, "gc-lowering", "Lower garbage-collector barriers and roots", IR_LOWERING);
IR_PASS(shadow_stack_gc_lowering, "shadow-stack-gc-lowering", "Keep roots on a shadow stack",
        IR_LOWERING);
IR_PASS(lower_constant_intrinsics, "lower-constant-intrinsics",
        "Answer object-size and is-constant queries", IR_LOWERING);
IR_PASS(lower_global_dtors, "lower-global-dtors", "Register destructors with __cxa_atexit",
        .unit = &pln_module);
IR_PASS(unreachableblockelim, "unreachableblockelim", "Delete blocks that nothing reaches",
        IR_LOWERING);
IR_PASS(consthoist, "consthoist", "Share costly constants", IR_OPTIMIZATION);
IR_PASS(replace_with_veclib, "replace-with-veclib", "Call a vector math library", IR_OPTIMIZATION);
IR_PASS(partially_inline_libcalls, "partially-inline-libcalls",
        "Inline the fast path of library calls", IR_OPTIMIZATION);
IR_PASS(expandvp, "expandvp", "Lower predicated vector operations", IR_LOWERING);
IR_PASS(scalarize_masked_mem_intrin, "scalarize-masked-mem-intrin",
        "Split masked loads and stores that the target lacks", IR_LOWERING);
IR_PASS(expand_reductions, "expand-reductions", "Turn vector reductions into shuffles",
        IR_LOWERING);
IR_PASS(tlshoist, "tlshoist", "Share the addresses of thread-local variables", IR_OPTIMIZATION);
IR_PASS(select_optimize, "select-optimize", "Turn predictable selects into branches",
        IR_OPTIMIZATION);
IR_PASS(codegenprepare, "codegenprepare", "Reshape the IR for selection block by block",
        IR_OPTIMIZATION);

IR_PASS(sjljehprepare, "sjljehprepare", "Prepare setjmp/longjmp exceptions", IR_LOWERING);
IR_PASS(dwarfehprepare, "dwarfehprepare", "Prepare table-driven exceptions", IR_LOWERING,
        .params = pln_level_params);
IR_PASS(winehprepare, "winehprepare", "Prepare exceptions that use funclets", IR_LOWERING);
IR_PASS(wasmehprepare, "wasmehprepare", "Prepare WebAssembly exceptions", IR_LOWERING);
IR_PASS(lowerinvoke, "lowerinvoke", "Turn invokes into plain calls", IR_LOWERING);

IR_PASS(call_graph_order, "DummyCGSCCPass", "Have what follows visit callees first",
        .unit = &pln_cgscc, .preserves_all = true);
IR_PASS(safe_stack, "safe-stack", "Move unsafe objects to a second stack", IR_LOWERING);
IR_PASS(stack_protector, "stack-protector", "Add stack canaries", IR_LOWERING);

IR_PASS(atomic_expand, "atomic-expand", "Lower atomics that the target lacks", IR_LOWERING);
IR_PASS(interleaved_access, "interleaved-access", "Use the target's strided loads and stores",
        IR_OPTIMIZATION);
IR_PASS(interleaved_load_combine, "interleaved-load-combine", "Join strided loads",
        IR_OPTIMIZATION);
IR_PASS(indirectbr_expand, "indirectbr-expand", "Turn indirect branches into switches",
        IR_LOWERING);
IR_PASS(cfguard, "CFGuard", "Guard indirect calls on Windows", IR_LOWERING,
        .params = PLN_PARAMS({"mechanism", PLN_PARAM_CHOICE,
                              "Check before the call, or call through the guard",
                              "check|dispatch"}));
IR_PASS(simplifycfg, "simplifycfg", "Simplify control flow", IR_OPTIMIZATION,
        .params = PLN_PARAMS(
            {"forward-switch-cond", PLN_PARAM_FLAG, "Feed a switch's value to PHIs"},
            {"switch-range-to-icmp", PLN_PARAM_FLAG, "Turn a range of cases into a comparison"},
            {"switch-to-lookup", PLN_PARAM_FLAG, "Turn switches into tables"},
            {"keep-loops", PLN_PARAM_FLAG, "Leave loops in canonical form; on by default"},
            {"hoist-common-insts", PLN_PARAM_FLAG, "Hoist what both arms start with"},
            {"sink-common-insts", PLN_PARAM_FLAG, "Sink what both arms end with"}));
IR_PASS(early_cse, "early-cse", "Remove repeated expressions", IR_OPTIMIZATION);
IR_PASS(licm, "licm", "Hoist invariant code out of loops", .unit = &pln_loop, .optional = true);
IR_PASS(separate_const_offset_from_gep, "separate-const-offset-from-gep",
        "Split constant offsets from addresses", IR_OPTIMIZATION,
        .params = PLN_PARAMS({"lower-gep", PLN_PARAM_FLAG, "Leave one index to each address"}));
IR_PASS(loop_data_prefetch, "loop-data-prefetch", "Prefetch in loops", IR_OPTIMIZATION);
IR_PASS(global_merge, "global-merge", "Give neighbouring globals one base address", IR_OPTIMIZATION,
        .params = PLN_PARAMS({"max-offset", PLN_PARAM_NUMBER, "The reach of one base address"},
                             {"size-only", PLN_PARAM_FLAG, "Only where size is to be minimal"},
                             {"merge-external", PLN_PARAM_FLAG, "Merge exported globals too"}));
IR_PASS(hardware_loops, "hardware-loops", "Use the target's loop counter", IR_OPTIMIZATION);
IR_PASS(type_promotion, "type-promotion", "Widen narrow arithmetic", IR_OPTIMIZATION);
IR_PASS(barrier, "barrier", "Finish every function before going on", .unit = &pln_module,
        .preserves_all = true);
