/* Lowering.
 * Input:  the flat model.
 * Output: the hybrid DAE of MLS appendix B, in scalars.
 * Method: each tree is scalarized once per pattern of operands (lowering.h); its other uses only write rows. */
#include "compiler/lower/lowering.h"

static double leaf_number(Symbolic *symbolic, TypeKind kind, Leaf leaf) {
    return kind == TYPE_STRING ? term_string(symbolic, leaf.string ? leaf.string : "")->number : leaf.number;
}

static int32_t add_builtin(Dae *dae, Variability variability) {
    int32_t variable = dae_add_variable(dae, ROLE_BUILTIN, variability, variability == VARIABILITY_CONTINUOUS);
    dae->variables.items[variable].is_input = true;
    return variable;
}

static void add_variables(Dae *dae) {
    const FlatModel *flat = dae->flat;
    RESERVE(dae->arena, dae->variables, flat->variables.count);
    FOR_EACH (i, flat->variables.count) {
        const Variable *source = &flat->variables.items[i];
        const Declaration *declaration = flat_declaration_of(flat, i);
        Variability variability = source->is_folded                                  ? VARIABILITY_CONSTANT
                                  : declaration->variability == VARIABILITY_CONSTANT ? VARIABILITY_PARAMETER
                                                                                     : declaration->variability;
        dae_add_variable(dae, ROLE_MODEL, variability, declaration->type->kind == TYPE_REAL);
        DaeVariable *variable = &LAST(dae->variables);
        if (source->is_folded) variable->value = leaf_number(dae->symbolic, declaration->type->kind, source->value);
        variable->is_free =
            !source->is_folded && declaration->variability == VARIABILITY_PARAMETER && !source->is_fixed;
        variable->is_input = variability > VARIABILITY_PARAMETER && declaration->is_top_level &&
                             declaration->causality == CAUSALITY_INPUT;
    }
    dae->time = add_builtin(dae, VARIABILITY_CONTINUOUS);
    dae->initial = add_builtin(dae, VARIABILITY_DISCRETE);
    dae->terminal = add_builtin(dae, VARIABILITY_DISCRETE);
}

/* MLS 4.5: a Real is discrete exactly if a when defines it. An input that has a binding is not known. */
static void classify_variables(Lowerer *lowerer) {
    const FlatModel *flat = lowerer->flat;
    DaeVariable *variables = lowerer->dae->variables.items;
    ExprVector *targets = NEW_ARRAY(lowerer->arena, ExprVector, flat->templates.count);
    FOR_EACH (i, flat->templates.count) {
        const Template *form = flat->templates.items[i];
        find_targets(lowerer->arena, form->body, form->kind != TEMPLATE_BINDING, &targets[i]);
    }
    bool *is_in_when = NEW_ARRAY(lowerer->arena, bool, flat->variables.count);
    FOR_EACH (i, flat->equations.count) {
        const Equation *equation = &flat->equations.items[i];
        const ExprVector *slots = &targets[equation->form->index];
        FOR_EACH (j, slots->count) {
            const Operand *operands = flat->operands.items + equation->row + slots->items[j]->as.slot;
            for (int32_t k = type_leaf_count(slots->items[j]->type) - 1; k >= 0; k--) {
                if (operands[k] < 0) continue;
                if (equation->form->kind == TEMPLATE_BINDING)
                    variables[operands[k]].is_input = false;
                else
                    is_in_when[operands[k]] = true;
            }
        }
    }
    FOR_EACH (i, flat->variables.count) {
        DaeVariable *variable = &variables[i];
        if (is_in_when[i] && variable->variability == VARIABILITY_CONTINUOUS)
            variable->variability = VARIABILITY_DISCRETE;
        if (is_in_when[i] || variable->variability != VARIABILITY_DISCRETE || !variable->is_real || variable->is_input)
            continue;
        const Declaration *declaration = flat_declaration_of(flat, i);
        if (declaration->causality != CAUSALITY_INPUT)
            report_pedantic(lowerer->compilation, declaration->span, "discrete-without-when",
                            "%s is a discrete Real, so a when must define it",
                            flat_variable_name(lowerer->arena, flat, i));
    }
}

/* ---- Bindings and attributes. ---- */

typedef struct {
    Use use;
    const Recipe *recipe; /* NULL for a literal or a variable */
    int32_t leaf_count;
    Elements *elements; /* if it is lowered by elements; `use` is then that of the latest */
} FormulaUse;

static bool follow_formula(Lowerer *lowerer, FormulaUse *formula, bool allows_code) {
    ExprKind kind = formula->use.formula->kind;
    if (kind == EXPR_LITERAL || kind == EXPR_SLOT) return true;
    formula->recipe = recipe_for(lowerer, &formula->use);
    if (!formula->recipe || (!allows_code && recipe_needs_code(formula->recipe))) return false;
    recipe_follow(lowerer, formula->recipe, &formula->use);
    return true;
}

