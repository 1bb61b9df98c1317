/* The built-in units, the slips that people make in them, and named bases. */
#include "runtime/units/symbols.h"

#include <ctype.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

#define COUNT(array) (sizeof(array) / sizeof((array)[0]))

typedef struct {
    const char *symbol;
    const char *names; /* spelled out, each followed by a space */
    bool takes_prefix;
    double scale;
    int8_t exponents[SIM_BASE_COUNT]; /* kg m s A K mol cd */
    int8_t angle;
    double offset;
} Symbol;

#define YEAR (365.25 * 86400)

/* The exact values of the SI brochure and NIST SP 811, appendix B. */
// clang-format off
static const Symbol SYMBOLS[] = {
    {"m", "metre meter ", true, 1, {0, 1}, 0, 0},
    {"g", "gram ", true, 1e-3, {1}, 0, 0},
    {"s", "second sec ", true, 1, {0, 0, 1}, 0, 0},
    {"A", "ampere amp ", true, 1, {0, 0, 0, 1}, 0, 0},
    {"K", "kelvin ", true, 1, {0, 0, 0, 0, 1}, 0, 0},
    {"mol", "mole ", true, 1, {0, 0, 0, 0, 0, 1}, 0, 0},
    {"cd", "candela ", true, 1, {0, 0, 0, 0, 0, 0, 1}, 0, 0},
    {"rad", "radian ", true, 1, {0}, 1, 0},
    {"sr", "steradian ", true, 1, {0}, 2, 0},
    {"Hz", "hertz ", true, 1, {0, 0, -1}, 0, 0},
    {"N", "newton ", true, 1, {1, 1, -2}, 0, 0},
    {"Pa", "pascal ", true, 1, {1, -1, -2}, 0, 0},
    {"J", "joule ", true, 1, {1, 2, -2}, 0, 0},
    {"W", "watt ", true, 1, {1, 2, -3}, 0, 0},
    {"C", "coulomb ", true, 1, {0, 0, 1, 1}, 0, 0},
    {"V", "volt ", true, 1, {1, 2, -3, -1}, 0, 0},
    {"F", "farad ", true, 1, {-1, -2, 4, 2}, 0, 0},
    {"Ohm", "ohm ", true, 1, {1, 2, -3, -2}, 0, 0},
    {"S", "siemens ", true, 1, {-1, -2, 3, 2}, 0, 0},
    {"Wb", "weber ", true, 1, {1, 2, -2, -1}, 0, 0},
    {"T", "tesla ", true, 1, {1, 0, -2, -1}, 0, 0},
    {"H", "henry ", true, 1, {1, 2, -2, -2}, 0, 0},
    {"lm", "lumen ", true, 1, {0, 0, 0, 0, 0, 0, 1}, 2, 0},
    {"lx", "lux ", true, 1, {0, -2, 0, 0, 0, 0, 1}, 2, 0},
    {"Bq", "becquerel ", true, 1, {0, 0, -1}, 0, 0},
    {"Gy", "gray ", true, 1, {0, 2, -2}, 0, 0},
    {"Sv", "sievert ", true, 1, {0, 2, -2}, 0, 0},
    {"kat", "katal ", true, 1, {0, 0, -1, 0, 0, 1}, 0, 0},
    {"l", "litre liter ", true, 1e-3, {0, 3}, 0, 0},
    {"L", "", true, 1e-3, {0, 3}, 0, 0},
    {"bar", "bar ", true, 1e5, {1, -1, -2}, 0, 0},
    {"eV", "electronvolt ", true, 1.602176634e-19, {1, 2, -2}, 0, 0},
    {"var", "", true, 1, {1, 2, -3}, 0, 0},
    {"min", "minute min ", false, 60, {0, 0, 1}, 0, 0},
    {"h", "hour hr ", false, 3600, {0, 0, 1}, 0, 0},
    {"d", "day ", false, 86400, {0, 0, 1}, 0, 0},
    {"week", "week ", false, 7 * 86400, {0, 0, 1}, 0, 0},
    {"month", "month ", false, YEAR / 12, {0, 0, 1}, 0, 0},
    {"quarter", "quarter ", false, YEAR / 4, {0, 0, 1}, 0, 0},
    {"yr", "year yr ", false, YEAR, {0, 0, 1}, 0, 0},
    {"deg", "degree ", false, M_PI / 180, {0}, 1, 0},
    {"rev", "revolution ", false, 2 * M_PI, {0}, 1, 0},
    {"rpm", "", false, 2 * M_PI / 60, {0, 0, -1}, 1, 0},
    {"debye", "", false, 1e-21 / 299792458, {0, 1, 1, 1}, 0, 0},
    {"degC", "celsius ", false, 1, {0, 0, 0, 0, 1}, 0, 273.15},
    {"degF", "fahrenheit ", false, 5.0 / 9, {0, 0, 0, 0, 1}, 0, 459.67 * 5 / 9},
    {"degRk", "rankine ", false, 5.0 / 9, {0, 0, 0, 0, 1}, 0, 0},
    {"dB", "", false, 1, {0}, 0, 0},
    {"phon", "", false, 1, {0}, 0, 0},
    {"sone", "", false, 1, {0}, 0, 0},
    {"pu", "", false, 1, {0}, 0, 0},
    {"%", "percent ", false, 1e-2, {0}, 0, 0},
    {"ppm", "", false, 1e-6, {0}, 0, 0},
    {"t", "tonne ", false, 1e3, {1}, 0, 0},
    {"in", "inch inches ", false, 0.0254, {0, 1}, 0, 0},
    {"ft", "foot feet ", false, 0.3048, {0, 1}, 0, 0},
    {"mi", "mile ", false, 1609.344, {0, 1}, 0, 0},
    {"lb", "lb ", false, 0.45359237, {1}, 0, 0},
    {"lbf", "", false, 0.45359237 * 9.80665, {1, 1, -2}, 0, 0},
    {"psi", "", false, 0.45359237 * 9.80665 / (0.0254 * 0.0254), {1, -1, -2}, 0, 0},
    {"atm", "", false, 101325, {1, -1, -2}, 0, 0},
    {"mmHg", "", false, 133.322387415, {1, -1, -2}, 0, 0},
    {"cal", "calorie ", false, 4.184, {1, 2, -2}, 0, 0},
    {"kcal", "kilocalorie ", false, 4184, {1, 2, -2}, 0, 0},
    {"hp", "horsepower ", false, 550 * 0.3048 * 0.45359237 * 9.80665, {1, 2, -3}, 0, 0},
};

