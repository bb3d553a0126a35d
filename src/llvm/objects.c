/* Finds the LLVM pass object for each step. */
#include "llvm/compiler.h"

#include <string.h>

static bool same_params(const char *a, const char *b)
{
    return strcmp(a ? a : "", b ? b : "") == 0;
}

/* The last of LLVM's objects that is this pass with these parameters. */
static pln_shim_pass *take_alike(pln_llvm_compiler *compiler, const char *name, const char *params)
{
    const pln_layer *layer = compiler->layer;
    for (size_t i = layer->listed_count; i-- > 0;)
        if (strcmp(layer->listed[i].pass->name, name) == 0 &&
            same_params(layer->listed[i].params, params))
            return pln_engine_take_listed(compiler->engine, i);
    return NULL;
}

static bool is_own(const pln_layer *layer, const pln_pass *pass, const pln_pass *generic)
{
    size_t size = strlen(layer->facts.arch);
    return pass == generic ||
           (strncmp(pass->name, layer->facts.arch, size) == 0 && pass->name[size] == '-' &&
            strcmp(pass->name + size + 1, generic->name) == 0);
}

/* Passes that only the target can configure, and that it does not ask for at this level. */
static pln_shim_pass *borrow_from_level(pln_llvm_compiler *compiler, const pln_pass *pass,
                                        const char *params)
{
    const pln_layer *layer = compiler->layer;
    if (is_own(layer, pass, &pln_pass_isel)) {
        int level = pln_param_choice(params, pln_level_params, (int)layer->facts.level - PLN_O0);
        return pln_engine_first_at(compiler->engine, (pln_level)(PLN_O0 + level), NULL);
    }
    if (pass == &pln_pass_greedy && strcmp(layer->facts.arch, "x86") == 0)
        return pln_engine_first_at(compiler->engine, PLN_O2, pass->name); /* tile-only */
    return NULL;
}

/* NULL if LLVM has no such pass, or none with these parameters. */
static pln_shim_pass *make_llvm_pass(pln_llvm_compiler *compiler, const pln_planned *planned)
{
    const pln_layer *layer = compiler->layer;
    const pln_pass *pass = pln_step_pass(planned->step);
    const char *params = pln_step_params(planned->step);
    const char *name = pln_current_name(pass->name);
    bool is_listed = planned->listed != PLN_NOT_LISTED &&
                     same_params(layer->listed[planned->listed].params, params);
    if (is_listed && !layer->uses_hooks)
        return pln_engine_take_listed(compiler->engine, planned->listed);
    pln_shim_pass *object = pln_engine_construct(compiler->engine, pass, params);
    if (!object && is_listed)
        object = pln_engine_take_listed(compiler->engine, planned->listed);
    if (!object)
        object = take_alike(compiler, name, params);
    if (!object)
        object = borrow_from_level(compiler, pass, params);
    if (!object && same_params(params, NULL) && !pln_is_foreign(name, layer->facts.arch))
        object = pln_shim_registered_pass(name);
    return object;
}

static pln_shim_pass *make_callback(pln_planned *planned, pln_outcome (*run)(void *, void *),
                                    bool preserves_all)
{
    return pln_engine_callback(
        planned->compiler->engine,
        &(const pln_shim_callback){run, planned, pln_step_name(planned->step),
                                   pln_is_on_module(planned->step), preserves_all});
}

