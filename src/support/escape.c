/* Keeps users' text from becoming JSON, markup or shell syntax. */
#include <passline/sink.h>

#include <string.h>

/* The length of the well-formed multi-byte UTF-8 character at `bytes`, or 0. */
static size_t escape_utf8_length(const unsigned char *bytes, size_t left)
{
    unsigned lead = bytes[0];
    size_t length = lead >= 0xF0 ? 4 : lead >= 0xE0 ? 3 : 2;
    if (lead < 0xC2 || lead > 0xF4 || length > left)
        return 0;
    /* These bounds rule out overlong forms, surrogates, and what lies past U+10FFFF. */
    unsigned low = lead == 0xE0 ? 0xA0 : lead == 0xF0 ? 0x90 : 0x80;
    unsigned high = lead == 0xED ? 0x9F : lead == 0xF4 ? 0x8F : 0xBF;
    for (size_t i = 1; i < length; i++, low = 0x80, high = 0xBF)
        if (bytes[i] < low || bytes[i] > high)
            return 0;
    return length;
}

void pln_write_json(pln_sink *sink, const char *bytes, size_t size)
{
    const unsigned char *text = (const unsigned char *)bytes;
    size_t written = 0;
    pln_write(sink, "\"", 1);
    for (size_t i = 0; i < size;) {
        unsigned byte = text[i];
        size_t plain = byte >= 0x80 ? escape_utf8_length(text + i, size - i)
                                    : byte >= ' ' && byte != '"' && byte != '\\' && byte != '<';
        if (plain) {
            i += plain;
            continue;
        }
        pln_write(sink, bytes + written, i - written);
        written = ++i;
        if (byte == '\n' || byte == '\t')
            pln_write(sink, byte == '\n' ? "\\n" : "\\t", 2);
        else if (byte == '"' || byte == '\\')
            pln_write(sink, byte == '"' ? "\\\"" : "\\\\", 2);
        else
            pln_printf(sink, "\\u%04x", byte >= 0x80 ? 0xFFFDU : byte);
    }
    if (size > written)
        pln_write(sink, bytes + written, size - written);
    pln_write(sink, "\"", 1);
}

void pln_puts_json(pln_sink *sink, const char *text)
{
    if (text)
        pln_write_json(sink, text, strlen(text));
    else
        pln_puts(sink, "null");
}

void pln_puts_shell(pln_sink *sink, const char *word)
{
    static const char harmless[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
                                   "0123456789-_./,:+@=";
    /* `a=b` could be read as an assignment, but `-a=b` cannot. */
    bool may_assign = word[0] != '-' && strchr(word, '=');
    if (*word && !may_assign && word[strspn(word, harmless)] == '\0') {
        pln_puts(sink, word);
        return;
    }
    pln_puts(sink, "'");
    for (const char *quote; (quote = strchr(word, '\'')); word = quote + 1) {
        pln_write(sink, word, (size_t)(quote - word));
        pln_puts(sink, "'\\''");
    }
    pln_puts(sink, word);
    pln_puts(sink, "'");
}
