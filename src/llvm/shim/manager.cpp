// LLVM's function pass manager looks up each pass's analyses, timer and name again for every
// function. This one takes LLVM's schedule as it is, and looks them up once. It also leaves out the
// passes that have nothing to work on, and the analyses that only they use.
#include "engine.h"
#include "function_survey.h"

#include <llvm/CodeGen/StackProtector.h>
#include <llvm/IR/LegacyPassManagers.h>
#include <llvm/IR/Module.h>
#include <llvm/PassInfo.h>
#include <llvm/Support/PrettyStackTrace.h>

using namespace llvm;

namespace
{

// Names the running pass in LLVM's report of a crash.
struct Whereabouts final : PrettyStackTraceEntry {
    explicit Whereabouts(const Function &function) : function(function)
    {
    }

    void print(raw_ostream &stream) const override
    {
        if (pass)
            stream << "In '" << pass->getPassName() << "', on '" << function.getName() << "'\n";
    }

    const Function &function;
    const Pass *pass = nullptr;
};

// The stack protector knows slots by their address, which a later module may have for another.
void forget_module([[maybe_unused]] Pass &pass)
{
#if LLVM_VERSION_MAJOR >= 19
    if (pass.getPassID() == &StackProtector::ID)
        static_cast<StackProtector &>(pass).getLayoutInfo() = {};
#endif
}

class FunctionManager final : public FPPassManager
{
public:
    explicit FunctionManager(pln_engine &engine) : engine(engine), survey(engine.module_info())
    {
    }

    bool doInitialization(Module &module) override
    {
        if (entries.empty())
            read_schedule();
        if (std::exchange(chosen_for, engine.contents) != engine.contents)
            choose();
        bool changed = false;
        for (const Entry *entry : chosen)
            changed |= entry->pass->doInitialization(module);
        return changed;
    }

    bool runOnModule(Module &module) override
    {
        const auto first = find_if(module, [](Function &each) { return !each.isDeclaration(); });
        if (first != module.end() && std::exchange(engine.lacks_fp_options, false))
            engine.machine->resetTargetOptions(*first);
        if (engine.is_observed)
            return FPPassManager::runOnModule(module);
        bool changed = false;
        for (Function &function : module)
            if (!function.isDeclaration())
                changed |= run_all(function);
        return changed;
    }

    bool doFinalization(Module &module) override
    {
        bool changed = false;
        for (const Entry *entry : reverse(chosen)) {
            changed |= entry->pass->doFinalization(module);
            forget_module(*entry->pass);
        }
        return changed;
    }

private:
    struct Entry {
        FunctionPass *pass;
        unsigned works_on;
        bool preserves_all;
        size_t last_user;             // its index, or one past the end if that is elsewhere
        bool is_bound;                // to its analyses
        SmallVector<Pass *, 4> spent; // the chosen passes whose results are not needed after it
    };

    void read_schedule()
    {
        const size_t count = getNumContainedPasses();
        DenseMap<Pass *, size_t> last_users;
        for (size_t i = 0; i < count; i++) {
            SmallVector<Pass *, 8> used;
            TPM->collectLastUses(used, getContainedPass(i));
            for (Pass *pass : used)
                last_users[pass] = i;
        }
        entries.resize(count);
        for (size_t i = count; i-- > 0;) {
            Entry &entry = entries[i];
            entry.pass = getContainedPass(i);
            entry.preserves_all = TPM->findAnalysisUsage(entry.pass)->getPreservesAll();
            entry.last_user = last_users.try_emplace(entry.pass, count).first->second;
            entry.works_on = works_on(i);
        }
    }

    // Any pass up to an analysis's last user may look at it, whether it says so or not.
    unsigned works_on(size_t index) const
    {
        const Entry &entry = entries[index];
        if (const unsigned stated = engine.works_on.lookup(entry.pass))
            return stated;
        const PassInfo *info = TPM->findAnalysisPassInfo(entry.pass->getPassID());
        if (!info || !info->isAnalysis() || !entry.preserves_all ||
            entry.last_user == entries.size())
            return PLN_HAS_ANYTHING;
        unsigned contents = 0;
        for (size_t i = index + 1; i <= entry.last_user; i++)
            contents |= entries[i].works_on;
        return contents;
    }

    void choose()
    {
        chosen.clear();
        SmallVector<const Entry *, 32> live;
        for (size_t i = 0; i < entries.size(); i++) {
            Entry &entry = entries[i];
            entry.spent.clear();
            if (entry.works_on & (engine.contents | PLN_IN_FUNCTION)) {
                chosen.push_back(&entry);
                live.push_back(&entry);
            }
            const auto ends_here = [&](const Entry *each) { return each->last_user == i; };
            for (const Entry *each : make_filter_range(live, ends_here))
                chosen.back()->spent.push_back(each->pass);
            erase_if(live, ends_here);
        }
    }

    bool run_all(Function &function)
    {
        Whereabouts whereabouts(function);
        bool changed = false;
        populateInheritedAnalysis(TPM->activeStack);
        for (Entry *entry : chosen) {
            if (engine.stopped)
                break;
            whereabouts.pass = entry->pass;
            changed |= run(*entry, function);
        }
        return changed;
    }

    bool run(Entry &entry, Function &function)
    {
        const bool runs =
            (entry.works_on & engine.contents) || survey.finds(entry.works_on, function);
        // Only now are its analyses available.
        if (runs && !std::exchange(entry.is_bound, true))
            initializeAnalysisImpl(entry.pass);
        const bool changed = runs && entry.pass->runOnFunction(function);
        auto &available = *getAvailableAnalysis();
        bool has_users = runs;
        for (Pass *pass : entry.spent) {
            pass->releaseMemory();
            if (pass == entry.pass)
                has_users = false;
            else
                available.erase(pass->getPassID());
        }
        if (changed && !entry.preserves_all)
            removeNotPreservedAnalysis(entry.pass);
        if (has_users)
            available[entry.pass->getPassID()] = entry.pass;
        return changed;
    }

    pln_engine &engine;
    const pln_shim::FunctionSurvey survey;
    std::vector<Entry> entries;
    std::vector<Entry *> chosen;
    unsigned chosen_for = 0; // the contents
};

} // namespace

void pln_shim::open_function_manager(pln_engine &engine)
{
    PMStack &stack = engine.top_manager().activeStack;
    if (stack.top()->getPassManagerType() != PMT_ModulePassManager)
        return;
    auto *manager = new FunctionManager(engine);
    manager->populateInheritedAnalysis(stack);
    engine.top_manager().addIndirectPassManager(manager);
    manager->assignPassManager(stack, PMT_ModulePassManager);
    stack.push(manager);
}
