#include "engine.h"

#include <llvm/IR/LegacyPassManagers.h>

using namespace llvm;
using namespace pln_shim;

StringRef Proxy::getPassName() const
{
    return inner ? inner->getPassName() : "Proxy";
}

void Proxy::getAnalysisUsage(AnalysisUsage &usage) const
{
    inner->getAnalysisUsage(usage);
}

void Proxy::bind_analyses()
{
    PMTopLevelManager &top = *getResolver()->getPMDataManager().getTopLevelManager();
    for (AnalysisID analysis : top.findAnalysisUsage(this)->getRequiredSet())
        if (Pass *pass = getResolver()->findImplPass(analysis))
            inner->getResolver()->addAnalysisImplsPair(analysis, pass);
}

bool Proxy::doInitialization(Module &module)
{
    if (!inner->getResolver()) {
        inner->setResolver(new AnalysisResolver(getResolver()->getPMDataManager()));
        has_all_analyses = false;
    }
    return inner->doInitialization(module);
}

bool Proxy::runOnFunction(Function &function)
{
    // The manager binds a pass to its analyses just before it first runs.
    if (!std::exchange(has_all_analyses, true))
        bind_analyses();
    return inner->runOnFunction(function);
}

bool Proxy::doFinalization(Module &module)
{
    return inner->doFinalization(module);
}
