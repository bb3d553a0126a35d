/* Passes that would only look through a module, and find nothing to do. */
#include "llvm/compiler.h"

static const struct {
    unsigned contents;
    const char *names;
} specialists[] = {
    {PLN_HAS_VECTORS,
     " expandvp scalarize-masked-mem-intrin expand-reductions interleaved-access"
     " replace-with-veclib x86-partial-reduction lower-amx-intrinsics lower-amx-type"
     " x86-lower-amx-intrinsics x86-lower-amx-type fastpretileconfig fasttileconfig lowertilecopy"
     " x86-fast-pre-tile-config x86-fast-tile-config x86-lower-tile-copy tilepreconfig tileconfig"
     " x86-tile-config "},
    {PLN_HAS_VECTORS | PLN_HAS_WIDE_MATH,
     " expand-ir-insts expand-large-div-rem expand-large-fp-convert "},
    {PLN_HAS_PROBES,
     " post-inline-ee-instrument fentry-insert xray-instrumentation patchable-function "},
    {PLN_HAS_ATOMICS, " atomic-expand "},
    {PLN_HAS_QUERIES, " lower-constant-intrinsics "},
    {PLN_HAS_EXTRAS,
     " gc-lowering shadow-stack-gc-lowering gc-analysis dwarfehprepare"
     " callbrprepare funclet-layout fixup-statepoint-caller-saved stackmap-liveness"
     " removeredundantdebugvalues livedebugvalues pseudo-probe-inserter indirectbr-expand"
     " objc-arc-contract x86-cleanup-local-dynamic-tls x86argumentstackrebase"
     " remove-loads-into-fake-uses "},
    {PLN_HAS_COSTLY_CONSTANTS, " consthoist "},
    {PLN_HAS_JOINED_TESTS, " mergeicmps "},
    {PLN_HAS_INLINABLE_CALLS, " expandmemcmp partially-inline-libcalls "},
    {PLN_HAS_FRAME_MOVES, " cfi-instr-inserter "},
    {PLN_HAS_FLAG_COPIES, " x86-flags-copy-lowering "},
    {PLN_HAS_X87, " x86-codegen x86-fp-stackifier "},
};

unsigned pln_works_on(const char *name)
{
    name = pln_catalogue_name(name);
    for (size_t i = 0; i < PLN_COUNT(specialists); i++)
        if (pln_is_one_of(specialists[i].names, name))
            return specialists[i].contents;
    return PLN_HAS_ANYTHING;
}

/* Only the target's own passes are known to add nothing that the survey looks for. */
bool pln_survey_holds(const pln_llvm_compiler *compiler)
{
    for (size_t i = 0; i < compiler->plan_count; i++) {
        const pln_planned *planned = &compiler->plan[i];
        const pln_pass *pass = pln_step_pass(planned->step);
        bool is_standard = planned->listed != PLN_NOT_LISTED || pass->outside_cuts;
        if (pln_binding_of(compiler, planned->step).run || !is_standard)
            return false;
    }
    return true;
}
