/* The variables that an FMU shows, in the terms of FMI, and what each output depends on. */
#include "compiler/fmu/description.h"
#include "runtime/fmi/component.h"
#include "runtime/io/names.h"

#include <string.h>

/* Where everything depends on everything, listing that would take the square of the model's size. */
enum { FREE_WORK = 1000000, WORK_PER_OPERAND = 30 };

typedef struct {
    Arena *arena;
    const SimModel *model;
    FmuVariables list;
    KeyTable names;
    bool *varies;        /* for each place: it may follow a parameter that the host sets */
    bool *is_dependent;  /* likewise, but not by being that parameter */
    int32_t *start_of;   /* for each place, the row of `starts` that names it, or -1 */
    int32_t *element_at; /* for each element, its position in the list, or -1 */
} Builder;

static void find_dependent_parameters(Builder *builder) {
    const SimModel *model = builder->model;
    FOR_EACH (i, model->elements.count) {
        SimElement element = model->elements.rows[i];
        if (element.setting == SIM_SETTABLE || element.setting == SIM_UNSET) builder->varies[abs(element.value)] = true;
    }
    SimRange program = model->summary.programs[SIM_PARAMETER_PROGRAM];
    for (const SimStep *step = model->steps.rows + program.first;
         step < model->steps.rows + program.first + program.count; step++) {
        builder->list.is_parameter[step->target] = true;
        for (int32_t k = step->first_operand; step->target != 0 && k < step[1].first_operand; k++)
            if (builder->varies[abs(model->operands.rows[k])] && abs(model->operands.rows[k]) != step->target)
                builder->varies[step->target] = builder->is_dependent[step->target] = true;
    }
}

/* FMI wants each name once. The model's own come first, so one such as `der(x)` or `_event[1]` gives way to them. */
static FmuVariable *add(Builder *builder, const char *name, const char *unit, int64_t number, SimReference value) {
    Arena *arena = builder->arena;
    while (key_intern(arena, &builder->names, name, strlen(name)) < builder->list.all.count)
        name = arena_printf(arena, "%s'", name);
    PUSH(arena, builder->list.all,
         (FmuVariable){.name = arena_string(arena, name, strlen(name)),
                       .unit = arena_string(arena, unit, strlen(unit)),
                       .element = -1,
                       .number = number,
                       .value = value,
                       .variability = FMU_CONTINUOUS,
                       .rate_of = -1});
    return &LAST(builder->list.all);
}

static bool is_origin(const SimModel *model, int32_t element) {
    SimReference value = model->elements.rows[element].value;
    return value > 0 && model->origins.rows[value].element == element && model->origins.rows[value].order == 0;
}

/* A host may set every start that it is shown, which must not cut a dependence on a parameter. */
static bool has_own_start(const Builder *builder, int32_t element) {
    SimReference value = builder->model->elements.rows[element].value;
    if (!is_origin(builder->model, element) || builder->start_of[value] < 0) return false;
    SimStart start = builder->model->starts.rows[builder->start_of[value]];
    return start.role != SIM_START_GUESS && start.place == start.named && !builder->varies[abs(start.source)];
}

static void add_element(Builder *builder, const SimDeclaration *declaration, int32_t element) {
    const SimModel *model = builder->model;
    SimElement row = model->elements.rows[element];
    builder->element_at[element] = builder->list.all.count;
    FmuVariable *variable = add(builder, sim_element_name(model, element, 0).text, sim_text(model, declaration->unit),
                                1 + element, row.value);
    variable->declaration = declaration;
    variable->element = element;
    if (declaration->variability == SIM_DISCRETE || declaration->type != SIM_REAL) variable->variability = FMU_DISCRETE;
    if (declaration->flags & SIM_IS_INPUT) {
        variable->causality = ROLE_INPUT;
        variable->has_start = true;
        builder->list.known_at[abs(row.value)] = builder->element_at[element];
    } else if (declaration->variability == SIM_CONSTANT || row.setting == SIM_STRUCTURAL) {
        variable->variability = FMU_CONSTANT;
        variable->has_start = true;
    } else if (declaration->variability == SIM_PARAMETER) {
        variable->variability = FMU_FIXED;
        variable->has_start = row.setting != SIM_COMPUTED && !builder->is_dependent[abs(row.value)];
        variable->causality = variable->has_start ? ROLE_PARAMETER : ROLE_CALCULATED_PARAMETER;
    } else {
        variable->causality = declaration->flags & SIM_IS_OUTPUT ? ROLE_OUTPUT : ROLE_LOCAL;
        variable->has_start = sim_is_state(model, row.value) && has_own_start(builder, element);
    }
}

