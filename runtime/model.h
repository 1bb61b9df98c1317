/* A compiled model: code, and constant tables that describe it. The tables hold no pointers, so the compiler hands them
 * over in memory or as one data file, and the C text stays small. Text is an offset into `text`, where 0 is "". */
#ifndef SIMCC_RUNTIME_MODEL_H
#define SIMCC_RUNTIME_MODEL_H

#include "runtime/generated.h"

#include <stdint.h>

/* The first places of `v`. The states follow, then their derivatives in the same order, then all else. */
enum {
    SIM_ZERO,
    SIM_ONE,
    SIM_TIME,
    SIM_TERMINAL, /* terminal() */
    SIM_HOMOTOPY, /* 0 for the simplified equations, 1 for the actual ones; only `initialize` reads it */
    SIM_FIRST_STATE
};

/* A place in `v`, negative if the value is to be negated. 0 doubles as "none". */
typedef int32_t SimReference;

static inline double sim_read(const double *v, SimReference reference) {
    return reference < 0 ? -v[-reference] : v[reference];
}

typedef struct {
    int32_t first, count;
} SimRange;

/* ---- Names. An *element* is a scalar variable of the flat model, and has the same number. ---- */

typedef struct {
    int32_t parent; /* scope 0 is the model */
    int32_t name;   /* text, with subscripts */
} SimScope;

typedef enum { SIM_REAL, SIM_INTEGER, SIM_BOOLEAN, SIM_STRING, SIM_ENUMERATION, SIM_OBJECT } SimType;
typedef enum { SIM_CONSTANT, SIM_PARAMETER, SIM_DISCRETE, SIM_CONTINUOUS } SimVariability;
typedef enum { SIM_MIN, SIM_MAX, SIM_NOMINAL, SIM_ATTRIBUTE_COUNT } SimAttributeKind;

enum {
    SIM_IS_INPUT = 1, /* of the model itself, and known: the runtime writes its place, which is its own */
    SIM_IS_OUTPUT = 2,
    SIM_IS_PROTECTED = 4,
    SIM_IS_FINAL = 8,
    SIM_HAS_START = 16,
    SIM_IS_START_FINAL = 32,
    SIM_IS_HIDDEN = 64,     /* a package constant, or made by the compiler */
    SIM_IS_DIFFERENCE = 128 /* absoluteValue = false: a conversion of its unit has no offset */
};

typedef struct {
    int32_t size;
    int32_t labels; /* in `labels`: the text of each subscript; -1 for numbers */
} SimDimension;

typedef struct {
    int32_t scope, name, description, unit, display_unit;
    int32_t type, variability, flags;
    SimRange elements;
    SimRange dimensions;
    SimRange literals; /* in `labels`: an enumeration's literals, qualified by its name */
    /* References in `indices`: none, one for all elements, or one for each. */
    SimRange attributes[SIM_ATTRIBUTE_COUNT];
} SimDeclaration;

typedef enum {
    SIM_COMPUTED,  /* by equations */
    SIM_SETTABLE,  /* a parameter with a place of its own; see sim_is_given */
    SIM_UNSET,     /* likewise, but the model gives no value, so a run needs one */
    SIM_STRUCTURAL /* a parameter whose value is built into the code */
} SimSetting;

typedef struct {
    SimReference value;
    int32_t setting;
} SimElement;

/* der(element), der(der(element)), ... wherever the model has that value, for aliases too. Sorted by element.
 * The runtime writes those of an input. */
typedef struct {
    int32_t element, order;
    SimReference value;
    int32_t is_of_state; /* the derivative of a state under the state's own name: a result column by default */
} SimDerivative;

enum { SIM_ORDER_PRE = -1 };

/* What to call a place of `v`. */
typedef struct {
    int32_t element; /* -1 for an intermediate result */
    int32_t order;   /* of the derivative, or SIM_ORDER_PRE */
} SimOrigin;

/* A place in the sources. */
typedef struct {
    int32_t file, line, column, line_text;
} SimSite;

