/* Variables of every storage, structures, variable arguments, atomics, unwinding and assembly. */
typedef struct node {
    struct node *next;
    char name[24];
    unsigned kind : 3, is_marked : 1;
    double weight;
} node;

extern void release(node **held);
extern int visit(node *item, int (*order)(const node *, const node *));

static const char *const kinds[] = {"leaf", "branch", "root"};
static int visits, misses, depth;
__thread int last_error;
node first = {&first, "first", 1, 0, 2.5};

__attribute__((weak)) int by_weight(const node *a, const node *b)
{
    return (a->weight > b->weight) - (a->weight < b->weight);
}

__attribute__((constructor)) static void start(void)
{
    depth = visit(&first, by_weight);
}

const char *find(node *list, const node *wanted)
{
    node copy = *wanted;
    node *held __attribute__((cleanup(release))) = list;
    for (; held; held = held->next) {
        visits += visit(&copy, by_weight) + depth;
        if (__builtin_memcmp(held->name, copy.name, 16) == 0)
            return kinds[held->kind % 3];
    }
    last_error = ++misses;
    return 0;
}

long sum(int count, ...)
{
    long terms[count + 1], total = 0;
    __builtin_va_list arguments;
    __builtin_va_start(arguments, count);
    for (int i = 0; i < count; i++)
        terms[i] = __builtin_va_arg(arguments, long);
    __builtin_va_end(arguments);
    while (count-- > 0)
        total = total * 3 + terms[count];
    return total;
}

int take_ticket(int *counter)
{
    int ticket = __atomic_fetch_add(counter, 1, __ATOMIC_SEQ_CST);
    __asm__ volatile("" : "+r"(ticket) : : "memory");
    return ticket;
}
