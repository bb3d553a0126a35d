/* The builder agrees with the model on random slots, edits and cuts. */
#include "support/test.h"
#include "trust/model.h"
#include "trust/random.h"

static const char *const labels[] = {"x", "y", "xy", "g", "h"};
static const pln_pass opener = {"open", .params = PLN_PARAMS({"id", PLN_PARAM_NUMBER})};
static const pln_pass closer = {"close", .params = PLN_PARAMS({"id", PLN_PARAM_NUMBER})};

static const char *name_of(int name)
{
    if (name == NONE)
        return NULL;
    return name < PASSES ? model_passes[name].name : labels[name - PASSES];
}

/* ---- Random cases ---- */

static model_slot random_slot(rng *r, int id)
{
    model_slot slot = {.id = id, .label = NONE};
    slot.pass = below(r, PASSES);
    if (one_in(r, 4))
        slot.label = PASSES + below(r, LABELS);
    slot.optional = one_in(r, 5);
    slot.outside_cuts = one_in(r, 12);
    slot.unwrapped = one_in(r, 5);
    return slot;
}

static void add_random_slots(rng *r, model_case *c, int count)
{
    bool follows_pass = false;
    for (int end = c->slot_count + count; c->slot_count < end;) {
        model_slot *slot = &c->slots[c->slot_count++];
        if (c->slot_count < end && one_in(r, 8)) {
            *slot = (model_slot){NONE, .optional = true};
            slot->label = PASSES + LABELS + below(r, GROUP_LABELS);
            slot->members = 1 + below(r, end - c->slot_count);
            add_random_slots(r, c, slot->members);
        } else {
            *slot = random_slot(r, c->slot_count);
            slot->off = one_in(r, 10);
            slot->dependent = follows_pass && one_in(r, 5);
        }
        slot->wrapped = one_in(r, 3);
        follows_pass = slot->pass != NONE;
    }
}

/* Mostly a name that is there, so that most cases build. */
static model_ref random_ref(rng *r, const model_case *c, bool groups_too)
{
    int which = below(r, c->slot_count + c->edit_count);
    const model_slot *slot =
        which < c->slot_count ? &c->slots[which] : &c->edits[which - c->slot_count].slot;
    model_ref ref = {slot->pass, NONE};
    if (slot->pass == NONE ? groups_too : one_in(r, 2) && slot->label != NONE)
        ref.name = slot->label;
    if (ref.name == NONE || one_in(r, 20))
        ref.name = below(r, PASSES + LABELS);
    if (one_in(r, 3))
        ref.number = one_in(r, 2) ? 0 : below(r, 3);
    return ref;
}

static model_edit random_edit(rng *r, const model_case *c)
{
    model_edit edit = {.slot = random_slot(r, 100 + c->edit_count)};
    edit.author = one_in(r, 2) ? PLN_BY_TARGET : PLN_BY_USER;
    edit.action = (pln_action)below(r, 5);
    edit.ref = random_ref(r, c, edit.action != PLN_SUBSTITUTE);
    edit.optional = one_in(r, 2);
    edit.time = c->edit_count ? c->edits[c->edit_count - 1].time : 0;
    if (one_in(r, 3))
        edit.time += below(r, c->slot_count - edit.time + 1);
    if (edit.action <= PLN_ENABLE)
        edit.slot = (model_slot){edit.slot.pass, .label = NONE, .id = edit.slot.id};
    return edit;
}

static model_case random_case(unsigned long seed, bool with_cuts)
{
    rng r = {seed};
    model_case c = {0};
    add_random_slots(&r, &c, 1 + below(&r, MAX_SLOTS));
    for (int count = below(&r, MAX_EDITS + 1); c.edit_count < count; c.edit_count++)
        c.edits[c.edit_count] = random_edit(&r, &c);
    for (int cut = 0; cut < 4; cut++)
        c.cuts[cut] = with_cuts && one_in(&r, 5) ? random_ref(&r, &c, false) : (model_ref){NONE};
    return c;
}

/* ---- The same case through the real builder ---- */

typedef struct fixture {
    pln_registry *registry;
    pln_buffer calls; /* the last build's, for a failure's message */
    pln_buffer expected, actual;
    pln_error error;
    model_result result;
} fixture;

static const char *keep_ref(pln_builder *builder, model_ref ref)
{
    const char *name = name_of(ref.name);
    return ref.number == NONE ? name : pln_keep(builder, "%s,%d", name, ref.number);
}

static pln_slot real_slot(pln_builder *builder, const model_slot *slot, pln_sink *log)
{
    bool is_group = slot->pass == NONE;
    pln_slot real = {.pass = is_group ? &pln_group : &model_passes[slot->pass],
                     .label = name_of(slot->label),
                     .params = is_group ? NULL : pln_keep(builder, "id=%d", slot->id),
                     .off = slot->off ? "it starts off" : NULL,
                     .optional = slot->optional,
                     .outside_cuts = slot->outside_cuts,
                     .dependent = slot->dependent,
                     .unwrapped = slot->unwrapped};
    pln_printf(log, "%s%d@%s%s%s%s%s%s%s\n", real.pass->name, slot->id,
               real.label ? real.label : "", slot->optional ? " optional" : "",
               slot->off ? " off" : "", slot->dependent ? " dependent" : "",
               slot->outside_cuts ? " outside-cuts" : "", slot->unwrapped ? " unwrapped" : "",
               slot->wrapped ? " wrapped" : "");
    return real;
}

