/* Pipelines, written out for people and for programs. */
#ifndef PASSLINE_PRINT_H
#define PASSLINE_PRINT_H

#include <passline/pipeline.h>

PLN_BEGIN_DECLS

typedef enum pln_format {
    PLN_FORMAT_TREE,       /* by stage and group, with parameters */
    PLN_FORMAT_LIST,       /* a pass name a line */
    PLN_FORMAT_TEXT,       /* pipeline text, on one line */
    PLN_FORMAT_JSON,       /* every step and every removed step, with its history */
    PLN_FORMAT_PRETTY,     /* pipeline text, indented */
    PLN_FORMAT_COLOUR_TREE /* the tree, for a terminal */
} pln_format;

/* Output ends in a newline. Text cannot hold a pointer parameter or an unnamed gate: that is an
   error, and nothing is written. */
PLN_API pln_status pln_print(const pln_pipeline *pipeline, pln_format format, pln_sink *sink,
                             pln_error *error);

/* One step as text spells it, without its members: `name<params>@label[marks]`. */
PLN_API void pln_print_step(const pln_step *step, pln_sink *sink);
/* Why the step is there or gone, as a phrase. */
PLN_API void pln_print_history(const pln_step *step, pln_sink *sink);

#define PLN_NO_INSTANCE SIZE_MAX

/* N of the NAME,N that addresses a step by its own name, under the flags that built its pipeline.
   It is PLN_NO_INSTANCE where the step cannot be addressed. */
typedef struct pln_instance {
    size_t in_edit, in_cut;
} pln_instance;

/* Fills an element for each node, and after those one for each removed step. */
PLN_API pln_status pln_pipeline_instances(const pln_pipeline *pipeline, pln_instance *instances,
                                          pln_error *error);

/* A line for each step and removed step that NAME or NAME,N addresses, or for all if `ref` is
   NULL. If there is none it writes nothing, and returns PLN_ERROR_MISSING for a registered pass
   and PLN_ERROR_NAME for an unknown name. */
PLN_API pln_status pln_explain(const pln_pipeline *pipeline, const char *ref, pln_sink *sink,
                               pln_error *error);

PLN_END_DECLS

#endif
