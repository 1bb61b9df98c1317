/* The built-in operators of time, events and connections: MLS 3.7.4, 3.7.5, 8.3.6 to 8.3.8 and 15.2. */
#include "compiler/flatten/builtin.h"

static Expr *varying(const BuiltinCall *call, const Type *type, Variability variability) {
    Expr *result = builtin_result(call, call->entry->which, type);
    result->variability = variability;
    return result;
}

static bool is_all_real(const Type *type) {
    FOR_EACH (i, type->kind == TYPE_RECORD ? type->as.record->count : 0)
        if (!is_all_real(type->as.record->fields[i].type)) return false;
    return type->kind == TYPE_REAL || type->kind == TYPE_RECORD;
}

static const Expr *type_der(const BuiltinCall *call) {
    const Expr *argument = call->arguments[0];
    if (!is_all_real(argument->type)) return builtin_misfit(call, 0, "Real (MLS 3.7.4)");
    return varying(call, argument->type, VARIABILITY_CONTINUOUS);
}

static bool is_variable(const Expr *expr) {
    if (expr->kind == EXPR_SUBSCRIPT) return is_variable(expr->as.subscript.array);
    return expr->kind == EXPR_SLOT && ((const Slot *)expr)->kind == SLOT_VARIABLE;
}

/* pre, edge and change. */
static const Expr *type_pre(const BuiltinCall *call) {
    const Expr *argument = call->arguments[0];
    Builtin which = call->entry->which;
    if (!is_variable(argument))
        return typing_error(call->context, argument->span, "not-a-variable",
                            "the argument of '%s' must be a variable (MLS 3.7.5)", call->entry->name);
    if (which == BUILTIN_EDGE && argument->type->kind != TYPE_BOOLEAN) return builtin_misfit(call, 0, "Boolean");
    const Type *type =
        which == BUILTIN_PRE ? argument->type : type_shaped(call->context, type_scalar(TYPE_BOOLEAN), argument->type);
    return varying(call, type, VARIABILITY_DISCRETE);
}

static const Expr *type_phase(const BuiltinCall *call) {
    return varying(call, type_scalar(TYPE_BOOLEAN), VARIABILITY_DISCRETE);
}

static const Expr *type_no_event(const BuiltinCall *unbound) {
    Context inner = *unbound->context;
    inner.is_event_free = true;
    BuiltinCall call = *unbound;
    if (!builtin_bind(&call, call_arguments(&inner, call.ast->as.call.arguments)))
        return build_error(&inner, call.span);
    return builtin_result(&call, BUILTIN_NO_EVENT, call.arguments[0]->type);
}

static const Expr *type_pure(const BuiltinCall *call) {
    return builtin_misfit(call, 0, "a call (MLS 12.3)");
}

static const Expr *type_smooth(const BuiltinCall *call) {
    const Type *type = call->arguments[1]->type;
    if (!builtin_takes(call, 0, TYPE_INTEGER)) return build_error(call->context, call->span);
    if (!is_numeric(type) && !is_all_real(type)) return builtin_misfit(call, 1, "Real (MLS 3.7.5)");
    return builtin_result(call, BUILTIN_SMOOTH, type);
}

static const Expr *type_delay(const BuiltinCall *call) {
    const Expr *value = call->arguments[0];
    if (!type_is_number(type_element(call->context, value->type))) return builtin_misfit(call, 0, "a number");
    bool fits = call->count == 3 ? builtin_takes(call, 1, TYPE_REAL) && builtin_takes_parameter(call, 2, TYPE_REAL)
                                 : builtin_takes_parameter(call, 1, TYPE_REAL);
    if (!fits) return build_error(call->context, call->span);
    const Type *type =
        is_numeric(value->type) ? type_shaped(call->context, type_scalar(TYPE_REAL), value->type) : value->type;
    return varying(call, type, is_numeric(type) ? VARIABILITY_CONTINUOUS : VARIABILITY_DISCRETE);
}

