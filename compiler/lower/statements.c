/* Executing statements on terms, for algorithm sections (MLS 11.1) and inlined functions.
 * Each variable has a *cell* with its current value. Both branches of an if are run and undone, and the cells that
 * either has written become if-expressions. A statement that cannot be run so is left to compiled code (outline.c). */
#include "compiler/lower/lowering.h"

enum {
    /* Unrolling pays while a loop does little more than visit its variables. */
    FREE_STEPS = 2000,
    STEPS_PER_OPERAND = 8,
    LONG_LOOP = 100,     /* iterations */
    MOST_STEPS = 4000000 /* for a loop that generates events, which compiled code cannot */
};

void write_cell(Lowering *lowering, const Term **cell, const Term *value) {
    if (*cell == value) return;
    PUSH(lowering->arena, lowering->undo, ((Write){cell, *cell}));
    *cell = value;
}

static void undo_to(Lowering *lowering, int32_t count) {
    for (; lowering->undo.count > count; lowering->undo.count--)
        *LAST(lowering->undo).cell = LAST(lowering->undo).value;
}

/* ---- Assignments. ---- */

/* `address` is the number of a cell, or a choice among such numbers. */
static bool store(Lowering *lowering, const Term *address, const Term *value, const Term *condition, Span span) {
    Symbolic *symbolic = lowering->symbolic;
    if (address->op == OP_NUMBER) {
        const Term **cell = lowering->addresses.items[(int32_t)address->number];
        if (*cell) write_cell(lowering, cell, kept_small(lowering, term_if(symbolic, condition, value, *cell), span));
        return true;
    }
    if (lowering->context.frame) return false;
    const Term *subscript = address->arguments[0];
    const Term *is_inside =
        term_binary(symbolic, OP_AND, term_binary(symbolic, OP_LESS, number_term(lowering, 0), subscript),
                    term_binary(symbolic, OP_LESS, subscript, number_term(lowering, address->count)));
    const Term *is_skipped =
        term_unary(symbolic, OP_NOT, term_binary(symbolic, OP_AND, lowering->context.guard, condition));
    const char *message = arena_printf(lowering->arena, "the subscript is outside 1 to %d", address->count - 1);
    add_action(lowering, OP_ASSERT, 3,
               (const Term *[]){term_binary(symbolic, OP_OR, is_skipped, is_inside), term_string(symbolic, message),
                                number_term(lowering, 1)},
               span);
    for (int32_t i = 1; i < address->count; i++) {
        const Term *position =
            place_add(lowering, (Place){.kind = PLACE_NUMBER, .source = i, .variability = VARIABILITY_PARAMETER});
        const Term *is_chosen = term_binary(symbolic, OP_EQUAL, subscript, position);
        store(lowering, address->arguments[i], value, term_binary(symbolic, OP_AND, condition, is_chosen), span);
    }
    return true;
}

/* MLS 12.4.5: a local with a size ':' takes that of what is assigned. */
static bool resize(Lowering *lowering, const Expr *left, Terms value) {
    const Frame *frame = lowering->context.frame;
    if (left->kind != EXPR_LOCAL || !frame || frame->guard != lowering->context.guard) return false;
    FOR_EACH (i, left->as.local->sizes.count)
        if (left->as.local->sizes.items[i]) return false;
    bind_local(lowering, left->as.local, value);
    return true;
}

static bool assign(Lowering *lowering, const Expr *left, Terms value, int32_t calls_before, Span span) {
    int32_t first_address = lowering->addresses.count, count = type_leaf_count(value.type);
    Terms addresses = lower_as(lowering, left, READ_ADDRESS);
    if (!addresses.type) return false;
    if (count != type_leaf_count(addresses.type))
        return resize(lowering, left, value) ||
               get_stuck(lowering, span, "an assignment whose sides differ in size").type;
    const TypeKind *kinds = type_leaf_kinds(lowering->arena, addresses.type);
    FOR_EACH (i, count) {
        bool is_checked = !lowering->context.frame && calls_before >= 0 && kinds[i] != TYPE_REAL;
        const Term *leaf = value.leaves[i];
        if (is_checked && !make_discrete(lowering, &leaf, kinds[i], calls_before, span)) return false;
        /* A value that grows from one iteration to the next, such as a running sum, would give each its own shape. */
        if (lowering->context.is_in_long_loop && !lowering->context.frame &&
            facts_of(lowering, leaf)->variability == VARIABILITY_CONTINUOUS)
            leaf = as_variable(lowering, leaf, span);
        if (addresses.leaves[i]->op != OP_NUMBER) leaf = kept_small(lowering, leaf, span);
        if (!store(lowering, addresses.leaves[i], leaf, number_term(lowering, 1), span)) return false;
    }
    lowering->addresses.count = first_address;
    return true;
}

