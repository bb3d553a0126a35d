/* Two plain functions as passes. Try `minimal 'halve,repeat<3>(step)'`. */
#include <passline/passline.h>

static void step(long *n)
{
    *n += 1;
}

static int halve(long *n)
{
    if (*n == 0 || *n % 2 != 0)
        return 0;
    *n /= 2;
    return 1;
}

PLN_VOID_PASS(long, step)
PLN_CHANGING_PASS(long, halve)

static const pln_pass passes[] = {
    {"step", .run = PLN_RUN(step)},
    {"halve", .run = PLN_RUN(halve), .optional = true},
};

int main(int argc, char **argv)
{
    pln_error error = {.message = "out of memory"};
    pln_registry *registry = pln_registry_new(NULL);
    pln_pipeline *pipeline = NULL;
    if (registry && PLN_REGISTER_PASSES(registry, passes, &error) == PLN_OK)
        pipeline = pln_parse(registry, argc > 1 ? argv[1] : "step,until-stable<9>(halve)", &error);
    pln_runner *runner = pln_runner_new(pipeline, NULL, &error);
    long n = 23;
    const bool ran = runner && pln_run(runner, &n, &error) != PLN_FAILED;
    if (ran)
        printf("23 became %ld\n", n);
    else
        fprintf(stderr, "minimal: %s\n", error.message);
    pln_runner_free(runner);
    pln_pipeline_free(pipeline);
    pln_registry_free(registry);
    return !ran;
}
