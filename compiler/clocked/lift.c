/* Lifting, MLS 16.7.1: each clocked operator becomes a variable, and each argument that is no variable gets an
 * equation. What the operators meant is kept as links between variables, and as sources of clocks. */
#include "compiler/clocked/clocking.h"
#include "compiler/flat/known.h"

static const char *const LINK_NAMES[] = {"",           "previous", "subSample", "superSample", "shiftSample",
                                         "backSample", "noClock",  "sample",    "hold"};

static const Expr *lift(Rewriter *rewriter, const Expr *expr);

static Value known_value(Rewriter *rewriter, const Expr *expr) {
    Clocking *clocking = rewriter->clocking;
    Value value =
        flat_known_value(clocking->compilation, clocking->scratch, clocking->model, expr, rewriter->clause->row.items);
    if (!value.type)
        report_error(clocking->compilation, expr->span, "clock-structure",
                     "this decides the structure of clocks, so it must be known when the model is compiled (MLS 16.3)");
    return value;
}

int64_t lift_known_integer(Rewriter *rewriter, const Expr *expr, int64_t least) {
    Value value = known_value(rewriter, expr);
    if (!value.type) return least;
    double number = value.leaves[0].number;
    if (number >= (double)least && number < (double)INT64_MAX) return (int64_t)number;
    report_error(rewriter->clocking->compilation, expr->span, "clock-structure",
                 "this is %g, but must be at least %d (MLS 16.5.2)", number, (int)least);
    return least;
}

void lift_tie(Clocking *clocking, int32_t variable, int32_t other) {
    PUSH(clocking->scratch, clocking->links,
         (Link){.kind = LINK_SAME, .result = variable, .argument = other, .span = clocking->composer.span});
}

static bool reads_outer_iterator(const Expr *expr, const Local *const *bound, int32_t bound_count, Arena *arena) {
    if (expr->kind == EXPR_LOCAL) {
        FOR_EACH (i, bound_count)
            if (bound[i] == expr->as.local) return false;
        return true;
    }
    if (expr->kind == EXPR_COMPREHENSION) {
        const Local **more = NEW_ARRAY(arena, const Local *, bound_count + 1);
        FOR_EACH (i, bound_count) more[i] = bound[i];
        more[bound_count++] = expr->as.comprehension.iterator;
        bound = more;
    }
    FOR_EACH (i, expr_child_count(expr))
        if (expr_child(expr, i) && reads_outer_iterator(expr_child(expr, i), bound, bound_count, arena)) return true;
    return false;
}

static void name_by_equation(Rewriter *rewriter, const Expr *expr, IntVector *variables) {
    Clocking *clocking = rewriter->clocking;
    Composer composer = {clocking->composer.arena, expr->span};
    int32_t count = type_leaf_count(expr->type), first = variables->count;
    if (count == SIZE_UNKNOWN || expr->type->kind == TYPE_CLOCK ||
        reads_outer_iterator(expr, NULL, 0, clocking->scratch))
        report_unsupported(clocking->compilation, expr->span, "this form of argument for a clocked operator");
    if (count == SIZE_UNKNOWN) return;
    FOR_EACH (i, count) {
        const Type *type = type_with_dimensions(composer.arena, type_of_leaf(expr->type, i), 0, NULL);
        int32_t variable =
            clocked_variable(clocking, "argument", type->kind == TYPE_ENUMERATION ? TYPE_INTEGER : type->kind);
        LAST(clocking->model->declarations)->type = type;
        PUSH(clocking->scratch, *variables, variable);
    }
    Clause clause = {
        .row = rewriter->clause->row, .scope = rewriter->clause->scope, .span = expr->span, .anchor = NONE};
    clause_detach(clocking, &clause);
    const Expr *left = clause_slot(clocking, &clause, expr->type, variables->items + first);
    clause.body = compose_body(composer, compose_equation(composer, left, expr));
    PUSH(clocking->scratch, clocking->clauses, clause);
}

