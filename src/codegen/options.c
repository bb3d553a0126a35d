/* The one description of each option. */
#include "codegen/state.h"

#include <string.h>

/* What a switch does: it disables `pass` and `companion`, or puts `substitute` in their place. */
typedef struct switch_effect {
    const char *origin;
    const pln_pass *pass, *companion, *substitute;
} switch_effect;

#define CODEGEN_OPTION(member, flag_name, flag_type, flag_help, ...)                               \
    {                                                                                              \
        flag_name, PLN_FLAG_##flag_type, offsetof(pln_codegen_options, member), .help = flag_help, \
                                                                                __VA_ARGS__        \
    }
#define CODEGEN_BOOL(member, flag_name, flag_help)                                                 \
    CODEGEN_OPTION(member, flag_name, BOOL, flag_help, .data = NULL)
#define CODEGEN_SWITCH(member, flag_name, flag_help, ...)                                          \
    CODEGEN_OPTION(member, flag_name, BOOL, flag_help,                                             \
                   .data = &(const switch_effect){"-" flag_name, __VA_ARGS__})

static const pln_flag codegen_options[] = {
    CODEGEN_OPTION(level, "O", CHOICE, "The optimization level", .value = "0|1|2|3",
                   .fallback = "2", .joined = true),

    CODEGEN_OPTION(exception_model, "exception-model", CHOICE, "How exceptions unwind",
                   .value = "default|dwarf|sjlj|arm|wineh|wasm", .fallback = "the target's"),
    CODEGEN_OPTION(relocation_model, "relocation-model", CHOICE, "How code finds addresses",
                   .value = "static|pic|dynamic-no-pic|ropi|rwpi|ropi-rwpi",
                   .fallback = "the target's"),
    CODEGEN_OPTION(code_model, "code-model", CHOICE, "How far apart code and data may be",
                   .value = "tiny|small|kernel|medium|large", .fallback = "the target's"),
    CODEGEN_OPTION(emulated_tls, "emulated-tls", TRISTATE,
                   "Reach thread-local variables through calls", .fallback = "the target's"),
    CODEGEN_OPTION(lower_global_dtors_via_cxa_atexit, "lower-global-dtors-via-cxa-atexit", TRISTATE,
                   "On Mach-O, register destructors with __cxa_atexit", .fallback = "true"),
    CODEGEN_OPTION(enable_ipra, "enable-ipra", TRISTATE,
                   "Compile callees first, and let callers use what they leave alone",
                   .fallback = "the target's"),
    CODEGEN_OPTION(basic_block_sections, "basic-block-sections", TEXT,
                   "Give blocks sections: all, those that a file lists, only labels, or none",
                   .value = "all|labels|none|FILE", .fallback = "none"),

    CODEGEN_OPTION(fast_isel, "fast-isel", TRISTATE, "Select with FastISel; wins over -global-isel",
                   .fallback = "at -O0"),
    CODEGEN_OPTION(global_isel, "global-isel", TRISTATE, "Select with GlobalISel",
                   .fallback = "the target's"),
    CODEGEN_OPTION(global_isel_abort, "global-isel-abort", CHOICE,
                   "When GlobalISel fails: 0 falls back, 1 stops, 2 falls back and says so",
                   .value = "0|1|2", .fallback = "the target's, or 1"),
    CODEGEN_OPTION(optimize_regalloc, "optimize-regalloc", TRISTATE,
                   "Coalesce and schedule around register allocation", .fallback = "above -O0"),
    CODEGEN_OPTION(regalloc, "regalloc", TEXT,
                   "The allocator: default, fast, basic, greedy, pbqp or a plugin's",
                   .value = "NAME", .fallback = "default"),

    CODEGEN_OPTION(use_cfl_aa_in_codegen, "use-cfl-aa-in-codegen", CHOICE,
                   "Add Steensgaard's or Andersen's alias analysis",
                   .value = "none|steens|anders|both", .fallback = "none"),
    CODEGEN_OPTION(enable_machine_outliner, "enable-machine-outliner", CHOICE,
                   "Outline in every function, or in none", .value = "always|never",
                   .bare = "always", .fallback = "where the target does"),
    CODEGEN_OPTION(disable_select_optimize, "disable-select-optimize", TRISTATE,
                   "Leave out select-optimize", .fallback = "true"),
    CODEGEN_BOOL(enable_block_placement_stats, "enable-block-placement-stats",
                 "Measure the result of block placement"),
    CODEGEN_BOOL(enable_implicit_null_checks, "enable-implicit-null-checks",
                 "Let faulting loads stand for null checks"),
    CODEGEN_BOOL(early_live_intervals, "early-live-intervals",
                 "Compute live intervals right after PHI elimination"),
    CODEGEN_BOOL(split_machine_functions, "split-machine-functions",
                 "Move cold blocks to another section, unless blocks have sections"),
    CODEGEN_BOOL(enable_split_machine_functions, "enable-split-machine-functions",
                 "The same as -split-machine-functions"),

    CODEGEN_BOOL(enable_fs_discriminator, "enable-fs-discriminator",
                 "Support flow-sensitive sample profiles"),
    CODEGEN_OPTION(fs_profile_file, "fs-profile-file", TEXT, "The flow-sensitive profile",
                   .value = "FILE", .fallback = "the target's sample profile"),
    CODEGEN_OPTION(fs_remapping_file, "fs-remapping-file", TEXT, "Renamed symbols in that profile",
                   .value = "FILE", .fallback = "the target's"),
    CODEGEN_BOOL(fs_no_final_discrim, "fs-no-final-discrim", "Leave out the last discriminators"),
    CODEGEN_BOOL(disable_ra_fsprofile_loader, "disable-ra-fsprofile-loader",
                 "Do not read the profile for register allocation"),
    CODEGEN_BOOL(disable_layout_fsprofile_loader, "disable-layout-fsprofile-loader",
                 "Do not read the profile for block placement"),

    CODEGEN_OPTION(print_machineinstrs, "print-machineinstrs", TEXT,
                   "Print machine code after each machine pass, or after one", .value = "PASS",
                   .bare = ""),
    CODEGEN_BOOL(print_lsr_output, "print-lsr-output", "Print the IR after loop-reduce"),
    CODEGEN_BOOL(print_isel_input, "print-isel-input", "Print the IR that selection is given"),
    CODEGEN_BOOL(print_after_isel, "print-after-isel", "Print the code that selection gives"),
    CODEGEN_BOOL(print_gc, "print-gc", "Print safe points and roots"),
    CODEGEN_BOOL(disable_verify, "disable-verify", "Do not check the IR"),
    CODEGEN_BOOL(verify_machineinstrs, "verify-machineinstrs",
                 "Check machine code after each machine pass"),
    CODEGEN_BOOL(debugify_and_strip_all_safe, "debugify-and-strip-all-safe",
                 "Run machine passes before allocation with synthetic debug info"),
    CODEGEN_BOOL(debugify_check_and_strip_all_safe, "debugify-check-and-strip-all-safe",
                 "The same, and report what each pass loses of it"),

    /* Of two switches for one slot, the later one wins. */
    CODEGEN_SWITCH(misched_postra, "misched-postra", "Put postmisched in place of post-RA-sched",
                   &pln_pass_post_ra_sched, .substitute = &pln_pass_postmisched),
    CODEGEN_SWITCH(disable_post_ra, "disable-post-ra", "Disable the second scheduler",
                   &pln_pass_post_ra_sched),
    CODEGEN_SWITCH(disable_lsr, "disable-lsr", "Disable loop-reduce and canon-freeze",
                   &pln_pass_loop_reduce, &pln_pass_canon_freeze),
#define CODEGEN_DISABLE(member, flag_name, id, pass_name)                                          \
    CODEGEN_SWITCH(disable_##member, "disable-" flag_name, "Disable " pass_name, &pln_pass_##id)
    CODEGEN_DISABLE(mergeicmps, "mergeicmps", mergeicmps, "mergeicmps"),
    CODEGEN_DISABLE(constant_hoisting, "constant-hoisting", consthoist, "consthoist"),
    CODEGEN_DISABLE(partial_libcall_inlining, "partial-libcall-inlining", partially_inline_libcalls,
                    "partially-inline-libcalls"),
    CODEGEN_DISABLE(expand_reductions, "expand-reductions", expand_reductions, "expand-reductions"),
    CODEGEN_DISABLE(cgp, "cgp", codegenprepare, "codegenprepare"),
    CODEGEN_DISABLE(early_taildup, "early-taildup", early_tailduplication, "early-tailduplication"),
    CODEGEN_DISABLE(machine_dce, "machine-dce", dead_mi_elimination, "dead-mi-elimination"),
    CODEGEN_DISABLE(early_ifcvt, "early-ifcvt", early_ifcvt, "early-ifcvt"),
    CODEGEN_DISABLE(machine_licm, "machine-licm", early_machinelicm, "early-machinelicm"),
    CODEGEN_DISABLE(machine_cse, "machine-cse", machine_cse, "machine-cse"),
    CODEGEN_DISABLE(machine_sink, "machine-sink", machine_sink, "machine-sink"),
    CODEGEN_DISABLE(ssc, "ssc", stack_slot_coloring, "stack-slot-coloring"),
    CODEGEN_DISABLE(copyprop, "copyprop", machine_cp, "machine-cp"),
    CODEGEN_DISABLE(postra_machine_licm, "postra-machine-licm", machinelicm, "machinelicm"),
    CODEGEN_DISABLE(postra_machine_sink, "postra-machine-sink", postra_machine_sink,
                    "postra-machine-sink"),
    CODEGEN_DISABLE(branch_fold, "branch-fold", branch_folder, "branch-folder"),
    CODEGEN_DISABLE(tail_duplicate, "tail-duplicate", tailduplication, "tailduplication"),
    CODEGEN_DISABLE(block_placement, "block-placement", block_placement, "block-placement"),
    CODEGEN_DISABLE(cfi_fixup, "cfi-fixup", cfi_fixup, "cfi-fixup"),
};

const pln_flag_table pln_codegen_flags = {"Code generation", codegen_options,
                                          PLN_COUNT(codegen_options)};

bool pln_is_switch(const pln_flag *flag)
{
    return flag->data != NULL;
}

static void apply_switch(pln_builder *builder, const switch_effect *effect)
{
    /* A switch may remove a required pass, which takes a target's authority. */
    pln_author author = effect->pass->optional ? PLN_BY_USER : PLN_BY_TARGET;
    pln_origin outer = pln_set_origin(builder, (pln_origin){author, effect->origin});
    PLN_EDIT(builder, effect->substitute ? PLN_SUBSTITUTE : PLN_DISABLE, effect->pass->name,
             .slot.pass = effect->substitute, .optional = true);
    if (effect->companion)
        PLN_EDIT(builder, PLN_DISABLE, effect->companion->name, .optional = true);
    pln_set_origin(builder, outer);
}

void pln_apply_switches(pln_builder *builder, const pln_codegen_options *options)
{
    const char *bytes = (const char *)options;
    size_t first = offsetof(pln_codegen_options, misched_postra);
    size_t end = options->size && options->size < sizeof *options ? options->size : sizeof *options;
    /* Most builds have no switch, and need not walk the table. */
    if (end <= first || !memchr(bytes + first, true, end - first))
        return;
    for (const pln_flag *flag = codegen_options; flag < codegen_options + pln_codegen_flags.count;
         flag++)
        if (pln_is_switch(flag) && flag->offset < end && bytes[flag->offset])
            apply_switch(builder, flag->data);
}
