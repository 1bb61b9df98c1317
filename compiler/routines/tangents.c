/* The derivative of a function: from a derivative annotation (MLS 12.7.1) where one holds, else from its body, and for
 * external code without an annotation by central differences. */
#include "compiler/routines/rewrite.h"

/* The cube root of the machine precision balances the rounding and truncation errors of a central difference. */
static const double RELATIVE_STEP = 6e-6;
static const double SMALLEST_SCALE = 1e-2; /* of an input near zero, whose true scale is unknown */

static const Leaf NO_DERIVATIVE = {.string = "this function calls external code that has no derivative annotation"};

/* A function that serves as the derivative of this order. Its inputs from `first_highest` on are the highest
 * derivatives; only theirs go to the next order. */
typedef struct {
    int32_t order, first_highest;
} Order;

typedef struct {
    Rewriter *rewriter;
    Arena *arena;
    const Function *function;
    Function *tangent;
    Dual *inputs;
    StatementVector body;
} Derivation;

int32_t tangent_output(const Function *function, int32_t output) {
    if (!type_has_reals(function->outputs.items[output]->type)) return -1;
    int32_t place = function->outputs.count;
    FOR_EACH (i, output) place += type_has_reals(function->outputs.items[i]->type);
    return place;
}

static Order order_of(const Rewriter *rewriter, const Function *function) {
    const Order *order = map_get(&rewriter->orders, function);
    return order ? *order : (Order){0, 0};
}

static const Function *with_order(Rewriter *rewriter, const Function *function, Order order) {
    bool has_next = false;
    FOR_EACH (i, function->derivative_count) has_next |= function->derivatives[i].order == order.order + 1;
    if (!has_next) return function;
    Text key = {.arena = rewriter->arena};
    text_printf(&key, "O%d %d", order.order, order.first_highest);
    key_add(&key, function);
    bool is_new;
    int32_t place = rewriter_place(rewriter, &key, &is_new);
    if (is_new) {
        rewriter->functions.items[place] = arena_copy(rewriter->arena, function, sizeof *function);
        map_put(rewriter->arena, &rewriter->orders, rewriter->functions.items[place],
                arena_copy(rewriter->arena, &order, sizeof order));
    }
    return rewriter->functions.items[place];
}

static bool takes_derivative(const Derivation *d, const DerivativeAnnotation *annotation, int32_t input) {
    int32_t first = annotation->order > 1 ? order_of(d->rewriter, d->function).first_highest : 0;
    return input >= first && annotation->restrictions[input] == INPUT_DIFFERENTIATED &&
           type_has_reals(d->function->inputs.items[input]->type);
}

/* With noDerivative or a higher order, an annotation assumes relations that hold in time but not for any seed. */
static bool holds(const Derivation *d, const DerivativeAnnotation *annotation, DerivativeKind kind) {
    bool is_partial = kind == DERIVATIVE_PARTIAL;
    if (is_partial && !d->function->external) return false;
    if (annotation->order != 1 && (is_partial || annotation->order != order_of(d->rewriter, d->function).order + 1))
        return false;
    int32_t count = d->function->inputs.count;
    FOR_EACH (i, d->function->inputs.count) {
        InputRestriction restriction = annotation->restrictions[i];
        if (d->inputs[i].tangent &&
            (restriction == INPUT_ZERO_DERIVATIVE || (is_partial && restriction == INPUT_NO_DERIVATIVE)))
            return false;
        count += takes_derivative(d, annotation, i);
    }
    return count == annotation->function->inputs.count &&
           annotation->function->outputs.count >= d->tangent->outputs.count - d->function->outputs.count;
}

/* The derivative of a record may leave out the fields that hold no Reals. */
static const Expr *with_fields_of(Arena *arena, const Expr *value, const Type *type) {
    if (type->kind != TYPE_RECORD || value->type->as.record == type->as.record) return value;
    if (type->rank > 0) {
        const Local *counter = new_counter(arena);
        const Expr *item =
            with_fields_of(arena, tree_element(arena, value, read_local(arena, counter)), type_item(arena, type));
        return tree_comprehension(arena, item, counter, tree_up_to(arena, tree_length(arena, value)));
    }
    const Record *from = value->type->as.record, *to = type->as.record;
    const Expr **fields = NEW_ARRAY(arena, const Expr *, to->count);
    FOR_EACH (i, to->count) {
        int32_t source = from->count == to->count ? i : -1;
        FOR_EACH (k, from->count)
            if (from->fields[k].name == to->fields[i].name) source = k;
        fields[i] = source < 0 ? tree_builtin(arena, to->fields[i].type, BUILTIN_FILL, 0, fields)
                               : with_fields_of(arena, tree_field(arena, value, source), to->fields[i].type);
    }
    return tree_list(arena, EXPR_RECORD, type, to->count, fields);
}

