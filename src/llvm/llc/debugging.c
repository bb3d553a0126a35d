/* Explanations, dumps, timing and bisection. */
#include "llc.h"

#include <passline/print.h>

pln_status describe_pipeline(const command *self, const pln_pipeline *pipeline, pln_sink *out,
                             pln_error *error)
{
    if (self->explain)
        return pln_explain(pipeline, *self->explain ? self->explain : NULL, out, error);
    return pln_print(pipeline, (pln_format)(self->print_pipeline - 1), out, error);
}

static bool is_debug_flag(const pln_flag *flag)
{
    for (size_t i = 0; i < pln_debug_flags.count; i++)
        if (flag == &pln_debug_flags.flags[i])
            return true;
    return false;
}

/* A printed function is not an input that LLVM can read, so the script compiles the whole again.
   It leaves out the debugging flags that name files, which it would overwrite. */
static pln_status write_replay(pln_sink *sink, const pln_step *step, const char *path, void *data)
{
    const command *self = data;
    (void)step;
    (void)path;
    pln_puts_shell(sink, self->name);
    for (const pln_setting *given = pln_args_given(self->args); given; given = given->next) {
        if (is_debug_flag(given->flag) && given->flag->type == PLN_FLAG_TEXT)
            continue;
        pln_printf(sink, " -%s", given->flag->name);
        if (*given->suffix)
            pln_puts_shell(sink, given->suffix);
        pln_puts(sink, "=");
        pln_puts_shell(sink, given->value);
    }
    pln_puts(sink, " --");
    for (size_t i = 0; i < self->input_count; i++) {
        pln_puts(sink, " ");
        pln_puts_shell(sink, self->inputs[i]);
    }
    return sink->status;
}

pln_status start_debugging(program *self, const target *chosen, pln_error *error)
{
    if (!pln_debug_wanted(&self->command.debug) || self->debugged == chosen)
        return PLN_OK;
    if (self->debugged)
        return pln_error_set(error, PLN_ERROR_USAGE,
                             "the debugging flags watch one pipeline, and this input is for "
                             "another target than the first");
    const pln_debug_config config = {PLN_DEBUG_CONFIG_INIT,
                                     &self->log,
                                     &pln_stdio_files,
                                     .write_replay = write_replay,
                                     .data = &self->command,
                                     .context = chosen->compiler,
                                     PLN_UNIT_TYPES(pln_llvm_unit_types)};
    self->debugger = pln_debugger_new(chosen->pipeline, &self->command.debug, &config, error);
    if (!self->debugger)
        return error->status;
    const pln_instrument instrument = pln_debugger_instrument(self->debugger);
    pln_llvm_watch(chosen->compiler, &instrument);
    self->debugged = chosen;
    return PLN_OK;
}

pln_status finish_debugging(program *self, pln_status status, pln_error *error)
{
    pln_debugger *debugger = self->debugger;
    self->debugger = NULL;
    pln_status finished = debugger ? pln_debugger_finish(debugger, status ? NULL : error) : PLN_OK;
    return status != PLN_OK ? status : finished;
}
