/* From a command line to a runner with a debugger on it. */
#include "instrument/debugger.h"
#include "instrument/session_state.h"

#include <passline/print.h>
#include <passline/registry.h>

static const pln_flag session_flag_rows[] = {
    {"print-pipeline", PLN_FLAG_CHOICE, offsetof(pln_session, print_pipeline),
     "tree|list|text|json|explain", "Show the pipeline, or why each step is there, and run nothing",
     .bare = "tree"},
    {"help", PLN_FLAG_BOOL, offsetof(pln_session, help), .help = "Show this text"},
};

static const pln_flag_table session_flags = {"Information", session_flag_rows,
                                             PLN_COUNT(session_flag_rows)};

/* The choices of -print-pipeline follow pln_format, and then comes "explain". */
enum { SESSION_EXPLAIN = PLN_FORMAT_JSON + 2, SESSION_OWN_SETS = 4 };

pln_pipeline *pln_session_build(const pln_session *session, const char *start_before,
                                pln_error *error)
{
    const pln_session_config *config = &session->config;
    const char *aa_pipeline = config->options->aa_pipeline;
    pln_builder *builder;
    if (config->new_builder) {
        builder = config->new_builder(session->registry, config->data);
    } else {
        builder = pln_builder_new(session->registry);
        pln_apply_options(builder, config->options);
    }
    if (start_before)
        pln_add_cut(builder, PLN_START_BEFORE, start_before);
    if (config->aa_chain)
        pln_set_chain(builder, config->aa_chain, aa_pipeline);
    else if (aa_pipeline)
        pln_fail(builder, PLN_ERROR_USAGE, "-aa-pipeline: this program has no alias analyses");
    if (config->add_passes && builder) {
        pln_set_origin(builder, (pln_origin){PLN_BY_TARGET, NULL});
        config->add_passes(builder, config->data);
    }
    return (config->build ? config->build : pln_build)(builder, error);
}

static pln_status session_write_help(const pln_session *session, pln_error *error)
{
    pln_sink *out = session->config.out;
    pln_puts(out, session->config.usage ? session->config.usage : "");
    for (size_t i = 0; i < session->config.flag_count + SESSION_OWN_SETS; i++) {
        pln_puts(out, "\n");
        pln_print_flags(session->sets[i].table, PLN_HELP_PLAIN, out);
    }
    return pln_sink_check(out, error);
}

static pln_status session_parse(pln_session *session, int argc, char *const *argv, pln_error *error)
{
    const pln_session_config *config = &session->config;
    pln_flag_set *set = session->sets;
    for (size_t i = 0; i < config->flag_count; i++)
        *set++ = config->flags[i];
    *set++ = (pln_flag_set){&pln_edit_flags, config->options};
    *set++ = (pln_flag_set){&pln_source_flags, config->options};
    *set++ = (pln_flag_set){&pln_debug_flags, &session->debug};
    *set++ = (pln_flag_set){&session_flags, session};
    session->program = argc > 0 ? argv[0] : "";
    session->args = pln_parse_args(pln_registry_allocator(session->registry), session->sets,
                                   (size_t)(set - session->sets), argc > 0 ? (size_t)argc - 1 : 0,
                                   (const char *const *)argv + (argc > 0), error);
    return session->args ? PLN_OK : error->status;
}

/* Does what the flags ask for, which is to make a runner unless they ask for information. */
static pln_status session_obey(pln_session *session, pln_error *error)
{
    const pln_session_config *config = &session->config;
    pln_debug_config debug = {PLN_DEBUG_CONFIG_INIT, config->log, config->files,
                              .write_replay = pln_session_write_replay, .data = session};
    if ((session->help || session->print_pipeline) && !config->out)
        return pln_error_set(error, PLN_ERROR_USAGE, "this program has no output for information");
    if (session->help)
        return session_write_help(session, error);
    for (const char *const *input = pln_args_operands(session->args); *input; input++)
        if (pln_debug_check_spared(&session->debug, *input, error))
            return error->status;
    if (pln_debug_check_spared(&session->debug, config->options->passes_file, error) ||
        pln_load_plugins(session->registry, config->options, error) ||
        !(session->pipeline = pln_session_build(session, NULL, error)))
        return error->status;
    if (session->print_pipeline == SESSION_EXPLAIN)
        return pln_explain(session->pipeline, NULL, config->out, error);
    if (session->print_pipeline)
        return pln_print(session->pipeline, (pln_format)(session->print_pipeline - 1), config->out,
                         error);
    if (!(session->runner = pln_runner_new(session->pipeline, config->runner, error)) ||
        !(session->debugger = pln_debugger_new(session->pipeline, &session->debug, &debug, error)))
        return error->status;
    return pln_debugger_attach(session->debugger, session->runner, error);
}

pln_status pln_session_start(pln_session **session, pln_registry *registry,
                             const pln_session_config *config, int argc, char *const *argv,
                             pln_error *error)
{
    pln_error unwanted;
    pln_session_config copy;
    error = error ? error : &unwanted;
    *session = NULL;
    pln_copy_sized(&copy, sizeof copy, config);
    if (copy.new_builder && !copy.options)
        return pln_error_set(error, PLN_ERROR_USAGE, "a session's new_builder needs its options");
    size_t size = sizeof **session + (copy.flag_count + SESSION_OWN_SETS) * sizeof(pln_flag_set);
    pln_session *made = registry ? pln_allocate(pln_registry_allocator(registry), size) : NULL;
    if (!made)
        return pln_error_no_memory(error);
    *made = (pln_session){registry, copy};
    if (!copy.options)
        made->config.options = &made->own_options;

    pln_status status = session_parse(made, argc, argv, error);
    if (!status)
        status = session_obey(made, error);
    if (status || !made->runner)
        pln_session_finish(made, NULL);
    else
        *session = made;
    return status;
}

pln_runner *pln_session_runner(const pln_session *session)
{
    return session->runner;
}

const pln_args *pln_session_args(const pln_session *session)
{
    return session->args;
}

pln_status pln_session_finish(pln_session *session, pln_error *error)
{
    if (!session)
        return PLN_OK;
    pln_status status = pln_debugger_finish(session->debugger, error);
    pln_runner_free(session->runner);
    pln_pipeline_free(session->pipeline);
    pln_args_free(session->args);
    pln_release(pln_registry_allocator(session->registry), session);
    return status;
}
