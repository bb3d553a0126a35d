/* Pipelines that start from the list of LLVM's own target. */
#include "llvm/layer.h"

#include <passline/extension.h>
#include <passline/text.h>

#include <string.h>

/* ---- Options ---- */

/* Beside the switches. LLVM reads the others only from flags of the whole process. */
static const char followed_flags[] =
    " O exception-model relocation-model code-model emulated-tls enable-ipra basic-block-sections"
    " lower-global-dtors-via-cxa-atexit fast-isel global-isel global-isel-abort regalloc"
    " enable-machine-outliner enable-split-machine-functions split-machine-functions"
    " disable-verify verify-machineinstrs print-after-isel ";

static bool is_given(const pln_flag *flag, const pln_codegen_options *options)
{
    const void *member = (const char *)options + flag->offset;
    if (flag->type == PLN_FLAG_BOOL)
        return *(const bool *)member;
    if (flag->type == PLN_FLAG_TEXT)
        return *(const char *const *)member != NULL;
    return *(const int *)member != 0;
}

static void refuse_flag(pln_builder *builder, const char *flag)
{
    pln_fail(builder, PLN_ERROR_USAGE,
             "-%s cannot change LLVM's own pass list: edit the pipeline instead, or use "
             "--hooks=passline with LLVM 15",
             flag);
}

static size_t count_listed(const pln_layer *layer, const pln_pass *pass)
{
    size_t count = 0;
    for (size_t i = 0; i < layer->listed_count; i++)
        count += pln_is_like(layer->listed[i].pass, pass);
    return count;
}

/* The allocator that -regalloc puts in place of the target's last one, or NULL. */
static const pln_pass *chosen_allocator(pln_builder *builder, const pln_layer *layer)
{
    const char *name = layer->options.regalloc;
    if (!name || strcmp(name, "default") == 0)
        return NULL;
    pln_error error;
    const pln_pass *chosen = pln_find(pln_builder_registry(builder), PLN_REGALLOCS, name, &error);
    if (!chosen) {
        pln_fail(builder, error.status, "-regalloc: %s", error.message);
        return NULL;
    }
    bool is_fast = chosen == &pln_pass_regallocfast;
    if (is_fast && count_listed(layer, &pln_pass_regallocfast) > 0)
        return NULL;
    if (is_fast || count_listed(layer, &pln_pass_greedy) == 0) {
        refuse_flag(builder, pln_keep(builder, "regalloc=%s at this level", name));
        return NULL;
    }
    return chosen;
}

static void substitute_allocator(pln_builder *builder, const pln_layer *layer)
{
    const pln_pass *chosen = chosen_allocator(builder, layer);
    if (!chosen)
        return;
    size_t last = count_listed(layer, &pln_pass_greedy) - 1;
    pln_origin outer = pln_set_origin(
        builder,
        (pln_origin){PLN_BY_USER, pln_keep(builder, "-regalloc=%s", layer->options.regalloc)});
    PLN_EDIT(builder, PLN_SUBSTITUTE, pln_keep(builder, "%s,%zu", pln_pass_greedy.name, last),
             .slot.pass = chosen);
    pln_set_origin(builder, outer);
}

void pln_follow_options(pln_builder *builder, const pln_layer *layer)
{
    const pln_codegen_options *options = &layer->options;
    for (size_t i = 0; i < pln_codegen_flags.count; i++) {
        const pln_flag *flag = &pln_codegen_flags.flags[i];
        if (!pln_is_switch(flag) && !pln_is_one_of(followed_flags, flag->name) &&
            is_given(flag, options))
            refuse_flag(builder, flag->name);
    }
    if (options->enable_machine_outliner == PLN_OUTLINE_ALWAYS)
        refuse_flag(builder, "enable-machine-outliner=always");
    if (options->enable_ipra == PLN_NO && layer->facts.ipra)
        refuse_flag(builder, "enable-ipra=false");
    substitute_allocator(builder, layer);
    pln_apply_switches(builder, options);
    pln_mark_uncuttable(builder, PLN_REWRITE_PENDING,
                        "MIR cannot hold an allocator's assignment until it is rewritten");
}

/* ---- The list ---- */

/* LLVM's list shows no hooks, so stages and extension points are placed by the passes that follow
   them: each is just before the first of its landmarks. */
typedef struct landmark {
    const char *stage, *point;
    const pln_pass *before[4];
} landmark;

static const landmark landmarks[] = {
    {NULL, "pre-isel", {&pln_pass_safe_stack}},
    {"regalloc", "pre-regalloc", {&pln_pass_detect_dead_lanes, &pln_pass_phi_node_elimination}},
    {"late", "post-regalloc", {&pln_pass_removeredundantdebugvalues}},
    {NULL, "pre-sched2", {&pln_pass_post_ra_sched, &pln_pass_postmisched, &pln_pass_gc_analysis}},
    {"emit", NULL, {&pln_pass_fentry_insert}},
    {NULL, "pre-emit", {&pln_pass_funclet_layout}},
};

