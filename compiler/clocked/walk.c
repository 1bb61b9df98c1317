/* Walks over the expressions of equations and statements. */
#include "compiler/clocked/clocking.h"

const Expr *rewrite_children(Rewriter *rewriter, const Expr *expr) {
    int32_t count = expr_child_count(expr);
    const Expr **children = NULL;
    FOR_EACH (i, count) {
        const Expr *child = expr_child(expr, i), *rewritten = child ? rewriter->rewrite(rewriter, child) : NULL;
        if (rewritten == child) continue;
        if (!children) {
            children = NEW_ARRAY(rewriter->clocking->composer.arena, const Expr *, count);
            FOR_EACH (j, count) children[j] = expr_child(expr, j);
        }
        children[i] = rewritten;
    }
    if (!children) return expr;
    Expr *copy = expr_with_children(rewriter->clocking->composer.arena, expr, children);
    FOR_EACH (i, count)
        if (children[i] && children[i]->variability > copy->variability && copy->variability < VARIABILITY_DISCRETE)
            copy->variability = VARIABILITY_DISCRETE;
    return copy;
}

static bool update(Rewriter *rewriter, const Expr **expr) {
    const Expr *old = *expr;
    if (old) *expr = rewriter->rewrite(rewriter, old);
    return *expr != old;
}

static bool update_body(Rewriter *rewriter, StatementList *body) {
    const Statement *const *old = body->items;
    *body = rewrite_statements(rewriter, *body);
    return body->items != old;
}

static bool update_branches(Rewriter *rewriter, Statement *statement) {
    Branch *copies = NULL;
    FOR_EACH (i, statement->as.branches.count) {
        Branch branch = statement->as.branches.items[i];
        bool is_changed = update(rewriter, &branch.condition);
        if (!update_body(rewriter, &branch.body) && !is_changed) continue;
        if (!copies)
            copies = COPY_ARRAY(rewriter->clocking->composer.arena, statement->as.branches.items,
                                statement->as.branches.count);
        copies[i] = branch;
    }
    if (copies) statement->as.branches.items = copies;
    return copies != NULL;
}

static bool update_statement(Rewriter *rewriter, Statement *statement) {
    switch (statement->kind) {
    case STATEMENT_EQUATION:
    case STATEMENT_ASSIGNMENT: {
        bool is_changed = update(rewriter, &statement->as.sides.left);
        return update(rewriter, &statement->as.sides.right) || is_changed;
    }
    case STATEMENT_CALL: return update(rewriter, &statement->as.call);
    case STATEMENT_IF:
    case STATEMENT_WHEN: return update_branches(rewriter, statement);
    case STATEMENT_FOR:
    case STATEMENT_WHILE: {
        bool is_changed = update(rewriter, &statement->as.loop.control);
        return update_body(rewriter, &statement->as.loop.body) || is_changed;
    }
    case STATEMENT_BREAK:
    case STATEMENT_RETURN: return false;
    }
    UNREACHABLE();
}

StatementList rewrite_statements(Rewriter *rewriter, StatementList statements) {
    const Statement **copies = NULL;
    FOR_EACH (i, statements.count) {
        Statement statement = *statements.items[i];
        if (!update_statement(rewriter, &statement)) continue;
        Arena *arena = rewriter->clocking->composer.arena;
        if (!copies) copies = COPY_ARRAY(arena, statements.items, statements.count);
        copies[i] = arena_copy(arena, &statement, sizeof statement);
    }
    return copies ? (StatementList){statements.count, copies} : statements;
}

typedef struct {
    Builtin first, last;
    bool is_found;
} Search;

static const Expr *search_builtin(Rewriter *rewriter, const Expr *expr) {
    Search *search = rewriter->context;
    if (expr->kind == EXPR_BUILTIN && expr->as.builtin.which >= search->first && expr->as.builtin.which <= search->last)
        search->is_found = true;
    return rewrite_children(rewriter, expr);
}

bool statements_use(StatementList statements, Builtin first, Builtin last) {
    Search search = {first, last, false};
    rewrite_statements(&(Rewriter){.rewrite = search_builtin, .context = &search}, statements);
    return search.is_found;
}

static bool is_unknown(const Clocking *clocking, Operand operand) {
    return operand >= 0 && flat_declaration_of(clocking->model, operand)->variability > VARIABILITY_PARAMETER;
}

static const Expr *collect_unknowns(Rewriter *rewriter, const Expr *expr) {
    IntVector *unknowns = rewriter->context;
    FOR_EACH (i, expr->kind == EXPR_SLOT ? type_leaf_count(expr->type) : 0) {
        Operand operand = rewriter->clause->row.items[expr->as.slot + i];
        if (is_unknown(rewriter->clocking, operand)) PUSH(rewriter->clocking->scratch, *unknowns, operand);
    }
    return rewrite_children(rewriter, expr);
}

void expr_collect_unknowns(Clocking *clocking, Clause *clause, const Expr *expr, IntVector *unknowns) {
    collect_unknowns(&(Rewriter){clocking, clause, collect_unknowns, unknowns}, expr);
}

void clause_collect_unknowns(Clocking *clocking, Clause *clause, IntVector *unknowns) {
    rewrite_statements(&(Rewriter){clocking, clause, collect_unknowns, unknowns}, clause->body);
}

static bool collect_target(Clocking *clocking, Clause *clause, const Expr *left, bool is_assigned, IntVector *targets) {
    while (is_assigned && (left->kind == EXPR_SUBSCRIPT || left->kind == EXPR_FIELD)) left = expr_child(left, 0);
    if (left->kind == EXPR_SLOT) {
        int32_t before = targets->count;
        expr_collect_unknowns(clocking, clause, left, targets);
        return targets->count - before == type_leaf_count(left->type);
    }
    if (left->kind != EXPR_TUPLE && left->kind != EXPR_ARRAY && left->kind != EXPR_RECORD) return is_assigned;
    FOR_EACH (i, left->as.items.count)
        if (left->as.items.items[i] && !collect_target(clocking, clause, left->as.items.items[i], is_assigned, targets))
            return false;
    return true;
}

static bool collect_targets(Clocking *clocking, Clause *clause, StatementList body, IntVector *targets) {
    FOR_EACH (i, body.count) {
        const Statement *statement = body.items[i];
        StatementKind kind = statement->kind;
        if (kind == STATEMENT_WHEN) return false;
        if ((kind == STATEMENT_EQUATION || kind == STATEMENT_ASSIGNMENT) &&
            !collect_target(clocking, clause, statement->as.sides.left, kind == STATEMENT_ASSIGNMENT, targets))
            return false;
        if ((kind == STATEMENT_FOR || kind == STATEMENT_WHILE) &&
            !collect_targets(clocking, clause, statement->as.loop.body, targets))
            return false;
        FOR_EACH (j, kind == STATEMENT_IF ? statement->as.branches.count : 0)
            if (!collect_targets(clocking, clause, statement->as.branches.items[j].body, targets)) return false;
    }
    return true;
}

bool clause_collect_targets(Clocking *clocking, Clause *clause, IntVector *targets) {
    return collect_targets(clocking, clause, clause->body, targets);
}
