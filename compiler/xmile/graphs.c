/* Graphical functions, section 3.1.4 of the standard: continuous, extrapolating and discrete. */
#include "compiler/xmile/translation.h"

#include <ctype.h>
#include <math.h>
#include <strings.h>

typedef VECTOR(const Node *) Points;

static bool read_points(const Context *context, const XmlElement *element, Span span, Points *points) {
    Arena *arena = context->translation->arena;
    const char *separator = xml_attribute(element, "sep") ? xml_attribute(element, "sep") : ",";
    for (const char *at = element->text; *at;) {
        char *end;
        double number = strtod(at, &end);
        const char *next = end + strspn(end, " \t\r\n");
        bool is_separated = *next && strchr(separator, *next);
        if (end == at || !isfinite(number) || (*next && !is_separated && !isspace((unsigned char)*separator))) {
            uint32_t position = element->positions[next - element->text];
            report_error(context->translation->compilation, (Span){position, position + 1}, "xmile",
                         "expected numbers separated by '%s'", separator);
            return false;
        }
        PUSH(arena, *points, node_number(arena, span, number));
        at = next + is_separated;
    }
    return true;
}

static bool spread_points(const Context *context, const XmlElement *scale, int32_t count, Span span, Points *points) {
    Arena *arena = context->translation->arena;
    double first = xml_number(scale, "min", NAN), width = xml_number(scale, "max", NAN) - first;
    if (!isfinite(width)) {
        report_error(context->translation->compilation, scale->span, "xmile",
                     "the scale needs numbers for min and max, written with a decimal point");
        return false;
    }
    FOR_EACH (i, count)
        PUSH(arena, *points, node_number(arena, span, i == 0 ? first : first + width * i / (count - 1)));
    return true;
}

static bool has_type(const XmlElement *graph, const char *type) {
    const char *stated = xml_attribute(graph, "type");
    return stated ? strcasecmp(stated, type) == 0 : xml_is_true(xml_attribute(graph, type));
}

const Node *apply_graph(const Context *context, const XmlElement *graph, const Node *input, Span span) {
    Translation *translation = context->translation;
    const char *name = xml_attribute(graph, "name");
    const XmileVariable *shared =
        name && !xml_child(graph, "ypts") ? xmile_find_variable(translation, context->module, name) : NULL;
    if (shared) graph = shared->element;
    const XmlElement *listed_x = xml_child(graph, "xpts"), *listed_y = xml_child(graph, "ypts");
    Points x = {0}, y = {0};
    if (!input || (listed_y && !read_points(context, listed_y, span, &y)) ||
        (listed_x && !read_points(context, listed_x, span, &x)))
        return NULL;
    const XmlElement *scale = xml_child(graph, "xscale");
    if (x.count == 0 && scale && !spread_points(context, scale, y.count, span, &x)) return NULL;
    bool is_ascending = true;
    for (int32_t i = 1; i < x.count; i++) is_ascending &= x.items[i - 1]->number <= x.items[i]->number;
    if (y.count == 0 || x.count != y.count || !is_ascending) {
        report_error(translation->compilation, graph->span, "xmile",
                     "a graphical function needs as many ascending x values as y values, and this has %d%s and %d",
                     x.count, is_ascending ? "" : " that do not ascend", y.count);
        return NULL;
    }
    if (has_type(graph, "discrete")) return choose_by_bounds(context, input, x.items, y.items, y.count);
    const char *text = has_type(graph, "extrapolate") ? "$" XMILE_FUNCTIONS "extrapolate(#0, #1, #2)"
                                                      : "$" XMILE_FUNCTIONS "interpolate(#0, #1, #2)";
    return FORMULA(context, span, text, input, node_make(translation->arena, NODE_LIST, span, x.items, x.count),
                   node_make(translation->arena, NODE_LIST, span, y.items, y.count));
}

const Node *call_graph(const Context *context, const XmileVariable *variable, const Node *subscripts, const Node *input,
                       Span span) {
    const Node *element = locate_element(context, variable, subscripts, span);
    if (!element) return NULL;
    if (element->kind == NODE_SCALAR && element->scalar->graph)
        return apply_graph(context, element->scalar->graph, resolve_node(context, input), span);
    report_error(context->translation->compilation, span, "arguments", "%s does not name one graphical function here",
                 variable->name);
    return NULL;
}