typedef struct {
    const char *symbol, *name;
    double scale;
} Prefix;

/* The everyday prefixes come first: only those are tried for a slip, lest ordinary words be taken for one. */
enum { EVERYDAY_PREFIX_COUNT = 8 };
static const Prefix PREFIXES[] = {
    {"", "", 1},           {"k", "kilo", 1e3},   {"m", "milli", 1e-3},  {"M", "mega", 1e6},    {"u", "micro", 1e-6},
    {"c", "centi", 1e-2},  {"G", "giga", 1e9},   {"n", "nano", 1e-9},   {"p", "pico", 1e-12},  {"da", "deca", 1e1},
    {"d", "deci", 1e-1},   {"h", "hecto", 1e2},  {"T", "tera", 1e12},   {"P", "peta", 1e15},   {"E", "exa", 1e18},
    {"Z", "zetta", 1e21},  {"Y", "yotta", 1e24}, {"f", "femto", 1e-15}, {"a", "atto", 1e-18},  {"z", "zepto", 1e-21},
    {"y", "yocto", 1e-24},
};
// clang-format on

static bool take_symbol(const Symbol *symbol, const Prefix *prefix, SimUnit *unit) {
    *unit = (SimUnit){.scale = symbol->scale * prefix->scale, .offset = symbol->offset, .angle = symbol->angle};
    for (int32_t i = 0; i < SIM_BASE_COUNT; i++) unit->exponents[i] = symbol->exponents[i];
    return true;
}

/* In any case, and perhaps in the plural. */
static bool is_among_names(const char *word, const char *names) {
    for (size_t size; *names; names += size + 1) {
        size = strcspn(names, " ");
        if (strncasecmp(word, names, size) == 0 && (!word[size] || strcasecmp(word + size, "s") == 0)) return true;
    }
    return false;
}

static bool find_among_prefixes(const char *word, size_t prefix_count, bool is_spelled_out, SimUnit *unit) {
    for (const Prefix *prefix = PREFIXES; prefix < PREFIXES + prefix_count; prefix++) {
        const char *start = is_spelled_out ? prefix->name : prefix->symbol;
        size_t size = strlen(start);
        if ((is_spelled_out ? strncasecmp : strncmp)(word, start, size) != 0) continue;
        for (const Symbol *symbol = SYMBOLS; symbol < SYMBOLS + COUNT(SYMBOLS); symbol++) {
            if (size > 0 && !symbol->takes_prefix) break;
            if (is_spelled_out ? is_among_names(word + size, symbol->names)
                               : word[size] == symbol->symbol[0] && strcmp(word + size, symbol->symbol) == 0)
                return take_symbol(symbol, prefix, unit);
        }
    }
    return false;
}

