/* Shared by the files of this pass.
 * A tree is lowered once for each pattern of operands, into a *recipe*: equations whose slots are *places*, which say
 * how a use of the tree gets from its row to a variable of the DAE. Every other use only follows the recipe. */
#ifndef SIMCC_LOWER_LOWERING_H
#define SIMCC_LOWER_LOWERING_H

#include "compiler/lower/lower.h"

/* ---- Recipes: recipe.c ---- */

typedef enum {
    PLACE_OPERAND,    /* `source` is a position in the row */
    PLACE_BUILTIN,    /* `source` is a variable: time, initial(), terminal() or a constant */
    PLACE_DERIVATIVE, /* these three are of the place `source` */
    PLACE_PRE,
    PLACE_START,
    PLACE_OUTPUT,    /* number `output` of the call that the place `source` holds */
    PLACE_AUXILIARY, /* equals `definition`; uses in which that reads the same variables share it */
    PLACE_TICKET,    /* of an impure call */
    PLACE_NUMBER,    /* `source` is its value, which in a shape would make many shapes of one */
    PLACE_TARGET     /* the parameter that a formula defines */
} PlaceKind;

typedef struct {
    PlaceKind kind;
    int32_t source, output;
    Variability variability;
    bool is_real, is_live;
    Span span;
    const Term *definition;
    const Term *derivative, *pre; /* NULL until needed */
} Place;

/* An equation or action over places. */
typedef struct {
    const Term *term;
    Span span;
    EquationKind kind;
    bool is_initial;
} Line;

typedef VECTOR(Line) LineVector;

/* What a leaf of a formula equals: a variable if not NO_VARIABLE, else the number, unless it needs code. */
typedef struct {
    bool needs_code;
    int32_t variable;
    double number;
} Outcome;

enum { MOST_COUNTERS = 8 }; /* iterators in a tree that is lowered by elements */

/* Operands that are not variables have numbers after those of the variables: the flat model's, then the counters. */
typedef struct {
    int32_t code;     /* in a pattern, if it is not a repeat */
    int32_t variable; /* NO_VARIABLE for a number until it is needed */
    int64_t seen_at;  /* among all operands of all patterns so far */
} OperandState;

typedef struct Recipe Recipe;
typedef struct Decision Decision;

typedef struct {
    int32_t stamp;
    uint16_t size; /* as a tree, up to the largest number that fits */
    uint8_t variability;
    bool may_fail : 1; /* has a call, or an operation with a limited domain */
    bool has_call : 1;
} TermFacts;

/* A call that its function asks to have inlined after index reduction. */
typedef struct {
    const Routine *routine;
    const Expr *call;
    const Type *const *argument_types;
} LateCall;

/* The state of the whole pass. */
typedef struct {
    Compilation *compilation;
    const FlatModel *flat;
    Symbolic *symbolic;
    Dae *dae;
    LowerOptions options;
    Arena *arena;
    OperandState *operands;
    int64_t operands_seen;
    double counters[MOST_COUNTERS];
    Leaf leaf;  /* the latest that elements.c has read */
    Map splits; /* by tree: its Elements */
    int32_t latest_pattern;
    TermVector literals; /* the values that patterns name */
    Map literal_codes, value_counts, constants;
    IntVector pattern, variables, key;
    VECTOR(double) values;
    KeyTable patterns, answers, auxiliaries;
    VECTOR(Decision *) first_decisions, next_decisions;
    IntVector auxiliary_variables;
    VECTOR(TermFacts) facts; /* by term, for the tree being lowered */
    int32_t stamp;
    Map inlining; /* by function */
    VECTOR(LateCall) late_calls;
    Map is_late; /* by routine */
} Lowerer;

/* One use of a template or of a formula. */
typedef struct {
    const Template *form; /* NULL for a formula */
    const Expr *formula;
    const Operand *row;
    int32_t row_size;
    int32_t scope;
    Span span;
} Use;

