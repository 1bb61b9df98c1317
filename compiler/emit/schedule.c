/* Method: an item's level is the length of the longest chain of items that it needs. Sorting by level, kind and place
 *         keeps every item after those that it needs, brings independent like items together in the order of their
 *         arrays, and leaves a chain of like steps as a repeating pattern. */
#include "compiler/emit/schedule.h"

enum {
    FEWEST_REPEATS = 12, /* below this, straight-line code is faster and hardly longer */
    LONGEST_PERIOD = 32,
    DIGIT_BITS = 11
};

ItemVector schedule_items(Arena *arena, const Task *tasks, int32_t count, Grouping grouping, int needs, int excluded) {
    ItemVector items = {0};
    for (int32_t at = 0; at < count;) {
        const Task *first = &tasks[at];
        Item item = {first, 1, FIRST_TASK_KIND + 2 * first->use.shape->id + first->is_default};
        int found = first->needs;
        if (grouping == GROUP_EVERYTHING && first->mixed != NO_GROUP) {
            item.kind = KIND_MIXED_LOOP;
            for (; at + item.count < count && first[item.count].mixed == first->mixed; item.count++)
                found |= first[item.count].needs;
        } else if (grouping != GROUP_NOTHING && first->loop != NO_GROUP) {
            item.kind = KIND_LOOP;
            while (at + item.count < count && first[item.count].loop == first->loop) item.count++;
        }
        if (!needs || ((found & needs) && !(found & excluded))) PUSH(arena, items, item);
        at += item.count;
    }
    return items;
}

static void set_level(const Emitter *emitter, const Item *item, int32_t *levels, int32_t level) {
    FOR_EACH (i, item->count) {
        const Task *task = &item->tasks[i];
        FOR_EACH (k, task_output_count(task)) levels[task->target + k] = level;
        if (task->loop == NO_GROUP || item->kind >= FIRST_TASK_KIND || (i > 0 && task[-1].loop == task->loop)) continue;
        const Loop *loop = &emitter->form->loops.items[task->loop];
        FOR_EACH (k, loop->unknown_count) levels[loop->unknowns[k]] = level;
    }
}

/* Calls with effects keep the order in which they were sorted. */
static bool has_effect(const Task *task) {
    return task_call(task) && (task->target == NO_VARIABLE || task_call(task)->routine->is_impure);
}

static void find_levels(const Emitter *emitter, const ItemVector *items, int32_t *levels, int32_t *item_levels) {
    int32_t latest_effect = 0, highest = 0;
    FOR_EACH (index, items->count) {
        const Item *item = &items->items[index];
        int32_t level = 0;
        bool is_ordered = false;
        FOR_EACH (i, item->count) {
            const int32_t *row = use_row(emitter->dae, item->tasks[i].use);
            FOR_EACH (slot, item->tasks[i].use.shape->slot_count)
                if (levels[row[slot]] > level) level = levels[row[slot]];
            is_ordered |= has_effect(&item->tasks[i]);
            int32_t loop = item->tasks[i].loop;
            if (loop != NO_GROUP && emitter->form->loops.items[loop].awaits_guesses) level = highest;
        }
        if (is_ordered && latest_effect > level) level = latest_effect;
        item_levels[index] = ++level;
        if (is_ordered) latest_effect = level;
        if (level > highest) highest = level;
        set_level(emitter, item, levels, level);
    }
    FOR_EACH (index, items->count) set_level(emitter, &items->items[index], levels, 0);
}

/* Stable, least significant digit first; `spare` is as long as `order`. */
static void sort_by(int32_t **order, int32_t **spare, const int32_t *keys, int32_t count) {
    int32_t all_bits = 0;
    bool is_sorted = true;
    FOR_EACH (i, count) {
        all_bits |= keys[i];
        is_sorted &= i == 0 || keys[(*order)[i - 1]] <= keys[(*order)[i]];
    }
    for (int shift = 0; !is_sorted && shift < 31 && all_bits >> shift; shift += DIGIT_BITS) {
        enum { MASK = (1 << DIGIT_BITS) - 1 };
        int32_t starts[MASK + 2] = {0}, *from = *order, *to = *spare;
        FOR_EACH (i, count) starts[(keys[i] >> shift & MASK) + 1]++;
        FOR_EACH (digit, MASK) starts[digit + 1] += starts[digit];
        FOR_EACH (i, count) to[starts[keys[from[i]] >> shift & MASK]++] = from[i];
        *order = to;
        *spare = from;
    }
}

void schedule_order(Emitter *emitter, Arena *arena, ItemVector *items, int32_t *levels) {
    int32_t count = items->count;
    if (count < FEWEST_REPEATS) return;
    int32_t *order = arena_integers(arena, count, 0), *spare = arena_integers(arena, count, 0);
    int32_t *keys = arena_integers(arena, count, 0);
    FOR_EACH (i, count) {
        int32_t target = items->items[i].tasks->target;
        order[i] = i;
        keys[i] = target == NO_VARIABLE ? 0 : storage_of(emitter, target)->place - NO_PLACE;
    }
    sort_by(&order, &spare, keys, count);
    FOR_EACH (i, count) keys[i] = items->items[i].kind;
    sort_by(&order, &spare, keys, count);
    find_levels(emitter, items, levels, keys);
    sort_by(&order, &spare, keys, count);
    Item *sorted = NEW_ARRAY(arena, Item, count);
    FOR_EACH (i, count) sorted[i] = items->items[order[i]];
    DISCARD(*items);
    *items = (ItemVector){sorted, count, count};
}

Repetition schedule_repetition(const ItemVector *items, int32_t first) {
    const Item *rest = &items->items[first];
    int32_t count = items->count - first;
    for (int32_t period = 1; period <= LONGEST_PERIOD && period * FEWEST_REPEATS <= count; period++) {
        if (rest[period - 1].kind == KIND_MIXED_LOOP) break;
        int32_t length = period;
        while (length < count && rest[length].kind == rest[length - period].kind) length++;
        if (length / period >= FEWEST_REPEATS) return (Repetition){period, length / period};
    }
    return (Repetition){1, 1};
}
