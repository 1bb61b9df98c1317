/* Outlining: statements of an algorithm section become the body of a new function.
 * What they assign becomes its outputs, which start from inputs. What else they read from the model, operators of time
 * included, becomes further inputs, so that the caller evaluates it. */
#include "compiler/lower/lowering.h"

typedef VECTOR(const Local *) LocalVector;

/* Which leaf of which output holds an operand. */
typedef struct {
    int32_t output; /* from 1; 0 for none */
    int32_t leaf;
} Home;

typedef struct {
    Lowering *lowering;
    Arena *arena; /* the compilation's, since the function is emitted later */
    LocalVector inputs, outputs;
    ExprVector arguments, targets;
    Home *homes; /* by position */
    bool is_impure, may_change_object, is_stuck;
} Outliner;

/* ---- What may be outlined. ---- */

static bool breaks_out(StatementList statements) {
    FOR_EACH (i, statements.count) {
        const Statement *statement = statements.items[i];
        if (statement->kind == STATEMENT_BREAK) return true;
        if (statement->kind != STATEMENT_IF) continue;
        FOR_EACH (j, statement->as.branches.count)
            if (breaks_out(statement->as.branches.items[j].body)) return true;
    }
    return false;
}

static bool is_reinit(void *context, const Expr *expr) {
    (void)context;
    return expr->kind == EXPR_BUILTIN && expr->as.builtin.which == BUILTIN_REINIT;
}

bool can_outline(StatementList statements) {
    return !has_statement(statements, STATEMENT_WHEN) && !breaks_out(statements) &&
           !survey_statements(&(Survey){.expr = is_reinit}, statements);
}

static bool is_event_source(void *context, const Expr *expr) {
    (void)context;
    if (expr->kind == EXPR_BINARY && binary_is_relation(expr->as.binary.op))
        return expr->as.binary.left->variability == VARIABILITY_CONTINUOUS ||
               expr->as.binary.right->variability == VARIABILITY_CONTINUOUS;
    return expr->kind == EXPR_BUILTIN && expr->as.builtin.which >= BUILTIN_DIV &&
           expr->as.builtin.which <= BUILTIN_INTEGER &&
           expr->as.builtin.arguments.items[0]->variability == VARIABILITY_CONTINUOUS;
}

static bool spares_events(const Expr *expr) {
    return expr->kind == EXPR_BUILTIN &&
           (expr->as.builtin.which == BUILTIN_NO_EVENT || expr->as.builtin.which == BUILTIN_ASSERT);
}

bool may_generate_events(StatementList statements) {
    return survey_statements(&(Survey){.expr = is_event_source, .skips = spares_events}, statements);
}

/* MLS 11.2.2 and 11.2.3 rule out events in such a loop, though a while is taken to be inside noEvent. */
static void check_events(const Outliner *outliner, StatementList statements, Span span) {
    if (!outliner->lowering->context.has_events || !may_generate_events(statements)) return;
    bool is_harmless = statements.items[0]->kind == STATEMENT_WHILE;
    FOR_EACH (i, outliner->outputs.count)
        is_harmless = is_harmless && outliner->outputs.items[i]->type->kind == TYPE_REAL;
    if (!is_harmless)
        report_pedantic(
            outliner->lowering->lowerer->compilation, span, "events-in-loop",
            "the extent of this statement is decided during the run, so its relations generate no events, and "
            "what it gives an Integer or a Boolean shows only at other events");
}

/* ---- Inputs and outputs. ---- */

static const Expr *mention(Outliner *outliner, const Local *local, Span span) {
    Expr *expr = expr_new(outliner->arena, EXPR_LOCAL, local->type, VARIABILITY_CONTINUOUS, span);
    expr->as.local = local;
    return expr;
}

static Local *new_local(Outliner *outliner, LocalVector *list, const Expr *like, Causality causality) {
    Arena *arena = outliner->arena;
    const Expr **sizes = NEW_ARRAY(arena, const Expr *, like->type->rank);
    FOR_EACH (i, like->type->rank) {
        int32_t size = like->type->dimensions[i].size;
        if (size != SIZE_UNKNOWN) sizes[i] = expr_number(arena, type_scalar(TYPE_INTEGER), size, like->span);
    }
    const char *name = arena_printf(arena, "%s%d", causality == CAUSALITY_INPUT ? "input" : "output", list->count + 1);
    Local *local = NEW(arena, Local);
    *local = (Local){.name = name_of(outliner->lowering->lowerer->compilation, name),
                     .span = like->span,
                     .type = like->type,
                     .sizes = {like->type->rank, sizes},
                     .causality = causality};
    PUSH(arena, *list, local);
    return local;
}

