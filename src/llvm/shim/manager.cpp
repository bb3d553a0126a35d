// LLVM's function pass manager looks up each pass's analyses, timer and name again for every
// function. This one takes LLVM's schedule as it is, and looks them up once.
#include "engine.h"

#include <llvm/CodeGen/TargetPassConfig.h>
#include <llvm/IR/LegacyPassManagers.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/TimeProfiler.h>

using namespace llvm;

namespace
{

class FunctionManager final : public FPPassManager
{
public:
    explicit FunctionManager(pln_engine &engine) : engine(engine)
    {
    }

    bool runOnModule(Module &module) override
    {
        const auto first = find_if(module, [](Function &each) { return !each.isDeclaration(); });
        if (first != module.end() && std::exchange(engine.lacks_fp_options, false))
            engine.machine->resetTargetOptions(*first);
        if (TimePassesIsEnabled || timeTraceProfilerEnabled() ||
            module.shouldEmitInstrCountChangedRemark())
            return FPPassManager::runOnModule(module);
        bool changed = false;
        for (Function &function : module)
            if (!function.isDeclaration())
                changed |= run_all(function);
        return changed;
    }

private:
    struct Entry {
        FunctionPass *pass;
        SmallVector<Pass *, 4> last_user_of;
        unsigned works_on;
        bool preserves_all;
        bool has_users;
    };

    // Called when the pass is first about to run, since only then are its analyses available.
    Entry prepare(FunctionPass *pass)
    {
        const unsigned works_on = engine.works_on.lookup(pass);
        Entry entry = {pass,
                       {},
                       works_on ? works_on : ~0U,
                       TPM->findAnalysisUsage(pass)->getPreservesAll(),
                       false};
        TPM->collectLastUses(entry.last_user_of, pass);
        entry.has_users = !is_contained(entry.last_user_of, pass);
        initializeAnalysisImpl(pass);
        return entry;
    }

    bool run_all(Function &function)
    {
        bool changed = false;
        populateInheritedAnalysis(TPM->activeStack);
        for (unsigned i = 0; i < getNumContainedPasses() && !engine.stopped; i++) {
            if (i == entries.size())
                entries.push_back(prepare(getContainedPass(i)));
            changed |= run(entries[i], function);
        }
        return changed;
    }

    bool run(const Entry &entry, Function &function)
    {
        const PassManagerPrettyStackEntry for_crash_reports(entry.pass, function);
        const bool changed =
            (entry.works_on & engine.contents) && entry.pass->runOnFunction(function);
        if (changed && !entry.preserves_all)
            removeNotPreservedAnalysis(entry.pass);
        auto &available = *getAvailableAnalysis();
        if (entry.has_users)
            available[entry.pass->getPassID()] = entry.pass;
        for (Pass *finished : entry.last_user_of) {
            finished->releaseMemory();
            if (finished != entry.pass)
                available.erase(finished->getPassID());
        }
        return changed;
    }

    pln_engine &engine;
    std::vector<Entry> entries;
};

} // namespace

void pln_shim::open_function_manager(pln_engine &engine)
{
    PMTopLevelManager &top =
        *engine.pass_config->getResolver()->getPMDataManager().getTopLevelManager();
    PMStack &stack = top.activeStack;
    if (stack.top()->getPassManagerType() != PMT_ModulePassManager)
        return;
    auto *manager = new FunctionManager(engine);
    manager->populateInheritedAnalysis(stack);
    top.addIndirectPassManager(manager);
    manager->assignPassManager(stack, PMT_ModulePassManager);
    stack.push(manager);
}
