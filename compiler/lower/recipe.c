/* Finding, making and following recipes.
 * The *pattern* of a row has one code per operand: its variability, or its value if that is folded into the shape, or
 * the earlier position that it repeats. Constants that stay in the row may still decide a subscript or a branch, so a
 * pattern leads to a tree of such questions, whose leaves are the recipes. */
#include "compiler/lower/lowering.h"

#include <math.h>
#include <string.h>

/* Past these sizes, folded values are data, which would give each equation a shape of its own. */
enum {
    LARGEST_ARRAY_IN_SHAPES = 16, /* of Reals */
    MOST_VALUES_IN_SHAPES = 64,   /* among the declarations that have one name, or the terms that have one skeleton */
    FEW_SHAPES = 1000             /* up to here, looking for skeletons gains less than it costs */
};

/* An equation but for its variables. */
typedef struct {
    Derived derived; /* its sources are places */
    Span span;       /* nowhere for that of the use */
    EquationKind kind;
    bool is_initial;
} Stencil;

typedef struct {
    PlaceKind kind;
    int32_t place, source, output;
    Variability variability;
    bool is_real;
    const Stencil *definition;
} Step;

typedef struct {
    const Term *term;
    Derived definition; /* `target = term`, if the term needs code */
} Result;

struct Recipe {
    int32_t place_count, target;
    VECTOR(Step) steps;
    VECTOR(Stencil) equations;
    Result *results;
    bool needs_code;
};

struct Decision {
    const Shape *question; /* NULL at a leaf */
    const int32_t *positions;
    const Recipe *recipe; /* NULL after an error */
    bool is_made;
};

/* ---- Patterns. ---- */

static int32_t literal_code(Lowerer *lowerer, double value) {
    const Term *term = term_number(lowerer->symbolic, value);
    int32_t *code = map_get(&lowerer->literal_codes, term);
    if (code) return *code;
    code = NEW(lowerer->arena, int32_t);
    *code = ~lowerer->literals.count;
    PUSH(lowerer->arena, lowerer->literals, term);
    map_put(lowerer->arena, &lowerer->literal_codes, term, code);
    return *code;
}

/* How many new values the declarations with one name, or the terms with one skeleton, have brought into shapes. */
static int32_t *value_count(Lowerer *lowerer, const void *key) {
    int32_t *count = map_get(&lowerer->value_counts, key);
    if (count) return count;
    count = NEW(lowerer->arena, int32_t);
    map_put(lowerer->arena, &lowerer->value_counts, key, count);
    return count;
}

static int32_t variable_code(Lowerer *lowerer, int32_t id) {
    const DaeVariable *variable = &lowerer->dae->variables.items[id];
    int32_t code = variable->variability + (variable->is_real ? CODE_IS_REAL : 0);
    if (variable->variability != VARIABILITY_CONSTANT) return code;
    const Declaration *declaration = flat_declaration_of(lowerer->flat, id);
    bool is_number = variable->is_real || declaration->type->kind == TYPE_INTEGER;
    if (!is_number || variable->value == 0 || fabs(variable->value) == 1) return literal_code(lowerer, variable->value);
    if (variable->is_real && type_element_count(declaration->type) > LARGEST_ARRAY_IN_SHAPES) return code;
    int32_t *count = value_count(lowerer, declaration->name), known = lowerer->literals.count;
    if (*count == MOST_VALUES_IN_SHAPES) return code;
    code = literal_code(lowerer, variable->value);
    *count += lowerer->literals.count - known;
    return code;
}

static OperandState *operand_state(const Lowerer *lowerer, Operand operand) {
    return &lowerer->operands[operand >= 0 ? operand : lowerer->flat->variables.count + ~operand];
}

static OperandState number_state(Lowerer *lowerer, double number) {
    return (OperandState){number == 0 || number == 1 ? literal_code(lowerer, number) : VARIABILITY_CONSTANT,
                          NO_VARIABLE, -1};
}

void recipes_prepare(Lowerer *lowerer) {
    const FlatModel *flat = lowerer->flat;
    lowerer->operands =
        NEW_ARRAY(lowerer->arena, OperandState, flat->variables.count + flat->numbers.count + MOST_COUNTERS);
    FOR_EACH (i, flat->variables.count) lowerer->operands[i] = (OperandState){variable_code(lowerer, i), i, -1};
    FOR_EACH (i, flat->numbers.count) *operand_state(lowerer, ~i) = number_state(lowerer, flat->numbers.items[i]);
}