static const Expr *pass_in(Outliner *outliner, const Expr *argument) {
    PUSH(outliner->arena, outliner->arguments, argument);
    return mention(outliner, new_local(outliner, &outliner->inputs, argument, CAUSALITY_INPUT), argument->span);
}

static Home *home_of(const Outliner *outliner, int32_t position) {
    return &outliner->homes[first_position(outliner->lowering, position)];
}

static void add_output(Outliner *outliner, const Expr *slot) {
    int32_t count = type_leaf_count(slot->type);
    bool is_new = false;
    FOR_EACH (i, count) is_new = is_new || !home_of(outliner, slot->as.slot + i)->output;
    if (!is_new) return;
    new_local(outliner, &outliner->outputs, slot, CAUSALITY_OUTPUT)->binding = pass_in(outliner, slot);
    PUSH(outliner->arena, outliner->targets, slot);
    FOR_EACH (i, count) *home_of(outliner, slot->as.slot + i) = (Home){outliner->outputs.count, i};
}

/* The subscripts and fields that lead from `whole` to one of its leaves. */
static const Expr *leaf_of(Outliner *outliner, const Expr *whole, int32_t leaf) {
    Arena *arena = outliner->arena;
    const Type *type = whole->type, *element = type_with_dimensions(arena, type, 0, NULL);
    if (type->rank > 0) {
        int32_t width = type_leaf_count(element), rest = leaf / width;
        const Expr **subscripts = NEW_ARRAY(arena, const Expr *, type->rank);
        for (int32_t i = type->rank - 1; i >= 0; rest /= type->dimensions[i--].size)
            subscripts[i] =
                expr_number(arena, type_scalar(TYPE_INTEGER), rest % type->dimensions[i].size + 1, whole->span);
        Expr *expr = expr_new(arena, EXPR_SUBSCRIPT, element, whole->variability, whole->span);
        expr->as.subscript.array = whole;
        expr->as.subscript.subscripts = (ExprList){type->rank, subscripts};
        return leaf_of(outliner, expr, leaf % width);
    }
    if (!type_has_fields(type)) return whole;
    int32_t field = 0;
    while (leaf >= type_field_offset(type->as.record, field + 1)) field++;
    Expr *expr = expr_new(arena, EXPR_FIELD, type->as.record->fields[field].type, whole->variability, whole->span);
    expr->as.field.record = whole;
    expr->as.field.index = field;
    return leaf_of(outliner, expr, leaf - type_field_offset(type->as.record, field));
}

/* A slot may be an output, an input, or overlap with outputs; then it is put together from its parts. */
static const Expr *rewrite_slot(Outliner *outliner, const Type *type, int32_t first, Span span) {
    int32_t count = type_leaf_count(type), housed = 0, aligned = 0;
    Home home = count > 0 ? *home_of(outliner, first) : (Home){0};
    FOR_EACH (i, count) {
        Home other = *home_of(outliner, first + i);
        housed += other.output != 0;
        aligned += other.output == home.output && other.leaf == i;
    }
    Expr *expr = expr_new(outliner->arena, EXPR_SLOT, type, VARIABILITY_CONTINUOUS, span);
    expr->as.slot = first;
    if (housed == 0) return pass_in(outliner, expr);
    const Local *output = home.output ? outliner->outputs.items[home.output - 1] : NULL;
    if (output && aligned == count && type_leaf_count(output->type) == count && output->type->rank == type->rank &&
        output->type->kind == type->kind)
        return mention(outliner, output, span);
    if (output && type->rank == 0 && !type_has_fields(type))
        return leaf_of(outliner, mention(outliner, output, span), home.leaf);
    int32_t item_count = type->rank > 0 ? type->dimensions[0].size : type->as.record->count;
    const Expr **items = NEW_ARRAY(outliner->arena, const Expr *, item_count);
    FOR_EACH (i, item_count) {
        const Type *item = type->rank > 0 ? type_item(outliner->arena, type) : type->as.record->fields[i].type;
        items[i] = rewrite_slot(outliner, item, first, span);
        first += type_leaf_count(item);
    }
    expr->kind = type->rank > 0 ? EXPR_ARRAY : EXPR_RECORD;
    expr->as.items = (ExprList){item_count, items};
    return expr;
}

