/* The built-in functions: finding one and binding its arguments; the mathematical ones (MLS 3.7.1 to 3.7.3) and String.
 */
#include "compiler/flatten/builtin.h"

#include <string.h>

const Expr *builtin_misfit(const BuiltinCall *call, int32_t index, const char *wanted) {
    const Expr *argument = call->arguments[index];
    return typing_error(call->context, argument->span, "type-mismatch",
                        "argument %d of '%s' must be %s, but this is %s", index + 1, call->entry->name, wanted,
                        type_text(call->context, argument->type));
}

bool builtin_takes(const BuiltinCall *call, int32_t index, TypeKind kind) {
    const Expr *argument = index < call->count ? call->arguments[index] : NULL;
    if (!argument || convert(call->context, argument, type_scalar(kind))) return true;
    builtin_misfit(call, index, arena_printf(call->context->arena, "a scalar %s", type_name(type_scalar(kind))));
    return false;
}

bool builtin_takes_parameter(const BuiltinCall *call, int32_t index, TypeKind kind) {
    if (!builtin_takes(call, index, kind)) return false;
    const Expr *argument = index < call->count ? call->arguments[index] : NULL;
    if (!argument || argument->variability <= VARIABILITY_PARAMETER) return true;
    typing_error(call->context, argument->span, "variability",
                 "argument %d of '%s' must be a parameter expression (MLS 3.8.3)", index + 1, call->entry->name);
    return false;
}

Expr *builtin_result(const BuiltinCall *call, Builtin which, const Type *type) {
    return build_builtin(call->context, which, (ExprList){call->count, call->arguments}, type, call->span);
}

const Type *builtin_no_results(const Context *context) {
    return tuple_type_new(context->flattener, NULL, 0);
}

static const Expr *type_numeric(const BuiltinCall *call) {
    const Context *context = call->context;
    Builtin which = call->entry->which;
    const Type *shape = type_scalar(TYPE_REAL);
    bool is_integer = true;
    FOR_EACH (i, call->count) {
        const Type *type = call->arguments[i]->type;
        if (!is_numeric(type)) return builtin_misfit(call, i, "a number");
        if (type->rank > 0 && shape->rank > 0 && !sizes_agree(type, shape))
            return builtin_misfit(call, i, type_text(context, shape));
        if (type->rank > 0) shape = type;
        is_integer &= type->kind == TYPE_INTEGER;
    }
    bool keeps_integers = which == BUILTIN_ABS || which == BUILTIN_DIV || which == BUILTIN_MOD || which == BUILTIN_REM;
    is_integer = (is_integer && keeps_integers) || which == BUILTIN_SIGN || which == BUILTIN_INTEGER;
    Expr *result =
        builtin_result(call, which, type_shaped(context, type_scalar(is_integer ? TYPE_INTEGER : TYPE_REAL), shape));
    bool steps = which == BUILTIN_DIV || which == BUILTIN_CEIL || which == BUILTIN_FLOOR || which == BUILTIN_INTEGER;
    if (steps && result->variability == VARIABILITY_CONTINUOUS && !context->is_event_free && !context->function)
        result->variability = VARIABILITY_DISCRETE;
    return result;
}

static const Expr *type_ordinal(const BuiltinCall *call) {
    const Type *type = call->arguments[0]->type;
    if (type->kind != TYPE_ENUMERATION) return builtin_misfit(call, 0, "an enumeration value (MLS 4.8.5.2)");
    return builtin_result(call, BUILTIN_ORDINAL, type_shaped(call->context, type_scalar(TYPE_INTEGER), type));
}

static const Expr *string_item(const Context *context, const Expr *position, const void *data);

