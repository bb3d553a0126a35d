/* A plugin for passline-llc. Its optional pass `spoil` changes what @second returns. */
#include <passline/passline.h>

#include <llvm-c/Core.h>

#include <string.h>

static bool spoil(LLVMValueRef function)
{
    size_t size;
    if (strcmp(LLVMGetValueName2(function, &size), "second") != 0)
        return false;
    LLVMValueRef last = LLVMGetLastInstruction(LLVMGetLastBasicBlock(function));
    LLVMSetOperand(last, 0, LLVMConstInt(LLVMTypeOf(LLVMGetOperand(last, 0)), 666, false));
    return true;
}

PLN_CHANGING_PASS(struct LLVMOpaqueValue, spoil)

static const pln_pass spoil_pass = {"spoil", &pln_function, .optional = true,
                                    .run = PLN_RUN(spoil)};

static void add_spoil(pln_builder *builder, void *data)
{
    (void)data;
    pln_add(builder, &spoil_pass);
}

static pln_status install(pln_registry *registry, pln_error *error)
{
    pln_status status = pln_register_pass(registry, &spoil_pass, error);
    return status ? status : pln_register_extension(registry, "pre-isel", add_spoil, NULL, error);
}

PLN_PLUGIN("spoiler", install);
