/* Points are transformed here and not by SVG, so that lines keep their width and text is never mirrored. */
#include "compiler/report/graphics.h"

#include "runtime/io/escape.h"
#include "runtime/report/axis.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

/* The average width of a character, as a part of the font's size. */
#define CHARACTER_WIDTH 0.56
#define PIXELS_PER_MILLIMETRE 4.0
#define RADIANS_PER_DEGREE (M_PI / 180)
/* Keeps the arithmetic finite whatever an annotation says. */
#define LARGEST_NUMBER 1e6

enum { ELLIPSE_SEGMENTS = 48, BLACK = 0, DEEPEST_CONDITION = 8 };

typedef VECTOR(Point) Points;

const AstExpr *fields_value(Fields fields, const char *name) {
    const AstExpr *value = ast_find_value(fields.modification, name);
    FOR_EACH (i, fields.call ? fields.call->named.count : 0)
        if (strcmp(fields.call->named.items[i].name, name) == 0) value = fields.call->named.items[i].value;
    bool is_dynamic =
        value && value->kind == AST_CALL && strcmp(LAST(value->as.call.function->parts).name, "DynamicSelect") == 0;
    return is_dynamic && value->as.call.arguments->positional.count > 0 ? value->as.call.arguments->positional.items[0]
                                                                        : value;
}

static double number_of(const AstExpr *expr, double fallback) {
    if (expr && expr->kind == AST_UNARY)
        return (expr->as.unary.op == AST_SUBTRACT ? -1 : 1) * number_of(expr->as.unary.operand, fallback);
    return expr && (expr->kind == AST_INTEGER || expr->kind == AST_REAL) ? fmin(expr->as.number, LARGEST_NUMBER)
                                                                         : fallback;
}

static const AstExpr *item_of(const AstExpr *expr, int32_t index) {
    return expr && expr->kind == AST_ARRAY && index < expr->as.items.count ? expr->as.items.items[index] : NULL;
}

static Point point_of(const AstExpr *expr) {
    return (Point){number_of(item_of(expr, 0), 0), number_of(item_of(expr, 1), 0)};
}

static int32_t colour_of(const AstExpr *expr, int32_t fallback) {
    int32_t colour = 0;
    FOR_EACH (i, 3) colour = colour << 8 | (int32_t)fmax(0, fmin(number_of(item_of(expr, i), 0), 255));
    return item_of(expr, 2) ? colour : fallback;
}

/* The last word of an enumeration value, or "None". */
static const char *word_of(const AstExpr *expr) {
    return expr && expr->kind == AST_REFERENCE ? LAST(expr->as.reference.parts).name : "None";
}

static bool is_word(const AstExpr *expr, const char *word) {
    return strcmp(word_of(expr), word) == 0;
}

bool fields_extent(Fields fields, Point extent[2]) {
    const AstExpr *value = fields_value(fields, "extent");
    FOR_EACH (i, item_of(value, 1) ? 2 : 0) extent[i] = point_of(item_of(value, i));
    return item_of(value, 1) != NULL;
}

/* 0 or 1, or a half where it is not known. */
static double truth_of(const AstExpr *expr, const Outline *owner, int32_t depth) {
    if (!expr || depth > DEEPEST_CONDITION) return 0.5;
    if (expr->kind == AST_BOOLEAN) return expr->as.number;
    if (expr->kind == AST_REFERENCE)
        return truth_of(map_get(&owner->bindings, expr->as.reference.parts.items[0].name), owner, depth + 1);
    if (expr->kind == AST_UNARY) return 1 - truth_of(expr->as.unary.operand, owner, depth + 1);
    if (expr->kind != AST_BINARY || (expr->as.binary.op != AST_AND && expr->as.binary.op != AST_OR)) return 0.5;
    return (expr->as.binary.op == AST_AND ? fmin : fmax)(truth_of(expr->as.binary.left, owner, depth + 1),
                                                         truth_of(expr->as.binary.right, owner, depth + 1));
}

bool fields_are_visible(Fields fields, const Outline *owner) {
    return truth_of(fields_value(fields, "visible"), owner, 0) > 0;
}

static Point turn(Transform transform, Point vector) {
    return (Point){vector.x * transform.across.x + vector.y * transform.up.x,
                   vector.x * transform.across.y + vector.y * transform.up.y};
}

Point transform_apply(Transform transform, Point point) {
    Point turned = turn(transform, point);
    return (Point){transform.origin.x + turned.x, transform.origin.y + turned.y};
}

