/* The kinds, groups and passes that every registry knows. */
#include "registry/registry.h"

const pln_param pln_kind_params[] = {
    {"eager-inv", PLN_PARAM_FLAG, "drop each unit's analyses when its passes are done"}, {0}};

const pln_kind pln_module = PLN_KIND("module", NULL);
const pln_kind pln_cgscc = PLN_KIND("cgscc", &pln_module);
const pln_kind pln_loop = PLN_KIND("loop", &pln_function);
const pln_kind pln_machine_function = PLN_KIND("machine-function", &pln_function);
const pln_kind pln_function = {
    {"function", &pln_module, .shape = PLN_SHAPE_EACH, .params = pln_kind_params}, &pln_cgscc};

static const pln_param rounds_params[] = {{"N", PLN_PARAM_ANY, "how many rounds"}, {0}};
const pln_pass pln_group = {"group", .shape = PLN_SHAPE_GROUP};
const pln_pass pln_repeat = {"repeat", .shape = PLN_SHAPE_REPEAT, .params = rounds_params};
const pln_pass pln_until_stable = {"until-stable", .shape = PLN_SHAPE_UNTIL_STABLE,
                                   .params = rounds_params};

static const pln_param analysis_params[] = {{"ANALYSIS", PLN_PARAM_ANY, "which analysis"}, {0}};
const pln_pass pln_require = {"require", .optional = true, .params = analysis_params,
                              .title = "Compute an analysis"};
const pln_pass pln_invalidate = {"invalidate", .params = analysis_params,
                                 .title = "Drop a cached analysis"};

/* Declaring a list, though empty, sends a pass through the builder's checks. */
static const pln_param empty_slot_params[] = {{0}};
const pln_pass pln_empty_slot = {"slot", .params = empty_slot_params};

pln_status pln_register_built_ins(pln_registry *registry)
{
    static const pln_pass *const built_ins[] = {
        &pln_module.group, &pln_cgscc.group, &pln_function.group,
        &pln_loop.group,   &pln_group,       &pln_machine_function.group,
        &pln_repeat,       &pln_require,     &pln_until_stable,
        &pln_invalidate,   &pln_empty_slot};
    pln_status status = PLN_OK;
    for (size_t i = 0; i < PLN_COUNT(built_ins) && status == PLN_OK; i++)
        status = pln_register_pass(registry, built_ins[i], NULL);
    return status;
}