Operand counter_operand(Lowerer *lowerer, int32_t counter, double value) {
    Operand operand = ~(lowerer->flat->numbers.count + counter);
    lowerer->counters[counter] = value;
    *operand_state(lowerer, operand) = number_state(lowerer, value);
    return operand;
}

enum { PATTERN_HEAD = sizeof(void *) / sizeof(int32_t) }; /* the tree's address comes before the codes */

static void write_pattern(Lowerer *lowerer, const Use *use) {
    lowerer->pattern.count = 0;
    RESERVE(lowerer->arena, lowerer->pattern, PATTERN_HEAD + use->row_size);
    lowerer->pattern.count = PATTERN_HEAD + use->row_size;
    const void *tree = use->form ? (const void *)use->form : use->formula;
    memcpy(lowerer->pattern.items, (const void *)&tree, sizeof tree);
    int32_t *codes = lowerer->pattern.items + PATTERN_HEAD;
    int64_t first = lowerer->operands_seen;
    OperandState *variables = lowerer->operands, *numbers = variables + lowerer->flat->variables.count;
    const Operand *row = use->row;
    for (int32_t i = 0, count = use->row_size; i < count; i++) {
        OperandState *state = row[i] >= 0 ? &variables[row[i]] : &numbers[~row[i]];
        if (state->code >= 0 && state->seen_at >= first) {
            codes[i] = FIRST_REPEAT_CODE + (int32_t)(state->seen_at - first);
        } else {
            codes[i] = state->code;
            state->seen_at = first + i;
        }
    }
    lowerer->operands_seen += use->row_size;
}

/* ---- Making a recipe. ---- */

static int32_t place_of_leaf(Lowering *lowering, const Term *leaf) {
    if (leaf->op == OP_SLOT) return leaf->index;
    Place place = {.kind = PLACE_BUILTIN, .source = new_constant(lowering->lowerer, leaf->number), .is_real = true};
    PUSH(lowering->arena, lowering->places, place);
    return lowering->places.count - 1;
}

/* Where many equations differ only in their literal numbers, as generated ones do, those become constants in the row.
 */
static Derived shape_for(Lowering *lowering, const Term *term) {
    Symbolic *symbolic = lowering->symbolic;
    if (symbolic->shape_count < FEW_SHAPES) return shape_of(symbolic, term);
    TermVector leaves = {0};
    const Term *skeleton = term_skeleton(symbolic, lowering->arena, term, &leaves);
    int32_t *count = value_count(lowering->lowerer, skeleton), known = symbolic->shape_count;
    if (*count < MOST_VALUES_IN_SHAPES) {
        Derived derived = shape_of(symbolic, term);
        *count += symbolic->shape_count - known;
        return derived;
    }
    Derived derived = shape_of(symbolic, skeleton);
    int32_t *places = NEW_ARRAY(lowering->lowerer->arena, int32_t, derived.shape->slot_count);
    FOR_EACH (i, derived.shape->slot_count) places[i] = place_of_leaf(lowering, leaves.items[derived.sources[i]]);
    return (Derived){derived.shape, places};
}

static Stencil stencil_of(Lowering *lowering, Line line) {
    const Template *form = lowering->use->form;
    Stencil stencil = {shape_for(lowering, line.term), line.span, line.kind, line.is_initial};
    if (form && form->kind == TEMPLATE_CONNECTION) stencil.span = (Span){0};
    FOR_EACH (i, stencil.derived.shape->slot_count) lowering->places.items[stencil.derived.sources[i]].is_live = true;
    return stencil;
}

static Step step_of(const Lowering *lowering, int32_t index) {
    const Place *place = &lowering->places.items[index];
    return (Step){place->kind, index, place->source, place->output, place->variability, place->is_real, NULL};
}

/* Keeps the places that are needed, last first. Each one only refers to earlier ones, and to constants that its
 * definition adds. */
static void add_steps(Lowering *lowering, Recipe *recipe) {
    Arena *arena = lowering->lowerer->arena;
    int32_t count = lowering->places.count;
    for (int32_t i = count - 1; i >= 0; i--) {
        Place place = lowering->places.items[i];
        if (!place.is_live || place.kind == PLACE_TARGET) continue;
        Step step = step_of(lowering, i);
        if (place.kind >= PLACE_DERIVATIVE && place.kind <= PLACE_OUTPUT)
            lowering->places.items[place.source].is_live = true;
        if (place.kind == PLACE_AUXILIARY) {
            const Term *term =
                term_binary(lowering->symbolic, OP_EQUATION, term_slot(lowering->symbolic, i), place.definition);
            Stencil definition =
                stencil_of(lowering, (Line){term, place.span, EQUATION_DEFINITION, lowering->is_initial});
            step.definition = COPY_ARRAY(arena, &definition, 1);
        }
        PUSH(arena, recipe->steps, step);
    }
    for (int32_t i = count; i < lowering->places.count; i++) PUSH(arena, recipe->steps, step_of(lowering, i));
    recipe->place_count = lowering->places.count;
}

