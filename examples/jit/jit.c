/* A small JIT: one pipeline compiles many modules, and LLVM's ORC loads the objects. */
#include <passline/llvm.h>

#include <llvm-c/Core.h>
#include <llvm-c/LLJIT.h>
#include <llvm-c/Target.h>

#include <inttypes.h>
#include <stdlib.h>

static pln_error error;

static void check(bool succeeded)
{
    if (!succeeded) {
        fprintf(stderr, "jit: %s\n", error.message);
        exit(1);
    }
}

static void check_orc(LLVMErrorRef fault)
{
    check(!fault || !pln_error_set(&error, PLN_ERROR_RUN, "%s", LLVMGetErrorMessage(fault)));
}

/* A pass of our own. */
static void count_function(LLVMValueRef function, unsigned *count)
{
    (void)function;
    ++*count;
}

PLN_READING_PASS_AS(struct LLVMOpaqueValue, count, count_function(unit, pln_call_context(call)))

static const pln_pass count_pass = {"count", &pln_function, .run = PLN_RUN(count)};

static LLVMTargetMachineRef host_machine(const char *triple)
{
    char *message;
    LLVMTargetRef target;
    if (LLVMGetTargetFromTriple(triple, &target, &message))
        check(!pln_error_set(&error, PLN_ERROR_NAME, "%s", message));
    return LLVMCreateTargetMachine(target, triple, "", "", LLVMCodeGenLevelDefault, LLVMRelocPIC,
                                   LLVMCodeModelDefault);
}

/* int64_t name(int64_t x), which raises x to a fixed power by squaring. */
static LLVMModuleRef power_module(LLVMContextRef context, const char *name, unsigned exponent)
{
    LLVMModuleRef module = LLVMModuleCreateWithNameInContext(name, context);
    LLVMTypeRef word = LLVMInt64TypeInContext(context);
    LLVMValueRef function = LLVMAddFunction(module, name, LLVMFunctionType(word, &word, 1, false));
    LLVMBuilderRef code = LLVMCreateBuilderInContext(context);
    LLVMPositionBuilderAtEnd(code, LLVMAppendBasicBlockInContext(context, function, ""));
    LLVMValueRef result = LLVMConstInt(word, 1, false), square = LLVMGetParam(function, 0);
    for (; exponent > 0; exponent /= 2, square = LLVMBuildMul(code, square, square, ""))
        if (exponent % 2)
            result = LLVMBuildMul(code, result, square, "");
    LLVMBuildRet(code, result);
    LLVMDisposeBuilder(code);
    return module;
}

typedef int64_t power_fn(int64_t x);

static power_fn *compile_power(pln_llvm_compiler *compiler, LLVMOrcLLJITRef jit, unsigned exponent)
{
    char name[32];
    snprintf(name, sizeof name, "power%u", exponent);
    LLVMContextRef context = LLVMContextCreate();
    LLVMModuleRef module = power_module(context, name, exponent);

    pln_llvm_output object = {0};
    check(pln_llvm_compile(compiler, module, &object, &error) == PLN_OK);
    check_orc(LLVMOrcLLJITAddObjectFile(
        jit, LLVMOrcLLJITGetMainJITDylib(jit),
        LLVMCreateMemoryBufferWithMemoryRangeCopy(object.bytes, object.size, name)));
    LLVMContextDispose(context);

    LLVMOrcExecutorAddress address;
    check_orc(LLVMOrcLLJITLookup(jit, &address, name));
    return (power_fn *)(uintptr_t)address; /* NOLINT(performance-no-int-to-ptr) */
}

int main(void)
{
    LLVMOrcLLJITRef jit;
    LLVMInitializeNativeTarget();
    LLVMInitializeNativeAsmPrinter();
    check_orc(LLVMOrcCreateLLJIT(&jit, NULL));
    LLVMTargetMachineRef machine = host_machine(LLVMOrcLLJITGetTripleString(jit));

    pln_registry *registry = pln_registry_new(NULL);
    check(pln_register_llvm(registry, &error) == PLN_OK);
    pln_builder *builder = pln_llvm_builder_new(registry, machine, NULL);
    pln_disable(builder, "machine-sink");
    pln_insert_after(builder, "codegenprepare", &count_pass);
    pln_pipeline *pipeline = pln_llvm_build(builder, &error);
    check(pipeline != NULL);

    unsigned functions = 0;
    const pln_llvm_config config = {PLN_LLVM_CONFIG_INIT, .context = &functions};
    pln_llvm_compiler *compiler = pln_llvm_compiler_new(pipeline, machine, &config, &error);
    check(compiler != NULL);

    for (unsigned exponent = 1; exponent <= 20; exponent++)
        printf("3 to the %u is %" PRId64 "\n", exponent, compile_power(compiler, jit, exponent)(3));
    printf("%u functions, from %zu set of passes\n", functions, pln_llvm_compiler_builds(compiler));

    pln_llvm_compiler_free(compiler);
    pln_pipeline_free(pipeline);
    pln_registry_free(registry);
    LLVMDisposeTargetMachine(machine);
    check_orc(LLVMOrcDisposeLLJIT(jit));
    return 0;
}
