// Passes that call a C function.
#include "engine.h"

#include <llvm/IR/Module.h>

using namespace llvm;
using namespace pln_shim;

namespace
{

template <typename Base> class Callback : public Base
{
public:
    Callback(pln_engine &engine, const pln_shim_callback &callback)
        : Base(id_of<Callback>()), engine(engine), callback(callback)
    {
    }

    StringRef getPassName() const override
    {
        return callback.name;
    }

    void getAnalysisUsage(AnalysisUsage &usage) const override
    {
        if (callback.preserves_all)
            usage.setPreservesAll();
        // The selector needs it as an analysis, and running it twice would guard twice.
        usage.addPreserved("stack-protector");
    }

protected:
    bool call(void *unit)
    {
        if (engine.stopped)
            return false;
        const pln_outcome outcome = callback.run(unit, callback.data);
        engine.stopped = outcome == PLN_FAILED;
        return outcome != PLN_UNCHANGED;
    }

private:
    pln_engine &engine;
    pln_shim_callback callback;
};

struct OnFunction final : Callback<FunctionPass> {
    using Callback::Callback;

    bool runOnFunction(Function &function) override
    {
        return call(wrap(&function));
    }
};

struct OnModule final : Callback<ModulePass> {
    using Callback::Callback;

    bool runOnModule(Module &module) override
    {
        return call(wrap(&module));
    }
};

} // namespace

pln_shim_pass *pln_engine_callback(pln_engine *engine, const pln_shim_callback *callback)
{
    if (callback->on_module)
        return handle_of(new OnModule(*engine, *callback));
    return handle_of(new OnFunction(*engine, *callback));
}
