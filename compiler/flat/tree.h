/* Typed trees: expressions, equations, statements and functions, as the modeller wrote them. Names are resolved,
 * overloaded operators are calls, and arguments are positional with defaults filled in. Nothing is folded or inlined,
 * except that what decides structure (sizes, fixed subscripts, structural conditions) has been applied.
 * An Integer may stand wherever a Real is expected, also inside arrays. */
#ifndef SIMCC_FLAT_TREE_H
#define SIMCC_FLAT_TREE_H

#include "compiler/flat/type.h"

typedef struct Expr Expr;
typedef struct Statement Statement;

/* MLS 3.8, from least to most variable. */
typedef enum { VARIABILITY_CONSTANT, VARIABILITY_PARAMETER, VARIABILITY_DISCRETE, VARIABILITY_CONTINUOUS } Variability;

typedef enum { CAUSALITY_NONE, CAUSALITY_INPUT, CAUSALITY_OUTPUT } Causality;

typedef struct {
    int32_t count;
    const Expr *const *items;
} ExprList;

/* A variable of a function, or an iterator. Its address is its identity. */
typedef struct {
    Name name;
    Span span;
    const Type *type;
    ExprList sizes;      /* one per dimension, NULL for ':'; empty for an iterator */
    const Expr *binding; /* initial value; NULL for inputs. Carries the modifiers and field defaults of a record. */
    Causality causality;
    bool is_constant;
    const UnitAttributes *units;
} Local;

typedef enum {
    /* Element by element; either side may be a scalar. */
    BINARY_MULTIPLY,
    BINARY_DIVIDE,
    BINARY_POWER,
    BINARY_AND,
    BINARY_OR,
    /* Vectors and matrices, MLS 10.6.4 and 10.6.8. */
    BINARY_MATRIX_PRODUCT,
    BINARY_MATRIX_POWER,
    /* Scalars only. */
    BINARY_LESS,
    BINARY_LESS_EQUAL,
    BINARY_GREATER,
    BINARY_GREATER_EQUAL,
    BINARY_EQUAL,
    BINARY_NOT_EQUAL
} BinaryOperator;

/* X(constant, Modelica name). Arguments are in the order of the specification unless noted. */
// clang-format off
#define FLAT_BUILTINS(X)                                                                                               \
    /* Element by element; a scalar argument is repeated. */                                                           \
    X(ABS, "abs") X(SIGN, "sign") X(SQRT, "sqrt") X(SIN, "sin") X(COS, "cos") X(TAN, "tan") X(ASIN, "asin")            \
    X(ACOS, "acos") X(ATAN, "atan") X(ATAN2, "atan2") X(SINH, "sinh") X(COSH, "cosh") X(TANH, "tanh") X(EXP, "exp")    \
    X(LOG, "log") X(LOG10, "log10") X(DIV, "div") X(MOD, "mod") X(REM, "rem") X(CEIL, "ceil") X(FLOOR, "floor")        \
    X(INTEGER, "integer") X(MIN, "min") X(MAX, "max") X(SEMI_LINEAR, "semiLinear") X(HOMOTOPY, "homotopy")             \
    X(ORDINAL, "Integer") X(TO_ENUMERATION, "enumeration")                                                             \
    /* String(value, minimumLength, leftJustified, significantDigits), all given; String(value, format). */            \
    X(STRING, "String") X(STRING_FORMAT, "String")                                                                     \
    /* Reductions of one array, which is a comprehension in the form with iterators. */                                \
    X(SUM, "sum") X(PRODUCT, "product") X(SMALLEST, "min") X(LARGEST, "max")                                           \
    /* Arrays. zeros and ones are fill; [a, b; c, d] is cat of promote; ndims and a known size are literals. */        \
    X(SIZE, "size") X(FILL, "fill") X(IDENTITY, "identity") X(DIAGONAL, "diagonal") X(LINSPACE, "linspace")            \
    X(CAT, "cat") X(PROMOTE, "promote") X(SCALAR, "scalar") X(VECTOR, "vector") X(MATRIX, "matrix")                    \
    X(TRANSPOSE, "transpose") X(SYMMETRIC, "symmetric") X(OUTER_PRODUCT, "outerProduct") X(CROSS, "cross")             \
    X(SKEW, "skew")                                                                                                    \
    /* Time and events. The argument of pre, edge and change is a slot, perhaps subscripted. */                        \
    X(DER, "der") X(PRE, "pre") X(EDGE, "edge") X(CHANGE, "change") X(INITIAL, "initial") X(TERMINAL, "terminal")      \
    X(SAMPLE, "sample") X(NO_EVENT, "noEvent") X(SMOOTH, "smooth") X(DELAY, "delay")                                   \
    X(SPATIAL_DISTRIBUTION, "spatialDistribution")                                                                     \
    /* Only as a whole equation or statement. assert always has its level: 1 for error, 2 for warning. */              \
    X(ASSERT, "assert") X(TERMINATE, "terminate") X(REINIT, "reinit")                                                  \
    /* MLS 16 and 17; rewritten away before lowering. */                                                               \
    X(INFERRED_CLOCK, "Clock") X(RATIONAL_CLOCK, "Clock") X(REAL_CLOCK, "Clock") X(EVENT_CLOCK, "Clock")               \
    X(SOLVER_CLOCK, "Clock") X(CLOCKED_SAMPLE, "sample") X(HOLD, "hold") X(PREVIOUS, "previous")                       \
    X(SUB_SAMPLE, "subSample") X(SUPER_SAMPLE, "superSample") X(SHIFT_SAMPLE, "shiftSample")                           \
    X(BACK_SAMPLE, "backSample") X(NO_CLOCK, "noClock") X(INTERVAL, "interval") X(FIRST_TICK, "firstTick")             \
    X(TRANSITION, "transition") X(INITIAL_STATE, "initialState") X(ACTIVE_STATE, "activeState")                        \
    X(TICKS_IN_STATE, "ticksInState") X(TIME_IN_STATE, "timeInState")
