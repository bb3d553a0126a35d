/* Hook tables, their queries and their extension points. */
#include "unit/codegen/fixture.h"

static const pln_pass first = {"first", .optional = true};
static const pln_pass second = {"second", .optional = true};

static void add_first(pln_codegen *cg)
{
    pln_add(cg, &first);
}

static void add_second_around(pln_codegen *cg)
{
    pln_add(cg, &second);
    pln_add_inherited(cg);
    pln_add(cg, &second);
}

static pln_target target_with(const pln_hooks *hooks)
{
    return (pln_target){PLN_TARGET_INIT, "test", hooks};
}

TEST(tables_extend_one_another)
{
    const pln_hooks base = {PLN_HOOKS_INIT, &pln_generic_hooks, .add_pre_emit = add_first,
                            .add_gc_passes = add_second_around, .add_pre_sched2 = add_first};
    const pln_hooks derived = {.base = &base,
                               .add_pre_emit = add_second_around,
                               .add_block_placement = pln_add_nothing,
                               .add_pre_emit2 = add_second_around};
    pln_target target = target_with(&derived);
    assert_gives(&target, "",
                 "... first post-RA-sched second gc-analysis second fentry-insert ... "
                 "second first second funclet-layout ... second second asm-printer ...");
}

TEST(steps_know_their_hook_and_stage)
{
    static const struct {
        const char *ref, *stage, *hook;
        pln_author author;
    } cases[] = {
        {"lower-amx-type", "ir", "add_ir_passes", PLN_BY_TARGET},
        {"consthoist", "ir", "add_ir_passes", PLN_BY_DEFAULT},
        {"indirectbr-expand", "ir", "add_ir_passes", PLN_BY_TARGET},
        {"finalize-isel", "isel", "codegen", PLN_BY_DEFAULT},
        {"machine-cse", "ssa", "add_ssa_optimization", PLN_BY_DEFAULT},
        {"greedy,1", "regalloc", "add_target_allocator", PLN_BY_DEFAULT},
        {"gc-info-printer", "late", "-print-gc", PLN_BY_USER},
        {"x86-asm-printer", "emit", "add_asm_printer", PLN_BY_TARGET},
    };
    pln_pipeline *pipeline = with_flags(NULL, "-print-gc");
    for (size_t i = 0; i < PLN_COUNT(cases); i++) {
        const pln_step *step = pln_pipeline_find(pipeline, cases[i].ref);
        assert_string_equal(pln_step_stage(step), cases[i].stage);
        assert_string_equal(pln_step_history(step).added_by.name, cases[i].hook);
        assert_int_equal(pln_step_history(step).added_by.author, cases[i].author);
    }
    pln_pipeline_free(pipeline);
}

TEST(a_pass_with_no_kind_runs_on_its_stages_unit)
{
    const pln_hooks hooks = {PLN_HOOKS_INIT, &pln_generic_hooks, .add_pre_isel = add_first,
                             .add_pre_emit = add_first};
    pln_target target = target_with(&hooks);
    pln_pipeline *pipeline = with_flags(&target, "-O0");
    pln_buffer text = {0};
    pln_sink sink = pln_buffer_sink(&text);
    assert_int_equal(pln_print(pipeline, PLN_FORMAT_TEXT, &sink, NULL), PLN_OK);
    assert_contains(text.text, "unreachableblockelim,first,safe-stack");
    assert_contains(text.text, "patchable-function,first,funclet-layout");
    pln_buffer_free(&text);
    pln_pipeline_free(pipeline);
}

TEST(a_missing_hook_is_named)
{
    pln_hooks hooks = {PLN_HOOKS_INIT};
    pln_target target = target_with(&hooks);
    assert_error(&target, "", PLN_ERROR_MISSING, "the test target has no add_inst_selector hook");
    assert_error(&target, "-global-isel", PLN_ERROR_MISSING, "add_ir_translator");
    hooks.add_inst_selector = add_first;
    target.name = NULL;
    assert_error(&target, "", PLN_ERROR_MISSING, "the custom target has no add_asm_printer");
    assert_gives(&target, "-stop-after=finalize-isel",
                 "... first finalize-isel mir-printer free-machine-function");
}

static void never_configure(pln_config *config)
{
    (void)config;
    fail();
}

static bool never_asked(const pln_config *config, bool inherited)
{
    (void)config;
    fail();
    return inherited;
}

TEST(hooks_past_the_size_are_not_read)
{
    const pln_hooks hooks = {offsetof(pln_hooks, configure), &pln_generic_hooks, never_configure,
                             .add_pre_emit = add_first, .global_isel_cse = never_asked};
    pln_target target = target_with(&hooks);
    assert_gives(&target, "", "... patchable-function funclet-layout ...");
}

