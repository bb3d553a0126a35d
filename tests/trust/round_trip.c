/* A random pipeline is made twice, by calls and as untidy text, and then printed and read back. */
#include "support/test.h"
#include "trust/random.h"

enum { MAX_VALUE = 12, MAX_VALUES = 256 };

static const pln_param text_param[] = {{"text", PLN_PARAM_TEXT}, {0}};
static const pln_param any_param[] = {{"anything", PLN_PARAM_ANY}, {0}};

/* From the outermost kind inwards. */
static const pln_kind *const kinds[] = {&pln_module, &pln_function, &pln_loop};
static const pln_pass passes[] = {
    {"on-module", &pln_module, .params = text_param},
    {"on-function", &pln_function, .params = text_param, .optional = true},
    {"on.loop/1", &pln_loop, .params = text_param},
};
static const pln_pass raw = {"raw", .params = any_param};

static bool always(void *unit, void *data)
{
    return unit == data;
}

static const pln_gate gate = {"gate", always};

typedef struct maker {
    rng random;
    pln_builder *builder;
    pln_sink text;
    const pln_pass *earlier; /* the pass just before, in this group */
    char values[MAX_VALUES][MAX_VALUE];
    size_t value_count;
} maker;

static void put_token(maker *m, const char *token)
{
    static const char *const gaps[] = {"",   "", "", " ", "\t", "\n", "\r\n", " # a,(b<\"\r\n",
                                       "#\n"};
    pln_puts(&m->text, gaps[below(&m->random, (int)PLN_COUNT(gaps))]);
    pln_puts(&m->text, token);
}

/* Any bytes but NUL, and mostly those that mean something to the parser. */
static void random_value(rng *r, char value[MAX_VALUE])
{
    static const char syntax[] = "<>()[],;=@#\"\\ \t\r\nxn0\xEF\xBB\xBF";
    int length = 1 + below(r, MAX_VALUE - 1);
    for (int i = 0; i < length; i++)
        value[i] = (char)(one_in(r, 4) ? 1 + below(r, 255) : syntax[below(r, sizeof syntax - 1)]);
    value[length] = '\0';
}

static void put_text_param(maker *m, pln_slot *slot)
{
    char *value = m->values[m->value_count++];
    random_value(&m->random, value);
    slot->params = pln_keep(m->builder, "text=%s", pln_keep_quoted(m->builder, value));
    put_token(m, "<");
    pln_puts(&m->text, slot->params);
    pln_puts(&m->text, ">");
}

static void put_mark(maker *m, int *count, const char *mark)
{
    put_token(m, (*count)++ ? ";" : "[");
    put_token(m, mark);
}

static void put_label_and_marks(maker *m, pln_slot *slot)
{
    static const char *const labels[] = {"first", "a-b.c", "function", "$'\\"};
    rng *r = &m->random;
    int marks = 0;
    if (one_in(r, 4)) {
        put_token(m, "@");
        put_token(m, slot->label = labels[below(r, (int)PLN_COUNT(labels))]);
    }
    if ((slot->optional = one_in(r, 6)))
        put_mark(m, &marks, "optional");
    if ((slot->cleanup = one_in(r, 10)))
        put_mark(m, &marks, "cleanup");
    if ((slot->outside_cuts = one_in(r, 10)))
        put_mark(m, &marks, "outside-cuts");
    if ((slot->gate = one_in(r, 8) ? &gate : NULL))
        put_mark(m, &marks, "if=gate");
    if (m->earlier == slot->pass && one_in(r, 3)) {
        slot->if_changed = m->earlier->name;
        put_mark(m, &marks, pln_keep(m->builder, "if-changed=%s", slot->if_changed));
    }
    if (marks)
        put_token(m, "]");
}

static void put_list(maker *m, int kind, int depth);

static void put_item(maker *m, int kind, int depth)
{
    rng *r = &m->random;
    int inner = kind + below(r, (int)PLN_COUNT(kinds) - kind);
    pln_slot slot = {&passes[inner]};
    bool is_group = depth < 3 && one_in(r, 3);
    if (is_group && inner > kind) {
        slot.pass = &kinds[inner]->group;
    } else if (is_group) {
        static const pln_pass *const groups[] = {&pln_group, &pln_repeat, &pln_until_stable};
        slot.pass = groups[below(r, (int)PLN_COUNT(groups))];
    }
    put_token(m, slot.pass->name);
    if (slot.pass == &pln_repeat || slot.pass == &pln_until_stable)
        put_token(m, pln_keep(m->builder, "<%s>", slot.params = "3"));
    else if (!is_group && one_in(r, 2))
        put_text_param(m, &slot);
    put_label_and_marks(m, &slot);
    pln_add_slot_array(m->builder, &slot, 1, sizeof slot);
    if (is_group) {
        put_token(m, "(");
        put_list(m, inner, depth + 1);
        put_token(m, ")");
        pln_end_group(m->builder);
    }
    m->earlier = is_group ? NULL : slot.pass;
}

static void put_list(maker *m, int kind, int depth)
{
    m->earlier = NULL;
    for (int left = below(&m->random, 5); left > 0; left--) {
        put_item(m, kind, depth);
        if (left > 1 || one_in(&m->random, 3))
            put_token(m, ",");
    }
}

