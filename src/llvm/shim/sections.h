// An assembly printer starts by making all of ELF's sixty standard sections, most of them for debug
// information. For a small module that is a third of the time at -O0. Plain code can use only ten,
// and only four if it has no variables or constants.
#ifndef PLN_LLVM_SHIM_SECTIONS_H
#define PLN_LLVM_SHIM_SECTIONS_H

#include "common.h"

namespace llvm
{
class MCContext;
}

namespace pln_shim
{

// A machine to make printers of plain code with: it answers as `machine` does, but has them make
// only those sections. Null where that is not known to give the same object. Each printer must
// write to `context`, or to a later one at its address.
std::unique_ptr<llvm::TargetMachine> make_stand_in(Machine &machine, llvm::MCContext &context);
// Call it before a printer begins each module.
void expect_printer(llvm::TargetMachine &stand_in);
// Call it before that printer meets a global variable or a constant pool.
void make_data_sections(llvm::TargetMachine &stand_in);

} // namespace pln_shim

#endif
