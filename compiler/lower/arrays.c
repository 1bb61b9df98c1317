/* Building, subscripting and multiplying arrays of terms (MLS chapter 10). */
#include "compiler/lower/lowering.h"

#include <math.h>

const Term **join_leaves(Lowering *lowering, const Terms *values, int32_t count, int32_t *leaf_count) {
    TermVector leaves = {0};
    FOR_EACH (i, count) {
        int32_t size = values[i].type ? type_leaf_count(values[i].type) : 0;
        RESERVE(lowering->arena, leaves, size);
        FOR_EACH (j, size) leaves.items[leaves.count++] = values[i].leaves[j];
    }
    *leaf_count = leaves.count;
    return leaves.items;
}

Terms stack_items(Lowering *lowering, const Expr *expr, const Terms *items, int32_t count) {
    if (!items) return NO_TERMS;
    int32_t leaf_count;
    const Term **leaves = join_leaves(lowering, items, count, &leaf_count);
    if (leaf_count == type_leaf_count(expr->type)) return (Terms){expr->type, leaves};
    const Type *item = count > 0 ? items[0].type : type_item(lowering->arena, expr->type);
    const Type *type = sized_type(lowering, expr->type, type_array_of(lowering->arena, item, count));
    if (leaf_count == type_leaf_count(type)) return (Terms){type, leaves};
    return get_stuck(lowering, expr->span, "an array whose items differ in size");
}

Terms gather_terms(Lowering *lowering, Gather gather, const Term *const *leaves) {
    int32_t count = type_leaf_count(gather.type);
    const Term **gathered = new_leaves(lowering, count);
    FOR_EACH (i, count) {
        int32_t source = gather.sources[i];
        gathered[i] = source >= 0 ? leaves[source] : number_term(lowering, source == GATHER_ONE);
    }
    return (Terms){gather.type, gathered};
}

Sequence lower_sequence(Lowering *lowering, const Expr *expr) {
    if (expr->kind != EXPR_RANGE) {
        Terms array = lower_expr(lowering, expr);
        if (!array.type) return (Sequence){0};
        return (Sequence){type_item(lowering->arena, array.type), array.type->dimensions[0].size,
                          .leaves = array.leaves};
    }
    const Term *start = lower_scalar(lowering, expr->as.range.start);
    const Term *step = expr->as.range.step ? lower_scalar(lowering, expr->as.range.step) : number_term(lowering, 1);
    const Term *stop = lower_scalar(lowering, expr->as.range.stop);
    if (!start || !step || !stop) return (Sequence){0};
    double count = expr->type->dimensions[0].size;
    if (count == SIZE_UNKNOWN) {
        start = settle(lowering, start);
        step = settle(lowering, step);
        stop = settle(lowering, stop);
        if (start->op == OP_NUMBER && step->op == OP_NUMBER && stop->op == OP_NUMBER && step->number != 0)
            count = flat_range_size(start->number, step->number, stop->number);
    }
    if (count >= 0 && count <= MAX_LEAF_COUNT)
        return (Sequence){type_item(lowering->arena, expr->type), (int32_t)count, start, step, NULL};
    get_stuck(lowering, expr->span, "a range whose length is decided during the run, in this place,");
    return (Sequence){0};
}

Terms sequence_item(Lowering *lowering, const Sequence *sequence, int32_t position) {
    if (!sequence->start) return (Terms){sequence->item, sequence->leaves + position * type_leaf_count(sequence->item)};
    const Term *advance = term_binary(lowering->symbolic, OP_MULTIPLY, number_term(lowering, position), sequence->step);
    return scalar_terms(lowering, sequence->item, term_binary(lowering->symbolic, OP_SUM, sequence->start, advance));
}

Terms lower_range(Lowering *lowering, const Expr *expr) {
    Sequence range = lower_sequence(lowering, expr);
    if (!range.item) return NO_TERMS;
    Terms *items = NEW_ARRAY(lowering->arena, Terms, range.count);
    FOR_EACH (i, range.count) items[i] = sequence_item(lowering, &range, i);
    return stack_items(lowering, expr, items, range.count);
}

Terms lower_comprehension(Lowering *lowering, const Expr *expr) {
    Sequence range = lower_sequence(lowering, expr->as.comprehension.range);
    if (!range.item) return NO_TERMS;
    Terms *items = NEW_ARRAY(lowering->arena, Terms, range.count);
    FOR_EACH (i, range.count) {
        bind_local(lowering, expr->as.comprehension.iterator, sequence_item(lowering, &range, i));
        items[i] = lower_expr(lowering, expr->as.comprehension.body);
        unbind_local(lowering, expr->as.comprehension.iterator);
        if (!items[i].type) return NO_TERMS;
    }
    return stack_items(lowering, expr, items, range.count);
}

/* ---- Subscripts. ---- */

typedef struct {
    Lowering *lowering;
    const Expr *variable; /* read leaf by leaf, so that one element of a long array costs no more than a scalar */
    Terms array;
    const Terms *subscripts;
    int32_t width; /* leaves per element */
    TermVector picked;
} Picker;

static void pick(Picker *picker, int32_t dimension, int32_t element);

