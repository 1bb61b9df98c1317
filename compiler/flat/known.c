/* Evaluating formulas of a finished flat model from its constants and folded parameters. */
#include "compiler/flat/known.h"
#include "compiler/flat/evaluate.h"

enum { LONGEST_CHAIN = 8 }; /* of constants defined by one another; bounds the work, as nothing is remembered */

typedef struct {
    const FlatModel *model;
    const Operand *row;
    int32_t depth;
} Reader;

static Value read_slot(Evaluator *evaluator, const Expr *expr);

static Value evaluate(Compilation *compilation, Arena *arena, Reader reader, const Expr *expr) {
    Evaluator evaluator = {
        .compilation = compilation, .arena = arena, .read = read_slot, .context = &reader, .is_quiet = true};
    return flat_evaluate(&evaluator, expr);
}

/* The part of a declaration's formula that belongs to one of its variables. */
static bool evaluate_element(Compilation *compilation, Arena *arena, Reader reader, int32_t variable, Formula formula,
                             Leaf *leaf) {
    if (!formula.expr || reader.depth++ > LONGEST_CHAIN) return false;
    reader.row = reader.model->operands.items + formula.row;
    Value value = evaluate(compilation, arena, reader, formula.expr);
    if (!value.type) return false;
    *leaf = value.leaves[value.type->rank ? variable - flat_declaration_of(reader.model, variable)->first_variable : 0];
    return true;
}

static bool read_operand(const Evaluator *evaluator, Operand operand, Leaf *leaf) {
    const Reader *reader = evaluator->context;
    const FlatModel *model = reader->model;
    if (operand < 0 || model->variables.items[operand].is_folded) {
        *leaf = operand < 0 ? (Leaf){.number = model->numbers.items[~operand]} : model->variables.items[operand].value;
        return true;
    }
    const Declaration *declaration = flat_declaration_of(model, operand);
    return declaration->variability == VARIABILITY_CONSTANT &&
           evaluate_element(evaluator->compilation, evaluator->arena, *reader, operand, declaration->binding, leaf);
}

static Value read_slot(Evaluator *evaluator, const Expr *expr) {
    if (expr->kind != EXPR_SLOT) return (Value){0};
    const Reader *reader = evaluator->context;
    int32_t count = type_leaf_count(expr->type);
    Leaf *leaves = NEW_ARRAY(evaluator->arena, Leaf, count);
    FOR_EACH (i, count)
        if (!read_operand(evaluator, reader->row[expr->as.slot + i], &leaves[i])) return (Value){0};
    return (Value){expr->type, leaves};
}

Value flat_known_value(Compilation *compilation, Arena *arena, const FlatModel *model, const Expr *expr,
                       const Operand *row) {
    return evaluate(compilation, arena, (Reader){model, row, 0}, expr);
}

bool flat_known_attribute(Compilation *compilation, Arena *arena, const FlatModel *model, int32_t variable,
                          Attribute attribute, double *number) {
    Leaf leaf;
    Formula formula = flat_declaration_of(model, variable)->attributes[attribute];
    if (!evaluate_element(compilation, arena, (Reader){.model = model}, variable, formula, &leaf)) return false;
    *number = leaf.number;
    return true;
}
