// LLVM builds its code-generation pipeline into a pass manager that only collects.
#include "peers.h"

#include <llvm-c/Core.h>
#include <llvm-c/TargetMachine.h>
#include <llvm/Config/llvm-config.h>
#include <llvm/IR/LegacyPassManager.h>
#include <llvm/Pass.h>
#include <llvm/Support/raw_ostream.h>
#include <llvm/Target/TargetMachine.h>

#include <memory>
#include <vector>

namespace
{

#if LLVM_VERSION_MAJOR >= 18
constexpr auto assembly = llvm::CodeGenFileType::AssemblyFile;
#else
constexpr auto assembly = llvm::CGFT_AssemblyFile;
#endif

struct Collector : llvm::legacy::PassManagerBase {
    std::vector<std::unique_ptr<llvm::Pass>> passes;

    ~Collector() override
    {
        // Later passes point into earlier ones.
        while (!passes.empty())
            passes.pop_back();
    }

    void add(llvm::Pass *pass) override
    {
        passes.emplace_back(pass);
    }
};

const pln_error refused = {PLN_ERROR_RUN, 0, 0, "LLVM cannot build the target's pipeline"};

void *start(const void *input)
{
    LLVMInitializeX86TargetInfo();
    LLVMInitializeX86Target();
    LLVMInitializeX86TargetMC();
    LLVMInitializeX86AsmPrinter();
    const char *triple = static_cast<const char *>(input);
    LLVMTargetRef target = nullptr;
    bench_check(!LLVMGetTargetFromTriple(triple, &target, nullptr), &refused);
    return LLVMCreateTargetMachine(target, triple, "", "", LLVMCodeGenLevelDefault,
                                   LLVMRelocDefault, LLVMCodeModelDefault);
}

void build(void *state)
{
    auto *machine = static_cast<llvm::TargetMachine *>(state);
    llvm::raw_null_ostream discard;
    for (int i = 0; i < BENCH_REPEATS; i++) {
        Collector collector;
        bench_check(!machine->addPassesToEmitFile(collector, discard, nullptr, assembly, false),
                    &refused);
    }
}

void stop(void *state)
{
    LLVMDisposeTargetMachine(static_cast<LLVMTargetMachineRef>(state));
}

} // namespace

const bench_side bench_llvm_build = {start, build, stop};
