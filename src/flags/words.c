/* Flags given as one string. */
#include <passline/flags.h>

#include <string.h>

#define SHELL_SPACE " \t\r\n"

/* Copies one word without its quoting. Returns what follows it, or NULL if a quote stays open. */
static const char *copy_shell_word(const char *from, char *to)
{
    char quote = 0;
    for (; *from && (quote || !strchr(SHELL_SPACE, *from)); from++) {
        if (quote ? *from == quote : *from == '\'' || *from == '"') {
            quote = (char)(quote ? 0 : *from);
        } else if (*from == '\\' && from[1] && quote != '\'' &&
                   (!quote || strchr("\"\\$`\n", from[1]))) {
            if (*++from != '\n')
                *to++ = *from;
        } else {
            *to++ = *from;
        }
    }
    *to = '\0';
    return quote ? NULL : from;
}

pln_args *pln_parse_arg_string(const pln_allocator *allocator, const pln_flag_set *sets,
                               size_t set_count, const char *line, pln_error *error)
{
    size_t size = strlen(line) + 1;
    size_t most_words = size / 2;
    const char **words = pln_allocate(allocator, most_words * sizeof *words + size);
    if (!words) {
        pln_error_no_memory(error);
        return NULL;
    }
    char *text = (char *)(words + most_words);
    size_t count = 0;
    while (line && *(line += strspn(line, SHELL_SPACE))) {
        if (line[0] == '\\' && line[1] == '\n') {
            line += 2;
            continue;
        }
        const char *rest = copy_shell_word(line, text);
        if (!rest)
            pln_error_set(error, PLN_ERROR_USAGE, "a quote is never closed in: %s", line);
        words[count++] = text;
        text += strlen(text) + 1;
        line = rest;
    }
    pln_args *args = line ? pln_parse_args(allocator, sets, set_count, count, words, error) : NULL;
    pln_release(allocator, (void *)words);
    return args;
}
