/* What an event is about: its unit, that unit's name, and the function that it is part of. */
#include "instrument/debugger.h"
#include "support/array.h"

#include <inttypes.h>
#include <string.h>

const pln_unit_type *pln_debug_type(const pln_debugger *debugger, const pln_kind *kind)
{
    static const pln_unit_type undescribed = {0};
    const pln_debug_config *config = &debugger->config;
    if (debugger->runner)
        return pln_runner_type(debugger->runner, kind);
    for (size_t i = 0; i < config->type_count; i++) {
        const pln_unit_type *type =
            (const void *)((const char *)config->types + i * config->type_size);
        if (type->kind == kind)
            return type;
    }
    return &undescribed;
}

pln_sink pln_debug_rewrite(pln_buffer *buffer)
{
    pln_buffer_clear(buffer);
    return pln_buffer_sink(buffer);
}

void pln_debug_write_line_safe(pln_sink *sink, const char *text)
{
    while (*text) {
        size_t plain = 0;
        while ((unsigned char)text[plain] >= ' ')
            plain++;
        pln_write(sink, text, plain);
        text += plain;
        if (*text)
            pln_printf(sink, "\\x%02x", (unsigned)*text++);
    }
}

static bool activity_make_room(pln_debugger *debugger)
{
    size_t had = debugger->capacity;
    pln_activity *stack =
        pln_array_reserve(debugger->arena.allocator, debugger->stack, &debugger->capacity,
                          debugger->depth + 1, sizeof *stack);
    if (!stack)
        return false;
    debugger->stack = stack;
    for (size_t i = had; i < debugger->capacity; i++)
        stack[i].name = stack[i].before = (pln_buffer){.allocator = debugger->arena.allocator};
    return true;
}

/* A copy, since a pass may delete the unit. One without a name gets a number. */
static void activity_name_subject(pln_debugger *debugger, pln_activity *activity)
{
    pln_subject *subject = &activity->subject;
    const pln_unit_type *type = pln_debug_type(debugger, subject->kind);
    const char *name =
        type->name && subject->unit ? type->name(subject->unit, debugger->config.context) : NULL;
    pln_sink sink = pln_debug_rewrite(&activity->name);
    if (name && *name)
        pln_debug_write_line_safe(&sink, name);
    else
        pln_printf(&sink, "#%" PRIu64, ++debugger->units);
    pln_debug_check(debugger, &sink);
    subject->name = pln_buffer_text(&activity->name);

    pln_chosen_name *chosen =
        pln_table_find(&debugger->chosen_names, subject->name, activity->name.size);
    if (chosen)
        activity->chosen = chosen->seen = true;
}

pln_activity *pln_debug_prepare(pln_debugger *debugger, const pln_event *event)
{
    debugger->just_ended = false;
    if (debugger->lost || !activity_make_room(debugger)) {
        pln_error_no_memory(pln_debug_trouble(debugger));
        return NULL;
    }
    pln_activity *activity = &debugger->stack[debugger->depth];
    const pln_activity *outer = debugger->depth ? activity - 1 : NULL;
    *activity = (pln_activity){activity->name,
                               activity->before,
                               event->step,
                               .subject = {event->kind, event->unit},
                               .chosen = outer ? outer->chosen : !debugger->chosen_names.head,
                               .by_name = event->by_name};
    bool same_unit = outer && (outer->subject.unit == event->unit || !event->unit);
    if (same_unit && outer->subject.kind == event->kind) {
        activity->subject.name = outer->subject.name;
        activity->owner = outer->owner;
        return activity;
    }
    activity_name_subject(debugger, activity);
    const pln_kind *around = outer ? outer->owner.kind : &pln_module;
    bool stands_alone = around == &pln_module || around == &pln_cgscc || around == event->kind;
    activity->owner = stands_alone ? activity->subject : outer->owner;
    return activity;
}

static void activity_write_subject(pln_sink *sink, const char *preposition,
                                   const pln_subject *subject)
{
    pln_printf(sink, " %s %s ", preposition, subject->kind ? subject->kind->group.name : "unit");
    pln_puts(sink, subject->name);
}

void pln_debug_write_place(const pln_debugger *debugger, pln_sink *sink,
                           const pln_activity *activity)
{
    pln_puts(sink, pln_debug_node(debugger, activity->step)->ref);
    activity_write_subject(sink, "on", &activity->subject);
    if (pln_debug_is_part(activity))
        activity_write_subject(sink, "in", &activity->owner);
}
