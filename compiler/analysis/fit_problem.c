/* Reads the unknowns and the data files of a fit. In a file, a column that names an input feeds it, one that names a
 * parameter or a start value sets it for that experiment, and one that names another variable is a measurement. */
#include "compiler/analysis/fit_problem.h"

#include "runtime/io/excerpt.h"

#include <math.h>
#include <string.h>

/* The noise of a run must stay well below the changes that the optimizer judges. */
#define FIT_TOLERANCE 1e-9

static bool is_free(const FitProblem *problem, const SimAssignment *target) {
    FOR_EACH (i, problem->unknowns.count) {
        const SimAssignment *other = &problem->unknowns.items[i].target;
        if (other->kind == target->kind && abs(other->variable.value) == abs(target->variable.value)) return true;
    }
    return false;
}

static bool add_unknown(FitProblem *problem, const char *name) {
    const SimModel *model = problem->subject->model;
    Unknown unknown = {.name = name};
    if (!sim_find_settable(model, "--free", name, &unknown.target)) return false;
    if (sim_declaration_of(model, unknown.target.variable.element)->type != SIM_REAL)
        return sim_refuse("--free: '%s' is not a Real", name);
    if (is_free(problem, &unknown.target)) return sim_refuse("--free: '%s' is named twice", name);
    PUSH(problem->subject->arena, problem->unknowns, unknown);
    return true;
}

/* An array stands for its elements. */
static bool add_unknowns(FitProblem *problem, const char *name) {
    const Subject *subject = problem->subject;
    const SimDeclaration *array = sim_find_declaration(subject->model, name);
    if (!array || array->dimensions.count == 0) return add_unknown(problem, name);
    FOR_EACH (i, array->elements.count)
        if (!add_unknown(problem, subject_name(subject, (SimVariable){.element = array->elements.first + i})))
            return false;
    return true;
}

static bool set_from_column(const FitProblem *problem, FitExperiment *experiment, const SimTableColumn *column,
                            const char *name, const char *unit) {
    const SimTable *table = &experiment->table;
    FOR_EACH (row, table->row_count)
        if (!(column->values[row] == column->values[0]) && (row == 0 || !isnan(column->values[row])))
            return sim_table_refuse(table, row, "the column '%s' needs one value, in its first row or in all", name);
    SimSetup *setup = &experiment->setup;
    if (!sim_setup_assign(setup, table->path, name,
                          arena_printf(problem->subject->arena, "%.17g %s", column->values[0], unit)))
        return false;
    return !is_free(problem, &setup->assignments[setup->assignment_count - 1]) ||
           sim_refuse("%s sets '%s', which is also named in --free", table->path, name);
}

static bool use_column(const FitProblem *problem, FitExperiment *experiment, int32_t index, bool *feeds_inputs) {
    const Subject *subject = problem->subject;
    const SimTableColumn *column = &experiment->table.columns[index];
    const char *suffix = strrchr(column->name, '.');
    if (column->variable.element < 0 && suffix && strcmp(suffix, ".start") == 0)
        return set_from_column(problem, experiment, column, column->name, column->unit);
    if (column->variable.element < 0) {
        sim_print_message(SIM_WARNING, "%s: the column '%s' names no variable of the model, and is left out",
                          experiment->table.path, column->heading);
        return true;
    }
    const SimDeclaration *declaration = sim_declaration_of(subject->model, column->variable.element);
    if (declaration->flags & SIM_IS_INPUT) return *feeds_inputs = true;
    if (declaration->variability <= SIM_PARAMETER)
        return set_from_column(problem, experiment, column, subject_name(subject, column->variable), "");
    PUSH(subject->arena, experiment->measured, column);
    return sim_table_check_column(&experiment->table, index, true);
}

/* Welford's recurrence. */
static double spread_of(const double *values, int32_t row_count) {
    double count = 0, mean = 0, squares = 0;
    FOR_EACH (row, row_count) {
        if (isnan(values[row])) continue;
        double deviation = values[row] - mean;
        mean += deviation / ++count;
        squares += deviation * (values[row] - mean);
    }
    return squares;
}

static bool add_experiment(FitProblem *problem, const FitRequest *request, const char *path) {
    const Subject *subject = problem->subject;
    FitExperiment *experiment = NEW(subject->arena, FitExperiment);
    SimTable *table = &experiment->table;
    experiment->setup = subject_copy_setup(subject);
    if (!sim_table_read(subject->pool, path, table) || !sim_table_bind(subject->pool, table, subject->model, false))
        return false;
    bool feeds_inputs = false;
    for (int32_t i = 1; i < table->column_count; i++)
        if (!use_column(problem, experiment, i, &feeds_inputs)) return false;
    if (experiment->measured.count == 0)
        return sim_refuse("%s: no column names a variable that the model computes", path);
    if ((feeds_inputs && !sim_setup_feed(&experiment->setup, table)) || !sim_setup_check_complete(&experiment->setup))
        return false;

    SimSettings *settings = &experiment->setup.settings;
    if (!request->has_start) settings->start = table->columns[0].values[0];
    if (settings->start > table->columns[0].values[0]) return sim_refuse("%s begins before the start time", path);
    settings->stop = table->columns[0].values[table->row_count - 1];
    if (!request->has_tolerance) settings->tolerance = fmin(settings->tolerance, FIT_TOLERANCE);
    experiment->s = subject_instance(subject, &experiment->setup);
    experiment->probe = subject_instance(subject, &experiment->setup);
    experiment->first_residuals = arena_integers(subject->arena, table->row_count, 0);
    FOR_EACH (row, table->row_count) {
        experiment->first_residuals[row] = problem->residual_count;
        FOR_EACH (i, experiment->measured.count)
            if (!isnan(experiment->measured.items[i]->values[row]))
                PUSH(subject->arena, problem->lateness, (double)row / table->row_count);
        problem->residual_count = problem->lateness.count;
    }
    FOR_EACH (i, experiment->measured.count)
        problem->spread += spread_of(experiment->measured.items[i]->values, table->row_count);
    PUSH(subject->arena, problem->experiments, experiment);
    return true;
}

static SimStatus take_first_guesses(FitProblem *problem) {
    FitExperiment *first = problem->experiments.items[0];
    if (!sim_setup_initialize(&first->setup, first->s)) return subject_report_failure(first->s);
    FOR_EACH (i, problem->unknowns.count) {
        Unknown *unknown = &problem->unknowns.items[i];
        unknown->low = subject_bound(first->s, unknown->target.variable, SIM_MIN);
        unknown->high = subject_bound(first->s, unknown->target.variable, SIM_MAX);
        unknown->first_guess = sim_read(sim_values(first->s), unknown->target.variable.value);
    }
    return SIM_DONE;
}

SimStatus fit_problem_read(const Subject *subject, const FitRequest *request, FitProblem *problem) {
    *problem = (FitProblem){.subject = subject};
    FOR_EACH (i, request->free_names.count)
        if (!add_unknowns(problem, request->free_names.items[i])) return SIM_WRONG_USAGE;
    FOR_EACH (i, request->data.count)
        if (!add_experiment(problem, request, request->data.items[i])) return SIM_WRONG_USAGE;
    if (problem->experiments.count == 0 || problem->unknowns.count == 0) {
        sim_refuse("'fit' needs --data FILE and --free LIST");
        return SIM_WRONG_USAGE;
    }
    if (problem->residual_count < problem->unknowns.count) {
        sim_refuse("%d measurements cannot determine %d values", problem->residual_count, problem->unknowns.count);
        return SIM_WRONG_USAGE;
    }
    return take_first_guesses(problem);
}
