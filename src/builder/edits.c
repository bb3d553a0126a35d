/* Recording edits, and finding those that bear on a slot. */
#include "builder/builder.h"

#include <string.h>

enum { EDIT_AUTHORS = PLN_BY_USER + 1 };

/* The edits at NAME, or at NAME,N. Of each author's, only the last can hold. */
typedef struct pln_anchor {
    pln_hashed hashed;
    const pln_rule *substitution[EDIT_AUTHORS], *toggle[EDIT_AUTHORS];
    pln_rule *first_inserted[2], *last_inserted[2];
    const struct pln_anchor *bare; /* NAME, for both */
    pln_table numbered;
    size_t next_instance[2]; /* by pln_numbering */
    unsigned reach; /* the first author who can substitute by it, as a bit; 0 if unmatched */
} pln_anchor;

const char *pln_action_verb(pln_action action)
{
    static const char *const verbs[] = {"substitute", "disable", "enable", "insert before",
                                        "insert after"};
    return verbs[action];
}

static pln_anchor *edit_intern(pln_builder *builder, pln_table *table, const void *key, size_t size)
{
    return pln_or_fail(builder,
                       pln_table_intern(table, &builder->scratch, key, size, sizeof(pln_anchor)));
}

static pln_anchor *edit_anchor(pln_builder *builder, const char *text)
{
    pln_ref ref;
    if (pln_read_ref(builder->any_name ? NULL : builder->registry, text, &ref, &builder->error))
        return NULL;
    unsigned bit = pln_filter_bit(ref.name);
    builder->anchor_filter[bit / 64] |= (uint64_t)1 << (bit % 64);
    pln_anchor *bare = edit_intern(builder, &builder->anchors, ref.name, strlen(ref.name));
    pln_anchor *anchor = bare;
    if (bare && ref.numbered)
        anchor = edit_intern(builder, &bare->numbered, &ref.instance, sizeof ref.instance);
    if (anchor)
        anchor->bare = bare->bare = bare;
    return anchor;
}

static void edit_read_content(pln_builder *builder, const pln_edit *edit, pln_rule *rule)
{
    bool had_written_wrappers = builder->has_written_wrappers; /* an edit turns none off */
    pln_draft outer = pln_begin_fragment(builder);
    if (edit->text)
        pln_add_text(builder, edit->text);
    else
        pln_add_marked(builder, &edit->slot, 0);
    rule->content = pln_end_fragment(builder, outer);
    builder->has_written_wrappers = had_written_wrappers;
    pln_step *first = rule->content.items;
    if (rule->action == PLN_SUBSTITUTE) {
        if (rule->content.count != 1 || pln_is_group(first))
            pln_fail(builder, PLN_ERROR_EDIT, "the substitute for '%s' must be one pass",
                     rule->ref);
        return;
    }
    if (rule->content.count == 0)
        pln_fail(builder, PLN_ERROR_EDIT, "there is nothing to %s '%s'",
                 pln_action_verb(rule->action), rule->ref);
    for (size_t i = 0; i < rule->content.count; i++) {
        pln_detail *detail = pln_own_detail(builder, &first[i]);
        if (detail)
            detail->anchor = rule->ref;
    }
}

static void edit_file_rule(pln_builder *builder, pln_rule *rule)
{
    pln_anchor *anchor = rule->anchor;
    if (rule->action == PLN_SUBSTITUTE) {
        anchor->substitution[rule->origin.author] = rule;
    } else if (rule->action == PLN_DISABLE || rule->action == PLN_ENABLE) {
        anchor->toggle[rule->origin.author] = rule;
    } else {
        bool after = rule->action == PLN_INSERT_AFTER;
        pln_rule *last = anchor->last_inserted[after];
        *(last ? &last->next_inserted : &anchor->first_inserted[after]) = rule;
        anchor->last_inserted[after] = rule;
        builder->has_insertions = true;
    }
    rule->serial = builder->last_rule ? builder->last_rule->serial + 1 : 0;
    *(builder->last_rule ? &builder->last_rule->newer : &builder->rules) = rule;
    builder->last_rule = rule;
    builder->needs_expanding = true;
}