Transform transform_place(Transform outer, Fields fields) {
    double angle = RADIANS_PER_DEGREE * number_of(fields_value(fields, "rotation"), 0);
    return (Transform){transform_apply(outer, point_of(fields_value(fields, "origin"))),
                       turn(outer, (Point){cos(angle), sin(angle)}), turn(outer, (Point){-sin(angle), cos(angle)})};
}

static void include(Drawing *drawing, Point point) {
    drawing->low = (Point){fmin(drawing->low.x, point.x), fmin(drawing->low.y, point.y)};
    drawing->high = (Point){fmax(drawing->high.x, point.x), fmax(drawing->high.y, point.y)};
}

/* MLS 18.6.1.2: a smooth line passes through the middles of its segments, with the corners as control points. */
static void write_path(Drawing *drawing, const Point *points, int32_t count, bool is_smooth, bool is_closed,
                       const char *style) {
    FOR_EACH (i, count) include(drawing, points[i]);
    if (!drawing->stream || count < 2) return;
    fprintf(drawing->stream, "<path %s d=\"", style);
    FOR_EACH (i, count) {
        Point point = points[i], next = points[i + 1 < count ? i + 1 : i];
        if (is_smooth && i > 0)
            fprintf(drawing->stream, "Q%.1f,%.1f %.1f,%.1f", point.x, point.y, (point.x + next.x) / 2,
                    (point.y + next.y) / 2);
        else
            fprintf(drawing->stream, "%c%.1f,%.1f", i ? 'L' : 'M', point.x, point.y);
    }
    fputs(is_closed ? "z\"/>\n" : "\"/>\n", drawing->stream);
}

void drawing_add_line(Drawing *drawing, const Point *points, int32_t count) {
    write_path(drawing, points, count, false, false, "fill=\"none\" stroke=\"#5f6b7a\"");
}

static const char *stroke_style(Arena *arena, Fields fields, int32_t colour, const char *thickness_name) {
    const AstExpr *pattern = fields_value(fields, "pattern");
    if (pattern && is_word(pattern, "None")) return "";
    const char *dashes = !pattern || is_word(pattern, "Solid") ? ""
                         : is_word(pattern, "Dot")             ? " stroke-dasharray=\"2 3\""
                                                               : " stroke-dasharray=\"6 3\"";
    double width = PIXELS_PER_MILLIMETRE * number_of(fields_value(fields, thickness_name), 0.25);
    return arena_printf(arena, " stroke=\"#%06x\" stroke-width=\"%g\"%s", colour, fmax(width, 1), dashes);
}

/* Shaded shapes go from the line's colour at the edge to the fill's in the middle. Hatching becomes a tint. */
static const char *fill_style(Drawing *drawing, Transform transform, Fields fields, int32_t line_colour) {
    Arena *arena = drawing->compilation->arena;
    const AstExpr *pattern = fields_value(fields, "fillPattern");
    int32_t colour = colour_of(fields_value(fields, "fillColor"), BLACK), number = drawing->gradient_count++;
    bool is_sphere = is_word(pattern, "Sphere");
    if (is_word(pattern, "None")) return "fill=\"none\"";
    if (!is_sphere && !strstr(word_of(pattern), "Cylinder"))
        return arena_printf(arena, "fill=\"#%06x\"%s", colour,
                            is_word(pattern, "Solid") ? "" : " fill-opacity=\"0.6\"");
    bool is_upright = is_word(pattern, "VerticalCylinder") == (fabs(transform.across.x) > fabs(transform.across.y));
    if (drawing->stream && is_sphere)
        fprintf(drawing->stream,
                "<radialGradient id=\"g%d\" r=\"0.7\"><stop stop-color=\"#%06x\"/><stop offset=\"1\" "
                "stop-color=\"#%06x\"/></radialGradient>\n",
                number, colour, line_colour);
    else if (drawing->stream)
        fprintf(drawing->stream,
                "<linearGradient id=\"g%d\" x2=\"%d\" y2=\"%d\"><stop stop-color=\"#%06x\"/><stop offset=\"0.5\" "
                "stop-color=\"#%06x\"/>"
                "<stop offset=\"1\" stop-color=\"#%06x\"/></linearGradient>\n",
                number, is_upright, !is_upright, line_colour, colour, line_colour);
    return arena_printf(arena, "fill=\"url(#g%d)\"", number);
}

