/* Pipelines from LLVM's own list and from the hook tables: names, edits, options and refusals. */
#include "support.h"

#include <passline/targets.h>

static pln_builder *with_options(const fixture *f, pln_llvm_options options,
                                 pln_codegen_options codegen)
{
    options.codegen = &codegen;
    return pln_llvm_builder_new(f->registry, f->machine, &options);
}

static void assert_list(const fixture *f, const char *names)
{
    pln_error difference;
    if (!pln_pipeline_matches(f->pipeline, names, &difference))
        fail_msg("%s", difference.message);
}

static void every_step_of_every_target_has_a_name_that_cuts_take(void **state)
{
    static const char *const triples[] = {X86,       "aarch64", "powerpc64le", "riscv64", "armv7",
                                          "thumbv7", "mipsel",  "wasm32",      "hexagon", "s390x",
                                          "sparcv9", "bpfel",   "avr",         "msp430",  "nvptx64",
                                          "lanai",   "xcore",   "ve",          "amdgcn--"};
    fixture *f = *state;
    for (size_t i = 0; i < 2 * PLN_COUNT(triples); i++) {
        use_machine(
            f, new_machine(triples[i / 2], i % 2 ? LLVMCodeGenLevelDefault : LLVMCodeGenLevelNone));
        make_compiler(f, new_builder(f), ASSEMBLY);
        size_t selectors = 0;
        for (size_t n = 0; n < pln_pipeline_count(f->pipeline); n++) {
            const char *name = pln_step_name(pln_pipeline_step(f->pipeline, n));
            const char *ending = strrchr(name, '-');
            assert_non_null(pln_pipeline_find(f->pipeline, name));
            assert_true(strcmp(name, "amdgpu-isel") != 0 || strstr(triples[i / 2], "amdgcn"));
            selectors += ending && strcmp(ending, "-isel") == 0 && name[0] != 'f';
        }
        assert_true(selectors > 0);
    }
}

static void the_list_can_be_edited_and_cut(void **state)
{
    fixture *f = *state;
    pln_builder *builder = new_builder(f);
    pln_disable(builder, "machine-sink");
    pln_insert_after(builder, "machine-cse", &pln_pass_dead_mi_elimination);
    pln_add_cut(builder, PLN_STOP_AFTER, "peephole-opt");
    make_compiler(f, builder, NULL);
    assert_list(f, "... x86-isel ... machine-cse dead-mi-elimination peephole-opt mir-printer "
                   "free-machine-function");
    assert_contains(compiled(f, SAMPLE), "name:            sample");
}

static void passes_that_only_llvm_knows_can_be_named(void **state)
{
    fixture *f = *state;
    pln_builder *builder = new_builder(f);
    PLN_EDIT(builder, PLN_INSERT_BEFORE, "verify,0", .text = "mem2reg");
    make_compiler(f, builder, ASSEMBLY);
    assert_null(strstr(compiled(f, "define i32 @f(i32 %x) { %slot = alloca i32\n"
                                   "store i32 %x, ptr %slot\n %y = load i32, ptr %slot\n"
                                   "ret i32 %y }"),
                       "(%rsp)"));
}

static void edits_that_break_a_rule_are_refused(void **state)
{
    fixture *f = *state;
    pln_builder *builder = new_builder(f);
    pln_insert_before(builder, "greedy", &pln_pass_machine_cp);
    assert_no_compiler(f, builder, PLN_ERROR_CHECK, "'machine-cp' needs");

    builder = new_builder(f);
    pln_disable(builder, "virtregrewriter");
    assert_no_compiler(f, builder, PLN_ERROR_EDIT, "virtregrewriter");

    builder = new_builder(f);
    pln_add_cut(builder, PLN_STOP_BEFORE, "virtregrewriter");
    assert_no_compiler(f, builder, PLN_ERROR_CUT, "allocator's assignment");

    builder = new_builder(f);
    pln_insert_before(builder, "virtregrewriter", &pln_pass_barrier);
    assert_no_compiler(f, builder, PLN_ERROR_CHECK, "would lose the register assignment");
}

