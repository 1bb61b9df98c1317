/* Blocks: turns matched equations into steps, in an order in which each needs only earlier ones.
 * Input:  a system with a matching.
 * Output: steps, algebraic loops and mixed loops.
 * Method: one block per strongly connected component. A block with Booleans or Integers in it is sorted again without
 *         them, and repeated until they settle. */
#include "compiler/sort/components.h"

typedef struct {
    Sorter *sorter;
    const System *system;
    ComponentSearch search;
    int32_t *position; /* by variable; -1 outside the block at hand */
    int32_t mixed;
} Blocks;

static void add_step(Blocks *blocks, const DaeEquation *equation, const Term *value, int32_t target, int32_t loop) {
    Sorter *sorter = blocks->sorter;
    Step step = {
        rewrite_part(sorter->dae, value, equation->row), target, loop, blocks->mixed, equation->scope, equation->span};
    PUSH(sorter->dae->arena, sorter->form->programs[blocks->system->program], step);
}

static const DaeEquation *equation_at(const Blocks *blocks, int32_t index) {
    return &blocks->system->equations->items[index];
}

static Solution solution_of(const Blocks *blocks, Assignment assignment) {
    const DaeEquation *equation = equation_at(blocks, assignment.equation);
    return shape_solve(blocks->sorter->symbolic, equation->shape,
                       slot_of_variable(blocks->sorter, equation, assignment.variable));
}

static void add_solved(Blocks *blocks, Assignment assignment, Solution solution, int32_t loop) {
    const DaeEquation *equation = equation_at(blocks, assignment.equation);
    divisors_add(blocks->sorter, equation, solution);
    /* A discrete variable that depends on itself stands on the left, and is iterated. */
    add_step(blocks, equation, solution.value ? solution.value : equation->shape->term->arguments[1],
             assignment.variable, loop);
}

static void add_assignment(Blocks *blocks, Assignment assignment, int32_t loop) {
    add_solved(blocks, assignment, solution_of(blocks, assignment), loop);
}

static void add_loop(Blocks *blocks, const int32_t *equations, int32_t count) {
    Sorter *sorter = blocks->sorter;
    Dae *dae = sorter->dae;
    FOR_EACH (i, count) {
        const DaeEquation *equation = equation_at(blocks, equations[i]);
        if (equation->shape->term->arguments[1]->op != OP_PERFORM) continue;
        report_unsupported(sorter->compilation, equation->span,
                           "a discrete or parameter call with hundreds of results that its own arguments depend on");
        return;
    }
    Arena *arena = arena_scratch(sorter->scratch);
    Tearing tearing = tearing_find(sorter, arena, blocks->system, equations, count, blocks->position);
    int32_t loop = sorter->form->loops.count;
    const int32_t *unknowns = COPY_ARRAY(dae->arena, tearing.unknowns.items, tearing.unknowns.count);
    bool awaits_guesses = false;
    FOR_EACH (i, blocks->system->program == SIM_INITIAL_PROGRAM ? tearing.unknowns.count : 0)
        awaits_guesses |= guess_is_late(sorter, unknowns[i]);
    PUSH(dae->arena, sorter->form->loops,
         (Loop){unknowns, tearing.unknowns.count, count, tearing.is_linear, awaits_guesses});
    FOR_EACH (i, tearing.inner.count) add_assignment(blocks, tearing.inner.items[i], loop);
    FOR_EACH (i, tearing.residuals.count) {
        const DaeEquation *equation = equation_at(blocks, tearing.residuals.items[i]);
        int32_t residual = dae_add_variable(dae, ROLE_AUXILIARY, VARIABILITY_CONTINUOUS, true);
        add_step(blocks, equation, shape_residual(sorter->symbolic, equation->shape), residual, loop);
    }
    arena_release(arena);
}

static Assignment assignment_of(const Blocks *blocks, int32_t equation) {
    return (Assignment){equation, blocks->system->matching.variable_of.items[equation]};
}

static bool computes_real(const Blocks *blocks, int32_t equation) {
    return variable_of(blocks->sorter, assignment_of(blocks, equation).variable)->is_real;
}

/* A start may lie where an equation leaves its variable free, as a stuck brake at rest does its torque. The solver of
 * linear loops copes with that; a division would not. */
static bool may_be_singular(Blocks *blocks, Assignment assignment, const Term *divisor) {
    int32_t row = equation_at(blocks, assignment.equation)->row;
    if (!divisor || !computes_real(blocks, assignment.equation) || is_parameter_term(blocks->sorter, divisor, row))
        return false;
    return blocks->system->program == SIM_INITIAL_PROGRAM ||
           probe_starts_at_zero(blocks->sorter, blocks->system, divisor, row);
}

