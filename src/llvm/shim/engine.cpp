// Collects a target's pass objects, and runs the chosen ones on a module.
#include "engine.h"

#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/CodeGen/TargetPassConfig.h>
#include <llvm/IR/LegacyPassManagers.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/OptBisect.h>
#include <llvm/Support/TimeProfiler.h>
#include <llvm/Target/TargetLoweringObjectFile.h>
#if LLVM_VERSION_MAJOR >= 22
#include <llvm/Analysis/RuntimeLibcallInfo.h>
#include <llvm/CodeGen/LibcallLoweringInfo.h>
#endif

#include <cstring>

using namespace llvm;
using namespace pln_shim;

BufferStream::BufferStream(pln_buffer *buffer) : buffer(buffer), sink(pln_buffer_sink(buffer))
{
    SetBufferSize(4096);
}

BufferStream::~BufferStream()
{
    flush();
}

pln_status BufferStream::finish(pln_error *error)
{
    flush();
    return pln_sink_check(&sink, error);
}

void BufferStream::write_impl(const char *bytes, size_t size)
{
    pln_write(&sink, bytes, size);
    if (sink.status != PLN_OK)
        lost += size;
}

void BufferStream::pwrite_impl(const char *bytes, size_t size, uint64_t offset)
{
    flush();
    if (sink.status == PLN_OK)
        std::memcpy(buffer->text + offset, bytes, size);
}

uint64_t BufferStream::current_pos() const
{
    return buffer->size + lost;
}

namespace
{

// Null if the target cannot select instructions as it is asked to.
std::unique_ptr<TargetPassConfig> collect(pln_engine &engine, Collector &collector)
{
    Machine &machine = *engine.machine;
    std::unique_ptr<TargetPassConfig> config(machine.createPassConfig(collector));
    if (!config)
        return nullptr;
    config->setDisableVerify(engine.options.disable_verify);
    if (config->addISelPasses())
        return nullptr;
    config->addMachinePasses();
    // LLVM has just chosen for itself, from a flag of the process.
    if (engine.options.fast_isel) {
        machine.setFastISel(engine.options.fast_isel == PLN_YES);
        machine.setO0WantsFastISel(engine.options.fast_isel == PLN_YES);
    }
    return config;
}

#if LLVM_VERSION_MAJOR >= 22
// Its tables depend only on the subtarget, so they need not go with each module.
struct LastingLibcalls final : LibcallLoweringInfoWrapper {
    void releaseMemory() override
    {
    }
};
#endif

// What llc gives its pass manager before any pass.
void add_library_info(pln_engine &engine)
{
    const Triple &triple = engine.machine->getTargetTriple();
#if LLVM_VERSION_MAJOR >= 22
    const TargetOptions &options = engine.machine->Options;
    engine.manager.add(
        new TargetLibraryInfoWrapperPass(TargetLibraryInfoImpl(triple, options.VecLib)));
    engine.manager.add(new RuntimeLibraryInfoWrapper(triple, options.ExceptionModel,
                                                     options.FloatABIType, options.EABIVersion,
                                                     options.MCOptions.ABIName, options.VecLib));
    engine.manager.add(new LastingLibcalls);
#else
    engine.manager.add(new TargetLibraryInfoWrapperPass(triple));
#endif
}

// While it lives, passes that can be skipped ask the job whether to run.
class Gate final : public OptPassGate
{
public:
    Gate(LLVMContext &context, const pln_engine_job &job)
        : context(context), previous(context.getOptPassGate()), job(job)
    {
        if (job.may_optimize)
            context.setOptPassGate(*this);
    }

    ~Gate() override
    {
        context.setOptPassGate(previous);
    }

#if LLVM_VERSION_MAJOR >= 21
    bool shouldRunPass(StringRef, StringRef) const override
#elif LLVM_VERSION_MAJOR >= 16
    bool shouldRunPass(StringRef, StringRef) override
#else
    bool shouldRunPass(const Pass *, StringRef) override
#endif
    {
        return job.may_optimize(job.data);
    }

    bool isEnabled() const override
    {
        return true;
    }

private:
    LLVMContext &context;
    OptPassGate &previous;
    const pln_engine_job &job;
};

// Immutable passes are released here, since the manager would do it with a timer and a log each.
void run_passes(pln_engine &engine, Module &module)
{
    PMTopLevelManager &top = engine.top_manager();
    if (engine.runs++ == 0)
        for (Pass *pass : top.getImmutablePasses())
            top.setLastUser(pass, pass);
    engine.manager.run(module);
    for (Pass *pass : top.getImmutablePasses())
        pass->releaseMemory();
}

// LLVM resets the module info as its passes finish. That keeps the memory for the next module, but
// also some of a module that is not plain, such as its pseudo probes.
bool reset_suffices(const pln_engine &engine, const Module &module)
{
    constexpr size_t runs_per_renewal = 64; // its tables never shrink
    return !(engine.contents & PLN_HAS_EXTRAS) && engine.runs % runs_per_renewal != 0 &&
           none_of(module, [&](const Function &function) {
               return engine.module_info().getMachineFunction(function);
           });
}

// Passes hold the address, so the new one is made in place.
void renew_module_info(pln_engine &engine)
{
    MachineModuleInfo *info = &engine.module_info();
    info->~MachineModuleInfo();
    new (info) MachineModuleInfo(engine.machine);
}

} // namespace

