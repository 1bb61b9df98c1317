/* Charts as SVG. */
#include "runtime/io/escape.h"
#include "runtime/report/axis.h"

#include <math.h>

/* In pixels. Text is measured by the average width of a character. */
enum { WIDTH = 900, LEFT = 84, RIGHT = 28, PLOT_WIDTH = WIDTH - LEFT - RIGHT, LINE_HEIGHT = 20, CHARACTER_WIDTH = 8 };

typedef struct {
    FILE *stream;        /* NULL while only the height is wanted */
    int32_t top, height; /* of the panel's frame */
    SimAxis x, y;
} Frame;

typedef struct {
    double x, y;
} Point;

static const char *colour_of(const SimSeries *series) {
    static const char *const palette[] = {"#1f6fc4", "#e8710a", "#1e9150", "#d23232", "#8452c2",
                                          "#11a0ad", "#d1479a", "#8a5a3c", "#9a9a12", "#5f6b7a"};
    return palette[series->colour % 10];
}

static void write_text(const Frame *frame, double x, double y, const char *attributes, const char *text) {
    if (!frame->stream) return;
    fprintf(frame->stream, "<text x=\"%.1f\" y=\"%.1f\"%s>", x, y, attributes);
    sim_write_markup_text(frame->stream, text);
    fputs("</text>\n", frame->stream);
}

static Point point_at(const Frame *frame, double x, double y) {
    return (Point){LEFT + PLOT_WIDTH * sim_axis_position(&frame->x, x),
                   frame->top + frame->height * (1 - sim_axis_position(&frame->y, y))};
}

static bool is_finite(Point point) {
    return isfinite(point.x) && isfinite(point.y);
}

/* Of the points within one pixel's width, only the first, the least, the greatest and the last can be seen. */
static void write_trace(const Frame *frame, const SimSeries *series, const double *values, bool is_reversed) {
    char command = is_reversed ? 'L' : 'M';
    int32_t step = is_reversed ? -1 : 1, end = is_reversed ? -1 : series->count;
    for (int32_t first = is_reversed ? series->count - 1 : 0, next; first != end; first = next) {
        Point start = point_at(frame, series->x[first], values[first]);
        int32_t least = first, greatest = first;
        next = first + step;
        if (!is_finite(start)) {
            if (series->style != SIM_STYLE_BAND) command = 'M';
            continue;
        }
        for (; next != end; next += step) {
            Point point = point_at(frame, series->x[next], values[next]);
            if (!is_finite(point) || floor(point.x) != floor(start.x)) break;
            if (values[next] < values[least]) least = next;
            if (values[next] > values[greatest]) greatest = next;
        }
        for (int32_t i = first; i != next; i += step) {
            if (i != first && i != least && i != greatest && i + step != next) continue;
            Point point = point_at(frame, series->x[i], values[i]);
            fprintf(frame->stream, "%c%.1f,%.1f", command, point.x, point.y);
            command = 'L';
        }
    }
}

static void write_marker(FILE *stream, SimSeriesStyle style, Point point) {
    int radius = style == SIM_STYLE_DOTS ? 2 : 5;
    if (style == SIM_STYLE_CROSSES)
        fprintf(stream, "M%.1f,%.1fm-5,-5l10,10m0,-10l-10,10", point.x, point.y);
    else
        fprintf(stream, "M%.1f,%.1fa%d,%d 0 1 0 %d,0a%d,%d 0 1 0 %d,0", point.x - radius, point.y, radius, radius,
                2 * radius, radius, radius, -2 * radius);
}

static bool has_markers(const SimSeries *series) {
    return series->style >= SIM_STYLE_DOTS && series->style != SIM_STYLE_BAND;
}

