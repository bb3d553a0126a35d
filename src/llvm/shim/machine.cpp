// Copies of target machines, and the facts that pipelines read from them.
#include "common.h"

#include <llvm/MC/TargetRegistry.h>
#include <llvm/Support/MemoryBuffer.h>

using namespace llvm;
using namespace pln_shim;

namespace
{

// Each is in the order of its pln_ enumeration, after the values that mean "unset".
constexpr ExceptionHandling exception_models[] = {
    ExceptionHandling::DwarfCFI, ExceptionHandling::SjLj, ExceptionHandling::ARM,
    ExceptionHandling::WinEH,    ExceptionHandling::Wasm, ExceptionHandling::AIX};
constexpr Reloc::Model relocation_models[] = {Reloc::Static, Reloc::PIC_, Reloc::DynamicNoPIC,
                                              Reloc::ROPI,   Reloc::RWPI, Reloc::ROPI_RWPI};
constexpr CodeModel::Model code_models[] = {CodeModel::Tiny, CodeModel::Small, CodeModel::Kernel,
                                            CodeModel::Medium, CodeModel::Large};
constexpr GlobalISelAbortMode abort_modes[] = {GlobalISelAbortMode::Disable,
                                               GlobalISelAbortMode::Enable,
                                               GlobalISelAbortMode::DisableWithDiag};

pln_status set_block_sections(TargetOptions &to, StringRef mode, pln_error *error)
{
    if (mode == "all") {
        to.BBSections = BasicBlockSection::All;
    } else if (mode == "none") {
        to.BBSections = BasicBlockSection::None;
    } else if (mode == "labels") {
#if LLVM_VERSION_MAJOR >= 20
        return fail(error, PLN_ERROR_USAGE, "-basic-block-sections=labels is gone from this LLVM");
#else
        to.BBSections = BasicBlockSection::Labels;
#endif
    } else {
        auto list = MemoryBuffer::getFile(mode);
        if (!list)
            return fail(error, PLN_ERROR_IO,
                        "-basic-block-sections: cannot read '" + mode +
                            "': " + list.getError().message());
        to.BBSections = BasicBlockSection::List;
        to.BBSectionsFuncListBuf = std::move(*list);
    }
    return PLN_OK;
}

pln_status override_options(TargetOptions &to, const pln_codegen_options &options, pln_error *error)
{
    if (options.exception_model >= PLN_EH_DWARF)
        to.ExceptionModel = exception_models[options.exception_model - PLN_EH_DWARF];
    if (options.emulated_tls)
        to.EmulatedTLS = options.emulated_tls == PLN_YES;
    if (options.enable_ipra)
        to.EnableIPRA = options.enable_ipra == PLN_YES;
    if (options.split_machine_functions || options.enable_split_machine_functions)
        to.EnableMachineFunctionSplitter = true;
#if LLVM_VERSION_MAJOR == 15
    if (options.emulated_tls)
        to.ExplicitEmulatedTLS = true;
    if (options.lower_global_dtors_via_cxa_atexit)
        to.LowerGlobalDtorsViaCxaAtExit = options.lower_global_dtors_via_cxa_atexit == PLN_YES;
#else
    if (options.lower_global_dtors_via_cxa_atexit == PLN_NO)
        return fail(error, PLN_ERROR_USAGE,
                    "-lower-global-dtors-via-cxa-atexit=false is gone from this LLVM");
#endif
    if (!options.basic_block_sections)
        return PLN_OK;
    return set_block_sections(to, options.basic_block_sections, error);
}

// A target's constructor sets these for itself, so they are overridden afterwards.
void override_selection(TargetMachine &copy, const pln_codegen_options &options)
{
    if (options.global_isel || options.fast_isel == PLN_YES)
        copy.setGlobalISel(options.global_isel == PLN_YES && options.fast_isel != PLN_YES);
    if (options.global_isel_abort)
        copy.setGlobalISelAbort(abort_modes[options.global_isel_abort - PLN_ISEL_FALL_BACK]);
    if (options.enable_machine_outliner == PLN_OUTLINE_NEVER)
        copy.setMachineOutliner(false);
}

pln_object_format object_format(const Triple &triple)
{
    switch (triple.getObjectFormat()) {
    case Triple::ELF:
        return PLN_ELF;
    case Triple::MachO:
        return PLN_MACHO;
    case Triple::COFF:
        return PLN_COFF;
    case Triple::XCOFF:
        return PLN_XCOFF;
    default:
        return PLN_OTHER_FORMAT;
    }
}

} // namespace

