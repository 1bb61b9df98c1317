/* The result of an operation may be one of its operands. Each block is read whole before it is written, which lets the
 * compiler use vector instructions all the same. */
#include "runtime/integrators/vector.h"

#include <math.h>

enum { BLOCK = 4 };

static void linear_sum(double a, N_Vector left, double b, N_Vector right, N_Vector result) {
    const double *x = NV_DATA_S(left), *y = NV_DATA_S(right);
    double *z = NV_DATA_S(result);
    sunindextype size = NV_LENGTH_S(result), i = 0;
    for (; i + BLOCK <= size; i += BLOCK) {
        double sums[BLOCK];
        for (int j = 0; j < BLOCK; j++) sums[j] = a * x[i + j] + b * y[i + j];
        for (int j = 0; j < BLOCK; j++) z[i + j] = sums[j];
    }
    for (; i < size; i++) z[i] = a * x[i] + b * y[i];
}

static void scale(double factor, N_Vector vector, N_Vector result) {
    const double *x = NV_DATA_S(vector);
    double *z = NV_DATA_S(result);
    sunindextype size = NV_LENGTH_S(result), i = 0;
    for (; i + BLOCK <= size; i += BLOCK) {
        double products[BLOCK];
        for (int j = 0; j < BLOCK; j++) products[j] = factor * x[i + j];
        for (int j = 0; j < BLOCK; j++) z[i + j] = products[j];
    }
    for (; i < size; i++) z[i] = factor * x[i];
}

static void fill(double value, N_Vector result) {
    double *z = NV_DATA_S(result);
    for (sunindextype i = 0, size = NV_LENGTH_S(result); i < size; i++) z[i] = value;
}

static double weighted_norm(N_Vector vector, N_Vector weights) {
    const double *x = NV_DATA_S(vector), *w = NV_DATA_S(weights);
    double sums[BLOCK] = {0};
    sunindextype size = NV_LENGTH_S(vector), i = 0;
    for (; i + BLOCK <= size; i += BLOCK) {
        for (int j = 0; j < BLOCK; j++) sums[j] += x[i + j] * w[i + j] * (x[i + j] * w[i + j]);
    }
    for (; i < size; i++) sums[0] += x[i] * w[i] * (x[i] * w[i]);
    return sqrt((sums[0] + sums[1] + sums[2] + sums[3]) / (double)size);
}

N_Vector sim_vector_create(sunindextype size, SUNContext context) {
    N_Vector vector = N_VNew_Serial(size, context);
    if (!vector) return NULL;
    vector->ops->nvlinearsum = linear_sum;
    vector->ops->nvscale = scale;
    vector->ops->nvconst = fill;
    vector->ops->nvwrmsnorm = weighted_norm;
    return vector;
}
