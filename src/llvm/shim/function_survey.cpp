#include "function_survey.h"

#include <llvm/CodeGen/MachineFunction.h>
#include <llvm/CodeGen/MachineRegisterInfo.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>

using namespace llvm;
using namespace pln_shim;

namespace
{

// x86 has a 32-bit immediate for free, unless it is cast, and so may be an address. Other targets
// have finer rules, so there any function may have a costly constant.
bool is_costly_constant(const Use &operand)
{
    const auto *number = dyn_cast<ConstantInt>(operand);
    return number ? number->getBitWidth() > 64 || !number->getValue().isSignedIntN(32) ||
                        isa<CastInst>(operand.getUser())
                  : isa<ConstantExpr>(operand);
}

bool is_inlinable_call(const Instruction &instruction)
{
    const auto *call = dyn_cast<CallInst>(&instruction);
    const StringRef name = call ? call->getCalledOperand()->getName() : "";
    return name.contains("cmp") || name.contains("sqrt");
}

} // namespace

FunctionSurvey::FunctionSurvey(const MachineModuleInfo &module_info)
    : module_info(module_info), is_x86(module_info.getTarget().getTargetTriple().isX86())
{
    const MCRegisterInfo &registers = *module_info.getTarget().getMCRegisterInfo();
    for (unsigned i = 1; is_x86 && i < registers.getNumRegs(); i++) {
        const StringRef name = registers.getName(i);
        if (name == "EFLAGS")
            flags.push_back(i);
        else if (name.size() == 3 && name.take_front(2) == "FP")
            x87_stack.push_back(i);
    }
}

bool FunctionSurvey::finds(unsigned contents, const Function &function) const
{
    if ((contents & PLN_IN_IR) && any_of(instructions(function), [&](const Instruction &each) {
            return finds_in_ir(contents, each);
        }))
        return true;
    const MachineFunction *code = module_info.getMachineFunction(function);
    return code && finds_in_code(contents, *code);
}

bool FunctionSurvey::finds_in_ir(unsigned contents, const Instruction &instruction) const
{
    return ((contents & PLN_HAS_COSTLY_CONSTANTS) &&
            (!is_x86 || any_of(instruction.operands(), is_costly_constant))) ||
           ((contents & PLN_HAS_JOINED_TESTS) && isa<PHINode>(instruction) &&
            instruction.getType()->isIntOrIntVectorTy(1)) ||
           ((contents & PLN_HAS_INLINABLE_CALLS) && is_inlinable_call(instruction));
}

bool FunctionSurvey::finds_in_code(unsigned contents, const MachineFunction &code) const
{
    const MachineRegisterInfo &uses = code.getRegInfo();
    const auto is_used = [&](Register each) { return !uses.reg_empty(each); };
    const auto is_copied_to = [&](Register each) {
        return any_of(uses.def_instructions(each), std::mem_fn(&MachineInstr::isCopy));
    };
    return ((contents & PLN_HAS_FRAME_MOVES) &&
            (!code.getFrameInstructions().empty() || code.hasBBSections())) ||
           ((contents & PLN_HAS_FLAG_COPIES) && any_of(flags, is_copied_to)) ||
           ((contents & PLN_HAS_X87) && any_of(x87_stack, is_used));
}
