// LLVM's registry of passes, and what a pass object says of itself.
#include "engine.h"

#include <llvm/CodeGen/SelectionDAGISel.h>
#include <llvm/InitializePasses.h>
#include <llvm/PassInfo.h>
#include <llvm/PassRegistry.h>

using namespace llvm;
using namespace pln_shim;

namespace
{

#if LLVM_VERSION_MAJOR >= 19
using Selector = SelectionDAGISelLegacy;
#else
using Selector = SelectionDAGISel;
#endif

struct PropertyReader : MachineFunctionPass {
    static constexpr auto needs = &PropertyReader::getRequiredProperties;
    static constexpr auto provides = &PropertyReader::getSetProperties;
    static constexpr auto breaks = &PropertyReader::getClearedProperties;
};

const pln_kind *unit_of(Pass &pass)
{
    switch (pass.getPassKind()) {
    case PT_Module:
        return pass.getAsImmutablePass() ? nullptr : &pln_module;
    case PT_CallGraphSCC:
        return &pln_cgscc;
    case PT_Loop:
        return &pln_loop;
    default:
        return &pln_function;
    }
}

} // namespace

pln_properties pln_shim::properties_of(const MachineFunctionProperties &properties)
{
    using Property = MachineFunctionProperties::Property;
    const auto bit = [&](Property theirs, pln_properties ours) {
        return properties.hasProperty(theirs) ? ours : 0;
    };
    return bit(Property::IsSSA, PLN_SSA) | bit(Property::NoPHIs, PLN_NO_PHIS) |
           bit(Property::NoVRegs, PLN_NO_VREGS) | bit(Property::Legalized, PLN_LEGALIZED) |
           bit(Property::RegBankSelected, PLN_BANKS_SELECTED) |
           bit(Property::Selected, PLN_SELECTED);
}

void pln_shim_register_passes(void)
{
    for (auto initialize :
         {initializeCore, initializeAnalysis, initializeCodeGen, initializeGlobalISel,
          initializeScalarOpts, initializeTransformUtils, initializeVectorization, initializeTarget,
          initializeIPO, initializeInstCombine})
        initialize(*PassRegistry::getPassRegistry());
}

pln_shim_pass *pln_shim_registered_pass(const char *argument)
{
    // These belong to the engine, and LLVM ends the process if it is asked for a default one.
    const StringRef name = argument;
    if (name == "targetpassconfig" || name == "machinemoduleinfo")
        return nullptr;
    const PassInfo *info = PassRegistry::getPassRegistry()->getPassInfo(name);
    return info && info->getNormalCtor() ? handle_of(info->getNormalCtor()()) : nullptr;
}

void pln_shim_describe(pln_shim_pass *handle, pln_shim_description *description)
{
    Pass *pass = pass_of(handle);
    const PassInfo *info = PassRegistry::getPassRegistry()->getPassInfo(pass->getPassID());
    *description = {};
    copy_text(description->argument, info ? info->getPassArgument() : "");
    copy_text(description->title, pass->getPassName());
    description->unit = unit_of(*pass);
    if (const auto *machine_pass = dynamic_cast<MachineFunctionPass *>(pass)) {
        description->unit = &pln_machine_function;
        description->needs = properties_of((machine_pass->*PropertyReader::needs)());
        description->provides = properties_of((machine_pass->*PropertyReader::provides)());
        description->breaks = properties_of((machine_pass->*PropertyReader::breaks)());
        description->is_selector = dynamic_cast<Selector *>(pass) != nullptr;
    }
}

pln_shim_usage pln_shim_usage_of(pln_shim_pass *pass)
{
    AnalysisUsage usage;
    pass_of(pass)->getAnalysisUsage(usage);
    const auto keeps = [&](StringRef analysis) {
        const PassInfo *info = PassRegistry::getPassRegistry()->getPassInfo(analysis);
        return usage.getPreservesAll() ||
               is_contained(usage.getPreservedSet(), info->getTypeInfo());
    };
    return {is_contained(usage.getRequiredSet(), &MachineModuleInfoWrapperPass::ID),
            usage.getPreservesAll(), keeps("stack-protector"), keeps("virtregmap")};
}

void pln_shim_delete_pass(pln_shim_pass *pass)
{
    delete pass_of(pass);
}
