#include "llc.h"

#include <string.h>

#define AT(member) offsetof(command, member)

static const pln_flag file_rows[] = {
    {"o", PLN_FLAG_TEXT, AT(output), "FILE", "Write here; - is standard output",
     .fallback = "the input's name, with the output's ending"},
    {"out-dir", PLN_FLAG_TEXT, AT(out_dir), "DIR", "Write each input's result into this folder"},
    {"filetype", PLN_FLAG_CHOICE, AT(file_type), "obj|asm|null", "What to write",
     .fallback = "asm"},
    {"x", PLN_FLAG_CHOICE, AT(language), "ir|mir", "What the inputs hold",
     .fallback = "MIR for names that end in .mir"},
    {"split-dwarf-file", PLN_FLAG_TEXT, AT(split_dwarf_file), "NAME",
     "Split the debug information, and have debuggers look for it under this name"},
    {"split-dwarf-output", PLN_FLAG_TEXT, AT(split_dwarf_output), "FILE",
     "Write the split debug information here"},
    {"asm-verbose", PLN_FLAG_TRISTATE, AT(asm_verbose), NULL, "Put comments in assembly",
     .fallback = "true"},
    {"print-pipeline", PLN_FLAG_CHOICE, AT(print_pipeline), "tree|list|text|json",
     "Print the pipeline instead of compiling", .bare = "tree"},
    {"explain", PLN_FLAG_TEXT, AT(explain), "PASS",
     "Say why this pass, or each one, is there or gone, instead of compiling", .bare = ""},
    {"help", PLN_FLAG_BOOL, AT(help), NULL, "Print this help"},
    {"version", PLN_FLAG_BOOL, AT(version), NULL, "Print the version"},
};

#define PASSED_ON(name, value, help)                                                               \
    {                                                                                              \
        name, PLN_FLAG_LIST, AT(machine), value, help                                              \
    }
#define SWITCH_PASSED_ON(name, help)                                                               \
    {                                                                                              \
        name, PLN_FLAG_LIST, AT(machine), "BOOL", help, .bare = "true"                             \
    }

static const pln_flag machine_rows[] = {
    {"mtriple", PLN_FLAG_TEXT, AT(codegen.triple), "TRIPLE", "The target",
     .fallback = "the input's, or else this computer's"},
    PASSED_ON("march", "NAME", "The architecture, in place of the triple's"),
    PASSED_ON("mcpu", "NAME", "The processor, or native"),
    PASSED_ON("mattr", "+A,-B", "Features to turn on and off"),
    PASSED_ON("target-abi", "NAME", "The calling convention's variant"),
    PASSED_ON("float-abi", "default|soft|hard", "How floating-point values are passed"),
    PASSED_ON("fp-contract", "fast|on|off", "When to fuse floating-point operations"),
    PASSED_ON("frame-pointer", "all|non-leaf|none", "Which functions keep a frame pointer"),
    PASSED_ON("x86-asm-syntax", "att|intel", "The dialect of x86 assembly"),
    SWITCH_PASSED_ON("function-sections", "Give each function its own section"),
    SWITCH_PASSED_ON("data-sections", "Give each variable its own section"),
    SWITCH_PASSED_ON("addrsig", "List the symbols whose address matters"),
};

static const pln_flag_table file_flags = {"Input and output", file_rows, PLN_COUNT(file_rows)};
static const pln_flag_table machine_flags = {"The machine", machine_rows, PLN_COUNT(machine_rows)};

#define FLAG_SETS(self)                                                                            \
    {&file_flags, self}, {&machine_flags, self}, {&pln_llvm_flags, &(self)->llvm},                 \
        PLN_CODEGEN_FLAG_SETS(&(self)->codegen),                                                   \
    {                                                                                              \
        &pln_debug_flags, &(self)->debug                                                           \
    }

void print_help(pln_sink *out)
{
    command unused;
    const pln_flag_set sets[] = {FLAG_SETS(&unused)};
    pln_puts(out,
             "Usage: passline-llc [FLAGS] [INPUT...]\n\n"
             "Compiles LLVM IR, bitcode or MIR as llc does, through a pipeline that flags can\n"
             "edit, cut and watch. With no input it reads standard input. Several inputs share\n"
             "one pipeline.\n");
    for (size_t i = 0; i < PLN_COUNT(sets); i++) {
        pln_puts(out, "\n");
        pln_print_flags(sets[i].table, PLN_HELP_PLAIN, out);
    }
}

static const char *conflict(const command *self)
{
    if (self->output && self->out_dir)
        return "-o cannot go with -out-dir";
    if (self->input_count > 1 && self->output)
        return "-o takes one input; use -out-dir for several";
    if (self->input_count > 1 && (self->split_dwarf_file || self->split_dwarf_output))
        return "-split-dwarf-file and -split-dwarf-output take one input";
    if ((self->output && !*self->output) || (self->out_dir && !*self->out_dir))
        return "-o and -out-dir need a name";
    if (self->split_dwarf_output && strcmp(self->split_dwarf_output, "-") == 0)
        return "-split-dwarf-output needs a file";
    if (self->print_pipeline && self->explain)
        return "-print-pipeline cannot go with -explain";
    for (size_t i = 0; i < self->input_count; i++)
        if (strcmp(self->inputs[i], "-") == 0 && (self->input_count > 1 || self->out_dir))
            return "standard input has no name to give its output; use it alone, with -o";
    return NULL;
}

pln_status parse_command(command *self, int argc, char **argv, pln_error *error)
{
    static const char *const standard_input[] = {"-"};
    *self = (command){{PLN_CODEGEN_OPTIONS_INIT},
                      {PLN_LLVM_OPTIONS_INIT, &self->codegen},
                      {PLN_DEBUG_OPTIONS_INIT}};
    self->name = argv[0];
    const pln_flag_set sets[] = {FLAG_SETS(self)};
    self->args = pln_parse_args(NULL, sets, PLN_COUNT(sets), (size_t)argc - 1,
                                (const char *const *)argv + 1, error);
    if (!self->args)
        return error->status;
    bool has_inputs = pln_args_operand_count(self->args) > 0;
    self->inputs = has_inputs ? pln_args_operands(self->args) : standard_input;
    self->input_count = has_inputs ? pln_args_operand_count(self->args) : 1;
    if (self->file_type == FILE_UNSET)
        self->file_type = FILE_ASSEMBLY;
    const char *problem = conflict(self);
    return problem ? pln_error_set(error, PLN_ERROR_USAGE, "%s", problem) : PLN_OK;
}
