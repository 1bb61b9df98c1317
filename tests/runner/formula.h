/* The formulas in which a case states its expected values. */
#ifndef SIMCC_TESTS_FORMULA_H
#define SIMCC_TESTS_FORMULA_H

#include "tests/support/results.h"

/* Reads a formula at `*text`, and moves past it and the blanks after it. Names are those of the columns, taken at
 * `row`. What cannot be understood gives NAN, which fails every comparison, and `*text` stays at that place. */
double formula_evaluate(const char **text, const Results *results, int32_t row);
/* Moves past `word`, and the blanks after it, if it comes next. */
bool skip_word(const char **text, const char *word);

#endif