static void fire(pln_builder *builder, const char *name)
{
    const pln_point *point = pln_find(pln_builder_registry(builder), PLN_POINTS, name, NULL);
    if (point)
        pln_fire(builder, point);
}

static void pass_landmarks(pln_builder *builder, const pln_pass *next, bool *passed)
{
    for (size_t i = 0; i < PLN_COUNT(landmarks); i++)
        for (const pln_pass *const *pass = landmarks[i].before; *pass && !passed[i]; pass++) {
            if (!pln_is_like(*pass, next))
                continue;
            passed[i] = true;
            if (landmarks[i].point)
                fire(builder, landmarks[i].point);
            if (landmarks[i].stage)
                pln_set_stage(builder, landmarks[i].stage);
        }
}

static void add_with_banner(pln_builder *builder, const pln_pass *pass, const char *banner,
                            bool outside_cuts)
{
    PLN_ADD(builder, pass, .outside_cuts = outside_cuts,
            .params = pln_keep(builder, "banner=%s", pln_keep_quoted(builder, banner)));
}

static void verify_after(pln_builder *builder, const pln_step *step, void *data)
{
    (void)data;
    const pln_pass *pass = pln_step_pass(step);
    add_with_banner(builder, &pln_pass_machineverifier,
                    pln_keep(builder, "After %s", pass->title ? pass->title : pass->name), false);
}

static const pln_wrapper verifying = {.after = verify_after};

static void begin_machine_passes(pln_builder *builder, const pln_layer *layer, const char *banner)
{
    if (layer->options.print_after_isel)
        add_with_banner(builder, &pln_pass_machineinstr_printer, banner, true);
    if (layer->options.verify_machineinstrs) {
        add_with_banner(builder, &pln_pass_machineverifier, banner, true);
        pln_set_wrapper(builder, &verifying);
    }
    pln_set_stage(builder, "ssa");
}

static void add_tail(pln_builder *builder, const pln_pass *printer)
{
    pln_set_wrapper(builder, NULL);
    pln_set_stage(builder, "emit");
    pln_add(builder, printer);
    pln_add(builder, &pln_pass_free_machine_function);
}

/* With an allocator of the user's choice, x86 does without its pair for tile registers. */
static bool is_for_tiles(const pln_layer *layer, const pln_pass *pass, size_t allocators_left)
{
    return strcmp(layer->facts.arch, "x86") == 0 && allocators_left > 0 &&
           (pln_is_like(pass, &pln_pass_greedy) || strcmp(pass->name, "tileconfig") == 0 ||
            strcmp(pass->name, "x86-tile-config") == 0);
}

void pln_add_own_list(pln_builder *builder, const pln_layer *layer)
{
    bool passed[PLN_COUNT(landmarks)] = {false};
    const pln_pass *allocator = chosen_allocator(builder, layer);
    size_t allocators_left = count_listed(layer, &pln_pass_greedy);
    pln_set_origin(builder, (pln_origin){PLN_BY_TARGET, "LLVM's list"});
    pln_set_stage(builder, "ir");
    for (size_t i = 0; i < layer->listed_count; i++) {
        const pln_listed *listed = &layer->listed[i];
        pln_slot slot = {listed->pass, listed->label};
        pass_landmarks(builder, listed->pass, passed);
        if (listed->pass->provides & PLN_MACHINE_CODE)
            pln_set_stage(builder, "isel");
        allocators_left -= pln_is_like(listed->pass, &pln_pass_greedy);
        if (allocator && is_for_tiles(layer, listed->pass, allocators_left))
            slot.off = "-regalloc names an allocator";
        pln_add_slot_array(builder, &slot, 1, sizeof slot);
        if (pln_is_like(listed->pass, &pln_pass_finalize_isel))
            begin_machine_passes(builder, layer, "After Instruction Selection");
    }
    fire(builder, "pre-emit2");
    add_tail(builder,
             layer->stops_early ? &pln_pass_mir_printer : pln_asm_printer_for(builder, layer));
}

void pln_add_run_passes(pln_builder *builder, const pln_layer *layer)
{
    for (pln_cut cut = PLN_START_AFTER; cut <= PLN_STOP_BEFORE; cut++)
        if (pln_cut_ref(builder, cut))
            pln_fail(builder, PLN_ERROR_USAGE, "-run-pass cannot go with -%s", pln_cut_name(cut));
    /* What the input really has is checked when it is read. */
    pln_assume(builder, ~(PLN_REWRITE_PENDING | PLN_EMITTED));
    pln_set_origin(builder, (pln_origin){PLN_BY_USER, "-run-pass"});
    begin_machine_passes(builder, layer, "");
    for (const pln_setting *run = layer->llvm.run_pass.first; run; run = run->next)
        if (strcmp(run->value, "none") != 0)
            pln_add_text(builder, run->value);
    add_tail(builder, &pln_pass_mir_printer);
}
