/* Evaluates a tape: forward accumulation of sparse gradients (Griewank and Walther, Evaluating Derivatives, ch. 7). */
#include "runtime/algebra/tape.h"
#include "runtime/algebra/loops.h"

static inline __attribute__((always_inline)) void sweep_full(const SimTape *tape, const double *v, int32_t first,
                                                             int32_t end, int width) {
    const SimTapeEdge *edge = tape->edges + tape->nodes[first].first_edge;
    double *values = tape->values;
    for (const SimTapeNode *node = tape->nodes + first; node < tape->nodes + end; node++) {
        const SimTapeEdge *last = tape->edges + node[1].first_edge;
        if (edge == last) continue;
        double sums[8] = {0};
        for (; edge < last; edge++) {
            double weight = v[edge->weight] * edge->sign;
            for (int i = 0; i < width; i++) sums[i] += weight * values[edge->from.values + i];
        }
        for (int i = 0; i < width; i++) values[node->values + i] = sums[i];
    }
}

static inline void add_multiple(double *restrict sums, const double *restrict terms, double weight, int32_t count) {
    for (int32_t i = 0; i < count; i++) sums[i] += weight * terms[i];
}

static inline void set_multiple(double *restrict sums, const double *restrict terms, double weight, int32_t count) {
    for (int32_t i = 0; i < count; i++) sums[i] = weight * terms[i];
}

static inline double weight_of(const SimTapeEdge *edge, const double *v, bool is_careful) {
    double weight = v[edge->weight] * edge->sign;
    return is_careful && !isfinite(weight) ? 0 : weight;
}

static void sweep_sparse(const SimTape *tape, const double *v, int32_t first, int32_t end, bool is_careful) {
    for (const SimTapeNode *node = tape->nodes + first; node < tape->nodes + end; node++) {
        const SimTapeEdge *edge = tape->edges + node->first_edge, *last = tape->edges + node[1].first_edge;
        if (edge == last) continue;
        double *sums = tape->values + node->values;
        int32_t count = node->count;
        bool has_positions = false;
        if (edge->from.count == count) {
            set_multiple(sums, tape->values + edge->from.values, weight_of(edge, v, is_careful), count);
            edge++;
        } else {
            memset(sums, 0, count * sizeof *sums);
        }
        for (; edge < last; edge++) {
            double weight = weight_of(edge, v, is_careful);
            const double *terms = tape->values + edge->from.values;
            if (edge->from.count == count) {
                add_multiple(sums, terms, weight, count);
                continue;
            }
            for (int32_t i = 0; !has_positions && i < count; i++)
                tape->positions[tape->patterns[node->pattern + i]] = i;
            has_positions = true;
            const int32_t *columns = tape->patterns + edge->from.pattern;
            for (int32_t i = 0; i < edge->from.count; i++) sums[tape->positions[columns[i]]] += weight * terms[i];
        }
    }
}

static void sweep(const SimTape *tape, const double *v, int32_t first, int32_t end, bool is_careful) {
    if (tape->nodes[first].first_edge == tape->nodes[end].first_edge) return;
    switch (is_careful ? 0 : tape->width) {
    case 1: sweep_full(tape, v, first, end, 1); break;
    case 2: sweep_full(tape, v, first, end, 2); break;
    case 4: sweep_full(tape, v, first, end, 4); break;
    case 6: sweep_full(tape, v, first, end, 6); break;
    case 8: sweep_full(tape, v, first, end, 8); break;
    default: sweep_sparse(tape, v, first, end, is_careful);
    }
}

/* With the unknowns held, the residuals r change; the unknowns must then change by -J^-1 r. */
static void pass_loop(SimInstance *s, const SimTape *tape, const SimTapeLoop *loop, bool is_careful) {
    SimLoopSolver *solver = sim_linearize_loop(s, loop->loop);
    const SimTapeNode *unknowns = tape->nodes + loop->unknowns, *residuals = tape->nodes + loop->residuals;
    int32_t size = solver->size;
    for (int32_t i = 0; i < size; i++) memset(tape->values + unknowns[i].values, 0, unknowns->count * sizeof(double));
    sweep(tape, s->v, loop->inner, loop->residuals + size, is_careful);
    for (int32_t k = 0; k < unknowns->count; k++) {
        for (int32_t i = 0; i < size; i++) solver->step[i] = -tape->values[residuals[i].values + k];
        sim_matrix_solve(&solver->matrix, solver->step);
        for (int32_t i = 0; i < size; i++) tape->values[unknowns[i].values + k] = solver->step[i];
    }
    sweep(tape, s->v, loop->inner, loop->residuals, is_careful);
}

static bool accumulate(SimInstance *s, SimTape *tape, bool is_careful) {
    int32_t next = 1;
    for (int32_t i = 0; i < tape->loop_count; i++) {
        const SimTapeLoop *loop = &tape->loops[i];
        sweep(tape, s->v, next, loop->unknowns, is_careful);
        pass_loop(s, tape, loop, is_careful);
        next = loop->residuals + (loop->inner - loop->unknowns);
    }
    sweep(tape, s->v, next, tape->node_count, is_careful);
    bool is_finite = true;
    for (int32_t i = 0; i < tape->result.row_count; i++) {
        const SimTapeNode *node = &tape->nodes[tape->rows[i].node];
        double *row = tape->result.values + tape->result.starts[i];
        for (int32_t k = 0; k < node->count; k++) {
            row[k] = tape->rows[i].sign * tape->values[node->values + k];
            if (isfinite(row[k])) continue;
            row[k] = 0;
            is_finite = false;
        }
    }
    return is_finite;
}

bool sim_tape_evaluate(SimInstance *s, SimTape *tape) {
    if (accumulate(s, tape, false)) return true;
    accumulate(s, tape, true);
    return false;
}
