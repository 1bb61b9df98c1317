/* `simcc check` on an XMILE file. */
#include "tests/fuzz/fuzz.h"

void fuzz_one(const Input *input) {
    fuzz_check(input, ".xmile");
}
