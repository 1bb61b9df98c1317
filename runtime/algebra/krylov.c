/* BiCGSTAB, preconditioned from the right by the incomplete LU factors that change only the diagonal
 * (Barrett et al., Templates for the Solution of Linear Systems, 2.3.8 and 3.4.2). */
#include "runtime/algebra/krylov.h"
#include "runtime/core/private.h"

enum { MOST_ITERATIONS = 200 };

struct SimKrylov {
    const SimSparse *matrix;
    const int32_t *diagonal;
    double *pivots; /* reciprocals */
    double *residual, *shadow, *direction, *image, *smoothed, *smoothed_image;
};

SimKrylov *sim_krylov_create(SimInstance *s, const SimSparse *matrix, const int32_t *diagonal) {
    for (int32_t i = 0; i < matrix->row_count; i++) {
        if (diagonal[i] > matrix->starts[i] && matrix->columns[diagonal[i] - 1] > i) return NULL;
    }
    SimKrylov *krylov = SIM_NEW(s, SimKrylov, 1);
    krylov->matrix = matrix;
    krylov->diagonal = diagonal;
    double **vectors[] = {&krylov->pivots, &krylov->residual, &krylov->shadow,        &krylov->direction,
                          &krylov->image,  &krylov->smoothed, &krylov->smoothed_image};
    for (size_t i = 0; i < sizeof vectors / sizeof *vectors; i++) *vectors[i] = SIM_NEW(s, double, matrix->row_count);
    return krylov;
}

bool sim_krylov_prepare(SimKrylov *krylov) {
    const SimSparse *a = krylov->matrix;
    for (int32_t i = 0; i < a->row_count; i++) {
        double pivot = a->values[krylov->diagonal[i]];
        for (int32_t k = a->starts[i]; k < krylov->diagonal[i]; k++) {
            int32_t j = a->columns[k];
            for (int32_t m = krylov->diagonal[j] + 1; m < a->starts[j + 1] && a->columns[m] <= i; m++) {
                if (a->columns[m] == i) pivot -= a->values[k] * a->values[m] * krylov->pivots[j];
            }
        }
        krylov->pivots[i] = 1 / pivot;
    }
    return sim_are_finite(krylov->pivots, a->row_count);
}

static inline double row_product(const SimSparse *a, int32_t begin, int32_t end, const double *x) {
    double sum = 0;
    for (int32_t k = begin; k < end; k++) sum += a->values[k] * x[a->columns[k]];
    return sum;
}

/* smoothed = M^-1 x, and image = A smoothed. */
static void apply(SimKrylov *krylov, const double *x, double *image) {
    const SimSparse *a = krylov->matrix;
    double *z = krylov->smoothed;
    for (int32_t i = 0; i < a->row_count; i++) {
        z[i] = (x[i] - row_product(a, a->starts[i], krylov->diagonal[i], z)) * krylov->pivots[i];
    }
    for (int32_t i = a->row_count - 1; i >= 0; i--) {
        z[i] -= row_product(a, krylov->diagonal[i] + 1, a->starts[i + 1], z) * krylov->pivots[i];
    }
    for (int32_t i = 0; i < a->row_count; i++) image[i] = row_product(a, a->starts[i], a->starts[i + 1], z);
}

static double dot(const double *x, const double *y, const double *weights, int32_t size) {
    double sum = 0;
    for (int32_t i = 0; i < size; i++) sum += x[i] * weights[i] * (y[i] * weights[i]);
    return sum;
}

/* Moves along `smoothed`, and returns the new squared norm of the residual. */
static double move(SimKrylov *krylov, double *x, const double *image, double length, const double *weights) {
    double norm = 0;
    for (int32_t i = 0; i < krylov->matrix->row_count; i++) {
        x[i] += length * krylov->smoothed[i];
        double weighted = (krylov->residual[i] -= length * image[i]) * weights[i];
        norm += weighted * weighted;
    }
    return norm;
}

bool sim_krylov_solve(SimKrylov *krylov, double *right_side, const double *weights, double tolerance) {
    int32_t size = krylov->matrix->row_count;
    double *x = right_side, *residual = krylov->residual, *direction = krylov->direction;
    sim_copy(residual, right_side, size);
    sim_copy(krylov->shadow, right_side, size);
    sim_copy(direction, right_side, size);
    memset(x, 0, size * sizeof *x);
    double rho = dot(residual, residual, weights, size), goal = tolerance * tolerance * size;
    if (rho == 0) return true;
    for (int32_t iteration = 1; iteration <= MOST_ITERATIONS && isfinite(rho); iteration++) {
        apply(krylov, direction, krylov->image);
        double alpha = rho / dot(krylov->shadow, krylov->image, weights, size);
        if (move(krylov, x, krylov->image, alpha, weights) <= goal) return true;
        double *image = krylov->smoothed_image;
        apply(krylov, residual, image);
        double omega = dot(image, residual, weights, size) / dot(image, image, weights, size);
        if (move(krylov, x, image, omega, weights) <= goal) return true;
        double next_rho = dot(krylov->shadow, residual, weights, size), beta = next_rho / rho * alpha / omega;
        for (int32_t i = 0; i < size; i++)
            direction[i] = residual[i] + beta * (direction[i] - omega * krylov->image[i]);
        rho = next_rho;
    }
    return false;
}
