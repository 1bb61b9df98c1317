/* A start value may depend on parameters with fixed = false (MLS 8.6), so a loop that takes it for a guess should wait
 * for them. That is only a wish, as they may in turn depend on the loop.
 * Input:  the components of the initial system, in an order of evaluation.
 * Output: another such order, in which as many loops as possible follow their guesses.
 * Method: passes that take every component whose operands and guesses are known. */
#include "compiler/sort/components.h"

/* Each pass that gets nowhere gives up one loop's wish. After so many, all are given up, which bounds the work. */
enum { MOST_STALLS = 32 };

typedef struct {
    Sorter *sorter;
    const System *system;
    bool *is_placed; /* by equation */
} Ordering;

bool guess_is_late(Sorter *sorter, int32_t variable) {
    const Traits *traits = traits_of(sorter, variable);
    return traits->has_start && variable_of(sorter, signed_variable(traits->start))->is_free;
}

static bool is_at_hand(const Ordering *ordering, int32_t variable) {
    int32_t equation = ordering->system->matching.equation_of.items[variable];
    return equation == UNMATCHED || ordering->is_placed[equation];
}

static bool has_guess(const Ordering *ordering, int32_t index, bool is_alone) {
    Sorter *sorter = ordering->sorter;
    const DaeEquation *equation = &ordering->system->equations->items[index];
    int32_t variable = ordering->system->matching.variable_of.items[index];
    return variable == UNMATCHED || !guess_is_late(sorter, variable) ||
           is_at_hand(ordering, signed_variable(traits_of(sorter, variable)->start)) ||
           (is_alone &&
            shape_solve(sorter->symbolic, equation->shape, slot_of_variable(sorter, equation, variable)).value);
}

static bool try_to_place(const Ordering *ordering, const int32_t *equations, int32_t count, bool needs_guesses) {
    bool is_ready = true;
    FOR_EACH (i, count) ordering->is_placed[equations[i]] = true;
    for (int32_t i = 0; i < count && is_ready; i++) {
        const DaeEquation *equation = &ordering->system->equations->items[equations[i]];
        FOR_EACH (slot, equation->shape->slot_count)
            is_ready &= is_at_hand(ordering, dae_row(ordering->sorter->dae, equation)[slot]);
        is_ready = is_ready && (!needs_guesses || has_guess(ordering, equations[i], count == 1));
    }
    FOR_EACH (i, count) ordering->is_placed[equations[i]] = is_ready;
    return is_ready;
}

Components guesses_put_first(Sorter *sorter, Arena *arena, const System *system, Components components) {
    bool is_any_late = false;
    FOR_EACH (i, components.equations.count) {
        int32_t variable = system->matching.variable_of.items[components.equations.items[i]];
        is_any_late |= variable != UNMATCHED && guess_is_late(sorter, variable);
    }
    if (!is_any_late) return components;
    Ordering ordering = {sorter, system, NEW_ARRAY(arena, bool, system->equations->count)};
    Components ordered = {0};
    int32_t stalls = 0;
    for (bool is_stalled = false; ordered.ends.count < components.ends.count; stalls += is_stalled) {
        int32_t earlier_count = ordered.ends.count;
        FOR_EACH (i, components.ends.count) {
            int32_t first = i ? components.ends.items[i - 1] : 0, count = components.ends.items[i] - first;
            const int32_t *equations = &components.equations.items[first];
            if (ordering.is_placed[equations[0]] ||
                !try_to_place(&ordering, equations, count, !is_stalled && stalls < MOST_STALLS))
                continue;
            is_stalled = false;
            vector_append(arena, &ordered.equations, equations, count);
            PUSH(arena, ordered.ends, ordered.equations.count);
        }
        is_stalled = ordered.ends.count == earlier_count;
    }
    return ordered;
}
