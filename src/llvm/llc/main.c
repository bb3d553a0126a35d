/* passline-llc: llc, with a pipeline that can be edited, cut and watched. */
#include "llc.h"

#include <llvm-c/Core.h>
#include <llvm-c/ErrorHandling.h>
#include <llvm/Config/llvm-config.h>

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* For LLVM's handler of fatal errors, which is given no context. */
static program *running;
static const char *current_input;

static bool shows_progress(const command *self)
{
    return self->input_count > 1 && isatty(STDERR_FILENO) && !pln_debug_wanted(&self->debug);
}

static void clear_progress(const command *self)
{
    if (shows_progress(self))
        fputs("\r\033[K", stderr);
}

static void report(const command *self, const char *input, const char *message)
{
    clear_progress(self);
    bool names_input = !input || strstr(message, strcmp(input, "-") == 0 ? "<stdin>" : input);
    fprintf(stderr, "passline-llc: error: %s%s%s\n", names_input ? "" : input,
            names_input ? "" : ": ", message);
}

/* Nothing has been written for this input yet, so there is nothing to clean up. */
static void report_fatal_error(const char *reason)
{
    report(&running->command, current_input, reason);
    const command *asked = &running->command;
    if (current_input && current_input != asked->inputs[asked->input_count - 1])
        report(asked, NULL, "LLVM cannot go on after that, so the later inputs are not compiled");
    finish_debugging(running, PLN_ERROR_RUN, NULL);
    fflush(NULL);
    _Exit(EXIT_REFUSED);
}

/* ---- Names of outputs ---- */

static const char *base_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

static size_t stem_size(const char *path)
{
    const char *dot = strrchr(base_name(path), '.');
    bool is_known = dot && (!strcmp(dot, ".ll") || !strcmp(dot, ".bc") || !strcmp(dot, ".mir"));
    return is_known ? (size_t)(dot - path) : strlen(path);
}

/* The part of an input's path that its output's is made from. */
static const char *kept_part(const command *self, const char *input)
{
    return self->out_dir ? base_name(input) : input;
}

/* Leaves `path` empty for standard output, or for no output. */
static pln_status name_output(const command *self, const char *input, const target *chosen,
                              pln_buffer *path, pln_error *error)
{
    pln_sink sink = pln_buffer_sink(path);
    if (self->file_type == FILE_NULL || strcmp(self->output ? self->output : input, "-") == 0)
        return PLN_OK;
    if (self->output) {
        pln_puts(&sink, self->output);
        return pln_sink_check(&sink, error);
    }
    if (self->out_dir) {
        pln_puts(&sink, self->out_dir);
        pln_puts(&sink, "/");
    }
    pln_write(&sink, kept_part(self, input), stem_size(kept_part(self, input)));
    bool is_obj = !self->out_dir && is_for_windows(chosen->machine);
    pln_puts(&sink, self->file_type == FILE_ASSEMBLY ? ".s" : is_obj ? ".obj" : ".o");
    return pln_sink_check(&sink, error);
}

static bool is_same_file(const char *a, const char *b)
{
    struct stat first, second;
    if (!a || !b)
        return false;
    if (stat(a, &first) != 0 || stat(b, &second) != 0)
        return strcmp(a, b) == 0;
    return S_ISREG(first.st_mode) && first.st_dev == second.st_dev && first.st_ino == second.st_ino;
}

static pln_status check_nothing_is_lost(const char *input, const pln_llvm_output *output,
                                        pln_error *error)
{
    if (is_same_file(input, output->path) || is_same_file(input, output->dwarf_path))
        return pln_error_set(error, PLN_ERROR_USAGE, "the output would replace the input");
    if (is_same_file(output->path, output->dwarf_path))
        return pln_error_set(error, PLN_ERROR_USAGE, "-split-dwarf-output names the object's file");
    return PLN_OK;
}

static int compare_stems(const void *left, const void *right)
{
    const char *a = kept_part(&running->command, *(const char *const *)left);
    const char *b = kept_part(&running->command, *(const char *const *)right);
    size_t a_size = stem_size(a), b_size = stem_size(b);
    return a_size != b_size ? (a_size < b_size ? -1 : 1) : memcmp(a, b, a_size);
}

static pln_status check_outputs_differ(const command *self, pln_error *error)
{
    const char **sorted = malloc(self->input_count * sizeof *sorted);
    if (!sorted)
        return pln_error_no_memory(error);
    memcpy(sorted, self->inputs, self->input_count * sizeof *sorted);
    qsort(sorted, self->input_count, sizeof *sorted, compare_stems);
    pln_status status = PLN_OK;
    for (size_t i = 1; i < self->input_count && status == PLN_OK; i++)
        if (compare_stems(&sorted[i - 1], &sorted[i]) == 0)
            status = pln_error_set(error, PLN_ERROR_USAGE,
                                   "'%s' and '%s' would be written to the same file", sorted[i - 1],
                                   sorted[i]);
    free(sorted);
    return status;
}

/* ---- One input ---- */

static LLVMTargetMachineRef machine_for(const char *triple, void *self, pln_error *error)
{
    const target *chosen = target_for(self, triple, error);
    return chosen ? chosen->machine : NULL;
}