static void add_results(Lowering *lowering, Recipe *recipe, Terms value) {
    int32_t count = type_leaf_count(value.type);
    recipe->results = NEW_ARRAY(lowering->lowerer->arena, Result, count);
    FOR_EACH (i, count) {
        const Term *term = recipe->results[i].term = value.leaves[i];
        if (term->op == OP_SLOT) place_of(lowering, term)->is_live = true;
        if (term->op == OP_SLOT || term->op == OP_NUMBER) continue;
        term = term_binary(lowering->symbolic, OP_EQUATION, term_slot(lowering->symbolic, recipe->target), term);
        recipe->results[i].definition = stencil_of(lowering, (Line){.term = term}).derived;
        recipe->needs_code = true;
    }
}

static const Recipe *make_recipe(Lowering *lowering) {
    const Template *form = lowering->use->form;
    LineVector lines = {0};
    Terms value = form ? NO_TERMS : lower_expr(lowering, lowering->use->formula);
    bool is_lowered = !form                              ? value.type != NULL
                      : form->kind == TEMPLATE_ALGORITHM ? lower_algorithm(lowering, form->body, &lines)
                                                         : lower_equations(lowering, form->body, &lines);
    if (!is_lowered && !lowering->has_failed)
        report_unsupported(lowering->lowerer->compilation, lowering->obstacle_span, "%s", lowering->obstacle);
    if (!is_lowered) return NULL;
    Arena *arena = lowering->lowerer->arena;
    Recipe *recipe = NEW(arena, Recipe);
    recipe->target = place_add(lowering, (Place){.kind = PLACE_TARGET})->index;
    FOR_EACH (i, lowering->actions.count) PUSH(lowering->arena, lines, lowering->actions.items[i]);
    FOR_EACH (i, lines.count) PUSH(arena, recipe->equations, stencil_of(lowering, lines.items[i]));
    if (value.type) add_results(lowering, recipe, value);
    add_steps(lowering, recipe);
    return recipe;
}

static Decision *decision_after(Lowerer *lowerer, const Decision *decision, double answer) {
    struct {
        const Decision *decision;
        double answer;
    } key = {decision, isnan(answer) ? NAN : answer};
    int32_t number = key_intern(lowerer->arena, &lowerer->answers, &key, sizeof key);
    if (number == lowerer->next_decisions.count)
        PUSH(lowerer->arena, lowerer->next_decisions, NEW(lowerer->arena, Decision));
    return lowerer->next_decisions.items[number];
}

/* Lowers the tree for this use, and files the recipe under the answers that the lowering relied on. */
static const Recipe *decide(Lowerer *lowerer, const Use *use, Decision *decision) {
    Arena *scratch = arena_scratch(lowerer->arena);
    bool is_initial = use->form && use->form->is_initial;
    Lowering lowering = {
        .lowerer = lowerer,
        .symbolic = lowerer->symbolic,
        .arena = scratch,
        .use = use,
        .pattern = lowerer->pattern.items + PATTERN_HEAD,
        .is_initial = is_initial,
        .context = {.guard = term_number(lowerer->symbolic, 1), .has_events = use->form && !is_initial},
        .operands = NEW_ARRAY(scratch, const Term *, use->row_size)};
    lowerer->stamp++;
    const Recipe *recipe = make_recipe(&lowering);
    FOR_EACH (i, lowering.questions.count) {
        if (!decision->is_made) {
            Derived question = shape_of(lowerer->symbolic, lowering.questions.items[i].term);
            int32_t *positions = NEW_ARRAY(lowerer->arena, int32_t, question.shape->slot_count);
            FOR_EACH (j, question.shape->slot_count) positions[j] = lowering.places.items[question.sources[j]].source;
            *decision = (Decision){question.shape, positions, NULL, true};
        }
        decision = decision_after(lowerer, decision, lowering.questions.items[i].answer);
    }
    *decision = (Decision){.recipe = recipe, .is_made = true};
    arena_release(scratch);
    return recipe;
}

