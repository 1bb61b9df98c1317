/* Scheduling: orders tasks so that like ones come together, and finds the stretches that can be written as loops. */
#ifndef SIMCC_EMIT_SCHEDULE_H
#define SIMCC_EMIT_SCHEDULE_H

#include "compiler/emit/emitter.h"

/* What is ordered as one: a task, an algebraic loop, or a mixed loop. */
typedef struct {
    const Task *tasks;
    int32_t count;
    int32_t kind; /* items of one kind differ only in their operands */
} Item;

typedef VECTOR(Item) ItemVector;

enum { KIND_MIXED_LOOP, KIND_LOOP, FIRST_TASK_KIND };

/* How far tasks are grouped: inside a loop of either kind, that loop is no longer one item. */
typedef enum { GROUP_NOTHING, GROUP_LOOPS, GROUP_EVERYTHING } Grouping;

/* The tasks that have one of `needs` and none of `excluded`, or all tasks if `needs` is 0. */
ItemVector schedule_items(Arena *arena, const Task *tasks, int32_t count, Grouping grouping, int needs, int excluded);
/* `levels` is a zero for each variable, and is left so. The items move to `arena`. */
void schedule_order(Emitter *emitter, Arena *arena, ItemVector *items, int32_t *levels);

typedef struct {
    int32_t period, repeats;
} Repetition;

/* The pattern of kinds that repeats from `first` on; one item once if none repeats often enough for a loop. */
Repetition schedule_repetition(const ItemVector *items, int32_t first);

#endif
