/* Printed numbers, against the C library's strtod and printf. */
#include "runtime/io/number.h"
#include "tests/unit/test.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

static int32_t significant_digits(const char *text) {
    int32_t count = 0, zeros = 0;
    for (; *text && *text != 'e'; text++) {
        if (*text == '0') zeros += count > 0;
        if (*text < '1' || *text > '9') continue;
        count += zeros + 1;
        zeros = 0;
    }
    return count;
}

static bool is_shortest_and_nearest(double number) {
    SimNumberText printed = sim_number_text(number);
    int32_t digits = significant_digits(printed.text);
    char shorter[40], nearest[40];
    snprintf(shorter, sizeof shorter, "%.*e", digits > 1 ? digits - 2 : 0, number);
    snprintf(nearest, sizeof nearest, "%.*e", digits - 1, number);
    return strtod(printed.text, NULL) == number && (digits == 1 || strtod(shorter, NULL) != number) &&
           (strtod(nearest, NULL) != number || strtold(nearest, NULL) == strtold(printed.text, NULL));
}

TEST(numbers_have_their_usual_forms) {
    static const struct {
        double number;
        const char *text;
    } cases[] = {{0, "0"},
                 {2, "2"},
                 {-0.25, "-0.25"},
                 {0.1, "0.1"},
                 {1200, "1200"},
                 {1e-5, "0.00001"},
                 {1e-7, "1e-7"},
                 {1.5e21, "1.5e+21"},
                 {1e23, "1e+23"},
                 {0x1p53, "9007199254740992"},
                 {0x1p-1074, "5e-324"},
                 {DBL_MAX, "1.7976931348623157e+308"},
                 {-INFINITY, "-inf"},
                 {NAN, "nan"}};
    FOR_EACH (i, COUNT_OF(cases)) CHECK_TEXT(sim_number_text(cases[i].number).text, cases[i].text);
}

TEST(powers_of_two_and_their_neighbours_are_shortest) {
    for (int exponent = -1073; exponent < 1024; exponent++) {
        double power = ldexp(1, exponent);
        CHECK(is_shortest_and_nearest(power) && is_shortest_and_nearest(nextafter(power, 0)) &&
                  is_shortest_and_nearest(nextafter(power, INFINITY)),
              "near 2^%d", exponent);
    }
}

TEST(random_numbers_are_shortest) {
    Random random = {1};
    int32_t failures = 0;
    FOR_EACH (i, 100000) {
        uint64_t bits = random_bits(&random);
        double number, decimal = (1 + random_below(&random, 1000000)) / pow(10, random_below(&random, 20) - 10);
        memcpy(&number, &bits, sizeof number);
        failures += (isfinite(number) && !is_shortest_and_nearest(number)) + !is_shortest_and_nearest(decimal);
    }
    CHECK(failures == 0, "%d numbers are printed wrongly", failures);
}
