/* The evaluator's walk. Numbers have a path of their own that allocates nothing; arrays, records and strings are
 * lists of leaves in the evaluator's arena. */
#include "compiler/flat/evaluation.h"
#include "runtime/limits.h"

#include <float.h>
#include <math.h>
#include <string.h>

struct IteratorValue {
    const Local *iterator;
    Value value;
    const struct IteratorValue *outer;
};

static Value evaluate_compound(Evaluator *evaluator, const Expr *expr);

Value evaluation_fault(Evaluator *evaluator, const Expr *expr, const char *code, const char *format, ...) {
    if (evaluator->is_quiet) return NO_VALUE;
    Text message = {.arena = evaluator->arena};
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(&message, format, arguments);
    va_end(arguments);
    report_error(evaluator->compilation, expr->span, code, "%s", text_string(&message));
    return NO_VALUE;
}

bool evaluation_fits(Evaluator *evaluator, const Expr *expr, double leaf_count) {
    if (leaf_count <= MAX_LEAF_COUNT) return true;
    evaluation_fault(evaluator, expr, "limit", "this array has more than the limit of %d elements", MAX_LEAF_COUNT);
    return false;
}

Value *evaluate_list(Evaluator *evaluator, ExprList list) {
    Value *values = NEW_ARRAY(evaluator->arena, Value, list.count);
    FOR_EACH (i, list.count) {
        if (!list.items[i]) continue;
        values[i] = flat_evaluate(evaluator, list.items[i]);
        if (!values[i].type) return NULL;
    }
    return values;
}

Value evaluation_gather(Evaluator *evaluator, Gather gather, const Leaf *leaves) {
    if (!gather.type) return NO_VALUE;
    int32_t count = type_leaf_count(gather.type);
    Leaf *result = NEW_ARRAY(evaluator->arena, Leaf, count);
    FOR_EACH (i, count) {
        int32_t source = gather.sources[i];
        result[i] = source >= 0 ? leaves[source] : (Leaf){.number = source == GATHER_ONE};
    }
    return (Value){gather.type, result};
}

const Type *evaluation_common_shape(const Value *values, int32_t count) {
    const Type *shape = values[0].type;
    FOR_EACH (i, count) {
        if (shape->rank == 0) shape = values[i].type;
        if (values[i].type->rank > 0 && !type_same_sizes(shape, values[i].type)) return NULL;
    }
    return shape;
}

const Type *evaluation_type(Evaluator *evaluator, const Expr *expr, const Type *shape) {
    if (type_same_sizes(expr->type, shape)) return expr->type;
    return type_with_dimensions(evaluator->arena, expr->type, shape->rank, shape->dimensions);
}

/* ---- Numbers. ---- */

static Value read_local(Evaluator *evaluator, const Expr *expr) {
    for (const struct IteratorValue *bound = evaluator->iterators; bound; bound = bound->outer)
        if (bound->iterator == expr->as.local) return bound->value;
    return evaluator->read(evaluator, expr);
}

static bool take_number(Value value, double *number) {
    if (value.type) *number = value.leaves[0].number;
    return value.type;
}

static bool number_of_sum(Evaluator *evaluator, const Expr *expr, double *number) {
    double total = 0, term;
    FOR_EACH (i, expr->as.sum.terms.count) {
        if (!flat_evaluate_number(evaluator, expr->as.sum.terms.items[i], &term)) return false;
        if (expr->as.sum.is_subtracted[i]) term = -term;
        total = i == 0 ? term : total + term;
    }
    *number = total;
    return true;
}

static const char *string_of(Leaf leaf) {
    return leaf.string ? leaf.string : "";
}

static bool compare_strings(Evaluator *evaluator, const Expr *expr, double *number) {
    Value left = flat_evaluate(evaluator, expr->as.binary.left);
    Value right = left.type ? flat_evaluate(evaluator, expr->as.binary.right) : NO_VALUE;
    if (!right.type) return false;
    int order = strcmp(string_of(*left.leaves), string_of(*right.leaves));
    return evaluate_element(evaluator, expr, order, 0, number);
}

static bool number_of_binary(Evaluator *evaluator, const Expr *expr, double *number) {
    BinaryOperator op = expr->as.binary.op;
    if (op == BINARY_MATRIX_PRODUCT) return take_number(evaluate_compound(evaluator, expr), number);
    if (expr->as.binary.left->type->kind == TYPE_STRING) return compare_strings(evaluator, expr, number);
    double left, right;
    if (!flat_evaluate_number(evaluator, expr->as.binary.left, &left)) return false;
    /* Libraries guard a subscript or a division with `n > 0 and ...`. */
    if ((op == BINARY_AND && left == 0) || (op == BINARY_OR && left != 0)) {
        *number = left;
        return true;
    }
    return flat_evaluate_number(evaluator, expr->as.binary.right, &right) &&
           evaluate_element(evaluator, expr, left, right, number);
}

