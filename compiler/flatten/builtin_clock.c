/* The built-in operators of clocks (MLS 16) and state machines (17). What decides the clocks' ratios or a machine's
 * transitions is folded, and defaults are filled in. */
#include "compiler/flatten/builtin.h"

#include <string.h>

static const Expr *clocked(const BuiltinCall *call, Builtin which, const Type *type) {
    Expr *result = builtin_result(call, which, type);
    result->variability = VARIABILITY_DISCRETE;
    return result;
}

static void fill_default(BuiltinCall *call, int32_t index, TypeKind kind, double number) {
    if (!call->arguments[index])
        call->arguments[index] = expr_number(call->context->arena, type_scalar(kind), number, call->span);
    if (call->count <= index) call->count = index + 1;
}

static bool fold(const BuiltinCall *call, int32_t index, TypeKind kind) {
    const Expr *argument = call->arguments[index];
    if (!builtin_takes(call, index, kind) || !structure_require(call->context, argument, "this argument")) return false;
    Value value = structure_decide(call->context, argument);
    if (value.type) call->arguments[index] = expr_literal(call->context->arena, value, argument->span);
    return value.type;
}

static const Expr *type_clock(const BuiltinCall *unbound) {
    const Context *context = unbound->context;
    const Type *clock = type_scalar(TYPE_CLOCK);
    Arguments arguments = call_arguments(context, unbound->ast->as.call.arguments);
    if (arguments.count == 0) return clocked(unbound, BUILTIN_INFERRED_CLOCK, clock);
    /* The forms differ in the type of their first input, which may be named after the second. */
    bool is_swapped = arguments.count == 2 && arguments.names && arguments.names[0] &&
                      strstr("resolution startInterval solverMethod", arguments.names[0]) &&
                      strcmp(arguments.names[0], "c") != 0;
    TypeKind kind = arguments.values[is_swapped]->type->kind;
    if (arguments.names && arguments.names[0] && strcmp(arguments.names[0], "interval") == 0) kind = TYPE_REAL;
    BuiltinEntry entry = *unbound->entry;
    entry.inputs = kind == TYPE_INTEGER   ? "intervalCounter resolution "
                   : kind == TYPE_BOOLEAN ? "condition startInterval "
                   : kind == TYPE_CLOCK   ? "c solverMethod "
                                          : "interval ";
    entry.required = kind == TYPE_CLOCK ? 2 : 1;
    BuiltinCall call = *unbound;
    call.entry = &entry;
    if (!builtin_bind(&call, arguments)) return build_error(context, call.span);
    if (kind == TYPE_INTEGER) {
        fill_default(&call, 1, TYPE_INTEGER, 1);
        bool is_fixed = expr_fixity(context->flattener, call.arguments[0]) <= FIXITY_PARAMETRIC;
        if ((is_fixed ? fold : builtin_takes)(&call, 0, TYPE_INTEGER) && fold(&call, 1, TYPE_INTEGER))
            return clocked(&call, BUILTIN_RATIONAL_CLOCK, clock);
    } else if (kind == TYPE_BOOLEAN) {
        fill_default(&call, 1, TYPE_REAL, 0);
        if (builtin_takes(&call, 0, TYPE_BOOLEAN) && builtin_takes(&call, 1, TYPE_REAL))
            return clocked(&call, BUILTIN_EVENT_CLOCK, clock);
    } else if (kind == TYPE_CLOCK) {
        if (fold(&call, 1, TYPE_STRING)) return clocked(&call, BUILTIN_SOLVER_CLOCK, clock);
    } else if (builtin_takes(&call, 0, TYPE_REAL)) {
        return clocked(&call, BUILTIN_REAL_CLOCK, clock);
    }
    return build_error(context, call.span);
}

/* sample(start, interval), or sample(u, clock). */
static const Expr *type_sample(const BuiltinCall *unbound) {
    const Context *context = unbound->context;
    Arguments arguments = call_arguments(context, unbound->ast->as.call.arguments);
    bool is_clocked = arguments.count == 1;
    FOR_EACH (i, arguments.count) is_clocked |= arguments.values[i]->type->kind == TYPE_CLOCK;
    BuiltinEntry entry = *unbound->entry;
    entry.inputs = is_clocked ? "u c " : "start interval ";
    entry.required = is_clocked ? 1 : 2;
    BuiltinCall call = *unbound;
    call.entry = &entry;
    if (!builtin_bind(&call, arguments)) return build_error(context, call.span);
    if (is_clocked) {
        if (call.count == 1)
            call.arguments[call.count++] = clocked(unbound, BUILTIN_INFERRED_CLOCK, type_scalar(TYPE_CLOCK));
        if (builtin_takes(&call, 1, TYPE_CLOCK)) return clocked(&call, BUILTIN_CLOCKED_SAMPLE, call.arguments[0]->type);
    } else if (builtin_takes_parameter(&call, 0, TYPE_REAL) && builtin_takes_parameter(&call, 1, TYPE_REAL)) {
        return clocked(&call, BUILTIN_SAMPLE, type_scalar(TYPE_BOOLEAN));
    }
    return build_error(context, call.span);
}

/* hold, previous and noClock. */
static const Expr *type_same(const BuiltinCall *call) {
    return clocked(call, call->entry->which, call->arguments[0]->type);
}

