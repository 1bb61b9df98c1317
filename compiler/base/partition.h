/* Disjoint sets of the numbers 0 to count - 1 (union-find with path halving). A set is named by its least member, so
 * nothing depends on the order of merging. */
#ifndef SIMCC_BASE_PARTITION_H
#define SIMCC_BASE_PARTITION_H

#include "compiler/base/arena.h"

typedef struct {
    int32_t *steps_down; /* from each member to its parent; 0 for the least, so fresh memory needs no filling */
} Partition;

static inline Partition partition_create(Arena *arena, int32_t count) {
    return (Partition){NEW_ARRAY(arena, int32_t, count)};
}

static inline int32_t partition_find(Partition partition, int32_t member) {
    int32_t *steps = partition.steps_down;
    while (steps[member] != 0) {
        steps[member] += steps[member - steps[member]];
        member -= steps[member];
    }
    return member;
}

/* Returns whether the two were in different sets. */
static inline bool partition_merge(Partition partition, int32_t one, int32_t other) {
    one = partition_find(partition, one);
    other = partition_find(partition, other);
    if (one != other) partition.steps_down[one > other ? one : other] = abs(one - other);
    return one != other;
}

#endif
