/* The command that replays a failure. It keeps the original flags, since they mean more than the
   pipeline's text does, and plugins would edit that text a second time. */
#include "instrument/session_state.h"

#include <passline/print.h>
#include <passline/registry.h>

#include <string.h>

static bool replay_flag_is_in(const pln_flag_table *table, const pln_flag *flag)
{
    for (size_t i = 0; i < table->count; i++)
        if (flag == &table->flags[i])
            return true;
    return false;
}

static bool replay_is_start(const pln_flag *flag)
{
    return replay_flag_is_in(&pln_edit_flags, flag) && strncmp(flag->name, "start-", 6) == 0;
}

/* Such a flag would bury the failure in output, or write over the reproducer. */
static bool replay_only_watches(const pln_flag *flag)
{
    return replay_flag_is_in(&pln_debug_flags, flag) &&
           flag->offset != offsetof(pln_debug_options, verify_each) &&
           flag->offset != offsetof(pln_debug_options, opt_bisect_limit);
}

typedef char replay_ref[PLN_MAX_NAME + sizeof ",1000000"];

static pln_status replay_name_cut(const pln_session *session, const pln_step *step, replay_ref ref)
{
    const pln_pipeline *pipeline = session->pipeline;
    const pln_allocator *allocator = pln_registry_allocator(session->registry);
    size_t count = pln_pipeline_node_count(pipeline) + pln_pipeline_removed_count(pipeline);
    pln_instance *instances = pln_allocate(allocator, count * sizeof *instances);
    pln_status status =
        instances ? pln_pipeline_instances(pipeline, instances, NULL) : PLN_ERROR_MEMORY;
    if (!status) {
        size_t instance = instances[pln_pipeline_node_index(pipeline, step)].in_cut;
        (void)snprintf(ref, sizeof(replay_ref), "%s,%u", pln_step_name(step), (unsigned)instance);
        status = instance == PLN_NO_INSTANCE ? PLN_ERROR_CUT : PLN_OK;
    }
    pln_release(allocator, instances);
    return status;
}

/* Whether `resumed` ends in the same steps, and has none before them that cuts could remove. */
static bool replay_starts_at(const pln_pipeline *resumed, const pln_pipeline *whole,
                             const pln_step *step)
{
    size_t rest = pln_pipeline_count(whole) - pln_step_index(step);
    size_t count = pln_pipeline_count(resumed);
    if (pln_pipeline_check_runnable(resumed, NULL) || count < rest)
        return false;
    for (size_t i = 0; i < count - rest; i++) {
        const pln_step *early = pln_pipeline_step(resumed, i);
        if (!pln_step_is(early, PLN_IS_OUTSIDE_CUTS) && !pln_step_is(early, PLN_IS_WRAPPER))
            return false;
    }
    return pln_step_pass(pln_pipeline_step(resumed, count - rest)) == pln_step_pass(step);
}

/* Not every step is a place to start, and building is the sure way to tell. */
static pln_status replay_try_start(const pln_session *session, const pln_step *step,
                                   const char *ref)
{
    pln_settings *cuts = &session->config.options->cuts, given = *cuts;
    pln_setting stop;
    *cuts = (pln_settings){0};
    for (const pln_setting *cut = given.first; cut; cut = cut->next) {
        if (!replay_is_start(cut->flag) && *cut->value) {
            stop = (pln_setting){cut->flag, cut->suffix, cut->value};
            *cuts = (pln_settings){&stop, &stop};
        }
    }
    pln_error error;
    pln_pipeline *resumed = pln_session_build(session, ref, &error);
    *cuts = given;
    if (!resumed)
        return error.status;
    bool starts = replay_starts_at(resumed, session->pipeline, step);
    pln_pipeline_free(resumed);
    return starts ? PLN_OK : PLN_ERROR_CUT;
}

static void replay_write_flag(pln_sink *sink, const pln_setting *setting)
{
    const pln_flag *flag = setting->flag;
    pln_puts(sink, " -");
    pln_puts_shell(sink, flag->name);
    if (*setting->suffix)
        pln_puts_shell(sink, setting->suffix);
    if (flag->type == PLN_FLAG_BOOL && strcmp(setting->value, "true") == 0)
        return;
    pln_puts(sink, flag->type == PLN_FLAG_CHOICE && flag->joined ? "" : "=");
    pln_puts_shell(sink, setting->value);
}

pln_status pln_session_write_replay(pln_sink *sink, const pln_step *step, const char *path,
                                    void *data)
{
    const pln_session *session = data;
    replay_ref ref;
    pln_status start =
        step && session->config.reads_dumps ? replay_name_cut(session, step, ref) : PLN_ERROR_CUT;
    if (start == PLN_OK)
        start = replay_try_start(session, step, ref);
    if (start == PLN_ERROR_MEMORY)
        return start;
    bool resumes = start == PLN_OK;

    if (!resumes && session->config.reads_dumps)
        pln_puts(sink, "# No run can start at that step, so this is the whole compilation.\n");
    pln_puts(sink, "exec ");
    pln_puts_shell(sink, session->program);
    for (const pln_setting *given = pln_args_given(session->args); given; given = given->next)
        if (!replay_only_watches(given->flag) && !(resumes && replay_is_start(given->flag)))
            replay_write_flag(sink, given);
    if (resumes) {
        pln_puts(sink, " -start-before=");
        pln_puts_shell(sink, ref);
    }
    pln_puts(sink, " \"$@\" --");
    const char *const unit[] = {path, NULL};
    for (const char *const *input = resumes ? unit : pln_args_operands(session->args); *input;
         input++) {
        pln_puts(sink, " ");
        pln_puts_shell(sink, *input);
    }
    return PLN_OK;
}