pln_engine::pln_engine(LLVMTargetMachineRef machine, const pln_engine_config &config)
    : options(*config.options), config(*config.config), machine(&machine_of(machine)),
      output(config.output), dwarf_output(config.dwarf_output), log(config.config->log)
{
}

PMTopLevelManager &pln_engine::top_manager() const
{
    return *pass_config->getResolver()->getPMDataManager().getTopLevelManager();
}

pln_engine *pln_engine_new(LLVMTargetMachineRef machine, const pln_engine_config *config,
                           pln_error *error)
{
    auto engine = std::make_unique<pln_engine>(machine, *config);
    if (config->config->split_dwarf_file)
        engine->machine->Options.MCOptions.SplitDwarfFile = config->config->split_dwarf_file;
    engine->pass_config = collect(*engine, engine->listed).release();
    if (!engine->pass_config) {
        fail(error, PLN_ERROR_MISSING,
             "LLVM's target '" + engine->machine->getTargetTriple().str() + "' has no " +
                 (engine->machine->Options.EnableGlobalISel ? "GlobalISel (-global-isel)"
                                                            : "instruction selector"));
        return nullptr;
    }
    engine->module_info_pass = new MachineModuleInfoWrapperPass(engine->machine);
    add_library_info(*engine);
    engine->manager.add(engine->pass_config);
    engine->manager.add(engine->module_info_pass);
    return engine.release();
}

void pln_engine_free(pln_engine *engine)
{
    delete engine;
}

size_t pln_engine_listed_count(const pln_engine *engine)
{
    return engine->listed.passes.size();
}

pln_shim_pass *pln_engine_listed(pln_engine *engine, size_t index)
{
    auto &passes = engine->listed.passes;
    if (!passes[index]) {
        Collector again;
        collect(*engine, again);
        for (size_t i = 0; i < passes.size(); i++)
            if (!passes[i])
                passes[i] = std::move(again.passes[i]);
    }
    return handle_of(passes[index].get());
}

pln_shim_pass *pln_engine_take_listed(pln_engine *engine, size_t index)
{
    pln_engine_listed(engine, index);
    return handle_of(engine->listed.passes[index].release());
}

pln_shim_pass *pln_engine_first_at(pln_engine *engine, pln_level level, const char *argument)
{
    Machine &machine = *engine->machine;
    const Level own_level = machine.getOptLevel();
    const TargetOptions own_options = machine.Options;
    Collector other;
    machine.setOptLevel(llvm_level(level));
    collect(*engine, other);
    machine.setOptLevel(own_level);
    machine.Options = own_options;
    for (auto &pass : other.passes) {
        pln_shim_description description;
        pln_shim_describe(handle_of(pass.get()), &description);
        if (argument ? StringRef(argument) == description.argument : description.is_selector)
            return handle_of(pass.release());
    }
    return nullptr;
}

void pln_engine_add(pln_engine *engine, pln_shim_pass *pass, unsigned works_on)
{
    if (works_on != PLN_HAS_ANYTHING)
        engine->works_on[pass_of(pass)] = works_on;
    if (pass_of(pass)->getPassKind() == PT_Function)
        open_function_manager(*engine);
    engine->manager.add(pass_of(pass));
}

pln_status pln_engine_run(pln_engine *engine, const pln_engine_job *job, pln_error *error)
{
    Module &module = *unwrap(job->module);
    Machine &machine = *engine->machine;
    const ErrorTrap trap(module.getContext(), engine->config.log);
    const Gate gate(module.getContext(), *job);
    // Each function's attributes are written into these.
    const TargetOptions options = machine.Options;
    if (engine->config.follows_code_model_flag && module.getCodeModel())
        machine.setCodeModel(*module.getCodeModel());
    if (job->path)
        machine.Options.ObjectFilenameForDebug = job->path;
    if (!engine->has_asm_printer)
        machine.getObjFileLowering()->Initialize(engine->module_info().getContext(), machine);
    engine->is_observed = TimePassesIsEnabled || timeTraceProfilerEnabled() ||
                          module.shouldEmitInstrCountChangedRemark();
    engine->contents = engine->is_observed ? unsigned{PLN_HAS_EVERYTHING} : job->contents;
    engine->lacks_fp_options = job->machine_is_used;

    run_passes(*engine, module);

    if (!reset_suffices(*engine, module))
        renew_module_info(*engine);
    machine.Options = options;
    pln_status status = trap.report(PLN_ERROR_RUN, error);
    if (status == PLN_OK)
        status = engine->output.finish(error);
    if (status == PLN_OK)
        status = engine->dwarf_output.finish(error);
    return status;
}
