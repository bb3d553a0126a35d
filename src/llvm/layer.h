/* What a builder, and then its pipeline, knows about the machine. */
#ifndef PLN_LLVM_LAYER_H
#define PLN_LLVM_LAYER_H

#include "llvm/shim.h"

#include <string.h>

/* One of the pass objects that LLVM's target asks for. */
typedef struct pln_listed {
    const pln_pass *pass;
    const char *label;
    const char *params; /* how the hook tables describe this very object */
    bool is_selector;
} pln_listed;

typedef struct pln_layer {
    pln_shim_facts facts;
    pln_level machine_level;     /* before the options */
    pln_codegen_options options; /* of its strings, only basic_block_sections lasts */
    pln_llvm_options llvm;       /* lasts only until the pipeline is built */
    pln_listed *listed;
    size_t listed_count;
    bool uses_hooks, stops_early, takes_mir;
} pln_layer;

/* A listed pass may have a descriptor of its own, under the name of a known one. */
static inline bool pln_is_like(const pln_pass *pass, const pln_pass *known)
{
    return strcmp(pass->name, known->name) == 0;
}

/* The key under which it is attached. */
extern const char pln_layer_key;

/* ---- listing.c: LLVM's pass objects as descriptors ---- */

void pln_list_passes(pln_builder *builder, pln_layer *layer, pln_engine *engine);
/* The descriptor of the layer's assembly printer. */
const pln_pass *pln_asm_printer_for(pln_builder *builder, const pln_layer *layer);
/* What this version of LLVM calls a catalogue pass, and the reverse. */
const char *pln_current_name(const char *name);
const char *pln_catalogue_name(const char *name);
/* `words` has a space before and after each. */
bool pln_is_one_of(const char *words, const char *word);
/* Whether a name is that of a pass for some other backend than `arch`. */
bool pln_is_foreign(const char *name, const char *arch);
/* A pln_parse_fn for the names that only LLVM knows. */
bool pln_parse_llvm_name(pln_builder *builder, const char *name, const char *params, bool is_group,
                         void *data);

/* ---- matching.c: which of LLVM's objects a step stands for ---- */

#define PLN_NOT_LISTED SIZE_MAX

/* Sets `listed[i]` for each step of the list: the Nth slot of a name stands for LLVM's Nth object
   of that name, provided that there are as many of each. */
pln_status pln_match_listed(const pln_layer *layer, const pln_pipeline *pipeline, size_t *listed,
                            pln_error *error);

/* ---- own_list.c ---- */

/* Refuses the options that LLVM's own list cannot follow, and turns the others into edits. */
void pln_follow_options(pln_builder *builder, const pln_layer *layer);
void pln_add_own_list(pln_builder *builder, const pln_layer *layer);
void pln_add_run_passes(pln_builder *builder, const pln_layer *layer);

/* ---- ir_passes.c ---- */

extern const pln_pass pln_pass_ir_passes;

pln_status pln_register_ir_passes(pln_registry *registry, pln_error *error);
void pln_add_ir_passes(pln_builder *builder, const pln_layer *layer);

#endif
