/* A small host that uses a little of everything that can be registered and run. */
#ifndef TESTS_TRUST_HOST_H
#define TESTS_TRUST_HOST_H

#include <passline/passline.h>

enum { HOST_FUNCTIONS = 20, HOST_PASSES = 10 };

typedef struct host_function {
    char name[8];
    int value, loops[2];
} host_function;

typedef struct host_module {
    int value;
    size_t count;
    host_function functions[HOST_FUNCTIONS];
} host_module;

extern const pln_pass host_passes[HOST_PASSES];
extern const pln_gate host_gate;
extern const pln_point host_point;
extern const pln_chain host_chain;

/* A pln_fill_fn. Its constructors take their memory from the registry's allocator. */
pln_status host_register(pln_registry *registry, void *data, pln_error *error);
void host_module_init(host_module *module, size_t function_count);
pln_runner_config host_runner_config(host_module *module);

#endif
