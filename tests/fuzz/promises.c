#include "fuzz/promises.h"

#include <passline/targets.h>

#include <stdlib.h>
#include <string.h>

void broken_promise(const char *condition, const char *detail)
{
    fprintf(stderr, "This does not hold: %s\n%s\n", condition, detail);
    abort();
}

const pln_registry *host_registry(void)
{
    static pln_registry *registry;
    pln_error error;
    if (!registry)
        PROMISE(!host_register(registry = pln_registry_new(NULL), NULL, &error), error.message);
    return registry;
}

const pln_registry *targets_registry(void)
{
    static pln_registry *registry;
    pln_error error;
    if (!registry)
        PROMISE(!pln_register_targets(registry = pln_registry_new(NULL), &error), error.message);
    return registry;
}

char *text_of(const uint8_t *bytes, size_t size)
{
    char *text = calloc(size + 1, 1);
    return size ? memcpy(text, bytes, size) : text;
}

/* Then its text alone may lack a property, which was cut away or assumed. */
static bool may_start_midway(const pln_pipeline *pipeline)
{
    for (size_t i = 0; i < pln_pipeline_removed_count(pipeline); i++)
        if (pln_step_history(pln_pipeline_removed(pipeline, i)).fate == PLN_BEFORE_START)
            return true;
    const pln_config *config = pln_pipeline_config(pipeline);
    return config && config->options.pipeline.passes;
}

static void check_reads_back(const pln_pipeline *pipeline, const char *text, bool any_name)
{
    pln_error error;
    pln_builder *builder = pln_builder_new(pln_pipeline_registry(pipeline));
    if (any_name)
        pln_accept_any_name(builder);
    if (pln_pipeline_unit(pipeline))
        pln_set_unit(builder, pln_pipeline_unit(pipeline));
    pln_add_text(builder, text);
    pln_pipeline *again = pln_build(builder, &error);
    if (!again && error.status == PLN_ERROR_CHECK && may_start_midway(pipeline))
        return;
    if (!again)
        fprintf(stderr, "%s\n", error.message);
    PROMISE(again && pln_pipeline_equal(pipeline, again), text);
    pln_pipeline_free(again);
}

static void check_prints(const pln_pipeline *pipeline, bool any_name)
{
    pln_error error;
    pln_buffer text = {0};
    pln_sink sink = pln_buffer_sink(&text);
    for (pln_format format = PLN_FORMAT_TREE; format <= PLN_FORMAT_PRETTY; format++) {
        pln_buffer_clear(&text);
        PROMISE(pln_print(pipeline, format, &sink, &error) == PLN_OK, error.message);
        if (format == PLN_FORMAT_TEXT || format == PLN_FORMAT_PRETTY)
            check_reads_back(pipeline, pln_buffer_text(&text), any_name);
    }
    pln_explain(pipeline, NULL, &sink, NULL);
    PROMISE(sink.status == PLN_OK, "explaining");
    pln_buffer_free(&text);
}

/* Whether the steps, times all the repeats, are few enough to run. */
static bool is_brief(const pln_pipeline *pipeline)
{
    double rounds = (double)pln_pipeline_node_count(pipeline);
    for (size_t i = 0; i < pln_pipeline_node_count(pipeline); i++) {
        size_t own = pln_step_rounds(pln_pipeline_node(pipeline, i));
        rounds *= own ? (double)own : 1;
    }
    return rounds < 2000;
}

static void check_runs(const pln_pipeline *pipeline)
{
    pln_error error = {PLN_OK};
    host_module module;
    host_module_init(&module, 3);
    pln_runner_config config = host_runner_config(&module);
    config.unit = &pln_module;
    pln_runner *runner = pln_runner_new(pipeline, &config, &error);
    if (!runner || pln_run(runner, &module, &error) == PLN_FAILED)
        PROMISE(error.status != PLN_OK && error.message[0], "a failure has a message");
    pln_runner_free(runner);
}

void check_outcome(pln_pipeline *pipeline, const pln_error *error, bool any_name)
{
    if (!pipeline) {
        PROMISE(error->status > PLN_ERROR_MEMORY && error->message[0], error->message);
        return;
    }
    /* Insertions can multiply, and printing what they make is slow and shows nothing new. */
    if (pln_pipeline_node_count(pipeline) + pln_pipeline_removed_count(pipeline) < 2000)
        check_prints(pipeline, any_name);
    if (pln_pipeline_registry(pipeline) == host_registry() && !any_name &&
        !pln_pipeline_unit(pipeline) && is_brief(pipeline))
        check_runs(pipeline);
    pln_pipeline_free(pipeline);
}
