/* Directional derivatives of any places by any others, straight from the step tables. For a few directions this needs
 * no preparation; the Jacobians that solvers need again and again come from tapes. */
#include "runtime/algebra/loops.h"

enum { DIRECTIONS_AT_ONCE = 16 };

typedef struct {
    SimProgram program;
    size_t directions;
    double *tangents;
    const SimReference *seeds; /* one per direction, or NULL; a seed keeps its value in spite of a binding */
} Sweep;

static void sweep_steps(const SimInstance *s, const Sweep *sweep, int32_t first, int32_t end) {
    const SimModel *model = s->model;
    for (const SimStep *step = model->steps.rows + first; step < model->steps.rows + end; step++) {
        if (step->target == 0 || (s->given.flags[step->target] & SIM_GIVEN_VALUE)) continue;
        double *sums = sweep->tangents + step->target * sweep->directions;
        for (size_t d = 0; d < sweep->directions; d++) {
            sums[d] = sweep->seeds && sim_place_of(sweep->seeds[d]) == step->target ? sums[d] : 0;
        }
        for (int32_t k = step->first_operand; k < step[1].first_operand; k++) {
            double weight = sim_read(s->v, model->weights.rows[k]);
            const double *terms = sweep->tangents + model->operands.rows[k] * sweep->directions;
            for (size_t d = 0; weight != 0 && d < sweep->directions; d++) {
                if (terms[d] != 0) sums[d] += weight * terms[d];
            }
        }
    }
}

void sim_sweep_steps(const SimInstance *s, SimRange steps, double *changes) {
    sweep_steps(s, &(Sweep){.directions = 1, .tangents = changes}, steps.first, steps.first + steps.count);
}

static void sweep_loop(SimInstance *s, const Sweep *sweep, int32_t loop) {
    SimLoopSolver *solver = sim_linearize_loop(s, loop);
    SimRange steps = solver->row->steps;
    size_t directions = sweep->directions;
    for (int32_t i = 0; i < solver->size; i++) {
        memset(sweep->tangents + solver->unknowns[i] * directions, 0, directions * sizeof(double));
    }
    sweep_steps(s, sweep, steps.first, steps.first + steps.count);
    for (size_t d = 0; d < directions; d++) {
        for (int32_t i = 0; i < solver->size; i++)
            solver->step[i] = -sweep->tangents[solver->residual_places[i] * directions + d];
        sim_matrix_solve(&solver->matrix, solver->step);
        for (int32_t i = 0; i < solver->size; i++)
            sweep->tangents[solver->unknowns[i] * directions + d] = solver->step[i];
    }
    sweep_steps(s, sweep, steps.first, steps.first + steps.count - solver->size);
}

static void follow_starts(const SimInstance *s, const Sweep *sweep) {
    size_t directions = sweep->directions;
    for (int32_t i = 0; i < s->model->starts.count; i++) {
        const SimStart *start = &s->model->starts.rows[i];
        if ((s->given.flags[start->named] & (SIM_GIVEN_START | SIM_GIVEN_VALUE)) || start->source == SIM_ZERO) continue;
        const double *from = sweep->tangents + sim_place_of(start->source) * directions;
        for (size_t d = 0; d < directions; d++) {
            sweep->tangents[start->place * directions + d] += start->source < 0 ? -from[d] : from[d];
        }
    }
}

static void sweep_program(SimInstance *s, void *context) {
    const Sweep *sweep = context;
    SimRange steps = s->model->summary.programs[sweep->program], loops = sim_loops_within(s, steps);
    if (sweep->program == SIM_INITIAL_PROGRAM) follow_starts(s, sweep);
    int32_t next = steps.first;
    for (int32_t i = loops.first; i < loops.first + loops.count; i++) {
        SimRange inside = s->model->loops.rows[s->loop_order[i]].steps;
        sweep_steps(s, sweep, next, inside.first);
        sweep_loop(s, sweep, s->loop_order[i]);
        next = inside.first + inside.count;
    }
    sweep_steps(s, sweep, next, steps.first + steps.count);
}

static void sweep_at_initial_point(SimInstance *s, Sweep *sweep) {
    if (!s->initial_point) sim_fail(s, SIM_GIVE_UP, SIM_NO_SITE, "the model was compiled without sensitivities");
    double *v = s->v;
    s->v = s->initial_point;
    bool is_done = sim_try(s, sweep_program, sweep);
    s->v = v;
    if (!is_done) sim_fail_again(s);
}

static void compute_weights(SimInstance *s) {
    s->needs_start = true;
    sim_run_stages(s, SIM_STAGE_DERIVATIVES, SIM_STAGE_OUTPUTS);
    sim_call(s, s->code->partials);
    sim_call(s, s->code->output_partials);
}

static void propagate(SimInstance *s, void *context) {
    Sweep *sweep = context;
    if (sweep->program == SIM_DYNAMIC_PROGRAM) {
        compute_weights(s);
        sweep_program(s, sweep);
    } else {
        sweep_at_initial_point(s, sweep);
    }
}

bool sim_propagate(SimInstance *s, SimProgram program, int32_t directions, double *tangents) {
    return sim_guard(s, propagate, &(Sweep){program, directions, tangents, NULL});
}

typedef struct {
    const SimReference *rows, *columns;
    size_t row_count, column_count;
    double *matrix, *tangents;
} Jacobian;

static void seed(const Sweep *sweep) {
    for (size_t d = 0; d < sweep->directions; d++) {
        SimReference column = sweep->seeds[d];
        sweep->tangents[sim_place_of(column) * sweep->directions + d] = column < 0 ? -1 : column > 0;
    }
}

static void fill_columns(SimInstance *s, const Jacobian *jacobian, size_t first, size_t count) {
    Sweep sweep = {SIM_PARAMETER_PROGRAM, count, jacobian->tangents, jacobian->columns + first};
    memset(sweep.tangents, 0, s->model->summary.value_count * count * sizeof(double));
    seed(&sweep);
    if (s->initial_point) sweep_at_initial_point(s, &sweep);
    sweep.program = SIM_DYNAMIC_PROGRAM;
    sweep.seeds = NULL;
    sweep_program(s, &sweep);
    for (size_t i = 0; i < jacobian->row_count; i++) {
        const double *from = sweep.tangents + sim_place_of(jacobian->rows[i]) * count;
        double *to = jacobian->matrix + i * jacobian->column_count + first;
        for (size_t d = 0; d < count; d++) to[d] = jacobian->rows[i] < 0 ? 0 - from[d] : from[d];
    }
}

static void fill_jacobian(SimInstance *s, void *context) {
    Jacobian *jacobian = context;
    size_t width = jacobian->column_count < DIRECTIONS_AT_ONCE ? jacobian->column_count : DIRECTIONS_AT_ONCE;
    compute_weights(s);
    jacobian->tangents = SIM_NEW(s, double, s->model->summary.value_count *width);
    for (size_t first = 0; first < jacobian->column_count; first += width) {
        fill_columns(s, jacobian, first,
                     first + width < jacobian->column_count ? width : jacobian->column_count - first);
    }
}

bool sim_jacobian(SimInstance *s, const SimReference *rows, int32_t row_count, const SimReference *columns,
                  int32_t column_count, double *matrix) {
    Jacobian jacobian = {rows, columns, row_count, column_count, matrix, NULL};
    bool is_done = sim_guard(s, fill_jacobian, &jacobian);
    sim_release(s, jacobian.tangents);
    return is_done;
}
