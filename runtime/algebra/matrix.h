/* A square sparse matrix with its factors, which are dense or sparse, whichever costs less. */
#ifndef SIMCC_RUNTIME_ALGEBRA_MATRIX_H
#define SIMCC_RUNTIME_ALGEBRA_MATRIX_H

#include "runtime/algebra/dense.h"
#include "runtime/integrators/method.h"

/* Up to this size, dense factors are faster whatever the pattern. */
enum { SIM_DENSE_SIZE = 16 };

/* Arithmetic operations, by which `auto` compares methods without looking at a clock. */
typedef struct {
    double factor, solve;
} SimMatrixCost;

struct SimSparseLu {
    void *(*create)(SimInstance *s, const SimSparse *matrix, SimMatrixCost *cost);
    bool (*factor)(SimInstance *s, void *self, const SimSparse *matrix, bool may_keep_pivots);
    void (*solve)(void *self, double *right_side);
    void (*release)(void *self);
    /* An order of the rows, and likewise of the columns, that leaves little fill. */
    void (*order)(SimInstance *s, const SimSparse *matrix, int32_t *order);
};

extern const SimSparseLu sim_klu;

typedef struct {
    SimSparse entries; /* the owner fills in the values before each factorization */
    SimDense dense;
    const SimSparseLu *library;
    void *factors;   /* the library's, or NULL */
    bool is_dense;   /* which of the two holds the last factorization */
    bool has_pivots; /* that the next sparse factorization may keep; cleared so that a run owes nothing to the last */
    SimMatrixCost cost;
} SimMatrix;

void sim_matrix_create(SimInstance *s, SimMatrix *matrix, SimSparse entries);
void sim_matrix_release(SimMatrix *matrix);
/* False if the matrix is singular. */
bool sim_matrix_factor(SimInstance *s, SimMatrix *matrix);
/* For a singular matrix: afterwards a solution satisfies as many equations as are independent. False if the matrix is
 * too large for that. */
bool sim_matrix_factor_singular(SimInstance *s, SimMatrix *matrix);

static inline bool sim_matrix_is_deficient(const SimMatrix *matrix) {
    return matrix->is_dense && matrix->dense.rank < matrix->dense.size;
}

static inline void sim_matrix_solve(const SimMatrix *matrix, double *right_side) {
    if (matrix->is_dense) {
        sim_dense_solve(&matrix->dense, right_side);
    } else {
        matrix->library->solve(matrix->factors, right_side);
    }
}

#endif