static void add_elements(Builder *builder) {
    const SimModel *model = builder->model;
    FOR_EACH (i, model->declarations.count) {
        const SimDeclaration *declaration = &model->declarations.rows[i];
        bool is_shown = !(declaration->flags & (SIM_IS_PROTECTED | SIM_IS_HIDDEN)) && declaration->type != SIM_OBJECT;
        FOR_EACH (k, declaration->elements.count) {
            int32_t element = declaration->elements.first + k;
            SimReference value = model->elements.rows[element].value;
            if (declaration->variability <= SIM_PARAMETER) builder->list.is_parameter[abs(value)] = true;
            if (is_shown || (sim_is_state(model, value) && is_origin(model, element)))
                add_element(builder, declaration, element);
        }
    }
}

static const char *derivative_name(Builder *builder, int32_t state, int32_t extra_order) {
    SimOrigin origin = builder->model->origins.rows[SIM_FIRST_STATE + state];
    int32_t order = (origin.element < 0 ? 0 : origin.order) + extra_order;
    const char *name = origin.element < 0 ? arena_printf(builder->arena, "_state[%d]", state + 1)
                                          : arena_printf(builder->arena, "%s",
                                                         sim_element_name(builder->model, origin.element, 0).text);
    if (order == 0) return name;
    return order == 1 ? arena_printf(builder->arena, "der(%s)", name)
                      : arena_printf(builder->arena, "der(%s,%d)", name, order);
}

static SimName unit_at(const SimModel *model, int32_t state, int32_t extra_order) {
    SimOrigin origin = model->origins.rows[SIM_FIRST_STATE + state];
    return origin.element < 0 ? (SimName){""}
                              : sim_variable_unit(model, (SimVariable){origin.element, origin.order + extra_order, 0});
}

/* Where der(x) is itself a state, one variable is both that state and the derivative of x. */
static void add_states(Builder *builder) {
    const SimModel *model = builder->model;
    FmuVariables *list = &builder->list;
    int32_t count = model->summary.state_count;
    int64_t first = sim_first_state_number(model);
    KeyTable names = {0};
    FOR_EACH (i, count) {
        SimOrigin origin = model->origins.rows[SIM_FIRST_STATE + i];
        const char *name = derivative_name(builder, i, 0);
        key_intern(builder->arena, &names, name, strlen(name));
        bool is_listed = origin.element >= 0 && origin.order == 0 && is_origin(model, origin.element);
        list->known_at[SIM_FIRST_STATE + i] = is_listed ? builder->element_at[origin.element] : list->all.count;
        if (!is_listed) add(builder, name, unit_at(model, i, 0).text, first + i, SIM_FIRST_STATE + i);
        list->all.items[list->known_at[SIM_FIRST_STATE + i]].is_state = true;
    }
    FOR_EACH (i, count) {
        const char *name = derivative_name(builder, i, 1);
        int32_t state = key_find(&names, name, strlen(name));
        PUSH(builder->arena, list->rates, state >= 0 ? list->known_at[SIM_FIRST_STATE + state] : list->all.count);
        if (state < 0) add(builder, name, unit_at(model, i, 1).text, first + count + i, SIM_FIRST_STATE + count + i);
        list->all.items[LAST(list->rates)].rate_of = list->known_at[SIM_FIRST_STATE + i];
    }
}

static void index_steps(const SimModel *model, FmuVariables *list) {
    SimRange program = model->summary.programs[SIM_DYNAMIC_PROGRAM];
    FOR_EACH (i, program.count) list->step_of[model->steps.rows[program.first + i].target] = program.first + i;
    FOR_EACH (i, model->loops.count) {
        SimLoop loop = model->loops.rows[i];
        if (loop.steps.first < program.first || loop.steps.first >= program.first + program.count) continue;
        FOR_EACH (k, loop.unknowns.count) list->loop_of[model->indices.rows[loop.unknowns.first + k]] = i;
    }
}

