/* Checking and reading text parameters. */
#include "support/name.h"
#include "text/choice.h"
#include "text/quote.h"

#include <passline/params.h>

#include <limits.h>
#include <string.h>

typedef struct param_span {
    const char *text;
    size_t size;
} param_span;

/* `key` or `key=value`. Without `=`, the value's text is NULL. */
typedef struct param_item {
    param_span key, value;
} param_item;

static param_span param_trimmed(const char *begin, const char *end)
{
    while (begin < end && *begin == ' ')
        begin++;
    while (begin < end && end[-1] == ' ')
        end--;
    return (param_span){begin, (size_t)(end - begin)};
}

/* Reads the next item, skipping empty ones, and returns whether there was one. */
static bool param_next(const char **cursor, param_item *item)
{
    const char *at = *cursor ? *cursor : "";
    while (*at == ';' || *at == ' ')
        at++;
    const char *end = at;
    while (*end && *end != ';' && *end != '=')
        end++;
    *item = (param_item){param_trimmed(at, end)};
    if (*end == '=') {
        const char *value = ++end;
        while (*end == ' ')
            end++;
        const char *closed = *end == '"' ? pln_read_quoted(end, NULL, 0, NULL) : NULL;
        for (end = closed ? closed : end; *end && *end != ';';)
            end++;
        item->value = param_trimmed(value, end);
    }
    *cursor = end;
    return end != at;
}

static bool param_is(param_span span, const char *name)
{
    return strncmp(span.text, name, span.size) == 0 && name[span.size] == '\0';
}

static bool param_is_negation(param_span key, const char *name)
{
    return key.size > 3 && memcmp(key.text, "no-", 3) == 0 &&
           param_is((param_span){key.text + 3, key.size - 3}, name);
}

static bool param_is_quoted(param_span value)
{
    return value.size > 0 && value.text[0] == '"';
}

int pln_choice_index(const char *choices, const char *word, size_t size)
{
    for (int index = 0; choices; index++) {
        size_t length = strcspn(choices, "|");
        if (length == size && memcmp(choices, word, size) == 0)
            return index;
        choices = choices[length] ? choices + length + 1 : NULL;
    }
    return -1;
}

static int param_choice_index(param_span value, const char *choices)
{
    if (param_is_quoted(value) && value.size >= 2)
        value = (param_span){value.text + 1, value.size - 2};
    return pln_choice_index(choices, value.text, value.size);
}

static int param_choice_of(const param_item *item, const pln_param *declared)
{
    if (!item->value.text)
        return param_choice_index(item->key, declared->choices);
    return param_is(item->key, declared->name) ? param_choice_index(item->value, declared->choices)
                                               : -1;
}

static bool param_read_number(param_span value, long *number)
{
    size_t negative = value.size > 0 && value.text[0] == '-';
    size_t magnitude;
    if (!value.text ||
        !pln_read_count(value.text + negative, value.size - negative, LONG_MAX, &magnitude))
        return false;
    *number = negative ? -(long)magnitude : (long)magnitude;
    return true;
}

static bool param_accepts(const pln_param *declared, const param_item *item)
{
    param_span value = item->value;
    long number;
    switch (declared->type) {
    case PLN_PARAM_FLAG:
        return !value.text && (param_is(item->key, declared->name) ||
                               param_is_negation(item->key, declared->name));
    case PLN_PARAM_NUMBER:
        return param_is(item->key, declared->name) && param_read_number(value, &number);
    case PLN_PARAM_TEXT:
        return value.text && param_is(item->key, declared->name) &&
               (!param_is_quoted(value) ||
                pln_read_quoted(value.text, NULL, 0, NULL) == value.text + value.size);
    case PLN_PARAM_CHOICE:
        return param_choice_of(item, declared) >= 0;
    default:
        return true;
    }
}

static pln_status param_refuse(const char *owner, const pln_param *declared, const param_item *item,
                               pln_error *error)
{
    const param_span *last = item->value.text ? &item->value : &item->key;
    size_t size = (size_t)(last->text + last->size - item->key.text);
    pln_error_set(error, PLN_ERROR_PARAM, "'%s' does not accept the parameter '%.*s'; it takes %s",
                  owner, size < 300 ? (int)size : 300, item->key.text,
                  declared && declared->name ? "" : "none");
    for (const pln_param *param = declared; param && param->name; param++) {
        const char *separator = param == declared ? "" : ", ";
        if (param->type == PLN_PARAM_FLAG)
            pln_error_append(error, "%s[no-]%s", separator, param->name);
        else
            pln_error_append(error, "%s%s=%s", separator, param->name,
                             param->choices                    ? param->choices
                             : param->type == PLN_PARAM_NUMBER ? "NUMBER"
                                                               : "TEXT");
    }
    return PLN_ERROR_PARAM;
}

pln_status pln_params_check(const char *owner, const pln_param *declared, const char *params,
                            pln_error *error)
{
    for (param_item item; param_next(&params, &item);) {
        const pln_param *param = declared;
        while (param && param->name && !param_accepts(param, &item))
            param++;
        if (!param || !param->name)
            return param_refuse(owner, declared, &item, error);
    }
    return PLN_OK;
}

bool pln_param_flag(const char *params, const char *name, bool absent)
{
    bool value = absent;
    for (param_item item; param_next(&params, &item);)
        if (!item.value.text && (param_is(item.key, name) || param_is_negation(item.key, name)))
            value = param_is(item.key, name);
    return value;
}

/* As for flags, the last one given counts. */
static param_span param_value(const char *params, const char *name)
{
    param_span value = {0};
    for (param_item item; param_next(&params, &item);)
        if (item.value.text && param_is(item.key, name))
            value = item.value;
    return value;
}

long pln_param_number(const char *params, const char *name, long absent)
{
    long number;
    return param_read_number(param_value(params, name), &number) ? number : absent;
}

long pln_param_text(const char *params, const char *name, char *value, size_t size)
{
    param_span found = param_value(params, name);
    size_t length = found.size;
    bool unquoted = param_is_quoted(found) && pln_read_quoted(found.text, value, size, &length);
    if (size > 0) {
        size_t copied = length < size ? length : size - 1;
        if (found.text && !unquoted)
            memcpy(value, found.text, copied);
        value[copied] = '\0';
    }
    return found.text ? (long)length : -1;
}

int pln_param_choice(const char *params, const pln_param *declared, int absent)
{
    int choice = absent;
    for (param_item item; param_next(&params, &item);) {
        int index = param_choice_of(&item, declared);
        if (index >= 0)
            choice = index;
    }
    return choice;
}
