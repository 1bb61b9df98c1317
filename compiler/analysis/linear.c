/* The matrices of a linearization, and its transfer functions. */
#include "compiler/analysis/linear.h"

#include <math.h>

/* A sum this much smaller than its terms has cancelled. */
#define CANCELLATION 1e-12

static void describe(const Subject *subject, const double *v, Signals *signals) {
    signals->names = NEW_ARRAY(subject->arena, const char *, signals->variables.count);
    signals->values = NEW_ARRAY(subject->arena, double, signals->variables.count);
    FOR_EACH (i, signals->variables.count) {
        signals->names[i] = subject_name(subject, signals->variables.items[i]);
        signals->values[i] = sim_read(v, signals->variables.items[i].value) + 0.0;
    }
}

bool linear_compute(const Subject *subject, SimInstance *s, LinearModel *linear) {
    Arena *arena = subject->arena;
    int32_t n = subject->model->summary.state_count;
    int32_t input_count = linear->inputs.variables.count, output_count = linear->outputs.variables.count;
    const double *v = sim_values(s);
    IntVector rows = {0}, columns = {0};
    linear->time = v[SIM_TIME];
    linear->rates = NEW_ARRAY(arena, double, n);
    FOR_EACH (i, n) {
        SimVariable state = subject_state(s, i);
        PUSH(arena, linear->states.variables, state);
        PUSH(arena, columns, state.value);
        PUSH(arena, rows, state.value < 0 ? state.value - n : state.value + n);
        linear->rates[i] = sim_read(v, LAST(rows));
    }
    FOR_EACH (i, input_count) PUSH(arena, columns, linear->inputs.variables.items[i].value);
    FOR_EACH (i, output_count) PUSH(arena, rows, linear->outputs.variables.items[i].value);
    describe(subject, v, &linear->states);
    describe(subject, v, &linear->inputs);
    describe(subject, v, &linear->outputs);

    Matrix whole = matrix_create(arena, rows.count, columns.count);
    if (rows.count > 0 && columns.count > 0 &&
        !sim_jacobian(s, rows.items, rows.count, columns.items, columns.count, whole.entries))
        return false;
    linear->a = matrix_block(arena, whole, 0, n, 0, n);
    linear->b = matrix_block(arena, whole, 0, n, n, input_count);
    linear->c = matrix_block(arena, whole, n, output_count, 0, n);
    linear->d = matrix_block(arena, whole, n, output_count, n, input_count);
    return true;
}

const char *linear_infinite_entry(const Subject *subject, const LinearModel *linear) {
    const Matrix matrices[] = {linear->a, linear->b, linear->c, linear->d};
    FOR_EACH (k, COUNT_OF(matrices))
        FOR_EACH (i, matrices[k].rows)
            FOR_EACH (j, matrices[k].columns) {
                if (isfinite(AT(matrices[k], i, j))) continue;
                const char *by = (k % 2 ? linear->inputs : linear->states).names[j];
                return k < 2 ? arena_printf(subject->arena, "der(%s) by %s", linear->states.names[i], by)
                             : arena_printf(subject->arena, "%s by %s", linear->outputs.names[i], by);
            }
    return NULL;
}

bool linear_depends_on_time(const SimModel *model) {
    SimRange steps = model->summary.programs[SIM_DYNAMIC_PROGRAM];
    FOR_EACH (i, model->crossings.count)
        if (model->crossings.rows[i].left == SIM_TIME || model->crossings.rows[i].right == SIM_TIME) return true;
    SimRange operands = sim_operands_of(model, steps.first, steps.count);
    FOR_EACH (i, operands.count)
        if (model->operands.rows[operands.first + i] == SIM_TIME) return true;
    return false;
}

