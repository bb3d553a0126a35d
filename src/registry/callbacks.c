/* Listeners, parsers, extensions and set-ups. */
#include "registry/registry.h"

static pln_status add_callback(pln_registry *registry, size_t table_offset, pln_callback callback,
                               pln_error *error)
{
    if (!registry)
        return pln_error_no_memory(error);
    /* Any key that is new will do. */
    const void *key = registry->journal_end;
    pln_callback *added = pln_add_listing(registry, (void *)((char *)registry + table_offset), &key,
                                          sizeof key, sizeof *added);
    if (!added)
        return pln_error_no_memory(error);
    callback.record = added->record;
    callback.origin = (pln_origin){PLN_BY_PLUGIN, registry->plugin};
    *added = callback;
    return PLN_OK;
}

pln_status pln_register_parser(pln_registry *registry, pln_parse_fn *parser, void *data,
                               pln_error *error)
{
    return add_callback(registry, offsetof(pln_registry, parsers),
                        (pln_callback){.call.parse = parser, .data = data}, error);
}

pln_status pln_register_setup(pln_registry *registry, pln_extend_fn *setup, void *data,
                              pln_error *error)
{
    return add_callback(registry, offsetof(pln_registry, setups),
                        (pln_callback){.call.extend = setup, .data = data}, error);
}

pln_status pln_register_extension(pln_registry *registry, const char *point, pln_extend_fn *extend,
                                  void *data, pln_error *error)
{
    pln_callback callback = {.call.extend = extend, .data = data};
    if (registry && !(callback.point = pln_find(registry, PLN_POINTS, point, error)))
        return PLN_ERROR_NAME;
    return add_callback(registry, offsetof(pln_registry, extensions), callback, error);
}

pln_status pln_add_listener(pln_registry *registry, pln_listener_fn *listener, void *data,
                            pln_error *error)
{
    return add_callback(registry, offsetof(pln_registry, listeners),
                        (pln_callback){.call.listen = listener, .data = data}, error);
}

void pln_remove_listener(pln_registry *registry, pln_listener_fn *listener, void *data)
{
    if (!registry)
        return;
    /* The record stays, since the journal holds it. */
    for (pln_callback *known = NULL; (known = pln_table_next(&registry->listeners, known));)
        if (known->call.listen == listener && known->data == data)
            known->call.listen = NULL;
}

void pln_announce(const pln_registry *registry, const pln_listing *first)
{
    if (registry->atomic_depth > 0 || !registry->listeners.head)
        return;
    for (const pln_listing *record = first; record; record = record->newer)
        for (pln_callback *known = NULL; (known = pln_table_next(&registry->listeners, known));)
            if (record->entry.name && known->call.listen)
                known->call.listen(&record->entry, known->data);
}
