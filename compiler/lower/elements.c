/* A long array equation that works element by element is lowered as one scalar equation with many uses, which costs no
 * terms per element. */
#include "compiler/lower/lowering.h"

enum { SHORTEST_SPLIT = 32 };

typedef struct {
    Arena *arena;
    Elements *elements;
} Splitter;

static bool works_by_element(const Expr *expr) {
    switch (expr->kind) {
    case EXPR_TIME:
    case EXPR_NEGATE:
    case EXPR_NOT:
    case EXPR_SUM:
    case EXPR_IF: return true;
    case EXPR_LITERAL: return expr->type->rank == 0;
    case EXPR_BINARY: return expr->as.binary.op != BINARY_MATRIX_PRODUCT && expr->as.binary.op != BINARY_MATRIX_POWER;
    case EXPR_BUILTIN: return builtin_is_elementwise(expr->as.builtin.which) || expr->as.builtin.which == BUILTIN_DER;
    default: return false;
    }
}

/* Any one element of the expression, over slots of its own; NULL if the elements differ in more than their operands. */
static const Expr *element_of(const Splitter *splitter, const Expr *expr) {
    if (type_has_fields(expr->type)) return NULL;
    if (expr->kind == EXPR_BUILTIN && expr->as.builtin.which == BUILTIN_FILL) {
        const Expr *item = expr->as.builtin.arguments.items[0];
        return item->type->rank == 0 ? element_of(splitter, item) : NULL;
    }
    if (expr->kind != EXPR_SLOT && !works_by_element(expr)) return NULL;
    int32_t count = expr_child_count(expr);
    const Expr **children = NEW_ARRAY(splitter->arena, const Expr *, count);
    FOR_EACH (i, count) {
        children[i] = element_of(splitter, expr_child(expr, i));
        if (!children[i]) return NULL;
    }
    Expr *element =
        count > 0 ? expr_with_children(splitter->arena, expr, children) : COPY_ARRAY(splitter->arena, expr, 1);
    element->type = type_with_dimensions(splitter->arena, expr->type, 0, NULL);
    if (expr->kind == EXPR_SLOT) {
        element->as.slot = splitter->elements->firsts.count;
        PUSH(splitter->arena, splitter->elements->firsts, expr->as.slot);
        PUSH(splitter->arena, splitter->elements->strides, expr->type->rank > 0);
    }
    return element;
}

const Elements *split_into_elements(Arena *arena, const Template *form) {
    if (form->body.count != 1 || form->body.items[0]->kind != STATEMENT_EQUATION) return NULL;
    Statement equation = *form->body.items[0];
    int32_t count = type_element_count(equation.as.sides.left->type);
    if (count < SHORTEST_SPLIT) return NULL;
    Splitter splitter = {arena, NEW(arena, Elements)};
    equation.as.sides.left = element_of(&splitter, equation.as.sides.left);
    equation.as.sides.right = element_of(&splitter, equation.as.sides.right);
    if (!equation.as.sides.left || !equation.as.sides.right) return NULL;
    const Statement *statement = COPY_ARRAY(arena, &equation, 1);
    splitter.elements->count = count;
    splitter.elements->form = *form;
    splitter.elements->form.body.items = COPY_ARRAY(arena, &statement, 1);
    splitter.elements->form.row_size = splitter.elements->firsts.count;
    return splitter.elements;
}
