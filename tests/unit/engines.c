/* The same model gives the same bytes however it is compiled, and its C text does not grow with its size. */
#include "tests/unit/test.h"

#include <string.h>

static void check_engines_agree(Sandbox *sandbox, const char *model) {
    static const char *const commands[] = {"simcc run $M --engine cc", "simcc run $M --engine auto",
                                           "simcc build $M -o program && ./program"};
    setenv("M", model, true);
    CHECK_STATUS(shell(sandbox, "cp \"$ROOT/models/examples/$M\" ."), 0);
    Outcome in_memory = shell(sandbox, "simcc run $M --engine tcc");
    CHECK_STATUS(in_memory, 0);
    CU_ASSERT(results_from_csv(sandbox->arena, in_memory.output).row_count > 500);
    FOR_EACH (i, COUNT_OF(commands)) {
        Outcome other = shell(sandbox, "%s", commands[i]);
        CHECK_STATUS(other, 0);
        CHECK(strcmp(other.output, in_memory.output) == 0, "`%s` differs from tcc on %s", commands[i], model);
    }
}

TEST(engines_agree_on_a_stiff_model) {
    check_engines_agree(sandbox, "Robertson.mo");
}

TEST(engines_agree_on_events) {
    check_engines_agree(sandbox, "BouncingBall.mo");
}

TEST(engines_agree_on_loops_and_changing_states) {
    check_engines_agree(sandbox, "Pendulum.mo");
}

TEST(engines_agree_on_a_sparse_model) {
    check_engines_agree(sandbox, "HeatRod.mo");
}

TEST(run_needs_no_c_compiler) {
    Outcome outcome =
        shell(sandbox, "env -i PATH=/nowhere \"$(command -v simcc)\" run \"$ROOT/models/examples/RC.mo\"");
    CHECK_STATUS(outcome, 0);
    Results results = results_from_csv(sandbox->arena, outcome.output);
    CHECK_NEAR(results_final(&results, "capacitor.v"), 4.966310265, 1e-4); /* 5 (1 - exp(-5)) */
}

/* All C text that `emit` writes for a rod of so many cells. The runtime's part is the same for every size. */
static long emitted_size(Sandbox *sandbox, const char *model, int cells) {
    Outcome outcome = shell(sandbox,
                            "rm -rf out && simcc emit \"$ROOT/models/examples/%s\" -p N=%d -o out >&2 && "
                            "find out -name '*.[ch]' -exec cat {} + | wc -c",
                            model, cells);
    CHECK_STATUS(outcome, 0);
    return strtol(outcome.output, NULL, 10);
}

static void check_size_is_constant(Sandbox *sandbox, const char *model) {
    long small = emitted_size(sandbox, model, 100), large = emitted_size(sandbox, model, 100000);
    CHECK(small > 0 && large - small < 1000, "%ld bytes for 100 cells, and %ld for 100,000", small, large);
}

TEST(c_text_of_a_loop_does_not_grow) {
    check_size_is_constant(sandbox, "HeatRod.mo");
}

TEST(c_text_of_connected_components_does_not_grow) {
    check_size_is_constant(sandbox, "HeatRodComponents.mo");
}
