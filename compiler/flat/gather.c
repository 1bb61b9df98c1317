/* Array operations that only move elements (MLS 10.3 to 10.5), as lists of where each leaf comes from. */
#include "compiler/flat/evaluation.h"

#include <math.h>

typedef struct {
    Compilation *compilation; /* may be NULL */
    Arena *arena;
    Span span;
    const Type *type; /* of the result */
    int32_t width;    /* leaves per element */
    int32_t *sources, *next;
} Gatherer;

static Gather refuse(const Gatherer *gatherer, const char *code, const char *message) {
    if (gatherer->compilation) report_error(gatherer->compilation, gatherer->span, code, "%s", message);
    return (Gather){0};
}

/* Prepares a result with these dimensions and the elements of `like`. */
static bool begin(Gatherer *gatherer, const Type *like, int32_t rank, const Dimension *dimensions) {
    gatherer->type = type_with_dimensions(gatherer->arena, like, rank, dimensions);
    gatherer->width = type_has_fields(like) ? type_field_offset(like->as.record, like->as.record->count) : 1;
    int32_t count = type_leaf_count(gatherer->type);
    if (count > MAX_LEAF_COUNT) {
        refuse(gatherer, "limit",
               arena_printf(gatherer->arena, "this array has more than the limit of %d elements", MAX_LEAF_COUNT));
        return false;
    }
    gatherer->next = gatherer->sources = NEW_ARRAY(gatherer->arena, int32_t, count);
    return true;
}

static void take(Gatherer *gatherer, int32_t first_element, int32_t count) {
    FOR_EACH (i, count * gatherer->width) *gatherer->next++ = first_element * gatherer->width + i;
}

static Gather finish(const Gatherer *gatherer) {
    return (Gather){gatherer->type, gatherer->sources};
}

/* The number of elements in dimensions [from, to). */
static int32_t block_size(const Type *type, int32_t from, int32_t to) {
    return type_element_count(&(Type){.rank = to - from, .dimensions = type->dimensions + from});
}

static bool read_size(const Gatherer *gatherer, Value size, Dimension *dimension) {
    double number = size.leaves[0].number;
    if (!(number >= 0)) {
        refuse(gatherer, "domain", arena_printf(gatherer->arena, "an array cannot have the size %g", number));
        return false;
    }
    dimension->size = (int32_t)fmin(number, INT32_MAX);
    return true;
}

static Gather gather_fill(Gatherer *gatherer, const Value *arguments, int32_t size_count) {
    const Type *item = arguments[0].type;
    Dimension *dimensions = NEW_ARRAY(gatherer->arena, Dimension, size_count + item->rank);
    FOR_EACH (i, size_count)
        if (!read_size(gatherer, arguments[i + 1], &dimensions[i])) return (Gather){0};
    FOR_EACH (i, item->rank) dimensions[size_count + i] = item->dimensions[i];
    if (!begin(gatherer, item, size_count + item->rank, dimensions)) return (Gather){0};
    int32_t each = type_element_count(item), copies = each ? block_size(gatherer->type, 0, size_count) : 0;
    FOR_EACH (i, copies) take(gatherer, 0, each);
    return finish(gatherer);
}

static Gather gather_diagonal(Gatherer *gatherer, Value argument, bool is_identity) {
    Dimension side = {0};
    if (!is_identity) side.size = argument.type->dimensions[0].size;
    if (is_identity && !read_size(gatherer, argument, &side)) return (Gather){0};
    if (!begin(gatherer, argument.type, 2, (Dimension[]){side, side})) return (Gather){0};
    FOR_EACH (i, side.size)
        FOR_EACH (j, side.size) *gatherer->next++ = i != j ? GATHER_ZERO : is_identity ? GATHER_ONE : i;
    return finish(gatherer);
}

