/* The builder's insides. pln_build takes the slots through these stages, a file each:
   expand (edits, callbacks, wrappers), check, cut, and assemble (unit groups). */
#ifndef PLN_BUILDER_BUILDER_H
#define PLN_BUILDER_BUILDER_H

#include "pipeline/step.h"
#include "registry/registry.h"

/* Slots that are being added: the pipeline's own, or a fragment for an edit or a callback. */
typedef struct pln_draft {
    pln_steps slots;                   /* the newest chunk; chunks never move */
    const struct pln_chunk *full;      /* the older ones */
    size_t earlier;                    /* how many slots those hold */
    const struct pln_open_group *open; /* the innermost */
    const pln_kind *unit;              /* what the slots must fit into, if that is known yet */
    const pln_kind *default_unit;      /* for passes that name none */
} pln_draft;

/* One edit. */
typedef struct pln_rule {
    pln_action action;
    pln_origin origin;
    const char *ref;
    bool optional;
    size_t serial;
    pln_steps content; /* what it substitutes or inserts */
    struct pln_anchor *anchor;
    const char *name;               /* of `ref` */
    struct pln_rule *newer;         /* among all rules */
    struct pln_rule *next_inserted; /* at the same side of the same anchor */
    struct pln_rule *inside;        /* while it is being expanded: the rule that led here */
    bool expanding;
} pln_rule;

typedef struct pln_cut_request {
    pln_cut cut;
    bool after;
    const char *text;     /* NULL if there is no such cut */
    const char *spelling; /* "stop-after=TEXT" */
    const char *name;
    size_t instance;
    pln_origin origin;
    size_t seen; /* steps of that name so far */
    bool found;
    size_t gap;              /* the first step after the cut, in the edited list */
    const pln_removal *gone; /* what took a step of that name */
} pln_cut_request;

typedef struct pln_watcher {
    pln_before_add_fn *before;
    pln_after_add_fn *after;
    void *data;
    pln_origin origin;
    struct pln_watcher *newer;
} pln_watcher;

enum { PLN_START, PLN_STOP };

struct pln_builder {
    pln_draft draft;
    const pln_scope *kept_scope; /* a lasting copy of `scope`, made on demand */
    pln_scope scope;
    pln_pipeline *pipeline; /* under construction; its arena holds all that outlives the build */
    const pln_registry *registry;
    pln_arena scratch; /* holds the rest, this struct too */

    pln_table anchors;         /* by name */
    uint64_t anchor_filter[4]; /* see pln_may_be_edited */
    pln_rule *rules, *last_rule;
    bool has_insertions;
    pln_cut_request cuts[2];
    pln_watcher *watchers;
    pln_absent_fn *on_absent;
    pln_table sources; /* by name: the latest step of the edited list, for if_changed */
    struct pln_extension *extensions, *last_extension;

    pln_properties assumed, uncuttable;
    const char *uncuttable_reason;

    const char *replacement;
    bool replacement_is_path;
    pln_origin replaced_by;
    bool any_name;
    pln_table any_names;
    size_t nesting, expansions; /* of presets and extension points: open now, and in all */

    bool needs_expanding; /* some slot may not come out as it went in */
    bool has_change_gates, has_written_wrappers;
    bool ran_setups, expanding;
    pln_error error; /* last, since only its status is cleared */
};

static inline bool pln_failed(const pln_builder *builder)
{
    return !builder || builder->error.status != PLN_OK;
}

/* Passes `memory` on, and fails the builder if it is NULL. */
void *pln_or_fail(pln_builder *builder, void *memory);
void *pln_scratch_memory(pln_builder *builder, size_t size);
/* Whether the builder is sound, and the text is there and within the limit; if not, it fails. */
bool pln_check_text(pln_builder *builder, const char *text);
/* Checks the text, and copies it. NULL on failure. */
char *pln_scratch_copy(pln_builder *builder, const char *text);
/* Counts one more level of presets and extension points, unless that fails the builder. */
bool pln_enter_nesting(pln_builder *builder, const char *name);
/* NULL for NULL. */
const char *pln_keep_copy(pln_builder *builder, const char *text);
/* Keeps what a sink has written to its pln_buffer, and frees that. "" on failure. */
const char *pln_keep_written(pln_builder *builder, const pln_sink *sink);
/* Puts the name of whoever asked, if there is one, before the builder's message. */
void pln_blame(pln_builder *builder, pln_origin origin);
/* Whether the builder may still be configured; if not, it fails. */
bool pln_is_open(pln_builder *builder);

/* ---- slots.c ---- */

/* Makes room for `count` steps in all. Returns whether it did. */
bool pln_reserve_steps(pln_builder *builder, pln_steps *steps, pln_arena *arena, size_t count);
/* How many of `wanted` more steps a list of `count` may take. If none, the builder fails. */
size_t pln_room_for_steps(pln_builder *builder, size_t count, size_t wanted);