static bool execute_assignment(Lowering *lowering, const Statement *assignment, bool is_outlined) {
    const Expr *left = assignment->as.sides.left;
    /* What an algorithm has computed so far may come from a call, even if this statement has none. */
    int32_t calls_before = is_outlined ? -1 : 0;
    Terms value = lower_expr(lowering, assignment->as.sides.right);
    if (!value.type) return false;
    if (left->kind != EXPR_TUPLE) return assign(lowering, left, value, calls_before, assignment->span);
    FOR_EACH (i, left->as.items.count) {
        const Expr *item = left->as.items.items[i];
        if (item && !assign(lowering, item, tuple_item(value, i), calls_before, assignment->span)) return false;
    }
    return true;
}

/* ---- Branches. ---- */

typedef struct {
    const Term **cell;
    const Term *then, *otherwise;
} Change;

/* Begin, run the branch for `condition`, turn, run the other one, end. */
typedef struct {
    const Term *condition;
    Context outer;
    int32_t undo_count;
    VECTOR(Change) changes;
} Fork;

static Fork fork_begin(Lowering *lowering, const Term *condition) {
    Fork fork = {condition, lowering->context, lowering->undo.count, {0}};
    assume(lowering, condition);
    return fork;
}

static void fork_turn(Lowering *lowering, Fork *fork) {
    for (int32_t i = fork->undo_count; i < lowering->undo.count; i++) {
        const Term **cell = lowering->undo.items[i].cell;
        PUSH(lowering->arena, fork->changes, ((Change){cell, *cell, NULL}));
    }
    undo_to(lowering, fork->undo_count);
    lowering->context = fork->outer;
    assume(lowering, term_unary(lowering->symbolic, OP_NOT, fork->condition));
}

static void fork_end(Lowering *lowering, Fork *fork, bool is_when, Span span) {
    int32_t then_count = fork->changes.count;
    for (int32_t i = fork->undo_count; i < lowering->undo.count; i++)
        PUSH(lowering->arena, fork->changes, ((Change){lowering->undo.items[i].cell, NULL, NULL}));
    Change *changes = fork->changes.items;
    FOR_EACH (i, fork->changes.count) changes[i].otherwise = *changes[i].cell;
    undo_to(lowering, fork->undo_count);
    FOR_EACH (i, then_count) write_cell(lowering, changes[i].cell, changes[i].then);
    FOR_EACH (i, fork->changes.count) changes[i].then = *changes[i].cell;
    undo_to(lowering, fork->undo_count);
    lowering->context = fork->outer;
    FOR_EACH (i, fork->changes.count) {
        const Term *merged = term_if(lowering->symbolic, fork->condition, changes[i].then, changes[i].otherwise);
        /* The body of a when reads continuous values, but only at events. */
        if (is_when && merged->op == OP_IF &&
            facts_of(lowering, changes[i].otherwise)->variability < VARIABILITY_CONTINUOUS)
            facts_of(lowering, merged)->variability = VARIABILITY_DISCRETE;
        write_cell(lowering, changes[i].cell, kept_small(lowering, merged, span));
    }
}

static bool execute_if_from(Lowering *lowering, const Statement *statement, int32_t first) {
    if (first == statement->as.branches.count) return true;
    const Branch *branch = &statement->as.branches.items[first];
    const Term *condition = branch->condition ? lower_scalar(lowering, branch->condition) : number_term(lowering, 1);
    if (!condition) return false;
    if (term_is_number(condition, 1)) return execute(lowering, branch->body);
    if (term_is_number(condition, 0)) return execute_if_from(lowering, statement, first + 1);
    Fork fork = fork_begin(lowering, condition);
    bool is_done = execute(lowering, branch->body);
    fork_turn(lowering, &fork);
    is_done = is_done && execute_if_from(lowering, statement, first + 1);
    fork_end(lowering, &fork, false, statement->span);
    return is_done;
}

static bool execute_outlined(Lowering *lowering, const void *key, StatementList statements) {
    const Statement *call = map_get(&lowering->outlined, key);
    if (!call) call = outline(lowering, statements);
    if (!call) return false;
    map_put(lowering->arena, &lowering->outlined, key, call);
    return call->kind == STATEMENT_CALL ? lower_action(lowering, call->as.call)
                                        : execute_assignment(lowering, call, true);
}

