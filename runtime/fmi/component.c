/* A model inside another program: what may be set when, and computing only what has gone stale when it is read. */
#include "runtime/fmi/component.h"
#include "runtime/core/services.h"
#include "runtime/core/simulation.h"
#include "runtime/io/names.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const double TIME_SLACK = 1e-9; /* relative: a host's sum of steps is not exact */

bool sim_component_open(SimComponent *component, SimInstance *s, bool is_integrated_by_host) {
    *component = (SimComponent){.s = s, .is_integrated_by_host = is_integrated_by_host, .error = "out of memory"};
    if (!s) return false;
    component->model = sim_model(s);
    component->v = sim_values(s);
    component->now.is_stale = true;
    size_t count = (size_t)component->model->summary.value_count + (size_t)component->model->crossings.count;
    component->work = calloc(count, sizeof(double));
    if (component->work) component->error = "";
    return component->work != NULL;
}

void sim_component_close(SimComponent *component) {
    if (component->s) sim_free(component->s);
    free(component->work);
}

void sim_component_reset(SimComponent *component) {
    sim_forget_given(component->s);
    component->now.phase = SIM_PHASE_SETTING;
    component->now.is_stale = true;
    component->now.has_new_inputs = false;
}

bool sim_component_refuse(SimComponent *component, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(component->refusal, sizeof component->refusal, format, arguments);
    va_end(arguments);
    component->error = component->refusal;
    component->is_recoverable = false;
    return false;
}

static bool checked(SimComponent *component, bool has_succeeded) {
    if (has_succeeded) return true;
    component->error = sim_failure(component->s)->report;
    component->is_recoverable = component->is_integrated_by_host && component->now.phase == SIM_PHASE_RUNNING &&
                                sim_failure(component->s)->is_recoverable;
    return false;
}

/* For a step that the host cannot take back. */
static bool checked_for_good(SimComponent *component, bool has_succeeded) {
    checked(component, has_succeeded);
    component->is_recoverable = false;
    return has_succeeded;
}

bool sim_component_expect(SimComponent *component, SimPhase first, SimPhase last, const char *action) {
    static const char *const TIMES[] = {"before initialization", "during initialization", "after initialization",
                                        "after the end of the run"};
    SimPhase phase = (SimPhase)component->now.phase;
    return (phase >= first && phase <= last) || sim_component_refuse(component, "cannot %s %s", action, TIMES[phase]);
}

static bool is_running(SimComponent *component, const char *action) {
    return sim_component_expect(component, SIM_PHASE_RUNNING, SIM_PHASE_RUNNING, action);
}

static bool update(SimComponent *component) {
    SimInstance *s = component->s;
    if (!component->now.is_stale) return true;
    bool is_event = component->now.has_new_inputs && !component->is_integrated_by_host;
    bool is_updated = component->now.phase == SIM_PHASE_SETTING        ? sim_prepare(s)
                      : component->now.phase == SIM_PHASE_INITIALIZING ? sim_initialize(s)
                      : is_event                                       ? sim_handle_event(s)
                                                                       : sim_evaluate(s, SIM_STAGE_OUTPUTS);
    if (is_updated) component->now.is_stale = component->now.has_new_inputs = false;
    return checked(component, is_updated);
}

int64_t sim_component_find(const SimModel *model, const char *name) {
    SimVariable variable;
    if (!sim_find_variable(model, name, &variable)) return -1;
    if (variable.order == 0) return 1 + variable.element;
    int32_t state = variable.value - SIM_FIRST_STATE;
    return state >= 0 && state < 2 * model->summary.state_count ? sim_first_state_number(model) + state : -1;
}

/* Its element is -1 for a variable that is not one. An event indicator's value is a place in `work`. */
static bool look_up(SimComponent *component, int64_t number, unsigned types, SimVariable *variable) {
    const SimModel *model = component->model;
    int64_t first_state = sim_first_state_number(model), first_indicator = sim_first_indicator_number(model);
    if (number < 0 || number >= first_indicator + model->crossings.count)
        return sim_component_refuse(component, "there is no variable number %lld", (long long)number);
    bool is_element = number > 0 && number < first_state;
    *variable = (SimVariable){is_element ? (int32_t)number - 1 : -1, 0, SIM_TIME};
    if (is_element) variable->value = model->elements.rows[number - 1].value;
    if (number >= first_state) variable->value = (int32_t)(SIM_FIRST_STATE + number - first_state);
    if (number >= first_indicator) variable->value = (int32_t)(model->summary.value_count + number - first_indicator);
    int32_t type = is_element ? sim_declaration_of(model, variable->element)->type : SIM_REAL;
    return types & 1U << type ||
           sim_component_refuse(component, "variable number %lld has another type", (long long)number);
}

