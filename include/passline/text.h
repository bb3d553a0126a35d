/* Pipelines as text: `verify,function(gvn<depth=2>@late[optional],repeat<2>(dce))`. */
#ifndef PASSLINE_TEXT_H
#define PASSLINE_TEXT_H

#include <passline/builder.h>

PLN_BEGIN_DECLS

/* Adds the slots that `text` names. */
PLN_API void pln_add_text(pln_builder *builder, const char *text);
/* A builder, pln_add_text and pln_build in one call. */
PLN_API pln_pipeline *pln_parse(const pln_registry *registry, const char *text, pln_error *error);

/* Has pln_build use this text, or this file's, in place of all slots. Edits and cuts apply to it.
   The path "-" is standard input. */
PLN_API void pln_replace_with_text(pln_builder *builder, const char *text);
PLN_API void pln_replace_with_file(pln_builder *builder, const char *path);
PLN_API bool pln_is_replaced(const pln_builder *builder);

/* From now on text is taken as written, without the registry: each name is an optional pass or
   group with any parameters, and no group is inferred. For tools that only rewrite text. */
PLN_API void pln_accept_any_name(pln_builder *builder);

/* A named pipeline, such as `default<O2>`. */
typedef struct pln_preset {
    const char *name;
    const char *title;
    const pln_param *params;
    const char *text; /* what it stands for, unless `expand` adds that */
    void (*expand)(pln_builder *builder, const char *params, void *data);
    void *data;
} pln_preset;

PLN_API pln_status pln_register_preset(pln_registry *registry, const pln_preset *preset,
                                       pln_error *error);

/* Asked about each name that the registry lacks; `params` may be NULL. Returns whether it knew the
   name and added what it stands for. If `is_group`, it opens one group, which the parser fills and
   closes. */
typedef bool pln_parse_fn(pln_builder *builder, const char *name, const char *params, bool is_group,
                          void *data);

PLN_API pln_status pln_register_parser(pln_registry *registry, pln_parse_fn *parser, void *data,
                                       pln_error *error);

PLN_END_DECLS

#endif
