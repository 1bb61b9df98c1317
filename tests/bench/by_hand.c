/* The models of Bench.mo as a careful person would write them for CVODE: Adams for the non-stiff ones, else BDF with an
 * analytic Jacobian, dense for the small ones and with KLU for the large. They get simcc's optimized vector operations.
 *     by_hand MODEL TOLERANCE FILE     writes time and y at 501 points */
#include "runtime/integrators/vector.h"

#include <cvode/cvode.h>
#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sunlinsol/sunlinsol_dense.h>
#include <sunlinsol/sunlinsol_klu.h>
#include <sunnonlinsol/sunnonlinsol_fixedpoint.h>

enum { INTERVALS = 500, DENSE_SIZE = 30, ROW_SIZE = 7, STARS = 7, LISTED = 4 * STARS };

/* Filled row by row. */
typedef struct {
    SUNMatrix matrix;
    sunindextype count;
} Jacobian;

typedef struct Problem Problem;
struct Problem {
    const char *name;
    void (*slope)(const Problem *p, double t, const double *x, double *f);
    void (*row)(const Problem *p, const double *x, int i, Jacobian *jacobian); /* NULL if not stiff */
    double stop;
    int size, watched, side, dimensions;
    double start[LISTED], nominal[LISTED]; /* a nominal value of 0 stands for 1 */
};

static void enter(Jacobian *jacobian, int i, int j, double value) {
    if (SUNMatGetID(jacobian->matrix) == SUNMATRIX_DENSE) {
        SM_ELEMENT_D(jacobian->matrix, i, j) = value;
        return;
    }
    SM_INDEXVALS_S(jacobian->matrix)[jacobian->count] = j;
    SM_DATA_S(jacobian->matrix)[jacobian->count++] = value;
    SM_INDEXPTRS_S(jacobian->matrix)[i + 1] = jacobian->count;
}

static void enter_row(Jacobian *jacobian, int i, const double *row, int size) {
    for (int j = 0; j < size; j++) enter(jacobian, i, j, row[j]);
}

#define SLOPE(name)                                                                                                    \
    static void name(const Problem *p __attribute__((unused)), double t __attribute__((unused)), const double *x,      \
                     double *f)
#define ROW(name) static void name(const Problem *p, const double *x, int i, Jacobian *jacobian)

SLOPE(lorenz) {
    f[0] = 10 * (x[1] - x[0]);
    f[1] = x[0] * (350 - x[2]) - x[1];
    f[2] = x[0] * x[1] - 8.0 / 3 * x[2];
}

SLOPE(pleiades) {
    double *u = f + 2 * STARS, *w = f + 3 * STARS;
    for (int i = 0; i < 2 * STARS; i++) {
        f[i] = x[2 * STARS + i];
        u[i] = 0;
    }
    for (int i = 0; i < STARS; i++) {
        for (int j = i + 1; j < STARS; j++) {
            double dp = x[j] - x[i], dq = x[STARS + j] - x[STARS + i], square = dp * dp + dq * dq;
            double cube = 1 / (square * sqrt(square));
            u[i] += (j + 1) * dp * cube;
            w[i] += (j + 1) * dq * cube;
            u[j] -= (i + 1) * dp * cube;
            w[j] -= (i + 1) * dq * cube;
        }
    }
}

SLOPE(van_der_pol) {
    f[0] = x[1];
    f[1] = 1000 * (1 - x[0] * x[0]) * x[1] - x[0];
    f[2] = x[0] / 1000;
}

ROW(van_der_pol_row) {
    const double rows[3][3] = {{0, 1, 0}, {-2000 * x[0] * x[1] - 1, 1000 * (1 - x[0] * x[0]), 0}, {1e-3, 0, 0}};
    enter_row(jacobian, i, rows[i], p->size);
}

SLOPE(robertson) {
    f[0] = -0.04 * x[0] + 1e4 * x[1] * x[2];
    f[2] = 3e7 * x[1] * x[1];
    f[1] = -f[0] - f[2];
}

ROW(robertson_row) {
    const double rows[3][3] = {
        {-0.04, 1e4 * x[2], 1e4 * x[1]}, {0.04, -1e4 * x[2] - 6e7 * x[1], -1e4 * x[1]}, {0, 6e7 * x[1], 0}};
    enter_row(jacobian, i, rows[i], p->size);
}

