/* Reading unit strings, by recursive descent. One reader serves the grammar of MLS 19.1 and free notation: it notes
 * each liberty that the text takes, and writes out what it has read in the strict form. */
#include "runtime/units/symbols.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_NESTING = 32 }; /* of parentheses */

typedef struct {
    const char *at;
    int32_t depth;
    bool took_liberty;
    bool guessed_prefix; /* milli or mega */
} Reader;

/* A unit with its strict spelling. */
typedef struct {
    SimUnit unit;
    SimUnitText spelling;
} Reading;

static bool read_expression(Reader *reader, Reading *result);

static bool accept(Reader *reader, const char *text) {
    size_t size = strlen(text);
    if (strncmp(reader->at, text, size) != 0) return false;
    reader->at += size;
    return true;
}

static bool accept_liberty(Reader *reader, const char *text) {
    bool is_there = accept(reader, text);
    reader->took_liberty |= is_there;
    return is_there;
}

static void skip_spaces(Reader *reader) {
    while (accept_liberty(reader, " ") || accept_liberty(reader, "\t") || accept_liberty(reader, "\u00a0")) continue;
}

static bool is_letter(const char *at) {
    static const char *const signs[] = {"·", "⋅", "×", "²", "³", "¹", "⁴", "⁻", "\u00a0"};
    if (!(*at & 0x80)) return isalpha(*at) || *at == '_' || *at == '%' || *at == '$';
    for (size_t i = 0; i < sizeof signs / sizeof *signs; i++)
        if (strncmp(at, signs[i], strlen(signs[i])) == 0) return false;
    return true;
}

/* Copies a word, with the ASCII names of the signs that typesetting uses. */
static bool read_word(Reader *reader, SimUnitText *word) {
    static const char *const signs[][2] = {{"°K", "K"},       {"°", "deg"},      {"\u00b5", "u"},   {"\u03bc", "u"},
                                           {"\u03a9", "Ohm"}, {"\u2126", "Ohm"}, {"\u2103", "degC"}};
    enum { SIGN_COUNT = sizeof signs / sizeof *signs };
    word->text[0] = '\0';
    /* The digit in CO2e or H2O is no exponent. */
    while (is_letter(reader->at) || (isdigit((unsigned char)*reader->at) && is_letter(reader->at + 1))) {
        int32_t sign = 0;
        while (sign < SIGN_COUNT && !accept_liberty(reader, signs[sign][0])) sign++;
        if (sign < SIGN_COUNT)
            sim_unit_text_append(word, "%s", signs[sign][1]);
        else
            sim_unit_text_append(word, "%c", *reader->at++);
    }
    return word->text[0] && strlen(word->text) < SIM_BASE_NAME_SIZE;
}

static bool read_operand(Reader *reader, Reading *result) {
    SimUnitText word;
    if (!is_letter(reader->at) || !read_word(reader, &word)) return false;
    result->spelling = word;
    if (sim_symbol_find(word.text, &result->unit)) return true;
    if (sim_symbol_mend(result->spelling.text, &word)) {
        reader->took_liberty = true;
        reader->guessed_prefix |= sim_symbol_hides_prefix(result->spelling.text);
        return read_expression(&(Reader){.at = word.text, .depth = reader->depth + 1}, result);
    }
    result->unit = sim_symbol_invent(result->spelling.text);
    return true;
}

static bool read_integer(Reader *reader, double *integer) {
    const char *digits = reader->at + (*reader->at == '+' || *reader->at == '-');
    if (!isdigit((unsigned char)*digits)) return false;
    char *end;
    *integer = (double)strtol(reader->at, &end, 10);
    reader->at = end;
    return true;
}

static void read_superscript(Reader *reader, double *exponent) {
    static const char *const digits[] = {"¹", "²", "³", "⁴"};
    double sign = accept_liberty(reader, "⁻") ? -1 : 1;
    for (int32_t i = 0; i < 4; i++)
        if (accept_liberty(reader, digits[i])) *exponent = sign * (i + 1);
}

/* 2, -1, (1/2) or -(1/2); after ^ also 0.5. Both parts stay 1 where there is no exponent. */
static bool read_exponent(Reader *reader, double *numerator, double *denominator) {
    *numerator = *denominator = 1;
    bool has_caret = accept_liberty(reader, "^") || accept_liberty(reader, "**");
    if (read_integer(reader, numerator)) {
        if (!has_caret || reader->at[0] != '.' || !isdigit((unsigned char)reader->at[1])) return true;
        double sign = *numerator < 0 || strncmp(reader->at - 2, "-0", 2) == 0 ? -1 : 1;
        for (reader->at++; isdigit((unsigned char)*reader->at); reader->at++) {
            *numerator = *numerator * 10 + sign * (*reader->at - '0');
            *denominator *= 10;
        }
        return true;
    }
    double sign = accept(reader, "-(") ? -1 : accept(reader, "(") ? 1 : 0;
    if (sign == 0) {
        read_superscript(reader, numerator);
        return !has_caret;
    }
    if (!read_integer(reader, numerator) || (accept(reader, "/") && !read_integer(reader, denominator))) return false;
    *numerator *= sign;
    return accept(reader, ")") && *denominator != 0;
}

