/* Compiling through the C API: results, errors and memory. */
#include "support.h"

static pln_buffer emitted_by_llvm(LLVMTargetMachineRef machine)
{
    char *message;
    LLVMMemoryBufferRef object;
    LLVMContextRef context = LLVMContextCreate();
    pln_llvm_input *input = pln_llvm_read(
        context,
        &(const pln_llvm_reading){PLN_LLVM_READING_INIT, "test.ll", SAMPLE, sizeof SAMPLE - 1},
        NULL);
    assert_false(LLVMTargetMachineEmitToMemoryBuffer(machine, pln_llvm_input_module(input),
                                                     LLVMObjectFile, &message, &object));
    pln_buffer copy = copy_of(
        &(pln_llvm_output){.bytes = LLVMGetBufferStart(object), .size = LLVMGetBufferSize(object)});
    LLVMDisposeMemoryBuffer(object);
    pln_llvm_input_free(input);
    LLVMContextDispose(context);
    return copy;
}

static void the_callers_machine_is_left_as_it_was(void **state)
{
    fixture *f = *state;
    pln_buffer before = emitted_by_llvm(f->machine);
    const pln_codegen_options fast = {.level = PLN_O0, .fast_isel = PLN_YES};
    make_compiler(f, pln_llvm_builder_new(f->registry, f->machine, &(pln_llvm_options){0, &fast}),
                  NULL);
    compiled(f, SAMPLE);
    assert_false(is_same(&before, &f->output));

    make_compiler(f, new_builder(f), NULL);
    compiled(f, SAMPLE);
    pln_buffer after = emitted_by_llvm(f->machine);
    assert_true(is_same(&before, &f->output));
    assert_true(is_same(&after, &f->output));
    pln_buffer_free(&before);
    pln_buffer_free(&after);
}

static void assert_fails(fixture *f, const char *text, pln_status status, const char *part)
{
    assert_int_equal(try_compiling(f, text), status);
    assert_contains(f->error.message, part);
}

static void errors_come_back_and_the_compiler_still_works(void **state)
{
    fixture *f = *state;
    make_compiler(f, new_builder(f), NULL);
    compiled(f, SAMPLE);
    pln_buffer expected = copy_of(&f->output);

    assert_fails(f, "define void @f() {\n  ret i32 }", PLN_ERROR_SYNTAX, "test.ll:2:11");
    assert_int_equal(f->error.line, 2);
    assert_int_equal(f->error.column, 11);
    assert_fails(f, "define i32 @f() { %x = add i32 %x, 1\n ret i32 %x }", PLN_ERROR_RUN,
                 "the IR is not valid: Only PHI nodes");
    assert_fails(f, "define void @f() { call void asm \"no_such_thing\", \"\"()\n ret void }",
                 PLN_ERROR_RUN, "invalid instruction mnemonic");
    assert_int_equal(f->output.size, 0);
    assert_fails(f, "define void @f(i32 %x) { call void asm \"\", \"i\"(i32 %x)\n ret void }",
                 PLN_ERROR_RUN, "constraint 'i'");
    assert_fails(f, "target datalayout = \"E-p:16:16\"", PLN_ERROR_USAGE, "data layout");

    compiled(f, SAMPLE);
    assert_true(is_same(&expected, &f->output));
    pln_buffer_free(&expected);
}

static void warnings_go_to_the_log(void **state)
{
    fixture *f = *state;
    pln_buffer printed = {0};
    pln_sink log = pln_buffer_sink(&printed);
    make_compiler(f, new_builder(f), &(const pln_llvm_config){PLN_LLVM_CONFIG_INIT, .log = &log});
    compiled(f, "declare void @use(ptr)\n define void @f() \"warn-stack-size\"=\"8\" {\n"
                "%big = alloca [99 x i8]\n call void @use(ptr %big)\n ret void }");
    assert_contains(pln_buffer_text(&printed), "warning: ");
    assert_contains(printed.text, "stack frame size");
    forget_pipeline(f);
    pln_buffer_free(&printed);
}

static pln_builder *cut_at(const fixture *f, pln_cut cut, const char *ref)
{
    pln_builder *builder = new_builder(f);
    pln_add_cut(builder, cut, ref);
    return builder;
}

