/* Writes the table of runtime/io/number.c: the leading 128 bits of each power of ten, rounded up. */
#include <inttypes.h>
#include <stdbool.h>
#include <stdio.h>

enum { LEAST_POWER = -292, GREATEST_POWER = 324 };
/* The fraction holds 10^LEAST_POWER with 128 bits to spare; the rest holds 10^GREATEST_POWER. */
enum { FRACTION_WORDS = 40, WORDS = 80 };

typedef struct {
    uint32_t words[WORDS]; /* least significant first */
    bool is_inexact;
} Fixed;

static void multiply_by_ten(Fixed *number) {
    uint64_t carry = 0;
    for (int i = 0; i < WORDS; i++) {
        carry += (uint64_t)number->words[i] * 10;
        number->words[i] = (uint32_t)carry;
        carry >>= 32;
    }
}

static void divide_by_ten(Fixed *number) {
    uint64_t rest = 0;
    for (int i = WORDS - 1; i >= 0; i--) {
        rest = rest << 32 | number->words[i];
        number->words[i] = (uint32_t)(rest / 10);
        rest %= 10;
    }
    number->is_inexact |= rest != 0;
}

static unsigned bit_at(const Fixed *number, int position) {
    return number->words[position / 32] >> position % 32 & 1;
}

static void print_power(int power) {
    Fixed number = {.words[FRACTION_WORDS] = 1};
    for (int i = 0; i < power; i++) multiply_by_ten(&number);
    for (int i = 0; i > power; i--) divide_by_ten(&number);
    int position = 32 * WORDS - 1;
    while (!bit_at(&number, position)) position--;
    uint64_t halves[2] = {0, 0};
    for (int i = 0; i < 128; i++) halves[i / 64] = halves[i / 64] << 1 | bit_at(&number, position--);
    while (position >= 0) number.is_inexact |= bit_at(&number, position--);
    if (number.is_inexact && ++halves[1] == 0) halves[0]++;
    printf("{0x%016" PRIx64 "u, 0x%016" PRIx64 "u}, /* 1e%d */\n", halves[0], halves[1], power);
}

int main(void) {
    for (int power = LEAST_POWER; power <= GREATEST_POWER; power++) print_power(power);
    return fclose(stdout) != 0;
}
