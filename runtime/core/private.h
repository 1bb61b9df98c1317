/* The inside of an instance, for runtime/core, runtime/algebra and runtime/integrators. Functions declared here run
 * under a guard, and fail by sim_fail. */
#ifndef SIMCC_RUNTIME_CORE_PRIVATE_H
#define SIMCC_RUNTIME_CORE_PRIVATE_H

#include "runtime/core/services.h"
#include "runtime/integrators/method.h"

#include <float.h>
#include <math.h>
#include <setjmp.h>
#include <stdio.h>
#include <string.h>

typedef struct SimAllocation SimAllocation;
typedef struct SimLoopSolver SimLoopSolver;
typedef struct SimHistory SimHistory;
typedef struct SimProfile SimProfile;
typedef struct SimMixedSearch SimMixedSearch;
typedef struct SimSelection SimSelection;
typedef struct SimScanner SimScanner;
typedef struct SimSearch SimSearch;
typedef struct SimTape SimTape;

typedef enum {
    SIM_PHASE_INITIAL, /* the parameter and initial programs */
    SIM_PHASE_EVENT,
    SIM_PHASE_TRIAL,   /* a stage of a step that may yet be rejected */
    SIM_PHASE_ACCEPTED /* a point of the solution between events */
} SimPhase;

enum { SIM_GIVEN_VALUE = 1, SIM_GIVEN_START = 2, SIM_GIVEN_STATE = 4 };
enum { SIM_MOST_ENTRIES = 1 << 28 }; /* of a matrix or its factors: several gigabytes */
enum { SIM_MESSAGE_SIZE = 4096, SIM_NOTES_SIZE = 4096 };

typedef struct {
    double *values, *starts, *states; /* by place */
    uint8_t *flags;                   /* by place */
    int32_t *places;                  /* those with a flag */
    const SimStart **start_rows;      /* by place; filled on first use */
    bool knows_starts;
    int32_t count;
} SimGiven;

typedef struct {
    int32_t state;
    double floor;
} SimTinyState;

/* See integrators/tolerances.c. */
typedef struct {
    double *nominals, *peaks; /* by state */
    SimTinyState *tiny;
    int32_t tiny_count;
    SimStatistics counts_at_first; /* when the first of those was found */
    double time_at_first;
    bool has_zeros;    /* states that have not moved, and may yet prove tiny */
    double start_time; /* of the path, until its first step; then NAN */
} SimScales;

/* Where steps have been rejected. */
typedef struct {
    double latest; /* NAN before the first */
    double gap;    /* the longest of the recent ones between two */
    double step;   /* that was taken at the latest */
} SimKinks;

typedef struct {
    const char **texts; /* by handle; NULL for one that is free */
    int32_t count, capacity;
    int32_t first_free, recent_count; /* no earlier handle is free; made since the last sweep */
    int32_t *slots;                   /* open addressing; a handle plus one */
} SimStrings;

/* A crossing is a signal that must stay between two bounds. The delays' next jumps follow the model's crossings. */
typedef struct {
    double noise;       /* how far the signal has been seen to stray across a bound without meaning it */
    double peak;        /* its largest distance from the bounds in this run */
    double excursion;   /* likewise, since it was last due */
    double last_time;   /* when it was last due */
    double gaps[2];     /* the two intervals before that, the later first */
    double longest_gap; /* of the present series of shrinking intervals */
    int32_t shrinking;  /* the length of that series */
    double ratios[2];   /* by which the intervals last shrank, the later first */
    int32_t geometric;  /* how often in that series they shrank as they had before */
    bool is_reset;      /* in that series, a reinit has thrown it back from its bound */
    bool is_due;
} SimWatch;

/* The scalars that a saved state must carry. */
typedef struct {
    double event_time;    /* of the last event or break, where the present smooth piece begins */
    double accepted_time; /* of the last point that a host has accepted */
    double next_time_event;
    double state_event_time;
    double event_gaps[2]; /* between the last state events, the later first */
    double burst_start;
    double termination; /* a string's handle; negative until terminate() */
    int32_t idle_events, burst_events;
    int32_t accumulating; /* the watch whose events were piling up at the last event, or -1 */
    int32_t has_jumped;   /* whether that event had a reinit */
} SimProgress;

