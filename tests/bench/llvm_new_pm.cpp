// LLVM's new pass manager parses a pipeline, and dispatches empty passes.
#include "peers.h"

#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/PassManager.h>
#include <llvm/Passes/PassBuilder.h>

#include <utility>

namespace
{

struct Parser {
    llvm::PassBuilder builder;
    llvm::StringRef text;
};

void *start_parser(const void *input)
{
    auto *parser = new Parser;
    parser->text = static_cast<const char *>(input);
    return parser;
}

void parse(void *state)
{
    static const pln_error refused = {PLN_ERROR_SYNTAX, 0, 0, "LLVM refuses the pipeline"};
    auto *parser = static_cast<Parser *>(state);
    for (int i = 0; i < BENCH_REPEATS; i++) {
        llvm::FunctionPassManager passes;
        bench_check(!llvm::errorToBool(parser->builder.parsePassPipeline(passes, parser->text)),
                    &refused);
    }
}

template <int Number> struct EmptyPass : llvm::PassInfoMixin<EmptyPass<Number>> {
    llvm::PreservedAnalyses run(llvm::Function &, llvm::FunctionAnalysisManager &)
    {
        return llvm::PreservedAnalyses::all();
    }
};

template <int... Numbers>
llvm::FunctionPassManager empty_passes(std::integer_sequence<int, Numbers...>)
{
    llvm::FunctionPassManager passes;
    (passes.addPass(EmptyPass<Numbers>()), ...);
    return passes;
}

struct Dispatcher {
    llvm::LLVMContext context;
    llvm::Module module{"bench", context};
    llvm::FunctionAnalysisManager function_analyses;
    llvm::ModuleAnalysisManager module_analyses;
    llvm::ModulePassManager passes;
};

void *start_dispatcher(const void *)
{
    auto *d = new Dispatcher;
    auto *type = llvm::FunctionType::get(llvm::Type::getVoidTy(d->context), false);
    for (int i = 0; i < BENCH_FUNCTIONS; i++) {
        auto *function =
            llvm::Function::Create(type, llvm::Function::ExternalLinkage, "f", d->module);
        llvm::ReturnInst::Create(d->context, llvm::BasicBlock::Create(d->context, "", function));
    }
    d->function_analyses.registerPass([] { return llvm::PassInstrumentationAnalysis(); });
    d->module_analyses.registerPass([] { return llvm::PassInstrumentationAnalysis(); });
    d->module_analyses.registerPass(
        [d] { return llvm::FunctionAnalysisManagerModuleProxy(d->function_analyses); });
    d->passes.addPass(llvm::createModuleToFunctionPassAdaptor(
        empty_passes(std::make_integer_sequence<int, BENCH_PASSES>())));
    return d;
}

void dispatch(void *state)
{
    auto *d = static_cast<Dispatcher *>(state);
    d->passes.run(d->module, d->module_analyses);
}

template <typename State> void stop(void *state)
{
    delete static_cast<State *>(state);
}

} // namespace

const bench_side bench_llvm_parse = {start_parser, parse, stop<Parser>};
const bench_side bench_llvm_dispatch = {start_dispatcher, dispatch, stop<Dispatcher>};