static bool read_factor(Reader *reader, Reading *result) {
    skip_spaces(reader);
    if (reader->at[0] == '1' && !isalnum((unsigned char)reader->at[1])) {
        reader->at++;
        *result = (Reading){SIM_UNIT_ONE, {"1"}};
        return true;
    }
    bool is_group = accept(reader, "(");
    if (is_group ? !read_expression(reader, result) || !accept(reader, ")") : !read_operand(reader, result))
        return false;
    double numerator, denominator;
    if (!read_exponent(reader, &numerator, &denominator)) return false;
    if (numerator == denominator) return true;
    /* In kgm2 the exponent belongs to the last symbol. */
    if (denominator == 1)
        sim_unit_text_append(&result->spelling, "%g", numerator);
    else
        sim_unit_text_append(&result->spelling, "(%g/%g)", numerator, denominator);
    if (!is_group && strpbrk(result->spelling.text, ".")) {
        SimUnitText joined = result->spelling;
        return read_expression(&(Reader){.at = joined.text, .depth = reader->depth + 1}, result);
    }
    SimUnit base = result->unit;
    result->unit = SIM_UNIT_ONE;
    if (!sim_unit_multiply(&result->unit, &base, numerator / denominator)) return false;
    if (is_group) result->spelling = sim_unit_name(&result->unit);
    reader->took_liberty |= is_group;
    return true;
}

/* 1 for a multiplication, -1 for a division, 0 at the end. */
static int32_t read_operator(Reader *reader) {
    const char *before = reader->at;
    skip_spaces(reader);
    if (!*reader->at || *reader->at == ')') return 0;
    if (accept(reader, "/") || accept_liberty(reader, "per ")) return -1;
    return accept(reader, ".") || accept_liberty(reader, "*") || accept_liberty(reader, "·") ||
           accept_liberty(reader, "⋅") || accept_liberty(reader, "×") || reader->at != before;
}

static void append_factor(SimUnitText *product, const char *factor) {
    if (strcmp(factor, "1") == 0) return;
    bool is_quotient = strchr(factor, '/') && !strchr(factor, '(');
    sim_unit_text_append(product, is_quotient ? "%s(%s)" : "%s%s", product->text[0] ? "." : "", factor);
}

static bool read_expression(Reader *reader, Reading *result) {
    if (++reader->depth > MAX_NESTING || !read_factor(reader, result)) return false;
    SimUnitText above = {""}, below = {""};
    append_factor(&above, result->spelling.text);
    bool is_compound = false, is_dividing = false;
    for (int32_t sign; (sign = read_operator(reader)) != 0; is_compound = true) {
        /* J/kg.K means J/(kg.K) to those who write it, while m/s*kg is read from left to right. */
        if (is_dividing && reader->at[-1] != '*') sign = -1;
        reader->took_liberty |= is_dividing;
        is_dividing = sign < 0;
        Reading factor;
        if (!read_factor(reader, &factor) || !sim_unit_multiply(&result->unit, &factor.unit, sign)) return false;
        append_factor(sign > 0 ? &above : &below, factor.spelling.text);
    }
    reader->depth--;
    if (!is_compound) return true;
    result->spelling.text[0] = '\0';
    sim_unit_text_append(&result->spelling, "%s", above.text[0] ? above.text : "1");
    if (below.text[0]) sim_unit_text_append(&result->spelling, strchr(below.text, '.') ? "/(%s)" : "/%s", below.text);
    return true;
}

bool sim_unit_parse(const char *text, SimUnit *unit, SimUnitText *mended) {
    Reader reader = {.at = text};
    Reading reading;
    mended->text[0] = '\0';
    if (!read_expression(&reader, &reading) || *reader.at) return false;
    if (reader.took_liberty)
        *mended = reading.spelling;
    else
        *unit = reading.unit;
    return !reader.took_liberty;
}

bool sim_unit_parse_freely(const char *text, SimUnit *unit) {
    Reader reader = {.at = text};
    Reading reading;
    if (!read_expression(&reader, &reading) || *reader.at) return false;
    *unit = reading.unit;
    return true;
}

bool sim_unit_hides_prefix(const char *text) {
    Reader reader = {.at = text};
    Reading reading;
    return read_expression(&reader, &reading) && reader.guessed_prefix;
}