void recipes_prepare(Lowerer *lowerer);
/* NULL if the tree has an error, which has been reported. */
const Recipe *recipe_for(Lowerer *lowerer, const Use *use);
/* Makes the variables and writes the equations of one use. */
void recipe_follow(Lowerer *lowerer, const Recipe *recipe, const Use *use);
bool recipe_needs_code(const Recipe *recipe);
/* These two are about the formula whose recipe was followed last. */
Outcome recipe_outcome(const Lowerer *lowerer, const Recipe *recipe, int32_t leaf);
void recipe_define(Lowerer *lowerer, const Recipe *recipe, const Use *use, int32_t leaf, int32_t target);
int32_t new_constant(Lowerer *lowerer, double value);
/* Writes `target = source`, as a binding or, for a free parameter, as an initial equation. */
void define_as_variable(Lowerer *lowerer, const Use *use, int32_t target, int32_t source);
/* An operand that is this number until the next call for the same counter. */
Operand counter_operand(Lowerer *lowerer, int32_t counter, double value);

/* ---- Long arrays: elements.c ---- */

typedef struct Elements Elements;

/* How many elements the use has, if it is long enough to be lowered by elements; else 0. */
int32_t elements_count(const Use *use);
/* NULL unless it is, and they are alike. The result lasts until the next call. */
Elements *elements_begin(Lowerer *lowerer, const Use *use);
/* Its row lasts until the next call. */
Use elements_use(Elements *elements, int32_t element);

/* ---- One tree being lowered ---- */

/* A value as a list of leaves. `type` has every size known; it is NULL if the lowering failed or is stuck. */
typedef struct {
    const Type *type;
    const Term *const *leaves;
} Terms;

#define NO_TERMS ((Terms){0})

/* What a variable stands for in an expression. */
typedef enum {
    READ_CURRENT,  /* the value that an algorithm has last given it */
    READ_VARIABLE, /* itself */
    READ_PRE,
    READ_ADDRESS /* the number of its cell in `Lowering.addresses`: on the left of an assignment */
} Reading;

/* Where an expression stands. It is saved and restored around a part of the tree. */
typedef struct {
    const Term *guard; /* the condition under which it is evaluated */
    Reading reading;
    bool has_events, is_in_when, is_in_long_loop;
    const struct Frame *frame; /* the innermost function being inlined */
} Context;

typedef struct Frame {
    const Function *function;
    const Term *guard; /* at its entry */
    const Term **has_returned;
    const struct Frame *caller;
} Frame;

/* The value of a local. */
typedef struct {
    const Type *type;
    const Term **cells;
} Storage;

typedef struct {
    const Term **cell;
    const Term *value;
} Write;

/* The value of a term of constant operands decided something, so the recipe only holds where the value is the same. */
typedef struct {
    const Term *term;
    double answer;
} Question;

typedef struct {
    Lowerer *lowerer;
    Symbolic *symbolic;
    Arena *arena;
    const Use *use;
    const int32_t *pattern;
    bool is_initial;
    Context context;

    VECTOR(Place) places;
    const Term **operands; /* by position; NULL until needed */
    const Term *time, *initial, *terminal;
    TermVector seeds;
    Map auxiliaries, settled;
    VECTOR(Question) questions;
    LineVector actions;
    int32_t call_count;

    const Term **cells;      /* by position: the current values of an algorithm's outputs, else NULL */
    const Term **has_broken; /* of the innermost loop */
    const Local *turn;       /* NULL unless calls take turns; see order.c */
    Map locals, outlined;
    VECTOR(Write) undo;
    VECTOR(const Term **) addresses;
    int64_t steps_left;

    bool has_failed;
    /* What could not be turned into terms. An enclosing call or statement may still leave it to compiled code. */
    const char *obstacle;
    Span obstacle_span;
} Lowering;

/* ---- Places and what is known of terms: places.c ---- */

const Term *place_add(Lowering *lowering, Place place);
/* NULL unless the term is a slot. */
Place *place_of(const Lowering *lowering, const Term *term);
/* The first position in the row that has the same variable. */
int32_t first_position(const Lowering *lowering, int32_t position);
const Term *operand_term(Lowering *lowering, int32_t position);
const Term *builtin_term(Lowering *lowering, const Term **cache, int32_t variable);
const Term *auxiliary_term(Lowering *lowering, const Term *definition, Variability variability, bool is_real,
                           Span span);