/* Picks every candidate, and leaves the choice to the run. */
static void pick_any(Picker *picker, int32_t dimension, int32_t element, const Term *subscript) {
    Lowering *lowering = picker->lowering;
    int32_t size = picker->array.type->dimensions[dimension].size, first = picker->picked.count;
    FOR_EACH (i, size) pick(picker, dimension + 1, element * size + i);
    int32_t block = size ? (picker->picked.count - first) / size : 0;
    const Term **arguments = new_leaves(lowering, size + 1), **picked = block ? picker->picked.items + first : NULL;
    arguments[0] = subscript;
    FOR_EACH (leaf, block) {
        FOR_EACH (i, size) arguments[i + 1] = picked[i * block + leaf];
        picked[leaf] = term_make(lowering->symbolic, OP_SELECT, 0, size + 1, arguments);
    }
    picker->picked.count = first + block;
}

static void pick(Picker *picker, int32_t dimension, int32_t element) {
    Lowering *lowering = picker->lowering;
    if (dimension == picker->array.type->rank) {
        for (int32_t leaf = element * picker->width; leaf < (element + 1) * picker->width; leaf++)
            PUSH(lowering->arena, picker->picked,
                 picker->variable ? read_leaf(lowering, picker->variable, leaf) : picker->array.leaves[leaf]);
        return;
    }
    Terms subscripts = picker->subscripts[dimension];
    int32_t size = picker->array.type->dimensions[dimension].size;
    int32_t count = subscripts.type ? type_element_count(subscripts.type) : size;
    FOR_EACH (i, count) {
        if (!subscripts.type) {
            pick(picker, dimension + 1, element * size + i);
            continue;
        }
        const Term *subscript = settle(lowering, subscripts.leaves[i]);
        if (subscripts.type->kind == TYPE_BOOLEAN)
            subscript = term_if(lowering->symbolic, subscript, number_term(lowering, 2), number_term(lowering, 1));
        if (subscript->op == OP_NUMBER && subscript->number >= 1 && subscript->number <= size)
            pick(picker, dimension + 1, element * size + (int32_t)subscript->number - 1);
        else
            pick_any(picker, dimension, element, subscript);
    }
}

Terms lower_subscript(Lowering *lowering, const Expr *expr) {
    const Expr *array = expr->as.subscript.array;
    Picker picker = {.lowering = lowering, .array.type = variable_type(lowering, array)};
    if (picker.array.type)
        picker.variable = array;
    else
        picker.array = lower_expr(lowering, array);
    const Type *type = picker.array.type;
    if (!type) return NO_TERMS;
    Reading outer = lowering->context.reading;
    lowering->context.reading = READ_CURRENT;
    picker.subscripts = lower_list(lowering, expr->as.subscript.subscripts);
    lowering->context.reading = outer;
    if (!picker.subscripts) return NO_TERMS;
    Dimension *dimensions = NEW_ARRAY(lowering->arena, Dimension, type->rank);
    int32_t rank = 0;
    FOR_EACH (i, type->rank) {
        const Type *subscript = picker.subscripts[i].type;
        if (!subscript || subscript->rank > 0)
            dimensions[rank++] = subscript ? subscript->dimensions[0] : type->dimensions[i];
    }
    picker.width = type_has_fields(type) ? type_field_offset(type->as.record, type->as.record->count) : 1;
    pick(&picker, 0, 0);
    type = type_with_dimensions(lowering->arena, type, rank, dimensions);
    if (picker.picked.count == type_leaf_count(type)) return (Terms){type, picker.picked.items};
    return get_stuck(lowering, expr->span, "a subscript of an empty array, in this place,");
}

/* ---- Matrices. ---- */

Terms multiply_matrices(Lowering *lowering, const Expr *expr, Terms left, Terms right) {
    int32_t inner = left.type->dimensions[left.type->rank - 1].size, rank = 0;
    if (inner != right.type->dimensions[0].size)
        return get_stuck(lowering, expr->span, "a product of arrays whose sizes do not fit");
    Dimension dimensions[2];
    int32_t rows = left.type->rank == 2 ? (dimensions[rank++] = left.type->dimensions[0]).size : 1;
    int32_t columns = right.type->rank == 2 ? (dimensions[rank++] = right.type->dimensions[1]).size : 1;
    const Term **leaves = new_leaves(lowering, rows * columns), **products = new_leaves(lowering, inner);
    FOR_EACH (row, rows) {
        FOR_EACH (column, columns) {
            FOR_EACH (i, inner)
                products[i] = term_binary(lowering->symbolic, OP_MULTIPLY, left.leaves[row * inner + i],
                                          right.leaves[i * columns + column]);
            leaves[row * columns + column] = term_make(lowering->symbolic, OP_SUM, 0, inner, products);
        }
    }
    return (Terms){type_with_dimensions(lowering->arena, expr->type, rank, dimensions), leaves};
}

Terms raise_matrix(Lowering *lowering, const Expr *expr, Terms base, Terms exponent) {
    const Term *settled = settle(lowering, exponent.leaves[0]);
    if (settled->op != OP_NUMBER || !(settled->number >= 0 && settled->number <= INT32_MAX))
        return get_stuck(lowering, expr->span, "a power of a matrix whose exponent is not a known natural number");
    int32_t size = base.type->dimensions[0].size;
    const Term **identity = new_leaves(lowering, size * size);
    FOR_EACH (i, size * size) identity[i] = number_term(lowering, i % (size + 1) == 0);
    Terms result = {type_with_dimensions(lowering->arena, expr->type, 2, (Dimension[]){{.size = size}, {.size = size}}),
                    identity};
    for (int32_t bits = (int32_t)settled->number; bits > 0 && result.type && base.type; bits /= 2) {
        if (bits % 2) result = multiply_matrices(lowering, expr, result, base);
        if (bits > 1) base = multiply_matrices(lowering, expr, base, base);
    }
    return base.type ? result : NO_TERMS;
}
