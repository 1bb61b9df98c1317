/* What the stages of sorting share. */
#ifndef SIMCC_SORT_SORTER_H
#define SIMCC_SORT_SORTER_H

#include "compiler/sort/matching.h"
#include "compiler/sort/sort.h"
#include "compiler/state/rewrite.h"

/* What is known of a variable and of all its aliases together. */
typedef struct {
    Signed start; /* a constant or a parameter */
    uint8_t start_depth;
    uint8_t state_select;
    bool has_start : 1;
    bool is_fixed : 1;     /* its start is its initial value or, if it is discrete, that of its pre */
    bool is_defined : 1;   /* only an EQUATION_DEFINITION may determine it */
    bool has_memory : 1;   /* a pre or a fixed start of its own, so no alias may replace it */
    bool has_operator : 1; /* likewise, because the runtime knows it as the result of one */
    bool is_derived : 1;   /* an unknown of the model that turned out to depend on parameters alone */
    bool is_reinitialized : 1;
    bool was_differentiated : 1; /* by the modeller */
    bool is_state : 1;
    bool is_free_start : 1; /* initialization may take it from its start: a state, or what stands in for one */
} Traits;

/* The form that an equation takes during initialization, where that differs. Without a shape it is absent there. */
typedef struct {
    int32_t equation;
    Use use;
} InitialVariant;

/* Links between an equation and its derivative, or -1. */
typedef struct {
    int32_t source, derivative;
} Lineage;

typedef struct {
    Compilation *compilation;
    Arena *scratch;
    SortOptions options;
    Dae *dae;
    Symbolic *symbolic;
    StateForm *form;
    Rewriter rewriter;
    Signed *parents;          /* `StateForm.aliases` while they are being found */
    VECTOR(Traits) traits;    /* by variable; see traits_of */
    VECTOR(uint8_t) contents; /* by term; see term_contents */
    EquationVector equations; /* of the dynamic system; one without a shape has been removed */
    EquationVector initial_equations;
    VECTOR(InitialVariant) variants;
    IntVector extra_fixed;       /* variables with fixed = true that `Traits.is_fixed` does not account for */
    VECTOR(Lineage) lineages;    /* by equation, once any has been differentiated */
    Map expanded_seeds, inlined; /* from term to term */
    bool allows_weak_edges, has_parameter_values;
} Sorter;

/* Equations with a matching. */
typedef struct {
    EquationVector *equations;
    Matching matching;
    SimProgram program;
} System;

static inline DaeVariable *variable_of(const Sorter *sorter, int32_t variable) {
    return &sorter->dae->variables.items[variable];
}

static inline Use use_of(const DaeEquation *equation) {
    return (Use){equation->shape, equation->row};
}

static inline void set_use(DaeEquation *equation, Use use) {
    equation->shape = use.shape;
    equation->row = use.row;
}

static inline bool needs_matching(const DaeEquation *equation) {
    return equation->shape && equation->kind != EQUATION_ACTION;
}

/* Whether no equation of the dynamic system has to determine it. */
static inline bool is_known(const DaeVariable *variable) {
    return variable->variability <= VARIABILITY_PARAMETER || variable->is_input || variable->is_free ||
           variable->role == ROLE_PRE;
}

/* ---- queries.c ---- */

void traits_grow(Sorter *sorter);

/* The pointer lasts until a variable is added. */
static inline Traits *traits_of(Sorter *sorter, int32_t variable) {
    if (variable >= sorter->traits.count) traits_grow(sorter);
    return &sorter->traits.items[variable];
}

enum { CONTAINS_HOMOTOPY = 1, CONTAINS_IMPURE_CALL = 2, CONTAINS_RUNTIME_OPERATOR = 4, CONTAINS_CALL = 8 };
/* CONTAINS_ flags. */
int term_contents(Sorter *sorter, const Term *term);
/* The variable on the left of an equation, if it stands there alone or negated; it is then slot 0. */
int32_t left_variable(const Sorter *sorter, const DaeEquation *equation);
int32_t slot_of_variable(const Sorter *sorter, const DaeEquation *equation, int32_t variable);
/* Of a term in the slots of `row`. */
Variability term_variability(Sorter *sorter, const Term *term, int32_t row);
bool is_parameter_term(Sorter *sorter, const Term *term, int32_t row);
/* Where the variable, or the one that it is the derivative or memory of, is declared; else nowhere. */
Span variable_span(const Sorter *sorter, int32_t variable);
/* "a, b and 3 more". */
const char *variable_list(Sorter *sorter, const int32_t *variables, int32_t count);
/* The equation `left = right` between two variables. */
DaeEquation equate_variables(Sorter *sorter, Signed left, Signed right, Span span);

