// Looks at modules and functions: prints and verifies them.
#include "engine.h"

#include <llvm/IR/Module.h>
#include <llvm/IR/Verifier.h>

#include <llvm-c/Core.h>

using namespace llvm;
using namespace pln_shim;

namespace
{

const MachineFunction *machine_code(pln_engine *engine, const Function &function)
{
    return engine ? engine->module_info().getMachineFunction(function) : nullptr;
}

void print_function(pln_engine *engine, const Function &function, raw_ostream &stream)
{
    if (const MachineFunction *code = machine_code(engine, function))
        code->print(stream);
    else
        function.print(stream);
}

bool refuse(const char *what, const std::string &faults, pln_error *error)
{
    fail(error, PLN_ERROR_RUN, Twine("the ") + what + " is not valid: " + faults);
    return false;
}

} // namespace

pln_status pln_shim_fit_module(LLVMTargetMachineRef handle, LLVMModuleRef module_handle,
                               pln_error *error)
{
    const Machine &machine = machine_of(handle);
    Module &module = *unwrap(module_handle);
    if (!*LLVMGetTarget(module_handle))
#if LLVM_VERSION_MAJOR >= 21
        module.setTargetTriple(machine.getTargetTriple());
#else
        module.setTargetTriple(machine.getTargetTriple().str());
#endif
    if (module.getDataLayoutStr().empty())
        module.setDataLayout(machine.createDataLayout());
    if (machine.isCompatibleDataLayout(module.getDataLayout()))
        return PLN_OK;
    return fail(error, PLN_ERROR_USAGE,
                "the module's data layout is '" + module.getDataLayoutStr() + "', but that of " +
                    machine.getTargetTriple().str() + " is '" +
                    machine.createDataLayout().getStringRepresentation() + "'");
}

bool pln_shim_verify_module(LLVMModuleRef module, pln_error *error)
{
    std::string faults;
    raw_string_ostream stream(faults);
    return !verifyModule(*unwrap(module), &stream) || refuse("IR", faults, error);
}

bool pln_engine_verify(pln_engine *engine, LLVMValueRef handle, pln_error *error)
{
    const Function &function = *unwrap<Function>(handle);
    const MachineFunction *code = machine_code(engine, function);
    std::string faults;
    raw_string_ostream stream(faults);
    if (!code)
        return !verifyFunction(function, &stream) || refuse("IR", faults, error);
    if (code->getProperties().hasProperty(MachineFunctionProperties::Property::FailsVerification))
        return true;
#if LLVM_VERSION_MAJOR >= 20
    const bool is_valid = code->verify(nullptr, nullptr, &stream, false);
#else
    const bool is_valid = code->verify(nullptr, nullptr, false);
    stream << "LLVM has written why to standard error";
#endif
    return is_valid || refuse("machine code", faults, error);
}

bool pln_engine_failed_isel(pln_engine *engine, LLVMValueRef function)
{
    const MachineFunction *code = machine_code(engine, *unwrap<Function>(function));
    return code &&
           code->getProperties().hasProperty(MachineFunctionProperties::Property::FailedISel);
}

void pln_engine_print(pln_engine *engine, LLVMModuleRef handle, LLVMValueRef function,
                      pln_sink *sink)
{
    SinkStream stream(sink);
    if (function)
        return print_function(engine, *unwrap<Function>(function), stream);
    const Module &module = *unwrap(handle);
    if (none_of(module, [&](const Function &each) { return machine_code(engine, each); }))
        return module.print(stream, nullptr);
    for (const Function &each : module)
        print_function(engine, each, stream);
}
