/* From curves to the panels of a chart. */
#include "runtime/report/picture.h"

#include <string.h>

static SimSeries series_of(SimPool *pool, const SimPicture *picture, const SimCurve *curve, int32_t colour) {
    SimSamples stored = picture->arrays[curve->values];
    double *values = SIM_POOL_NEW(pool, double, stored.count);
    for (int32_t i = 0; i < stored.count; i++) values[i] = curve->scale * stored.values[i] + curve->offset;
    return (SimSeries){curve->name,  picture->arrays[curve->times].values,
                       values,       NULL,
                       stored.count, curve->is_dashed ? SIM_STYLE_DASHED : SIM_STYLE_LINE,
                       colour};
}

static SimChart chart_of(SimPool *pool, const SimPicture *picture) {
    const SimCurve *shown[SIM_MOST_SHOWN_CURVES];
    int32_t count = 0, used = 0, panel_count = 0;
    for (int32_t i = 0; i < picture->curve_count && count < SIM_MOST_SHOWN_CURVES; i++)
        if (picture->curves[i].is_shown) shown[count++] = &picture->curves[i];
    SimSeries *series = SIM_POOL_NEW(pool, SimSeries, count);
    SimPanel *panels = SIM_POOL_NEW(pool, SimPanel, count + 1);
    for (int32_t first = 0; first < count; first++) {
        if (!shown[first]) continue;
        SimPanel *panel = &panels[panel_count++];
        *panel = (SimPanel){.y_label = shown[first]->unit, .series = series + used};
        for (int32_t i = first; i < count; i++) {
            if (!shown[i] || strcmp(shown[i]->unit, panel->y_label) != 0) continue;
            series[used] = series_of(pool, picture, shown[i], used);
            used++;
            panel->series_count++;
            shown[i] = NULL;
        }
    }
    if (panel_count == 0) panel_count = 1;
    panels[panel_count - 1].x_label =
        *picture->time_unit ? sim_pool_printf(pool, "time [%s]", picture->time_unit) : "time";
    return (SimChart){picture->title, picture->subtitle, panels, panel_count, NULL};
}

void sim_picture_write_svg(SimPool *pool, FILE *stream, const SimPicture *picture) {
    SimChart chart = chart_of(pool, picture);
    sim_chart_write_svg(stream, &chart);
}

void sim_picture_print(SimPool *pool, FILE *stream, const SimPicture *picture) {
    SimChart chart = chart_of(pool, picture);
    if (chart.panels[0].series_count > 0 && chart.panels[0].series[0].count > 1) sim_chart_print(stream, &chart);
}
