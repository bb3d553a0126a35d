#include "text/quote.h"

static int quote_hex_digit(char c)
{
    if (c >= '0' && c <= '9')
        return c - '0';
    return (c | 0x20) >= 'a' && (c | 0x20) <= 'f' ? (c | 0x20) - 'a' + 10 : -1;
}

/* The byte that the escape at `*at` stands for, or 0. Leaves `*at` on its last character. */
static char quote_read_escape(const char **at)
{
    char c = *++*at;
    if (c == '"' || c == '\\')
        return c;
    if (c == 'n')
        return '\n';
    int high = c == 'x' ? quote_hex_digit(*++*at) : -1;
    int low = high >= 0 ? quote_hex_digit(*++*at) : -1;
    return (char)(low >= 0 ? high * 16 + low : 0);
}

const char *pln_read_quoted(const char *quoted, char *content, size_t size, size_t *length)
{
    size_t count = 0;
    const char *at = quoted + 1;
    for (; *at != '"'; at++, count++) {
        char c = *at;
        if (c == '\n' || c == '\r')
            return NULL;
        if (c == '\\')
            c = quote_read_escape(&at);
        if (c == '\0')
            return NULL;
        if (count < size)
            content[count] = c;
    }
    if (length)
        *length = count;
    return at + 1;
}

void pln_puts_quoted(pln_sink *sink, const char *text)
{
    pln_puts(sink, "\"");
    for (const char *at = text;; at++) {
        unsigned char c = (unsigned char)*at;
        if (c >= ' ' && c != 0x7F && c != '"' && c != '\\')
            continue;
        pln_write(sink, text, (size_t)(at - text));
        text = at + 1;
        if (c == '\0')
            break;
        if (c == '"' || c == '\\' || c == '\n')
            pln_printf(sink, "\\%c", c == '\n' ? 'n' : c);
        else
            pln_printf(sink, "\\x%02x", c);
    }
    pln_puts(sink, "\"");
}
