/* Branches, loops, switches, recursion and calls. */
extern int emit(const char *text, int value);

int collatz(unsigned n)
{
    int steps = 0;
    for (; n > 1; steps++)
        n = n % 2 ? 3 * n + 1 : n / 2;
    return steps;
}

static int partition(int *items, int low, int high)
{
    int pivot = items[high], split = low;
    for (int i = low; i <= high; i++)
        if (items[i] <= pivot) {
            int moved = items[i];
            items[i] = items[split];
            items[split++] = moved;
        }
    return split - 1;
}

void sort(int *items, int low, int high)
{
    if (low >= high)
        return;
    int split = partition(items, low, high);
    sort(items, low, split - 1);
    sort(items, split + 1, high);
}

int interpret(const unsigned char *code, int *top)
{
    for (;; code++)
        switch (*code) {
        case 0:
            return *top;
        case 1:
            *++top = *++code;
            break;
        case 2:
            top[-1] += top[0];
            top--;
            break;
        case 3:
            top[-1] *= top[0];
            top--;
            break;
        case 4:
            code += *top-- ? code[1] : 1;
            break;
        case 5:
            emit("top", *top);
            break;
        case 6:
            *top = -*top;
            break;
        default:
            return emit("bad code", *code);
        }
}

int count_primes(char *is_composite, int limit)
{
    int count = 0;
    for (int i = 2; i < limit; i++) {
        if (is_composite[i])
            continue;
        count++;
        for (int multiple = 2 * i; multiple < limit; multiple += i)
            is_composite[multiple] = 1;
    }
    return count;
}
