/* The builder: add slots, edit them, cut the list, and get a checked pipeline.

   A builder keeps its first error and then ignores all calls; so does a NULL builder. Check once,
   at pln_build. Labels, parameters, references and text are copied. */
#ifndef PASSLINE_BUILDER_H
#define PASSLINE_BUILDER_H

#include <passline/pass.h>

PLN_BEGIN_DECLS

PLN_API pln_builder *pln_builder_new(const pln_registry *registry);
/* Applies the edits, checks, cuts, and frees the builder whatever the result. NULL on failure. */
PLN_API pln_pipeline *pln_build(pln_builder *builder, pln_error *error);
/* Abandons a builder. */
PLN_API void pln_builder_free(pln_builder *builder);

PLN_API const pln_registry *pln_builder_registry(const pln_builder *builder);
PLN_API pln_status pln_builder_status(const pln_builder *builder);
/* Refuses the build, unless it has failed already. */
PLN_API void pln_fail(pln_builder *builder, pln_status status, const char *format, ...)
    PLN_PRINTF(3);

/* ---- Slots ---- */

typedef struct pln_slot {
    const pln_pass *pass;   /* NULL: an empty slot, which needs a label and a substitution */
    const char *label;      /* one more name that addresses the slot */
    const char *params;     /* text parameters */
    void *arg;              /* a pointer parameter; it stays its maker's */
    const pln_gate *gate;   /* run only when the gate is open */
    const char *if_changed; /* run only if the nearest earlier step of this name changed the unit */
    const char *off;        /* if set, the slot starts disabled, for this reason */
    bool optional, cleanup, outside_cuts; /* as in pln_pass, for this use alone */
    bool dependent; /* goes when the slot before it, not counting other dependents, goes */
    bool unwrapped; /* gets no wrappers */
} pln_slot;

PLN_API void pln_add(pln_builder *builder, const pln_pass *pass);
PLN_API void pln_add_slot_array(pln_builder *builder, const pln_slot *slots, size_t count,
                                size_t element_size);
/* `PLN_ADD(builder, &gvn, .label = "late-gvn", .params = "depth=2")` */
#define PLN_ADD(builder, ...)                                                                      \
    pln_add_slot_array(builder, &(const pln_slot){.pass = __VA_ARGS__}, 1, sizeof(pln_slot))
#define PLN_ADD_SLOTS(builder, array)                                                              \
    pln_add_slot_array(builder, array, PLN_COUNT(array), sizeof((array)[0]))

/* Adding a group's descriptor opens it: `PLN_ADD(builder, &pln_repeat, .params = "2")` or
   `pln_add(builder, &pln_function.group)`. This closes the innermost one. Unit groups that are
   left out are inferred. */
PLN_API void pln_end_group(pln_builder *builder);

/* The kind of unit that the whole pipeline runs on. By default it is the outermost kind. */
PLN_API void pln_set_unit(pln_builder *builder, const pln_kind *kind);
/* What the passes that follow run on if they name no kind and are in no unit group; NULL for the
   pipeline's own unit. Returns the previous kind. */
PLN_API const pln_kind *pln_set_default_unit(pln_builder *builder, const pln_kind *kind);
/* The properties that the input has. None by default. */
PLN_API void pln_assume(pln_builder *builder, pln_properties properties);

/* ---- Who is asking ---- */

/* Later authors' edits win. Only the first two may remove a required step. */
typedef enum pln_author { PLN_BY_DEFAULT, PLN_BY_TARGET, PLN_BY_PLUGIN, PLN_BY_USER } pln_author;

typedef struct pln_origin {
    pln_author author;
    const char *name; /* the hook, flag, plugin or extension point; may be NULL */
} pln_origin;

/* These apply to the slots, edits and callbacks that follow, and return the previous value. A new
   builder speaks for the user. The strings must outlive the pipeline: see pln_keep. */
PLN_API pln_origin pln_set_origin(pln_builder *builder, pln_origin origin);
PLN_API const char *pln_set_stage(pln_builder *builder, const char *stage);

/* ---- Edits ---- */

/* A `ref` is NAME or NAME,N, where NAME is a pass, its substitute, an alias or a label. An edit
   applies whether its slot is added before or after it, and must match something. */
PLN_API void pln_substitute(pln_builder *builder, const char *ref, const pln_pass *pass);
PLN_API void pln_disable(pln_builder *builder, const char *ref);
PLN_API void pln_enable(pln_builder *builder, const char *ref);
PLN_API void pln_insert_before(pln_builder *builder, const char *ref, const pln_pass *pass);
PLN_API void pln_insert_after(pln_builder *builder, const char *ref, const pln_pass *pass);

