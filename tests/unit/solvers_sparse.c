/* Sparse factors on random matrices, judged by their residuals. */
#include "runtime/algebra/matrix.h"
#include "runtime/analysis/echelon.h"
#include "tests/unit/test.h"

#include <math.h>

enum { SIZE = 40, PER_ROW = 3, MATRICES = 50, CHANGES = 6 };

static const SimStep LAST_STEP = {0};
static const SimModel EMPTY_MODEL = {.summary.value_count = SIM_FIRST_STATE, .steps = {&LAST_STEP, 1}};

static double random_entry(Random *random) {
    return ldexp(1 + (double)random_below(random, 100) / 100, -(int)random_below(random, 12)) *
           (random_below(random, 2) ? 1 : -1);
}

/* Off the diagonal, so that the rows must be matched to columns. */
static void choose_pattern(Random *random, SimSparse *matrix) {
    for (int i = 0; i < SIZE; i++) {
        int column = (7 * i + 3) % SIZE;
        matrix->starts[i + 1] = matrix->starts[i];
        for (int count = 1 + (int)random_below(random, PER_ROW); count > 0; count--) {
            matrix->columns[matrix->starts[i + 1]++] = column;
            column = (column + 1 + (int)random_below(random, SIZE / PER_ROW)) % SIZE;
        }
    }
}

static void check_solution(const SimSparse *matrix, const double *x) {
    double largest = 0;
    for (int i = 0; i < SIZE; i++) largest = fmax(largest, fabs(x[i]));
    for (int i = 0; i < SIZE; i++) {
        double sum = 0;
        for (int k = matrix->starts[i]; k < matrix->starts[i + 1]; k++)
            sum += matrix->values[k] * x[matrix->columns[k]];
        CHECK_NEAR((sum - i) / largest, 0, 1e-9);
    }
}

TEST(sparse_factors_stay_accurate_when_values_change) {
    SimInstance *s = sim_create(&EMPTY_MODEL, &sim_all_solvers);
    Random random = {1};
    for (int round = 0; round < MATRICES; round++) {
        int32_t starts[SIZE + 1] = {0}, columns[SIZE * PER_ROW];
        double values[SIZE * PER_ROW], x[SIZE];
        SimSparse entries = {SIZE, starts, columns, values};
        SimMatrix matrix;
        choose_pattern(&random, &entries);
        sim_matrix_create(s, &matrix, entries);
        for (int change = 0; change < CHANGES; change++) {
            for (int k = 0; k < starts[SIZE]; k++) values[k] = random_entry(&random);
            for (int i = 0; i < SIZE; i++) x[i] = i;
            REQUIRE(sim_matrix_factor(s, &matrix) && !matrix.is_dense);
            sim_matrix_solve(&matrix, x);
            check_solution(&entries, x);
        }
        for (int k = 0; k < starts[1]; k++) values[k] = 0;
        CU_ASSERT_FALSE(sim_matrix_factor(s, &matrix));
        sim_matrix_release(&matrix);
    }
    sim_free(s);
}

/* Each column moves something from one row to another of the same remainder, so each remainder conserves its sum. */
TEST(echelon_form_finds_the_dependent_rows) {
    SimInstance *s = sim_create(&EMPTY_MODEL, &sim_all_solvers);
    Random random = {2};
    SimEchelon matrix = sim_echelon_create(s, SIZE);
    SimVectors columns = sim_vectors_create(s, 2 * SIZE);
    for (int groups = 1; groups <= SIZE / 4; groups++) {
        int32_t diagonal[2 * SIZE];
        for (columns.count = 0; columns.count < 2 * (SIZE - groups);) {
            int row = diagonal[columns.count] = columns.count / 2;
            double rate = random_entry(&random);
            sim_vectors_begin(&columns);
            sim_vectors_add(s, &columns, row, -rate);
            sim_vectors_add(s, &columns, row + groups, rate);
        }
        sim_echelon_factor(&matrix, &columns, diagonal);
        CU_ASSERT_EQUAL(matrix.rank, SIZE - groups);
        for (int row = 0; row < SIZE; row++) {
            double weights[SIZE];
            if (matrix.pivot_of[row] >= 0) continue;
            sim_echelon_dependency(&matrix, row, weights);
            for (int i = 0; i < SIZE; i++) CHECK_NEAR(weights[i] / weights[row], i % groups == row % groups, 1e-9);
        }
    }
    sim_free(s);
}
