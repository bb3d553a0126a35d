/* From the edited list to the pipeline: sets removed steps aside, and infers unit groups. */
#include "builder/builder.h"

typedef struct assembly {
    pln_builder *builder;
    pln_pipeline *pipeline;
    pln_step *edited;
    const pln_step *unplaced; /* a pass of no kind, where nobody has named the unit */
    bool inferred_at_top;
    size_t
        named_units; /* the host's own choice of unit, and the written unit groups that are open */
    size_t depth;
    struct {
        const pln_kind *unit; /* of its members */
        size_t node;
    } open[PLN_MAX_DEPTH + 1]; /* the pipeline itself, and then each group */
} assembly;

void pln_refuse_unit(pln_builder *builder, const pln_pass *pass, const pln_kind *own,
                     const pln_kind *outer)
{
    pln_fail(builder, PLN_ERROR_CHECK,
             "'%s' runs on each %s, so it cannot be in a group that runs on each %s", pass->name,
             own->group.name, outer->group.name);
}

static inline pln_step *assemble_append(assembly *a, pln_steps *steps, const pln_step *step)
{
    if (steps->count == steps->capacity &&
        !pln_reserve_steps(a->builder, steps, &a->pipeline->arena, steps->count * 2 + 4))
        return NULL;
    pln_step *placed = &steps->items[steps->count++];
    *placed = *step;
    placed->index = a->pipeline->count & 0xFFFFFU;
    return placed;
}

static void assemble_open(assembly *a, const pln_kind *unit)
{
    if (a->depth == PLN_MAX_DEPTH)
        pln_fail(a->builder, PLN_ERROR_LIMIT,
                 "groups, the inferred ones included, are nested deeper than the limit of %d",
                 PLN_MAX_DEPTH);
    if (pln_failed(a->builder))
        return;
    a->depth++;
    a->open[a->depth].unit = unit;
    a->open[a->depth].node = a->pipeline->nodes.count - 1;
}

static void assemble_close_to(assembly *a, size_t depth)
{
    pln_steps *nodes = &a->pipeline->nodes;
    for (; a->depth > depth; a->depth--) {
        size_t node = a->open[a->depth].node;
        nodes->items[node].span = (uint32_t)(nodes->count - node - 1);
    }
}

/* Opens the unit groups that lead down to `kind`, `count` of them. */
static void assemble_infer(assembly *a, const pln_kind *kind, int count, const pln_step *cause)
{
    if (count <= 0)
        return;
    a->inferred_at_top |= a->named_units == 0;
    assemble_infer(a, kind->group.unit, count - 1, cause);
    pln_step group = {&kind->group, cause->scope, &pln_no_detail, .marks = PLN_IS_INFERRED};
    if (assemble_append(a, &a->pipeline->nodes, &group))
        assemble_open(a, kind);
}

/* The innermost kind that holds both. NULL stands for what surrounds them. */
static const pln_kind *assemble_common_unit(const pln_kind *x, const pln_kind *y)
{
    for (int tries = 0; x && y && tries <= PLN_MAX_DEPTH; tries++, x = x->group.unit) {
        if (pln_kind_distance(x, y) >= 0)
            return x;
        if (pln_kind_distance(y, x) >= 0)
            return y;
    }
    return NULL;
}

/* What the step runs on. A plain group runs on what its members share, so that it does not split
   the unit group around it. */
static const pln_kind *assemble_unit_of(const pln_step *step)
{
    if (step->pass->unit || step->pass->shape == PLN_SHAPE_EACH)
        return step->pass->unit;
    const pln_kind *shared = NULL;
    for (const pln_step *member = step + 1; member < PLN_SIBLING(step);
         member = PLN_SIBLING(member)) {
        if (member->removal)
            continue;
        const pln_kind *unit = assemble_unit_of(member);
        shared = shared ? assemble_common_unit(shared, unit) : unit;
        if (!shared)
            break;
    }
    return shared ? shared : step->detail->unit;
}

/* Closes and opens inferred groups, which are those above `base`, until the step fits. */
static void assemble_make_room(assembly *a, const pln_step *step, size_t base)
{
    bool is_unit_group = step->pass->shape == PLN_SHAPE_EACH;
    const pln_kind *kind = is_unit_group ? pln_pass_kind(step->pass) : assemble_unit_of(step);
    bool at_top = a->named_units == 0 && a->open[base].unit == a->open[0].unit;
    if (!kind && at_top && !pln_is_group(step) && step->pass != &pln_invalidate)
        a->unplaced = step;
    for (; kind; assemble_close_to(a, a->depth - 1)) {
        int distance = pln_kind_distance(a->open[a->depth].unit, kind);
        if (is_unit_group && distance > 0) {
            assemble_infer(a, kind->group.unit, distance - 1, step);
            return;
        }
        if (distance >= 0 && (!is_unit_group || a->depth == base)) {
            assemble_infer(a, kind, distance, step);
            return;
        }
        if (a->depth == base)
            break;
    }
    assemble_close_to(a, base);
    const pln_kind *own = step->detail->analysis ? kind : pln_pass_kind(step->pass);
    if (own)
        pln_refuse_unit(a->builder, step->pass, own, a->open[base].unit);
}

