/* What each option and each fact of a target does to the pipeline. */
#include "unit/codegen/fixture.h"

static const pln_target plain = {PLN_TARGET_INIT, .exception_model = PLN_EH_DWARF};

TEST(the_generic_pipeline_at_O0)
{
    assert_gives(NULL, "-mtriple=generic -O0",
                 "pre-isel-intrinsic-lowering tti verify gc-lowering shadow-stack-gc-lowering "
                 "lower-constant-intrinsics unreachableblockelim expandvp "
                 "scalarize-masked-mem-intrin expand-reductions dwarfehprepare safe-stack "
                 "stack-protector verify isel finalize-isel localstackalloc phi-node-elimination "
                 "twoaddressinstruction regallocfast removeredundantdebugvalues "
                 "fixup-statepoint-caller-saved prologepilog postrapseudos gc-analysis "
                 "fentry-insert xray-instrumentation patchable-function funclet-layout "
                 "stackmap-liveness livedebugvalues asm-printer free-machine-function");
}

TEST(null_structs_are_the_defaults)
{
    pln_pipeline *implied = pln_codegen_build(pln_codegen_new(registry, NULL, NULL), NULL);
    pln_pipeline *spelt = with_flags(NULL, "-mtriple=generic -O2");
    assert_true(pln_pipeline_equal(implied, spelt));
    pln_pipeline_free(implied);
    pln_pipeline_free(spelt);
}

TEST(options_add_passes)
{
    static const char *const cases[][2] = {
        {"-emulated-tls", "loweremutls pre-isel-intrinsic-lowering ..."},
        {"-use-cfl-aa-in-codegen=anders", "... verify cfl-anders-aa tbaa ..."},
        {"-use-cfl-aa-in-codegen=steens", "... verify cfl-steens-aa tbaa ..."},
        {"-use-cfl-aa-in-codegen=both", "... cfl-anders-aa cfl-steens-aa tbaa ..."},
        {"-print-lsr-output", "... loop-reduce print-function ..."},
        {"-disable-select-optimize=false", "... tlshoist select-optimize ..."},
        {"-print-isel-input", "... stack-protector print-function verify ..."},
        {"-exception-model=default", "... codegenprepare dwarfehprepare safe-stack ..."},
        {"-exception-model=sjlj", "... sjljehprepare dwarfehprepare safe-stack ..."},
        {"-exception-model=wineh", "... winehprepare dwarfehprepare safe-stack ..."},
        {"-exception-model=wasm", "... winehprepare wasmehprepare safe-stack ..."},
        {"-enable-ipra",
         "... DummyCGSCCPass ... reg-usage-propagation ... RegUsageInfoCollector ..."},
        {"-early-live-intervals", "... phi-node-elimination liveintervals ..."},
        {"-enable-implicit-null-checks", "... implicit-null-checks post-RA-sched ..."},
        {"-misched-postra", "... postrapseudos postmisched gc-analysis ..."},
        {"-print-gc", "... gc-analysis gc-info-printer ..."},
        {"-enable-block-placement-stats", "... block-placement block-placement-stats ..."},
        {"-split-machine-functions", "... livedebugvalues machine-function-splitter ..."},
        {"-enable-split-machine-functions -basic-block-sections=none",
         "... livedebugvalues machine-function-splitter ..."},
        {"-split-machine-functions -basic-block-sections=all",
         "... livedebugvalues bbsections-prepare asm-printer ..."},
        {"-basic-block-sections=labels", "... livedebugvalues bbsections-prepare ..."},
        {"-basic-block-sections=hot.txt", "... bbsections-profile-reader bbsections-prepare ..."},
        {"-regalloc=pbqp", "... machine-scheduler regallocpbqp virtregrewriter ..."},
        {"-regalloc=default", "... machine-scheduler greedy virtregrewriter ..."},
        {"-optimize-regalloc=false", "... twoaddressinstruction regallocfast ... shrink-wrap ..."},
        {"-O0 -regalloc=fast", "... twoaddressinstruction regallocfast ..."},
        {"-O0 -optimize-regalloc", "... machine-scheduler greedy ..."},
    };
    for (size_t i = 0; i < PLN_COUNT(cases); i++)
        assert_gives(&plain, cases[i][0], cases[i][1]);
}

TEST(every_switch_removes_a_step_in_its_own_name)
{
    size_t switches = 0;
    for (size_t i = 0; i < pln_codegen_flags.count; i++) {
        const pln_flag *flag = &pln_codegen_flags.flags[i];
        if (!pln_is_switch(flag) || strncmp(flag->name, "disable-", 8) != 0)
            continue;
        char line[96];
        (void)snprintf(line, sizeof line, "-%s -mtriple=aarch64", flag->name);
        pln_pipeline *pipeline = with_flags(NULL, line);
        const pln_step *gone = pln_pipeline_removed(pipeline, 0);
        assert_non_null(gone);
        assert_string_equal(pln_step_history(gone).removed_by.name + 1, flag->name);
        if (strcmp(flag->name, "disable-post-ra") != 0)
            assert_contains(flag->help, pln_step_name(gone));
        pln_pipeline_free(pipeline);

        (void)snprintf(line, sizeof line, "-%s -O0", flag->name);
        pln_pipeline_free(with_flags(NULL, line));
        switches++;
    }
    assert_int_equal(switches, 21);
}

