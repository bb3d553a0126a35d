/* The builder's life, its error, and the memory that it hands to the pipeline. */
#include "builder/builder.h"
#include "support/error.h"
#include "text/quote.h"

#include <string.h>

/* A codegen pipeline of ordinary size is built in one block of each arena. */
enum { BUILDER_SCRATCH_BLOCK = 32768, BUILDER_KEPT_BLOCK = 12288, BUILDER_FIRST_SLOTS = 160 };

pln_builder *pln_builder_new(const pln_registry *registry)
{
    if (!registry)
        return NULL;
    pln_arena scratch = {&registry->allocator, .block_size = BUILDER_SCRATCH_BLOCK};
    pln_arena kept = {&registry->allocator, .block_size = BUILDER_KEPT_BLOCK};
    pln_builder *builder = pln_arena_allocate(&scratch, sizeof *builder);
    pln_step *slots = pln_arena_allocate(&scratch, BUILDER_FIRST_SLOTS * sizeof *slots);
    pln_pipeline *pipeline = pln_arena_allocate(&kept, sizeof *pipeline);
    if (!builder || !slots || !pipeline) {
        pln_arena_free(&scratch);
        pln_arena_free(&kept);
        return NULL;
    }
    *pipeline = (pln_pipeline){kept, registry};
    memset(builder, 0, offsetof(pln_builder, error));
    builder->draft.slots = (pln_steps){slots, 0, BUILDER_FIRST_SLOTS};
    builder->scope.origin.author = PLN_BY_USER;
    builder->pipeline = pipeline;
    builder->registry = registry;
    builder->scratch = scratch;
    builder->error.status = PLN_OK;
    return builder;
}

void pln_builder_free(pln_builder *builder)
{
    if (!builder)
        return;
    pln_pipeline_free(builder->pipeline);
    pln_arena_free(&builder->scratch);
}

static void builder_finish(pln_builder *builder)
{
    pln_run_setups(builder);
    pln_use_replacement(builder);
    pln_check_extensions_fired(builder);
    pln_steps edited = pln_finish_draft(builder);
    if (!pln_failed(builder) && builder->needs_expanding)
        edited = pln_expand(builder, edited);
    if (!pln_failed(builder))
        pln_check(builder, &edited);
    if (!pln_failed(builder))
        pln_apply_cuts(builder, &edited);
    if (!pln_failed(builder))
        pln_assemble(builder, &edited);
}

pln_pipeline *pln_build(pln_builder *builder, pln_error *error)
{
    if (!builder) {
        pln_error_no_memory(error);
        return NULL;
    }
    builder_finish(builder);
    pln_pipeline *pipeline = NULL;
    if (!pln_failed(builder)) {
        pipeline = builder->pipeline;
        builder->pipeline = NULL;
    } else if (error) {
        *error = builder->error;
    }
    pln_builder_free(builder);
    return pipeline;
}

const pln_registry *pln_builder_registry(const pln_builder *builder)
{
    return builder ? builder->registry : NULL;
}

pln_status pln_builder_status(const pln_builder *builder)
{
    return builder ? builder->error.status : PLN_ERROR_MEMORY;
}

void pln_fail(pln_builder *builder, pln_status status, const char *format, ...)
{
    if (pln_failed(builder))
        return;
    va_list arguments;
    va_start(arguments, format);
    pln_error_vset(&builder->error, status ? status : PLN_ERROR_USAGE, format, arguments);
    va_end(arguments);
}

void pln_blame(pln_builder *builder, pln_origin origin)
{
    if (origin.name)
        pln_error_prepend(&builder->error, "%s: ", origin.name);
}

bool pln_is_open(pln_builder *builder)
{
    if (builder && builder->expanding)
        pln_fail(builder, PLN_ERROR_USAGE, "a callback of pln_build may only add slots");
    return !pln_failed(builder);
}

pln_origin pln_set_origin(pln_builder *builder, pln_origin origin)
{
    if (!builder)
        return origin;
    pln_origin previous = builder->scope.origin;
    builder->scope.origin = origin;
    builder->kept_scope = NULL;
    return previous;
}

const char *pln_set_stage(pln_builder *builder, const char *stage)
{
    if (!builder)
        return NULL;
    const char *previous = builder->scope.stage;
    builder->scope.stage = stage;
    builder->kept_scope = NULL;
    return previous;
}

