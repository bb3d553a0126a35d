/* Registration, and the short ways from a triple to a pipeline. */
#include "targets/passes.h"

static pln_status fill_with_targets(pln_registry *registry, void *data, pln_error *error)
{
    static const pln_pass *const *const lists[] = {pln_ppc_passes, pln_x86_passes,
                                                   pln_aarch64_passes, pln_riscv_passes};
    (void)data;
    pln_status status = pln_register_codegen(registry, error);
    for (size_t i = 0; i < PLN_COUNT(lists); i++)
        for (const pln_pass *const *pass = lists[i]; *pass && !status; pass++)
            status = pln_register_pass(registry, *pass, error);
    return status;
}

pln_status pln_register_targets(pln_registry *registry, pln_error *error)
{
    return pln_register_atomically(registry, fill_with_targets, NULL, error);
}

static const pln_flag triple_flag = {"mtriple",
                                     PLN_FLAG_TEXT,
                                     offsetof(pln_codegen_options, triple),
                                     "TRIPLE",
                                     "The machine and system to compile for, or generic",
                                     .fallback = PLN_DEFAULT_TRIPLE};

const pln_flag_table pln_target_flags = {"Target", &triple_flag, 1};

pln_codegen *pln_target_codegen(const pln_registry *registry, const pln_codegen_options *options)
{
    pln_error error;
    pln_target target;
    target.size = sizeof target;
    if (pln_target_from_triple(&target, options ? options->triple : NULL, &error) == PLN_OK)
        return pln_codegen_new(registry, &target, options);
    pln_codegen *cg = pln_codegen_new(registry, NULL, NULL);
    pln_fail(cg, error.status, "%s", error.message);
    return cg;
}

pln_pipeline *pln_target_pipeline(const pln_registry *registry, const pln_codegen_options *options,
                                  pln_error *error)
{
    return pln_codegen_build(pln_target_codegen(registry, options), error);
}

static bool lists_pass(const pln_registry *registry, const pln_codegen_options *options,
                       const char *name)
{
    pln_pipeline *pipeline = pln_target_pipeline(registry, options, NULL);
    bool found = pipeline && pln_pipeline_find(pipeline, name);
    pln_pipeline_free(pipeline);
    return found;
}

bool pln_target_why_absent(const pln_registry *registry, const pln_codegen_options *options,
                           const char *name, pln_sink *sink)
{
    static const char *const others[] = {
        PLN_DEFAULT_TRIPLE,      "x86_64-pc-windows-msvc",
        "i686-pc-windows-msvc",  "x86_64-apple-macosx",
        "aarch64-linux-gnu",     "arm64-apple-macosx",
        "powerpc64le-linux-gnu", "powerpc64-linux-gnu",
        "riscv64-linux-gnu",     "generic",
    };
    pln_codegen_options trial;
    pln_copy_sized(&trial, sizeof trial, options);
    pln_target target = {PLN_TARGET_INIT};
    if (pln_target_from_triple(&target, trial.triple, NULL) != PLN_OK ||
        !pln_codegen_why_absent(registry, &target, &trial, name, sink))
        return false;
    if (trial.pipeline.passes || trial.pipeline.passes_file)
        return true;

    trial.pipeline = (pln_pipeline_options){0};
    for (size_t i = 0; i < PLN_COUNT(others); i++) {
        trial.triple = others[i];
        if (lists_pass(registry, &trial, name)) {
            pln_printf(sink, "; -mtriple=%s has it", others[i]);
            break;
        }
    }
    return true;
}
