/* The equations that connections give. Each form is built once and shared by all sets of its size. */
#include "compiler/connect/connections.h"

/* MLS 15.2: the least weight of a port in a mixture, which keeps the mixture defined when nothing flows. It is far
 * below the flows of real models, so it does not disturb their balances. */
static const double LEAST_FLOW = 1e-10;

static const Expr *real_slot(Composer composer, int32_t slot) {
    return compose_slot(composer, slot, type_scalar(TYPE_REAL), VARIABILITY_CONTINUOUS);
}

/* MLS 9.2: a flow is positive into its component, so that of an outside connector is subtracted. */
static const Statement *flow_sum(Composer composer, int32_t inside_count, int32_t count) {
    const Expr **terms = NEW_ARRAY(composer.arena, const Expr *, count);
    FOR_EACH (i, count) terms[i] = real_slot(composer, i);
    const Expr *sum = compose_sum(composer, (ExprList){count, terms}, inside_count ? inside_count : count);
    return compose_equation(composer, sum, compose_number(composer, TYPE_REAL, 0));
}

static const Statement *mixture(Composer composer, int32_t inside_count, int32_t count) {
    if (count == 0) return compose_equation(composer, real_slot(composer, 0), compose_number(composer, TYPE_REAL, 0));
    const Expr **weights = NEW_ARRAY(composer.arena, const Expr *, count);
    const Expr **shares = NEW_ARRAY(composer.arena, const Expr *, count);
    FOR_EACH (i, count) {
        const Expr *flow = real_slot(composer, 1 + 2 * i);
        if (i < inside_count) flow = compose_unary(composer, EXPR_NEGATE, flow);
        weights[i] = compose_builtin(composer, BUILTIN_MAX, flow->type,
                                     EXPRS(flow, compose_number(composer, TYPE_REAL, LEAST_FLOW)));
        shares[i] = compose_binary(composer, BINARY_MULTIPLY, weights[i], real_slot(composer, 2 + 2 * i));
    }
    return compose_equation(composer, real_slot(composer, 0),
                            compose_binary(composer, BINARY_DIVIDE,
                                           compose_sum(composer, (ExprList){count, shares}, count),
                                           compose_sum(composer, (ExprList){count, weights}, count)));
}

static const Statement *comparison(Composer composer, FormKey key, const Type *declared) {
    const Type *type = type_with_dimensions(composer.arena, declared, 0, NULL);
    const Expr *left = compose_slot(composer, 0, type, (Variability)key.first);
    const Expr *right = compose_slot(composer, 1, type, (Variability)key.second);
    if (key.kind == FORM_EQUALITY) return compose_equation(composer, left, right);
    return compose_assertion(composer, compose_binary(composer, BINARY_EQUAL, left, right),
                             "connected parameters or constants have different values (MLS 9.3)");
}

static const Template *new_form(Connections *connections, Composer composer, FormKey key, const Operand *row) {
    int32_t count = key.first + key.second;
    const Statement *statement = key.kind == FORM_FLOW_SUM ? flow_sum(composer, key.first, count)
                                 : key.kind == FORM_MIXING
                                     ? mixture(composer, key.first, count)
                                     : comparison(composer, key, flat_declaration_of(connections->model, row[0])->type);
    int32_t row_size = key.kind == FORM_FLOW_SUM ? count : key.kind == FORM_MIXING ? 1 + 2 * count : 2;
    Template *form = compose_template(composer, connections->model, TEMPLATE_CONNECTION,
                                      compose_body(composer, statement), row_size);
    form->is_initial = key.kind == FORM_ASSERTION;
    form->is_unit_unchecked = key.kind == FORM_MIXING;
    return form;
}

static void add_equation(Connections *connections, FormKey key, const Operand *row, int32_t scope, Span span) {
    Composer composer = {connections->compilation->arena, span};
    int32_t number = key_intern(connections->scratch, &connections->form_keys, &key, sizeof key);
    if (number == connections->forms.count)
        PUSH(connections->scratch, connections->forms, new_form(connections, composer, key, row));
    compose_use(composer, connections->model, connections->forms.items[number], row, scope);
}

static FormKey pair_key(const FlatModel *model, FormKind kind, int32_t left, int32_t right) {
    const Declaration *declaration = flat_declaration_of(model, left);
    const Type *type = declaration->type;
    return (FormKey){type->kind == TYPE_ENUMERATION ? type->as.enumeration : NULL, kind, type->kind,
                     declaration->variability, flat_declaration_of(model, right)->variability};
}

void connect_equate(Connections *connections, int32_t left, int32_t right, int32_t scope, Span span) {
    add_equation(connections, pair_key(connections->model, FORM_EQUALITY, left, right), (Operand[]){left, right}, scope,
                 span);
}

void connect_assert_equal(Connections *connections, int32_t left, int32_t right, int32_t scope, Span span) {
    add_equation(connections, pair_key(connections->model, FORM_ASSERTION, left, right), (Operand[]){left, right},
                 scope, span);
}

void connect_sum_flows(Connections *connections, ConnectionSet set) {
    FormKey key = {NULL, FORM_FLOW_SUM, TYPE_REAL, set.inside_count, set.count - set.inside_count};
    add_equation(connections, key, set.variables, set.scope, set.span);
}

void connect_mix(Connections *connections, ConnectionSet sources) {
    FormKey key = {NULL, FORM_MIXING, TYPE_REAL, sources.inside_count, sources.count - sources.inside_count};
    add_equation(connections, key, sources.variables, sources.scope, sources.span);
}
