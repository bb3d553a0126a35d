/* The flag parser. */
#include <passline/flags.h>

#include "support/arena.h"
#include "text/choice.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

struct pln_args {
    pln_allocator allocator;
    pln_arena arena;
    pln_settings given;
    size_t operand_count;
    const char **operands;
};

/* What a single-valued flag was first given. */
typedef struct flag_use {
    const char *text;
    long number;
} flag_use;

typedef struct flag_parser {
    pln_args *args;
    const pln_flag_set *sets;
    size_t set_count;
    flag_use *uses; /* one for each flag of each set */
    pln_error *error;
} flag_parser;

typedef struct flag_match {
    const pln_flag *flag;
    void *member;
    flag_use *use;
} flag_match;

static void *args_allocate(pln_args *args, size_t size)
{
    void *memory = pln_arena_allocate(&args->arena, size);
    return memory ? memset(memory, 0, size) : NULL;
}

/* The flag with the longest name that fits `name`, which makes an exact match win. */
static flag_match find_flag(const flag_parser *parser, const char *name)
{
    flag_match best = {0};
    size_t best_length = 0;
    flag_use *use = parser->uses;
    for (const pln_flag_set *set = parser->sets; set < parser->sets + parser->set_count; set++) {
        for (size_t i = 0; i < set->table->count; i++, use++) {
            const pln_flag *flag = &set->table->flags[i];
            size_t length = flag->name[0] == name[0] ? strlen(flag->name) : 0;
            if (length <= best_length || strncmp(flag->name, name, length) != 0)
                continue;
            if (!name[length] || name[length] == '=' || flag->joined ||
                flag->type == PLN_FLAG_FAMILY) {
                best = (flag_match){flag, (char *)set->values + flag->offset, use};
                best_length = length;
            }
        }
    }
    return best;
}

static pln_status refuse_unknown_flag(const flag_parser *parser, const char *argument, char *name)
{
    name[strcspn(name, "=")] = '\0';
    pln_nearest nearest = {.wanted = name};
    for (size_t s = 0; s < parser->set_count; s++)
        for (size_t i = 0; i < parser->sets[s].table->count; i++)
            pln_nearest_offer(&nearest, parser->sets[s].table->flags[i].name);
    pln_error_set(parser->error, PLN_ERROR_USAGE, "unknown flag '%s'", argument);
    pln_error_suggest(parser->error, &nearest, "-");
    return PLN_ERROR_USAGE;
}

/* 1 + the place of `value` in "one|two", or 0. */
static long flag_choice_number(const char *choices, const char *value)
{
    return 1 + pln_choice_index(choices, value, strlen(value));
}

static bool is_switch_flag(const pln_flag *flag)
{
    return flag->type == PLN_FLAG_BOOL || flag->type == PLN_FLAG_TRISTATE;
}

/* Reads the value of a switch, number or choice. Returns what was expected if it is not that. */
static const char *read_flag_value(const pln_flag *flag, const char *value, long *number)
{
    if (is_switch_flag(flag)) {
        *number = flag_choice_number("1|true|True|TRUE", value) != 0;
        return *number || flag_choice_number("0|false|False|FALSE", value) ? NULL : "true or false";
    }
    if (flag->type == PLN_FLAG_CHOICE) {
        *number = flag_choice_number(flag->value, value);
        return *number ? NULL : flag->value;
    }
    if (flag->type == PLN_FLAG_NUMBER) {
        const char *digits = value + (*value == '-');
        if (!*digits || digits[strspn(digits, "0123456789")])
            return "a whole number";
        errno = 0;
        *number = strtol(value, NULL, 10);
        return errno ? "a number nearer to zero" : NULL;
    }
    return NULL;
}

static pln_status append_setting(const flag_parser *parser, pln_settings *list,
                                 const pln_setting *setting)
{
    pln_setting *copy = args_allocate(parser->args, sizeof *copy);
    if (!copy)
        return pln_error_no_memory(parser->error);
    *copy = *setting;
    *(list->last ? &list->last->next : &list->first) = copy;
    list->last = copy;
    return PLN_OK;
}

