/* Plugins, linked or loaded. */
#include "registry/registry.h"

#include <stdio.h>
#include <string.h>

#ifdef _WIN32
#define WIN32_LEAN_AND_MEAN
#include <windows.h>
#define library_open(path) ((void *)LoadLibraryA(path))
#define library_symbol(handle, name) ((void *)(uintptr_t)GetProcAddress((HMODULE)(handle), name))
#define library_close(handle) FreeLibrary((HMODULE)(handle))
#define library_error() "the file is missing, or is no loadable library"
#else
#include <dlfcn.h>
#define library_open(path) dlopen(path, RTLD_NOW | RTLD_LOCAL)
#define library_symbol dlsym
#define library_close dlclose
#define library_error dlerror
#endif

struct pln_library {
    void *handle;
    struct pln_library *older;
};

static pln_status plugin_install(pln_registry *registry, void *data, pln_error *error)
{
    const pln_plugin *plugin = data;
    size_t size = strlen(plugin->name);
    if (pln_table_find(&registry->plugins, plugin->name, size))
        return pln_error_set(error, PLN_ERROR_DUPLICATE, "it is already installed");
    const pln_listing *record =
        pln_add_listing(registry, &registry->plugins, plugin->name, size, sizeof *record);
    if (!record)
        return pln_error_no_memory(error);
    const char *outer = registry->plugin;
    registry->plugin = pln_table_key(record);
    pln_status status = plugin->install(registry, error);
    registry->plugin = outer;
    return status;
}

pln_status pln_add_plugin(pln_registry *registry, const pln_plugin *plugin, pln_error *error)
{
    if (plugin->version != PLN_PLUGIN_VERSION)
        return pln_error_set(error, PLN_ERROR_PLUGIN,
                             "the plugin is for version %u of the plugin interface, not %d",
                             plugin->version, PLN_PLUGIN_VERSION);
    if (!plugin->name || !plugin->install)
        return pln_error_set(error, PLN_ERROR_PLUGIN,
                             "the plugin has no name or no install function");
    pln_plugin entry = *plugin;
    pln_error cause = {.message = "it gave no reason"};
    pln_status status = pln_register_atomically(registry, plugin_install, &entry, &cause);
    if (status == PLN_OK)
        return PLN_OK;
    return pln_error_set(error, status == PLN_ERROR_MEMORY ? status : PLN_ERROR_PLUGIN,
                         "cannot install the plugin '%s': %s", plugin->name, cause.message);
}

pln_status pln_load_plugin(pln_registry *registry, const char *path, pln_error *error)
{
    size_t size = strlen(path) + sizeof "./";
    struct pln_library *library =
        registry ? pln_arena_allocate(&registry->arena, sizeof *library + size) : NULL;
    if (!library)
        return pln_error_no_memory(error);
    /* The loader would look for a bare name among the system's libraries. */
    char *file = (char *)(library + 1);
    (void)snprintf(file, size, "%s%s", strpbrk(path, "/\\") ? "" : "./", path);
    library->handle = library_open(file);
    if (!library->handle)
        return pln_error_set(error, PLN_ERROR_PLUGIN, "cannot load the plugin '%s': %s", path,
                             library_error());
    const pln_plugin *plugin = library_symbol(library->handle, "pln_plugin_entry");
    pln_status status = plugin ? pln_add_plugin(registry, plugin, error)
                               : pln_error_set(error, PLN_ERROR_PLUGIN,
                                               "not a plugin: it has no symbol pln_plugin_entry");
    if (status != PLN_OK) {
        pln_error_prepend(error, "%s: ", path);
        (void)library_close(library->handle);
        return status;
    }
    library->older = registry->libraries;
    registry->libraries = library;
    return PLN_OK;
}

void pln_close_libraries(pln_registry *registry)
{
    for (struct pln_library *library = registry->libraries; library; library = library->older)
        (void)library_close(library->handle);
}