static Gather gather_cat(Gatherer *gatherer, const Value *arguments, int32_t array_count) {
    const Value *arrays = arguments + 1;
    const Type *like = arrays[0].type;
    double number = arguments[0].leaves[0].number;
    if (!(number >= 1 && number <= like->rank))
        return refuse(gatherer, "domain", arena_printf(gatherer->arena, "these arrays have no dimension %g", number));
    int32_t along = (int32_t)number - 1, rank = like->rank;
    Dimension *dimensions = COPY_ARRAY(gatherer->arena, like->dimensions, rank);
    double total = 0;
    FOR_EACH (i, array_count) {
        const Type *type = arrays[i].type;
        bool fits = type->rank == rank;
        FOR_EACH (d, rank) fits = fits && (d == along || type->dimensions[d].size == dimensions[d].size);
        if (!fits) return refuse(gatherer, "size-mismatch", "the arrays that are joined here differ in size");
        total += type->dimensions[along].size;
        if (type->kind == TYPE_REAL) like = type;
    }
    dimensions[along] = (Dimension){.size = (int32_t)fmin(total, INT32_MAX)};
    if (!begin(gatherer, like, rank, dimensions)) return (Gather){0};
    int32_t rounds = type_element_count(gatherer->type) ? block_size(like, 0, along) : 0;
    FOR_EACH (round, rounds) {
        int32_t first = 0;
        FOR_EACH (i, array_count) {
            int32_t block = block_size(arrays[i].type, along, rank);
            take(gatherer, first + round * block, block);
            first += rounds * block;
        }
    }
    return finish(gatherer);
}

/* The same elements in `rank` dimensions: those that are added or dropped at the end have size 1. */
static Gather gather_resized(Gatherer *gatherer, const Type *array, int32_t rank) {
    for (int32_t i = rank; i < array->rank; i++)
        if (array->dimensions[i].size != 1)
            return refuse(gatherer, "size-mismatch",
                          arena_printf(gatherer->arena, "dimension %d of this array must have the size 1, not %d",
                                       i + 1, array->dimensions[i].size));
    Dimension *dimensions = NEW_ARRAY(gatherer->arena, Dimension, rank);
    FOR_EACH (i, rank) dimensions[i] = i < array->rank ? array->dimensions[i] : (Dimension){.size = 1};
    if (!begin(gatherer, array, rank, dimensions)) return (Gather){0};
    take(gatherer, 0, type_element_count(array));
    return finish(gatherer);
}

static Gather gather_promote(Gatherer *gatherer, const Type *array, double rank) {
    enum { MAX_RANK = 1000 }; /* only so that a slip cannot fill memory */
    if (rank >= array->rank && rank <= MAX_RANK) return gather_resized(gatherer, array, (int32_t)rank);
    return refuse(gatherer, "domain", arena_printf(gatherer->arena, "cannot promote this to %g dimensions", rank));
}

static Gather gather_vector(Gatherer *gatherer, const Type *array) {
    int32_t long_dimensions = 0;
    FOR_EACH (i, array->rank) long_dimensions += array->dimensions[i].size > 1;
    if (long_dimensions > 1)
        return refuse(gatherer, "size-mismatch", "vector needs an array with at most one dimension longer than 1");
    Dimension dimension = {.size = type_element_count(array)};
    return gather_resized(gatherer, type_with_dimensions(gatherer->arena, array, 1, &dimension), 1);
}

static Gather gather_transpose(Gatherer *gatherer, const Type *array) {
    Dimension *dimensions = COPY_ARRAY(gatherer->arena, array->dimensions, array->rank);
    dimensions[0] = array->dimensions[1];
    dimensions[1] = array->dimensions[0];
    if (!begin(gatherer, array, array->rank, dimensions)) return (Gather){0};
    int32_t rows = dimensions[0].size, block = block_size(array, 2, array->rank);
    FOR_EACH (i, rows)
        FOR_EACH (j, dimensions[1].size) take(gatherer, (j * rows + i) * block, block);
    return finish(gatherer);
}

static Gather gather_symmetric(Gatherer *gatherer, const Type *array) {
    int32_t size = array->dimensions[0].size;
    if (size != array->dimensions[1].size) return refuse(gatherer, "size-mismatch", "symmetric needs a square matrix");
    if (!begin(gatherer, array, 2, array->dimensions)) return (Gather){0};
    FOR_EACH (i, size)
        FOR_EACH (j, size) take(gatherer, i <= j ? i * size + j : j * size + i, 1);
    return finish(gatherer);
}

