/* Pipeline text, read with a registry and without. */
#include "fuzz/promises.h"

#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    char *text = text_of(bytes, size);
    for (int any_name = 0; any_name < 2; any_name++) {
        pln_error error = {PLN_OK};
        pln_builder *builder = pln_builder_new(host_registry());
        if (any_name)
            pln_accept_any_name(builder);
        pln_add_text(builder, text);
        pln_pipeline *pipeline = pln_build(builder, &error);
        if (error.status == PLN_ERROR_SYNTAX)
            PROMISE(error.line > 0 && error.column > 0, error.message);
        check_outcome(pipeline, &error, any_name);
    }
    free(text);
    return 0;
}
