/* `auto`: explicit until stability rather than accuracy limits the steps, then implicit for as long as that covers time
 * more cheaply. Cost is counted in operations, never by a clock, so a result does not depend on the machine's load. */
#include "runtime/algebra/loops.h"
#include "runtime/integrators/creep.h"
#include "runtime/integrators/iteration.h"

enum {
    SMALL_STATES = SIM_DENSE_SIZE,
    SMALL_STEPS = 150,
    FIRST_PATIENCE = 4,    /* signs of stiffness before a change; it doubles with each return */
    SAMPLING = 4,          /* steps between looks at an explicit method that has shown no such sign */
    FIRST_PROBE = 200,     /* explicit steps before the rate of decay is measured; again whenever they have doubled */
    WINDOW = 50,           /* implicit steps per comparison */
    WORTHWHILE_STEPS = 30, /* with fewer explicit steps left, a change cannot pay */
    FEWEST_FACTORIZATIONS = 20, /* that an implicit method will need for the rest of a run */
    FEWEST_SOLVES = 100,
    TOLERABLE_STEPS = 12800,
};

/* The explicit method is stable up to about this step times the rate of decay; steps beyond the second are suspect. */
static const double STABLE_REACH = 3.5, STIFF_REACH = 2.8;
/* Likewise for the measured rate, which errs on the low side; yet a mode that is followed accurately stays far below.
 */
static const double PROBED_REACH = 1.5;
/* An undamped oscillation grows at any reach beyond the first of these, and error control sees it only at a thousand
 * times the tolerance. At the second it trebles in TOLERABLE_STEPS. Steps well below both are left free. */
static const double UNDAMPED_REACH = 0.47, TOLERABLE_REACH = 0.95, WATCHED_REACH = 0.4;
/* An implicit method stirs such a mode up too, unless accuracy lets it step right across, as this reach promises. */
static const double DORMANT_REACH = 4;
/* Through which a mode turns in a run. */
static const double COSTLY_RADIANS = 1e6;
/* What a step of each method spends on each state beside the right-hand side and the matrix, in operations. */
static const double EXPLICIT_OVERHEAD = 30, IMPLICIT_OVERHEAD = 70;
/* For the same accuracy, the explicit method's steps are about this much longer than those of the BDF. */
static const double BDF_STEP_RATIO = 2.5;
/* Steps creep if the run would take this many of them. */
static const double IMPLICIT_CREEP_PACE = 5e4, EXPLICIT_CREEP_PACE = 3e5;
/* The explicit method must promise to be this much cheaper to be taken back. */
static const double RETURN_GAIN = 1.5;

typedef struct {
    const SimMethod *method;
    void *state;
} Choice;

typedef struct {
    SimPath *path;
    Choice explicit, implicit, rescue, *current, *next;
    Choice *rescued; /* the method that crept */
    SimCreep creep;
    int32_t signs, calm_steps, patience, steps;
    double stable_step;     /* of the explicit method when it was left */
    double evaluation_cost; /* of the right-hand side */
    double window_time, window_work;
    int64_t window_rejections;
    double implicit_rate; /* work per time when that method was left; 0 before */
    int64_t explicit_steps, next_probe;
    bool needs_first_probe;
    double last_step, limit;
    double undamped_step; /* the bound that an undamped mode puts on explicit steps */
} Automatic;

/* The Jacobian leaves out how a recorded value changes with the place that it is read from. */
static bool has_exact_jacobian(const SimModel *model) {
    for (int32_t i = 0; i < model->delays.count; i++) {
        if (model->delays.rows[i].delay_time != model->delays.rows[i].longest) return false;
    }
    return model->transports.count == 0;
}

/* Rosenbrock's method will do for a stiff model whose Jacobian is exact, and costs as little as its right-hand side. */
static bool is_small(const SimModel *model) {
    return has_exact_jacobian(model) && model->summary.state_count <= SMALL_STATES &&
           model->summary.programs[SIM_DYNAMIC_PROGRAM].count <= SMALL_STEPS;
}

