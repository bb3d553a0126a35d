/* How a target's author tests their pipeline, with CMocka and nothing but the public headers. */
#include "toy.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

static int make_registry(void **registry)
{
    *registry = pln_registry_new(NULL);
    return toy_register(*registry, NULL) != PLN_OK;
}

static int free_registry(void **registry)
{
    pln_registry_free(*registry);
    return 0;
}

static pln_pipeline *build(const pln_registry *registry, pln_level level)
{
    pln_error error;
    pln_codegen_options options = {PLN_CODEGEN_OPTIONS_INIT, .level = level};
    pln_pipeline *pipeline =
        pln_codegen_build(pln_codegen_new(registry, &toy_target, &options), &error);
    if (!pipeline)
        fail_msg("%s", error.message);
    return pipeline;
}

static void only_required_passes_run_at_O0(void **registry)
{
    pln_error difference;
    pln_pipeline *pipeline = build(*registry, PLN_O0);
    if (!pln_pipeline_matches(pipeline, "toy-isel regallocfast toy-delay-slot asm-printer",
                              &difference))
        fail_msg("%s", difference.message);
    pln_pipeline_free(pipeline);
}

static void shifts_come_from_our_hook(void **registry)
{
    pln_pipeline *pipeline = build(*registry, PLN_O2);
    const pln_step *shift = pln_pipeline_find(pipeline, "toy-shift");
    assert_non_null(shift);
    assert_string_equal(pln_step_history(shift).added_by.name, "add_ssa_optimization");
    assert_string_equal(pln_step_stage(shift), "ssa");
    pln_pipeline_free(pipeline);
}

static void users_cannot_drop_the_delay_slot(void **registry)
{
    pln_error error;
    pln_codegen *cg = pln_codegen_new(*registry, &toy_target, NULL);
    pln_disable(cg, "toy-delay-slot");
    assert_null(pln_codegen_build(cg, &error));
    assert_int_equal(error.status, PLN_ERROR_EDIT);
}

static void it_compiles(void **registry)
{
    toy_function function = {
        {{TOY_ARG, 1}, {TOY_ADD, 2, 1, 1}, {TOY_MUL, 3, 1, .number = 4}, {TOY_RET, .left = 3}},
        .count = 4};
    pln_buffer assembly = {0};
    pln_sink out = pln_buffer_sink(&assembly);
    pln_pipeline *pipeline = build(*registry, PLN_O2);
    assert_true(toy_compile(pipeline, &function, &out, NULL));
    assert_string_equal(pln_buffer_text(&assembly), "arg r1 0\nshli r1 r1 2\nret r1\nnop\n");
    pln_pipeline_free(pipeline);
    pln_buffer_free(&assembly);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_required_passes_run_at_O0),
        cmocka_unit_test(shifts_come_from_our_hook),
        cmocka_unit_test(users_cannot_drop_the_delay_slot),
        cmocka_unit_test(it_compiles),
    };
    return cmocka_run_group_tests(tests, make_registry, free_registry);
}
