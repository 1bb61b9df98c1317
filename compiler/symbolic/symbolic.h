/* Terms and shapes: scalar expressions over numbered slots.
 * Terms are interned, so equal terms are equal pointers and a term is a graph without repeats. Constructors simplify:
 * they fold numbers, drop zeros and ones, pull signs outwards, and cancel and collect like terms of a sum. */
#ifndef SIMCC_SYMBOLIC_SYMBOLIC_H
#define SIMCC_SYMBOLIC_SYMBOLIC_H

#include "compiler/routines/routines.h"

typedef enum {
    OP_NUMBER, /* `number`; also a Boolean, and a String as its place in `Symbolic.strings` */
    OP_SLOT,   /* `index` */
    OP_SUM,    /* two or more arguments; a subtracted one is an OP_NEGATE */
    OP_NEGATE,
    OP_MULTIPLY,
    OP_DIVIDE,
    OP_POWER,
    OP_ELEMENTARY, /* `index` is an Elementary */
    OP_LESS,       /* relations are taken literally: those that generate events have become variables */
    OP_LESS_EQUAL,
    OP_EQUAL,
    OP_NOT,
    OP_AND, /* this and OP_OR evaluate the second argument only if the first does not decide */
    OP_OR,
    OP_IF,       /* condition, then, else; only the branch taken may be evaluated */
    OP_SELECT,   /* a subscript from 1, then the items */
    OP_HOMOTOPY, /* actual, simplified */
    OP_CALL,     /* of `routine`; only under OP_RESULT, or as an action */
    OP_RESULT,   /* output `index` of its argument, an OP_CALL */
    OP_STRING,   /* `index` is a StringOperation */
    /* These five are only ever the whole right side of an equation that defines a variable. */
    OP_PICK,      /* a variable that an OP_PERFORM defines, and a constant that numbers an output of that call */
    OP_CROSSING,  /* `index` is a SimCrossingKind; left, right */
    OP_DELAY,     /* input, delay time, longest delay time */
    OP_TRANSPORT, /* output `index` of spatialDistribution: in0, in1, x, positiveVelocity, the points, the values */
    OP_SAMPLE,    /* start, interval */
    /* These are only ever the root of a shape. */
    OP_EQUATION,  /* left, right; never simplified across the sides */
    OP_ASSERT,    /* condition, message, level */
    OP_TERMINATE, /* is active, message */
    OP_PERFORM,   /* is active, an OP_CALL whose results are unused; also a right side, for OP_PICK */
    OP_REINIT     /* is active, the state (a slot, perhaps negated), its new value */
} Operator;

/* X(constant, name in C and, but for fabs and trunc, in Modelica, argument count). */
// clang-format off
#define SYMBOLIC_ELEMENTARIES(X)                                                                                       \
    X(ABS, "fabs", 1) X(SIGN, "sign", 1) X(SQRT, "sqrt", 1) X(SIN, "sin", 1) X(COS, "cos", 1) X(TAN, "tan", 1)         \
    X(ASIN, "asin", 1) X(ACOS, "acos", 1) X(ATAN, "atan", 1) X(ATAN2, "atan2", 2) X(SINH, "sinh", 1)                   \
    X(COSH, "cosh", 1) X(TANH, "tanh", 1) X(EXP, "exp", 1) X(LOG, "log", 1) X(LOG10, "log10", 1) X(FLOOR, "floor", 1)  \
    X(TRUNCATE, "trunc", 1) X(MIN, "min", 2) X(MAX, "max", 2)
// clang-format on

typedef enum {
#define X(constant, name, count) ELEMENTARY_##constant,
    SYMBOLIC_ELEMENTARIES(X)
#undef X
} Elementary;

/* The arguments are those of sim_string_join and its fellows in runtime/generated.h. */
typedef enum { STRING_JOIN, STRING_COMPARE, STRING_OF_NUMBER, STRING_FORMAT, STRING_PAD } StringOperation;

typedef struct Term Term;
struct Term {
    Operator op;
    int32_t id; /* dense, in order of creation, so above those of its arguments */
    int32_t index;
    int32_t count;
    double number;
    const Routine *routine;
    const Term *const *arguments;
};

/* A term whose slots are 0 .. slot_count - 1, each of which occurs. Interned. */
typedef struct {
    const Term *term;
    int32_t id; /* dense */
    int32_t slot_count;
} Shape;

/* A shape made from a term with other slots: its slot i was slot `sources[i]`. */
typedef struct {
    const Shape *shape;
    const int32_t *sources;
} Derived;

typedef struct {
    Compilation *compilation;
    Routines *routines;
    KeyTable strings; /* the literals; "" is number 0 */
    int32_t term_count, shape_count;
    struct SymbolicTables *tables;
} Symbolic;

Symbolic *symbolic_create(Compilation *compilation, Routines *routines);

const Term *term_number(Symbolic *symbolic, double number);
const Term *term_string(Symbolic *symbolic, const char *text);
const Term *term_slot(Symbolic *symbolic, int32_t slot);
/* The general constructor, for any operator that has arguments but OP_CALL. */
const Term *term_make(Symbolic *symbolic, Operator op, int32_t index, int32_t count, const Term *const *arguments);
/* One argument per input. An impure call has one more, a *ticket*: a constant that no other call has, so that equal
 * terms are always one and the same call. */
