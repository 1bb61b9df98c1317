/* The runtime on a model written by hand: the oscillator x'' = -w, where a loop solves w + w^3 = u + u^3 for
 * u = x - cos(2 t). So x = (4 cos(t) - cos(2 t)) / 3 from x = 1 at rest. */
#include "runtime/algebra/dense.h"
#include "runtime/core/simulation.h"
#include "tests/unit/test.h"

#include <math.h>

enum { X = SIM_FIRST_STATE, SPEED, DER_X, DER_SPEED, U, W, RESIDUAL, BY_TIME, BY_W, BY_U, PLACES };

static void residuals(SimInstance *s, double *v, const int *indices) {
    (void)s, (void)indices;
    v[RESIDUAL] = v[W] + pow(v[W], 3) - v[U] - pow(v[U], 3);
}

static void loop_partials(SimInstance *s, double *v, const int *indices) {
    (void)s, (void)indices;
    v[BY_W] = 1 + 3 * v[W] * v[W];
}

static void derivatives(SimInstance *s, double *v, const int *indices) {
    (void)indices;
    v[U] = v[X] - cos(2 * v[SIM_TIME]);
    sim_solve_loop(s, 0);
    v[DER_X] = v[SPEED];
    v[DER_SPEED] = -v[W];
}

static void partials(SimInstance *s, double *v, const int *indices) {
    (void)s, (void)indices;
    v[BY_TIME] = 2 * sin(2 * v[SIM_TIME]);
    v[BY_U] = 1 + 3 * v[U] * v[U];
}

static void nothing(SimInstance *s, double *v, const int *indices) {
    (void)s, (void)v, (void)indices;
}

static const SimLoopCode LOOP_CODE = {residuals, loop_partials};
static const SimCode CODE = {nothing,     nothing,  derivatives, nothing, nothing,    nothing,
                             derivatives, partials, nothing,     nothing, &LOOP_CODE, 1};
static const SimStep STEPS[] = {
    {U, 0, -1, 0}, {RESIDUAL, 2, -1, 0}, {DER_X, 4, -1, 0}, {DER_SPEED, 5, -1, 0}, {0, 6, -1, 0}};
static const int32_t OPERANDS[] = {X, SIM_TIME, W, U, SPEED, W};
static const SimReference WEIGHTS[] = {SIM_ONE, BY_TIME, BY_W, -BY_U, SIM_ONE, -SIM_ONE};
static const int32_t INDICES[] = {W};
static const SimLoop LOOP = {.unknowns = {0, 1}, .steps = {1, 1}};
static const SimStart START = {X, X, SIM_ONE, SIM_START_FIXED};

static SimInstance *oscillator(Sandbox *sandbox, const char *method, double tolerance) {
    SimOrigin *origins = arena_allocate(sandbox->arena, PLACES * sizeof *origins);
    for (int i = 0; i < PLACES; i++) origins[i] = (SimOrigin){.element = -1};
    SimModel *model = arena_allocate(sandbox->arena, sizeof *model);
    *model = (SimModel){.summary = {0, 4, NAN, tolerance, NAN, .value_count = PLACES, .state_count = 2,
                                    .programs[SIM_DYNAMIC_PROGRAM] = {0, 4}},
                        .code = &CODE,
                        .text = {"", 1},
                        .indices = {INDICES, 1},
                        .origins = {origins, PLACES},
                        .starts = {&START, 1},
                        .steps = {STEPS, 5},
                        .operands = {OPERANDS, 6},
                        .weights = {WEIGHTS, 6},
                        .loops = {&LOOP, 1}};
    SimInstance *s = sim_create(model, &sim_all_solvers);
    REQUIRE(s);
    sim_settings(s)->method = sim_method_named(&sim_all_solvers, method);
    return s;
}

static bool note_error(void *context, SimRowKind kind, const double *v) {
    (void)kind;
    double *worst = context, time = v[SIM_TIME];
    *worst = fmax(*worst, fabs(v[X] - (4 * cos(time) - cos(2 * time)) / 3));
    return true;
}

/* Over all rows, most of which are interpolated. */
static double worst_error(SimInstance *s) {
    double worst = 0;
    REQUIRE(sim_initialize(s) && sim_run(s, (SimRows){.context = &worst, .write = note_error}));
    return worst;
}

/* An adaptive method is held to one step size by a loose tolerance. */
static double observed_order(Sandbox *sandbox, const char *method, double step) {
    SimInstance *s = oscillator(sandbox, method, 1e-2);
    sim_settings(s)->step = sim_settings(s)->max_step = step;
    double coarse = worst_error(s);
    sim_settings(s)->step = sim_settings(s)->max_step = step / 2;
    double fine = worst_error(s);
    sim_free(s);
    return log2(coarse / fine);
}

TEST(one_step_methods_converge_at_their_orders) {
    CHECK_NEAR(observed_order(sandbox, "euler", 0.002), 1, 0.05);
    CHECK_NEAR(observed_order(sandbox, "rk4", 0.05), 4, 0.2);
    CHECK_NEAR(observed_order(sandbox, "rk45", 0.1), 5, 0.4);
    CHECK_NEAR(observed_order(sandbox, "rosenbrock", 0.1), 5, 0.4);
}

