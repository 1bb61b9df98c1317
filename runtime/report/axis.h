/* Axes with round ticks, and what else the SVG and the terminal drawing share. */
#ifndef SIMCC_REPORT_AXIS_H
#define SIMCC_REPORT_AXIS_H

#include "runtime/report/chart.h"

/* For a logarithmic axis the numbers are decades. */
typedef struct {
    double low, high, first_tick, tick_step;
    int32_t tick_count;
    bool is_logarithmic;
} SimAxis;

typedef struct {
    char text[32];
} SimTickText;

/* Axes that hold all of the panel's points, with at most about this many ticks. */
void sim_axes_fit(const SimPanel *panel, int32_t x_ticks, int32_t y_ticks, SimAxis *x, SimAxis *y);
/* From 0 at the low end to 1 at the high end. */
double sim_axis_position(const SimAxis *axis, double value);
double sim_axis_tick(const SimAxis *axis, int32_t index);
SimTickText sim_axis_tick_text(const SimAxis *axis, int32_t index);
/* The opening of an SVG file that shows this rectangle on white. */
void sim_svg_begin(FILE *stream, double x, double y, double width, double height);
/* The number of characters in UTF-8 text. */
int32_t sim_text_width(const char *text);

#endif