/* ---- Values before initialization. ---- */

/* A place that does not start as zero: a literal parameter or a constant. */
typedef struct {
    int32_t place, unused;
    double number;
} SimPreset;

typedef enum {
    SIM_START_FIXED,   /* initialization keeps it */
    SIM_START_ASSUMED, /* likewise, because nothing else determines it */
    SIM_START_GUESS
} SimStartRole;

/* Between `parameters` and `initialize`, v[place] = source, unless the user has given the start of an element that
 * refers to `named`. The two places differ where the start of a discrete variable goes to its pre value. */
typedef struct {
    int32_t place, named;
    SimReference source;
    int32_t role;
} SimStart;

/* ---- The programs as data, for derivatives and for messages. ---- */

/* v[target] was computed from operands [first_operand, next step's first_operand); a last step closes the table.
 * `weights` runs parallel to `operands`: the partial derivative of the target by that operand, or 0 where it vanishes
 * or the operand is not continuous. Steps are in an order of evaluation. A check has target 0. */
typedef struct {
    int32_t target, first_operand;
    int32_t site, scope;
} SimStep;

typedef enum { SIM_PARAMETER_PROGRAM, SIM_INITIAL_PROGRAM, SIM_DYNAMIC_PROGRAM, SIM_PROGRAM_COUNT } SimProgram;

enum {
    SIM_LOOP_IS_LINEAR = 1,
    SIM_LOOP_IS_STEADY = 2, /* linear, with a matrix that changes only with parameters and discrete variables */
    SIM_LOOP_HAS_HOMOTOPY = 4
};

/* An algebraic loop: unknowns such that as many residuals vanish. Its steps are the inner ones, then the residuals. */
typedef struct {
    SimRange unknowns; /* places, in `indices` */
    SimRange steps;
    int32_t flags;
    /* Like loops share their code: call `SimCode.loops[code]` with `indices + first_index` for `indices`. */
    int32_t code, first_index;
} SimLoop;

/* A parameter expression that solving an equation made a divisor. Checked after `parameters`: zero is an error. */
typedef struct {
    int32_t place, site, scope;
} SimDivisor;

/* ---- Events. ---- */

/* An event is due when the expression no longer has the value v[held]. */
typedef struct {
    int32_t kind, held;
    SimReference left, right;
    int32_t site, scope;
} SimCrossing;

/* The runtime sets v[pre] = value after initialization, before an event, and between its passes. */
typedef struct {
    int32_t pre;
    SimReference value;
    int32_t is_discrete; /* a change in it calls for another pass */
} SimMemory;

/* The runtime sets v[active] during the first pass of the events at start + i * interval. */
typedef struct {
    int32_t active;
    SimReference start, interval;
    int32_t site;
} SimSample;

/* After a pass in which `active` is true, the state takes the value, and another pass follows. */
typedef struct {
    SimReference state, active, value;
} SimReinit;

typedef struct {
    SimReference input, delay_time, longest;
    int32_t site;
} SimDelay;

/* spatialDistribution, MLS 3.7.4.2. The initial points and values are references in `indices`. */
typedef struct {
    SimReference in0, in1, x, is_forward;
    SimRange points, values;
    int32_t site;
} SimTransport;

typedef struct {
    SimRange feedback; /* places in `indices`: discrete variables that a pass reads before it computes them */
    int32_t site, scope;
} SimMixed;

/* States chosen during the run. State i is the sum over j of v[first_weight + i * candidates.count + j] times candidate
 * j. The runtime owns the weights and, after `initialize` has given the candidates, sets them and these states. */
typedef struct {
    SimRange states;     /* places of `v` */
    SimRange candidates; /* references in `indices` */
    int32_t first_weight;
    int32_t wished_count; /* the first candidates have stateSelect = always */
} SimStateSet;

/* A step of the recurrences for Taylor coefficients; see runtime/taylor/series.h. Only `--solver taylor` has them. */
typedef struct {
    int32_t operation, left, right, third;
    double number;
} SimSeriesStep;

