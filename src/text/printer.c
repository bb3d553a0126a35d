/* Writes pipeline text that parses back to an equal pipeline. */
#include "text/printer.h"

#include "support/name.h"
#include "text/marks.h"
#include "text/quote.h"

const pln_mark_word pln_mark_words[] = {
    {"optional", PLN_IS_OPTIONAL, PLN_IS_OPTIONAL},
    {"cleanup", PLN_IS_CLEANUP, PLN_IS_CLEANUP},
    {"outside-cuts", PLN_IS_OUTSIDE_CUTS, PLN_IS_OUTSIDE_CUTS},
    {"dependent", PLN_DEPENDENT, PLN_DEPENDENT},
    {"unwrapped", PLN_UNWRAPPED, PLN_UNWRAPPED},
    {"wraps-previous", PLN_IS_WRAPPER, PLN_IS_WRAPPER | PLN_WRAPS_NEXT},
    {"wraps-next", PLN_IS_WRAPPER | PLN_WRAPS_NEXT, PLN_IS_WRAPPER | PLN_WRAPS_NEXT},
    {0}};

/* Whether the parser would read the parameters back unchanged if they stood bare. */
static bool text_params_are_plain(const char *params)
{
    size_t depth = 0;
    for (const char *at = params; *at;) {
        unsigned char c = (unsigned char)*at;
        if (c == '"') {
            const char *end = pln_read_quoted(at, NULL, 0, NULL);
            if (!end || (at == params && !*end))
                return false;
            at = end;
            continue;
        }
        if (c <= ' ' || c == 0x7F || c == '#' || (c == '>' && depth-- == 0))
            return false;
        depth += c == '<';
        at++;
    }
    return depth == 0;
}

static void text_write_mark(pln_sink *sink, bool *any, const char *word, const char *value)
{
    pln_puts(sink, *any ? ";" : "[");
    pln_puts(sink, word);
    pln_puts(sink, value);
    *any = true;
}

void pln_print_step(const pln_step *step, pln_sink *sink)
{
    const pln_detail *detail = step->detail;
    pln_puts(sink, step->pass->name);
    if (detail->params) {
        pln_puts(sink, "<");
        (text_params_are_plain(detail->params) ? pln_puts : pln_puts_quoted)(sink, detail->params);
        pln_puts(sink, ">");
    }
    if (detail->label) {
        pln_puts(sink, "@");
        pln_puts(sink, detail->label);
    }
    bool any = false;
    unsigned own = step->marks & ~pln_pass_marks(step->pass);
    for (const pln_mark_word *mark = pln_mark_words; own && mark->word; mark++)
        if ((own & mark->mask) == mark->marks)
            text_write_mark(sink, &any, mark->word, "");
    if (detail->gate)
        text_write_mark(sink, &any, "if=", detail->gate->name ? detail->gate->name : "?");
    if (detail->if_changed)
        text_write_mark(sink, &any, "if-changed=", detail->if_changed);
    if (any)
        pln_puts(sink, "]");
}

static pln_status text_check_step(const pln_step *step, pln_error *error)
{
    const pln_gate *gate = step->detail->gate;
    if (step->detail->arg || (gate && !gate->name))
        return pln_error_set(error, PLN_ERROR_PARAM, "cannot write '%s' as text: it has %s",
                             pln_step_title(step),
                             step->detail->arg ? "a pointer parameter" : "an unnamed gate");
    pln_status status = pln_check_name("pass", step->pass->name, error);
    return status == PLN_OK && gate ? pln_check_name("gate", gate->name, error) : status;
}

static void text_new_line(pln_sink *sink, size_t depth)
{
    pln_puts(sink, "\n");
    while (depth-- > 0)
        pln_puts(sink, "  ");
}

static void text_write_steps(pln_sink *sink, const pln_step *step, const pln_step *end, bool pretty,
                             size_t depth)
{
    for (; step < end; step = PLN_SIBLING(step)) {
        pln_print_step(step, sink);
        if (pln_is_group(step)) {
            pln_puts(sink, "(");
            if (pretty && step->span > 0)
                text_new_line(sink, depth + 1);
            text_write_steps(sink, step + 1, PLN_SIBLING(step), pretty, depth + 1);
            if (pretty && step->span > 0)
                text_new_line(sink, depth);
            pln_puts(sink, ")");
        }
        if (PLN_SIBLING(step) == end)
            break;
        pln_puts(sink, ",");
        if (pretty)
            text_new_line(sink, depth);
    }
}

pln_status pln_print_steps(const pln_steps *steps, bool pretty, pln_sink *sink, pln_error *error)
{
    for (size_t i = 0; i < steps->count; i++) {
        pln_status status = text_check_step(&steps->items[i], error);
        if (status != PLN_OK)
            return status;
    }
    text_write_steps(sink, steps->items, steps->items + steps->count, pretty, 0);
    return PLN_OK;
}
