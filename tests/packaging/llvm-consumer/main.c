/* A user's program on the LLVM layer. It prints the assembly of one function. */
#include <passline/llvm.h>
#include <passline/registry.h>

#include <llvm-c/Core.h>

static LLVMTargetMachineRef new_machine(void)
{
    LLVMInitializeX86TargetInfo();
    LLVMInitializeX86Target();
    LLVMInitializeX86TargetMC();
    LLVMInitializeX86AsmPrinter();
    return LLVMCreateTargetMachine(LLVMGetTargetFromName("x86-64"), "x86_64-linux-gnu", "", "",
                                   LLVMCodeGenLevelDefault, LLVMRelocDefault, LLVMCodeModelDefault);
}

static bool print_assembly(const pln_pipeline *pipeline, LLVMTargetMachineRef machine,
                           pln_error *error)
{
    static const char ir[] = "define i32 @answer() { ret i32 42 }";
    pln_llvm_reading reading = {PLN_LLVM_READING_INIT, .path = "answer.ll", .text = ir,
                                .text_size = sizeof ir - 1};
    pln_llvm_config config = {PLN_LLVM_CONFIG_INIT, .file_type = PLN_LLVM_ASSEMBLY};
    pln_llvm_output output = {0};
    LLVMContextRef context = LLVMContextCreate();
    pln_llvm_input *input = pln_llvm_read(context, &reading, error);
    pln_llvm_compiler *compiler =
        input ? pln_llvm_compiler_new(pipeline, machine, &config, error) : NULL;
    bool ok = compiler && pln_llvm_compile_input(compiler, input, &output, error) == PLN_OK;
    if (ok)
        puts(output.bytes);
    pln_llvm_compiler_free(compiler);
    pln_llvm_input_free(input);
    LLVMContextDispose(context);
    return ok;
}

int main(void)
{
    pln_error error;
    LLVMTargetMachineRef machine = new_machine();
    pln_registry *registry = pln_registry_new(NULL);
    pln_pipeline *pipeline = NULL;
    if (pln_register_llvm(registry, &error) == PLN_OK)
        pipeline = pln_llvm_build(pln_llvm_builder_new(registry, machine, NULL), &error);
    bool ok = pipeline && print_assembly(pipeline, machine, &error);
    if (!ok)
        fprintf(stderr, "%s\n", error.message);
    pln_pipeline_free(pipeline);
    pln_registry_free(registry);
    LLVMDisposeTargetMachine(machine);
    return !ok;
}