/* ---- Rewriting the statements. ---- */

static const Expr *rewrite(Outliner *outliner, const Expr *expr);

static void note_effects(Outliner *outliner, const Function *function) {
    outliner->may_change_object |= function->may_change_object;
    /* An impure call has no derivative, which only the body of a when can do without. */
    outliner->is_impure |=
        function->is_impure || (function->may_change_object && outliner->lowering->context.is_in_when);
}

/* pre(x[i]) becomes (pre(x))[i], because i may be a variable of the new function. */
static const Expr *rewrite_temporal(Outliner *outliner, const Expr *expr) {
    ExprList arguments = expr->as.builtin.arguments;
    if (arguments.count != 1 || arguments.items[0]->kind != EXPR_SUBSCRIPT) return pass_in(outliner, expr);
    const Expr *element = arguments.items[0];
    Expr *whole = expr_with_children(outliner->arena, expr, &element->as.subscript.array);
    const Type *array = element->as.subscript.array->type;
    whole->type = type_with_dimensions(outliner->arena, expr->type, array->rank, array->dimensions);
    Expr *result = COPY_ARRAY(outliner->arena, element, 1);
    result->type = expr->type;
    result->as.subscript.array = whole;
    return rewrite(outliner, result);
}

static const Expr *rewrite(Outliner *outliner, const Expr *expr) {
    if (!expr) return NULL;
    if (expr->kind == EXPR_SLOT) return rewrite_slot(outliner, expr->type, expr->as.slot, expr->span);
    if (expr->kind == EXPR_TIME || variable_type(outliner->lowering, expr)) return pass_in(outliner, expr);
    if (expr->kind == EXPR_CALL) note_effects(outliner, expr->as.call.function);
    if (expr->kind == EXPR_BUILTIN) {
        Builtin which = expr->as.builtin.which;
        if (which == BUILTIN_NO_EVENT || which == BUILTIN_HOMOTOPY || which == BUILTIN_SMOOTH)
            return rewrite(outliner, expr->as.builtin.arguments.items[which == BUILTIN_SMOOTH]);
        if (which >= BUILTIN_DER && which < BUILTIN_ASSERT) return rewrite_temporal(outliner, expr);
    }
    int32_t count = expr_child_count(expr);
    const Expr **children = NEW_ARRAY(outliner->arena, const Expr *, count);
    FOR_EACH (i, count) children[i] = rewrite(outliner, expr_child(expr, i));
    return count > 0 ? expr_with_children(outliner->arena, expr, children) : expr;
}

static StatementList rewrite_statements(Outliner *outliner, StatementList statements) {
    const Statement **items = NEW_ARRAY(outliner->arena, const Statement *, statements.count);
    FOR_EACH (i, statements.count) {
        Statement *copy = COPY_ARRAY(outliner->arena, statements.items[i], 1);
        items[i] = copy;
        if (copy->kind == STATEMENT_ASSIGNMENT) {
            copy->as.sides.left = rewrite(outliner, copy->as.sides.left);
            copy->as.sides.right = rewrite(outliner, copy->as.sides.right);
            if (copy->as.sides.left->kind == EXPR_ARRAY || copy->as.sides.left->kind == EXPR_RECORD)
                outliner->is_stuck = true;
        } else if (copy->kind == STATEMENT_CALL) {
            copy->as.call = rewrite(outliner, copy->as.call);
        } else if (copy->kind == STATEMENT_IF) {
            Branch *branches = COPY_ARRAY(outliner->arena, copy->as.branches.items, copy->as.branches.count);
            FOR_EACH (j, copy->as.branches.count) {
                branches[j].condition = rewrite(outliner, branches[j].condition);
                branches[j].body = rewrite_statements(outliner, branches[j].body);
            }
            copy->as.branches.items = branches;
        } else if (copy->kind == STATEMENT_FOR || copy->kind == STATEMENT_WHILE) {
            copy->as.loop.control = rewrite(outliner, copy->as.loop.control);
            copy->as.loop.body = rewrite_statements(outliner, copy->as.loop.body);
        }
    }
    return (StatementList){statements.count, items};
}