static const Expr *call_with_values(const Derivation *d) {
    const Expr **arguments = NEW_ARRAY(d->arena, const Expr *, d->function->inputs.count);
    FOR_EACH (i, d->function->inputs.count) arguments[i] = d->inputs[i].value;
    return tree_call(d->arena, d->function, arguments);
}

/* Assigns to the outputs from `first` on, as one statement, so that the values share their calls. */
static void assign_outputs(Derivation *d, int32_t first, const ExprVector *values) {
    const Expr **targets = NEW_ARRAY(d->arena, const Expr *, values->count);
    if (values->count == 0) return;
    FOR_EACH (i, values->count) targets[i] = read_local(d->arena, d->tangent->outputs.items[first + i]);
    const Type *none = type_scalar(TYPE_ERROR);
    PUSH(d->arena, d->body,
         assignment(d->arena, tree_list(d->arena, EXPR_TUPLE, none, values->count, targets),
                    tree_list(d->arena, EXPR_TUPLE, none, values->count, values->items)));
}

static void assign_values(Derivation *d, bool with_zero_tangents) {
    const Expr *call = call_with_values(d);
    ExprVector values = {0};
    FOR_EACH (i, d->function->outputs.count) PUSH(d->arena, values, tree_field(d->arena, call, i));
    FOR_EACH (i, with_zero_tangents ? d->function->outputs.count : 0) {
        const Expr *zeros = zeros_like(d->arena, values.items[i]);
        if (type_has_reals(zeros->type)) PUSH(d->arena, values, zeros);
    }
    assign_outputs(d, 0, &values);
}

static void follow_annotation(Derivation *d, const DerivativeAnnotation *annotation) {
    int32_t count = d->function->inputs.count, first = d->function->outputs.count;
    const Function *derivative = with_order(d->rewriter, annotation->function, (Order){annotation->order, count});
    const Expr **arguments = NEW_ARRAY(d->arena, const Expr *, derivative->inputs.count);
    FOR_EACH (i, d->function->inputs.count) {
        arguments[i] = d->inputs[i].value;
        if (!takes_derivative(d, annotation, i)) continue;
        arguments[count] =
            with_fields_of(d->arena, tangent_or_zeros(d->arena, d->inputs[i]), derivative->inputs.items[count]->type);
        count++;
    }
    const Expr *call = tree_call(d->arena, derivative, arguments);
    ExprVector values = {0};
    FOR_EACH (i, d->tangent->outputs.count - first)
        PUSH(d->arena, values,
             with_fields_of(d->arena, tree_field(d->arena, call, i), d->tangent->outputs.items[first + i]->type));
    assign_outputs(d, first, &values);
}

/* weight * a + factor * b in each Real, where a weight of NULL is 1. Other fields are those of a. */
static const Expr *combination(Arena *arena, const Expr *weight, const Expr *a, const Expr *factor, const Expr *b) {
    if (!type_has_reals(a->type)) return a;
    if (a->type->kind == TYPE_REAL)
        return tree_add(arena, weight ? tree_binary(arena, weight, BINARY_MULTIPLY, a) : a,
                        tree_binary(arena, factor, BINARY_MULTIPLY, b));
    if (a->type->rank > 0) {
        const Local *counter = new_counter(arena);
        const Expr *i = read_local(arena, counter);
        const Expr *item = combination(arena, weight, tree_element(arena, a, i), factor, tree_element(arena, b, i));
        return tree_comprehension(arena, item, counter, tree_up_to(arena, tree_length(arena, a)));
    }
    int32_t count = a->type->as.record->count;
    const Expr **fields = NEW_ARRAY(arena, const Expr *, count);
    FOR_EACH (i, count)
        fields[i] = combination(arena, weight, tree_field(arena, a, i), factor, tree_field(arena, b, i));
    return tree_list(arena, EXPR_RECORD, a->type, count, fields);
}

