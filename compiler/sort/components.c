/* Method: Tarjan, SIAM J. Computing 1(2), 1972, with a stack of its own and with depths in it for numbers. */
#include "compiler/sort/components.h"

enum { FINISHED = INT32_MAX };

struct ComponentFrame {
    int32_t equation, next_slot, number;
};

ComponentSearch components_begin(Arena *arena, const Dae *dae, const EquationVector *equations,
                                 const int32_t *equation_of) {
    return (ComponentSearch){.arena = arena,
                             .dae = dae,
                             .equations = equations->items,
                             .equation_of = equation_of,
                             .lowest = arena_integers(arena, equations->count, 0)};
}

void components_forget(ComponentSearch *search, int32_t equation) {
    search->lowest[equation] = 0;
}

static void enter(ComponentSearch *search, int32_t equation) {
    PUSH(search->arena, search->stack, equation);
    search->lowest[equation] = search->stack.count;
    PUSH(search->arena, search->frames, (struct ComponentFrame){equation, 0, search->stack.count});
}

static void leave(ComponentSearch *search, Components *components) {
    struct ComponentFrame frame = search->frames.items[--search->frames.count];
    if (search->lowest[frame.equation] != frame.number) return;
    while (search->stack.count >= frame.number) {
        int32_t member = search->stack.items[--search->stack.count];
        search->lowest[member] = FINISHED;
        PUSH(search->arena, components->equations, member);
    }
    PUSH(search->arena, components->ends, components->equations.count);
}

/* Passes the operands that lead nowhere new. Returns the first equation not yet reached, or UNMATCHED. */
static inline int32_t advance(const ComponentSearch *search, struct ComponentFrame *frame) {
    const DaeEquation *equation = &search->equations[frame->equation];
    const int32_t *row = dae_row(search->dae, equation);
    int32_t lowest = search->lowest[frame->equation], slot = frame->next_slot, unreached = UNMATCHED;
    for (; slot < equation->shape->slot_count; slot++) {
        int32_t next = search->equation_of[row[slot]];
        if (next == UNMATCHED) continue;
        if (search->lowest[next] == 0) {
            unreached = next; /* this slot is looked at again on the way back */
            break;
        }
        if (search->lowest[next] < lowest) lowest = search->lowest[next];
    }
    search->lowest[frame->equation] = lowest;
    frame->next_slot = slot;
    return unreached;
}

void components_add(ComponentSearch *search, int32_t root, Components *components) {
    if (search->lowest[root] == 0) enter(search, root);
    while (search->frames.count > 0) {
        int32_t next = advance(search, &LAST(search->frames));
        if (next == UNMATCHED)
            leave(search, components);
        else
            enter(search, next);
    }
}
