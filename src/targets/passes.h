/* Each target lists its passes once, as rows X(id, name, title, members...). These macros turn the
   rows into descriptors and into the list that gets registered. */
#ifndef PASSLINE_TARGETS_PASSES_H
#define PASSLINE_TARGETS_PASSES_H

#include <passline/targets.h>

#define DEFINE_PASS(id, pass_name, pass_title, ...)                                                \
    static const pln_pass id = {pass_name, .title = pass_title, __VA_ARGS__};
#define LIST_PASS(id, ...) &id,

#define REQUIRED(properties) PLN_MACHINE_PASS(properties)
#define OPTIONAL(properties) PLN_MACHINE_PASS(properties), .optional = true
#define REQUIRED_ON(kind) .unit = &(kind)
#define OPTIONAL_ON(kind) .unit = &(kind), .optional = true

/* Each ends in NULL. */
extern const pln_pass *const pln_ppc_passes[];
extern const pln_pass *const pln_x86_passes[];
extern const pln_pass *const pln_aarch64_passes[];
extern const pln_pass *const pln_riscv_passes[];

static inline const pln_target *target_of(const pln_codegen *cg)
{
    return &pln_codegen_config(cg)->target;
}

static inline bool has_traits(const pln_codegen *cg, unsigned traits)
{
    return (target_of(cg)->traits & traits) == traits;
}

static inline int level_of(const pln_codegen *cg)
{
    return pln_codegen_config(cg)->level;
}

/* Splits constant offsets from addresses, then shares and hoists what is left of them. */
static inline void add_address_splitting(pln_codegen *cg)
{
    PLN_ADD(cg, &pln_pass_separate_const_offset_from_gep, .params = "lower-gep");
    pln_add(cg, &pln_pass_early_cse);
    pln_add(cg, &pln_pass_licm);
}

static inline void use_post_machine_scheduler(pln_codegen *cg)
{
    PLN_EDIT(cg, PLN_SUBSTITUTE, "post-RA-sched", .slot.pass = &pln_pass_postmisched,
             .optional = true);
}

static inline void add_windows_guard_tables(pln_codegen *cg)
{
    if (has_traits(cg, PLN_WINDOWS)) {
        pln_add(cg, &pln_pass_cfguard_longjmp);
        pln_add(cg, &pln_pass_ehcontguard_catchret);
    }
}

#endif
