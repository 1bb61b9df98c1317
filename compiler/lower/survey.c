/* Questions about what a tree contains. */
#include "compiler/lower/lowering.h"

bool survey_expr(const Survey *survey, const Expr *expr) {
    if (!expr || !survey->expr || (survey->skips && survey->skips(expr))) return false;
    if (survey->expr(survey->context, expr)) return true;
    FOR_EACH (i, expr_child_count(expr))
        if (survey_expr(survey, expr_child(expr, i))) return true;
    return false;
}

static bool survey_statement(const Survey *survey, const Statement *statement) {
    if (survey->statement && survey->statement(survey->context, statement)) return true;
    switch (statement->kind) {
    case STATEMENT_EQUATION:
    case STATEMENT_ASSIGNMENT:
        return survey_expr(survey, statement->as.sides.left) || survey_expr(survey, statement->as.sides.right);
    case STATEMENT_CALL: return survey_expr(survey, statement->as.call);
    case STATEMENT_IF:
    case STATEMENT_WHEN:
        FOR_EACH (i, statement->as.branches.count) {
            const Branch *branch = &statement->as.branches.items[i];
            if (survey_expr(survey, branch->condition) || survey_statements(survey, branch->body)) return true;
        }
        return false;
    case STATEMENT_FOR:
    case STATEMENT_WHILE:
        return survey_expr(survey, statement->as.loop.control) || survey_statements(survey, statement->as.loop.body);
    case STATEMENT_BREAK:
    case STATEMENT_RETURN: return false;
    }
    UNREACHABLE();
}

bool survey_statements(const Survey *survey, StatementList statements) {
    FOR_EACH (i, statements.count)
        if (survey_statement(survey, statements.items[i])) return true;
    return false;
}

static bool is_of_kind(void *kind, const Statement *statement) {
    return statement->kind == *(StatementKind *)kind;
}

bool has_statement(StatementList statements, StatementKind kind) {
    return survey_statements(&(Survey){.statement = is_of_kind, .context = &kind}, statements);
}

typedef struct {
    Arena *arena;
    ExprVector *slots;
} TargetSearch;

static void add_targets(const TargetSearch *search, const Expr *left) {
    if (!left) return;
    if (left->kind == EXPR_SLOT) PUSH(search->arena, *search->slots, left);
    if (left->kind == EXPR_SUBSCRIPT) add_targets(search, left->as.subscript.array);
    if (left->kind == EXPR_FIELD) add_targets(search, left->as.field.record);
    if (left->kind == EXPR_TUPLE || left->kind == EXPR_ARRAY || left->kind == EXPR_RECORD)
        FOR_EACH (i, left->as.items.count) add_targets(search, left->as.items.items[i]);
}

static bool note_left_side(void *search, const Statement *statement) {
    if (statement->kind == STATEMENT_EQUATION || statement->kind == STATEMENT_ASSIGNMENT)
        add_targets(search, statement->as.sides.left);
    return false;
}

static bool note_when(void *context, const Statement *statement) {
    const TargetSearch *search = context;
    if (statement->kind == STATEMENT_WHEN)
        FOR_EACH (i, statement->as.branches.count)
            find_targets(search->arena, statement->as.branches.items[i].body, false, search->slots);
    return false;
}

void find_targets(Arena *arena, StatementList statements, bool only_in_when, ExprVector *slots) {
    TargetSearch search = {arena, slots};
    survey_statements(&(Survey){.statement = only_in_when ? note_when : note_left_side, .context = &search},
                      statements);
}