/* The sum over all Reals of |dx| / (|x| + SMALLEST_SCALE). */
static const Expr *relative_speed(Arena *arena, const Expr *x, const Expr *dx) {
    const Expr *speed = NULL;
    FOR_EACH (i, x->type->kind == TYPE_RECORD ? x->type->as.record->count : 0)
        speed = tree_add(arena, speed, relative_speed(arena, tree_field(arena, x, i), tree_field(arena, dx, i)));
    if (x->type->kind != TYPE_REAL) return speed;
    const Expr *scale =
        tree_add(arena, tree_builtin(arena, x->type, BUILTIN_ABS, 1, &x), real_number(arena, SMALLEST_SCALE));
    speed = tree_binary(arena, tree_builtin(arena, x->type, BUILTIN_ABS, 1, &dx), BINARY_DIVIDE, scale);
    return x->type->rank > 0 ? tree_builtin(arena, type_scalar(TYPE_REAL), BUILTIN_SUM, 1, &speed) : speed;
}

static const Expr *call_displaced(const Derivation *d, const Expr *step) {
    const Expr **arguments = NEW_ARRAY(d->arena, const Expr *, d->function->inputs.count);
    FOR_EACH (i, d->function->inputs.count) {
        Dual input = d->inputs[i];
        arguments[i] = input.tangent ? combination(d->arena, NULL, input.value, step, input.tangent) : input.value;
    }
    return tree_call(d->arena, d->function, arguments);
}

static void take_differences(Derivation *d) {
    Arena *arena = d->arena;
    const Expr *speed = real_number(arena, 1e-100); /* keeps the step finite where nothing moves */
    FOR_EACH (i, d->function->inputs.count)
        if (d->inputs[i].tangent)
            speed = tree_add(arena, speed, relative_speed(arena, d->inputs[i].value, d->inputs[i].tangent));
    const Expr *step = tree_binary(arena, real_number(arena, RELATIVE_STEP), BINARY_DIVIDE, speed);
    const Expr *weight = tree_binary(arena, real_number(arena, 0.5), BINARY_DIVIDE, step);
    const Expr *ahead = call_displaced(d, step), *behind = call_displaced(d, tree_negate(arena, step));
    ExprVector values = {0};
    FOR_EACH (i, d->function->outputs.count)
        if (type_has_reals(d->function->outputs.items[i]->type))
            PUSH(arena, values,
                 combination(arena, weight, tree_field(arena, ahead, i), tree_negate(arena, weight),
                             tree_field(arena, behind, i)));
    assign_outputs(d, d->function->outputs.count, &values);
}

static void declare_inputs(Derivation *d, const bool *is_active) {
    LocalList inputs = d->function->inputs;
    const Local **all = NEW_ARRAY(d->arena, const Local *, 2 * inputs.count);
    int32_t count = inputs.count;
    d->inputs = NEW_ARRAY(d->arena, Dual, inputs.count);
    FOR_EACH (i, inputs.count) {
        all[i] = inputs.items[i];
        d->inputs[i].value = read_local(d->arena, all[i]);
        if (!is_active[i]) continue;
        all[count] = new_local(d->arena, "d_", all[i]);
        d->inputs[i].tangent = read_local(d->arena, all[count++]);
    }
    d->tangent->inputs = (LocalList){count, all};
}

static void declare_outputs(Derivation *d) {
    LocalList outputs = d->function->outputs;
    LocalVector all = {0};
    FOR_EACH (i, outputs.count) PUSH(d->arena, all, new_local(d->arena, "", outputs.items[i]));
    FOR_EACH (i, outputs.count)
        if (type_has_reals(outputs.items[i]->type)) PUSH(d->arena, all, new_local(d->arena, "d_", outputs.items[i]));
    d->tangent->outputs = d->tangent->variables = (LocalList){all.count, all.items};
}

static bool derive(Derivation *d, DerivativeKind kind, const bool *is_active, bool needs_values) {
    const Function *function = d->function;
    const DerivativeAnnotation *annotation = NULL;
    for (int32_t i = function->derivative_count - 1; i >= 0; i--)
        if (holds(d, &function->derivatives[i], kind)) annotation = &function->derivatives[i];
    if (!annotation && !function->external)
        return differentiate_body(d->rewriter, function, kind, is_active, d->tangent);
    if (!annotation && kind == DERIVATIVE_IN_TIME) return false;
    bool is_unrepeatable = !annotation && function->is_impure; /* then it counts as constant */
    if (needs_values) assign_values(d, is_unrepeatable);
    if (annotation)
        follow_annotation(d, annotation);
    else if (!is_unrepeatable)
        take_differences(d);
    d->tangent->body = (StatementList){d->body.count, d->body.items};
    return true;
}

