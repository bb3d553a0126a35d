/* Ways to add a slot that the stages share. */
#include "codegen/state.h"

const pln_codegen_options *pln_cg_options(const pln_codegen *cg)
{
    return &pln_codegen_config(cg)->options;
}

void pln_add_with_level(pln_codegen *cg, const pln_pass *pass)
{
    static const char levels[][3] = {"O0", "O1", "O2", "O3"};
    const pln_cg_state *state = pln_cg_state_of(cg);
    if (state)
        PLN_ADD(cg, pass, .params = levels[state->config.level]);
}

void pln_cg_add_for(pln_codegen *cg, const char *flag, const pln_slot *slot)
{
    if (!flag) {
        pln_add_slot_array(cg, slot, 1, sizeof *slot);
        return;
    }
    pln_origin outer = pln_set_origin(cg, (pln_origin){PLN_BY_USER, flag});
    pln_add_slot_array(cg, slot, 1, sizeof *slot);
    pln_set_origin(cg, outer);
}

void pln_cg_add_unless(pln_codegen *cg, const pln_pass *pass, const char *params, bool off,
                       const char *reason)
{
    if (off || params)
        PLN_ADD(cg, pass, .params = params, .off = off ? reason : NULL);
    else
        pln_add(cg, pass);
}

const char *pln_cg_text_param(pln_codegen *cg, const char *name, const char *value)
{
    return pln_keep(cg, "%s=%s", name, pln_keep_quoted(cg, value));
}
