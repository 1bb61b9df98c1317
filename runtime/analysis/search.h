/* The state of a search for an equilibrium, and its linear algebra. Everything here runs under a guard. */
#ifndef SIMCC_RUNTIME_ANALYSIS_SEARCH_H
#define SIMCC_RUNTIME_ANALYSIS_SEARCH_H

#include "runtime/algebra/tape.h"
#include "runtime/analysis/echelon.h"
#include "runtime/core/private.h"

enum { SIM_PROBE_COUNT = 3 }; /* points at which a quantity must be seen to be conserved */

/* Of a derivative, relative to its terms. */
#define SIM_RESIDUAL_TOLERANCE 1e-9

struct SimSearch {
    SimInstance *s;
    /* Each vector has `count` items: for the n states, then for what extends a Jacobian that would be dense. */
    int32_t n, count;
    const SimTape *tape;
    double *x, *f;               /* in `v` */
    double *from, *slope, *size; /* the states where `jacobian` was taken, their derivatives and their sizes */
    const SimSparse *jacobian;
    double *anchor; /* states at which the conserved quantities have their values */
    double *reach;  /* the size of each state at the start, or its nominal value */
    double *nominals;
    double *influence;         /* of each state on the derivatives; zero for one such as the angle of a free shaft */
    double *peak, *peak_terms; /* of each state and derivative along the path */
    double *right_side, *step, *second_step;
    bool is_linear, is_singular;

    SimVectors conserved;            /* the weights of each quantity, by state */
    SimVectors shares;               /* the same by columns; an index is the equation that the quantity stands in for */
    int32_t *replaced;               /* those equations, by quantity */
    uint8_t *is_replaced;            /* by equation */
    SimVectors transposed;           /* the Jacobian's columns; a value is a position among its entries, plus one */
    int32_t *order;                  /* in which the states are eliminated */
    double *probes[SIM_PROBE_COUNT]; /* the Jacobian's entries, and then the derivatives */
    SimVectors columns;
    int32_t *diagonal;
    SimEchelon matrix;
    double shift, *column_sizes; /* with which it was factored; the shift is NAN if it is not for steps */
    double *work;
};

/* Made once for an instance, after sim_initialize. */
SimSearch *sim_search_of(SimInstance *s);
/* Makes the present point `from`, and takes the Jacobian there. */
bool sim_search_differentiate(SimSearch *search);
/* How large the terms of a derivative are, if the states have these sizes. */
double sim_search_term_size(const SimSearch *search, int32_t equation, const double *sizes);

/* Near the present point, where it then differentiates. */
bool sim_search_find_conserved(SimSearch *search);
/* False once the states have left the region in which the quantities were conserved, as where a limit ends. */
bool sim_search_still_conserves(const SimSearch *search);
/* Whether the quantities have at `from` the values that they have at `anchor`. */
bool sim_search_is_anchored(const SimSearch *search);

/* For steps that solve (shift I - J) step = rates, with the conserved quantities in place of dependent rows. */
void sim_search_factor(SimSearch *search, double shift);
/* Takes the rates from `right_side`. If `restores`, the step also brings the conserved quantities back. */
void sim_search_solve(SimSearch *search, bool restores, double *step);

#endif
