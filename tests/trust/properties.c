/* Whatever builds never runs a pass without the properties that it needs, however its gates open
   and wherever bisection stops. The passes themselves keep track of what holds. */
#include "support/test.h"
#include "trust/random.h"

enum { PASSES = 8, PROPERTIES = 3 };

typedef struct world {
    rng random;
    pln_pass passes[PASSES];
    pln_properties holding;
    const pln_pass *starved; /* the first pass that lacked a property */
    long limit, asked;
    bool plain; /* no gates, repeats or groups */
} world;

static void apply(world *w, const pln_pass *pass)
{
    if (!w->starved && (pass->needs & ~w->holding))
        w->starved = pass;
    w->holding = (w->holding & ~pass->breaks) | pass->provides;
}

PLN_VOID_PASS_AS(world, step, apply(unit, pln_step_pass(pln_call_step(call))))

static bool toss(void *unit, void *data)
{
    (void)data;
    return one_in(&((world *)unit)->random, 2);
}

static bool within_limit(const pln_event *event, void *data)
{
    world *w = data;
    (void)event;
    return w->asked++ < w->limit;
}

static pln_properties maybe_property(rng *r, int odds)
{
    return one_in(r, odds) ? (pln_properties)1 << below(r, PROPERTIES) : 0;
}

static pln_registry *random_registry(world *w)
{
    static const char *const names[PASSES] = {"a", "b", "c", "d", "e", "f", "g", "h"};
    for (int i = 0; i < PASSES; i++) {
        pln_pass *pass = &w->passes[i];
        *pass = (pln_pass){names[i], .run = PLN_RUN(step)};
        pass->optional = one_in(&w->random, 2);
        pass->needs = maybe_property(&w->random, 3);
        pass->provides = maybe_property(&w->random, 2);
        pass->breaks = maybe_property(&w->random, 3) & ~pass->provides;
    }
    pln_registry *registry = pln_registry_new(NULL);
    assert_int_equal(PLN_REGISTER_PASSES(registry, w->passes, NULL), PLN_OK);
    return registry;
}

static void add_random_steps(world *w, pln_builder *builder, int depth)
{
    static const pln_gate gate = {"toss", toss};
    for (int left = 1 + below(&w->random, 5); left > 0; left--) {
        pln_slot slot = {&w->passes[below(&w->random, PASSES)]};
        bool is_group = !w->plain && depth < 2 && one_in(&w->random, 4);
        if (is_group)
            slot = one_in(&w->random, 2) ? (pln_slot){&pln_group}
                                         : (pln_slot){&pln_repeat, .params = "2"};
        slot.optional = is_group && one_in(&w->random, 2);
        slot.gate = !w->plain && one_in(&w->random, 8) ? &gate : NULL;
        pln_add_slot_array(builder, &slot, 1, sizeof slot);
        if (is_group) {
            add_random_steps(w, builder, depth + 1);
            pln_end_group(builder);
        } else {
            apply(w, slot.pass);
        }
    }
}

/* Returns how many runs skipped something. */
static long run_at_each_limit(world *w, const pln_pipeline *pipeline, pln_properties assumed,
                              unsigned long seed)
{
    pln_error error;
    pln_runner *runner = pln_runner_new(pipeline, NULL, &error);
    assert_ok(PLN_ATTACH(runner, &error, .should_run = within_limit, .data = w), &error);
    for (w->limit = 0; w->limit == 0 || w->limit <= w->asked; w->limit++) {
        w->holding = assumed;
        w->starved = NULL;
        w->asked = 0;
        assert_int_not_equal(pln_run(runner, w, &error), PLN_FAILED);
        if (w->starved)
            fail_msg("seed %lu, limit %ld: '%s' lacks a property", seed, w->limit,
                     w->starved->name);
    }
    pln_runner_free(runner);
    return w->limit - 1;
}

static void no_pass_runs_without_its_properties(void **state)
{
    (void)state;
    unsigned long seeds = seed_count(20000), refused = 0, bisected = 0;
    for (unsigned long seed = 0; seed < seeds; seed++) {
        world w = {{seed}, .plain = seed % 2};
        pln_registry *registry = random_registry(&w);
        pln_builder *builder = pln_builder_new(registry);
        pln_properties assumed = w.holding = (pln_properties)below(&w.random, 1 << PROPERTIES);
        pln_assume(builder, assumed);
        add_random_steps(&w, builder, 0);

        pln_error error;
        pln_pipeline *pipeline = pln_build(builder, &error);
        if (pipeline) {
            bisected += run_at_each_limit(&w, pipeline, assumed, seed) > 0;
        } else {
            assert_int_equal(error.status, PLN_ERROR_CHECK);
            refused++;
        }
        /* A plain list is refused only with cause, and the message names the pass. */
        if (!pipeline && w.plain) {
            assert_non_null(w.starved);
            assert_contains(error.message, (char[]){'\'', w.starved->name[0], '\'', '\0'});
        }
        pln_pipeline_free(pipeline);
        pln_registry_free(registry);
    }
    assert_true(refused > seeds / 10);
    assert_true(bisected > seeds / 4);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(no_pass_runs_without_its_properties)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