static int32_t pattern_number(Lowerer *lowerer, const Use *use) {
    write_pattern(lowerer, use);
    size_t size = (size_t)lowerer->pattern.count * sizeof(int32_t);
    /* In a loop it is mostly the same again. */
    const Key *latest = lowerer->patterns.keys.count ? &lowerer->patterns.keys.items[lowerer->latest_pattern] : NULL;
    bool is_same = latest && latest->size == size;
    for (int32_t i = 0; is_same && i < lowerer->pattern.count; i++)
        is_same = ((const int32_t *)latest->bytes)[i] == lowerer->pattern.items[i];
    if (!is_same)
        lowerer->latest_pattern = key_intern(lowerer->arena, &lowerer->patterns, lowerer->pattern.items, size);
    return lowerer->latest_pattern;
}

const Recipe *recipe_for(Lowerer *lowerer, const Use *use) {
    int32_t number = pattern_number(lowerer, use);
    if (number == lowerer->first_decisions.count)
        PUSH(lowerer->arena, lowerer->first_decisions, NEW(lowerer->arena, Decision));
    Decision *first = lowerer->first_decisions.items[number], *decision = first;
    while (decision->question) {
        const Shape *question = decision->question;
        RESERVE(lowerer->arena, lowerer->values, question->slot_count);
        FOR_EACH (i, question->slot_count)
            lowerer->values.items[i] = operand_value(lowerer, use->row[decision->positions[i]]);
        decision =
            decision_after(lowerer, decision, term_evaluate(lowerer->symbolic, question->term, lowerer->values.items));
    }
    return decision->is_made ? decision->recipe : decide(lowerer, use, first);
}

/* ---- Following a recipe. `lowerer->variables` has the variable of each place. ---- */

int32_t new_constant(Lowerer *lowerer, double value) {
    int32_t variable = dae_add_variable(lowerer->dae, ROLE_AUXILIARY, VARIABILITY_CONSTANT, true);
    lowerer->dae->variables.items[variable].value = value;
    return variable;
}

static void write_equation(Dae *dae, EquationVector *equations, const Stencil *stencil, const int32_t *variables,
                           const Use *use) {
    const Shape *shape = stencil->derived.shape;
    DaeEquation equation = {shape, dae->operands.count, use->scope, stencil->span.end ? stencil->span : use->span,
                            stencil->kind};
    PUSH(dae->arena, *equations, equation);
    dae_add_row(dae, stencil->derived, variables);
}

static void write_line(Lowerer *lowerer, const Stencil *stencil, const Use *use) {
    Dae *dae = lowerer->dae;
    write_equation(dae, stencil->is_initial ? &dae->initial_equations : &dae->equations, stencil,
                   lowerer->variables.items, use);
}

static void write_binding(Lowerer *lowerer, Derived derived, const int32_t *variables, const Use *use) {
    Dae *dae = lowerer->dae;
    int32_t target = variables[derived.sources[0]];
    for (int32_t i = 1; i < derived.shape->slot_count; i++)
        if (variables[derived.sources[i]] == target)
            report_error(lowerer->compilation, use->span, "circular-binding", "%s depends on itself",
                         dae_variable_name(lowerer->arena, dae, target));
    bool is_free = dae->variables.items[target].is_free;
    Stencil stencil = {.derived = derived, .kind = EQUATION_DEFINITION};
    write_equation(dae, is_free ? &dae->initial_equations : &dae->bindings, &stencil, variables, use);
}

void define_as_variable(Lowerer *lowerer, const Use *use, int32_t target, int32_t source) {
    Symbolic *symbolic = lowerer->symbolic;
    const Term *term = term_binary(symbolic, OP_EQUATION, term_slot(symbolic, 0), term_slot(symbolic, 1));
    write_binding(lowerer, shape_of(symbolic, term), (int32_t[]){target, source}, use);
}

/* A copy, since the attribute itself may already be in the row. */
static int32_t start_variable(Lowerer *lowerer, const Use *use, int32_t variable) {
    Dae *dae = lowerer->dae;
    int32_t start = dae_attribute(dae, variable, ATTRIBUTE_START);
    if (start == NO_VARIABLE) return new_constant(lowerer, dae_variable_kind(dae, variable) == TYPE_ENUMERATION);
    if (dae->variables.items[start].variability == VARIABILITY_CONSTANT)
        return new_constant(lowerer, dae->variables.items[start].value);
    int32_t copy = dae_add_variable(dae, ROLE_AUXILIARY, VARIABILITY_PARAMETER, dae->variables.items[variable].is_real);
    define_as_variable(lowerer, use, copy, start);
    return copy;
}

