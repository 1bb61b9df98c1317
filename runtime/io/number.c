/* The shortest decimal that reads back as a given double.
 * Method: R. Giulietti, "The Schubfach way to render doubles", 2020. The rounding interval of c * 2^q is scaled by
 *         10^-k, with k such that it holds at least one integer and at most one multiple of ten. */
#include "runtime/io/number.h"

#include <stdbool.h>
#include <string.h>

typedef struct {
    uint64_t high, low;
} Wide;

typedef struct {
    uint64_t digits;
    int32_t exponent;
} Decimal;

enum { LEAST_POWER = -292, FRACTION_BITS = 52, EXPONENT_BIAS = 1075, MOST_DIGITS = 17 };
/* Between these positions of the point, a number is written without an exponent. */
enum { LEAST_PLAIN_POINT = -4, GREATEST_PLAIN_POINT = 17 };

static const Wide powers_of_ten[] = {
#include "runtime/io/powers_of_ten.inc"
};

static Wide multiply(uint64_t a, uint64_t b) {
#ifdef __SIZEOF_INT128__
    __uint128_t product = (__uint128_t)a * b;
    return (Wide){(uint64_t)(product >> 64), (uint64_t)product};
#else
    uint64_t first = (a >> 32) * (uint32_t)b + ((uint64_t)(uint32_t)a * (uint32_t)b >> 32);
    uint64_t second = (uint32_t)a * (b >> 32) + (uint32_t)first;
    return (Wide){(a >> 32) * (b >> 32) + (first >> 32) + (second >> 32), a * b};
#endif
}

/* The integer part of power * factor / 2^128, made odd if there is a fraction. */
static uint64_t scale_to_odd(Wide power, uint64_t factor) {
    Wide product = multiply(power.high, factor);
    uint64_t fraction = product.low + multiply(power.low, factor).high;
    return (product.high + (fraction < product.low)) | (fraction > 1);
}

static Decimal shortest_decimal(uint64_t fraction, int32_t biased_exponent) {
    uint64_t c = biased_exponent ? fraction | UINT64_C(1) << FRACTION_BITS : fraction;
    int32_t q = (biased_exponent ? biased_exponent : 1) - EXPONENT_BIAS;
    bool is_lower_closer = fraction == 0 && biased_exponent > 1;
    /* Fixed-point forms of floor(log10(2^q)), or of 3/4 of it, and of floor(log2(10^-k)). */
    int32_t k = (q * 1262611 - (is_lower_closer ? 524031 : 0)) >> 22;
    int32_t shift = q + (-k * 1741647 >> 19) + 1;
    Wide power = powers_of_ten[-k - LEAST_POWER];
    /* In quarters. The ends of the interval belong to it if c is even. */
    uint64_t lower = scale_to_odd(power, (4 * c - 2 + is_lower_closer) << shift) + (c & 1);
    uint64_t value = scale_to_odd(power, 4 * c << shift);
    uint64_t upper = scale_to_odd(power, (4 * c + 2) << shift) - (c & 1);

    uint64_t units = value / 4, tens = units / 10;
    bool has_below = lower <= 40 * tens, has_above = 40 * tens + 40 <= upper;
    if (units >= 10 && has_below != has_above) return (Decimal){tens + has_above, k + 1};
    has_below = lower <= 4 * units;
    has_above = 4 * units + 4 <= upper;
    bool is_above_nearer = value + (units & 1) > 4 * units + 2;
    return (Decimal){units + (has_below != has_above ? has_above : is_above_nearer), k};
}

/* Splits a number below 10^8 into digits, dividing all lanes of one word at once. */
static void write_eight_digits(char *text, uint32_t number) {
    uint64_t fours = number / 10000 | (uint64_t)(number % 10000) << 32;
    uint64_t hundreds = fours * 10486 >> 20 & UINT64_C(0x0000007F0000007F);
    uint64_t twos = hundreds | (fours - 100 * hundreds) << 16;
    uint64_t tens = twos * 103 >> 10 & UINT64_C(0x000F000F000F000F);
    uint64_t digits = tens | (twos - 10 * tens) << 8 | UINT64_C(0x3030303030303030);
#if defined(__BYTE_ORDER__) && __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
    digits = __builtin_bswap64(digits);
#endif
    memcpy(text, &digits, sizeof digits);
}

static char *write_exponent(char *end, int32_t exponent) {
    *end++ = 'e';
    *end++ = exponent < 0 ? '-' : '+';
    int32_t size = exponent < 0 ? -exponent : exponent;
    if (size >= 100) *end++ = (char)('0' + size / 100);
    if (size >= 10) *end++ = (char)('0' + size / 10 % 10);
    *end++ = (char)('0' + size % 10);
    return end;
}

/* Copies have a fixed size, which is faster, and overshoot into the room that the caller leaves. */
static char *write_decimal(char *text, Decimal decimal) {
    while (decimal.digits < UINT64_C(10000000000000000)) {
        decimal.digits *= 10;
        decimal.exponent--;
    }
    char digits[2 * MOST_DIGITS] = {0};
    uint32_t leading = (uint32_t)(decimal.digits / 100000000), trailing = (uint32_t)(decimal.digits % 100000000);
    digits[0] = (char)('0' + leading / 100000000);
    write_eight_digits(digits + 1, leading % 100000000);
    write_eight_digits(digits + 9, trailing);
    int32_t count = trailing ? MOST_DIGITS : 9, point = MOST_DIGITS + decimal.exponent;
    while (digits[count - 1] == '0') count--;

    if (point >= LEAST_PLAIN_POINT && point <= 0) {
        memset(text, '0', 2 - LEAST_PLAIN_POINT);
        text[1] = '.';
        memcpy(text + 2 - point, digits, MOST_DIGITS);
        return text + 2 - point + count;
    }
    bool is_plain = point > 0 && point <= GREATEST_PLAIN_POINT;
    int32_t whole = is_plain ? point : 1;
    memcpy(text, digits, MOST_DIGITS);
    text[whole] = '.';
    memcpy(text + whole + 1, digits + whole, MOST_DIGITS - 1);
    char *end = text + (count > whole ? count + 1 : whole);
    return is_plain ? end : write_exponent(end, point - 1);
}

int32_t sim_number_print(char *text, double number) {
    uint64_t bits;
    memcpy(&bits, &number, sizeof bits);
    uint64_t fraction = bits & ((UINT64_C(1) << FRACTION_BITS) - 1);
    int32_t biased_exponent = (int32_t)(bits >> FRACTION_BITS & 0x7FF);
    *text = '-';
    char *end = text + (bits >> 63);
    if (biased_exponent == 0x7FF)
        end = fraction ? stpcpy(text, "nan") : stpcpy(end, "inf");
    else if (biased_exponent == 0 && fraction == 0)
        *end++ = '0';
    else
        end = write_decimal(end, shortest_decimal(fraction, biased_exponent));
    *end = '\0';
    return (int32_t)(end - text);
}

SimNumberText sim_number_text(double number) {
    SimNumberText result;
    sim_number_print(result.text, number);
    return result;
}