bool sim_component_get(SimComponent *component, int64_t variable, unsigned types, double *value) {
    SimVariable found = {0};
    if (!look_up(component, variable, types, &found) || !update(component)) return false;
    int32_t value_count = component->model->summary.value_count;
    if (found.value >= value_count) sim_event_indicators(component->s, component->work + value_count);
    *value = sim_read(found.value >= value_count ? component->work : component->v, found.value);
    return true;
}

static bool is_valid(const SimDeclaration *declaration, double value) {
    if (!isfinite(value)) return false;
    if (declaration->type == SIM_BOOLEAN) return value == 0 || value == 1;
    if (declaration->type == SIM_ENUMERATION && (value < 1 || value > declaration->literals.count)) return false;
    return declaration->type == SIM_REAL || value == floor(value);
}

static bool is_overridden(SimInstance *s, SimReference value) {
    const SimStart *start = sim_start_of(s, value);
    return start && start->role == SIM_START_GUESS && sim_is_state(sim_model(s), abs(value));
}

/* Returns why not, or NULL. */
static const char *give(SimComponent *component, SimVariable variable, double value) {
    const SimModel *model = component->model;
    if (variable.element < 0) return "it is computed";
    const SimDeclaration *declaration = sim_declaration_of(model, variable.element);
    int32_t setting = model->elements.rows[variable.element].setting;
    if (!is_valid(declaration, value)) return "the value does not fit its type";
    if (declaration->flags & SIM_IS_INPUT) {
        bool is_new = component->now.phase < SIM_PHASE_RUNNING || sim_read(component->v, variable.value) != value;
        component->now.has_new_inputs |= is_new;
        component->now.is_stale |= is_new;
        if (is_new) sim_set_given(component->s, variable.value, value);
        return NULL;
    }
    if (setting == SIM_STRUCTURAL) return "its value is built into the code; build the model again";
    if (declaration->variability <= SIM_PARAMETER && setting == SIM_COMPUTED)
        return "it is constant, final or computed";
    if (component->now.phase >= SIM_PHASE_RUNNING) return "only inputs can be set after initialization";
    component->now.is_stale = true;
    if (setting != SIM_COMPUTED) sim_set_given(component->s, variable.value, value);
    if (setting != SIM_COMPUTED) return NULL;
    bool is_taken = !is_overridden(component->s, variable.value) && sim_set_start(component->s, variable.value, value);
    return is_taken ? NULL : "initialization computes it";
}

bool sim_component_set(SimComponent *component, int64_t variable, unsigned types, double value) {
    SimVariable found = {0};
    if (!look_up(component, variable, types, &found)) return false;
    const char *obstacle = give(component, found, value);
    if (!obstacle) return true;
    SimName name =
        found.element < 0 ? (SimName){"this variable"} : sim_element_name(component->model, found.element, 0);
    return sim_component_refuse(component, "cannot set %s: %s", name.text, obstacle);
}

bool sim_component_get_string(SimComponent *component, int64_t variable, const char **text) {
    double handle;
    if (!sim_component_get(component, variable, 1U << SIM_STRING, &handle)) return false;
    *text = sim_string_text(component->s, handle);
    return true;
}

bool sim_component_set_string(SimComponent *component, int64_t variable, const char *text) {
    double handle = 0;
    return checked(component, sim_try_string_handle(component->s, text, &handle)) &&
           sim_component_set(component, variable, 1U << SIM_STRING, handle);
}

bool sim_component_set_experiment(SimComponent *component, double start, double stop, double tolerance) {
    if (!sim_component_expect(component, SIM_PHASE_SETTING, SIM_PHASE_SETTING, "set up the experiment")) return false;
    if (!isfinite(start) || !(stop >= start) || !(tolerance >= 0 && tolerance < 1))
        return sim_component_refuse(component, "cannot run from %g to %g with the tolerance %g", start, stop,
                                    tolerance);
    SimSettings *settings = sim_settings(component->s);
    settings->start = start;
    settings->stop = stop;
    if (tolerance > 0) settings->tolerance = tolerance;
    component->now.is_stale = true;
    return true;
}

