// What all of the shim's files share: version differences, streams and diagnostics.
#ifndef PLN_LLVM_SHIM_COMMON_H
#define PLN_LLVM_SHIM_COMMON_H

#include "llvm/shim.h"

#include <llvm/IR/DiagnosticHandler.h>
#include <llvm/IR/LLVMContext.h>
#include <llvm/Support/raw_ostream.h>
#include <llvm/Target/TargetMachine.h>

#include <memory>
#include <string>
#include <string_view>

namespace pln_shim
{

#if LLVM_VERSION_MAJOR >= 20
using Machine = llvm::TargetMachine;
#else
using Machine = llvm::LLVMTargetMachine;
#endif

using Level = decltype(std::declval<Machine>().getOptLevel());

inline Level llvm_level(pln_level level)
{
    return static_cast<Level>(level - PLN_O0);
}

inline Machine &machine_of(LLVMTargetMachineRef machine)
{
    return static_cast<Machine &>(*reinterpret_cast<llvm::TargetMachine *>(machine));
}

inline LLVMTargetMachineRef handle_of(llvm::TargetMachine *machine)
{
    return reinterpret_cast<LLVMTargetMachineRef>(machine);
}

template <size_t Size> void copy_text(char (&to)[Size], llvm::StringRef text)
{
    to[std::string_view(text.data(), text.size()).copy(to, Size - 1)] = '\0';
}

void copy_data_threshold(const llvm::TargetMachine &from, llvm::TargetMachine &to);
// The unquoted value of a text parameter, or "".
std::string text_param(const char *params, const char *name);
pln_status fail(pln_error *error, pln_status status, const llvm::Twine &message);

// Drops what it is given if the sink is null.
class SinkStream final : public llvm::raw_ostream
{
public:
    explicit SinkStream(pln_sink *sink) : raw_ostream(true), sink(sink)
    {
    }

private:
    void write_impl(const char *bytes, size_t size) override;
    uint64_t current_pos() const override;

    pln_sink *sink;
    uint64_t written = 0;
};

// While it lives, the context's errors are collected instead of ending the process. All else goes
// to the context's own handler, and then to the log.
class ErrorTrap
{
public:
    ErrorTrap(llvm::LLVMContext &context, pln_sink *log);
    ~ErrorTrap();
    pln_status report(pln_status status, pln_error *error) const;

private:
    struct Handler;

    llvm::LLVMContext &context;
    std::unique_ptr<llvm::DiagnosticHandler> previous;
    pln_sink *log;
    std::string errors;
    unsigned line = 0, column = 0;
};

} // namespace pln_shim

#endif
