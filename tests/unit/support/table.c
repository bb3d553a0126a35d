/* Regular keys, which the hash keeps close together, still leave the chains short. */
#include "support/table.h"
#include "support/test.h"

enum { KEYS = 5000, LONGEST_CHAIN = 12 };

static void add_key(pln_table *table, pln_arena *arena, const void *key, size_t size)
{
    assert_null(pln_table_find(table, key, size));
    void *item = pln_table_intern(table, arena, key, size, sizeof(pln_hashed));
    assert_non_null(item);
    assert_ptr_equal(pln_table_find(table, key, size), item);
}

static void assert_short_chains(const pln_table *table)
{
    const UT_hash_table *state = table->head->hh.tbl;
    assert_int_equal(state->num_items, KEYS);
    assert_true(state->num_buckets <= 4 * KEYS);
    for (unsigned i = 0; i < state->num_buckets; i++)
        assert_true(state->buckets[i].count <= LONGEST_CHAIN);
}

static void addresses_spread_at_every_stride(void **state)
{
    (void)state;
    for (uintptr_t stride = 1; stride <= 65536; stride *= 2) {
        pln_arena arena = {0};
        pln_table table = {0};
        for (uintptr_t i = 0; i < KEYS; i++)
            add_key(&table, &arena, &(const uintptr_t){i * stride}, sizeof i);
        assert_short_chains(&table);
        pln_arena_free(&arena);
    }
}

static void numbered_names_spread_at_every_length(void **state)
{
    (void)state;
    for (int width = 1; width <= 33; width++) {
        pln_arena arena = {0};
        pln_table table = {0};
        for (int i = 0; i < KEYS; i++) {
            char name[40];
            add_key(&table, &arena, name, (size_t)snprintf(name, sizeof name, "%0*d", width, i));
        }
        assert_short_chains(&table);
        pln_arena_free(&arena);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(addresses_spread_at_every_stride),
                                       cmocka_unit_test(numbered_names_spread_at_every_length)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