/* False if there is nothing to use. */
static bool begin_formula(Lowerer *lowerer, const Declaration *declaration, Formula formula, bool allows_code,
                          FormulaUse *result) {
    const Expr *expr = formula.expr;
    if (!expr) return false;
    Use use = {.formula = expr,
               .row = lowerer->flat->operands.items + formula.row,
               .row_size = formula.row_size,
               .scope = declaration->scope,
               .span = expr->span.end ? expr->span : declaration->span};
    *result = (FormulaUse){use, NULL, type_leaf_count(expr->type), NULL};
    if (allows_code && result->leaf_count > 1 && expr->kind != EXPR_SLOT)
        result->elements = elements_begin(lowerer, &use);
    return result->elements || follow_formula(lowerer, result, allows_code);
}

/* The leaf of `formula->use` that stands for this element of the declaration; -1 after an error. */
static int32_t reach_leaf(Lowerer *lowerer, FormulaUse *formula, int32_t element) {
    if (!formula->elements) return formula->leaf_count == 1 ? 0 : element;
    formula->use = elements_use(formula->elements, element);
    return follow_formula(lowerer, formula, true) ? 0 : -1;
}

static Outcome formula_outcome(Lowerer *lowerer, const FormulaUse *formula, int32_t leaf) {
    const Expr *expr = formula->use.formula;
    if (expr->kind == EXPR_LITERAL)
        return (Outcome){false, NO_VARIABLE,
                         leaf_number(lowerer->symbolic, expr->type->kind, expr->as.literal.leaves[leaf])};
    if (formula->recipe) return recipe_outcome(lowerer, formula->recipe, leaf);
    Operand operand = formula->use.row[expr->as.slot + leaf];
    return operand >= 0 ? (Outcome){false, operand, 0} : (Outcome){false, NO_VARIABLE, operand_value(lowerer, operand)};
}

static void bind(Lowerer *lowerer, const FormulaUse *formula, int32_t leaf, int32_t target) {
    Outcome outcome = formula_outcome(lowerer, formula, leaf);
    DaeVariable *variables = lowerer->dae->variables.items;
    if (outcome.variable != NO_VARIABLE && variables[outcome.variable].variability == VARIABILITY_CONSTANT)
        outcome = (Outcome){false, NO_VARIABLE, variables[outcome.variable].value};
    if (outcome.needs_code) {
        recipe_define(lowerer, formula->recipe, &formula->use, leaf, target);
    } else if (outcome.variable != NO_VARIABLE) {
        define_as_variable(lowerer, &formula->use, target, outcome.variable);
    } else if (variables[target].is_free) {
        define_as_variable(lowerer, &formula->use, target, new_constant(lowerer, outcome.number));
    } else {
        variables[target].value = outcome.number;
        variables[target].has_value = true;
    }
}

static int32_t shared_constant(Lowerer *lowerer, double number) {
    const Term *term = term_number(lowerer->symbolic, number);
    int32_t *variable = map_get(&lowerer->constants, term);
    if (variable) return *variable;
    variable = NEW(lowerer->arena, int32_t);
    map_put(lowerer->arena, &lowerer->constants, term, variable);
    return *variable = new_constant(lowerer, number);
}

static AttributeRow lower_attribute(Lowerer *lowerer, const Declaration *declaration, Attribute attribute,
                                    bool allows_code) {
    Dae *dae = lowerer->dae;
    FormulaUse formula;
    if (!begin_formula(lowerer, declaration, declaration->attributes[attribute], allows_code, &formula))
        return (AttributeRow){0};
    AttributeRow row = {dae->operands.count, formula.leaf_count};
    RESERVE(dae->arena, dae->operands, row.count);
    dae->operands.count += row.count;
    FOR_EACH (i, row.count) {
        int32_t leaf = reach_leaf(lowerer, &formula, i);
        if (leaf < 0) return (AttributeRow){0};
        Outcome outcome = formula_outcome(lowerer, &formula, leaf);
        int32_t variable = outcome.variable;
        if (outcome.needs_code) {
            variable =
                dae_add_variable(dae, ROLE_AUXILIARY, VARIABILITY_PARAMETER, declaration->type->kind == TYPE_REAL);
            recipe_define(lowerer, formula.recipe, &formula.use, leaf, variable);
        } else if (variable == NO_VARIABLE) {
            variable = shared_constant(lowerer, outcome.number);
        }
        dae->operands.items[row.first + i] = variable;
    }
    return row;
}

