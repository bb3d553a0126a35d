// Looks at modules and functions: surveys, prints and verifies them.
#include "engine.h"

#include <llvm/IR/Constants.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/Verifier.h>

using namespace llvm;
using namespace pln_shim;

namespace
{

unsigned fp_mode(const Function &function)
{
    unsigned mode = 0;
    for (const char *name : {"unsafe-fp-math", "no-infs-fp-math", "no-nans-fp-math",
                             "no-signed-zeros-fp-math", "approx-func-fp-math"})
        mode = mode << 1 | function.getFnAttribute(name).getValueAsBool();
    return mode;
}

bool is_plain(const GlobalObject &object)
{
    return object.hasName() && object.getName().front() != '.' && !object.hasSection() &&
           !object.hasMetadata();
}

bool is_plain_code(const Module &module)
{
    const auto is_plain_function = [](const Function &function) {
        // Stack maps and their kin have sections of their own.
        return is_plain(function) && !function.hasPersonalityFn() && !function.hasGC() &&
               !function.getName().contains("llvm.experimental.") &&
               !function.getName().contains("llvm.pseudoprobe");
    };
    const auto is_plain_variable = [](const GlobalVariable &variable) {
        return is_plain(variable) && !variable.isThreadLocal() && !variable.hasAppendingLinkage();
    };
    const auto is_plain_note = [](const NamedMDNode &node) {
        return node.getName() == "llvm.module.flags" || node.getName() == "llvm.ident";
    };
    return module.getModuleInlineAsm().empty() && module.alias_empty() && module.ifunc_empty() &&
           all_of(module.named_metadata(), is_plain_note) && all_of(module, is_plain_function) &&
           all_of(module.globals(), is_plain_variable);
}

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

} // namespace

pln_shim_survey pln_shim_survey_module(LLVMModuleRef handle)
{
    const Module &module = *unwrap(handle);
    pln_shim_survey survey = {};
    unsigned mode = 0;
    bool is_first = true;
    for (const Function &function : module) {
        if (function.isDeclaration())
            continue;
        const unsigned previous = std::exchange(mode, fp_mode(function));
        survey.mixed_fp_modes |= !std::exchange(is_first, false) && mode != previous;
        survey.has_gc |= function.hasGC();
    }
    const auto *abi = dyn_cast_or_null<MDString>(module.getModuleFlag("target-abi"));
    const auto *small_data =
        mdconst::dyn_extract_or_null<ConstantInt>(module.getModuleFlag("SmallDataLimit"));
    survey.kept_inputs =
        hash_combine(mode, module.getOverrideStackAlignment(), abi ? abi->getString() : "",
                     small_data ? small_data->getSExtValue() : -1);
    survey.has_used_list = module.getNamedGlobal("llvm.used") != nullptr;
    survey.is_plain_code = is_plain_code(module);
    return survey;
}

pln_status pln_shim_fit_layout(LLVMTargetMachineRef handle, LLVMModuleRef module_handle,
                               pln_error *error)
{
    const Machine &machine = machine_of(handle);
    Module &module = *unwrap(module_handle);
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
    return !verifyModule(*unwrap(module), &stream) ||
           fail(error, PLN_ERROR_RUN, "the IR is not valid: " + faults) == PLN_OK;
}

bool pln_engine_verify(pln_engine *engine, LLVMValueRef handle, pln_error *error)
{
    const Function &function = *unwrap<Function>(handle);
    const MachineFunction *code = machine_code(engine, function);
    std::string faults;
    raw_string_ostream stream(faults);
    if (!code)
        return !verifyFunction(function, &stream) ||
               fail(error, PLN_ERROR_RUN, "the IR is not valid: " + faults) == PLN_OK;
    if (code->getProperties().hasProperty(MachineFunctionProperties::Property::FailsVerification))
        return true;
#if LLVM_VERSION_MAJOR >= 20
    const bool is_valid = code->verify(nullptr, nullptr, &stream, false);
#else
    const bool is_valid = code->verify(nullptr, nullptr, false);
    stream << "LLVM has written why to standard error";
#endif
    return is_valid ||
           fail(error, PLN_ERROR_RUN, "the machine code is not valid: " + faults) == PLN_OK;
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
