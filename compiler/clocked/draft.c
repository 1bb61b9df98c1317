/* The variables and equations that the rewriting adds to the model. */
#include "compiler/clocked/clocking.h"

static Declaration *declaration_of(const Clocking *clocking, int32_t variable) {
    return clocking->model->declarations.items[clocking->model->variables.items[variable].declaration];
}

static int32_t add_variable(Clocking *clocking, const char *role, const Type *type, Variability variability) {
    Name name = name_of(clocking->compilation,
                        arena_printf(clocking->scratch, "'%s #%d'", role, clocking->model->variables.count));
    return compose_variable(clocking->composer, clocking->model, 0, name, type, variability);
}

/* A Real becomes discrete if a when-equation defines it. */
static Variability variability_of(TypeKind kind) {
    return kind == TYPE_REAL ? VARIABILITY_CONTINUOUS : VARIABILITY_DISCRETE;
}

int32_t clocked_variable(Clocking *clocking, const char *role, TypeKind kind) {
    return add_variable(clocking, role, type_scalar(kind), variability_of(kind));
}

static const Type *element_type(const Clocking *clocking, int32_t variable) {
    return type_with_dimensions(clocking->composer.arena, declaration_of(clocking, variable)->type, 0, NULL);
}

static Formula attribute_of(const Clocking *clocking, int32_t variable, Attribute attribute) {
    const Declaration *declaration = declaration_of(clocking, variable);
    Formula formula = declaration->attributes[attribute];
    if (formula.expr)
        formula.expr = compose_element(clocking->composer, formula.expr, variable - declaration->first_variable);
    return formula;
}

int32_t clocked_variable_like(Clocking *clocking, const char *role, int32_t original) {
    const Type *type = element_type(clocking, original);
    int32_t variable = add_variable(clocking, role, type, variability_of(type->kind));
    Declaration *declaration = declaration_of(clocking, variable);
    declaration->attributes[ATTRIBUTE_START] = attribute_of(clocking, original, ATTRIBUTE_START);
    declaration->attributes[ATTRIBUTE_NOMINAL] = attribute_of(clocking, original, ATTRIBUTE_NOMINAL);
    return variable;
}

static int32_t add_parameter(Clocking *clocking, const char *role, const Type *type, Formula binding) {
    int32_t parameter = add_variable(clocking, role, type, VARIABILITY_PARAMETER);
    declaration_of(clocking, parameter)->binding = binding;
    declaration_of(clocking, parameter)->is_final = true;
    clocking->model->variables.items[parameter].is_fixed = binding.expr != NULL;
    return parameter;
}

int32_t clocked_parameter(Clocking *clocking, const char *role, const Expr *binding, IntVector row) {
    Formula formula = {binding, clocking->model->operands.count, row.count};
    vector_append(clocking->composer.arena, &clocking->model->operands, row.items, row.count);
    return add_parameter(clocking, role, type_scalar(TYPE_REAL), formula);
}

int32_t clocked_start_of(Clocking *clocking, int32_t variable) {
    const Type *type = element_type(clocking, variable);
    if (clocking->members[variable].is_held && type->kind != TYPE_STRING) {
        /* Read from the variable itself, so that a start value from the command line counts. */
        int32_t parameter = add_parameter(clocking, "start", type, (Formula){0});
        draft_initial_equation(clocking, draft_read(clocking, parameter), draft_read(clocking, variable));
        return parameter;
    }
    Formula start = attribute_of(clocking, variable, ATTRIBUTE_START);
    if (!start.expr) start.expr = compose_default(clocking->composer, type);
    return add_parameter(clocking, "start", type, start);
}

static const Expr *append_slot(Clocking *clocking, IntVector *row, const Type *type, const int32_t *variables) {
    int32_t count = type_leaf_count(type);
    Variability variability = VARIABILITY_CONSTANT;
    FOR_EACH (i, count)
        if (declaration_of(clocking, variables[i])->variability > variability)
            variability = declaration_of(clocking, variables[i])->variability;
    vector_append(clocking->scratch, row, variables, count);
    return compose_slot(clocking->composer, row->count - count, type, variability);
}

const Expr *draft_read(Clocking *clocking, int32_t variable) {
    return append_slot(clocking, &clocking->draft, element_type(clocking, variable), &variable);
}

const Expr *draft_pre(Clocking *clocking, int32_t variable) {
    const Expr *slot = draft_read(clocking, variable);
    return compose_builtin(clocking->composer, BUILTIN_PRE, slot->type, EXPRS(slot));
}

const Expr *draft_time(Clocking *clocking) {
    return expr_new(clocking->composer.arena, EXPR_TIME, type_scalar(TYPE_REAL), VARIABILITY_CONTINUOUS,
                    clocking->composer.span);
}

const Expr *draft_number(const Clocking *clocking, TypeKind kind, double number) {
    return compose_number(clocking->composer, kind, number);
}

static Clause finish_draft(Clocking *clocking, const Expr *left, const Expr *right) {
    Clause clause = {.body = compose_body(clocking->composer, compose_equation(clocking->composer, left, right)),
                     .row = clocking->draft,
                     .source_row = NONE,
                     .span = clocking->composer.span};
    clocking->draft = (IntVector){0};
    return clause;
}

void draft_define(Clocking *clocking, int32_t guard, int32_t variable, const Expr *value) {
    clause_emit(clocking, finish_draft(clocking, draft_read(clocking, variable), value), guard);
    clocking->model->variables.items[variable].is_fixed = guard != NONE;
    if (variable >= clocking->member_count) return;
    clocking->members[variable].is_defined = true;
    clocking->members[variable].is_held = guard != NONE;
}

void draft_initial_equation(Clocking *clocking, const Expr *left, const Expr *right) {
    Clause clause = finish_draft(clocking, left, right);
    clause.form = &(Template){.is_initial = true};
    clause_emit(clocking, clause, NONE);
}

void clause_detach(Clocking *clocking, Clause *clause) {
    IntVector shared = clause->row;
    clause->row = (IntVector){0};
    vector_append(clocking->scratch, &clause->row, shared.items, shared.count);
    clause->source_row = NONE;
}

const Expr *clause_slot(Clocking *clocking, Clause *clause, const Type *type, const int32_t *variables) {
    if (clause->source_row != NONE) clause_detach(clocking, clause);
    return append_slot(clocking, &clause->row, type, variables);
}

static StatementList inside_when(Composer composer, const Expr *condition, StatementList body) {
    Statement *when = NEW(composer.arena, Statement);
    *when = (Statement){.kind = STATEMENT_WHEN, .span = composer.span};
    when->as.branches.count = 1;
    when->as.branches.items = arena_copy(composer.arena, &(Branch){condition, body}, sizeof(Branch));
    return compose_body(composer, when);
}

void clause_emit(Clocking *clocking, Clause clause, int32_t guard) {
    Composer composer = {clocking->composer.arena, clause.span};
    if (guard != NONE)
        clause.body =
            inside_when(composer, clause_slot(clocking, &clause, type_scalar(TYPE_BOOLEAN), &guard), clause.body);
    if (clause.source_row != NONE) {
        PUSH(composer.arena, clocking->model->equations,
             (Equation){clause.form, clause.source_row, clause.scope, clause.span});
        return;
    }
    Template *form = compose_template(composer, clocking->model,
                                      clause_is_algorithm(&clause) ? TEMPLATE_ALGORITHM : TEMPLATE_EQUATION,
                                      clause.body, clause.row.count);
    form->is_initial = clause_is_initial(&clause);
    form->is_unit_unchecked = true;
    compose_use(composer, clocking->model, form, clause.row.items, clause.scope);
}
