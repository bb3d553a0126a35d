/* The toy host as a program. Its operands name its functions, and may be any text. */
#include "unit/instrument/toy.h"

int main(int argc, char **argv)
{
    toy_function functions[8];
    toy_module module = {functions};
    pln_sink log = pln_file_sink(stderr);
    pln_runner_config runner = {PLN_RUNNER_CONFIG_INIT, &module, PLN_UNIT_TYPES(toy_types)};
    pln_session_config config = {PLN_SESSION_CONFIG_INIT, .runner = &runner, .log = &log,
                                 .files = &pln_stdio_files};
    pln_error error = {PLN_OK};
    pln_session *session = NULL;
    pln_registry *registry = pln_registry_new(NULL);
    if (toy_register(registry, &error) == PLN_OK)
        pln_session_start(&session, registry, &config, argc, argv, &error);
    if (session) {
        const char *const *names = pln_args_operands(pln_session_args(session));
        for (; names[module.count] && module.count < PLN_COUNT(functions); module.count++)
            functions[module.count] = toy_function_named(names[module.count]);
        pln_run(pln_session_runner(session), &module, &error);
    }
    pln_session_finish(session, &error);
    pln_registry_free(registry);
    if (error.status)
        (void)fprintf(stderr, "toyc: %s\n", error.message);
    return error.status != PLN_OK;
}
