/* What every other header needs: version, limits, errors and memory. */
#ifndef PASSLINE_BASE_H
#define PASSLINE_BASE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifndef PLN_API
#if defined(__GNUC__) && !defined(_WIN32)
#define PLN_API extern __attribute__((visibility("default")))
#else
#define PLN_API extern
#endif
#endif

#if defined(__GNUC__) && !defined(_WIN32)
#define PLN_PRINTF(format_at) __attribute__((format(printf, format_at, (format_at) + 1)))
#else
#define PLN_PRINTF(format_at)
#endif

/* clang-format off */
#ifdef __cplusplus
#define PLN_BEGIN_DECLS extern "C" {
#define PLN_END_DECLS }
#else
#define PLN_BEGIN_DECLS
#define PLN_END_DECLS
#endif
/* clang-format on */

PLN_BEGIN_DECLS

#define PLN_VERSION "0.1.0"

#define PLN_MAX_TEXT ((size_t)16 << 20) /* bytes of pipeline text */
#define PLN_MAX_DEPTH 64                /* nesting of groups, and of insertions */
#define PLN_MAX_STEPS 1000000           /* steps after expansion */
#define PLN_MAX_NAME 255                /* bytes in a name or label */

#define PLN_COUNT(array) (sizeof(array) / sizeof((array)[0]))

typedef struct pln_analysis pln_analysis;
typedef struct pln_builder pln_builder;
typedef struct pln_call pln_call;
typedef struct pln_kind pln_kind;
typedef struct pln_pass pln_pass;
typedef struct pln_pipeline pln_pipeline;
typedef struct pln_registry pln_registry;
typedef struct pln_step pln_step;

/* The version of the linked library. */
PLN_API const char *pln_version(void);

typedef enum pln_status {
    PLN_OK,
    PLN_ERROR_MEMORY,
    PLN_ERROR_USAGE,     /* a bad flag, or a call that breaks its contract */
    PLN_ERROR_NAME,      /* an unknown or malformed name */
    PLN_ERROR_DUPLICATE, /* a name or ID that is taken */
    PLN_ERROR_SYNTAX,    /* malformed text */
    PLN_ERROR_PARAM,     /* a parameter that the pass does not accept */
    PLN_ERROR_EDIT,
    PLN_ERROR_CUT,
    PLN_ERROR_CHECK,   /* a property, order constraint or unit kind does not hold */
    PLN_ERROR_LIMIT,   /* past a PLN_MAX_ limit */
    PLN_ERROR_MISSING, /* a hook, slot or implementation that nobody supplied */
    PLN_ERROR_RUN,     /* a pass, analysis or constructor failed */
    PLN_ERROR_PLUGIN,
    PLN_ERROR_IO
} pln_status;

/* The caller owns it, so reporting needs no memory. It is written only on failure, and every
   `pln_error *` argument may be NULL. */
typedef struct pln_error {
    pln_status status;
    unsigned line, column; /* from 1 in text, and also in the message; otherwise 0 */
    char message[4096];    /* ends in "..." if it did not fit */
} pln_error;

/* Returns `status`. The arguments must not point into `error`. */
PLN_API pln_status pln_error_set(pln_error *error, pln_status status, const char *format, ...)
    PLN_PRINTF(3);
PLN_API void pln_error_append(pln_error *error, const char *format, ...) PLN_PRINTF(2);
PLN_API void pln_error_prepend(pln_error *error, const char *format, ...) PLN_PRINTF(2);
PLN_API pln_status pln_error_no_memory(pln_error *error);

/* Collects the names nearest to a misspelt one. Set `wanted` and leave the rest zero. */
typedef struct pln_nearest {
    const char *wanted;
    const char *names[3];
    size_t distances[3];
} pln_nearest;

PLN_API void pln_nearest_offer(pln_nearest *nearest, const char *name);
/* Appends "; did you mean ...?" if an offer was near, with `prefix` before each name. */
PLN_API void pln_error_suggest(pln_error *error, const pln_nearest *nearest, const char *prefix);

/* A NULL or zeroed allocator means malloc and free. One that threads share must be thread-safe. */
typedef struct pln_allocator {
    void *(*allocate)(void *data, size_t size); /* aligned as by malloc; NULL when out of memory */
    void (*release)(void *data, void *memory);  /* never given NULL */
    void *data;
} pln_allocator;

PLN_API void *pln_allocate(const pln_allocator *allocator, size_t size);
PLN_API void pln_release(const pln_allocator *allocator, void *memory);

/* Copies a struct whose first member is its `size_t size`, and zeroes the members that the
   caller's header did not have. A size of 0 means `to_size`; NULL gives all defaults. */
PLN_API void pln_copy_sized(void *to, size_t to_size, const void *from);

PLN_END_DECLS

#endif
