/* Algebraic loops: the state of each, and what the rest of the runtime needs of them. */
#ifndef SIMCC_RUNTIME_ALGEBRA_LOOPS_H
#define SIMCC_RUNTIME_ALGEBRA_LOOPS_H

#include "runtime/algebra/tape.h"
#include "runtime/core/private.h"

struct SimLoopSolver {
    const SimLoop *row;
    int32_t size; /* 0 until the loop is first solved */
    const int32_t *unknowns;
    int32_t *residual_places;
    SimTape tape;
    SimMatrix matrix;

    int64_t epoch; /* in which a linear loop was last factored; -1 if it has no factors */
    bool is_tracked, can_switch, has_begun;
    double *nominals, *weights;
    /* Places of inner variables that are declared positive or small, and may be differences of the unknowns. */
    int32_t *delicate, delicate_count;
    double *lower, *upper, *first_root; /* see bounds.c */
    double *reserve;                    /* a point that Newton's method may settle for */
    double *start, *point, *residuals, *step, *correction;
    double *offsets;  /* subtracted from the residuals while a continuation is under way */
    bool *has_jumped; /* by unknown, at any event so far */
    bool has_offsets;
    double *initial_root; /* at the start time */
    SimDense normal;      /* for the trust region, with `jacobian` */
    double *jacobian, *work;
};

void sim_create_loops(SimInstance *s);
void sim_reset_loops(SimInstance *s);
void sim_release_loops(SimInstance *s);
/* Reads the nominal values anew. */
void sim_rescale_loops(SimInstance *s);
/* A range of `loop_order`. */
SimRange sim_loops_within(const SimInstance *s, SimRange steps);
SimProgram sim_program_of_loop(const SimInstance *s, const SimLoop *loop);
bool sim_has_nonlinear_loop(const SimInstance *s, SimProgram program);
/* By place, whether a loop among the parameters solves for it; NULL if there is no such loop. To be released. */
uint8_t *sim_mark_parameter_loops(SimInstance *s);
/* For a loop that is solved: factors its Jacobian at the solution. */
SimLoopSolver *sim_linearize_loop(SimInstance *s, int32_t loop);

/* A nonlinear loop starts from the values in `v`. So that neither a rejected step nor an output point leaves a trace,
 * the solutions at both ends of the last step are kept, and any other evaluation starts from a blend of them. */
void sim_track_loops(SimInstance *s);
void sim_remember_guesses(SimInstance *s);
void sim_recall_guesses(SimInstance *s, double share_of_step);

/* ---- Shared by the solvers. ---- */

static inline bool sim_is_between_events(const SimInstance *s) {
    return s->phase == SIM_PHASE_TRIAL || s->phase == SIM_PHASE_ACCEPTED;
}

static inline void sim_compute_residuals(SimInstance *s, const SimLoopSolver *solver) {
    s->code->loops[solver->row->code].residuals(s, s->v, s->model->indices.rows + solver->row->first_index);
}

/* After the residuals. */
static inline void sim_compute_loop_weights(SimInstance *s, const SimLoopSolver *solver) {
    SimFunction *partials = s->code->loops[solver->row->code].partials;
    if (partials) partials(s, s->v, s->model->indices.rows + solver->row->first_index);
}

/* False if one is not finite. */
static inline bool sim_read_residuals(const SimInstance *s, const SimLoopSolver *solver, double *residuals) {
    bool are_finite = true;
    for (int32_t i = 0; i < solver->size; i++) {
        residuals[i] = s->v[solver->residual_places[i]];
        are_finite &= fabs(residuals[i]) < INFINITY;
    }
    return are_finite;
}

static inline void sim_get_unknowns(const SimInstance *s, const SimLoopSolver *solver, double *x) {
    for (int32_t i = 0; i < solver->size; i++) x[i] = s->v[solver->unknowns[i]];
}

static inline void sim_set_unknowns(SimInstance *s, const SimLoopSolver *solver, const double *x) {
    for (int32_t i = 0; i < solver->size; i++) s->v[solver->unknowns[i]] = x[i];
}

/* At the unknowns in `v`. False if one is not finite, or the code fails in a way that other values might avoid. */
bool sim_try_residuals(SimInstance *s, SimLoopSolver *solver, double *residuals);
/* After the residuals. False if an entry was not finite. */
bool sim_evaluate_loop_jacobian(SimInstance *s, SimLoopSolver *solver);

/* After its Jacobian. False if that is singular and too large for the rank to be found. */
bool sim_factor_loop(SimInstance *s, SimLoopSolver *solver);
void sim_factor_loop_or_fail(SimInstance *s, SimLoopSolver *solver);

/* linear_loop.c: leaves the solution in `v`, or records a failure. */
bool sim_solve_linear_loop(SimInstance *s, SimLoopSolver *solver);

/* newton.c, fallback.c: each starts from the unknowns in `v`, and on success leaves the solution there. */
bool sim_newton(SimInstance *s, SimLoopSolver *solver);
/* From a `start` that may be rough: first in steps that do not leap over a root. */
bool sim_newton_cautiously(SimInstance *s, SimLoopSolver *solver);
void sim_read_loop_bounds(const SimInstance *s, SimLoopSolver *solver);
/* After sim_newton has succeeded from `start`. False if no root is left in `v`. */
bool sim_prefer_bounded_root(SimInstance *s, SimLoopSolver *solver);
/* On failure, leaves the best point found from `start`. */
bool sim_search_harder(SimInstance *s, SimLoopSolver *solver);
void sim_prepare_search(SimInstance *s, SimLoopSolver *solver);

/* jumps.c: for a root in `v` that was found from `start`. May leave another; false if neither holds. */
bool sim_review_jump(SimInstance *s, SimLoopSolver *solver);

/* chain.c: for a loop that seems solved, with its `residuals` and factors. Mends what rounding has done along its
 * assignments, or records a failure. */
bool sim_settle_chain(SimInstance *s, SimLoopSolver *solver);

/* propagate.c: gives the targets of the steps the changes that follow from those of their operands, by place. */
void sim_sweep_steps(const SimInstance *s, SimRange steps, double *changes);

/* loop_failure.c: these record a failure, for sim_fail_again. */
void sim_record_divergence(SimInstance *s, SimLoopSolver *solver);
/* Among those of a residual's equation. */
double sim_largest_operand(const SimInstance *s, const SimLoopSolver *solver, int32_t residual);
void sim_record_lost_digits(SimInstance *s, SimLoopSolver *solver);
void sim_record_singularity(SimInstance *s, SimLoopSolver *solver, bool is_consistent);
void sim_warn_of_singularity(SimInstance *s, const SimLoopSolver *solver);
/* Fails for a loop that is given a value that is not finite; else returns. */
void sim_require_finite_operands(SimInstance *s, const SimLoopSolver *solver);

#endif
