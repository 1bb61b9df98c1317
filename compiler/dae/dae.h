/* The hybrid DAE of MLS appendix B, in scalars: each equation is a shape and a row of variables.
 * Arrays, records, algorithms, if- and when-equations are gone. der(x), pre(x), each event-generating expression and
 * each when-condition are variables, so the rows are the incidence graph. */
#ifndef SIMCC_DAE_DAE_H
#define SIMCC_DAE_DAE_H

#include "compiler/symbolic/symbolic.h"

enum { NO_VARIABLE = -1 };

typedef enum {
    ROLE_MODEL,      /* a variable of the flat model, with the same id */
    ROLE_DERIVATIVE, /* der(base) */
    ROLE_PRE,        /* pre(base) */
    ROLE_AUXILIARY,
    ROLE_BUILTIN /* time, initial(), terminal(), and the blend of homotopy */
} Role;

typedef struct {
    double value;       /* of a constant, or of a parameter that `has_value`; a String is its number as in OP_NUMBER */
    int32_t base;       /* NO_VARIABLE unless the role has one */
    int32_t derivative; /* NO_VARIABLE until something needs it */
    int32_t pre;        /* likewise */
    uint8_t role;       /* a Role */
    /* A Variability. Constant means that `value` is final; a constant that is computed counts as a parameter.
     * A Real that a when-equation defines is discrete, however it was declared. */
    uint8_t variability;
    bool is_real : 1;
    bool has_value : 1; /* a parameter whose binding is a number, and which therefore has no equation */
    bool is_free : 1;   /* a parameter with fixed = false; its binding, if any, is an initial equation */
    bool is_input : 1;  /* known: time, initial(), terminal(), or an input of the model */
} DaeVariable;

typedef enum {
    EQUATION_REAL,     /* may be solved for any Real in it */
    EQUATION_DISCRETE, /* between Integers, Booleans, Strings or enumerations; may be solved for any of those in it */
    /* The left side is a slot, and is the variable that it determines: a parameter's binding, an equation inside a
     * when, or the definition of an auxiliary variable. */
    EQUATION_DEFINITION,
    EQUATION_ACTION /* determines nothing: OP_ASSERT, OP_TERMINATE, OP_PERFORM, OP_REINIT */
} EquationKind;

/* No variable occurs twice in a row. Constants are in the shape, except those that would make many shapes of one,
 * such as a loop's iterator: they are auxiliary variables of constant variability. */
typedef struct {
    const Shape *shape;
    int32_t row; /* in `Dae.operands` */
    int32_t scope;
    Span span;
    EquationKind kind;
} DaeEquation;

typedef VECTOR(DaeEquation) EquationVector;

/* Constants or parameters in `Dae.operands`: none, one for all elements of a declaration, or one for each. */
typedef struct {
    int32_t first, count;
} AttributeRow;

typedef struct {
    const FlatModel *flat;
    Symbolic *symbolic;
    Arena *arena;
    VECTOR(DaeVariable) variables;
    IntVector operands;
    /* A when-equation reads  x = if (if initial() then A else c and not pre(c)) then ... else pre(x),  where A says
     * whether the condition names initial(), so that setting initial() gives either system. */
    EquationVector equations;
    EquationVector initial_equations;
    EquationVector bindings;                     /* definitions of parameters, in any order */
    AttributeRow (*attributes)[ATTRIBUTE_COUNT]; /* by declaration */
    int32_t time, initial, terminal;
    bool has_held_calls; /* there may be an OP_PICK */
} Dae;

/* Returns its id. The links to other variables start as NO_VARIABLE. */
static inline int32_t dae_add_variable(Dae *dae, Role role, Variability variability, bool is_real) {
    PUSH(dae->arena, dae->variables,
         (DaeVariable){.base = NO_VARIABLE,
                       .derivative = NO_VARIABLE,
                       .pre = NO_VARIABLE,
                       .role = (uint8_t)role,
                       .variability = (uint8_t)variability,
                       .is_real = is_real});
    return dae->variables.count - 1;
}

/* der(variable) and pre(variable), made on first use. The latter is discrete. */
int32_t dae_derivative_of(Dae *dae, int32_t variable);
int32_t dae_pre_of(Dae *dae, int32_t variable);
/* The attribute of a model variable, or NO_VARIABLE. */
int32_t dae_attribute(const Dae *dae, int32_t variable, Attribute attribute);
/* In the modeller's words: `tank.h`, `der(v)`; `$17` for an auxiliary variable. */
const char *dae_variable_name(Arena *arena, const Dae *dae, int32_t variable);
/* Auxiliary variables that are not Real count as Integers. */
TypeKind dae_variable_kind(const Dae *dae, int32_t variable);
/* A term in the slots of `row`, in Modelica syntax. */
void dae_print_term(Text *text, const Dae *dae, const Term *term, const int32_t *row, int32_t row_size);
void dae_print(Text *text, const Dae *dae);

static inline const int32_t *dae_row(const Dae *dae, const DaeEquation *equation) {
    return dae->operands.items + equation->row;
}

/* Appends the row of a derived shape, given the variable of each source, and returns where it begins. `variables` may
 * only be a row if there is room for the new one already. */
static inline int32_t dae_add_row(Dae *dae, Derived derived, const int32_t *variables) {
    int32_t count = derived.shape->slot_count, first = dae->operands.count;
    RESERVE(dae->arena, dae->operands, count);
    int32_t *operands = dae->operands.items;
    FOR_EACH (i, count) operands[first + i] = variables[derived.sources[i]];
    dae->operands.count = first + count;
    return first;
}

#endif
