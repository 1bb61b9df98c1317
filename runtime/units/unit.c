/* The algebra of units, and conversion between them. */
#include "runtime/units/unit.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Exponents are rationals held as doubles; this absorbs the rounding of thirds, and that of products of scales. */
static const double TOLERANCE = 1e-9;

static double snap(double exponent) {
    return fabs(exponent - round(exponent)) < TOLERANCE ? round(exponent) + 0.0 : exponent;
}

static bool multiply_named(SimUnit *unit, const SimNamedBase *base, double exponent) {
    int32_t at = 0;
    while (at < unit->named_count && strcmp(unit->named[at].stem, base->stem) < 0) at++;
    SimNamedBase *place = unit->named + at;
    if (at == unit->named_count || strcmp(place->stem, base->stem) != 0) {
        if (unit->named_count == SIM_MAX_NAMED_BASES) return false;
        memmove(place + 1, place, (size_t)(unit->named_count++ - at) * sizeof *place);
        *place = *base;
        place->exponent = 0;
    }
    place->exponent = snap(place->exponent + base->exponent * exponent);
    bool is_finite = isfinite(place->exponent);
    if (place->exponent == 0) memmove(place, place + 1, (size_t)(--unit->named_count - at) * sizeof *place);
    return is_finite;
}

bool sim_unit_multiply(SimUnit *unit, const SimUnit *factor, double exponent) {
    unit->scale =
        exponent < 0 ? unit->scale / pow(factor->scale, -exponent) : unit->scale * pow(factor->scale, exponent);
    unit->offset = 0;
    unit->angle = snap(unit->angle + factor->angle * exponent);
    bool is_representable = isnormal(unit->scale);
    for (int32_t i = 0; i < SIM_BASE_COUNT; i++) {
        unit->exponents[i] = snap(unit->exponents[i] + factor->exponents[i] * exponent);
        is_representable &= isfinite(unit->exponents[i]) != 0;
    }
    for (int32_t i = 0; i < factor->named_count; i++)
        is_representable &= multiply_named(unit, &factor->named[i], exponent);
    return is_representable;
}

bool sim_unit_same_dimension(const SimUnit *left, const SimUnit *right) {
    if (left->named_count != right->named_count) return false;
    for (int32_t i = 0; i < SIM_BASE_COUNT; i++)
        if (fabs(left->exponents[i] - right->exponents[i]) > TOLERANCE) return false;
    for (int32_t i = 0; i < left->named_count; i++)
        if (strcmp(left->named[i].stem, right->named[i].stem) != 0 ||
            fabs(left->named[i].exponent - right->named[i].exponent) > TOLERANCE)
            return false;
    return true;
}

bool sim_unit_agree(const SimUnit *left, const SimUnit *right) {
    return sim_unit_same_dimension(left, right) && fabs(left->scale / right->scale - 1) <= TOLERANCE;
}

/* Between rev/min and Hz, or Hz and rad/s, the algebra gives a factor that is 2*pi off what people mean. */
static bool confuses_turns(const char *from, const SimUnit *source, const char *to, const SimUnit *target) {
    const SimUnit frequency = {.scale = 1, .exponents[SIM_SECOND] = -1};
    if (source->angle == target->angle || !sim_unit_same_dimension(source, &frequency)) return false;
    return strstr(from, "Hz") || strstr(to, "Hz") || !sim_unit_agree(source, target);
}

static bool is_nearly_whole(double number) {
    return fabs(number - round(number)) <= 1e-14 * number;
}

#define REFUSE(problem, ...) (snprintf((problem)->text, sizeof(problem)->text, __VA_ARGS__), false)

bool sim_unit_conversion(const char *from, const char *to, bool is_difference, SimConversion *conversion,
                         SimUnitText *problem) {
    *conversion = (SimConversion){1, 1, 0};
    if (!from || !*from || (to && strcmp(from, to) == 0)) return true;
    SimUnit source, target;
    if (!sim_unit_parse_freely(from, &source)) return REFUSE(problem, "'%.200s' is not a unit", from);
    if (!to || !*to) return REFUSE(problem, "no unit is declared to convert %.200s to", from);
    if (!sim_unit_parse_freely(to, &target)) return REFUSE(problem, "the declared unit '%.200s' is not understood", to);
    if (!sim_unit_same_dimension(&source, &target))
        return REFUSE(problem, "%.200s cannot be converted to %.200s", from, to);
    const char *unclear = sim_unit_hides_prefix(from) ? from : sim_unit_hides_prefix(to) ? to : NULL;
    if (unclear)
        return REFUSE(problem, "'%.200s' could mean milli or mega; letter case counts, as in mPa and MPa", unclear);
    if (!strstr(from, "dB") != !strstr(to, "dB"))
        return REFUSE(problem, "%.100s to %.100s is not a matter of scale; give the value in %.100s", from, to, to);
    if (confuses_turns(from, &source, to, &target))
        return REFUSE(problem, "%.100s to %.100s is ambiguous by a factor of 2*pi; give the value in %.100s", from, to,
                      to);
    double factor = source.scale / target.scale;
    if (is_nearly_whole(1 / factor))
        conversion->divisor = round(1 / factor);
    else
        conversion->multiplier = is_nearly_whole(factor) ? round(factor) : factor;
    if (!is_difference) conversion->offset = (source.offset - target.offset) / target.scale;
    return true;
}

bool sim_quantity_read(const char *text, const char *unit, bool is_difference, double *value, SimUnitText *problem) {
    char *rest;
    double number = strtod(text, &rest);
    size_t decimal_size = strspn(text, " \t+-.0123456789eE");
    if (rest == text || (size_t)(rest - text) > decimal_size) return REFUSE(problem, "'%.200s' is not a number", text);
    SimConversion conversion;
    if (!sim_unit_conversion(rest + strspn(rest, " \t"), unit, is_difference, &conversion, problem)) return false;
    *value = sim_convert(conversion, number);
    return isfinite(*value) || REFUSE(problem, "'%.200s' is too large", text);
}
