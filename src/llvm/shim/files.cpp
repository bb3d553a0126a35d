// Reads IR, bitcode and MIR, and writes results.
#include "engine.h"

#include <llvm/AsmParser/LLParser.h>
#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/CodeGen/MIRParser/MIRParser.h>
#include <llvm/IR/AutoUpgrade.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/Verifier.h>
#include <llvm/IRReader/IRReader.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/SourceMgr.h>
#include <llvm/Target/TargetLoweringObjectFile.h>

using namespace llvm;
using namespace pln_shim;

struct pln_llvm_input {
    std::unique_ptr<Module> module;
    std::unique_ptr<MIRParser> mir;
    bool is_mir;
};

namespace
{

#if LLVM_VERSION_MAJOR >= 16
using Layout = std::optional<std::string>;
#else
using Layout = Optional<std::string>;
#endif

ErrorOr<std::unique_ptr<MemoryBuffer>> load(const pln_llvm_reading &reading, StringRef name)
{
    auto whole = reading.text
                     ? MemoryBuffer::getMemBufferCopy({reading.text, reading.text_size}, name)
                     : MemoryBuffer::getFileOrSTDIN(name);
    if (!whole)
        return whole;
    StringRef text = (*whole)->getBuffer();
    if (!text.consume_front("\xEF\xBB\xBF"))
        return whole;
    return MemoryBuffer::getMemBufferCopy(text, (*whole)->getBufferIdentifier());
}

void report(const SMDiagnostic &diagnostic, pln_error *error)
{
    std::string message;
    raw_string_ostream stream(message);
    diagnostic.print(nullptr, stream, false, false);
    fail(error, PLN_ERROR_SYNTAX, message);
    if (error && diagnostic.getLineNo() > 0) {
        error->line = diagnostic.getLineNo();
        error->column = diagnostic.getColumnNo() + 1;
    }
}

// parseIR ends the process on invalid IR that carries debug info, as it verifies it on the way.
std::unique_ptr<Module> parse_text(const MemoryBuffer &text, SMDiagnostic &diagnostic,
                                   LLVMContext &context, DataLayoutCallbackTy layout)
{
    const StringRef name = text.getBufferIdentifier();
    auto module = std::make_unique<Module>(name, context);
    SourceMgr sources;
    sources.AddNewSourceBuffer(MemoryBuffer::getMemBuffer(text.getMemBufferRef()), SMLoc());
    if (LLParser(text.getBuffer(), sources, diagnostic, module.get(), nullptr, context)
            .Run(false, layout))
        return nullptr;
    std::string faults;
    raw_string_ostream stream(faults);
    bool needs_upgrade = true;
    if (getDebugMetadataVersionFromModule(*module) == DEBUG_METADATA_VERSION &&
        verifyModule(*module, &stream, &needs_upgrade)) {
        diagnostic = SMDiagnostic(name, SourceMgr::DK_Error, "the IR is not valid: " + faults);
        return nullptr;
    }
    if (needs_upgrade)
        UpgradeDebugInfo(*module);
    return module;
}

// A file that is written beside its place and then moved there. Anything but a regular file, such
// as a device, a pipe or a link, is written through instead.
class Replacement
{
public:
    explicit Replacement(const char *path) : path(path ? path : "")
    {
    }

    ~Replacement()
    {
        if (!temporary.empty())
            (void)!sys::fs::remove(temporary);
    }

    pln_status write(StringRef bytes, pln_error *error)
    {
        int descriptor = -1;
        if (path.empty())
            return PLN_OK;
        if (const std::error_code code = open(descriptor))
            return check(code, error);
        raw_fd_ostream stream(descriptor, true);
        stream << bytes;
        stream.close();
        const std::error_code code = stream.error();
        stream.clear_error();
        return check(code, error);
    }

    pln_status commit(pln_error *error)
    {
        if (temporary.empty())
            return PLN_OK;
        const std::error_code code = sys::fs::rename(temporary, path);
        if (!code)
            temporary.clear();
        return check(code, error);
    }

private:
    std::error_code open(int &descriptor)
    {
        sys::fs::file_status status;
        if (!sys::fs::status(path, status, false) && !sys::fs::is_regular_file(status))
            return sys::fs::openFileForWrite(path, descriptor);
        // In a model each '%' stands for a random digit, so the path itself cannot be part of one.
        SmallString<16> suffix;
        sys::fs::createUniquePath(".%%%%%%%%", suffix, false);
        const std::string name = path + suffix.c_str();
        const auto code = sys::fs::openFileForWrite(name, descriptor, sys::fs::CD_CreateNew);
        if (!code)
            temporary = name;
        return code;
    }

