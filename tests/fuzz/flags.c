/* A command line, from which a target's pipeline is built. */
#include "fuzz/promises.h"

#include <passline/targets.h>

#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    char *line = text_of(bytes, size);
    pln_error error = {PLN_OK};
    pln_codegen_options options = {PLN_CODEGEN_OPTIONS_INIT};
    pln_flag_set sets[] = {PLN_CODEGEN_FLAG_SETS(&options), {&pln_target_flags, &options}};
    pln_args *args = pln_parse_arg_string(NULL, sets, PLN_COUNT(sets), line, &error);
    /* An input must not reach the machine's files. */
    options.pipeline.passes_file = NULL;
    options.pipeline.plugins = (pln_settings){0};
    check_outcome(args ? pln_target_pipeline(targets_registry(), &options, &error) : NULL, &error,
                  false);
    pln_args_free(args);
    free(line);
    return 0;
}
