/* Finding an earlier task that computes the same thing: a hash table of uses, with chaining. */
#include "compiler/emit/emitter.h"

#include "compiler/base/hash.h"

/* The elements of an array get neighbouring buckets, so that a loop over them does not miss the cache each time. */
static uint32_t hash_of(const int32_t *row, const Shape *shape, int32_t sharing) {
    enum { NEIGHBOUR_BITS = 5, NEIGHBOUR_MASK = (1 << NEIGHBOUR_BITS) - 1 };
    uint64_t scattered = hash_mix((uint64_t)shape->id << 32 | (uint32_t)sharing);
    uint32_t near = 0;
    FOR_EACH (slot, shape->slot_count) {
        scattered = hash_mix(scattered + (uint32_t)(row[slot] >> NEIGHBOUR_BITS));
        near = 3 * near + (uint32_t)(row[slot] & NEIGHBOUR_MASK);
    }
    return (uint32_t)scattered + near;
}

static int32_t *chain_of(const Emitter *emitter, uint32_t hash) {
    return &emitter->shared_chains.items[hash & (uint32_t)(emitter->shared_chains.count - 1)];
}

static void grow_chains(Emitter *emitter) {
    enum { FIRST_COUNT = 256, GROWTH = 4 };
    int32_t count = emitter->shared_chains.count ? GROWTH * emitter->shared_chains.count : FIRST_COUNT;
    DISCARD(emitter->shared_chains);
    emitter->shared_chains = (IntVector){arena_integers(emitter->scratch, count, 0), count, count};
    FOR_EACH (i, emitter->shared_uses.count) {
        int32_t *chain = chain_of(emitter, emitter->shared_uses.items[i].hash);
        emitter->shared_uses.items[i].next = *chain;
        *chain = i + 1;
    }
}

static bool is_same_row(const int32_t *row, const int32_t *other, int32_t count) {
    FOR_EACH (slot, count)
        if (row[slot] != other[slot]) return false;
    return true;
}

int32_t sharing_find(Emitter *emitter, int32_t sharing, Use use, int32_t target) {
    if (emitter->shared_uses.count >= emitter->shared_chains.count) grow_chains(emitter);
    const int32_t *row = use_row(emitter->dae, use);
    uint32_t hash = hash_of(row, use.shape, sharing);
    int32_t *chain = chain_of(emitter, hash);
    for (int32_t at = *chain; at > 0; at = emitter->shared_uses.items[at - 1].next) {
        const SharedUse *earlier = &emitter->shared_uses.items[at - 1];
        if (earlier->hash == hash && earlier->shape == use.shape->id && earlier->sharing == sharing &&
            is_same_row(row, emitter->dae->operands.items + earlier->row, use.shape->slot_count))
            return earlier->target;
    }
    PUSH(emitter->scratch, emitter->shared_uses, (SharedUse){use.shape->id, use.row, sharing, target, hash, *chain});
    *chain = emitter->shared_uses.count;
    return NO_VARIABLE;
}
