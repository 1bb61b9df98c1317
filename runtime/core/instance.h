/* An instance: the values of one compiled model, and all that evaluating it needs. Instances share nothing but their
 * constant model, so each thread may have its own. A function that returns false has left its reason in sim_failure. */
#ifndef SIMCC_RUNTIME_CORE_INSTANCE_H
#define SIMCC_RUNTIME_CORE_INSTANCE_H

#include "runtime/model.h"
#include "runtime/status.h"

#include <stdbool.h>
#include <stddef.h>

typedef struct SimMethod SimMethod;   /* an integrator: runtime/integrators/method.h */
typedef struct SimSolvers SimSolvers; /* the integrators and factorizations that a program links */

extern const SimSolvers sim_all_solvers;   /* needs SUNDIALS and SuiteSparse */
extern const SimSolvers sim_small_solvers; /* needs only libm */
/* Whether both sets treat the model alike, unless `cvode` is asked for by name. */
bool sim_small_solvers_suffice(const SimModel *model);
/* NULL if the set has no method of that name. The default is called "auto". */
const SimMethod *sim_method_named(const SimSolvers *solvers, const char *name);
/* NULL past the last. */
const char *sim_method_name(const SimSolvers *solvers, int32_t index);

typedef struct {
    double start, stop, interval, tolerance;
    double step;             /* of a fixed-step method; 0 for the interval */
    double max_step;         /* 0 for the default */
    const SimMethod *method; /* NULL for "auto" */
    int32_t order;           /* of a method that offers several; 0 lets it choose */
    bool checks_bounds;      /* a variable outside its min and max ends the run */
} SimSettings;

typedef struct {
    int64_t steps, rejected_steps, evaluations, jacobians, factorizations;
    int64_t time_events, state_events, loop_iterations;
    const char *method; /* the one that took the last step */
} SimStatistics;

/* Writes inputs during a run. Its time axis consists of smooth pieces. */
typedef struct {
    void *context;
    /* Writes the inputs' places of `v` for `time`, on the piece that begins at or before `since` and ends after it. */
    void (*read)(void *context, double since, double time, double *v);
    /* The first end of a piece after `time`, or INFINITY. A jump is an event; at a mere kink a step ends. */
    double (*next_break)(void *context, double time, bool *is_jump);
} SimInputSource;

typedef enum { SIM_LOG_PRINT, SIM_LOG_WARNING } SimLogKind;

/* Any function may be NULL. */
typedef struct {
    void *context;
    /* A warning is a whole diagnostic that ends in a newline. With NULL, all text goes to standard error. */
    void (*log)(void *context, SimLogKind kind, const char *text);
    /* Called after each step and event. It may call sim_set_code. False ends the run with `is_interrupted`. */
    bool (*between_steps)(void *context, SimInstance *s);
} SimHooks;

typedef struct {
    SimStatus status;    /* SIM_DONE if nothing has failed */
    const char *message; /* one line, without place or time */
    const char *report;  /* the whole diagnostic: FILE:LINE:COLUMN, source line and notes; ends in a newline */
    double time;
    int32_t site;         /* a row of the sites table, or -1 */
    int32_t zero_divisor; /* the row of `divisors` that was zero, or -1 */
    bool is_interrupted;  /* by a callback that returned false; there is nothing to report */
    bool is_recoverable;  /* other values of the states might do */
} SimFailure;

/* ---- Life. ---- */

/* NULL if memory runs out. The model must outlive the instance. */
SimInstance *sim_create(const SimModel *model, const SimSolvers *solvers);
void sim_free(SimInstance *s);

const SimModel *sim_model(const SimInstance *s);
/* The array `v`; its address never changes. */
double *sim_values(SimInstance *s);
/* Starts as the model's annotations say, else from 0 to 1 in 500 intervals at 1e-6. Change it before sim_initialize;
 * `stop` may change at any time, and may be INFINITY. */
SimSettings *sim_settings(SimInstance *s);
const SimStatistics *sim_statistics(const SimInstance *s);
const SimFailure *sim_failure(const SimInstance *s);
void sim_set_hooks(SimInstance *s, SimHooks hooks);
void sim_set_input_source(SimInstance *s, SimInputSource source);
/* Another compilation of the same C text. */
void sim_set_code(SimInstance *s, const SimCode *code);

/* ---- The user's values. They hold for every later sim_initialize, until sim_forget_given. ---- */

