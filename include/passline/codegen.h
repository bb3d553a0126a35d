/* The standard code-generation pipeline: a target's hooks and facts, and the user's options.

       pln_register_codegen(registry, &error);
       pln_codegen *cg = pln_codegen_new(registry, &target, &options);
       pln_disable(cg, "machine-sink");
       pln_pipeline *pipeline = pln_codegen_build(cg, &error);

   targets.h has ready-made targets, and catalogue.h the standard passes. */
#ifndef PASSLINE_CODEGEN_H
#define PASSLINE_CODEGEN_H

#include <passline/catalogue.h>
#include <passline/flags.h>
#include <passline/pipeline.h>
#include <passline/registry.h>

PLN_BEGIN_DECLS

/* A builder that knows its target and options. Every call of builder.h works on it. */
typedef pln_builder pln_codegen;
typedef struct pln_config pln_config;

/* ---- Options ---- */

typedef enum pln_level { PLN_O_DEFAULT, PLN_O0, PLN_O1, PLN_O2, PLN_O3 } pln_level;

typedef enum pln_exceptions {
    PLN_EH_UNSET,
    PLN_EH_DEFAULT, /* as an option, these two mean the target's model; as a fact, none */
    PLN_EH_DWARF,
    PLN_EH_SJLJ,
    PLN_EH_ARM,
    PLN_EH_WINDOWS,
    PLN_EH_WASM,
    PLN_EH_AIX
} pln_exceptions;

typedef enum pln_relocation {
    PLN_RELOC_UNSET,
    PLN_RELOC_STATIC,
    PLN_RELOC_PIC,
    PLN_RELOC_DYNAMIC_NO_PIC,
    PLN_RELOC_ROPI,
    PLN_RELOC_RWPI,
    PLN_RELOC_ROPI_RWPI
} pln_relocation;

typedef enum pln_code_model {
    PLN_CODE_UNSET,
    PLN_CODE_TINY,
    PLN_CODE_SMALL,
    PLN_CODE_KERNEL,
    PLN_CODE_MEDIUM,
    PLN_CODE_LARGE
} pln_code_model;

/* What happens to a function that GlobalISel cannot select. Unset means abort. */
typedef enum pln_isel_failure {
    PLN_ISEL_UNSET,
    PLN_ISEL_FALL_BACK,
    PLN_ISEL_ABORT,
    PLN_ISEL_REPORT /* fall back, and say so */
} pln_isel_failure;

typedef enum pln_outlining {
    PLN_OUTLINE_UNSET,
    PLN_OUTLINE_ALWAYS,
    PLN_OUTLINE_NEVER
} pln_outlining;

typedef enum pln_cfl_aa {
    PLN_CFL_UNSET,
    PLN_CFL_NONE,
    PLN_CFL_STEENS,
    PLN_CFL_ANDERS,
    PLN_CFL_BOTH
} pln_cfl_aa;

/* Zero is the default for each member, which is named after its flag: see pln_codegen_flags.
   Strings and lists must last until the pipeline is built. */
typedef struct pln_codegen_options {
    size_t size;
    pln_pipeline_options pipeline; /* edits, cuts, extensions and replacement text */
    const char *triple;            /* read by targets.h alone */
    pln_level level;               /* -O2 by default */

    pln_exceptions exception_model;
    pln_relocation relocation_model;
    pln_code_model code_model;
    pln_tristate emulated_tls, lower_global_dtors_via_cxa_atexit, enable_ipra;
    const char *basic_block_sections; /* "all", "labels", "none" or a file */

    pln_tristate fast_isel, global_isel;
    pln_isel_failure global_isel_abort;
    pln_tristate optimize_regalloc;
    const char *regalloc;

    pln_cfl_aa use_cfl_aa_in_codegen;
    pln_outlining enable_machine_outliner;
    pln_tristate disable_select_optimize; /* yes by default */
    bool enable_block_placement_stats, enable_implicit_null_checks, early_live_intervals;
    bool enable_split_machine_functions, split_machine_functions;

    const char *fs_profile_file, *fs_remapping_file;
    bool enable_fs_discriminator, fs_no_final_discrim;
    bool disable_ra_fsprofile_loader, disable_layout_fsprofile_loader;

    const char *print_machineinstrs; /* a pass, or "" for all */
    bool print_lsr_output, print_isel_input, print_after_isel, print_gc;
    bool disable_verify, verify_machineinstrs;
    bool debugify_and_strip_all_safe, debugify_check_and_strip_all_safe;

    /* The switches, which come last: each is an edit. */
    bool misched_postra, disable_post_ra;
    bool disable_lsr, disable_mergeicmps, disable_constant_hoisting, disable_cgp;
    bool disable_partial_libcall_inlining, disable_expand_reductions;
    bool disable_early_taildup, disable_machine_dce, disable_early_ifcvt, disable_machine_licm;
    bool disable_machine_cse, disable_machine_sink, disable_ssc, disable_copyprop;
    bool disable_postra_machine_licm, disable_postra_machine_sink, disable_branch_fold;
    bool disable_tail_duplicate, disable_block_placement, disable_cfi_fixup;
} pln_codegen_options;

