/* Dense matrices. LAPACK reads them column by column, and so sees the transpose. */
#include "compiler/analysis/matrix.h"

#include "compiler/analysis/loaded.h"
#include "runtime/io/options.h"

#include <float.h>
#include <math.h>

static const SharedLibrary lapack = {"liblapack.so.3", "liblapack3"};

/* Fortran passes the lengths of the character arguments last. */
typedef void Dgeev(const char *left_job, const char *right_job, const int *n, double *a, const int *lda, double *real,
                   double *imaginary, double *left, const int *ldleft, double *right, const int *ldright, double *work,
                   const int *work_size, int *info, size_t, size_t);
typedef void Dgesvd(const char *u_job, const char *vt_job, const int *m, const int *n, double *a, const int *lda,
                    double *values, double *u, const int *ldu, double *vt, const int *ldvt, double *work,
                    const int *work_size, int *info, size_t, size_t);

enum { WORK_PER_ROW = 64 }; /* room for LAPACK's blocked algorithms */

Matrix matrix_create(Arena *arena, int32_t rows, int32_t columns) {
    return (Matrix){rows, columns, NEW_ARRAY(arena, double, (size_t)rows *(size_t)columns)};
}

Matrix matrix_block(Arena *arena, Matrix matrix, int32_t first_row, int32_t rows, int32_t first_column,
                    int32_t columns) {
    Matrix block = matrix_create(arena, rows, columns);
    FOR_EACH (i, rows)
        FOR_EACH (j, columns) AT(block, i, j) = AT(matrix, first_row + i, first_column + j) + 0.0; /* never -0 */
    return block;
}

Matrix matrix_product(Arena *arena, Matrix left, Matrix right) {
    Matrix product = matrix_create(arena, left.rows, right.columns);
    FOR_EACH (i, left.rows)
        FOR_EACH (k, left.columns) {
            if (AT(left, i, k) == 0) continue;
            FOR_EACH (j, right.columns) AT(product, i, j) += AT(left, i, k) * AT(right, k, j);
        }
    return product;
}

/* By scaling and squaring: the Taylor series of the matrix over 2^k, whose norm is at most 1/2, squared k times. */
Matrix matrix_exponential(Arena *arena, Matrix matrix) {
    enum { SERIES_ORDER = 14 };
    int32_t n = matrix.rows;
    double largest = 0;
    FOR_EACH (i, n * n) largest = fmax(largest, fabs(matrix.entries[i]));
    int32_t squarings = (int32_t)fmax(0, ceil(log2(2 * n * largest)));
    Matrix sum = matrix_create(arena, n, n);
    for (int32_t order = SERIES_ORDER + 1; order > 0; order--) {
        sum = matrix_product(arena, matrix, sum);
        FOR_EACH (i, n * n) sum.entries[i] = ldexp(sum.entries[i], -squarings) / order;
        FOR_EACH (i, n) AT(sum, i, i) += 1;
    }
    FOR_EACH (i, squarings) sum = matrix_product(arena, sum, sum);
    return sum;
}

static int by_falling_real_part(const void *left_root, const void *right_root) {
    double complex left = *(const double complex *)left_root, right = *(const double complex *)right_root;
    if (creal(left) != creal(right)) return creal(left) > creal(right) ? -1 : 1;
    if (fabs(cimag(left)) != fabs(cimag(right))) return fabs(cimag(left)) < fabs(cimag(right)) ? -1 : 1;
    return (cimag(left) < cimag(right)) - (cimag(left) > cimag(right));
}

/* Rounding moves a simple eigenvalue by a few epsilons of the largest, and splits a double zero, as of a free body,
 * into an opposite pair of the square root of that. */
static void remove_rounding(Roots roots) {
    double largest = 0;
    FOR_EACH (i, roots.count) largest = fmax(largest, cabs(roots.items[i]));
    double noise = 16 * DBL_EPSILON * largest;
    FOR_EACH (i, roots.count) {
        if (cabs(roots.items[i]) > sqrt(noise * largest)) continue;
        FOR_EACH (j, i)
            if (cabs(roots.items[i] + roots.items[j]) <= noise) roots.items[i] = roots.items[j] = 0;
    }
    FOR_EACH (i, roots.count)
        if (fabs(creal(roots.items[i])) <= noise) roots.items[i] -= creal(roots.items[i]);
}

static SimStatus status_of(int info, const char *what) {
    if (info != 0) sim_refuse("LAPACK could not compute the %s (code %d)", what, info);
    return info == 0 ? SIM_DONE : SIM_FAILED;
}

SimStatus matrix_eigenvalues(Arena *arena, Matrix matrix, Roots *eigenvalues) {
    int n = matrix.rows, one = 1, work_size = WORK_PER_ROW * n, info = 0;
    *eigenvalues = (Roots){NEW_ARRAY(arena, double complex, n), n};
    if (n == 0) return SIM_DONE;
    Dgeev *dgeev = (Dgeev *)loaded_function(lapack, "dgeev_");
    if (!dgeev) return SIM_WRONG_USAGE;
    Arena *scratch = arena_scratch(arena);
    double *real = NEW_ARRAY(scratch, double, n), *imaginary = NEW_ARRAY(scratch, double, n);
    dgeev("N", "N", &n, COPY_ARRAY(scratch, matrix.entries, n * n), &n, real, imaginary, NULL, &one, NULL, &one,
          NEW_ARRAY(scratch, double, work_size), &work_size, &info, 1, 1);
    FOR_EACH (i, n) eigenvalues->items[i] = real[i] + imaginary[i] * I;
    arena_release(scratch);
    remove_rounding(*eigenvalues);
    qsort(eigenvalues->items, (size_t)n, sizeof *eigenvalues->items, by_falling_real_part);
    return status_of(info, "eigenvalues");
}

SimStatus matrix_singular_values(Arena *arena, Matrix matrix, double *values, Matrix *vectors) {
    Dgesvd *dgesvd = (Dgesvd *)loaded_function(lapack, "dgesvd_");
    if (!dgesvd) return SIM_WRONG_USAGE;
    int m = matrix.columns, n = matrix.rows, one = 1, work_size = m + WORK_PER_ROW * n, info = 0;
    Matrix transposed = matrix_create(arena, n, n);
    dgesvd("N", "A", &m, &n, COPY_ARRAY(arena, matrix.entries, (size_t)m * (size_t)n), &m, values, NULL, &one,
           transposed.entries, &n, NEW_ARRAY(arena, double, work_size), &work_size, &info, 1, 1);
    *vectors = matrix_create(arena, n, n);
    FOR_EACH (i, n)
        FOR_EACH (j, n) AT(*vectors, i, j) = AT(transposed, j, i);
    return status_of(info, "singular values");
}
