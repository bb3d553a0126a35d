/* Compiles LLVM IR and MIR through a pipeline, with LLVM's own passes.

       pln_register_llvm(registry, &error);
       pln_builder *builder = pln_llvm_builder_new(registry, machine, NULL);
       pln_disable(builder, "machine-sink");
       pln_pipeline *pipeline = pln_llvm_build(builder, &error);
       pln_llvm_compiler *compiler = pln_llvm_compiler_new(pipeline, machine, NULL, &error);
       pln_llvm_compile(compiler, module, &output, &error);

   The host initializes LLVM's targets, assembly printers and, for inline assembly, parsers. A
   machine is only ever read: all work is done on copies. LLVM's objects come from its own heap,
   not from the registry's allocator. */
#ifndef PASSLINE_LLVM_H
#define PASSLINE_LLVM_H

#include <passline/codegen.h>
#include <passline/instrument.h>

#include <llvm-c/TargetMachine.h>

PLN_BEGIN_DECLS

/* ---- Building ---- */

/* Calls pln_register_targets, and adds the step `ir-passes`, its extension points, and the names
   of all other passes that LLVM can make. */
PLN_API pln_status pln_register_llvm(pln_registry *registry, pln_error *error);

typedef enum pln_llvm_source {
    PLN_LLVM_DEFAULT_SOURCE,
    PLN_LLVM_OWN_LIST,   /* what LLVM's target asks for; the default */
    PLN_LLVM_HOOK_TABLES /* those of targets.h; LLVM 15 only */
} pln_llvm_source;

/* Zero is the default for each member. Strings and lists must last until the pipeline is built. */
typedef struct pln_llvm_options {
    size_t size;
    /* What it sets overrides the machine. Its triple is not read. An option that LLVM's own list
       cannot follow is refused. */
    const pln_codegen_options *codegen;
    pln_llvm_source source;
    const pln_hooks *hooks; /* in place of the target's table; implies PLN_LLVM_HOOK_TABLES */
    const char *ir_passes;  /* a pipeline as opt takes it, to run first */
    pln_settings run_pass;  /* pipeline text, to run on MIR in place of the whole list */
} pln_llvm_options;

#define PLN_LLVM_OPTIONS_INIT .size = sizeof(pln_llvm_options)

/* -hooks, -ir-passes and -run-pass. It fills a pln_llvm_options. */
PLN_API const pln_flag_table pln_llvm_flags;

/* A builder for the machine's pipeline, to edit, cut and extend. `options` may be NULL. */
PLN_API pln_builder *pln_llvm_builder_new(const pln_registry *registry,
                                          LLVMTargetMachineRef machine,
                                          const pln_llvm_options *options);
/* Adds the passes, and then calls pln_build, which frees the builder. */
PLN_API pln_pipeline *pln_llvm_build(pln_builder *builder, pln_error *error);

/* ---- Passes of your own ---- */

/* A pass with a `run` function works as under a runner. Its unit is an LLVMModuleRef if its kind
   is pln_module, and otherwise the LLVMValueRef of a function.

   For a C++ pass, give this as `run`. The `create` function is then a factory: it stores a new
   `llvm::Pass *` in `*state`, which LLVM deletes. */
PLN_API pln_outcome pln_llvm_pass_object(void *unit, pln_call *call);

/* ---- Compiling ---- */

/* Holds the pass objects. It belongs to one thread, and compiles any number of modules. */
typedef struct pln_llvm_compiler pln_llvm_compiler;

typedef enum pln_llvm_file_type {
    PLN_LLVM_DEFAULT_FILE,
    PLN_LLVM_OBJECT, /* the default */
    PLN_LLVM_ASSEMBLY,
    PLN_LLVM_NO_FILE
} pln_llvm_file_type;

