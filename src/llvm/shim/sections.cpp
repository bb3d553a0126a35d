#include "sections.h"

#include <llvm/MC/MCAsmInfo.h>
#include <llvm/MC/MCContext.h>
#include <llvm/MC/MCInstrInfo.h>
#include <llvm/MC/MCRegisterInfo.h>
#include <llvm/MC/MCSectionELF.h>
#include <llvm/MC/MCSubtargetInfo.h>
#include <llvm/Target/TargetLoweringObjectFile.h>

using namespace llvm;
using namespace pln_shim;

namespace
{

// LLVM sets a table's context only by filling the whole table. An explicit instantiation may name a
// private member.
MCContext *&context_of(MCObjectFileInfo &table);

template <MCContext *MCObjectFileInfo::*Member> struct ContextWriter {
    friend MCContext *&context_of(MCObjectFileInfo &table)
    {
        return table.*Member;
    }
};

template struct ContextWriter<&MCObjectFileInfo::Ctx>;

// Stands for the machine's table of sections during the one call that would fill it.
class Filler final : public TargetLoweringObjectFile
{
public:
    Filler(Machine &machine, MCContext &context)
        : table(*machine.getObjFileLowering()),
          models(machine.getTargetTriple(), machine.getMCAsmInfo(), machine.getMCRegisterInfo(),
                 machine.getMCSubtargetInfo())
    {
        table.Initialize(models, machine);
        full = table;
        context_of(full) = &context;
    }

    void Initialize(MCContext & /*context*/, const TargetMachine & /*stand_in*/) override
    {
        static_cast<MCObjectFileInfo &>(table) = full;
        make({&Filler::TextSection, &Filler::DataSection, &Filler::ReadOnlySection,
              &Filler::EHFrameSection});
        is_expected = has_data_sections = false;
    }

    void make_data_sections()
    {
        if (!std::exchange(has_data_sections, true))
            make({&Filler::BSSSection, &Filler::DataRelROSection, &Filler::MergeableConst4Section,
                  &Filler::MergeableConst8Section, &Filler::MergeableConst16Section,
                  &Filler::MergeableConst32Section});
    }

    MCSection *getExplicitSectionGlobal(const GlobalObject *object, SectionKind kind,
                                        const TargetMachine &machine) const override
    {
        return table.getExplicitSectionGlobal(object, kind, machine);
    }

    MCSection *SelectSectionForGlobal(const GlobalObject *object, SectionKind kind,
                                      const TargetMachine &machine) const override
    {
        return table.SectionForGlobal(object, kind, machine);
    }

    TargetLoweringObjectFile &table;
    bool is_expected = false;

private:
    void make(std::initializer_list<MCSection * MCObjectFileInfo::*> members)
    {
        for (const auto member : members) {
            const auto &model = static_cast<const MCSectionELF &>(*(full.*member));
            table.*member = context_of(full)->getELFSection(
                model.getName(), model.getType(), model.getFlags(), model.getEntrySize(), "", false,
                model.getUniqueID(), nullptr);
        }
    }

    bool has_data_sections = false;
    MCContext models; // holds the sections of `full`
    MCObjectFileInfo full;
};

class StandIn final : public TargetMachine
{
public:
    StandIn(Machine &machine, MCContext &context)
        : TargetMachine(machine.getTarget(), machine.createDataLayout().getStringRepresentation(),
                        machine.getTargetTriple(), machine.getTargetCPU(),
                        machine.getTargetFeatureString(), machine.Options),
          filler(machine, context), machine(machine)
    {
        RM = machine.getRelocationModel();
        CMModel = machine.getCodeModel();
        OptLevel = machine.getOptLevel();
        copy_data_threshold(machine, *this);
        AsmInfo.reset(machine.getMCAsmInfo());
        MRI.reset(machine.getMCRegisterInfo());
        MII.reset(machine.getMCInstrInfo());
        STI.reset(machine.getMCSubtargetInfo());
    }

    ~StandIn() override
    {
        // These were only borrowed.
        std::ignore =
            std::make_tuple(AsmInfo.release(), MRI.release(), MII.release(), STI.release());
    }

    TargetLoweringObjectFile *getObjFileLowering() const override
    {
        return filler.is_expected ? &filler : &filler.table;
    }

    const TargetSubtargetInfo *getSubtargetImpl(const Function &function) const override
    {
        return machine.getSubtargetImpl(function);
    }

    bool isNoopAddrSpaceCast(unsigned from, unsigned to) const override
    {
        return machine.isNoopAddrSpaceCast(from, to);
    }

    mutable Filler filler;

private:
    const Machine &machine;
};

} // namespace

std::unique_ptr<TargetMachine> pln_shim::make_stand_in(Machine &machine, MCContext &context)
{
    // Other targets' printers take their machine to be of their own class.
    const Triple &triple = machine.getTargetTriple();
    if (!triple.isOSBinFormatELF() || !(triple.isX86() || triple.isAArch64()) ||
        machine.Options.ForceDwarfFrameSection)
        return nullptr;
#if LLVM_VERSION_MAJOR >= 22
    if (machine.Options.MCOptions.EmitSFrameUnwind)
        return nullptr;
#endif
    return std::make_unique<StandIn>(machine, context);
}

void pln_shim::expect_printer(TargetMachine &stand_in)
{
    static_cast<StandIn &>(stand_in).filler.is_expected = true;
}

void pln_shim::make_data_sections(TargetMachine &stand_in)
{
    static_cast<StandIn &>(stand_in).filler.make_data_sections();
}
