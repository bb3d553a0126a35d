/* Dumps, verification, timing, bisection, reproducers and reports: one client of the
   instrumentation interface. session.h sets it up from a command line. Link passline::debug. */
#ifndef PASSLINE_DEBUG_H
#define PASSLINE_DEBUG_H

#include <passline/flags.h>
#include <passline/instrument.h>

PLN_BEGIN_DECLS

typedef enum pln_changes { PLN_CHANGES_AS_DIFFS = 1, PLN_CHANGES_IN_FULL } pln_changes;

/* Each member is the flag of that name, and zero is off. A path of "-" means the log. */
typedef struct pln_debug_options {
    size_t size;
    pln_settings print_before, print_after; /* each value is a list, such as "gvn,dce,1,late" */
    pln_settings filter_print_funcs;        /* likewise; it also narrows the report */
    bool print_before_all, print_after_all, verify_each, time_passes, stats;
    pln_changes print_changed;
    pln_number opt_bisect_limit;                      /* -1 numbers the steps and skips none */
    const char *opt_bisect_log, *list_optional_steps; /* paths, which are appended to */
    const char *time_trace, *html_report;             /* paths */
    const char *reproducer;                           /* the start of three paths */
} pln_debug_options;

#define PLN_DEBUG_OPTIONS_INIT .size = sizeof(pln_debug_options)

PLN_API const pln_flag_table pln_debug_flags;

/* How the host turns a path into a sink. */
typedef struct pln_files {
    /* What is appended should reach the file a line at a time, so that it survives a crash. */
    pln_status (*open)(void *data, const char *path, bool append, pln_sink *sink, pln_error *error);
    pln_status (*close)(void *data, pln_sink *sink);
    void *data;
} pln_files;

/* fopen and fclose. */
PLN_API const pln_files pln_stdio_files;

typedef struct pln_debug_config {
    size_t size;
    pln_sink *log;          /* for dumps, tables and notes; needed by every option */
    const pln_files *files; /* needed by the options that hold a path */
    /* Nanoseconds since any moment. The default is the system's monotonic clock. */
    uint64_t (*clock)(void *data);
    /* Writes the shell command that runs the pipeline from `step` on the unit in the file `path`,
       or, for a NULL step, the whole failed compilation. Without it a reproducer has no script. */
    pln_status (*write_replay)(pln_sink *sink, const pln_step *step, const char *path, void *data);
    void *data;
    /* Only where no runner sends the events: its context and PLN_UNIT_TYPES. */
    void *context;
    const pln_unit_type *types;
    size_t type_count, type_size;
} pln_debug_config;

#define PLN_DEBUG_CONFIG_INIT .size = sizeof(pln_debug_config)

typedef struct pln_debugger pln_debugger;

/* Whether any option is on. */
PLN_API bool pln_debug_wanted(const pln_debug_options *options);

/* Checks the options against the pipeline and opens their files. It copies both structs, and what
   they point to must outlive it. NULL on failure. */
PLN_API pln_debugger *pln_debugger_new(const pln_pipeline *pipeline,
                                       const pln_debug_options *options,
                                       const pln_debug_config *config, pln_error *error);
/* Watches one runner of that pipeline. With no option on it attaches nothing. */
PLN_API pln_status pln_debugger_attach(pln_debugger *debugger, pln_runner *runner,
                                       pln_error *error);
/* The callbacks, for another pass manager to call. Its events need only `step`, `kind`, `unit`
   and what the callback is about, and enter_unit and leave_unit must surround each unit's steps.
   should_run is NULL unless bisecting. */
PLN_API pln_instrument pln_debugger_instrument(pln_debugger *debugger);

/* Writes the tables, closes the files, and frees the debugger whatever the result. Its runner must
   not run again. A step that began and did not end, as after a crash, gets a reproducer. */
PLN_API pln_status pln_debugger_finish(pln_debugger *debugger, pln_error *error);

/* Writes a unified diff of the two pipelines, a step a line; nothing if they are equal. */
PLN_API pln_status pln_diff(const pln_pipeline *a, const pln_pipeline *b, pln_sink *sink,
                            pln_error *error);

/* Lists passes with their parameters, aliases, presets, allocators, analyses, gates and extension
   points. */
PLN_API pln_status pln_print_registry(const pln_registry *registry, pln_sink *sink,
                                      pln_error *error);

PLN_END_DECLS

#endif
