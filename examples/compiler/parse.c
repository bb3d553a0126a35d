/* Reads the IR's text, a line at a time. What the lines mean together is for verify.c. */
#include "ir.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#define DIGITS "0123456789"
#define WORD "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_" DIGITS

typedef struct Parser {
    const char *at, *end;
    unsigned line;
    Function *fn;
    pln_error *error;
} Parser;

static void skip_blanks(Parser *p)
{
    p->at += strspn(p->at, " \t");
    if (*p->at == '#')
        p->at += strcspn(p->at, "\r\n");
}

static bool is_line_break(char c)
{
    return c == '\n' || c == '\r';
}

static void skip_empty_lines(Parser *p)
{
    for (skip_blanks(p); is_line_break(*p->at); skip_blanks(p)) {
        p->at += strncmp(p->at, "\r\n", 2) == 0 ? 2 : 1;
        p->line++;
    }
}

static bool expected(Parser *p, const char *what)
{
    size_t size = strcspn(p->at, " \t\r\n");
    if (!size && p->at < p->end && !*p->at)
        return reject(p->error, p->line, "a NUL byte: the input must be UTF-8 text");
    if (!size)
        return reject(p->error, p->line, "expected %s before the end of the %s", what,
                      *p->at ? "line" : "file");
    if (*p->at < ' ' || *p->at > '~')
        return reject(p->error, p->line, "expected %s, found byte 0x%02X, which is not plain ASCII",
                      what, (unsigned char)*p->at);
    return reject(p->error, p->line, "expected %s, found '%.*s'", what, size < 40 ? (int)size : 40,
                  p->at);
}

/* Takes a whole word, or a punctuation mark. */
static bool accept(Parser *p, const char *token)
{
    size_t size = strlen(token);
    if (strncmp(p->at, token, size) != 0 || strspn(p->at, WORD) > size)
        return false;
    p->at += size;
    skip_blanks(p);
    return true;
}

static bool end_line(Parser *p)
{
    if (!is_line_break(*p->at) && p->at < p->end)
        return expected(p, "the end of the line");
    skip_empty_lines(p);
    return true;
}

static bool parse_number(Parser *p, int64_t *number)
{
    char *end;
    if (!strspn(p->at + (*p->at == '-'), DIGITS))
        return expected(p, "a number");
    errno = 0;
    *number = strtoll(p->at, &end, 10);
    if (errno)
        return expected(p, "a number that fits in 64 bits");
    p->at = end;
    skip_blanks(p);
    return true;
}

static bool parse_operand(Parser *p, Operand *operand)
{
    if (*p->at == '-' || strspn(p->at, DIGITS)) {
        operand->kind = NUMBER;
        return parse_number(p, &operand->n);
    }
    if (accept(p, "[")) {
        operand->kind = SLOT;
        return parse_number(p, &operand->n) && (accept(p, "]") || expected(p, "']'"));
    }
    if (accept(p, "$")) {
        for (*operand = (Operand){PHYSICAL, 0}; operand->n < ALLOCATABLE_COUNT; operand->n++)
            if (accept(p, register_names[operand->n]))
                return true;
        return expected(p, "an allocatable register");
    }
    operand->kind = *p->at == '%' ? VIRTUAL : *p->at == '@' ? SYMBOL : BLOCK;
    size_t sigil = operand->kind != BLOCK, size = strspn(p->at + sigil, WORD);
    if (!size || (operand->kind == SYMBOL && strspn(p->at + 1, DIGITS)))
        return expected(p, "a name or a number");
    if (size > PLN_MAX_NAME)
        return reject(p->error, p->line, "a name is longer than %d bytes", PLN_MAX_NAME);
    operand->n = name_id(p->fn, p->at, sigil + size);
    p->at += sigil + size;
    skip_blanks(p);
    return true;
}

