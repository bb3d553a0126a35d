// Assembly printers, streamers and object writers all keep something of the last module. So the
// pass manager gets a pass that stands for the printer, and replaces it between modules. The
// exception is x86 ELF, whose printer goes on from one module of plain code to the next.
#include "engine.h"
#include "sections.h"

#include <llvm/CodeGen/AsmPrinter.h>
#include <llvm/CodeGen/MachineConstantPool.h>
#include <llvm/IR/Module.h>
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

// Not with an option that a reset streamer forgets, or that leaves something of a module in it.
bool printer_lasts(const AsmPrinter &printer)
{
    const TargetOptions &options = printer.TM.Options;
    return printer.TM.getTargetTriple().isX86() && !printer.OutStreamer->getAllowAutoPadding() &&
           !options.EmitAddrsig && !options.MCOptions.MCRelaxAll &&
           !options.MCOptions.MCSaveTempLabels &&
           options.SwiftAsyncFramePointer != SwiftAsyncFramePointerMode::DeploymentBased;
}

class Emitter final : public Proxy
{
public:
    explicit Emitter(pln_engine &engine) : engine(engine)
    {
    }

    ~Emitter() override
    {
        inner.reset(); // before its machine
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
        if (is_plain_code && !stand_in && engine.runs > 1) // it pays only if passes are kept
            stand_in = make_stand_in(*engine.machine, engine.module_info().getContext());
        if (!inner || (uses_stand_in() && !is_plain_code))
            make_printer(is_plain_code && stand_in ? *stand_in : *engine.machine);
        if (uses_stand_in())
            expect_printer(*stand_in);
        return Proxy::doInitialization(module);
    }

    bool runOnFunction(Function &function) override
    {
        const MachineFunction *code = engine.module_info().getMachineFunction(function);
        if (uses_stand_in() && code && !code->getConstantPool()->isEmpty())
            make_data_sections(*stand_in);
        return !engine.stopped && Proxy::runOnFunction(function);
    }

    bool doFinalization(Module &module) override
    {
        if (uses_stand_in() && !module.global_empty())
            make_data_sections(*stand_in);
        if (!engine.stopped)
            Proxy::doFinalization(module);
        if (!uses_stand_in() || !printer_lasts(printer()))
            inner.reset();
        return false;
    }

private:
    const AsmPrinter &printer() const
    {
        return static_cast<const AsmPrinter &>(*inner);
    }

    bool uses_stand_in() const
    {
        return &printer().TM == stand_in.get();
    }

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
