/* Operator records, MLS 14: operators become calls, and work on arrays as they do for numbers. */
#include "compiler/flatten/typing.h"

#include <string.h>

typedef VECTOR(const TypedFunction *) Functions;

Node *overload_home(const Node *node) {
    Node *home = NULL;
    for (const Body *body = node->body; body; body = body_next(body))
        if (body->text->prefix.is_operator && body->text->prefix.restriction == RESTRICTION_RECORD &&
            body->text->form != AST_SHORT_CLASS && !home)
            home = body->origin;
    return home;
}

Node *overload_class(Flattener *flattener, const Type *type) {
    const Node *node = type->kind == TYPE_RECORD ? map_get(&flattener->record_nodes, type->as.record) : NULL;
    return node ? overload_home(node) : NULL;
}

/* MLS 14.2 to 14.5. */
static bool is_well_formed(Flattener *flattener, const Node *record, const char *name, const TypedFunction *typed) {
    const Function *function = &typed->function;
    bool makes_record = strcmp(name, "'constructor'") == 0 || strcmp(name, "'0'") == 0;
    const Type *output = function->outputs.count == 1 ? function->outputs.items[0]->type : NULL;
    const char *fault = NULL;
    if (!output)
        fault = "must have exactly one output";
    else if (makes_record && overload_class(flattener, output) != record)
        fault = "must return the operator record";
    else if (strcmp(name, "'String'") == 0 && output->kind != TYPE_STRING)
        fault = "must return a String";
    else if (!makes_record && strcmp(name, "'String'") != 0 && strcmp(name, "'-'") != 0 && strcmp(name, "'not'") != 0 &&
             function->inputs.count < 2)
        fault = "must have two inputs";
    if (fault)
        report_error(flattener->compilation, function->span, "illegal-operator", "a function of %s %s (MLS 14)", name,
                     fault);
    return !fault;
}

static void add_function(Flattener *flattener, Node *record, const char *name, Node *node, Functions *functions) {
    Node *expanded = node && node->is_class ? node_class(flattener, node) : NULL;
    if (!expanded || !node_is(expanded, RESTRICTION_FUNCTION)) return;
    const TypedFunction *function = function_of(flattener, expanded);
    if (function && is_well_formed(flattener, record, name, function)) PUSH(flattener->arena, *functions, function);
}

static void collect_functions(Flattener *flattener, Node *record, const char *name, Functions *functions) {
    Node *member = record && node_expand(flattener, record)
                       ? node_member(flattener, record, name_of(flattener->compilation, name))
                       : NULL;
    Node *group = member && member->is_class ? node_class(flattener, member) : NULL;
    if (!group) return;
    add_function(flattener, record, name, group, functions);
    if (!node_is(group, RESTRICTION_OPERATOR)) return;
    for (const Body *body = group->body; body; body = body_next(body))
        FOR_EACH (i, body->text->elements.count)
            if (body->text->elements.items[i]->kind == AST_CLASS)
                add_function(flattener, record, name,
                             node_member(flattener, group, body->text->elements.items[i]->name), functions);
}

static bool has_ranks(const TypedFunction *function, Arguments arguments) {
    FOR_EACH (i, arguments.count) {
        if (arguments.names && arguments.names[i]) break;
        if (i >= function->inputs.count ||
            function->function.inputs.items[i]->type->rank != arguments.values[i]->type->rank)
            return false;
    }
    return true;
}

static const Expr *call_matching(const Context *context, Functions functions, const char *name, Arguments arguments,
                                 Span span) {
    const Expr *found = NULL;
    FOR_EACH (i, functions.count) {
        if (!has_ranks(functions.items[i], arguments)) continue;
        bool has_failed = false;
        Context trial = *context;
        trial.trial = &has_failed;
        const Expr *call = call_function(&trial, functions.items[i], arguments, span);
        if (has_failed) continue;
        if (found)
            return typing_error(context, span, "ambiguous-operator",
                                "several functions of %s take these arguments (MLS 14)", name);
        found = call;
    }
    return found;
}

const Expr *overload_call(const Context *context, Node *record, const char *name, Arguments arguments, Span span) {
    Functions functions = {0};
    collect_functions(context->flattener, record, name, &functions);
    return call_matching(context, functions, name, arguments, span);
}

static const char *operator_name(const Context *context, AstOperator op) {
    return arena_printf(context->arena, "'%s'", ast_operator_text(op));
}

typedef struct {
    AstOperator op;
    const Expr *left, *right;
    Span span;
} Operation;

static const Expr *unary_item(const Context *context, const Expr *position, const void *data) {
    const Operation *operation = data;
    return operator_unary(context, operation->op, select_item(context, operation->left, position), operation->span);
}

