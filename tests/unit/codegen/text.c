/* The standard pipelines as text, and text in their place. */
#include "unit/codegen/fixture.h"

/* `line` gives the same pipeline when its own text replaces it. */
static void assert_round_trip(const char *line)
{
    pln_error error;
    pln_codegen_options options;
    pln_args *args = parse_flags(&options, line);
    pln_pipeline *standard = with_flags(NULL, line);
    pln_buffer text = {0};
    pln_sink sink = pln_buffer_sink(&text);
    assert_ok(pln_print(standard, PLN_FORMAT_TEXT, &sink, &error), &error);

    options.pipeline = (pln_pipeline_options){.passes = text.text};
    pln_pipeline *same_flags = pln_target_pipeline(registry, &options, &error);
    options = (pln_codegen_options){.pipeline.passes = text.text};
    pln_pipeline *no_flags = same_flags ? pln_target_pipeline(registry, &options, &error) : NULL;
    if (!no_flags)
        fail_msg("%s: %s", line, error.message);
    if (!pln_pipeline_equal(standard, same_flags) || !pln_pipeline_equal(standard, no_flags))
        fail_msg("%s comes back changed", line);

    pln_pipeline_free(standard);
    pln_pipeline_free(same_flags);
    pln_pipeline_free(no_flags);
    pln_buffer_free(&text);
    pln_args_free(args);
}

TEST(every_standard_pipeline_comes_back_from_its_text)
{
    static const char *const triples[] = {
        "generic",         "x86_64-linux",  "i686-windows",  "x86_64-windows", "x86_64-macosx",
        "powerpc64-aix",   "ppc64le-linux", "powerpc-linux", "aarch64-linux",  "arm64-ios",
        "aarch64-windows", "riscv32",       "riscv64",
    };
    static const char *const extras[] = {
        "",
        "-verify-machineinstrs -print-after-isel -print-lsr-output -print-isel-input -print-gc",
        "-debugify-check-and-strip-all-safe -print-machineinstrs -global-isel",
        "-global-isel -global-isel-abort=2 -enable-ipra -enable-machine-outliner -emulated-tls",
        "-enable-fs-discriminator -fs-profile-file='a \"b\";<c>' -basic-block-sections=x,y",
        "-enable-block-placement-stats -misched-postra -disable-machine-dce -disable-verify",
        "-optimize-regalloc -regalloc=basic",
        "-start-after=phi-node-elimination -verify-machineinstrs",
        "-start-before=finalize-isel -stop-after=prologepilog",
        "-stop-before=safe-stack -print-after-isel",
    };
    for (size_t triple = 0; triple < PLN_COUNT(triples); triple++) {
        for (size_t i = 0; i < 4 * PLN_COUNT(extras); i++) {
            char line[200];
            (void)snprintf(line, sizeof line, "-mtriple=%s -O%d %s", triples[triple], (int)(i % 4),
                           extras[i / 4]);
            assert_round_trip(line);
        }
    }
}

static void assert_same(pln_pipeline *a, pln_pipeline *b)
{
    assert_true(a && b && pln_pipeline_equal(a, b));
    assert_int_equal(pln_pipeline_config(a)->level, pln_pipeline_config(b)->level);
    pln_pipeline_free(a);
    pln_pipeline_free(b);
}

TEST(the_preset_is_the_standard_pipeline)
{
    assert_same(with_flags(NULL, "-mtriple=aarch64 -passes=codegen<O0>"),
                with_flags(NULL, "-mtriple=aarch64 -O0"));
    assert_same(with_flags(NULL, "-mtriple=aarch64 -O0 -passes=codegen<O3>"),
                with_flags(NULL, "-mtriple=aarch64 -O3"));
    assert_same(with_flags(NULL, "-mtriple=ppc64 -O1 -verify-machineinstrs -passes=codegen"),
                with_flags(NULL, "-mtriple=ppc64 -O1 -verify-machineinstrs"));
    assert_same(with_flags(NULL, "-stop-after=machine-cse -passes=codegen"),
                with_flags(NULL, "-stop-after=machine-cse"));
    assert_same(pln_parse(registry, "codegen<O1>", NULL), with_flags(NULL, "-mtriple=generic -O1"));
    assert_gives(NULL, "-passes=early-cse,codegen<O2> -passes-ep-pre-emit=machine-cp",
                 "early-cse pre-isel-intrinsic-lowering ... patchable-function machine-cp ...");
    assert_gives(NULL, "-mtriple=ppc64 -passes=codegen,codegen",
                 "... machine-scheduler ppc-vsx-fma-mutate greedy ... "
                 "machine-scheduler ppc-vsx-fma-mutate greedy ...");
    assert_error(NULL, "-passes=codegen<O4>", PLN_ERROR_PARAM, "O4");
}

TEST(text_may_start_anywhere_and_is_still_checked)
{
    assert_gives(NULL, "-passes=machine-cp", "machine-cp");
    assert_gives(NULL, "-mtriple=ppc64 -passes=machine-cse,machine-scheduler,post-RA-sched",
                 "machine-cse machine-scheduler post-RA-sched");
    assert_gives(NULL, "-passes=machine-cse,machine-sink -disable-machine-cse", "machine-sink");
    assert_error(NULL, "-passes=phi-node-elimination,machine-cse", PLN_ERROR_CHECK, "'ssa'");
    assert_error(NULL, "-passes=branch-folder<merge>", PLN_ERROR_PARAM, "merge");
}

TEST(machine_passes_in_text_are_verified)
{
    assert_gives(NULL,
                 "-verify-machineinstrs -passes=consthoist,x86-isel,x86-global-base-reg,"
                 "finalize-isel,machine-cse,x86-asm-printer",
                 "consthoist x86-isel x86-global-base-reg finalize-isel machine-cse "
                 "machineverifier x86-asm-printer");
    assert_gives(NULL, "-print-machineinstrs=machine-cse -passes=machine-cse",
                 "machine-cse machineinstr-printer");
    assert_gives(NULL, "-print-machineinstrs=machine-cse -disable-machine-cse -passes=machine-cse",
                 "");
    assert_gives(NULL, "-regalloc=basic -stop-before=regallocbasic -passes=regallocbasic", "");
    assert_error(NULL, "-regalloc=basic -passes=greedy", PLN_ERROR_CHECK, "text has 'greedy'");
    assert_gives(NULL, "-print-machineinstrs -passes=irtranslator,legalizer",
                 "irtranslator legalizer machineinstr-printer");
}

TEST(text_that_stops_early_emits_no_assembly)
{
    assert_gives(NULL, "-passes=machine-cse,machine-sink,x86-asm-printer -stop-after=machine-cse",
                 "machine-cse mir-printer");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_standard_pipeline_comes_back_from_its_text),
        cmocka_unit_test(the_preset_is_the_standard_pipeline),
        cmocka_unit_test(text_may_start_anywhere_and_is_still_checked),
        cmocka_unit_test(machine_passes_in_text_are_verified),
        cmocka_unit_test(text_that_stops_early_emits_no_assembly),
    };
    return RUN_TESTS(tests);
}
