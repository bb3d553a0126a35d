/* The compiler's insides. */
#ifndef PLN_LLVM_COMPILER_H
#define PLN_LLVM_COMPILER_H

#include "llvm/layer.h"

/* One pass to give LLVM. Repeated groups are written out, so a step may have several. */
typedef struct pln_planned {
    pln_llvm_compiler *compiler;
    const pln_step *step;
    size_t listed;
    const pln_step *host_step; /* in the host runner, if the pass is a C function */
    unsigned works_on;         /* PLN_HAS_ bits */
    bool is_skippable;
} pln_planned;

typedef enum pln_keeping { PLN_KEEP_NOTHING, PLN_KEEP_MACHINE, PLN_KEEP_PASSES } pln_keeping;

struct pln_llvm_compiler {
    const pln_allocator *allocator;
    const pln_pipeline *pipeline;
    const pln_layer *layer;
    pln_llvm_config config;
    LLVMTargetMachineRef machine; /* only ever copied */

    const pln_step *middle_end; /* the `ir-passes` step, or NULL */
    pln_planned *plan;
    size_t plan_count;
    bool survey_holds, passes_last;

    /* The host's passes run under a runner of their own, which gives them their pln_call. */
    pln_registry *host_registry;
    pln_pipeline *host_pipeline;
    pln_runner *host_runner;

    LLVMTargetMachineRef working_machine; /* these two are NULL if they could not be kept */
    pln_engine *engine;
    bool machine_is_used;
    uint64_t settings;   /* of the modules that the machine has compiled */
    pln_keeping keeping; /* after the compilation in progress */
    size_t builds;
    pln_buffer output, dwarf_output;

    /* The compilation in progress. */
    LLVMModuleRef module;
    pln_error failure; /* the first of a host pass or the instrument; otherwise PLN_OK */
    pln_instrument instrument;
    bool is_watched;
    LLVMValueRef open_function;
    const pln_step *open_step;
};

/* ---- plan.c ---- */

pln_status pln_make_plan(pln_llvm_compiler *compiler, pln_error *error);
pln_status pln_refuse_step(const pln_step *step, const char *reason, pln_error *error);
/* Refuses input that the plan cannot start from. */
pln_status pln_check_input(const pln_llvm_compiler *compiler, bool is_mir,
                           pln_properties properties, pln_error *error);

/* ---- reuse.c: `error` is never NULL, and after one nothing may be kept ---- */

/* Whether the planned passes are known to be fit for a second module. */
bool pln_passes_last(const pln_llvm_compiler *compiler);
pln_status pln_make_engine(pln_llvm_compiler *compiler, pln_error *error);
/* Makes sure that there is an engine fit for the job's module, and completes the job. */
pln_status pln_ready_engine(pln_llvm_compiler *compiler, pln_engine_job *job, pln_error *error);
void pln_keep_only(pln_llvm_compiler *compiler, pln_keeping keeping);

/* ---- placement.c ---- */

/* What the passes so far have left behind. Start from zero. */
typedef struct pln_placement {
    pln_properties holding;
    bool in_machine_code, awaits_selector, has_synthetic_debug_info, is_written, is_freed;
} pln_placement;

/* Refuses a pass that LLVM would crash on at this place, and otherwise moves past it. */
pln_status pln_place(pln_placement *place, const pln_planned *planned, pln_shim_pass *object,
                     pln_error *error);

/* ---- objects.c ---- */

/* Gives the compiler's new engine an object for each planned pass. */
pln_status pln_fill_engine(pln_llvm_compiler *compiler, pln_error *error);

/* ---- idle.c ---- */

/* The PLN_HAS_ bits without which LLVM's pass of this name does nothing. */
unsigned pln_works_on(const char *name);
/* Whether a survey of the input holds for each pass, since none adds what it did not find. */
bool pln_survey_holds(const pln_llvm_compiler *compiler);

/* ---- host_passes.c ---- */

bool pln_is_host_pass(const pln_llvm_compiler *compiler, const pln_step *step);
pln_status pln_make_host_runner(pln_llvm_compiler *compiler, pln_error *error);
/* A pln_shim_callback's `run`, for a pln_planned. */
pln_outcome pln_run_host_pass(void *unit, void *planned);

/* ---- watch.c: each does nothing unless the compiler is watched ---- */

void pln_watch_module(pln_llvm_compiler *compiler);
/* `function` is NULL for a step on the module. */
void pln_watch_step(pln_llvm_compiler *compiler, const pln_step *step, LLVMValueRef function);
void pln_watch_step_end(pln_llvm_compiler *compiler);
/* `failure` is NULL if all went well. The compiler keeps the first, watched or not. */
void pln_watch_module_end(pln_llvm_compiler *compiler, const pln_error *failure);
/* A pln_engine_job's `may_optimize`. */
bool pln_may_optimize(void *compiler);
/* The `run` functions of the steps around a pass, for a pln_planned. */
pln_outcome pln_before_pass(void *unit, void *planned);
pln_outcome pln_after_pass(void *unit, void *planned);

static inline pln_binding pln_binding_of(const pln_llvm_compiler *compiler, const pln_step *step)
{
    return pln_implementation(pln_pipeline_registry(compiler->pipeline), pln_step_pass(step));
}

static inline bool pln_is_on_module(const pln_step *step)
{
    const pln_kind *unit = pln_step_pass(step)->unit;
    return unit == &pln_module || unit == &pln_cgscc;
}

#endif