const Expr *overload_unary(const Context *context, AstOperator op, const Expr *operand, Span span) {
    if (op == AST_ADD || op == AST_ELEMENT_ADD) return operand;
    const char *name = op == AST_NOT ? "'not'" : "'-'";
    const Expr *call = overload_call(context, overload_class(context->flattener, operand->type), name,
                                     (Arguments){1, &operand, NULL}, span);
    if (call) return call;
    if (operand->type->rank > 0)
        return select_each(context, operand, 0, unary_item, &(Operation){op, operand, NULL, span});
    return typing_error(context, span, "type-mismatch", "%s has no unary operator %s (MLS 14.6)",
                        type_text(context, operand->type), name);
}

/* MLS 14.5, step 3: one operand goes through a constructor of the other's record. */
static const Expr *call_converting(const Context *context, Functions functions, const char *name, const Expr **operands,
                                   Span span) {
    const Expr *found = NULL;
    FOR_EACH (i, 2) {
        Node *record = overload_class(context->flattener, operands[1 - i]->type);
        if (!record || overload_class(context->flattener, operands[i]->type) == record) continue;
        const Expr *converted[] = {operands[0], operands[1]};
        converted[i] =
            overload_call(context, record, "'constructor'", (Arguments){1, &operands[i], NULL}, operands[i]->span);
        const Expr *call =
            converted[i] ? call_matching(context, functions, name, (Arguments){2, converted, NULL}, span) : NULL;
        if (call && found)
            return typing_error(context, span, "ambiguous-operator",
                                "either operand could be converted for %s (MLS 14.5)", name);
        if (call) found = call;
    }
    return found;
}

static AstOperator scalar_operator(AstOperator op) {
    if (op == AST_ELEMENT_ADD || op == AST_ELEMENT_SUBTRACT) return op == AST_ELEMENT_ADD ? AST_ADD : AST_SUBTRACT;
    return op >= AST_ELEMENT_MULTIPLY && op <= AST_ELEMENT_POWER ? op - AST_ELEMENT_MULTIPLY + AST_MULTIPLY : op;
}

static const Expr *binary_item(const Context *context, const Expr *position, const void *data) {
    const Operation *operation = data;
    const Expr *left = operation->left->type->rank ? select_item(context, operation->left, position) : operation->left;
    const Expr *right =
        operation->right->type->rank ? select_item(context, operation->right, position) : operation->right;
    return operator_binary(context, operation->op, left, right, operation->span);
}

static const Expr *scalar_product(const Context *context, const Expr *left, const Expr *right, Span span) {
    const Expr *products = select_each(context, left, 0, binary_item, &(Operation){AST_MULTIPLY, left, right, span});
    return is_error(products) ? products : overload_sum(context, products, span);
}

static const Expr *column_item(const Context *context, const Expr *position, const void *data) {
    const Operation *operation = data;
    const Expr **subscripts = NEW_ARRAY(context->arena, const Expr *, 2);
    subscripts[1] = position;
    const Expr *column = select_subscripts(context, operation->right, subscripts, operation->span);
    return scalar_product(context, operation->left, column, operation->span);
}

static const Expr *vector_times(const Context *context, const Expr *vector, const Expr *right, Span span) {
    if (right->type->rank == 1) return scalar_product(context, vector, right, span);
    return select_each(context, right, 1, column_item, &(Operation){AST_MULTIPLY, vector, right, span});
}

static const Expr *row_item(const Context *context, const Expr *position, const void *data) {
    const Operation *operation = data;
    return vector_times(context, select_item(context, operation->left, position), operation->right, operation->span);
}

/* MLS 14.5, step 4. */
static const Expr *array_operation(const Context *context, AstOperator op, const Expr *left, const Expr *right,
                                   Span span) {
    const Type *first = left->type;
    const Type *second = right->type;
    Operation operation = {op, left, right, span};
    if (op == AST_MULTIPLY && first->rank > 0 && second->rank > 0) {
        int32_t columns = first->dimensions[first->rank - 1].size;
        int32_t rows = second->dimensions[0].size;
        if (first->rank > 2 || second->rank > 2 || (columns != rows && columns >= 0 && rows >= 0)) return NULL;
        return first->rank == 1 ? vector_times(context, left, right, span)
                                : select_each(context, left, 0, row_item, &operation);
    }
    bool repeats = op == AST_MULTIPLY || scalar_operator(op) != op || (op == AST_DIVIDE && second->rank == 0);
    bool pairs = op != AST_DIVIDE && op != AST_POWER && op < AST_LESS;
    if (first->rank && second->rank ? !pairs || !sizes_agree(first, second) : !repeats) return NULL;
    return select_each(context, first->rank ? left : right, 0, binary_item, &operation);
}

const Expr *overload_binary(const Context *context, AstOperator op, const Expr *left, const Expr *right, Span span) {
    Flattener *flattener = context->flattener;
    bool has_array = left->type->rank + right->type->rank > 0;
    const char *name = operator_name(context, has_array ? op : scalar_operator(op));
    Node *records[] = {overload_class(flattener, left->type), overload_class(flattener, right->type)};
    Functions functions = {0};
    collect_functions(flattener, records[0], name, &functions);
    if (records[1] != records[0]) collect_functions(flattener, records[1], name, &functions);
    const Expr *operands[] = {left, right};
    const Expr *call = call_matching(context, functions, name, (Arguments){2, operands, NULL}, span);
    if (!call) call = call_converting(context, functions, name, operands, span);
    return call || !has_array || (!records[0] && !records[1]) ? call : array_operation(context, op, left, right, span);
}

