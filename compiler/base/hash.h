/* 64-bit fingerprints, for the names and checksums of files. They are no defence against an adversary. */
#ifndef SIMCC_BASE_HASH_H
#define SIMCC_BASE_HASH_H

#include <stddef.h>
#include <stdint.h>

uint64_t hash_bytes(uint64_t seed, const void *bytes, size_t size);
uint64_t hash_string(uint64_t seed, const char *text);

#endif
