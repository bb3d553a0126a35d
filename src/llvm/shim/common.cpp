#include "common.h"

#include <llvm/IR/DiagnosticInfo.h>
#include <llvm/IR/DiagnosticPrinter.h>
#include <llvm/Support/SourceMgr.h>

using namespace llvm;

namespace pln_shim
{

std::string text_param(const char *params, const char *name)
{
    std::string value(std::max(pln_param_text(params, name, nullptr, 0), 0L), '\0');
    pln_param_text(params, name, value.data(), value.size() + 1);
    return value;
}

pln_status fail(pln_error *error, pln_status status, const Twine &message)
{
    return pln_error_set(error, status, "%s", StringRef(message.str()).rtrim().str().c_str());
}

void SinkStream::write_impl(const char *bytes, size_t size)
{
    written += size;
    if (sink)
        pln_write(sink, bytes, size);
}

uint64_t SinkStream::current_pos() const
{
    return written;
}

struct ErrorTrap::Handler final : DiagnosticHandler {
    explicit Handler(ErrorTrap &trap) : trap(trap)
    {
    }

    bool handleDiagnostics(const DiagnosticInfo &info) override
    {
        if (info.getSeverity() == DS_Error) {
            collect(info);
        } else if (!trap.previous->handleDiagnostics(info)) {
            SinkStream log(trap.log);
            print(info, log << LLVMContext::getDiagnosticMessagePrefix(info.getSeverity()) << ": ");
        }
        return true;
    }

    void collect(const DiagnosticInfo &info) const
    {
        if (trap.errors.size() >= sizeof(pln_error::message))
            return;
        const auto *in_mir = dyn_cast<DiagnosticInfoMIRParser>(&info);
        if (in_mir && trap.errors.empty()) {
            trap.line = std::max(in_mir->getDiagnostic().getLineNo(), 0);
            trap.column = in_mir->getDiagnostic().getColumnNo() + 1;
        }
        raw_string_ostream stream(trap.errors);
        print(info, stream);
    }

    static void print(const DiagnosticInfo &info, raw_ostream &stream)
    {
        if (const auto *in_mir = dyn_cast<DiagnosticInfoMIRParser>(&info))
            return in_mir->getDiagnostic().print(nullptr, stream, false, false);
        if (const auto *in_asm = dyn_cast<DiagnosticInfoSrcMgr>(&info))
            return in_asm->getSMDiag().print(nullptr, stream, false, false);
        DiagnosticPrinterRawOStream printer(stream);
        info.print(printer);
        stream << '\n';
    }

    bool isAnalysisRemarkEnabled(StringRef pass) const override
    {
        return trap.previous->isAnalysisRemarkEnabled(pass);
    }

    bool isMissedOptRemarkEnabled(StringRef pass) const override
    {
        return trap.previous->isMissedOptRemarkEnabled(pass);
    }

    bool isPassedOptRemarkEnabled(StringRef pass) const override
    {
        return trap.previous->isPassedOptRemarkEnabled(pass);
    }

    bool isAnyRemarkEnabled() const override
    {
        return trap.previous->isAnyRemarkEnabled();
    }

    ErrorTrap &trap;
};

ErrorTrap::ErrorTrap(LLVMContext &context, pln_sink *log)
    : context(context), previous(context.getDiagnosticHandler()), log(log)
{
    context.setDiagnosticHandler(std::make_unique<Handler>(*this), true);
}

ErrorTrap::~ErrorTrap()
{
    // Whether the host asked for filtered remarks cannot be read; unfiltered is LLVM's default.
    context.setDiagnosticHandler(std::move(previous));
}

pln_status ErrorTrap::report(pln_status status, pln_error *error) const
{
    if (errors.empty())
        return PLN_OK;
    fail(error, status, errors);
    if (error) {
        error->line = line;
        error->column = column;
    }
    return status;
}

} // namespace pln_shim