    pln_status check(std::error_code code, pln_error *error) const
    {
        if (!code)
            return PLN_OK;
        return fail(error, PLN_ERROR_IO, "cannot write '" + path + "': " + code.message());
    }

    std::string path, temporary;
};

} // namespace

pln_llvm_input *pln_llvm_read(LLVMContextRef context_handle, const pln_llvm_reading *given,
                              pln_error *error)
{
    pln_llvm_reading reading;
    pln_copy_sized(&reading, sizeof reading, given);
    LLVMContext &context = *unwrap(context_handle);
    const StringRef name = reading.path ? reading.path : "-";
    auto text = load(reading, name);
    if (!text) {
        fail(error, PLN_ERROR_IO, "cannot read '" + name + "': " + text.getError().message());
        return nullptr;
    }

    bool has_machine = true;
    const auto layout = [&](StringRef triple, auto...) -> Layout {
        if (!reading.machine_for)
            return {};
        LLVMTargetMachineRef machine =
            reading.machine_for(triple.str().c_str(), reading.data, error);
        has_machine = machine != nullptr;
        if (!machine)
            return {};
        return machine_of(machine).createDataLayout().getStringRepresentation();
    };
    auto input = std::make_unique<pln_llvm_input>();
    input->is_mir =
        reading.language ? reading.language == PLN_LLVM_MIR : name.take_back(4) == ".mir";
    const ErrorTrap trap(context, nullptr);
    SMDiagnostic diagnostic;
    if (input->is_mir) {
        input->mir = createMIRParser(std::move(*text), context);
        if (input->mir)
            input->module = input->mir->parseIRModule(layout);
    } else if ((*text)->getBufferSize() < 4 ||
               !isBitcode((*text)->getBuffer().bytes_begin(), (*text)->getBuffer().bytes_end())) {
        input->module = parse_text(**text, diagnostic, context, layout);
    } else {
#if LLVM_VERSION_MAJOR >= 16
        input->module = parseIR(**text, diagnostic, context, ParserCallbacks(layout));
#else
        input->module = parseIR(**text, diagnostic, context, layout);
#endif
    }
    if (!has_machine || trap.report(PLN_ERROR_SYNTAX, error) != PLN_OK)
        return nullptr;
    if (!input->module) {
        report(diagnostic, error);
        return nullptr;
    }
    return input.release();
}

void pln_llvm_input_free(pln_llvm_input *input)
{
    delete input;
}

LLVMModuleRef pln_llvm_input_module(const pln_llvm_input *input)
{
    return wrap(input->module.get());
}

bool pln_shim_is_mir(const pln_llvm_input *input)
{
    return input->is_mir;
}

pln_status pln_engine_read_mir(pln_engine *engine, pln_llvm_input *input,
                               pln_properties *properties, pln_error *error)
{
    const std::unique_ptr<MIRParser> parser = std::move(input->mir);
    if (!parser)
        return fail(error, PLN_ERROR_USAGE, "this MIR has been compiled already");
    MachineModuleInfo &info = engine->module_info();
    const ErrorTrap trap(input->module->getContext(), engine->config.log);
    engine->machine->getObjFileLowering()->Initialize(info.getContext(), *engine->machine);
    const bool failed = parser->parseMachineFunctions(*input->module, info);
    if (const pln_status status = trap.report(PLN_ERROR_SYNTAX, error))
        return status;
    if (failed)
        return fail(error, PLN_ERROR_SYNTAX, "the machine functions cannot be read");
    *properties = ~pln_properties(0);
    for (const Function &function : *input->module) {
        const MachineFunction *code = info.getMachineFunction(function);
        if (code && !code->empty())
            *properties &= PLN_MACHINE_CODE | properties_of(code->getProperties());
        else if (!function.isDeclaration() && !function.hasAvailableExternallyLinkage())
            *properties &= ~PLN_MACHINE_CODE;
    }
    return PLN_OK;
}

pln_status pln_shim_save(const pln_llvm_output *output, pln_error *error)
{
    Replacement file(output->path), dwarf_file(output->dwarf_path);
    pln_status status = file.write({output->bytes, output->size}, error);
    if (status == PLN_OK)
        status = dwarf_file.write({output->dwarf_bytes, output->dwarf_size}, error);
    if (status == PLN_OK)
        status = dwarf_file.commit(error);
    return status == PLN_OK ? file.commit(error) : status;
}
