#include "trust/model.h"

static const pln_param id_param[] = {{"id", PLN_PARAM_NUMBER}, {0}};

const pln_pass model_passes[PASSES] = {
    {"a", .params = id_param, .optional = true},
    {"b", .params = id_param, .optional = true},
    {"c", .params = id_param, .optional = true},
    {"ab", .params = id_param, .optional = true},
    {"abc", .params = id_param, .optional = true},
    {"needed", .params = id_param},
    {"vital", .params = id_param},
    {"tidy", .params = id_param, .optional = true, .cleanup = true},
};

typedef struct model {
    const model_case *input;
    model_result *result;
    int seen[NAMES]; /* how many slots have each name so far */
    bool matched[MAX_EDITS], expanding[MAX_EDITS];
} model;

/* A slot once substitutions and disablings have had their say. */
typedef struct settled {
    const model_slot *slot, *filling;
    int number[NAMES]; /* its instance under each of its names, or NONE */
    bool gone, user_removed;
} settled;

static void give_name(model *m, settled *s, int name)
{
    if (name != NONE && s->number[name] == NONE)
        s->number[name] = m->seen[name]++;
}

static bool matches(model *m, int edit, const settled *s)
{
    model_ref ref = m->input->edits[edit].ref;
    int number = s->number[ref.name];
    bool match = number != NONE && (ref.number == NONE || ref.number == number);
    m->matched[edit] |= match;
    return match;
}

static bool is_optional(const settled *s)
{
    return s->slot->optional || s->filling->optional || model_passes[s->slot->pass].optional ||
           model_passes[s->filling->pass].optional;
}

/* An author's last substitution holds, and so does their last disabling or enabling. A substitution
   undoes an earlier disabling, unless that names the substitute. It turns an off slot on, unless it
   is the target's. */
static void apply_author(model *m, settled *s, pln_author author)
{
    const model_edit *edits = m->input->edits;
    const settled before = *s;
    int substitution = NONE;
    for (int i = 0; i < m->input->edit_count; i++)
        if (edits[i].author == author && edits[i].action == PLN_SUBSTITUTE && matches(m, i, s))
            substitution = i;
    if (substitution != NONE) {
        s->filling = &edits[substitution].slot;
        s->gone = s->gone && author == PLN_BY_TARGET;
        give_name(m, s, s->filling->pass);
    }
    int toggle = NONE;
    for (int i = 0; i < m->input->edit_count; i++) {
        bool toggles = edits[i].action == PLN_DISABLE || edits[i].action == PLN_ENABLE;
        if (!toggles || !matches(m, i, s) || edits[i].author != author)
            continue;
        if (i > substitution || before.number[edits[i].ref.name] == NONE)
            toggle = i;
        else if (edits[i].action == PLN_ENABLE)
            s->gone = false;
    }
    if (toggle != NONE)
        s->gone = edits[toggle].action == PLN_DISABLE;
}

static settled settle(model *m, const model_slot *slot)
{
    settled s = {.slot = slot, .filling = slot, .gone = slot->off};
    for (int name = 0; name < NAMES; name++)
        s.number[name] = NONE;
    give_name(m, &s, slot->pass);
    give_name(m, &s, slot->label);
    apply_author(m, &s, PLN_BY_TARGET);
    bool target_kept_it = !s.gone;
    apply_author(m, &s, PLN_BY_USER);
    s.user_removed = s.gone && target_kept_it;
    return s;
}

static void expand(model *m, const settled *s, bool wrapped, bool group_gone);

static void insert(model *m, const settled *anchor, pln_action side, bool wrapped, bool group_gone)
{
    for (int i = 0; i < m->input->edit_count && m->result->status == PLN_OK; i++) {
        if (m->input->edits[i].action != side || !matches(m, i, anchor))
            continue;
        if (m->expanding[i]) {
            m->result->status = PLN_ERROR_EDIT;
            return;
        }
        m->expanding[i] = true;
        settled inserted = settle(m, &m->input->edits[i].slot);
        expand(m, &inserted, wrapped, group_gone);
        m->expanding[i] = false;
    }
}

