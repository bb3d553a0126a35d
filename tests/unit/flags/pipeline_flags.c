#include "support/test.h"

static const pln_pass passes[] = {
    {"a", .optional = true},
    {"b", .optional = true},
    {"ns::c", .optional = true},
    {"x", .params = PLN_PARAMS({"note", PLN_PARAM_TEXT})},
};
static const pln_point middle = {"middle"};

static pln_registry *registry;
static pln_pipeline_options options;
static pln_args *args;

static int set_up(void **state)
{
    (void)state;
    registry = pln_registry_new(NULL);
    return PLN_REGISTER_PASSES(registry, passes, NULL) ||
           pln_register_point(registry, &middle, NULL);
}

static int tear_down(void **state)
{
    (void)state;
    pln_args_free(args);
    pln_registry_free(registry);
    return 0;
}

static void parse(const char *flags)
{
    const pln_flag_set sets[] = {{&pln_edit_flags, &options}, {&pln_source_flags, &options}};
    pln_args_free(args);
    options = (pln_pipeline_options){0};
    args = pln_parse_arg_string(NULL, sets, PLN_COUNT(sets), flags, NULL);
    assert_non_null(args);
}

/* The flags, applied to "a b ns::c a" with an extension point in the middle. */
static pln_builder *edited(const char *flags)
{
    parse(flags);
    pln_builder *builder = pln_builder_new(registry);
    pln_set_origin(builder, (pln_origin){PLN_BY_TARGET, "hook"});
    pln_apply_options(builder, &options);
    pln_add_text(builder, "a,b");
    pln_fire(builder, &middle);
    pln_add_text(builder, "ns::c,a");
    return builder;
}

static void each_flag_has_its_effect(void **state)
{
    (void)state;
    assert_builds(edited(""), "a b ns::c a");
    assert_builds(edited("-disable-pass=a"), "b ns::c");
    assert_builds(edited("-disable-pass=a -enable-pass=a,1"), "b ns::c a");
    assert_builds(edited("-substitute-pass=a,1:x"), "a b ns::c x");
    assert_builds(edited("-insert-before=b:x,x -insert-after b:x"), "a x x b x ns::c a");
    assert_builds(edited("-start-after=a -stop-before=a,1"), "b ns::c");
    assert_builds(edited("-start-before=b -stop-after=b"), "b");
    assert_builds(edited("-start-before= -stop-after="), "a b ns::c a");
    assert_builds(edited("-passes-ep-middle=x"), "a b x ns::c a");
    assert_builds(edited("-passes=x,b,a -disable-pass=b"), "x a");
}

static void a_reference_ends_at_the_first_single_colon(void **state)
{
    (void)state;
    assert_builds(edited("-insert-after=ns::c:x"), "a b ns::c x a");
    assert_builds(edited("-substitute-pass=b:ns::c"), "a ns::c ns::c a");
    assert_builds(edited("-insert-after=b:x<note=p:q>"), "a b x ns::c a");
}

static void errors_name_the_flag(void **state)
{
    (void)state;
    assert_refused(edited("-insert-after=ns::c"), PLN_ERROR_USAGE,
                   "'-insert-after=ns::c' is incomplete: write -insert-after=REF:TEXT");
    assert_refused(edited("-substitute-pass=b:"), PLN_ERROR_USAGE, "REF:PASS");
    assert_refused(edited("-insert-before=:x"), PLN_ERROR_USAGE, "'-insert-before=:x'");
    assert_refused(edited("-disable-pass="), PLN_ERROR_USAGE, "write -disable-pass=REF");
    assert_refused(edited("-disable-pass=x"), PLN_ERROR_EDIT, "-disable-pass=x");
    assert_refused(edited("-insert-after=b:nope"), PLN_ERROR_NAME, "-insert-after=b:nope");
    assert_refused(edited("-stop-after=x"), PLN_ERROR_CUT, "stop-after=x");
    assert_refused(edited("-passes-ep-end=x"), PLN_ERROR_NAME, "-passes-ep-end=x");
    assert_refused(edited("-passes=a("), PLN_ERROR_SYNTAX, "-passes");
    assert_refused(edited("-passes=a -passes-file=f"), PLN_ERROR_USAGE, "not both");
    assert_refused(edited("-passes-file=/no/such/file"), PLN_ERROR_IO, "/no/such/file");
}

static void assert_origin(const char *flags, size_t index, pln_author author, const char *name)
{
    pln_pipeline *pipeline = built(edited(flags));
    pln_origin origin = pln_step_history(pln_pipeline_step(pipeline, index)).added_by;
    assert_int_equal(origin.author, author);
    assert_string_equal(origin.name, name);
    pln_pipeline_free(pipeline);
}

#define TEN "0123456789"
#define EIGHTY TEN TEN TEN TEN TEN TEN TEN TEN

static void the_origin_is_the_flag_on_one_short_line(void **state)
{
    (void)state;
    assert_origin("-insert-after=b:x", 2, PLN_BY_USER, "-insert-after=b:x");
    assert_origin("-insert-after=b:x", 0, PLN_BY_TARGET, "hook");
    assert_origin("'-insert-after=b:x,\nx'", 2, PLN_BY_USER, "-insert-after=b:x,...");
    assert_origin("'-insert-after=b:x<note=\"" EIGHTY "123456789\xC3\xA9\">'", 2, PLN_BY_USER,
                  "-insert-after=b:x<note=\"" EIGHTY "123456789...");
}

static void a_missing_plugin_names_the_flag(void **state)
{
    (void)state;
    pln_error error;
    parse("");
    assert_ok(pln_load_plugins(registry, &options, &error), &error);
    parse("-load-pass-plugin=/no/such.so");
    assert_int_equal(pln_load_plugins(registry, &options, &error), PLN_ERROR_PLUGIN);
    assert_contains(error.message, "-load-pass-plugin: ");
    assert_contains(error.message, "/no/such.so");
}

static void a_null_builder_is_ignored(void **state)
{
    (void)state;
    parse("-passes=a -insert-after=b:x -stop-after=a -passes-ep-middle=x");
    pln_apply_options(NULL, &options);
    assert_refused(NULL, PLN_ERROR_MEMORY, "memory");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_flag_has_its_effect),
        cmocka_unit_test(a_reference_ends_at_the_first_single_colon),
        cmocka_unit_test(errors_name_the_flag),
        cmocka_unit_test(the_origin_is_the_flag_on_one_short_line),
        cmocka_unit_test(a_missing_plugin_names_the_flag),
        cmocka_unit_test(a_null_builder_is_ignored),
    };
    return cmocka_run_group_tests(tests, set_up, tear_down);
}