typedef struct pln_llvm_config {
    size_t size;
    pln_llvm_file_type file_type; /* a pipeline that stops early gives MIR instead */
    const char *split_dwarf_file; /* turns split DWARF on: the name that debuggers look for */
    bool separate_dwarf;          /* gives the split part as an object of its own */
    bool follows_code_model_flag; /* a module's "Code Model" wins over the machine's, as in llc */
    /* For printing passes, and for warnings that the module's context does not handle. */
    pln_sink *log;
    void *context; /* for pln_call_context */
} pln_llvm_config;

#define PLN_LLVM_CONFIG_INIT .size = sizeof(pln_llvm_config)

/* `machine` is the one that the pipeline was built for, and may be disposed of afterwards. The
   pipeline and the log must outlive the compiler. `config` may be NULL. NULL on failure. */
PLN_API pln_llvm_compiler *pln_llvm_compiler_new(const pln_pipeline *pipeline,
                                                 LLVMTargetMachineRef machine,
                                                 const pln_llvm_config *config, pln_error *error);
PLN_API void pln_llvm_compiler_free(pln_llvm_compiler *compiler);

/* Start from zero. */
typedef struct pln_llvm_output {
    /* If set, the results are also written there: whole, or not at all. */
    const char *path, *dwarf_path;
    /* The results, which last until the compiler is next used. A NUL follows each. */
    const char *bytes, *dwarf_bytes;
    size_t size, dwarf_size;
} pln_llvm_output;

/* Code generation changes the module, which stays the caller's. After an error the compiler is
   still usable. */
PLN_API pln_status pln_llvm_compile(pln_llvm_compiler *compiler, LLVMModuleRef module,
                                    pln_llvm_output *output, pln_error *error);

/* How many times the compiler has made its pass objects. It does so again wherever keeping them is
   not known to give the same bytes. */
PLN_API size_t pln_llvm_compiler_builds(const pln_llvm_compiler *compiler);

/* ---- Reading IR, bitcode and MIR ---- */

typedef struct pln_llvm_input pln_llvm_input;

typedef enum pln_llvm_language {
    PLN_LLVM_BY_NAME, /* MIR if the name ends in ".mir" */
    PLN_LLVM_IR,      /* text or bitcode */
    PLN_LLVM_MIR
} pln_llvm_language;

/* Is told the input's triple, or "", and gives the machine whose data layout it gets; or NULL and
   an error. The machine stays the host's. */
typedef LLVMTargetMachineRef pln_llvm_machine_fn(const char *triple, void *data, pln_error *error);

typedef struct pln_llvm_reading {
    size_t size;
    const char *path; /* a file, or "-" for standard input */
    const char *text; /* if set, it is read instead, and `path` only names it */
    size_t text_size;
    pln_llvm_language language;
    pln_llvm_machine_fn *machine_for; /* NULL: the input keeps its data layout */
    void *data;
} pln_llvm_reading;

#define PLN_LLVM_READING_INIT .size = sizeof(pln_llvm_reading)

/* NULL on failure, with the position of malformed text in `error`. */
PLN_API pln_llvm_input *pln_llvm_read(LLVMContextRef context, const pln_llvm_reading *reading,
                                      pln_error *error);
/* Also frees its module. */
PLN_API void pln_llvm_input_free(pln_llvm_input *input);
PLN_API LLVMModuleRef pln_llvm_input_module(const pln_llvm_input *input);
/* pln_llvm_compile, with the input's machine functions if it is MIR. Once for each input. */
PLN_API pln_status pln_llvm_compile_input(pln_llvm_compiler *compiler, pln_llvm_input *input,
                                          pln_llvm_output *output, pln_error *error);

/* ---- Watching ---- */

/* Puts a step before and after each pass, from which one client hears enter_unit, leave_unit,
   before, after and failed. should_run is asked whenever one of LLVM's passes offers to be skipped.
   Copies `instrument`, and replaces the previous one; NULL stops. */
PLN_API void pln_llvm_watch(pln_llvm_compiler *compiler, const pln_instrument *instrument);

/* Name, print and verify the events' units, with the compiler as their context: for a
   pln_debug_config. A function prints as machine code once it has any. */
PLN_API const pln_unit_type pln_llvm_unit_types[2];

PLN_END_DECLS

#endif