/* Points a gated step at its source, whose `span` by now holds its place among the nodes. */
static void assemble_link_source(assembly *a, pln_step *placed)
{
    const pln_step *source = &a->edited[placed->detail->source - 1];
    pln_detail *detail = pln_own_detail(a->builder, placed);
    if (!detail)
        return;
    /* A source before the start may have changed the unit, so then the step runs. */
    detail->source = source->removal ? 0 : a->pipeline->nodes.count - 1 - source->span;
    detail->if_changed = source->removal ? NULL : detail->if_changed;
}

/* Most steps are a pass on the same unit as the one before. Places a run of those. */
static pln_step *assemble_plain_passes(assembly *a, pln_step *step, const pln_step *end)
{
    pln_pipeline *pipeline = a->pipeline;
    const pln_kind *unit = a->open[a->depth].unit;
    pln_steps nodes = pipeline->nodes;
    size_t count = pipeline->count;
    for (; step < end && nodes.count < nodes.capacity; step++) {
        if (step->removal || step->pass->unit != unit || pln_is_group(step) || step->detail->source)
            break;
        nodes.items[nodes.count] = (pln_step){step->pass, step->scope, step->detail,
                                              .marks = step->marks, .index = count & 0xFFFFFU};
        pipeline->list[count++] = step->span = (uint32_t)nodes.count++;
    }
    pipeline->nodes.count = nodes.count;
    pipeline->count = count;
    return step;
}

static void assemble_steps(assembly *a, pln_step *step, const pln_step *end)
{
    pln_pipeline *pipeline = a->pipeline;
    size_t base = a->depth;
    for (; (step = assemble_plain_passes(a, step, end)) < end; step++) {
        if (step->removal) {
            pln_step *removed = assemble_append(a, &pipeline->removed, step);
            if (!removed)
                return;
            removed->span = 0;
            continue;
        }
        bool is_group = pln_is_group(step);
        assemble_make_room(a, step, base);
        size_t node = pipeline->nodes.count;
        pln_step *placed =
            pln_failed(a->builder) ? NULL : assemble_append(a, &pipeline->nodes, step);
        if (!placed)
            return;
        if (step->detail->source)
            assemble_link_source(a, placed);
        uint32_t span = step->span;
        step->span = (uint32_t)node;
        if (!is_group) {
            pipeline->list[pipeline->count++] = (uint32_t)node;
            continue;
        }
        size_t depth = a->depth;
        const pln_kind *own = pln_pass_kind(step->pass);
        assemble_open(a, own ? own : a->open[depth].unit);
        a->named_units += own != NULL;
        assemble_steps(a, step + 1, step + 1 + span);
        a->named_units -= own != NULL;
        assemble_close_to(a, depth);
        step += span;
    }
    assemble_close_to(a, base);
}

static const pln_kind *assemble_outermost_unit(const pln_steps *edited)
{
    const pln_kind *kind = NULL;
    for (size_t i = 0; i < edited->count && !kind; i++) {
        kind = pln_pass_kind(edited->items[i].pass);
        kind = kind ? kind : edited->items[i].detail->unit;
    }
    for (int depth = 0; kind && kind->group.unit && depth < PLN_MAX_DEPTH; depth++)
        kind = kind->group.unit;
    return kind;
}

void pln_assemble(pln_builder *builder, pln_steps *edited)
{
    pln_pipeline *pipeline = builder->pipeline;
    assembly a;
    a.builder = builder;
    a.pipeline = pipeline;
    a.edited = edited->items;
    a.unplaced = NULL;
    a.inferred_at_top = false;
    a.named_units = pipeline->unit != NULL;
    a.depth = 0;
    a.open[0].unit = pipeline->top =
        pipeline->unit ? pipeline->unit : assemble_outermost_unit(edited);
    pipeline->list = pln_keep_memory(builder, edited->count * sizeof *pipeline->list);
    /* The margin is for inferred groups. */
    if (pipeline->list && pln_reserve_steps(builder, &pipeline->nodes, &pipeline->arena,
                                            edited->count + edited->count / 16 + 8))
        assemble_steps(&a, edited->items, edited->items + edited->count);
    /* It would get the outermost unit, though its author may well expect that of its neighbours. */
    if (a.unplaced && a.inferred_at_top)
        pln_fail(builder, PLN_ERROR_CHECK,
                 "'%s' names no kind of unit, and the passes around it do: give it a `unit`, or "
                 "write out the groups",
                 a.unplaced->pass->name);
}
