/* A registry of small sample passes, as a CMocka fixture. */
#ifndef TESTS_SUPPORT_SAMPLE_H
#define TESTS_SUPPORT_SAMPLE_H

#include "support/test.h"

enum { SAMPLE_SSA = 1, SAMPLE_PENDING = 2 };

enum { PASS_A, PASS_B, PASS_C, PASS_X, PASS_Y, PASS_NEED, PASS_FOLD, PASS_RAW, PASS_SSA };

static const pln_pass sample_passes[] = {
    [PASS_A] = {"a", .optional = true},
    [PASS_B] = {"b", .optional = true},
    [PASS_C] = {"c", .optional = true},
    [PASS_X] = {"x", .optional = true},
    [PASS_Y] = {"y", .optional = true},
    [PASS_NEED] = {"need"},
    [PASS_FOLD] = {"fold", .optional = true,
                   .params = PLN_PARAMS({"merge", PLN_PARAM_FLAG}, {"depth", PLN_PARAM_NUMBER},
                                        {"banner", PLN_PARAM_TEXT},
                                        {"level", PLN_PARAM_CHOICE, .choices = "O1|O2"})},
    [PASS_RAW] = {"raw", .optional = true, .params = PLN_PARAMS({"text", PLN_PARAM_ANY})},
    [PASS_SSA] = {"ssa", .provides = SAMPLE_SSA, .optional = true},
    {"gvn", .needs = SAMPLE_SSA, .optional = true},
    {"use-ssa", .needs = SAMPLE_SSA},
    {"unssa", .breaks = SAMPLE_SSA},
    {"assign", .provides = SAMPLE_PENDING},
    {"rewrite", .breaks = SAMPLE_PENDING},
    {"pre-b", .optional = true,
     .order = PLN_ORDER({PLN_BEFORE, &sample_passes[PASS_B], "why not"})},
    {"post-b", .order = PLN_ORDER({PLN_AFTER, &sample_passes[PASS_B]})},
    {"at-b", .order = PLN_ORDER({PLN_IMMEDIATELY_BEFORE, &sample_passes[PASS_B]})},
    {"tail", .outside_cuts = true},
    {"free", .cleanup = true},
    {"m", &pln_module, .optional = true},
    {"s", &pln_cgscc, .optional = true},
    {"f", &pln_function, .optional = true},
    {"l", &pln_loop, .optional = true},
    {"mf", &pln_machine_function, .optional = true},
};

#define SAMPLE(name) (&sample_passes[PASS_##name])

static const pln_gate sample_gate = {"hot"};
static const pln_analysis sample_analysis = {"dom", &pln_function};
static const pln_point sample_point = {"late", &pln_function};

static inline int make_sample_registry(void **state)
{
    pln_registry *registry = pln_registry_new(NULL);
    *state = registry;
    return PLN_REGISTER_PASSES(registry, sample_passes, NULL) ||
           pln_register_alias(registry, "alpha", SAMPLE(A), NULL) ||
           pln_register_property(registry, SAMPLE_SSA, "ssa-form", NULL) ||
           pln_register_gate(registry, &sample_gate, NULL) ||
           pln_register_analysis(registry, &sample_analysis, NULL) ||
           pln_register_point(registry, &sample_point, NULL);
}

static inline int free_sample_registry(void **state)
{
    pln_registry_free(*state);
    return 0;
}

#define SAMPLE_TEST(test)                                                                          \
    cmocka_unit_test_setup_teardown(test, make_sample_registry, free_sample_registry)

static inline pln_builder *builder_of(void **state, const char *text)
{
    pln_builder *builder = pln_builder_new(*state);
    pln_add_text(builder, text);
    return builder;
}

static inline void speak_as(pln_builder *builder, pln_author author)
{
    pln_set_origin(builder, (pln_origin){author});
}

/* The builder gives exactly this text, which parses back to an equal pipeline. */
static inline void assert_text(pln_builder *builder, const char *expected)
{
    pln_error error;
    pln_pipeline *pipeline = built(builder);
    pln_buffer text = {0};
    pln_sink sink = pln_buffer_sink(&text);
    assert_ok(pln_print(pipeline, PLN_FORMAT_TEXT, &sink, &error), &error);
    text.text[text.size - 1] = '\0';
    assert_string_equal(text.text, expected);
    pln_builder *again = pln_builder_new(pln_pipeline_registry(pipeline));
    pln_set_unit(again, pln_pipeline_unit(pipeline));
    pln_add_text(again, text.text);
    pln_pipeline *parsed = built(again);
    assert_true(pln_pipeline_equal(pipeline, parsed));
    pln_pipeline_free(parsed);
    pln_pipeline_free(pipeline);
    pln_buffer_free(&text);
}

#endif
