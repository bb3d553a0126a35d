// Assembly printers, streamers and object writers all keep something of the last module. So the
// pass manager gets a pass that stands for the printer, and makes a new one for each module.
#include "engine.h"
#include "sections.h"

#include <llvm/CodeGen/AsmPrinter.h>
#include <llvm/MC/MCStreamer.h>
#include <llvm/MC/TargetRegistry.h>

using namespace llvm;
using namespace pln_shim;

namespace
{

CodeGenFileType file_type(pln_llvm_file_type type)
{
#if LLVM_VERSION_MAJOR >= 18
    constexpr CodeGenFileType types[] = {CodeGenFileType::ObjectFile, CodeGenFileType::AssemblyFile,
                                         CodeGenFileType::Null};
#else
    constexpr CodeGenFileType types[] = {CGFT_ObjectFile, CGFT_AssemblyFile, CGFT_Null};
#endif
    return types[type - PLN_LLVM_OBJECT];
}

class Emitter final : public Proxy
{
public:
    explicit Emitter(pln_engine &engine) : engine(engine)
    {
    }

    bool make_printer(TargetMachine &machine)
    {
        auto streamer = engine.machine->createMCStreamer(
            engine.output, engine.config.separate_dwarf ? &engine.dwarf_output : nullptr,
            file_type(engine.config.file_type), engine.module_info().getContext());
        if (streamer)
            inner.reset(machine.getTarget().createAsmPrinter(machine, std::move(*streamer)));
        else
            consumeError(streamer.takeError());
        return inner != nullptr;
    }

    // The first module gets the printer that the pass manager was shown.
    bool doInitialization(Module &module) override
    {
        const bool is_plain_code = !(engine.contents & PLN_HAS_EXTRAS);
        if (!inner && is_plain_code && !stand_in)
            stand_in = make_stand_in(*engine.machine, engine.module_info().getContext());
        if (!inner && is_plain_code && stand_in) {
            make_printer(*stand_in);
            expect_printer(*stand_in);
        } else if (!inner) {
            make_printer(*engine.machine);
        }
        return Proxy::doInitialization(module);
    }

    bool runOnFunction(Function &function) override
    {
        return !engine.stopped && Proxy::runOnFunction(function);
    }

    bool doFinalization(Module &module) override
    {
        if (!engine.stopped)
            Proxy::doFinalization(module);
        inner.reset();
        return false;
    }

private:
    pln_engine &engine;
    std::unique_ptr<TargetMachine> stand_in;
};

} // namespace

pln_shim_pass *pln_engine_asm_printer(pln_engine *engine)
{
    auto emitter = std::make_unique<Emitter>(*engine);
    if (!emitter->make_printer(*engine->machine))
        return nullptr;
    engine->has_asm_printer = true;
    return handle_of(emitter.release());
}
