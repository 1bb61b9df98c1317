/* Calls before simulation. A function whose body is one assignment to its output is an expression of its inputs, and is
 * evaluated as that; compiling it would take longer than all the rest of a small model. Others go to the runner. */
#include "compiler/flatten/typing.h"

enum { MAX_COST = 1000 }; /* operations, with those of the formulas that it calls; only compiled code bounds its work */

typedef struct {
    const Function *function;
    const Value *arguments;
} Inputs;

static Value read_input(Evaluator *evaluator, const Expr *expr) {
    const Inputs *inputs = evaluator->context;
    FOR_EACH (i, expr->kind == EXPR_LOCAL ? inputs->function->inputs.count : 0)
        if (inputs->function->inputs.items[i] == expr->as.local) return inputs->arguments[i];
    return (Value){0};
}

bool formula_suffices(const Expr *expr) {
    if (!expr) return true;
    const TypedFunction *callee = expr->kind == EXPR_CALL ? (const TypedFunction *)expr->as.call.function : NULL;
    if (expr->kind == EXPR_FUNCTION || (callee && (expr->as.call.through || !callee->formula))) return false;
    FOR_EACH (i, expr_child_count(expr))
        if (!formula_suffices(expr_child(expr, i))) return false;
    return true;
}

static int32_t cost_of(const Expr *expr) {
    int32_t cost = expr && expr->kind == EXPR_CALL ? ((const TypedFunction *)expr->as.call.function)->formula_cost : 1;
    for (int32_t i = 0; expr && i < expr_child_count(expr) && cost <= MAX_COST; i++)
        cost += cost_of(expr_child(expr, i));
    return cost;
}

void formula_find(TypedFunction *typed) {
    const Function *function = &typed->function;
    if (function->outputs.count != 1 || function->variables.count != 1 || function->body.count > 1) return;
    if (function->external || function->partial_of) return;
    const Expr *value = function->outputs.items[0]->binding;
    if (function->body.count == 1) {
        const Statement *statement = function->body.items[0];
        if (statement->kind != STATEMENT_ASSIGNMENT || statement->as.sides.left->kind != EXPR_LOCAL) return;
        value = statement->as.sides.right;
    }
    typed->formula_cost = cost_of(value);
    if (typed->formula_cost <= MAX_COST && formula_suffices(value)) typed->formula = value;
}

static Value evaluate_formula(Flattener *flattener, const TypedFunction *typed, const Value *arguments) {
    const Function *function = &typed->function;
    FOR_EACH (i, function->inputs.count)
        if (!sizes_agree(arguments[i].type, function->inputs.items[i]->type)) return (Value){0};
    Evaluator evaluator = {.compilation = flattener->compilation,
                           .arena = flattener->arena,
                           .functions = {formula_run, flattener},
                           .read = read_input,
                           .context = &(Inputs){function, arguments},
                           .is_quiet = true};
    Value value = flat_evaluate(&evaluator, typed->formula);
    const Type *declared = function->outputs.items[0]->type;
    if (!value.type || !sizes_agree(value.type, declared)) return (Value){0};
    if (type_leaf_count(declared) != SIZE_UNKNOWN) return (Value){typed->results, value.leaves};
    Field field = typed->results->as.record->fields[0];
    field.type = declared->kind == TYPE_RECORD
                     ? value.type
                     : type_with_dimensions(flattener->arena, declared, value.type->rank, value.type->dimensions);
    return (Value){tuple_type_new(flattener, COPY_ARRAY(flattener->arena, &field, 1), 1), value.leaves};
}

/* A formula that fails is run after all, which says why. */
Value formula_run(void *context, Arena *arena, const Expr *call, const Value *arguments) {
    Flattener *flattener = context;
    const TypedFunction *typed = (const TypedFunction *)call->as.call.function;
    Value value = {0};
    if (typed->formula && flattener->nesting < MAX_NESTING) {
        flattener->nesting++;
        value = evaluate_formula(flattener, typed, arguments);
        flattener->nesting--;
    }
    FunctionRunner runner = flattener->options->functions;
    return value.type ? value : runner.run(runner.context, arena, call, arguments);
}
