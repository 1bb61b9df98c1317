/* A conserved quantity w.x makes the Jacobian singular, so the equation that depends on the others is replaced by
 * w.x = const. The w are the left null vectors that the Jacobian and the derivatives share at several points. */
#include "runtime/analysis/search.h"

enum { MOST_UNEXTENDED_STATES = 300 }; /* whose Jacobian may be dense */

/* Gives `to` the columns of `from`, of which there are `count`. Unless NULL, `names` renames the rows. */
static void transpose(SimInstance *s, SimVectors *to, const SimVectors *from, int32_t count, const int32_t *names) {
    int32_t total = from->starts[from->count];
    while (to->capacity < total) sim_vectors_grow(s, to);
    to->count = count;
    memset(to->starts, 0, (count + 1) * sizeof *to->starts);
    for (int32_t k = 0; k < total; k++) to->starts[from->entries[k].index]++;
    for (int32_t j = 0; j < count; j++) to->starts[j + 1] += to->starts[j];
    for (int32_t i = from->count - 1; i >= 0; i--) {
        SIM_EACH_ENTRY (entry, *from, i)
            to->entries[--to->starts[entry->index]] = (SimEntry){names ? names[i] : i, entry->value};
    }
}

static void index_columns(SimSearch *search) {
    const SimSparse *jacobian = search->jacobian;
    for (int32_t i = 0; i < search->count; i++) {
        sim_vectors_begin(&search->columns);
        for (int32_t k = jacobian->starts[i]; k < jacobian->starts[i + 1]; k++)
            sim_vectors_add(search->s, &search->columns, jacobian->columns[k], k + 1);
        search->order[i] = i;
    }
    transpose(search->s, &search->transposed, &search->columns, search->count, NULL);
    const SimSparseLu *library = search->s->solvers->sparse_lu;
    if (library && search->count > SIM_DENSE_SIZE) library->order(search->s, jacobian, search->order);
}

SimSearch *sim_search_of(SimInstance *s) {
    if (s->equilibrium_search) return s->equilibrium_search;
    int32_t states = s->model->summary.state_count;
    const SimSparse *jacobian = sim_state_jacobian(s, states > MOST_UNEXTENDED_STATES, NULL);
    if (!jacobian) sim_fail_again(s);
    int32_t n = jacobian->row_count, most_columns = SIM_PROBE_COUNT * (n + 1);
    SimSearch *search = SIM_NEW(s, SimSearch, 1);
    *search = (SimSearch){.s = s,
                          .n = states,
                          .count = n,
                          .tape = s->state_tapes[states > MOST_UNEXTENDED_STATES],
                          .x = s->v + SIM_FIRST_STATE,
                          .f = s->v + SIM_FIRST_STATE + states,
                          .jacobian = jacobian,
                          .conserved = sim_vectors_create(s, n),
                          .shares = sim_vectors_create(s, n),
                          .replaced = SIM_NEW(s, int32_t, n),
                          .is_replaced = SIM_NEW(s, uint8_t, n),
                          .transposed = sim_vectors_create(s, n),
                          .order = SIM_NEW(s, int32_t, n),
                          .columns = sim_vectors_create(s, most_columns),
                          .diagonal = SIM_NEW(s, int32_t, most_columns),
                          .matrix = sim_echelon_create(s, n)};
    double **vectors[] = {&search->from,       &search->slope,       &search->size,      &search->anchor,
                          &search->reach,      &search->nominals,    &search->influence, &search->peak,
                          &search->peak_terms, &search->right_side,  &search->step,      &search->second_step,
                          &search->work,       &search->column_sizes};
    for (size_t i = 0; i < sizeof vectors / sizeof *vectors; i++) *vectors[i] = SIM_NEW(s, double, n);
    for (int i = 0; i < SIM_PROBE_COUNT; i++) search->probes[i] = SIM_NEW(s, double, search->jacobian->starts[n] + n);
    index_columns(search);
    return s->equilibrium_search = search;
}

/* An infinite slope, as of sqrt(h) at an empty tank, counts as zero and is left to the step control. */
bool sim_search_differentiate(SimSearch *search) {
    if (!sim_state_jacobian(search->s, search->n > MOST_UNEXTENDED_STATES, NULL)) return false;
    sim_copy(search->from, search->x, search->n);
    sim_copy(search->slope, search->f, search->n);
    for (int32_t i = 0; i < search->n; i++) search->size[i] = fabs(search->x[i]) + search->nominals[i];
    for (int32_t i = search->n; i < search->count; i++) {
        int32_t place = search->tape->added_places[i - search->n];
        search->size[i] = fabs(search->s->v[place]) + sim_nominal(search->s, place);
        search->reach[i] = sim_larger(search->reach[i], search->size[i]);
    }
    return true;
}

double sim_search_term_size(const SimSearch *search, int32_t equation, const double *sizes) {
    const SimSparse *jacobian = search->jacobian;
    double sum = 0;
    for (int32_t k = jacobian->starts[equation]; k < jacobian->starts[equation + 1]; k++)
        sum += fabs(jacobian->values[k]) * sizes[jacobian->columns[k]];
    return sum;
}

static void begin_column(SimSearch *search, int32_t diagonal) {
    search->diagonal[search->columns.count] = diagonal;
    sim_vectors_begin(&search->columns);
}

/* ---- Conserved quantities. ---- */