struct SimInstance {
    const SimModel *model;
    const SimCode *code;
    const SimSolvers *solvers;
    double *v;
    SimSettings settings;
    SimStatistics statistics;
    SimHooks hooks;
    SimInputSource input;
    SimExtension extension;
    SimAllocation *allocations;
    SimGiven given;
    SimStrings strings;

    jmp_buf *guard;
    SimFailure failure;
    char *report;
    char message[SIM_MESSAGE_SIZE], notes[SIM_NOTES_SIZE];
    int32_t failure_scope;
    bool is_diagnosing; /* a trial is being repeated to find out why it gives no finite slope */
    uint8_t *warned;    /* by site */

    SimPhase phase;
    SimRange *named; /* runs of places that results can show */
    int32_t named_count;
    double *initial_point; /* `v` as initialization left it, in a sensitivity build */
    double *scratch[2];    /* copies of `v`, for homotopy */
    int32_t *start_of;     /* by place: its row of the starts plus one; made when first needed */
    double *chain_changes; /* by place; all zero between uses */

    SimLoopSolver *loops;
    int32_t *loop_order; /* loops by their first step */
    int32_t *node_of;    /* by place; zeros, but while a tape is built */
    uint8_t *uses;       /* likewise */
    int64_t epoch;       /* advances whenever a parameter or discrete variable may have changed */
    int32_t *tracked;    /* the unknowns of the nonlinear loops that integration solves */
    int32_t tracked_count;
    double *guesses[2]; /* their values at the start and at the end of the last step */
    bool is_tracking;
    int32_t setbacks; /* rises when a loop fails in a trial, and falls with each step */

    SimProgress progress;
    SimWatch *watches;
    int32_t watch_count;
    double *sample_counts;
    double event_band; /* a relation whose sides differ by less keeps its value */
    SimMixedSearch *searches;
    SimMixedSearch *search; /* the one in progress, or NULL */
    int32_t unsettled;      /* a mixed loop that found no solution in this pass, or -1 */
    SimHistory *histories;
    SimProfile *profiles;
    SimSelection *selections;
    SimScanner *scanner;
    SimTape *state_tapes[2]; /* of sim_state_jacobian, by whether it may extend */
    SimSearch *equilibrium_search;

    SimPath path;
    const SimMethod *method;
    void *method_state;
    SimScales scales;
    SimKinks kinks;
    double largest_peak; /* of all states, each relative to its nominal value */
    bool is_new_run;
    bool needs_start;    /* the solution continues from `v`, not from the path */
    bool has_new_values; /* the user has set some since the last event */
};

static inline double sim_larger(double a, double b) {
    return a > b ? a : b;
}

static inline double sim_smaller(double a, double b) {
    return a < b ? a : b;
}

static inline int32_t sim_place_of(SimReference reference) {
    return reference < 0 ? -reference : reference;
}

static inline void sim_write(double *v, SimReference reference, double value) {
    v[sim_place_of(reference)] = reference < 0 ? -value : value;
}

static inline void sim_copy(double *to, const double *from, size_t count) {
    memcpy(to, from, count * sizeof *to);
}

static inline void sim_call(SimInstance *s, SimFunction *function) {
    function(s, s->v, s->model->indices.rows);
}

/* Times closer than this count as one instant: 3 * 0.1 is to meet 0.3. */
static inline double sim_time_slack(double time) {
    return 4 * DBL_EPSILON * fabs(time);
}

/* ---- failure.c ---- */

/* As sim_guard, but leaves the report unwritten, for a caller that has other things to try. */
bool sim_try(SimInstance *s, void (*work)(SimInstance *s, void *context), void *context);
/* Passes the last failure on to the next guard. */
_Noreturn void sim_fail_again(SimInstance *s);
/* Records a failure, so that notes can be added before sim_fail_again. `scope` is the component, or 0. */
void sim_begin_failure(SimInstance *s, SimSeverity severity, int32_t site, int32_t scope, const char *format, ...)
    __attribute__((format(printf, 5, 6)));
