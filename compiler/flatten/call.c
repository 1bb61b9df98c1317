/* Typing a call, MLS 12.4: finding what is called, binding the arguments, defaults, vectorization, and the sizes of the
 * results. */
#include "compiler/flatten/typing.h"

#include <string.h>

Arguments call_arguments(const Context *context, const AstArguments *ast) {
    int32_t count = ast->positional.count + ast->named.count;
    const Expr **values = NEW_ARRAY(context->arena, const Expr *, count);
    Name *names = ast->named.count ? NEW_ARRAY(context->arena, Name, count) : NULL;
    FOR_EACH (i, ast->positional.count)
        values[i] = ast->iterators.count ? array_comprehension(context, ast->positional.items[i], ast->iterators,
                                                               ast->positional.items[i]->span)
                                         : expression_type(context, ast->positional.items[i]);
    for (int32_t i = ast->positional.count; names && i < count; i++) {
        names[i] = ast->named.items[i - ast->positional.count].name;
        values[i] = expression_type(context, ast->named.items[i - ast->positional.count].value);
    }
    return (Arguments){count, values, names};
}

bool call_bind(const Context *context, const char *callee, Arguments arguments, const Name *names, int32_t count,
               const Expr **bound, Span span) {
    FOR_EACH (i, count) bound[i] = NULL;
    FOR_EACH (i, arguments.count) {
        const Expr *value = arguments.values[i];
        Name name = arguments.names ? arguments.names[i] : NULL;
        int32_t index = name ? 0 : i;
        while (name && index < count && names[index] != name) index++;
        if (index >= count && name)
            typing_error(context, value->span, "unknown-argument", "'%s' has no input '%s' (MLS 12.4.1)", callee, name);
        else if (index >= count)
            typing_error(context, span, "too-many-arguments", "'%s' takes at most %d argument%s (MLS 12.4.1)", callee,
                         count, count == 1 ? "" : "s");
        else if (bound[index])
            typing_error(context, value->span, "duplicate-argument", "the input '%s' is given twice (MLS 12.4.1)",
                         name);
        if (index >= count || bound[index] || is_error(value)) return false;
        bound[index] = value;
    }
    return true;
}

/* One call on its way from arguments to a tree. */
typedef struct {
    const TypedFunction *function;
    const Local *through;
    const Expr **arguments; /* per input; NULL where the default holds */
    Span span;
    bool wants_tuple;
    const Type *expected;
} Call;

static bool bind_inputs(const Context *context, Call *call, Arguments arguments) {
    NodeList inputs = call->function->inputs;
    Name *names = arguments.names ? NEW_ARRAY(context->arena, Name, inputs.count) : NULL;
    FOR_EACH (i, names ? inputs.count : 0) names[i] = inputs.items[i]->name;
    call->arguments = NEW_ARRAY(context->arena, const Expr *, inputs.count);
    return call_bind(context, call->function->node->name, arguments, names, inputs.count, call->arguments, call->span);
}

static void note_callee(const Context *context, const TypedFunction *function) {
    if (context->function)
        context->function->function->calls_external |= function->calls_external || function->function.is_impure;
}

static Expr *call_new(const Context *context, ExprKind kind, const Call *call, const Type *type) {
    const Function *function = &call->function->function;
    Variability variability = call->through         ? VARIABILITY_CONTINUOUS
                              : function->is_impure ? VARIABILITY_PARAMETER
                                                    : VARIABILITY_CONSTANT;
    FOR_EACH (i, function->inputs.count)
        if (call->arguments[i]) variability = variability_max(variability, call->arguments[i]->variability);
    Expr *expr = expr_new(context->arena, kind, type, variability, call->span);
    expr->as.call.function = function;
    expr->as.call.through = call->through;
    expr->as.call.arguments = (ExprList){function->inputs.count, call->arguments};
    note_callee(context, call->function);
    return expr;
}

static const Expr *functional_argument(const Context *context, const Expr *value, const Local *input);

static const Expr *convert_argument(const Context *context, const Expr *value, const Local *input) {
    if (input->type->kind == TYPE_FUNCTION) return functional_argument(context, value, input);
    return convert_or_report(context, value, input->type, "the argument", input->name);
}

