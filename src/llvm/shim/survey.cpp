// One look through a module, before it is compiled.
#include "llvm/shim.h"

#include <llvm/IR/Constants.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>

using namespace llvm;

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

hash_code hash_of_flags(const Module &module)
{
    SmallVector<Module::ModuleFlagEntry, 8> flags;
    module.getModuleFlagsMetadata(flags);
    hash_code hash = 0;
    for (const Module::ModuleFlagEntry &flag : flags) {
        // Clang sets it for some modules of a build, and LLVM reads it again for each function.
        if (flag.Key->getString() == "debug-info-assignment-tracking")
            continue;
        const auto *text = dyn_cast_or_null<MDString>(flag.Val);
        const auto *number = mdconst::dyn_extract_or_null<ConstantInt>(flag.Val);
        hash = hash_combine(hash, flag.Key->getString(), text ? text->getString() : "",
                            number ? number->getLimitedValue() : 0);
    }
    return hash;
}

unsigned when(bool condition, unsigned contents)
{
    return condition ? contents : 0;
}

// A private symbol gets a prefix, unless its name forbids that.
bool may_be_named_as_section(const GlobalObject &object)
{
    const char first = object.getName().front();
    return first == '\1' || (first == '.' && !object.hasPrivateLinkage());
}

unsigned contents_of(const GlobalObject &object)
{
    return when(!object.hasName() || may_be_named_as_section(object) || object.hasSection() ||
                    object.isThreadLocal() || object.hasAppendingLinkage() ||
                    object.getMetadata(LLVMContext::MD_dbg),
                PLN_HAS_EXTRAS);
}

unsigned contents_of_intrinsic(StringRef name)
{
    const auto is_in = [&](auto... families) { return (name.contains(families) || ...); };
    return when(is_in("llvm.experimental.", "llvm.pseudoprobe", "llvm.hwasan.", "llvm.dbg.",
                      "llvm.gc", "llvm.eh.", "llvm.objc.", "llvm.fake.use", "llvm.reloc."),
                PLN_HAS_EXTRAS) |
           when(is_in("llvm.is.constant", "llvm.objectsize"), PLN_HAS_QUERIES) |
           when(is_in("llvm.x86.", "llvm.vector.", "llvm.vp.", "llvm.masked."), PLN_HAS_VECTORS);
}

bool is_wide(const Value &value)
{
    return value.getType()->isIntegerTy() && value.getType()->getIntegerBitWidth() > 64;
}

bool asks_for_probes(const Attribute &attribute)
{
    const StringRef name = attribute.isStringAttribute() ? attribute.getKindAsString() : "";
    return name.contains("instrument") || name.contains("xray") || name.contains("fentry") ||
           name.contains("patchable");
}

unsigned contents_of(const Instruction &instruction)
{
    const auto *call = dyn_cast<CallBase>(&instruction);
    const Type &type = *instruction.getType();
    return when(type.isVectorTy() || type.isX86_AMXTy(), PLN_HAS_VECTORS) |
           when(is_wide(instruction) || instruction.getOpcode() == Instruction::FRem ||
                    (instruction.isCast() && is_wide(*instruction.getOperand(0))),
                PLN_HAS_WIDE_MATH) |
           when(instruction.isAtomic(), PLN_HAS_ATOMICS) |
           when(call ? call->isInlineAsm() || call->hasOperandBundles()
                     : isa<IndirectBrInst>(instruction) ||
                           instruction.hasMetadata(LLVMContext::MD_make_implicit),
                PLN_HAS_EXTRAS);
}

unsigned contents_of(const Function &function)
{
    if (function.isIntrinsic())
        return contents_of_intrinsic(function.getName());
    unsigned contents = contents_of(static_cast<const GlobalObject &>(function)) |
                        when(function.hasPersonalityFn() || function.hasGC(), PLN_HAS_EXTRAS);
    contents |=
        when(any_of(function.getAttributes().getFnAttrs(), asks_for_probes), PLN_HAS_PROBES);
    for (const Type *type : function.getFunctionType()->params())
        contents |= when(type->isVectorTy(), PLN_HAS_VECTORS);
    for (const BasicBlock &block : function)
        for (const Instruction &instruction : block)
            contents |= contents_of(instruction);
    return contents;
}

unsigned contents_of(const Module &module)
{
    unsigned contents =
        PLN_HAS_ANYTHING | when(!module.getModuleInlineAsm().empty() || !module.alias_empty() ||
                                    !module.ifunc_empty() || module.getModuleFlag("CG Profile"),
                                PLN_HAS_EXTRAS);
    for (const NamedMDNode &node : module.named_metadata())
        contents |= when(node.getName() != "llvm.module.flags" && node.getName() != "llvm.ident",
                         PLN_HAS_EXTRAS);
    for (const GlobalVariable &variable : module.globals())
        contents |= contents_of(variable) | when(variable.hasImplicitSection(), PLN_HAS_EXTRAS);
    for (const Function &function : module)
        contents |= contents_of(function);
    return contents;
}

// LLVM's passes never forget a collector, nor the addresses of catch pads, which a later module may
// have for others. Before LLVM 19, they cannot be made to forget protected stack slots either.
bool marks_passes(const Function &function)
{
    return function.hasGC() || (LLVM_VERSION_MAJOR < 19 && function.hasStackProtectorFnAttr()) ||
           (function.hasPersonalityFn() &&
            any_of(instructions(function),
                   [](const Instruction &each) { return isa<CatchPadInst>(each); }));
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
        survey.marks_passes |= marks_passes(function);
        survey.has_debug_info |= function.getSubprogram() != nullptr;
    }
    survey.settings = hash_combine(mode, hash_of_flags(module));
    survey.has_debug_info |= module.getNamedMetadata("llvm.dbg.cu") != nullptr;
    survey.marks_machine =
        module.getNamedGlobal("llvm.used") || module.getFunction("llvm.ppc.fixed.addr.ld");
    survey.contents = contents_of(module);
    return survey;
}
