#include "support/sample.h"

static const pln_pass extra[] = {{"one"}, {"two"}, {"a"}};

static void names_match_exactly(void **state)
{
    pln_error error;
    assert_ptr_equal(pln_find_pass(*state, "fold", NULL), SAMPLE(FOLD));
    assert_ptr_equal(pln_find_pass(*state, "alpha", NULL), SAMPLE(A));
    assert_null(pln_find_pass(*state, "FOLD", &error));
    assert_contains(error.message, "unknown pass 'FOLD'; did you mean 'fold'");
    assert_null(pln_find_pass(*state, "rewr", &error));
    assert_contains(error.message, "'rewrite'");
    assert_null(pln_find(*state, PLN_PRESETS, "fold", &error));
    assert_contains(error.message, "the pass 'fold' is no preset");
    assert_true(pln_is_registered(*state, SAMPLE(A)));
    assert_false(pln_is_registered(*state, &extra[2]));
}

static void bad_registrations_change_nothing(void **state)
{
    static const pln_pass loop = {"loop"};
    static const pln_pass spaced = {"a b"};
    pln_error error;
    assert_int_equal(pln_register_pass(*state, SAMPLE(A), &error), PLN_ERROR_DUPLICATE);
    assert_int_equal(pln_register_pass(*state, &loop, &error), PLN_ERROR_DUPLICATE);
    assert_contains(error.message, "the built-in pass 'loop'");
    assert_int_equal(pln_register_pass(*state, &spaced, &error), PLN_ERROR_NAME);
    assert_int_equal(pln_register_pass(*state, NULL, &error), PLN_ERROR_NAME);
    assert_int_equal(pln_register_analysis(*state, NULL, &error), PLN_ERROR_NAME);
    assert_int_equal(pln_register_gate(*state, NULL, &error), PLN_ERROR_NAME);
    assert_int_equal(pln_register_preset(*state, NULL, &error), PLN_ERROR_NAME);
    assert_int_equal(pln_register_point(*state, NULL, &error), PLN_ERROR_NAME);
    assert_int_equal(pln_register_alias(*state, "b", SAMPLE(A), &error), PLN_ERROR_DUPLICATE);
    assert_int_equal(pln_register_alias(*state, "uno", &extra[0], &error), PLN_ERROR_NAME);
    assert_int_equal(pln_register_property(*state, 3, "two", &error), PLN_ERROR_USAGE);
    assert_int_equal(pln_register_property(*state, 1, "again", &error), PLN_ERROR_DUPLICATE);
    assert_int_equal(pln_register_extension(*state, "none", NULL, NULL, &error), PLN_ERROR_NAME);
    assert_int_equal(pln_register_pass_array(*state, extra, 1, 8, &error), PLN_ERROR_USAGE);
    assert_int_equal(PLN_REGISTER_PASSES(*state, extra, &error), PLN_ERROR_DUPLICATE);
    assert_null(pln_find_pass(*state, "one", NULL));
    assert_int_equal(pln_register_pass(*state, &extra[0], &error), PLN_OK);
}

static void a_null_registry_is_out_of_memory(void **state)
{
    (void)state;
    assert_int_equal(PLN_REGISTER_PASSES(NULL, extra, NULL), PLN_ERROR_MEMORY);
    assert_int_equal(pln_register_alias(NULL, "b", extra, NULL), PLN_ERROR_MEMORY);
    assert_int_equal(pln_register_property(NULL, 1, "p", NULL), PLN_ERROR_MEMORY);
    assert_int_equal(pln_register_extension(NULL, "late", NULL, NULL, NULL), PLN_ERROR_MEMORY);
    assert_int_equal(pln_bind(NULL, extra, NULL, NULL), PLN_ERROR_MEMORY);
    assert_int_equal(pln_load_plugin(NULL, "plugin.so", NULL), PLN_ERROR_MEMORY);
    pln_remove_listener(NULL, NULL, NULL);
}

static void each_category_is_walked_in_order(void **state)
{
    const pln_entry *entry = NULL;
    for (size_t i = 0; i < PLN_COUNT(sample_passes); i++) {
        entry = pln_registry_next(*state, PLN_PASSES, entry);
        assert_ptr_equal(entry->item, &sample_passes[i]);
    }
    assert_null(pln_registry_next(*state, PLN_PASSES, entry));
    assert_string_equal(pln_registry_next(*state, PLN_ALIASES, NULL)->name, "alpha");
    assert_int_equal(pln_register_regalloc(*state, "b", SAMPLE(C), NULL), PLN_OK);
    assert_ptr_equal(pln_find(*state, PLN_REGALLOCS, "b", NULL), SAMPLE(C));
}

static pln_outcome do_nothing(void *unit, pln_call *call)
{
    (void)unit;
    (void)call;
    return PLN_UNCHANGED;
}

