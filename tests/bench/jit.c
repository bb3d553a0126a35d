/* Compiling modules to objects in memory, against LLVMTargetMachineEmitToMemoryBuffer. Neither
   side verifies, and each module has a context of its own. */
#include "bench.h"

#include <passline/llvm.h>

#include <llvm-c/Core.h>
#include <llvm-c/Target.h>

#include <stdlib.h>
#include <string.h>

/* Each has two places for a number: in its name, and in its code. */
static const char *const functions[] = {
    "define i32 @weighted_sum%zu(ptr %%items, i32 %%count) {\n"
    "entry: %%any = icmp sgt i32 %%count, 0\n br i1 %%any, label %%loop, label %%done\n"
    "loop: %%i = phi i32 [0, %%entry], [%%next, %%loop]\n"
    " %%sum = phi i32 [0, %%entry], [%%more, %%loop]\n"
    " %%at = getelementptr i32, ptr %%items, i32 %%i\n %%item = load i32, ptr %%at\n"
    " %%term = mul i32 %%item, %zu\n %%more = add i32 %%sum, %%term\n %%next = add i32 %%i, 1\n"
    " %%again = icmp slt i32 %%next, %%count\n br i1 %%again, label %%loop, label %%done\n"
    "done: %%result = phi i32 [0, %%entry], [%%more, %%loop]\n ret i32 %%result }\n",

    "define i64 @gcd%zu(i64 %%start) {\n"
    "entry: br label %%test\n"
    "test: %%a = phi i64 [%%start, %%entry], [%%b, %%step]\n"
    " %%b = phi i64 [%zu, %%entry], [%%rest, %%step]\n"
    " %%zero = icmp eq i64 %%b, 0\n br i1 %%zero, label %%done, label %%step\n"
    "step: %%rest = urem i64 %%a, %%b\n br label %%test\n"
    "done: ret i64 %%a }\n",

    "define i32 @clamp%zu(i32 %%x, ptr %%overflows) {\n"
    "entry: %%low = icmp slt i32 %%x, 0\n br i1 %%low, label %%done, label %%check\n"
    "check: %%high = icmp sgt i32 %%x, %zu\n br i1 %%high, label %%count, label %%done\n"
    "count: %%old = load i32, ptr %%overflows\n %%new = add i32 %%old, 1\n"
    " store i32 %%new, ptr %%overflows\n br label %%done\n"
    "done: %%result = phi i32 [0, %%entry], [%%x, %%check], [-1, %%count]\n ret i32 %%result }\n",

    "define ptr @find%zu(ptr %%first) {\n"
    "entry: br label %%test\n"
    "test: %%node = phi ptr [%%first, %%entry], [%%next, %%advance]\n"
    " %%end = icmp eq ptr %%node, null\n br i1 %%end, label %%done, label %%look\n"
    "look: %%field = getelementptr i64, ptr %%node, i32 1\n %%key = load i64, ptr %%field\n"
    " %%found = icmp eq i64 %%key, %zu\n br i1 %%found, label %%done, label %%advance\n"
    "advance: %%next = load ptr, ptr %%node\n br label %%test\n"
    "done: ret ptr %%node }\n",

    "define double @kink%zu(double %%x, double %%y) {\n"
    "entry: %%below = fcmp olt double %%x, %%y\n br i1 %%below, label %%curve, label %%line\n"
    "curve: %%square = fmul double %%x, %%x\n %%up = fadd double %%square, %%y\n ret double %%up\n"
    "line: %%down = fdiv double %%x, %zu.0\n ret double %%down }\n",

    "define i64 @guarded_call%zu(ptr %%slow_path, i64 %%value) {\n"
    "entry: %%tag = and i64 %%value, 7\n %%small = icmp eq i64 %%tag, 0\n"
    " br i1 %%small, label %%fast, label %%slow\n"
    "fast: %%sum = add i64 %%value, %zu\n ret i64 %%sum\n"
    "slow: %%boxed = call i64 %%slow_path(i64 %%value)\n %%result = or i64 %%boxed, 1\n"
    " ret i64 %%result }\n",
};

typedef struct workload {
    LLVMCodeGenOptLevel level;
    size_t modules, functions_each;
    bool counts_set_up; /* each round also builds the pipeline and the compiler */
} workload;

typedef struct jit {
    workload load;
    LLVMTargetMachineRef machine;
    pln_registry *registry;
    pln_pipeline *pipeline;
    pln_llvm_compiler *compiler;
    pln_llvm_input **inputs;
} jit;

static void free_modules(jit *self)
{
    for (size_t i = 0; i < self->load.modules && self->inputs[i]; i++) {
        LLVMContextRef context = LLVMGetModuleContext(pln_llvm_input_module(self->inputs[i]));
        pln_llvm_input_free(self->inputs[i]);
        LLVMContextDispose(context);
    }
}

static LLVMTargetMachineRef own_machine(const char *triple, void *self, pln_error *error)
{
    (void)triple;
    (void)error;
    return ((jit *)self)->machine;
}

