/* Operations on arrays that generated functions call, and the failures of their checks.
 * A result never overlaps an operand. */
#include <float.h>
#include <math.h>

#include "runtime/functions/state.h"

void sim_bad_subscript(SimInstance *s, int site, long subscript, long size) {
    sim_fail(s, SIM_RETRY, site, "subscript %ld is out of range 1:%ld", subscript, size);
}

void sim_bad_size(SimInstance *s, int site, long size, long expected) {
    sim_fail(s, SIM_RETRY, site, "an array has the size %ld where %ld is needed", size, expected);
}

void sim_bad_argument(SimInstance *s, int site, const char *function, double argument) {
    sim_fail(s, SIM_RETRY, site, "%s(%g) is undefined: the argument is outside the function's domain", function,
             argument);
}

double sim_power(SimInstance *s, int site, double base, double exponent) {
    if (fabs(exponent) <= SIM_LARGEST_MULTIPLIED_POWER && exponent == (int)exponent)
        return exponent >= 0 ? sim_whole_power(base, (int)exponent) : 1 / sim_whole_power(base, -(int)exponent);
    if (exponent == 0.5 && base > 0) return sqrt(base);
    if (base < 0 && site != SIM_NO_SITE && floor(exponent) != exponent)
        sim_fail(s, SIM_RETRY, site, "(%g)^%g is undefined: a negative base needs a whole exponent", base, exponent);
    return pow(base, exponent);
}

void sim_bad_divisor(SimInstance *s, int site) {
    sim_fail(s, SIM_RETRY, site, "division by zero");
}

long sim_range_count(SimInstance *s, int site, double start, double step, double stop) {
    if (step == 0) sim_fail(s, SIM_RETRY, site, "the step of a range is zero");
    double steps = (stop - start) / step;
    if (!(steps < 1 / DBL_EPSILON)) sim_fail(s, SIM_RETRY, site, "the range %g:%g:%g has no end", start, step, stop);
    /* 0:0.1:0.3 has four elements, although the quotient is just below 3. */
    steps += fmin(4 * DBL_EPSILON * fmax(fabs(start), fabs(stop)) / fabs(step), 1e-6);
    return steps < 0 ? 0 : (long)steps + 1;
}

void sim_fill(double *to, long count, const double *item, long width) {
    for (long i = 0; i < count; i++)
        for (long k = 0; k < width; k++) *to++ = item[k];
}

void sim_interleave(double *to, long stride, const double *from, long count, long length) {
    for (long i = 0; i < count; i++) SIM_COPY(to + i * stride, from + i * length, length);
}

void sim_transpose(double *to, const double *from, long rows, long columns, long width) {
    for (long j = 0; j < columns; j++)
        for (long i = 0; i < rows; i++)
            for (long k = 0; k < width; k++) *to++ = from[(i * columns + j) * width + k];
}

void sim_multiply(double *to, const double *left, const double *right, long rows, long inner, long columns) {
    for (long i = 0; i < rows; i++)
        for (long j = 0; j < columns; j++) {
            double sum = 0;
            for (long k = 0; k < inner; k++) sum += left[i * inner + k] * right[k * columns + j];
            *to++ = sum;
        }
}

void sim_matrix_power(SimInstance *s, int site, SimArray *top, double *to, const double *from, long size, long power) {
    if (power < 0) sim_fail(s, SIM_RETRY, site, "a matrix cannot be raised to the negative power %ld", power);
    double *previous = sim_array(s, site, top, size * size, 0, NULL)->at;
    sim_diagonal(to, NULL, size);
    for (long i = 0; i < power; i++) {
        SIM_COPY(previous, to, size * size);
        sim_multiply(to, previous, from, size, size, size);
    }
}

void sim_diagonal(double *to, const double *from, long size) {
    SIM_CLEAR(to, size * size);
    for (long i = 0; i < size; i++) to[i * size + i] = from ? from[i] : 1;
}

void sim_symmetric(double *to, const double *from, long size) {
    for (long i = 0; i < size; i++)
        for (long j = 0; j < size; j++) *to++ = i <= j ? from[i * size + j] : from[j * size + i];
}

void sim_linspace(SimInstance *s, int site, double *to, double first, double last, long count) {
    if (count < 2) sim_fail(s, SIM_RETRY, site, "linspace needs at least 2 points, not %ld", count);
    for (long i = 0; i < count; i++) to[i] = first + (last - first) * (double)i / (double)(count - 1);
}

void sim_cross(double *to, const double *left, const double *right) {
    to[0] = left[1] * right[2] - left[2] * right[1];
    to[1] = left[2] * right[0] - left[0] * right[2];
    to[2] = left[0] * right[1] - left[1] * right[0];
}

void sim_skew(double *to, const double *from) {
    const double matrix[] = {0, -from[2], from[1], from[2], 0, -from[0], -from[1], from[0], 0};
    SIM_COPY(to, matrix, 9);
}