/* Markers that would lie on top of each other are drawn once. */
static void write_markers(const Frame *frame, const SimSeries *series) {
    enum { CELL = 2, MOST_HEIGHT = 400 };
    bool is_taken[PLOT_WIDTH / CELL + 1][MOST_HEIGHT / CELL + 1] = {{false}};
    for (int32_t i = 0; i < series->count; i++) {
        Point point = point_at(frame, series->x[i], series->y[i]);
        if (!(point.x > LEFT - 1 && point.x < LEFT + PLOT_WIDTH + 1 && point.y > frame->top - 1 &&
              point.y < frame->top + frame->height + 1))
            continue;
        bool *cell = &is_taken[(int32_t)(point.x - LEFT) / CELL][(int32_t)(point.y - frame->top) / CELL];
        if (!*cell) write_marker(frame->stream, series->style, point);
        *cell = true;
    }
}

static void begin_path(FILE *stream, const SimSeries *series) {
    if (series->style == SIM_STYLE_BAND || series->style == SIM_STYLE_DOTS)
        fprintf(stream, "<path fill=\"%s\" fill-opacity=\"%s\" d=\"", colour_of(series),
                series->style == SIM_STYLE_BAND ? "0.2" : "0.7");
    else
        fprintf(stream, "<path fill=\"none\" stroke=\"%s\" %s d=\"", colour_of(series),
                series->style == SIM_STYLE_DASHED  ? "stroke-width=\"1.8\" stroke-dasharray=\"7 4\""
                : series->style == SIM_STYLE_FAINT ? "stroke-opacity=\"0.35\""
                                                   : "stroke-width=\"1.8\"");
}

static void write_series(const Frame *frame, const SimSeries *series) {
    begin_path(frame->stream, series);
    if (has_markers(series))
        write_markers(frame, series);
    else
        write_trace(frame, series, series->y, false);
    if (series->style == SIM_STYLE_BAND) write_trace(frame, series, series->y_high, true);
    fputs("\"/>\n", frame->stream);
}

static void write_key(const Frame *frame, const SimSeries *series, int32_t x, int32_t y) {
    if (!frame->stream) return;
    begin_path(frame->stream, series);
    if (has_markers(series))
        write_marker(frame->stream, series->style, (Point){x + 10, y - 4});
    else
        fprintf(frame->stream, series->style == SIM_STYLE_BAND ? "M%d,%dm0,-6h20v12h-20z" : "M%d,%dh20", x, y - 4);
    fputs("\"/>\n", frame->stream);
    write_text(frame, x + 26, y, "", series->name);
}

/* Moves the frame below the panel's title and legend. */
static void write_legend(Frame *frame, const SimPanel *panel) {
    if (panel->title) write_text(frame, LEFT, frame->top += LINE_HEIGHT, " font-weight=\"600\"", panel->title);
    int32_t x = WIDTH;
    for (const SimSeries *series = panel->series; series < panel->series + panel->series_count; series++) {
        if (!series->name) continue;
        int32_t width = 40 + CHARACTER_WIDTH * sim_text_width(series->name);
        if (x + width > WIDTH) {
            x = LEFT;
            frame->top += LINE_HEIGHT;
        }
        write_key(frame, series, x, frame->top);
        x += width;
    }
    frame->top += LINE_HEIGHT / 2;
}

static void write_grid(const Frame *frame, bool shows_origin) {
    fputs("<path fill=\"none\" stroke=\"#e3e6ea\" d=\"", frame->stream);
    for (int32_t i = 0; i < frame->y.tick_count; i++)
        fprintf(frame->stream, "M%d,%.1fh%d", LEFT, point_at(frame, 1, sim_axis_tick(&frame->y, i)).y, PLOT_WIDTH);
    int32_t multiples = frame->x.is_logarithmic && frame->x.tick_step == 1 ? 9 : 1;
    for (int32_t i = -1; i < frame->x.tick_count; i++)
        for (int32_t multiple = 1; multiple <= multiples; multiple++) {
            double x = point_at(frame, multiple * sim_axis_tick(&frame->x, i), 0).x;
            if (x >= LEFT && x <= LEFT + PLOT_WIDTH)
                fprintf(frame->stream, "M%.1f,%dv%d", x, frame->top, frame->height);
        }
    fprintf(frame->stream, "\"/>\n<path fill=\"none\" stroke=\"#8b939e\" d=\"M%d,%dh%dv%dh-%dz", LEFT, frame->top,
            PLOT_WIDTH, frame->height, PLOT_WIDTH);
    Point origin = point_at(frame, 0, 0);
    if (shows_origin)
        fprintf(frame->stream, "M%d,%.1fh%dM%.1f,%dv%d", LEFT, origin.y, PLOT_WIDTH, origin.x, frame->top,
                frame->height);
    fputs("\"/>\n", frame->stream);
}

