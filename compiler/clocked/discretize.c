/* Discretized partitions, MLS 16.8. der(x) becomes a variable, and a formula over held values advances x at each tick:
 *     x = previous(x) + h * sum(weight[j] * slope[j]).
 * Slope 0 is that of the previous tick. Each further stage of an explicit method is a copy of the partition's
 * equations. */
#include "compiler/clocked/clocking.h"

#include <string.h>

enum { MOST_STAGES = 3 };

typedef struct {
    const char *name;
    int32_t stage_count;
    double offsets[MOST_STAGES];     /* a stage lies this share of the step ahead, along the slope before it */
    double weights[MOST_STAGES + 1]; /* of slope 0 and of the stages */
    double implicit_weight;          /* of the slope at the new tick */
} Method;

static const Method METHODS[] = {{"ExplicitEuler", 0, {0}, {1}, 0},
                                 {"ExplicitMidPoint2", 1, {0.5}, {0, 1}, 0},
                                 {"ExplicitRungeKutta4", 3, {0.5, 0.5, 1}, {1.0 / 6, 1.0 / 3, 1.0 / 3, 1.0 / 6}, 0},
                                 {"ImplicitEuler", 0, {0}, {0}, 1},
                                 {"ImplicitTrapezoid", 0, {0}, {0.5}, 0.5}};

typedef struct {
    int32_t derivative, previous;
    int32_t slopes[MOST_STAGES + 1];
} State;

typedef struct {
    Clocking *clocking;
    SubClock *clock;
    KeyTable numbers; /* of the states */
    IntVector variables;
    VECTOR(State) states;
    bool has_other_derivative; /* der() of something that is not a variable */
} Discretization;

typedef struct {
    Discretization *discretization;
    double offset;
    KeyTable numbers;
    IntVector copies;
} Stage;

static const Expr *replace_derivative(Rewriter *rewriter, const Expr *expr) {
    if (expr->kind != EXPR_BUILTIN || expr->as.builtin.which != BUILTIN_DER) return rewrite_children(rewriter, expr);
    Discretization *discretization = rewriter->context;
    Clocking *clocking = rewriter->clocking;
    const Expr *argument = expr->as.builtin.arguments.items[0];
    IntVector variables = {0};
    if (argument->kind == EXPR_SLOT) expr_collect_unknowns(clocking, rewriter->clause, argument, &variables);
    if (variables.count != type_leaf_count(argument->type)) {
        discretization->has_other_derivative = true;
        return expr;
    }
    FOR_EACH (i, variables.count) {
        int32_t number = key_intern(clocking->scratch, &discretization->numbers, &variables.items[i], sizeof(int32_t));
        if (number == discretization->states.count) {
            PUSH(clocking->scratch, discretization->variables, variables.items[i]);
            PUSH(clocking->scratch, discretization->states,
                 (State){.derivative = clocked_variable(clocking, "der", TYPE_REAL)});
        }
        variables.items[i] = discretization->states.items[number].derivative;
    }
    return clause_slot(clocking, rewriter->clause, expr->type, variables.items);
}

static const Expr *draft_scaled(Clocking *clocking, double factor, int32_t variable) {
    return compose_binary(clocking->composer, BINARY_MULTIPLY, draft_number(clocking, TYPE_REAL, factor),
                          draft_read(clocking, variable));
}

static const Expr *draft_advance(Clocking *clocking, int32_t from, int32_t step, const Expr *slope) {
    const Expr *change = compose_binary(clocking->composer, BINARY_MULTIPLY, draft_read(clocking, step), slope);
    return compose_sum(clocking->composer, EXPRS(draft_read(clocking, from), change), 2);
}

/* MLS 16.8.2: within a step a Real input is interpolated, and any other keeps its previous value. */
static int32_t input_at(Clocking *clocking, SubClock *clock, int32_t input, double offset) {
    bool is_real = flat_declaration_of(clocking->model, input)->type->kind == TYPE_REAL;
    if (offset == 1) return input;
    int32_t previous = clock_previous(clocking, clock, input);
    if (!is_real) return previous;
    clocking->model->variables.items[previous].is_fixed = false;
    draft_initial_equation(clocking, draft_pre(clocking, previous), draft_read(clocking, input));
    int32_t between = clocked_variable_like(clocking, "stage", input);
    draft_define(clocking, NONE, between,
                 compose_sum(clocking->composer,
                             EXPRS(draft_scaled(clocking, 1 - offset, previous), draft_scaled(clocking, offset, input)),
                             2));
    return between;
}

static int32_t copy_in_stage(Stage *stage, int32_t variable) {
    Clocking *clocking = stage->discretization->clocking;
    SubClock *clock = stage->discretization->clock;
    int32_t number = key_intern(clocking->scratch, &stage->numbers, &variable, sizeof variable);
    if (number < stage->copies.count) return stage->copies.items[number];
    bool is_input =
        variable == clock->time || (variable < clocking->member_count && clocking->members[variable].is_defined);
    int32_t copy = is_input ? input_at(clocking, clock, variable, stage->offset)
                            : clocked_variable_like(clocking, "stage", variable);
    PUSH(clocking->scratch, stage->copies, copy);
    return copy;
}

