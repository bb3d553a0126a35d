/* What the unit tests of passline::llvm share. */
#ifndef TESTS_LLVM_SUPPORT_H
#define TESTS_LLVM_SUPPORT_H

#include "support/test.h"

#include <passline/llvm.h>

#include <llvm-c/Core.h>
#include <llvm-c/Target.h>
#include <llvm/Config/llvm-config.h>

#define X86 "x86_64-unknown-linux-gnu"

/* Its two arms end alike, and it has a loop, so that most edits show in the output. */
#define SAMPLE                                                                                     \
    "declare void @use(i32)\n"                                                                     \
    "define i32 @sample(ptr %p, i32 %n) {\n"                                                       \
    "entry: br label %loop\n"                                                                      \
    "loop: %i = phi i32 [0, %entry], [%next, %loop]\n"                                             \
    " %at = getelementptr i32, ptr %p, i32 %i\n store volatile i32 %n, ptr %at\n"                  \
    " %next = add i32 %i, 3\n %again = icmp slt i32 %next, %n\n"                                   \
    " br i1 %again, label %loop, label %choose\n"                                                  \
    "choose: %big = icmp sgt i32 %n, 99\n br i1 %big, label %left, label %right\n"                 \
    "left: call void @use(i32 1)\n call void @use(i32 7)\n call void @use(i32 8)\n ret i32 0\n"    \
    "right: call void @use(i32 2)\n call void @use(i32 7)\n call void @use(i32 8)\n ret i32 0 }\n"

static inline pln_registry *new_registry(const pln_allocator *allocator)
{
    pln_error error;
    LLVMInitializeAllTargetInfos();
    LLVMInitializeAllTargets();
    LLVMInitializeAllTargetMCs();
    LLVMInitializeAllAsmPrinters();
    LLVMInitializeAllAsmParsers();
    pln_registry *registry = pln_registry_new(allocator);
    assert_ok(pln_register_llvm(registry, &error), &error);
    return registry;
}

static inline LLVMTargetMachineRef
new_relocating_machine(const char *triple, LLVMCodeGenOptLevel level, LLVMRelocMode relocation)
{
    LLVMTargetRef target;
    assert_false(LLVMGetTargetFromTriple(triple, &target, NULL));
    return LLVMCreateTargetMachine(target, triple, "", "", level, relocation, LLVMCodeModelDefault);
}

static inline LLVMTargetMachineRef new_machine(const char *triple, LLVMCodeGenOptLevel level)
{
    return new_relocating_machine(triple, level, LLVMRelocDefault);
}

/* The state of a CMocka test: a registry and an x86-64 machine at -O2, and what is made of them. */
typedef struct fixture {
    pln_registry *registry;
    LLVMTargetMachineRef machine;
    pln_pipeline *pipeline;
    pln_llvm_compiler *compiler;
    pln_llvm_output output;
    pln_error error;
} fixture;

static inline int set_up(void **state)
{
    fixture *f = *state = calloc(1, sizeof *f);
    f->registry = new_registry(NULL);
    f->machine = new_machine(X86, LLVMCodeGenLevelDefault);
    return 0;
}

static inline void forget_pipeline(fixture *f)
{
    pln_llvm_compiler_free(f->compiler);
    pln_pipeline_free(f->pipeline);
    f->compiler = NULL;
    f->pipeline = NULL;
}

static inline void use_machine(fixture *f, LLVMTargetMachineRef machine)
{
    forget_pipeline(f);
    LLVMDisposeTargetMachine(f->machine);
    f->machine = machine;
}

static inline int tear_down(void **state)
{
    fixture *f = *state;
    forget_pipeline(f);
    LLVMDisposeTargetMachine(f->machine);
    pln_registry_free(f->registry);
    free(f);
    return 0;
}

static inline pln_builder *new_builder(const fixture *f)
{
    return pln_llvm_builder_new(f->registry, f->machine, NULL);
}

/* Builds the fixture's pipeline and compiler, and returns whether both succeeded. */
static inline bool try_compiler(fixture *f, pln_builder *builder, const pln_llvm_config *config)
{
    forget_pipeline(f);
    f->pipeline = pln_llvm_build(builder, &f->error);
    if (f->pipeline)
        f->compiler = pln_llvm_compiler_new(f->pipeline, f->machine, config, &f->error);
    return f->compiler != NULL;
}

static inline void make_compiler(fixture *f, pln_builder *builder, const pln_llvm_config *config)
{
    if (!try_compiler(f, builder, config))
        fail_msg("%s", f->error.message);
}

static inline void assert_no_compiler(fixture *f, pln_builder *builder, pln_status status,
                                      const char *part)
{
    assert_false(try_compiler(f, builder, NULL));
    assert_contains(f->error.message, part);
    assert_int_equal(f->error.status, status);
}

/* In a context of its own, which is gone when it returns. It asserts nothing, so any thread may
   call it. */
static inline pln_status compile_text(pln_llvm_compiler *compiler, const char *name,
                                      const char *text, pln_llvm_output *output, pln_error *error)
{
    LLVMContextRef context = LLVMContextCreate();
    pln_llvm_input *input = pln_llvm_read(
        context, &(const pln_llvm_reading){PLN_LLVM_READING_INIT, name, text, strlen(text)}, error);
    pln_status status =
        input ? pln_llvm_compile_input(compiler, input, output, error) : error->status;
    pln_llvm_input_free(input);
    LLVMContextDispose(context);
    return status;
}

static inline pln_status try_compiling(fixture *f, const char *text)
{
    return compile_text(f->compiler, "test.ll", text, &f->output, &f->error);
}

static inline const char *compiled(fixture *f, const char *text)
{
    assert_ok(try_compiling(f, text), &f->error);
    return f->output.bytes;
}

static inline pln_buffer copy_of(const pln_llvm_output *output)
{
    pln_buffer copy = {0};
    pln_sink sink = pln_buffer_sink(&copy);
    pln_write(&sink, output->bytes, output->size);
    return copy;
}

static inline bool is_same(const pln_buffer *expected, const pln_llvm_output *output)
{
    return expected->size == output->size &&
           memcmp(pln_buffer_text(expected), output->bytes, output->size) == 0;
}

#define ASSEMBLY (&(const pln_llvm_config){PLN_LLVM_CONFIG_INIT, PLN_LLVM_ASSEMBLY})

#endif