/* Appends one variable for each leaf of an expression that has been lifted. */
static void name_leaves(Rewriter *rewriter, const Expr *expr, IntVector *variables) {
    if (expr->kind == EXPR_ARRAY || expr->kind == EXPR_RECORD) {
        FOR_EACH (i, expr->as.items.count) name_leaves(rewriter, expr->as.items.items[i], variables);
        return;
    }
    int32_t before = variables->count;
    if (expr->kind == EXPR_SLOT) expr_collect_unknowns(rewriter->clocking, rewriter->clause, expr, variables);
    if (variables->count - before == type_leaf_count(expr->type)) return;
    variables->count = before;
    name_by_equation(rewriter, expr, variables);
}

static IntVector lift_leaves(Rewriter *rewriter, const Expr *expr) {
    IntVector variables = {0};
    name_leaves(rewriter, lift(rewriter, expr), &variables);
    return variables;
}

int32_t lift_variable(Rewriter *rewriter, const Expr *expr) {
    IntVector variables = lift_leaves(rewriter, expr);
    return variables.count ? variables.items[0] : clocked_variable(rewriter->clocking, "clock", TYPE_CLOCK);
}

static const Expr *lift_conversion(Rewriter *rewriter, Link link, const Expr *argument, int32_t clock) {
    Clocking *clocking = rewriter->clocking;
    if (argument->kind == EXPR_SUBSCRIPT && reads_outer_iterator(argument, NULL, 0, clocking->scratch)) {
        Expr *element = arena_copy(clocking->composer.arena, argument, sizeof *argument);
        element->as.subscript.array = lift_conversion(rewriter, link, argument->as.subscript.array, clock);
        return rewrite_children(rewriter, element);
    }
    IntVector variables = lift_leaves(rewriter, argument);
    if (variables.count != type_leaf_count(argument->type)) return argument;
    FOR_EACH (i, variables.count) {
        link.argument = variables.items[i];
        link.result = variables.items[i] = clocked_variable_like(clocking, LINK_NAMES[link.kind], link.argument);
        PUSH(clocking->scratch, clocking->links, link);
        if (clock != NONE) lift_tie(clocking, link.result, clock);
    }
    return clause_slot(clocking, rewriter->clause, argument->type, variables.items);
}

static const Expr *lift_operator(Rewriter *rewriter, const Expr *call, LinkKind kind) {
    ExprList arguments = call->as.builtin.arguments;
    Link link = {.kind = kind, .resolution = 1, .scope = rewriter->clause->scope, .span = call->span};
    if (kind == LINK_PREVIOUS || kind == LINK_HOLD) {
        IntVector unknowns = {0};
        const Expr *argument = lift(rewriter, arguments.items[0]);
        expr_collect_unknowns(rewriter->clocking, rewriter->clause, argument, &unknowns);
        return unknowns.count == 0 ? argument : lift_conversion(rewriter, link, argument, NONE);
    }
    int32_t clock = kind == LINK_SAMPLE && arguments.count > 1 ? lift_variable(rewriter, arguments.items[1]) : NONE;
    if (kind != LINK_SAMPLE && arguments.count > 1) link.count = lift_known_integer(rewriter, arguments.items[1], 0);
    if (arguments.count > 2) link.resolution = lift_known_integer(rewriter, arguments.items[2], 1);
    return lift_conversion(rewriter, link, arguments.items[0], clock);
}

static const Expr *lift_query(Rewriter *rewriter, const Expr *call, LinkKind kind) {
    Clocking *clocking = rewriter->clocking;
    int32_t result = clocked_variable(clocking, builtin_name(call->as.builtin.which), call->type->kind);
    PUSH(clocking->scratch, clocking->links,
         (Link){.kind = kind, .result = result, .argument = NONE, .span = call->span});
    if (call->as.builtin.arguments.count > 0)
        lift_tie(clocking, result, lift_variable(rewriter, call->as.builtin.arguments.items[0]));
    return clause_slot(clocking, rewriter->clause, call->type, &result);
}

