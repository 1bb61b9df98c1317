/* Solving an equation may divide by a parameter expression, as v = R*i does for i. Where that is zero, the equations
 * have another structure, which shows once the parameters behind it are folded. A zero that hides in a coefficient
 * with variables in it is found by sorting, given the values. */
#include "compiler/cli/driver.h"
#include "compiler/native/instances.h"

#include <string.h>

static void mark_operands(const SimModel *model, bool *is_cause) {
    SimRange program = model->summary.programs[SIM_PARAMETER_PROGRAM];
    for (int32_t i = program.first + program.count - 1; i >= program.first; i--) {
        const SimStep *step = &model->steps.rows[i];
        if (step->target == 0 || !is_cause[step->target]) continue;
        for (int32_t j = step->first_operand; j < step[1].first_operand; j++)
            is_cause[abs(model->operands.rows[j])] = true;
    }
}

static bool fold_zero_divisors(Driver *driver, const double *v) {
    const SimModel *model = driver->model;
    bool *is_cause = NEW_ARRAY(driver->arena, bool, model->summary.value_count);
    FOR_EACH (i, model->divisors.count)
        is_cause[abs(model->divisors.rows[i].place)] = v[abs(model->divisors.rows[i].place)] == 0;
    mark_operands(model, is_cause);
    Map known = {0};
    FOR_EACH (i, driver->folded.count) map_put(driver->arena, &known, driver->folded.items[i], driver);
    int32_t earlier_count = driver->folded.count;
    FOR_EACH (element, model->elements.count) {
        const SimElement *row = &model->elements.rows[element];
        if (!is_cause[abs(row->value)] || row->setting == SIM_STRUCTURAL || row->setting == SIM_UNSET) continue;
        const SimDeclaration *declaration = sim_declaration_of(model, element);
        Name name = name_of(driver->compilation, sim_declaration_name(model, declaration).text);
        if (declaration->variability > SIM_PARAMETER || map_get(&known, name)) continue;
        map_put(driver->arena, &known, name, driver);
        PUSH(driver->arena, driver->folded, name);
    }
    return driver->folded.count > earlier_count;
}

static const double *values_of_elements(Driver *driver, const double *v) {
    const SimModel *model = driver->model;
    double *values = NEW_ARRAY(driver->arena, double, model->elements.count);
    FOR_EACH (element, model->elements.count) values[element] = sim_read(v, model->elements.rows[element].value);
    return values;
}

bool driver_may_have_zeros(const Driver *driver) {
    return driver->model->divisors.count > 0 || driver->form->may_have_false_states;
}

bool driver_note_zeros(Driver *driver) {
    if (!driver_may_have_zeros(driver)) return false;
    SimInstance *s = driver_new_instance(driver);
    if (!s) longjmp(driver->compilation->escape, 1);
    instance_silence(s);
    bool is_prepared = sim_prepare(s);
    bool has_folded = !is_prepared && sim_failure(s)->zero_divisor >= 0 && fold_zero_divisors(driver, sim_values(s));
    bool needs_values = is_prepared && driver->form->may_have_false_states;
    driver->sort_options.parameter_values = needs_values ? values_of_elements(driver, sim_values(s)) : NULL;
    sim_free(s);
    return has_folded || needs_values;
}