bool sim_small_solvers_suffice(const SimModel *model) {
    for (int32_t i = 0; i < model->loops.count; i++) {
        if (model->loops.rows[i].unknowns.count > SIM_DENSE_SIZE) return false;
    }
    return model->summary.state_count == 0 || is_small(model);
}

static void *create(SimPath *path) {
    Automatic *self = SIM_NEW(path->s, Automatic, 1);
    const SimModel *model = path->s->model;
    const SimMethod *for_large = path->s->solvers->for_large;
    self->path = path;
    self->explicit = (Choice){&sim_rk45, sim_rk45.create(path)};
    self->implicit.method = for_large && !is_small(model) ? for_large : &sim_rosenbrock;
    return self;
}

static void release(void *context) {
    const Choice *implicit = &((Automatic *)context)->implicit;
    if (implicit->state && implicit->method->release) implicit->method->release(implicit->state);
}

/* Evaluations for output points are left out, so that the interval does not sway the choice. */
static double work_so_far(const Automatic *self) {
    const SimStatistics *statistics = &self->path->s->statistics;
    const SimIteration *iteration = self->path->iteration;
    return (double)iteration->solves * (iteration->matrix.cost.solve + self->evaluation_cost) +
           (double)statistics->jacobians * (iteration->tape.cost + self->evaluation_cost) +
           (double)statistics->factorizations * iteration->matrix.cost.factor +
           (double)statistics->steps * IMPLICIT_OVERHEAD * self->path->size;
}

static void open_window(Automatic *self) {
    self->steps = 0;
    self->window_time = self->path->time;
    self->window_work = self->current == &self->implicit ? work_so_far(self) : 0;
    self->window_rejections = self->path->s->statistics.rejected_steps;
}

static void start(void *context, bool is_new_run) {
    Automatic *self = context;
    if (self->current == &self->rescue) self->current = self->next = self->rescued;
    sim_creep_start(&self->creep, self->path, is_new_run);
    if (is_new_run) {
        self->current = self->next = &self->explicit;
        self->signs = self->calm_steps = self->steps = 0;
        self->patience = FIRST_PATIENCE;
        self->implicit_rate = 0;
        self->explicit_steps = 0;
        self->next_probe = FIRST_PROBE;
        self->undamped_step = INFINITY;
        self->needs_first_probe = true;
        if (self->path->iteration) self->path->iteration->solves = 0;
        open_window(self);
    }
    self->path->s->statistics.method = self->current->method->name;
    self->current->method->start(self->current->state, is_new_run);
}

static void create_implicit(Automatic *self) {
    if (self->implicit.state) return;
    const SimModel *model = self->path->s->model;
    SimRange steps = model->summary.programs[SIM_DYNAMIC_PROGRAM];
    self->implicit.state = self->implicit.method->create(self->path);
    const SimTape *tape = &self->path->iteration->tape;
    double operands = sim_operands_of(model, steps.first, steps.count).count;
    self->evaluation_cost = 20 + sim_smaller(operands, 2.0 * tape->edge_count);
    for (int32_t i = 0; i < tape->loop_count; i++) {
        const SimLoopSolver *loop = &self->path->s->loops[tape->loops[i].loop];
        bool is_steady = loop->row->flags & SIM_LOOP_IS_STEADY;
        self->evaluation_cost += loop->matrix.cost.solve + (is_steady ? 0 : loop->tape.cost + loop->matrix.cost.factor);
    }
}

static void change_method(Automatic *self) {
    SimPath *path = self->path;
    self->current = self->next;
    self->signs = self->calm_steps = 0;
    if (self->current == &self->implicit) create_implicit(self);
    sim_creep_open_stretch(&self->creep, path);
    open_window(self);
    sim_recall_guesses(path->s, 1);
    sim_path_slope(path, path->time, path->y, path->slope);
    path->s->statistics.method = self->current->method->name;
    self->current->method->start(self->current->state, true);
}

