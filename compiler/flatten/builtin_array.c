/* The built-in functions of arrays, MLS 10.3. */
#include "compiler/flatten/builtin.h"

static int32_t size_of(const Expr *array, int32_t index) {
    return array->type->dimensions[index].size;
}

static bool may_equal(int32_t size, int32_t other) {
    return size == other || size == SIZE_UNKNOWN || other == SIZE_UNKNOWN;
}

static const Type *matrix_type(const BuiltinCall *call, const Type *element, int32_t rows, int32_t columns) {
    return type_with_dimensions(call->context->arena, element, 2, (Dimension[]){{rows, NULL}, {columns, NULL}});
}

static const Type *vector_type(const BuiltinCall *call, const Type *element, int32_t size) {
    return type_with_dimensions(call->context->arena, element, 1, &(Dimension){size, NULL});
}

/* Only the dimensions of the argument count, so it may be an array of any class. */
static const Expr *sized_argument(const Context *context, const AstExpr *ast) {
    if (ast->kind != AST_REFERENCE || context->function || context->frame) return expression_type(context, ast);
    bool has_failed = false;
    Context trial = *context;
    trial.trial = &has_failed;
    const Expr *component = reference_type(&trial, &ast->as.reference, USE_COMPONENT);
    return component && !has_failed ? component : expression_type(context, ast);
}

static const Expr *size_in_progress(const Context *context, Node *node, const Expr *index, Span span) {
    int32_t number = structure_size(context, index);
    Dimension dimension = {0};
    if (number < 1 || number > node->dimensions.count)
        return typing_error(context, index->span, "subscript-range", "'%s' has no such dimension (MLS 10.3.1)",
                            node->name);
    if (node->parent->count > 1 && context->recording) context->recording->is_unique = true;
    if (!node_dimension(context->flattener, node, number - 1, place_occurrence(context->place, node->parent),
                        &dimension))
        return build_error(context, span);
    return build_integer(context, dimension.size, span);
}

static const Expr *all_sizes(const Context *context, const Expr *array, Span span) {
    const Expr *sizes[MAX_RANK];
    if (array->type->rank == 0)
        return build_zero(context, type_array_of(context->arena, type_scalar(TYPE_INTEGER), 0), span);
    FOR_EACH (i, array->type->rank) sizes[i] = build_size(context, array, i, span);
    return array_constructor(context, (ExprList){array->type->rank, sizes}, span);
}

static const Expr *type_size(const BuiltinCall *call) {
    const Context *context = call->context;
    const AstArguments *arguments = call->ast->as.call.arguments;
    AstExprList given = arguments->positional;
    if (given.count < 1 || given.count > 2 || arguments->named.count > 0 || arguments->iterators.count > 0)
        return typing_error(context, call->span, "missing-argument",
                            "'size' takes an array and perhaps a dimension (MLS 10.3.1)");
    const Expr *index =
        given.count == 2 ? expression_scalar(context, given.items[1], TYPE_INTEGER, "the dimension") : NULL;
    if (index && is_error(index)) return index;
    Node *node = index ? reference_simple(context, given.items[0]) : NULL;
    if (node && node->shaping == IN_PROGRESS && node->expansion == FINISHED)
        return size_in_progress(context, node, index, call->span);
    const Expr *array = sized_argument(context, given.items[0]);
    if (is_error(array)) return array;
    if (!index) return all_sizes(context, array, call->span);
    Value known =
        expr_fixity(context->flattener, index) <= FIXITY_PARAMETRIC ? structure_decide(context, index) : (Value){0};
    double number = known.type ? known.leaves->number : 1;
    if (number < 1 || number > array->type->rank)
        return typing_error(context, index->span, "subscript-range", "%s has no dimension %.0f (MLS 10.3.1)",
                            type_text(context, array->type), number);
    if (known.type) return build_size(context, array, (int32_t)number - 1, call->span);
    return select_item(context, all_sizes(context, array, call->span), index);
}

static const Expr *type_ndims(const BuiltinCall *call) {
    return build_integer(call->context, call->arguments[0]->type->rank, call->span);
}