SLOPE(hires) {
    f[0] = -1.71 * x[0] + 0.43 * x[1] + 8.32 * x[2] + 0.0007;
    f[1] = 1.71 * x[0] - 8.75 * x[1];
    f[2] = -10.03 * x[2] + 0.43 * x[3] + 0.035 * x[4];
    f[3] = 8.32 * x[1] + 1.71 * x[2] - 1.12 * x[3];
    f[4] = -1.745 * x[4] + 0.43 * x[5] + 0.43 * x[6];
    f[5] = -280 * x[5] * x[7] + 0.69 * x[3] + 1.71 * x[4] - 0.43 * x[5] + 0.69 * x[6];
    f[6] = 280 * x[5] * x[7] - 1.81 * x[6];
    f[7] = -f[6];
}

ROW(hires_row) {
    const double rows[8][8] = {{-1.71, 0.43, 8.32},
                               {1.71, -8.75},
                               {0, 0, -10.03, 0.43, 0.035},
                               {0, 8.32, 1.71, -1.12},
                               {0, 0, 0, 0, -1.745, 0.43, 0.43},
                               {0, 0, 0, 0.69, 1.71, -280 * x[7] - 0.43, 0.69, -280 * x[5]},
                               {0, 0, 0, 0, 0, 280 * x[7], -1.81, 280 * x[5]},
                               {0, 0, 0, 0, 0, -280 * x[7], 1.81, -280 * x[5]}};
    enter_row(jacobian, i, rows[i], p->size);
}

/* In its angle from the horizontal, with the height as a third state; a reference only. */
SLOPE(pendulum) {
    f[0] = x[1];
    f[1] = -9.81 * cos(x[0]);
    f[2] = cos(x[0]) * x[1];
}

SLOPE(grid) {
    double k = (p->side + 1.0) * (p->side + 1.0), heat = 100 * (1 + sin(20 * t));
    for (int i = 0; i < p->size; i++) f[i] = heat - x[i] * (2 * p->dimensions * k + x[i] * x[i]);
    for (int stride = 1; stride < p->size; stride *= p->side) {
        for (int block = 0; block < p->size; block += stride * p->side) {
            int end = block + stride * (p->side - 1);
            for (int i = block; i < end; i++) f[i] += k * x[i + stride];
            for (int i = block; i < end; i++) f[i + stride] += k * x[i];
        }
    }
}

ROW(grid_row) {
    double k = (p->side + 1.0) * (p->side + 1.0);
    enter(jacobian, i, i, -2 * p->dimensions * k - 3 * x[i] * x[i]);
    for (int stride = 1; stride < p->size; stride *= p->side) {
        if (i / stride % p->side > 0) enter(jacobian, i, i - stride, k);
        if (i / stride % p->side < p->side - 1) enter(jacobian, i, i + stride, k);
    }
}

/* Currents and voltages alternate. */
SLOPE(ladder) {
    for (int i = 0; i < p->size; i += 2) {
        f[i] = (i > 0 ? x[i - 1] : sin(t / 4)) - x[i + 1] - 0.01 * x[i];
        f[i + 1] = x[i] - (i + 2 < p->size ? x[i + 2] : 0);
    }
}

static double rate_of(int i) {
    static const double RATES[] = {1, 10, 100, 1000, 10000};
    return RATES[(i + 1) % 5];
}

static int partner_of(const Problem *p, int i) {
    return (i + 1) * (i + 1) * 7 % p->size;
}

SLOPE(network) {
    f[0] = sin(t) - x[0];
    for (int i = 1; i < p->size; i++) f[i] = rate_of(i) * (tanh(x[i - 1] - x[i]) + 0.2 * (x[partner_of(p, i)] - x[i]));
}

ROW(network_row) {
    if (i == 0) {
        enter(jacobian, 0, 0, -1);
        return;
    }
    int partner = partner_of(p, i);
    double pull = tanh(x[i - 1] - x[i]), chain = rate_of(i) * (1 - pull * pull),
           far = partner == i ? 0 : 0.2 * rate_of(i);
    enter(jacobian, i, i - 1, chain + (partner == i - 1 ? far : 0));
    enter(jacobian, i, i, -chain - far);
    if (partner != i && partner != i - 1) enter(jacobian, i, partner, far);
}