bool sim_symbol_find(const char *word, SimUnit *unit) {
    return find_among_prefixes(word, COUNT(PREFIXES), false, unit) ||
           find_among_prefixes(word, COUNT(PREFIXES), true, unit);
}

void sim_unit_text_append(SimUnitText *text, const char *format, ...) {
    size_t size = strlen(text->text);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text->text + size, sizeof text->text - size, format, arguments);
    va_end(arguments);
}

/* Where milli and mega both fit, the case that was typed decides. */
static bool mend_case(const char *word, SimUnitText *mended) {
    for (const Prefix *prefix = PREFIXES; prefix < PREFIXES + EVERYDAY_PREFIX_COUNT; prefix++) {
        size_t size = strlen(prefix->symbol);
        if ((tolower(*prefix->symbol) == 'm' ? strncmp : strncasecmp)(word, prefix->symbol, size) != 0) continue;
        for (const Symbol *symbol = SYMBOLS; symbol < SYMBOLS + COUNT(SYMBOLS); symbol++) {
            if ((size > 0 && !symbol->takes_prefix) || strcasecmp(word + size, symbol->symbol) != 0) continue;
            sim_unit_text_append(mended, "%s%s", prefix->symbol, symbol->symbol);
            return true;
        }
    }
    return false;
}

bool sim_symbol_hides_prefix(const char *word) {
    bool has_lower = false, has_upper = false;
    for (const char *at = word; *at; at++) *(islower((unsigned char)*at) ? &has_lower : &has_upper) = true;
    if (tolower((unsigned char)*word) != 'm' || (has_lower && has_upper)) return false;
    for (const Symbol *symbol = SYMBOLS; symbol < SYMBOLS + COUNT(SYMBOLS); symbol++)
        if (symbol->takes_prefix && strcasecmp(word + 1, symbol->symbol) == 0) return true;
    return false;
}

/* An ordinary word such as `mug` or `Hat` may happen to split into symbols; a slip has no vowel but those of Pa, A. */
static bool looks_like_a_word(const char *word) {
    return strpbrk(word, "aeiou") && !strstr(word, "Pa") && !strstr(word, "mol") && !strstr(word, "Ohm") &&
           !strstr(word, "var");
}

static bool mend_run_together(const char *word, SimUnitText *mended) {
    if (looks_like_a_word(word)) return false;
    SimUnit unit;
    for (int size = (int)strlen(word) - 1; size > 0; size--) {
        char first[SIM_BASE_NAME_SIZE];
        snprintf(first, sizeof first, "%.*s", size, word);
        if (!find_among_prefixes(first, EVERYDAY_PREFIX_COUNT, false, &unit) ||
            !find_among_prefixes(word + size, EVERYDAY_PREFIX_COUNT, false, &unit))
            continue;
        sim_unit_text_append(mended, "%s.%s", first, word + size);
        return true;
    }
    return false;
}

bool sim_symbol_mend(const char *word, SimUnitText *mended) {
    mended->text[0] = '\0';
    /* Chemists write M for mol/l. */
    size_t size = strlen(word);
    if (word[size - 1] == 'M' && (size == 1 || (size == 2 && strchr("munp", word[0])))) {
        sim_unit_text_append(mended, "%.*smol/l", (int)size - 1, word);
        return true;
    }
    /* Nm is N.m rather than nm, but KW is kW rather than K.W. */
    if (word[0] != 'K' && mend_run_together(word, mended)) return true;
    return mend_case(word, mended) || mend_run_together(word, mended);
}

/* One stem for box and boxes, case and cases, city and cities, person and people. */
static void strip_plural(char *word) {
    if (strcmp(word, "people") == 0) memcpy(word, "person", sizeof "person");
    size_t size = strlen(word);
    if (size > 2 && word[size - 1] == 's' && word[size - 2] != 's') size--;
    if (size > 3 && word[size - 1] == 'e') size--;
    if (size > 2 && word[size - 1] == 's' && word[size - 2] != 's') size--;
    if (size > 2 && word[size - 1] == 'i') word[size - 1] = 'y';
    memset(word + size, 0, SIM_BASE_NAME_SIZE - size);
}

SimUnit sim_symbol_invent(const char *word) {
    SimUnit unit = {.scale = 1, .named_count = 1, .named[0].exponent = 1};
    SimNamedBase *base = &unit.named[0];
    for (size_t i = 0; word[i] && i + 1 < SIM_BASE_NAME_SIZE; i++) {
        base->name[i] = word[i];
        base->stem[i] = (char)tolower((unsigned char)word[i]);
    }
    strip_plural(base->stem);
    return unit;
}