static void give_setting(SimComponent *component, const char *name, double value) {
    SimSlice slice;
    if (isfinite(value) && sim_find_added(component->model, name, &slice))
        sim_set_given(component->s, component->model->elements.rows[slice.elements.first].value, value);
}

bool sim_component_begin_initializing(SimComponent *component) {
    if (!sim_component_expect(component, SIM_PHASE_SETTING, SIM_PHASE_SETTING, "begin to initialize")) return false;
    const SimSettings *settings = sim_settings(component->s);
    if (sim_is_stock_flow(component->model)) { /* whose equations can read these */
        give_setting(component, "$start", settings->start);
        give_setting(component, "$stop", settings->stop);
        give_setting(component, "$step", settings->step > 0 ? settings->step : NAN);
    }
    component->now.phase = SIM_PHASE_INITIALIZING;
    component->now.is_stale = true;
    return true;
}

bool sim_component_end_initializing(SimComponent *component) {
    if (!sim_component_expect(component, SIM_PHASE_INITIALIZING, SIM_PHASE_INITIALIZING, "end initialization") ||
        !update(component))
        return false;
    component->now.phase = SIM_PHASE_RUNNING;
    return true;
}

bool sim_component_advance(SimComponent *component, double time) {
    if (!is_running(component, "step")) return false;
    double now = component->v[SIM_TIME], stop = sim_settings(component->s)->stop;
    if (component->is_integrated_by_host)
        return sim_component_refuse(component, "model exchange has no steps of its own");
    if (!isfinite(time) || time < now) return sim_component_refuse(component, "cannot step from %g to %g", now, time);
    if (time > stop + TIME_SLACK * fmax(fabs(stop), time - now))
        return sim_component_refuse(component, "cannot step to %g, beyond the stop time %g", time, stop);
    return update(component) && checked(component, sim_advance(component->s, fmin(time, stop)));
}

bool sim_component_step(SimComponent *component, double from, double step) {
    double now = component->v[SIM_TIME];
    if (component->now.phase == SIM_PHASE_RUNNING && !(fabs(from - now) <= TIME_SLACK * fmax(fabs(now), step)))
        return sim_component_refuse(component, "cannot step from %.17g: the model is at %.17g", from, now);
    return sim_component_advance(component, from + step);
}

bool sim_component_end(SimComponent *component) {
    if (!is_running(component, "end the run")) return false;
    bool has_ended = update(component) && checked_for_good(component, sim_finish(component->s));
    component->now.phase = SIM_PHASE_ENDED;
    return has_ended;
}

bool sim_component_set_time(SimComponent *component, double time) {
    if (component->now.phase < SIM_PHASE_RUNNING) sim_settings(component->s)->start = time;
    component->v[SIM_TIME] = time;
    component->now.is_stale = true;
    return true;
}

static bool has_count(SimComponent *component, size_t count, int32_t expected) {
    return count == (size_t)expected || sim_component_refuse(component, "expected %d values, not %zu", expected, count);
}

bool sim_component_set_states(SimComponent *component, const double *states, size_t count) {
    if (!is_running(component, "set the states") || !has_count(component, count, component->model->summary.state_count))
        return false;
    for (size_t i = 0; i < count; i++) component->v[SIM_FIRST_STATE + i] = states[i];
    component->now.is_stale = true;
    return true;
}

bool sim_component_get_vector(SimComponent *component, SimVectorKind kind, double *values, size_t count) {
    const SimModel *model = component->model;
    if (!has_count(component, count, kind == SIM_INDICATORS ? model->crossings.count : model->summary.state_count))
        return false;
    if (component->now.phase < SIM_PHASE_RUNNING && !update(component)) return false;
    if (component->now.is_stale && (kind == SIM_DERIVATIVES || kind == SIM_INDICATORS) &&
        !checked(component,
                 sim_evaluate(component->s, kind == SIM_DERIVATIVES ? SIM_STAGE_DERIVATIVES : SIM_STAGE_CROSSINGS)))
        return false;
    if (kind == SIM_INDICATORS) sim_event_indicators(component->s, values);
    for (size_t i = 0; kind != SIM_INDICATORS && i < count; i++)
        values[i] = kind == SIM_NOMINALS ? sim_nominal(component->s, SIM_FIRST_STATE + (int32_t)i)
                                         : component->v[SIM_FIRST_STATE + i + (kind == SIM_DERIVATIVES ? count : 0)];
    return true;
}

