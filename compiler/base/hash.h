/* 64-bit fingerprints, for hash tables and for the names and checksums of files.
 * They are no defence against an adversary. */
#ifndef SIMCC_BASE_HASH_H
#define SIMCC_BASE_HASH_H

#include <stddef.h>
#include <stdint.h>

static inline uint64_t hash_mix(uint64_t bits) {
    bits *= UINT64_C(0x9E3779B97F4A7C15); /* 2^64 over the golden ratio */
    return bits ^ (bits >> 32);
}

uint64_t hash_bytes(uint64_t seed, const void *bytes, size_t size);
uint64_t hash_string(uint64_t seed, const char *text);

#endif