// clang-format on

typedef enum {
#define X(constant, name) BUILTIN_##constant,
    FLAT_BUILTINS(X)
#undef X
} Builtin;

typedef enum {
    EXPR_LITERAL,
    EXPR_SLOT,  /* operands of the row; never inside a function */
    EXPR_LOCAL, /* in a function or an algorithm, or under a comprehension */
    EXPR_TIME,
    EXPR_NEGATE,
    EXPR_NOT,
    EXPR_SUM, /* element by element, scalars repeated; joins Strings */
    EXPR_BINARY,
    EXPR_IF,
    EXPR_RANGE,
    EXPR_ARRAY,  /* {a, b}: items along a new first dimension */
    EXPR_RECORD, /* one item per field */
    EXPR_TUPLE,  /* only on the left of a call; an item is NULL where an output is skipped */
    EXPR_FIELD,  /* of a record or a tuple; of each element of an array of records */
    EXPR_SUBSCRIPT,
    EXPR_COMPREHENSION, /* {body for iterator in range}; several iterators nest. Also a vectorized call. */
    EXPR_BUILTIN,
    EXPR_CALL,    /* has the type of the first output, or a tuple type if it stands opposite a tuple or alone */
    EXPR_FUNCTION /* a function as an argument: `call.arguments` are bound inputs, NULL where left open */
} ExprKind;

struct Expr {
    ExprKind kind;
    Variability variability;
    Span span;
    const Type *type; /* every size is known, except in functions and algorithms */
    union {
        struct {
            const Leaf *leaves;
            const char *name; /* of the package constant that a function reads here; else NULL */
            const UnitAttributes *units;
        } literal;
        int32_t slot; /* the leaves are row[slot], row[slot + 1], ... */
        const Local *local;
        const Expr *operand; /* EXPR_NEGATE, EXPR_NOT */
        struct {
            ExprList terms;
            const bool *is_subtracted;
        } sum;
        struct {
            BinaryOperator op;
            const Expr *left, *right;
        } binary;
        struct {
            const Expr *condition, *then, *otherwise;
        } choice;
        struct {
            const Expr *start, *step, *stop; /* step may be NULL */
        } range;
        ExprList items; /* EXPR_ARRAY, EXPR_RECORD, EXPR_TUPLE */
        struct {
            const Expr *record;
            int32_t index;
        } field;
        struct {
            const Expr *array;
            ExprList subscripts; /* one per dimension: a scalar, a vector, or NULL for ':'. false selects the first. */
        } subscript;
        struct {
            const Local *iterator;
            const Expr *range, *body;
        } comprehension;
        struct {
            Builtin which;
            ExprList arguments;
        } builtin;
        struct {
            const Function *function; /* for a call through an input, that input's signature */
            const Local *through;     /* the functional input that is called or passed on; else NULL */
            ExprList arguments;       /* one per input */
        } call;
    } as;
};