static int32_t output_variable(Lowerer *lowerer, const Step *step, const Use *use) {
    Symbolic *symbolic = lowerer->symbolic;
    Dae *dae = lowerer->dae;
    const Term *pick = term_binary(symbolic, OP_PICK, term_slot(symbolic, 1), term_slot(symbolic, 2));
    Stencil stencil = {.derived = shape_of(symbolic, term_binary(symbolic, OP_EQUATION, term_slot(symbolic, 0), pick)),
                       .kind = EQUATION_DEFINITION};
    int32_t variable = dae_add_variable(dae, ROLE_AUXILIARY, step->variability, true);
    int32_t row[] = {variable, lowerer->variables.items[step->source], new_constant(lowerer, step->output)};
    write_equation(dae, use->form ? &dae->equations : &dae->bindings, &stencil, row, use);
    return variable;
}

static int32_t auxiliary_variable(Lowerer *lowerer, const Step *step, const Use *use) {
    Derived definition = step->definition->derived;
    IntVector *key = &lowerer->key;
    key->count = 0;
    PUSH(lowerer->arena, *key, definition.shape->id);
    PUSH(lowerer->arena, *key, (int32_t)step->variability + (step->is_real ? CODE_IS_REAL : 0));
    for (int32_t i = 1; i < definition.shape->slot_count; i++)
        PUSH(lowerer->arena, *key, lowerer->variables.items[definition.sources[i]]);
    int32_t number =
        key_intern(lowerer->arena, &lowerer->auxiliaries, key->items, (size_t)key->count * sizeof(int32_t));
    if (number < lowerer->auxiliary_variables.count) return lowerer->auxiliary_variables.items[number];
    int32_t variable = dae_add_variable(lowerer->dae, ROLE_AUXILIARY, step->variability, step->is_real);
    lowerer->dae->variables.items[variable].is_free = step->definition->is_initial;
    PUSH(lowerer->arena, lowerer->auxiliary_variables, variable);
    lowerer->variables.items[step->place] = variable;
    if (use->form)
        write_line(lowerer, step->definition, use);
    else
        write_binding(lowerer, definition, lowerer->variables.items, use);
    return variable;
}

static int32_t step_variable(Lowerer *lowerer, const Step *step, const Use *use) {
    const int32_t *variables = lowerer->variables.items;
    switch (step->kind) {
    case PLACE_OPERAND: {
        Operand operand = use->row[step->source];
        if (operand >= 0) return operand;
        OperandState *state = operand_state(lowerer, operand);
        if (state->variable == NO_VARIABLE) state->variable = new_constant(lowerer, operand_value(lowerer, operand));
        return state->variable;
    }
    case PLACE_BUILTIN: return step->source;
    case PLACE_DERIVATIVE: return dae_derivative_of(lowerer->dae, variables[step->source]);
    case PLACE_PRE: return dae_pre_of(lowerer->dae, variables[step->source]);
    case PLACE_START: return start_variable(lowerer, use, variables[step->source]);
    case PLACE_OUTPUT: return output_variable(lowerer, step, use);
    case PLACE_AUXILIARY: return auxiliary_variable(lowerer, step, use);
    case PLACE_TICKET: return new_constant(lowerer, lowerer->dae->variables.count);
    case PLACE_NUMBER: return new_constant(lowerer, step->source);
    case PLACE_TARGET: break;
    }
    UNREACHABLE();
}

void recipe_follow(Lowerer *lowerer, const Recipe *recipe, const Use *use) {
    RESERVE(lowerer->arena, lowerer->variables, recipe->place_count);
    for (int32_t i = recipe->steps.count - 1; i >= 0; i--)
        lowerer->variables.items[recipe->steps.items[i].place] = step_variable(lowerer, &recipe->steps.items[i], use);
    FOR_EACH (i, recipe->equations.count) write_line(lowerer, &recipe->equations.items[i], use);
}

bool recipe_needs_code(const Recipe *recipe) {
    return recipe->needs_code;
}

Outcome recipe_outcome(const Lowerer *lowerer, const Recipe *recipe, int32_t leaf) {
    const Result *result = &recipe->results[leaf];
    int32_t variable = result->term->op == OP_SLOT ? lowerer->variables.items[result->term->index] : NO_VARIABLE;
    return (Outcome){result->definition.shape != NULL, variable, result->term->number};
}

void recipe_define(Lowerer *lowerer, const Recipe *recipe, const Use *use, int32_t leaf, int32_t target) {
    lowerer->variables.items[recipe->target] = target;
    write_binding(lowerer, recipe->results[leaf].definition, lowerer->variables.items, use);
}