/* Statements that run once, at an event or at the start. Terms have no order, so side effects need compiled code. */
static bool execute_in_order(Lowering *lowering, const StatementList *statements) {
    if (has_ordered_effects(*statements) && can_outline(*statements))
        return execute_outlined(lowering, statements, *statements);
    return execute(lowering, *statements);
}

static bool execute_when_from(Lowering *lowering, const Statement *statement, const Term **triggers, int32_t first) {
    if (first == statement->as.branches.count) return true;
    Fork fork = fork_begin(lowering, triggers[first]);
    lowering->context = fork.outer;
    enter_when(lowering, triggers[first]);
    bool is_done = execute_in_order(lowering, &statement->as.branches.items[first].body);
    fork_turn(lowering, &fork);
    is_done = is_done && execute_when_from(lowering, statement, triggers, first + 1);
    fork_end(lowering, &fork, true, statement->span);
    return is_done;
}

/* ---- Loops and sequences. ---- */

/* Whether a break or a return has been executed. */
static const Term *has_left(Lowering *lowering) {
    const Term *broken = lowering->has_broken ? *lowering->has_broken : number_term(lowering, 0);
    const Frame *frame = lowering->context.frame;
    return frame ? term_binary(lowering->symbolic, OP_OR, broken, *frame->has_returned) : broken;
}

static bool execute_for(Lowering *lowering, const Statement *loop) {
    Sequence range = lower_sequence(lowering, loop->as.loop.control);
    if (!range.item) return false;
    if (range.count > lowering->steps_left) lowering->steps_left = -1;
    const Term **outer = lowering->has_broken;
    lowering->has_broken = new_leaves(lowering, 1);
    *lowering->has_broken = number_term(lowering, 0);
    bool is_done = true, was_in_long_loop = lowering->context.is_in_long_loop;
    lowering->context.is_in_long_loop |= range.count >= LONG_LOOP;
    for (int32_t i = 0; i < range.count && is_done && !term_is_number(has_left(lowering), 1); i++) {
        bind_local(lowering, loop->as.loop.iterator, sequence_item(lowering, &range, i));
        is_done = --lowering->steps_left >= 0
                      ? execute(lowering, loop->as.loop.body)
                      : get_stuck(lowering, loop->span, "so long a loop with events").type != NULL;
    }
    unbind_local(lowering, loop->as.loop.iterator);
    lowering->has_broken = outer;
    lowering->context.is_in_long_loop = was_in_long_loop;
    return is_done;
}

static bool execute_on_terms(Lowering *lowering, const Statement *statement) {
    switch (statement->kind) {
    case STATEMENT_EQUATION:
    case STATEMENT_ASSIGNMENT: return execute_assignment(lowering, statement, false);
    case STATEMENT_CALL: return lower_action(lowering, statement->as.call);
    case STATEMENT_IF: return execute_if_from(lowering, statement, 0);
    case STATEMENT_WHEN: {
        const Term **triggers = lower_triggers(lowering, statement);
        return triggers && execute_when_from(lowering, statement, triggers, 0);
    }
    case STATEMENT_FOR: return execute_for(lowering, statement);
    case STATEMENT_WHILE: break;
    case STATEMENT_BREAK:
    case STATEMENT_RETURN: {
        const Frame *frame = lowering->context.frame;
        const Term **cell = statement->kind == STATEMENT_BREAK ? lowering->has_broken
                            : frame                            ? frame->has_returned
                                                               : NULL;
        if (!cell) break;
        write_cell(lowering, cell, number_term(lowering, 1));
        return true;
    }
    }
    return get_stuck(lowering, statement->span, "this statement around a when").type != NULL;
}

static bool execute_statement(Lowering *lowering, const Statement *statement) {
    if (lowering->context.frame) return execute_on_terms(lowering, statement);
    StatementList alone = {1, &statement};
    if (map_get(&lowering->outlined, statement)) return execute_outlined(lowering, statement, alone);
    bool is_outermost = !lowering->has_broken;
    if (is_outermost && statement->kind == STATEMENT_FOR)
        lowering->steps_left = !can_outline(alone) || (lowering->context.has_events && may_generate_events(alone))
                                   ? MOST_STEPS
                                   : FREE_STEPS + (int64_t)STEPS_PER_OPERAND * lowering->use->row_size;
    bool may_lose_events = lowering->steps_left == MOST_STEPS;
    int32_t undo_count = lowering->undo.count, action_count = lowering->actions.count;
    if (execute_on_terms(lowering, statement)) return true;
    bool is_too_long = lowering->steps_left < 0;
    if (lowering->has_failed || !can_outline(alone) || (is_too_long && (!is_outermost || may_lose_events)))
        return false;
    undo_to(lowering, undo_count);
    lowering->actions.count = action_count;
    if (is_too_long) lowering->steps_left = 0;
    return execute_outlined(lowering, statement, alone);
}