static void add_edits(pln_builder *builder, const model_case *c, int time, pln_sink *log)
{
    static const char *const actions[] = {"substitute", "disable", "enable", "before", "after"};
    for (const model_edit *edit = c->edits; edit < c->edits + c->edit_count; edit++) {
        if (edit->time != time)
            continue;
        pln_edit real = {sizeof real, edit->action, keep_ref(builder, edit->ref), edit->optional};
        pln_printf(log, "  %s%s %s %s ", edit->optional ? "(optional) " : "",
                   edit->author == PLN_BY_USER ? "user" : "target", actions[edit->action],
                   real.ref);
        if (edit->action == PLN_DISABLE || edit->action == PLN_ENABLE)
            pln_puts(log, "\n");
        else
            real.slot = real_slot(builder, &edit->slot, log);
        pln_origin previous = pln_set_origin(builder, (pln_origin){edit->author, "edit"});
        pln_add_edit(builder, &real);
        pln_set_origin(builder, previous);
    }
}

static void add_opener(pln_builder *builder, const pln_step *step, void *data)
{
    (void)data;
    PLN_ADD(builder, &opener, .params = pln_step_params(step));
}

static void add_closer(pln_builder *builder, const pln_step *step, void *data)
{
    (void)data;
    PLN_ADD(builder, &closer, .params = pln_step_params(step));
}

static void add_slots(pln_builder *builder, const model_case *c, int from, int to, pln_sink *log)
{
    static const pln_wrapper wrapper = {add_opener, add_closer};
    for (int i = from; i < to; i += 1 + c->slots[i].members) {
        add_edits(builder, c, i, log);
        pln_set_wrapper(builder, c->slots[i].wrapped ? &wrapper : NULL);
        pln_slot slot = real_slot(builder, &c->slots[i], log);
        pln_add_slot_array(builder, &slot, 1, sizeof slot);
        if (c->slots[i].pass == NONE) {
            add_slots(builder, c, i + 1, i + 1 + c->slots[i].members, log);
            pln_end_group(builder);
            pln_puts(log, "end of group\n");
        }
    }
}

static pln_pipeline *build(fixture *f, const model_case *c)
{
    pln_buffer_clear(&f->calls);
    pln_sink log = pln_buffer_sink(&f->calls);
    pln_builder *builder = pln_builder_new(f->registry);
    pln_set_origin(builder, (pln_origin){PLN_BY_DEFAULT, "table"});
    add_slots(builder, c, 0, c->slot_count, &log);
    add_edits(builder, c, c->slot_count, &log);
    for (pln_cut cut = PLN_START_AFTER; cut <= PLN_STOP_BEFORE; cut++) {
        if (c->cuts[cut].name == NONE)
            continue;
        const char *ref = keep_ref(builder, c->cuts[cut]);
        pln_printf(&log, "  %s %s\n", pln_cut_name(cut), ref);
        pln_add_cut(builder, cut, ref);
    }
    f->error = (pln_error){PLN_OK};
    return pln_build(builder, &f->error);
}

/* ---- Comparison ---- */

static void write_step(pln_sink *sink, const char *name, long id, bool optional)
{
    pln_printf(sink, "%s%ld%s ", name, id, optional ? "?" : "");
}

static void write_model(const model_result *result, bool outside_cuts_too, pln_buffer *buffer)
{
    pln_sink sink = pln_buffer_sink(buffer);
    for (const model_step *step = result->steps; step < result->steps + result->count; step++) {
        if (step->outside_cuts && !outside_cuts_too)
            continue;
        if (step->wrapped)
            write_step(&sink, opener.name, step->id, false);
        write_step(&sink, name_of(step->pass), step->id, step->optional);
        if (step->wrapped)
            write_step(&sink, closer.name, step->id, false);
    }
}

static bool stands_outside_cuts(const pln_pipeline *pipeline, size_t index)
{
    const pln_pass *pass = pln_step_pass(pln_pipeline_step(pipeline, index));
    const pln_step *step =
        pln_pipeline_step(pipeline, index + (pass == &opener) - (pass == &closer));
    return pln_step_is(step, PLN_IS_OUTSIDE_CUTS) || pln_step_is(step, PLN_IS_CLEANUP);
}

