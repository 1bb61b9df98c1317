/* Chooses the inputs, the outputs and the point of a linearization, and has it written. */
#include "compiler/analysis/linearize.h"

#include "compiler/analysis/linear.h"
#include "runtime/analysis/steady.h"
#include "runtime/core/simulation.h"
#include "runtime/io/columns.h"
#include "runtime/io/excerpt.h"

#include <math.h>
#include <string.h>

/* The coefficients of longer polynomials overflow, and say nothing about their roots. */
enum { MOST_TRANSFER_STATES = 200 };

static void add_top_level(const Subject *subject, int32_t flag, Signals *signals) {
    const SimModel *model = subject->model;
    FOR_EACH (k, model->declarations.count) {
        const SimDeclaration *declaration = &model->declarations.rows[k];
        if (!(declaration->flags & flag) || declaration->type != SIM_REAL) continue;
        FOR_EACH (i, declaration->elements.count) {
            int32_t element = declaration->elements.first + i;
            PUSH(subject->arena, signals->variables, (SimVariable){element, 0, model->elements.rows[element].value});
        }
    }
}

static bool add_named(const Subject *subject, const char *option, SimWords names, Signals *signals) {
    SimColumns columns;
    if (!sim_columns_select(subject->pool, subject->model, option, names, &columns)) return false;
    FOR_EACH (i, columns.count) PUSH(subject->arena, signals->variables, columns.items[i]);
    return true;
}

static bool check_input(const Subject *subject, SimVariable input) {
    const SimModel *model = subject->model;
    const char *name = subject_name(subject, input);
    SimAssignment assignment;
    if (!sim_find_settable(model, "--inputs", name, &assignment)) return false;
    if (sim_declaration_of(model, input.element)->type != SIM_REAL)
        return sim_refuse("--inputs: '%s' is not a Real", name);
    FOR_EACH (i, model->derivatives.count)
        if (model->derivatives.rows[i].element == input.element && model->derivatives.rows[i].value != 0)
            return sim_refuse("the model depends on der(%s), which A, B, C and D cannot express; "
                              "pass that input through a filter, or name others with --inputs",
                              name);
    return true;
}

static bool choose_signals(const Subject *subject, const LinearizeRequest *request, LinearModel *linear) {
    if (request->inputs.count == 0) add_top_level(subject, SIM_IS_INPUT, &linear->inputs);
    if (request->outputs.count == 0) add_top_level(subject, SIM_IS_OUTPUT, &linear->outputs);
    if (request->inputs.count > 0 && !add_named(subject, "--inputs", request->inputs, &linear->inputs)) return false;
    if (request->outputs.count > 0 && !add_named(subject, "--outputs", request->outputs, &linear->outputs))
        return false;
    FOR_EACH (i, linear->inputs.variables.count)
        if (!check_input(subject, linear->inputs.variables.items[i])) return false;
    FOR_EACH (i, request->files.count)
        if (!is_picture_path(request->files.items[i]) && !linear_can_export(request->files.items[i]))
            return sim_refuse("-o %s: 'linearize' writes .m, .py, .mo, .svg and .html", request->files.items[i]);
    return true;
}

static SimStatus go_to_point(const Subject *subject, const char *point, SimInstance *s) {
    SimEquilibrium equilibrium;
    SimSettings *settings = sim_settings(s);
    bool is_there = false;
    if (!point || strcmp(point, "start") == 0) {
        is_there = sim_setup_initialize(subject->setup, s);
    } else if (strcmp(point, "steady") == 0) {
        is_there = sim_steady_settle(s, &equilibrium);
    } else if (strcmp(point, "nearest") == 0) {
        is_there = sim_steady_near(s, NULL, &equilibrium);
    } else {
        double time = 0;
        if (!sim_read_quantity("--at (start, steady, nearest or a time)", point, sim_time_unit(subject->model),
                               &time) ||
            (time < settings->start && !sim_refuse("--at %s is before the start time %g", point, settings->start)))
            return SIM_WRONG_USAGE;
        settings->stop = fmax(settings->stop, time);
        is_there = sim_setup_initialize(subject->setup, s) && sim_advance(s, time);
    }
    return is_there ? SIM_DONE : subject_report_failure(s);
}

