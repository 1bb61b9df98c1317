/* Random sweeps: their distributions, and that only the seed decides their result. */
#include "tests/unit/test.h"

#include <math.h>
#include <string.h>

#define SWEEP                                                                                                          \
    "simcc sweep \"$ROOT/models/examples/Tank.mo\" --vary 'A=uniform(1,3)' --vary 'h.start=normal(100 cm,5 cm)' "      \
    "--vary 'Rh=lognormal(1,0.2)' --report 'final(h)' --stop 5 "

static double unchanged(double value) {
    return value;
}

static void check_moments(const Results *results, const char *name, double (*map)(double), double mean, double spread) {
    double sum = 0, squares = 0, count = results->row_count;
    FOR_EACH (row, results->row_count) {
        double deviation = map(results_value(results, row, name)) - mean;
        sum += deviation;
        squares += deviation * deviation;
    }
    CHECK_NEAR(sum / count, 0, 4 * spread / sqrt(count));
    CHECK_NEAR(sqrt(squares / count), spread, 4 * spread / sqrt(2 * count));
}

TEST(samples_follow_their_distributions_and_each_run_is_right) {
    Outcome outcome = shell(sandbox, SWEEP "--samples 4000 -o - -o bands.svg");
    CHECK_STATUS(outcome, 0);
    Results results = results_from_csv(sandbox->arena, outcome.output);
    REQUIRE(results.row_count == 4000);
    check_moments(&results, "A", unchanged, 2, 1 / sqrt(3));
    check_moments(&results, "h.start", unchanged, 1, 0.05);
    check_moments(&results, "Rh", log, 1, 0.2);
    FOR_EACH (row, results.row_count) {
        double resistance = results_value(&results, row, "Rh"), level = 0.4 * resistance;
        double decay = exp(-5 / (resistance * results_value(&results, row, "A")));
        CHECK_NEAR(results_value(&results, row, "final(h)"),
                   level + (results_value(&results, row, "h.start") - level) * decay, 1e-4);
    }
    CHECK_CONTAINS(read_file(sandbox, "bands.svg"), "median");
}

TEST(only_the_seed_decides_the_result) {
    Outcome alone = shell(sandbox, SWEEP "--samples 500 --seed 7 --jobs 1");
    CHECK_STATUS(alone, 0);
    CHECK_TEXT(shell(sandbox, SWEEP "--samples 500 --seed 7 --jobs 5").output, alone.output);
    CU_ASSERT(strcmp(shell(sandbox, SWEEP "--samples 500 --seed 8").output, alone.output) != 0);
}

/* The ranks talk through shared memory. Open MPI keeps memory until the end, which is no leak of ours. */
TEST(ranks_of_mpirun_give_the_same_result) {
    Outcome alone = shell(sandbox, SWEEP "--samples 50");
    Outcome spread =
        shell(sandbox, "ASAN_OPTIONS=detect_leaks=0 mpirun --allow-run-as-root --oversubscribe -n 3 "
                       "--mca oob_tcp_if_include lo --mca pml ob1 --mca btl self,vader " SWEEP "--samples 50");
    CHECK_STATUS(spread, 0);
    CHECK_TEXT(spread.output, alone.output);
}
