/* PowerPC, x86, AArch64 and RISC-V, with the pass lists of LLVM 15. */
#ifndef PASSLINE_TARGETS_H
#define PASSLINE_TARGETS_H

#include <passline/codegen.h>

PLN_BEGIN_DECLS

/* To extend one, make it the `base` of a table of your own. */
PLN_API const pln_hooks pln_ppc_hooks, pln_x86_hooks, pln_aarch64_hooks, pln_riscv_hooks;

/* The pln_target.traits that these hooks read. */
typedef enum pln_trait {
    PLN_64_BIT = 1 << 0, /* the instruction set, whatever the size of a pointer */
    PLN_LITTLE_ENDIAN = 1 << 1,
    PLN_ILP32 = 1 << 2, /* AArch64 with 32-bit pointers */
    PLN_WINDOWS = 1 << 3,
    PLN_DARWIN = 1 << 4,
    PLN_WINDOWS_UNWIND = 1 << 5 /* its assembler knows Windows unwind directives */
} pln_trait;

/* Calls pln_register_codegen, and registers the passes of all four targets. */
PLN_API pln_status pln_register_targets(pln_registry *registry, pln_error *error);

#define PLN_DEFAULT_TRIPLE "x86_64-linux-gnu"

/* Fills `target`, whose `size` must be set or 0, for a triple as llc takes it. NULL or "" means
   PLN_DEFAULT_TRIPLE, and "generic" the standard pipeline with no target passes. */
PLN_API pln_status pln_target_from_triple(pln_target *target, const char *triple, pln_error *error);

/* -mtriple. It fills a pln_codegen_options. */
PLN_API const pln_flag_table pln_target_flags;

/* pln_codegen_new for the options' triple. A bad triple fails the builder. */
PLN_API pln_codegen *pln_target_codegen(const pln_registry *registry,
                                        const pln_codegen_options *options);
/* That and pln_codegen_build in one call. */
PLN_API pln_pipeline *pln_target_pipeline(const pln_registry *registry,
                                          const pln_codegen_options *options, pln_error *error);

/* pln_codegen_why_absent for the options' triple. It also tries other triples. */
PLN_API bool pln_target_why_absent(const pln_registry *registry, const pln_codegen_options *options,
                                   const char *name, pln_sink *sink);

PLN_END_DECLS

#endif
