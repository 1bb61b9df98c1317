/* States chosen during the run (Mattsson, Olsson and Elmqvist, Dynamic selection of states in Dymola, 2000).
 * The derivatives of the candidates by the present states span the tangent of the constraints. Exchanging a state for a
 * candidate multiplies the volume that the states measure by that derivative, so a large one calls for an exchange.
 * The first states are a generic mixture of the candidates, which is regular with probability one. */
#include "runtime/algebra/loops.h"

/* Well above 1, so that the choice does not flutter. */
static const double EXCHANGE_GAIN = 1.5;
/* A candidate with stateSelect = always counts this much more, so it gives way only close to where it is singular. */
static const double WISH_BONUS = 4;

struct SimSelection {
    SimTape tape;
    double *tangent; /* a row per candidate */
    int32_t *chosen; /* by state: a candidate, or -1 */
};

static const int32_t *indices_of(const SimInstance *s, SimRange range) {
    return s->model->indices.rows + range.first;
}

static void create_selections(SimInstance *s) {
    SimSelection *selections = SIM_NEW(s, SimSelection, s->model->state_sets.count);
    for (int32_t i = 0; i < s->model->state_sets.count; i++) {
        const SimStateSet *set = &s->model->state_sets.rows[i];
        selections[i].tangent = SIM_NEW(s, double, (size_t)set->states.count * set->candidates.count);
        int32_t *places = selections[i].chosen = SIM_NEW(s, int32_t, set->states.count);
        for (int32_t j = 0; j < set->states.count; j++) places[j] = set->states.first + j;
        sim_tape_build(s, &selections[i].tape,
                       (SimTapeRequest){.steps = s->model->summary.programs[SIM_DYNAMIC_PROGRAM],
                                        .seeds = places,
                                        .seed_count = set->states.count,
                                        .rows = indices_of(s, set->candidates),
                                        .row_count = set->candidates.count});
    }
    s->selections = selections;
}

static double *weights_of(const SimInstance *s, const SimStateSet *set, int32_t state) {
    return s->v + set->first_weight + state * set->candidates.count;
}

static void derive_states(SimInstance *s, const SimStateSet *set) {
    for (int32_t i = 0; i < set->states.count; i++) {
        double sum = 0;
        for (int32_t j = 0; j < set->candidates.count; j++) {
            sum += weights_of(s, set, i)[j] * sim_read(s->v, indices_of(s, set->candidates)[j]);
        }
        s->v[set->states.first + i] = sum;
    }
    s->epoch++;
}

void sim_seed_state_sets(SimInstance *s) {
    for (int32_t i = 0; i < s->model->state_sets.count; i++) {
        const SimStateSet *set = &s->model->state_sets.rows[i];
        for (int32_t k = 0; k < set->states.count * set->candidates.count; k++) {
            s->v[set->first_weight + k] = sin((k + 1.0) * (k + 2.0));
        }
        derive_states(s, set);
    }
}

static void read_selection(SimInstance *s, const SimStateSet *set, SimSelection *selection) {
    const SimSparse *result = &selection->tape.result;
    int32_t width = set->states.count;
    sim_tape_evaluate(s, &selection->tape);
    memset(selection->tangent, 0, (size_t)width * result->row_count * sizeof(double));
    for (int32_t row = 0; row < result->row_count; row++) {
        for (int32_t k = result->starts[row]; k < result->starts[row + 1]; k++) {
            selection->tangent[row * width + result->columns[k]] = result->values[k];
        }
    }
    for (int32_t i = 0; i < width; i++) {
        selection->chosen[i] = -1;
        for (int32_t j = 0; j < set->candidates.count; j++) {
            if (weights_of(s, set, i)[j] == 1) selection->chosen[i] = j;
        }
    }
}

static double bonus_of(const SimStateSet *set, int32_t candidate) {
    return candidate >= 0 && candidate < set->wished_count ? WISH_BONUS : 1;
}

/* The position in the tangent of the best exchange, or -1. A state that is still a mixture takes any. */
static int32_t best_exchange(const SimStateSet *set, const SimSelection *selection) {
    int32_t width = set->states.count, best = -1;
    bool has_mixture = false;
    for (int32_t i = 0; i < width; i++) has_mixture |= selection->chosen[i] < 0;
    double gain = has_mixture ? 0 : EXCHANGE_GAIN;
    for (int32_t k = 0; k < width * set->candidates.count; k++) {
        int32_t present = selection->chosen[k % width];
        double offer = fabs(selection->tangent[k]) * bonus_of(set, k / width) / bonus_of(set, present);
        if ((has_mixture && present >= 0) || !(offer > gain)) continue;
        gain = offer;
        best = k;
    }
    return best;
}

/* Column operations turn the candidate's row into a unit vector. */
static void exchange(const SimStateSet *set, SimSelection *selection, int32_t position) {
    int32_t width = set->states.count, candidate = position / width, state = position % width;
    double *pivot_row = selection->tangent + candidate * width;
    for (int32_t row = 0; row < set->candidates.count; row++) {
        double *entries = selection->tangent + row * width;
        if (row == candidate) continue;
        entries[state] /= pivot_row[state];
        for (int32_t i = 0; i < width; i++) entries[i] -= i == state ? 0 : entries[state] * pivot_row[i];
    }
    for (int32_t i = 0; i < width; i++) pivot_row[i] = i == state;
    selection->chosen[state] = candidate;
}

bool sim_state_sets_are_poor(SimInstance *s) {
    if (s->model->state_sets.count == 0) return false;
    if (!s->selections) create_selections(s);
    sim_call(s, s->code->partials);
    bool is_poor = false;
    for (int32_t i = 0; i < s->model->state_sets.count; i++) {
        read_selection(s, &s->model->state_sets.rows[i], &s->selections[i]);
        is_poor |= best_exchange(&s->model->state_sets.rows[i], &s->selections[i]) >= 0;
    }
    return is_poor;
}

bool sim_choose_states(SimInstance *s) {
    if (!sim_state_sets_are_poor(s)) return false;
    for (int32_t i = 0; i < s->model->state_sets.count; i++) {
        const SimStateSet *set = &s->model->state_sets.rows[i];
        SimSelection *selection = &s->selections[i];
        int32_t rounds = 0, limit = 4 * set->states.count * set->candidates.count;
        for (int32_t best; rounds < limit && (best = best_exchange(set, selection)) >= 0; rounds++) {
            exchange(set, selection, best);
        }
        for (int32_t state = 0; state < set->states.count; state++) {
            for (int32_t j = 0; selection->chosen[state] >= 0 && j < set->candidates.count; j++) {
                weights_of(s, set, state)[j] = j == selection->chosen[state];
            }
        }
        if (rounds > 0) derive_states(s, set);
    }
    return true;
}
