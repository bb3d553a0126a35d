/* The step that runs LLVM's middle end. Its parameters hold the whole of opt's command line, so
   that printed text rebuilds it. */
#include "llvm/layer.h"

#include <passline/extension.h>

#define POINT(name, unit, Name) {name, &pln_##unit, "In the default pipelines of -ir-passes"},
#define PARAM(name, unit, Name) {name, PLN_PARAM_TEXT, .help = "what this extension point adds"},

static const pln_point points[] = {PLN_SHIM_POINTS(POINT)};

static const pln_param params[] = {
    {"passes", PLN_PARAM_TEXT, .help = "the pipeline, as opt takes it"},
    {"aa-pipeline", PLN_PARAM_TEXT, .help = "its alias analyses, in order"},
    PLN_SHIM_POINTS(PARAM){0}};

const pln_pass pln_pass_ir_passes = {"ir-passes", &pln_module, .optional = true, .params = params,
                                     .title = "LLVM's middle end"};

pln_status pln_register_ir_passes(pln_registry *registry, pln_error *error)
{
    pln_status status = pln_register_pass(registry, &pln_pass_ir_passes, error);
    for (size_t i = 0; i < PLN_COUNT(points) && status == PLN_OK; i++)
        status = pln_register_point(registry, &points[i], error);
    return status;
}

static const char *with_param(pln_builder *builder, const char *before, const char *name,
                              const char *value)
{
    return pln_keep(builder, "%s%s%s=%s", before, *before ? ";" : "", name,
                    pln_keep_quoted(builder, value));
}

void pln_add_ir_passes(pln_builder *builder, const pln_layer *layer)
{
    const char *aa_pipeline = layer->options.pipeline.aa_pipeline;
    if (!layer->llvm.ir_passes) {
        if (aa_pipeline)
            pln_fail(builder, PLN_ERROR_USAGE, "-aa-pipeline applies only to -ir-passes");
        return;
    }
    const char *text = with_param(builder, "", "passes", layer->llvm.ir_passes);
    if (aa_pipeline)
        text = with_param(builder, text, "aa-pipeline", aa_pipeline);
    for (size_t i = 0; i < PLN_COUNT(points); i++) {
        const char *filling = pln_fire_as_text(builder, &points[i]);
        if (*filling)
            text = with_param(builder, text, points[i].name, filling);
    }
    pln_origin origin = pln_set_origin(builder, (pln_origin){PLN_BY_USER, "-ir-passes"});
    const char *stage = pln_set_stage(builder, "middle-end");
    PLN_ADD(builder, &pln_pass_ir_passes, .params = text);
    pln_set_stage(builder, stage);
    pln_set_origin(builder, origin);
}
