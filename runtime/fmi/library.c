/* The C interface of simcc_model.h. */
#include "runtime/fmi/host.h"
#include "runtime/fmi/simcc_model.h"
#include "runtime/io/names.h"

#include <math.h>

static const unsigned NUMBERS = 1U << SIM_REAL | 1U << SIM_INTEGER | 1U << SIM_BOOLEAN | 1U << SIM_ENUMERATION;

struct SimccModel {
    SimHosted hosted;
};

static int status_of(bool has_succeeded) {
    return has_succeeded ? 0 : -1;
}

SimccModel *simcc_create(void) {
    return (SimccModel *)hosted_create(false);
}

void simcc_free(SimccModel *model) {
    if (model) hosted_free(&model->hosted);
}

const char *simcc_error(const SimccModel *model) {
    return model->hosted.component.error;
}

int simcc_find(SimccModel *model, const char *name) {
    int64_t number = sim_component_find(model->hosted.component.model, name);
    if (number < 0) sim_component_refuse(&model->hosted.component, "the model has no variable %s", name);
    return (int)number;
}

int simcc_set(SimccModel *model, int variable, double value) {
    return status_of(sim_component_set(&model->hosted.component, variable, NUMBERS, value));
}

int simcc_set_string(SimccModel *model, int variable, const char *value) {
    return status_of(sim_component_set_string(&model->hosted.component, variable, value));
}

double simcc_get(SimccModel *model, int variable) {
    double value;
    return sim_component_get(&model->hosted.component, variable, NUMBERS, &value) ? value : NAN;
}

const char *simcc_get_string(SimccModel *model, int variable) {
    const char *text;
    return sim_component_get_string(&model->hosted.component, variable, &text) ? text : NULL;
}

int simcc_set_solver(SimccModel *model, const char *name, double step, double tolerance) {
    SimComponent *component = &model->hosted.component;
    SimSettings *settings = sim_settings(component->s);
    const SimMethod *method = sim_method_named(model->hosted.solvers, name);
    if (!method) return status_of(sim_component_refuse(component, "this build has no solver %s", name));
    if (!(step >= 0 && isfinite(step)))
        return status_of(sim_component_refuse(component, "the step cannot be %g", step));
    if (!sim_component_set_experiment(component, settings->start, settings->stop, tolerance)) return -1;
    settings->method = method;
    if (step > 0) settings->step = step;
    return 0;
}

int simcc_start(SimccModel *model, double time) {
    SimComponent *component = &model->hosted.component;
    int32_t unset = sim_unset_parameter(component->s);
    if (unset >= 0) {
        sim_component_refuse(component, "the parameter '%s' has no value; give it one with simcc_set",
                             sim_element_name(component->model, unset, 0).text);
        return -1;
    }
    if (!sim_component_set_experiment(component, time, INFINITY, 0) || !sim_component_begin_initializing(component))
        return -1;
    /* A step of no length makes the integrator allocate now. */
    if (sim_component_end_initializing(component) && sim_component_advance(component, time)) return 0;
    component->now.phase = SIM_PHASE_SETTING; /* other values may be tried */
    return -1;
}

int simcc_step(SimccModel *model, double duration) {
    return simcc_run_to(model, model->hosted.component.v[SIM_TIME] + duration);
}

int simcc_run_to(SimccModel *model, double time) {
    return status_of(sim_component_advance(&model->hosted.component, time));
}

const char *simcc_termination(const SimccModel *model) {
    return sim_termination(model->hosted.component.s);
}

int simcc_reset(SimccModel *model) {
    return status_of(hosted_reset(&model->hosted));
}