#define PLN_CODEGEN_OPTIONS_INIT .size = sizeof(pln_codegen_options)

PLN_API const pln_flag_table pln_codegen_flags;

/* The three flag sets that fill one struct: `pln_flag_set sets[] = {PLN_CODEGEN_FLAG_SETS(&o)};` */
/* clang-format off */
#define PLN_CODEGEN_FLAG_SETS(options)                                                             \
    {&pln_codegen_flags, (options)},                                                               \
    {&pln_edit_flags, &(options)->pipeline},                                                       \
    {&pln_source_flags, &(options)->pipeline}
/* clang-format on */

/* Applies the switches to any builder, as optional edits whose origin is the flag. */
PLN_API void pln_apply_switches(pln_builder *builder, const pln_codegen_options *options);
/* Whether a row of pln_codegen_flags is one of them. */
PLN_API bool pln_is_switch(const pln_flag *flag);

/* ---- Hooks ---- */

typedef void pln_hook_fn(pln_codegen *cg);
/* A query is given the answer of the table that it overrides. */
typedef bool pln_yes_no_fn(const pln_config *config, bool inherited);
typedef void *pln_choice_fn(const pln_config *config, void *inherited);

/* A NULL hook is that of `base`, and in the end the default. Indented hooks are called by the
   default of the one above. To explain an error, a build may call hooks again on other options. */
/* clang-format off */
typedef struct pln_hooks {
    size_t size;
    const struct pln_hooks *base;

    void (*configure)(pln_config *config); /* adjusts config->target, after that of `base` */
    pln_hook_fn *set_up;                   /* the target's edits */

    pln_hook_fn *add_ir_passes;
    pln_hook_fn *add_codegen_prepare;
    pln_hook_fn *add_exception_handling;
    pln_hook_fn *add_isel_prepare;
    pln_hook_fn     *add_pre_isel;

    pln_hook_fn *add_inst_selector; /* required, unless GlobalISel runs with no fallback */
    pln_hook_fn *add_ir_translator; /* GlobalISel requires these, apart from the `pre` ones */
    pln_hook_fn *add_pre_legalize;
    pln_hook_fn *add_legalizer;
    pln_hook_fn *add_pre_regbank_select;
    pln_hook_fn *add_regbank_select;
    pln_hook_fn *add_pre_global_select;
    pln_hook_fn *add_global_select;

    pln_hook_fn *add_machine_passes;
    pln_hook_fn     *add_ssa_optimization;
    pln_hook_fn         *add_ilp_opts;
    pln_hook_fn     *add_pre_regalloc;
    pln_hook_fn     *add_fast_regalloc;
    pln_hook_fn         *add_fast_assignment;
    pln_hook_fn             *add_allocator; /* that of -regalloc, or else: */
    pln_hook_fn                 *add_target_allocator;
    pln_hook_fn             *add_post_fast_rewrite;
    pln_hook_fn     *add_optimized_regalloc;
    pln_hook_fn         *add_optimized_assignment; /* also calls add_allocator */
    pln_hook_fn             *add_pre_rewrite;
    pln_hook_fn         *add_regalloc_cleanup;
    pln_hook_fn             *add_post_rewrite;
    pln_hook_fn     *add_post_regalloc;
    pln_hook_fn     *add_late_optimization;
    pln_hook_fn     *add_pre_sched2;
    pln_hook_fn     *add_gc_passes;
    pln_hook_fn     *add_block_placement;
    pln_hook_fn     *add_pre_emit;
    pln_hook_fn     *add_pre_emit2;

    pln_hook_fn *add_asm_printer; /* required, unless the pipeline stops early */

    /* Each gives the pln_config member of its name. */
    pln_yes_no_fn *reports_fallback, *global_isel_cse;
    pln_choice_fn *cse_config, *machine_scheduler, *post_machine_scheduler;
} pln_hooks;
/* clang-format on */

#define PLN_HOOKS_INIT .size = sizeof(pln_hooks)

/* The defaults, with the catalogue's `isel`, GlobalISel passes and `asm-printer`. */
PLN_API const pln_hooks pln_generic_hooks;

