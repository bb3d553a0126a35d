// Prints the passes that LLVM 15 schedules for llc's flags, a name a line. It shares no code with
// Passline, so that it can serve as a reference.
#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSwitch.h>
#include <llvm/CodeGen/CommandFlags.h>
#include <llvm/IR/LegacyPassManager.h>
#include <llvm/InitializePasses.h>
#include <llvm/MC/TargetRegistry.h>
#include <llvm/Pass.h>
#include <llvm/PassInfo.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/TargetSelect.h>
#include <llvm/Target/TargetMachine.h>

namespace
{

// For the passes that LLVM 15 registers under a wrong name or none; "" for the others.
std::string name_from_title(llvm::StringRef title, const std::string &architecture)
{
    if (title.endswith("Assembly Printer"))
        return architecture + "-asm-printer";
    if (title.endswith("Instruction Selection"))
        return architecture + "-isel";
    if (title.endswith("Indirect Thunks"))
        return architecture + "-indirect-thunks";
    return llvm::StringSwitch<const char *>(title)
        .StartsWith("Free Machine", "free-machine-function")
        .StartsWith("MIR Printing", "mir-printer")
        .StartsWith("PBQP", "regallocpbqp")
        .StartsWith("Print Garbage", "gc-info-printer")
        .StartsWith("ResetMachine", "reset-machine-function")
        .StartsWith("Local Dynamic TLS", "x86-cleanup-local-dynamic-tls")
        .StartsWith("X86 Atom pad", "x86-pad-short-functions")
        .StartsWith("X86 Discriminate", "x86-discriminate-memops")
        .StartsWith("X86 DynAlloca", "x86-dyn-alloca-expander")
        .StartsWith("X86 Indirect Branch", "x86-indirect-branch-tracking")
        .StartsWith("X86 Insert Cache", "x86-insert-prefetch")
        .StartsWith("X86 PIC", "x86-global-base-reg")
        .StartsWith("X86 insert wait", "x86-insert-x87-wait")
        .StartsWith("X86 vzeroupper", "x86-issue-vzero-upper")
        .Default("");
}

class Lister : public llvm::legacy::PassManagerBase
{
public:
    explicit Lister(const llvm::Triple &triple)
        : architecture(llvm::Triple::getArchTypePrefix(triple.getArch()))
    {
    }

    void add(llvm::Pass *pass) override
    {
        passes.emplace_back(pass);
        std::string name = name_from_title(pass->getPassName(), architecture);
        const llvm::PassInfo *info = llvm::Pass::lookupPassInfo(pass->getPassID());
        if (name.empty())
            name = (info ? info->getPassArgument() : pass->getPassName()).str();
        // These two hold state, and are no steps.
        if (name != "targetpassconfig" && name != "machinemoduleinfo")
            names.push_back(name);
    }

    std::vector<std::string> names;

private:
    std::string architecture;
    std::vector<llvm::Pass *> passes; // never freed: LLVM's passes point at one another
};

} // namespace

int main(int argc, char **argv)
{
    namespace cl = llvm::cl;
    const llvm::codegen::RegisterCodeGenFlags shared_flags;
    cl::opt<std::string> triple_flag("mtriple", cl::init("x86_64-linux-gnu"));
    cl::opt<int> level_flag("O", cl::Prefix, cl::init(2));
    cl::opt<bool> no_verify_flag("disable-verify");

    llvm::InitializeAllTargets();
    llvm::InitializeAllTargetMCs();
    llvm::InitializeAllAsmPrinters();
    llvm::initializeCore(*llvm::PassRegistry::getPassRegistry());
    cl::ParseCommandLineOptions(argc, argv);

    const llvm::Triple triple(llvm::Triple::normalize(triple_flag));
    std::string problem;
    const llvm::Target *target = llvm::TargetRegistry::lookupTarget(triple.str(), problem);
    if (!target) {
        llvm::errs() << problem << "\n";
        return 1;
    }
    const std::unique_ptr<llvm::TargetMachine> machine(target->createTargetMachine(
        triple.str(), "", "", llvm::codegen::InitTargetOptionsFromCodeGenFlags(triple),
        llvm::codegen::getExplicitRelocModel(), llvm::codegen::getExplicitCodeModel(),
        static_cast<llvm::CodeGenOpt::Level>(level_flag.getValue())));

    static Lister lister(triple);
    static llvm::raw_null_ostream nowhere;
    if (machine->addPassesToEmitFile(lister, nowhere, nullptr, llvm::CGFT_AssemblyFile,
                                     no_verify_flag))
        return 1;
    llvm::outs() << llvm::join(lister.names, "\n") << "\n";
    return 0;
}