TEST(switches_apply_to_any_builder)
{
    pln_codegen_options options = {.disable_cgp = true, .disable_ssc = true};
    pln_builder *builder = pln_builder_new(registry);
    pln_add_text(builder, "consthoist,codegenprepare");
    pln_apply_switches(builder, &options);
    assert_builds(builder, "consthoist");
}

TEST(members_past_the_size_are_not_read)
{
    pln_codegen_options options = {offsetof(pln_codegen_options, disable_cgp),
                                   .disable_constant_hoisting = true, .disable_cgp = true};
    pln_builder *builder = pln_builder_new(registry);
    pln_add_text(builder, "consthoist,codegenprepare");
    pln_apply_switches(builder, &options);
    assert_builds(builder, "codegenprepare");

    options.size = offsetof(pln_codegen_options, level);
    assert_pass_list(pln_target_pipeline(registry, &options, NULL), "... consthoist ...");
}

TEST(dependents_go_with_their_pass)
{
    assert_lacks(NULL, "-print-lsr-output -disable-lsr", "print-function");
    assert_lacks(NULL, "-enable-block-placement-stats -disable-block-placement",
                 "block-placement-stats");
}

TEST(deliberate_differences_from_llvm)
{
    assert_lacks(NULL, "-mtriple=aarch64 -O3 -disable-copyprop", "machine-cp");
    assert_lacks(NULL, "-disable-post-ra -misched-postra", "postmisched");
    assert_gives(NULL, "-mtriple=ppc64le -disable-pass=machine-scheduler",
                 "... rename-independent-subregs ppc-vsx-fma-mutate greedy ...");
    assert_gives(NULL, "-mtriple=ppc64le -start-before=ppc-vsx-fma-mutate",
                 "tti ppc-vsx-fma-mutate greedy ...");
}

TEST(a_verifier_that_the_user_inserts_survives_disable_verify)
{
    assert_lacks(&plain, "-disable-verify", "verify");
    assert_gives(&plain, "-disable-verify -insert-after=tlshoist:verify",
                 "... tlshoist verify ...");
}

TEST(facts_shape_the_pipeline)
{
    pln_target target = {PLN_TARGET_INIT};
    assert_gives(&target, "", "... lowerinvoke unreachableblockelim safe-stack ...");

    target = (pln_target){PLN_TARGET_INIT, .object_format = PLN_MACHO, .cfi_fixup = true};
    assert_gives(&target, "", "... lower-global-dtors ... cfi-fixup ...");
    assert_lacks(&target, "-lower-global-dtors-via-cxa-atexit=false", "lower-global-dtors");

    target = (pln_target){PLN_TARGET_INIT, .structured_cfg = true, .schedules_post_ra = true};
    assert_gives(&target, "", "... branch-folder machine-cp postrapseudos gc-analysis ...");
    assert_params(&target, "", "branch-folder", "no-tail-merge");

    target = (pln_target){PLN_TARGET_INIT, .ipra = true, .emulated_tls = true};
    assert_gives(&target, "", "loweremutls ... DummyCGSCCPass ...");
    assert_lacks(&target, "-enable-ipra=false", "DummyCGSCCPass");
    assert_lacks(&target, "-emulated-tls=false", "loweremutls");

    target = (pln_target){PLN_TARGET_INIT, .call_graph_order = true};
    assert_gives(&target, "", "... DummyCGSCCPass ...");
    assert_lacks(&target, "", "RegUsageInfoCollector");
}

TEST(outlining)
{
    pln_target target = {PLN_TARGET_INIT};
    assert_lacks(&target, "-enable-machine-outliner", "machine-outliner");
    target.outliner = true;
    assert_lacks(&target, "", "machine-outliner");
    assert_lacks(&target, "-O0 -enable-machine-outliner", "machine-outliner");
    assert_params(&target, "-enable-machine-outliner", "machine-outliner", "all-functions");
    target.outlines_by_default = true;
    assert_params(&target, "", "machine-outliner", "");
    assert_lacks(&target, "-enable-machine-outliner=never", "machine-outliner");
}

TEST(the_flag_wins_over_the_targets_profile)
{
    pln_target target = {PLN_TARGET_INIT, .sample_profile = "a.prof", .sample_remapping = "a.map"};
    assert_lacks(&target, "", "fs-profile-loader");
    assert_params(&target, "-enable-fs-discriminator -fs-profile-file= -fs-remapping-file=",
                  "fs-profile-loader", "pass1;file=\"a.prof\";remapping=\"a.map\"");
    assert_params(&target, "-enable-fs-discriminator -fs-profile-file='b;\"c' -fs-remapping-file=m",
                  "fs-profile-loader,1", "pass2;file=\"b;\\\"c\";remapping=\"m\"");

    target.sample_remapping = "";
    assert_params(&target, "-enable-fs-discriminator -disable-ra-fsprofile-loader",
                  "fs-profile-loader", "pass2;file=\"a.prof\"");
    assert_gives(&target, "-enable-fs-discriminator -disable-layout-fsprofile-loader",
                 "... mirfs-discriminators block-placement ...");
    target.sample_profile = "";
    assert_lacks(&target, "-enable-fs-discriminator", "fs-profile-loader");
    assert_params(&plain, "-enable-fs-discriminator", "mirfs-discriminators,2", "last");
    assert_gives(&plain, "-enable-fs-discriminator -fs-no-final-discrim",
                 "... patchable-function funclet-layout ...");
}