typedef struct {
    int32_t count;
    const Statement *const *items;
} StatementList;

typedef struct {
    const Expr *condition; /* NULL for else; of a when, a scalar, a vector or a clock */
    StatementList body;
} Branch;

/* Equations and statements share one form. A for-equation is unrolled, so STATEMENT_FOR is algorithmic. */
typedef enum {
    STATEMENT_EQUATION,
    STATEMENT_ASSIGNMENT,
    STATEMENT_CALL,
    STATEMENT_IF,
    STATEMENT_WHEN,
    STATEMENT_FOR,
    STATEMENT_WHILE,
    STATEMENT_BREAK,
    STATEMENT_RETURN
} StatementKind;

struct Statement {
    StatementKind kind;
    Span span;
    union {
        struct {
            const Expr *left, *right;
        } sides; /* STATEMENT_EQUATION, STATEMENT_ASSIGNMENT */
        const Expr *call;
        struct {
            int32_t count;
            const Branch *items;
        } branches; /* STATEMENT_IF, STATEMENT_WHEN */
        struct {
            const Local *iterator; /* NULL for while */
            const Expr *control;   /* the range or the condition */
            StatementList body;
        } loop;
    } as;
};

typedef struct {
    int32_t count;
    const Local *const *items;
} LocalList;

typedef struct {
    int32_t count;
    const char *const *items;
} StringList;

/* MLS 12.9. The default call is spelled out, and folders are absolute paths with the defaults applied. */
typedef struct {
    bool is_fortran;
    const char *symbol;
    const Expr *result; /* NULL if the return value is unused */
    ExprList arguments;
    StringList includes, include_folders, libraries, library_folders, source_folders;
    Span span;
} External;

typedef enum { INPUT_DIFFERENTIATED, INPUT_NO_DERIVATIVE, INPUT_ZERO_DERIVATIVE } InputRestriction;

/* MLS 12.7.1. */
typedef struct {
    const Function *function;
    int32_t order;
    const InputRestriction *restrictions; /* one per input */
} DerivativeAnnotation;

/* MLS 12.8: `input` equals `call`, which reads the other inputs and the output. */
typedef struct {
    const Local *input;
    const Expr *call;
} InverseAnnotation;

typedef enum { INLINE_UNSPECIFIED, INLINE_EARLY, INLINE_LATE, INLINE_NEVER } InlineHint;

struct Function {
    const char *name; /* qualified; two instances of one class may share it */
    Span span;
    LocalList inputs, outputs;
    LocalList variables; /* outputs and protected variables, in an order in which they can be sized and bound */
    StatementList body;
    const External *external; /* NULL unless external */
    bool is_impure, generates_events, is_unit_unchecked;
    bool may_change_object; /* it takes an external object and is not declared pure, MLS 12.3 */
    InlineHint inline_hint;
    int32_t derivative_count, inverse_count;
    const DerivativeAnnotation *derivatives;
    const InverseAnnotation *inverses;
    /* For `function f = der(g, x, y)`, MLS 12.7.2: g, and the inputs by which it is differentiated. */
    const Function *partial_of;
    LocalList partial_inputs;
};

Expr *expr_new(Arena *arena, ExprKind kind, const Type *type, Variability variability, Span span);
/* A scalar literal of a numeric, Boolean or enumeration type. */
const Expr *expr_number(Arena *arena, const Type *type, double number, Span span);
const Expr *expr_literal(Arena *arena, Value value, Span span);
const char *builtin_name(Builtin builtin);
/* "*", "<=", "and", ... without the dot of the element-by-element forms. */
const char *binary_symbol(BinaryOperator op);
static inline bool binary_is_relation(BinaryOperator op) {
    return op >= BINARY_LESS;
}
static inline bool builtin_is_elementwise(Builtin builtin) {
    return builtin <= BUILTIN_TO_ENUMERATION;
}
/* The direct subexpressions, for walks that treat most kinds alike. A child may be NULL. */
int32_t expr_child_count(const Expr *expr);
const Expr *expr_child(const Expr *expr, int32_t index);
/* A copy of `expr` with other children. */
Expr *expr_with_children(Arena *arena, const Expr *expr, const Expr *const *children);
/* The variable of which a target such as `a[i].x` is a part. */
const Expr *expr_root(const Expr *target);
/* Calls `visit` with each whole expression in the statements, nested ones too. Stops, and is false, once it is. */
bool statements_visit(StatementList list, bool (*visit)(void *context, const Expr *expr), void *context);

#endif
