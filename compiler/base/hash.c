#include "compiler/base/hash.h"

#include <string.h>

uint64_t hash_bytes(uint64_t seed, const void *bytes, size_t size) {
    const unsigned char *next = bytes;
    uint64_t hash = seed + size, word;
    for (; size >= sizeof word; size -= sizeof word, next += sizeof word) {
        memcpy(&word, next, sizeof word);
        hash = hash_mix(hash ^ word);
    }
    for (word = 0; size > 0; size--) word = word << 8 | next[size - 1];
    return hash_mix(hash_mix(hash ^ word));
}

uint64_t hash_string(uint64_t seed, const char *text) {
    return hash_bytes(seed, text, strlen(text));
}
