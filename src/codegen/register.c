#include "codegen/state.h"

#include <passline/text.h>

#define CATALOGUE_ADDRESS(id) &pln_pass_##id,
static const pln_pass *const catalogue_passes[] = {PLN_CATALOGUE(CATALOGUE_ADDRESS)};

static const struct {
    const char *name;
    const pln_pass *pass;
} catalogue_allocators[] = {
    {"fast", &pln_pass_regallocfast},
    {"basic", &pln_pass_regallocbasic},
    {"greedy", &pln_pass_greedy},
    {"pbqp", &pln_pass_regallocpbqp},
};

static const struct {
    const char *name;
    pln_properties bit;
} catalogue_properties[] = {
    {"machine-code", PLN_MACHINE_CODE}, {"ssa", PLN_SSA},
    {"no-phis", PLN_NO_PHIS},           {"no-virtual-registers", PLN_NO_VREGS},
    {"legalized", PLN_LEGALIZED},       {"banks-selected", PLN_BANKS_SELECTED},
    {"selected", PLN_SELECTED},         {"rewrite-pending", PLN_REWRITE_PENDING},
    {"emitted", PLN_EMITTED},           {"frame-open", PLN_FRAME_OPEN},
};

static const pln_preset codegen_preset = {"codegen", "The target's standard pipeline",
                                          pln_level_params, .expand = pln_cg_expand_preset};

static pln_status fill_with_catalogue(pln_registry *registry, void *data, pln_error *error)
{
    (void)data;
    pln_status status = pln_register_preset(registry, &codegen_preset, error);
    for (size_t i = 0; i < PLN_COUNT(catalogue_passes) && !status; i++)
        status = pln_register_pass(registry, catalogue_passes[i], error);
    for (size_t i = 0; i < PLN_COUNT(catalogue_allocators) && !status; i++)
        status = pln_register_regalloc(registry, catalogue_allocators[i].name,
                                       catalogue_allocators[i].pass, error);
    for (size_t i = 0; i < PLN_COUNT(catalogue_properties) && !status; i++)
        status = pln_register_property(registry, catalogue_properties[i].bit,
                                       catalogue_properties[i].name, error);
    return status ? status : pln_cg_register_points(registry, error);
}

pln_status pln_register_codegen(pln_registry *registry, pln_error *error)
{
    return pln_register_atomically(registry, fill_with_catalogue, NULL, error);
}
