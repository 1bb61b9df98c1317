/* Loops that mix discrete and continuous unknowns, such as ideal diodes and friction. A pass maps assumed values of the
 * feedback variables to computed ones, and the search looks for a fixed point, in three ways one after the other:
 *   1. take all computed values, until an assumption recurs;
 *   2. take only the first that differs, which ends for any passive network (Murty, Opsearch 11, 1974);
 *   3. try the combinations of the Booleans that have changed so far. */
#include "runtime/core/private.h"
#include "runtime/io/names.h"

enum { REMEMBERED = 64, ENUMERATED_BITS = 12, LISTED_VARIABLES = 8 };

static const double FIRST_BAND = 1e-14, WIDEST_BAND = 1e-9;

typedef enum { TAKE_ALL, TAKE_FIRST, ENUMERATE } Strategy;

struct SimMixedSearch {
    const int32_t *places;
    int32_t count;
    double *assumed, *first;
    bool *has_changed;
    uint64_t seen[REMEMBERED];
    int32_t passes; /* with the present strategy */
    Strategy strategy;
    bool is_rejected;
};

void sim_create_searches(SimInstance *s) {
    s->searches = SIM_NEW(s, SimMixedSearch, s->model->mixed.count);
    for (int32_t i = 0; i < s->model->mixed.count; i++) {
        SimRange feedback = s->model->mixed.rows[i].feedback;
        s->searches[i] = (SimMixedSearch){.places = s->model->indices.rows + feedback.first,
                                          .count = feedback.count,
                                          .assumed = SIM_NEW(s, double, feedback.count),
                                          .first = SIM_NEW(s, double, feedback.count),
                                          .has_changed = SIM_NEW(s, bool, feedback.count)};
    }
}

void sim_mixed_begin(SimInstance *s, int mixed) {
    SimMixedSearch *search = s->search = &s->searches[mixed];
    for (int32_t i = 0; i < search->count; i++) {
        search->first[i] = search->assumed[i] = s->v[search->places[i]];
        search->has_changed[i] = false;
    }
    search->passes = 0;
    search->strategy = TAKE_ALL;
    search->is_rejected = false;
}

void sim_search_reject(SimInstance *s) {
    s->search->is_rejected = true;
}

static bool has_recurred(SimMixedSearch *search) {
    uint64_t hash = 0;
    for (int32_t i = 0; i < search->count; i++) {
        uint64_t bits;
        memcpy(&bits, &search->assumed[i], sizeof bits);
        hash = (hash ^ bits ^ (hash >> 29)) * UINT64_C(0x9e3779b97f4a7c15) + 1;
    }
    bool is_seen = false;
    for (int32_t i = 0; i < search->passes && i < REMEMBERED; i++) is_seen |= search->seen[i] == hash;
    search->seen[search->passes % REMEMBERED] = hash;
    return is_seen || search->passes > REMEMBERED + 8 * search->count;
}

/* A cycle may be an artefact of rounding, so relations get a growing hysteresis before the enumeration. */
static void escalate(SimInstance *s, SimMixedSearch *search) {
    search->passes = 0;
    if (search->strategy == TAKE_ALL) {
        search->strategy = TAKE_FIRST;
    } else if (s->event_band < WIDEST_BAND) {
        s->event_band = sim_larger(10 * s->event_band, FIRST_BAND);
    } else {
        search->strategy = ENUMERATE;
    }
}

static bool is_boolean(double value) {
    return value == 0 || value == 1;
}

/* False when all have been tried. Each gets two passes, since what is not enumerated takes its computed value. */
static bool next_combination(const SimInstance *s, SimMixedSearch *search) {
    int32_t combination = search->passes / 2 + 1, bits = 0;
    for (int32_t i = 0; i < search->count; i++) {
        double computed = s->v[search->places[i]];
        if (search->has_changed[i] && is_boolean(search->first[i]) && bits < ENUMERATED_BITS) {
            search->assumed[i] = (combination >> bits++) & 1 ? 1 - search->first[i] : search->first[i];
        } else {
            search->assumed[i] = computed;
        }
    }
    return combination <= 1 << bits;
}

static _Noreturn void fail_to_settle(SimInstance *s, int mixed, bool is_rejected) {
    const SimMixedSearch *search = &s->searches[mixed];
    const SimMixed *row = &s->model->mixed.rows[mixed];
    s->search = NULL;
    if (is_rejected) sim_fail_again(s);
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
    int32_t first_change = -1;
    for (int32_t i = search->count - 1; i >= 0; i--) {
        if (s->v[search->places[i]] == search->assumed[i]) continue;
        first_change = i;
        if (search->strategy != ENUMERATE) search->has_changed[i] = true;
    }
    bool is_rejected = search->is_rejected;
    search->is_rejected = false;
    if (first_change < 0 && !is_rejected) {
        s->search = NULL;
        return false;
    }
    if (search->strategy != ENUMERATE && first_change < 0) {
        search->strategy = ENUMERATE;
        search->passes = 0;
        for (int32_t i = 0; i < search->count; i++) search->has_changed[i] = true;
    } else if (search->strategy != ENUMERATE && has_recurred(search)) {
        escalate(s, search);
        search->passes = -1;
    }
    if (search->strategy == TAKE_ALL) {
        for (int32_t i = 0; i < search->count; i++) search->assumed[i] = s->v[search->places[i]];
    } else if (search->strategy == TAKE_FIRST) {
        search->assumed[first_change] = s->v[search->places[first_change]];
    } else if (!next_combination(s, search)) {
        fail_to_settle(s, mixed, is_rejected);
    }
    search->passes++;
    for (int32_t i = 0; i < search->count; i++) s->v[search->places[i]] = search->assumed[i];
    return true;
}
