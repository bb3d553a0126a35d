/* Any sequence of builder calls. A byte picks the call, and the next ones its arguments. */
#include "fuzz/promises.h"

typedef struct input {
    const uint8_t *next, *end;
} input;

static size_t take(input *in, size_t bound)
{
    return in->next < in->end ? *in->next++ % bound : 0;
}

#define TAKE(in, array) ((array)[take(in, PLN_COUNT(array))])

static const char *const labels[] = {"x", "y", "grow", "a b", ""};
static const char *const params[] = {"2", "by=2;fast", "domtree", "all", "note=\"<\"", ">", ""};
static const char *const names[] = {"grow", "ssa",  "halve",   "lower",    "link",  "unroll",
                                    "note", "tidy", "enlarge", "function", "group", "repeat",
                                    "slot", "x",    "y",       "require",  "nil"};
static const char *const texts[] = {"default",
                                    "grow@x,note[dependent]",
                                    "repeat<2>(note@y)",
                                    "function()",
                                    "",
                                    "note[wraps-next],grow",
                                    "loop(unroll)",
                                    "link,note[if-changed=link]",
                                    "slot@y[optional]",
                                    "grow("};
static const pln_pass *const built_ins[] = {&pln_group,
                                            &pln_repeat,
                                            &pln_until_stable,
                                            &pln_require,
                                            &pln_invalidate,
                                            &pln_empty_slot,
                                            &pln_module.group,
                                            &pln_cgscc.group,
                                            &pln_function.group,
                                            &pln_loop.group,
                                            NULL};

static const pln_pass *take_pass(input *in)
{
    size_t i = take(in, HOST_PASSES + PLN_COUNT(built_ins));
    return i < HOST_PASSES ? &host_passes[i] : built_ins[i - HOST_PASSES];
}

static const char *take_ref(input *in, pln_builder *builder)
{
    static const char *const numbers[] = {"",   "",   "",  ",0",
                                          ",1", ",2", ",", ",99999999999999999999"};
    const char *name = TAKE(in, names);
    return pln_keep(builder, "%s%s", name, TAKE(in, numbers));
}

static pln_slot take_slot(input *in)
{
    pln_slot slot = {take_pass(in)};
    for (size_t count = take(in, 4); count > 0; count--) {
        size_t member = take(in, 10);
        if (member == 0)
            slot.label = TAKE(in, labels);
        else if (member == 1)
            slot.params = TAKE(in, params);
        else if (member == 2)
            slot.if_changed = TAKE(in, names);
        else if (member == 3)
            slot.gate = &host_gate;
        else if (member == 4)
            slot.off = "it starts off";
        slot.optional |= member == 5;
        slot.cleanup |= member == 6;
        slot.outside_cuts |= member == 7;
        slot.dependent |= member == 8;
        slot.unwrapped |= member == 9;
    }
    return slot;
}

static void add_note(pln_builder *builder, const pln_step *step, void *data)
{
    if (!data || pln_step_pass(step) == data)
        pln_add_text(builder, "note<added>");
}

static bool veto(const pln_step *step, void *data)
{
    return pln_step_pass(step) != data;
}

static void add_edit(input *in, pln_builder *builder)
{
    pln_edit edit = {sizeof edit, (pln_action)take(in, 5)};
    edit.ref = take_ref(in, builder);
    edit.optional = take(in, 2);
    if (edit.action != PLN_DISABLE && edit.action != PLN_ENABLE) {
        if (take(in, 3) == 0)
            edit.text = TAKE(in, texts);
        else
            edit.slot = take_slot(in);
    }
    pln_add_edit(builder, &edit);
}

static void call(input *in, pln_builder *builder)
{
    static const pln_wrapper wrappers[] = {{add_note, add_note}, {add_note}, {NULL, add_note}, {0}};
    size_t which = take(in, 16);
    if (which < 3) {
        pln_slot slot = take_slot(in);
        pln_add_slot_array(builder, &slot, 1, sizeof slot);
    } else if (which < 6) {
        add_edit(in, builder);
    } else if (which == 6) {
        pln_end_group(builder);
    } else if (which == 7) {
        pln_add_text(builder, TAKE(in, texts));
    } else if (which == 8) {
        pln_cut cut = (pln_cut)take(in, 4);
        pln_add_cut(builder, cut, take_ref(in, builder));
    } else if (which == 9) {
        pln_set_origin(builder, (pln_origin){(pln_author)take(in, 4), "origin"});
    } else if (which == 10) {
        pln_set_wrapper(builder, &TAKE(in, wrappers));
    } else if (which == 11) {
        pln_on_before_add(builder, veto, (void *)take_pass(in));
    } else if (which == 12) {
        pln_on_after_add(builder, add_note, (void *)&TAKE(in, host_passes));
    } else if (which == 13) {
        pln_extend_with_text(builder, host_point.name, TAKE(in, texts));
    } else if (which == 14) {
        pln_substitution(builder, &TAKE(in, host_passes));
        pln_mark_uncuttable(builder, take(in, 2), "it is in SSA form");
    } else if (take(in, 2)) {
        pln_replace_with_text(builder, TAKE(in, texts));
    } else {
        pln_set_unit(builder, take(in, 2) ? &pln_function : &pln_module);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    /* Some dozens of insertions already multiply to the step limit, which is slow to reach. */
    input in = {bytes, bytes + (size < 96 ? size : 96)};
    pln_builder *builder = pln_builder_new(host_registry());
    while (in.next < in.end)
        call(&in, builder);
    pln_error error = {PLN_OK};
    check_outcome(pln_build(builder, &error), &error, false);
    return 0;
}