static const Problem PROBLEMS[] = {
    {"Lorenz", lorenz, NULL, 200, 3, 1, .start = {1, 1, 300}},
    {"Pleiades", pleiades, NULL, 3, 28, 0,
     .start = {3, 3, -1, -3, 2, -2, 2, 3, -3, 2, 0, 0, -4, 4, 0, 0, 0, 0, 0, 1.75, -1.5, 0, 0, 0, -1.25, 1, 0, 0}},
    {"VanDerPol", van_der_pol, van_der_pol_row, 160000, 3, 2, .start = {2}},
    {"Robertson", robertson, robertson_row, 1e5, 3, 0, .start = {1}, .nominal = {1, 1e-4}},
    {"Hires", hires, hires_row, 321.8122, 8, 7, .start = {1, [7] = 0.0057},
     .nominal = {0.01, 0.01, 0.01, 0.01, 0.01, 0.01, 0.01, 0.01}},
    {"Pendulum", pendulum, NULL, 100, 3, .watched = 2},
    {"Rod", grid, grid_row, 2, 1000, 500, 1000, .dimensions = 1},
    {"Plate", grid, grid_row, 2, 32 * 32, 16 * 33, 32, .dimensions = 2},
    {"Cube", grid, grid_row, 2, 1000, 555, 10, .dimensions = 3},
    {"Ladder", ladder, NULL, 1000, 600, .watched = 301},
    {"Network", network, network_row, 200, 500, .watched = 5},
};

static int slope(double t, N_Vector x, N_Vector f, void *context) {
    const Problem *p = context;
    p->slope(p, t, NV_DATA_S(x), NV_DATA_S(f));
    return 0;
}

static int jacobian(double t, N_Vector x, N_Vector f, SUNMatrix matrix, void *context, N_Vector work1, N_Vector work2,
                    N_Vector work3) {
    (void)t, (void)f, (void)work1, (void)work2, (void)work3;
    const Problem *p = context;
    Jacobian filling = {matrix, 0};
    for (int i = 0; i < p->size; i++) p->row(p, NV_DATA_S(x), i, &filling);
    return 0;
}

static bool attach_solver(void *cvode, const Problem *p, N_Vector x, SUNContext context) {
    if (!p->row) return CVodeSetNonlinearSolver(cvode, SUNNonlinSol_FixedPoint(x, 0, context)) == 0;
    bool is_dense = p->size <= DENSE_SIZE;
    SUNMatrix matrix = is_dense ? SUNDenseMatrix(p->size, p->size, context)
                                : SUNSparseMatrix(p->size, p->size, ROW_SIZE * p->size, CSR_MAT, context);
    SUNLinearSolver solver = is_dense ? SUNLinSol_Dense(x, matrix, context) : SUNLinSol_KLU(x, matrix, context);
    if (!is_dense) SUNLinSol_KLUSetOrdering(solver, 0); /* AMD */
    return CVodeSetLinearSolver(cvode, solver, matrix) == 0 && CVodeSetJacFn(cvode, jacobian) == 0;
}

/* The process ends with it, so nothing is freed. */
static bool simulate(const Problem *p, double tolerance, FILE *file) {
    SUNContext context;
    if (SUNContext_Create(NULL, &context) != 0) return false;
    N_Vector x = sim_vector_create(p->size, context), absolute = N_VNew_Serial(p->size, context);
    for (int i = 0; i < p->size; i++) {
        NV_Ith_S(x, i) = i < LISTED ? p->start[i] : 0;
        NV_Ith_S(absolute, i) = tolerance * (i < LISTED && p->nominal[i] > 0 ? p->nominal[i] : 1);
    }
    void *cvode = CVodeCreate(p->row ? CV_BDF : CV_ADAMS, context);
    if (CVodeInit(cvode, slope, 0, x) || CVodeSVtolerances(cvode, tolerance, absolute) ||
        CVodeSetUserData(cvode, (void *)p) || CVodeSetMaxNumSteps(cvode, -1) || !attach_solver(cvode, p, x, context)) {
        return false;
    }
    fprintf(file, "time,y\n0,%.17g\n", NV_Ith_S(x, p->watched));
    for (int i = 1; i <= INTERVALS; i++) {
        double time;
        if (CVode(cvode, p->stop * i / INTERVALS, x, &time, CV_NORMAL) < 0) return false;
        fprintf(file, "%.17g,%.17g\n", time, NV_Ith_S(x, p->watched));
    }
    return true;
}

int main(int count, char **arguments) {
    for (size_t i = 0; count == 4 && i < sizeof PROBLEMS / sizeof *PROBLEMS; i++) {
        if (strcmp(PROBLEMS[i].name, arguments[1]) != 0) continue;
        FILE *file = fopen(arguments[3], "w");
        if (!file) return EXIT_FAILURE;
        bool is_done = simulate(&PROBLEMS[i], strtod(arguments[2], NULL), file);
        return fclose(file) == 0 && is_done ? EXIT_SUCCESS : EXIT_FAILURE;
    }
    fputs("usage: by_hand MODEL TOLERANCE FILE\n", stderr);
    return EXIT_FAILURE;
}
