// The catalogue's passes that are made by a call: those with parameters, and those that LLVM's
// registry lacks or makes without what they need.
#include "engine.h"

#include <llvm/Analysis/CallGraphSCCPass.h>
#include <llvm/Analysis/TargetTransformInfo.h>
#include <llvm/CodeGen/MachineFunctionPass.h>
#include <llvm/CodeGen/Passes.h>
#include <llvm/CodeGen/TargetPassConfig.h>
#include <llvm/IR/IRPrintingPasses.h>
#include <llvm/Transforms/Scalar.h>
#if LLVM_VERSION_MAJOR == 15
#include <llvm/CodeGen/BasicBlockSectionsProfileReader.h>
#include <llvm/CodeGen/GlobalISel/IRTranslator.h>
#include <llvm/CodeGen/GlobalISel/InstructionSelect.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Transforms/CFGuard.h>
#endif

#include <cstring>

using namespace llvm;
using namespace pln_shim;

namespace
{

struct Request {
    bool flag(const char *name, bool absent = false) const
    {
        return pln_param_flag(params, name, absent);
    }

    std::string text(const char *name) const
    {
        return text_param(params, name);
    }

    // The pass's first parameter, which is a choice.
    int choice(int absent) const
    {
        return pln_param_choice(params, pass.params, absent);
    }

    Level level() const
    {
        return static_cast<Level>(choice(static_cast<int>(engine.machine->getOptLevel())));
    }

    pln_engine &engine;
    const pln_pass &pass;
    const char *params;
};

struct TailMergeWriter : TargetPassConfig {
    static constexpr auto member = &TailMergeWriter::EnableTailMerge;
};

// LLVM's branch folder asks the pass configuration each time that it runs.
class BranchFolder final : public Proxy
{
public:
    BranchFolder(TargetPassConfig &config, bool merges_tails)
        : setting(config.*TailMergeWriter::member), merges_tails(merges_tails)
    {
        inner.reset(static_cast<FunctionPass *>(Pass::createPass(&BranchFolderPassID)));
    }

    bool runOnFunction(Function &function) override
    {
        const bool outer = std::exchange(setting, merges_tails);
        const bool changed = Proxy::runOnFunction(function);
        setting = outer;
        return changed;
    }

private:
    bool &setting;
    bool merges_tails;
};

Pass *simplify_cfg(const Request &r)
{
    return createCFGSimplificationPass(SimplifyCFGOptions()
                                           .forwardSwitchCondToPhi(r.flag("forward-switch-cond"))
                                           .convertSwitchRangeToICmp(r.flag("switch-range-to-icmp"))
                                           .convertSwitchToLookupTable(r.flag("switch-to-lookup"))
                                           .needCanonicalLoops(r.flag("keep-loops", true))
                                           .hoistCommonInsts(r.flag("hoist-common-insts"))
                                           .sinkCommonInsts(r.flag("sink-common-insts")));
}

#if LLVM_VERSION_MAJOR == 15
FSDiscriminatorPass discriminator_round(const Request &r)
{
    constexpr FSDiscriminatorPass rounds[] = {
        FSDiscriminatorPass::Pass1, FSDiscriminatorPass::Pass2, FSDiscriminatorPass::PassLast};
    return rounds[r.choice(0)];
}

Pass *profile_loader(const Request &r)
{
    if (!sys::fs::exists(r.text("file")))
        return nullptr;
    return createMIRProfileLoaderPass(r.text("file"), r.text("remapping"), discriminator_round(r));
}

Pass *block_list_reader(const Request &r)
{
    const char *machines_file = r.engine.options.basic_block_sections;
    if (!machines_file || r.text("file") != machines_file)
        return nullptr;
    return createBasicBlockSectionsProfileReaderPass(r.engine.machine->getBBSectionsFuncListBuf());
}
#endif

struct Constructor {
    const pln_pass *pass;
    Pass *(*make)(const Request &r);
};

#define MAKES(id, ...)                                                                             \
    {                                                                                              \
        &pln_pass_##id, []([[maybe_unused]] const Request &r) -> Pass * { return __VA_ARGS__; }    \
    }

constexpr Constructor constructors[] = {
    MAKES(tti, createTargetTransformInfoWrapperPass(r.engine.machine->getTargetIRAnalysis())),
    MAKES(call_graph_order, new DummyCGSCCPass),
    MAKES(print_function, createPrintFunctionPass(r.engine.log, r.text("banner"))),
    MAKES(simplifycfg, simplify_cfg(r)),
    MAKES(separate_const_offset_from_gep,
          createSeparateConstOffsetFromGEPPass(r.flag("lower-gep"))),
    MAKES(global_merge,
          createGlobalMergePass(r.engine.machine, pln_param_number(r.params, "max-offset", 0),
                                r.flag("size-only"), r.flag("merge-external"))),
    MAKES(dwarfehprepare, createDwarfEHPass(r.level())),
    MAKES(sjljehprepare, createSjLjEHPreparePass(r.engine.machine)),
    MAKES(reset_machine_function,
          createResetMachineFunctionPass(r.flag("report"), r.flag("abort"))),
    MAKES(regallocfast, createFastRegisterAllocator()),
    MAKES(regallocbasic, createBasicRegisterAllocator()),
    MAKES(greedy, r.flag("tile-only") ? nullptr : createGreedyRegisterAllocator()),
    MAKES(regallocpbqp, createDefaultPBQPRegisterAllocator()),
    MAKES(virtregrewriter, createVirtRegRewriter()),
    MAKES(regallocscoringpass, createRegAllocScoringPass()),
    MAKES(machine_cp, createMachineCopyPropagationPass(r.flag("copy-instr"))),
    MAKES(branch_folder, r.params &&*r.params
                             ? new BranchFolder(*r.engine.pass_config, r.flag("tail-merge", true))
                             : nullptr),
    MAKES(unpack_mi_bundles, r.flag("objc-only") ? nullptr : createUnpackMachineBundles(nullptr)),
    MAKES(machineverifier, createMachineVerifierPass(r.text("banner"))),
    MAKES(machineinstr_printer, createMachineFunctionPrinterPass(r.engine.log, r.text("banner"))),
    MAKES(mir_strip_debug, createStripDebugMachineModulePass(r.flag("only-debugified"))),
    MAKES(mir_printer, createPrintMIRPass(r.engine.output)),
    MAKES(free_machine_function, createFreeMachineFunctionPass()),
#if LLVM_VERSION_MAJOR == 15
    // These have changed since, and only the hook tables give them parameters.
    MAKES(irtranslator, new IRTranslator(r.level())),
    MAKES(instruction_select, new InstructionSelect(r.level())),
    MAKES(cfguard, r.choice(0) == 0 ? createCFGuardCheckPass() : createCFGuardDispatchPass()),
    MAKES(machine_outliner, createMachineOutlinerPass(r.flag("all-functions"))),
    MAKES(fs_discriminators, createMIRAddFSDiscriminatorsPass(discriminator_round(r))),
    MAKES(fs_profile_loader, profile_loader(r)),
    MAKES(bbsections_profile_reader, block_list_reader(r)),
    MAKES(gc_info_printer, createGCInfoPrinter(r.engine.log)),
#endif
};

} // namespace

pln_shim_pass *pln_engine_construct(pln_engine *engine, const pln_pass *pass, const char *params)
{
    for (const Constructor &constructor : constructors)
        if (std::strcmp(constructor.pass->name, pass->name) == 0)
            return handle_of(constructor.make({*engine, *constructor.pass, params}));
    return nullptr;
}
