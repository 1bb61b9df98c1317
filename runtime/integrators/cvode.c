/* The backward differentiation formulas of SUNDIALS CVODE, one step at a time. CVODE gets our iteration matrix in the
 * guise of a direct linear solver, and our tolerances as error weights. No failure may jump across its frames, so each
 * callback has its own guard. */
#include "runtime/algebra/loops.h"
#include "runtime/integrators/iteration.h"
#include "runtime/integrators/vector.h"

#include <cvode/cvode.h>

enum { MOST_FAILURES = 30, RESTARTS = 3 }; /* of each kind within one step; fresh starts with smaller steps */

/* A function can have a kink without an event, as a medium has at a phase boundary. Past it the Jacobian is wrong, and
 * at CVODE's own 0.1 a single iteration of Newton's method can pass for converged, step after step. */
static const double STRICT_CONVERGENCE = 0.02;

typedef struct {
    SimPath *path;
    SUNContext context;
    void *memory;
    N_Vector y, view; /* `view` lends CVODE other arrays */
    SUNMatrix matrix;
    SUNLinearSolver solver;
    double failed_time, *failed_y; /* where a slope could not be had, since the last step; else NAN */
    double longest_step;
    bool is_fresh, has_given_up;
} Cvode;

typedef struct {
    Cvode *self;
    double time, gamma;
    const double *y;
    double *slope;
    bool needs_jacobian, is_done;
} Call;

/* CVODE's convention: 0 for success, positive if a smaller step may help. */
static int guarded(Call *call, void (*work)(SimInstance *s, void *call)) {
    Cvode *self = call->self;
    SimInstance *s = self->path->s;
    bool has_failed = !sim_try(s, work, call);
    if (!has_failed && call->is_done) return 0;
    self->has_given_up = has_failed && !s->failure.is_recoverable;
    self->failed_time = call->time;
    sim_copy(self->failed_y, call->y, self->path->size);
    self->path->failed_attempts++;
    sim_recall_guesses(s, 1);
    return self->has_given_up ? -1 : 1;
}

static void compute_slope(SimInstance *s, void *context) {
    Call *call = context;
    sim_path_slope(&s->path, call->time, call->y, call->slope);
    call->is_done = sim_are_finite(call->slope, s->path.size);
}

static int right_hand_side(double time, N_Vector y, N_Vector slope, void *self) {
    return guarded(&(Call){self, time, .y = NV_DATA_S(y), .slope = NV_DATA_S(slope)}, compute_slope);
}

static void compute_matrix(SimInstance *s, void *context) {
    Call *call = context;
    SimPath *path = &s->path;
    if (call->needs_jacobian) {
        if (s->v[SIM_TIME] != call->time || memcmp(sim_path_stage(path), call->y, path->size * sizeof(double)) != 0) {
            sim_path_slope(path, call->time, call->y, path->slope);
        }
        sim_iteration_update(path);
    }
    call->is_done = sim_iteration_factor(path, call->gamma);
}

static int linear_system(double time, N_Vector y, N_Vector slope, SUNMatrix matrix, booleantype may_reuse,
                         booleantype *is_current, double gamma, void *self, N_Vector work1, N_Vector work2,
                         N_Vector work3) {
    (void)slope, (void)matrix, (void)work1, (void)work2, (void)work3;
    *is_current = !may_reuse;
    return guarded(&(Call){self, time, gamma, NV_DATA_S(y), .needs_jacobian = !may_reuse}, compute_matrix);
}

static int solve(SUNLinearSolver solver, SUNMatrix matrix, N_Vector x, N_Vector right_side, double tolerance) {
    (void)matrix, (void)tolerance;
    SimPath *path = solver->content;
    sim_copy(NV_DATA_S(x), NV_DATA_S(right_side), path->size);
    return sim_iteration_solve(path, NV_DATA_S(x)) ? SUNLS_SUCCESS : SUNLS_CONV_FAIL;
}

static SUNLinearSolver_Type solver_type(SUNLinearSolver solver) {
    (void)solver;
    return SUNLINEARSOLVER_DIRECT;
}

static SUNMatrix_ID matrix_type(SUNMatrix matrix) {
    (void)matrix;
    return SUNMATRIX_CUSTOM;
}

SIM_WIDE static int error_weights(N_Vector y, N_Vector weights, void *context) {
    const SimPath *path = ((const Cvode *)context)->path;
    sim_path_weights(path, NV_DATA_S(y), NV_DATA_S(weights));
    return 0;
}

static void release(void *context) {
    Cvode *self = context;
    CVodeFree(&self->memory);
    if (self->solver) SUNLinSolFreeEmpty(self->solver);
    if (self->matrix) SUNMatFreeEmpty(self->matrix);
    if (self->view) N_VDestroy(self->view);
    if (self->y) N_VDestroy(self->y);
    if (self->context) SUNContext_Free(&self->context);
}

