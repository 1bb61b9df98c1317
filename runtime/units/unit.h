/* Units: their algebra, their spelling, and the conversion of values. */
#ifndef SIMCC_UNITS_UNIT_H
#define SIMCC_UNITS_UNIT_H

#include <stdbool.h>
#include <stdint.h>

enum { SIM_KILOGRAM, SIM_METRE, SIM_SECOND, SIM_AMPERE, SIM_KELVIN, SIM_MOLE, SIM_CANDELA, SIM_BASE_COUNT };

enum {
    SIM_MAX_NAMED_BASES = 6, /* in one unit; dollar/(person.widget) has three */
    SIM_BASE_NAME_SIZE = 48,
    SIM_UNIT_TEXT_SIZE = 512
};

/* A unit of the user's own, such as person or dollar. */
typedef struct {
    char name[SIM_BASE_NAME_SIZE]; /* as spelled */
    char stem[SIM_BASE_NAME_SIZE]; /* its identity: in lower case, without a plural ending */
    double exponent;
} SimNamedBase;

/* x in this unit is x * scale + offset in the base units. */
typedef struct {
    double scale, offset;
    double exponents[SIM_BASE_COUNT];
    double angle; /* the exponent of rad, which has no bearing on agreement */
    int32_t named_count;
    SimNamedBase named[SIM_MAX_NAMED_BASES]; /* sorted by stem */
} SimUnit;

#define SIM_UNIT_ONE ((SimUnit){.scale = 1})

typedef struct {
    char text[SIM_UNIT_TEXT_SIZE];
} SimUnitText;

/* Multiplies `unit` by factor^exponent, which drops any offset. False if the result cannot be represented. */
bool sim_unit_multiply(SimUnit *unit, const SimUnit *factor, double exponent);
bool sim_unit_same_dimension(const SimUnit *left, const SimUnit *right);
/* The same dimension and scale. Offsets do not count. */
bool sim_unit_agree(const SimUnit *left, const SimUnit *right);
/* The shortest named form, such as `N.s` or `km/h`. */
SimUnitText sim_unit_name(const SimUnit *unit);

/* A unit string in the grammar of MLS 19.1. If it is none, or holds a slip such as `Kg` or `Nm`, the result is false
 * and `mended` is the likely spelling, or "". */
bool sim_unit_parse(const char *text, SimUnit *unit, SimUnitText *mended);
/* A unit as people type it: also `m/s^2`, `N m`, `kg*m/s/s`, `kWh`, `°C`, `µm`, `$ per year`. */
bool sim_unit_parse_freely(const char *text, SimUnit *unit);
/* Whether that has to guess between milli and mega, as in `mpa` or `MBAR`. */
bool sim_unit_hides_prefix(const char *text);

typedef struct {
    double multiplier, divisor, offset; /* dividing keeps 35 cm exactly 0.35 m */
} SimConversion;

static inline double sim_convert(SimConversion conversion, double value) {
    return value * conversion.multiplier / conversion.divisor + conversion.offset;
}

/* From a unit as the user typed it (NULL or "" converts nothing) to a declared one (NULL or "" if there is none).
 * A temperature difference (absoluteValue = false) takes no offset. If there is no conversion, the result is false and
 * `problem` says why, as a clause such as "kg cannot be converted to m". */
bool sim_unit_conversion(const char *from, const char *to, bool is_difference, SimConversion *conversion,
                         SimUnitText *problem);
/* Reads a finite number that may be followed by a unit, such as `30 cm`, `2h` or `1e-3`, and converts it likewise. */
bool sim_quantity_read(const char *text, const char *unit, bool is_difference, double *value, SimUnitText *problem);

#endif