static bool number_of_builtin(Evaluator *evaluator, const Expr *expr, double *number) {
    Builtin which = expr->as.builtin.which;
    if (!builtin_is_elementwise(which) || which == BUILTIN_SEMI_LINEAR || which == BUILTIN_HOMOTOPY)
        return take_number(evaluate_builtin(evaluator, expr), number);
    ExprList arguments = expr->as.builtin.arguments;
    double first, second = 0;
    return flat_evaluate_number(evaluator, arguments.items[0], &first) &&
           (arguments.count < 2 || flat_evaluate_number(evaluator, arguments.items[1], &second)) &&
           evaluate_element(evaluator, expr, first, second, number);
}

static const Expr *branch_taken(Evaluator *evaluator, const Expr *expr) {
    double condition;
    if (!flat_evaluate_number(evaluator, expr->as.choice.condition, &condition)) return NULL;
    return condition != 0 ? expr->as.choice.then : expr->as.choice.otherwise;
}

/* An element of an array, selected by scalars. Returns its number, or -1. */
static int32_t select_element(Evaluator *evaluator, const Expr *expr, const Type *array) {
    int32_t element = 0;
    FOR_EACH (i, array->rank) {
        const Expr *subscript = expr->as.subscript.subscripts.items[i];
        double number;
        if (!flat_evaluate_number(evaluator, subscript, &number)) return -1;
        double position = subscript_position(subscript->type, number);
        int32_t size = array->dimensions[i].size;
        if (!(position >= 0 && position < size)) {
            evaluation_fault(evaluator, subscript, "subscript-range", "the subscript %.0f is outside 1 to %d", number,
                             size);
            return -1;
        }
        element = element * size + (int32_t)position;
    }
    return element;
}

static bool number_of_subscript(Evaluator *evaluator, const Expr *expr, double *number) {
    const Expr *whole = expr->as.subscript.array;
    if (whole->kind == EXPR_SLOT && evaluator->read_element) {
        int32_t element = select_element(evaluator, expr, whole->type);
        return element >= 0 && evaluator->read_element(evaluator, whole, element, number);
    }
    Value array = flat_evaluate(evaluator, whole);
    int32_t element = array.type ? select_element(evaluator, expr, array.type) : -1;
    if (element >= 0) *number = array.leaves[element].number;
    return element >= 0;
}

bool flat_evaluate_number(Evaluator *evaluator, const Expr *expr, double *number) {
    if (expr->type->kind == TYPE_ERROR) return false;
    switch (expr->kind) {
    case EXPR_LITERAL: *number = expr->as.literal.leaves[0].number; return true;
    case EXPR_SLOT:
    case EXPR_TIME: return take_number(evaluator->read(evaluator, expr), number);
    case EXPR_LOCAL: return take_number(read_local(evaluator, expr), number);
    case EXPR_NEGATE:
    case EXPR_NOT:
        if (!flat_evaluate_number(evaluator, expr->as.operand, number)) return false;
        *number = expr->kind == EXPR_NOT ? *number == 0 : -*number;
        return true;
    case EXPR_SUM: return number_of_sum(evaluator, expr, number);
    case EXPR_BINARY: return number_of_binary(evaluator, expr, number);
    case EXPR_IF: expr = branch_taken(evaluator, expr); return expr && flat_evaluate_number(evaluator, expr, number);
    case EXPR_SUBSCRIPT: return number_of_subscript(evaluator, expr, number);
    case EXPR_BUILTIN: return number_of_builtin(evaluator, expr, number);
    case EXPR_RANGE:
    case EXPR_ARRAY:
    case EXPR_RECORD:
    case EXPR_TUPLE:
    case EXPR_FIELD:
    case EXPR_COMPREHENSION:
    case EXPR_CALL:
    case EXPR_FUNCTION: return take_number(evaluate_compound(evaluator, expr), number);
    }
    UNREACHABLE();
}

/* ---- Arrays, records and strings. ---- */

/* `read` may reuse the place of a scalar. */
static Value keep(Evaluator *evaluator, Value value) {
    if (value.type && value.type->rank == 0 && !type_has_fields(value.type))
        value.leaves = COPY_ARRAY(evaluator->arena, value.leaves, 1);
    return value;
}