/* Returns how many steps it left out. */
static size_t write_real(const pln_pipeline *pipeline, bool outside_cuts_too, pln_buffer *buffer)
{
    pln_sink sink = pln_buffer_sink(buffer);
    size_t left_out = 0;
    for (size_t i = 0; i < pln_pipeline_count(pipeline); i++) {
        const pln_step *step = pln_pipeline_step(pipeline, i);
        if (!outside_cuts_too && stands_outside_cuts(pipeline, i))
            left_out++;
        else
            write_step(&sink, pln_step_name(step),
                       pln_param_number(pln_step_params(step), "id", -1),
                       pln_step_is(step, PLN_IS_OPTIONAL) && !pln_step_is(step, PLN_IS_WRAPPER));
    }
    return left_out;
}

static void assert_agreement(fixture *f, unsigned long seed)
{
    const char *expected = pln_buffer_text(&f->expected), *actual = pln_buffer_text(&f->actual);
    if (f->error.status != f->result.status || strcmp(expected, actual) != 0) {
        printf("%smodel   (status %d): %s\nbuilder (status %d): %s%s\n", pln_buffer_text(&f->calls),
               f->result.status, expected, f->error.status, actual, f->error.message);
        fail_msg("seed %lu", seed);
    }
    pln_buffer_clear(&f->expected);
    pln_buffer_clear(&f->actual);
}

static void builder_agrees_with_model(void **state)
{
    fixture *f = *state;
    unsigned long seeds = seed_count(30000), outcomes[PLN_ERROR_IO + 1] = {0};
    for (unsigned long seed = 0; seed < seeds; seed++) {
        model_case c = random_case(seed, true);
        model_build(&c, &f->result);
        if (f->result.status == PLN_OK)
            write_model(&f->result, true, &f->expected);
        pln_pipeline *pipeline = build(f, &c);
        if (pipeline)
            write_real(pipeline, true, &f->actual);
        pln_pipeline_free(pipeline);
        /* Of a bad edit and a bad cut, either may be reported. */
        if (f->result.status == PLN_ERROR_EDIT && f->error.status == PLN_ERROR_CUT) {
            c = random_case(seed, false);
            assert_null(build(f, &c));
        }
        /* To the builder, a label that no slot has is an unknown name. */
        if (f->result.status != PLN_OK && f->error.status == PLN_ERROR_NAME)
            f->error.status = f->result.status;
        assert_agreement(f, seed);
        outcomes[f->result.status]++;
    }
    /* The cases are worth trying only while each outcome is common. */
    assert_true(outcomes[PLN_OK] > seeds / 3);
    assert_true(outcomes[PLN_ERROR_EDIT] > seeds / 20);
    assert_true(outcomes[PLN_ERROR_CUT] > seeds / 20);
}

static size_t write_half(fixture *f, model_case c, pln_cut cut, model_ref ref)
{
    c.cuts[cut] = ref;
    pln_pipeline *half = build(f, &c);
    if (!half)
        fail_msg("%s%s", pln_buffer_text(&f->calls), f->error.message);
    size_t outside_cuts = write_real(half, false, &f->actual);
    pln_pipeline_free(half);
    return outside_cuts;
}

static void halves_make_the_whole(void **state)
{
    static const pln_cut pairs[2][2] = {{PLN_STOP_AFTER, PLN_START_AFTER},
                                        {PLN_STOP_BEFORE, PLN_START_BEFORE}};
    fixture *f = *state;
    for (unsigned long seed = 0; seed < seed_count(30000) / 20; seed++) {
        model_case c = random_case(seed, false);
        model_build(&c, &f->result);
        if (f->result.status != PLN_OK)
            continue;
        size_t outside_cuts = 0;
        for (int i = 0; i < f->result.count; i++)
            if (f->result.steps[i].outside_cuts)
                outside_cuts += f->result.steps[i].wrapped ? 3 : 1;

        int seen[NAMES] = {0};
        for (int i = 0; i < f->result.count; i++) {
            const model_step *step = &f->result.steps[i];
            model_ref ref = {step->pass, seen[step->pass]};
            for (int name = 0; name < NAMES; name++)
                seen[name] += step->answers_to[name];
            for (int pair = 0; pair < 2 && !step->outside_cuts; pair++) {
                write_model(&f->result, false, &f->expected);
                assert_int_equal(write_half(f, c, pairs[pair][0], ref), outside_cuts);
                assert_int_equal(write_half(f, c, pairs[pair][1], ref), outside_cuts);
                assert_agreement(f, seed);
            }
        }
    }
}

static int set_up(void **state)
{
    fixture *f = *state = calloc(1, sizeof(fixture));
    f->registry = pln_registry_new(NULL);
    return PLN_REGISTER_PASSES(f->registry, model_passes, NULL) ||
           pln_register_pass(f->registry, &opener, NULL) ||
           pln_register_pass(f->registry, &closer, NULL);
}

static int tear_down(void **state)
{
    fixture *f = *state;
    pln_buffer_free(&f->calls);
    pln_buffer_free(&f->expected);
    pln_buffer_free(&f->actual);
    pln_registry_free(f->registry);
    free(f);
    return 0;
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        WITH_FIXTURE(builder_agrees_with_model),
        WITH_FIXTURE(halves_make_the_whole),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
