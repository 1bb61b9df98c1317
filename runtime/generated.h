/* All that the generated code of equations sees of the runtime. It includes no header, so libtcc needs no files. */
#ifndef SIMCC_RUNTIME_GENERATED_H
#define SIMCC_RUNTIME_GENERATED_H

typedef struct SimInstance SimInstance;

/* Every value of a model lives in one array of doubles, `v`. A Boolean is 0 or 1; a String or an external object is a
 * handle, where 0 is the empty string. `indices` is the model's table of that name. */
typedef void SimFunction(SimInstance *s, double *v, const int *indices);

typedef struct {
    SimFunction *residuals; /* from the loop's unknowns, computes its inner steps and its residuals */
    SimFunction *partials;  /* after that, computes the weights of operands inside the loop; NULL if none need code */
} SimLoopCode;

/* Each function reads what those above it have left in `v`, but `checks` needs no `outputs`. One pass of `event` must
 * follow `initialize` before any other is called. */
typedef struct {
    SimFunction *parameters;  /* dependent parameters, and terms that depend on parameters alone */
    SimFunction *initialize;  /* MLS 8.6: states, discrete variables, their pre values, and free parameters */
    SimFunction *derivatives; /* and the candidates of state sets; discrete variables are held */
    SimFunction *crossings;   /* the operands of crossings, delays and checks */
    SimFunction *outputs;     /* every other continuous variable */
    SimFunction *checks;      /* assertions and calls without results; only where the solution is accepted */
    SimFunction *event;       /* stands alone: one pass over all equations, discrete ones too, without `checks` */
    SimFunction *partials;    /* after `derivatives` alone: the weights of its steps, but for those of `SimLoopCode` */
    SimFunction *output_partials; /* after `outputs`: likewise for the rest of the dynamic program, if it has weights */
    SimFunction *initial_partials; /* after `initialize`: likewise for the other two programs, in a sensitivity build */
    const SimLoopCode *loops;
    int loop_count;
} SimCode;

/* Marks a function that most steps do not call. A first, quick compilation by cc leaves those out. */
#ifndef SIM_COLD
#define SIM_COLD(function) function
#endif

typedef enum {
    SIM_CROSSING_LESS,       /* left < right */
    SIM_CROSSING_LESS_EQUAL, /* left <= right */
    SIM_CROSSING_FLOOR,      /* floor(left); right is unused */
    SIM_CROSSING_TRUNCATE,   /* left rounded towards zero; right is unused */
    SIM_CROSSING_REACHED,    /* time >= right, where left is time and right changes only at events */
    SIM_CROSSING_PASSED      /* time > right, likewise; true at the instant itself, except during initialization */
} SimCrossingKind;

/* The value that an event-generating expression takes at an event. `held` is the one it had. */
double sim_crossing(SimInstance *s, int kind, double left, double right, double held);
/* Whether the user has set this parameter, so that its binding does not apply. */
int sim_is_given(SimInstance *s, int value);
/* Leaves the solution of an algebraic loop in `v`, inner steps included, or fails. */
void sim_solve_loop(SimInstance *s, int loop);
/* A loop that mixes discrete and continuous unknowns runs as
 *     sim_mixed_begin(s, k); do { ... } while (sim_mixed_repeat(s, k));
 * The latter compares the feedback variables with those that the pass began with, and may choose others. */
void sim_mixed_begin(SimInstance *s, int mixed);
int sim_mixed_repeat(SimInstance *s, int mixed);
/* The value that the delay's input had `delay_time` ago. */
double sim_delay(SimInstance *s, int delay, double delay_time);
/* Output 0 or 1 of a spatialDistribution. */
double sim_transport(SimInstance *s, int transport, int output, double in0, double in1, double x, double is_forward);
/* The position from 0 of a subscript from 1; fails if it is out of range. `site` is a row of the sites table. */
int sim_subscript(SimInstance *s, int site, double subscript, int size);
/* Called when the condition is false. Level 1 fails; level 2 warns once. */
void sim_assertion_failed(SimInstance *s, int site, int level, double message);
void sim_terminate(SimInstance *s, double message);
/* An initial condition that is one too many: fails unless its two sides agree. `step` lists the values involved. */
void sim_check_redundant(SimInstance *s, int step, double left, double right);

/* Equal strings have equal handles. The model's literals have the handles of their rows in the strings table. */
double sim_string_handle(SimInstance *s, const char *text);
const char *sim_string_text(SimInstance *s, double handle);
double sim_string_join(SimInstance *s, double left, double right);
/* Less than, equal to or greater than zero, as strcmp. */
double sim_string_compare(SimInstance *s, double left, double right);
/* String(number, significantDigits = ...), String(number, format = ...), and padding to a minimum length. */
double sim_string_of_number(SimInstance *s, double number, double significant_digits);
double sim_string_format(SimInstance *s, double number, double format);
double sim_string_pad(SimInstance *s, double string, double minimum_length, double is_left_justified);

#endif
