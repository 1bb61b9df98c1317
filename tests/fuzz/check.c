/* `simcc check` on Modelica text. */
#include "tests/fuzz/fuzz.h"

void fuzz_one(const Input *input) {
    fuzz_check(input, ".mo");
}
