#include "support/test.h"

static void assert_written(void (*write)(pln_sink *, const char *), const char *text,
                           const char *expected)
{
    pln_buffer buffer = {0};
    pln_sink sink = pln_buffer_sink(&buffer);
    write(&sink, text);
    assert_string_equal(pln_buffer_text(&buffer), expected);
    pln_buffer_free(&buffer);
}

static void json_stays_text(void **state)
{
    (void)state;
    assert_written(pln_puts_json, NULL, "null");
    assert_written(pln_puts_json, "</script>\"\\\n\t\x01",
                   "\"\\u003c/script>\\\"\\\\\\n\\t\\u0001\"");
    assert_written(pln_puts_json, "\xC3\xA9\xE2\x82\xAC\xF0\x9F\x98\x80",
                   "\"\xC3\xA9\xE2\x82\xAC\xF0\x9F\x98\x80\"");
    assert_written(pln_puts_json, "\xC0\xAF-\xED\xA0-\xE2",
                   "\"\\ufffd\\ufffd-\\ufffd\\ufffd-\\ufffd\"");
    assert_written(pln_puts_json, "\xF4\x90\x80\x80", "\"\\ufffd\\ufffd\\ufffd\\ufffd\"");
}

static void a_shell_word_stays_one_word(void **state)
{
    (void)state;
    assert_written(pln_puts_shell, "-stop-after=a,1", "-stop-after=a,1");
    assert_written(pln_puts_shell, "", "''");
    assert_written(pln_puts_shell, "a=b", "'a=b'");
    assert_written(pln_puts_shell, "it's $(x)", "'it'\\''s $(x)'");
}

static void a_sink_keeps_its_first_failure(void **state)
{
    (void)state;
    pln_error error;
    pln_buffer buffer = {0};
    pln_sink sink = pln_buffer_sink(&buffer);
    pln_printf(&sink, "%2000d", 1);
    pln_puts(&sink, "dropped");
    assert_int_equal(pln_sink_check(&sink, &error), PLN_ERROR_LIMIT);
    assert_string_equal(pln_buffer_text(&buffer), "");

    sink = pln_file_sink(stdin);
    pln_puts(&sink, "not writable");
    assert_int_equal(pln_sink_check(&sink, &error), PLN_ERROR_IO);
}

static void a_file_is_read_up_to_the_limit(void **state)
{
    (void)state;
    FILE *file = fopen("support-sink.txt", "wb");
    assert_non_null(file);
    assert_int_equal(fprintf(file, "%9000d", 1), 9000);
    assert_int_equal(fclose(file), 0);
    pln_error error;
    pln_buffer buffer = {0};
    assert_ok(pln_buffer_read_file(&buffer, "support-sink.txt", 9000, &error), &error);
    assert_int_equal(buffer.size, 9000);
    assert_int_equal(pln_buffer_read_file(&buffer, "support-sink.txt", 8999, &error),
                     PLN_ERROR_LIMIT);
    assert_int_equal(pln_buffer_read_file(&buffer, ".", 1, &error), PLN_ERROR_IO);
    pln_buffer_free(&buffer);
    assert_int_equal(remove("support-sink.txt"), 0);
}

static void a_long_message_shows_that_it_is_cut(void **state)
{
    (void)state;
    pln_error error;
    pln_error_set(&error, PLN_ERROR_NAME, "%5000d", 1);
    pln_error_prepend(&error, "head: ");
    pln_error_append(&error, "tail");
    assert_int_equal(strlen(error.message), sizeof error.message - 1);
    assert_memory_equal(error.message, "head: ", 6);
    assert_string_equal(error.message + sizeof error.message - 4, "...");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(json_stays_text),
        cmocka_unit_test(a_shell_word_stays_one_word),
        cmocka_unit_test(a_sink_keeps_its_first_failure),
        cmocka_unit_test(a_file_is_read_up_to_the_limit),
        cmocka_unit_test(a_long_message_shows_that_it_is_cut),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