/* In a hook: runs the one that it overrides. */
PLN_API void pln_add_inherited(pln_codegen *cg);
/* A hook that overrides with nothing. */
PLN_API void pln_add_nothing(pln_codegen *cg);
/* For a hook that rearranges a stage: runs another hook, and fires its extension point. */
#define PLN_CALL_HOOK(cg, hook) pln_call_hook(cg, offsetof(pln_hooks, hook))
PLN_API void pln_call_hook(pln_codegen *cg, size_t offset);

/* Adds a pass that has a `level` parameter, with this pipeline's. */
PLN_API void pln_add_with_level(pln_codegen *cg, const pln_pass *pass);
/* Adds the printer and the verifier that the options ask for, outside cuts. */
PLN_API void pln_add_print_and_verify(pln_codegen *cg, const char *banner);

/* ---- Targets ---- */

typedef enum pln_object_format {
    PLN_ELF,
    PLN_MACHO,
    PLN_COFF,
    PLN_XCOFF,
    PLN_OTHER_FORMAT
} pln_object_format;

/* Hooks, and the facts about a machine that the pipeline reads. Options override the facts. */
typedef struct pln_target {
    size_t size;
    const char *name;       /* for messages */
    const pln_hooks *hooks; /* NULL: pln_generic_hooks */
    void *data;             /* these two are the hooks' own */
    unsigned traits;

    pln_object_format object_format;
    pln_exceptions exception_model;
    pln_relocation relocation_model;
    pln_isel_failure global_isel_abort;
    const char *basic_block_sections;
    const char *sample_profile, *sample_remapping;
    bool emulated_tls;
    bool keeps_global_dtors; /* on Mach-O they are otherwise lowered to __cxa_atexit calls */
    bool global_isel;        /* its default selector */
    bool structured_cfg;     /* rules out tail duplication and tail merging */
    bool no_tail_merge;
    bool ipra;                /* interprocedural register allocation */
    bool call_graph_order;    /* compile callees first; `ipra` implies it */
    bool schedules_post_ra;   /* its hooks place the second scheduler themselves */
    bool outliner;            /* it can outline, */
    bool outlines_by_default; /* and does so unasked */
    bool splits_functions;
    bool cfi_fixup;
    bool only_implemented; /* drops the default hooks' passes that have no implementation */
} pln_target;

#define PLN_TARGET_INIT .size = sizeof(pln_target)

/* ---- What was decided ---- */

typedef enum pln_selector { PLN_SELECTION_DAG, PLN_FAST_ISEL, PLN_GLOBAL_ISEL } pln_selector;

struct pln_config {
    pln_target target; /* with the options applied */
    pln_codegen_options options;
    int level; /* 0 to 3 */

    /* `configure` runs before these are set. */
    pln_selector selector;
    bool global_isel_aborts, reports_fallback, global_isel_cse;
    bool optimize_regalloc;
    bool default_regalloc; /* -regalloc names no allocator */
    bool tail_merge;
    void *cse_config, *machine_scheduler, *post_machine_scheduler; /* for the host's passes */
};

/* NULL for a builder or pipeline that is not this layer's. Its strings are still the caller's. */
PLN_API const pln_config *pln_codegen_config(const pln_codegen *cg);
PLN_API const pln_config *pln_pipeline_config(const pln_pipeline *pipeline);

/* Whether the level is above -O0. */
PLN_API bool pln_optimizing(const pln_codegen *cg);
/* Whether there is no stop. */
PLN_API bool pln_will_complete(const pln_codegen *cg);
/* The cuts that limit the pipeline, as "start-after" `separator` "stop-before"; NULL if none. */
PLN_API const char *pln_limit_reason(pln_codegen *cg, const char *separator);

/* ---- Building ---- */

/* Registers the catalogue, its allocators and properties, the extension points, and the preset
   `codegen<O2>`, which stands for the builder's target, or else the generic one. */
PLN_API pln_status pln_register_codegen(pln_registry *registry, pln_error *error);

/* Copies both structs, and applies the options' edits and cuts. Either may be NULL, for the
   defaults. The options' plugins must have been loaded. */
PLN_API pln_codegen *pln_codegen_new(const pln_registry *registry, const pln_target *target,
                                     const pln_codegen_options *options);
/* Runs the set-ups and the hooks, and then pln_build, which frees `cg`. If an edit or a cut names a
   pass that no hook added, the error says why. */
PLN_API pln_pipeline *pln_codegen_build(pln_codegen *cg, pln_error *error);

/* For a registered pass that a pipeline has no slot for: writes the cause as a phrase, and returns
   true. It finds out by building again with other levels, options and facts. If the hooks do add
   the pass, it writes nothing. */
PLN_API bool pln_codegen_why_absent(const pln_registry *registry, const pln_target *target,
                                    const pln_codegen_options *options, const char *name,
                                    pln_sink *sink);

PLN_END_DECLS

#endif