/* Its type is the pair of its outputs; `call_type` takes the first where no pair is wanted. */
static const Expr *type_spatial_distribution(const BuiltinCall *unfilled) {
    const Context *context = unfilled->context;
    BuiltinCall call = *unfilled;
    const Type *real = type_scalar(TYPE_REAL);
    if (!builtin_takes(&call, 0, TYPE_REAL) || !builtin_takes(&call, 1, TYPE_REAL) ||
        !builtin_takes(&call, 2, TYPE_REAL) || !builtin_takes(&call, 3, TYPE_BOOLEAN))
        return build_error(context, call.span);
    for (call.count = 4; call.count < 6; call.count++) {
        const Expr *ends[] = {expr_number(context->arena, real, 0, call.span),
                              expr_number(context->arena, real, call.count == 4, call.span)};
        const Expr **argument = &call.arguments[call.count];
        if (!*argument) *argument = array_constructor(context, (ExprList){2, ends}, call.span);
        if ((*argument)->type->rank != 1 || !is_numeric((*argument)->type))
            return builtin_misfit(&call, call.count, "a vector of numbers");
    }
    Field fields[] = {{name_of(context->flattener->compilation, "out0"), real, NULL},
                      {name_of(context->flattener->compilation, "out1"), real, NULL}};
    const Type *pair = tuple_type_new(context->flattener, COPY_ARRAY(context->arena, fields, 2), 2);
    return varying(&call, pair, VARIABILITY_CONTINUOUS);
}

static const Expr *type_assert(const BuiltinCall *unfilled) {
    const Context *context = unfilled->context;
    BuiltinCall call = *unfilled;
    const Type *level = context->flattener->predefined[PREDEFINED_ASSERTION_LEVEL]->scalar;
    if (!builtin_takes(&call, 0, TYPE_BOOLEAN) || !builtin_takes(&call, 1, TYPE_STRING))
        return build_error(context, call.span);
    if (call.count < 3) call.arguments[call.count++] = expr_number(context->arena, level, 1, call.span);
    if (!convert(context, call.arguments[2], level)) return builtin_misfit(&call, 2, "an AssertionLevel");
    if (call.arguments[2]->variability > VARIABILITY_PARAMETER && !context->function)
        return typing_error(context, call.arguments[2]->span, "variability",
                            "the level of an assertion must be a parameter expression (MLS 8.3.7)");
    return builtin_result(&call, BUILTIN_ASSERT, builtin_no_results(context));
}

static const Expr *type_terminate(const BuiltinCall *call) {
    if (!builtin_takes(call, 0, TYPE_STRING)) return build_error(call->context, call->span);
    return varying(call, builtin_no_results(call->context), VARIABILITY_DISCRETE);
}

static const Expr *type_reinit(const BuiltinCall *call) {
    const Expr *state = call->arguments[0];
    if (!is_variable(state) || state->type->kind != TYPE_REAL || state->variability <= VARIABILITY_PARAMETER)
        return typing_error(call->context, state->span, "illegal-reinit",
                            "only a Real variable can be reinitialized, not a constant or a parameter (MLS 8.3.6)");
    if (!convert(call->context, call->arguments[1], state->type))
        return builtin_misfit(call, 1, type_text(call->context, state->type));
    return varying(call, builtin_no_results(call->context), VARIABILITY_DISCRETE);
}

const Expr *builtin_query(const Context *context, const AstExpr *argument, SlotKind kind, TypeKind type) {
    const Expr *component =
        argument->kind == AST_REFERENCE ? reference_type(context, &argument->as.reference, USE_COMPONENT) : NULL;
    if (component && is_error(component)) return component;
    if (!component && kind == SLOT_CARDINALITY && argument->kind == AST_REFERENCE)
        return build_integer(context, 0, argument->span);
    if (!component || component->kind != EXPR_SLOT || ((const Slot *)component)->kind != SLOT_VARIABLE)
        return typing_error(context, argument->span, "not-a-component",
                            "this argument must name a component that is present");
    Slot *slot = (Slot *)component;
    slot->kind = kind;
    slot->expr.type = type_shaped(context, type_scalar(type), component->type);
    slot->expr.variability = VARIABILITY_PARAMETER;
    return &slot->expr;
}

