/* Text that takes the place of all slots. */
#include "text/element.h"

#include <string.h>

static void replace_with(pln_builder *builder, const char *source, bool is_path)
{
    if (pln_is_replaced(builder))
        pln_fail(builder, PLN_ERROR_USAGE, "the pipeline is replaced twice");
    if (!pln_is_open(builder))
        return;
    builder->replacement = pln_scratch_copy(builder, source);
    builder->replacement_is_path = is_path;
    builder->replaced_by = builder->scope.origin;
}

void pln_replace_with_text(pln_builder *builder, const char *text)
{
    replace_with(builder, text, false);
}

void pln_replace_with_file(pln_builder *builder, const char *path)
{
    replace_with(builder, path, true);
}

bool pln_is_replaced(const pln_builder *builder)
{
    return builder && builder->replacement;
}

static void replace_add_file(pln_builder *builder, const char *path)
{
    pln_buffer file = {&builder->registry->allocator};
    if (pln_buffer_read_file(&file, path, PLN_MAX_TEXT, &builder->error) == PLN_OK) {
        const char *text = pln_buffer_text(&file);
        if (strlen(text) < file.size) {
            pln_fail(builder, PLN_ERROR_SYNTAX, "found a NUL byte; save the file as UTF-8");
            pln_locate_error(builder, text, text + strlen(text));
        }
        /* An empty pipeline is saved as a line end, so this is a write that failed. */
        if (file.size == 0)
            pln_fail(builder, PLN_ERROR_SYNTAX, "the file is empty");
        pln_add_text(builder, text);
        if (pln_failed(builder))
            pln_error_prepend(&builder->error, "%s: ", strcmp(path, "-") ? path : "standard input");
    }
    pln_buffer_free(&file);
}

void pln_use_replacement(pln_builder *builder)
{
    if (pln_failed(builder) || !builder->replacement)
        return;
    builder->draft = (pln_draft){.unit = builder->pipeline->unit};
    /* The later stages take even an empty list to have an address. */
    pln_reserve_steps(builder, &builder->draft.slots, &builder->scratch, 16);
    pln_forget_firings(builder);
    pln_set_origin(builder, builder->replaced_by);
    if (pln_failed(builder))
        return;
    if (builder->replacement_is_path) {
        replace_add_file(builder, builder->replacement);
        return;
    }
    pln_add_text(builder, builder->replacement);
    if (pln_failed(builder))
        pln_blame(builder, builder->replaced_by);
}