static void read_interval(Rewriter *rewriter, ClockSource *source, const Expr *interval) {
    Clocking *clocking = rewriter->clocking;
    Value value = flat_known_value(clocking->compilation, clocking->scratch, clocking->model, interval,
                                   rewriter->clause->row.items);
    if (value.type && interval->type->kind == TYPE_INTEGER) {
        source->count = lift_known_integer(rewriter, interval, 0);
        source->kind = source->count > 0 ? SOURCE_RATIONAL : SOURCE_INFERRED;
    } else if (value.type && value.leaves[0].number <= 0) {
        report_error(clocking->compilation, interval->span, "clock-structure",
                     "the interval of a clock must be positive (MLS 16.3)");
    } else if (interval->variability <= VARIABILITY_PARAMETER) {
        source->kind = SOURCE_PERIODIC;
        source->variable = clocked_parameter(clocking, "period", interval, rewriter->clause->row);
    } else {
        source->kind = SOURCE_VARYING;
        source->variable = lift_variable(rewriter, interval);
        lift_tie(clocking, source->clock, source->variable);
    }
}

static const Expr *lift_constructor(Rewriter *rewriter, const Expr *call) {
    Clocking *clocking = rewriter->clocking;
    ExprList arguments = call->as.builtin.arguments;
    Builtin which = call->as.builtin.which;
    ClockSource source = {
        .clock = clocked_variable(clocking, "clock", TYPE_CLOCK), .resolution = 1, .span = call->span};
    if (which == BUILTIN_SOLVER_CLOCK) {
        Value method = known_value(rewriter, arguments.items[1]);
        source.method = method.type ? method.leaves[0].string : "";
        source.kind = *source.method ? SOURCE_SOLVER : SOURCE_INFERRED;
        lift_tie(clocking, source.clock, lift_variable(rewriter, arguments.items[0]));
    } else if (which == BUILTIN_EVENT_CLOCK) {
        source.kind = SOURCE_EVENT;
        IntVector condition = {0};
        name_by_equation(rewriter, lift(rewriter, arguments.items[0]), &condition);
        source.variable = condition.count ? condition.items[0] : NONE;
        const Expr *start = arguments.count > 1 ? arguments.items[1] : draft_number(clocking, TYPE_REAL, 0);
        source.start_interval = clocked_parameter(clocking, "startInterval", start, rewriter->clause->row);
    } else if (which != BUILTIN_INFERRED_CLOCK) {
        if (arguments.count > 1) source.resolution = lift_known_integer(rewriter, arguments.items[1], 1);
        read_interval(rewriter, &source, arguments.items[0]);
    }
    PUSH(clocking->scratch, clocking->sources, source);
    return clause_slot(clocking, rewriter->clause, call->type, &source.clock);
}

static const Expr *lift(Rewriter *rewriter, const Expr *expr) {
    if (expr->kind == EXPR_IF && expr->type->kind == TYPE_CLOCK)
        return lift(rewriter, lift_known_integer(rewriter, expr->as.choice.condition, 0) ? expr->as.choice.then
                                                                                         : expr->as.choice.otherwise);
    if (expr->kind != EXPR_BUILTIN || expr->as.builtin.which < BUILTIN_INFERRED_CLOCK)
        return rewrite_children(rewriter, expr);
    Builtin which = expr->as.builtin.which;
    if (which <= BUILTIN_SOLVER_CLOCK) return lift_constructor(rewriter, expr);
    if (which >= BUILTIN_TRANSITION) return machines_lift(rewriter, expr);
    if (which >= BUILTIN_INTERVAL)
        return lift_query(rewriter, expr, which == BUILTIN_INTERVAL ? LINK_INTERVAL : LINK_FIRST_TICK);
    static const LinkKind kinds[] = {
        [BUILTIN_CLOCKED_SAMPLE] = LINK_SAMPLE,     [BUILTIN_HOLD] = LINK_HOLD,
        [BUILTIN_PREVIOUS] = LINK_PREVIOUS,         [BUILTIN_SUB_SAMPLE] = LINK_SUB_SAMPLE,
        [BUILTIN_SUPER_SAMPLE] = LINK_SUPER_SAMPLE, [BUILTIN_SHIFT_SAMPLE] = LINK_SHIFT_SAMPLE,
        [BUILTIN_BACK_SAMPLE] = LINK_BACK_SAMPLE,   [BUILTIN_NO_CLOCK] = LINK_NO_CLOCK};
    return lift_operator(rewriter, expr, kinds[which]);
}

