/* Sets up algebraic loops, and sends each to its solver. A nonlinear one goes to Newton's method, and then to slower
 * ones. */
#include "runtime/algebra/loops.h"

#include <stdlib.h>

enum {
    /* A shorter step is the cheapest cure for a loop that fails in a trial, until several have been tried. */
    PATIENCE = 12,
    SETBACK = 3,
    PREPARED_SIZE = 32, /* up to which the fallback's memory is taken in advance, so that stepping takes none */
};

static int compare_keys(const void *left, const void *right) {
    int64_t a = *(const int64_t *)left, b = *(const int64_t *)right;
    return (a > b) - (a < b);
}

void sim_create_loops(SimInstance *s) {
    int32_t count = s->model->loops.count;
    s->loops = SIM_NEW(s, SimLoopSolver, count);
    s->loop_order = SIM_NEW(s, int32_t, count);
    int64_t *keys = SIM_NEW(s, int64_t, count);
    for (int32_t i = 0; i < count; i++) keys[i] = (int64_t)s->model->loops.rows[i].steps.first * count + i;
    qsort(keys, count, sizeof *keys, compare_keys);
    for (int32_t i = 0; i < count; i++) s->loop_order[i] = (int32_t)(keys[i] % count);
    sim_release(s, keys);
}

void sim_reset_loops(SimInstance *s) {
    for (int32_t i = 0; i < s->model->loops.count; i++) {
        s->loops[i].epoch = -1;
        s->loops[i].has_begun = false;
        s->loops[i].matrix.has_pivots = false;
    }
}

void sim_release_loops(SimInstance *s) {
    for (int32_t i = 0; s->loops && i < s->model->loops.count; i++) sim_matrix_release(&s->loops[i].matrix);
}

static void rescale(const SimInstance *s, SimLoopSolver *solver) {
    if (!solver->nominals) return;
    for (int32_t i = 0; i < solver->size; i++) solver->nominals[i] = sim_nominal(s, solver->unknowns[i]);
    sim_read_loop_bounds(s, solver);
}

void sim_rescale_loops(SimInstance *s) {
    for (int32_t i = 0; i < s->model->loops.count; i++) rescale(s, &s->loops[i]);
}

SimRange sim_loops_within(const SimInstance *s, SimRange steps) {
    const SimLoop *loops = s->model->loops.rows;
    int32_t first = 0, count = s->model->loops.count;
    while (first < count && loops[s->loop_order[first]].steps.first < steps.first) first++;
    int32_t end = first;
    while (end < count && loops[s->loop_order[end]].steps.first < steps.first + steps.count) end++;
    return (SimRange){first, end - first};
}

SimProgram sim_program_of_loop(const SimInstance *s, const SimLoop *loop) {
    for (int program = 0; program < SIM_DYNAMIC_PROGRAM; program++) {
        SimRange steps = s->model->summary.programs[program];
        if (loop->steps.first >= steps.first && loop->steps.first < steps.first + steps.count) return program;
    }
    return SIM_DYNAMIC_PROGRAM;
}

bool sim_has_nonlinear_loop(const SimInstance *s, SimProgram program) {
    SimRange loops = sim_loops_within(s, s->model->summary.programs[program]);
    for (int32_t i = loops.first; i < loops.first + loops.count; i++) {
        if (!(s->model->loops.rows[s->loop_order[i]].flags & SIM_LOOP_IS_LINEAR)) return true;
    }
    return false;
}

uint8_t *sim_mark_parameter_loops(SimInstance *s) {
    const SimModel *model = s->model;
    SimRange steps = model->summary.programs[SIM_PARAMETER_PROGRAM], loops = sim_loops_within(s, steps);
    if (loops.count == 0) return NULL;
    uint8_t *marks = SIM_NEW(s, uint8_t, model->summary.value_count);
    for (int32_t i = 0; i < steps.count; i++) marks[model->steps.rows[steps.first + i].target] = true;
    for (int32_t i = loops.first; i < loops.first + loops.count; i++) {
        SimRange unknowns = model->loops.rows[s->loop_order[i]].unknowns;
        for (int32_t j = 0; j < unknowns.count; j++) marks[model->indices.rows[unknowns.first + j]] = true;
    }
    return marks;
}

