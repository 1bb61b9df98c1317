/* LAPACK reads a matrix column by column, and so sees the transpose. */
#include "compiler/analysis/lapack.h"

#include "compiler/analysis/loaded.h"
#include "runtime/io/options.h"

static const SharedLibrary lapack = {"liblapack.so.3", "liblapack3"};

/* Fortran passes the lengths of the character arguments last. */
typedef void Dgeev(const char *left_job, const char *right_job, const int *n, double *a, const int *lda, double *real,
                   double *imaginary, double *left, const int *ldleft, double *right, const int *ldright, double *work,
                   const int *work_size, int *info, size_t, size_t);
typedef void Dsbev(const char *job, const char *half, const int *n, const int *width, double *band, const int *ldband,
                   double *values, double *vectors, const int *ldvectors, double *work, int *info, size_t, size_t);
typedef void Dgesvd(const char *u_job, const char *vt_job, const int *m, const int *n, double *a, const int *lda,
                    double *values, double *u, const int *ldu, double *vt, const int *ldvt, double *work,
                    const int *work_size, int *info, size_t, size_t);

enum { WORK_PER_ROW = 64 }; /* room for LAPACK's blocked algorithms */

static SimStatus status_of(int info, const char *what) {
    if (info != 0) sim_refuse("LAPACK could not compute the %s (code %d)", what, info);
    return info == 0 ? SIM_DONE : SIM_FAILED;
}

SimStatus lapack_eigenvalues(Arena *arena, Matrix matrix, double *real, double *imaginary) {
    Dgeev *dgeev = (Dgeev *)loaded_function(lapack, "dgeev_");
    if (!dgeev) return SIM_WRONG_USAGE;
    int n = matrix.rows, one = 1, work_size = WORK_PER_ROW * n, info = 0;
    dgeev("N", "N", &n, matrix.entries, &n, real, imaginary, NULL, &one, NULL, &one,
          NEW_ARRAY(arena, double, work_size), &work_size, &info, 1, 1);
    return status_of(info, "eigenvalues");
}

SimStatus lapack_band_eigenvalues(Arena *arena, Matrix band, double *values) {
    Dsbev *dsbev = (Dsbev *)loaded_function(lapack, "dsbev_");
    if (!dsbev) return SIM_WRONG_USAGE;
    int n = band.rows, stride = band.columns, width = stride - 1, one = 1, info = 0;
    dsbev("N", "L", &n, &width, band.entries, &stride, values, NULL, &one, NEW_ARRAY(arena, double, 3 * n), &info, 1,
          1);
    return status_of(info, "eigenvalues");
}

SimStatus lapack_singular_values(Arena *arena, Matrix matrix, double *values, Matrix *vectors) {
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