static void assert_selector(const char *line, pln_selector selector)
{
    pln_pipeline *pipeline = with_flags(NULL, line);
    assert_int_equal(pln_pipeline_config(pipeline)->selector, selector);
    pln_pipeline_free(pipeline);
}

TEST(selectors)
{
    assert_selector("", PLN_SELECTION_DAG);
    assert_selector("-O0", PLN_FAST_ISEL);
    assert_selector("-O0 -fast-isel=false", PLN_SELECTION_DAG);
    assert_selector("-global-isel", PLN_GLOBAL_ISEL);
    assert_selector("-global-isel -fast-isel", PLN_FAST_ISEL);
    assert_selector("-mtriple=aarch64 -O0", PLN_GLOBAL_ISEL);
    assert_selector("-mtriple=aarch64 -O0 -global-isel=false", PLN_FAST_ISEL);

    assert_gives(&plain, "-global-isel", "... reset-machine-function finalize-isel ...");
    assert_gives(&plain, "-global-isel -global-isel-abort=0",
                 "... reset-machine-function isel ...");
    assert_params(&plain, "-global-isel", "reset-machine-function", "abort");
    assert_params(&plain, "-global-isel -global-isel-abort=2", "reset-machine-function", "report");
    assert_params(&plain, "-O3", "isel", "O3");
}

TEST(wrappers)
{
    assert_gives(&plain, "-verify-machineinstrs -print-after-isel",
                 "... isel finalize-isel machineinstr-printer machineverifier "
                 "early-tailduplication machineverifier ... livedebugvalues machineverifier "
                 "asm-printer free-machine-function");
    assert_params(&plain, "-verify-machineinstrs", "machineverifier",
                  "banner=\"After Instruction Selection\"");
    assert_params(&plain, "-verify-machineinstrs", "machineverifier,2",
                  "banner=\"After opt-phis\"");
    assert_gives(&plain, "-O0 -debugify-and-strip-all-safe",
                 "... finalize-isel mir-debugify localstackalloc mir-strip-debug "
                 "phi-node-elimination twoaddressinstruction ...");
    assert_gives(&plain, "-debugify-check-and-strip-all-safe -verify-machineinstrs -global-isel",
                 "... mir-debugify irtranslator mir-check-debugify mir-strip-debug machineverifier "
                 "...");
    assert_gives(&plain, "-debugify-and-strip-all-safe -global-isel -global-isel-abort=0",
                 "... verify irtranslator legalizer ...");
    assert_gives(&plain, "-O0 -print-machineinstrs",
                 "... finalize-isel machineinstr-printer localstackalloc machineinstr-printer ...");
    assert_gives(&plain, "-print-machineinstrs=machine-cse",
                 "... early-machinelicm machine-cse machineinstr-printer machine-sink "
                 "peephole-opt ...");
    assert_error(&plain, "-print-machineinstrs=machine-cs", PLN_ERROR_NAME, "'machine-cse'");
}

TEST(bad_options)
{
    assert_error(NULL, "-regalloc=gredy", PLN_ERROR_NAME, "did you mean 'greedy'");
    assert_error(NULL, "-O0 -regalloc=basic", PLN_ERROR_CHECK, "-regalloc=basic needs optimized");

    pln_error error;
    pln_codegen_options options = {.level = (pln_level)(PLN_O3 + 1)};
    assert_null(pln_target_pipeline(registry, &options, &error));
    assert_contains(error.message, "PLN_O3");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_generic_pipeline_at_O0),
        cmocka_unit_test(null_structs_are_the_defaults),
        cmocka_unit_test(options_add_passes),
        cmocka_unit_test(every_switch_removes_a_step_in_its_own_name),
        cmocka_unit_test(switches_apply_to_any_builder),
        cmocka_unit_test(members_past_the_size_are_not_read),
        cmocka_unit_test(dependents_go_with_their_pass),
        cmocka_unit_test(deliberate_differences_from_llvm),
        cmocka_unit_test(a_verifier_that_the_user_inserts_survives_disable_verify),
        cmocka_unit_test(facts_shape_the_pipeline),
        cmocka_unit_test(outlining),
        cmocka_unit_test(the_flag_wins_over_the_targets_profile),
        cmocka_unit_test(selectors),
        cmocka_unit_test(wrappers),
        cmocka_unit_test(bad_options),
    };
    return RUN_TESTS(tests);
}
