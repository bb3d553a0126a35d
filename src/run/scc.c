/* A call graph's strongly connected components, callees first: Tarjan's algorithm, with its stacks
   threaded through the nodes. */
#include "run/state.h"
#include "support/array.h"

/* Nodes count from 1, so that 0 means none. */
typedef struct pln_graph_node {
    void *function; /* NULL once deleted */
    size_t next_edge, end_edge;
    size_t number, low; /* `number` is 0 until it is reached, and SIZE_MAX once it has an SCC */
    size_t caller;      /* on the search path */
    size_t below;       /* on the stack of nodes that have no SCC yet */
    size_t member;      /* its place in its SCC */
    bool calls_itself;
} graph_node;

static void *reserve_in_graph(pln_runner *runner, void *items, size_t *capacity, size_t needed,
                              size_t size)
{
    void *grown = pln_array_reserve(runner->allocator, items, capacity, needed, size);
    runner->call_graph.incomplete |= !grown;
    return grown ? grown : items;
}

/* The node of a function, or 0. A record may still hold its node from an earlier graph. */
static size_t graph_node_of(const pln_call_graph *graph, const pln_record *record)
{
    const size_t node = record ? record->graph_node : 0;
    return node && node <= graph->node_count && graph->nodes[node].function == record->unit ? node
                                                                                            : 0;
}

static void add_graph_node(pln_runner *runner, void *function, void *data)
{
    pln_call_graph *graph = data;
    pln_record *record = pln_cache_record(runner, &pln_function, function);
    graph->incomplete |= !record;
    graph->nodes = reserve_in_graph(runner, graph->nodes, &graph->node_capacity,
                                    graph->node_count + 2, sizeof(graph_node));
    if (!record || graph->incomplete)
        return;
    record->graph_node = ++graph->node_count;
    graph->nodes[graph->node_count] = (graph_node){function};
}

/* A callee that the module does not list, such as a library function, has no node. */
static void add_graph_edge(pln_runner *runner, void *callee, void *data)
{
    pln_call_graph *graph = data;
    const size_t node = graph_node_of(graph, pln_cache_find(runner, &pln_function, callee));
    graph->edges = reserve_in_graph(runner, graph->edges, &graph->edge_capacity,
                                    graph->edge_count + 1, sizeof(size_t));
    if (node && !graph->incomplete)
        graph->edges[graph->edge_count++] = node;
}

static void read_call_graph(pln_runner *runner, pln_call_graph *graph, void *module)
{
    graph->node_count = graph->edge_count = graph->stack = graph->reached = 0;
    graph->incomplete = false;
    pln_list_units(runner, pln_runner_type(runner, &pln_function)->each, module, add_graph_node,
                   graph);
    for (size_t i = 1; i <= graph->node_count; i++) {
        graph_node *node = &graph->nodes[i];
        node->next_edge = graph->edge_count;
        pln_list_units(runner, runner->config.callees, node->function, add_graph_edge, graph);
        node->end_edge = graph->edge_count;
    }
    graph->members = reserve_in_graph(runner, graph->members, &graph->member_capacity,
                                      graph->node_count + 1, sizeof(void *));
}

static size_t reach_node(pln_call_graph *graph, size_t index, size_t caller)
{
    graph_node *node = &graph->nodes[index];
    node->number = node->low = ++graph->reached;
    node->caller = caller;
    node->below = graph->stack;
    return graph->stack = index;
}

/* Pops the SCC that `head` leads, and visits it. */
static void visit_scc(pln_call_graph *graph, const graph_node *head, pln_call *call)
{
    pln_scc scc = {graph->members, 0, head->calls_itself || head != &graph->nodes[graph->stack]};
    graph_node *node;
    do {
        node = &graph->nodes[graph->stack];
        graph->stack = node->below;
        node->number = SIZE_MAX;
        node->member = scc.count;
        if (node->function)
            scc.functions[scc.count++] = node->function;
    } while (node != head);
    if (scc.count)
        pln_visit(call, &scc);
}

static void search_from(pln_call_graph *graph, size_t start, pln_call *call)
{
    for (size_t at = reach_node(graph, start, 0); at;) {
        graph_node *node = &graph->nodes[at];
        if (node->next_edge == node->end_edge) {
            if (node->low == node->number)
                visit_scc(graph, node, call);
            else if (node->low < graph->nodes[node->caller].low)
                graph->nodes[node->caller].low = node->low;
            at = node->caller;
            continue;
        }
        const size_t callee = graph->edges[node->next_edge++];
        node->calls_itself |= callee == at;
        if (!graph->nodes[callee].number)
            at = reach_node(graph, callee, at);
        else if (graph->nodes[callee].number < node->low)
            node->low = graph->nodes[callee].number;
    }
}

void pln_each_scc(void *module, pln_call *call)
{
    pln_runner *runner = call->runner;
    pln_call_graph *graph = &runner->call_graph;
    if (graph->in_use) {
        pln_fail_run(runner, PLN_ERROR_USAGE, "one walk of the call graph is inside another");
        return;
    }
    graph->in_use = true;
    read_call_graph(runner, graph, module);
    if (graph->incomplete)
        pln_run_out_of_memory(runner);
    for (size_t i = 1; i <= graph->node_count && !graph->incomplete; i++)
        if (!graph->nodes[i].number)
            search_from(graph, i, call);
    graph->in_use = false;
}

void pln_each_in_scc(void *scc, pln_call *call)
{
    const pln_scc *component = scc;
    for (size_t i = 0; i < component->count; i++)
        pln_visit(call, component->functions[i]);
}

void pln_call_graph_forget(pln_runner *runner, const pln_record *record)
{
    const pln_call_graph *graph = &runner->call_graph;
    const size_t index = graph->in_use ? graph_node_of(graph, record) : 0;
    if (!index)
        return;
    graph_node *node = &graph->nodes[index];
    if (node->number == SIZE_MAX && graph->members[node->member] == node->function)
        graph->members[node->member] = NULL;
    node->function = NULL;
}

void pln_call_graph_free(pln_runner *runner)
{
    pln_release(runner->allocator, runner->call_graph.nodes);
    pln_release(runner->allocator, runner->call_graph.edges);
    pln_release(runner->allocator, runner->call_graph.members);
}