static void assert_parses_to(const pln_pipeline *pipeline, const char *text, unsigned long seed)
{
    pln_error error;
    pln_pipeline *parsed = pln_parse(pln_pipeline_registry(pipeline), text, &error);
    if (!parsed)
        fail_msg("seed %lu: %s\n%s", seed, error.message, text);
    if (!pln_pipeline_equal(pipeline, parsed))
        fail_msg("seed %lu: this gives another pipeline:\n%s", seed, text);
    /* Equality is under test too, so the parameters are also compared here. */
    assert_int_equal(pln_pipeline_node_count(parsed), pln_pipeline_node_count(pipeline));
    for (size_t i = 0; i < pln_pipeline_node_count(parsed); i++) {
        const char *params = pln_step_params(pln_pipeline_node(pipeline, i));
        if (params)
            assert_string_equal(pln_step_params(pln_pipeline_node(parsed, i)), params);
    }
    pln_pipeline_free(parsed);
}

static void assert_round_trips(const pln_pipeline *pipeline, unsigned long seed)
{
    static const pln_format formats[] = {PLN_FORMAT_TEXT, PLN_FORMAT_PRETTY};
    for (size_t i = 0; i < PLN_COUNT(formats); i++) {
        pln_error error;
        pln_buffer text = {0};
        pln_sink sink = pln_buffer_sink(&text);
        assert_ok(pln_print(pipeline, formats[i], &sink, &error), &error);
        assert_parses_to(pipeline, pln_buffer_text(&text), seed);
        pln_buffer_free(&text);
    }
}

static void assert_values_survive(const maker *m, const pln_pipeline *pipeline)
{
    size_t count = 0;
    for (size_t i = 0; i < pln_pipeline_count(pipeline); i++) {
        char value[MAX_VALUE];
        const char *params = pln_step_params(pln_pipeline_step(pipeline, i));
        if (pln_param_text(params, "text", value, sizeof value) >= 0)
            assert_string_equal(value, m->values[count++]);
    }
    assert_int_equal(count, m->value_count);
}

static void random_pipelines_round_trip(void **state)
{
    for (unsigned long seed = 0; seed < seed_count(5000); seed++) {
        pln_buffer text = {0};
        maker m = {{seed}, pln_builder_new(*state), pln_buffer_sink(&text)};
        if (one_in(&m.random, 4))
            pln_puts(&m.text, "\xEF\xBB\xBF");
        put_list(&m, 0, 0);
        put_token(&m, "");

        pln_error error;
        pln_pipeline *pipeline = pln_build(m.builder, &error);
        if (!pipeline)
            fail_msg("seed %lu: %s\n%s", seed, error.message, pln_buffer_text(&text));
        assert_values_survive(&m, pipeline);
        assert_parses_to(pipeline, pln_buffer_text(&text), seed);
        assert_round_trips(pipeline, seed);
        pln_pipeline_free(pipeline);
        pln_buffer_free(&text);
    }
}

static void raw_parameters_of_any_content_round_trip(void **state)
{
    for (unsigned long seed = 0; seed < seed_count(5000); seed++) {
        rng r = {seed};
        char value[MAX_VALUE];
        random_value(&r, value);
        pln_builder *builder = pln_builder_new(*state);
        PLN_ADD(builder, &raw, .params = value);
        pln_add(builder, &raw);
        pln_pipeline *pipeline = built(builder);
        assert_string_equal(pln_step_params(pln_pipeline_step(pipeline, 0)), value);
        assert_round_trips(pipeline, seed);
        pln_pipeline_free(pipeline);
    }
}

static void errors_give_line_and_column(void **state)
{
    for (unsigned long seed = 0; seed < seed_count(5000) / 5; seed++) {
        pln_buffer text = {0};
        maker m = {{seed}, pln_builder_new(*state), pln_buffer_sink(&text)};
        put_item(&m, 0, 0);
        pln_builder_free(m.builder);
        int indent = below(&m.random, 9);
        pln_printf(&m.text, ",\r\n%*son-modul", indent, "");
        unsigned line = 1;
        for (const char *at = text.text; *at; at++)
            line += *at == '\n';

        pln_error error;
        assert_null(pln_parse(*state, text.text, &error));
        assert_contains(error.message, "on-module");
        assert_int_equal(error.line, line);
        assert_int_equal(error.column, indent + 1);
        pln_buffer_free(&text);
    }
}

static void a_name_means_the_same_in_any_position(void **state)
{
    static const char *const pairs[][2] = {
        {"on-function", "function(on-function)"},
        {"on-function,on-module", "function(on-function),on-module"},
        {"on-module,on-function", "on-module,function(on-function)"},
        {"loop(),on-module", "function(loop()),on-module"},
    };
    pln_error error;
    for (size_t i = 0; i < PLN_COUNT(pairs); i++) {
        pln_pipeline *spelt_out = pln_parse(*state, pairs[i][1], &error);
        assert_non_null(spelt_out);
        assert_parses_to(spelt_out, pairs[i][0], i);
        pln_pipeline_free(spelt_out);
    }
    assert_null(pln_parse(*state, "function(on-module)", &error));
    assert_int_equal(error.status, PLN_ERROR_CHECK);
    assert_contains(error.message, "on-module");
}

static int set_up(void **state)
{
    *state = pln_registry_new(NULL);
    return PLN_REGISTER_PASSES(*state, passes, NULL) || pln_register_pass(*state, &raw, NULL) ||
           pln_register_gate(*state, &gate, NULL);
}

static int tear_down(void **state)
{
    pln_registry_free(*state);
    return 0;
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_pipelines_round_trip),
        cmocka_unit_test(raw_parameters_of_any_content_round_trip),
        cmocka_unit_test(errors_give_line_and_column),
        cmocka_unit_test(a_name_means_the_same_in_any_position),
    };
    return cmocka_run_group_tests(tests, set_up, tear_down);
}