/* The defaults, and the sizes of the outputs, are read with the arguments in place of the inputs. */
static Context open_call(const Context *context, const Call *call) {
    Context inner = frame_open(context, FRAME_CALL, call->function->node);
    FOR_EACH (i, call->function->inputs.count)
        inner.frame->values[call->function->inputs.items[i]->position] = call->arguments[i];
    return inner;
}

static const Expr *default_argument(const Context *inner, const Call *call, int32_t index) {
    Node *input = call->function->inputs.items[index];
    const Expr *value = frame_value(inner, inner->frame, input);
    if (inner->frame->is_opaque[input->position])
        return typing_error(inner, call->span, "missing-argument",
                            "the input '%s' of '%s' has no default, so it needs an argument (MLS 12.4.1)", input->name,
                            call->function->node->name);
    return convert_argument(inner, value, call->function->function.inputs.items[index]);
}

/* MLS 12.4.2: the inputs that the signature lacks must be bound or have defaults; the open ones must match it. */
static const Expr *functional_argument(const Context *context, const Expr *value, const Local *input) {
    if (is_error(value)) return value;
    const Function *signature = input->type->as.signature;
    if (value->type->kind != TYPE_FUNCTION)
        return typing_error(context, value->span, "type-mismatch", "the argument '%s' must be a function (MLS 12.4.2)",
                            input->name);
    const Function *given = value->type->as.signature;
    Call call = {(const TypedFunction *)given, value->kind == EXPR_LOCAL ? value->as.local : value->as.call.through,
                 NEW_ARRAY(context->arena, const Expr *, given->inputs.count), .span = value->span};
    FOR_EACH (i, value->kind == EXPR_FUNCTION ? given->inputs.count : 0)
        call.arguments[i] = value->as.call.arguments.items[i];
    Context inner = open_call(context, &call);
    int32_t open = 0;
    bool fits = given->outputs.count >= signature->outputs.count;
    FOR_EACH (i, given->inputs.count) {
        if (call.arguments[i]) continue;
        if (open == signature->inputs.count) {
            call.arguments[i] = default_argument(&inner, &call, i);
            if (is_error(call.arguments[i])) return call.arguments[i];
            continue;
        }
        const Type *wanted = signature->inputs.items[open++]->type;
        fits &=
            sizes_agree(wanted, given->inputs.items[i]->type) && elements_convert(wanted, given->inputs.items[i]->type);
    }
    FOR_EACH (i, fits ? signature->outputs.count : 0) {
        const Type *wanted = signature->outputs.items[i]->type;
        fits &= sizes_agree(given->outputs.items[i]->type, wanted) &&
                elements_convert(given->outputs.items[i]->type, wanted);
    }
    if (fits && open == signature->inputs.count) return call_new(context, EXPR_FUNCTION, &call, value->type);
    return typing_error(context, value->span, "type-mismatch",
                        "the inputs and outputs of '%s' do not match those of '%s' (MLS 6.6)", given->name,
                        signature->name);
}

const Expr *call_partial(const Context *context, Node *function, const AstArguments *bound, Span span) {
    Call call = {.span = span};
    const Expr *input = !function->is_class && function->parent == context->function
                            ? function_variable(context->flattener, function)
                            : NULL;
    if (function->is_class) function = node_class(context->flattener, function);
    if (input && input->type->kind == TYPE_FUNCTION) {
        call.function = (const TypedFunction *)input->type->as.signature;
        call.through = input->as.local;
    } else if (function && (!function->is_class || !node_is(function, RESTRICTION_FUNCTION))) {
        return typing_error(context, span, "not-a-function", "'%s' is not a function (MLS 12.4.2.1)", function->name);
    } else if (function) {
        call.function = function_of(context->flattener, function);
    }
    if (!call.function || !bind_inputs(context, &call, bound ? call_arguments(context, bound) : (Arguments){0}))
        return build_error(context, span);
    FOR_EACH (i, call.function->inputs.count) {
        if (!call.arguments[i]) continue;
        call.arguments[i] = convert_argument(context, call.arguments[i], call.function->function.inputs.items[i]);
        if (is_error(call.arguments[i])) return call.arguments[i];
    }
    Type type = {.kind = TYPE_FUNCTION, .as.signature = &call.function->function};
    return call_new(context, EXPR_FUNCTION, &call, COPY_ARRAY(context->arena, &type, 1));
}

