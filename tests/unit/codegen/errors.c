/* Refusals, and why a pass is absent. */
#include "unit/codegen/fixture.h"

TEST(errors_name_their_cause)
{
    assert_error(NULL, "-stop-after=machine-cse -O0", PLN_ERROR_CUT,
                 "because no hook of the x86 target adds it at -O0 with these options; it would "
                 "be there with -O1 or -O2 or -O3");
    assert_error(NULL, "-start-after=verify -stop-before=machine-cse,0 -O0", PLN_ERROR_CUT, "-O1");
    assert_error(NULL, "-stop-after=machine-cse -disable-machine-cse", PLN_ERROR_CUT,
                 "disabled by -disable-machine-cse");
    assert_error(NULL, "-stop-after=verify -disable-verify", PLN_ERROR_CUT, "-disable-verify");
    assert_error(NULL, "-stop-after=dead-mi-elimination,9", PLN_ERROR_CUT, "only 2 instances");
    assert_error(NULL, "-disable-pass=greedy", PLN_ERROR_EDIT, "required");
    assert_error(NULL, "-O0 -disable-pass=verify -insert-after=machine-cse:machine-sink",
                 PLN_ERROR_EDIT, "adds it at -O0");
    assert_error(NULL, "-insert-after=machine-cse:opt-phis -insert-after=opt-phis:machine-cse",
                 PLN_ERROR_EDIT, "cycle");
}

static void assert_message_at_o0(void (*edit)(pln_builder *, const char *), const char *ref,
                                 const char *message)
{
    pln_error error;
    pln_codegen *cg = pln_target_codegen(
        registry, &(pln_codegen_options){PLN_CODEGEN_OPTIONS_INIT, .level = PLN_O0});
    edit(cg, ref);
    assert_null(pln_codegen_build(cg, &error));
    assert_string_equal(error.message, message);
}

static void disable_after_a_stop(pln_builder *cg, const char *ref)
{
    pln_add_cut(cg, PLN_STOP_AFTER, "finalize-isel");
    pln_disable(cg, ref);
}

TEST(an_edit_from_c_says_why_its_pass_is_absent)
{
    assert_message_at_o0(
        pln_disable, "machine-cse",
        "cannot disable 'machine-cse': it is not in this pipeline, because no hook of the x86 "
        "target adds it at -O0 with these options; it would be there with -O1 or -O2 or -O3");
    assert_message_at_o0(
        pln_enable, "gc-info-printer,1",
        "cannot enable 'gc-info-printer,1': it is not in this pipeline, because no hook of the x86 "
        "target adds it at -O0 with these options; it would be there with -print-gc");
    /* A hook does add this one, unless there is a stop. */
    assert_message_at_o0(disable_after_a_stop, "x86-asm-printer",
                         "cannot disable 'x86-asm-printer': it is not in this pipeline");
}

TEST(the_explanation_is_about_the_pass_that_is_absent)
{
    /* The first edit's name is part of the second's, and -optimize-regalloc would add that pass. */
    pln_error error;
    assert_null(try_flags(NULL,
                          "-O0 -insert-after=regallocfast:machinelicm -disable-pass=machinelicm "
                          "-disable-pass=early-machinelicm",
                          &error));
    assert_string_equal(strstr(error.message, "; it would"),
                        "; it would be there with -O1 or -O2 or -O3");
    assert_error(NULL, "-O0 -print-machineinstrs=machine-cse", PLN_ERROR_EDIT, "adds it at -O0");
}

TEST(properties_and_order_are_checked)
{
    assert_error(NULL, "-insert-before=greedy:machine-cp", PLN_ERROR_CHECK,
                 "'machine-cp' needs the property 'no-virtual-registers'");
    assert_error(NULL, "-insert-after=greedy:machine-cse", PLN_ERROR_CHECK, "'ssa'");
    assert_error(NULL, "-insert-after=machine-cse:branch-folder", PLN_ERROR_CHECK, "'no-phis'");
    assert_error(NULL, "-insert-after=consthoist:machine-scheduler", PLN_ERROR_CHECK,
                 "'machine-code'");
    assert_error(NULL, "-insert-after=prologepilog:shrink-wrap", PLN_ERROR_CHECK, "'frame-open'");
    assert_error(NULL, "-mtriple=ppc64 -insert-after=ppc-branch-select:machine-cp", PLN_ERROR_CHECK,
                 "out of reach");
}

