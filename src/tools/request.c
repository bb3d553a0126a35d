#include "cli.h"

size_t request_start(request *self, const command *owner, pln_flag_set *sets)
{
    *self = (request){.options = {PLN_CODEGEN_OPTIONS_INIT}};
    size_t count = 0;
    for (const command_flags *flags = owner->flags; flags->table; flags++)
        sets[count++] = (pln_flag_set){flags->table, (char *)self + flags->offset};
    return count;
}

pln_status request_register(request *self, pln_error *error)
{
    self->registry = pln_registry_new(NULL);
    if (!self->registry)
        return pln_error_no_memory(error);
    pln_status status = pln_register_targets(self->registry, error);
    return status ? status : pln_load_plugins(self->registry, &self->options.pipeline, error);
}

pln_status request_build(request *self, pln_error *error)
{
    if (self->options.pipeline.aa_pipeline)
        return pln_error_set(error, PLN_ERROR_USAGE,
                             "-aa-pipeline changes no step: give it to the program that runs the "
                             "pipeline, such as passline-llc");
    pln_status status = request_register(self, error);
    if (status)
        return status;
    self->pipeline = pln_target_pipeline(self->registry, &self->options, error);
    return self->pipeline ? PLN_OK : error->status;
}

void request_free(request *self)
{
    pln_pipeline_free(self->pipeline);
    pln_registry_free(self->registry);
    pln_args_free(self->args);
}
