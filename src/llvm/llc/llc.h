/* What the files of passline-llc share. */
#ifndef PASSLINE_LLC_H
#define PASSLINE_LLC_H

#include <passline/debug.h>
#include <passline/llvm.h>

PLN_BEGIN_DECLS

enum { EXIT_REFUSED = 1, EXIT_USAGE = 2 };

/* In the order of -filetype's choices. */
typedef enum file_type { FILE_UNSET, FILE_OBJECT, FILE_ASSEMBLY, FILE_NULL } file_type;

typedef struct command {
    pln_codegen_options codegen;
    pln_llvm_options llvm;
    pln_debug_options debug;
    pln_settings machine; /* flags that are handed to LLVM's own parser */
    const char *output, *out_dir, *split_dwarf_file, *split_dwarf_output, *explain;
    file_type file_type;
    pln_llvm_language language;
    int print_pipeline; /* 1 + a pln_format, or 0 */
    pln_tristate asm_verbose;
    bool help, version;

    const char *name; /* by which the program was called */
    pln_args *args;
    const char *const *inputs;
    size_t input_count;
} command;

/* A machine, and all that is built for it. Inputs with the same triple share one. */
typedef struct target {
    struct target *next;
    char *triple; /* as the input spells it */
    LLVMTargetMachineRef machine;
    pln_pipeline *pipeline;
    pln_llvm_compiler *compiler;
} target;

typedef struct program {
    command command;
    pln_registry *registry;
    target *targets;
    pln_sink log;
    pln_debugger *debugger;
    const target *debugged;
} program;

/* ---- flags.c ---- */

pln_status parse_command(command *self, int argc, char **argv, pln_error *error);
void print_help(pln_sink *out);

/* ---- targets.c ---- */

/* Finds or makes the target's machine, but not yet its pipeline. NULL on failure. */
target *target_for(program *self, const char *triple, pln_error *error);
pln_status build_pipeline(program *self, target *chosen, pln_error *error);
pln_status make_compiler(program *self, target *chosen, pln_error *error);
void free_targets(program *self);

/* ---- debugging.c ---- */

pln_status describe_pipeline(const command *self, const pln_pipeline *pipeline, pln_sink *out,
                             pln_error *error);
pln_status start_debugging(program *self, const target *chosen, pln_error *error);
/* Returns `status`, or else the debugger's. */
pln_status finish_debugging(program *self, pln_status status, pln_error *error);

/* ---- native.cpp: llc's own defaults, which LLVM keeps in flags of the process ---- */

pln_status start_llvm(const pln_settings *flags, pln_error *error);
/* `triple` is that of the input, or "". NULL on failure. */
LLVMTargetMachineRef new_machine(const command *self, const char *triple, pln_error *error);
/* Gives the module the machine's triple if the command names one, and its functions the
   attributes that the flags ask for. */
void apply_flags(const command *self, LLVMTargetMachineRef machine, LLVMModuleRef module);
bool is_for_windows(LLVMTargetMachineRef machine);

PLN_END_DECLS

#endif
