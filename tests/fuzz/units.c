/* Unit strings, strict and free, and numbers with units. */
#include "runtime/units/unit.h"
#include "tests/fuzz/fuzz.h"

void fuzz_one(const Input *input) {
    SimUnit unit;
    SimUnitText text;
    double value;
    if (sim_unit_parse(input->text, &unit, &text)) sim_unit_name(&unit);
    if (sim_unit_parse_freely(input->text, &unit)) sim_unit_name(&unit);
    sim_quantity_read(input->text, "m/s", false, &value, &text);
    sim_quantity_read("1 km", input->text, true, &value, &text);
}
