/* The flat model: scalar variables, and equations as uses of shared typed trees.
 * A tree names no variable. It has numbered slots, and each use supplies a *row* of operands for them, so a loop body
 * or a repeated component is typed once. */
#ifndef SIMCC_FLAT_FLAT_H
#define SIMCC_FLAT_FLAT_H

#include "compiler/flat/tree.h"

/* A variable's id if not negative; else ~operand is a place in `FlatModel.numbers`, such as an iterator's value. */
typedef int32_t Operand;

/* An expression with its row. `expr` is NULL where there is none. */
typedef struct {
    const Expr *expr;
    int32_t row, row_size; /* in `FlatModel.operands` */
} Formula;

/* A component that has components, or a package that has constants. Scope 0 is the model, which has no name. */
typedef struct {
    int32_t parent;
    Name name;
    const Type *array; /* for an element of an array of components, a type with that array's dimensions; else NULL */
    int32_t element;   /* in row-major order */
    const char *class_name;
    Span span;
} Scope;

typedef enum { ATTRIBUTE_START, ATTRIBUTE_MIN, ATTRIBUTE_MAX, ATTRIBUTE_NOMINAL, ATTRIBUTE_COUNT } Attribute;

typedef enum { STATE_NEVER = 1, STATE_AVOID, STATE_DEFAULT, STATE_PREFER, STATE_ALWAYS } StateSelect;

/* A scalar or an array of a predefined, enumeration or external object type. Records are split into their fields. */
typedef struct {
    int32_t scope;
    int32_t first_variable; /* its elements have consecutive ids */
    Name name;
    Span span;
    const Type *type;
    const char *description; /* NULL if none */
    const UnitAttributes *units;
    /* A formula has the declaration's type, or is a scalar that holds for each element. Only constants and parameters
     * have a binding; that of a variable is an equation. One with `fixed = true` and no binding gets its start. */
    Formula binding;
    Formula attributes[ATTRIBUTE_COUNT];
    uint8_t start_depth;     /* how far below the model the start was set; the least wins among aliases, MLS 8.6.2 */
    Variability variability; /* as declared, or discrete by its type */
    Causality causality;
    bool is_top_level; /* an input or output of the model itself; such an input without a binding is known */
    bool is_flow, is_stream, is_protected, is_final, is_start_final;
    bool is_package_constant;
    bool is_helper; /* made by the compiler, and not counted among the unknowns of the model as written */
} Declaration;

typedef struct {
    int32_t declaration;
    uint8_t state_select; /* a StateSelect */
    bool is_fixed;
    /* `value` is final: a parameter that decided structure or has Evaluate = true, or a constant that was evaluated.
     * Other constants are computed from their bindings like parameters. */
    bool is_folded;
    Leaf value;
} Variable;

typedef enum {
    TEMPLATE_EQUATION,
    TEMPLATE_BINDING,    /* the left side is the variable, and the span is the modifier's */
    TEMPLATE_CONNECTION, /* made from a connection set */
    TEMPLATE_ALGORITHM
} TemplateKind;

typedef struct {
    TemplateKind kind;
    int32_t index; /* in `FlatModel.templates` */
    Span span;
    StatementList body; /* one equation, or the statements of an algorithm section */
    int32_t row_size;
    bool is_initial, is_unit_unchecked;
} Template;

typedef struct {
    const Template *form;
    int32_t row; /* in `FlatModel.operands` */
    int32_t scope;
    Span span; /* the template's, or for a connection the connect equation's */
} Equation;

/* Two variables that a connect equation joins directly. */
typedef struct {
    int32_t left, right;
    Span span;
} Connection;

/* NAN where the annotation does not say. */
typedef struct {
    double start, stop, interval, tolerance;
    const char *solver; /* from __simcc(solver = ..., step = ...); NULL if unset */
    double step;
} Experiment;

/* A file that a modelica:// URI named. */
typedef struct {
    const char *uri, *path;
} Resource;

typedef struct {
    const char *name, *description;
    Span span;
    Experiment experiment;
    const char *time_unit; /* from __simcc(timeUnit = ...); NULL if unset */
    bool has_units;        /* some variable, field or local declares one */
    VECTOR(Scope) scopes;
    VECTOR(Declaration *) declarations;
    VECTOR(Variable) variables;
    VECTOR(const Template *) templates;
    VECTOR(Equation) equations;
    VECTOR(Connection) connections;
    VECTOR(const Function *) functions;
    VECTOR(Resource) resources;
    IntVector operands;
    VECTOR(double) numbers;
} FlatModel;

static inline const Declaration *flat_declaration_of(const FlatModel *model, int32_t variable) {
    return model->declarations.items[model->variables.items[variable].declaration];
}

/* Names as Modelica writes them, such as `body.r[1]`. */
void flat_print_scope(Text *text, const FlatModel *model, int32_t scope);
void flat_print_variable(Text *text, const FlatModel *model, int32_t variable);
/* `[2,3]` for an element of an array of this type; nothing for a scalar. */
void flat_print_subscripts(Text *text, const Type *array, int32_t element);
const char *flat_variable_name(Arena *arena, const FlatModel *model, int32_t variable);
/* Quotes a name from another language, such as `birth rate`, that Modelica would need in quotes. */
void flat_print_identifier(Text *text, const char *name);
/* The name of a whole array, without subscripts. */
void flat_print_declaration_name(Text *text, const FlatModel *model, const Declaration *declaration);
/* In quotes, with escapes. */
void flat_print_string(Text *text, const char *string);
void flat_print_value(Text *text, Value value);
void flat_print_expr(Text *text, const FlatModel *model, const Expr *expr, const Operand *row);
/* A value of this type whose leaves have these texts. */
void flat_print_leaves(Text *text, const Type *type, const char *const *leaves);
/* Whether it prints as a name, perhaps with fields and subscripts. */
bool expr_is_reference(const Expr *expr);
void flat_print_function(Text *text, const Function *function);
void flat_print_record(Text *text, const Record *record);
/* The whole model in Modelica syntax: `simcc show flat`. */
void flat_print(Text *text, const FlatModel *model);

#endif