void sim_add_note(SimInstance *s, const char *format, ...) __attribute__((format(printf, 2, 3)));
_Noreturn void sim_interrupt(SimInstance *s);
void sim_clear_failure(SimInstance *s);
/* True the first time in a run that it is asked about a site. */
bool sim_is_first_warning(SimInstance *s, int32_t site);

/* ---- diagnosis.c ---- */

/* Fails at the equation where the value of `place` stopped being finite. */
_Noreturn void sim_fail_not_finite(SimInstance *s, SimProgram program, int32_t place);
/* Adds a note with the named values that went into a step. */
void sim_note_operands(SimInstance *s, int32_t step);
/* The last step that computes a place, or the first of the loop that does; -1 if there is none. */
int32_t sim_step_of(const SimInstance *s, SimProgram program, int32_t place);
int32_t sim_site_of(const SimInstance *s, SimProgram program, int32_t place);

/* ---- initialize.c ---- */

/* Writes the start values of these places again, since they may depend on what initialization has found so far. */
void sim_renew_guesses(SimInstance *s, const int32_t *places, int32_t count);

/* ---- evaluate.c ---- */

bool sim_are_finite(const double *values, int32_t count);
void sim_find_named_places(SimInstance *s);
void sim_set_time(SimInstance *s, double time);
/* Runs the stages from `first` to `last`, and fails if what they give is not finite. */
void sim_run_stages(SimInstance *s, SimStage first, SimStage last);
void sim_require_finite_slope(SimInstance *s);
void sim_require_finite_variables(SimInstance *s, SimProgram program);
void sim_run_checks(SimInstance *s);
/* After SIM_STAGE_OUTPUTS, if the settings ask for it. */
void sim_check_bounds(SimInstance *s);

/* ---- events.c, crossings.c, chatter.c, mixed.c ---- */

void sim_create_events(SimInstance *s);
void sim_reset_events(SimInstance *s);
bool sim_has_sample_at(const SimInstance *s, double time);
/* The event iteration. `v` must hold every variable from before the event. */
void sim_process_event(SimInstance *s, bool with_samples);

typedef struct {
    double value, lower, upper;
    double band;       /* an event is due once the value is further than this beyond a bound, */
    int closed_bounds; /* or exactly on one of these */
} SimSignal;

enum { SIM_LOWER_BOUND = 1, SIM_UPPER_BOUND = 2 };

/* After SIM_STAGE_CROSSINGS. A watch that time events serve has no bounds. */
SimSignal sim_signal(const SimInstance *s, int32_t watch);
bool sim_any_signal_is_due(const SimInstance *s);
int32_t sim_watch_site(const SimInstance *s, int32_t watch);
/* Widens the noise of the crossings that an event has left on the wrong side. */
void sim_tolerate_disagreements(SimInstance *s);

static inline double sim_signal_margin(const SimSignal *signal) {
    return sim_smaller(signal->value - signal->lower, signal->upper - signal->value);
}

/* A signal that is NaN is not due. */
static inline bool sim_signal_is_due(const SimSignal *signal) {
    return sim_signal_margin(signal) < -signal->band ||
           (signal->value == signal->lower && (signal->closed_bounds & SIM_LOWER_BOUND)) ||
           (signal->value == signal->upper && (signal->closed_bounds & SIM_UPPER_BOUND));
}

/* Before a state event, with `is_due` set: fails if the events have stopped making progress. */
void sim_watch_for_chatter(SimInstance *s);
/* Fails if a signal has slipped through the bound at which its events piled up. */
void sim_watch_for_zeno(SimInstance *s);
/* After the event that sim_watch_for_chatter saw coming. */
void sim_watch_for_reset(SimInstance *s);

