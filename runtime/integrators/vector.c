/* The result of an operation may be one of its operands. Each block is read whole before it is written, which lets the
 * compiler use vector instructions all the same. */
#include "runtime/integrators/vector.h"

#include "runtime/algebra/wide.h"

#include <math.h>
#include <stdlib.h>

enum { BLOCK = 4 * SIM_LANES }; /* of a linear combination, whose sums stay in registers */

SIM_WIDE static void linear_sum(double a, N_Vector left, double b, N_Vector right, N_Vector result) {
    const double *x = NV_DATA_S(left), *y = NV_DATA_S(right);
    double *z = NV_DATA_S(result);
    sunindextype size = NV_LENGTH_S(result), i = 0;
    for (; i + SIM_LANES <= size; i += SIM_LANES) {
        double sums[SIM_LANES];
#pragma GCC unroll 4
        for (int j = 0; j < SIM_LANES; j++) sums[j] = a * x[i + j] + b * y[i + j];
#pragma GCC unroll 4
        for (int j = 0; j < SIM_LANES; j++) z[i + j] = sums[j];
    }
    for (; i < size; i++) z[i] = a * x[i] + b * y[i];
}

SIM_WIDE static void scale(double factor, N_Vector vector, N_Vector result) {
    const double *x = NV_DATA_S(vector);
    double *z = NV_DATA_S(result);
    sunindextype size = NV_LENGTH_S(result), i = 0;
    for (; i + SIM_LANES <= size; i += SIM_LANES) {
        double products[SIM_LANES];
#pragma GCC unroll 4
        for (int j = 0; j < SIM_LANES; j++) products[j] = factor * x[i + j];
#pragma GCC unroll 4
        for (int j = 0; j < SIM_LANES; j++) z[i + j] = products[j];
    }
    for (; i < size; i++) z[i] = factor * x[i];
}

SIM_WIDE static void fill(double value, N_Vector result) {
    double *z = NV_DATA_S(result);
    for (sunindextype i = 0, size = NV_LENGTH_S(result); i < size; i++) z[i] = value;
}

SIM_WIDE static double weighted_norm(N_Vector vector, N_Vector weights) {
    const double *x = NV_DATA_S(vector), *w = NV_DATA_S(weights);
    double sums[SIM_LANES] = {0};
    sunindextype size = NV_LENGTH_S(vector), i = 0;
    for (; i + SIM_LANES <= size; i += SIM_LANES) {
#pragma GCC unroll 4
        for (int j = 0; j < SIM_LANES; j++) sums[j] += x[i + j] * w[i + j] * (x[i + j] * w[i + j]);
    }
    for (; i < size; i++) sums[0] += x[i] * w[i] * (x[i] * w[i]);
    return sqrt((sums[0] + sums[1] + sums[2] + sums[3]) / (double)size);
}

SIM_INLINE void combine_block(int count, const double *factors, N_Vector *vectors, double *z, sunindextype first,
                              int width) {
    double sums[BLOCK];
#pragma GCC unroll 16
    for (int j = 0; j < width; j++) sums[j] = factors[0] * NV_DATA_S(vectors[0])[first + j];
    for (int k = 1; k < count; k++) {
#pragma GCC unroll 16
        for (int j = 0; j < width; j++) sums[j] += factors[k] * NV_DATA_S(vectors[k])[first + j];
    }
#pragma GCC unroll 16
    for (int j = 0; j < width; j++) z[first + j] = sums[j];
}

/* NOLINTNEXTLINE(readability-non-const-parameter): the type is that of SUNDIALS */
SIM_WIDE static int linear_combination(int count, double *factors, N_Vector *vectors, N_Vector result) {
    sunindextype size = NV_LENGTH_S(result), i = 0;
    for (; i + BLOCK <= size; i += BLOCK) combine_block(count, factors, vectors, NV_DATA_S(result), i, BLOCK);
    for (; i < size; i++) combine_block(count, factors, vectors, NV_DATA_S(result), i, 1);
    return 0;
}

/* Vector instructions are slower on data that straddle cache lines. N_VDestroy_Serial will free them. */
static N_Vector give_data(N_Vector vector) {
    enum { ALIGNMENT = SIM_LANES * sizeof(double) };
    if (!vector) return NULL;
    NV_DATA_S(vector) = aligned_alloc(ALIGNMENT, (size_t)(NV_LENGTH_S(vector) / SIM_LANES + 1) * ALIGNMENT);
    NV_OWN_DATA_S(vector) = SUNTRUE;
    if (NV_DATA_S(vector)) return vector;
    N_VDestroy(vector);
    return NULL;
}

static N_Vector clone_vector(N_Vector vector) {
    return give_data(N_VCloneEmpty(vector));
}

N_Vector sim_vector_create(sunindextype size, SUNContext context) {
    N_Vector vector = give_data(N_VNewEmpty_Serial(size, context));
    if (!vector) return NULL;
    vector->ops->nvclone = clone_vector;
    vector->ops->nvlinearsum = linear_sum;
    vector->ops->nvlinearcombination = linear_combination;
    vector->ops->nvscale = scale;
    vector->ops->nvconst = fill;
    vector->ops->nvwrmsnorm = weighted_norm;
    return vector;
}
