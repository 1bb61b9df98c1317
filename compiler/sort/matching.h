/* Bipartite graphs of equations and variables, and matchings in them. */
#ifndef SIMCC_SORT_MATCHING_H
#define SIMCC_SORT_MATCHING_H

#include "compiler/base/arena.h"

enum { UNMATCHED = -1 };

typedef struct {
    int32_t equation, next_edge;
} SearchFrame;

/* Equations and variables can be added at any time. */
typedef struct {
    Arena *arena;
    IntVector first_edge; /* by equation, with one more entry to close the last */
    IntVector edges;      /* the variables that each equation could determine */
    IntVector variable_of, equation_of;
    VECTOR(bool) is_open; /* by variable: whether it may be matched; false at first */
    IntVector stamps;     /* by variable: the search that last passed it */
    int32_t search;
    IntVector visited; /* the variables that the latest search passed */
    VECTOR(SearchFrame) frames;
} Matching;

void matching_grow(Matching *matching, int32_t variable_count);
/* Makes an equation of the edges pushed since the previous one. */
void matching_end_equation(Matching *matching);
void matching_pair(Matching *matching, int32_t equation, int32_t variable);
/* Pairs them if there is such an edge, and the variable is open and unmatched. */
bool matching_try_pair(Matching *matching, int32_t equation, int32_t variable);
void matching_release(Matching *matching, int32_t equation);
/* Looks for an augmenting path from an unmatched equation. On failure, `visited` holds every variable that the
 * equation competes for. */
bool matching_augment(Matching *matching, int32_t equation);
/* Extends the matching to a maximum one. What is matched stays matched. */
void matching_complete(Matching *matching);

#endif
