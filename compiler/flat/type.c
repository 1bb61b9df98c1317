/* Making, measuring and naming types. */
#include "compiler/flat/tree.h"

const Type *type_scalar(TypeKind kind) {
    static const Type scalars[] = {
        [TYPE_ERROR] = {.kind = TYPE_ERROR},     [TYPE_REAL] = {.kind = TYPE_REAL},
        [TYPE_INTEGER] = {.kind = TYPE_INTEGER}, [TYPE_BOOLEAN] = {.kind = TYPE_BOOLEAN},
        [TYPE_STRING] = {.kind = TYPE_STRING},   [TYPE_CLOCK] = {.kind = TYPE_CLOCK},
    };
    return &scalars[kind <= TYPE_CLOCK ? kind : TYPE_ERROR];
}

const Type *type_with_dimensions(Arena *arena, const Type *type, int32_t rank, const Dimension *dimensions) {
    if (rank == 0 && type->rank == 0) return type;
    if (rank == 0 && type->kind <= TYPE_STRING) return type_scalar(type->kind);
    Type *result = COPY_ARRAY(arena, type, 1);
    result->rank = rank;
    result->dimensions = rank ? COPY_ARRAY(arena, dimensions, rank) : NULL;
    return result;
}

const Type *type_array_of(Arena *arena, const Type *item, int32_t size) {
    Dimension *dimensions = NEW_ARRAY(arena, Dimension, item->rank + 1);
    dimensions[0].size = size;
    FOR_EACH (i, item->rank) dimensions[i + 1] = item->dimensions[i];
    Type *result = COPY_ARRAY(arena, item, 1);
    result->rank = item->rank + 1;
    result->dimensions = dimensions;
    return result;
}

const Type *type_item(Arena *arena, const Type *array) {
    return type_with_dimensions(arena, array, array->rank - 1, array->dimensions + 1);
}

static int32_t saturate(int64_t count) {
    return count > INT32_MAX ? INT32_MAX : (int32_t)count;
}

bool type_same_sizes(const Type *left, const Type *right) {
    if (left->rank != right->rank) return false;
    FOR_EACH (i, left->rank)
        if (left->dimensions[i].size != right->dimensions[i].size) return false;
    return true;
}

int32_t type_element_count(const Type *type) {
    int32_t count = 1;
    FOR_EACH (i, type->rank) {
        if (type->dimensions[i].size == SIZE_UNKNOWN) return SIZE_UNKNOWN;
        count = saturate((int64_t)count * type->dimensions[i].size);
    }
    return count;
}

int32_t type_field_offset(const Record *record, int32_t field) {
    int32_t offset = 0;
    FOR_EACH (i, field) {
        int32_t count = type_leaf_count(record->fields[i].type);
        if (count == SIZE_UNKNOWN) return SIZE_UNKNOWN;
        offset = saturate((int64_t)offset + count);
    }
    return offset;
}

int32_t type_leaf_count(const Type *type) {
    int32_t elements = type_element_count(type);
    if (elements <= 0 || !type_has_fields(type)) return elements;
    int32_t each = type_field_offset(type->as.record, type->as.record->count);
    return each == SIZE_UNKNOWN ? SIZE_UNKNOWN : saturate((int64_t)elements * each);
}

const Type *type_of_leaf(const Type *type, int32_t leaf) {
    if (!type_has_fields(type)) return type;
    const Record *record = type->as.record;
    int32_t each = type_field_offset(record, record->count);
    if (each > 0) leaf %= each;
    FOR_EACH (i, record->count) {
        int32_t count = type_leaf_count(record->fields[i].type);
        if (leaf < count) return type_of_leaf(record->fields[i].type, leaf);
        leaf -= count;
    }
    return type_scalar(TYPE_ERROR);
}

TypeKind type_leaf_kind(const Type *type, int32_t leaf) {
    return type_of_leaf(type, leaf)->kind;
}

static TypeKind *list_leaf_kinds(const Type *type, TypeKind *next) {
    int32_t count = type_element_count(type);
    FOR_EACH (element, count) {
        if (!type_has_fields(type)) *next++ = type->kind;
        FOR_EACH (i, type_has_fields(type) ? type->as.record->count : 0)
            next = list_leaf_kinds(type->as.record->fields[i].type, next);
    }
    return next;
}

const TypeKind *type_leaf_kinds(Arena *arena, const Type *type) {
    TypeKind *kinds = NEW_ARRAY(arena, TypeKind, type_leaf_count(type));
    list_leaf_kinds(type, kinds);
    return kinds;
}

const char *type_name(const Type *type) {
    switch (type->kind) {
    case TYPE_ERROR: return "<error>";
    case TYPE_REAL: return "Real";
    case TYPE_INTEGER: return "Integer";
    case TYPE_BOOLEAN: return "Boolean";
    case TYPE_STRING: return "String";
    case TYPE_CLOCK: return "Clock";
    case TYPE_ENUMERATION: return type->as.enumeration->name;
    case TYPE_OBJECT: return type->as.object->name;
    case TYPE_RECORD: return type->as.record->name;
    case TYPE_TUPLE: return "tuple";
    case TYPE_FUNCTION: return type->as.signature->name;
    }
    UNREACHABLE();
}

static void print_tuple_type(Text *text, const Record *outputs) {
    text_append_char(text, '(');
    FOR_EACH (i, outputs->count) {
        if (i > 0) text_append(text, ", ");
        type_print(text, outputs->fields[i].type);
    }
    text_append_char(text, ')');
}

void type_print_dimensions(Text *text, const Type *type) {
    FOR_EACH (i, type->rank) {
        const Dimension *dimension = &type->dimensions[i];
        text_append(text, i == 0 ? "[" : ", ");
        if (dimension->index)
            text_append(text, type_name(dimension->index));
        else if (dimension->size == SIZE_UNKNOWN)
            text_append_char(text, ':');
        else
            text_append_integer(text, dimension->size);
    }
    if (type->rank > 0) text_append_char(text, ']');
}

void type_print(Text *text, const Type *type) {
    if (type->kind == TYPE_TUPLE)
        print_tuple_type(text, type->as.record);
    else
        text_append(text, type_name(type));
    type_print_dimensions(text, type);
}