static void build(SimInstance *s, SimLoopSolver *solver, const SimLoop *row) {
    int32_t size = row->unknowns.count;
    solver->row = row;
    solver->unknowns = s->model->indices.rows + row->unknowns.first;
    solver->residual_places = SIM_NEW(s, int32_t, size);
    const SimStep *residuals = s->model->steps.rows + row->steps.first + row->steps.count - size;
    for (int32_t i = 0; i < size; i++) solver->residual_places[i] = residuals[i].target;
    sim_tape_build(
        s, &solver->tape,
        (SimTapeRequest){row->steps, solver->unknowns, size, solver->residual_places, size, .is_loop = true});
    sim_matrix_create(s, &solver->matrix, solver->tape.result);
    double **vectors[] = {&solver->start,       &solver->point,   &solver->residuals, &solver->step,
                          &solver->correction,  &solver->reserve, &solver->offsets,   &solver->nominals,
                          &solver->weights,     &solver->lower,   &solver->upper,     &solver->first_root,
                          &solver->initial_root};
    size_t count = row->flags & SIM_LOOP_IS_LINEAR ? 5 : sizeof vectors / sizeof *vectors;
    double *memory = SIM_NEW(s, double, count *size);
    for (size_t i = 0; i < count; i++) *vectors[i] = memory + i * size;
    if (solver->nominals) {
        solver->delicate = SIM_NEW(s, int32_t, row->steps.count - size);
        solver->has_jumped = SIM_NEW(s, bool, size);
    }
    solver->epoch = -1;
    solver->size = size;
    rescale(s, solver);
    if (!(row->flags & SIM_LOOP_IS_LINEAR) && size <= PREPARED_SIZE) sim_prepare_search(s, solver);
}

static void run_residuals(SimInstance *s, void *solver) {
    sim_compute_residuals(s, solver);
}

bool sim_try_residuals(SimInstance *s, SimLoopSolver *solver, double *residuals) {
    if (!sim_try(s, run_residuals, solver)) {
        if (!s->failure.is_recoverable) sim_fail_again(s);
        return false;
    }
    if (!sim_read_residuals(s, solver, residuals)) return false;
    for (int32_t i = 0; solver->has_offsets && i < solver->size; i++) residuals[i] -= solver->offsets[i];
    return true;
}

bool sim_evaluate_loop_jacobian(SimInstance *s, SimLoopSolver *solver) {
    sim_compute_loop_weights(s, solver);
    return sim_tape_evaluate(s, &solver->tape);
}

/* A switch may leave the old pivots far from the best. */
bool sim_factor_loop(SimInstance *s, SimLoopSolver *solver) {
    if (!sim_is_between_events(s)) solver->matrix.has_pivots = false;
    return sim_matrix_factor(s, &solver->matrix) || sim_matrix_factor_singular(s, &solver->matrix);
}

void sim_factor_loop_or_fail(SimInstance *s, SimLoopSolver *solver) {
    if (sim_factor_loop(s, solver)) return;
    sim_record_singularity(s, solver, false);
    sim_fail_again(s);
}

SimLoopSolver *sim_linearize_loop(SimInstance *s, int32_t loop) {
    SimLoopSolver *solver = &s->loops[loop];
    if (solver->size == 0) build(s, solver, &s->model->loops.rows[loop]);
    if (solver->epoch == s->epoch) return solver;
    sim_evaluate_loop_jacobian(s, solver);
    sim_factor_loop_or_fail(s, solver);
    solver->epoch = -1;
    return solver;
}

static bool has_cheaper_cure(const SimInstance *s) {
    if (s->phase == SIM_PHASE_INITIAL) return s->v[SIM_HOMOTOPY] > 0 && s->v[SIM_HOMOTOPY] < 1;
    return s->phase == SIM_PHASE_TRIAL && s->setbacks < PATIENCE && !s->is_diagnosing;
}

static bool solve_nonlinear(SimInstance *s, SimLoopSolver *solver) {
    if (!solver->has_begun && s->phase == SIM_PHASE_INITIAL) {
        sim_renew_guesses(s, solver->unknowns, solver->size);
        rescale(s, solver);
    }
    bool is_rough = !solver->has_begun || s->phase == SIM_PHASE_INITIAL;
    solver->has_begun = true;
    solver->is_tracked |= s->is_tracking;
    solver->has_offsets = false;
    sim_get_unknowns(s, solver, solver->start);
    if ((is_rough ? sim_newton_cautiously : sim_newton)(s, solver) && sim_review_jump(s, solver) &&
        sim_prefer_bounded_root(s, solver) && sim_settle_chain(s, solver))
        return true;
    sim_set_unknowns(s, solver, solver->start);
    if (s->phase == SIM_PHASE_TRIAL && s->setbacks < 2 * PATIENCE) s->setbacks += SETBACK;
    if (has_cheaper_cure(s)) {
        sim_begin_failure(s, SIM_RETRY, s->model->steps.rows[solver->row->steps.first].site, 0,
                          "an algebraic loop does not converge");
        return false;
    }
    sim_require_finite_operands(s, solver);
    if (!sim_search_harder(s, solver))
        sim_record_divergence(s, solver);
    else if (sim_review_jump(s, solver) && sim_settle_chain(s, solver))
        return true;
    sim_set_unknowns(s, solver, solver->start);
    return false;
}

void sim_solve_loop(SimInstance *s, int loop) {
    SimLoopSolver *solver = &s->loops[loop];
    if (solver->size == 0) build(s, solver, &s->model->loops.rows[loop]);
    bool is_linear = solver->row->flags & SIM_LOOP_IS_LINEAR;
    if (is_linear ? sim_solve_linear_loop(s, solver) : solve_nonlinear(s, solver)) return;
    if (!s->search || (!is_linear && has_cheaper_cure(s))) sim_fail_again(s);
    sim_search_reject(s, is_linear ? 0 : solver->size);
}