static const AstExpr *only_argument(const Context *context, const AstExpr *ast) {
    const AstArguments *arguments = ast->as.call.arguments;
    if (arguments->positional.count == 1 && arguments->named.count + arguments->iterators.count == 0)
        return arguments->positional.items[0];
    typing_error(context, ast->span, "missing-argument", "'%s' takes one argument",
                 LAST(ast->as.call.function->parts).name);
    return NULL;
}

typedef struct {
    const Expr *query;
    int32_t rank;
} GraphNodes;

static const Expr *first_of_nodes(const Context *context, const Expr *query, int32_t rank);

static const Expr *graph_item(const Context *context, const Expr *position, const void *data) {
    const GraphNodes *nodes = data;
    return first_of_nodes(context, select_item(context, nodes->query, position), nodes->rank);
}

/* The last `rank` dimensions make one node of the graph, which its first element stands for. */
static const Expr *first_of_nodes(const Context *context, const Expr *query, int32_t rank) {
    if (rank == 0) return query;
    if (query->type->rank > rank) return select_each(context, query, 0, graph_item, &(GraphNodes){query, rank});
    if (type_element_count(query->type) == 0) return build_zero(context, type_scalar(TYPE_BOOLEAN), query->span);
    while (query->type->rank > 0) query = select_item(context, query, build_integer(context, 1, query->span));
    return query;
}

const Expr *builtin_graph_query(const Context *context, const AstExpr *ast, SlotKind kind) {
    const AstExpr *argument = only_argument(context, ast);
    const Expr *query =
        argument ? builtin_query(context, argument, kind, TYPE_BOOLEAN) : build_error(context, ast->span);
    if (is_error(query)) return query;
    Node *node = slot_target((const Slot *)query);
    if (connection_constraint(context->flattener, node))
        return first_of_nodes(context, query, connection_node_rank(context->flattener, node));
    return typing_error(context, query->span, "not-overconstrained",
                        "this must be of a type that has the function 'equalityConstraint' (MLS 9.4)");
}

static const Expr *type_rooted(const BuiltinCall *call) {
    return builtin_graph_query(call->context, call->ast, SLOT_ROOTED);
}

static const Expr *type_cardinality(const BuiltinCall *call) {
    const AstExpr *argument = only_argument(call->context, call->ast);
    const Expr *query = argument ? builtin_query(call->context, argument, SLOT_CARDINALITY, TYPE_INTEGER)
                                 : build_error(call->context, call->span);
    if (query->kind != EXPR_SLOT ||
        (node_is(slot_target((const Slot *)query), RESTRICTION_CONNECTOR) && query->type->rank == 0))
        return query;
    return typing_error(call->context, query->span, "not-a-connector",
                        "the argument of 'cardinality' must be one connector (MLS 3.7.4.3)");
}

static const Expr *in_stream(const Context *context, const Expr *stream) {
    Slot *slot = COPY_ARRAY(context->arena, (const Slot *)stream, 1);
    slot->kind = SLOT_IN_STREAM;
    slot->seal = 0;
    return &slot->expr;
}

static const Expr *actual_stream(const Context *context, const Expr *stream);

static const Expr *actual_stream_item(const Context *context, const Expr *position, const void *data) {
    return actual_stream(context, select_item(context, data, position));
}

/* MLS 15.3. */
static const Expr *actual_stream(const Context *context, const Expr *stream) {
    const Slot *slot = (const Slot *)stream;
    Node *node = slot_target(slot);
    int32_t step = slot->step_count - 1;
    while (step > 0 && node->parent->prefix.connection == AST_STREAM) node = slot->steps[--step].node;
    Node *flow = connection_flow_of(context->flattener, node->parent);
    if (!flow) return build_error(context, stream->span);
    int32_t own_rank = 0;
    for (int32_t i = step; i < slot->step_count; i++)
        FOR_EACH (j, slot->steps[i].node->dimensions.count)
            own_rank += !slot->steps[i].subscripts[j] || slot->steps[i].subscripts[j]->type->rank > 0;
    if (stream->type->rank > own_rank) return select_each(context, stream, 0, actual_stream_item, stream);
    Step *steps = COPY_ARRAY(context->arena, slot->steps, step + 1);
    steps[step] = (Step){flow, NULL};
    Slot *rate = slot_new(context, SLOT_VARIABLE, slot->base, flow->scalar, flow->variability, stream->span);
    rate->steps = steps;
    rate->step_count = step + 1;
    const Expr *enters = build_binary(context, BINARY_GREATER, &rate->expr, build_integer(context, 0, stream->span),
                                      type_scalar(TYPE_BOOLEAN), stream->span);
    /* The product with the flow is continuous, so the change of direction needs no event. */
    enters = build_builtin(context, BUILTIN_NO_EVENT, (ExprList){1, &enters}, enters->type, stream->span);
    ((Expr *)enters)->variability = VARIABILITY_CONTINUOUS;
    return build_if(context, enters, in_stream(context, stream), stream, stream->type, stream->span);
}