/* ---- incidence.c ---- */

/* Whether the equation could be solved for this slot, were its variable unknown. */
bool can_determine(Sorter *sorter, const DaeEquation *equation, int32_t slot, SimProgram program);
/* Whether the slot's value counts, as opposed to its only choosing a branch or being passed along unread. */
bool slot_counts(Sorter *sorter, const Shape *shape, int32_t slot);
/* Brings the graph up to date with the system's equations and the variables. */
void system_extend(Sorter *sorter, System *system);

/* ---- The stages, in order. Those that return a bool return false after reporting errors. ---- */

void constants_fold(Sorter *sorter);
void parameters_adopt_objects(Sorter *sorter);
void aliases_eliminate(Sorter *sorter);
void attributes_gather(Sorter *sorter);
bool parameters_sort(Sorter *sorter);
void vanishing_drop(Sorter *sorter);
void operators_split_initial(Sorter *sorter);
bool index_reduce(Sorter *sorter, System *system);
bool states_select(Sorter *sorter);
bool operators_extract(Sorter *sorter);
/* Appends the steps for the equations in `roots` and for all that they need. */
void blocks_sort(Sorter *sorter, const System *system, const IntVector *roots);
void initialization_sort(Sorter *sorter, const System *dynamic);

/* ---- Their helpers. ---- */

/* Puts in place of each operand what stands for it so far. */
void aliases_substitute(Sorter *sorter, DaeEquation *equation);
/* Sets `Traits.was_differentiated`, and unlinks the derivatives that no equation has. */
void attributes_find_differentiated(Sorter *sorter);
/* Whether every unknown has an equation and the reverse, counting a variable and its derivatives as one. */
bool balance_check(Sorter *sorter);
/* Appends an equation for each hidden constraint, and returns the equations that those are to replace. */
IntVector dependence_find(Sorter *sorter, System *system);
/* Has the runtime check that what solving divided by is not zero, if it depends on parameters alone. */
void divisors_add(Sorter *sorter, const DaeEquation *equation, Solution solution);
/* Whether the variable has a start value that initialization computes. */
bool guess_is_late(Sorter *sorter, int32_t variable);
/* The value of a term at one of several made-up points near the starts; NAN where that cannot be said. */
double probe_term(Sorter *sorter, const Term *term, int32_t row, int32_t point);
/* Whether the term is zero at the start values, or at those that follow from them in a few steps. */
bool probe_starts_at_zero(Sorter *sorter, const System *system, const Term *term, int32_t row);
/* A number in [0, 1) that looks random and depends on the arguments alone. */
double probe_noise(int32_t first, int32_t second);
/* The term with `actual` for each homotopy, or with the blend that slot `lambda` controls if that is not negative. */
const Term *operators_resolve_homotopy(Sorter *sorter, const Term *term, int32_t lambda);

/* The term with each late-inline call replaced by its body, where that is at hand. */
const Term *calls_inline_late(Sorter *sorter, const Term *term);
/* Does that to every equation, once nothing needs the calls' derivative annotations. Returns whether any changed. */
bool calls_inline_all(Sorter *sorter);
/* Rewrites the derivative calls in an equation so that it is plainly linear in the derivatives that they take. */
void calls_expand_seeds(Sorter *sorter, DaeEquation *equation);

typedef struct {
    int32_t equation, variable;
} Assignment;

/* How to solve a loop: guess `unknowns`, compute `inner` in order, and make `residuals` vanish. */
typedef struct {
    IntVector unknowns, residuals;
    VECTOR(Assignment) inner;
    bool is_linear;
} Tearing;

/* `position` is -1 for every variable, and is left so. */
Tearing tearing_find(Sorter *sorter, Arena *arena, const System *system, const int32_t *equations, int32_t count,
                     int32_t *position);

#endif
