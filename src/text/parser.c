/* Reads pipeline text:
     list    = [ element { "," element } [ "," ] ]
     element = name [ "<" params ">" ] [ "@" label ] [ "[" mark { ";" mark } "]" ] [ "(" list ")" ]
   An error is reported where `at` stands. */
#include "text/element.h"
#include "text/marks.h"
#include "text/quote.h"

#include <string.h>

typedef char parsed_name[PLN_MAX_NAME + 1];

typedef struct text_parser {
    pln_builder *builder;
    const char *at;
    pln_buffer params;
} text_parser;

static const char *parse_after_blanks(const char *at)
{
    for (;; at++) {
        if (*at == '#')
            at += strcspn(at, "\r\n");
        if (*at != ' ' && (*at < '\t' || *at > '\r'))
            return at;
    }
}

/* The next byte that matters. */
static inline char parse_peek(text_parser *p)
{
    if (*p->at <= '#')
        p->at = parse_after_blanks(p->at);
    return *p->at;
}

static bool parse_take(text_parser *p, char wanted)
{
    if (parse_peek(p) != wanted)
        return false;
    p->at++;
    return true;
}

static void parse_expected(text_parser *p, const char *wanted)
{
    unsigned char found = (unsigned char)parse_peek(p);
    size_t size = pln_name_length(p->at);
    if (found == '\0')
        pln_fail(p->builder, PLN_ERROR_SYNTAX, "expected %s, but the text ends", wanted);
    else if (found < ' ' || found >= 0x7F)
        pln_fail(p->builder, PLN_ERROR_SYNTAX,
                 "expected %s, found the byte 0x%02X, which is not %s", wanted, found,
                 found > 0x7F ? "ASCII" : "printable");
    else
        pln_fail(p->builder, PLN_ERROR_SYNTAX, "expected %s, found '%.*s'", wanted,
                 size == 0 ? 1 : (int)(size < 60 ? size : 60), p->at);
}

static const char *parse_name(text_parser *p, const char *what, parsed_name name)
{
    parse_peek(p);
    size_t size = pln_name_length(p->at);
    if (size > PLN_MAX_NAME)
        pln_fail(p->builder, PLN_ERROR_LIMIT,
                 "the name '%.40s...' is longer than the limit of %d bytes", p->at, PLN_MAX_NAME);
    if (size == 0)
        parse_expected(p, what);
    if (pln_failed(p->builder))
        size = 0;
    memcpy(name, p->at, size);
    name[size] = '\0';
    p->at += size;
    return name;
}

/* The end of the word, quoted string or punctuation at `at`; NULL if there is none. */
static const char *parse_param_token(text_parser *p)
{
    const char *end = p->at;
    if (*end == '"') {
        end = pln_read_quoted(end, NULL, 0, NULL);
        if (!end)
            pln_fail(p->builder, PLN_ERROR_SYNTAX,
                     "this quoted text does not end on its line, or has an escape other than "
                     "\\\" \\\\ \\n and \\xNN");
        return end;
    }
    while ((unsigned char)*end > ' ' && *end != 0x7F && !strchr("<>;=,\"#", *end))
        end++;
    if (end == p->at && *end && strchr("<>;=,", *end))
        end++;
    if (end > p->at)
        return end;
    parse_expected(p, "'>'");
    return NULL;
}

/* Reads up to the closing '>', and leaves out white space and comments. */
static const char *parse_params(text_parser *p)
{
    pln_buffer_clear(&p->params);
    pln_sink sink = pln_buffer_sink(&p->params);
    bool after_word = false;
    for (size_t depth = 1;;) {
        const char *previous_end = p->at;
        char first = parse_peek(p);
        const char *end = parse_param_token(p);
        if (!end)
            return NULL;
        bool is_word = !strchr("<>;=,", first);
        if (is_word && after_word && p->at != previous_end) {
            parse_expected(p, "';' or '>' (put a value with spaces in quotes)");
            return NULL;
        }
        after_word = is_word;
        depth += (size_t)(first == '<') - (first == '>');
        if (depth > 0)
            pln_write(&sink, p->at, (size_t)(end - p->at));
        p->at = end;
        if (depth == 0)
            break;
    }
    if (pln_sink_check(&sink, &p->builder->error) != PLN_OK)
        return NULL;
    char *text = p->params.text;
    size_t size = p->params.size;
    if (size > 0 && text[0] == '"' && pln_read_quoted(text, NULL, 0, NULL) == text + size) {
        pln_read_quoted(text, text, size, &size);
        text[size] = '\0';
    }
    return pln_buffer_text(&p->params);
}

static const pln_gate *parse_gate(pln_builder *builder, const char *name)
{
    if (!builder->any_name)
        return pln_find(builder->registry, PLN_GATES, name, &builder->error);
    pln_gate *gate = pln_keep_memory(builder, sizeof *gate);
    if (gate)
        *gate = (pln_gate){pln_keep_copy(builder, name)};
    return gate;
}

