/* A flag table as help text and as Markdown. */
#include <passline/flags.h>

#include <string.h>

enum { HELP_TEXT_COLUMN = 32, HELP_WIDTH = 80 };

typedef struct help_writer {
    pln_sink *sink;
    bool markdown;
    size_t column;
} help_writer;

/* In Markdown, puts a backslash before each of `special`. */
static void write_help_text(help_writer *writer, const char *text, size_t size, const char *special)
{
    for (size_t i = 0; i < size; i++) {
        if (writer->markdown && strchr(special, text[i]))
            pln_puts(writer->sink, "\\");
        pln_write(writer->sink, &text[i], 1);
    }
    writer->column += size;
}

static void write_help_code(help_writer *writer, const char *text)
{
    write_help_text(writer, text, strlen(text), "|");
}

static void write_flag_spelling(help_writer *writer, const pln_flag *flag)
{
    write_help_code(writer, "-");
    write_help_code(writer, flag->name);
    if (flag->type == PLN_FLAG_BOOL)
        return;
    bool tristate = flag->type == PLN_FLAG_TRISTATE;
    bool optional = tristate || flag->bare;
    if (flag->type != PLN_FLAG_FAMILY)
        write_help_code(writer, optional ? "[=" : "=");
    write_help_code(writer, tristate ? "true|false" : flag->value ? flag->value : "VALUE");
    write_help_code(writer, optional ? "]" : "");
}

/* Fills lines with the words of `text`, keeping `reserved` columns free after the last. */
static void write_help_words(help_writer *writer, const char *text, size_t reserved)
{
    while (*(text += strspn(text, " "))) {
        size_t length = strcspn(text, " ");
        if (writer->column + 1 + length + (text[length] ? 0 : reserved) > HELP_WIDTH) {
            pln_puts(writer->sink, "\n");
            writer->column = 0;
        }
        do
            write_help_code(writer, " ");
        while (writer->column < HELP_TEXT_COLUMN);
        write_help_text(writer, text, length, "");
        text += length;
    }
}

static void write_plain_flag(help_writer *writer, const pln_flag *flag, const char *help)
{
    writer->column = 0;
    write_help_code(writer, "  ");
    write_flag_spelling(writer, flag);
    if (writer->column + 2 > HELP_TEXT_COLUMN)
        writer->column = HELP_WIDTH;
    write_help_words(writer, help, 0);
    if (flag->fallback) {
        write_help_words(writer, "(default:", strcspn(flag->fallback, " ") + 2);
        write_help_words(writer, flag->fallback, 1);
        pln_puts(writer->sink, ")");
    }
    pln_puts(writer->sink, "\n");
}

static void write_markdown_cell(help_writer *writer, const char *text)
{
    pln_puts(writer->sink, " ");
    write_help_text(writer, text, strlen(text), "\\|<*[`");
    pln_puts(writer->sink, " |");
}

void pln_print_flags(const pln_flag_table *table, pln_help_format format, pln_sink *sink)
{
    help_writer writer = {sink, format == PLN_HELP_MARKDOWN};
    pln_printf(sink,
               writer.markdown ? "## %s\n\n| Flag | Effect | Default |\n|---|---|---|\n" : "%s:\n",
               table->title);
    for (size_t i = 0; i < table->count; i++) {
        const pln_flag *flag = &table->flags[i];
        const char *help = flag->help ? flag->help : "";
        if (!writer.markdown) {
            write_plain_flag(&writer, flag, help);
            continue;
        }
        pln_puts(sink, "| `");
        write_flag_spelling(&writer, flag);
        pln_puts(sink, "` |");
        write_markdown_cell(&writer, help);
        write_markdown_cell(&writer, flag->fallback ? flag->fallback : "");
        pln_puts(sink, "\n");
    }
}
