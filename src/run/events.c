/* Telling instrumentation clients what happens. */
#include "run/state.h"
#include "support/array.h"

pln_status pln_runner_attach(pln_runner *runner, const pln_instrument *instrument, pln_error *error)
{
    if (runner->top != runner->frames)
        return pln_error_set(error, PLN_ERROR_USAGE, "cannot attach a client during a run");
    pln_instrument *clients =
        pln_array_reserve(runner->allocator, runner->clients, &runner->client_capacity,
                          runner->client_count + 1, sizeof *clients);
    if (!clients)
        return pln_error_no_memory(error);
    runner->clients = clients;
    pln_copy_sized(&clients[runner->client_count++], sizeof *clients, instrument);
    return PLN_OK;
}

pln_event pln_current_event(pln_runner *runner)
{
    const pln_frame *frame = runner->top;
    return (pln_event){
        .runner = runner,
        .step = frame->call ? frame->call->step : NULL,
        .kind = frame->kind,
        .unit = frame->unit,
        .depth = (size_t)(frame - runner->frames) - 1,
        .by_name = frame->by_name,
        .analysis = frame->computing ? frame->computing->analysis : NULL,
    };
}

void pln_notify(const pln_event *event, size_t hook)
{
    pln_runner *runner = event->runner;
    const bool is_end =
        hook == PLN_HOOK(after) || hook == PLN_HOOK(after_analysis) || hook == PLN_HOOK(leave_unit);
    for (size_t i = 0, count = runner->client_count; i < count; i++) {
        const pln_instrument *client = &runner->clients[is_end ? count - 1 - i : i];
        pln_event_fn *callback = *(pln_event_fn *const *)((const char *)client + hook);
        if (!callback)
            continue;
        pln_error error;
        error.message[0] = '\0';
        const pln_status status = callback(event, client->data, &error);
        if (status != PLN_OK)
            pln_fail_run(runner, status, error.message);
    }
}

void pln_notify_current(pln_runner *runner, size_t hook, pln_outcome outcome)
{
    if (!runner->client_count)
        return;
    pln_event event = pln_current_event(runner);
    event.outcome = outcome;
    pln_notify(&event, hook);
}

bool pln_ask_clients(pln_runner *runner, bool asked_by_pass)
{
    pln_event event = pln_current_event(runner);
    event.asked_by_pass = asked_by_pass;
    bool agreed = true;
    for (size_t i = 0; i < runner->client_count; i++) {
        const pln_instrument *client = &runner->clients[i];
        if (client->should_run && !client->should_run(&event, client->data))
            agreed = false;
    }
    return agreed;
}

bool pln_call_may_optimize(pln_call *call)
{
    return !call->runner->client_count || pln_ask_clients(call->runner, true);
}

void pln_call_count(pln_call *call, const char *counter, long amount)
{
    if (!call->runner->client_count)
        return;
    pln_event event = pln_current_event(call->runner);
    event.counter = counter;
    event.amount = amount;
    pln_notify(&event, PLN_HOOK(counted));
}
