/* A registry with the four targets, and pipelines from llc-style command lines. */
#ifndef TESTS_UNIT_CODEGEN_FIXTURE_H
#define TESTS_UNIT_CODEGEN_FIXTURE_H

#include "support/test.h"

#include <passline/targets.h>

static pln_registry *registry;

static inline int make_registry(void **state)
{
    (void)state;
    registry = pln_registry_new(NULL);
    return pln_register_targets(registry, NULL) != PLN_OK;
}

static inline int free_registry(void **state)
{
    (void)state;
    pln_registry_free(registry);
    return 0;
}

#define TEST(name) static void name(void **state __attribute__((unused)))
#define RUN_TESTS(tests) cmocka_run_group_tests(tests, make_registry, free_registry)

static inline pln_args *parse_flags(pln_codegen_options *options, const char *line)
{
    pln_error error;
    *options = (pln_codegen_options){PLN_CODEGEN_OPTIONS_INIT};
    const pln_flag_set sets[] = {PLN_CODEGEN_FLAG_SETS(options), {&pln_target_flags, options}};
    pln_args *args = pln_parse_arg_string(NULL, sets, PLN_COUNT(sets), line, &error);
    if (!args)
        fail_msg("%s", error.message);
    return args;
}

/* A NULL target means that of -mtriple. */
static inline pln_pipeline *try_flags(const pln_target *target, const char *line, pln_error *error)
{
    pln_codegen_options options;
    pln_args *args = parse_flags(&options, line);
    pln_pipeline *pipeline =
        target ? pln_codegen_build(pln_codegen_new(registry, target, &options), error)
               : pln_target_pipeline(registry, &options, error);
    pln_args_free(args);
    return pipeline;
}

static inline pln_pipeline *with_flags(const pln_target *target, const char *line)
{
    pln_error error;
    pln_pipeline *pipeline = try_flags(target, line, &error);
    if (!pipeline)
        fail_msg("%s: %s", line, error.message);
    return pipeline;
}

static inline void assert_gives(const pln_target *target, const char *line, const char *names)
{
    assert_pass_list(with_flags(target, line), names);
}

static inline void assert_lacks(const pln_target *target, const char *line, const char *ref)
{
    pln_pipeline *pipeline = with_flags(target, line);
    assert_non_null(pln_find_pass(registry, ref, NULL));
    if (pln_pipeline_find(pipeline, ref))
        fail_msg("%s has %s", line, ref);
    pln_pipeline_free(pipeline);
}

/* No parameters count as "". */
static inline void assert_params(const pln_target *target, const char *line, const char *ref,
                                 const char *params)
{
    pln_pipeline *pipeline = with_flags(target, line);
    const pln_step *step = pln_pipeline_find(pipeline, ref);
    assert_non_null(step);
    assert_string_equal(pln_step_params(step) ? pln_step_params(step) : "", params);
    pln_pipeline_free(pipeline);
}

static inline void assert_error(const pln_target *target, const char *line, pln_status status,
                                const char *part)
{
    pln_error error;
    assert_null(try_flags(target, line, &error));
    assert_contains(error.message, part);
    assert_int_equal(error.status, status);
}

#endif
