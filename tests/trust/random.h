/* Seeded random numbers (SplitMix64) that are the same on every system. */
#ifndef TESTS_TRUST_RANDOM_H
#define TESTS_TRUST_RANDOM_H

#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>

typedef struct rng {
    uint64_t state;
} rng;

static inline int below(rng *r, int bound)
{
    uint64_t z = r->state += 0x9E3779B97F4A7C15u;
    z = (z ^ (z >> 30)) * 0xBF58476D1CE4E5B9u;
    z = (z ^ (z >> 27)) * 0x94D049BB133111EBu;
    return (int)((z ^ (z >> 31)) % (uint64_t)bound);
}

static inline bool one_in(rng *r, int count)
{
    return below(r, count) == 0;
}

/* Properties are tried on the seeds from 0 up to this. */
static inline unsigned long seed_count(unsigned long by_default)
{
    const char *count = getenv("PASSLINE_TEST_SEEDS");
    return count ? strtoul(count, NULL, 10) : by_default;
}

#endif
