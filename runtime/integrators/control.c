/* The choice of step sizes for the adaptive one-step methods. */
#include "runtime/algebra/loops.h"

/* The proportional-integral control of Hairer and Wanner, Solving ODEs II, IV.2. */
static const double SAFETY = 0.9, LARGEST_GROWTH = 10, LARGEST_CUT = 0.2, MEMORY = 0.04;
static const double CUT_AFTER_FAILURE = 0.25;
enum { TROUBLED_ATTEMPTS = 8 };
enum { MOST_ATTEMPTS = 120 }; /* near time zero, rounding sets no limit */

/* The first guess of Hairer, Norsett and Wanner, Solving ODEs I, II.4. A small start keeps a model that begins at rest
 * from leaping over what its time-dependent terms do. */
static double first_step(const SimPath *path) {
    double size = sim_larger(sim_path_norm(path, path->y, path->y), 1 / sqrt(path->tolerance));
    double step = pow(path->tolerance, 0.2) * size / sim_path_norm(path, path->slope, path->y);
    step = sim_smaller(0.2 * step, 1e-4 * sim_time_scale(path->s));
    return sim_larger(step, 100 * sim_time_slack(path->time) + DBL_MIN);
}

bool sim_path_is_stuck(const SimPath *path, double step) {
    return step <= sim_time_slack(path->time) / 2 || step < DBL_MIN;
}

/* Repeats the last attempt with every slope checked, so that what went wrong with it becomes the message. */
static _Noreturn void give_up(SimPath *path, const SimController *controller, SimAttempt *attempt) {
    SimInstance *s = path->s;
    if (!(attempt->error < INFINITY)) {
        s->is_diagnosing = true;
        bool is_explained = !sim_try(s, controller->attempt, attempt);
        s->is_diagnosing = false;
        if (is_explained && sim_path_norm(path, path->y, path->y) < INFINITY) sim_fail_again(s);
    }
    sim_path_fail(path);
}

/* The step is stretched or halved rather than leave a sliver before the limit. */
static void aim(const SimPath *path, SimAttempt *attempt, double limit) {
    double left = limit - path->time, step = sim_smaller(path->step, path->longest_step);
    bool reaches = step * (path->failed_attempts == 0 && left <= path->longest_step ? 1.1 : 1) >= left;
    attempt->end = reaches ? limit : path->time + (2 * step > left ? left / 2 : step);
    attempt->step = attempt->end - path->time;
}

SimAttempt sim_control_step(SimPath *path, SimController *controller, void *method, double limit) {
    SimInstance *s = path->s;
    SimAttempt attempt = {.method = method};
    if (path->step == 0) path->step = first_step(path);
    path->step = sim_larger(path->step, 2 * sim_time_slack(path->time));
    for (path->failed_attempts = 0;; path->failed_attempts++) {
        aim(path, &attempt, limit);
        if (!sim_try(s, controller->attempt, &attempt)) {
            if (!s->failure.is_recoverable) sim_fail_again(s);
            attempt.error = INFINITY;
        }
        if (attempt.error <= 1) break;
        s->statistics.rejected_steps++;
        if (path->failed_attempts == TROUBLED_ATTEMPTS) sim_ease_tolerances(s);
        sim_recall_guesses(s, 1);
        double cut = attempt.error < INFINITY ? SAFETY * pow(attempt.error, -0.2) : CUT_AFTER_FAILURE;
        path->step = attempt.step * sim_larger(cut, LARGEST_CUT);
        if (sim_path_is_stuck(path, path->step) || path->failed_attempts == MOST_ATTEMPTS)
            give_up(path, controller, &attempt);
    }
    /* Single precision is ample for a step size, and several times faster. */
    float log_error = logf((float)sim_larger(attempt.error, 1e-10));
    double growth = SAFETY * expf((float)(MEMORY * controller->previous_log_error - (0.2 - 0.75 * MEMORY) * log_error));
    growth = sim_smaller(growth, path->failed_attempts > 0 ? 1 : LARGEST_GROWTH);
    controller->previous_log_error = sim_larger(log_error, -9);
    bool was_shortened = attempt.step < path->step && growth >= 1;
    path->step = sim_larger(attempt.step * growth, was_shortened ? path->step : 0);
    path->failed_attempts = 0;
    return attempt;
}