/* `marks` are those that pln_slot has no member for. */
void pln_add_marked(pln_builder *builder, const pln_slot *slot, unsigned marks);
size_t pln_open_depth(const pln_builder *builder);
/* Gives the step a detail of its own, to change. NULL on failure. */
pln_detail *pln_own_detail(pln_builder *builder, pln_step *step);
/* Has a step that names no kind of unit run on `unit`. */
void pln_default_unit(pln_builder *builder, pln_step *step, const pln_kind *unit);
/* Slots that are added between these two calls are returned, not added to the pipeline. */
pln_draft pln_begin_fragment(pln_builder *builder);
pln_steps pln_end_fragment(pln_builder *builder, pln_draft outer);
/* The slots so far, in one array; none on failure. */
pln_steps pln_finish_draft(pln_builder *builder);

/* ---- edits.c ---- */

/* A slot has a name, a label, and those of a substitute by each author; each with and without
   an instance number. */
enum { PLN_MAX_ANCHORS = 2 * 2 * (PLN_BY_USER + 2) };

typedef struct pln_verdict {
    const pln_rule *substitution;
    const pln_rule *disabling;
    bool off;            /* it starts disabled, and nobody turned it on */
    bool target_removed; /* an author who may remove anything left it disabled */
    size_t inserted_count[2];
    pln_rule *inserted[2][PLN_MAX_ANCHORS]; /* lists, before and after */
} pln_verdict;

typedef enum pln_numbering {
    PLN_NUMBER_ORIGINAL,
    PLN_NUMBER_INSERTED, /* they come after all original slots, and so shift none */
    PLN_NUMBER_NONE      /* a query: counts nothing, and sees no numbered edit */
} pln_numbering;

static inline unsigned pln_filter_bit(const char *name)
{
    return name[0] ? ((unsigned char)name[0] * 31U + (unsigned char)name[1]) & 255 : 0;
}

/* False for most names that no edit has, at the cost of reading two bytes. */
static inline bool pln_may_be_edited(const pln_builder *builder, const char *name)
{
    unsigned bit = pln_filter_bit(name);
    return builder->anchor_filter[bit / 64] >> (bit % 64) & 1;
}

void pln_judge(pln_builder *builder, const pln_step *slot, pln_numbering numbering,
               pln_verdict *verdict);
void pln_check_edits_matched(pln_builder *builder, const pln_steps *edited);
const char *pln_action_verb(pln_action action);

/* ---- absence.c ---- */

/* Lasts as long as the pipeline. */
const pln_removal *pln_new_removal(pln_builder *builder, pln_fate fate, pln_origin by,
                                   const char *cause);
/* Removes a group that has members, but none left. */
void pln_drop_if_emptied(pln_step *group);
/* Ends the builder's message with why `name` has only `count` instances. */
void pln_append_absence(pln_builder *builder, const pln_steps *edited, const char *name,
                        size_t count);
/* Appends "disabled by -flag" and the like. */
void pln_append_removal(pln_error *error, const pln_removal *removal);

/* ---- fate.c ---- */

/* Substitutes and removes a copy of a slot, whose members are still at `members`. `gone` is what
   removes it if no edit does. */
void pln_apply_verdict(pln_builder *builder, pln_step *step, const pln_step *members,
                       const pln_verdict *verdict, const pln_removal *gone);
void pln_ask_vetoes(pln_builder *builder, pln_step *step);
/* The removal of whatever goes because `lost` did. */
const pln_removal *pln_orphan_of(pln_builder *builder, const pln_step *lost);
void pln_orphan_written_wrappers(pln_builder *builder, pln_steps *steps);

/* ---- sources.c ---- */

/* Notes that the names of a step of the edited list now mean that step. */
void pln_note_source(pln_builder *builder, const pln_steps *edited, size_t index);
/* Ties a step that has `if_changed` to the step of that name. */
void pln_find_source(pln_builder *builder, const pln_steps *edited, pln_step *step);

/* ---- assemble.c ---- */

void pln_refuse_unit(pln_builder *builder, const pln_pass *pass, const pln_kind *own,
                     const pln_kind *outer);

/* ---- The stages ---- */

void pln_use_replacement(pln_builder *builder);
void pln_forget_firings(pln_builder *builder);
void pln_check_extensions_fired(pln_builder *builder);
pln_steps pln_expand(pln_builder *builder, pln_steps slots);
void pln_check(pln_builder *builder, const pln_steps *edited);
/* Counts a step of the edited list, and returns a bit for each cut that is at it. */
unsigned pln_cuts_at(pln_builder *builder, const pln_step *step);
void pln_apply_cuts(pln_builder *builder, pln_steps *edited);
void pln_assemble(pln_builder *builder, pln_steps *edited);

#endif
