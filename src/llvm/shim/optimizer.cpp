// LLVM's middle end, set up as opt sets it up.
#include "common.h"

#include <llvm/Analysis/AliasAnalysis.h>
#include <llvm/IR/Module.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Passes/StandardInstrumentations.h>

#include <deque>

using namespace llvm;
using namespace pln_shim;

namespace
{

struct Filling {
    const char *point;
    std::string text;
    bool is_firing = false, fired = false;
};

class Optimizer
{
public:
    Optimizer(TargetMachine &machine, pln_error *error)
        : builder(&machine, PipelineTuningOptions(), {}, &callbacks), error(error)
    {
        skip_optnone.registerCallbacks(callbacks);
    }

    pln_status parse(const char *params)
    {
#define FILL(name, unit, Name)                                                                     \
    fillings.push_back({name, text_param(params, name)});                                          \
    builder.register##Name##EPCallback(                                                            \
        [this, &filling = fillings.back()](auto &manager, auto...) { fire(filling, manager); });
        PLN_SHIM_POINTS(FILL)

        const std::string aa_text = text_param(params, "aa-pipeline");
        const bool has_aa = pln_param_text(params, "aa-pipeline", nullptr, 0) >= 0;
        AAManager alias_analyses;
        check("-aa-pipeline=", aa_text,
              builder.parseAAPipeline(alias_analyses, has_aa ? aa_text : "default"));
        functions.registerPass([&] { return std::move(alias_analyses); });
        builder.registerModuleAnalyses(modules);
        builder.registerCGSCCAnalyses(sccs);
        builder.registerFunctionAnalyses(functions);
        builder.registerLoopAnalyses(loops);
        builder.crossRegisterProxies(loops, functions, sccs, modules);

        const std::string text = text_param(params, "passes");
        check("-ir-passes=", text, builder.parsePassPipeline(passes, text));
        for (const Filling &filling : fillings)
            if (status == PLN_OK && !filling.text.empty() && !filling.fired)
                status = fail(error, PLN_ERROR_EDIT,
                              Twine("the extension point '") + filling.point +
                                  "' never fires in -ir-passes=" + text);
        return status;
    }

    void run(Module &module)
    {
        passes.run(module, modules);
    }

private:
    template <typename Manager> void fire(Filling &filling, Manager &manager)
    {
        if (filling.text.empty())
            return;
        const std::string flag = std::string("-passes-ep-") + filling.point + "=";
        if (std::exchange(filling.is_firing, true))
            return check(flag, filling.text,
                         createStringError(inconvertibleErrorCode(), "it fires its own point"));
        check(flag, filling.text, builder.parsePassPipeline(manager, filling.text));
        filling.is_firing = false;
        filling.fired = true;
    }

    void check(const Twine &flag, StringRef text, Error result)
    {
        if (!result)
            return;
        const std::string cause = toString(std::move(result));
        if (status == PLN_OK)
            status = fail(error, PLN_ERROR_SYNTAX, flag + text + ": " + cause);
    }

    std::deque<Filling> fillings;
    PassInstrumentationCallbacks callbacks;
    OptNoneInstrumentation skip_optnone{false};
    PassBuilder builder;
    LoopAnalysisManager loops;
    FunctionAnalysisManager functions;
    CGSCCAnalysisManager sccs;
    ModuleAnalysisManager modules;
    ModulePassManager passes;
    pln_error *error;
    pln_status status = PLN_OK;
};

} // namespace

pln_status pln_shim_optimize(LLVMTargetMachineRef machine, const char *params, LLVMModuleRef module,
                             pln_sink *log, pln_error *error)
{
    // A copy, so that code generation does not meet subtargets that were made on the way.
    const pln_codegen_options as_it_is = {};
    const std::unique_ptr<TargetMachine> copy(
        &machine_of(pln_shim_copy_machine(machine, &as_it_is, nullptr)));
    Optimizer optimizer(*copy, error);
    const pln_status status = optimizer.parse(params);
    if (status != PLN_OK || !module)
        return status;
    const ErrorTrap trap(unwrap(module)->getContext(), log);
    optimizer.run(*unwrap(module));
    return trap.report(PLN_ERROR_RUN, error);
}