static Instr *parse_operands(Parser *p, Opcode op)
{
    size_t most = 1;
    for (const char *c = p->at; *c && !is_line_break(*c); c++)
        most += *c == ',' || *c == ':';
    Instr *instr = new_instr(p->fn, op, most);
    instr->count = 0;
    do {
        if (!parse_operand(p, &instr->args[instr->count++]))
            return NULL;
    } while (accept(p, op == PHI && instr->count % 2 ? ":" : ","));
    return instr;
}

static Instr *parse_instr(Parser *p)
{
    size_t word = strspn(p->at, WORD);
    if (word && p->at[word + strspn(p->at + word, " \t")] == ':') {
        Instr *label = new_instr(p->fn, LABEL, 1);
        return parse_operand(p, label->args) && (accept(p, ":") || expected(p, "':'")) ? label
                                                                                       : NULL;
    }
    Operand result = {NOTHING};
    if (strspn(p->at, "%$[") &&
        !(parse_operand(p, &result) && (accept(p, "=") || expected(p, "'='"))))
        return NULL;
    for (Opcode op = 0; op < OPCODE_COUNT; op++) {
        if (op != LABEL && accept(p, opcodes[op].name)) {
            Instr *instr = parse_operands(p, op);
            if (instr)
                instr->result = result;
            return instr;
        }
    }
    expected(p, result.kind ? "an instruction" : "an instruction, a label or '}'");
    return NULL;
}

static bool parse_function(Parser *p)
{
    Operand name;
    if (!accept(p, "func"))
        return expected(p, "'func'");
    if (*p->at != '@')
        return expected(p, "the function's @name");
    if (!parse_operand(p, &name))
        return false;
    for (Stage stage = GENERIC; stage < STAGE_COUNT && !p->fn->stage; stage++)
        if (accept(p, stage_names[stage]))
            p->fn->stage = stage;
    if (!(accept(p, "{") || expected(p, "'{'")) || !end_line(p))
        return false;
    Instr *last = NULL;
    do {
        Instr *instr = parse_instr(p);
        if (!instr)
            return false;
        instr->line = p->line;
        instr->prev = last;
        *(last ? &last->next : &p->fn->first) = instr;
        last = instr;
        if (!end_line(p))
            return false;
    } while (!accept(p, "}"));
    return end_line(p) && verify(p->fn, p->error);
}

/* A callee that the file does not define is left to the linker. */
static bool check_calls(Function *first, pln_error *error)
{
    Table *callees = NULL; /* the operands that a call needs: its callee and arguments */
    for (Function *fn = first; fn; fn = fn->next) {
        int64_t *needed = lookup(first, &callees, fn->names[0], strlen(fn->names[0]));
        if (*needed || strcmp(fn->names[0], "@printf") == 0)
            return reject(error, fn->line, "%s is already defined", fn->names[0]);
        *needed = 1;
        EACH_INSTR (instr, fn)
            if (instr->op == PARAM && instr->args[0].n + 2 > *needed)
                *needed = instr->args[0].n + 2;
    }
    for (Function *fn = first; fn; fn = fn->next) {
        EACH_INSTR (instr, fn) {
            if (instr->op != CALL)
                continue;
            const char *callee = fn->names[instr->args[0].n];
            size_t needed = (size_t)*lookup(first, &callees, callee, strlen(callee));
            if (needed && needed != instr->count)
                return reject(error, instr->line, "%s takes %zu argument(s), not %zu", callee,
                              needed - 1, instr->count - 1);
        }
    }
    return true;
}

Function *parse(const char *text, size_t size, pln_error *error)
{
    Parser p = {text, text + size, .line = 1, .error = error};
    Function *first = NULL, **link = &first;
    bool ok;
    if (strncmp(text, "\xEF\xBB\xBF", 3) == 0)
        p.at += 3;
    skip_empty_lines(&p);
    do {
        p.fn = *link = new_function();
        p.fn->line = p.line;
        link = &p.fn->next;
        ok = parse_function(&p);
    } while (ok && p.at < p.end);
    if (ok && check_calls(first, error))
        return first;
    free_functions(first);
    return NULL;
}
