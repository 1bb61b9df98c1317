/* Calls: a function is inlined by executing its body on terms, or else stays a call of a routine.
 * Also the calls that stand alone: assert, terminate, reinit, and functions whose results are unused. */
#include "compiler/lower/lowering.h"

enum {
    SMALL_BODY = 80,      /* expression nodes; past this, a call is cheaper than its copies */
    SMALL_ARGUMENTS = 64, /* leaves */
    /* Each result of a call lists all of its arguments, so past this many pairs even loops are unrolled. */
    MOST_PAIRS = 100000,
    INLINING_STEPS = 2000, /* iterations and calls under one call in an equation, and as many more per leaf: */
    STEPS_PER_LEAF = 4
};

typedef enum { INLINING_NEVER, INLINING_IF_HUGE, INLINING_UNLESS_LARGE, INLINING_ALWAYS } Inlining;

static bool exceeds_size(void *size, const Expr *expr) {
    (void)expr;
    return ++*(int32_t *)size > SMALL_BODY;
}

static bool is_loop_or_call(void *context, const Statement *statement) {
    (void)context;
    return statement->kind == STATEMENT_FOR || statement->kind == STATEMENT_WHILE || statement->kind == STATEMENT_CALL;
}

static bool is_differentiated_input(void *context, const Expr *expr) {
    const Function *function = context;
    if (expr->kind != EXPR_LOCAL || (expr->type->kind != TYPE_REAL && expr->type->kind != TYPE_RECORD)) return false;
    FOR_EACH (i, function->inputs.count)
        if (function->inputs.items[i] == expr->as.local)
            return function->derivatives[0].restrictions[i] != INPUT_NO_DERIVATIVE;
    return false;
}

static bool survey_function(const Survey *survey, const Function *function) {
    FOR_EACH (i, function->variables.count)
        if (survey_expr(survey, function->variables.items[i]->binding)) return true;
    return survey_statements(survey, function->body);
}

static bool has_plain_body(const Function *function) {
    FOR_EACH (i, function->inputs.count)
        if (function->inputs.items[i]->type->kind == TYPE_FUNCTION) return false;
    return !function->external && !function->is_impure && !function->partial_of &&
           find_object_calls(function->body).count == 0;
}

static Inlining choose_inlining(const Function *function) {
    if (!has_plain_body(function)) return INLINING_NEVER;
    if (function->generates_events) return INLINING_ALWAYS;
    if (function->inline_hint == INLINE_NEVER || function->inverse_count > 0) return INLINING_NEVER;
    if (function->derivative_count > 0) {
        /* A body that only passes on noDerivative inputs says nothing about the derivative: the annotation does. */
        Survey survey = {.expr = is_differentiated_input, .context = (void *)function};
        return function->inline_hint == INLINE_LATE && survey_function(&survey, function) ? INLINING_ALWAYS
                                                                                          : INLINING_NEVER;
    }
    if (function->inline_hint != INLINE_UNSPECIFIED) return INLINING_ALWAYS;
    int32_t size = 0;
    return survey_function(&(Survey){is_loop_or_call, exceeds_size, &size, NULL}, function) ? INLINING_IF_HUGE
                                                                                            : INLINING_UNLESS_LARGE;
}

static bool should_inline(Lowering *lowering, const Expr *call, int32_t leaf_count) {
    const Function *function = call->as.call.function;
    Lowerer *lowerer = lowering->lowerer;
    for (const Frame *frame = lowering->context.frame; frame; frame = frame->caller)
        if (frame->function == function) return false;
    Inlining *inlining = map_get(&lowerer->inlining, function);
    if (!inlining) {
        inlining = NEW(lowerer->arena, Inlining);
        *inlining = choose_inlining(function);
        map_put(lowerer->arena, &lowerer->inlining, function, inlining);
    }
    if ((int64_t)leaf_count * type_leaf_count(call->type) > MOST_PAIRS) return *inlining != INLINING_NEVER;
    return *inlining == INLINING_ALWAYS || (*inlining == INLINING_UNLESS_LARGE && leaf_count <= SMALL_ARGUMENTS);
}

/* The declared type with its sizes computed. A size ':' is taken from `value`, or else is zero. NULL if stuck. */
static const Type *declared_type(Lowering *lowering, const Local *local, const Type *value) {
    const Type *type = local->type;
    if (type_element_count(type) != SIZE_UNKNOWN) return type;
    Dimension *dimensions = COPY_ARRAY(lowering->arena, type->dimensions, type->rank);
    FOR_EACH (i, type->rank) {
        if (dimensions[i].size != SIZE_UNKNOWN) continue;
        const Expr *size = i < local->sizes.count ? local->sizes.items[i] : NULL;
        const Term *term =
            size ? lower_scalar(lowering, size)
                 : number_term(lowering, value && value->rank == type->rank ? value->dimensions[i].size : 0);
        if (term) term = settle(lowering, term);
        if (!term || term->op != OP_NUMBER || !(term->number >= 0 && term->number <= (double)lowering->steps_left))
            return NULL;
        dimensions[i].size = (int32_t)term->number;
    }
    return type_with_dimensions(lowering->arena, type, type->rank, dimensions);
}

