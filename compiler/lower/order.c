/* Calls whose order matters: those that are impure or may change an external object (MLS 12.3).
 * Terms have no order. Where the statements around such calls cannot become compiled code, because they generate
 * events, each call is given a further result, its *turn*, which the next call takes as a further argument. */
#include "compiler/lower/lowering.h"

#include <float.h>

typedef struct {
    int32_t on_objects, impure, impure_with_results;
} Census;

static bool count_call(void *context, const Expr *expr) {
    Census *census = context;
    if (expr->kind != EXPR_CALL) return false;
    const Function *function = expr->as.call.function;
    census->on_objects += function->may_change_object;
    census->impure += function->is_impure;
    census->impure_with_results += function->is_impure && type_leaf_count(expr->type) != 0;
    return false;
}

static Census count_calls(int32_t count, const Statement *const *statements) {
    Census census = {0};
    survey_statements(&(Survey){.expr = count_call, .context = &census}, (StatementList){count, statements});
    return census;
}

static bool repeats_object_call(void *context, const Statement *statement) {
    (void)context;
    return statement->kind == STATEMENT_FOR && count_calls(1, &statement).on_objects > 0;
}

bool has_ordered_effects(StatementList statements) {
    Census census = count_calls(statements.count, statements.items);
    bool is_simple = statements.count == 1 && statements.items[0]->kind == STATEMENT_ASSIGNMENT;
    return census.on_objects > 0 || (!is_simple && census.impure_with_results > 0);
}

StatementList find_object_calls(StatementList statements) {
    while (statements.count > 0 && count_calls(1, statements.items).on_objects == 0)
        statements = (StatementList){statements.count - 1, statements.items + 1};
    while (statements.count > 0 && count_calls(1, statements.items + statements.count - 1).on_objects == 0)
        statements.count--;
    if (count_calls(statements.count, statements.items).on_objects < 2 &&
        !survey_statements(&(Survey){.statement = repeats_object_call}, statements))
        statements.count = 0;
    return statements;
}

bool has_impure_sequence(StatementList statements) {
    Census census = count_calls(statements.count, statements.items);
    return census.impure > 1 && census.impure_with_results > 0;
}

static bool is_continuous_object_call(void *context, const Expr *expr) {
    (void)context;
    return expr->kind == EXPR_CALL && expr->as.call.function->may_change_object &&
           expr->variability == VARIABILITY_CONTINUOUS;
}

/* If one call is made between events, all before it must be made again with it. */
void turns_begin(Lowering *lowering, StatementList statements) {
    const Dae *dae = lowering->lowerer->dae;
    bool is_continuous = false;
    FOR_EACH (i, statements.count) {
        StatementList alone = {1, statements.items + i};
        is_continuous |= !has_statement(alone, STATEMENT_WHEN) &&
                         survey_statements(&(Survey){.expr = is_continuous_object_call}, alone);
    }
    const Term *first = is_continuous ? builtin_term(lowering, &lowering->time, dae->time) : number_term(lowering, 0);
    Local *turn = NEW(lowering->lowerer->compilation->arena, Local);
    turn->type = type_scalar(TYPE_INTEGER);
    bind_local(lowering, turn, scalar_terms(lowering, turn->type, first));
    lowering->turn = turn;
}

static const Term **turn_cell(const Lowering *lowering) {
    return ((Storage *)map_get(&lowering->locals, lowering->turn))->cells;
}

bool takes_turn(const Lowering *lowering, const Expr *call) {
    const Function *function = call->as.call.function;
    return lowering->turn && !lowering->context.frame && (function->is_impure || function->may_change_object);
}

Terms lower_in_turn(Lowering *lowering, const Expr *call) {
    /* Otherwise a call with only parameters for arguments would be made once, and not at each event. */
    bool is_impure = facts_of(lowering, *turn_cell(lowering))->variability != VARIABILITY_CONTINUOUS;
    Terms results = lower_call_at_once(lowering, outline_call(lowering, call, lowering->turn, is_impure));
    if (!results.type) return NO_TERMS;
    /* As variables, all results have the same guard wherever they are used, and so come from one call. */
    int32_t count = type_leaf_count(results.type);
    const Term **leaves = new_leaves(lowering, count);
    FOR_EACH (i, count) leaves[i] = as_variable(lowering, results.leaves[i], call->span);
    write_cell(lowering, turn_cell(lowering), leaves[0]);
    return (Terms){call->type, leaves + 1};
}

/* An action that never fails, but reads the last turn, so that calls whose results are unused are still made. */
void turns_end(Lowering *lowering, Span span) {
    Symbolic *symbolic = lowering->symbolic;
    const Term *last = *turn_cell(lowering);
    const Term *holds = term_binary(symbolic, OP_LESS, last, number_term(lowering, DBL_MAX));
    add_action(lowering, OP_ASSERT, 3, (const Term *[]){holds, term_string(symbolic, ""), number_term(lowering, 1)},
               span);
}