/* The state whose derivative is largest against its terms, or -1 if all are within the tolerance of zero. */
static int32_t moving_state(SimInstance *s, const LinearModel *linear) {
    int32_t worst = -1;
    double largest = sim_settings(s)->tolerance;
    FOR_EACH (i, linear->a.rows) {
        double terms = 0;
        FOR_EACH (j, linear->a.rows)
            terms += fabs(AT(linear->a, i, j)) * (fabs(linear->states.values[j]) + sim_nominal(s, SIM_FIRST_STATE + j));
        if (fabs(linear->rates[i]) <= largest * terms) continue;
        largest = fabs(linear->rates[i]) / terms;
        worst = i;
        if (terms == 0) break;
    }
    return worst;
}

static void remark(const LinearModel *linear, int32_t moving) {
    if (moving >= 0)
        sim_print_message(SIM_WARNING, "this point is not an equilibrium: der(%s) = %g; --at steady goes to one",
                          linear->states.names[moving], linear->rates[moving]);
    if (linear->d.columns == 0) sim_print_message(SIM_NOTE, "the model has no inputs; --inputs also takes parameters");
    if (linear->d.rows == 0) sim_print_message(SIM_NOTE, "the model has no outputs; --outputs takes any variables");
    if (linear->a.rows > MOST_TRANSFER_STATES && linear->d.rows * linear->d.columns > 0)
        sim_print_message(SIM_NOTE, "transfer functions are left out beyond %d states", MOST_TRANSFER_STATES);
}

static SimStatus analyse(const Subject *subject, SimInstance *s, LinearModel *linear) {
    /* An input that is a parameter no longer follows its binding. */
    FOR_EACH (i, linear->inputs.variables.count) {
        SimReference value = linear->inputs.variables.items[i].value;
        sim_set_given(s, value, sim_read(sim_values(s), value));
    }
    if (!linear_compute(subject, s, linear)) return subject_report_failure(s);
    const char *infinite = linear_infinite_entry(subject, linear);
    if (infinite) {
        sim_refuse("the model has no linearization at this point: the derivative of %s is not finite", infinite);
        return SIM_FAILED;
    }
    SimStatus status = eigenvalues_of_dense(subject->arena, linear->a, &linear->eigenvalues);
    if (status != SIM_DONE || linear->a.rows > MOST_TRANSFER_STATES) return status;
    return linear_find_transfers(subject->arena, linear);
}

SimStatus linearize_report(const Subject *subject, const LinearizeRequest *request) {
    LinearModel linear = {0};
    if (!choose_signals(subject, request, &linear)) return SIM_WRONG_USAGE;
    if (subject->model->summary.state_count > LARGEST_DENSE_MATRIX) {
        sim_refuse("'linearize' takes at most %d states, and the model has %d", LARGEST_DENSE_MATRIX,
                   subject->model->summary.state_count);
        return SIM_WRONG_MODEL;
    }
    SimInstance *s = subject_instance(subject, subject->setup);
    SimStatus status = subject_require_finite_state(subject, "linearize");
    if (status == SIM_DONE) status = go_to_point(subject, request->point, s);
    if (status == SIM_DONE) status = analyse(subject, s, &linear);
    if (status != SIM_DONE) return status;

    int32_t moving = moving_state(s, &linear);
    remark(&linear, moving);
    if (request->wants_json)
        linear_write_json(subject, &linear, moving < 0);
    else
        linear_print(subject, &linear);
    FOR_EACH (i, request->files.count) {
        const char *path = request->files.items[i];
        if (!(is_picture_path(path) ? linear_draw : linear_export)(subject, &linear, path)) return SIM_WRONG_USAGE;
    }
    return SIM_DONE;
}
