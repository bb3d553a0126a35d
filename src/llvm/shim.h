/* What LLVM offers only in C++, as C functions. They decide nothing about a pipeline. */
#ifndef PLN_LLVM_SHIM_H
#define PLN_LLVM_SHIM_H

#include <passline/llvm.h>

PLN_BEGIN_DECLS

/* ---- Machines ---- */

typedef struct pln_shim_facts {
    char triple[128];
    char arch[32]; /* the backend: "x86", "aarch64", "ppc", "riscv", "arm", "mips", "wasm", ... */
    pln_level level;
    pln_object_format object_format;
    pln_relocation relocation_model;
    bool emulated_tls, keeps_global_dtors, global_isel, ipra;
} pln_shim_facts;

/* A new machine like `machine`, but for what `options` override; NULL on failure. */
LLVMTargetMachineRef pln_shim_copy_machine(LLVMTargetMachineRef machine,
                                           const pln_codegen_options *options, pln_error *error);
pln_shim_facts pln_shim_machine_facts(LLVMTargetMachineRef machine);

/* ---- Modules ---- */

/* What a module has for passes to work on. */
enum {
    PLN_HAS_ANYTHING = 1 << 0,
    PLN_HAS_VECTORS = 1 << 1, /* or x86's tiles, or any intrinsic of x86 */
    PLN_HAS_ATOMICS = 1 << 2,
    PLN_HAS_QUERIES = 1 << 3, /* llvm.is.constant and llvm.objectsize */
    /* All that plain functions and variables do without, such as debug info, exceptions, inline
       assembly, aliases, thread-local storage and named sections. survey.cpp has the list. */
    PLN_HAS_EXTRAS = 1 << 4,
    PLN_HAS_WIDE_MATH = 1 << 5, /* integers of more than 64 bits, or frem */
    PLN_HAS_PROBES = 1 << 6,    /* attributes that ask for tracing calls or patchable code */

    /* Passes make the rest, so a survey has none. Each function is asked when it matters. */
    PLN_HAS_COSTLY_CONSTANTS = 1 << 7, /* integers that an instruction cannot hold */
    PLN_HAS_JOINED_TESTS = 1 << 8,     /* a phi of truth values */
    PLN_HAS_INLINABLE_CALLS = 1 << 9,  /* of a name like memcmp or sqrt */
    PLN_HAS_FRAME_MOVES = 1 << 10,     /* unwind instructions, or blocks in sections of their own */
    PLN_HAS_FLAG_COPIES = 1 << 11,     /* to x86's EFLAGS */
    PLN_HAS_X87 = 1 << 12,
    PLN_IN_IR = PLN_HAS_COSTLY_CONSTANTS | PLN_HAS_JOINED_TESTS | PLN_HAS_INLINABLE_CALLS,
    PLN_IN_FUNCTION = PLN_IN_IR | PLN_HAS_FRAME_MOVES | PLN_HAS_FLAG_COPIES | PLN_HAS_X87,
    PLN_HAS_EVERYTHING = (1 << 13) - 1 /* so that no shortcut is taken */
};

/* What in a module bears on the state that LLVM keeps from one module to the next. */
typedef struct pln_shim_survey {
    uint64_t settings;   /* a hash of its flags and fast-math attributes, which LLVM remembers */
    bool mixed_fp_modes; /* its functions differ in those attributes */
    bool marks_machine;  /* it has a retained global, or asks PowerPC's glibc about the processor */
    bool marks_passes;   /* it has something that passes never forget */
    bool has_debug_info;
    unsigned contents; /* PLN_HAS_ bits */
} pln_shim_survey;

pln_shim_survey pln_shim_survey_module(LLVMModuleRef module);
/* Gives the module the machine's triple and data layout if it has none. Another layout is refused.
 */
pln_status pln_shim_fit_module(LLVMTargetMachineRef machine, LLVMModuleRef module,
                               pln_error *error);
bool pln_shim_verify_module(LLVMModuleRef module, pln_error *error);
bool pln_shim_is_mir(const pln_llvm_input *input);

/* ---- Pass objects ---- */

typedef struct pln_shim_pass pln_shim_pass;

typedef struct pln_shim_description {
    char argument[96]; /* its name in LLVM's registry, or "" */
    char title[160];
    const pln_kind *unit; /* NULL for an immutable pass, which never runs */
    pln_properties needs, provides, breaks;
    bool is_selector;
} pln_shim_description;

typedef struct pln_shim_usage {
    bool uses_machine_code, keeps_all, keeps_stack_protector, keeps_assignment;
} pln_shim_usage;

/* Fills LLVM's registry with the passes that llc knows. */
void pln_shim_register_passes(void);
/* The default form of a registered pass, or NULL. */
pln_shim_pass *pln_shim_registered_pass(const char *argument);
void pln_shim_describe(pln_shim_pass *pass, pln_shim_description *description);
pln_shim_usage pln_shim_usage_of(pln_shim_pass *pass);
void pln_shim_delete_pass(pln_shim_pass *pass);

/* ---- The engine: a pass manager and its passes ---- */

