/* Making everyday pipelines: from a target's hooks, and from text. */
#include "peers.h"

#include <passline/targets.h>

#include <stdlib.h>

/* Function passes that LLVM 15, 19 and 22 all have. The catalogue has some of them too. */
static const pln_pass llvm_names[] = {
    {"no-op-function", &pln_function},
    {"sroa", &pln_function},
    {"early-cse", &pln_function},
    {"simplifycfg", &pln_function},
    {"instcombine", &pln_function},
    {"reassociate", &pln_function},
    {"gvn", &pln_function},
    {"sccp", &pln_function},
    {"dse", &pln_function},
    {"adce", &pln_function},
    {"jump-threading", &pln_function},
};

#define FIVE_TIMES(text) text "," text "," text "," text "," text
#define TEN_TIMES(text) FIVE_TIMES(text) "," FIVE_TIMES(text)

typedef struct maker {
    pln_registry *registry;
    const char *input; /* a triple, or pipeline text */
    pln_pipeline *kept;
} maker;

static void *start_maker(const void *input)
{
    pln_error error;
    maker *m = bench_zeroed(1, sizeof *m);
    m->registry = bench_registry();
    m->input = input;
    bench_check(!pln_register_targets(m->registry, &error), &error);
    for (const pln_pass *pass = llvm_names; pass < llvm_names + PLN_COUNT(llvm_names); pass++)
        if (!pln_find_pass(m->registry, pass->name, NULL))
            bench_check(!pln_register_pass(m->registry, pass, &error), &error);
    return m;
}

static void stop_maker(void *state)
{
    maker *m = state;
    pln_pipeline_free(m->kept);
    pln_registry_free(m->registry);
    free(m);
}

static pln_pipeline *standard_pipeline(const maker *m)
{
    pln_error error;
    const pln_codegen_options options = {PLN_CODEGEN_OPTIONS_INIT, .triple = m->input};
    pln_pipeline *pipeline = pln_target_pipeline(m->registry, &options, &error);
    bench_check(pipeline != NULL, &error);
    return pipeline;
}

static void build(void *state)
{
    for (int i = 0; i < BENCH_REPEATS; i++)
        pln_pipeline_free(standard_pipeline(state));
}

static void build_and_keep(void *state)
{
    maker *m = state;
    m->kept = standard_pipeline(m);
}

static void parse(void *state)
{
    const maker *m = state;
    pln_error error;
    for (int i = 0; i < BENCH_REPEATS; i++) {
        pln_pipeline *pipeline = pln_parse(m->registry, m->input, &error);
        bench_check(pipeline != NULL, &error);
        pln_pipeline_free(pipeline);
    }
}

static const bench_side building = {start_maker, build, stop_maker};
static const bench_side keeping = {start_maker, build_and_keep, stop_maker};
static const bench_side parsing = {start_maker, parse, stop_maker};

const bench_row bench_pipeline_rows[] = {
    {"build", &building, BENCH_LLVM_PEER(bench_llvm_build), BENCH_REPEATS, PLN_DEFAULT_TRIPLE},
    {"pipeline-bytes", &keeping, NULL, 1, PLN_DEFAULT_TRIPLE, .measure = BENCH_KEPT_BYTES},
    {"parse", &parsing, BENCH_LLVM_PEER(bench_llvm_parse), BENCH_REPEATS,
     TEN_TIMES(TEN_TIMES("no-op-function"))},
    {"parse-mixed", &parsing, BENCH_LLVM_PEER(bench_llvm_parse), BENCH_REPEATS,
     TEN_TIMES("sroa,early-cse,simplifycfg,instcombine,reassociate,gvn,sccp,dse,adce,"
               "jump-threading")},
    {0},
};
