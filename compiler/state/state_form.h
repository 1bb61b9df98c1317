/* The explicit state form: three programs of steps, each of which computes one variable from known ones.
 * Variables are those of the DAE, which sorting has added to. */
#ifndef SIMCC_STATE_STATE_FORM_H
#define SIMCC_STATE_STATE_FORM_H

#include "compiler/dae/dae.h"
#include "runtime/model.h"

/* A variable's id, or ~id for its negative. */
typedef int32_t Signed;

static inline int32_t signed_variable(Signed reference) {
    return reference < 0 ? ~reference : reference;
}

static inline Signed signed_negate_if(Signed reference, bool negate) {
    return negate ? ~reference : reference;
}

/* A shape with its row in `Dae.operands`. */
typedef struct {
    const Shape *shape;
    int32_t row;
} Use;

enum { NO_GROUP = -1 };

/* target = use. Without a target the root is an action, or the OP_EQUATION of a redundant initial condition.
 * Here OP_DELAY has the arguments (number of the delay, delay time), OP_TRANSPORT has (number of the transport, in0,
 * in1, x, positiveVelocity), and OP_HOMOTOPY, OP_SAMPLE and OP_REINIT are gone. */
typedef struct {
    Use use;
    int32_t target;
    int32_t loop, mixed; /* NO_GROUP, or what the step belongs to; the steps of each are consecutive */
    int32_t scope;
    Span span;
} Step;

typedef VECTOR(Step) Program;

/* An algebraic loop. Its last `unknown_count` steps compute residuals, into auxiliary variables. */
typedef struct {
    const int32_t *unknowns;
    int32_t unknown_count, step_count;
    bool is_linear;
    bool awaits_guesses; /* earlier steps compute its start values, so it must stay behind them all */
} Loop;

/* Steps that are repeated until the discrete variables that they read before computing them stay the same. */
typedef struct {
    IntVector feedback;
} MixedLoop;

typedef struct {
    int32_t variable, named; /* as in SimStart */
    Signed source;
    SimStartRole role;
} Start;

typedef struct {
    Use use;
    int32_t scope;
    Span span;
} Divisor;

/* An operator that the runtime keeps a record for. */
typedef struct {
    Operator op;            /* OP_SAMPLE, OP_DELAY, OP_TRANSPORT or OP_REINIT */
    int32_t variable;       /* that OP_SAMPLE sets */
    const Signed *operands; /* its arguments as symbolic.h lists them */
    int32_t operand_count;
    Span span;
} Tracked;

/* How many of its operands the runtime reads before the first event, so that initialization has to compute them. */
static inline int32_t tracked_initial_count(const Tracked *tracked) {
    return tracked->op == OP_REINIT ? 0 : tracked->operand_count;
}

/* As SimStateSet. The weights are consecutive variables. */
typedef struct {
    IntVector states, candidates;
    IntVector first_choice; /* the candidates that suit the start values best, one for each state */
    int32_t first_weight, wished_count;
} StateSet;

typedef struct {
    Dae *dae;
    int32_t equation_count; /* of the model as written */
    /* For each variable of the DAE as lowered: itself, or the one that stands for it in the programs. */
    const Signed *aliases;
    int32_t alias_count;
    int32_t zero, homotopy; /* the constant 0, and the variable of SIM_HOMOTOPY */
    IntVector states;       /* in order of declaration; the derivative of each is its `derivative` */
    /* A parameter that only initialization determines counts as discrete from here on, and a variable that depends on
     * parameters alone may count as a parameter. */
    Program programs[SIM_PROGRAM_COUNT];
    VECTOR(Loop) loops;
    VECTOR(MixedLoop) mixed;
    VECTOR(Start) starts;
    VECTOR(Divisor) divisors;
    VECTOR(Tracked) tracked;
    VECTOR(StateSet) state_sets;
    bool may_have_false_states; /* to be sorted again with `SortOptions.parameter_values` */
} StateForm;

static inline const int32_t *use_row(const Dae *dae, Use use) {
    return dae->operands.items + use.row;
}

static inline Signed state_form_alias(const StateForm *form, int32_t variable) {
    return variable < form->alias_count ? form->aliases[variable] : variable;
}

/* Whether the user can give it a value without compiling again. */
static inline bool is_settable(const Dae *dae, int32_t variable) {
    if (variable >= dae->flat->variables.count || dae->variables.items[variable].variability != VARIABILITY_PARAMETER)
        return false;
    const Declaration *declaration = flat_declaration_of(dae->flat, variable);
    bool is_out_of_reach = declaration->is_protected && declaration->scope != 0; /* MLS 4.1 */
    return declaration->variability == VARIABILITY_PARAMETER && !declaration->is_final && !is_out_of_reach &&
           declaration->type->kind != TYPE_OBJECT;
}

/* The variable to name to the modeller for a state: itself or, in a state set, the first choice for it. */
int32_t state_form_namesake(const StateForm *form, int32_t state);
/* The programs, block by block: `simcc show blocks`. */
void state_form_print_blocks(Text *text, const StateForm *form);

#endif