static const Expr *fill_with(const BuiltinCall *call, const Expr *item, int32_t first) {
    for (int32_t i = first; i < call->count; i++)
        if (!builtin_takes(call, i, TYPE_INTEGER)) return build_error(call->context, call->span);
    if (call->count - first + item->type->rank > MAX_RANK)
        return typing_error(call->context, call->span, "limit", "an array has at most %d dimensions", MAX_RANK);
    return build_fill(call->context, item, (ExprList){call->count - first, call->arguments + first}, call->span);
}

static const Expr *type_fill(const BuiltinCall *call) {
    return fill_with(call, call->arguments[0], 1);
}

static const Expr *type_zeros(const BuiltinCall *call) {
    return fill_with(call, build_integer(call->context, 0, call->span), 0);
}

static const Expr *type_ones(const BuiltinCall *call) {
    return fill_with(call, build_integer(call->context, 1, call->span), 0);
}

/* Also puts the size in the argument's place, if it is known. */
static int32_t size_argument(const BuiltinCall *call, int32_t index) {
    int32_t size = structure_size(call->context, call->arguments[index]);
    if (size != SIZE_UNKNOWN) call->arguments[index] = build_integer(call->context, size, call->arguments[index]->span);
    return size;
}

static const Expr *type_identity(const BuiltinCall *call) {
    if (!builtin_takes(call, 0, TYPE_INTEGER)) return build_error(call->context, call->span);
    int32_t size = size_argument(call, 0);
    return builtin_result(call, BUILTIN_IDENTITY, matrix_type(call, type_scalar(TYPE_INTEGER), size, size));
}

static const Expr *type_diagonal(const BuiltinCall *call) {
    const Expr *vector = call->arguments[0];
    if (vector->type->rank != 1 || !is_numeric(vector->type)) return builtin_misfit(call, 0, "a vector of numbers");
    return builtin_result(call, BUILTIN_DIAGONAL,
                          matrix_type(call, vector->type, size_of(vector, 0), size_of(vector, 0)));
}

static const Expr *type_linspace(const BuiltinCall *call) {
    if (!builtin_takes(call, 0, TYPE_REAL) || !builtin_takes(call, 1, TYPE_REAL) ||
        !builtin_takes(call, 2, TYPE_INTEGER))
        return build_error(call->context, call->span);
    int32_t size = size_argument(call, 2);
    if ((size == 0 || size == 1) && !call->context->is_algorithm)
        return typing_error(call->context, call->arguments[2]->span, "domain",
                            "'linspace' needs at least 2 points (MLS 10.3.3)");
    return builtin_result(call, BUILTIN_LINSPACE, vector_type(call, type_scalar(TYPE_REAL), size));
}

static const Expr *type_cat(const BuiltinCall *call) {
    if (!builtin_takes(call, 0, TYPE_INTEGER) ||
        !structure_require(call->context, call->arguments[0], "the dimension of 'cat'"))
        return build_error(call->context, call->span);
    return array_concatenate(call->context, size_argument(call, 0) - 1,
                             (ExprList){call->count - 1, call->arguments + 1}, call->span);
}

static const Expr *type_promote(const BuiltinCall *call) {
    const Type *type = call->arguments[0]->type;
    if (!builtin_takes(call, 1, TYPE_INTEGER)) return build_error(call->context, call->span);
    int32_t rank = size_argument(call, 1);
    if (rank < type->rank || rank > MAX_RANK)
        return builtin_misfit(call, 1, "a constant, no less than the array's dimensions");
    return array_promote(call->context, call->arguments[0], rank);
}

static const Expr *type_scalar_of(const BuiltinCall *call) {
    const Expr *array = call->arguments[0];
    FOR_EACH (i, array->type->rank)
        if (!may_equal(size_of(array, i), 1)) return builtin_misfit(call, 0, "an array of one element");
    return builtin_result(call, BUILTIN_SCALAR, type_element(call->context, array->type));
}

static const Expr *type_vector(const BuiltinCall *call) {
    const Expr *array = call->arguments[0];
    int32_t long_count = 0;
    FOR_EACH (i, array->type->rank) long_count += size_of(array, i) > 1;
    if (long_count > 1) return builtin_misfit(call, 0, "an array with at most one dimension longer than 1");
    return builtin_result(call, BUILTIN_VECTOR, vector_type(call, array->type, type_element_count(array->type)));
}