const Term *term_call(Symbolic *symbolic, const Routine *routine, const Term *const *arguments);
/* `term` with other arguments. */
const Term *term_rebuild(Symbolic *symbolic, const Term *term, const Term *const *arguments);
const Term *term_unary(Symbolic *symbolic, Operator op, const Term *argument);
const Term *term_binary(Symbolic *symbolic, Operator op, const Term *left, const Term *right);
const Term *term_elementary(Symbolic *symbolic, Elementary which, const Term *argument);
const Term *term_subtract(Symbolic *symbolic, const Term *left, const Term *right);
const Term *term_if(Symbolic *symbolic, const Term *condition, const Term *then, const Term *otherwise);
bool term_is_number(const Term *term, double number);
/* An OP_NEGATE or a number below zero. */
bool term_is_negative(const Term *term);
/* Equal but for the order of sums and products. */
bool term_equivalent(const Term *left, const Term *right);

/* A late-inline function stays a call for the sake of its derivative annotation, but once nothing is differentiated in
 * time any more, its body may replace it. One term per output, in which slot i is input i; NULL if there is none. */
const Term *const *symbolic_body_of(const Symbolic *symbolic, const Routine *routine);
void symbolic_set_body(Symbolic *symbolic, const Routine *routine, const Term *const *outputs);

/* Walks cost time in proportion to the distinct terms visited, however often those are shared. */

/* The distinct terms under `root` and `root` itself, each after its arguments. Appends them to `order`. */
typedef VECTOR(const Term *) TermVector;
void term_postorder(Symbolic *symbolic, Arena *arena, const Term *root, TermVector *order);
/* Slot i becomes `replacements[i]`, unless that is NULL. */
const Term *term_substitute(Symbolic *symbolic, const Term *term, const Term *const *replacements);
const Term *term_replace(Symbolic *symbolic, const Term *term, const Term *part, const Term *replacement);
/* Gives what a term becomes once its arguments have become `arguments`, or NULL to rebuild it from them. */
typedef const Term *TermRewriter(const void *context, const Term *term, const Term *const *arguments);
const Term *term_rewrite(Symbolic *symbolic, const Term *term, TermRewriter *rewrite, const void *context);
/* The derivative, where that of slot i is `seeds[i]`, or zero if that is NULL. Of an OP_EQUATION it is the equation of
 * the derivatives. NULL where none exists, and then `*obstacle` is the call or operator that has none. */
const Term *term_derivative(Symbolic *symbolic, const Term *term, const Term *const *seeds, DerivativeKind kind,
                            const Term **obstacle);
/* With slot i at `values[i]`. NAN where it needs a call, a String or the history of a run. */
double term_evaluate(Symbolic *symbolic, const Term *term, const double *values);

typedef struct {
    const char *const *names;
    TypeKind kind; /* of the term, or of an equation's sides: says how a number reads */
} TermStyle;
/* Modelica syntax; slot i reads `names[i]`. */
void term_print(Symbolic *symbolic, Text *text, const Term *term, const TermStyle *style);

/* The term with a slot for each number that is mere data: an addend, a factor, a bound or an argument, but no exponent
 * and no zero or one. It is not simplified again, and its slots are numbered afresh; `leaves` gets what each was. */
const Term *term_skeleton(Symbolic *symbolic, Arena *arena, const Term *term, TermVector *leaves);

/* The following are memoized. */

/* Renumbers the slots in order of first occurrence. */
Derived shape_of(Symbolic *symbolic, const Term *term);
/* For an OP_EQUATION, left minus right, in the shape's slots. */
const Term *shape_residual(Symbolic *symbolic, const Shape *shape);
/* The partial derivative of the term, or of an equation's residual, by each slot; in the shape's slots. All of them
 * together cost time in proportion to the size of a long sum. */
const Term *const *shape_partials(Symbolic *symbolic, const Shape *shape);

typedef enum {
    SLOT_IN_CONDITION, /* only in conditions, subscripts and discrete inputs: the equation cannot determine it */
    SLOT_WEAK,         /* otherwise only in PORT_WEAK inputs */
    SLOT_NONLINEAR,
    SLOT_LINEAR /* as a factor of terms that do not otherwise contain it, not even in their conditions */
} SlotUse;

/* How each slot occurs. One that stands alone on a side of an equation, and nowhere else, is SLOT_LINEAR. */
const SlotUse *shape_slot_uses(Symbolic *symbolic, const Shape *shape);

typedef struct {
    const Term *value;   /* in the shape's slots; NULL if there is no unique closed form */
    const Term *divisor; /* what solving divided by; NULL if that is a number */
} Solution;

/* Solves an OP_EQUATION for a slot: where it is linear, or where it occurs once under operations with a unique inverse
 * (exp, log, sqrt, a quotient, `not`, an inverse annotation). A solution never exists where the equation has none:
 * sqrt(x) = -1 gives NAN. */
Solution shape_solve(Symbolic *symbolic, const Shape *shape, int32_t slot);

#endif
