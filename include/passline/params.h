/* Text parameters: `a;no-b;c=1;d="any text"`. */
#ifndef PASSLINE_PARAMS_H
#define PASSLINE_PARAMS_H

#include <passline/base.h>

PLN_BEGIN_DECLS

typedef enum pln_param_type {
    PLN_PARAM_FLAG,   /* `name` or `no-name` */
    PLN_PARAM_NUMBER, /* `name=12`: a decimal long */
    PLN_PARAM_TEXT,   /* `name=word` or `name="any text"` */
    PLN_PARAM_CHOICE, /* `name=one`, or just `one`, from `choices` */
    PLN_PARAM_ANY     /* the pass reads its whole parameter text itself */
} pln_param_type;

typedef struct pln_param {
    const char *name;
    pln_param_type type;
    const char *help;
    const char *choices; /* "one|two|three" */
} pln_param;

/* A list for a descriptor: `.params = PLN_PARAMS({"depth", PLN_PARAM_NUMBER, .help = "..."})`. */
#define PLN_PARAMS(...) ((const pln_param[]){__VA_ARGS__, {0}})

/* Checks `params` against a list that ends in a zeroed row. `owner` is named in the message. */
PLN_API pln_status pln_params_check(const char *owner, const pln_param *declared,
                                    const char *params, pln_error *error);

/* The readers take NULL as no parameters. A bare choice reads as a flag of that name. */
PLN_API bool pln_param_flag(const char *params, const char *name, bool absent);
PLN_API long pln_param_number(const char *params, const char *name, long absent);
/* Copies the unquoted value as snprintf does, and returns its whole length, or -1 if absent. */
PLN_API long pln_param_text(const char *params, const char *name, char *value, size_t size);
/* The index in `declared->choices` of the value given, in either spelling. */
PLN_API int pln_param_choice(const char *params, const pln_param *declared, int absent);

PLN_END_DECLS

#endif