static const Type *result_type(const Context *inner, const Call *call, FrameKind kind) {
    const Type *results = call->function->results;
    int32_t count = call->wants_tuple ? results->as.record->count : 1;
    Field *fields = COPY_ARRAY(inner->arena, results->as.record->fields, count);
    FOR_EACH (i, count) {
        if (type_leaf_count(fields[i].type) != SIZE_UNKNOWN) continue;
        fields[i].type = frame_type(inner, kind, call->function->outputs.items[i]);
        if (fields[i].type->kind == TYPE_ERROR) return fields[i].type;
    }
    if (!call->wants_tuple) return fields[0].type;
    return tuple_type_new(inner->flattener, fields, count);
}

/* Where the declarations do not give the sizes of a result, they are those of its use, else of its value, else of the
 * output's default. */
static void settle_sizes(const Context *context, const Call *call, Expr *expr) {
    if (context->is_algorithm || type_leaf_count(expr->type) != SIZE_UNKNOWN) return;
    const Type *expected = call->expected;
    if (expected && sizes_agree(expr->type, expected) && elements_convert(expr->type, expected)) {
        expr->type = type_has_fields(expected) ? expected : type_shaped(context, expr->type, expected);
        return;
    }
    Value value =
        expr_fixity(context->flattener, expr) <= FIXITY_EXTERNAL ? structure_decide(context, expr) : (Value){0};
    if (!value.type) {
        Context inner = open_call(context, call);
        expr->type = result_type(&inner, call, FRAME_ASSUMED);
        return;
    }
    Node *record =
        expr->type->kind == TYPE_RECORD ? map_get(&context->flattener->record_nodes, expr->type->as.record) : NULL;
    if (record) map_put(context->arena, &context->flattener->record_nodes, value.type->as.record, record);
    expr->type = value.type;
}

static const Expr *scalar_call(const Context *context, Call *call) {
    const Function *function = &call->function->function;
    bool needs_frame = type_leaf_count(call->function->results) == SIZE_UNKNOWN;
    FOR_EACH (i, function->inputs.count) {
        needs_frame |= !call->arguments[i];
        if (!call->arguments[i]) continue;
        call->arguments[i] = convert_argument(context, call->arguments[i], function->inputs.items[i]);
        if (is_error(call->arguments[i])) return call->arguments[i];
    }
    const Type *type = call->wants_tuple ? call->function->results : function->outputs.items[0]->type;
    if (needs_frame) {
        Context inner = open_call(context, call);
        FOR_EACH (i, function->inputs.count) {
            if (!call->arguments[i]) call->arguments[i] = default_argument(&inner, call, i);
            if (is_error(call->arguments[i])) return call->arguments[i];
        }
        type = result_type(&inner, call, FRAME_CALL);
        if (type->kind == TYPE_ERROR) return build_error(context, call->span);
    }
    const Expr *path = function->inputs.count == 1 && !call->wants_tuple
                           ? external_load_resource(context, call->function, call->arguments[0])
                           : NULL;
    if (path) return path;
    Expr *expr = call_new(context, EXPR_CALL, call, type);
    settle_sizes(context, call, expr);
    return expr;
}

static int32_t extra_rank(const Call *call, int32_t index) {
    const Expr *argument = call->arguments[index];
    return argument ? argument->type->rank - call->function->function.inputs.items[index]->type->rank : 0;
}

static const Expr *finish_call(const Context *context, Call *call);

static const Expr *vectorized_item(const Context *context, const Expr *position, const void *data) {
    Call call = *(const Call *)data;
    call.arguments = COPY_ARRAY(context->arena, call.arguments, call.function->inputs.count);
    call.expected = NULL;
    FOR_EACH (i, call.function->inputs.count)
        if (extra_rank(&call, i) > 0) call.arguments[i] = select_item(context, call.arguments[i], position);
    return finish_call(context, &call);
}

/* MLS 12.4.6. */
static const Expr *finish_call(const Context *context, Call *call) {
    int32_t first = -1;
    FOR_EACH (i, call->function->inputs.count) {
        if (extra_rank(call, i) <= 0) continue;
        if (first < 0) first = i;
        int32_t size = call->arguments[i]->type->dimensions[0].size;
        int32_t known = call->arguments[first]->type->dimensions[0].size;
        if (extra_rank(call, i) != extra_rank(call, first) || (size != known && size >= 0 && known >= 0))
            return typing_error(context, call->span, "size-mismatch",
                                "the arguments over which a call is repeated must have the same sizes (MLS 12.4.6)");
    }
    if (first < 0) return scalar_call(context, call);
    if (call->function->outputs.count != 1)
        return typing_error(context, call->arguments[first]->span, "size-mismatch",
                            "this argument has too many dimensions, and only a function with one output can be "
                            "repeated over it (MLS 12.4.6)");
    call->wants_tuple = false;
    return select_each(context, call->arguments[first], 0, vectorized_item, call);
}