static bool assemble(Cvode *self) {
    if (SUNContext_Create(NULL, &self->context) != 0) return false;
    self->y = sim_vector_create(self->path->size, self->context);
    self->view = N_VNewEmpty_Serial(self->path->size, self->context);
    self->matrix = SUNMatNewEmpty(self->context);
    self->solver = SUNLinSolNewEmpty(self->context);
    void *memory = self->memory = CVodeCreate(CV_BDF, self->context);
    if (!self->y || !self->view || !self->matrix || !self->solver || !memory) return false;
    N_VConst(0, self->y);
    N_VCopyOps(self->y, self->view);
    self->matrix->ops->getid = matrix_type;
    self->solver->content = self->path;
    self->solver->ops->gettype = solver_type;
    self->solver->ops->solve = solve;
    bool has_functions = self->path->s->model->summary.flags & SIM_MODEL_CALLS_FUNCTIONS;
    return !(CVodeSetErrFile(memory, NULL) || CVodeInit(memory, right_hand_side, 0, self->y) ||
             CVodeSetUserData(memory, self) || CVodeWFtolerances(memory, error_weights) ||
             CVodeSetLinearSolver(memory, self->solver, self->matrix) || CVodeSetLinSysFn(memory, linear_system) ||
             CVodeSetMaxConvFails(memory, MOST_FAILURES) || CVodeSetMaxErrTestFails(memory, MOST_FAILURES) ||
             CVodeSetMaxHnilWarns(memory, -1) || (has_functions && CVodeSetNonlinConvCoef(memory, STRICT_CONVERGENCE)));
}

static void *create(SimPath *path) {
    Cvode *self = SIM_NEW(path->s, Cvode, 1);
    self->path = path;
    self->failed_y = SIM_NEW(path->s, double, path->size);
    if (path->size == 0) return self;
    sim_iteration_create(path);
    sim_iteration_allow_krylov(path);
    if (assemble(self)) return self;
    release(self);
    sim_fail(path->s, SIM_GIVE_UP, SIM_NO_SITE, "out of memory");
}

static void start(void *context, bool is_new_run) {
    (void)is_new_run;
    ((Cvode *)context)->is_fresh = true;
}

static void restart(Cvode *self, double first_step) {
    sim_copy(NV_DATA_S(self->y), self->path->y, self->path->size);
    CVodeReInit(self->memory, self->path->time, self->y);
    CVodeSetInitStep(self->memory, first_step);
}

static _Noreturn void give_up(Cvode *self) {
    SimPath *path = self->path;
    if (self->has_given_up) sim_fail_again(path->s);
    if (!isnan(self->failed_time) && sim_are_finite(self->failed_y, path->size)) {
        path->s->is_diagnosing = true;
        sim_path_slope(path, self->failed_time, self->failed_y, path->slope);
        path->s->is_diagnosing = false;
    }
    sim_path_fail(path);
}

/* CVODE also counts a step that time cannot resolve, which may be how it gets through a sharp corner. */
static bool advance(Cvode *self, double limit, double *time) {
    SimPath *path = self->path;
    if (path->longest_step != self->longest_step) {
        self->longest_step = path->longest_step;
        CVodeSetMaxStep(self->memory, path->longest_step < INFINITY ? path->longest_step : 0);
    }
    CVodeSetStopTime(self->memory, sim_smaller(limit, DBL_MAX / 4));
    double aim = sim_smaller(limit, path->time + sim_time_scale(path->s));
    for (int i = 0; i < MOST_FAILURES; i++) {
        if (CVode(self->memory, aim, self->y, time, CV_ONE_STEP) < 0) return false;
        if (*time > path->time) return true;
    }
    return false;
}

static void step(void *context, double limit) {
    Cvode *self = context;
    SimPath *path = self->path;
    path->is_evaluated = false;
    if (path->size == 0 || limit - path->time <= 8 * sim_time_slack(limit < INFINITY ? limit : 0)) {
        path->time = sim_smaller(limit, path->time + sim_smaller(path->longest_step, sim_time_scale(path->s)));
        self->is_fresh = true;
        return;
    }
    if (self->is_fresh) restart(self, 0);
    self->is_fresh = self->has_given_up = false;
    self->failed_time = NAN;
    path->failed_attempts = 0;
    long failures_before = 0, failures = 0;
    CVodeGetNumErrTestFails(self->memory, &failures_before);
    double time, first_step = sim_smaller(path->step > 0 ? path->step : INFINITY,
                                          sim_smaller(limit - path->time, sim_time_scale(path->s)));
    for (int restarts = 0; !advance(self, limit, &time); restarts++) {
        first_step *= 1e-4;
        if (self->has_given_up || restarts == RESTARTS) give_up(self);
        sim_ease_tolerances(path->s);
        restart(self, sim_larger(first_step, sim_time_slack(path->time)));
        failures_before = 0;
    }
    CVodeGetNumErrTestFails(self->memory, &failures);
    path->s->statistics.rejected_steps += failures - failures_before;
    path->failed_attempts = 0;
    path->step = time - path->time;
    path->time = time;
    sim_copy(path->y, NV_DATA_S(self->y), path->size);
}

static void interpolate(void *context, double time, double *y) {
    Cvode *self = context;
    if (self->path->size == 0) return;
    N_VSetArrayPointer(y, self->view);
    if (self->is_fresh || CVodeGetDky(self->memory, time, 0, self->view) != CV_SUCCESS) {
        sim_copy(y, self->path->y, self->path->size);
    }
}

const SimMethod sim_cvode = {"cvode", create, start, step, interpolate, release};