static const Expr *type_matrix(const BuiltinCall *call) {
    const Expr *array = call->arguments[0];
    if (array->type->rank <= 2) return array_promote(call->context, array, 2);
    for (int32_t i = 2; i < array->type->rank; i++)
        if (!may_equal(size_of(array, i), 1))
            return builtin_misfit(call, 0, "an array whose dimensions after the second have size 1");
    return builtin_result(call, BUILTIN_MATRIX, matrix_type(call, array->type, size_of(array, 0), size_of(array, 1)));
}

static const Expr *type_transpose(const BuiltinCall *call) {
    const Type *type = call->arguments[0]->type;
    if (type->rank < 2) return builtin_misfit(call, 0, "a matrix");
    Dimension *dimensions = COPY_ARRAY(call->context->arena, type->dimensions, type->rank);
    dimensions[0] = type->dimensions[1];
    dimensions[1] = type->dimensions[0];
    return builtin_result(call, BUILTIN_TRANSPOSE,
                          type_with_dimensions(call->context->arena, type, type->rank, dimensions));
}

static const Expr *type_symmetric(const BuiltinCall *call) {
    const Expr *matrix = call->arguments[0];
    if (matrix->type->rank != 2 || !may_equal(size_of(matrix, 0), size_of(matrix, 1)))
        return builtin_misfit(call, 0, "a square matrix");
    return builtin_result(call, BUILTIN_SYMMETRIC, matrix->type);
}

/* outerProduct, cross and skew. */
static const Expr *type_of_vectors(const BuiltinCall *call) {
    Builtin which = call->entry->which;
    const Type *element = type_scalar(TYPE_INTEGER);
    FOR_EACH (i, call->count) {
        const Expr *vector = call->arguments[i];
        if (vector->type->rank != 1 || !is_numeric(vector->type)) return builtin_misfit(call, i, "a vector of numbers");
        if (which != BUILTIN_OUTER_PRODUCT && !may_equal(size_of(vector, 0), 3))
            return builtin_misfit(call, i, "a vector of size 3");
        if (vector->type->kind == TYPE_REAL) element = vector->type;
    }
    if (which == BUILTIN_OUTER_PRODUCT)
        return builtin_result(
            call, which, matrix_type(call, element, size_of(call->arguments[0], 0), size_of(call->arguments[1], 0)));
    return builtin_result(call, which,
                          which == BUILTIN_CROSS ? vector_type(call, element, 3) : matrix_type(call, element, 3, 3));
}

/* The sum of arrays over `rank` leading dimensions, for `sum(array expression for ...)`. */
typedef struct {
    const Expr *array;
    int32_t rank;
} Summation;

static const Expr *sum_leading(const Context *context, Summation summation, Span span);

static const Expr *sum_item(const Context *context, const Expr *position, const void *data) {
    Summation summation = *(const Summation *)data;
    const Expr **subscripts = NEW_ARRAY(context->arena, const Expr *, summation.array->type->rank);
    subscripts[summation.rank] = position;
    summation.array = select_subscripts(context, summation.array, subscripts, summation.array->span);
    return sum_leading(context, summation, summation.array->span);
}

static const Expr *sum_written_out(const Context *context, Summation summation, Span span) {
    ExprList items = summation.array->as.items;
    const Expr **terms = NEW_ARRAY(context->arena, const Expr *, items.count);
    FOR_EACH (i, items.count) terms[i] = sum_leading(context, (Summation){items.items[i], summation.rank - 1}, span);
    const Type *type = type_shaped(context, summation.array->type, terms[0]->type);
    Expr *sum = expr_new(context->arena, EXPR_SUM, type, summation.array->variability, span);
    sum->as.sum.terms = (ExprList){items.count, terms};
    sum->as.sum.is_subtracted = NEW_ARRAY(context->arena, bool, items.count);
    return items.count == 1 ? terms[0] : sum;
}

static const Expr *sum_leading(const Context *context, Summation summation, Span span) {
    const Expr *array = summation.array;
    if (summation.rank == 0) return array;
    if (summation.rank == array->type->rank && array->type->kind == TYPE_RECORD)
        return overload_sum(context, array, span);
    if (summation.rank == array->type->rank)
        return binding_hold_total(context, build_builtin(context, BUILTIN_SUM, (ExprList){1, &array},
                                                         type_element(context, array->type), span));
    if (array->kind == EXPR_ARRAY && array->type->kind != TYPE_RECORD) return sum_written_out(context, summation, span);
    return select_each(context, array, summation.rank, sum_item, &summation);
}

