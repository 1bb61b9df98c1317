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

void components_add(ComponentSearch *search, int32_t root, Components *components) {
    if (search->lowest[root] == 0) enter(search, root);
    while (search->frames.count > 0) {
        struct ComponentFrame *top = &LAST(search->frames);
        const DaeEquation *equation = &search->equations[top->equation];
        if (top->next_slot == equation->shape->slot_count) {
            leave(search, components);
            continue;
        }
        int32_t next = search->equation_of[dae_row(search->dae, equation)[top->next_slot]];
        if (next != UNMATCHED && search->lowest[next] == 0) {
            enter(search, next); /* this slot is looked at again on the way back */
            continue;
        }
        if (next != UNMATCHED && search->lowest[next] < search->lowest[top->equation])
            search->lowest[top->equation] = search->lowest[next];
        top->next_slot++;
    }
}