static void make_modules(void *state)
{
    jit *self = state;
    free_modules(self);
    for (size_t i = 0; i < self->load.modules; i++) {
        pln_buffer text = {0};
        pln_sink sink = pln_buffer_sink(&text);
        for (size_t n = i * self->load.functions_each; n < (i + 1) * self->load.functions_each; n++)
            pln_printf(&sink, functions[n % PLN_COUNT(functions)], n, 3 + 2 * n);
        pln_error error;
        self->inputs[i] = pln_llvm_read(
            LLVMContextCreate(),
            &(const pln_llvm_reading){PLN_LLVM_READING_INIT, "module", text.text, text.size,
                                      .machine_for = own_machine, .data = self},
            &error);
        bench_check(self->inputs[i] != NULL, &error);
        pln_buffer_free(&text);
    }
}

static void *start_peer(const void *input)
{
    static const pln_error no_target = {.message = "LLVM has no target for this computer"};
    jit *self = bench_zeroed(1, sizeof *self);
    self->load = *(const workload *)input;
    self->inputs = bench_zeroed(self->load.modules, sizeof *self->inputs);
    char *triple = LLVMGetDefaultTargetTriple();
    LLVMTargetRef target = NULL;
    bench_check(!LLVMInitializeNativeTarget() && !LLVMInitializeNativeAsmPrinter() &&
                    !LLVMGetTargetFromTriple(triple, &target, NULL),
                &no_target);
    self->machine = LLVMCreateTargetMachine(target, triple, "", "", self->load.level, LLVMRelocPIC,
                                            LLVMCodeModelDefault);
    LLVMDisposeMessage(triple);
    return self;
}

static LLVMMemoryBufferRef emit_with_peer(jit *self, size_t index)
{
    static const pln_error failed = {.message = "LLVM cannot write an object"};
    char *message;
    LLVMMemoryBufferRef object = NULL;
    bench_check(!LLVMTargetMachineEmitToMemoryBuffer(self->machine,
                                                     pln_llvm_input_module(self->inputs[index]),
                                                     LLVMObjectFile, &message, &object),
                &failed);
    return object;
}

static void run_peer(void *state)
{
    jit *self = state;
    for (size_t i = 0; i < self->load.modules; i++)
        LLVMDisposeMemoryBuffer(emit_with_peer(self, i));
}

static void free_compiler(jit *self)
{
    pln_llvm_compiler_free(self->compiler);
    pln_pipeline_free(self->pipeline);
}

static void make_compiler(jit *self)
{
    pln_error error;
    const pln_codegen_options codegen = {PLN_CODEGEN_OPTIONS_INIT, .disable_verify = true};
    const pln_llvm_options options = {PLN_LLVM_OPTIONS_INIT, &codegen};
    free_compiler(self);
    self->pipeline =
        pln_llvm_build(pln_llvm_builder_new(self->registry, self->machine, &options), &error);
    bench_check(self->pipeline != NULL, &error);
    self->compiler = pln_llvm_compiler_new(self->pipeline, self->machine, NULL, &error);
    bench_check(self->compiler != NULL, &error);
}

static pln_llvm_output emit(jit *self, size_t index)
{
    pln_error error;
    pln_llvm_output output = {0};
    bench_check(pln_llvm_compile_input(self->compiler, self->inputs[index], &output, &error) ==
                    PLN_OK,
                &error);
    return output;
}

static void run_ours(void *state)
{
    jit *self = state;
    if (self->load.counts_set_up)
        make_compiler(self);
    for (size_t i = 0; i < self->load.modules; i++)
        emit(self, i);
}

static void stop(void *state)
{
    jit *self = state;
    free_modules(self);
    free_compiler(self);
    pln_registry_free(self->registry);
    LLVMDisposeTargetMachine(self->machine);
    free(self->inputs);
    free(self);
}

static void check_same_bytes(jit *self)
{
    static const pln_error differ = {.message = "the two sides give different objects"};
    jit *peer = start_peer(&self->load);
    make_modules(self);
    make_modules(peer);
    for (size_t i = 0; i < self->load.modules; i++) {
        pln_llvm_output ours = emit(self, i);
        LLVMMemoryBufferRef theirs = emit_with_peer(peer, i);
        bench_check(ours.size == LLVMGetBufferSize(theirs) &&
                        memcmp(ours.bytes, LLVMGetBufferStart(theirs), ours.size) == 0,
                    &differ);
        LLVMDisposeMemoryBuffer(theirs);
    }
    stop(peer);
}

static void *start_ours(const void *input)
{
    pln_error error;
    jit *self = start_peer(input);
    self->registry = bench_registry();
    bench_check(pln_register_llvm(self->registry, &error) == PLN_OK, &error);
    make_compiler(self);
    check_same_bytes(self);
    return self;
}

static const bench_side ours = {start_ours, run_ours, stop, .prepare = make_modules};
static const bench_side peer = {start_peer, run_peer, stop, .prepare = make_modules};

#define JIT_ROW(name, level, modules, ...)                                                         \
    {                                                                                              \
        name, &ours, &peer, modules, &(const workload)                                             \
        {                                                                                          \
            level, modules, __VA_ARGS__                                                            \
        }                                                                                          \
    }

const bench_row bench_jit_rows[] = {
    JIT_ROW("jit-O0", LLVMCodeGenLevelNone, 24, 1),
    JIT_ROW("jit-O2", LLVMCodeGenLevelDefault, 12, 1),
    JIT_ROW("jit-O0-ten", LLVMCodeGenLevelNone, 6, 10),
    JIT_ROW("jit-O2-ten", LLVMCodeGenLevelDefault, 3, 10),
    JIT_ROW("large", LLVMCodeGenLevelDefault, 1, 600, .counts_set_up = true),
    {0},
};
