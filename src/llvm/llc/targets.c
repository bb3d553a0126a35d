/* One machine, pipeline and compiler for each target that the inputs ask for. */
#include "llc.h"

#include <stdlib.h>
#include <string.h>

target *target_for(program *self, const char *triple, pln_error *error)
{
    if (self->command.codegen.triple)
        triple = "";
    for (target *known = self->targets; known; known = known->next)
        if (strcmp(known->triple, triple) == 0)
            return known;
    target *added = malloc(sizeof *added);
    if (!added) {
        pln_error_no_memory(error);
        return NULL;
    }
    *added = (target){self->targets, strdup(triple)};
    if (!added->triple)
        pln_error_no_memory(error);
    else
        added->machine = new_machine(&self->command, triple, error);
    if (added->machine)
        return self->targets = added;
    free(added->triple);
    free(added);
    return NULL;
}

pln_status build_pipeline(program *self, target *chosen, pln_error *error)
{
    if (chosen->pipeline)
        return PLN_OK;
    pln_builder *builder =
        pln_llvm_builder_new(self->registry, chosen->machine, &self->command.llvm);
    chosen->pipeline = pln_llvm_build(builder, error);
    return chosen->pipeline ? PLN_OK : error->status;
}

pln_status make_compiler(program *self, target *chosen, pln_error *error)
{
    const command *asked = &self->command;
    if (chosen->compiler)
        return PLN_OK;
    if (build_pipeline(self, chosen, error) != PLN_OK)
        return error->status;
    const pln_llvm_config config = {
        PLN_LLVM_CONFIG_INIT,       (pln_llvm_file_type)asked->file_type,
        asked->split_dwarf_file,    asked->split_dwarf_output != NULL,
        !asked->codegen.code_model, &self->log};
    chosen->compiler = pln_llvm_compiler_new(chosen->pipeline, chosen->machine, &config, error);
    return chosen->compiler ? PLN_OK : error->status;
}

void free_targets(program *self)
{
    while (self->targets) {
        target *first = self->targets;
        self->targets = first->next;
        pln_llvm_compiler_free(first->compiler);
        pln_pipeline_free(first->pipeline);
        LLVMDisposeTargetMachine(first->machine);
        free(first->triple);
        free(first);
    }
}
