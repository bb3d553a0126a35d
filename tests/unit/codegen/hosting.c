/* What a host relies on: constructors, partial backends, cuts and memory. */
#include "unit/codegen/fixture.h"

typedef struct constructions {
    int count;
    bool tail_merge;
} constructions;

static pln_status create_folder(const pln_step *step, void *data, void **state, pln_error *error)
{
    (void)state;
    (void)error;
    constructions *made = data;
    made->count++;
    made->tail_merge = pln_param_flag(pln_step_params(step), "tail-merge", true);
    return PLN_OK;
}

static pln_outcome do_nothing(void *unit, pln_call *call)
{
    (void)unit;
    (void)call;
    return PLN_UNCHANGED;
}

static const pln_pass selector = {"selector", &pln_machine_function, .run = do_nothing,
                                  .provides = PLN_MACHINE_CODE | PLN_NO_PHIS};
static const pln_pass printer = {"printer", PLN_ASM_PRINTER_PASS, .run = do_nothing};
static const pln_pass other_folder = {"other-folder", .run = do_nothing};

static void add_selector(pln_codegen *cg)
{
    pln_add(cg, &selector);
}

static void add_printer(pln_codegen *cg)
{
    pln_add(cg, &printer);
}

static const pln_hooks small_hooks = {PLN_HOOKS_INIT, .add_inst_selector = add_selector,
                                      .add_asm_printer = add_printer};
static const pln_target small = {PLN_TARGET_INIT, "small", &small_hooks, .no_tail_merge = true,
                                 .only_implemented = true};

static void build_and_construct(pln_codegen *cg, const char *names)
{
    pln_error error;
    pln_pipeline *pipeline = pln_codegen_build(cg, &error);
    pln_runner *runner = PLN_RUNNER_NEW(pipeline, &error, .unit = &pln_machine_function);
    if (!runner)
        fail_msg("%s", error.message);
    pln_runner_free(runner);
    assert_pass_list(pipeline, names);
}

TEST(a_branch_folder_is_constructed_once_with_its_parameter)
{
    constructions made = {0, true};
    pln_registry *own = pln_registry_new(NULL);
    assert_int_equal(pln_register_codegen(own, NULL), PLN_OK);
    PLN_BIND(own, &pln_pass_branch_folder, NULL, do_nothing, create_folder, .data = &made);

    build_and_construct(pln_codegen_new(own, &small, NULL), "selector branch-folder printer");
    assert_int_equal(made.count, 1);
    assert_false(made.tail_merge);

    pln_codegen *cg = pln_codegen_new(own, &small, NULL);
    pln_disable(cg, "branch-folder");
    build_and_construct(cg, "selector printer");

    cg = pln_codegen_new(own, &small, NULL);
    pln_substitute(cg, "branch-folder", &other_folder);
    build_and_construct(cg, "selector other-folder printer");
    assert_int_equal(made.count, 1);
    pln_registry_free(own);
}

TEST(what_the_user_names_is_kept_without_an_implementation)
{
    assert_gives(&small, "-regalloc=basic", "selector regallocbasic printer");
    assert_gives(&small, "-substitute-pass=machine-cse:dead-mi-elimination",
                 "selector dead-mi-elimination printer");
    assert_gives(&small, "-enable-ipra -emulated-tls -split-machine-functions",
                 "loweremutls selector reg-usage-propagation RegUsageInfoCollector "
                 "machine-function-splitter printer");
    assert_gives(&small, "-basic-block-sections=all", "selector bbsections-prepare printer");
    assert_gives(&small, "-stop-after=selector", "selector mir-printer");
    assert_error(&small, "-stop-after=machine-sink", PLN_ERROR_CUT,
                 "the small target, which does not implement it");
}

static size_t count_inside_cuts(pln_pipeline *pipeline)
{
    size_t count = 0;
    for (size_t i = 0; i < pln_pipeline_count(pipeline); i++)
        count += !pln_step_is(pln_pipeline_step(pipeline, i), PLN_IS_OUTSIDE_CUTS);
    pln_pipeline_free(pipeline);
    return count;
}

static size_t count_with_cut(const pln_codegen_options *options, pln_cut cut, const char *ref)
{
    pln_codegen *cg = pln_target_codegen(registry, options);
    pln_add_cut(cg, cut, ref);
    pln_pipeline *pipeline = pln_codegen_build(cg, NULL);
    assert_non_null(pipeline);
    return count_inside_cuts(pipeline);
}