/* Of a new function with this body, and with the inputs and outputs found. */
static const Expr *new_call(const Outliner *outliner, StatementList body, Span span) {
    Arena *arena = outliner->arena;
    LocalList outputs = {outliner->outputs.count, outliner->outputs.items};
    Function *function = NEW(arena, Function);
    *function = (Function){.name = "algorithm",
                           .span = span,
                           .inputs = {outliner->inputs.count, outliner->inputs.items},
                           .outputs = outputs,
                           .variables = outputs,
                           .body = body,
                           .is_impure = outliner->is_impure,
                           .may_change_object = outliner->may_change_object,
                           .inline_hint = INLINE_NEVER};
    Field *fields = NEW_ARRAY(arena, Field, outputs.count);
    FOR_EACH (i, outputs.count) fields[i] = (Field){outputs.items[i]->name, outputs.items[i]->type, NULL};
    Expr *call = expr_new(arena, EXPR_CALL, tuple_type(arena, outputs.count, fields), VARIABILITY_CONTINUOUS, span);
    call->as.call.function = function;
    call->as.call.arguments = (ExprList){outliner->arguments.count, outliner->arguments.items};
    return call;
}

static const Statement *calling_statement(Arena *arena, const Expr *call, ExprVector targets) {
    Statement *statement = NEW(arena, Statement);
    *statement = (Statement){STATEMENT_CALL, call->span, .as.call = call};
    if (targets.count == 0) return statement;
    Expr *tuple = expr_new(arena, EXPR_TUPLE, call->type, VARIABILITY_CONTINUOUS, call->span);
    tuple->as.items = (ExprList){targets.count, targets.items};
    *statement = (Statement){STATEMENT_ASSIGNMENT, call->span,
                             .as.sides = {call->type->kind == TYPE_TUPLE ? tuple : targets.items[0], call}};
    return statement;
}

static Outliner begin(Lowering *lowering) {
    return (Outliner){.lowering = lowering,
                      .arena = lowering->lowerer->compilation->arena,
                      .homes = NEW_ARRAY(lowering->arena, Home, lowering->use->row_size)};
}

const Statement *outline(Lowering *lowering, StatementList statements) {
    Outliner outliner = begin(lowering);
    ExprVector slots = {0};
    find_targets(lowering->arena, statements, false, &slots);
    /* Arrays and records first, so that their scalars are found inside them. */
    FOR_EACH (i, slots.count)
        if (type_leaf_count(slots.items[i]->type) > 1) add_output(&outliner, slots.items[i]);
    FOR_EACH (i, slots.count) add_output(&outliner, slots.items[i]);
    StatementList body = rewrite_statements(&outliner, statements);
    Span span = span_join(statements.items[0]->span, statements.items[statements.count - 1]->span);
    if (outliner.is_stuck) {
        get_stuck(lowering, span, "assigning both a whole variable and an array inside it in a loop of unknown length");
        return NULL;
    }
    check_events(&outliner, statements, span);
    return calling_statement(outliner.arena, new_call(&outliner, body, span), outliner.targets);
}

const Expr *outline_call(Lowering *lowering, const Expr *call, const Local *turn, bool is_impure) {
    Outliner outliner = begin(lowering);
    Arena *arena = outliner.arena;
    outliner.is_impure = is_impure;
    note_effects(&outliner, call->as.call.function);
    const Expr *before = mention(&outliner, turn, call->span);
    pass_in(&outliner, before);
    new_local(&outliner, &outliner.outputs, before, CAUSALITY_OUTPUT);
    ExprList arguments = call->as.call.arguments;
    const Expr **inputs = NEW_ARRAY(arena, const Expr *, arguments.count);
    FOR_EACH (i, arguments.count)
        inputs[i] = (arguments.items[i]->kind == EXPR_FUNCTION ? rewrite : pass_in)(&outliner, arguments.items[i]);
    bool is_tuple = call->type->kind == TYPE_TUPLE;
    FOR_EACH (i, is_tuple ? call->type->as.record->count : 1) {
        Expr like = {.type = is_tuple ? call->type->as.record->fields[i].type : call->type, .span = call->span};
        const Local *output = new_local(&outliner, &outliner.outputs, &like, CAUSALITY_OUTPUT);
        PUSH(arena, outliner.targets, mention(&outliner, output, call->span));
    }
    const Statement *body = calling_statement(arena, expr_with_children(arena, call, inputs), outliner.targets);
    return new_call(&outliner, (StatementList){1, COPY_ARRAY(arena, &body, 1)}, call->span);
}