static bool has_declared_size(Lowering *lowering, const Local *local, const Type *value) {
    const Type *type = declared_type(lowering, local, value);
    if (!type || type->rank != value->rank) return false;
    FOR_EACH (i, type->rank)
        if (type->dimensions[i].size != value->dimensions[i].size) return false;
    return true;
}

static bool initialize_local(Lowering *lowering, const Local *local) {
    if (local->binding) {
        Terms value = lower_expr(lowering, local->binding);
        if (!value.type || !has_declared_size(lowering, local, value.type)) return false;
        bind_local(lowering, local, value);
        return true;
    }
    const Type *type = declared_type(lowering, local, NULL);
    int32_t count = type ? type_leaf_count(type) : SIZE_UNKNOWN;
    if (count == SIZE_UNKNOWN) return false;
    const Term **zeros = new_leaves(lowering, count);
    FOR_EACH (i, count) zeros[i] = number_term(lowering, 0);
    bind_local(lowering, local, (Terms){type, zeros});
    return true;
}

static Terms read_outputs(Lowering *lowering, const Expr *call) {
    LocalList outputs = call->as.call.function->outputs;
    bool is_tuple = call->type->kind == TYPE_TUPLE;
    int32_t count = is_tuple ? call->type->as.record->count : 1, leaf_count;
    Terms *values = NEW_ARRAY(lowering->arena, Terms, count);
    FOR_EACH (i, count) {
        const Storage *storage = map_get(&lowering->locals, outputs.items[i]);
        values[i] = (Terms){storage->type, storage->cells};
    }
    const Term **leaves = join_leaves(lowering, values, count, &leaf_count);
    if (leaf_count == type_leaf_count(call->type)) return (Terms){call->type, leaves};
    return !is_tuple && type_leaf_count(call->type) == SIZE_UNKNOWN ? (Terms){values[0].type, leaves} : NO_TERMS;
}

static Terms run_body(Lowering *lowering, const Expr *call, const Terms *arguments) {
    const Function *function = call->as.call.function;
    FOR_EACH (i, function->inputs.count) bind_local(lowering, function->inputs.items[i], arguments[i]);
    FOR_EACH (i, function->inputs.count)
        if (!has_declared_size(lowering, function->inputs.items[i], arguments[i].type)) return NO_TERMS;
    FOR_EACH (i, function->variables.count)
        if (!initialize_local(lowering, function->variables.items[i])) return NO_TERMS;
    return execute(lowering, function->body) ? read_outputs(lowering, call) : NO_TERMS;
}

/* No terms if the body needs compiled code, which then also reports what is wrong with it. */
static Terms inline_call(Lowering *lowering, const Expr *call, const Terms *arguments, int32_t leaf_count) {
    const Function *function = call->as.call.function;
    Context outer = lowering->context;
    const Term **has_broken = lowering->has_broken, *has_returned = number_term(lowering, 0);
    int32_t undo_count = lowering->undo.count, action_count = lowering->actions.count;
    int64_t steps_left = lowering->steps_left;
    if (!outer.frame) lowering->steps_left = INLINING_STEPS + (int64_t)STEPS_PER_LEAF * leaf_count;
    Frame frame = {function, outer.guard, &has_returned, outer.frame};
    lowering->context.frame = &frame;
    lowering->context.has_events = outer.has_events && function->generates_events;
    lowering->has_broken = NULL;
    Terms value = --lowering->steps_left < 0 ? NO_TERMS : run_body(lowering, call, arguments);
    lowering->context = outer;
    lowering->has_broken = has_broken;
    lowering->undo.count = undo_count;
    if (!outer.frame) lowering->steps_left = steps_left;
    if (!value.type) lowering->actions.count = action_count;
    return value;
}

typedef struct {
    Terms *values;
    TermVector leaves;
} Arguments;

/* A function as an argument stands for a tuple of its bound arguments. */
static bool add_leaves(Lowering *lowering, const Expr *argument, Terms *value, TermVector *leaves) {
    if (argument->kind == EXPR_FUNCTION) {
        ExprList bound = argument->as.call.arguments;
        Field *fields = NEW_ARRAY(lowering->arena, Field, bound.count);
        int32_t count = 0;
        FOR_EACH (i, bound.count) {
            if (!bound.items[i]) continue;
            if (!add_leaves(lowering, bound.items[i], value, leaves)) return false;
            fields[count++].type = value->type;
        }
        *value = (Terms){tuple_type(lowering->arena, count, fields), NULL};
        return true;
    }
    *value = lower_expr(lowering, argument);
    if (!value->type) return false;
    int32_t count = type_leaf_count(value->type);
    FOR_EACH (i, count) PUSH(lowering->arena, *leaves, value->leaves[i]);
    return true;
}

