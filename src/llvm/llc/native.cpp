// A target machine with llc's defaults. LLVM offers those only through its own flags.
#include "llc.h"

#include <llvm/CodeGen/CommandFlags.h>
#include <llvm/IR/Module.h>
#include <llvm/MC/MCSubtargetInfo.h>
#include <llvm/MC/TargetRegistry.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/TargetSelect.h>
#include <llvm/Target/TargetMachine.h>

#include <llvm-c/Core.h>

using namespace llvm;

namespace
{

TargetMachine &machine_of(LLVMTargetMachineRef machine)
{
    return *reinterpret_cast<TargetMachine *>(machine);
}

std::string chosen_triple(const command &self, const char *of_input)
{
    if (self.codegen.triple && *self.codegen.triple)
        return Triple::normalize(self.codegen.triple);
    if (*of_input)
        return of_input;
    const std::unique_ptr<char, void (*)(char *)> own(LLVMGetDefaultTargetTriple(),
                                                      LLVMDisposeMessage);
    return own.get();
}

// Later versions take a Triple where earlier ones take its text.
auto as_argument(const Triple &triple)
{
#if LLVM_VERSION_MAJOR >= 21
    return triple;
#else
    return triple.str();
#endif
}

// LLVM would only warn, and compile for some other processor.
pln_status check_processor(const Target &target, const Triple &triple, pln_error *error)
{
    const std::string cpu = codegen::getCPUStr();
    const std::unique_ptr<MCSubtargetInfo> info(
        target.createMCSubtargetInfo(as_argument(triple), cpu == "help" ? cpu : "", ""));
    if (!cpu.empty() && !info->isCPUStringValid(cpu))
        return pln_error_set(error, PLN_ERROR_USAGE,
                             "-mcpu: '%s' is no processor of %s; -mcpu=help lists them",
                             cpu.c_str(), target.getName());
    for (const std::string &feature : codegen::getMAttrs()) {
        const FeatureBitset before = info->getFeatureBits();
        if (!feature.empty() && info->ToggleFeature(StringRef(feature).lower()) == before)
            return pln_error_set(error, PLN_ERROR_USAGE,
                                 "-mattr: '%s' is no feature of %s; -mcpu=help lists them",
                                 feature.c_str(), target.getName());
    }
    return PLN_OK;
}

} // namespace

pln_status start_llvm(const pln_settings *flags, pln_error *error)
{
    InitializeAllTargets();
    InitializeAllTargetMCs();
    InitializeAllAsmPrinters();
    InitializeAllAsmParsers();
    const codegen::RegisterCodeGenFlags registered;

    std::vector<std::string> words = {"LLVM"};
    for (const pln_setting *given = flags->first; given; given = given->next)
        words.push_back(std::string("-") + given->flag->name + "=" + given->value);
    std::vector<const char *> arguments(words.size());
    transform(words, arguments.begin(), [](const std::string &word) { return word.c_str(); });
    std::string faults;
    raw_string_ostream stream(faults);
    if (cl::ParseCommandLineOptions(static_cast<int>(arguments.size()), arguments.data(), "",
                                    &stream))
        return PLN_OK;
    return pln_error_set(error, PLN_ERROR_USAGE, "LLVM refuses a flag about the machine%s%s",
                         faults.empty() ? "" : ": ", StringRef(faults).rtrim().str().c_str());
}

LLVMTargetMachineRef new_machine(const command *self, const char *of_input, pln_error *error)
{
    Triple triple(chosen_triple(*self, of_input));
    std::string fault;
    const Target *found = TargetRegistry::lookupTarget(codegen::getMArch(), triple, fault);
    if (!found) {
        pln_error_set(error, PLN_ERROR_NAME, "LLVM has no target for '%s': %s",
                      triple.str().c_str(), StringRef(fault).rtrim().str().c_str());
        return nullptr;
    }
    if (check_processor(*found, triple, error) != PLN_OK)
        return nullptr;
    TargetOptions options = codegen::InitTargetOptionsFromCodeGenFlags(triple);
    options.MCOptions.AsmVerbose = self->asm_verbose != PLN_NO;
    options.MCOptions.PreserveAsmComments = true;
    options.MCOptions.MCUseDwarfDirectory = MCTargetOptions::DefaultDwarfDirectory;
#if LLVM_VERSION_MAJOR >= 20
    options.VerifyArgABICompliance = false;
#endif
    const int level = self->codegen.level ? self->codegen.level - PLN_O0 : 2;
    using Level = decltype(std::declval<TargetMachine>().getOptLevel());
    return reinterpret_cast<LLVMTargetMachineRef>(
        found->createTargetMachine(as_argument(triple), codegen::getCPUStr(),
                                   codegen::getFeaturesStr(), options, {}, {}, Level(level)));
}

void apply_flags(const command *self, LLVMTargetMachineRef machine, LLVMModuleRef module)
{
    if (self->codegen.triple)
        unwrap(module)->setTargetTriple(as_argument(machine_of(machine).getTargetTriple()));
    codegen::setFunctionAttributes(codegen::getCPUStr(), codegen::getFeaturesStr(),
                                   *unwrap(module));
}

bool is_for_windows(LLVMTargetMachineRef machine)
{
    return machine_of(machine).getTargetTriple().isOSWindows();
}