static const Expr *apply(const Context *context, Call call, Arguments arguments) {
    if (!call.function || !bind_inputs(context, &call, arguments)) return build_error(context, call.span);
    if (!call.wants_tuple && call.function->outputs.count == 0)
        return typing_error(context, call.span, "type-mismatch",
                            "'%s' has no output, so its call has no value (MLS 12.4)", call.function->node->name);
    return finish_call(context, &call);
}

const Expr *call_function(const Context *context, const TypedFunction *function, Arguments arguments, Span span) {
    return apply(context, (Call){.function = function, .span = span}, arguments);
}

/* MLS 5.3.2: scalar components may come first, and then only classes. */
Node *call_lookup(const Context *context, const AstName *name) {
    Flattener *flattener = context->flattener;
    Node *node = lookup_first(flattener, context->scope, name);
    bool is_through_component = false;
    for (int32_t i = 1; node && i < name->parts.count; i++) {
        if (!node->is_class && node_expand(flattener, node) && node->dimensions.count > 0) {
            typing_error(context, name->parts.items[i - 1].span, "function-through-array",
                         "a function cannot be named through the array '%s' (MLS 5.3.2)", node->name);
            return NULL;
        }
        if (!node->is_class && node->element->as.component.condition)
            report_pedantic(flattener->compilation, name->parts.items[i - 1].span, "conditional-component",
                            "'%s' is conditional, so it can only be used in connect equations (MLS 4.4.5)", node->name);
        is_through_component |= !node->is_class;
        bool is_in_class = node->is_class;
        node = lookup_member(flattener, node, &name->parts.items[i]);
        AstClassPrefix prefix = node && node->is_class ? node->element->as.definition->prefix : (AstClassPrefix){0};
        bool is_operator = prefix.is_operator || prefix.restriction == RESTRICTION_OPERATOR;
        if (node && is_through_component && (is_operator || (is_in_class && !node->is_class))) {
            typing_error(context, name->parts.items[i].span, "class-through-component",
                         "'%s' cannot be named through a component (MLS 5.3.2)", node->name);
            return NULL;
        }
    }
    return node;
}

static const Expr *construct_record(const Context *context, Node *record, Arguments arguments, Span span) {
    Node *home = overload_home(record);
    Name constructor = name_of(context->flattener->compilation, "'constructor'");
    /* MLS 14.3: only inside the record's own constructors does its name mean the default one. */
    const Node *group = context->function;
    if (group && group->name != constructor) group = group->parent;
    bool is_inside =
        group && group->name == constructor && group->parent && home && group->parent->definition == home->definition;
    const Expr *call = home && !is_inside ? overload_call(context, home, constructor, arguments, span) : NULL;
    return call ? call : frame_construct(context, record, arguments, span);
}

static const Expr *to_enumeration(const Context *context, const Node *type, Arguments arguments, Span span) {
    const Expr *ordinal = arguments.count == 1 && !arguments.names ? arguments.values[0] : NULL;
    if (!ordinal || ordinal->type->kind != TYPE_INTEGER)
        return typing_error(context, span, "type-mismatch", "'%s' converts one Integer (MLS 4.8.5.3)", type->name);
    return build_builtin(context, BUILTIN_TO_ENUMERATION, (ExprList){1, &ordinal},
                         type_shaped(context, type->scalar, ordinal->type), span);
}