/* Leaves `*object` NULL, with no error, for a step that has no implementation. */
static pln_status make_object(pln_planned *planned, bool in_machine_code, pln_shim_pass **object,
                              pln_error *error)
{
    pln_llvm_compiler *compiler = planned->compiler;
    const pln_step *step = planned->step;
    const pln_pass *pass = pln_step_pass(step);
    pln_binding binding = pln_binding_of(compiler, step);
    if (planned->host_step) {
        /* It cannot reach the machine code, whose analyses hold the allocator's state. */
        *object = make_callback(planned, pln_run_host_pass,
                                in_machine_code || pass->preserves_all ||
                                    pass->unit == &pln_machine_function);
    } else if (binding.run) {
        void *made = NULL;
        pln_error_set(error, PLN_ERROR_RUN, "it made no pass");
        pln_status status =
            binding.create ? binding.create(step, binding.data, &made, error) : PLN_OK;
        if (status != PLN_OK || !made) {
            pln_error_prepend(error, "the factory of '%s' failed: ", pass->name);
            return status != PLN_OK ? status : PLN_ERROR_RUN;
        }
        *object = made;
    } else if (pln_step_arg(step)) {
        return pln_error_set(error, PLN_ERROR_PARAM, "LLVM's '%s' cannot take a pointer parameter",
                             pass->name);
    } else if (is_own(compiler->layer, pass, &pln_pass_asm_printer)) {
        *object = pln_engine_asm_printer(compiler->engine);
        if (!*object)
            return pln_error_set(error, PLN_ERROR_MISSING,
                                 "LLVM cannot write this type of file for %s, or the target's "
                                 "assembly printer is not initialized",
                                 compiler->layer->facts.triple);
    } else {
        *object = make_llvm_pass(compiler, planned);
        if (!*object && pln_step_params(step))
            return pln_error_set(error, PLN_ERROR_PARAM,
                                 "LLVM cannot make '%s' with the parameters <%s> for %s",
                                 pass->name, pln_step_params(step), compiler->layer->facts.triple);
    }
    return PLN_OK;
}

/* GlobalISel leaves a function that it gives up on behind, and may then give up on all. */
static pln_outcome note_fallback(void *function, void *data)
{
    pln_llvm_compiler *compiler = ((pln_planned *)data)->compiler;
    if (compiler->keeping == PLN_KEEP_PASSES && pln_engine_failed_isel(compiler->engine, function))
        compiler->keeping = PLN_KEEP_MACHINE;
    return PLN_UNCHANGED;
}

static void add_object(pln_planned *planned, pln_shim_pass *object)
{
    pln_llvm_compiler *compiler = planned->compiler;
    if (pln_is_like(pln_step_pass(planned->step), &pln_pass_reset_machine_function))
        pln_engine_add(compiler->engine, make_callback(planned, note_fallback, true),
                       PLN_HAS_ANYTHING);
    bool is_watched = compiler->is_watched;
    if (is_watched) {
        pln_shim_description described;
        pln_shim_describe(object, &described);
        is_watched =
            described.unit && pln_step_pass(planned->step) != &pln_pass_free_machine_function;
    }
    if (is_watched)
        pln_engine_add(compiler->engine, make_callback(planned, pln_before_pass, true),
                       PLN_HAS_ANYTHING);
    pln_engine_add(compiler->engine, object, planned->works_on);
    if (is_watched)
        pln_engine_add(compiler->engine, make_callback(planned, pln_after_pass, true),
                       PLN_HAS_ANYTHING);
}

pln_status pln_fill_engine(pln_llvm_compiler *compiler, pln_error *error)
{
    pln_error fault, missing = {PLN_OK};
    pln_placement place = {0};
    for (size_t i = 0; i < compiler->plan_count; i++) {
        pln_planned *planned = &compiler->plan[i];
        const pln_pass *pass = pln_step_pass(planned->step);
        pln_shim_pass *object = NULL;
        pln_status status = make_object(planned, place.in_machine_code, &object, &fault);
        if (object)
            status = pln_place(&place, planned, object, &fault);
        if (status != PLN_OK) {
            pln_shim_delete_pass(object);
            return pln_error_set(error, status, "%s", fault.message);
        }
        if (object)
            add_object(planned, object);
        else if (missing.status)
            pln_error_append(&missing, ", '%s'", pass->name);
        else
            pln_error_set(&missing, PLN_ERROR_MISSING, "LLVM %d has no pass for %s to run as '%s'",
                          LLVM_VERSION_MAJOR, compiler->layer->facts.triple, pass->name);
    }
    if (missing.status)
        return pln_error_set(error, missing.status, "%s", missing.message);
    if (!place.is_written && compiler->config.file_type != PLN_LLVM_NO_FILE)
        return pln_error_set(error, PLN_ERROR_CHECK,
                             "the pipeline writes nothing: end it in '%s-asm-printer' or "
                             "'mir-printer'",
                             compiler->layer->facts.arch);
    return PLN_OK;
}