bool builtin_is_gather(Builtin builtin) {
    return builtin >= BUILTIN_FILL && builtin <= BUILTIN_SYMMETRIC && builtin != BUILTIN_LINSPACE;
}

Gather flat_gather_builtin(Compilation *compilation, Arena *arena, const Expr *builtin, const Value *arguments) {
    Gatherer gatherer = {.compilation = compilation, .arena = arena, .span = builtin->span};
    int32_t count = builtin->as.builtin.arguments.count;
    const Type *first = arguments[0].type;
    switch (builtin->as.builtin.which) {
    case BUILTIN_FILL: return gather_fill(&gatherer, arguments, count - 1);
    case BUILTIN_IDENTITY: return gather_diagonal(&gatherer, arguments[0], true);
    case BUILTIN_DIAGONAL: return gather_diagonal(&gatherer, arguments[0], false);
    case BUILTIN_CAT: return gather_cat(&gatherer, arguments, count - 1);
    case BUILTIN_PROMOTE: return gather_promote(&gatherer, first, arguments[1].leaves[0].number);
    case BUILTIN_SCALAR: return gather_resized(&gatherer, first, 0);
    case BUILTIN_VECTOR: return gather_vector(&gatherer, first);
    case BUILTIN_MATRIX: return gather_resized(&gatherer, first, 2);
    case BUILTIN_TRANSPOSE: return gather_transpose(&gatherer, first);
    case BUILTIN_SYMMETRIC: return gather_symmetric(&gatherer, first);
    default: UNREACHABLE();
    }
}

static void take_selected(Gatherer *gatherer, const Type *array, const Value *subscripts, int32_t dimension,
                          int32_t element) {
    if (dimension == array->rank) {
        take(gatherer, element, 1);
        return;
    }
    Value subscript = subscripts[dimension];
    int32_t size = array->dimensions[dimension].size;
    int32_t count = subscript.type ? type_element_count(subscript.type) : size;
    FOR_EACH (i, count) {
        int32_t position = subscript.type ? (int32_t)subscript_position(subscript.type, subscript.leaves[i].number) : i;
        take_selected(gatherer, array, subscripts, dimension + 1, element * size + position);
    }
}

Gather flat_gather_subscripts(Compilation *compilation, Arena *arena, Span span, const Type *array,
                              const Value *subscripts) {
    Gatherer gatherer = {.compilation = compilation, .arena = arena, .span = span};
    Dimension *dimensions = NEW_ARRAY(arena, Dimension, array->rank);
    int32_t rank = 0;
    FOR_EACH (d, array->rank) {
        const Type *type = subscripts[d].type;
        if (!type) {
            dimensions[rank++] = array->dimensions[d];
            continue;
        }
        int32_t count = type_element_count(type), size = array->dimensions[d].size;
        if (type->rank > 0) dimensions[rank++].size = count;
        FOR_EACH (i, count) {
            double number = subscripts[d].leaves[i].number, position = subscript_position(type, number);
            if (position >= 0 && position < size) continue;
            return refuse(&gatherer, "subscript-range",
                          arena_printf(arena, "the subscript %.0f is outside 1 to %d", number, size));
        }
    }
    if (!begin(&gatherer, array, rank, dimensions)) return (Gather){0};
    if (type_element_count(gatherer.type) > 0) take_selected(&gatherer, array, subscripts, 0, 0);
    return finish(&gatherer);
}

Gather flat_gather_field(Arena *arena, const Type *records, int32_t field) {
    const Record *record = records->as.record;
    const Type *item = record->fields[field].type;
    Dimension *dimensions = NEW_ARRAY(arena, Dimension, records->rank + item->rank);
    FOR_EACH (i, records->rank) dimensions[i] = records->dimensions[i];
    FOR_EACH (i, item->rank) dimensions[records->rank + i] = item->dimensions[i];
    int32_t count = type_element_count(records), width = type_leaf_count(item);
    int32_t offset = type_field_offset(record, field), stride = type_field_offset(record, record->count);
    int32_t *sources = NEW_ARRAY(arena, int32_t, count * width);
    FOR_EACH (i, count)
        FOR_EACH (j, width) sources[i * width + j] = i * stride + offset + j;
    return (Gather){type_with_dimensions(arena, item, records->rank + item->rank, dimensions), sources};
}
