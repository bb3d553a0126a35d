/* What must hold for every input, whichever way it reached the builder. */
#ifndef TESTS_FUZZ_PROMISES_H
#define TESTS_FUZZ_PROMISES_H

#include "trust/host.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

#define PROMISE(condition, detail) ((condition) ? (void)0 : broken_promise(#condition, detail))
void broken_promise(const char *condition, const char *detail);

/* The registries last as long as the process. */
const pln_registry *host_registry(void);
const pln_registry *targets_registry(void);

/* A NUL-terminated copy, to be freed. */
char *text_of(const uint8_t *bytes, size_t size);

/* A refusal has a message. A pipeline prints in each format and reads back equal; one of the host's
   also runs. Frees the pipeline. */
void check_outcome(pln_pipeline *pipeline, const pln_error *error, bool any_name);

#endif
