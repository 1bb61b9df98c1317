/* Open addressing with linear probing, at most half full. */
#include "compiler/base/map.h"

#include "compiler/base/hash.h"

#include <string.h>

struct MapEntry {
    const void *key, *value;
};

struct KeyBucket {
    uint32_t hash;
    int32_t number_plus_one;
};

enum { FIRST_CAPACITY = 8 };

static struct MapEntry *map_entry(const Map *map, const void *key) {
    uint32_t mask = (uint32_t)map->capacity - 1, at = (uint32_t)hash_mix((uintptr_t)key) & mask;
    while (map->entries[at].key && map->entries[at].key != key) at = (at + 1) & mask;
    return &map->entries[at];
}

void *map_get(const Map *map, const void *key) {
    return map->count ? (void *)map_entry(map, key)->value : NULL;
}

void map_put(Arena *arena, Map *map, const void *key, const void *value) {
    if (2 * map->count >= map->capacity) {
        Map old = *map;
        map->capacity = old.capacity ? 2 * old.capacity : FIRST_CAPACITY;
        map->entries = NEW_ARRAY(arena, struct MapEntry, map->capacity);
        FOR_EACH (i, old.capacity)
            if (old.entries[i].key) *map_entry(map, old.entries[i].key) = old.entries[i];
    }
    struct MapEntry *entry = map_entry(map, key);
    map->count += !entry->key;
    *entry = (struct MapEntry){key, value};
}

static uint32_t hash_of_key(const void *bytes, size_t size) {
    return (uint32_t)hash_bytes(0, bytes, size);
}

static struct KeyBucket *key_bucket(const KeyTable *table, const void *bytes, size_t size, uint32_t hash) {
    uint32_t mask = (uint32_t)table->capacity - 1;
    for (uint32_t at = hash & mask;; at = (at + 1) & mask) {
        struct KeyBucket *bucket = &table->buckets[at];
        if (!bucket->number_plus_one) return bucket;
        if (bucket->hash != hash) continue;
        const Key *key = &table->keys.items[bucket->number_plus_one - 1];
        if (key->size == size && (size == 0 || memcmp(key->bytes, bytes, size) == 0)) return bucket;
    }
}

static void grow_buckets(Arena *arena, KeyTable *table) {
    const struct KeyBucket *old = table->buckets;
    int32_t old_capacity = table->capacity;
    table->capacity = old_capacity ? 2 * old_capacity : FIRST_CAPACITY;
    table->buckets = NEW_ARRAY(arena, struct KeyBucket, table->capacity);
    uint32_t mask = (uint32_t)table->capacity - 1;
    FOR_EACH (i, old_capacity) {
        if (!old[i].number_plus_one) continue;
        uint32_t at = old[i].hash & mask;
        while (table->buckets[at].number_plus_one) at = (at + 1) & mask;
        table->buckets[at] = old[i];
    }
}

int32_t key_intern(Arena *arena, KeyTable *table, const void *bytes, size_t size) {
    if (2 * table->keys.count >= table->capacity) grow_buckets(arena, table);
    uint32_t hash = hash_of_key(bytes, size);
    struct KeyBucket *bucket = key_bucket(table, bytes, size, hash);
    if (!bucket->number_plus_one) {
        PUSH(arena, table->keys, (Key){arena_string(arena, bytes, size), (uint32_t)size});
        *bucket = (struct KeyBucket){hash, table->keys.count};
    }
    return bucket->number_plus_one - 1;
}

int32_t key_find(const KeyTable *table, const void *bytes, size_t size) {
    return table->capacity ? key_bucket(table, bytes, size, hash_of_key(bytes, size))->number_plus_one - 1 : -1;
}