static pln_status compile(program *self, const char *name, pln_llvm_input *input, target *chosen,
                          pln_sink *out, pln_error *error)
{
    const command *asked = &self->command;
    pln_buffer path = {0};
    pln_status status = name_output(asked, name, chosen, &path, error);
    pln_llvm_output output = {path.text, asked->split_dwarf_output};
    if (status == PLN_OK)
        status = check_nothing_is_lost(name, &output, error);
    if (status == PLN_OK)
        status = pln_llvm_compile_input(chosen->compiler, input, &output, error);
    if (status == PLN_OK && !output.path && asked->file_type != FILE_NULL)
        pln_write(out, output.bytes, output.size);
    pln_buffer_free(&path);
    return status;
}

static bool only_describes(const command *self)
{
    return self->print_pipeline || self->explain;
}

static pln_status describe(program *self, target *chosen, pln_sink *out, pln_error *error)
{
    if (!chosen || build_pipeline(self, chosen, error) != PLN_OK)
        return error->status;
    return describe_pipeline(&self->command, chosen->pipeline, out, error);
}

/* Sets `*is_general` if the fault would be the same for the other inputs. */
static pln_status process(program *self, const char *name, pln_sink *out, bool *is_general,
                          pln_error *error)
{
    const command *asked = &self->command;
    LLVMContextRef context = LLVMContextCreate();
    const pln_llvm_reading reading = {PLN_LLVM_READING_INIT, name, .language = asked->language,
                                      .machine_for = machine_for, .data = self};
    pln_llvm_input *input = pln_llvm_read(context, &reading, error);
    LLVMModuleRef module = input ? pln_llvm_input_module(input) : NULL;
    target *chosen = module ? target_for(self, LLVMGetTarget(module), error) : NULL;
    pln_status status = chosen ? PLN_OK : error->status;
    if (chosen && only_describes(asked)) {
        status = describe(self, chosen, out, error);
    } else if (chosen) {
        apply_flags(asked, chosen->machine, module);
        *is_general = make_compiler(self, chosen, error) || start_debugging(self, chosen, error);
        status = *is_general ? error->status : compile(self, name, input, chosen, out, error);
    }
    pln_llvm_input_free(input);
    LLVMContextDispose(context);
    return status;
}

/* ---- The whole run ---- */

static int exit_status(pln_status status)
{
    return status == PLN_OK ? 0 : status == PLN_ERROR_USAGE ? EXIT_USAGE : EXIT_REFUSED;
}

/* Reports each input's error itself, and goes on with the others. */
static int process_all(program *self, pln_sink *out)
{
    const command *asked = &self->command;
    pln_status worst = PLN_OK;
    bool is_general = false;
    for (size_t i = 0; i < asked->input_count && !is_general; i++) {
        pln_error error;
        current_input = asked->inputs[i];
        if (shows_progress(asked))
            fprintf(stderr, "\r\033[K[%zu/%zu] %.60s", i + 1, asked->input_count,
                    base_name(current_input));
        pln_status status = process(self, current_input, out, &is_general, &error);
        if (status != PLN_OK) {
            report(asked, is_general || only_describes(asked) ? NULL : current_input,
                   error.message);
            worst = status;
        }
    }
    clear_progress(asked);
    return exit_status(worst);
}

static pln_status prepare(program *self, pln_error *error)
{
    const command *asked = &self->command;
    self->registry = pln_registry_new(NULL);
    if (check_outputs_differ(asked, error) || start_llvm(&asked->machine, error) ||
        pln_register_llvm(self->registry, error) ||
        pln_load_plugins(self->registry, &asked->codegen.pipeline, error) ||
        (asked->codegen.triple && !machine_for("", self, error)))
        return error->status;
    if (asked->out_dir && mkdir(asked->out_dir, 0777) != 0 && errno != EEXIST)
        return pln_error_set(error, PLN_ERROR_IO, "cannot make the folder '%s': %s", asked->out_dir,
                             strerror(errno));
    return PLN_OK;
}

static pln_status run(program *self, pln_sink *out, int *result, pln_error *error)
{
    const command *asked = &self->command;
    if (asked->help) {
        print_help(out);
    } else if (asked->version) {
        pln_printf(out, "passline-llc %s, with LLVM %s\n", pln_version(), LLVM_VERSION_STRING);
    } else if (prepare(self, error) != PLN_OK) {
        return error->status;
    } else if (only_describes(asked) && pln_args_operand_count(asked->args) == 0) {
        return describe(self, target_for(self, "", error), out, error);
    } else {
        *result = process_all(self, out);
    }
    return finish_debugging(self, PLN_OK, error);
}

int main(int argc, char **argv)
{
    pln_error error;
    pln_sink out = pln_file_sink(stdout);
    program self = {.log = pln_file_sink(stderr)};
    running = &self;
    if (parse_command(&self.command, argc, argv, &error) != PLN_OK) {
        report(&(const command){0}, NULL, error.message);
        pln_args_free(self.command.args);
        return EXIT_USAGE;
    }
    LLVMInstallFatalErrorHandler(report_fatal_error);
    int result = 0;
    pln_status status = run(&self, &out, &result, &error);
    if (status == PLN_OK && (fflush(stdout) != 0 || out.status != PLN_OK))
        status = pln_error_set(&error, PLN_ERROR_IO, "cannot write to standard output");
    if (status != PLN_OK)
        report(&self.command, NULL, error.message);
    free_targets(&self);
    pln_registry_free(self.registry);
    pln_args_free(self.command.args);
    running = NULL;
    return status != PLN_OK ? exit_status(status) : result;
}