static void emit_stage(Discretization *discretization, int32_t index, double offset) {
    Clocking *clocking = discretization->clocking;
    const SubClock *clock = discretization->clock;
    Stage stage = {.discretization = discretization, .offset = offset};
    FOR_EACH (i, clock->clauses.count) {
        Clause copy = clocking->clauses.items[clock->clauses.items[i]];
        if (clause_is_initial(&copy) || copy.body.items[0]->kind == STATEMENT_CALL) continue;
        IntVector unknowns = {0};
        clause_collect_unknowns(clocking, &copy, &unknowns);
        FOR_EACH (j, unknowns.count) copy_in_stage(&stage, unknowns.items[j]);
        clause_detach(clocking, &copy);
        FOR_EACH (j, copy.row.count) {
            int32_t number = key_find(&stage.numbers, &copy.row.items[j], sizeof(int32_t));
            if (number >= 0) copy.row.items[j] = copy_in_stage(&stage, copy.row.items[j]);
        }
        clause_emit(clocking, copy, NONE);
    }
    FOR_EACH (i, discretization->states.count) {
        State *state = &discretization->states.items[i];
        int32_t value = copy_in_stage(&stage, discretization->variables.items[i]);
        state->slopes[index + 1] = copy_in_stage(&stage, state->derivative);
        draft_define(clocking, NONE, value,
                     draft_advance(clocking, state->previous, clock->elapsed,
                                   draft_scaled(clocking, offset, state->slopes[index])));
    }
}

static void emit_step(Discretization *discretization, const Method *method, int32_t index) {
    Clocking *clocking = discretization->clocking;
    const State *state = &discretization->states.items[index];
    const Expr *terms[MOST_STAGES + 2];
    int32_t count = 0;
    FOR_EACH (i, method->stage_count + 1)
        if (method->weights[i] != 0) terms[count++] = draft_scaled(clocking, method->weights[i], state->slopes[i]);
    if (method->implicit_weight != 0)
        terms[count++] = draft_scaled(clocking, method->implicit_weight, state->derivative);
    draft_define(clocking, NONE, discretization->variables.items[index],
                 draft_advance(clocking, state->previous, discretization->clock->elapsed,
                               compose_sum(clocking->composer, (ExprList){count, terms}, count)));
}

static void emit_method(Discretization *discretization, const Method *method) {
    Clocking *clocking = discretization->clocking;
    SubClock *clock = discretization->clock;
    bool has_initial_clause = false;
    FOR_EACH (i, clock->clauses.count) {
        Clause *clause = &clocking->clauses.items[clock->clauses.items[i]];
        has_initial_clause |= clause_is_initial(clause);
        clause_hold_time(clocking, clause, clock);
        clause_emit(clocking, *clause, NONE);
    }
    clock_elapsed(clocking, clock);
    FOR_EACH (i, discretization->states.count) {
        State *state = &discretization->states.items[i];
        int32_t variable = discretization->variables.items[i];
        state->previous = clock_previous(clocking, clock, variable);
        state->slopes[0] = clock_previous(clocking, clock, state->derivative);
        clocking->model->variables.items[state->previous].is_fixed = false;
    }
    FOR_EACH (i, method->stage_count) emit_stage(discretization, i, method->offsets[i]);
    FOR_EACH (i, discretization->states.count) {
        int32_t variable = discretization->variables.items[i];
        bool is_fixed = !has_initial_clause || clocking->model->variables.items[variable].is_fixed;
        emit_step(discretization, method, i);
        clocking->model->variables.items[variable].is_fixed = is_fixed;
    }
}

/* Why the partition has to be left to the simulation's own integrator; NULL if the method applies. */
static const char *prepare(Discretization *discretization, const Method *method) {
    Clocking *clocking = discretization->clocking;
    const SubClock *clock = discretization->clock;
    if (!method) return "it is not one of the standard methods";
    FOR_EACH (i, clock->clauses.count) {
        Clause *clause = &clocking->clauses.items[clock->clauses.items[i]];
        clause->body =
            rewrite_statements(&(Rewriter){clocking, clause, replace_derivative, discretization}, clause->body);
    }
    if (discretization->has_other_derivative || clocked_is_constrained(clocking, clock, &discretization->variables))
        return "its equations have to be differentiated";
    return NULL;
}

void clocked_emit_discretized(Clocking *clocking, SubClock *clock) {
    const Method *method = NULL;
    FOR_EACH (i, COUNT_OF(METHODS))
        if (strcmp(METHODS[i].name, clock->method) == 0) method = &METHODS[i];
    Clause *originals = NEW_ARRAY(clocking->scratch, Clause, clock->clauses.count);
    FOR_EACH (i, clock->clauses.count) {
        originals[i] = clocking->clauses.items[clock->clauses.items[i]];
        if (machines_guard(clocking, originals[i].scope) != NONE)
            report_unsupported(clocking->compilation, originals[i].span, "der() on the clock of a state machine");
    }
    clocking->composer.span = clock->span;
    Discretization discretization = {.clocking = clocking, .clock = clock};
    const char *obstacle = prepare(&discretization, method);
    if (!obstacle) {
        emit_method(&discretization, method);
        return;
    }
    if (strcmp(clock->method, "External") != 0)
        report_warning(
            clocking->compilation, clock->span, "solver-method",
            "this partition is integrated by the simulation's solver, not by \"%s\", because %s (MLS 16.8.2)",
            clock->method, obstacle);
    FOR_EACH (i, discretization.states.count)
        draft_define(clocking, NONE, discretization.states.items[i].derivative, draft_number(clocking, TYPE_REAL, 0));
    FOR_EACH (i, clock->clauses.count) clause_emit(clocking, originals[i], NONE);
}
