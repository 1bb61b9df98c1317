/* Loops that mix discrete and continuous unknowns, such as ideal diodes and friction. A pass maps assumed values of the
 * feedback variables to computed ones, and the search looks for a fixed point, in these ways one after the other:
 *   1. take all computed values, until an assumption recurs;
 *   2. take only the first that differs, which ends for any passive network (Murty, Opsearch 11, 1974);
 *   3. flip one Boolean of the best assumption so far, and take all computed values a few times;
 *   4. the second way again with a growing hysteresis, as a cycle may be an artefact of rounding;
 *   5. the third way with sets of Booleans: all sets if there are few, else a sample.
 * If all fail, the best assumption stands for this pass of the event iteration, but not for its last. */
#include "runtime/core/private.h"
#include "runtime/io/names.h"

enum { REMEMBERED = 64, PASSES_PER_FLIP = 3, ENUMERATED_BITS = 11, LISTED_VARIABLES = 8 };

/* Unknowns of the nonlinear loops that may fail in one search: each failure has taken thousands of evaluations. */
enum { MOST_WASTED = 200 };

static const double FIRST_BAND = 1e-14, WIDEST_BAND = 1e-9;

typedef enum { TAKE_ALL, TAKE_FIRST, FLIP_ONE, WIDEN, FLIP_MANY, MAKE_DO } Strategy;

struct SimMixedSearch {
    const int32_t *places;
    int32_t count;
    double *assumed, *best;
    int32_t fewest_changes; /* those that `best` led to */
    bool *has_changed;
    uint64_t seen[REMEMBERED];
    int32_t passes; /* with the present strategy */
    Strategy strategy;
    int32_t wasted;
    bool is_rejected;
};

void sim_create_searches(SimInstance *s) {
    s->searches = SIM_NEW(s, SimMixedSearch, s->model->mixed.count);
    for (int32_t i = 0; i < s->model->mixed.count; i++) {
        SimRange feedback = s->model->mixed.rows[i].feedback;
        s->searches[i] = (SimMixedSearch){.places = s->model->indices.rows + feedback.first,
                                          .count = feedback.count,
                                          .assumed = SIM_NEW(s, double, feedback.count),
                                          .best = SIM_NEW(s, double, feedback.count),
                                          .has_changed = SIM_NEW(s, bool, feedback.count)};
    }
}

void sim_mixed_begin(SimInstance *s, int mixed) {
    SimMixedSearch *search = s->search = &s->searches[mixed];
    for (int32_t i = 0; i < search->count; i++) {
        search->assumed[i] = s->v[search->places[i]];
        search->has_changed[i] = false;
    }
    search->passes = 0;
    search->strategy = TAKE_ALL;
    search->fewest_changes = INT32_MAX;
    search->wasted = 0;
    search->is_rejected = false;
}

void sim_search_reject(SimInstance *s, int32_t effort) {
    s->search->wasted += effort;
    if (s->search->wasted > MOST_WASTED) sim_fail_again(s);
    s->search->is_rejected = true;
}

static uint64_t mix(uint64_t hash, uint64_t bits) {
    hash = (hash ^ bits) * UINT64_C(0x9e3779b97f4a7c15) + 1;
    return hash ^ (hash >> 29);
}

static bool has_recurred(SimMixedSearch *search) {
    uint64_t hash = 0;
    for (int32_t i = 0; i < search->count; i++) {
        uint64_t bits;
        memcpy(&bits, &search->assumed[i], sizeof bits);
        hash = mix(hash, bits ^ (bits >> 32));
    }
    bool is_seen = false;
    for (int32_t i = 0; i < search->passes && i < REMEMBERED; i++) is_seen |= search->seen[i] == hash;
    search->seen[search->passes % REMEMBERED] = hash;
    return is_seen || search->passes > REMEMBERED + 8 * search->count;
}