static bool try_closed_form(Blocks *blocks, Assignment assignment) {
    Solution solution = solution_of(blocks, assignment);
    if (!solution.value || may_be_singular(blocks, assignment, solution.divisor)) return false;
    add_solved(blocks, assignment, solution, NO_GROUP);
    return true;
}

static void add_block(Blocks *blocks, const int32_t *equations, int32_t count);

static void add_blocks(Blocks *blocks, const Components *components) {
    FOR_EACH (i, components->ends.count) {
        int32_t first = i ? components->ends.items[i - 1] : 0;
        add_block(blocks, &components->equations.items[first], components->ends.items[i] - first);
    }
}

static Components sort_part(Blocks *blocks, const int32_t *equations, int32_t count, bool is_real) {
    Components components = {0};
    FOR_EACH (i, count)
        if (computes_real(blocks, equations[i]) == is_real) components_forget(&blocks->search, equations[i]);
    FOR_EACH (i, count) components_add(&blocks->search, equations[i], &components);
    return components;
}

static IntVector find_feedback(Blocks *blocks, int32_t first_step) {
    enum { PENDING = 0, SETTLED = -1 };
    Sorter *sorter = blocks->sorter;
    const Program *program = &sorter->form->programs[blocks->system->program];
    for (int32_t i = first_step; i < program->count; i++)
        if (!variable_of(sorter, program->items[i].target)->is_real)
            blocks->position[program->items[i].target] = PENDING;
    IntVector feedback = {0};
    for (int32_t i = first_step; i < program->count; i++) {
        const Step *step = &program->items[i];
        FOR_EACH (slot, step->use.shape->slot_count) {
            int32_t variable = use_row(sorter->dae, step->use)[slot];
            if (blocks->position[variable] == PENDING) PUSH(sorter->dae->arena, feedback, variable);
            blocks->position[variable] = SETTLED;
        }
        if (!variable_of(sorter, step->target)->is_real) blocks->position[step->target] = SETTLED;
    }
    return feedback;
}

static void add_mixed_loop(Blocks *blocks, const int32_t *equations, int32_t count) {
    StateForm *form = blocks->sorter->form;
    int32_t first_step = form->programs[blocks->system->program].count;
    blocks->mixed = form->mixed.count;
    Components reals = sort_part(blocks, equations, count, true), others = sort_part(blocks, equations, count, false);
    add_blocks(blocks, &reals);
    FOR_EACH (i, others.equations.count)
        add_assignment(blocks, assignment_of(blocks, others.equations.items[i]), NO_GROUP);
    blocks->mixed = NO_GROUP;
    PUSH(form->dae->arena, form->mixed, (MixedLoop){find_feedback(blocks, first_step)});
}

static void add_block(Blocks *blocks, const int32_t *equations, int32_t count) {
    Assignment first = assignment_of(blocks, equations[0]);
    if (first.variable == UNMATCHED) {
        const DaeEquation *equation = equation_at(blocks, first.equation);
        add_step(blocks, equation, equation->shape->term, NO_VARIABLE, NO_GROUP);
        return;
    }
    if (count == 1 && try_closed_form(blocks, first)) return;
    FOR_EACH (i, count) calls_expand_seeds(blocks->sorter, &blocks->system->equations->items[equations[i]]);
    if (count == 1 && try_closed_form(blocks, first)) return;
    bool is_real = true;
    FOR_EACH (i, count) is_real &= computes_real(blocks, equations[i]);
    (is_real ? add_loop : add_mixed_loop)(blocks, equations, count);
}

void blocks_sort(Sorter *sorter, const System *system, const IntVector *roots) {
    Arena *arena = arena_scratch(sorter->scratch);
    Blocks blocks = {sorter, system,
                     components_begin(arena, sorter->dae, system->equations, system->matching.equation_of.items),
                     arena_integers(arena, sorter->dae->variables.count, -1), NO_GROUP};
    Components components = {0};
    FOR_EACH (i, roots->count) components_add(&blocks.search, roots->items[i], &components);
    if (system->program == SIM_INITIAL_PROGRAM) components = guesses_put_first(sorter, arena, system, components);
    RESERVE(sorter->dae->arena, sorter->form->programs[system->program], components.equations.count);
    add_blocks(&blocks, &components);
    arena_release(arena);
}