static Value evaluate_unary(Evaluator *evaluator, const Expr *expr) {
    Value operand = flat_evaluate(evaluator, expr->as.operand);
    if (!operand.type) return NO_VALUE;
    int32_t count = type_leaf_count(operand.type);
    Leaf *leaves = NEW_ARRAY(evaluator->arena, Leaf, count);
    FOR_EACH (i, count)
        leaves[i].number = expr->kind == EXPR_NOT ? operand.leaves[i].number == 0 : -operand.leaves[i].number;
    return (Value){operand.type, leaves};
}

static Leaf add_leaves(Evaluator *evaluator, const Expr *sum, const Value *terms, int32_t leaf) {
    Text joined = {.arena = evaluator->arena};
    double total = 0;
    FOR_EACH (i, sum->as.sum.terms.count) {
        Leaf term = terms[i].leaves[terms[i].type->rank ? leaf : 0];
        if (sum->type->kind == TYPE_STRING)
            text_append(&joined, string_of(term));
        else
            total += sum->as.sum.is_subtracted[i] ? -term.number : term.number;
    }
    return sum->type->kind == TYPE_STRING ? (Leaf){.string = text_string(&joined)} : (Leaf){.number = total};
}

static Value evaluate_sum(Evaluator *evaluator, const Expr *expr) {
    const Value *terms = evaluate_list(evaluator, expr->as.sum.terms);
    if (!terms) return NO_VALUE;
    const Type *shape = evaluation_common_shape(terms, expr->as.sum.terms.count);
    if (!shape) return evaluation_fault(evaluator, expr, "size-mismatch", "the terms of this sum differ in size");
    int32_t count = type_element_count(shape);
    Leaf *leaves = NEW_ARRAY(evaluator->arena, Leaf, count);
    FOR_EACH (i, count) {
        leaves[i] = add_leaves(evaluator, expr, terms, i);
        if (expr->type->kind == TYPE_STRING && strlen(leaves[i].string) > SIM_LONGEST_STRING)
            return evaluation_fault(evaluator, expr, "limit", "a string has at most %d bytes", SIM_LONGEST_STRING);
    }
    return (Value){evaluation_type(evaluator, expr, shape), leaves};
}

static Value evaluate_binary(Evaluator *evaluator, const Expr *expr) {
    Value left = flat_evaluate(evaluator, expr->as.binary.left);
    Value right = left.type ? flat_evaluate(evaluator, expr->as.binary.right) : NO_VALUE;
    if (!right.type) return NO_VALUE;
    if (expr->as.binary.op == BINARY_MATRIX_PRODUCT) return evaluate_matrix_product(evaluator, expr, left, right);
    if (expr->as.binary.op == BINARY_MATRIX_POWER)
        return evaluate_matrix_power(evaluator, expr, left, right.leaves[0].number);
    return evaluate_elements(evaluator, expr, left, right);
}

double flat_range_size(double start, double step, double stop) {
    /* 0:0.1:0.3 has four values, although the quotient falls short of 3 by its rounding errors. */
    double steps = (stop - start) / step;
    double slack = fmin(4 * DBL_EPSILON * fmax(fabs(start), fabs(stop)) / fabs(step), 1e-6);
    return fmax(floor(steps + slack) + 1, 0);
}

static Value evaluate_range(Evaluator *evaluator, const Expr *expr) {
    double start, step = 1, stop;
    if (!flat_evaluate_number(evaluator, expr->as.range.start, &start) ||
        (expr->as.range.step && !flat_evaluate_number(evaluator, expr->as.range.step, &step)) ||
        !flat_evaluate_number(evaluator, expr->as.range.stop, &stop))
        return NO_VALUE;
    if (step == 0) return evaluation_fault(evaluator, expr, "domain", "the step of this range is zero");
    double size = flat_range_size(start, step, stop);
    if (!evaluation_fits(evaluator, expr, size)) return NO_VALUE;
    Dimension dimension = {.size = (int32_t)size};
    Leaf *leaves = NEW_ARRAY(evaluator->arena, Leaf, dimension.size);
    FOR_EACH (i, dimension.size) leaves[i].number = start + i * step;
    return (Value){evaluation_type(evaluator, expr, &(Type){.rank = 1, .dimensions = &dimension}), leaves};
}

