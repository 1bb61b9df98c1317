/* Evaluates + - * / ^, elementary functions and result columns by recursive descent. It shares no code with the
 * compiler, so a fault there cannot cancel out. */
#include "tests/runner/formula.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

static double step(double x) {
    return isnan(x) ? x : x >= 0;
}

static double smaller(double x, double y) {
    return isnan(x) || x < y ? x : y;
}

static double larger(double x, double y) {
    return isnan(x) || x > y ? x : y;
}

static double modulo(double x, double y) {
    return x - floor(x / y) * y;
}

static const struct {
    const char *opening;
    double (*of_one)(double);
    double (*of_two)(double, double);
} functions[] = {
    {"sin(", sin, NULL},    {"cos(", cos, NULL},    {"tan(", tan, NULL},     {"asin(", asin, NULL},
    {"acos(", acos, NULL},  {"atan(", atan, NULL},  {"sinh(", sinh, NULL},   {"cosh(", cosh, NULL},
    {"tanh(", tanh, NULL},  {"exp(", exp, NULL},    {"log(", log, NULL},     {"log10(", log10, NULL},
    {"sqrt(", sqrt, NULL},  {"abs(", fabs, NULL},   {"floor(", floor, NULL}, {"ceil(", ceil, NULL},
    {"erf(", erf, NULL},    {"step(", step, NULL},  {"atan2(", NULL, atan2}, {"min(", NULL, smaller},
    {"max(", NULL, larger}, {"mod(", NULL, modulo},
};

bool skip_word(const char **text, const char *word) {
    if (strncmp(*text, word, strlen(word)) != 0) return false;
    *text += strlen(word);
    *text += strspn(*text, " ");
    return true;
}

/* The column with the longest name that the text begins with, or -1. Names may hold any character. */
static int32_t column_at(const char *text, const Results *results) {
    int32_t found = -1;
    size_t longest = 0;
    FOR_EACH (i, results->names.count) {
        size_t length = strlen(results->names.items[i]);
        if (length <= longest || strncmp(text, results->names.items[i], length) != 0) continue;
        if (isalnum((unsigned char)text[length]) || (text[length] && strchr("_.[(", text[length]))) continue;
        found = i;
        longest = length;
    }
    return found;
}

static double closed(const char **text, const Results *results, int32_t row, const char *closing) {
    double value = formula_evaluate(text, results, row);
    return skip_word(text, closing) ? value : NAN;
}

static double primary(const char **text, const Results *results, int32_t row) {
    int32_t column = column_at(*text, results);
    if (column >= 0) {
        skip_word(text, results->names.items[column]);
        return results->cells.items[row * results->names.count + column];
    }
    FOR_EACH (i, COUNT_OF(functions)) {
        if (!skip_word(text, functions[i].opening)) continue;
        if (functions[i].of_one) return functions[i].of_one(closed(text, results, row, ")"));
        double first = closed(text, results, row, ",");
        return functions[i].of_two(first, closed(text, results, row, ")"));
    }
    if (skip_word(text, "(")) return closed(text, results, row, ")");
    if (skip_word(text, "pi")) return M_PI;
    if (skip_word(text, "true")) return 1;
    if (skip_word(text, "false")) return 0;
    if (!isdigit((unsigned char)**text)) return NAN;
    char *end = NULL;
    double number = strtod(*text, &end);
    *text = end + strspn(end, " ");
    return number;
}

static double factor(const char **text, const Results *results, int32_t row) {
    if (skip_word(text, "-")) return -factor(text, results, row);
    double base = primary(text, results, row);
    return skip_word(text, "^") ? pow(base, factor(text, results, row)) : base;
}

static double term(const char **text, const Results *results, int32_t row) {
    double value = factor(text, results, row);
    for (;;) {
        if (skip_word(text, "*"))
            value *= factor(text, results, row);
        else if (skip_word(text, "/"))
            value /= factor(text, results, row);
        else
            return value;
    }
}

double formula_evaluate(const char **text, const Results *results, int32_t row) {
    double value = term(text, results, row);
    while (**text == '-' || skip_word(text, "+")) value += term(text, results, row);
    return value;
}
