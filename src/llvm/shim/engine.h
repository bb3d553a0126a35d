// The engine's insides, for the shim's other files.
#ifndef PLN_LLVM_SHIM_ENGINE_H
#define PLN_LLVM_SHIM_ENGINE_H

#include "common.h"

#include <llvm/CodeGen/MachineFunction.h>
#include <llvm/CodeGen/MachineModuleInfo.h>
#include <llvm/IR/LegacyPassManager.h>
#include <llvm/Pass.h>

#include <vector>

namespace llvm
{
class PMTopLevelManager;
class TargetPassConfig;
} // namespace llvm

namespace pln_shim
{

inline llvm::Pass *pass_of(pln_shim_pass *pass)
{
    return reinterpret_cast<llvm::Pass *>(pass);
}

inline pln_shim_pass *handle_of(llvm::Pass *pass)
{
    return reinterpret_cast<pln_shim_pass *>(pass);
}

// LLVM knows a kind of pass by an address, and never writes through it.
template <typename Kind> char &id_of()
{
    static constexpr char id = 0;
    return const_cast<char &>(id);
}

// Takes the passes that a target hands to its pass manager, and runs none.
struct Collector final : llvm::legacy::PassManagerBase {
    void add(llvm::Pass *pass) override
    {
        passes.emplace_back(pass);
    }

    std::vector<std::unique_ptr<llvm::Pass>> passes;
};

// Object writers go back to patch what they wrote, so this needs a buffer rather than any sink.
class BufferStream final : public llvm::raw_pwrite_stream
{
public:
    explicit BufferStream(pln_buffer *buffer);
    ~BufferStream() override;
    pln_status finish(pln_error *error);

private:
    void write_impl(const char *bytes, size_t size) override;
    void pwrite_impl(const char *bytes, size_t size, uint64_t offset) override;
    uint64_t current_pos() const override;

    pln_buffer *buffer;
    pln_sink sink;
    uint64_t lost = 0; // what the buffer had no memory for
};

// Stands in the pass manager for a function pass that the manager does not own.
class Proxy : public llvm::FunctionPass
{
public:
    llvm::StringRef getPassName() const override;
    void getAnalysisUsage(llvm::AnalysisUsage &usage) const override;
    bool doInitialization(llvm::Module &module) override;
    bool runOnFunction(llvm::Function &function) override;
    bool doFinalization(llvm::Module &module) override;

protected:
    Proxy() : FunctionPass(id_of<Proxy>())
    {
    }

    std::unique_ptr<llvm::FunctionPass> inner;

private:
    void bind_analyses();

    bool has_all_analyses = false;
};

pln_properties properties_of(const llvm::MachineFunctionProperties &properties);
// Makes sure that function passes go to the engine's own, quicker manager.
void open_function_manager(pln_engine &engine);

} // namespace pln_shim

// The members are in the order in which they depend on one another.
struct pln_engine {
    pln_engine(LLVMTargetMachineRef machine, const pln_engine_config &config);

    llvm::MachineModuleInfo &module_info() const
    {
        return module_info_pass->getMMI();
    }

    llvm::PMTopLevelManager &top_manager() const;

    const pln_codegen_options &options;
    const pln_llvm_config &config;
    pln_shim::Machine *machine;
    pln_shim::BufferStream output, dwarf_output;
    pln_shim::SinkStream log;
    pln_shim::Collector listed;
    llvm::legacy::PassManager manager;
    llvm::TargetPassConfig *pass_config = nullptr; // these two are the manager's
    llvm::MachineModuleInfoWrapperPass *module_info_pass = nullptr;

    bool has_asm_printer = false;
    llvm::DenseMap<const llvm::Pass *, unsigned> works_on;
    unsigned contents = PLN_HAS_EVERYTHING; // of the module that is being compiled
    bool is_observed = false; // by LLVM's own timers or size remarks, which its own loop serves
    size_t runs = 0;
    // A machine takes its fast-math options from a function only as it makes a subtarget, which a
    // used one has done already.
    bool lacks_fp_options = false;
    bool stopped = false; // a callback has failed
};

#endif
