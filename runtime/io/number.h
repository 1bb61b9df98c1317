/* Numbers as text. */
#ifndef SIMCC_IO_NUMBER_H
#define SIMCC_IO_NUMBER_H

#include <stdint.h>

/* The room that printing needs; the text itself is at most 25 bytes. */
enum { SIM_NUMBER_SIZE = 48 };

/* Writes the shortest text that reads back as exactly `number`, and a zero byte; returns the length. The forms are
 * `2`, `-0.25`, `1e-7`, `1.5e+21`, `inf`, `-inf` and `nan`, so a whole number has no point. */
int32_t sim_number_print(char *text, double number);

typedef struct {
    char text[SIM_NUMBER_SIZE];
} SimNumberText;

/* The same, for use as an argument: printf("%s", sim_number_text(x).text). */
SimNumberText sim_number_text(double number);

#endif