typedef enum pln_action {
    PLN_SUBSTITUTE,
    PLN_DISABLE,
    PLN_ENABLE,
    PLN_INSERT_BEFORE,
    PLN_INSERT_AFTER
} pln_action;

typedef struct pln_edit {
    size_t size;
    pln_action action;
    const char *ref;
    bool optional;    /* it may match nothing */
    const char *text; /* what to substitute or insert, as pipeline text, */
    pln_slot slot;    /* or as one slot */
} pln_edit;

PLN_API void pln_add_edit(pln_builder *builder, const pln_edit *edit);
/* `PLN_EDIT(builder, PLN_INSERT_AFTER, "gvn", .slot.pass = &dce, .optional = true)` */
#define PLN_EDIT(builder, edit_action, ...)                                                        \
    pln_add_edit(                                                                                  \
        builder,                                                                                   \
        &(const pln_edit){.size = sizeof(pln_edit), .action = (edit_action), .ref = __VA_ARGS__})

/* What a slot of `pass` would run, by the unnumbered edits so far: `pass`, its substitute, or NULL
   if it is disabled. */
PLN_API const pln_pass *pln_substitution(pln_builder *builder, const pln_pass *pass);
/* Whether those edits substitute or disable it. */
PLN_API bool pln_is_overridden(pln_builder *builder, const pln_pass *pass);

/* ---- Cuts ---- */

typedef enum pln_cut { PLN_START_AFTER, PLN_START_BEFORE, PLN_STOP_AFTER, PLN_STOP_BEFORE } pln_cut;

/* Here a bare name means instance 0, and N counts the edited list. */
PLN_API void pln_add_cut(pln_builder *builder, pln_cut cut, const char *ref);
/* The reference that was given for that cut, or NULL. */
PLN_API const char *pln_cut_ref(const pln_builder *builder, pln_cut cut);
/* "start-after" and so on. */
PLN_API const char *pln_cut_name(pln_cut cut);
/* A pipeline that is cut where one of these properties holds can be built and printed, but not
   run: see pln_pipeline_check_runnable. `reason` must last until pln_build. */
PLN_API void pln_mark_uncuttable(pln_builder *builder, pln_properties properties,
                                 const char *reason);

/* ---- Callbacks ---- */

/* pln_build calls these for each pass of the edited list, in order and before cutting it. `step`
   lasts for the call. They may not edit. */

/* Returns whether to keep the step. A veto counts as a disabling by whoever added the callback. */
typedef bool pln_before_add_fn(const pln_step *step, void *data);
/* What it adds is inserted after the step. */
typedef void pln_after_add_fn(pln_builder *builder, const pln_step *step, void *data);

PLN_API void pln_on_before_add(pln_builder *builder, pln_before_add_fn *callback, void *data);
PLN_API void pln_on_after_add(pln_builder *builder, pln_after_add_fn *callback, void *data);

/* The passes that these add are wrappers: they come and go with `step`, edits and order
   constraints do not see them, and they are no place for a cut. */
typedef struct pln_wrapper {
    pln_after_add_fn *before, *after; /* either may be NULL */
    void *data;
} pln_wrapper;

/* Wraps the slots that follow, and what is inserted at them; NULL stops. Returns the previous
   wrapper. It must last until pln_build. Text that spells out its own wrappers turns all others
   off, so that printed text is not wrapped twice. */
PLN_API const pln_wrapper *pln_set_wrapper(pln_builder *builder, const pln_wrapper *wrapper);

/* ---- For layers on top of the builder ---- */

/* Memory, not zeroed, and text that last as long as the pipeline. When out of memory the builder
   fails, and these return NULL and "". */
PLN_API void *pln_keep_memory(pln_builder *builder, size_t size);
PLN_API const char *pln_keep(pln_builder *builder, const char *format, ...) PLN_PRINTF(2);
/* `text` as a quoted parameter value. */
PLN_API const char *pln_keep_quoted(pln_builder *builder, const char *text);

/* Called when the build fails since an edit or a cut names a registered pass that has no slot. It
   may append the reason to the message. A builder has one such callback. */
typedef void pln_absent_fn(pln_builder *builder, const pln_pass *pass, pln_error *error);
PLN_API void pln_on_absent(pln_builder *builder, pln_absent_fn *callback);

/* Ties `data` to the address `key`, in the builder and later in its pipeline. */
PLN_API void pln_attach(pln_builder *builder, const void *key, void *data);
PLN_API void *pln_attached(const pln_builder *builder, const void *key);

PLN_END_DECLS

#endif
