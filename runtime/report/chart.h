/* Charts: panels of curves, one above the other, as SVG, as a page, or on a terminal. */
#ifndef SIMCC_REPORT_CHART_H
#define SIMCC_REPORT_CHART_H

#include "runtime/io/options.h"

typedef enum {
    SIM_STYLE_LINE,
    SIM_STYLE_DASHED,
    SIM_STYLE_FAINT, /* one of many */
    SIM_STYLE_DOTS,
    SIM_STYLE_CROSSES,
    SIM_STYLE_CIRCLES,
    SIM_STYLE_BAND /* the area from `y` to `y_high` */
} SimSeriesStyle;

/* A point that is not finite leaves a gap. Long curves are thinned to the picture's width, keeping their peaks. */
typedef struct {
    const char *name; /* for the legend, or NULL */
    const double *x, *y, *y_high;
    int32_t count;
    SimSeriesStyle style;
    int32_t colour; /* 0, 1, 2, ... */
} SimSeries;

typedef struct {
    const char *title, *x_label, *y_label; /* each may be NULL */
    const SimSeries *series;
    int32_t series_count;
    bool is_x_logarithmic;
    bool shows_origin; /* both axes include zero, and it is drawn: for poles */
} SimPanel;

typedef struct {
    const char *title, *subtitle; /* each may be NULL */
    const SimPanel *panels;
    int32_t panel_count;
    const char *notes; /* preformatted text below the picture on a page, or NULL */
} SimChart;

void sim_chart_write_svg(FILE *stream, const SimChart *chart);
/* To a file that ends in .svg or .html. False after printing why not. */
bool sim_chart_save(const char *path, const SimChart *chart);
/* In Braille characters, as wide as the terminal. */
void sim_chart_print(FILE *stream, const SimChart *chart);

#endif