static bool is_clocked_when(const Statement *statement) {
    FOR_EACH (i, statement->kind == STATEMENT_WHEN ? statement->as.branches.count : 0)
        if (statement->as.branches.items[i].condition->type->kind == TYPE_CLOCK) return true;
    return false;
}

static bool is_clock_equation(const Statement *statement) {
    return statement->kind == STATEMENT_EQUATION && statement->as.sides.left->type->kind == TYPE_CLOCK;
}

static bool is_machine_equation(const Statement *statement) {
    const Expr *call = statement->as.call;
    return statement->kind == STATEMENT_CALL && call->kind == EXPR_BUILTIN &&
           (call->as.builtin.which == BUILTIN_TRANSITION || call->as.builtin.which == BUILTIN_INITIAL_STATE);
}

static bool shapes_clocks(const Statement *statement) {
    FOR_EACH (i, statement->kind == STATEMENT_IF ? statement->as.branches.count : 0)
        FOR_EACH (j, statement->as.branches.items[i].body.count)
            if (shapes_clocks(statement->as.branches.items[i].body.items[j])) return true;
    return is_clocked_when(statement) || is_clock_equation(statement) || is_machine_equation(statement);
}

static void lift_clause(Clocking *clocking, Clause clause);

static void lift_each(Clocking *clocking, Clause clause, StatementList body) {
    FOR_EACH (i, body.count) {
        Clause part = clause;
        part.body = (StatementList){1, &body.items[i]};
        part.span = body.items[i]->span;
        clause_detach(clocking, &part);
        lift_clause(clocking, part);
    }
}

static void lift_structure(Rewriter *rewriter, const Statement *statement) {
    Clocking *clocking = rewriter->clocking;
    Clause *clause = rewriter->clause;
    if (is_machine_equation(statement)) {
        machines_lift(rewriter, statement->as.call);
    } else if (is_clock_equation(statement)) {
        IntVector left = lift_leaves(rewriter, statement->as.sides.left),
                  right = lift_leaves(rewriter, statement->as.sides.right);
        FOR_EACH (i, left.count == right.count ? left.count : 0) lift_tie(clocking, left.items[i], right.items[i]);
    } else if (statement->kind == STATEMENT_IF) {
        FOR_EACH (i, statement->as.branches.count) {
            Branch branch = statement->as.branches.items[i];
            if (branch.condition && !lift_known_integer(rewriter, branch.condition, 0)) continue;
            lift_each(clocking, *clause, branch.body);
            return;
        }
    } else if (statement->as.branches.count > 1 || statement->as.branches.items[0].condition->type->rank > 0) {
        report_error(clocking->compilation, statement->span, "clock-structure",
                     "a clocked when has one clock and no elsewhen (MLS 16.6)");
    } else {
        clause->anchor = lift_variable(rewriter, statement->as.branches.items[0].condition);
        lift_each(clocking, *clause, statement->as.branches.items[0].body);
    }
}

static void lift_clause(Clocking *clocking, Clause clause) {
    Rewriter rewriter = {clocking, &clause, lift, NULL};
    clocking->composer.span = clause.span;
    FOR_EACH (i, clause.body.count) {
        if (!shapes_clocks(clause.body.items[i])) continue;
        if (clause.form->kind == TEMPLATE_ALGORITHM)
            report_error(clocking->compilation, clause.body.items[i]->span, "clock-structure",
                         "a clocked when cannot stand in an algorithm (MLS 16.6)");
        else
            lift_structure(&rewriter, clause.body.items[i]);
        return;
    }
    StatementList lifted = rewrite_statements(&rewriter, clause.body);
    if (lifted.items != clause.body.items && clause.source_row != NONE) clause_detach(clocking, &clause);
    clause.body = lifted;
    PUSH(clocking->scratch, clocking->clauses, clause);
}

void clocked_lift(Clocking *clocking, const FlatModel *flat) {
    FOR_EACH (i, flat->equations.count) {
        Equation equation = flat->equations.items[i];
        lift_clause(clocking, (Clause){.form = equation.form,
                                       .body = equation.form->body,
                                       .row = {flat->operands.items + equation.row, equation.form->row_size, 0},
                                       .source_row = equation.row,
                                       .scope = equation.scope,
                                       .span = equation.span,
                                       .anchor = NONE});
    }
}
