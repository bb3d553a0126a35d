/* A user's program. It builds and runs a pipeline of its own, and builds the standard one. Given
   the path of a plugin, it loads that first. */
#ifdef AMALGAMATED
#include "passline.h"
#else
#include <passline/codegen.h>
#include <passline/passline.h>
#endif

#include <string.h>

static void twice(int *number)
{
    *number *= 2;
}

static void negate(int *number)
{
    *number = -*number;
}

PLN_VOID_PASS(int, twice)
PLN_VOID_PASS(int, negate)

static const pln_pass passes[] = {
    {.name = "twice", .run = PLN_RUN(twice)},
    {.name = "negate", .run = PLN_RUN(negate)},
};

static bool run_own_pipeline(const pln_registry *registry, pln_error *error)
{
    int number = 5;
    pln_pipeline *pipeline = pln_parse(registry, "repeat<3>(twice), negate", error);
    pln_runner *runner = pipeline ? pln_runner_new(pipeline, NULL, error) : NULL;
    bool ran = runner && pln_run(runner, &number, error) == PLN_CHANGED;
    printf("result %d\n", number);
    pln_runner_free(runner);
    pln_pipeline_free(pipeline);
    return ran;
}

static bool build_standard_pipeline(const pln_registry *registry, pln_error *error)
{
    pln_pipeline *pipeline = pln_codegen_build(pln_codegen_new(registry, NULL, NULL), error);
    pln_sink sink = pln_file_sink(stdout);
    bool right = pipeline && pln_pipeline_matches(pipeline, "... isel ... greedy ...", error) &&
                 pln_diff(pipeline, pipeline, &sink, error) == PLN_OK;
    pln_pipeline_free(pipeline);
    return right;
}

int main(int argc, char **argv)
{
    pln_error error = {.message = "the library and its header differ in version"};
    pln_registry *registry = pln_registry_new(NULL);
    bool ok = registry && strcmp(pln_version(), PLN_VERSION) == 0 &&
              PLN_REGISTER_PASSES(registry, passes, &error) == PLN_OK &&
              pln_register_codegen(registry, &error) == PLN_OK &&
              (argc < 2 || pln_load_plugin(registry, argv[1], &error) == PLN_OK) &&
              run_own_pipeline(registry, &error) && build_standard_pipeline(registry, &error);
    if (!ok)
        fprintf(stderr, "%s\n", error.message);
    pln_registry_free(registry);
    return !ok;
}