static Points listed_points(Arena *arena, Transform transform, Fields fields) {
    const AstExpr *list = fields_value(fields, "points");
    Points points = {0};
    for (int32_t i = 0; item_of(list, i); i++)
        PUSH(arena, points, transform_apply(transform, point_of(item_of(list, i))));
    return points;
}

static void add_arrow(Drawing *drawing, Point tip, Point from, int32_t colour) {
    enum { LENGTH = 7 };
    double distance = hypot(tip.x - from.x, tip.y - from.y);
    if (distance == 0) return;
    Point back = {LENGTH * (from.x - tip.x) / distance, LENGTH * (from.y - tip.y) / distance};
    Point corners[] = {tip,
                       {tip.x + back.x + back.y / 3, tip.y + back.y - back.x / 3},
                       {tip.x + back.x - back.y / 3, tip.y + back.y + back.x / 3}};
    write_path(drawing, corners, COUNT_OF(corners), false, true,
               arena_printf(drawing->compilation->arena, "fill=\"#%06x\"", colour));
}

static void add_line(Drawing *drawing, Transform transform, Fields fields) {
    Arena *arena = drawing->compilation->arena;
    Points points = listed_points(arena, transform, fields);
    if (points.count < 2) return;
    int32_t colour = colour_of(fields_value(fields, "color"), BLACK);
    write_path(drawing, points.items, points.count, is_word(fields_value(fields, "smooth"), "Bezier"), false,
               arena_printf(arena, "fill=\"none\"%s", stroke_style(arena, fields, colour, "thickness")));
    const AstExpr *arrows = fields_value(fields, "arrow");
    if (!is_word(item_of(arrows, 0), "None")) add_arrow(drawing, points.items[0], points.items[1], colour);
    if (!is_word(item_of(arrows, 1), "None")) add_arrow(drawing, LAST(points), points.items[points.count - 2], colour);
}

static Points ellipse_points(Arena *arena, Transform transform, Fields fields, const Point extent[2]) {
    Point centre = {(extent[0].x + extent[1].x) / 2, (extent[0].y + extent[1].y) / 2};
    double first = number_of(fields_value(fields, "startAngle"), 0),
           last = number_of(fields_value(fields, "endAngle"), 360);
    const AstExpr *closure = fields_value(fields, "closure");
    Points points = {0};
    FOR_EACH (i, ELLIPSE_SEGMENTS + 1) {
        double angle = RADIANS_PER_DEGREE * (first + (last - first) * i / ELLIPSE_SEGMENTS);
        Point point = {centre.x + fabs(extent[1].x - centre.x) * cos(angle),
                       centre.y + fabs(extent[1].y - centre.y) * sin(angle)};
        PUSH(arena, points, transform_apply(transform, point));
    }
    if (fabs(last - first) < 360 && (!closure || is_word(closure, "Radial")))
        PUSH(arena, points, transform_apply(transform, centre));
    return points;
}

static void add_shape(Drawing *drawing, Transform transform, const char *kind, Fields fields) {
    Arena *arena = drawing->compilation->arena;
    Points points = listed_points(arena, transform, fields);
    Point extent[2];
    if (strcmp(kind, "Ellipse") == 0 && fields_extent(fields, extent))
        points = ellipse_points(arena, transform, fields, extent);
    if (strcmp(kind, "Rectangle") == 0 && fields_extent(fields, extent))
        FOR_EACH (i, 4)
            PUSH(arena, points, transform_apply(transform, (Point){extent[i == 1 || i == 2].x, extent[i / 2].y}));
    int32_t colour = colour_of(fields_value(fields, "lineColor"), BLACK);
    const AstExpr *closure = fields_value(fields, "closure");
    write_path(drawing, points.items, points.count, is_word(fields_value(fields, "smooth"), "Bezier"),
               !closure || !is_word(closure, "None"),
               arena_printf(arena, "%s%s", fill_style(drawing, transform, fields, colour),
                            stroke_style(arena, fields, colour, "lineThickness")));
}

static void append_binding(Drawing *drawing, Text *text, const Outline *owner, const char *name, size_t size) {
    const AstExpr *value = map_get(&owner->bindings, name_intern(drawing->compilation, name, size));
    const Source *source = value ? source_of(drawing->compilation, value->span) : NULL;
    if (size == 4 && strncmp(name, "name", size) == 0)
        text_append(text, owner->name);
    else if (size == 5 && strncmp(name, "class", size) == 0)
        text_append(text, owner->class_name);
    else if (value && value->kind == AST_STRING)
        text_append(text, value->as.string);
    else if (source)
        text_append_bytes(text, source->text + (value->span.begin - source->base), value->span.end - value->span.begin);
    else
        text_append_bytes(text, name, size);
}