static pln_status runnable(const char *line, pln_error *error)
{
    pln_pipeline *pipeline = with_flags(NULL, line);
    pln_status status = pln_pipeline_check_runnable(pipeline, error);
    pln_pipeline_free(pipeline);
    return status;
}

TEST(a_cut_before_the_rewriter_can_be_listed_but_not_run)
{
    pln_error error;
    assert_int_equal(runnable("-stop-after=greedy", &error), PLN_ERROR_CUT);
    assert_contains(error.message, "virtregrewriter");
    assert_ok(runnable("-stop-before=greedy", &error), &error);
    assert_ok(runnable("-stop-after=virtregrewriter", &error), &error);
    assert_ok(runnable("-O0 -stop-after=regallocfast", &error), &error);
}

/* A NULL `ending` means that there is nothing to explain. */
static void assert_absent(const pln_target *target, const char *line, const char *name,
                          const char *ending)
{
    pln_codegen_options options;
    pln_args *args = parse_flags(&options, line);
    pln_buffer text = {0};
    pln_sink sink = pln_buffer_sink(&text);
    bool absent = target ? pln_codegen_why_absent(registry, target, &options, name, &sink)
                         : pln_target_why_absent(registry, &options, name, &sink);
    assert_int_equal(absent, ending != NULL);
    size_t length = ending ? strlen(ending) : text.size;
    assert_string_equal(pln_buffer_text(&text) + (text.size > length ? text.size - length : 0),
                        ending ? ending : "");
    pln_buffer_free(&text);
    pln_args_free(args);
}

TEST(why_a_pass_is_absent)
{
    assert_absent(NULL, "", "gc-info-printer", "it would be there with -print-gc");
    assert_absent(NULL, "", "select-optimize", "with -disable-select-optimize=false");
    assert_absent(NULL, "", "regallocpbqp", "with -regalloc=pbqp");
    assert_absent(NULL, "-regalloc=basic", "greedy", "with -regalloc=greedy");
    assert_absent(NULL, "", "machineinstr-printer", "-print-machineinstrs or -print-after-isel");
    assert_absent(NULL, "", "fs-profile-loader",
                  "with -enable-fs-discriminator and -fs-profile-file=FILE");
    assert_absent(NULL, "", "ppc-ctrloops", "options; -mtriple=powerpc64le-linux-gnu has it");
    assert_absent(NULL, "", "cfi-fixup", "asks for cfi_fixup; -mtriple=aarch64-linux-gnu has it");
    assert_absent(NULL, "-passes=verify", "greedy",
                  "replaces the standard pipeline does not add it");
    assert_absent(NULL, "-passes-file=x", "greedy", "does not add it");

    pln_target target = {PLN_TARGET_INIT, .schedules_post_ra = true};
    assert_absent(&target, "", "post-RA-sched", "with a target without schedules_post_ra");
    assert_absent(&target, "", "lower-global-dtors", "with a target that writes Mach-O");
}

TEST(nothing_is_said_of_a_pass_that_has_a_slot)
{
    assert_absent(NULL, "", "machine-cse", NULL);
    assert_absent(NULL, "-disable-machine-cse", "machine-cse", NULL);
    assert_absent(NULL, "", "no-such-pass", NULL);
    assert_absent(NULL, "-mtriple=vax", "machine-cse", NULL);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(errors_name_their_cause),
        cmocka_unit_test(an_edit_from_c_says_why_its_pass_is_absent),
        cmocka_unit_test(the_explanation_is_about_the_pass_that_is_absent),
        cmocka_unit_test(properties_and_order_are_checked),
        cmocka_unit_test(a_cut_before_the_rewriter_can_be_listed_but_not_run),
        cmocka_unit_test(why_a_pass_is_absent),
        cmocka_unit_test(nothing_is_said_of_a_pass_that_has_a_slot),
    };
    return RUN_TESTS(tests);
}