bool sim_component_accept(SimComponent *component, bool *needs_event) {
    return is_running(component, "complete a step") &&
           checked_for_good(component, sim_accept_point(component->s, needs_event));
}

bool sim_component_handle_event(SimComponent *component, bool *states_have_changed) {
    size_t size = sizeof(double) * (size_t)component->model->summary.state_count;
    memcpy(component->work, component->v + SIM_FIRST_STATE, size);
    if (!is_running(component, "handle an event") || !checked_for_good(component, sim_handle_event(component->s)))
        return false;
    *states_have_changed = memcmp(component->work, component->v + SIM_FIRST_STATE, size) != 0;
    component->now.is_stale = component->now.has_new_inputs = false;
    return true;
}

bool sim_component_differentiate(SimComponent *component, const uint32_t *unknowns, size_t unknown_count,
                                 const uint32_t *knowns, size_t known_count, const double *seeds, double *results) {
    const SimModel *model = component->model;
    double *tangents = component->work;
    SimVariable variable = {0};
    if (!sim_component_expect(component, SIM_PHASE_INITIALIZING, SIM_PHASE_ENDED, "differentiate") ||
        !update(component))
        return false;
    memset(tangents, 0, sizeof(double) * (size_t)model->summary.value_count);
    for (size_t i = 0; i < known_count; i++) {
        if (!look_up(component, knowns[i], 1U << SIM_REAL, &variable)) return false;
        int32_t place = abs(variable.value);
        bool is_input = variable.element >= 0 && sim_declaration_of(model, variable.element)->flags & SIM_IS_INPUT;
        if (!is_input && !sim_is_state(model, place) && place != SIM_TIME)
            return sim_component_refuse(component, "variable number %u is not a state, an input or time", knowns[i]);
        tangents[place] += variable.value < 0 ? -seeds[i] : seeds[i];
    }
    if (!checked(component, sim_propagate(component->s, SIM_DYNAMIC_PROGRAM, 1, tangents))) return false;
    for (size_t i = 0; i < unknown_count; i++) {
        if (!look_up(component, unknowns[i], 1U << SIM_REAL, &variable)) return false;
        if (variable.value >= model->summary.value_count)
            return sim_component_refuse(component, "an event indicator cannot be differentiated");
        results[i] = sim_read(tangents, variable.value);
    }
    return true;
}

static bool resize(SimComponent *component, SimSnapshot **snapshot, size_t size) {
    SimSnapshot *resized = size < SIZE_MAX / 2 ? realloc(*snapshot, sizeof *resized + size) : NULL;
    if (!resized) return sim_component_refuse(component, "out of memory");
    resized->size = size;
    *snapshot = resized;
    return true;
}

/* The instance's bytes come first, to keep their alignment. */
bool sim_component_save(SimComponent *component, SimSnapshot **snapshot) {
    if (component->now.phase < SIM_PHASE_RUNNING && !update(component)) return false;
    size_t size = sim_saved_size(component->s);
    if (!resize(component, snapshot, size + sizeof component->now)) return false;
    sim_save(component->s, (*snapshot)->bytes);
    memcpy((*snapshot)->bytes + size, &component->now, sizeof component->now);
    return true;
}

bool sim_component_load(SimComponent *component, const void *bytes, size_t size, SimSnapshot **snapshot) {
    if (!resize(component, snapshot, size)) return false;
    memcpy((*snapshot)->bytes, bytes, size);
    return true;
}

bool sim_component_store(SimComponent *component, const SimSnapshot *snapshot, void *bytes, size_t size) {
    if (!snapshot || size < snapshot->size) return sim_component_refuse(component, "the state does not fit the buffer");
    memcpy(bytes, snapshot->bytes, snapshot->size);
    return true;
}

bool sim_component_restore(SimComponent *component, const SimSnapshot *snapshot) {
    int32_t phase = -1;
    size_t size = snapshot && snapshot->size >= sizeof component->now ? snapshot->size - sizeof component->now : 0;
    if (size > 0) memcpy(&phase, snapshot->bytes + size, sizeof phase);
    if (phase < SIM_PHASE_SETTING || phase > SIM_PHASE_ENDED || !sim_restore(component->s, snapshot->bytes, size))
        return sim_component_refuse(component, "this is not a saved state of this model");
    memcpy(&component->now, snapshot->bytes + size, sizeof component->now);
    return true;
}