/* MLS 18.6.5.5: %name, %class, %parameter, %{parameter} and %%. */
static const char *expand_text(Drawing *drawing, const Outline *owner, const char *at) {
    Text text = {.arena = drawing->compilation->arena};
    while (*at) {
        bool is_braced = at[0] == '%' && at[1] == '{';
        const char *name = at + 1 + is_braced, *end = name;
        while (*at == '%' && (isalnum((unsigned char)*end) || *end == '_')) end++;
        if (end > name) {
            append_binding(drawing, &text, owner, name, (size_t)(end - name));
            at = end + (is_braced && *end == '}');
        } else {
            text_append_char(&text, *at);
            at += at[0] == '%' && at[1] == '%' ? 2 : 1;
        }
    }
    return text_string(&text);
}

/* `side` is -1 to align on the left, 0 to centre, 1 on the right. The text fills the box, up to `largest` pixels. */
static void write_text(Drawing *drawing, Transform transform, const Point extent[2], const char *text, int32_t colour,
                       double side, double largest) {
    double width = fabs(extent[1].x - extent[0].x) * hypot(transform.across.x, transform.across.y);
    double height = fabs(extent[1].y - extent[0].y) * hypot(transform.up.x, transform.up.y);
    double length = CHARACTER_WIDTH * sim_text_width(text),
           size = fmin(fmin(height > 0 ? height : largest, largest), width > 0 ? width / length : largest);
    if (!*text || size < 1) return;
    Point centre =
        transform_apply(transform, (Point){(extent[0].x + extent[1].x) / 2, (extent[0].y + extent[1].y) / 2});
    double angle = atan2(transform.across.y, transform.across.x), shift = side * (width - size * length) / 2;
    centre = (Point){centre.x + shift * cos(angle), centre.y + shift * sin(angle)};
    if (cos(angle) < -1e-9 || sin(angle) > 1 - 1e-9) angle -= M_PI;
    Point reach = {size * (length * fabs(cos(angle)) + fabs(sin(angle))) / 2,
                   size * (length * fabs(sin(angle)) + fabs(cos(angle))) / 2};
    include(drawing, (Point){centre.x - reach.x, centre.y - reach.y});
    include(drawing, (Point){centre.x + reach.x, centre.y + reach.y});
    if (!drawing->stream) return;
    fprintf(drawing->stream,
            "<text transform=\"translate(%.1f %.1f) rotate(%.0f)\" y=\"%.1f\" font-size=\"%.1f\" "
            "text-anchor=\"middle\" fill=\"#%06x\">",
            centre.x, centre.y, angle / RADIANS_PER_DEGREE, 0.35 * size, size, colour);
    sim_write_markup_text(drawing->stream, text);
    fputs("</text>\n", drawing->stream);
}

void drawing_add_label(Drawing *drawing, Transform transform, const Point extent[2], const char *text) {
    write_text(drawing, transform, extent, text, BLACK, 0, 14);
}

static void add_text(Drawing *drawing, Transform transform, const Outline *owner, Fields fields) {
    const AstExpr *string = fields_value(fields, "textString"),
                  *alignment = fields_value(fields, "horizontalAlignment");
    Point extent[2];
    if (!string || string->kind != AST_STRING || !fields_extent(fields, extent)) return;
    double points = number_of(fields_value(fields, "fontSize"), 0);
    write_text(drawing, transform, extent, expand_text(drawing, owner, string->as.string),
               colour_of(fields_value(fields, "textColor"), colour_of(fields_value(fields, "lineColor"), BLACK)),
               is_word(alignment, "Right") - is_word(alignment, "Left"), points > 0 ? points * 4 / 3 : 60);
}

void drawing_add(Drawing *drawing, Transform transform, const Outline *owner, const char *kind, Fields fields) {
    if (!fields_are_visible(fields, owner)) return;
    transform = transform_place(transform, fields);
    if (strcmp(kind, "Line") == 0)
        add_line(drawing, transform, fields);
    else if (strcmp(kind, "Text") == 0)
        add_text(drawing, transform, owner, fields);
    else
        add_shape(drawing, transform, kind, fields);
}