static void lower_declaration(Lowerer *lowerer, int32_t index) {
    const Declaration *declaration = lowerer->flat->declarations.items[index];
    int32_t first = declaration->first_variable, count = type_element_count(declaration->type);
    bool is_folded = true, is_unknown = false;
    FOR_EACH (i, count) {
        const DaeVariable *variable = &lowerer->dae->variables.items[first + i];
        is_folded = is_folded && variable->variability == VARIABILITY_CONSTANT;
        is_unknown = is_unknown || variable->variability > VARIABILITY_PARAMETER || variable->is_free;
    }
    if (count == 0) return;
    FOR_EACH (attribute, ATTRIBUTE_COUNT) {
        bool is_bound = attribute == ATTRIBUTE_MIN || attribute == ATTRIBUTE_MAX;
        if (declaration->attributes[attribute].expr)
            lowerer->dae->attributes[index][attribute] = lower_attribute(
                lowerer, declaration, (Attribute)attribute, is_bound ? lowerer->options.wants_bounds : is_unknown);
    }
    FormulaUse formula;
    if (is_folded || !begin_formula(lowerer, declaration, declaration->binding, true, &formula)) return;
    FOR_EACH (i, count) {
        if (lowerer->dae->variables.items[first + i].variability == VARIABILITY_CONSTANT) continue;
        int32_t leaf = reach_leaf(lowerer, &formula, i);
        if (leaf < 0) return;
        bind(lowerer, &formula, leaf, first + i);
    }
}

/* ---- Equations. ---- */

/* MLS 8.3.6: only one when may reinitialize a state. `owners` has the number, from 1, of the equation that does. */
static void check_reinits(Lowerer *lowerer, int32_t first, int32_t number, int32_t *owners) {
    const Dae *dae = lowerer->dae;
    for (int32_t i = first; i < dae->equations.count; i++) {
        const DaeEquation *equation = &dae->equations.items[i];
        if (equation->kind != EQUATION_ACTION || equation->shape->term->op != OP_REINIT) continue;
        int32_t state = dae_row(dae, equation)[equation->shape->term->arguments[1]->index];
        if (owners[state] && owners[state] != number)
            report_pedantic(lowerer->compilation, equation->span, "reinit-twice", "another when also reinitializes %s",
                            dae_variable_name(lowerer->arena, dae, state));
        owners[state] = number;
    }
}

static void lower_use(Lowerer *lowerer, const Use *use) {
    const Recipe *recipe = recipe_for(lowerer, use);
    if (recipe) recipe_follow(lowerer, recipe, use);
}

static void lower_equation(Lowerer *lowerer, const Use *use) {
    Elements *elements = elements_begin(lowerer, use);
    if (!elements) lower_use(lowerer, use);
    for (int32_t i = 0, count = elements ? elements_count(use) : 0; i < count; i++) {
        Use element = elements_use(elements, i);
        lower_use(lowerer, &element);
    }
}

static void lower_all_equations(Lowerer *lowerer) {
    const FlatModel *flat = lowerer->flat;
    int32_t *reinit_owners = arena_integers(lowerer->arena, flat->variables.count, 0);
    FOR_EACH (i, flat->equations.count) {
        const Equation *equation = &flat->equations.items[i];
        Use use = {.form = equation->form,
                   .row = flat->operands.items + equation->row,
                   .row_size = equation->form->row_size,
                   .scope = equation->scope,
                   .span = equation->span};
        int32_t first = lowerer->dae->equations.count;
        lower_equation(lowerer, &use);
        check_reinits(lowerer, first, i + 1, reinit_owners);
    }
}

Dae *lower(Compilation *compilation, const FlatModel *flat, Symbolic *symbolic, const LowerOptions *options) {
    int32_t errors_before = compilation->error_count;
    Dae *dae = NEW(compilation->arena, Dae);
    *dae = (Dae){.flat = flat, .symbolic = symbolic, .arena = compilation->arena};
    RESERVE(dae->arena, dae->operands, 1); /* an empty row has an address too */
    dae->attributes = arena_allocate(dae->arena, sizeof *dae->attributes * (size_t)flat->declarations.count);
    Lowerer lowerer = {.compilation = compilation,
                       .flat = flat,
                       .symbolic = symbolic,
                       .dae = dae,
                       .options = *options,
                       .arena = arena_scratch(compilation->arena)};
    add_variables(dae);
    classify_variables(&lowerer);
    recipes_prepare(&lowerer);
    FOR_EACH (i, flat->declarations.count) lower_declaration(&lowerer, i);
    lower_all_equations(&lowerer);
    lower_late_bodies(&lowerer);
    arena_release(lowerer.arena);
    return compilation->error_count == errors_before ? dae : NULL;
}