/* FMI 3 counts parameters among the knowns. Those that initialization computes may follow any of them. */
static void trace_parameters(const SimModel *model, FmuVariables *list) {
    SimRange program = model->summary.programs[SIM_INITIAL_PROGRAM];
    FOR_EACH (i, program.count) list->is_parameter[model->steps.rows[program.first + i].target] = false;
    FOR_EACH (i, model->loops.count)
        FOR_EACH (k, model->loops.rows[i].unknowns.count)
            list->is_parameter[model->indices.rows[model->loops.rows[i].unknowns.first + k]] = false;
    program = model->summary.programs[SIM_PARAMETER_PROGRAM];
    FOR_EACH (i, program.count) list->step_of[model->steps.rows[program.first + i].target] = program.first + i;
    FOR_EACH (i, list->all.count)
        if (list->all.items[i].causality == ROLE_PARAMETER) list->known_at[abs(list->all.items[i].value)] = i;
}

FmuVariables fmu_variables(Arena *arena, const SimModel *model, int32_t version) {
    int32_t places = model->summary.value_count;
    Builder builder = {.arena = arena,
                       .model = model,
                       .list = {.known_at = arena_integers(arena, places, -1),
                                .step_of = arena_integers(arena, places, -1),
                                .loop_of = arena_integers(arena, places, -1),
                                .is_parameter = NEW_ARRAY(arena, bool, places),
                                .visits = arena_integers(arena, places, 0),
                                .work_left = FREE_WORK + (int64_t)WORK_PER_OPERAND * model->operands.count},
                       .varies = NEW_ARRAY(arena, bool, places),
                       .is_dependent = NEW_ARRAY(arena, bool, places),
                       .start_of = arena_integers(arena, places, -1),
                       .element_at = arena_integers(arena, model->elements.count, -1)};
    FOR_EACH (i, model->starts.count) builder.start_of[model->starts.rows[i].named] = i;
    FOR_EACH (i, model->presets.count) builder.list.is_parameter[model->presets.rows[i].place] = true;
    find_dependent_parameters(&builder);
    index_steps(model, &builder.list);
    add(&builder, "time", sim_time_unit(model), 0, SIM_TIME)->causality = ROLE_TIME;
    builder.list.known_at[SIM_TIME] = 0;
    add_elements(&builder);
    add_states(&builder);
    if (version == 2) return builder.list;
    trace_parameters(model, &builder.list);
    FOR_EACH (i, model->crossings.count)
        add(&builder, arena_printf(arena, "_event[%d]", i + 1), "", sim_first_indicator_number(model) + i, 0);
    return builder.list;
}

bool fmu_dependencies(Arena *arena, const SimModel *model, FmuVariables *variables, int32_t variable,
                      IntVector *knowns) {
    IntVector pending = {0};
    PUSH(arena, pending, abs(variables->all.items[variable].value));
    variables->visit++;
    while (pending.count > 0) {
        if (--variables->work_left < 0) return false;
        int32_t place = pending.items[--pending.count];
        if (variables->visits[place] == variables->visit || (place < SIM_FIRST_STATE && place != SIM_TIME)) continue;
        variables->visits[place] = variables->visit;
        SimRange steps = {variables->step_of[place], 1};
        if (variables->loop_of[place] >= 0) {
            const SimLoop *loop = &model->loops.rows[variables->loop_of[place]];
            steps = loop->steps;
            FOR_EACH (k, loop->unknowns.count)
                variables->visits[model->indices.rows[loop->unknowns.first + k]] = variables->visit;
        }
        if (variables->known_at[place] >= 0) {
            PUSH(arena, *knowns, variables->known_at[place]);
        } else if (steps.first >= 0) {
            const SimStep *first = &model->steps.rows[steps.first];
            for (int32_t k = first->first_operand; k < first[steps.count].first_operand; k++)
                PUSH(arena, pending, abs(model->operands.rows[k]));
        } else if (!variables->is_parameter[place]) {
            return false; /* such as a value held since the last event, which any input may have caused */
        }
    }
    vector_sort(*knowns);
    return true;
}