void sim_create_searches(SimInstance *s);
/* A loop has no solution for the values that the search in progress is trying. Fails if too much `effort` has gone that
 * way. */
void sim_search_reject(SimInstance *s, int32_t effort);
_Noreturn void sim_fail_mixed(SimInstance *s, int32_t mixed);

/* ---- delay.c, transport.c ---- */

/* Bytes on their way to or from a saved state. With neither `to` nor `from`, they are only counted. */
typedef struct {
    unsigned char *to;
    const unsigned char *from;
    size_t position, size;
} SimArchive;

void sim_archive(SimInstance *s, SimArchive *archive, void *data, size_t size);
/* For the length of a list whose items follow; fails if a state being restored is too short for them. */
int32_t sim_archive_count(SimInstance *s, SimArchive *archive, int32_t count, size_t item_size);

void sim_reset_delays(SimInstance *s);
void sim_record_delays(SimInstance *s, bool is_after_event);
/* The largest error, relative to the tolerance, that interpolating up to the point in `v` would make. */
double sim_delay_error(const SimInstance *s);
double sim_delay_step_bound(const SimInstance *s);
double sim_next_delayed_jump(const SimInstance *s);
SimSignal sim_delay_signal(const SimInstance *s, int32_t delay);
/* Nothing earlier than this will be evaluated again. */
void sim_forget_before(SimInstance *s, double time);
void sim_archive_delays(SimInstance *s, SimArchive *archive);

void sim_reset_transports(SimInstance *s);
void sim_record_transports(SimInstance *s);
/* Drops what had flowed out when they were last recorded. */
void sim_drain_transports(SimInstance *s);
void sim_archive_transports(SimInstance *s, SimArchive *archive);

/* ---- state_sets.c ---- */

/* From the candidates that `initialize` has left: provisional states, good enough to evaluate the model. */
void sim_seed_state_sets(SimInstance *s);
/* After SIM_STAGE_DERIVATIVES: whether other states would be clearly better. */
bool sim_state_sets_are_poor(SimInstance *s);
/* Likewise, and takes them; true if any changed. */
bool sim_choose_states(SimInstance *s);

/* ---- strings.c ---- */

/* Where no code of the model is running. */
void sim_sweep_strings(SimInstance *s);
void sim_archive_strings(SimInstance *s, SimArchive *archive);

/* ---- scan.c ---- */

void sim_create_scanner(SimInstance *s);
/* A smooth piece begins at the point in `v`. */
void sim_start_scan(SimInstance *s);
typedef enum { SIM_SCAN_CLEAR, SIM_SCAN_EVENT, SIM_SCAN_FAULT } SimScanResult;

/* Looks through the step from `begin` to the path's time, running the checks and recording it for delays. `end` is the
 * first time at which a crossing is due or evaluation fails, else the step's end. */
SimScanResult sim_scan_step(SimInstance *s, double begin, double *end);
/* Evaluates up to a stage at a time inside the last step, which began at `begin`. */
void sim_visit(SimInstance *s, double begin, double time, SimStage stage);

/* ---- runtime/integrators/path.c ---- */

void sim_create_path(SimInstance *s);
/* Takes time, states and slope from `v`, and starts the method there. */
void sim_start_path(SimInstance *s);
void sim_update_tolerances(SimInstance *s);
/* The same when the path starts. */
void sim_start_tolerances(SimInstance *s);
/* Stops holding tiny states to their own size, where they may be noise or too fast to follow. */
void sim_ease_tolerances(SimInstance *s);
void sim_create_scales(SimInstance *s);
/* The longest step where the user sets none. */
double sim_default_step_bound(const SimInstance *s);
/* After a step of this size that first had attempts rejected. */
void sim_note_kink(SimInstance *s, double step);
void sim_release_path(SimInstance *s);
/* start + count * spacing, rounded as a person would write it where that is possible. */
double sim_grid_time(const SimSettings *settings, double spacing, double count);
/* The length of the run, or of its part so far if it has no end. Never 0. */
double sim_time_scale(const SimInstance *s);

#endif
