/* Types and values of the flat model. */
#ifndef SIMCC_FLAT_TYPE_H
#define SIMCC_FLAT_TYPE_H

#include "compiler/base/compilation.h"

typedef struct Type Type;
typedef struct Function Function;

typedef enum {
    TYPE_ERROR, /* already reported; accepted silently */
    TYPE_REAL,
    TYPE_INTEGER,
    TYPE_BOOLEAN,
    TYPE_STRING,
    TYPE_ENUMERATION,
    TYPE_CLOCK,
    TYPE_OBJECT,  /* an external object, MLS 12.9.7 */
    TYPE_RECORD,  /* also a connector used as a value */
    TYPE_TUPLE,   /* the outputs of a call, as the fields of a record; no fields for a call without outputs */
    TYPE_FUNCTION /* a functional argument */
} TypeKind;

enum {
    SIZE_UNKNOWN = -1,         /* only inside functions and algorithms */
    MAX_LEAF_COUNT = 100000000 /* of one value: a hundred times the largest real arrays, and far from overflow */
};

typedef struct {
    int32_t size;
    const Type *index; /* Boolean or an enumeration; NULL for Integer subscripts */
} Dimension;

/* What a declaration says about units. Strings are NULL where absent or empty. */
typedef struct {
    const char *unit, *display_unit, *quantity;
    const char *const *element_units; /* instead of `unit`, where the elements of an array differ */
    Span span;                        /* where the unit was set */
    bool is_absolute, is_relative;    /* annotation absoluteValue = true, false */
    bool is_unchecked;                /* annotation __simcc(unitCheck = false) */
} UnitAttributes;

typedef struct {
    Name name;
    const Type *type;
    const UnitAttributes *units; /* NULL if none */
} Field;

typedef struct {
    const char *name;
    int32_t count;
    const Name *literals;
} Enumeration;

/* Records that flow into each other have the same fields in the same order; flatten converts where they do not. */
typedef struct {
    const char *name;
    int32_t count;
    const Field *fields;
} Record;

typedef struct {
    const char *name;
    const Function *constructor, *destructor;
} ExternalObject;

struct Type {
    TypeKind kind; /* of the elements, if an array */
    int32_t rank;
    const Dimension *dimensions;
    union {
        const Enumeration *enumeration;
        const Record *record; /* TYPE_RECORD, TYPE_TUPLE */
        const ExternalObject *object;
        const Function *signature;
    } as;
};

/* The shared scalar type of a kind that needs no further detail. */
const Type *type_scalar(TypeKind kind);
/* `type` with these dimensions (copied) in place of its own; rank 0 gives the element type. */
const Type *type_with_dimensions(Arena *arena, const Type *type, int32_t rank, const Dimension *dimensions);
/* An array of `size` items of type `item`. */
const Type *type_array_of(Arena *arena, const Type *item, int32_t size);
/* What one subscript of the first dimension leaves of an array. */
const Type *type_item(Arena *arena, const Type *array);
/* Whether the dimensions are equal, unknown ones included. */
bool type_same_sizes(const Type *left, const Type *right);
/* The product of the dimensions, or SIZE_UNKNOWN. Counts stop at INT32_MAX instead of overflowing. */
int32_t type_element_count(const Type *type);
/* The *leaves* of a value are its scalars: array elements in row-major order, each record field by field.
 * Returns their number, or SIZE_UNKNOWN. */
int32_t type_leaf_count(const Type *type);
/* The number of leaves before a field within one record. */
int32_t type_field_offset(const Record *record, int32_t field);
/* The type of the array or field that holds this leaf directly: `type` itself, unless it is made of records. */
const Type *type_of_leaf(const Type *type, int32_t leaf);
TypeKind type_leaf_kind(const Type *type, int32_t leaf);
/* Those of all leaves, in time linear in their number, which must be known. */
const TypeKind *type_leaf_kinds(Arena *arena, const Type *type);
static inline bool type_has_fields(const Type *type) {
    return type->kind == TYPE_RECORD || type->kind == TYPE_TUPLE;
}
/* A scalar whose leaf is a number: Real, Integer, Boolean or an enumeration. */
static inline bool type_is_number(const Type *type) {
    return type->rank == 0 && type->kind >= TYPE_REAL && type->kind <= TYPE_ENUMERATION && type->kind != TYPE_STRING;
}
/* The name of the elements' type, such as "Real". */
const char *type_name(const Type *type);
/* `Real[2, 3]`, and its brackets alone. */
void type_print(Text *text, const Type *type);
void type_print_dimensions(Text *text, const Type *type);

/* A Boolean is 0 or 1, and an enumeration value is its ordinal. */
typedef union {
    double number;
    const char *string;
} Leaf;

typedef struct {
    const Type *type; /* with every size known; NULL where there is no value */
    const Leaf *leaves;
} Value;

#endif