static double explicit_step_cost(const Automatic *self) {
    return 6 * self->evaluation_cost + EXPLICIT_OVERHEAD * self->path->size;
}

static bool seems_stiff(Automatic *self) {
    if (self->signs == 0 && self->steps % SAMPLING != 0) return false;
    if (sim_rk45_stiffness(self->explicit.state) > STIFF_REACH) {
        self->calm_steps = 0;
        return ++self->signs >= self->patience;
    }
    if (++self->calm_steps >= 2 * SAMPLING) self->signs = 0;
    return false;
}

/* Stiffness that comes and goes with the state shows only as rejected steps. */
static bool is_struggling(Automatic *self) {
    if (self->steps < WINDOW) return false;
    double rejections = (double)(self->path->s->statistics.rejected_steps - self->window_rejections);
    double covered = self->path->time - self->window_time;
    open_window(self);
    if (self->implicit_rate == 0) return rejections > WINDOW / 2.0;
    return explicit_step_cost(self) * (WINDOW + rejections) > RETURN_GAIN * self->implicit_rate * covered;
}

/* The last explicit step was held back by stability. */
static void consider_implicit(Automatic *self) {
    const SimPath *path = self->path;
    double step = self->last_step;
    if (path->s->settings.stop - path->time < WORTHWHILE_STEPS * step || path->size == 0) return;
    create_implicit(self);
    SimMatrixCost cost = path->iteration->matrix.cost;
    double explicit_work =
        sim_smaller(path->s->settings.stop - path->time, sim_time_scale(path->s)) / step * explicit_step_cost(self);
    self->signs = 0;
    if (explicit_work < FEWEST_FACTORIZATIONS * cost.factor + FEWEST_SOLVES * cost.solve) return;
    self->stable_step = step;
    self->next = &self->implicit;
}

static void review_explicit(Automatic *self, double step) {
    self->steps++;
    self->explicit_steps++;
    self->last_step = step;
    if (seems_stiff(self) || is_struggling(self)) consider_implicit(self);
}

/* The explicit method's own estimate is blind to a fast mode while other states have larger errors. */
static void probe_explicit(Automatic *self) {
    self->next_probe *= 2;
    if (self->path->size == 0) return;
    SimFastestMode mode = sim_path_probe(self->path, 0);
    double reach = self->last_step * mode.radius;
    double allowed = self->path->s->statistics.steps < TOLERABLE_STEPS ? TOLERABLE_REACH : UNDAMPED_REACH;
    self->undamped_step = mode.is_undamped && reach > WATCHED_REACH ? allowed / mode.radius : INFINITY;
    bool is_stiff = mode.is_undamped ? self->path->step * mode.radius > DORMANT_REACH : reach > PROBED_REACH;
    if (is_stiff) consider_implicit(self);
}

/* A few explicit steps stir a dormant undamped mode up, and from then on every method has to follow it. So one that
 * would be too costly to follow gets the implicit method from the start. */
static void probe_at_start(Automatic *self) {
    SimPath *path = self->path;
    self->needs_first_probe = false;
    if (path->size < 2) return;
    SimFastestMode mode = sim_path_probe(path, COSTLY_RADIANS / sim_time_scale(path->s));
    /* The very start may lie on the edge of the model's domain. */
    self->needs_first_probe = mode.radius < 0 && self->explicit_steps == 0 && self->current == &self->explicit;
    if (!mode.is_undamped || mode.radius * sim_time_scale(path->s) < COSTLY_RADIANS) return;
    sim_ease_tolerances(path->s);
    self->last_step = STABLE_REACH / mode.radius;
    consider_implicit(self);
}

