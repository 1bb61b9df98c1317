/* The SplitMix64 generator. */
#include "tests/support/random.h"

uint64_t random_bits(Random *random) {
    uint64_t bits = random->state += 0x9e3779b97f4a7c15;
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
    return bits ^ (bits >> 31);
}

int32_t random_below(Random *random, int32_t limit) {
    return (int32_t)(random_bits(random) % (uint64_t)limit);
}

double random_between(Random *random, double low, double high) {
    return low + (high - low) * (double)(random_bits(random) >> 11) * 0x1p-53;
}

void random_shuffle(Random *random, int32_t *items, int32_t count) {
    for (int32_t i = count - 1; i > 0; i--) {
        int32_t other = random_below(random, i + 1), item = items[i];
        items[i] = items[other];
        items[other] = item;
    }
}
