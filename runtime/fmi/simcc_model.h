/* The C interface to a model compiled by simcc.
 * Instances share nothing, so each thread may have its own. A function that returns int gives 0, or -1 and leaves the
 * reason in simcc_error. With the solver "euler" or "rk4", nothing after simcc_start allocates memory or touches a
 * file, unless the model's own functions, strings or delays do. */
#ifndef SIMCC_MODEL_H
#define SIMCC_MODEL_H

#ifdef __cplusplus
extern "C" {
#endif

typedef struct SimccModel SimccModel;

/* NULL if memory runs out, or if the model's resource files cannot be unpacked. */
SimccModel *simcc_create(void);
void simcc_free(SimccModel *model);
/* Why the latest call failed. */
const char *simcc_error(const SimccModel *model);

/* The number of a variable such as "tank.h", "r[2]", "time" or, for a state, "der(h)"; the same for every instance.
 * -1 if there is none, which the functions below then refuse. */
int simcc_find(SimccModel *model, const char *name);
/* Sets an input at any time, and a parameter or the start of a variable before simcc_start. A Boolean is 0 or 1, and an
 * enumeration value is its ordinal. */
int simcc_set(SimccModel *model, int variable, double value);
int simcc_set_string(SimccModel *model, int variable, const char *value);
/* NaN, or NULL, after a failure. */
double simcc_get(SimccModel *model, int variable);
const char *simcc_get_string(SimccModel *model, int variable);

/* Before simcc_start: a name as for `simcc run --solver`, the step of a fixed-step method and the tolerance of the
 * others. A step or tolerance of 0 keeps the model's. */
int simcc_set_solver(SimccModel *model, const char *name, double step, double tolerance);
/* Solves the initial equations. */
int simcc_start(SimccModel *model, double time);
/* Integrates, and handles the events on the way. Both stop early if the model calls terminate(). */
int simcc_step(SimccModel *model, double duration);
int simcc_run_to(SimccModel *model, double time);
/* The message of terminate(), or NULL while the model has not called it. */
const char *simcc_termination(const SimccModel *model);
/* Returns to before simcc_start, and forgets all that was set. */
int simcc_reset(SimccModel *model);

#ifdef __cplusplus
}
#endif

#endif