/* ---- Transfer functions. The numerator is the determinant of the system matrix [A - sI, b; c, d], up to its sign.
 * While d is zero, a change of coordinates lets the input reach one state only, and that state becomes the input of a
 * smaller system with the same zeros. Then the zeros are the eigenvalues of A - b c / d. Elimination, unlike a
 * reflection, keeps structural zeros exact, and so finds the true relative degree. ---- */

static void add_multiple(double *target, double multiplier, double source) {
    double sum = *target + multiplier * source;
    *target = fabs(sum) <= CANCELLATION * fabs(*target) ? 0 : sum;
}

static void swap(double *left, double *right) {
    double kept = *left;
    *left = *right;
    *right = kept;
}

/* `system` has n states, with b in column n and c in row n. Leaves the same layout for n - 1; returns the gain. */
static double deflate(Matrix system, int32_t n) {
    int32_t last = n - 1, pivot = last;
    FOR_EACH (i, n)
        if (fabs(AT(system, i, n)) > fabs(AT(system, pivot, n))) pivot = i;
    FOR_EACH (j, n + 1) swap(&AT(system, pivot, j), &AT(system, last, j));
    FOR_EACH (i, n + 1) swap(&AT(system, i, pivot), &AT(system, i, last));
    double gain = AT(system, last, n);
    FOR_EACH (i, gain == 0 ? 0 : last) {
        double multiplier = AT(system, i, n) / gain;
        if (multiplier == 0) continue;
        FOR_EACH (j, n) add_multiple(&AT(system, i, j), -multiplier, AT(system, last, j));
        FOR_EACH (k, n + 1) add_multiple(&AT(system, k, last), multiplier, AT(system, k, i));
    }
    FOR_EACH (j, n) AT(system, last, j) = AT(system, n, j);
    return gain;
}

static SimStatus find_transfer(Arena *arena, const LinearModel *linear, Transfer *transfer) {
    int32_t n = linear->a.rows;
    Arena *scratch = arena_scratch(arena);
    Matrix system = matrix_create(scratch, n + 1, n + 1);
    FOR_EACH (i, n) {
        FOR_EACH (j, n) AT(system, i, j) = AT(linear->a, i, j);
        AT(system, i, n) = AT(linear->b, i, transfer->input);
        AT(system, n, i) = AT(linear->c, transfer->output, i);
    }
    AT(system, n, n) = AT(linear->d, transfer->output, transfer->input);
    transfer->gain = 1;
    while (n > 0 && AT(system, n, n) == 0 && transfer->gain != 0) transfer->gain *= deflate(system, n--);
    transfer->gain = transfer->gain * AT(system, n, n) + 0.0;
    if (transfer->gain == 0) n = 0;
    FOR_EACH (i, n)
        FOR_EACH (j, n) add_multiple(&AT(system, i, j), -AT(system, i, n) / AT(system, n, n), AT(system, n, j));
    SimStatus status = eigenvalues_of_dense(arena, matrix_block(scratch, system, 0, n, 0, n), &transfer->zeros);
    arena_release(scratch);
    return status;
}

SimStatus linear_find_transfers(Arena *arena, LinearModel *linear) {
    FOR_EACH (input, linear->d.columns)
        FOR_EACH (output, linear->d.rows) {
            Transfer transfer = {.input = input, .output = output};
            SimStatus status = find_transfer(arena, linear, &transfer);
            if (status != SIM_DONE) return status;
            PUSH(arena, linear->transfers, transfer);
        }
    return SIM_DONE;
}

double *polynomial_with_roots(Arena *arena, double gain, Roots roots) {
    double complex *product = NEW_ARRAY(arena, double complex, roots.count + 1);
    product[0] = gain;
    FOR_EACH (k, roots.count)
        for (int32_t i = k + 1; i > 0; i--) product[i] -= roots.items[k] * product[i - 1];
    double *coefficients = NEW_ARRAY(arena, double, roots.count + 1);
    FOR_EACH (i, roots.count + 1) coefficients[i] = creal(product[i]) + 0.0;
    return coefficients;
}
