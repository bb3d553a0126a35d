#ifndef PLN_INSTRUMENT_SESSION_STATE_H
#define PLN_INSTRUMENT_SESSION_STATE_H

#include <passline/session.h>

struct pln_session {
    pln_registry *registry;
    pln_session_config config;
    const char *program;
    pln_args *args;
    pln_pipeline_options own_options; /* unless the host has its own */
    pln_debug_options debug;
    bool help;
    int print_pipeline; /* a choice of that flag, or 0 */
    pln_pipeline *pipeline;
    pln_runner *runner;
    pln_debugger *debugger;
    pln_flag_set sets[];
};

/* Builds by the flags, and with one more cut if `start_before` is set. */
pln_pipeline *pln_session_build(const pln_session *session, const char *start_before,
                                pln_error *error);
/* The `write_replay` of its debugger. */
pln_status pln_session_write_replay(pln_sink *sink, const pln_step *step, const char *path,
                                    void *data);

#endif
