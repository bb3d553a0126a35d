/* tinyc's command line. All flags but -o come from Passline. */
#include "passes.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>

enum { MAX_INPUT = 16 << 20 };

static const char usage[] = "Usage: tinyc [FLAGS] INPUT\n\n"
                            "Compiles textual IR to x86-64 assembly. An INPUT of - is stdin.\n";

typedef struct Options {
    const char *output;
    pln_codegen_options codegen;
} Options;

static const pln_flag own_flags[] = {
    {"o", PLN_FLAG_TEXT, offsetof(Options, output), "FILE", "Where to write", .fallback = "stdout"},
};
static const pln_flag_table own_table = {"Output", own_flags, PLN_COUNT(own_flags)};

static pln_builder *new_builder(const pln_registry *registry, void *options)
{
    return pln_codegen_new(registry, &x86_64, options);
}

static pln_status compile(pln_session *session, Function **module, pln_error *error)
{
    const pln_args *args = pln_session_args(session);
    if (pln_args_operand_count(args) != 1)
        return pln_error_set(error, PLN_ERROR_USAGE, "give one input file; see -help");
    const char *path = pln_args_operands(args)[0];
    pln_buffer text = {0};
    if (pln_buffer_read_file(&text, path, MAX_INPUT, error) == PLN_OK &&
        !(*module = parse(pln_buffer_text(&text), text.size, error)))
        pln_error_prepend(error, "%s: ", path);
    report_crashes(session);
    bool ok = *module && pln_run(pln_session_runner(session), *module, error) != PLN_FAILED;
    report_crashes(NULL);
    pln_buffer_free(&text);
    return ok ? PLN_OK : error->status;
}

/* The file is opened only when all has been compiled, and is removed if it cannot be filled. */
static pln_status save(const pln_buffer *code, const char *path, pln_error *error)
{
    bool to_stdout = strcmp(path, "-") == 0;
    FILE *file = to_stdout ? stdout : fopen(path, "w");
    bool written = file && fwrite(pln_buffer_text(code), 1, code->size, file) == code->size;
    if (file && fclose(file) == 0 && written)
        return PLN_OK;
    pln_error_set(error, PLN_ERROR_IO, "cannot write %s: %s", to_stdout ? "stdout" : path,
                  strerror(errno));
    struct stat status;
    if (file && !to_stdout && stat(path, &status) == 0 && S_ISREG(status.st_mode))
        remove(path);
    return PLN_ERROR_IO;
}

static pln_status drive(pln_registry *registry, int argc, char **argv, pln_error *error)
{
    Options options = {"-", {PLN_CODEGEN_OPTIONS_INIT}};
    pln_buffer code = {0};
    pln_sink out = pln_file_sink(stdout);
    Output output = {pln_buffer_sink(&code), pln_file_sink(stderr)};
    const pln_flag_set flags[] = {{&own_table, &options}, {&pln_codegen_flags, &options.codegen}};
    const pln_runner_config runner = {PLN_RUNNER_CONFIG_INIT, .context = &output,
                                      PLN_UNIT_TYPES(unit_types)};
    const pln_session_config config = {
        PLN_SESSION_CONFIG_INIT,
        .usage = usage,
        .flags = flags,
        .flag_count = PLN_COUNT(flags),
        .options = &options.codegen.pipeline,
        .new_builder = new_builder,
        .build = pln_codegen_build,
        .data = &options.codegen,
        .runner = &runner,
        .out = &out,
        .log = &output.log,
        .files = &pln_stdio_files,
        .reads_dumps = true,
    };
    pln_session *session;
    pln_status status = pln_session_start(&session, registry, &config, argc, argv, error);
    if (!session)
        return status;
    Function *module = NULL;
    status = compile(session, &module, error);
    if (!status)
        status = pln_sink_check(&output.code, error);
    if (!status && !code.size)
        status = pln_error_set(error, PLN_ERROR_CHECK,
                               "the pipeline wrote nothing: end it in asm-printer or mir-printer");
    if (!status)
        status = save(&code, options.output, error);
    pln_status finished = pln_session_finish(session, status ? NULL : error);
    free_functions(module);
    pln_buffer_free(&code);
    return status ? status : finished;
}

#ifdef LINKED_PLUGIN
extern const pln_plugin LINKED_PLUGIN;
#endif

int main(int argc, char **argv)
{
    pln_error error;
    pln_registry *registry = pln_registry_new(NULL);
    pln_status status = register_target(registry, &error);
#ifdef LINKED_PLUGIN
    if (!status)
        status = pln_add_plugin(registry, &LINKED_PLUGIN, &error);
#endif
    if (!status)
        status = drive(registry, argc, argv, &error);
    if (status)
        fprintf(stderr, "tinyc: %s\n", error.message);
    pln_registry_free(registry);
    return status == PLN_ERROR_USAGE ? 2 : status != PLN_OK;
}
