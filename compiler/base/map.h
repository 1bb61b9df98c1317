/* Hash tables. Neither can be walked in hash order, so no output depends on an address. All zeros is empty. */
#ifndef SIMCC_BASE_MAP_H
#define SIMCC_BASE_MAP_H

#include "compiler/base/arena.h"

/* From a pointer (not NULL), such as an interned name, to a pointer. */
typedef struct {
    struct MapEntry *entries;
    int32_t count, capacity;
} Map;

/* NULL if absent. */
void *map_get(const Map *map, const void *key);
void map_put(Arena *arena, Map *map, const void *key, const void *value);

typedef struct {
    const void *bytes; /* a copy, followed by a zero byte */
    uint32_t size;
} Key;

/* Numbers distinct byte strings 0, 1, 2, ... in order of arrival; callers keep what they know in a parallel vector. */
typedef struct {
    VECTOR(Key) keys;
    struct KeyBucket *buckets;
    int32_t capacity;
} KeyTable;

/* The key's number, which equals the earlier `keys.count` if it is new. */
int32_t key_intern(Arena *arena, KeyTable *table, const void *bytes, size_t size);
/* -1 if absent. */
int32_t key_find(const KeyTable *table, const void *bytes, size_t size);

#endif
