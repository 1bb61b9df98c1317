/* The value of a typed expression. Statements are never interpreted: a call goes to compiled code. */
#ifndef SIMCC_FLAT_EVALUATE_H
#define SIMCC_FLAT_EVALUATE_H

#include "compiler/flat/flat.h"

/* Runs functions at compile time, with a bound on their work. */
typedef struct {
    /* Returns a tuple of all outputs with their actual sizes, or no value after reporting why. `arguments` has one
     * value per input. That of an EXPR_FUNCTION is a tuple of its bound arguments, those left open being skipped. */
    Value (*run)(void *context, Arena *arena, const Expr *call, const Value *arguments);
    void *context;
} FunctionRunner;

typedef struct Evaluator Evaluator;
struct Evaluator {
    Compilation *compilation;
    Arena *arena; /* for results */
    FunctionRunner functions;
    /* Gives the value of a slot, of `time`, of an operator of time and events such as der and pre, or of an iterator
     * that is bound outside the expression. It may return no value, which ends the evaluation. */
    Value (*read)(Evaluator *evaluator, const Expr *expr);
    /* Optional: one number of a slot that is an array, without reading the others. */
    bool (*read_element)(Evaluator *evaluator, const Expr *slot, int32_t element, double *number);
    void *context;
    const struct IteratorValue *iterators; /* the evaluator's own; start with NULL */
    bool is_quiet;                         /* a fault gives no value and no message */
};

/* No value if `read` gave none, or after reporting a fault such as a subscript out of range. Only the branch taken
 * is evaluated. Sizes in the expression's types may be unknown; the result has the actual ones. */
Value flat_evaluate(Evaluator *evaluator, const Expr *expr);
/* The same for an expression whose type_is_number. Scalar arithmetic allocates nothing here, and the leaf of a scalar
 * that `read` returns is copied at once, so `read` may reuse one buffer for all scalars. */
bool flat_evaluate_number(Evaluator *evaluator, const Expr *expr, double *number);

/* How many values start:step:stop has (MLS 10.4.3), for a step other than zero. */
double flat_range_size(double start, double step, double stop);

/* Array operations that only move elements, for anyone who holds an array as a list of leaves.
 * Result leaf i is leaf `sources[i]` of the array arguments laid end to end, or one of these two numbers.
 * With a NULL compilation, errors are not reported. */
enum { GATHER_ZERO = -1, GATHER_ONE = -2 };
typedef struct {
    const Type *type; /* NULL after an error has been reported */
    const int32_t *sources;
} Gather;

/* For fill, identity, diagonal, cat, promote, scalar, vector, matrix, transpose and symmetric. Every argument needs its
 * type; only sizes and dimension numbers need leaves, and those arguments are not counted among the sources. */
bool builtin_is_gather(Builtin builtin);
Gather flat_gather_builtin(Compilation *compilation, Arena *arena, const Expr *builtin, const Value *arguments);
/* One subscript per dimension; one without a type is ':'. */
Gather flat_gather_subscripts(Compilation *compilation, Arena *arena, Span span, const Type *array,
                              const Value *subscripts);
Gather flat_gather_field(Arena *arena, const Type *records, int32_t field);

#endif
