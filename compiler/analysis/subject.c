/* Instances and names for the analyses. */
#include "compiler/analysis/subject.h"

#include "compiler/native/instances.h"
#include "runtime/io/excerpt.h"
#include "runtime/io/files.h"

#include <math.h>
#include <string.h>

SimInstance *subject_instance(const Subject *subject, const SimSetup *setup) {
    SimInstance *s = sim_create(subject->model, &sim_all_solvers);
    if (!s) longjmp(*subject->pool->out_of_memory, 1);
    instance_free_with(subject->arena, s);
    instance_follow_code(s, subject->native);
    sim_setup_apply(setup, s);
    return s;
}

SimSetup subject_copy_setup(const Subject *subject) {
    SimSetup copy = *subject->setup;
    copy.assignments = NULL;
    copy.assignment_count = 0;
    FOR_EACH (i, subject->setup->assignment_count)
        SIM_APPEND(copy.pool, copy.assignments, copy.assignment_count, subject->setup->assignments[i]);
    return copy;
}

SimStatus subject_report_failure(const SimInstance *s) {
    const SimFailure *failure = sim_failure(s);
    if (!failure->is_interrupted) fputs(failure->report, stderr);
    return failure->status == SIM_DONE ? SIM_FAILED : failure->status;
}

SimVariable subject_state(SimInstance *s, int32_t state) {
    const SimModel *model = sim_model(s);
    int32_t place = SIM_FIRST_STATE + state;
    FOR_EACH (k, model->state_sets.count) {
        const SimStateSet *set = &model->state_sets.rows[k];
        int32_t row = place - set->states.first;
        if (row < 0 || row >= set->states.count) continue;
        const double *weights = sim_values(s) + set->first_weight + row * set->candidates.count;
        FOR_EACH (j, set->candidates.count) {
            if (weights[j] == 0) continue;
            SimReference chosen = model->indices.rows[set->candidates.first + j];
            SimVariable variable = sim_variable_at(model, abs(chosen));
            variable.value = (chosen < 0) == (variable.value < 0) ? place : -place;
            return variable;
        }
    }
    return sim_variable_at(model, place);
}

const char *subject_name(const Subject *subject, SimVariable variable) {
    return arena_printf(subject->arena, "%s", sim_element_name(subject->model, variable.element, variable.order).text);
}

const char *subject_unit_suffix(const Subject *subject, SimVariable variable) {
    SimName unit = sim_variable_unit(subject->model, variable);
    return *unit.text && strcmp(unit.text, "1") != 0 ? arena_printf(subject->arena, " %s", unit.text) : "";
}

const char *subject_label(const Subject *subject, SimVariable variable) {
    const char *name = subject_name(subject, variable), *suffix = subject_unit_suffix(subject, variable);
    return *suffix ? arena_printf(subject->arena, "%s [%s]", name, suffix + 1) : name;
}

double subject_bound(SimInstance *s, SimVariable variable, SimAttributeKind kind) {
    SimReference bound = 0;
    if (variable.element >= 0 && variable.order == 0 && sim_attribute_of(sim_model(s), variable.element, kind, &bound))
        return sim_read(sim_values(s), bound);
    return kind == SIM_MIN ? -INFINITY : INFINITY;
}

SimStatus subject_require_finite_state(const Subject *subject, const char *command) {
    const SimModel *model = subject->model;
    if (model->delays.count + model->transports.count > 0) {
        int32_t site = model->delays.count > 0 ? model->delays.rows[0].site : model->transports.rows[0].site;
        sim_print_at_site(stderr, model, site, SIM_ERROR,
                          arena_printf(subject->arena, "'%s' of a model with a delay is not supported yet", command));
        return SIM_UNSUPPORTED;
    }
    if (model->samples.count > 0)
        sim_print_at_site(stderr, model, model->samples.rows[0].site, SIM_WARNING,
                          "sampled variables are held, so the result describes the model between two samples");
    return SIM_DONE;
}

bool is_picture_path(const char *path) {
    return sim_has_extension(path, ".svg") || sim_has_extension(path, ".html");
}
