/* Solves a linear loop directly, from zero, so that its solution depends on no history. Its factors are kept for as
 * long as its matrix is. */
#include "runtime/algebra/loops.h"
#include "runtime/io/names.h"

enum { REFINEMENTS = 3 };

/* Residuals, relative to the terms that they are sums of. */
static const double ACCURATE_RESIDUAL = 1e-13, SMALLEST_TERM = 1e-2;
/* Redundant equations hold only as well as the states in them are known: to this multiple of the tolerance. */
static const double CONSISTENT_RESIDUAL = 10;

/* Beyond this, a first residual may itself have been amplified. */
static const double LARGEST_PLAIN_TERM = 1e8;

static void update_factors(SimInstance *s, SimLoopSolver *solver) {
    bool has_factors = solver->epoch >= 0;
    solver->epoch = -1;
    sim_compute_loop_weights(s, solver);
    if (!has_factors || sim_tape_is_stale(s, &solver->tape)) {
        sim_tape_evaluate(s, &solver->tape);
        sim_factor_loop_or_fail(s, solver);
    }
    solver->epoch = s->epoch;
}

/* `start` holds the residuals at zero. Errors of other equations may reach any one, which `spread` allows for. */
static bool are_residuals_within(const SimLoopSolver *solver, double tolerance, bool spread) {
    const SimSparse *entries = &solver->tape.result;
    double largest = 0, sharpness = 1 / tolerance;
    for (int32_t i = 0; spread && i < solver->size; i++) largest = sim_larger(largest, fabs(solver->point[i]));
    for (int32_t i = 0; i < solver->size; i++) {
        double terms = fabs(solver->start[i]) + (spread ? SMALLEST_TERM : 0),
               residual = fabs(solver->residuals[i]) * sharpness;
        for (int32_t k = entries->starts[i]; k < entries->starts[i + 1] && residual > terms; k++) {
            terms += fabs(entries->values[k]) * sim_larger(fabs(solver->point[entries->columns[k]]), largest);
        }
        if (!(residual <= terms)) return false;
    }
    return true;
}

static bool reads_discrete_value(SimInstance *s, const SimLoop *row) {
    const SimModel *model = s->model;
    SimRange steps = model->summary.programs[SIM_DYNAMIC_PROGRAM];
    uint8_t *varies = SIM_NEW(s, uint8_t, model->summary.value_count);
    for (int32_t i = 0; i < steps.count; i++) varies[model->steps.rows[steps.first + i].target] = true;
    for (int32_t i = 0; i < row->steps.count; i++) varies[model->steps.rows[row->steps.first + i].target] = false;
    bool is_found = false;
    SimRange operands = sim_operands_of(model, row->steps.first, row->steps.count);
    for (int32_t k = operands.first; k < operands.first + operands.count && !is_found; k++) {
        int32_t place = model->operands.rows[k], element = model->origins.rows[place].element;
        is_found = element >= 0 ? sim_declaration_of(model, element)->variability == SIM_DISCRETE
                                : place >= SIM_FIRST_STATE && varies[place] && !model->weights.rows[k];
    }
    sim_release(s, varies);
    return is_found;
}

/* A matrix that is singular for good is a fault of the model. Initial equations may leave a conserved quantity open. */
static bool may_be_singular(SimInstance *s, SimLoopSolver *solver) {
    SimProgram program = sim_program_of_loop(s, solver->row);
    if (program != SIM_DYNAMIC_PROGRAM) return program == SIM_INITIAL_PROGRAM;
    if (!solver->can_switch)
        solver->can_switch = !(solver->row->flags & SIM_LOOP_IS_STEADY) || reads_discrete_value(s, solver->row);
    return solver->can_switch;
}

static bool accept_singular(SimInstance *s, SimLoopSolver *solver) {
    bool is_consistent =
        are_residuals_within(solver, CONSISTENT_RESIDUAL * sim_larger(s->settings.tolerance, ACCURATE_RESIDUAL), true);
    if (is_consistent && may_be_singular(s, solver)) {
        /* Switches pass through singular settings in an event, but a lone coefficient of zero reaches the result. */
        bool is_lone = s->phase == SIM_PHASE_EVENT && solver->row->steps.count == 1 && !s->search;
        if (s->phase == SIM_PHASE_ACCEPTED || is_lone) sim_warn_of_singularity(s, solver);
        return true;
    }
    sim_require_finite_operands(s, solver);
    sim_record_singularity(s, solver, is_consistent);
    return false;
}