static void a_catalogue_pass_is_bound_once(void **state)
{
    assert_null(pln_implementation(*state, SAMPLE(A)).run);
    assert_int_equal(PLN_BIND(*state, SAMPLE(A), NULL, .data = state), PLN_ERROR_USAGE);
    assert_int_equal(PLN_BIND(*state, SAMPLE(A), NULL, .run = do_nothing, .data = state), PLN_OK);
    assert_ptr_equal(pln_implementation(*state, SAMPLE(A)).data, state);
    assert_int_equal(PLN_BIND(*state, SAMPLE(A), NULL, .run = do_nothing), PLN_ERROR_DUPLICATE);
    assert_int_equal(PLN_BIND(*state, &extra[0], NULL, .run = do_nothing), PLN_ERROR_NAME);

    pln_binding older = {offsetof(pln_binding, data), do_nothing, .data = state};
    assert_int_equal(pln_bind(*state, SAMPLE(B), &older, NULL), PLN_OK);
    assert_null(pln_implementation(*state, SAMPLE(B)).data);
}

static void note_name(const pln_entry *entry, void *sink)
{
    pln_printf(sink, "%s ", entry->name);
}

static void listeners_hear_of_what_stays(void **state)
{
    pln_buffer heard = {0};
    pln_sink sink = pln_buffer_sink(&heard);
    assert_int_equal(pln_add_listener(*state, note_name, &sink, NULL), PLN_OK);
    assert_int_not_equal(PLN_REGISTER_PASSES(*state, extra, NULL), PLN_OK);
    assert_int_equal(pln_register_pass_array(*state, extra, 2, sizeof *extra, NULL), PLN_OK);
    assert_int_equal(pln_register_alias(*state, "uno", extra, NULL), PLN_OK);
    pln_remove_listener(*state, note_name, &sink);
    assert_int_equal(pln_register_alias(*state, "eins", extra, NULL), PLN_OK);
    assert_string_equal(heard.text, "one two uno ");
    pln_buffer_free(&heard);
}

static void add_one(pln_builder *builder, void *data)
{
    (void)data;
    pln_add(builder, &extra[0]);
}

static pln_status install_one(pln_registry *registry, pln_error *error)
{
    pln_status status = pln_register_pass(registry, &extra[0], error);
    return status ? status : pln_register_extension(registry, "late", add_one, NULL, error);
}

static pln_status install_and_fail(pln_registry *registry, pln_error *error)
{
    assert_int_equal(install_one(registry, error), PLN_OK);
    assert_int_equal(PLN_BIND(registry, SAMPLE(A), error, .run = do_nothing), PLN_OK);
    return pln_register_pass(registry, SAMPLE(A), error);
}

static void a_plugin_installs_whole_or_not_at_all(void **state)
{
    static const pln_plugin failing = {PLN_PLUGIN_VERSION, "mine", install_and_fail};
    static const pln_plugin future = {PLN_PLUGIN_VERSION + 1, "mine", install_one};
    static const pln_plugin nameless = {PLN_PLUGIN_VERSION, NULL, install_one};
    static const pln_plugin good = {PLN_PLUGIN_VERSION, "mine", install_one};
    pln_error error;
    assert_int_equal(pln_add_plugin(*state, &future, &error), PLN_ERROR_PLUGIN);
    assert_contains(error.message, "version 2");
    assert_int_equal(pln_add_plugin(*state, &nameless, &error), PLN_ERROR_PLUGIN);
    assert_int_equal(pln_add_plugin(*state, &failing, &error), PLN_ERROR_PLUGIN);
    assert_contains(error.message, "'mine': the pass 'a' is already registered");
    assert_null(pln_implementation(*state, SAMPLE(A)).run);
    assert_ok(pln_add_plugin(*state, &good, &error), &error);
    assert_int_equal(pln_add_plugin(*state, &good, &error), PLN_ERROR_PLUGIN);
    assert_contains(error.message, "already installed");

    pln_builder *b = pln_builder_new(*state);
    pln_fire(b, &sample_point);
    pln_pipeline *p = built(b);
    assert_int_equal(pln_pipeline_count(p), 1);
    pln_origin origin = pln_step_history(pln_pipeline_step(p, 0)).added_by;
    assert_int_equal(origin.author, PLN_BY_PLUGIN);
    assert_string_equal(origin.name, "mine at extension point late");
    pln_pipeline_free(p);
}

static void a_bare_file_name_is_not_searched_for(void **state)
{
    pln_error error;
    assert_int_equal(pln_load_plugin(*state, "libm.so.6", &error), PLN_ERROR_PLUGIN);
    assert_contains(error.message, "cannot load the plugin 'libm.so.6'");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SAMPLE_TEST(names_match_exactly),
        SAMPLE_TEST(bad_registrations_change_nothing),
        SAMPLE_TEST(a_null_registry_is_out_of_memory),
        SAMPLE_TEST(each_category_is_walked_in_order),
        SAMPLE_TEST(a_catalogue_pass_is_bound_once),
        SAMPLE_TEST(listeners_hear_of_what_stays),
        SAMPLE_TEST(a_plugin_installs_whole_or_not_at_all),
        SAMPLE_TEST(a_bare_file_name_is_not_searched_for),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