TEST(a_cycle_of_tables_is_refused)
{
    pln_hooks hooks = {PLN_HOOKS_INIT};
    hooks.base = &hooks;
    pln_target target = target_with(&hooks);
    assert_error(&target, "", PLN_ERROR_LIMIT, "cycle");
}

static void add_short_machine_stage(pln_codegen *cg)
{
    PLN_CALL_HOOK(cg, add_fast_regalloc);
    PLN_CALL_HOOK(cg, add_pre_emit);
    pln_add_print_and_verify(cg, "The end");
}

TEST(a_hook_may_rearrange_others)
{
    const pln_hooks hooks = {PLN_HOOKS_INIT, &pln_generic_hooks, .add_pre_emit = add_first,
                             .add_machine_passes = add_short_machine_stage};
    pln_target target = target_with(&hooks);
    assert_gives(&target, "-O0 -print-after-isel -passes-ep-pre-emit=machine-cp",
                 "... phi-node-elimination twoaddressinstruction regallocfast machine-cp first "
                 "machineinstr-printer asm-printer free-machine-function");
}

static void add_unwrapped_pass(pln_codegen *cg)
{
    PLN_ADD(cg, &first, .unwrapped = true);
}

TEST(a_slot_may_opt_out_of_verification)
{
    const pln_hooks hooks = {PLN_HOOKS_INIT, &pln_generic_hooks,
                             .add_pre_emit = add_unwrapped_pass};
    pln_target target = target_with(&hooks);
    assert_gives(&target, "-verify-machineinstrs", "... first funclet-layout machineverifier ...");
}

static void replace_scheduler(pln_codegen *cg)
{
    pln_substitute(cg, "machine-scheduler", &first);
    pln_disable(cg, "machine-sink");
}

static void add_if_cse_is_gone(pln_codegen *cg)
{
    assert_true(pln_is_overridden(cg, &pln_pass_machine_scheduler));
    if (!pln_substitution(cg, &pln_pass_machine_cse))
        pln_add(cg, &second);
}

TEST(hooks_see_the_edits_and_the_user_wins)
{
    const pln_hooks hooks = {PLN_HOOKS_INIT, &pln_generic_hooks, .set_up = replace_scheduler,
                             .add_ilp_opts = add_if_cse_is_gone};
    pln_target target = target_with(&hooks);
    assert_gives(&target, "", "... machine-cse peephole-opt ... first greedy ...");
    assert_gives(&target, "-disable-machine-cse -enable-pass=machine-sink",
                 "... second early-machinelicm machine-sink ...");
    assert_gives(&target, "-disable-pass=machine-scheduler",
                 "... rename-independent-subregs greedy ...");
}

static void use_global_isel(pln_config *config)
{
    config->target.global_isel = true;
    config->target.no_tail_merge = true;
}

static bool the_opposite(const pln_config *config, bool inherited)
{
    (void)config;
    return !inherited;
}

static void *the_targets_data(const pln_config *config, void *inherited)
{
    assert_null(inherited);
    return config->target.data;
}

TEST(the_pipeline_keeps_what_was_decided)
{
    pln_pipeline *pipeline = with_flags(NULL, "");
    const pln_config *config = pln_pipeline_config(pipeline);
    assert_int_equal(config->level, 2);
    assert_true(config->global_isel_aborts && config->global_isel_cse && config->tail_merge &&
                config->optimize_regalloc && config->default_regalloc);
    assert_false(config->reports_fallback || config->target.call_graph_order ||
                 config->machine_scheduler);
    pln_pipeline_free(pipeline);

    const pln_hooks hooks = {.base = &pln_generic_hooks,
                             .configure = use_global_isel,
                             .reports_fallback = the_opposite,
                             .global_isel_cse = the_opposite,
                             .cse_config = the_targets_data,
                             .machine_scheduler = the_targets_data,
                             .post_machine_scheduler = the_targets_data};
    pln_target target = target_with(&hooks);
    target.data = &target;
    pipeline = with_flags(&target, "-regalloc=basic -enable-ipra");
    config = pln_pipeline_config(pipeline);
    assert_int_equal(config->selector, PLN_GLOBAL_ISEL);
    assert_true(config->reports_fallback && config->target.call_graph_order);
    assert_false(config->global_isel_cse || config->tail_merge || config->default_regalloc);
    assert_ptr_equal(config->cse_config, &target);
    assert_ptr_equal(config->machine_scheduler, &target);
    assert_ptr_equal(config->post_machine_scheduler, &target);
    pln_pipeline_free(pipeline);
}

