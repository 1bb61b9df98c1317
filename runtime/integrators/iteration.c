/* The iteration matrix. Where the tape has extended the system, the further rows are constraints and stay as they are:
 *     | I - gamma Jyy   -gamma Jyz | | x |   | b |
 *     |       Gy            Gz     | | z | = | 0 | */
#include "runtime/integrators/iteration.h"

/* Operations per entry of the matrix: of a factorization beyond which iterating pays, and of one iteration. */
static const double COSTLY_FACTORS = 6000, ITERATION_COST = 15, TYPICAL_ITERATIONS = 5;
/* Of an iterative solution, relative to the tolerances; that of CVODE's own iterative solvers. */
static const double ITERATIVE_ACCURACY = 0.005;

void sim_iteration_create(SimPath *path) {
    if (path->iteration) return;
    SimInstance *s = path->s;
    SimIteration *iteration = SIM_NEW(s, SimIteration, 1);
    sim_tape_build_for_states(s, &iteration->tape, true);
    SimSparse entries = iteration->tape.result;
    entries.values = SIM_NEW(s, double, entries.starts[entries.row_count]);
    for (int i = 0; i < 2; i++) iteration->work[i] = SIM_NEW(s, double, entries.row_count);
    sim_matrix_create(s, &iteration->matrix, entries);
    path->iteration = iteration;
}

void sim_iteration_allow_krylov(SimPath *path) {
    SimIteration *iteration = path->iteration;
    SimMatrix *matrix = &iteration->matrix;
    double entries = matrix->entries.starts[path->size];
    if (matrix->entries.row_count > path->size || matrix->cost.factor < COSTLY_FACTORS * entries) return;
    iteration->krylov = sim_krylov_create(path->s, &matrix->entries, iteration->tape.diagonal);
    if (iteration->krylov)
        matrix->cost = (SimMatrixCost){ITERATION_COST * entries, TYPICAL_ITERATIONS * ITERATION_COST * entries};
}

void sim_iteration_update(SimPath *path) {
    SimInstance *s = path->s;
    s->statistics.jacobians++;
    sim_call(s, s->code->partials);
    sim_tape_evaluate(s, &path->iteration->tape);
}

bool sim_iteration_factor(SimPath *path, double gamma) {
    SimIteration *iteration = path->iteration;
    const SimSparse *jacobian = &iteration->tape.result;
    double *values = iteration->matrix.entries.values;
    int32_t scaled = jacobian->starts[path->size];
    for (int32_t k = 0; k < scaled; k++) values[k] = -gamma * jacobian->values[k];
    for (int32_t k = scaled; k < jacobian->starts[jacobian->row_count]; k++) values[k] = jacobian->values[k];
    for (int32_t i = 0; i < path->size; i++) values[iteration->tape.diagonal[i]] += 1;
    path->s->statistics.factorizations++;
    return iteration->krylov ? sim_krylov_prepare(iteration->krylov) : sim_matrix_factor(path->s, &iteration->matrix);
}

static bool solve_iteratively(SimPath *path, double *right_side) {
    double *weights = path->iteration->work[0];
    sim_path_weights(path, path->y, weights);
    return sim_krylov_solve(path->iteration->krylov, right_side, weights, ITERATIVE_ACCURACY);
}

bool sim_iteration_solve(SimPath *path, double *right_side) {
    SimIteration *iteration = path->iteration;
    int32_t extended = iteration->tape.result.row_count;
    iteration->solves++;
    if (iteration->krylov) return solve_iteratively(path, right_side);
    if (extended == path->size) {
        sim_matrix_solve(&iteration->matrix, right_side);
        return true;
    }
    sim_copy(iteration->work[0], right_side, path->size);
    memset(iteration->work[0] + path->size, 0, (extended - path->size) * sizeof(double));
    sim_matrix_solve(&iteration->matrix, iteration->work[0]);
    sim_copy(right_side, iteration->work[0], path->size);
    return true;
}
