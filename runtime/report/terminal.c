/* Charts on a terminal. A Braille character is a grid of 2 by 4 dots. */
#include "runtime/io/excerpt.h"
#include "runtime/report/axis.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>

enum { MOST_COLUMNS = 140, LEAST_COLUMNS = 20, MOST_ROWS = 16, LEAST_ROWS = 5, LABEL_WIDTH = 10 };

typedef struct {
    FILE *stream;
    bool use_colour;
    int32_t columns, rows;
    SimAxis x, y;
    uint8_t dots[MOST_ROWS][MOST_COLUMNS];
    int32_t colours[MOST_ROWS][MOST_COLUMNS];
} Canvas;

static void set_colour(const Canvas *canvas, int32_t colour) {
    static const int codes[] = {94, 33, 32, 31, 35, 36, 93, 92, 91, 95, 96, 34};
    if (canvas->use_colour) fprintf(canvas->stream, "\033[%dm", colour < 0 ? 0 : codes[colour % 12]);
}

static int32_t to_dot(double position, int32_t count) {
    return (int32_t)lround(fmin(fmax(position, 0), 1) * (count - 1));
}

static void draw_line(Canvas *canvas, const int32_t from[2], const int32_t to[2], int32_t colour) {
    static const uint8_t bits[4][2] = {{0x01, 0x08}, {0x02, 0x10}, {0x04, 0x20}, {0x40, 0x80}};
    int32_t across = to[0] - from[0], down = to[1] - from[1], steps = abs(across) > abs(down) ? abs(across) : abs(down);
    for (int32_t i = 0; i <= steps; i++) {
        double part = steps ? (double)i / steps : 0;
        int32_t x = from[0] + (int32_t)lround(part * across), y = from[1] + (int32_t)lround(part * down);
        canvas->dots[y / 4][x / 2] |= bits[y % 4][x % 2];
        canvas->colours[y / 4][x / 2] = colour;
    }
}

static void draw_curve(Canvas *canvas, const SimSeries *series, const double *values) {
    bool is_joined = series->style < SIM_STYLE_DOTS || series->style == SIM_STYLE_BAND, has_previous = false;
    int32_t previous[2] = {0};
    for (int32_t i = 0; i < series->count; i++) {
        double x = sim_axis_position(&canvas->x, series->x[i]), y = sim_axis_position(&canvas->y, values[i]);
        int32_t dot[2] = {to_dot(x, 2 * canvas->columns), to_dot(1 - y, 4 * canvas->rows)};
        bool is_finite = isfinite(x) && isfinite(y);
        if (is_finite) draw_line(canvas, has_previous ? previous : dot, dot, series->colour);
        memcpy(previous, dot, sizeof dot);
        has_previous = is_finite && is_joined;
    }
}

static void print_legend(const Canvas *canvas, const SimPanel *panel) {
    int32_t used = 0;
    const char *label = panel->y_label ? panel->y_label : "";
    fprintf(canvas->stream, "%*s  %s", LABEL_WIDTH, label, panel->title ? panel->title : "");
    for (const SimSeries *series = panel->series; series < panel->series + panel->series_count; series++) {
        if (!series->name) continue;
        int32_t width = sim_text_width(series->name) + 5;
        if (used > 0 && used + width > canvas->columns) {
            fprintf(canvas->stream, "\n%*s  ", LABEL_WIDTH, "");
            used = 0;
        }
        set_colour(canvas, series->colour);
        fputs(used || panel->title ? "  ── " : "── ", canvas->stream);
        set_colour(canvas, -1);
        fputs(series->name, canvas->stream);
        used += width;
    }
    putc('\n', canvas->stream);
}

static void print_row(const Canvas *canvas, int32_t row) {
    SimTickText label = {""};
    for (int32_t i = 0; i < canvas->y.tick_count; i++)
        if (to_dot(1 - sim_axis_position(&canvas->y, sim_axis_tick(&canvas->y, i)), 4 * canvas->rows) / 4 == row)
            label = sim_axis_tick_text(&canvas->y, i);
    fprintf(canvas->stream, "%*s %s", LABEL_WIDTH, label.text, *label.text ? "┤" : "│");
    int32_t end = canvas->columns, colour = -1;
    while (end > 0 && !canvas->dots[row][end - 1]) end--;
    for (int32_t column = 0; column < end; column++) {
        uint8_t dots = canvas->dots[row][column];
        if (dots && canvas->colours[row][column] != colour) set_colour(canvas, colour = canvas->colours[row][column]);
        if (dots)
            fprintf(canvas->stream, "\xE2%c%c", 0xA0 | dots >> 6, 0x80 | (dots & 0x3F));
        else
            putc(' ', canvas->stream);
    }
    set_colour(canvas, -1);
    putc('\n', canvas->stream);
}

static int32_t tick_column(const Canvas *canvas, int32_t tick) {
    return to_dot(sim_axis_position(&canvas->x, sim_axis_tick(&canvas->x, tick)), 2 * canvas->columns) / 2;
}

static void print_x_axis(const Canvas *canvas, const char *label) {
    fprintf(canvas->stream, "%*s └", LABEL_WIDTH, "");
    for (int32_t column = 0, tick = 0; column < canvas->columns; column++) {
        bool has_tick = tick < canvas->x.tick_count && tick_column(canvas, tick) <= column;
        fputs(has_tick ? "┬" : "─", canvas->stream);
        tick += has_tick;
    }
    putc('\n', canvas->stream);
    if (!label) return;
    for (int32_t tick = 0, used = 0; tick < canvas->x.tick_count; tick++) {
        SimTickText text = sim_axis_tick_text(&canvas->x, tick);
        int32_t end = LABEL_WIDTH + 3 + tick_column(canvas, tick) + (int32_t)strlen(text.text) / 2;
        if (end - used > (int32_t)strlen(text.text)) used += fprintf(canvas->stream, "%*s", end - used, text.text);
    }
    fprintf(canvas->stream, "\n%*s\n", LABEL_WIDTH + 2 + (canvas->columns + (int32_t)strlen(label)) / 2, label);
}

static int32_t clamp(int32_t value, int32_t least, int32_t most) {
    return value < least ? least : value > most ? most : value;
}

void sim_chart_print(FILE *stream, const SimChart *chart) {
    struct winsize window = {0};
    if (ioctl(fileno(stream), TIOCGWINSZ, &window) != 0 || window.ws_col == 0)
        window = (struct winsize){.ws_row = 30, .ws_col = 80};
    if (chart->title) fprintf(stream, "%s\n", chart->title);
    for (const SimPanel *panel = chart->panels; panel < chart->panels + chart->panel_count; panel++) {
        Canvas canvas = {.stream = stream,
                         .use_colour = sim_stream_takes_colour(stream),
                         .columns = clamp(window.ws_col - LABEL_WIDTH - 8, LEAST_COLUMNS, MOST_COLUMNS),
                         .rows = clamp((window.ws_row - 12) / chart->panel_count - 2, LEAST_ROWS, MOST_ROWS)};
        sim_axes_fit(panel, canvas.columns / 10, canvas.rows / 3 + 3, &canvas.x, &canvas.y);
        for (const SimSeries *series = panel->series; series < panel->series + panel->series_count; series++) {
            draw_curve(&canvas, series, series->y);
            if (series->y_high) draw_curve(&canvas, series, series->y_high);
        }
        print_legend(&canvas, panel);
        for (int32_t row = 0; row < canvas.rows; row++) print_row(&canvas, row);
        print_x_axis(&canvas, panel->x_label);
    }
}
