/* From a start within an unknown's min and max, Newton's method can leap to a root beyond them, as to the negative
 * concentration that an equilibrium also allows. Other starts are then tried, for a root within. */
#include "runtime/algebra/loops.h"
#include "runtime/io/names.h"

enum { OTHER_STARTS = 8 }; /* at up to 10,000 times and a 10,000th of the distance from the bound */
static const double SMALL_NOMINAL = 1e-3;

static double bound_of(const SimInstance *s, int32_t place, SimAttributeKind kind) {
    SimOrigin origin = s->model->origins.rows[place];
    SimReference reference;
    bool has_bound =
        origin.element >= 0 && origin.order == 0 && sim_attribute_of(s->model, origin.element, kind, &reference);
    return has_bound ? sim_read(s->v, reference) : kind == SIM_MIN ? -INFINITY : INFINITY;
}

void sim_read_loop_bounds(const SimInstance *s, SimLoopSolver *solver) {
    for (int32_t i = 0; i < solver->size; i++) {
        solver->lower[i] = bound_of(s, solver->unknowns[i], SIM_MIN);
        solver->upper[i] = bound_of(s, solver->unknowns[i], SIM_MAX);
    }
    const SimStep *steps = s->model->steps.rows + solver->row->steps.first;
    solver->delicate_count = 0;
    for (int32_t i = 0; i < solver->row->steps.count - solver->size; i++) {
        int32_t place = steps[i].target;
        if (bound_of(s, place, SIM_MIN) == 0 || sim_nominal(s, place) < SMALL_NOMINAL)
            solver->delicate[solver->delicate_count++] = place;
    }
}

/* The bound that the unknown has passed since a start inside it, or NAN. */
static double passed_bound(const SimLoopSolver *solver, int32_t i, double value) {
    if (!(solver->start[i] > solver->lower[i] && solver->start[i] < solver->upper[i])) return NAN;
    return value < solver->lower[i] ? solver->lower[i] : value > solver->upper[i] ? solver->upper[i] : NAN;
}

static bool has_passed_bound(const SimInstance *s, const SimLoopSolver *solver) {
    for (int32_t i = 0; i < solver->size; i++)
        if (!isnan(passed_bound(solver, i, s->v[solver->unknowns[i]]))) return true;
    return false;
}

bool sim_prefer_bounded_root(SimInstance *s, SimLoopSolver *solver) {
    if (!has_passed_bound(s, solver)) return true;
    double *first = solver->first_root;
    sim_get_unknowns(s, solver, first);
    for (int attempt = 0; attempt < OTHER_STARTS; attempt++) {
        double factor = pow(attempt % 2 ? 10 : 0.1, 1 + floor(attempt / 2.0));
        for (int32_t i = 0; i < solver->size; i++) {
            double bound = passed_bound(solver, i, first[i]), start = solver->start[i];
            s->v[solver->unknowns[i]] = isnan(bound) ? start : bound + factor * (start - bound);
        }
        if (sim_newton(s, solver) && !has_passed_bound(s, solver)) return true;
    }
    sim_set_unknowns(s, solver, first);
    return sim_newton(s, solver);
}