static void review_implicit(Automatic *self) {
    SimPath *path = self->path;
    if (++self->steps < WINDOW * (int64_t)(self->patience / FIRST_PATIENCE)) return;
    double covered = path->time - self->window_time, spent = work_so_far(self) - self->window_work;
    double radius = sim_iteration_radius(path), stable = radius < 0 ? self->stable_step : STABLE_REACH / radius;
    stable = sim_smaller(stable, self->undamped_step);
    double accurate = covered / self->steps * (self->implicit.method == &sim_rosenbrock ? 1 : BDF_STEP_RATIO);

    /* A method whose steps are still growing has not shown what it can do. */
    bool is_gaining = path->step > 2 * covered / self->steps;
    if (!is_gaining && RETURN_GAIN * explicit_step_cost(self) * covered / sim_smaller(stable, accurate) < spent) {
        self->next = &self->explicit;
        self->implicit_rate = spent / covered;
        if (self->patience < INT32_MAX / 4) self->patience *= 2;
        self->explicit_steps = 0;
        self->next_probe = FIRST_PROBE * (int64_t)(self->patience / FIRST_PATIENCE);
        path->step = sim_smaller(stable, accurate);
    }
    open_window(self);
}

static void watch_for_creep(Automatic *self, double pace) {
    SimPath *path = self->path;
    if (!sim_creep_is_found(&self->creep, path, pace) || self->next != self->current || path->size == 0) return;
    if (!has_exact_jacobian(path->s->model)) return;
    create_implicit(self);
    if (path->iteration->krylov) return;
    if (!self->rescue.state) self->rescue = (Choice){&sim_rosenbrock, sim_rosenbrock.create(path)};
    self->rescued = self->current;
    self->next = &self->rescue;
}

static void step_with_current(SimInstance *s, void *context) {
    (void)s;
    const Automatic *self = context;
    self->current->method->step(self->current->state, self->limit);
}

/* False if it fails, as it may at a tolerance that the model's noise exceeds. */
static bool step_in_rescue(Automatic *self) {
    SimInstance *s = self->path->s;
    bool has_stepped = sim_try(s, step_with_current, self);
    if (!has_stepped && !s->failure.is_recoverable) sim_fail_again(s);
    SimRescue state = sim_creep_review_rescue(&self->creep, self->path, has_stepped);
    if (state != SIM_RESCUE_GOES_ON) {
        bool is_implicit_worth_trying = state == SIM_RESCUE_HELPED || self->implicit_rate == 0;
        self->next = is_implicit_worth_trying ? &self->implicit : self->rescued;
        if (self->rescued == &self->explicit) self->stable_step = self->creep.step;
    }
    if (has_stepped) return true;
    s->phase = SIM_PHASE_TRIAL;
    self->path->step = self->creep.step;
    change_method(self);
    return false;
}

/* Where the explicit method fails, extreme stiffness may be the cause. */
static void step(void *context, double limit) {
    Automatic *self = context;
    SimPath *path = self->path;
    SimInstance *s = path->s;
    double begin = path->time;
    self->limit = limit;
    if (self->needs_first_probe) probe_at_start(self);
    if (self->current == &self->explicit && self->explicit_steps >= self->next_probe) probe_explicit(self);
    if (self->next != self->current) change_method(self);
    if (self->current == &self->rescue && step_in_rescue(self)) return;
    if (self->current == &self->explicit) {
        path->longest_step = sim_smaller(path->longest_step, self->undamped_step);
        if (sim_try(s, step_with_current, self)) {
            review_explicit(self, path->time - begin);
            if (isinf(self->undamped_step)) watch_for_creep(self, EXPLICIT_CREEP_PACE);
            return;
        }
        if (!s->failure.is_recoverable || path->size == 0) sim_fail_again(s);
        s->phase = SIM_PHASE_TRIAL;
        self->next = &self->implicit;
        self->stable_step = path->step;
        path->step = 0;
        change_method(self);
    }
    step_with_current(s, self);
    review_implicit(self);
    watch_for_creep(self, IMPLICIT_CREEP_PACE);
}

static void interpolate(void *context, double time, double *y) {
    const Choice *current = ((Automatic *)context)->current;
    current->method->interpolate(current->state, time, y);
}

const SimMethod sim_automatic = {"auto", create, start, step, interpolate, release};