static const Expr *format_string(const BuiltinCall *call) {
    enum { VALUE, LENGTH, LEFT, DIGITS, FORMAT };
    const Context *context = call->context;
    const Expr **given = call->arguments;
    const Type *type = given[VALUE]->type;
    if (type->rank > 0) return select_each(context, given[VALUE], 0, string_item, call);
    if (!type_is_number(type)) return builtin_misfit(call, VALUE, "a number, a Boolean or an enumeration value");
    if (!builtin_takes(call, LENGTH, TYPE_INTEGER) || !builtin_takes(call, LEFT, TYPE_BOOLEAN) ||
        !builtin_takes(call, DIGITS, TYPE_INTEGER) || !builtin_takes(call, FORMAT, TYPE_STRING))
        return build_error(context, call->span);
    if (given[FORMAT])
        return build_builtin(context, BUILTIN_STRING_FORMAT,
                             (ExprList){2, (const Expr *[]){given[VALUE], given[FORMAT]}}, type_scalar(TYPE_STRING),
                             call->span);
    const Expr *arguments[] = {given[VALUE], given[LENGTH] ? given[LENGTH] : build_integer(context, 0, call->span),
                               given[LEFT] ? given[LEFT]
                                           : expr_number(context->arena, type_scalar(TYPE_BOOLEAN), 1, call->span),
                               given[DIGITS] ? given[DIGITS] : build_integer(context, 6, call->span)};
    return build_builtin(context, BUILTIN_STRING, (ExprList){COUNT_OF(arguments), arguments}, type_scalar(TYPE_STRING),
                         call->span);
}

static const Expr *string_item(const Context *context, const Expr *position, const void *data) {
    BuiltinCall call = *(const BuiltinCall *)data;
    call.arguments = arena_copy(context->arena, call.arguments, sizeof(const Expr *) * MAX_BUILTIN_INPUTS);
    call.arguments[0] = select_item(context, call.arguments[0], position);
    return format_string(&call);
}

static const Expr *type_string(const BuiltinCall *unbound) {
    const Context *context = unbound->context;
    BuiltinCall call = *unbound;
    Arguments arguments = call_arguments(context, call.ast->as.call.arguments);
    Node *record = arguments.count ? overload_class(context->flattener, arguments.values[0]->type) : NULL;
    const Expr *overloaded = record ? overload_call(context, record, "'String'", arguments, call.span) : NULL;
    if (overloaded) return overloaded;
    return builtin_bind(&call, arguments) ? format_string(&call) : build_error(context, call.span);
}

static void append_instance(Text *text, const Node *node, int32_t occurrence) {
    if (node->parent) {
        int32_t outer = node->is_class ? 0 : node_parent_occurrence(node, occurrence);
        append_instance(text, node->parent, outer);
        text_printf(text, ".%s", node->name);
        if (!node->is_class && occurrence >= 0)
            flat_print_subscripts(text, node_shape_at(node, outer), occurrence - node_first_at(node, outer));
        return;
    }
    text_append(text, node->element->name);
}

/* MLS 3.7.4.4. */
static const Expr *type_instance_name(const BuiltinCall *call) {
    const Context *context = call->context;
    Node *node = context->scope->node;
    Text text = {.arena = context->arena};
    append_instance(&text, node, node->is_class ? 0 : place_occurrence(context->place, node));
    if (node->count > 1 && context->recording) context->recording->is_unique = true;
    return build_string(context, text_string(&text), call->span);
}