static void expand_list(model *m, const settled *list, int count, bool group_gone)
{
    for (int i = 0; i < count; i += 1 + list[i].slot->members)
        expand(m, &list[i], list[i].slot->wrapped, group_gone);
}

static void expand(model *m, const settled *s, bool wrapped, bool group_gone)
{
    model_result *result = m->result;
    model_step unlisted, *step = &unlisted;
    int before = result->count;
    insert(m, s, PLN_INSERT_BEFORE, wrapped, group_gone);
    if (s->slot->pass == NONE) {
        expand_list(m, s + 1, s->slot->members, group_gone || s->gone);
    } else if (s->user_removed && !group_gone && !is_optional(s)) {
        result->status = PLN_ERROR_EDIT;
    } else if (!s->gone && !group_gone) {
        bool cleanup =
            model_passes[s->slot->pass].cleanup || model_passes[s->filling->pass].cleanup;
        step = &result->steps[result->count++];
        *step = (model_step){.pass = s->filling->pass,
                             .id = s->filling->id,
                             .optional = is_optional(s),
                             .outside_cuts = s->slot->outside_cuts || cleanup,
                             .wrapped = wrapped && !s->slot->unwrapped};
        step->answers_to[s->slot->pass] = step->answers_to[step->pass] = true;
        if (s->slot->label != NONE)
            step->answers_to[s->slot->label] = true;
    }
    insert(m, s, PLN_INSERT_AFTER, wrapped, group_gone);
    step->before = before;
    step->after = result->count;
}

static void edit(model *m)
{
    const model_case *input = m->input;
    settled list[MAX_SLOTS];
    bool served_is_gone = false;
    for (int i = 0; i < input->slot_count; i++) {
        list[i] = settle(m, &input->slots[i]);
        if (!input->slots[i].dependent) {
            served_is_gone = list[i].gone;
        } else if (served_is_gone) {
            list[i].gone = true;
            list[i].user_removed = false;
        }
    }
    expand_list(m, list, input->slot_count, false);
    for (int i = 0; i < input->edit_count; i++)
        if (!m->matched[i] && !input->edits[i].optional)
            m->result->status = PLN_ERROR_EDIT;
}

/* The gap that a cut names, or NONE. */
static int find_gap(const model_result *result, pln_cut cut, model_ref ref)
{
    int to_skip = ref.number == NONE ? 0 : ref.number;
    for (int i = 0; i < result->count; i++) {
        const model_step *step = &result->steps[i];
        if (!step->answers_to[ref.name] || to_skip-- > 0)
            continue;
        if (step->outside_cuts)
            return NONE;
        return cut == PLN_START_AFTER || cut == PLN_STOP_AFTER ? step->after : step->before;
    }
    return NONE;
}

static void cut(const model_case *input, model_result *result)
{
    int gaps[2] = {0, result->count}, given[2] = {0, 0};
    for (pln_cut c = PLN_START_AFTER; c <= PLN_STOP_BEFORE; c++) {
        if (input->cuts[c].name == NONE)
            continue;
        int side = c >= PLN_STOP_AFTER;
        gaps[side] = find_gap(result, c, input->cuts[c]);
        given[side]++;
    }
    bool refused = gaps[0] == NONE || gaps[1] == NONE || given[0] > 1 || given[1] > 1;
    /* The start is later than the stop if a step that can be cut lies between them. */
    for (int i = gaps[1]; i < gaps[0] && !refused; i++)
        refused = !result->steps[i].outside_cuts;
    if (refused) {
        result->status = PLN_ERROR_CUT;
        return;
    }
    int kept = 0;
    for (int i = 0; i < result->count; i++)
        if ((i >= gaps[0] && i < gaps[1]) || result->steps[i].outside_cuts)
            result->steps[kept++] = result->steps[i];
    result->count = kept;
}

void model_build(const model_case *input, model_result *result)
{
    model m = {input, result};
    result->status = PLN_OK;
    result->count = 0;
    edit(&m);
    if (result->status == PLN_OK)
        cut(input, result);
}
