/* tinyc's passes. target.c gives each its place in the pipeline. Plugins include this too. */
#ifndef TINYC_PASSES_H
#define TINYC_PASSES_H

#include "ir.h"

#include <passline/codegen.h>

/* Returns whether it changed the function. */
typedef bool Pass(Function *fn, pln_call *call);

Pass fold_constants, eliminate_common_code, eliminate_dead_code, fold_branches; /* optimize.c */
Pass select_instructions, eliminate_phis, build_frame;                          /* lower.c */
Pass allocate_fast, allocate_linear_scan;                                       /* regalloc.c */
void emit_assembly(const Function *fn, pln_sink *sink);                         /* emit.c */

/* An allocator's last step. `homes` has a physical register, or nothing for a new stack slot, by
   name ID. Returns the number of slots that it took. */
long assign_homes(Function *fn, Operand *homes);

/* crash.c: from now on a crash names the session's step and unit. NULL ends that. */
void report_crashes(pln_session *session);

/* ---- target.c ---- */

/* The runner's context. */
typedef struct Output {
    pln_sink code, log;
} Output;

extern const pln_target x86_64;
extern const pln_unit_type unit_types[2];
pln_status register_target(pln_registry *registry, pln_error *error);
/* Fails the run, and returns false, unless the function is at one of these stages. */
bool expect_stage(const Function *fn, pln_call *call, Stage first, Stage last);

#endif
