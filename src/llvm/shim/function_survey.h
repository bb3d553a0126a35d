// Quick looks at a function between two passes, for what a survey of its module cannot foresee.
#ifndef PLN_LLVM_SHIM_FUNCTION_SURVEY_H
#define PLN_LLVM_SHIM_FUNCTION_SURVEY_H

#include "common.h"

#include <llvm/CodeGen/MachineModuleInfo.h>
#include <llvm/CodeGen/Register.h>

namespace pln_shim
{

class FunctionSurvey
{
public:
    explicit FunctionSurvey(const llvm::MachineModuleInfo &module_info);
    // Whether the function may now have any of the PLN_IN_FUNCTION bits of `contents`.
    bool finds(unsigned contents, const llvm::Function &function) const;

private:
    bool finds_in_ir(unsigned contents, const llvm::Instruction &instruction) const;
    bool finds_in_code(unsigned contents, const llvm::MachineFunction &code) const;

    const llvm::MachineModuleInfo &module_info;
    bool is_x86;
    // LLVM does not install the header that numbers them.
    llvm::SmallVector<llvm::Register, 1> flags;
    llvm::SmallVector<llvm::Register, 8> x87_stack;
};

} // namespace pln_shim

#endif
