/* A backend that adopts Passline without editing a pass. Try `backend -print-changed`. */
#include <passline/passline.h>

#include <ctype.h>
#include <string.h>

/* ---- The backend as it was: a function is a postfix expression of digits, x, + and * ---- */

typedef struct Fn {
    const char *name;
    char code[32];
    int depth;
} Fn;

static int measure(Fn *fn)
{
    fn->depth = 0;
    for (const char *op = fn->code; *op && (fn->depth += isalnum(*op) ? 1 : -1) > 0;)
        op++;
    return fn->depth == 1;
}

static int fold(Fn *fn)
{
    for (char *op = fn->code; strlen(op) >= 3; op++) {
        const int a = op[0] - '0', b = op[1] - '0', value = op[2] == '+' ? a + b : a * b;
        if (isdigit(op[0]) && isdigit(op[1]) && !isalnum(op[2]) && value < 10) {
            op[0] = (char)('0' + value);
            memmove(op + 1, op + 3, strlen(op + 3) + 1);
            return 1;
        }
    }
    return 0;
}

static void drop(Fn *fn, const char *identity)
{
    for (char *op; (op = strstr(fn->code, identity));)
        memmove(op, op + 2, strlen(op + 2) + 1);
}

static void emit(const Fn *fn, FILE *out)
{
    fprintf(out, "%s:", fn->name);
    for (const char *op = fn->code; *op; op++)
        fprintf(out, " %c", *op);
    fprintf(out, "\n");
}

/* ---- What it adds ---- */

enum { MEASURED = 1 << 0 };

#define PASSES(X)                                                                                  \
    X(Fn, CHECKED, measure, measure(unit), .provides = MEASURED)                                   \
    X(Fn, CHANGING, fold, fold(unit), .optional = true, .needs = MEASURED)                         \
    X(Fn, VOID, drop_zeros, drop(unit, "0+"), .optional = true)                                    \
    X(Fn, VOID, drop_ones, drop(unit, "1*"), .optional = true)                                     \
    X(Fn, READING, emit, emit(unit, pln_call_context(call)), .needs = MEASURED)
PLN_PASS_TABLE(passes, PASSES);

static void add_passes(pln_builder *builder, void *data)
{
    (void)data;
    pln_add_text(builder, "measure, until-stable<16>(fold), drop_zeros, drop_ones, emit");
}

static const char *name_fn(void *fn, void *context)
{
    (void)context;
    return ((Fn *)fn)->name;
}

static void print_fn(void *fn, pln_sink *sink, void *context)
{
    (void)context;
    pln_printf(sink, "%s\n", ((Fn *)fn)->code);
}

int main(int argc, char **argv)
{
    static const pln_unit_type types[] = {{.name = name_fn, .print = print_fn}};
    const pln_runner_config host = {PLN_RUNNER_CONFIG_INIT, .context = stdout,
                                    PLN_UNIT_TYPES(types)};
    pln_sink out = pln_file_sink(stdout), log = pln_file_sink(stderr);
    const pln_session_config config = {PLN_SESSION_CONFIG_INIT,
                                       .add_passes = add_passes,
                                       .runner = &host,
                                       .out = &out,
                                       .log = &log,
                                       .files = &pln_stdio_files};
    pln_error error = {.message = "out of memory"};
    pln_registry *registry = pln_registry_new(NULL);
    pln_session *session = NULL;
    bool ok = registry && PLN_REGISTER_PASSES(registry, passes, &error) == PLN_OK &&
              pln_session_start(&session, registry, &config, argc, argv, &error) == PLN_OK;

    Fn functions[] = {{"six", "12+2*"}, {"sum", "x1*12++0+"}};
    for (size_t i = 0; ok && session && i < PLN_COUNT(functions); i++)
        ok = pln_run(pln_session_runner(session), &functions[i], &error) != PLN_FAILED;

    ok = pln_session_finish(session, ok ? &error : NULL) == PLN_OK && ok;
    if (!ok)
        fprintf(stderr, "backend: %s\n", error.message);
    pln_registry_free(registry);
    return !ok;
}
