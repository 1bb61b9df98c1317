/* Evaluates a tape: forward accumulation of sparse gradients (Griewank and Walther, Evaluating Derivatives, ch. 7). */
#include "runtime/algebra/tape.h"
#include "runtime/algebra/loops.h"
#include "runtime/algebra/wide.h"

SIM_INLINE void run(const SimTape *tape, int32_t first, int32_t end, int width) {
    double *values = tape->values;
    const SimTapeOperation *last = tape->operations + end;
    for (const SimTapeOperation *operation = tape->operations + first; operation < last; operation++) {
        const SimTapeTerm *terms = operation->terms;
        const double *left = values + terms[0].derivatives, *right = values + terms[1].derivatives;
        double a = values[terms[0].weight], b = values[terms[1].weight], sums[SIM_LANES];
        double *sum = values + operation->sum;
#pragma GCC unroll 4
        for (int i = 0; i < width; i++) sums[i] = a * left[i] + b * right[i];
#pragma GCC unroll 4
        for (int i = 0; i < width; i++) sum[i] = sums[i];
    }
}

SIM_WIDE static void sweep(const SimTape *tape, int32_t first, int32_t end) {
    if (tape->width == 1) {
        run(tape, first, end, 1);
    } else {
        run(tape, first, end, SIM_LANES);
    }
}

SIM_INLINE void read_weights(const SimTape *tape, const double *v, bool is_careful) {
    for (int32_t i = 0; i < tape->weight_count; i++) {
        double weight = v[tape->weight_places[i]];
        if (is_careful && !isfinite(weight)) weight = 0;
        tape->values[2 * i] = weight;
        tape->values[2 * i + 1] = -weight;
    }
}

bool sim_tape_is_stale(const SimInstance *s, const SimTape *tape) {
    for (int32_t i = 0; i < tape->weight_count; i++) {
        if (s->v[tape->weight_places[i]] != tape->values[2 * i]) return true;
    }
    return false;
}

/* With the unknowns held, the residuals r change; the unknowns must then change by -J^-1 r. */
static void pass_loop(SimInstance *s, const SimTape *tape, const SimTapeLoop *loop) {
    const SimLoopSolver *solver = &s->loops[loop->loop];
    double *unknowns = tape->values + loop->unknowns;
    const double *residuals = tape->values + loop->residuals;
    memset(unknowns, 0, sizeof(double) * solver->size * loop->length);
    sweep(tape, loop->first, loop->end);
    for (int32_t k = 0; k < loop->length; k++) {
        bool is_moved = false;
        for (int32_t i = 0; i < solver->size; i++) {
            solver->step[i] = -residuals[i * loop->length + k];
            is_moved |= solver->step[i] != 0;
        }
        if (!is_moved) continue;
        sim_matrix_solve(&solver->matrix, solver->step);
        for (int32_t i = 0; i < solver->size; i++) unknowns[i * loop->length + k] = solver->step[i];
    }
    sweep(tape, loop->first, loop->first_residual);
}

static bool accumulate(SimInstance *s, SimTape *tape) {
    int32_t next = 0, count = tape->result.starts[tape->result.row_count];
    for (const SimTapeLoop *loop = tape->loops; loop < tape->loops + tape->loop_count; loop++) {
        sweep(tape, next, loop->first);
        pass_loop(s, tape, loop);
        next = loop->end;
    }
    sweep(tape, next, tape->operation_count);
    double *entries = tape->result.values;
    for (int32_t k = 0; k < count; k++) entries[k] = tape->values[tape->sources[k]];
    if (sim_are_finite(entries, count)) return true;
    for (int32_t k = 0; k < count; k++) entries[k] = isfinite(entries[k]) ? entries[k] : 0;
    return false;
}

/* Linearizing a loop computes the weights inside it. */
bool sim_tape_evaluate(SimInstance *s, SimTape *tape) {
    for (int32_t i = 0; i < tape->loop_count; i++) sim_linearize_loop(s, tape->loops[i].loop);
    read_weights(tape, s->v, false);
    if (accumulate(s, tape)) return true;
    read_weights(tape, s->v, true);
    accumulate(s, tape);
    return false;
}