/* An auxiliary variable in place of a term that is used again, which keeps shapes small and few. */
const Term *as_variable(Lowering *lowering, const Term *value, Span span);
/* The same if the term is large. */
const Term *kept_small(Lowering *lowering, const Term *value, Span span);
/* The results of a call as variables that read one other, which stands for the call; NULL unless it has so many results
 * that each should not list the arguments again, and none will be differentiated in time. */
const Term **held_results(Lowering *lowering, const Term *call, Span span);
const Term *pre_term(Lowering *lowering, const Term *variable);
/* The name of the variable that a slot stands for in the use being lowered. */
const char *place_name(Lowering *lowering, const Term *slot);
TermFacts *facts_of(Lowering *lowering, const Term *term);
/* The number that a term equals if it only reads constants; else the term. */
const Term *settle(Lowering *lowering, const Term *term);
double operand_value(const Lowerer *lowerer, Operand operand);
void add_action(Lowering *lowering, Operator op, int32_t count, const Term *const *arguments, Span span);
/* Returns no terms. */
Terms get_stuck(Lowering *lowering, Span span, const char *obstacle);
/* Reports an error in the model, and returns false. */
bool fail_at(Lowering *lowering, Span span, const char *code, const char *format, ...) PRINTF_LIKE(4, 5);

enum { CODE_IS_REAL = 4, FIRST_REPEAT_CODE = 8 }; /* a code is a Variability, a repeat's position, or ~literal */

static inline const Term *number_term(Lowering *lowering, double number) {
    return term_number(lowering->symbolic, number);
}

/* Narrows the guard. The caller restores the context. */
static inline void assume(Lowering *lowering, const Term *condition) {
    lowering->context.guard = term_binary(lowering->symbolic, OP_AND, lowering->context.guard, condition);
}

/* ---- Expressions: expression.c, arrays.c, builtin.c, events.c, calls.c ---- */

Terms lower_expr(Lowering *lowering, const Expr *expr);
Terms lower_as(Lowering *lowering, const Expr *expr, Reading reading);
/* NULL on failure. */
const Term *lower_scalar(Lowering *lowering, const Expr *expr);
/* One value per item, without a type where the item is NULL; NULL on failure. */
Terms *lower_list(Lowering *lowering, ExprList list);
Terms scalar_terms(Lowering *lowering, const Type *type, const Term *term);
const Term **new_leaves(Lowering *lowering, int32_t count);
/* The type of `expr` with the sizes of `shape`. */
const Type *sized_type(Lowering *lowering, const Type *type, const Type *shape);
/* One leaf of an EXPR_SLOT or of an EXPR_LOCAL that is bound. */
const Term *read_leaf(Lowering *lowering, const Expr *variable, int32_t leaf);
/* The actual type of such a variable; NULL for any other expression. */
const Type *variable_type(const Lowering *lowering, const Expr *expr);
/* A scalar that `count` elements use, such as the sum in x - sum(x). */
const Term *repeated(Lowering *lowering, const Term *scalar, int32_t count, Span span);
/* Applies a scalar operation element by element, with scalars repeated. */
typedef const Term *ElementOperation(Lowering *lowering, const Expr *expr, const Term *const *arguments);
Terms map_elements(Lowering *lowering, const Expr *expr, const Terms *values, int32_t count,
                   ElementOperation *operation);
void bind_local(Lowering *lowering, const Local *local, Terms value);
void unbind_local(Lowering *lowering, const Local *local);

/* The values of a range or a vector, which a long range does not list. */
typedef struct {
    const Type *item; /* NULL on failure */
    int32_t count;
    const Term *start, *step;
    const Term *const *leaves;
} Sequence;

Sequence lower_sequence(Lowering *lowering, const Expr *expr);
Terms sequence_item(Lowering *lowering, const Sequence *sequence, int32_t position);
Terms lower_range(Lowering *lowering, const Expr *expr);
Terms lower_comprehension(Lowering *lowering, const Expr *expr);
/* The leaves of these values end to end; those without a type are left out. */
const Term **join_leaves(Lowering *lowering, const Terms *values, int32_t count, int32_t *leaf_count);
Terms stack_items(Lowering *lowering, const Expr *expr, const Terms *items, int32_t count);
Terms lower_subscript(Lowering *lowering, const Expr *expr);
Terms gather_terms(Lowering *lowering, Gather gather, const Term *const *leaves);
Terms multiply_matrices(Lowering *lowering, const Expr *expr, Terms left, Terms right);
Terms raise_matrix(Lowering *lowering, const Expr *expr, Terms base, Terms exponent);