void pln_add_edit(pln_builder *builder, const pln_edit *given)
{
    if (!pln_is_open(builder))
        return;
    pln_edit edit;
    pln_copy_sized(&edit, sizeof edit, given);
    pln_origin origin = builder->scope.origin;
    if ((unsigned)edit.action > PLN_INSERT_AFTER || (unsigned)origin.author > PLN_BY_USER)
        pln_fail(builder, PLN_ERROR_USAGE, "an edit has no valid action or author");
    pln_anchor *anchor = pln_failed(builder) ? NULL : edit_anchor(builder, edit.ref);
    pln_rule *rule = anchor ? pln_scratch_memory(builder, sizeof *rule) : NULL;
    if (rule) {
        *rule = (pln_rule){edit.action, origin, pln_keep_copy(builder, edit.ref), edit.optional,
                           .anchor = anchor};
        rule->name = pln_table_key(anchor->bare);
        if (rule->ref && edit.action != PLN_DISABLE && edit.action != PLN_ENABLE)
            edit_read_content(builder, &edit, rule);
    }
    if (rule && !pln_failed(builder))
        edit_file_rule(builder, rule);
    else
        pln_blame(builder, origin);
}

static void edit_with_pass(pln_builder *builder, pln_action action, const char *ref,
                           const pln_pass *pass)
{
    PLN_EDIT(builder, action, ref, .slot.pass = pass);
}

void pln_substitute(pln_builder *builder, const char *ref, const pln_pass *pass)
{
    edit_with_pass(builder, PLN_SUBSTITUTE, ref, pass);
}

void pln_disable(pln_builder *builder, const char *ref)
{
    edit_with_pass(builder, PLN_DISABLE, ref, NULL);
}

void pln_enable(pln_builder *builder, const char *ref)
{
    edit_with_pass(builder, PLN_ENABLE, ref, NULL);
}

void pln_insert_before(pln_builder *builder, const char *ref, const pln_pass *pass)
{
    edit_with_pass(builder, PLN_INSERT_BEFORE, ref, pass);
}

void pln_insert_after(pln_builder *builder, const char *ref, const pln_pass *pass)
{
    edit_with_pass(builder, PLN_INSERT_AFTER, ref, pass);
}

/* The anchors that address one slot, so far. */
typedef struct edit_matches {
    pln_builder *builder;
    pln_numbering numbering;
    size_t count;
    pln_anchor *anchors[PLN_MAX_ANCHORS];
} edit_matches;

static void edit_match_name(edit_matches *matches, const char *name, unsigned first_author)
{
    const pln_builder *builder = matches->builder;
    if (!name || !pln_may_be_edited(builder, name))
        return;
    pln_anchor *bare = pln_table_find(&builder->anchors, name, strlen(name));
    for (size_t i = 0; i < matches->count; i++)
        if (matches->anchors[i] == bare)
            return;
    if (!bare)
        return;
    matches->anchors[matches->count++] = bare;
    if (matches->numbering == PLN_NUMBER_NONE)
        return;
    bare->reach |= 1U << first_author;
    size_t instance = bare->next_instance[matches->numbering]++;
    pln_anchor *numbered = pln_table_find(&bare->numbered, &instance, sizeof instance);
    if (numbered) {
        matches->anchors[matches->count++] = numbered;
        numbered->reach |= 1U << first_author;
    }
}

static void edit_match_step(edit_matches *matches, const pln_step *step, unsigned first_author)
{
    edit_match_name(matches, step->pass->name, first_author);
    edit_match_name(matches, step->detail->label, first_author);
}

static const pln_rule *edit_later(const pln_rule *a, const pln_rule *b)
{
    return !a || (b && b->serial > a->serial) ? b : a;
}