/* Keeps the Jacobian and the derivatives at a point near `centre`, or else at it. */
static bool probe(SimSearch *search, const double *centre, int32_t number) {
    int32_t n = search->n, count = search->jacobian->starts[search->count];
    for (int32_t i = 0; i < n; i++) {
        double scatter = fmod(0.6180339887498949 * (i + 1) * (number + 1), 1);
        search->x[i] = centre[i] + (number > 0 ? 0.02 * scatter * search->reach[i] : 0);
    }
    if (!sim_search_differentiate(search)) {
        sim_copy(search->x, centre, n);
        if (!sim_search_differentiate(search)) return false;
    }
    for (int32_t k = 0; k < count; k++) {
        double entry = search->probes[number][k] = search->jacobian->values[k];
        search->is_linear &= entry == search->probes[0][k];
        search->influence[search->jacobian->columns[k]] += fabs(entry);
    }
    sim_copy(search->probes[number] + count, search->slope, n);
    return true;
}

/* The columns of one state stay together, so that those without a pivot reach few others. */
static void factor_probes(SimSearch *search) {
    search->shift = NAN;
    search->columns.count = 0;
    for (int32_t k = 0; k < SIM_PROBE_COUNT * search->count; k++) {
        int32_t state = search->order[k / SIM_PROBE_COUNT];
        const double *entries = search->probes[k % SIM_PROBE_COUNT];
        begin_column(search, state);
        SIM_EACH_ENTRY (entry, search->transposed, state) {
            sim_vectors_add(search->s, &search->columns, entry->index,
                            entries[(int32_t)entry->value - 1] * search->reach[state]);
        }
    }
    for (int32_t number = 0; number < SIM_PROBE_COUNT; number++) {
        const double *slope = search->probes[number] + search->jacobian->starts[search->count];
        begin_column(search, -1);
        for (int32_t i = 0; i < search->count; i++) sim_vectors_add(search->s, &search->columns, i, slope[i]);
    }
    sim_echelon_factor(&search->matrix, &search->columns, search->diagonal);
}

bool sim_search_find_conserved(SimSearch *search) {
    SimVectors *conserved = &search->conserved;
    double *centre = search->second_step;
    sim_copy(centre, search->x, search->n);
    search->is_linear = search->s->model->crossings.count == 0;
    for (int32_t number = 0; number < SIM_PROBE_COUNT; number++)
        if (!probe(search, centre, number)) return false;
    factor_probes(search);
    conserved->count = 0;
    for (int32_t row = 0; row < search->count; row++) {
        search->is_replaced[row] = search->matrix.pivot_of[row] < 0;
        if (!search->is_replaced[row]) continue;
        search->replaced[conserved->count] = row;
        sim_echelon_dependency(&search->matrix, row, search->work);
        sim_vectors_begin(conserved);
        for (int32_t i = 0; i < search->n; i++) sim_vectors_add(search->s, conserved, i, search->work[i]);
    }
    transpose(search->s, &search->shares, conserved, search->count, search->replaced);
    sim_copy(search->x, centre, search->n);
    return sim_search_differentiate(search);
}

static double quantity_at(const SimSearch *search, int32_t quantity, const double *states) {
    double sum = 0;
    SIM_EACH_ENTRY (weight, search->conserved, quantity) sum += weight->value * states[weight->index];
    return sum;
}

bool sim_search_still_conserves(const SimSearch *search) {
    for (int32_t k = 0; k < search->conserved.count; k++) {
        double terms = 0;
        SIM_EACH_ENTRY (weight, search->conserved, k) {
            terms += fabs(weight->value) *
                     (sim_search_term_size(search, weight->index, search->size) + fabs(search->f[weight->index]));
        }
        if (fabs(quantity_at(search, k, search->f)) > SIM_RESIDUAL_TOLERANCE * terms) return false;
    }
    return true;
}

bool sim_search_is_anchored(const SimSearch *search) {
    for (int32_t k = 0; k < search->conserved.count; k++) {
        double terms = 0, drift = quantity_at(search, k, search->from) - quantity_at(search, k, search->anchor);
        SIM_EACH_ENTRY (weight, search->conserved, k) terms += fabs(weight->value) * search->size[weight->index];
        if (fabs(drift) > SIM_RESIDUAL_TOLERANCE * terms) return false;
    }
    return true;
}

/* ---- Linear steps. ---- */

static void add_step_column(SimSearch *search, int32_t state, double shift) {
    double size = search->column_sizes[state] = search->size[state];
    begin_column(search, state);
    SIM_EACH_ENTRY (entry, search->transposed, state) {
        if (search->is_replaced[entry->index]) continue;
        double value = (entry->index == state && state < search->n ? shift : 0) -
                       search->jacobian->values[(int32_t)entry->value - 1];
        sim_vectors_add(search->s, &search->columns, entry->index, value * size);
    }
    SIM_EACH_ENTRY (share, search->shares, state)
        sim_vectors_add(search->s, &search->columns, share->index, share->value * size);
}

void sim_search_factor(SimSearch *search, double shift) {
    search->shift = shift;
    search->columns.count = 0;
    for (int32_t k = 0; k < search->count; k++) add_step_column(search, search->order[k], shift);
    sim_echelon_factor(&search->matrix, &search->columns, search->diagonal);
}

void sim_search_solve(SimSearch *search, bool restores, double *step) {
    for (int32_t i = search->n; i < search->count; i++) search->right_side[i] = 0;
    for (int32_t k = 0; k < search->conserved.count; k++) {
        search->right_side[search->replaced[k]] =
            restores ? quantity_at(search, k, search->anchor) - quantity_at(search, k, search->x) : 0;
    }
    sim_echelon_solve(&search->matrix, search->right_side, search->work);
    for (int32_t k = 0; k < search->count; k++)
        step[search->order[k]] = search->work[k] * search->column_sizes[search->order[k]];
}