Terms lower_builtin(Lowering *lowering, const Expr *expr);
/* der, pre and the other operators of time. */
Terms lower_temporal(Lowering *lowering, const Expr *expr);
const Term *lower_less(Lowering *lowering, const Term *left, const Term *right, bool or_equal, Span span);
/* ELEMENTARY_FLOOR or ELEMENTARY_TRUNCATE. */
const Term *lower_rounding(Lowering *lowering, Elementary which, const Term *argument, Span span);
/* Whether each branch of a when is triggered; NULL on failure. */
const Term **lower_triggers(Lowering *lowering, const Statement *when);
/* Into the body of such a branch. The caller restores the context. */
void enter_when(Lowering *lowering, const Term *trigger);

const Type *tuple_type(Arena *arena, int32_t count, const Field *fields);
Terms tuple_item(Terms tuple, int32_t position);
Terms lower_call(Lowering *lowering, const Expr *call);
/* Without waiting for its turn. */
Terms lower_call_at_once(Lowering *lowering, const Expr *call);
/* Gives the routines of `late_calls` their bodies as terms, where that can be done. */
void lower_late_bodies(Lowerer *lowerer);
/* A call that stands alone as an equation or a statement. */
bool lower_action(Lowering *lowering, const Expr *call);

/* ---- Equations and statements: equations.c, statements.c, outline.c, survey.c ---- */

bool lower_equations(Lowering *lowering, StatementList equations, LineVector *lines);
bool lower_algorithm(Lowering *lowering, StatementList statements, LineVector *lines);
/* MLS 3.8.5: what is not Real may change only at events. `calls_before` is `call_count` before the term was made. */
bool make_discrete(Lowering *lowering, const Term **term, TypeKind kind, int32_t calls_before, Span span);
bool execute(Lowering *lowering, StatementList statements);
bool can_outline(StatementList statements);
bool may_generate_events(StatementList statements);
/* A call of a new function that does what the statements do, as an assignment to a tuple; NULL if stuck. */
const Statement *outline(Lowering *lowering, StatementList statements);
/* A call of a new function that makes this call, with `turn` before its arguments and a zero before its results. */
const Expr *outline_call(Lowering *lowering, const Expr *call, const Local *turn, bool is_impure);
void write_cell(Lowering *lowering, const Term **cell, const Term *value);

/* Any test may be NULL. */
typedef struct {
    bool (*statement)(void *context, const Statement *statement);
    bool (*expr)(void *context, const Expr *expr);
    void *context;
    bool (*skips)(const Expr *expr); /* with all that is under it */
} Survey;

/* Visits statements and expressions, outer ones first, until a test holds. Returns whether one did. */
bool survey_statements(const Survey *survey, StatementList statements);
bool survey_expr(const Survey *survey, const Expr *expr);
bool has_statement(StatementList statements, StatementKind kind);

typedef VECTOR(const Expr *) ExprVector;
/* Appends the slots under the left sides of all statements, or only of those inside a when. */
void find_targets(Arena *arena, StatementList statements, bool only_in_when, ExprVector *slots);

/* ---- Calls whose order matters: order.c ---- */

/* Whether it matters in which order, and how often, the calls in them are made. */
bool has_ordered_effects(StatementList statements);
/* From the first to the last statement with a call that may change an external object; none if there is one call. */
StatementList find_object_calls(StatementList statements);
/* Whether the result of one impure call may depend on another. */
bool has_impure_sequence(StatementList statements);
/* Between these two, such calls are made in the order in which they are lowered. */
void turns_begin(Lowering *lowering, StatementList statements);
void turns_end(Lowering *lowering, Span span);
bool takes_turn(const Lowering *lowering, const Expr *call);
Terms lower_in_turn(Lowering *lowering, const Expr *call);

#endif
