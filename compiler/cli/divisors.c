/* Solving an equation may divide by a parameter expression, as v = R*i does for i. Where that is zero, the equations
 * have another structure, which shows once the parameters behind it are folded. */
#include "compiler/cli/driver.h"

#include <string.h>

static void ignore_text(void *context, SimLogKind kind, const char *text) {
    (void)context, (void)kind, (void)text;
}

/* Marks the places of the divisors that are zero. */
static bool find_zero_divisors(Driver *driver, bool *is_cause) {
    const SimModel *model = driver->model;
    SimInstance *s = driver_new_instance(driver);
    if (!s) longjmp(driver->compilation->escape, 1);
    sim_set_hooks(s, (SimHooks){.log = ignore_text});
    bool is_found = !sim_prepare(s) && sim_failure(s)->zero_divisor >= 0;
    for (int32_t i = 0; is_found && i < model->divisors.count; i++)
        is_cause[abs(model->divisors.rows[i].place)] = sim_values(s)[abs(model->divisors.rows[i].place)] == 0;
    sim_free(s);
    return is_found;
}

static void mark_operands(const SimModel *model, bool *is_cause) {
    SimRange program = model->summary.programs[SIM_PARAMETER_PROGRAM];
    for (int32_t i = program.first + program.count - 1; i >= program.first; i--) {
        const SimStep *step = &model->steps.rows[i];
        if (step->target == 0 || !is_cause[step->target]) continue;
        for (int32_t j = step->first_operand; j < step[1].first_operand; j++)
            is_cause[abs(model->operands.rows[j])] = true;
    }
}

bool driver_fold_zero_divisors(Driver *driver) {
    const SimModel *model = driver->model;
    if (model->divisors.count == 0) return false;
    bool *is_cause = NEW_ARRAY(driver->arena, bool, model->summary.value_count);
    if (!find_zero_divisors(driver, is_cause)) return false;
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