/* Corrects the point by the residuals in `step`. `size` is the loop's, and a constant if `is_small`. */
SIM_INLINE void correct(SimInstance *s, const SimLoopSolver *solver, int32_t size, bool is_small) {
    if (is_small && !solver->matrix.dense.is_complete) {
        sim_dense_solve_small(&solver->matrix.dense, solver->step, size);
    } else {
        sim_matrix_solve(&solver->matrix, solver->step);
    }
#pragma GCC unroll 4
    for (int32_t i = 0; i < size; i++) s->v[solver->unknowns[i]] = solver->point[i] -= solver->step[i];
}

/* After the first correction, with its residuals. Values that are not finite are passed on, like those of any other
 * equation. */
static bool refine(SimInstance *s, SimLoopSolver *solver) {
    bool is_deficient = sim_matrix_is_deficient(&solver->matrix);
    for (int round = 1;; round++) {
        if (!sim_read_residuals(s, solver, solver->residuals) && !is_deficient) return true;
        if (round == REFINEMENTS ||
            are_residuals_within(solver, ACCURATE_RESIDUAL, !solver->matrix.is_dense || round > 1))
            break;
        sim_copy(solver->step, solver->residuals, solver->size);
        correct(s, solver, solver->size, false);
        sim_compute_residuals(s, solver);
    }
    return is_deficient ? accept_singular(s, solver) : sim_settle_chain(s, solver);
}

/* What the initial equations leave open stays at its start value, which `correction` holds. */
static void keep_starts(SimInstance *s, SimLoopSolver *solver) {
    for (int32_t k = solver->matrix.dense.rank; k < solver->size; k++) {
        int32_t i = sim_dense_free_unknown(&solver->matrix.dense, k);
        if (isfinite(solver->correction[i])) s->v[solver->unknowns[i]] = solver->point[i] = solver->correction[i];
    }
    sim_compute_residuals(s, solver);
    sim_read_residuals(s, solver, solver->step);
}

SIM_INLINE bool solve(SimInstance *s, SimLoopSolver *solver, int32_t size, bool is_small) {
    double *v = s->v;
#pragma GCC unroll 4
    for (int32_t i = 0; i < size; i++) {
        solver->correction[i] = v[solver->unknowns[i]];
        v[solver->unknowns[i]] = solver->point[i] = 0;
    }
    sim_compute_residuals(s, solver);
#pragma GCC unroll 4
    for (int32_t i = 0; i < size; i++) solver->step[i] = solver->start[i] = v[solver->residual_places[i]];
    bool is_steady = solver->row->flags & SIM_LOOP_IS_STEADY;
    if (!is_steady || !sim_is_between_events(s) || solver->epoch != s->epoch) update_factors(s, solver);
    bool is_deficient = sim_matrix_is_deficient(&solver->matrix);
    if (is_deficient && s->phase == SIM_PHASE_INITIAL) keep_starts(s, solver);
    correct(s, solver, size, is_small);
    if (solver->row->steps.count == size && solver->matrix.is_dense && !is_deficient) return true;
    sim_compute_residuals(s, solver);
    /* Mostly the first term of each residual shows it to be small. */
    bool is_accurate = !is_deficient;
#pragma GCC unroll 4
    for (int32_t i = 0; i < size; i++)
        is_accurate &= fabs(v[solver->residual_places[i]]) <=
                       ACCURATE_RESIDUAL * sim_smaller(fabs(solver->start[i]), LARGEST_PLAIN_TERM);
    return is_accurate || refine(s, solver);
}

bool sim_solve_linear_loop(SimInstance *s, SimLoopSolver *solver) {
    switch (solver->size) {
    case 1: return solve(s, solver, 1, true);
    case 2: return solve(s, solver, 2, true);
    case 3: return solve(s, solver, 3, true);
    case 4: return solve(s, solver, 4, true);
    default: return solve(s, solver, solver->size, false);
    }
}
