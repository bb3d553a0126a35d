/* All that Passline is told about tinyc: its passes, its hooks and its units. */
#include "passes.h"

static bool check(Function *fn, pln_call *call)
{
    pln_error error;
    if (!verify(fn, &error))
        pln_call_fail(call, 1, "%s", error.message);
    return false;
}

static bool dump(Function *fn, pln_call *call)
{
    Output *output = pln_call_context(call);
    char banner[512] = "";
    pln_param_text(pln_step_params(pln_call_step(call)), "banner", banner, sizeof banner);
    pln_printf(&output->log, "# %s\n", banner);
    print_function(fn, &output->log);
    return false;
}

static bool write_ir(Function *fn, pln_call *call)
{
    print_function(fn, &((Output *)pln_call_context(call))->code);
    return false;
}

static bool write_assembly(Function *fn, pln_call *call)
{
    emit_assembly(fn, &((Output *)pln_call_context(call))->code);
    return false;
}

/* Two passes of tinyc's own. The rest are in the standard catalogue. */
static const pln_pass const_fold = {"const-fold", .unit = &pln_function, .optional = true,
                                    .title = "Fold constants and bypass copies"};
static const pln_pass linear_scan = {"linear-scan", PLN_MACHINE_PASS(PLN_NO_PHIS),
                                     .provides = PLN_NO_VREGS,
                                     .title = "Linear-scan register allocator"};

static const struct Implementation {
    const pln_pass *pass;
    Pass *run;
    Stage first, last; /* the code that it takes */
} implementations[] = {
    {&const_fold, fold_constants, GENERIC, SELECTED},
    {&pln_pass_isel, select_instructions, GENERIC, GENERIC},
    {&pln_pass_dead_mi_elimination, eliminate_dead_code, SELECTED, SELECTED},
    {&pln_pass_machine_cse, eliminate_common_code, SELECTED, SELECTED},
    {&pln_pass_peephole_opt, fold_constants, SELECTED, SELECTED},
    {&pln_pass_phi_node_elimination, eliminate_phis, SELECTED, SELECTED},
    {&pln_pass_regallocfast, allocate_fast, NO_PHIS, NO_PHIS},
    {&linear_scan, allocate_linear_scan, NO_PHIS, NO_PHIS},
    {&pln_pass_prologepilog, build_frame, ALLOCATED, ALLOCATED},
    {&pln_pass_branch_folder, fold_branches, NO_PHIS, FRAMED},
    {&pln_pass_asm_printer, write_assembly, FRAMED, FRAMED},
    {&pln_pass_mir_printer, write_ir, GENERIC, FRAMED},
    {&pln_pass_verify, check, GENERIC, FRAMED},
    {&pln_pass_machineverifier, check, GENERIC, FRAMED},
    {&pln_pass_print_function, dump, GENERIC, FRAMED},
    {&pln_pass_machineinstr_printer, dump, GENERIC, FRAMED},
};

/* Passline has checked the order of the steps, but cannot know where an input file was stopped. */
static pln_outcome run(void *unit, pln_call *call)
{
    const struct Implementation *implementation = pln_call_data(call);
    if (!expect_stage(unit, call, implementation->first, implementation->last))
        return PLN_FAILED;
    return implementation->run(unit, call) ? PLN_CHANGED : PLN_UNCHANGED;
}

bool expect_stage(const Function *fn, pln_call *call, Stage first, Stage last)
{
    if (fn->stage >= first && fn->stage <= last)
        return true;
    pln_call_fail(call, 1,
                  "it takes %s code, but this is %s code; check -start-before or -start-after",
                  stage_names[fn->stage < first ? first : last], stage_names[fn->stage]);
    return false;
}

pln_status register_target(pln_registry *registry, pln_error *error)
{
    if (pln_register_codegen(registry, error) || pln_register_pass(registry, &const_fold, error) ||
        pln_register_pass(registry, &linear_scan, error) ||
        pln_register_regalloc(registry, "linear-scan", &linear_scan, error) ||
        pln_register_analysis(registry, &liveness, error) ||
        pln_register_analysis(registry, &definitions, error))
        return error->status;
    for (size_t i = 0; i < PLN_COUNT(implementations); i++)
        if (PLN_BIND(registry, implementations[i].pass, error, .run = run,
                     .data = (void *)&implementations[i]))
            return error->status;
    return PLN_OK;
}

/* ---- Hooks ---- */

static void add_ir_passes(pln_codegen *cg)
{
    pln_add_inherited(cg);
    if (pln_optimizing(cg))
        pln_add(cg, &const_fold);
}

static void add_target_allocator(pln_codegen *cg)
{
    pln_add(cg, pln_codegen_config(cg)->optimize_regalloc ? &linear_scan : &pln_pass_regallocfast);
}

static const pln_hooks hooks = {
    PLN_HOOKS_INIT, .base = &pln_generic_hooks, .add_ir_passes = add_ir_passes,
    .add_exception_handling = pln_add_nothing, .add_target_allocator = add_target_allocator};

const pln_target x86_64 = {PLN_TARGET_INIT, .name = "tinyc", .hooks = &hooks,
                           .only_implemented = true};

/* ---- Units: a module is the first function of a list ---- */

static void each_function(void *module, pln_call *call)
{
    for (Function *fn = module; fn && pln_visit(call, fn);)
        fn = fn->next;
}

static const char *name_unit(void *unit, void *context)
{
    (void)context;
    return function_name(unit);
}

static void print_unit(void *unit, pln_sink *sink, void *context)
{
    (void)context;
    print_function(unit, sink);
}

static bool verify_unit(void *unit, pln_error *error, void *context)
{
    (void)context;
    return verify(unit, error);
}

const pln_unit_type unit_types[2] = {
    {&pln_function, each_function, NULL, name_unit, print_unit, verify_unit},
    {&pln_machine_function, pln_same_unit, NULL, name_unit, print_unit, verify_unit},
};
