/* Interned units. Rounding may now and then give one unit two numbers, so verdicts test a ratio with unit_is_one. */
#include "compiler/units/algebra.h"

#include <math.h>
#include <string.h>

static double rounded(double number) {
    return round(number * 1e11) + 0.0;
}

UnitId unit_intern(UnitTable *table, const SimUnit *unit) {
    struct {
        double scale, exponents[SIM_BASE_COUNT];
        struct {
            double exponent;
            char stem[SIM_BASE_NAME_SIZE];
        } named[SIM_MAX_NAMED_BASES];
    } key = {.scale = rounded(log(unit->scale))};
    FOR_EACH (i, SIM_BASE_COUNT) key.exponents[i] = rounded(unit->exponents[i]);
    FOR_EACH (i, unit->named_count) {
        key.named[i].exponent = rounded(unit->named[i].exponent);
        memcpy(key.named[i].stem, unit->named[i].stem, SIM_BASE_NAME_SIZE);
    }
    UnitId id =
        key_intern(table->arena, &table->keys, &key, (size_t)((char *)&key.named[unit->named_count] - (char *)&key));
    if (id == table->units.count) {
        PUSH(table->arena, table->units, (KnownUnit){.unit = *unit});
        LAST(table->units).unit.offset = 0;
    }
    return id;
}

void unit_table_start(UnitTable *table, Arena *arena) {
    *table = (UnitTable){.arena = arena};
    unit_intern(table, &SIM_UNIT_ONE);
}

UnitId unit_product(UnitTable *table, UnitId left, UnitId right, double exponent) {
    if (left == UNIT_NONE || right == UNIT_NONE) return UNIT_NONE;
    if (right == UNIT_ONE || exponent == 0) return left;
    if (left == UNIT_ONE && exponent == 1) return right;
    if (left == right && exponent == -1) return UNIT_ONE;
    struct {
        UnitId left, right;
        double exponent;
    } key = {left, right, exponent};
    int32_t number = key_intern(table->arena, &table->product_keys, &key, sizeof key);
    if (number == table->products.count) {
        SimUnit product = table->units.items[left].unit;
        bool is_representable = sim_unit_multiply(&product, &table->units.items[right].unit, exponent);
        UnitId id = is_representable ? unit_intern(table, &product) : UNIT_NONE;
        PUSH(table->arena, table->products, id);
    }
    return table->products.items[number];
}

bool unit_is_one(const UnitTable *table, UnitId unit) {
    return unit == UNIT_ONE || sim_unit_agree(&table->units.items[unit].unit, &table->units.items[UNIT_ONE].unit);
}

bool unit_has_dimension(const UnitTable *table, UnitId unit) {
    return !sim_unit_same_dimension(&table->units.items[unit].unit, &table->units.items[UNIT_ONE].unit);
}

bool unit_is_time(const UnitTable *table, UnitId unit) {
    static const SimUnit second = {.scale = 1, .exponents[SIM_SECOND] = 1};
    return sim_unit_same_dimension(&table->units.items[unit].unit, &second);
}

const char *unit_spelling(UnitTable *table, UnitId unit) {
    KnownUnit *known = &table->units.items[unit];
    if (!known->name) known->name = arena_printf(table->arena, "%s", sim_unit_name(&known->unit).text);
    return known->name;
}