static const Expr *call_class(const Context *context, Node *node, Call call, Arguments arguments) {
    Flattener *flattener = context->flattener;
    FOR_EACH (i, arguments.count)
        if (is_error(arguments.values[i])) return arguments.values[i];
    if (node->scalar && node->scalar->kind == TYPE_ENUMERATION)
        return to_enumeration(context, node, arguments, call.span);
    if (node->scalar && node->scalar->kind == TYPE_OBJECT) {
        function_complete_object(flattener, node->scalar);
        call.function = (const TypedFunction *)node->scalar->as.object->constructor;
        return apply(context, call, arguments);
    }
    if (node_is(node, RESTRICTION_RECORD) || overload_home(node))
        return construct_record(context, node, arguments, call.span);
    if (node_is(node, RESTRICTION_OPERATOR) && node->parent) {
        const Expr *chosen = overload_call(context, node->parent, node->name, arguments, call.span);
        if (chosen) return chosen;
    }
    if (!node_is(node, RESTRICTION_FUNCTION))
        return typing_error(context, call.span, "not-a-function", "'%s' is a %s, which cannot be called (MLS 12.4)",
                            node->name, ast_restriction_text(node->kind));
    if (node->is_partial && !context->function)
        return typing_error(context, call.span, "partial-class", "'%s' is partial, so it cannot be called (MLS 12.2)",
                            node_path(flattener, node));
    call.function = function_of(flattener, node);
    return apply(context, call, arguments);
}

static const Expr *call_component(const Context *context, const AstExpr *ast, Call call) {
    const Expr *callee = reference_type(context, ast->as.call.function, USE_VALUE);
    if (is_error(callee)) return callee;
    if (callee->type->kind != TYPE_FUNCTION || callee->kind != EXPR_LOCAL)
        return typing_error(
            context, callee->span, "not-a-function", "this is %s, which cannot be called (MLS 12.4); %s",
            type_text(context, callee->type),
            callee->type->rank > 0
                ? "a subscript is written x[i]"
                : "a product needs its '*', and an initial value is written x(start = 1) in the declaration");
    call.function = (const TypedFunction *)callee->type->as.signature;
    call.through = callee->as.local;
    return apply(context, call, call_arguments(context, ast->as.call.arguments));
}

/* A variable may be named like a built-in function without hiding it. */
static bool is_builtin(const Context *context, const AstName *name) {
    Flattener *flattener = context->flattener;
    const AstPart *part = &name->parts.items[0];
    if (name->parts.count > 1 || !map_get(&flattener->builtins, part->name)) return false;
    for (Body *scope = name->is_global ? NULL : context->scope; scope; scope = scope->enclosing) {
        Node *member =
            body_declares(flattener, scope, part->name) ? node_member(flattener, scope->node, part->name) : NULL;
        if (member && !member->is_class)
            return !node_expand(flattener, member) || !node_is(member, RESTRICTION_FUNCTION);
        if (member || scope->text->prefix.is_encapsulated) break;
    }
    Node *node = name->is_global ? NULL : lookup_in_scope(flattener, context->scope, part);
    if (!node || !node->is_class) return true;
    AstRestriction restriction = node->element->as.definition->prefix.restriction;
    return restriction != RESTRICTION_FUNCTION && restriction != RESTRICTION_RECORD;
}

const Expr *call_type(const Context *context, const AstExpr *ast, bool wants_tuple) {
    const AstName *name = ast->as.call.function;
    Name first = name->parts.items[0].name;
    if (is_builtin(context, name)) {
        const AstArguments *arguments = ast->as.call.arguments;
        bool wraps_call = strcmp(first, "pure") == 0 && arguments->positional.count == 1 &&
                          arguments->positional.items[0]->kind == AST_CALL;
        if (wraps_call) return call_type(context, arguments->positional.items[0], wants_tuple);
        const Expr *result = builtin_call(context, first, ast);
        if (wants_tuple || result->type->kind != TYPE_TUPLE) return result;
        if (result->type->as.record->count > 0) return select_field(context, result, 0, ast->span);
        return typing_error(context, ast->span, "type-mismatch", "'%s' has no value; it stands alone (MLS 8.3)", first);
    }
    if (name->parts.count == 2 && strcmp(first, "Connections") == 0) {
        Name second = name->parts.items[1].name;
        if (strcmp(second, "isRoot") == 0) return builtin_graph_query(context, ast, SLOT_IS_ROOT);
        if (strcmp(second, "rooted") == 0) return builtin_graph_query(context, ast, SLOT_ROOTED);
    }
    Node *node = call_lookup(context, name);
    Call call = {.span = ast->span,
                 .wants_tuple = wants_tuple,
                 .expected = context->expecting == ast ? context->expected : NULL};
    if (node && !node->is_class) return call_component(context, ast, call);
    node = node ? node_class(context->flattener, node) : NULL;
    if (!node) return build_error(context, ast->span);
    return call_class(context, node, call, call_arguments(context, ast->as.call.arguments));
}
