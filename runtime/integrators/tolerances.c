/* The absolute tolerance of each state is the relative one times its scale. That is its nominal value, but many models
 * state none, so a state that has always been smaller is held to its own peak, down to a floor. */
#include "runtime/algebra/loops.h"

/* The floor, as a share of the nominal value. It spares the steps that the far end of a chain would ask for. */
static const double SMALLEST_SHARE = 1e-3;
/* If all states are tiny that share shrinks with them; below this they are taken to be zero but for rounding. */
static const double SMALLEST_MODEL = 1e-13;

/* A *tiny* state is one whose first movement shows that it lives below the floor, as a charge in picocoulombs or the
 * first case of an epidemic does. Its floor is that share of the size which it promises. */
static const double SMALLEST_PROMISE = 1e-15; /* of the nominal value */
/* It may also be rounding noise, which no step can resolve. So all lose their floors once the steps since the first was
 * found exceed an allowance and a pace for the whole run, or too many are rejected. */
enum { FREE_STEPS = 200, MOST_STEPS = 20000, FREE_REJECTIONS = 12 };
static const double REJECTED_SHARE = 0.15;

void sim_create_scales(SimInstance *s) {
    int32_t size = s->path.size;
    s->scales = (SimScales){.nominals = SIM_NEW(s, double, size),
                            .peaks = SIM_NEW(s, double, size),
                            .tiny = SIM_NEW(s, SimTinyState, size)};
}

SIM_WIDE static void follow_peaks(const SimInstance *s) {
    const double *restrict y = s->path.y, *restrict nominals = s->scales.nominals;
    double *restrict peaks = s->scales.peaks, *restrict absolute = s->path.absolute;
    double share = SMALLEST_SHARE * s->largest_peak, tolerance = s->path.tolerance;
    for (int32_t i = 0; i < s->path.size; i++) {
        peaks[i] = sim_larger(peaks[i], fabs(y[i]));
        absolute[i] = tolerance * sim_smaller(nominals[i], sim_larger(peaks[i], share * nominals[i]));
    }
}

static void set_tolerances(SimInstance *s) {
    const SimScales *scales = &s->scales;
    const double *y = s->path.y, *nominals = scales->nominals;
    double largest = s->largest_peak;
    for (int32_t i = 0; largest < 1 && i < s->path.size; i++) {
        if (fabs(y[i]) > largest * nominals[i]) largest = sim_smaller(fabs(y[i]) / nominals[i], 1);
    }
    s->largest_peak = largest;
    follow_peaks(s);
    for (const SimTinyState *tiny = scales->tiny; tiny < scales->tiny + scales->tiny_count; tiny++) {
        double own = s->path.tolerance * sim_larger(scales->peaks[tiny->state], tiny->floor);
        s->path.absolute[tiny->state] = sim_smaller(s->path.absolute[tiny->state], own);
    }
}

/* Judges the states that have been zero so far, by how far they would go in the run at these rates times `factor`. */
static void find_tiny_states(SimInstance *s, const double *rates, double factor) {
    SimScales *scales = &s->scales;
    bool has_zeros = false;
    factor *= sim_time_scale(s);
    for (int32_t i = 0; i < s->path.size; i++) {
        if (scales->peaks[i] != 0) continue;
        double promise = sim_larger(fabs(s->path.y[i]), fabs(rates[i]) * factor), share = promise / scales->nominals[i];
        has_zeros |= promise == 0;
        if (!(share > SMALLEST_PROMISE && share < SMALLEST_SHARE)) continue;
        if (scales->tiny_count == 0) {
            scales->counts_at_first = s->statistics;
            scales->time_at_first = s->path.time;
        }
        scales->tiny[scales->tiny_count++] = (SimTinyState){i, SMALLEST_SHARE * promise};
        scales->peaks[i] = DBL_MIN;
    }
    scales->has_zeros = has_zeros;
}

static void begin_run(SimInstance *s) {
    SimScales *scales = &s->scales;
    s->largest_peak = 0;
    for (int32_t i = 0; i < s->path.size; i++) {
        scales->nominals[i] = sim_nominal(s, SIM_FIRST_STATE + i);
        scales->peaks[i] = 0;
        s->largest_peak = sim_larger(s->largest_peak, fabs(s->path.y[i]) / scales->nominals[i]);
    }
    if (s->largest_peak < SMALLEST_MODEL || s->largest_peak > 1) s->largest_peak = 1;
    scales->tiny_count = 0;
    scales->has_zeros = true;
}

void sim_start_tolerances(SimInstance *s) {
    if (s->is_new_run) begin_run(s);
    if (s->scales.has_zeros) find_tiny_states(s, s->path.slope, 1);
    s->scales.start_time = s->path.time;
    set_tolerances(s);
}

static void forget_tiny_states(SimInstance *s) {
    s->scales.tiny_count = 0;
    s->scales.has_zeros = false;
}

static bool are_tiny_states_costly(const SimInstance *s) {
    const SimScales *scales = &s->scales;
    double steps = (double)(s->statistics.steps - scales->counts_at_first.steps);
    double rejected = (double)(s->statistics.rejected_steps - scales->counts_at_first.rejected_steps);
    return steps > FREE_STEPS + MOST_STEPS * (s->path.time - scales->time_at_first) / sim_time_scale(s) ||
           rejected > FREE_REJECTIONS + REJECTED_SHARE * steps;
}

void sim_update_tolerances(SimInstance *s) {
    SimScales *scales = &s->scales;
    if (scales->has_zeros && s->path.time > scales->start_time)
        find_tiny_states(s, s->path.y, 1 / (s->path.time - scales->start_time));
    scales->start_time = NAN;
    if (scales->tiny_count > 0 && are_tiny_states_costly(s)) forget_tiny_states(s);
    set_tolerances(s);
}

void sim_ease_tolerances(SimInstance *s) {
    forget_tiny_states(s);
    set_tolerances(s);
}