static bool lower_arguments(Lowering *lowering, const Expr *call, Arguments *arguments) {
    ExprList list = call->as.call.arguments;
    arguments->values = NEW_ARRAY(lowering->arena, Terms, list.count);
    lowering->call_count++;
    FOR_EACH (i, list.count)
        if (!add_leaves(lowering, list.items[i], &arguments->values[i], &arguments->leaves)) return false;
    return true;
}

/* A routine outlives the lowering of one tree, and so must the types that it keeps. */
static const Type *lasting_type(Arena *arena, const Type *type) {
    Type *copy = COPY_ARRAY(arena, type, 1);
    copy->dimensions = COPY_ARRAY(arena, type->dimensions, type->rank);
    if (!type_has_fields(type)) return copy;
    Record *record = COPY_ARRAY(arena, type->as.record, 1);
    Field *fields = COPY_ARRAY(arena, record->fields, record->count);
    FOR_EACH (i, record->count) fields[i].type = lasting_type(arena, fields[i].type);
    record->fields = fields;
    copy->as.record = record;
    return copy;
}

static void note_if_late(Lowerer *lowerer, LateCall late) {
    const Function *function = late.call->as.call.function;
    if (function->inline_hint != INLINE_LATE || !has_plain_body(function) || map_get(&lowerer->is_late, late.routine))
        return;
    map_put(lowerer->arena, &lowerer->is_late, late.routine, late.routine);
    PUSH(lowerer->arena, lowerer->late_calls, late);
}

/* NULL if stuck. */
static const Term *routine_call(Lowering *lowering, const Expr *call, Arguments *arguments) {
    if (type_leaf_count(call->type) == SIZE_UNKNOWN) {
        get_stuck(lowering, call->span,
                  "a call whose result has a size that is decided during the run, in this place,");
        return NULL;
    }
    Arena *arena = lowering->lowerer->compilation->arena;
    ExprList list = call->as.call.arguments;
    const Type **types = NEW_ARRAY(arena, const Type *, list.count);
    FOR_EACH (i, list.count) {
        bool is_sized = list.items[i]->kind != EXPR_FUNCTION && type_leaf_count(list.items[i]->type) != SIZE_UNKNOWN;
        types[i] = is_sized ? list.items[i]->type : lasting_type(arena, arguments->values[i].type);
    }
    const Routine *routine = routine_for_call(lowering->symbolic->routines, call, types, call->type);
    note_if_late(lowering->lowerer, (LateCall){routine, call, types});
    if ((int64_t)routine->input_count * routine->output_count > MOST_PAIRS)
        FOR_EACH (i, arguments->leaves.count)
            arguments->leaves.items[i] = as_variable(lowering, arguments->leaves.items[i], call->span);
    if (routine->is_impure)
        PUSH(lowering->arena, arguments->leaves, place_add(lowering, (Place){.kind = PLACE_TICKET}));
    return term_call(lowering->symbolic, routine, arguments->leaves.items);
}

const Type *tuple_type(Arena *arena, int32_t count, const Field *fields) {
    Record record = {"", count, fields};
    Type type = {.kind = TYPE_TUPLE, .as.record = COPY_ARRAY(arena, &record, 1)};
    return COPY_ARRAY(arena, &type, 1);
}

Terms tuple_item(Terms tuple, int32_t position) {
    if (tuple.type->kind != TYPE_TUPLE) return tuple;
    const Record *outputs = tuple.type->as.record;
    return (Terms){outputs->fields[position].type, tuple.leaves + type_field_offset(outputs, position)};
}

Terms lower_call_at_once(Lowering *lowering, const Expr *call) {
    Arguments arguments = {0};
    if (!lower_arguments(lowering, call, &arguments)) return NO_TERMS;
    if (should_inline(lowering, call, arguments.leaves.count)) {
        Terms value = inline_call(lowering, call, arguments.values, arguments.leaves.count);
        if (value.type || lowering->has_failed) return value;
    }
    const Term *term = routine_call(lowering, call, &arguments);
    if (!term) return NO_TERMS;
    int32_t count = type_leaf_count(call->type);
    const Term **results = held_results(lowering, term, call->span);
    if (results) return (Terms){call->type, results};
    results = new_leaves(lowering, count);
    FOR_EACH (i, count) results[i] = term_make(lowering->symbolic, OP_RESULT, i, 1, &term);
    return (Terms){call->type, results};
}