static void edit_apply_author(edit_matches *matches, unsigned author, pln_verdict *verdict)
{
    const pln_rule *substitution = NULL;
    const pln_rule *toggle = NULL;
    size_t i = 0;
    for (; i < matches->count; i++) {
        substitution = edit_later(substitution, matches->anchors[i]->substitution[author]);
        toggle = edit_later(toggle, matches->anchors[i]->toggle[author]);
    }
    /* The target's substitution is a standing choice of pass, and turns nothing on. */
    if ((toggle && toggle->action == PLN_ENABLE) || (substitution && author > PLN_BY_TARGET))
        verdict->off = false;
    toggle = edit_later(toggle, substitution);
    if (substitution) {
        verdict->substitution = substitution;
        /* The substitute's name addresses the slot too, but only a later author's substitution:
           there are no chains. */
        edit_match_step(matches, substitution->content.items, author + 1);
        for (; i < matches->count; i++) {
            const pln_rule *by_new_name = matches->anchors[i]->toggle[author];
            toggle = toggle == substitution && by_new_name ? by_new_name
                                                           : edit_later(toggle, by_new_name);
        }
    }
    if (toggle)
        verdict->disabling = toggle->action == PLN_DISABLE ? toggle : NULL;
    if (toggle && toggle->action == PLN_ENABLE)
        verdict->off = false;
}

void pln_judge(pln_builder *builder, const pln_step *slot, pln_numbering numbering,
               pln_verdict *verdict)
{
    edit_matches matches;
    matches.builder = builder;
    matches.numbering = numbering;
    matches.count = 0;
    verdict->substitution = verdict->disabling = NULL;
    verdict->off = slot->removal != NULL;
    verdict->inserted_count[0] = verdict->inserted_count[1] = 0;
    if (slot->marks & PLN_IS_WRAPPER)
        return;
    edit_match_step(&matches, slot, 0);
    for (unsigned author = 0; author < EDIT_AUTHORS && matches.count > 0; author++) {
        if (author == PLN_BY_PLUGIN)
            verdict->target_removed = verdict->disabling || verdict->off;
        edit_apply_author(&matches, author, verdict);
    }
    for (size_t i = 0; i < matches.count; i++)
        for (size_t side = 0; side < 2; side++)
            if (matches.anchors[i]->first_inserted[side])
                verdict->inserted[side][verdict->inserted_count[side]++] =
                    matches.anchors[i]->first_inserted[side];
}

static const pln_pass *edit_query(pln_builder *builder, const pln_pass *pass, bool *overridden)
{
    *overridden = false;
    if (pln_failed(builder) || !pln_may_be_edited(builder, pass->name))
        return pass;
    pln_verdict verdict;
    pln_judge(builder, &(const pln_step){pass, .detail = &pln_no_detail}, PLN_NUMBER_NONE,
              &verdict);
    *overridden = verdict.disabling || verdict.substitution;
    if (verdict.disabling)
        return NULL;
    return verdict.substitution ? verdict.substitution->content.items->pass : pass;
}

const pln_pass *pln_substitution(pln_builder *builder, const pln_pass *pass)
{
    bool overridden;
    return edit_query(builder, pass, &overridden);
}

bool pln_is_overridden(pln_builder *builder, const pln_pass *pass)
{
    bool overridden;
    edit_query(builder, pass, &overridden);
    return overridden;
}

void pln_check_edits_matched(pln_builder *builder, const pln_steps *edited)
{
    for (const pln_rule *rule = builder->rules; rule && !pln_failed(builder); rule = rule->newer) {
        const pln_anchor *anchor = rule->anchor;
        unsigned reach = rule->action == PLN_SUBSTITUTE ? (2U << rule->origin.author) - 1 : ~0U;
        /* Only the user knew that the pipeline would be replaced. */
        bool excused =
            rule->optional || (pln_is_replaced(builder) && rule->origin.author != PLN_BY_USER);
        if (excused || (anchor->reach & reach))
            continue;
        pln_fail(builder, PLN_ERROR_EDIT, "cannot %s '%s': ", pln_action_verb(rule->action),
                 rule->ref);
        const size_t *next = anchor->bare->next_instance;
        if (anchor->reach)
            pln_error_append(&builder->error,
                             "it is only there as a substitute, and substitutions do not chain");
        else
            pln_append_absence(builder, edited, rule->name, next[0] > next[1] ? next[0] : next[1]);
        pln_blame(builder, rule->origin);
    }
}
