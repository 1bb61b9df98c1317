/* Pages. That of a picture carries its curves as JSON, with the numbers in Base64, and a script that draws them. */
#include "runtime/io/escape.h"
#include "runtime/io/files.h"
#include "runtime/io/number.h"
#include "runtime/report/picture.h"

#include <string.h>

static const unsigned char style[] = {
#include "runtime/report/assets/page.css.inc"
};

static const unsigned char script[] = {
#include "runtime/report/assets/page.js.inc"
};

static void write_element(FILE *stream, const char *tag, const char *text) {
    fprintf(stream, "<%s>", tag);
    sim_write_markup_text(stream, text ? text : "");
    fprintf(stream, "</%s>\n", tag);
}

static void write_head(FILE *stream, const char *title) {
    fputs("<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
          "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n",
          stream);
    write_element(stream, "title", title);
    fprintf(stream, "<style>\n%.*s</style>\n", (int)sizeof style, (const char *)style);
}

bool sim_chart_save(const char *path, const SimChart *chart) {
    bool is_page = sim_has_extension(path, ".html");
    if (!is_page && !sim_has_extension(path, ".svg"))
        return sim_refuse("-o %s: a picture's name must end in .svg or .html", path);
    FILE *stream = sim_file_create(path);
    if (!stream) return false;
    if (is_page) {
        write_head(stream, chart->title);
        fputs("<article>\n", stream);
    }
    sim_chart_write_svg(stream, chart);
    if (is_page && chart->notes) write_element(stream, "pre", chart->notes);
    if (is_page) fputs("</article>\n</html>\n", stream);
    return sim_file_close(stream, path);
}

/* Without a <, so that nothing in it can end the script element. */
static void write_string(FILE *stream, const char *text) {
    putc('"', stream);
    for (; *text; text++)
        if ((unsigned char)*text < ' ' || strchr("\"\\<>&", *text))
            fprintf(stream, "\\u%04x", *text);
        else
            putc(*text, stream);
    putc('"', stream);
}

static void write_base64(FILE *stream, const void *bytes, size_t size) {
    static const char alphabet[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    for (size_t at = 0; at < size; at += 3) {
        unsigned char group[3] = {0};
        size_t count = size - at < 3 ? size - at : 3;
        memcpy(group, (const char *)bytes + at, count);
        uint32_t bits = (uint32_t)(group[0] << 16 | group[1] << 8 | group[2]);
        for (size_t i = 0; i < 4; i++) putc(i <= count ? alphabet[bits >> (18 - 6 * i) & 63] : '=', stream);
    }
}

/* A constant is stored once. */
static void write_array(FILE *stream, SimSamples array) {
    int32_t same = 1;
    while (same < array.count && array.values[same] == array.values[0]) same++;
    putc('"', stream);
    write_base64(stream, array.values, sizeof(double) * (size_t)(same == array.count ? 1 : array.count));
    putc('"', stream);
}

static void write_curve(FILE *stream, const SimCurve *curve) {
    fputs("{\"name\":", stream);
    write_string(stream, curve->name);
    fputs(",\"description\":", stream);
    write_string(stream, curve->description);
    fputs(",\"unit\":", stream);
    write_string(stream, curve->unit);
    fprintf(stream, ",\"times\":%d,\"values\":%d,\"scale\":%s,\"offset\":%s,\"shown\":%s,\"dashed\":%s}", curve->times,
            curve->values, sim_number_text(curve->scale).text, sim_number_text(curve->offset).text,
            curve->is_shown ? "true" : "false", curve->is_dashed ? "true" : "false");
}

static void write_data(FILE *stream, const SimPicture *picture) {
    fputs("<script id=\"data\" type=\"application/json\">{\"timeUnit\":", stream);
    write_string(stream, picture->time_unit);
    fputs(",\"curves\":[", stream);
    for (int32_t i = 0; i < picture->curve_count; i++) {
        fputs(i ? ",\n" : "\n", stream);
        write_curve(stream, &picture->curves[i]);
    }
    fputs("],\"arrays\":[", stream);
    for (int32_t i = 0; i < picture->array_count; i++) {
        fputs(i ? ",\n" : "\n", stream);
        write_array(stream, picture->arrays[i]);
    }
    fputs("]}</script>\n", stream);
}

void sim_picture_write_page(FILE *stream, const SimPicture *picture) {
    write_head(stream, picture->title);
    fputs("<nav>\n<input id=\"filter\" type=\"search\" placeholder=\"Filter variables\" aria-label=\"Filter "
          "variables\">\n"
          "<div id=\"tree\"></div>\n</nav>\n<main>\n",
          stream);
    write_element(stream, "h1", picture->title);
    write_element(stream, "p", picture->subtitle);
    fputs("<p><button id=\"reset\">Reset zoom</button> Drag to zoom in, Ctrl and the wheel to zoom, Shift and drag to "
          "move.</p>\n"
          "<div id=\"panels\"></div>\n",
          stream);
    if (picture->equations) {
        write_element(stream, "h2", "State equations");
        write_element(stream, "pre", picture->equations);
    }
    fputs("</main>\n", stream);
    write_data(stream, picture);
    fprintf(stream, "<script>\n%.*s</script>\n</html>\n", (int)sizeof script, (const char *)script);
}
