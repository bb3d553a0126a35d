/* What a registry holds, as a listing. */
#include <passline/debug.h>
#include <passline/extension.h>
#include <passline/registry.h>
#include <passline/text.h>

enum { LISTING_NAME_WIDTH = 38, LISTING_UNIT_WIDTH = 18 };

/* What one entry shows. Each member may be NULL. */
typedef struct listing_entry {
    const pln_kind *unit;
    const char *title;
    const pln_param *params;
    const char *stands_for;
    bool optional;
} listing_entry;

static listing_entry describe_listing_entry(const pln_entry *entry)
{
    const pln_pass *pass = entry->item;
    const pln_preset *preset = entry->item;
    const pln_analysis *analysis = entry->item;
    const pln_point *point = entry->item;
    switch (entry->category) {
    case PLN_PASSES:
        return (listing_entry){pass->unit, pass->title, pass->params, .optional = pass->optional};
    case PLN_ALIASES:
    case PLN_REGALLOCS:
        return (listing_entry){.stands_for = pass->name};
    case PLN_PRESETS:
        return (listing_entry){NULL, preset->title, preset->params};
    case PLN_ANALYSES:
        return (listing_entry){analysis->unit, analysis->title};
    case PLN_POINTS:
        return (listing_entry){point->unit, point->title};
    default:
        return (listing_entry){0};
    }
}

static void print_listing_param(pln_sink *sink, const pln_param *param)
{
    /* In the order of pln_param_type. */
    static const char values[][6] = {"", "=N", "=TEXT", "=", "..."};
    pln_puts(sink, param->type == PLN_PARAM_FLAG ? "      <[no-]" : "      <");
    pln_puts(sink, param->name);
    pln_puts(sink, values[param->type]);
    pln_puts(sink, param->type == PLN_PARAM_CHOICE ? param->choices : "");
    pln_puts(sink, param->help ? ">  " : ">");
    pln_puts(sink, param->help ? param->help : "");
    pln_puts(sink, "\n");
}

static void print_listing_entry(pln_sink *sink, const pln_entry *entry)
{
    listing_entry shown = describe_listing_entry(entry);
    const char *cells[] = {entry->name, shown.unit ? shown.unit->group.name : shown.stands_for,
                           shown.optional ? "optional" : NULL, shown.title};
    const int widths[] = {LISTING_NAME_WIDTH, LISTING_UNIT_WIDTH, sizeof "optional "};
    size_t last = PLN_COUNT(cells) - 1;
    while (last > 0 && !cells[last])
        last--;
    pln_puts(sink, "  ");
    for (size_t i = 0; i < last; i++)
        if (i != 2 || entry->category == PLN_PASSES)
            pln_printf(sink, "%-*s ", widths[i] - 1, cells[i] ? cells[i] : "");
    pln_puts(sink, cells[last]);
    pln_puts(sink, "\n");
    for (const pln_param *param = shown.params; param && param->name; param++)
        print_listing_param(sink, param);
}

pln_status pln_print_registry(const pln_registry *registry, pln_sink *sink, pln_error *error)
{
    /* In the order of pln_category. */
    static const char titles[][20] = {
        "Passes",   "Aliases", "Named pipelines", "Register allocators",
        "Analyses", "Gates",   "Extension points"};
    const char *gap = "";
    for (pln_category category = PLN_PASSES; category <= PLN_POINTS; category++) {
        const pln_entry *entry = pln_registry_next(registry, category, NULL);
        if (entry) {
            pln_printf(sink, "%s%s:\n", gap, titles[category]);
            gap = "\n";
        }
        for (; entry; entry = pln_registry_next(registry, category, entry))
            print_listing_entry(sink, entry);
    }
    return pln_sink_check(sink, error);
}