Terms lower_call(Lowering *lowering, const Expr *call) {
    return (takes_turn(lowering, call) ? lower_in_turn : lower_call_at_once)(lowering, call);
}

static void lower_late_body(Lowerer *lowerer, LateCall late) {
    Lowering lowering = {.lowerer = lowerer,
                         .symbolic = lowerer->symbolic,
                         .arena = arena_scratch(lowerer->arena),
                         .use = &(Use){0},
                         .context.guard = term_number(lowerer->symbolic, 1)};
    lowerer->stamp++;
    int32_t count = late.call->as.call.arguments.count, input_count = late.routine->input_count;
    const Term **inputs = new_leaves(&lowering, input_count);
    FOR_EACH (i, input_count) inputs[i] = place_add(&lowering, (Place){.variability = VARIABILITY_CONTINUOUS});
    Terms *arguments = NEW_ARRAY(lowering.arena, Terms, count);
    FOR_EACH (i, count) {
        arguments[i] = (Terms){late.argument_types[i], inputs};
        inputs += type_leaf_count(late.argument_types[i]);
    }
    Terms body = inline_call(&lowering, late.call, arguments, input_count);
    if (body.type && lowering.places.count == input_count)
        symbolic_set_body(lowerer->symbolic, late.routine, body.leaves);
    arena_release(lowering.arena);
}

void lower_late_bodies(Lowerer *lowerer) {
    FOR_EACH (i, lowerer->late_calls.count) lower_late_body(lowerer, lowerer->late_calls.items[i]);
}

/* ---- Calls that stand alone. ---- */

static bool lower_assert(Lowering *lowering, const Expr *call) {
    Context outer = lowering->context;
    lowering->context.has_events = false;
    ExprList arguments = call->as.builtin.arguments;
    const Term *condition = lower_scalar(lowering, arguments.items[0]);
    bool always_holds = condition && term_is_number(condition, 1);
    Terms *rest = condition && !always_holds ? lower_list(lowering, (ExprList){2, arguments.items + 1}) : NULL;
    lowering->context = outer;
    if (!rest) return always_holds;
    if (outer.frame && (!outer.frame->function->generates_events || !lowering->use->form)) return false;
    condition = term_binary(lowering->symbolic, OP_OR, term_unary(lowering->symbolic, OP_NOT, outer.guard), condition);
    add_action(lowering, OP_ASSERT, 3, (const Term *[]){condition, rest[0].leaves[0], rest[1].leaves[0]}, call->span);
    return true;
}

static bool lower_reinit(Lowering *lowering, const Expr *call) {
    Terms states = lower_as(lowering, call->as.builtin.arguments.items[0], READ_VARIABLE);
    Terms values = lower_expr(lowering, call->as.builtin.arguments.items[1]);
    if (!states.type || !values.type) return false;
    FOR_EACH (i, type_leaf_count(states.type)) {
        const Term *state = states.leaves[i], *value = values.leaves[values.type->rank ? i : 0];
        const Place *place = place_of(lowering, state);
        if (!place || place->kind != PLACE_OPERAND || place->variability != VARIABILITY_CONTINUOUS) {
            fail_at(lowering, call->span, "reinit-of-non-state", "reinit needs a state, which %s is not",
                    place_name(lowering, state));
            return false;
        }
        add_action(lowering, OP_REINIT, 3, (const Term *[]){lowering->context.guard, state, value}, call->span);
    }
    return true;
}

bool lower_action(Lowering *lowering, const Expr *call) {
    const Term *active = lowering->context.guard;
    if (call->kind == EXPR_BUILTIN && call->as.builtin.which == BUILTIN_ASSERT) return lower_assert(lowering, call);
    if (lowering->context.frame) return false;
    if (call->kind == EXPR_CALL && !takes_turn(lowering, call)) {
        Arguments arguments = {0};
        const Term *term =
            lower_arguments(lowering, call, &arguments) ? routine_call(lowering, call, &arguments) : NULL;
        if (term) add_action(lowering, OP_PERFORM, 2, (const Term *[]){active, term}, call->span);
        return term != NULL;
    }
    if (call->kind == EXPR_BUILTIN && call->as.builtin.which == BUILTIN_REINIT) return lower_reinit(lowering, call);
    if (call->kind != EXPR_BUILTIN || call->as.builtin.which != BUILTIN_TERMINATE)
        return lower_expr(lowering, call).type != NULL;
    const Term *message = lower_scalar(lowering, call->as.builtin.arguments.items[0]);
    if (message) add_action(lowering, OP_TERMINATE, 2, (const Term *[]){active, message}, call->span);
    return message != NULL;
}
