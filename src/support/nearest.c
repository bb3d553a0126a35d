/* Suggestions for a misspelt name. */
#include <passline/base.h>

#include <string.h>

static size_t nearest_min(size_t a, size_t b)
{
    return a < b ? a : b;
}

/* Levenshtein's distance, blind to the case of letters. `b` has at most PLN_MAX_NAME bytes. */
static size_t nearest_distance(const char *a, const char *b, size_t b_size)
{
    size_t row[PLN_MAX_NAME + 1];
    for (size_t j = 0; j <= b_size; j++)
        row[j] = j;
    for (; *a; a++) {
        size_t diagonal = row[0]++;
        for (size_t j = 1; j <= b_size; j++) {
            size_t replaced = diagonal + ((*a | 0x20) != (b[j - 1] | 0x20));
            diagonal = row[j];
            row[j] = nearest_min(replaced, nearest_min(row[j], row[j - 1]) + 1);
        }
    }
    return row[b_size];
}

void pln_nearest_offer(pln_nearest *nearest, const char *name)
{
    size_t wanted_size = strlen(nearest->wanted);
    if (wanted_size > PLN_MAX_NAME)
        return;
    size_t size = strlen(name);
    size_t tolerance = wanted_size < 4 ? 1 : nearest_min(2 + wanted_size / 8, 4);
    size_t distance = tolerance + 1;
    if (size + tolerance >= wanted_size && size <= wanted_size + tolerance)
        distance = nearest_distance(name, nearest->wanted, wanted_size);
    if (distance > tolerance) {
        /* Part of a name, such as "cse" for "machine-cse", ranks after every misspelling. */
        if (wanted_size < 3 || !strstr(name, nearest->wanted))
            return;
        distance = tolerance + size;
    }
    for (size_t i = 0; i < PLN_COUNT(nearest->names); i++) {
        if (nearest->names[i] && strcmp(nearest->names[i], name) == 0)
            return;
        if (nearest->names[i] && nearest->distances[i] <= distance)
            continue;
        for (size_t j = PLN_COUNT(nearest->names) - 1; j > i; j--) {
            nearest->names[j] = nearest->names[j - 1];
            nearest->distances[j] = nearest->distances[j - 1];
        }
        nearest->names[i] = name;
        nearest->distances[i] = distance;
        return;
    }
}

void pln_error_suggest(pln_error *error, const pln_nearest *nearest, const char *prefix)
{
    size_t i = 0;
    for (; i < PLN_COUNT(nearest->names) && nearest->names[i]; i++)
        pln_error_append(error, "%s'%s%s'", i ? " or " : "; did you mean ", prefix ? prefix : "",
                         nearest->names[i]);
    if (i > 0)
        pln_error_append(error, "?");
}
