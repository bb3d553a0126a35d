#include "support/test.h"

static const pln_flag rows[] = {
    {"on", PLN_FLAG_BOOL, .help = "Turn it on"},
    {"maybe", PLN_FLAG_TRISTATE, .help = "Use <a|b>", .fallback = "the target's choice"},
    {"O", PLN_FLAG_CHOICE, .value = "0|1", .help = "The level", .fallback = "1", .joined = true},
    {"a-flag-with-a-very-long-name", PLN_FLAG_TEXT, .value = "PASS", .bare = "",
     .help = "Some words that are too many for one line of the help text"},
    {"at-", PLN_FLAG_FAMILY, .value = "POINT=TEXT"},
    {"plain", PLN_FLAG_TEXT},
};

static void assert_help(pln_help_format format, const char *expected)
{
    pln_buffer text = {0};
    pln_sink sink = pln_buffer_sink(&text);
    pln_print_flags(&(pln_flag_table){"Title", rows, PLN_COUNT(rows)}, format, &sink);
    assert_string_equal(pln_buffer_text(&text), expected);
    pln_buffer_free(&text);
}

static void plain_help_is_aligned_and_wrapped(void **state)
{
    (void)state;
    assert_help(PLN_HELP_PLAIN,
                "Title:\n"
                "  -on                           Turn it on\n"
                "  -maybe[=true|false]           Use <a|b> (default: the target's choice)\n"
                "  -O=0|1                        The level (default: 1)\n"
                "  -a-flag-with-a-very-long-name[=PASS]\n"
                "                                Some words that are too many for one line of the\n"
                "                                help text\n"
                "  -at-POINT=TEXT\n"
                "  -plain=VALUE\n");
}

static void markdown_help_is_an_escaped_table(void **state)
{
    (void)state;
    assert_help(PLN_HELP_MARKDOWN,
                "## Title\n\n| Flag | Effect | Default |\n|---|---|---|\n"
                "| `-on` | Turn it on |  |\n"
                "| `-maybe[=true\\|false]` | Use \\<a\\|b> | the target's choice |\n"
                "| `-O=0\\|1` | The level | 1 |\n"
                "| `-a-flag-with-a-very-long-name[=PASS]` | Some words that are too many for one "
                "line of the help text |  |\n"
                "| `-at-POINT=TEXT` |  |  |\n"
                "| `-plain=VALUE` |  |  |\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(plain_help_is_aligned_and_wrapped),
        cmocka_unit_test(markdown_help_is_an_escaped_table),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