static void passes_at_places_where_llvm_would_crash_are_refused(void **state)
{
    static const struct {
        pln_action action;
        const char *ref, *text, *cause;
    } edits[] = {
        {PLN_INSERT_BEFORE, "x86-isel", "dce", "'pre-isel'"},
        {PLN_INSERT_AFTER, "stack-protector", "barrier", "'pre-isel'"},
        {PLN_INSERT_AFTER, "machine-cse", "dce", "changes IR"},
        {PLN_INSERT_AFTER, "machine-cse", "x86-isel", "only once"},
        {PLN_INSERT_AFTER, "machine-cse", "block-placement", "'block-placement' needs"},
        {PLN_INSERT_AFTER, "machine-cse", "mir-debugify", "'mir-strip-debug'"},
        {PLN_INSERT_AFTER, "machine-cse", "free-machine-function", "has released"},
        {PLN_INSERT_AFTER, "machine-cse", "mir-printer", "written already"},
        {PLN_INSERT_AFTER, "block-placement", "prologepilog", "'prologepilog' needs"},
        {PLN_INSERT_BEFORE, "virtregrewriter", "dead-mi-elimination", "register assignment"},
        {PLN_SUBSTITUTE, "greedy", "regallocfast", "does not do the work"},
        {PLN_SUBSTITUTE, "prologepilog", "machine-cp", "does not do the work"},
    };
    fixture *f = *state;
    for (size_t i = 0; i < PLN_COUNT(edits); i++) {
        pln_builder *builder = new_builder(f);
        PLN_EDIT(builder, edits[i].action, edits[i].ref, .text = edits[i].text);
        assert_no_compiler(f, builder, PLN_ERROR_CHECK, edits[i].cause);
    }
}

static void steps_that_llvm_cannot_make_are_all_listed(void **state)
{
    static const pln_pass unbound = {"unbound", &pln_function};
    fixture *f = *state;
    pln_builder *builder = new_builder(f);
    pln_insert_after(builder, "verify,0", &unbound);
    PLN_EDIT(builder, PLN_INSERT_AFTER, "machine-cse", .text = "ppc-mi-peepholes");
    assert_no_compiler(f, builder, PLN_ERROR_MISSING, "'unbound', 'ppc-mi-peepholes'");

    builder = new_builder(f);
    PLN_EDIT(builder, PLN_INSERT_AFTER, "machine-cse", .text = "until-stable<3>(opt-phis)");
    assert_no_compiler(f, builder, PLN_ERROR_CHECK, "cannot run 'until-stable'");

    builder = new_builder(f);
    pln_replace_with_text(builder, "verify");
    assert_no_compiler(f, builder, PLN_ERROR_CHECK, "writes nothing");
}

static void parameters_reach_the_pass_or_are_refused(void **state)
{
    fixture *f = *state;
    make_compiler(f, new_builder(f), ASSEMBLY);
    size_t merged = strlen(compiled(f, SAMPLE));
    const char *const foldings[] = {"branch-folder<tail-merge>", "branch-folder<no-tail-merge>"};
    for (size_t i = 0; i < PLN_COUNT(foldings); i++) {
        pln_builder *builder = new_builder(f);
        pln_disable(builder, "block-placement");
        PLN_EDIT(builder, PLN_SUBSTITUTE, "branch-folder", .text = foldings[i]);
        make_compiler(f, builder, ASSEMBLY);
        assert_int_equal(strlen(compiled(f, SAMPLE)) > merged + 40, i);
    }

    use_machine(f, new_machine("aarch64", LLVMCodeGenLevelDefault));
    pln_builder *builder = new_builder(f);
    PLN_EDIT(builder, PLN_SUBSTITUTE, "greedy", .text = "greedy<tile-only>");
    assert_no_compiler(f, builder, PLN_ERROR_PARAM, "cannot make 'greedy' with the parameters");
}

static void printed_text_gives_the_same_object(void **state)
{
    fixture *f = *state;
    make_compiler(f, new_builder(f), NULL);
    compiled(f, SAMPLE);
    pln_buffer expected = copy_of(&f->output), text = {0};
    pln_sink sink = pln_buffer_sink(&text);
    assert_ok(pln_print(f->pipeline, PLN_FORMAT_TEXT, &sink, &f->error), &f->error);
    pln_builder *builder = new_builder(f);
    pln_replace_with_text(builder, text.text);
    make_compiler(f, builder, NULL);
    compiled(f, SAMPLE);
    assert_true(is_same(&expected, &f->output));
    pln_buffer_free(&expected);
    pln_buffer_free(&text);
}

