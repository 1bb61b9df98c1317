/* Ticks at 1, 2 or 5 times a power of ten (Heckbert, Graphics Gems, 1990). */
#include "runtime/report/axis.h"

#include <math.h>

/* Beyond these, the arithmetic of an axis would overflow. */
#define LARGEST_VALUE 1e300
#define LEAST_SPAN 1e-290

static void include(SimAxis *axis, double value) {
    if (axis->is_logarithmic) value = log10(value);
    if (!isfinite(value)) return;
    axis->low = fmin(axis->low, fmax(value, -LARGEST_VALUE));
    axis->high = fmax(axis->high, fmin(value, LARGEST_VALUE));
}

static void place_ticks(SimAxis *axis, int32_t most, double margin) {
    if (axis->low > axis->high) axis->low = axis->high = 0;
    double size = fmax(fabs(axis->low), fabs(axis->high)), span = axis->high - axis->low;
    /* Rounding noise is not worth magnifying. */
    double padding = span > 1e-11 * size && span > LEAST_SPAN ? margin * span : size > LEAST_SPAN ? 0.1 * size : 1;
    axis->low -= padding;
    axis->high += padding;
    double rough = (axis->high - axis->low) / most, power = pow(10, floor(log10(rough)));
    axis->tick_step = power * (rough <= power ? 1 : rough <= 2 * power ? 2 : rough <= 5 * power ? 5 : 10);
    if (axis->is_logarithmic) axis->tick_step = fmax(axis->tick_step, 1);
    axis->first_tick = ceil(axis->low / axis->tick_step - 1e-6);
    axis->tick_count = (int32_t)(floor(axis->high / axis->tick_step + 1e-6) - axis->first_tick) + 1;
}

void sim_axes_fit(const SimPanel *panel, int32_t x_ticks, int32_t y_ticks, SimAxis *x, SimAxis *y) {
    *x = *y = (SimAxis){.low = INFINITY, .high = -INFINITY};
    x->is_logarithmic = panel->is_x_logarithmic;
    for (const SimSeries *series = panel->series; series < panel->series + panel->series_count; series++)
        for (int32_t i = 0; i < series->count; i++) {
            include(x, series->x[i]);
            include(y, series->y[i]);
            if (series->y_high) include(y, series->y_high[i]);
        }
    if (panel->shows_origin) {
        include(x, 0);
        include(y, 0);
    }
    place_ticks(x, x_ticks, panel->shows_origin ? 0.1 : 0);
    place_ticks(y, y_ticks, panel->shows_origin ? 0.15 : 0.04);
}

double sim_axis_position(const SimAxis *axis, double value) {
    return ((axis->is_logarithmic ? log10(value) : value) - axis->low) / (axis->high - axis->low);
}

double sim_axis_tick(const SimAxis *axis, int32_t index) {
    double tick = (axis->first_tick + index) * axis->tick_step + 0.0;
    return axis->is_logarithmic ? pow(10, tick) : tick;
}

SimTickText sim_axis_tick_text(const SimAxis *axis, int32_t index) {
    double digits = ceil(log10(fmax(fabs(axis->low), fabs(axis->high)) / axis->tick_step)) + 1;
    SimTickText tick;
    snprintf(tick.text, sizeof tick.text, "%.*g", (int)fmin(fmax(digits, 6), 15), sim_axis_tick(axis, index));
    return tick;
}

int32_t sim_text_width(const char *text) {
    int32_t width = 0;
    for (; *text; text++) width += (*text & 0xC0) != 0x80;
    return width;
}
