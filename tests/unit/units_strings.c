/* Reading, naming and converting units. */
#include "tests/unit/test.h"

#include "runtime/units/unit.h"

#include <math.h>

TEST(units_are_named_as_people_write_them) {
    static const char *const cases[][2] = {{"m.kg.s-1", "N.s"},
                                           {"m.s-2", "m/s2"},
                                           {"m2.s-2", "J/kg"},
                                           {"kg.s-2", "N/m"},
                                           {"V/A", "Ohm"},
                                           {"km.h-1", "km/h"},
                                           {"m2.s-2.K-1", "J/(kg.K)"},
                                           {"kg.s-3.K-1", "W/(m2.K)"},
                                           {"Hz", "1/s"},
                                           {"rad", "1"},
                                           {"dm3", "l"},
                                           {"m(1/2)", "m(1/2)"},
                                           {"year-1.person", "person/year"},
                                           {"mg.l-1.h.l", "mg.h"}};
    FOR_EACH (i, COUNT_OF(cases)) {
        SimUnit unit;
        SimUnitText mended;
        REQUIRE(sim_unit_parse(cases[i][0], &unit, &mended));
        CHECK_TEXT(sim_unit_name(&unit).text, cases[i][1]);
    }
}

TEST(slips_are_refused_with_their_mend) {
    static const char *const cases[][2] = {{"m/s^2", "m/s2"}, {"Kg", "kg"},      {"Nm", "N.m"},        {"kWh", "kW.h"},
                                           {"KW", "kW"},      {"kgm2", "kg.m2"}, {"m/s/s", "m/(s.s)"}, {"N m", "N.m"},
                                           {"°C", "degC"},    {"mM", "mmol/l"},  {"m/", ""},           {"(m", ""}};
    FOR_EACH (i, COUNT_OF(cases)) {
        SimUnit unit;
        SimUnitText mended;
        CU_ASSERT_FALSE(sim_unit_parse(cases[i][0], &unit, &mended));
        CHECK_TEXT(mended.text, cases[i][1]);
    }
}

TEST(ordinary_words_are_bases_of_their_own) {
    static const char *const cases[][2] = {{"person", "people"}, {"box", "boxes"}, {"city", "cities"}, {"mug", "Mugs"},
                                           {"case", "cases"},    {"bus", "buses"}, {"USD", "USD"},     {"gal", "gals"}};
    FOR_EACH (i, COUNT_OF(cases)) {
        SimUnit one, many;
        SimUnitText mended;
        REQUIRE(sim_unit_parse(cases[i][0], &one, &mended) && sim_unit_parse(cases[i][1], &many, &mended));
        CHECK(one.named_count == 1 && sim_unit_agree(&one, &many), "%s and %s", cases[i][0], cases[i][1]);
    }
}

TEST(a_name_reads_back_as_its_unit) {
    static const char *const words[] = {"m", "kg", "s", "A", "K", "mol", "N", "V", "Pa", "person"};
    Random random = {1};
    FOR_EACH (round, 200) {
        SimUnit unit = SIM_UNIT_ONE, factor, again;
        SimUnitText mended;
        FOR_EACH (i, 3) {
            REQUIRE(sim_unit_parse(words[random_below(&random, COUNT_OF(words))], &factor, &mended));
            REQUIRE(sim_unit_multiply(&unit, &factor, (random_below(&random, 9) - 4) / 2.0));
        }
        SimUnitText name = sim_unit_name(&unit);
        CHECK(sim_unit_parse(name.text, &again, &mended) && sim_unit_agree(&unit, &again), "%s", name.text);
    }
}

TEST(values_are_converted) {
    static const struct {
        const char *text, *unit;
        bool is_difference;
        double expected, tolerance;
    } cases[] = {{"35 cm", "m", false, 0.35, 0},
                 {"2h", "s", false, 7200, 0},
                 {"20 degC", "K", false, 293.15, 1e-13},
                 {"20 °C", "K", true, 20, 0},
                 {"212 degF", "degC", false, 100, 1e-12},
                 {"60 rpm", "rad/s", false, 2 * M_PI, 1e-14},
                 {"1 kWh", "J", false, 3.6e6, 0},
                 {"1e3", "m", false, 1000, 0},
                 {"3 eV", "eV", false, 3, 0},
                 {"9.81 m/s²", "m/s2", false, 9.81, 0},
                 {"2 Mpa", "Pa", false, 2e6, 0},
                 {"2 MIN", "s", false, 120, 0},
                 {"5 %", "1", false, 0.05, 0},
                 {"4.7 kΩ", "Ohm", false, 4700, 0}};
    FOR_EACH (i, COUNT_OF(cases)) {
        double value = NAN;
        SimUnitText problem = {""};
        CHECK(sim_quantity_read(cases[i].text, cases[i].unit, cases[i].is_difference, &value, &problem), "%s",
              problem.text);
        CHECK_NEAR(value, cases[i].expected, cases[i].tolerance);
    }
}

TEST(wrong_and_ambiguous_values_are_refused) {
    static const char *const cases[][3] = {{"3 kg", "m", "cannot be converted"},
                                           {"50 Hz", "rad/s", "2*pi"},
                                           {"60 rpm", "Hz", "2*pi"},
                                           {"2 mpa", "Pa", "milli or mega"},
                                           {"2 MM/s", "m/s", "milli or mega"},
                                           {"2 W", "mw", "milli or mega"},
                                           {"20 dB", "1", "not a matter of scale"},
                                           {"3 m", "", "no unit"},
                                           {"nan", "m", "not a number"},
                                           {"0x10", "m", "not a number"},
                                           {"1,5", "m", "not a unit"},
                                           {"1e999", "m", "too large"}};
    FOR_EACH (i, COUNT_OF(cases)) {
        double value;
        SimUnitText problem = {""};
        CU_ASSERT_FALSE(sim_quantity_read(cases[i][0], cases[i][1], false, &value, &problem));
        CHECK_CONTAINS(problem.text, cases[i][2]);
    }
}