/* Runs the statements where no break or return has been executed. */
static bool execute_unless_left(Lowering *lowering, StatementList statements, const Term *is_left) {
    Fork fork = fork_begin(lowering, term_unary(lowering->symbolic, OP_NOT, is_left));
    if (lowering->has_broken) write_cell(lowering, lowering->has_broken, number_term(lowering, 0));
    if (lowering->context.frame) write_cell(lowering, lowering->context.frame->has_returned, number_term(lowering, 0));
    bool is_done = execute(lowering, statements);
    fork_turn(lowering, &fork);
    fork_end(lowering, &fork, false, statements.items[0]->span);
    return is_done;
}

bool execute(Lowering *lowering, StatementList statements) {
    FOR_EACH (i, statements.count) {
        const Term *is_left = has_left(lowering);
        if (term_is_number(is_left, 1)) return true;
        if (!term_is_number(is_left, 0))
            return execute_unless_left(lowering, (StatementList){statements.count - i, statements.items + i}, is_left);
        if (!execute_statement(lowering, statements.items[i])) return false;
    }
    return true;
}

/* ---- Algorithm sections. ---- */

/* MLS 11.1.2. */
static const Term *entry_value(Lowering *lowering, const Term *variable) {
    const Place *place = place_of(lowering, variable);
    if (place->variability == VARIABILITY_DISCRETE && !lowering->is_initial) return pre_term(lowering, variable);
    return place_add(lowering, (Place){.kind = PLACE_START,
                                       .source = variable->index,
                                       .variability = VARIABILITY_PARAMETER,
                                       .is_real = place->is_real});
}

static bool execute_in_turns(Lowering *lowering, StatementList statements) {
    turns_begin(lowering, statements);
    if (!execute(lowering, statements)) return false;
    turns_end(lowering, statements.items[0]->span);
    return true;
}

/* The calls that may change an external object keep their order in compiled code if they can; the rest stays terms. */
static bool execute_section(Lowering *lowering, StatementList statements) {
    StatementList calls = find_object_calls(statements);
    if (has_impure_sequence(statements) || !can_outline(calls) ||
        (lowering->context.has_events && may_generate_events(calls)))
        return execute_in_turns(lowering, statements);
    if (calls.count == 0) return execute(lowering, statements);
    int32_t before = (int32_t)(calls.items - statements.items), after = statements.count - before - calls.count;
    return execute(lowering, (StatementList){before, statements.items}) &&
           execute_outlined(lowering, calls.items, calls) &&
           execute(lowering, (StatementList){after, calls.items + calls.count});
}

bool lower_algorithm(Lowering *lowering, StatementList statements, LineVector *lines) {
    ExprVector targets = {0};
    find_targets(lowering->arena, statements, false, &targets);
    lowering->cells = new_leaves(lowering, lowering->use->row_size);
    IntVector outputs = {0};
    FOR_EACH (i, targets.count) {
        int32_t count = type_leaf_count(targets.items[i]->type);
        FOR_EACH (leaf, count) {
            int32_t position = first_position(lowering, targets.items[i]->as.slot + leaf);
            const Term *variable = operand_term(lowering, position);
            if (lowering->cells[position] || facts_of(lowering, variable)->variability == VARIABILITY_CONSTANT)
                continue;
            lowering->cells[position] = entry_value(lowering, variable);
            PUSH(lowering->arena, outputs, position);
            PUSH(lowering->arena, *lines,
                 ((Line){variable, targets.items[i]->span, EQUATION_DEFINITION, lowering->is_initial}));
        }
    }
    if (!(lowering->is_initial ? execute_in_order(lowering, &statements) : execute_section(lowering, statements)))
        return false;
    FOR_EACH (i, outputs.count)
        lines->items[i].term =
            term_binary(lowering->symbolic, OP_EQUATION, lines->items[i].term, lowering->cells[outputs.items[i]]);
    return true;
}