static const BuiltinEntry entries[] = {
    {"abs", type_numeric, BUILTIN_ABS, 1, .inputs = "v "},
    {"sign", type_numeric, BUILTIN_SIGN, 1, .inputs = "v "},
    {"sqrt", type_numeric, BUILTIN_SQRT, 1, .inputs = "v "},
    {"sin", type_numeric, BUILTIN_SIN, 1, .inputs = "x "},
    {"cos", type_numeric, BUILTIN_COS, 1, .inputs = "x "},
    {"tan", type_numeric, BUILTIN_TAN, 1, .inputs = "x "},
    {"asin", type_numeric, BUILTIN_ASIN, 1, .inputs = "x "},
    {"acos", type_numeric, BUILTIN_ACOS, 1, .inputs = "x "},
    {"atan", type_numeric, BUILTIN_ATAN, 1, .inputs = "x "},
    {"atan2", type_numeric, BUILTIN_ATAN2, 2, .inputs = "y x "},
    {"sinh", type_numeric, BUILTIN_SINH, 1, .inputs = "x "},
    {"cosh", type_numeric, BUILTIN_COSH, 1, .inputs = "x "},
    {"tanh", type_numeric, BUILTIN_TANH, 1, .inputs = "x "},
    {"exp", type_numeric, BUILTIN_EXP, 1, .inputs = "x "},
    {"log", type_numeric, BUILTIN_LOG, 1, .inputs = "x "},
    {"log10", type_numeric, BUILTIN_LOG10, 1, .inputs = "x "},
    {"div", type_numeric, BUILTIN_DIV, 2, .inputs = "x y "},
    {"mod", type_numeric, BUILTIN_MOD, 2, .inputs = "x y "},
    {"rem", type_numeric, BUILTIN_REM, 2, .inputs = "x y "},
    {"ceil", type_numeric, BUILTIN_CEIL, 1, .inputs = "x "},
    {"floor", type_numeric, BUILTIN_FLOOR, 1, .inputs = "x "},
    {"integer", type_numeric, BUILTIN_INTEGER, 1, .inputs = "x "},
    {"semiLinear", type_numeric, BUILTIN_SEMI_LINEAR, 3, .inputs = "x positiveSlope negativeSlope "},
    {"homotopy", type_numeric, BUILTIN_HOMOTOPY, 2, .inputs = "actual simplified "},
    {"Integer", type_ordinal, BUILTIN_ORDINAL, 1, .inputs = "e "},
    {"String", type_string, BUILTIN_STRING, 1, .inputs = "value minimumLength leftJustified significantDigits format ",
     .reads_syntax = true},
    {"getInstanceName", type_instance_name, .inputs = ""},
};

void builtins_create(Flattener *flattener) {
    const BuiltinTable tables[] = {
        {entries, COUNT_OF(entries)}, builtin_array_table(), builtin_event_table(), builtin_clock_table()};
    FOR_EACH (i, COUNT_OF(tables)) {
        FOR_EACH (j, tables[i].count) {
            const BuiltinEntry *entry = &tables[i].entries[j];
            map_put(flattener->arena, &flattener->builtins, name_of(flattener->compilation, entry->name), entry);
        }
    }
}

bool builtin_bind(BuiltinCall *call, Arguments arguments) {
    const Context *context = call->context;
    const BuiltinEntry *entry = call->entry;
    Name names[MAX_BUILTIN_INPUTS] = {0};
    int32_t count = 0;
    for (const char *input = entry->inputs; input && *input; input = strchr(input, ' ') + 1)
        names[count++] =
            arguments.names ? name_intern(context->flattener->compilation, input, strcspn(input, " ")) : NULL;
    if (!entry->inputs && !arguments.names) count = arguments.count;
    call->arguments = NEW_ARRAY(context->arena, const Expr *, count > MAX_BUILTIN_INPUTS ? count : MAX_BUILTIN_INPUTS);
    if (!call_bind(context, entry->name, arguments, names, count, call->arguments, call->span)) return false;
    while (count > 0 && !call->arguments[count - 1]) count--;
    call->count = count;
    FOR_EACH (i, entry->required) {
        if (call->arguments[i]) continue;
        typing_error(context, call->span, "missing-argument", "'%s' needs at least %d argument%s", entry->name,
                     entry->required, entry->required == 1 ? "" : "s");
        return false;
    }
    return true;
}

const Expr *builtin_apply(const Context *context, Name name, Arguments arguments, Span span) {
    BuiltinCall call = {context, map_get(&context->flattener->builtins, name), .span = span};
    if (call.entry->reads_syntax)
        return typing_error(context, span, "not-a-function", "'%s' cannot be called in this way", name);
    return builtin_bind(&call, arguments) ? call.entry->type(&call) : build_error(context, span);
}

const Expr *builtin_call(const Context *context, Name name, const AstExpr *ast) {
    BuiltinCall call = {context, map_get(&context->flattener->builtins, name), ast, .span = ast->span};
    if (call.entry->is_model_only && context->function)
        return typing_error(context, ast->span, "not-in-function", "'%s' cannot be used in a function (MLS 12.2)",
                            name);
    if (!call.entry->reads_syntax && !builtin_bind(&call, call_arguments(context, ast->as.call.arguments)))
        return build_error(context, ast->span);
    return call.entry->type(&call);
}