static void a_late_start_needs_mir_of_its_stage(void **state)
{
    fixture *f = *state;
    make_compiler(f, cut_at(f, PLN_STOP_AFTER, "machine-cse"), NULL);
    compiled(f, SAMPLE);
    pln_buffer mir = copy_of(&f->output);

    make_compiler(f, cut_at(f, PLN_START_AFTER, "machine-cse"), ASSEMBLY);
    assert_ok(compile_text(f->compiler, "a.mir", mir.text, &f->output, &f->error), &f->error);
    assert_contains(f->output.bytes, "callq");
    assert_fails(f, SAMPLE, PLN_ERROR_CHECK, "but the input is IR");
    strstr(mir.text, "ADJCALLSTACKDOWN")[0] = 'B';
    assert_int_equal(compile_text(f->compiler, "a.mir", mir.text, &f->output, &f->error),
                     PLN_ERROR_SYNTAX);
    assert_contains(f->error.message, "unknown machine instruction name 'BDJ");
    assert_true(f->error.line > 10);
    strstr(mir.text, "BDJCALLSTACKDOWN")[0] = 'A';

    make_compiler(f, cut_at(f, PLN_START_AFTER, "virtregrewriter"), NULL);
    assert_int_equal(compile_text(f->compiler, "a.mir", mir.text, &f->output, &f->error),
                     PLN_ERROR_CHECK);
    assert_contains(f->error.message, "which this MIR does not have");

    make_compiler(f, new_builder(f), NULL);
    assert_int_equal(compile_text(f->compiler, "a.mir", mir.text, &f->output, &f->error),
                     PLN_ERROR_USAGE);
    pln_buffer_free(&mir);
}

static void add_inliner(pln_builder *builder, void *data)
{
    (void)data;
    pln_add_text(builder, "always-inline");
}

static void a_callback_fills_one_of_opts_points(void **state)
{
    static const char *const calling =
        "define internal i32 @inner() alwaysinline { ret i32 42 }\n"
        "define i32 @outer() { %x = call i32 @inner()\n ret i32 %x }";
    fixture *f = *state;
    pln_llvm_options options = {PLN_LLVM_OPTIONS_INIT, .ir_passes = "lto<O0>"};
    make_compiler(f, pln_llvm_builder_new(f->registry, f->machine, &options), ASSEMBLY);
    assert_contains(compiled(f, calling), "inner");

    pln_builder *builder = pln_llvm_builder_new(f->registry, f->machine, &options);
    pln_extend(builder, "full-link-time-optimization-early", add_inliner, NULL);
    make_compiler(f, builder, ASSEMBLY);
    assert_null(strstr(compiled(f, calling), "inner"));

    builder = pln_llvm_builder_new(f->registry, f->machine, &options);
    pln_extend_with_text(builder, "peephole", "instsimplify");
    assert_no_compiler(f, builder, PLN_ERROR_EDIT, "'peephole' never fires");
}

static void each_failed_allocation_is_an_error_with_no_leak(void **state)
{
    fixture *f = *state;
    allocation_counts counts = {0};
    const pln_allocator allocator = counting_allocator(&counts);
    pln_registry_free(f->registry);
    f->registry = new_registry(&allocator);
    const size_t of_registry = counts.live;
    const pln_llvm_options options = {PLN_LLVM_OPTIONS_INIT, .ir_passes = "dce",
                                      .source = LLVM_VERSION_MAJOR == 15 ? PLN_LLVM_HOOK_TABLES
                                                                         : PLN_LLVM_OWN_LIST};
    for (size_t nth = 1;; nth++) {
        counts.fail_at = counts.calls + nth;
        bool succeeded =
            try_compiler(f, pln_llvm_builder_new(f->registry, f->machine, &options), NULL) &&
            try_compiling(f, SAMPLE) == PLN_OK;
        forget_pipeline(f);
        assert_int_equal(counts.live, of_registry);
        if (counts.calls < counts.fail_at) {
            assert_true(succeeded && nth > 10);
            break;
        }
        assert_false(succeeded);
        assert_int_equal(f->error.status, PLN_ERROR_MEMORY);
    }
    pln_registry_free(f->registry);
    f->registry = NULL;
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        WITH_FIXTURE(the_callers_machine_is_left_as_it_was),
        WITH_FIXTURE(errors_come_back_and_the_compiler_still_works),
        WITH_FIXTURE(warnings_go_to_the_log),
        WITH_FIXTURE(a_late_start_needs_mir_of_its_stage),
        WITH_FIXTURE(a_callback_fills_one_of_opts_points),
        WITH_FIXTURE(each_failed_allocation_is_an_error_with_no_leak),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
