/* The flags that every pipeline takes, and their effect on a builder. */
#include <passline/extension.h>
#include <passline/flags.h>
#include <passline/text.h>

#include <string.h>

#define PIPELINE_OPTION(member) offsetof(pln_pipeline_options, member)
#define EDIT_FLAG(name, action, value, help)                                                       \
    {                                                                                              \
        name, PLN_FLAG_LIST, PIPELINE_OPTION(edits), value, help,                                  \
            .data = &(const pln_action){action},                                                   \
    }
#define CUT_FLAG(name, cut, help)                                                                  \
    {                                                                                              \
        name, PLN_FLAG_LIST, PIPELINE_OPTION(cuts), "REF", help, .data = &(const pln_cut){cut},    \
    }

static const pln_flag edit_flag_rows[] = {
    EDIT_FLAG("disable-pass", PLN_DISABLE, "REF",
              "Remove an optional step. REF is a name or label, for every instance, or NAME,N for "
              "instance N, from 0"),
    EDIT_FLAG("enable-pass", PLN_ENABLE, "REF", "Put back a step that is off or disabled"),
    EDIT_FLAG("substitute-pass", PLN_SUBSTITUTE, "REF:PASS", "Run PASS in place of a step"),
    EDIT_FLAG("insert-before", PLN_INSERT_BEFORE, "REF:TEXT", "Add pipeline text before a step"),
    EDIT_FLAG("insert-after", PLN_INSERT_AFTER, "REF:TEXT", "Add pipeline text after a step"),
    CUT_FLAG("start-before", PLN_START_BEFORE,
             "Begin with this step. In a cut, a bare name means instance 0"),
    CUT_FLAG("start-after", PLN_START_AFTER, "Begin with what follows this step"),
    CUT_FLAG("stop-before", PLN_STOP_BEFORE, "End with what precedes this step"),
    CUT_FLAG("stop-after", PLN_STOP_AFTER, "End with this step"),
};

static const pln_flag source_flag_rows[] = {
    {"passes", PLN_FLAG_TEXT, PIPELINE_OPTION(passes), "TEXT",
     "Replace the standard pipeline with this text"},
    {"passes-file", PLN_FLAG_TEXT, PIPELINE_OPTION(passes_file), "FILE",
     "Replace it with the text of a file; - is standard input"},
    {"passes-ep-", PLN_FLAG_FAMILY, PIPELINE_OPTION(extensions), "POINT=TEXT",
     "Add pipeline text at an extension point"},
    {"load-pass-plugin", PLN_FLAG_LIST, PIPELINE_OPTION(plugins), "FILE",
     "Load a plugin from a shared object"},
    {"aa-pipeline", PLN_FLAG_TEXT, PIPELINE_OPTION(aa_pipeline), "NAMES",
     "The alias analyses to ask, in order; only for programs that run the pipeline"},
};

const pln_flag_table pln_edit_flags = {"Edits and cuts", edit_flag_rows, PLN_COUNT(edit_flag_rows)};
const pln_flag_table pln_source_flags = {"Pipeline text and plugins", source_flag_rows,
                                         PLN_COUNT(source_flag_rows)};

pln_status pln_load_plugins(pln_registry *registry, const pln_pipeline_options *options,
                            pln_error *error)
{
    for (const pln_setting *plugin = options->plugins.first; plugin; plugin = plugin->next) {
        pln_status status = pln_load_plugin(registry, plugin->value, error);
        if (status) {
            pln_error_prepend(error, "-%s: ", plugin->flag->name);
            return status;
        }
    }
    return PLN_OK;
}

static void speak_as_user(pln_builder *builder, const char *flag)
{
    pln_set_origin(builder, (pln_origin){PLN_BY_USER, flag});
}

/* Makes the flag the origin of what follows, with as much of its value as suits one line. */
static const char *speak_for_setting(pln_builder *builder, const pln_setting *setting)
{
    const char *value = setting->value;
    size_t shown = strcspn(value, "\r\n");
    if (shown > 100)
        for (shown = 100; shown && (value[shown] & 0xC0) == 0x80;)
            shown--;
    const char *flag = pln_keep(builder, "-%s%s=%.*s%s", setting->flag->name, setting->suffix,
                                (int)shown, value, value[shown] ? "..." : "");
    speak_as_user(builder, flag);
    return flag;
}

/* The first colon that is not part of a "::", which the names of C++ classes hold. */
static const char *colon_after_ref(const char *value)
{
    const char *colon = strchr(value, ':');
    while (colon && colon[1] == ':')
        colon = strchr(colon + 2, ':');
    return colon;
}

static void apply_edit_setting(pln_builder *builder, const pln_setting *setting)
{
    const char *flag = speak_for_setting(builder, setting);
    pln_edit edit = {sizeof edit, *(const pln_action *)setting->flag->data, setting->value};
    bool complete = true;
    if (edit.action != PLN_DISABLE && edit.action != PLN_ENABLE) {
        const char *colon = colon_after_ref(edit.ref);
        complete = colon && colon[1];
        if (complete) {
            edit.text = colon + 1;
            edit.ref = pln_keep(builder, "%.*s", (int)(colon - edit.ref), edit.ref);
        }
    }
    if (complete && *edit.ref)
        pln_add_edit(builder, &edit);
    else
        pln_fail(builder, PLN_ERROR_USAGE, "'%s' is incomplete: write -%s=%s", flag,
                 setting->flag->name, setting->flag->value);
}

void pln_apply_options(pln_builder *builder, const pln_pipeline_options *options)
{
    pln_origin previous = pln_set_origin(builder, (pln_origin){PLN_BY_USER, "-passes"});
    if (options->passes && options->passes_file) {
        pln_fail(builder, PLN_ERROR_USAGE, "give either -passes or -passes-file, not both");
    } else if (options->passes) {
        pln_replace_with_text(builder, options->passes);
    } else if (options->passes_file) {
        speak_as_user(builder, "-passes-file");
        pln_replace_with_file(builder, options->passes_file);
    }
    for (const pln_setting *point = options->extensions.first; point; point = point->next) {
        speak_for_setting(builder, point);
        pln_extend_with_text(builder, point->suffix, point->value);
    }
    for (const pln_setting *edit = options->edits.first; edit; edit = edit->next)
        apply_edit_setting(builder, edit);
    for (const pln_setting *cut = options->cuts.first; cut; cut = cut->next) {
        speak_for_setting(builder, cut);
        if (*cut->value) /* as in llc, an empty value is no cut */
            pln_add_cut(builder, *(const pln_cut *)cut->flag->data, cut->value);
    }
    pln_set_origin(builder, previous);
}