static const Expr *type_resampling(const BuiltinCall *unfilled) {
    BuiltinCall call = *unfilled;
    bool shifts = call.entry->required == 2;
    fill_default(&call, shifts ? 2 : 1, TYPE_INTEGER, shifts);
    for (int32_t i = 1; i < call.count; i++)
        if (!fold(&call, i, TYPE_INTEGER)) return build_error(call.context, call.span);
    return type_same(&call);
}

static const Expr *type_reading(const BuiltinCall *call) {
    Builtin which = call->entry->which;
    TypeKind kind = which == BUILTIN_FIRST_TICK       ? TYPE_BOOLEAN
                    : which == BUILTIN_TICKS_IN_STATE ? TYPE_INTEGER
                                                      : TYPE_REAL;
    return clocked(call, which, type_scalar(kind));
}

static const Expr *state_argument(const Context *context, const AstExpr *ast) {
    const Expr *state = builtin_query(context, ast, SLOT_SCOPE, TYPE_INTEGER);
    if (is_error(state) || (state->type->rank == 0 && !slot_target((const Slot *)state)->scalar)) return state;
    return typing_error(context, ast->span, "not-a-state", "a state must be one block or model (MLS 17.1)");
}

static bool is_state_input(Name name) {
    return strcmp(name, "from") == 0 || strcmp(name, "to") == 0 || strcmp(name, "state") == 0;
}

static const Expr *type_state_operator(const BuiltinCall *unbound) {
    const Context *context = unbound->context;
    const AstArguments *ast = unbound->ast->as.call.arguments;
    BuiltinCall call = *unbound;
    Builtin which = call.entry->which;
    int32_t count = ast->positional.count + ast->named.count;
    Name *names = NEW_ARRAY(context->arena, Name, count);
    Arguments arguments = {count, NEW_ARRAY(context->arena, const Expr *, count), names};
    FOR_EACH (i, count) {
        const AstNamedArgument *named = i < ast->positional.count ? NULL : &ast->named.items[i - ast->positional.count];
        bool is_state = named ? is_state_input(named->name) : i < (which == BUILTIN_TRANSITION ? 2 : 1);
        names[i] = named ? named->name : NULL;
        arguments.values[i] =
            (is_state ? state_argument : expression_type)(context, named ? named->value : ast->positional.items[i]);
    }
    if (!builtin_bind(&call, arguments)) return build_error(context, call.span);
    if (which == BUILTIN_ACTIVE_STATE) return clocked(&call, which, type_scalar(TYPE_BOOLEAN));
    if (which == BUILTIN_TRANSITION) {
        static const double defaults[] = {1, 1, 0, 1}; /* immediate, reset, synchronize, priority */
        if (!builtin_takes(&call, 2, TYPE_BOOLEAN)) return build_error(context, call.span);
        FOR_EACH (i, COUNT_OF(defaults)) {
            TypeKind kind = i == 3 ? TYPE_INTEGER : TYPE_BOOLEAN;
            fill_default(&call, 3 + i, kind, defaults[i]);
            if (!fold(&call, 3 + i, kind)) return build_error(context, call.span);
        }
    }
    return clocked(&call, which, builtin_no_results(context));
}

BuiltinTable builtin_clock_table(void) {
    static const BuiltinEntry entries[] = {
        {"Clock", type_clock, .reads_syntax = true, .is_model_only = true},
        {"sample", type_sample, .reads_syntax = true, .is_model_only = true},
        {"hold", type_same, BUILTIN_HOLD, 1, .inputs = "u ", .is_model_only = true},
        {"previous", type_same, BUILTIN_PREVIOUS, 1, .inputs = "u ", .is_model_only = true},
        {"noClock", type_same, BUILTIN_NO_CLOCK, 1, .inputs = "u ", .is_model_only = true},
        {"subSample", type_resampling, BUILTIN_SUB_SAMPLE, 1, .inputs = "u factor ", .is_model_only = true},
        {"superSample", type_resampling, BUILTIN_SUPER_SAMPLE, 1, .inputs = "u factor ", .is_model_only = true},
        {"shiftSample", type_resampling, BUILTIN_SHIFT_SAMPLE, 2, .inputs = "u shiftCounter resolution ",
         .is_model_only = true},
        {"backSample", type_resampling, BUILTIN_BACK_SAMPLE, 2, .inputs = "u backCounter resolution ",
         .is_model_only = true},
        {"interval", type_reading, BUILTIN_INTERVAL, 0, .inputs = "u ", .is_model_only = true},
        {"firstTick", type_reading, BUILTIN_FIRST_TICK, 0, .inputs = "u ", .is_model_only = true},
        {"ticksInState", type_reading, BUILTIN_TICKS_IN_STATE, 0, .inputs = "", .is_model_only = true},
        {"timeInState", type_reading, BUILTIN_TIME_IN_STATE, 0, .inputs = "", .is_model_only = true},
        {"transition", type_state_operator, BUILTIN_TRANSITION, 3,
         .inputs = "from to condition immediate reset synchronize priority ", .reads_syntax = true,
         .is_model_only = true},
        {"initialState", type_state_operator, BUILTIN_INITIAL_STATE, 1, .inputs = "state ", .reads_syntax = true,
         .is_model_only = true},
        {"activeState", type_state_operator, BUILTIN_ACTIVE_STATE, 1, .inputs = "state ", .reads_syntax = true,
         .is_model_only = true},
    };
    return (BuiltinTable){entries, COUNT_OF(entries)};
}