/* In halves, so that a long sum does not nest deeply. */
static const Expr *sum_between(const Context *context, const Expr *array, int32_t first, int32_t count, Span span) {
    if (count > 1) {
        const Expr *left = sum_between(context, array, first, count - count / 2, span);
        return operator_binary(context, AST_ADD, left,
                               sum_between(context, array, first + count - count / 2, count / 2, span), span);
    }
    const Expr *item = select_item(context, array, build_integer(context, first + 1, span));
    return item->type->rank > 0 ? overload_sum(context, item, span) : item;
}

static const Expr *row_sum(const Context *context, const Expr *position, const void *data) {
    const Expr *row = select_item(context, data, position);
    return overload_sum(context, row, row->span);
}

static const Local *local_new(const Context *context, const char *name, const Type *type, Causality causality,
                              Span span) {
    Local local = {.name = name_of(context->flattener->compilation, name),
                   .span = span,
                   .type = type,
                   .causality = causality,
                   .sizes = {type->rank, NEW_ARRAY(context->arena, const Expr *, type->rank)}};
    return COPY_ARRAY(context->arena, &local, 1);
}

/* A vector of unknown size is added up by a function that is made for it:
 * `total := first; for term in terms loop total := total + term; end for`. */
static const Expr *call_sum(const Context *context, const Expr *vector, const Expr *zero, Span span) {
    const Local **locals = NEW_ARRAY(context->arena, const Local *, 3);
    locals[0] = local_new(context, "terms", vector->type, CAUSALITY_INPUT, span);
    locals[1] = local_new(context, "first", zero->type, CAUSALITY_INPUT, span);
    locals[2] = local_new(context, "total", zero->type, CAUSALITY_OUTPUT, span);
    ((Local *)locals[2])->binding = build_local(context, locals[1], VARIABILITY_CONTINUOUS, span);
    Statement *loop = build_statement(context, STATEMENT_FOR, span);
    loop->as.loop.control = build_local(context, locals[0], VARIABILITY_CONTINUOUS, span);
    const Expr *term =
        iterator_local(context, name_of(context->flattener->compilation, "term"), loop->as.loop.control, span);
    Statement *addition = build_statement(context, STATEMENT_ASSIGNMENT, span);
    addition->as.sides.left = build_local(context, locals[2], VARIABILITY_CONTINUOUS, span);
    addition->as.sides.right = operator_binary(context, AST_ADD, addition->as.sides.left, term, span);
    if (is_error(addition->as.sides.right)) return addition->as.sides.right;
    loop->as.loop.iterator = term->as.local;
    loop->as.loop.body = (StatementList){1, COPY_ARRAY(context->arena, &addition, 1)};
    TypedFunction *sum = NEW(context->arena, TypedFunction);
    sum->function = (Function){.name = arena_printf(context->arena, "%s.sum", type_name(zero->type)),
                               .span = span,
                               .inputs = {2, locals},
                               .outputs = {1, locals + 2},
                               .variables = {1, locals + 2},
                               .body = {1, COPY_ARRAY(context->arena, &loop, 1)}};
    sum->is_complete = true;
    PUSH(context->arena, context->flattener->model->functions, &sum->function);
    Expr *call = expr_new(context->arena, EXPR_CALL, zero->type, vector->variability, span);
    call->as.call.function = &sum->function;
    const Expr *arguments[] = {vector, zero};
    call->as.call.arguments = (ExprList){2, COPY_ARRAY(context->arena, arguments, 2)};
    return call;
}

const Expr *overload_sum(const Context *context, const Expr *array, Span span) {
    int32_t size = array->type->dimensions[0].size;
    if (size > 0) return sum_between(context, array, 0, size, span);
    const Expr *zero =
        overload_call(context, overload_class(context->flattener, array->type), "'0'", (Arguments){0}, span);
    if (!zero)
        return typing_error(context, span, "type-mismatch",
                            "a sum of %s that may be empty needs its operator '0' (MLS 10.3.4)",
                            type_name(array->type));
    if (size == 0) return zero;
    if (array->type->rank > 1) array = select_each(context, array, 0, row_sum, array);
    return is_error(array) ? array : call_sum(context, array, zero, span);
}

void overload_check_flow(Flattener *flattener, Node *node) {
    static const char *const names[] = {"'+'", "'-'", "'0'"};
    Node *record = overload_home(node);
    FOR_EACH (i, COUNT_OF(names))
        if (node_expand(flattener, record) &&
            !node_member(flattener, record, name_of(flattener->compilation, names[i])))
            report_error(flattener->compilation, node->element->span, "illegal-flow",
                         "'%s' is a flow, so its operator record must define %s (MLS 9.2)", node->name, names[i]);
}
