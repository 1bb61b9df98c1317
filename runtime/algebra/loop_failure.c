/* Says why an algebraic loop has no solution. */
#include "runtime/algebra/loops.h"
#include "runtime/io/names.h"

enum { LISTED_UNKNOWNS = 10, LISTED_RESIDUALS = 3, LIST_SIZE = 1024 };

typedef struct {
    char text[LIST_SIZE];
    int32_t count;
} NameList;

static SimName name_of(const SimInstance *s, int32_t place) {
    SimName name = sim_place_name(s->model, place);
    return name.text[0] ? name : (SimName){"an auxiliary variable"};
}

static void list_name(const SimInstance *s, NameList *list, int32_t place) {
    if (list->count++ > LISTED_UNKNOWNS) return;
    size_t used = strlen(list->text);
    snprintf(list->text + used, sizeof list->text - used, "%s%.200s", used ? ", " : "",
             list->count > LISTED_UNKNOWNS ? "..." : name_of(s, place).text);
}

static NameList all_unknowns(const SimInstance *s, const SimLoopSolver *solver) {
    NameList list = {0};
    for (int32_t i = 0; i < solver->size; i++) list_name(s, &list, solver->unknowns[i]);
    return list;
}

static NameList free_unknowns(const SimInstance *s, const SimLoopSolver *solver) {
    if (!sim_matrix_is_deficient(&solver->matrix)) return all_unknowns(s, solver);
    NameList list = {0};
    for (int32_t i = solver->matrix.dense.rank; i < solver->size; i++) {
        list_name(s, &list, solver->unknowns[sim_dense_free_unknown(&solver->matrix.dense, i)]);
    }
    return list;
}

static int32_t residual_step(const SimLoopSolver *solver, int32_t residual) {
    return solver->row->steps.first + solver->row->steps.count - solver->size + residual;
}

/* The largest residual below `bound`, or -1. */
static int32_t worst_residual(const SimInstance *s, const SimLoopSolver *solver, double bound) {
    int32_t worst = -1;
    for (int32_t i = 0; i < solver->size; i++) {
        double size = fabs(s->v[solver->residual_places[i]]);
        if (size < bound && (worst < 0 || size > fabs(s->v[solver->residual_places[worst]]))) worst = i;
    }
    return worst;
}

static int32_t worst_step(const SimInstance *s, const SimLoopSolver *solver) {
    int32_t worst = worst_residual(s, solver, INFINITY);
    return residual_step(solver, worst < 0 ? 0 : worst);
}

static void note_residuals(SimInstance *s, const SimLoopSolver *solver) {
    const SimModel *model = s->model;
    double bound = INFINITY;
    for (int32_t i = 0, worst; i < LISTED_RESIDUALS && (worst = worst_residual(s, solver, bound)) >= 0; i++) {
        const SimStep *step = &model->steps.rows[residual_step(solver, worst)];
        bound = fabs(s->v[step->target]);
        if (bound == 0 || step->site < 0 || step->site >= model->sites.count) continue;
        const SimSite *site = &model->sites.rows[step->site];
        sim_add_note(s, "the residual of %s:%d%s%s is %.3g", sim_text(model, site->file), site->line,
                     step->scope > 0 ? " in " : "", sim_scope_name(model, step->scope).text, s->v[step->target]);
    }
}

void sim_require_finite_operands(SimInstance *s, const SimLoopSolver *solver) {
    const SimModel *model = s->model;
    SimRange steps = solver->row->steps;
    SimRange operands = sim_operands_of(model, steps.first, steps.count);
    for (int32_t k = operands.first, looked_up = 0; k < operands.first + operands.count && looked_up < LISTED_UNKNOWNS;
         k++) {
        int32_t place = model->operands.rows[k];
        if (isfinite(s->v[place]) || model->origins.rows[place].element < 0) continue;
        looked_up++;
        int32_t step = sim_step_of(s, sim_program_of_loop(s, solver->row), place);
        if (step >= 0 && step < steps.first) sim_fail_not_finite(s, sim_program_of_loop(s, solver->row), place);
    }
}

static void note_starts(SimInstance *s, const SimLoopSolver *solver) {
    for (int32_t i = 0; i < solver->size && i < LISTED_UNKNOWNS; i++) {
        sim_add_note(s, "%s started at %.9g and got to %.9g", name_of(s, solver->unknowns[i]).text, solver->start[i],
                     s->v[solver->unknowns[i]]);
    }
}

static void explain_residuals(SimInstance *s, void *context) {
    const SimLoopSolver *solver = context;
    sim_compute_residuals(s, solver);
    for (int32_t i = 0; i < solver->size; i++) {
        int32_t place = solver->residual_places[i];
        if (!isfinite(s->v[place])) sim_fail_not_finite(s, sim_program_of_loop(s, solver->row), place);
    }
}

void sim_record_divergence(SimInstance *s, SimLoopSolver *solver) {
    if (!sim_try(s, explain_residuals, solver)) {
        sim_add_note(s, "this happens in the algebraic loop for %s, and no other values were found that solve it",
                     all_unknowns(s, solver).text);
        note_starts(s, solver);
        return;
    }
    int32_t step = worst_step(s, solver);
    sim_begin_failure(s, SIM_RETRY, s->model->steps.rows[step].site, s->model->steps.rows[step].scope,
                      "the algebraic loop for %s does not converge", all_unknowns(s, solver).text);
    sim_note_operands(s, step);
    note_starts(s, solver);
    note_residuals(s, solver);
    if (s->phase == SIM_PHASE_INITIAL) sim_add_note(s, "if it has a solution, start values nearer to it may help");
}

double sim_largest_operand(const SimInstance *s, const SimLoopSolver *solver, int32_t residual) {
    const SimStep *step = &s->model->steps.rows[residual_step(solver, residual)];
    double largest = 0;
    for (int32_t k = step->first_operand; k < step[1].first_operand; k++)
        largest = sim_larger(fabs(s->v[s->model->operands.rows[k]]), largest);
    return largest;
}

void sim_record_lost_digits(SimInstance *s, SimLoopSolver *solver) {
    int32_t step = worst_step(s, solver);
    sim_begin_failure(s, SIM_RETRY, s->model->steps.rows[step].site, s->model->steps.rows[step].scope,
                      "the equations for %s cannot be solved accurately: rounding errors grow along them",
                      all_unknowns(s, solver).text);
    sim_add_note(
        s, "start values of a typical size for the variables in their coefficients let simcc arrange them better");
    note_residuals(s, solver);
}

void sim_record_singularity(SimInstance *s, SimLoopSolver *solver, bool is_consistent) {
    int32_t step = worst_step(s, solver);
    sim_begin_failure(s, SIM_RETRY, s->model->steps.rows[step].site, s->model->steps.rows[step].scope,
                      "the linear equations for %s are singular: %s", all_unknowns(s, solver).text,
                      is_consistent ? "they have many solutions" : "they contradict each other");
    sim_add_note(s, "nothing determines %s", free_unknowns(s, solver).text);
    if (is_consistent) {
        sim_add_note(s, "one equation repeats the others; a circuit without a ground is a common cause");
    } else {
        sim_note_operands(s, step);
        note_residuals(s, solver);
    }
}

void sim_warn_of_singularity(SimInstance *s, const SimLoopSolver *solver) {
    int32_t site = s->model->steps.rows[residual_step(solver, 0)].site;
    if (!sim_is_first_warning(s, site)) return;
    sim_warn(s, site, "these linear equations are singular here; zero is taken for %s, which nothing determines",
             free_unknowns(s, solver).text);
}
