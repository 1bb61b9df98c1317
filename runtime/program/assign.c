/* -p NAME=VALUE: what can be set, and why the rest cannot. */
#include "runtime/io/columns.h"
#include "runtime/io/excerpt.h"
#include "runtime/io/literal.h"
#include "runtime/io/number.h"
#include "runtime/program/setup.h"
#include "runtime/units/unit.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    const SimModel *model;
    const char *option, *name;
    SimSlice slice;
    SimAssignmentKind kind;
} Target;

static bool refuse(const Target *target, const char *reason) {
    return sim_refuse("%s %s: %s", target->option, target->name, reason);
}

static bool check_start(const Target *target) {
    const SimModel *model = target->model;
    if (target->slice.declaration->flags & SIM_IS_START_FINAL) return refuse(target, "this start value is final");
    bool *has_start = calloc((size_t)model->summary.value_count, sizeof *has_start);
    if (!has_start) return refuse(target, "out of memory");
    for (int32_t i = 0; i < model->starts.count; i++) has_start[abs(model->starts.rows[i].named)] = true;
    bool is_used = true;
    for (int32_t i = 0; i < target->slice.elements.count; i++)
        is_used = is_used && has_start[abs(model->elements.rows[target->slice.elements.first + i].value)];
    free(has_start);
    if (is_used) return true;
    return refuse(target,
                  target->slice.declaration->variability == SIM_PARAMETER
                      ? "this start value would have no effect; set the parameter itself"
                      : "this start value would have no effect, because the equations determine the initial value");
}

static bool check_value(const Target *target) {
    const SimDeclaration *declaration = target->slice.declaration;
    if (declaration->flags & SIM_IS_INPUT) return true;
    if (declaration->variability != SIM_PARAMETER)
        return sim_refuse("%s %s: this is a variable, not a parameter; %s.start is its start value", target->option,
                          target->name, target->name);
    for (int32_t i = 0; i < target->slice.elements.count; i++) {
        int32_t setting = target->model->elements.rows[target->slice.elements.first + i].setting;
        if (setting == SIM_STRUCTURAL)
            return sim_refuse("%s %s: this parameter is structural, so its value is part of the compiled code; "
                              "rebuild with -p %s=VALUE to change it",
                              target->option, target->name, target->name);
        if (setting == SIM_COMPUTED) return refuse(target, "this parameter is computed during initialization");
    }
    return true;
}

/* The name of a stock stands for its start, which is a parameter. */
static bool find_stock_start(Target *target) {
    const SimModel *model = target->model;
    const SimDeclaration *stock = sim_is_stock_flow(model) ? sim_find_declaration(model, target->name) : NULL;
    if (!stock || stock->variability <= SIM_PARAMETER) return false;
    SimName name;
    snprintf(name.text, sizeof name.text, "%s.start", sim_text(model, stock->name));
    return sim_find_added(model, name.text, &target->slice);
}

static bool find_target(Target *target) {
    static const char suffix[] = ".start";
    SimName name = sim_comparable_name(target->model, target->name);
    size_t size = strlen(name.text), suffix_size = sizeof suffix - 1;
    target->kind = SIM_SET_VALUE;
    bool is_found = find_stock_start(target) || sim_find_slice(target->model, name.text, &target->slice);
    if (!is_found && size > suffix_size && strcmp(name.text + size - suffix_size, suffix) == 0) {
        name.text[size - suffix_size] = '\0';
        target->kind = SIM_SET_START;
        is_found = sim_find_slice(target->model, name.text, &target->slice);
    }
    if (!is_found)
        return sim_refuse_unknown_name(target->model, target->option, name.text, target->kind == SIM_SET_VALUE);
    const SimDeclaration *declaration = target->slice.declaration;
    if (declaration->variability == SIM_CONSTANT) return refuse(target, "a constant cannot be changed");
    if (declaration->flags & SIM_IS_FINAL) return refuse(target, "it is declared final");
    if (declaration->flags & SIM_IS_INPUT) target->kind = SIM_SET_VALUE;
    return target->kind == SIM_SET_START ? check_start(target) : check_value(target);
}

static SimAssignment assignment_to(const Target *target, int32_t offset) {
    int32_t element = target->slice.elements.first + offset;
    return (SimAssignment){.kind = target->kind, .variable = {element, 0, target->model->elements.rows[element].value}};
}

bool sim_find_settable(const SimModel *model, const char *option, const char *name, SimAssignment *assignment) {
    Target target = {.model = model, .option = option, .name = name};
    if (!find_target(&target)) return false;
    if (target.slice.subscript_count < target.slice.declaration->dimensions.count)
        return refuse(&target, "this is an array; name one of its elements");
    *assignment = assignment_to(&target, 0);
    return true;
}