static void options_that_the_list_cannot_follow_are_refused_by_name(void **state)
{
    fixture *f = *state;
    const pln_llvm_options own = {0};
    assert_no_compiler(f, with_options(f, own, (pln_codegen_options){.early_live_intervals = true}),
                       PLN_ERROR_USAGE, "-early-live-intervals cannot change");
    assert_no_compiler(f, with_options(f, own, (pln_codegen_options){.regalloc = "fast"}),
                       PLN_ERROR_USAGE, "-regalloc=fast at this level");
    assert_no_compiler(f, with_options(f, own, (pln_codegen_options){.pipeline.aa_pipeline = ""}),
                       PLN_ERROR_USAGE, "-aa-pipeline applies only to -ir-passes");
    use_machine(f, new_machine("wasm32", LLVMCodeGenLevelDefault));
    if (LLVM_VERSION_MAJOR < 22)
        assert_no_compiler(f, with_options(f, own, (pln_codegen_options){.global_isel = PLN_YES}),
                           PLN_ERROR_MISSING, "has no GlobalISel");
}

static void print_instead(pln_codegen *cg)
{
    PLN_ADD(cg, &pln_pass_machineinstr_printer, .params = "banner=ours");
}

static void hook_tables_run_on_llvm_15_only(void **state)
{
    static const pln_hooks hooks = {PLN_HOOKS_INIT, &pln_x86_hooks, .add_pre_emit = print_instead};
    fixture *f = *state;
    pln_builder *builder =
        with_options(f, (pln_llvm_options){.hooks = &hooks}, (pln_codegen_options){0});
    if (LLVM_VERSION_MAJOR != 15) {
        assert_no_compiler(f, builder, PLN_ERROR_USAGE, "describe LLVM 15");
        return;
    }
    pln_buffer printed = {0};
    pln_sink log = pln_buffer_sink(&printed);
    make_compiler(f, builder, &(const pln_llvm_config){PLN_LLVM_CONFIG_INIT, .log = &log});
    assert_null(pln_pipeline_find(f->pipeline, "x86-issue-vzero-upper"));
    compiled(f, SAMPLE);
    assert_contains(printed.text, "# ours:");
    forget_pipeline(f);
    pln_buffer_free(&printed);
}

static void a_compiler_needs_the_pipelines_own_machine(void **state)
{
    fixture *f = *state;
    make_compiler(f, new_builder(f), NULL);
    LLVMTargetMachineRef other = new_machine(X86, LLVMCodeGenLevelNone);
    assert_null(pln_llvm_compiler_new(f->pipeline, other, NULL, &f->error));
    assert_contains(f->error.message, "at -O2, not for " X86 " at -O0");
    LLVMDisposeTargetMachine(other);

    pln_pipeline *plain = pln_target_pipeline(f->registry, NULL, &f->error);
    assert_null(pln_llvm_compiler_new(plain, f->machine, NULL, &f->error));
    assert_contains(f->error.message, "not from pln_llvm_build");
    pln_pipeline_free(plain);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        WITH_FIXTURE(every_step_of_every_target_has_a_name_that_cuts_take),
        WITH_FIXTURE(the_list_can_be_edited_and_cut),
        WITH_FIXTURE(passes_that_only_llvm_knows_can_be_named),
        WITH_FIXTURE(edits_that_break_a_rule_are_refused),
        WITH_FIXTURE(passes_at_places_where_llvm_would_crash_are_refused),
        WITH_FIXTURE(steps_that_llvm_cannot_make_are_all_listed),
        WITH_FIXTURE(parameters_reach_the_pass_or_are_refused),
        WITH_FIXTURE(printed_text_gives_the_same_object),
        WITH_FIXTURE(options_that_the_list_cannot_follow_are_refused_by_name),
        WITH_FIXTURE(hook_tables_run_on_llvm_15_only),
        WITH_FIXTURE(a_compiler_needs_the_pipelines_own_machine),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