static const Expr *type_reduction(const BuiltinCall *call) {
    const Expr *array = call->arguments[0];
    Builtin which = call->entry->which;
    int32_t iterator_count = call->ast ? call->ast->as.call.arguments->iterators.count : 0;
    const Type *element = type_element(call->context, array->type);
    if (array->type->rank == 0) return builtin_misfit(call, 0, "an array");
    if (which == BUILTIN_SUM && (is_numeric(element) || overload_class(call->context->flattener, element)))
        return sum_leading(call->context, (Summation){array, iterator_count ? iterator_count : array->type->rank},
                           call->span);
    bool is_ordered = which == BUILTIN_SMALLEST || which == BUILTIN_LARGEST;
    if (is_ordered ? !type_is_number(element) : !is_numeric(element))
        return builtin_misfit(call, 0, "an array of numbers");
    if (iterator_count > 0 && iterator_count < array->type->rank)
        return builtin_misfit(call, 0, "made of scalars (MLS 10.3.4.1)");
    return binding_hold_total(call->context, builtin_result(call, which, element));
}

static const Expr *type_extremum(const BuiltinCall *call) {
    if (call->count == 1) return type_reduction(call);
    const Type *first = call->arguments[0]->type;
    const Type *second = call->arguments[1]->type;
    const Type *element =
        type_common(call->context, type_element(call->context, first), type_element(call->context, second));
    if (!element || !type_is_number(element) || (first->rank && second->rank && !sizes_agree(first, second)))
        return builtin_misfit(call, 1, "a number, a Boolean or an enumeration value like the first");
    return builtin_result(call, call->entry->which == BUILTIN_SMALLEST ? BUILTIN_MIN : BUILTIN_MAX,
                          type_shaped(call->context, element, first->rank ? first : second));
}

static const Expr *type_array(const BuiltinCall *call) {
    if (call->ast && call->ast->as.call.arguments->iterators.count > 0) return call->arguments[0];
    return array_constructor(call->context, (ExprList){call->count, call->arguments}, call->span);
}

BuiltinTable builtin_array_table(void) {
    static const BuiltinEntry entries[] = {
        {"size", type_size, .reads_syntax = true},
        {"ndims", type_ndims, .required = 1, .inputs = "A "},
        {"fill", type_fill, .required = 2},
        {"zeros", type_zeros, .required = 1},
        {"ones", type_ones, .required = 1},
        {"identity", type_identity, .required = 1, .inputs = "n "},
        {"diagonal", type_diagonal, .required = 1, .inputs = "v "},
        {"linspace", type_linspace, .required = 3, .inputs = "x1 x2 n "},
        {"cat", type_cat, .required = 2},
        {"promote", type_promote, .required = 2, .inputs = "A n "},
        {"scalar", type_scalar_of, .required = 1, .inputs = "A "},
        {"vector", type_vector, .required = 1, .inputs = "A "},
        {"matrix", type_matrix, .required = 1, .inputs = "A "},
        {"transpose", type_transpose, .required = 1, .inputs = "A "},
        {"symmetric", type_symmetric, .required = 1, .inputs = "A "},
        {"outerProduct", type_of_vectors, BUILTIN_OUTER_PRODUCT, 2, .inputs = "x y "},
        {"cross", type_of_vectors, BUILTIN_CROSS, 2, .inputs = "x y "},
        {"skew", type_of_vectors, BUILTIN_SKEW, 1, .inputs = "x "},
        {"sum", type_reduction, BUILTIN_SUM, 1, .inputs = "A "},
        {"product", type_reduction, BUILTIN_PRODUCT, 1, .inputs = "A "},
        {"min", type_extremum, BUILTIN_SMALLEST, 1, .inputs = "x y "},
        {"max", type_extremum, BUILTIN_LARGEST, 1, .inputs = "x y "},
        {"array", type_array, .required = 1},
    };
    return (BuiltinTable){entries, COUNT_OF(entries)};
}