/* X(member of SimCode, whether it is SIM_COLD). */
// clang-format off
#define SIM_FUNCTIONS(X)                                                                                               \
    X(parameters, 1) X(initialize, 1) X(derivatives, 0) X(crossings, 0) X(outputs, 1) X(checks, 1) X(event, 1)         \
    X(partials, 1) X(output_partials, 1) X(initial_partials, 1)
// clang-format on

/* X(row type, name). */
#define SIM_TABLES(X)                                                                                                  \
    X(char, text)                                                                                                      \
    X(int32_t, indices)                                                                                                \
    X(int32_t, labels)  /* text */                                                                                     \
    X(int32_t, strings) /* text: the string literals, all different, "" first */                                       \
    X(SimScope, scopes)                                                                                                \
    X(SimDimension, dimensions)                                                                                        \
    X(SimDeclaration, declarations)                                                                                    \
    X(SimElement, elements)                                                                                            \
    X(SimDerivative, derivatives)                                                                                      \
    X(SimOrigin, origins) /* one per place of `v` */                                                                   \
    X(SimSite, sites)                                                                                                  \
    X(SimPreset, presets)                                                                                              \
    X(SimStart, starts)                                                                                                \
    X(SimStep, steps)                                                                                                  \
    X(int32_t, operands)                                                                                               \
    X(SimReference, weights)                                                                                           \
    X(SimLoop, loops)                                                                                                  \
    X(SimDivisor, divisors)                                                                                            \
    X(SimCrossing, crossings)                                                                                          \
    X(SimMemory, memories)                                                                                             \
    X(SimSample, samples)                                                                                              \
    X(SimReinit, reinits)                                                                                              \
    X(SimDelay, delays)                                                                                                \
    X(SimTransport, transports)                                                                                        \
    X(SimMixed, mixed)                                                                                                 \
    X(SimStateSet, state_sets)                                                                                         \
    X(SimSeriesStep, series)

enum {
    SIM_MODEL_HAS_EVENT_CODE = 1, /* there are discrete equations */
    SIM_MODEL_HAS_CHECKS = 2,
    SIM_MODEL_HAS_HOMOTOPY = 4,
    SIM_MODEL_HAS_SENSITIVITIES = 8, /* parameters have weights too, in all three programs */
    SIM_MODEL_CALLS_FUNCTIONS = 16,
    SIM_MODEL_USES_TERMINAL = 32,
    SIM_MODEL_HAS_OUTPUT_WEIGHTS = 64, /* else only steps that lead to derivatives or state sets have weights */
    SIM_MODEL_IS_STOCK_FLOW = 128,     /* from an XMILE file, whose rules for names and columns apply */
    /* A derivative reads a function that can be flat on both sides of a bump, so a step may see no sign of it. */
    SIM_MODEL_MAY_HIDE_PULSES = 256,
};

typedef struct {
    double start, stop, interval, tolerance, step; /* from the model's annotations; NAN where they do not say */
    int32_t name, description, solver;             /* text */
    int32_t time_unit;                             /* text; "" means seconds */
    int32_t value_count, state_count, equation_count;
    int32_t flags;
    SimRange programs[SIM_PROGRAM_COUNT]; /* steps */
} SimSummary;

typedef struct {
    SimSummary summary;
    const SimCode *code;
#define X(Row, name)                                                                                                   \
    struct {                                                                                                           \
        const Row *rows;                                                                                               \
        int32_t count;                                                                                                 \
    } name; /* NOLINT(bugprone-macro-parentheses) */
    SIM_TABLES(X)
#undef X
} SimModel;

/* The rows of `operands` and `weights` that belong to `count` steps from `first`. */
static inline SimRange sim_operands_of(const SimModel *model, int32_t first, int32_t count) {
    int32_t begin = model->steps.rows[first].first_operand;
    return (SimRange){begin, model->steps.rows[first + count].first_operand - begin};
}

#endif