static const Expr *stream_operator(const BuiltinCall *call, const Expr *argument, bool is_actual) {
    const Context *context = call->context;
    if (argument->kind == EXPR_SUBSCRIPT) {
        const Expr *whole = stream_operator(call, argument->as.subscript.array, is_actual);
        return is_error(whole) ? whole
                               : select_subscripts(context, whole,
                                                   (const Expr **)argument->as.subscript.subscripts.items, call->span);
    }
    if (!is_variable(argument) || slot_target((const Slot *)argument)->prefix.connection != AST_STREAM ||
        argument->type->kind != TYPE_REAL)
        return typing_error(context, argument->span, "not-a-stream",
                            "the argument of '%s' must be a stream variable (MLS 15.2)", call->entry->name);
    if (type_element_count(argument->type) == 0) return argument;
    return is_actual ? actual_stream(context, argument) : in_stream(context, argument);
}

static const Expr *type_in_stream(const BuiltinCall *call) {
    return stream_operator(call, call->arguments[0], false);
}

static const Expr *type_actual_stream(const BuiltinCall *call) {
    return stream_operator(call, call->arguments[0], true);
}

BuiltinTable builtin_event_table(void) {
    static const BuiltinEntry entries[] = {
        {"der", type_der, BUILTIN_DER, 1, .inputs = "expr ", .is_model_only = true},
        {"pre", type_pre, BUILTIN_PRE, 1, .inputs = "y ", .is_model_only = true},
        {"edge", type_pre, BUILTIN_EDGE, 1, .inputs = "b ", .is_model_only = true},
        {"change", type_pre, BUILTIN_CHANGE, 1, .inputs = "v ", .is_model_only = true},
        {"initial", type_phase, BUILTIN_INITIAL, 0, .inputs = "", .is_model_only = true},
        {"terminal", type_phase, BUILTIN_TERMINAL, 0, .inputs = "", .is_model_only = true},
        {"noEvent", type_no_event, BUILTIN_NO_EVENT, 1, .inputs = "expr ", .reads_syntax = true},
        {"pure", type_pure, .required = 1, .inputs = "call "},
        {"smooth", type_smooth, BUILTIN_SMOOTH, 2, .inputs = "p expr "},
        {"delay", type_delay, BUILTIN_DELAY, 2, .inputs = "expr delayTime delayMax ", .is_model_only = true},
        {"spatialDistribution", type_spatial_distribution, BUILTIN_SPATIAL_DISTRIBUTION, 4,
         "in0 in1 x positiveVelocity initialPoints initialValues ", .is_model_only = true},
        {"assert", type_assert, BUILTIN_ASSERT, 2, .inputs = "condition message level "},
        {"terminate", type_terminate, BUILTIN_TERMINATE, 1, .inputs = "message "},
        {"reinit", type_reinit, BUILTIN_REINIT, 2, .inputs = "x expr ", .is_model_only = true},
        {"cardinality", type_cardinality, .reads_syntax = true, .is_model_only = true},
        {"rooted", type_rooted, .reads_syntax = true, .is_model_only = true},
        {"inStream", type_in_stream, .required = 1, .inputs = "v ", .is_model_only = true},
        {"actualStream", type_actual_stream, .required = 1, .inputs = "v ", .is_model_only = true},
    };
    return (BuiltinTable){entries, COUNT_OF(entries)};
}