const Function *tangent_function(Rewriter *rewriter, const Function *function, DerivativeKind kind,
                                 const bool *is_active, bool needs_values) {
    Arena *arena = rewriter->arena;
    needs_values |= !function->external && (kind == DERIVATIVE_PARTIAL || function->derivative_count == 0);
    Text key = {.arena = arena};
    text_printf(&key, "T%d%d", kind, needs_values);
    key_add(&key, function);
    FOR_EACH (i, function->inputs.count) text_append_char(&key, is_active[i] ? '1' : '0');
    bool is_new;
    int32_t place = rewriter_place(rewriter, &key, &is_new);
    if (!is_new) return rewriter->functions.items[place];
    Derivation d = {.rewriter = rewriter, .arena = arena, .function = function, .tangent = NEW(arena, Function)};
    d.tangent->name = arena_printf(arena, "%s_%s", function->name, kind == DERIVATIVE_IN_TIME ? "rate" : "tangent");
    d.tangent->span = function->span;
    d.tangent->is_impure = function->is_impure;
    declare_inputs(&d, is_active);
    declare_outputs(&d);
    rewriter->functions.items[place] = d.tangent;
    if (derive(&d, kind, is_active, needs_values)) return d.tangent;
    /* A function in a recursion with this one has already taken it for granted, and must fail if it is ever called. */
    const Expr *fault[] = {expr_number(arena, type_scalar(TYPE_BOOLEAN), 0, (Span){0}),
                           expr_literal(arena, (Value){type_scalar(TYPE_STRING), &NO_DERIVATIVE}, (Span){0}),
                           real_number(arena, 1)};
    Statement failure = {STATEMENT_CALL, function->span,
                         .as.call = tree_builtin(arena, fault[0]->type, BUILTIN_ASSERT, 3, fault)};
    PUSH(arena, d.body, arena_copy(arena, &failure, sizeof failure));
    d.tangent->body = (StatementList){d.body.count, d.body.items};
    rewriter->functions.items[place] = NULL;
    return NULL;
}

/* One step of der(g, x, ...): the same inputs, and each output differentiated by input `by`. */
static const Function *differentiated_by(Rewriter *rewriter, const Function *function, int32_t by) {
    Arena *arena = rewriter->arena;
    int32_t count = function->inputs.count;
    bool *is_active = NEW_ARRAY(arena, bool, count);
    const Expr **arguments = NEW_ARRAY(arena, const Expr *, count + 1);
    FOR_EACH (i, count) arguments[i] = read_local(arena, function->inputs.items[i]);
    is_active[by] = true;
    arguments[count] = real_number(arena, 1);
    const Expr *call =
        tree_call(arena, tangent_function(rewriter, function, DERIVATIVE_PARTIAL, is_active, true), arguments);
    Derivation d = {.arena = arena, .tangent = NEW(arena, Function)};
    LocalVector outputs = {0};
    ExprVector values = {0};
    FOR_EACH (i, function->outputs.count) {
        int32_t tangent = tangent_output(function, i);
        PUSH(arena, outputs, new_local(arena, "", function->outputs.items[i]));
        PUSH(arena, values,
             tangent < 0 ? zeros_like(arena, tree_field(arena, call, i)) : tree_field(arena, call, tangent));
    }
    *d.tangent = (Function){.name = arena_printf(arena, "%s_by_%s", function->name, function->inputs.items[by]->name),
                            .span = function->span,
                            .inputs = function->inputs,
                            .outputs = {outputs.count, outputs.items},
                            .variables = {outputs.count, outputs.items}};
    assign_outputs(&d, 0, &values);
    d.tangent->body = (StatementList){d.body.count, d.body.items};
    return d.tangent;
}

const Function *partial_derivative_function(Rewriter *rewriter, const Function *function) {
    if (!function->partial_of) return function;
    Text key = {.arena = rewriter->arena};
    text_append_char(&key, 'P');
    key_add(&key, function);
    bool is_new;
    int32_t place = rewriter_place(rewriter, &key, &is_new);
    if (!is_new) return rewriter->functions.items[place];
    const Function *result = partial_derivative_function(rewriter, function->partial_of);
    FOR_EACH (k, function->partial_inputs.count)
        FOR_EACH (i, result->inputs.count)
            if (result->inputs.items[i]->name == function->partial_inputs.items[k]->name)
                result = differentiated_by(rewriter, result, i);
    return rewriter->functions.items[place] = result;
}