static void parse_mark(text_parser *p, pln_element *element, parsed_name source)
{
    pln_builder *builder = p->builder;
    parsed_name word;
    parse_peek(p);
    const char *start = p->at;
    parse_name(p, "a mark", word);
    bool is_gate = strcmp(word, "if") == 0;
    if (is_gate || strcmp(word, "if-changed") == 0) {
        if (is_gate ? element->slot.gate != NULL : element->slot.if_changed != NULL)
            pln_fail(builder, PLN_ERROR_SYNTAX, "a step takes one '%s'; use a group for more",
                     word);
        if (!parse_take(p, '='))
            parse_expected(p, "'='");
        parse_name(p, "a name", is_gate ? word : source);
        if (!is_gate)
            element->slot.if_changed = source;
        else if (!pln_failed(builder) && !(element->slot.gate = parse_gate(builder, word)))
            p->at -= strlen(word);
        return;
    }
    pln_nearest nearest = {word};
    for (const pln_mark_word *mark = pln_mark_words; mark->word; mark++)
        if (strcmp(word, mark->word) == 0) {
            element->marks |= mark->marks;
            return;
        }
    if (pln_failed(builder))
        return;
    for (const pln_mark_word *mark = pln_mark_words; mark->word; mark++)
        pln_nearest_offer(&nearest, mark->word);
    pln_fail(builder, PLN_ERROR_SYNTAX, "unknown mark '%s'", word);
    pln_error_suggest(&builder->error, &nearest, "");
    p->at = start;
}

/* Returns whether the element is a group, whose members come next. */
static bool parse_head(text_parser *p)
{
    pln_builder *builder = p->builder;
    const char *start = p->at;
    parsed_name name;
    parsed_name label;
    parsed_name source;
    pln_element element = {parse_name(p, "a pass name", name)};
    if (!pln_failed(builder) && parse_take(p, '<'))
        element.slot.params = parse_params(p);
    if (!pln_failed(builder) && parse_take(p, '@'))
        element.slot.label = parse_name(p, "a label", label);
    if (!pln_failed(builder) && parse_take(p, '[')) {
        do
            parse_mark(p, &element, source);
        while (!pln_failed(builder) && parse_take(p, ';'));
        if (!pln_failed(builder) && !parse_take(p, ']'))
            parse_expected(p, "';' or ']'");
    }
    if (pln_failed(builder))
        return false;
    element.is_group = parse_take(p, '(');
    pln_add_element(builder, &element);
    if (pln_failed(builder))
        p->at = start;
    return element.is_group;
}

/* Most elements are a bare pass and a comma. Adds a run of those without copying their names. */
static void parse_bare_passes(text_parser *p)
{
    pln_builder *builder = p->builder;
    while (!builder->any_name) {
        const char *name = p->at;
        size_t size = pln_name_length(name);
        const pln_entry *entry =
            name[size] == ',' ? pln_lookup(builder->registry, name, size) : NULL;
        const pln_pass *pass = entry && entry->category != PLN_PRESETS ? entry->item : NULL;
        if (!pass || pass->shape != PLN_SHAPE_PASS)
            return;
        pln_add(builder, pass);
        if (pln_failed(builder))
            return;
        p->at = name + size + 1;
        parse_peek(p);
    }
}

/* The builder's limit on open groups bounds the recursion. */
static void parse_list(text_parser *p, char closer)
{
    pln_builder *builder = p->builder;
    do {
        parse_peek(p);
        parse_bare_passes(p);
        if (pln_failed(builder) || *p->at == closer || *p->at == '\0')
            break;
        size_t depth = pln_open_depth(builder);
        if (parse_head(p) && !pln_failed(builder)) {
            parse_list(p, ')');
            while (!pln_failed(builder) && pln_open_depth(builder) > depth)
                pln_end_group(builder);
        }
    } while (!pln_failed(builder) && parse_take(p, ','));
    if (!pln_failed(builder) && !parse_take(p, closer))
        parse_expected(p, closer ? "',' or ')'" : "','");
}

void pln_locate_error(pln_builder *builder, const char *text, const char *at)
{
    pln_error *error = &builder->error;
    if (error->status == PLN_ERROR_MEMORY || (error->line && builder->nesting > 0))
        return;
    error->line = error->column = 1;
    for (; text < at; text++) {
        bool ends_line = *text == '\n' || (*text == '\r' && text[1] != '\n');
        bool continues_character = ((unsigned char)*text & 0xC0) == 0x80;
        error->line += ends_line;
        error->column = ends_line ? 1 : error->column + !continues_character;
    }
    pln_error_prepend(error, "line %u, column %u: ", error->line, error->column);
}

void pln_add_text(pln_builder *builder, const char *text)
{
    if (!pln_check_text(builder, text))
        return;
    if (strncmp(text, "\xEF\xBB\xBF", 3) == 0)
        text += 3;
    text_parser p = {builder, text, {&builder->registry->allocator}};
    parse_list(&p, '\0');
    pln_buffer_free(&p.params);
    if (pln_failed(builder))
        pln_locate_error(builder, text, p.at);
}

pln_pipeline *pln_parse(const pln_registry *registry, const char *text, pln_error *error)
{
    pln_builder *builder = pln_builder_new(registry);
    pln_add_text(builder, text);
    return pln_build(builder, error);
}