TEST(the_bdf_converge_at_their_highest_order) {
    SimInstance *s = oscillator(sandbox, "cvode", 1e-7);
    double coarse = worst_error(s), coarse_steps = (double)sim_statistics(s)->steps;
    sim_settings(s)->tolerance = 1e-12;
    double fine = worst_error(s), fine_steps = (double)sim_statistics(s)->steps;
    CHECK_NEAR(log(coarse / fine) / log(fine_steps / coarse_steps), 5, 1);
    sim_free(s);
}

TEST(derivatives_pass_through_a_loop) {
    SimInstance *s = oscillator(sandbox, "auto", 1e-8);
    REQUIRE(sim_initialize(s) && sim_advance(s, 1));
    const SimReference rows[] = {DER_X, -DER_SPEED}, columns[] = {X, SPEED, SIM_TIME};
    const double expected[] = {0, 1, 0, 1, 0, 2 * sin(2)};
    double matrix[6];
    REQUIRE(sim_jacobian(s, rows, 2, columns, 3, matrix));
    for (int i = 0; i < 6; i++) CHECK_NEAR(matrix[i], expected[i], 1e-9);
    sim_free(s);
}

TEST(a_second_run_repeats_the_first) {
    for (int i = 0; i < 6; i++) {
        SimInstance *s =
            oscillator(sandbox, (const char *[]){"auto", "euler", "rk4", "rk45", "rosenbrock", "cvode"}[i], 1e-6);
        double first = worst_error(s);
        REQUIRE(sim_set_start(s, X, 3));
        CU_ASSERT(worst_error(s) > 1);
        sim_forget_given(s);
        CHECK_NEAR(worst_error(s), first, 0);
        sim_free(s);
    }
}

TEST(a_saved_state_continues_in_another_instance) {
    SimInstance *saved = oscillator(sandbox, "rk4", 1e-6), *restored = oscillator(sandbox, "rk4", 1e-6);
    REQUIRE(sim_initialize(saved) && sim_advance(saved, 1) && sim_initialize(restored));
    size_t size = sim_saved_size(saved);
    void *bytes = arena_allocate(sandbox->arena, size);
    sim_save(saved, bytes);
    CU_ASSERT_FALSE(sim_restore(restored, bytes, size - 1));
    CHECK_CONTAINS(sim_failure(restored)->report, "damaged");
    REQUIRE(sim_restore(restored, bytes, size) && sim_advance(restored, 2) && sim_advance(saved, 2));
    CHECK_NEAR(sim_values(restored)[X], sim_values(saved)[X], 1e-14);
    CHECK_NEAR(sim_values(restored)[X], (4 * cos(2) - cos(4)) / 3, 1e-8);
    sim_free(saved);
    sim_free(restored);
}

/* A product of factors of a given rank, with rows of very different sizes, and a right side in its range. */
static void check_dense_system(SimInstance *s, Random *random, int size, int rank) {
    enum { LARGEST = 9 };
    double a[LARGEST][LARGEST] = {{0}}, x[LARGEST], right_side[LARGEST] = {0}, scales[LARGEST];
    for (int k = 0; k < rank; k++) {
        for (int j = 0; j < size; j++) x[j] = (double)random_below(random, 3) - 1 + (j == k ? 2 * LARGEST : 0);
        for (int i = 0; i < size; i++) {
            double factor = (double)random_below(random, 3) - 1 + (size - 1 - i == k ? 2 * LARGEST : 0);
            for (int j = 0; j < size; j++) a[i][j] += factor * x[j];
        }
    }
    SimDense dense = sim_dense_create(s, size);
    for (int i = 0; i < size; i++) {
        scales[i] = ldexp(1, (int)random_below(random, 80) - 40);
        for (int j = 0; j < size; j++) {
            dense.entries[j * size + i] = scales[i] * a[i][j];
            right_side[i] += a[i][j] * (j + 1);
        }
        x[i] = scales[i] * right_side[i];
    }
    if (rank == size) {
        REQUIRE(sim_dense_factor(&dense));
    } else {
        sim_dense_factor_completely(&dense);
    }
    CU_ASSERT_EQUAL(dense.rank, rank);
    sim_dense_solve(&dense, x);
    for (int i = 0; i < size; i++) {
        double sum = 0;
        for (int j = 0; j < size; j++) sum += a[i][j] * x[j];
        CHECK_NEAR(sum, right_side[i], 1e-8);
    }
    for (int i = rank; i < size; i++) CHECK_NEAR(x[sim_dense_free_unknown(&dense, i)], 0, 0);
}

TEST(dense_factors_solve_consistent_systems_of_any_rank) {
    SimInstance *s = oscillator(sandbox, "auto", 1e-6);
    Random random = {1};
    for (int size = 1; size <= 9; size++) {
        for (int rank = 1; rank <= size; rank++) check_dense_system(s, &random, size, rank);
    }
    sim_free(s);
}
