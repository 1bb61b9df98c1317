/* Curves over time, from a run or from files: as a chart, or as a page in which to choose among them. */
#ifndef SIMCC_REPORT_PICTURE_H
#define SIMCC_REPORT_PICTURE_H

#include "runtime/report/chart.h"

typedef struct {
    const double *values;
    int32_t count;
} SimSamples;

typedef struct {
    const char *name, *description, *unit;
    int32_t times, values; /* among the picture's arrays, which aliases share */
    double scale, offset;  /* from the stored values to `unit` */
    bool is_shown;         /* in a chart, and when a page opens */
    bool is_dashed;
} SimCurve;

typedef struct {
    const char *title, *subtitle, *time_unit;
    const char *equations; /* for the page, or NULL */
    SimSamples *arrays;
    SimCurve *curves;
    int32_t array_count, curve_count;
} SimPicture;

/* More curves than this cannot be told apart. */
enum { SIM_MOST_SHOWN_CURVES = 60 };

/* Curves with the same unit share a panel. */
void sim_picture_write_svg(SimPool *pool, FILE *stream, const SimPicture *picture);
void sim_picture_print(SimPool *pool, FILE *stream, const SimPicture *picture);
/* One file that works offline. */
void sim_picture_write_page(FILE *stream, const SimPicture *picture);

#endif
