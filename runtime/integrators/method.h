/* What an integrator offers to the simulation, and what it may use. A method knows nothing of events or output
 * points: it takes one step at a time, and can give the states anywhere inside the last one. */
#ifndef SIMCC_RUNTIME_INTEGRATORS_METHOD_H
#define SIMCC_RUNTIME_INTEGRATORS_METHOD_H

#include "runtime/core/services.h"

typedef struct SimSparseLu SimSparseLu;
typedef struct SimIteration SimIteration;

/* The solution so far, which all methods share. */
typedef struct {
    SimInstance *s;
    int32_t size;
    double time;
    double *y;
    double *slope;           /* y' when a method is started; from then on the method's own */
    double *absolute;        /* the absolute tolerance of each state */
    double tolerance;        /* the relative one */
    double step;             /* the size to try next; 0 if unknown */
    double longest_step;     /* that an adaptive method may take now */
    bool reads_time;         /* the slope may depend on time, other than through inputs */
    bool is_evaluated;       /* after a step: `v` holds SIM_STAGE_DERIVATIVES at its end */
    int32_t failed_attempts; /* since the last step */
    SimIteration *iteration; /* made by the first implicit method that needs it */
} SimPath;

/* Every function runs under a guard, and may call sim_fail. */
struct SimMethod {
    const char *name;
    /* Once per instance. Takes its memory from sim_allocate. */
    void *(*create)(SimPath *path);
    /* Forgets earlier steps: a run begins, or an event has happened. `v` is evaluated at the path's time and states. */
    void (*start)(void *self, bool is_new_run);
    /* Advances `time` and `y` by one accepted step. It ends at `limit` exactly or before it; that may be INFINITY. */
    void (*step)(void *self, double limit);
    void (*interpolate)(void *self, double time, double *y);
    void (*release)(void *self); /* NULL if all memory is the instance's */
};

struct SimSolvers {
    const SimMethod *const *methods; /* the default first; NULL ends the list */
    const SimMethod *for_large;      /* the stiff method that `auto` takes for costly models, or NULL */
    const SimSparseLu *sparse_lu;    /* NULL if every matrix is to be dense */
};

extern const SimMethod sim_automatic, sim_euler, sim_rk4, sim_rk45, sim_rosenbrock, sim_cvode;

/* After a step of sim_rk45: its size times an estimate of the largest rate of decay. */
double sim_rk45_stiffness(void *context);

/* slope = f(time, y). May fail, and may give values that are not finite. */
void sim_path_slope(SimPath *path, double time, const double *y, double *slope);
/* The root mean square of `error` over the tolerances of a step that ends in `y_new`. */
double sim_path_norm(const SimPath *path, const double *error, const double *y_new);
/* Whether a step of this size would be lost in the rounding of time. */
bool sim_path_is_stuck(const SimPath *path, double step);
/* Ends the run, naming the state that changes fastest for its tolerance. */
_Noreturn void sim_path_fail(SimPath *path);

/* One try at a step of an adaptive one-step method. */
typedef struct {
    void *method;
    double step, end; /* the size, and the time at which it ends */
    double error;     /* the result, relative to the tolerance */
} SimAttempt;

typedef struct {
    void (*attempt)(SimInstance *s, void *attempt);
    double previous_log_error;
} SimController;

/* Tries steps, whose error estimate is of order five in the step size, until one is accurate enough, and chooses the
 * next size. The caller then moves the path. */
SimAttempt sim_control_step(SimPath *path, SimController *controller, void *method, double limit);

#endif
