/* Flow-sensitive sample profiles: blocks get new discriminators, and the profile is read again. */
#include "codegen/state.h"

static void add_profile_loader(pln_codegen *cg, const char *round, bool off, const char *reason)
{
    const pln_target *target = &pln_codegen_config(cg)->target;
    if (!target->sample_profile || !*target->sample_profile)
        return;
    const char *params =
        pln_keep(cg, "%s;%s", round, pln_cg_text_param(cg, "file", target->sample_profile));
    if (target->sample_remapping && *target->sample_remapping)
        params = pln_keep(cg, "%s;%s", params,
                          pln_cg_text_param(cg, "remapping", target->sample_remapping));
    pln_cg_add_unless(cg, &pln_pass_fs_profile_loader, params, off, reason);
}

void pln_cg_add_profile_round(pln_codegen *cg, int round)
{
    const pln_codegen_options *options = pln_cg_options(cg);
    if (!options->enable_fs_discriminator)
        return;
    const pln_pass *discriminators = &pln_pass_fs_discriminators;
    pln_origin outer = pln_set_origin(cg, (pln_origin){PLN_BY_USER, "-enable-fs-discriminator"});
    if (round == 1) {
        PLN_ADD(cg, discriminators, .params = "pass1");
        add_profile_loader(cg, "pass1", options->disable_ra_fsprofile_loader,
                           "-disable-ra-fsprofile-loader is given");
    } else if (round == 2) {
        PLN_ADD(cg, discriminators, .params = "pass2");
        add_profile_loader(cg, "pass2", options->disable_layout_fsprofile_loader,
                           "-disable-layout-fsprofile-loader is given");
    } else {
        pln_cg_add_unless(cg, discriminators, "last", options->fs_no_final_discrim,
                          "-fs-no-final-discrim is given");
    }
    pln_set_origin(cg, outer);
}
