/* The unit's text before and after a pass: printed once, for all that need it. */
#include "instrument/debugger.h"
#include "instrument/linediff.h"

#include <string.h>

static bool dump_compares(const pln_debugger *debugger, const pln_activity *pass)
{
    return pass->chosen && (debugger->options.print_changed || debugger->report.sink);
}

/* Whether every pass of this unit needs the text that it starts from. */
static bool dump_follows(const pln_debugger *debugger, const pln_activity *pass)
{
    return dump_compares(debugger, pass) || debugger->options.reproducer;
}

/* Returns whether the host can print the unit. */
static bool dump_capture(pln_debugger *debugger, const pln_subject *subject, pln_buffer *text)
{
    const pln_unit_type *type = pln_debug_type(debugger, subject->kind);
    pln_sink sink = pln_debug_rewrite(text);
    if (type->print)
        type->print(subject->unit, &sink, debugger->config.context);
    if (text->size && text->text[text->size - 1] != '\n')
        pln_puts(&sink, "\n");
    pln_debug_check(debugger, &sink);
    debugger->captured |= type->print != NULL;
    return type->print;
}

/* A banner and then `text`, or the changes to it from `earlier`. Either may be NULL. */
static void dump_write(pln_debugger *debugger, const pln_activity *pass, const char *what,
                       const char *remark, const pln_buffer *earlier, const pln_buffer *text)
{
    pln_sink dump = pln_debug_rewrite(&debugger->scratch);
    debugger->dumped = true;
    pln_printf(&dump, "*** IR %s ", what);
    pln_debug_write_place(debugger, &dump, pass);
    pln_printf(&dump, "%s ***\n", remark);
    if (earlier)
        pln_write_line_diff(&dump, earlier, text, 3);
    else if (text)
        pln_write(&dump, text->text, text->size);
    pln_debug_send(debugger, &dump, debugger->config.log);
}

static const char *dump_remark(bool printed)
{
    return printed ? "" : " (the host cannot print it)";
}

void pln_debug_dump_before(pln_debugger *debugger, pln_activity *pass)
{
    const pln_watched *node = pln_debug_node(debugger, pass->step);
    bool shown = pass->chosen && node->print_before;
    if (node->cleanup && !pass->continues) {
        if (shown)
            dump_write(debugger, pass, "Dump Before", " (cleanup)", NULL, NULL);
        return;
    }
    if (pass->continues && dump_compares(debugger, pass)) {
        pln_buffer spare = pass->before;
        pass->before = debugger->after;
        debugger->after = spare;
        pass->printed = pln_debug_type(debugger, pass->subject.kind)->print;
    } else if (shown || dump_follows(debugger, pass)) {
        pass->printed = dump_capture(debugger, &pass->subject, &pass->before);
    }
    if (shown)
        dump_write(debugger, pass, "Dump Before", dump_remark(pass->printed), NULL, &pass->before);
}

bool pln_debug_dump_after(pln_debugger *debugger, const pln_activity *pass, const pln_event *event)
{
    const pln_buffer *before = &pass->before, *after = &debugger->after;
    const pln_watched *node = pln_debug_node(debugger, pass->step);
    bool shown = pass->chosen && node->print_after;
    bool compares = dump_compares(debugger, pass);
    if (!pln_debug_left_intact(debugger, event)) {
        const char *why = event->outcome == PLN_FAILED ? " (failed)" : " (cleanup)";
        if (shown)
            dump_write(debugger, pass, "Dump After", event->unit ? why : " (deleted)", NULL, NULL);
        return false;
    }
    if (!shown && !compares)
        return false;
    bool printed = dump_capture(debugger, &pass->subject, &debugger->after);
    bool changed =
        compares && (before->size != after->size ||
                     (after->size && memcmp(before->text, after->text, after->size) != 0));
    pln_changes style = changed ? debugger->options.print_changed : 0;
    if (style == PLN_CHANGES_AS_DIFFS)
        dump_write(debugger, pass, "Changed By", "", before, after);
    if (shown || style == PLN_CHANGES_IN_FULL)
        dump_write(debugger, pass, "Dump After", dump_remark(printed), NULL, after);
    return changed;
}

/* Says why an option had no effect. */
void pln_debug_write_notes(const pln_debugger *debugger)
{
    const pln_debug_options *options = &debugger->options;
    pln_sink *log = debugger->config.log;
    if (!debugger->runs)
        return;
    for (const pln_chosen_name *name = NULL;
         (name = pln_table_next(&debugger->chosen_names, name));) {
        if (name->seen)
            continue;
        pln_puts(log, "note: -filter-print-funcs met no unit named '");
        pln_puts(log, pln_table_key(name));
        pln_puts(log, "'\n");
    }
    if ((options->print_before.first || options->print_after.first) && !debugger->dumped)
        pln_puts(log, "note: nothing was printed, since no chosen step ran on a chosen unit\n");
    if (options->filter_print_funcs.first && !options->print_before.first &&
        !options->print_after.first && !options->print_before_all && !options->print_after_all &&
        !options->print_changed && !options->html_report)
        pln_puts(log, "note: -filter-print-funcs has no dump or report to narrow\n");
    if (options->print_changed && !debugger->captured)
        pln_puts(log, "note: -print-changed met no unit that the host can print\n");
    if (options->verify_each && !debugger->verified)
        pln_puts(log, "note: -verify-each met no unit that the host can verify\n");
}