static void write_plot(Frame *frame, const SimPanel *panel) {
    sim_axes_fit(panel, 10, frame->height / 36, &frame->x, &frame->y);
    write_grid(frame, panel->shows_origin);
    int32_t bottom = frame->top + frame->height;
    for (int32_t i = 0; i < frame->x.tick_count; i++)
        write_text(frame, point_at(frame, sim_axis_tick(&frame->x, i), 0).x, bottom + 17, " text-anchor=\"middle\"",
                   sim_axis_tick_text(&frame->x, i).text);
    for (int32_t i = 0; i < frame->y.tick_count; i++)
        write_text(frame, LEFT - 7, point_at(frame, 1, sim_axis_tick(&frame->y, i)).y + 4, " text-anchor=\"end\"",
                   sim_axis_tick_text(&frame->y, i).text);
    if (panel->x_label)
        write_text(frame, LEFT + PLOT_WIDTH / 2.0, bottom + 37, " text-anchor=\"middle\"", panel->x_label);
    if (panel->y_label && *panel->y_label)
        write_text(frame, -(frame->top + bottom) / 2.0, 17, " text-anchor=\"middle\" transform=\"rotate(-90)\"",
                   panel->y_label);
    for (int32_t i = 0; i < panel->series_count; i++) write_series(frame, &panel->series[i]);
}

/* Returns the height. */
static int32_t write_panels(FILE *stream, const SimChart *chart) {
    Frame frame = {.stream = stream,
                   .top = 6,
                   .height = chart->panel_count == 1   ? 400
                             : chart->panel_count == 2 ? 250
                                                       : 190};
    if (chart->title) write_text(&frame, LEFT, frame.top += 24, " font-size=\"18\" font-weight=\"600\"", chart->title);
    if (chart->subtitle && *chart->subtitle)
        write_text(&frame, LEFT, frame.top += LINE_HEIGHT, " fill=\"#5f6b7a\"", chart->subtitle);
    for (const SimPanel *panel = chart->panels; panel < chart->panels + chart->panel_count; panel++) {
        frame.top += 4;
        write_legend(&frame, panel);
        if (stream) write_plot(&frame, panel);
        frame.top += frame.height + LINE_HEIGHT * (panel->x_label ? 2 : 1);
    }
    return frame.top + LINE_HEIGHT / 2;
}

void sim_svg_begin(FILE *stream, double x, double y, double width, double height) {
    fprintf(stream,
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%.0f\" height=\"%.0f\" viewBox=\"%.0f %.0f %.0f %.0f\" "
            "font-family=\"sans-serif\" font-size=\"13\" fill=\"#20262e\" stroke-linejoin=\"round\">\n"
            "<rect x=\"%.0f\" y=\"%.0f\" width=\"100%%\" height=\"100%%\" fill=\"#fff\"/>\n",
            width, height, x, y, width, height, x, y);
}

void sim_chart_write_svg(FILE *stream, const SimChart *chart) {
    sim_svg_begin(stream, 0, 0, WIDTH, write_panels(NULL, chart));
    write_panels(stream, chart);
    fputs("</svg>\n", stream);
}