static pln_status store_flag(const flag_parser *parser, const flag_match *match,
                             const pln_setting *setting)
{
    const pln_flag *flag = match->flag;
    const char *value = setting->value;
    if (flag->type == PLN_FLAG_LIST || flag->type == PLN_FLAG_FAMILY)
        return append_setting(parser, match->member, setting);

    long number = 0;
    const char *expected = read_flag_value(flag, value, &number);
    if (expected)
        return pln_error_set(parser->error, PLN_ERROR_USAGE, "-%s takes %s, not '%s'", flag->name,
                             expected, value);
    const flag_use *first = match->use;
    if (first->text &&
        (flag->type == PLN_FLAG_TEXT ? strcmp(first->text, value) != 0 : first->number != number))
        return pln_error_set(parser->error, PLN_ERROR_USAGE,
                             "-%s is given twice, as '%s' and as '%s'", flag->name, first->text,
                             value);
    *match->use = (flag_use){value, number};

    if (flag->type == PLN_FLAG_BOOL)
        *(bool *)match->member = number != 0;
    else if (flag->type == PLN_FLAG_TRISTATE)
        *(pln_tristate *)match->member = number ? PLN_YES : PLN_NO;
    else if (flag->type == PLN_FLAG_NUMBER)
        *(pln_number *)match->member = (pln_number){true, number};
    else if (flag->type == PLN_FLAG_CHOICE)
        *(int *)match->member = (int)number;
    else
        *(const char **)match->member = value;
    return PLN_OK;
}

/* Parses the flag that `words` starts with. If the next word is its value, that is set to NULL. */
static pln_status parse_flag(const flag_parser *parser, const char *argument, char **words)
{
    char *name = words[0] + (words[0][1] == '-' ? 2 : 1);
    flag_match match = find_flag(parser, name);
    const pln_flag *flag = match.flag;
    if (!flag)
        return refuse_unknown_flag(parser, argument, name);

    pln_setting setting = {flag, ""};
    char *rest = name + strlen(flag->name);
    if (flag->type == PLN_FLAG_FAMILY) {
        setting.suffix = rest;
        rest += strcspn(rest, "=");
        if (rest == setting.suffix)
            return pln_error_set(parser->error, PLN_ERROR_USAGE, "'%s' is incomplete: write -%s%s",
                                 argument, flag->name, flag->value);
    }
    if (*rest == '=') {
        *rest = '\0';
        setting.value = rest + 1;
    } else if (*rest) {
        setting.value = rest;
    }

    const char *bare = is_switch_flag(flag) ? "true" : flag->bare;
    if (bare && (!setting.value || !*setting.value)) {
        setting.value = bare;
    } else if (!setting.value) {
        if (!words[1])
            return pln_error_set(parser->error, PLN_ERROR_USAGE, "%s needs a value", argument);
        setting.value = words[1];
        words[1] = NULL;
    }
    pln_status status = store_flag(parser, &match, &setting);
    return status ? status : append_setting(parser, &parser->args->given, &setting);
}

static pln_status parse_words(flag_parser *parser, size_t count, const char *const *arguments)
{
    pln_args *args = parser->args;
    size_t flag_count = 0;
    for (size_t s = 0; s < parser->set_count; s++)
        flag_count += parser->sets[s].table->count;
    parser->uses = args_allocate(args, (flag_count + 1) * sizeof *parser->uses);
    args->operands = args_allocate(args, (count + 1) * sizeof *args->operands);
    char **words = args_allocate(args, (count + 1) * sizeof *words);
    if (!parser->uses || !args->operands || !words)
        return pln_error_no_memory(parser->error);
    for (size_t i = 0; i < count; i++) {
        words[i] = pln_arena_copy(&args->arena, arguments[i], strlen(arguments[i]));
        if (!words[i])
            return pln_error_no_memory(parser->error);
    }

    pln_status status = PLN_OK;
    bool flags_ended = false;
    for (size_t i = 0; i < count && !status; i++) {
        if (!words[i])
            continue;
        if (flags_ended || words[i][0] != '-' || !words[i][1])
            args->operands[args->operand_count++] = words[i];
        else if (strcmp(words[i], "--") == 0)
            flags_ended = true;
        else
            status = parse_flag(parser, arguments[i], &words[i]);
    }
    return status;
}

pln_args *pln_parse_args(const pln_allocator *allocator, const pln_flag_set *sets, size_t set_count,
                         size_t count, const char *const *arguments, pln_error *error)
{
    pln_args *args = pln_allocate(allocator, sizeof *args);
    if (!args) {
        pln_error_no_memory(error);
        return NULL;
    }
    *args = (pln_args){.arena.allocator = &args->allocator};
    if (allocator)
        args->allocator = *allocator;
    flag_parser parser = {args, sets, set_count, .error = error};
    if (parse_words(&parser, count, arguments) == PLN_OK)
        return args;
    pln_args_free(args);
    return NULL;
}

void pln_args_free(pln_args *args)
{
    if (!args)
        return;
    pln_allocator allocator = args->allocator;
    pln_arena_free(&args->arena);
    pln_release(&allocator, args);
}

size_t pln_args_operand_count(const pln_args *args)
{
    return args->operand_count;
}

const char *const *pln_args_operands(const pln_args *args)
{
    return args->operands;
}

const pln_setting *pln_args_given(const pln_args *args)
{
    return args->given.first;
}