void pln_shim::copy_data_threshold([[maybe_unused]] const TargetMachine &from,
                                   [[maybe_unused]] TargetMachine &to)
{
#if LLVM_VERSION_MAJOR >= 19
    struct Reader : TargetMachine {
        static uint64_t read(const TargetMachine &machine)
        {
            return machine.*&Reader::LargeDataThreshold;
        }
    };
    to.setLargeDataThreshold(Reader::read(from));
#endif
}

LLVMTargetMachineRef pln_shim_copy_machine(LLVMTargetMachineRef machine,
                                           const pln_codegen_options *options, pln_error *error)
{
    const TargetMachine &original = machine_of(machine);
    TargetOptions settings = original.Options;
    if (override_options(settings, *options, error) != PLN_OK)
        return nullptr;
    const Level level = options->level ? llvm_level(options->level) : original.getOptLevel();
    const CodeModel::Model code_model = options->code_model
                                            ? code_models[options->code_model - PLN_CODE_TINY]
                                            : original.getCodeModel();
    // Targets choose their selector by these two, so the original's choice holds only for its own.
    const bool chooses_anew =
        level != original.getOptLevel() || code_model != original.getCodeModel();
    if (chooses_anew && original.getOptLevel() == llvm_level(PLN_O0)) {
        settings.EnableFastISel = settings.EnableGlobalISel = false;
        settings.GlobalISelAbort = GlobalISelAbortMode::Enable;
    }
#if LLVM_VERSION_MAJOR >= 21
    const Triple &triple = original.getTargetTriple();
#else
    const std::string &triple = original.getTargetTriple().str();
#endif
    TargetMachine *copy = original.getTarget().createTargetMachine(
        triple, original.getTargetCPU(), original.getTargetFeatureString(), settings,
        options->relocation_model ? relocation_models[options->relocation_model - PLN_RELOC_STATIC]
                                  : original.getRelocationModel(),
        code_model, level);
    if (!chooses_anew) {
        copy->setGlobalISel(settings.EnableGlobalISel);
        copy->setGlobalISelAbort(settings.GlobalISelAbort);
    }
    copy->setPGOOption(original.getPGOOption());
    copy_data_threshold(original, *copy);
    override_selection(*copy, *options);
    return handle_of(copy);
}

pln_shim_facts pln_shim_machine_facts(LLVMTargetMachineRef handle)
{
    const TargetMachine &machine = machine_of(handle);
    const Triple &triple = machine.getTargetTriple();
    const StringRef family = Triple::getArchTypePrefix(triple.getArch());
    pln_shim_facts facts = {};
    copy_text(facts.triple, triple.str());
    copy_text(facts.arch, family.empty() ? machine.getTarget().getName() : family);
    facts.level = static_cast<pln_level>(PLN_O0 + static_cast<int>(machine.getOptLevel()));
    facts.object_format = object_format(triple);
    facts.relocation_model = static_cast<pln_relocation>(
        PLN_RELOC_STATIC +
        (find(relocation_models, machine.getRelocationModel()) - std::begin(relocation_models)));
    facts.emulated_tls = machine.useEmulatedTLS();
#if LLVM_VERSION_MAJOR == 15
    facts.keeps_global_dtors = !machine.Options.LowerGlobalDtorsViaCxaAtExit;
#endif
    facts.global_isel = machine.Options.EnableGlobalISel;
    facts.ipra = machine.Options.EnableIPRA;
    return facts;
}