static bool is_exhausted(SimMixedSearch *search) {
    int32_t bits = search->count < ENUMERATED_BITS ? search->count : ENUMERATED_BITS;
    if (search->strategy == FLIP_ONE) return search->passes >= PASSES_PER_FLIP * search->count;
    if (search->strategy == FLIP_MANY) return search->passes >= PASSES_PER_FLIP << bits;
    return has_recurred(search);
}

static void escalate(SimInstance *s, SimMixedSearch *search) {
    search->passes = 0;
    if (search->strategy != WIDEN || s->event_band >= WIDEST_BAND) search->strategy++;
    if (search->strategy == WIDEN) s->event_band = sim_larger(10 * s->event_band, FIRST_BAND);
    search->seen[0] = 0;
}

static bool flips(const SimMixedSearch *search, int32_t variable) {
    int32_t attempt = search->passes / PASSES_PER_FLIP;
    if (search->strategy == FLIP_ONE) return variable == attempt;
    if (search->count <= ENUMERATED_BITS) return (attempt >> variable) & 1;
    return mix(mix(0, attempt), variable) % search->count < 2 + (uint64_t)attempt % ENUMERATED_BITS;
}

static void choose_assumption(const SimInstance *s, SimMixedSearch *search) {
    bool is_flipping = search->strategy == FLIP_ONE || search->strategy == FLIP_MANY;
    for (int32_t i = 0; i < search->count; i++) {
        double computed = s->v[search->places[i]], best = search->best[i];
        if (search->strategy == MAKE_DO) {
            search->assumed[i] = best;
        } else if (is_flipping && search->passes % PASSES_PER_FLIP == 0) {
            search->assumed[i] = (best == 0 || best == 1) && flips(search, i) ? 1 - best : best;
        } else if (search->assumed[i] != computed) {
            search->assumed[i] = computed;
            if (search->strategy == TAKE_FIRST || search->strategy == WIDEN) return;
        }
    }
}

void sim_fail_mixed(SimInstance *s, int32_t mixed) {
    const SimMixedSearch *search = &s->searches[mixed];
    const SimMixed *row = &s->model->mixed.rows[mixed];

    sim_begin_failure(s, SIM_RETRY, row->site, row->scope,
                      "no values of the discrete variables in this algebraic loop agree with its continuous ones");
    for (int32_t i = 0, listed = 0; i < search->count && listed < LISTED_VARIABLES; i++) {
        if (!search->has_changed[i] || s->model->origins.rows[search->places[i]].element < 0) continue;
        sim_add_note(s, "%s keeps changing", sim_place_name(s->model, search->places[i]).text);
        listed++;
    }
    sim_fail_again(s);
}

int sim_mixed_repeat(SimInstance *s, int mixed) {
    SimMixedSearch *search = &s->searches[mixed];
    bool is_rejected = search->is_rejected;
    int32_t changes = is_rejected ? search->count + 1 : 0;
    for (int32_t i = 0; i < search->count; i++) {
        if (s->v[search->places[i]] == search->assumed[i]) continue;
        changes++;
        search->has_changed[i] |= search->strategy <= TAKE_FIRST;
    }
    if (changes == 0 || search->strategy == MAKE_DO) {
        s->search = NULL;
        if (is_rejected) sim_fail_again(s);
        if (changes > 0 && s->phase != SIM_PHASE_EVENT) sim_fail_mixed(s, mixed);
        if (changes > 0) s->unsettled = mixed;
        return false;
    }
    if (changes < search->fewest_changes && search->strategy <= TAKE_FIRST) {
        search->fewest_changes = changes;
        sim_copy(search->best, search->assumed, search->count);
    }
    if (is_exhausted(search)) escalate(s, search);

    choose_assumption(s, search);
    search->passes++;
    search->is_rejected = false;
    for (int32_t i = 0; i < search->count; i++) s->v[search->places[i]] = search->assumed[i];
    return true;
}
