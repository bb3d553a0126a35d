// A user's machine pass, and its factory.
#include <passline/llvm.h>

#include <llvm/CodeGen/MachineFunctionPass.h>

namespace
{

struct AlignFunctions : llvm::MachineFunctionPass {
    explicit AlignFunctions(long bytes) : MachineFunctionPass(id), alignment(bytes)
    {
    }

    bool runOnMachineFunction(llvm::MachineFunction &function) override
    {
        function.setAlignment(alignment);
        return true;
    }

    static inline char id;
    llvm::Align alignment;
};

pln_status make_aligner(const pln_step *step, void * /*data*/, void **state, pln_error *error)
{
    const long bytes = pln_param_number(pln_step_params(step), "bytes", 0);
    if (bytes <= 0 || !llvm::isPowerOf2_64(bytes))
        return pln_error_set(error, PLN_ERROR_PARAM, "%ld is no power of two", bytes);
    *state = static_cast<llvm::Pass *>(new AlignFunctions(bytes));
    return PLN_OK;
}

} // namespace

extern "C" pln_create_fn *const aligner_factory = make_aligner;
