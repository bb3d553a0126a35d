/* Compiles `a * 8 + b` for the toy machine. It takes the standard flags: try -O0, or
   -stop-after=toy-shift. */
#include "toy.h"

int main(int argc, char **argv)
{
    toy_function function = {{{TOY_ARG, 1, .number = 0},
                              {TOY_ARG, 2, .number = 1},
                              {TOY_MUL, 3, 1, .number = 8},
                              {TOY_MUL, 4, 2, 2}, /* unused */
                              {TOY_ADD, 5, 3, 2},
                              {TOY_RET, .left = 5}},
                             .count = 6};

    pln_error error;
    pln_codegen_options options = {PLN_CODEGEN_OPTIONS_INIT};
    const pln_flag_set flags[] = {PLN_CODEGEN_FLAG_SETS(&options)};
    pln_args *args = pln_parse_args(NULL, flags, PLN_COUNT(flags), (size_t)argc - 1,
                                    (const char *const *)argv + 1, &error);
    pln_registry *registry = pln_registry_new(NULL);
    pln_pipeline *pipeline = NULL;
    if (args && toy_register(registry, &error) == PLN_OK &&
        pln_load_plugins(registry, &options.pipeline, &error) == PLN_OK)
        pipeline = pln_codegen_build(pln_codegen_new(registry, &toy_target, &options), &error);

    pln_sink out = pln_file_sink(stdout);
    bool done = toy_compile(pipeline, &function, &out, &error);
    if (!done)
        (void)fprintf(stderr, "toy: %s\n", error.message);

    pln_pipeline_free(pipeline);
    pln_registry_free(registry);
    pln_args_free(args);
    return done ? 0 : 1;
}