const pln_wrapper *pln_set_wrapper(pln_builder *builder, const pln_wrapper *wrapper)
{
    if (!builder)
        return NULL;
    const pln_wrapper *previous = builder->scope.wrapper;
    builder->scope.wrapper = wrapper;
    builder->kept_scope = NULL;
    builder->needs_expanding |= wrapper != NULL;
    return previous;
}

void pln_set_unit(pln_builder *builder, const pln_kind *kind)
{
    if (!pln_is_open(builder))
        return;
    builder->pipeline->unit = kind;
    if (!builder->draft.open)
        builder->draft.unit = kind;
}

void pln_assume(pln_builder *builder, pln_properties properties)
{
    if (pln_is_open(builder))
        builder->assumed = properties;
}

void *pln_or_fail(pln_builder *builder, void *memory)
{
    if (!memory && !pln_failed(builder))
        pln_error_no_memory(&builder->error);
    return memory;
}

void *pln_scratch_memory(pln_builder *builder, size_t size)
{
    return pln_or_fail(builder, pln_arena_allocate(&builder->scratch, size));
}

bool pln_check_text(pln_builder *builder, const char *text)
{
    if (!text)
        pln_fail(builder, PLN_ERROR_USAGE, "the text is NULL");
    else if (strlen(text) > PLN_MAX_TEXT)
        pln_fail(builder, PLN_ERROR_LIMIT, "the pipeline text is longer than the limit of %d MiB",
                 (int)(PLN_MAX_TEXT >> 20));
    return text && !pln_failed(builder);
}

char *pln_scratch_copy(pln_builder *builder, const char *text)
{
    if (!pln_check_text(builder, text))
        return NULL;
    return pln_or_fail(builder, pln_arena_copy(&builder->scratch, text, strlen(text)));
}

bool pln_enter_nesting(pln_builder *builder, const char *name)
{
    if (builder->nesting == PLN_MAX_DEPTH)
        pln_fail(builder, PLN_ERROR_LIMIT, "'%s' is nested deeper than the limit of %d", name,
                 PLN_MAX_DEPTH);
    /* Presets that add no step could otherwise double for ever. */
    if (++builder->expansions > PLN_MAX_STEPS)
        pln_fail(builder, PLN_ERROR_LIMIT, "presets expand more often than the limit of %d times",
                 PLN_MAX_STEPS);
    if (pln_failed(builder))
        return false;
    builder->nesting++;
    return true;
}

void *pln_keep_memory(pln_builder *builder, size_t size)
{
    if (!builder)
        return NULL;
    return pln_or_fail(builder, pln_arena_allocate(&builder->pipeline->arena, size));
}

const char *pln_keep_copy(pln_builder *builder, const char *text)
{
    if (!text)
        return NULL;
    return pln_or_fail(builder, pln_arena_copy(&builder->pipeline->arena, text, strlen(text)));
}

const char *pln_keep(pln_builder *builder, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    size_t size = (size_t)vsnprintf(NULL, 0, format, arguments) + 1;
    va_end(arguments);
    char *text = pln_keep_memory(builder, size ? size : SIZE_MAX);
    if (!text)
        return "";
    va_start(arguments, format);
    (void)vsnprintf(text, size, format, arguments);
    va_end(arguments);
    return text;
}

const char *pln_keep_written(pln_builder *builder, const pln_sink *sink)
{
    pln_buffer *buffer = sink->data;
    const char *kept = pln_or_fail(builder, sink->status ? NULL : buffer)
                           ? pln_keep_copy(builder, buffer->text)
                           : NULL;
    pln_buffer_free(buffer);
    return kept ? kept : "";
}

const char *pln_keep_quoted(pln_builder *builder, const char *text)
{
    if (!builder)
        return "";
    pln_buffer quoted = {&builder->registry->allocator};
    pln_sink sink = pln_buffer_sink(&quoted);
    pln_puts_quoted(&sink, text);
    return pln_keep_written(builder, &sink);
}

void pln_attach(pln_builder *builder, const void *key, void *data)
{
    pln_attachment *attachment = pln_keep_memory(builder, sizeof *attachment);
    if (!attachment)
        return;
    *attachment = (pln_attachment){key, data, builder->pipeline->attachments};
    builder->pipeline->attachments = attachment;
}

void *pln_attached(const pln_builder *builder, const void *key)
{
    return builder ? pln_find_attached(builder->pipeline, key) : NULL;
}