TEST(the_halves_of_each_cut_make_the_whole)
{
    pln_codegen_options options = {.triple = "ppc64", .verify_machineinstrs = true};
    size_t whole = count_inside_cuts(pln_target_pipeline(registry, &options, NULL));
    pln_pipeline *pipeline = pln_target_pipeline(registry, &options, NULL);
    size_t nodes = pln_pipeline_node_count(pipeline) + pln_pipeline_removed_count(pipeline);
    pln_instance *instances = test_calloc(nodes, sizeof *instances);
    assert_int_equal(pln_pipeline_instances(pipeline, instances, NULL), PLN_OK);
    for (size_t i = 0; i < pln_pipeline_count(pipeline); i++) {
        const pln_step *step = pln_pipeline_step(pipeline, i);
        if (pln_step_is(step, PLN_IS_OUTSIDE_CUTS) || pln_step_is(step, PLN_IS_WRAPPER))
            continue;
        char ref[96];
        (void)snprintf(ref, sizeof ref, "%s,%zu", pln_step_name(step),
                       instances[pln_pipeline_node_index(pipeline, step)].in_cut);
        assert_int_equal(whole, count_with_cut(&options, PLN_STOP_AFTER, ref) +
                                    count_with_cut(&options, PLN_START_AFTER, ref));
        assert_int_equal(whole, count_with_cut(&options, PLN_STOP_BEFORE, ref) +
                                    count_with_cut(&options, PLN_START_BEFORE, ref));
    }
    test_free(instances);
    pln_pipeline_free(pipeline);
}

typedef union block_header {
    size_t size;
    long double alignment;
} block_header;

static void *allocate_held(void *held, size_t size)
{
    block_header *block = malloc(sizeof *block + size);
    if (!block)
        return NULL;
    *(size_t *)held += block->size = size;
    return block + 1;
}

static void release_held(void *held, void *memory)
{
    block_header *block = (block_header *)memory - 1;
    *(size_t *)held -= block->size;
    free(block);
}

TEST(the_x86_pipeline_holds_at_most_16_KiB)
{
    size_t held = 0;
    pln_registry *own = pln_registry_new(&(pln_allocator){allocate_held, release_held, &held});
    assert_int_equal(pln_register_targets(own, NULL), PLN_OK);
    size_t before = held;
    pln_pipeline *pipeline = pln_target_pipeline(own, NULL, NULL);
    assert_non_null(pipeline);
    assert_true(held - before <= 16384);
    pln_pipeline_free(pipeline);
    pln_registry_free(own);
}

/* Returns whether an allocation failed. */
static bool survives_failure(const char *line, size_t fail_at)
{
    allocation_counts counts = {.fail_at = fail_at, .keep_failing = true};
    pln_allocator allocator = counting_allocator(&counts);
    pln_codegen_options options;
    pln_args *args = parse_flags(&options, line);
    pln_error error;
    pln_registry *own = pln_registry_new(&allocator);
    pln_pipeline *pipeline =
        pln_register_targets(own, &error) ? NULL : pln_target_pipeline(own, &options, &error);
    bool failed = counts.calls >= fail_at;
    assert_int_equal(pipeline ? PLN_OK : error.status, failed ? PLN_ERROR_MEMORY : PLN_OK);
    if (failed) {
        pln_sink unused = {0};
        assert_false(own && pln_target_why_absent(own, NULL, "regallocpbqp", &unused));
    }
    pln_pipeline_free(pipeline);
    pln_registry_free(own);
    pln_args_free(args);
    assert_int_equal(counts.live, 0);
    return failed;
}

TEST(every_allocation_may_fail)
{
    static const char *const lines[] = {
        "-mtriple=ppc64 -verify-machineinstrs -enable-fs-discriminator -fs-profile-file=p",
        "-passes=codegen<O1> -stop-after=machine-cse -disable-lsr",
    };
    for (size_t i = 0; i < PLN_COUNT(lines); i++) {
        size_t fail_at = 1;
        while (survives_failure(lines[i], fail_at))
            fail_at++;
        assert_true(fail_at > 3);
    }
}

TEST(registering_twice_is_refused)
{
    assert_int_equal(pln_register_codegen(registry, NULL), PLN_ERROR_DUPLICATE);
    assert_gives(NULL, "", "... greedy ...");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_branch_folder_is_constructed_once_with_its_parameter),
        cmocka_unit_test(what_the_user_names_is_kept_without_an_implementation),
        cmocka_unit_test(the_halves_of_each_cut_make_the_whole),
        cmocka_unit_test(the_x86_pipeline_holds_at_most_16_KiB),
        cmocka_unit_test(every_allocation_may_fail),
        cmocka_unit_test(registering_twice_is_refused),
    };
    return RUN_TESTS(tests);
}
