/* Strongly connected components of the graph in which an equation points to those that compute its operands. */
#ifndef SIMCC_SORT_COMPONENTS_H
#define SIMCC_SORT_COMPONENTS_H

#include "compiler/sort/sorter.h"

typedef struct {
    Arena *arena;
    const Dae *dae;
    const DaeEquation *equations;
    const int32_t *equation_of; /* by variable, or UNMATCHED */
    int32_t *lowest;            /* by equation: 0 until it is reached */
    IntVector stack;
    VECTOR(struct ComponentFrame) frames;
} ComponentSearch;

/* Components in order of evaluation: number i ends before `equations[ends[i]]`. */
typedef struct {
    IntVector equations, ends;
} Components;

ComponentSearch components_begin(Arena *arena, const Dae *dae, const EquationVector *equations,
                                 const int32_t *equation_of);
/* Appends the components that `root` needs and that no earlier call has found. */
void components_add(ComponentSearch *search, int32_t root, Components *components);
/* Lets later calls find this equation again. */
void components_forget(ComponentSearch *search, int32_t equation);

/* guesses.c: reorders the components of the initial system, so that loops follow what their start values depend on. */
Components guesses_put_first(Sorter *sorter, Arena *arena, const System *system, Components components);

#endif
