/* Seeded random numbers for property tests: `Random random = {seed};`. */
#ifndef SIMCC_TESTS_RANDOM_H
#define SIMCC_TESTS_RANDOM_H

#include <stdint.h>

typedef struct {
    uint64_t state;
} Random;

uint64_t random_bits(Random *random);
/* From 0 to limit - 1. */
int32_t random_below(Random *random, int32_t limit);
double random_between(Random *random, double low, double high);
void random_shuffle(Random *random, int32_t *items, int32_t count);

#endif
