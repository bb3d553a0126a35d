/* Turns a target's facts and the user's options into the decisions that hooks read. */
#include "codegen/state.h"

#include <string.h>

static const char codegen_state_key = 0;

pln_cg_state *pln_cg_attach(pln_builder *builder, const pln_target *target,
                            const pln_codegen_options *options)
{
    pln_cg_state *state = pln_keep_memory(builder, sizeof *state);
    if (!state)
        return NULL;
    pln_copy_sized(&state->config.options, sizeof *options, options);
    pln_copy_sized(&state->given, sizeof *target, target);
    if (!state->given.name)
        state->given.name = state->given.hooks ? "custom" : "generic";
    if (!state->given.hooks)
        state->given.hooks = &pln_generic_hooks;
    if (!target)
        state->given.exception_model = PLN_EH_DWARF;
    state->hook = 0;
    state->table = NULL;
    state->is_set_up = state->awaits_finalize = false;
    pln_attach(builder, &codegen_state_key, state);
    pln_mark_uncuttable(builder, PLN_REWRITE_PENDING,
                        "printed machine code cannot hold an allocator's assignment until "
                        "virtregrewriter has applied it");
    return state;
}

pln_cg_state *pln_cg_state_of(pln_codegen *cg)
{
    pln_cg_state *state = pln_attached(cg, &codegen_state_key);
    if (!state)
        pln_fail(cg, PLN_ERROR_USAGE, "this builder was not made by pln_codegen_new");
    return state;
}

const pln_config *pln_codegen_config(const pln_codegen *cg)
{
    return pln_attached(cg, &codegen_state_key);
}

const pln_config *pln_pipeline_config(const pln_pipeline *pipeline)
{
    return pln_pipeline_attached(pipeline, &codegen_state_key);
}

static bool decided_or(pln_tristate option, bool fallback)
{
    return option == PLN_UNSET ? fallback : option == PLN_YES;
}

/* The facts that a target's `configure` builds on. */
static void override_machine(pln_target *target, const pln_codegen_options *options)
{
    if (options->exception_model > PLN_EH_DEFAULT)
        target->exception_model = options->exception_model;
    if (options->relocation_model)
        target->relocation_model = options->relocation_model;
}

/* The facts on which the user has the last word. */
static void override_choices(pln_target *target, const pln_codegen_options *options)
{
    if (options->global_isel_abort)
        target->global_isel_abort = options->global_isel_abort;
    if (options->basic_block_sections)
        target->basic_block_sections = options->basic_block_sections;
    if (options->fs_profile_file && *options->fs_profile_file)
        target->sample_profile = options->fs_profile_file;
    if (options->fs_remapping_file && *options->fs_remapping_file)
        target->sample_remapping = options->fs_remapping_file;
    target->emulated_tls = decided_or(options->emulated_tls, target->emulated_tls);
    target->keeps_global_dtors =
        !decided_or(options->lower_global_dtors_via_cxa_atexit, !target->keeps_global_dtors);
    target->global_isel = decided_or(options->global_isel, target->global_isel);
    target->ipra = decided_or(options->enable_ipra, target->ipra);
    target->call_graph_order |= target->ipra;
    target->splits_functions |=
        options->split_machine_functions || options->enable_split_machine_functions;
}

static pln_selector choose_selector(const pln_config *config)
{
    if (config->options.fast_isel == PLN_YES)
        return PLN_FAST_ISEL;
    if (config->target.global_isel)
        return PLN_GLOBAL_ISEL;
    bool fast = decided_or(config->options.fast_isel, config->level == 0);
    return fast ? PLN_FAST_ISEL : PLN_SELECTION_DAG;
}

static const pln_pass *find_allocator(pln_codegen *cg, const char *name)
{
    if (!name || strcmp(name, "default") == 0)
        return NULL;
    pln_error error;
    const pln_pass *pass = pln_find(pln_builder_registry(cg), PLN_REGALLOCS, name, &error);
    if (!pass)
        pln_fail(cg, error.status, "-regalloc: %s", error.message);
    return pass;
}

static void ask_queries(pln_config *config, const pln_hooks *table)
{
#define PLN_CG_ASK(query)                                                                          \
    if (PLN_CG_MEMBER(table, query))                                                               \
    config->query = table->query(config, config->query)
    PLN_CG_ASK(reports_fallback);
    PLN_CG_ASK(global_isel_cse);
    PLN_CG_ASK(cse_config);
    PLN_CG_ASK(machine_scheduler);
    PLN_CG_ASK(post_machine_scheduler);
}

void pln_cg_configure(pln_codegen *cg, pln_cg_state *state, pln_level level)
{
    pln_config *config = &state->config;
    const pln_codegen_options *options = &config->options;
    const pln_target *target = &config->target;
    config->target = state->given;
    config->level = level == PLN_O_DEFAULT ? 2 : (int)level - PLN_O0;
    if ((unsigned)level > PLN_O3) {
        pln_fail(cg, PLN_ERROR_USAGE, "the level %d is none of PLN_O0 to PLN_O3", (int)level);
        config->level = 0;
    }

    const pln_hooks *tables[PLN_MAX_DEPTH];
    size_t count = 0;
    for (const pln_hooks *table = target->hooks; table; table = table->base) {
        if (count == PLN_MAX_DEPTH) {
            pln_fail(cg, PLN_ERROR_LIMIT,
                     "the hook tables of the %s target extend each other in a cycle, or more than "
                     "%d deep",
                     target->name, PLN_MAX_DEPTH);
            return;
        }
        tables[count++] = table;
    }

    override_machine(&config->target, options);
    for (size_t i = count; i--;)
        if (PLN_CG_MEMBER(tables[i], configure))
            tables[i]->configure(config);
    override_choices(&config->target, options);

    state->allocator = find_allocator(cg, options->regalloc);
    config->default_regalloc = !state->allocator;
    config->optimize_regalloc = decided_or(options->optimize_regalloc, config->level > 0);
    config->tail_merge = !target->no_tail_merge && !target->structured_cfg;
    config->selector = choose_selector(config);
    config->reports_fallback = target->global_isel_abort == PLN_ISEL_REPORT;
    config->global_isel_aborts =
        !config->reports_fallback && target->global_isel_abort != PLN_ISEL_FALL_BACK;
    config->global_isel_cse = true;
    config->cse_config = config->machine_scheduler = config->post_machine_scheduler = NULL;
    for (size_t i = count; i--;)
        ask_queries(config, tables[i]);
}

bool pln_optimizing(const pln_codegen *cg)
{
    const pln_config *config = pln_codegen_config(cg);
    return config && config->level > 0;
}

bool pln_will_complete(const pln_codegen *cg)
{
    return !pln_cut_ref(cg, PLN_STOP_AFTER) && !pln_cut_ref(cg, PLN_STOP_BEFORE);
}

const char *pln_limit_reason(pln_codegen *cg, const char *separator)
{
    const char *reason = NULL;
    for (pln_cut cut = PLN_START_AFTER; cut <= PLN_STOP_BEFORE; cut++) {
        if (!pln_cut_ref(cg, cut))
            continue;
        const char *name = pln_cut_name(cut);
        reason = reason ? pln_keep(cg, "%s%s%s", reason, separator, name) : name;
    }
    return reason;
}
