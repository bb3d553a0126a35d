/* pln_print_registry. */
#include "support/test.h"

static const pln_pass passes[] = {
    {"start", &pln_module, .title = "Sets up"},
    {"gvn", &pln_function, .optional = true,
     .params = PLN_PARAMS({"pre", PLN_PARAM_FLAG, "Also partial"}, {"depth", PLN_PARAM_NUMBER},
                          {"note", PLN_PARAM_TEXT}, {"mode", PLN_PARAM_CHOICE, .choices = "a|b"})},
    {"dce", .optional = true},
    {"check", .params = PLN_PARAMS({"", PLN_PARAM_ANY})},
    {"unused"},
};

static void the_listing_shows_each_category(void **state)
{
    static const pln_gate hot = {"hot"};
    static const pln_analysis domtree = {"domtree", &pln_function, "Dominators"};
    static const pln_preset quick = {"quick", "A short pipeline", .text = "dce"};
    static const pln_point end = {"end", &pln_module, "After all else"};
    pln_error error;
    pln_buffer output = {0};
    pln_sink sink = pln_buffer_sink(&output);
    pln_registry *registry = pln_registry_new(NULL);
    (void)state;
    assert_ok(PLN_REGISTER_PASSES(registry, passes, &error), &error);
    assert_ok(pln_register_alias(registry, "value-numbering", &passes[1], &error), &error);
    assert_ok(pln_register_regalloc(registry, "simple", &passes[4], &error), &error);
    assert_ok(pln_register_gate(registry, &hot, &error), &error);
    assert_ok(pln_register_analysis(registry, &domtree, &error), &error);
    assert_ok(pln_register_preset(registry, &quick, &error), &error);
    assert_ok(pln_register_point(registry, &end, &error), &error);
    assert_ok(pln_print_registry(registry, &sink, &error), &error);
    char *to = output.text;
    for (const char *from = output.text; *from; from++)
        if (*from != ' ' || from[1] != ' ')
            *to++ = *from;
    *to = '\0';
    assert_string_equal(output.text, "Passes:\n"
                                     " start module Sets up\n"
                                     " gvn function optional\n"
                                     " <[no-]pre> Also partial\n"
                                     " <depth=N>\n"
                                     " <note=TEXT>\n"
                                     " <mode=a|b>\n"
                                     " dce optional\n"
                                     " check\n"
                                     " <...>\n"
                                     " unused\n"
                                     "\nAliases:\n value-numbering gvn\n"
                                     "\nNamed pipelines:\n quick A short pipeline\n"
                                     "\nRegister allocators:\n simple unused\n"
                                     "\nAnalyses:\n domtree function Dominators\n"
                                     "\nGates:\n hot\n"
                                     "\nExtension points:\n end module After all else\n");
    sink.status = PLN_ERROR_IO;
    assert_int_equal(pln_print_registry(registry, &sink, NULL), PLN_ERROR_IO);
    pln_buffer_free(&output);
    pln_registry_free(registry);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_listing_shows_each_category)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
