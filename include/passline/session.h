/* From a compiler's command line to a runner, in one call: flags, plugins, edits, cuts, the build
   and all that debug.h offers. Link passline::debug. */
#ifndef PASSLINE_SESSION_H
#define PASSLINE_SESSION_H

#include <passline/analysis.h>
#include <passline/debug.h>
#include <passline/extension.h>

PLN_BEGIN_DECLS

typedef struct pln_session_config {
    size_t size;
    const char *usage;         /* what -help prints before the flags */
    const pln_flag_set *flags; /* the host's own; the pipeline's and the debugger's are added */
    size_t flag_count;

    /* A backend on the core alone sets `add_passes`. One on the codegen layer sets the next three:
       `.options = &codegen_options.pipeline`, a `new_builder` that returns pln_codegen_new's
       result, and `.build = pln_codegen_build`. They are called once the flags are parsed, and
       again for a reproducer. */
    pln_extend_fn *add_passes;
    pln_pipeline_options *options; /* where the pipeline's flags go; `new_builder` applies them */
    pln_builder *(*new_builder)(const pln_registry *registry, void *data);
    pln_pipeline *(*build)(pln_builder *builder, pln_error *error);
    void *data;

    const pln_chain *aa_chain;       /* what -aa-pipeline sets; without it the flag is refused */
    const pln_runner_config *runner; /* its unit types name, print and verify units */
    pln_sink *out, *log;             /* for -help and -print-pipeline; for dumps and notes */
    const pln_files *files;          /* usually &pln_stdio_files */
    /* A printed unit is a valid input file, so a reproducer can start at the step that failed.
       Otherwise it replays the whole compilation. */
    bool reads_dumps;
} pln_session_config;

#define PLN_SESSION_CONFIG_INIT .size = sizeof(pln_session_config)

typedef struct pln_session pln_session;

/* Takes main's arguments, and loads plugins into `registry`. `*session` is NULL on failure, and
   also after -help and -print-pipeline, which return PLN_OK. Copies `config`; what it points to,
   and `argv`, must outlive the session. */
PLN_API pln_status pln_session_start(pln_session **session, pln_registry *registry,
                                     const pln_session_config *config, int argc, char *const *argv,
                                     pln_error *error);

PLN_API pln_runner *pln_session_runner(const pln_session *session);
/* The parsed command line, whose operands are the inputs. */
PLN_API const pln_args *pln_session_args(const pln_session *session);

/* Finishes the reports, and frees the session, its runner, its pipeline and the strings of its
   flags, whatever the result. Call it after a failed run too. NULL is allowed. */
PLN_API pln_status pln_session_finish(pln_session *session, pln_error *error);

PLN_END_DECLS

#endif