static const Leaf *join_leaves(Evaluator *evaluator, const Expr *expr, const Value *items, int32_t count) {
    double total = 0;
    FOR_EACH (i, count) total += type_leaf_count(items[i].type);
    if (!evaluation_fits(evaluator, expr, total)) return NULL;
    Leaf *leaves = NEW_ARRAY(evaluator->arena, Leaf, total), *next = leaves;
    FOR_EACH (i, count) {
        int32_t size = type_leaf_count(items[i].type);
        FOR_EACH (j, size) *next++ = items[i].leaves[j];
    }
    return leaves;
}

static const Type *empty_array_type(Evaluator *evaluator, const Type *type) {
    Dimension *dimensions = COPY_ARRAY(evaluator->arena, type->dimensions, type->rank);
    FOR_EACH (i, type->rank)
        if (i == 0 || dimensions[i].size == SIZE_UNKNOWN) dimensions[i].size = 0;
    return type_with_dimensions(evaluator->arena, type, type->rank, dimensions);
}

static Value array_of_items(Evaluator *evaluator, const Expr *expr, const Value *items, int32_t count) {
    if (count == 0) return (Value){empty_array_type(evaluator, expr->type), NEW(evaluator->arena, Leaf)};
    const Type *first = items[0].type;
    FOR_EACH (i, count)
        if (!type_same_sizes(first, items[i].type) || type_leaf_count(first) != type_leaf_count(items[i].type))
            return evaluation_fault(evaluator, expr, "size-mismatch", "the elements of this array differ in size");
    const Leaf *leaves = join_leaves(evaluator, expr, items, count);
    if (!leaves) return NO_VALUE;
    const Type *type = type_array_of(evaluator->arena, first, count);
    bool has_open_fields = type_has_fields(type) && type_leaf_count(expr->type) == SIZE_UNKNOWN;
    return (Value){has_open_fields ? type : evaluation_type(evaluator, expr, type), leaves};
}

static Value evaluate_array(Evaluator *evaluator, const Expr *expr) {
    const Value *items = evaluate_list(evaluator, expr->as.items);
    return items ? array_of_items(evaluator, expr, items, expr->as.items.count) : NO_VALUE;
}

/* A record of the class `like`, or a tuple without one, whose fields have the actual sizes. */
static Value record_of_items(Evaluator *evaluator, const Expr *expr, const Type *like, const Value *items,
                             int32_t count) {
    const Leaf *leaves = join_leaves(evaluator, expr, items, count);
    if (!leaves) return NO_VALUE;
    if (like && type_leaf_count(like) != SIZE_UNKNOWN) return (Value){like, leaves};
    Field *fields = NEW_ARRAY(evaluator->arena, Field, count);
    FOR_EACH (i, count) {
        const Type *actual = items[i].type;
        if (like) fields[i] = like->as.record->fields[i];
        fields[i].type = like && !type_has_fields(actual)
                             ? type_with_dimensions(evaluator->arena, fields[i].type, actual->rank, actual->dimensions)
                             : actual;
    }
    Record *record = NEW(evaluator->arena, Record);
    *record = (Record){like ? like->as.record->name : "", count, fields};
    Type *type = NEW(evaluator->arena, Type);
    *type = (Type){.kind = like ? like->kind : TYPE_TUPLE, .as.record = record};
    return (Value){type, leaves};
}

static Value evaluate_record(Evaluator *evaluator, const Expr *expr) {
    const Value *items = evaluate_list(evaluator, expr->as.items);
    return items ? record_of_items(evaluator, expr, expr->type, items, expr->as.items.count) : NO_VALUE;
}

static Value evaluate_bound_arguments(Evaluator *evaluator, const Expr *expr) {
    Value *arguments = evaluate_list(evaluator, expr->as.call.arguments);
    if (!arguments) return NO_VALUE;
    int32_t count = 0;
    FOR_EACH (i, expr->as.call.arguments.count)
        if (arguments[i].type) arguments[count++] = arguments[i];
    return record_of_items(evaluator, expr, NULL, arguments, count);
}

static Value field_of(Evaluator *evaluator, Value record, int32_t field) {
    if (!record.type) return NO_VALUE;
    if (record.type->rank > 0)
        return evaluation_gather(evaluator, flat_gather_field(evaluator->arena, record.type, field), record.leaves);
    const Record *fields = record.type->as.record;
    return (Value){fields->fields[field].type, record.leaves + type_field_offset(fields, field)};
}

