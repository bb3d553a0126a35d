/* One llc-style flag parser, driven by tables that also give the help and the reference page.
   A flag has one dash or two, and `=` or a space before a required value. */
#ifndef PASSLINE_FLAGS_H
#define PASSLINE_FLAGS_H

#include <passline/builder.h>
#include <passline/sink.h>

PLN_BEGIN_DECLS

typedef enum pln_tristate { PLN_UNSET, PLN_YES, PLN_NO } pln_tristate;

/* A number for which 0 is a value like any other. */
typedef struct pln_number {
    bool is_set;
    long value;
} pln_number;

/* One use of a flag that may be repeated. */
typedef struct pln_setting {
    const struct pln_flag *flag;
    const char *suffix; /* what followed the name of a PLN_FLAG_FAMILY flag; otherwise "" */
    const char *value;
    struct pln_setting *next;
} pln_setting;

typedef struct pln_settings {
    pln_setting *first, *last;
} pln_settings;

/* Each type notes the member that it sets. Giving a single-valued flag two different values is an
   error. */
typedef enum pln_flag_type {
    PLN_FLAG_BOOL,     /* bool: -name, -name=true, -name=false (or 1, 0) */
    PLN_FLAG_TRISTATE, /* pln_tristate, spelt the same way */
    PLN_FLAG_NUMBER,   /* pln_number */
    PLN_FLAG_TEXT,     /* const char * */
    PLN_FLAG_CHOICE,   /* an enum or int: 1 + the place of the value in `value`, so 0 is unset */
    PLN_FLAG_LIST,     /* pln_settings; flags that share a member keep their order */
    PLN_FLAG_FAMILY    /* the same, for every flag that starts with the name */
} pln_flag_type;

typedef struct pln_flag {
    const char *name; /* without a dash */
    pln_flag_type type;
    size_t offset;     /* of the member in the table's struct */
    const char *value; /* for help, "FILE"; for a choice, the choices: "one|two" */
    const char *help;
    const char *bare; /* if set, the value is optional, follows `=` only, and defaults to this */
    const char *fallback; /* for help: what holds when the flag is not given */
    bool joined;          /* the value may follow the name directly, as in -O2 */
    const void *data;     /* for the table's owner, such as the flag's effect */
} pln_flag;

typedef struct pln_flag_table {
    const char *title;
    const pln_flag *flags;
    size_t count;
} pln_flag_table;

/* A table and the struct that it fills. Members that no flag sets keep their value. */
typedef struct pln_flag_set {
    const pln_flag_table *table;
    void *values;
} pln_flag_set;

/* Owns the lists and strings that parsing put into the structs. */
typedef struct pln_args pln_args;

/* Parses `count` arguments, which do not include the program's name. An unknown flag is an error
   that suggests the nearest. NULL on failure, after which the structs must not be used. */
PLN_API pln_args *pln_parse_args(const pln_allocator *allocator, const pln_flag_set *sets,
                                 size_t set_count, size_t count, const char *const *arguments,
                                 pln_error *error);
/* The same for one string, split at white space, with quotes and backslashes as in a shell. */
PLN_API pln_args *pln_parse_arg_string(const pln_allocator *allocator, const pln_flag_set *sets,
                                       size_t set_count, const char *line, pln_error *error);
PLN_API void pln_args_free(pln_args *args);

/* The arguments that are no flags: "-", those without a dash, and all after "--". The array ends
   in NULL. */
PLN_API size_t pln_args_operand_count(const pln_args *args);
PLN_API const char *const *pln_args_operands(const pln_args *args);
/* Every flag that was given, in order, with its value as text. */
PLN_API const pln_setting *pln_args_given(const pln_args *args);

typedef enum pln_help_format { PLN_HELP_PLAIN, PLN_HELP_MARKDOWN } pln_help_format;

PLN_API void pln_print_flags(const pln_flag_table *table, pln_help_format format, pln_sink *sink);

/* ---- The flags that every pipeline takes ---- */

typedef struct pln_pipeline_options {
    pln_settings edits;      /* -disable-pass, -enable-pass, -substitute-pass, -insert-... */
    pln_settings cuts;       /* -start-after, -start-before, -stop-after, -stop-before */
    pln_settings extensions; /* -passes-ep-POINT */
    pln_settings plugins;    /* -load-pass-plugin */
    const char *passes, *passes_file;
    const char *aa_pipeline; /* for whoever runs the pipeline: see analysis.h */
} pln_pipeline_options;

/* Both fill a pln_pipeline_options: one has the edits and cuts, the other the rest. */
PLN_API const pln_flag_table pln_edit_flags;
PLN_API const pln_flag_table pln_source_flags;

/* Loads the plugins. Call it before building. */
PLN_API pln_status pln_load_plugins(pln_registry *registry, const pln_pipeline_options *options,
                                    pln_error *error);
/* Applies the edits, cuts, extensions and replacement text as the user's, each with its flag as
   its origin. */
PLN_API void pln_apply_options(pln_builder *builder, const pln_pipeline_options *options);

PLN_END_DECLS

#endif