TEST(the_limits_and_their_reason)
{
    pln_codegen *cg = pln_target_codegen(registry, NULL);
    assert_null(pln_limit_reason(cg, "/"));
    pln_add_cut(cg, PLN_START_AFTER, "machine-cse");
    assert_true(pln_will_complete(cg));
    pln_add_cut(cg, PLN_STOP_BEFORE, "peephole-opt");
    assert_false(pln_will_complete(cg));
    assert_string_equal(pln_limit_reason(cg, " and "), "start-after and stop-before");
    assert_pass_list(pln_codegen_build(cg, NULL),
                     "tti machine-sink mir-printer free-machine-function");
}

TEST(every_point_fires_at_its_place)
{
    static const char *const cases[][3] = {
        {"pre-isel", "-mtriple=riscv64", "... dwarfehprepare verify barrier ..."},
        {"pre-legalize", "-global-isel", "... irtranslator machineverifier legalizer ..."},
        {"pre-regbank-select", "-global-isel", "... machineverifier regbankselect ..."},
        {"pre-global-select", "-global-isel", "... machineverifier instruction-select ..."},
        {"ilp-opts", "", "... x86-cmov-conversion machineverifier early-machinelicm ..."},
        {"pre-regalloc", "", "... dead-mi-elimination machineverifier lrshrink ..."},
        {"post-fast-rewrite", "-O0", "... fasttileconfig machineverifier ..."},
        {"pre-rewrite", "", "... greedy machineverifier virtregrewriter ..."},
        {"post-rewrite", "", "... stack-slot-coloring machineverifier ..."},
        {"post-regalloc", "", "... x86-lvi-load machineverifier ..."},
        {"pre-sched2", "", "... postrapseudos machineverifier x86-pseudo ..."},
        {"pre-emit", "", "... patchable-function machineverifier ..."},
        {"pre-emit2", "-mtriple=ppc64", "... machineverifier ppc-atomic-expand ..."},
    };
    const pln_entry *point = NULL;
    for (size_t i = 0; i < PLN_COUNT(cases); i++) {
        point = pln_registry_next(registry, PLN_POINTS, point);
        assert_string_equal(point->name, cases[i][0]);
        char line[96];
        (void)snprintf(line, sizeof line, "%s -passes-ep-%s=%s", cases[i][1], cases[i][0],
                       i ? "machineverifier" : "verify");
        assert_gives(NULL, line, cases[i][2]);
    }
    assert_null(pln_registry_next(registry, PLN_POINTS, point));

    assert_error(NULL, "-O0 -passes-ep-pre-rewrite=machineverifier", PLN_ERROR_EDIT,
                 "'pre-rewrite' never fires");
}

TEST(misuse_is_an_error)
{
    pln_error error;
    pln_builder *builder = pln_builder_new(registry);
    assert_null(pln_codegen_config(builder));
    assert_false(pln_optimizing(builder));
    pln_add_with_level(builder, &pln_pass_isel);
    pln_add_print_and_verify(builder, "banner");
    pln_add_inherited(builder);
    PLN_CALL_HOOK(builder, add_pre_emit);
    assert_null(pln_codegen_build(builder, &error));
    assert_contains(error.message, "not made by pln_codegen_new");

    pln_codegen *cg = pln_codegen_new(registry, NULL, NULL);
    pln_add_inherited(cg);
    assert_refused(cg, PLN_ERROR_USAGE, "outside a target's hook");

    cg = pln_codegen_new(registry, NULL, NULL);
    PLN_CALL_HOOK(cg, configure);
    assert_refused(cg, PLN_ERROR_USAGE, "only the hooks that add passes");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(tables_extend_one_another),
        cmocka_unit_test(steps_know_their_hook_and_stage),
        cmocka_unit_test(a_pass_with_no_kind_runs_on_its_stages_unit),
        cmocka_unit_test(a_missing_hook_is_named),
        cmocka_unit_test(hooks_past_the_size_are_not_read),
        cmocka_unit_test(a_cycle_of_tables_is_refused),
        cmocka_unit_test(a_hook_may_rearrange_others),
        cmocka_unit_test(a_slot_may_opt_out_of_verification),
        cmocka_unit_test(hooks_see_the_edits_and_the_user_wins),
        cmocka_unit_test(the_pipeline_keeps_what_was_decided),
        cmocka_unit_test(the_limits_and_their_reason),
        cmocka_unit_test(every_point_fires_at_its_place),
        cmocka_unit_test(misuse_is_an_error),
    };
    return RUN_TESTS(tests);
}