typedef struct pln_engine pln_engine;

typedef struct pln_engine_config {
    const pln_codegen_options *options;
    const pln_llvm_config *config;
    pln_buffer *output, *dwarf_output;
} pln_engine_config;

/* The engine changes the machine. That, and what `config` points to, must outlive it. NULL on
   failure. */
pln_engine *pln_engine_new(LLVMTargetMachineRef machine, const pln_engine_config *config,
                           pln_error *error);
void pln_engine_free(pln_engine *engine);

/* The passes that the target asks for, up to the assembly printer. */
size_t pln_engine_listed_count(const pln_engine *engine);
/* It stays the engine's. */
pln_shim_pass *pln_engine_listed(pln_engine *engine, size_t index);

/* Each of these makes a pass that the caller must add or delete. */

pln_shim_pass *pln_engine_take_listed(pln_engine *engine, size_t index);
/* The first pass of that name that the target asks for at a level, or NULL. A NULL name means the
   selector. */
pln_shim_pass *pln_engine_first_at(pln_engine *engine, pln_level level, const char *argument);
/* A catalogue pass that is made by a call rather than by name. NULL if it is no such pass, or if
   the call cannot take these parameters. */
pln_shim_pass *pln_engine_construct(pln_engine *engine, const pln_pass *pass, const char *params);
/* NULL if the target cannot write the file type. */
pln_shim_pass *pln_engine_asm_printer(pln_engine *engine);

typedef struct pln_shim_callback {
    pln_outcome (*run)(void *unit, void *data); /* PLN_FAILED ends the run */
    void *data;
    const char *name;
    bool on_module, preserves_all;
} pln_shim_callback;

pln_shim_pass *pln_engine_callback(pln_engine *engine, const pln_shim_callback *callback);

/* It may be left out for a module that has none of the PLN_HAS_ bits in `works_on`. */
void pln_engine_add(pln_engine *engine, pln_shim_pass *pass, unsigned works_on);

typedef struct pln_engine_job {
    LLVMModuleRef module;
    const char *path;  /* CodeView records it */
    unsigned contents; /* PLN_HAS_ bits */
    bool machine_is_used;
    bool (*may_optimize)(void *data); /* if set, asked by each pass that can be skipped */
    void *data;
} pln_engine_job;

/* Reads the input's machine functions, and gives the properties that all of them have. */
pln_status pln_engine_read_mir(pln_engine *engine, pln_llvm_input *input,
                               pln_properties *properties, pln_error *error);
/* Returns LLVM's errors. Those of callbacks are theirs to report. After either, or after MIR, the
   engine must be freed before the module. */
pln_status pln_engine_run(pln_engine *engine, const pln_engine_job *job, pln_error *error);

/* Whether GlobalISel has given up on the function. */
bool pln_engine_failed_isel(pln_engine *engine, LLVMValueRef function);
/* `engine` may be NULL, and `function` is NULL for the whole module. */
void pln_engine_print(pln_engine *engine, LLVMModuleRef module, LLVMValueRef function,
                      pln_sink *sink);
bool pln_engine_verify(pln_engine *engine, LLVMValueRef function, pln_error *error);

/* ---- The middle end ---- */

/* opt's extension points: the name, the kind of unit, and LLVM's own name for each. */
/* clang-format off */
#define PLN_SHIM_POINTS(X)                                                                         \
    X("pipeline-start", module, PipelineStart)                                                     \
    X("pipeline-early-simplification", module, PipelineEarlySimplification)                        \
    X("peephole", function, Peephole)                                                              \
    X("late-loop-optimizations", loop, LateLoopOptimizations)                                      \
    X("loop-optimizer-end", loop, LoopOptimizerEnd)                                                \
    X("scalar-optimizer-late", function, ScalarOptimizerLate)                                      \
    X("cgscc-optimizer-late", cgscc, CGSCCOptimizerLate)                                           \
    X("optimizer-early", module, OptimizerEarly)                                                   \
    X("vectorizer-start", function, VectorizerStart)                                               \
    PLN_SHIM_LATER_POINTS(X)                                                                       \
    X("optimizer-last", module, OptimizerLast)                                                     \
    X("full-link-time-optimization-early", module, FullLinkTimeOptimizationEarly)                  \
    X("full-link-time-optimization-last", module, FullLinkTimeOptimizationLast)
/* clang-format on */

#include <llvm/Config/llvm-config.h>
#if LLVM_VERSION_MAJOR >= 20
#define PLN_SHIM_LATER_POINTS(X) X("vectorizer-end", function, VectorizerEnd)
#else
#define PLN_SHIM_LATER_POINTS(X)
#endif

/* Runs the pipeline that the parameters of `ir-passes` give, or for a NULL module only checks it.
 */
pln_status pln_shim_optimize(LLVMTargetMachineRef machine, const char *params, LLVMModuleRef module,
                             pln_sink *log, pln_error *error);

/* ---- Files ---- */

/* Writes the results that have a path. A file is replaced only once all have been written. */
pln_status pln_shim_save(const pln_llvm_output *output, pln_error *error);

PLN_END_DECLS

#endif