static Value evaluate_subscript(Evaluator *evaluator, const Expr *expr) {
    Value array = flat_evaluate(evaluator, expr->as.subscript.array);
    if (!array.type) return NO_VALUE;
    if (expr->type->rank == 0) {
        int32_t element = select_element(evaluator, expr, array.type);
        if (element < 0) return NO_VALUE;
        const Type *type = type_with_dimensions(evaluator->arena, array.type, 0, NULL);
        return (Value){type, array.leaves + element * type_leaf_count(type)};
    }
    const Value *subscripts = evaluate_list(evaluator, expr->as.subscript.subscripts);
    if (!subscripts) return NO_VALUE;
    Compilation *listener = evaluator->is_quiet ? NULL : evaluator->compilation;
    Gather gather = flat_gather_subscripts(listener, evaluator->arena, expr->span, array.type, subscripts);
    return evaluation_gather(evaluator, gather, array.leaves);
}

static Value evaluate_comprehension(Evaluator *evaluator, const Expr *expr) {
    Value range = flat_evaluate(evaluator, expr->as.comprehension.range);
    if (!range.type) return NO_VALUE;
    int32_t count = range.type->dimensions[0].size;
    struct IteratorValue bound = {
        expr->as.comprehension.iterator, {type_item(evaluator->arena, range.type), NULL}, evaluator->iterators};
    int32_t stride = type_leaf_count(bound.value.type), done = 0;
    Value *items = NEW_ARRAY(evaluator->arena, Value, count);
    evaluator->iterators = &bound;
    for (; done < count; done++) {
        bound.value.leaves = range.leaves + done * stride;
        items[done] = flat_evaluate(evaluator, expr->as.comprehension.body);
        if (!items[done].type) break;
        if (done == 0 && !evaluation_fits(evaluator, expr, (double)count * type_leaf_count(items[0].type))) break;
    }
    evaluator->iterators = bound.outer;
    return done == count ? array_of_items(evaluator, expr, items, count) : NO_VALUE;
}

static Value evaluate_call(Evaluator *evaluator, const Expr *expr) {
    const Value *arguments = evaluator->functions.run ? evaluate_list(evaluator, expr->as.call.arguments) : NULL;
    if (!arguments) return NO_VALUE;
    Value outputs = evaluator->functions.run(evaluator->functions.context, evaluator->arena, expr, arguments);
    return expr->type->kind == TYPE_TUPLE ? outputs : field_of(evaluator, outputs, 0);
}

static Value evaluate_compound(Evaluator *evaluator, const Expr *expr) {
    if (expr->type->kind == TYPE_ERROR) return NO_VALUE;
    switch (expr->kind) {
    case EXPR_LITERAL: return (Value){expr->type, expr->as.literal.leaves};
    case EXPR_SLOT:
    case EXPR_TIME: return keep(evaluator, evaluator->read(evaluator, expr));
    case EXPR_LOCAL: return keep(evaluator, read_local(evaluator, expr));
    case EXPR_NEGATE:
    case EXPR_NOT: return evaluate_unary(evaluator, expr);
    case EXPR_SUM: return evaluate_sum(evaluator, expr);
    case EXPR_BINARY: return evaluate_binary(evaluator, expr);
    case EXPR_IF: expr = branch_taken(evaluator, expr); return expr ? flat_evaluate(evaluator, expr) : NO_VALUE;
    case EXPR_RANGE: return evaluate_range(evaluator, expr);
    case EXPR_ARRAY: return evaluate_array(evaluator, expr);
    case EXPR_RECORD: return evaluate_record(evaluator, expr);
    case EXPR_TUPLE: return NO_VALUE; /* a target, which has no value */
    case EXPR_FIELD: return field_of(evaluator, flat_evaluate(evaluator, expr->as.field.record), expr->as.field.index);
    case EXPR_SUBSCRIPT: return evaluate_subscript(evaluator, expr);
    case EXPR_COMPREHENSION: return evaluate_comprehension(evaluator, expr);
    case EXPR_BUILTIN: return keep(evaluator, evaluate_builtin(evaluator, expr));
    case EXPR_CALL: return evaluate_call(evaluator, expr);
    case EXPR_FUNCTION: return evaluate_bound_arguments(evaluator, expr);
    }
    UNREACHABLE();
}

Value flat_evaluate(Evaluator *evaluator, const Expr *expr) {
    if (!type_is_number(expr->type) || expr->kind == EXPR_LITERAL) return evaluate_compound(evaluator, expr);
    Leaf leaf;
    if (!flat_evaluate_number(evaluator, expr, &leaf.number)) return NO_VALUE;
    return (Value){expr->type, COPY_ARRAY(evaluator->arena, &leaf, 1)};
}