/* The element of a SIM_UNSET parameter that has not been given a value; -1 if there is none. */
int32_t sim_unset_parameter(SimInstance *s);
/* For a SIM_SETTABLE or SIM_UNSET parameter, or an input. Also writes `v` at once. */
void sim_set_given(SimInstance *s, SimReference element_value, double value);
/* The first row of `starts` that names the place of this value, or NULL. */
const SimStart *sim_start_of(SimInstance *s, SimReference element_value);
/* The start of the element that has this value. False if there is no such row. */
bool sim_set_start(SimInstance *s, SimReference element_value, double value);
/* Replaces a state's value once `initialize` has run, whatever the initial equations say. */
void sim_set_initial_state(SimInstance *s, int32_t place, double value);
void sim_forget_given(SimInstance *s);

/* ---- Evaluation. ---- */

/* Forgets the previous run, and gives parameters and starts their values. Allocates nothing the second time. */
bool sim_prepare(SimInstance *s);
/* sim_prepare, the initial equations, and the events at the start time. Leaves every variable up to date. */
bool sim_initialize(SimInstance *s);
/* Each stage includes those before it. */
typedef enum { SIM_STAGE_DERIVATIVES, SIM_STAGE_CROSSINGS, SIM_STAGE_OUTPUTS } SimStage;

/* From the time, inputs and states in `v`, with discrete variables held. Fails if a derivative is not finite. */
bool sim_evaluate(SimInstance *s, SimStage stage);
/* The event iteration at the point in `v`, with the samples that are due. Leaves every variable up to date. */
bool sim_handle_event(SimInstance *s);
/* The event at which terminal() is true, if the model asks for it. */
bool sim_finish(SimInstance *s);
/* The message of terminate(), or NULL if it has not been called. */
const char *sim_termination(const SimInstance *s);
/* The declared nominal value of a place, made positive; 1 if there is none. After sim_prepare. */
double sim_nominal(const SimInstance *s, int32_t place);

/* ---- For a host that integrates by itself. ---- */

/* One value per row of `crossings`, after SIM_STAGE_CROSSINGS. Each changes its sign when its event becomes due. */
void sim_event_indicators(SimInstance *s, double *indicators);
/* INFINITY if none is known. */
double sim_next_time_event(const SimInstance *s);
/* Declares the point in `v` part of the solution: runs the checks, and records it for delays. Sets `needs_event` if
 * a crossing is due or other states must be chosen. */
bool sim_accept_point(SimInstance *s, bool *needs_event);

/* ---- Exact derivatives, at the time, inputs and states in `v`. ---- */

/* matrix[i * column_count + j] = d rows[i] / d columns[j]. A column is a state, an input, time or, in a sensitivity
 * build, a parameter. */
bool sim_jacobian(SimInstance *s, const SimReference *rows, int32_t row_count, const SimReference *columns,
                  int32_t column_count, double *matrix);
/* Carries `directions` derivatives at once through a program. tangents[place * directions + d] holds the seeds, and
 * receives the derivative of every place that the program computes. The dynamic program is evaluated first; the
 * initial one is differentiated where the last sim_initialize solved it, with starts following their sources. */
bool sim_propagate(SimInstance *s, SimProgram program, int32_t directions, double *tangents);

/* Compressed rows. The columns of a row are in no particular order. */
typedef struct {
    int32_t row_count;
    int32_t *starts, *columns;
    double *values;
} SimSparse;

/* J, the Jacobian of the derivatives by the states; NULL on failure. Each call gives the same matrix with new values.
 * A slope that is not finite counts as zero, and clears `is_finite` unless that is NULL. If it may extend, a J that
 * would be dense has further rows and columns instead; see algebra/tape.h. */
const SimSparse *sim_state_jacobian(SimInstance *s, bool may_extend, bool *is_finite);
/* Where the derivatives were last evaluated: replaces each of `count` vectors b by the x of (I - gamma J) x = b. */
bool sim_solve_implicit(SimInstance *s, double gamma, int32_t count, double *vectors);

/* ---- The whole state as bytes, without addresses. External objects are not part of it. ---- */

size_t sim_saved_size(const SimInstance *s);
void sim_save(const SimInstance *s, void *bytes);
/* The integrator starts anew from the restored point. */
bool sim_restore(SimInstance *s, const void *bytes, size_t size);

#endif