static SimLiteralType type_of(SimPool *pool, const SimModel *model, const SimDeclaration *declaration) {
    const char **literals = SIM_POOL_NEW(pool, const char *, declaration->literals.count);
    for (int32_t i = 0; i < declaration->literals.count; i++)
        literals[i] = sim_text(model, model->labels.rows[declaration->literals.first + i]);
    return (SimLiteralType){(SimType)declaration->type, sim_text(model, declaration->unit),
                            declaration->flags & SIM_IS_DIFFERENCE, literals, declaration->literals.count};
}

/* A scalar start holds for each element. */
static bool check_shape(SimPool *pool, const Target *target, const SimLiteral *literal) {
    SimRange dimensions = target->slice.declaration->dimensions;
    int32_t given = target->slice.subscript_count, rank = dimensions.count - given;
    bool fits = literal->rank == rank;
    const char *sizes = "";
    for (int32_t i = 0; i < rank; i++) {
        int32_t size = target->model->dimensions.rows[dimensions.first + given + i].size;
        fits = fits && literal->sizes[i] == size;
        sizes = sim_pool_printf(pool, "%s%s%d", sizes, i ? ", " : "", size);
    }
    if (fits || (literal->rank == 0 && target->kind == SIM_SET_START)) return true;
    return refuse(target, rank ? sim_pool_printf(pool, "the value must be an array of size [%s]", sizes)
                               : "the value must be a scalar");
}

/* By place: the numbers that no run can change, and NAN for the rest. */
static double *constants_of(SimPool *pool, const SimModel *model) {
    double *constants = SIM_POOL_NEW(pool, double, model->summary.value_count);
    constants[SIM_ONE] = 1;
    for (int32_t i = 0; i < model->presets.count; i++)
        constants[model->presets.rows[i].place] = model->presets.rows[i].number;
    for (int32_t i = 0; i < model->steps.count; i++) constants[model->steps.rows[i].target] = NAN;
    for (int32_t i = 0; i < model->starts.count; i++) constants[model->starts.rows[i].place] = NAN;
    for (const SimElement *row = model->elements.rows; row < model->elements.rows + model->elements.count; row++)
        if (row->setting == SIM_SETTABLE || row->setting == SIM_UNSET) constants[abs(row->value)] = NAN;
    constants[SIM_ZERO] = 0;
    return constants;
}

/* A warning, since the equations may well hold there; --check-bounds makes it an error. */
static void warn_of_bounds(SimPool *pool, const Target *target, const SimAssignment *assignments) {
    const SimRange *attributes = target->slice.declaration->attributes;
    if (attributes[SIM_MIN].count + attributes[SIM_MAX].count == 0) return;
    double *constants = constants_of(pool, target->model);
    for (int32_t i = 0; i < 2 * target->slice.elements.count; i++) {
        const SimAssignment *given = &assignments[i / 2];
        SimAttributeKind kind = i % 2 ? SIM_MAX : SIM_MIN;
        SimReference reference;
        if (!sim_attribute_of(target->model, given->variable.element, kind, &reference)) continue;
        double bound = sim_read(constants, reference);
        if (!(kind == SIM_MIN ? given->number < bound : given->number > bound)) continue;
        sim_print_message(SIM_WARNING, "%s %s: %s is %s of %s", target->option, target->name,
                          sim_number_text(given->number).text, kind == SIM_MIN ? "below its min" : "above its max",
                          sim_number_text(bound).text);
        break;
    }
    sim_pool_free(constants);
}

bool sim_setup_assign(SimSetup *setup, const char *option, const char *name, const char *value) {
    Target target = {.model = setup->model, .option = option, .name = name};
    if (!find_target(&target)) return false;
    SimLiteralType type = type_of(setup->pool, setup->model, target.slice.declaration);
    SimLiteral literal;
    const char *problem = sim_literal_read(setup->pool, value, &type, &literal);
    if (problem) return refuse(&target, problem);
    if (!check_shape(setup->pool, &target, &literal)) return false;
    for (int32_t i = 0; i < target.slice.elements.count; i++) {
        SimAssignment assignment = assignment_to(&target, i);
        assignment.number = literal.items[literal.rank ? i : 0].number;
        assignment.string = literal.items[literal.rank ? i : 0].string;
        SIM_APPEND(setup->pool, setup->assignments, setup->assignment_count, assignment);
    }
    if (target.slice.elements.count > 0)
        warn_of_bounds(setup->pool, &target,
                       setup->assignments + setup->assignment_count - target.slice.elements.count);
    return true;
}

bool sim_read_quantity(const char *context, const char *text, const char *unit, double *number) {
    SimUnitText problem;
    return sim_quantity_read(text, unit, false, number, &problem) || sim_refuse("%s: %s", context, problem.text);
}
