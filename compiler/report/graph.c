/* The layout puts nodes into columns by their distance from the first of their group, found breadth first. */
#include "compiler/report/graph.h"

#include "compiler/base/map.h"
#include "runtime/io/escape.h"
#include "runtime/report/axis.h"

#include <math.h>
#include <string.h>

/* In pixels. */
enum { NODE_HEIGHT = 44, ROW_HEIGHT = 90, GAP = 110, CHARACTER_WIDTH = 8, MARGIN = 30 };

static void write_dot_text(FILE *stream, const char *text) {
    for (; *text; text++) {
        if (*text == '"' || *text == '\\') putc('\\', stream);
        if (*text == '&')
            fputs("&amp;", stream);
        else
            putc((unsigned char)*text < ' ' ? ' ' : *text, stream);
    }
}

static void write_dot_string(FILE *stream, const char *before, const char *text) {
    if (!text) return;
    fprintf(stream, "%s\"", before);
    write_dot_text(stream, text);
    putc('"', stream);
}

/* Graphviz merges nodes of one name, such as the stock and the flow of der(x) = -x. */
static const char **distinct_names(Arena *arena, const Graph *graph) {
    const char **names = NEW_ARRAY(arena, const char *, graph->nodes.count);
    KeyTable taken = {0};
    FOR_EACH (i, graph->nodes.count) {
        names[i] = graph->nodes.items[i].name;
        while (key_intern(arena, &taken, names[i], strlen(names[i])) < i)
            names[i] = arena_printf(arena, "%s #%d", names[i], i + 1);
    }
    return names;
}

void graph_write_dot(Arena *arena, FILE *stream, const Graph *graph) {
    static const char *const shapes[] = {[GRAPH_BOX] = "box", [GRAPH_OVAL] = "ellipse", [GRAPH_PLAIN] = "plaintext"};
    static const char *const strokes[] = {
        [GRAPH_LINE] = "dir=none", [GRAPH_ARROW] = "dir=forward", [GRAPH_THICK_ARROW] = "penwidth=3"};
    const char **names = distinct_names(arena, graph);
    write_dot_string(stream, "digraph ", graph->title);
    fputs(" {\n  rankdir=LR;\n  node [fontname=\"sans-serif\"];\n  edge [fontname=\"sans-serif\", fontsize=10, "
          "minlen=2];\n",
          stream);
    FOR_EACH (i, graph->nodes.count) {
        const GraphNode *node = &graph->nodes.items[i];
        write_dot_string(stream, "  ", names[i]);
        fprintf(stream, " [shape=%s, label=\"", shapes[node->shape]);
        write_dot_text(stream, node->name);
        if (node->detail) fputs("\\n", stream);
        if (node->detail) write_dot_text(stream, node->detail);
        fputs("\"];\n", stream);
    }
    FOR_EACH (i, graph->edges.count) {
        const GraphEdge *edge = &graph->edges.items[i];
        write_dot_string(stream, "  ", names[edge->from]);
        write_dot_string(stream, " -> ", names[edge->to]);
        fprintf(stream, " [%s", strokes[edge->stroke]);
        write_dot_string(stream, ", taillabel=", edge->from_label);
        write_dot_string(stream, ", headlabel=", edge->to_label);
        fputs("];\n", stream);
    }
    fputs("}\n", stream);
}

typedef struct {
    double x, y, width; /* of its centre */
    int32_t column;     /* -1 until it is placed */
    IntVector neighbours;
    bool has_incoming_arrow;
} Box;

/* Places the group of nodes around `first` from row `top` down; returns the next free row. */
static int32_t place_group(Arena *arena, Box *boxes, int32_t first, int32_t top) {
    IntVector queue = {0};
    PUSH(arena, queue, first);
    boxes[first].column = 0;
    int32_t row = 0, rows = 0;
    FOR_EACH (next, queue.count) {
        Box *box = &boxes[queue.items[next]];
        row = next > 0 && boxes[queue.items[next - 1]].column == box->column ? row + 1 : 0;
        rows = row + 1 > rows ? row + 1 : rows;
        box->y = MARGIN + ROW_HEIGHT * (top + row + 0.5);
        FOR_EACH (i, box->neighbours.count) {
            int32_t neighbour = box->neighbours.items[i];
            if (boxes[neighbour].column >= 0) continue;
            boxes[neighbour].column = box->column + 1;
            PUSH(arena, queue, neighbour);
        }
    }
    return top + rows;
}

static Box *lay_out(Arena *arena, const Graph *graph, double *width, double *height) {
    int32_t count = graph->nodes.count, rows = 0;
    Box *boxes = NEW_ARRAY(arena, Box, count);
    FOR_EACH (i, count) {
        const GraphNode *node = &graph->nodes.items[i];
        double characters = fmax(sim_text_width(node->name), node->detail ? 0.8 * sim_text_width(node->detail) : 0);
        boxes[i] = (Box){.width = CHARACTER_WIDTH * characters + 30, .column = -1};
    }
    FOR_EACH (i, graph->edges.count) {
        GraphEdge edge = graph->edges.items[i];
        PUSH(arena, boxes[edge.from].neighbours, edge.to);
        PUSH(arena, boxes[edge.to].neighbours, edge.from);
        boxes[edge.to].has_incoming_arrow |= edge.stroke != GRAPH_LINE;
    }
    FOR_EACH (pass, 2)
        FOR_EACH (i, count)
            if (boxes[i].column < 0 && (pass == 1 || !boxes[i].has_incoming_arrow))
                rows = place_group(arena, boxes, i, rows);
    double *edges = NEW_ARRAY(arena, double, count + 1); /* the width of each column, then its right edge */
    FOR_EACH (i, count) edges[boxes[i].column + 1] = fmax(edges[boxes[i].column + 1], boxes[i].width + GAP);
    FOR_EACH (i, count) edges[i + 1] += edges[i];
    FOR_EACH (i, count) boxes[i].x = (edges[boxes[i].column] + edges[boxes[i].column + 1]) / 2;
    *width = fmax(edges[count], 2 * MARGIN + CHARACTER_WIDTH * 1.2 * sim_text_width(graph->title));
    *height = 1.5 * MARGIN + ROW_HEIGHT * rows;
    return boxes;
}

static void write_label(FILE *stream, double x, double y, const char *attributes, const char *text) {
    if (!text) return;
    fprintf(stream, "<text x=\"%.1f\" y=\"%.1f\"%s>", x, y, attributes);
    sim_write_markup_text(stream, text);
    fputs("</text>\n", stream);
}

/* Where the line from the box's centre towards (x, y) is `beyond` pixels outside the box. */
static void leave_box(const Box *box, double x, double y, double beyond, double point[2]) {
    double across = x - box->x, down = y - box->y;
    double part = fmin(box->width / 2 / fabs(across), NODE_HEIGHT / 2.0 / fabs(down)) + beyond / hypot(across, down);
    point[0] = box->x + part * across;
    point[1] = box->y + part * down;
}

/* Every edge bends to its left, so that a pair in opposite directions stays apart. */
static void write_edge(FILE *stream, const Box *boxes, const GraphEdge *edge) {
    const Box *from = &boxes[edge->from], *to = &boxes[edge->to];
    double bend = from->column == to->column ? 0.5 : 0.1;
    double x = (from->x + to->x) / 2 + bend * (to->y - from->y), y = (from->y + to->y) / 2 - bend * (to->x - from->x),
           start[2], end[2];
    if (from == to) y -= ROW_HEIGHT * 0.8;
    double spread = from == to ? 50 : 0;
    leave_box(from, x + spread, y, 0, start);
    leave_box(to, x - spread, y, 0, end);
    fprintf(stream,
            "<path fill=\"none\" stroke=\"#1f6fc4\" stroke-width=\"%s\"%s d=\"M%.1f,%.1fQ%.1f,%.1f %.1f,%.1f\"/>\n",
            edge->stroke == GRAPH_THICK_ARROW ? "3" : "1.3",
            edge->stroke == GRAPH_LINE ? "" : " marker-end=\"url(#arrow)\"", start[0], start[1], x, y, end[0], end[1]);
    leave_box(from, x + spread, y, 22, start);
    leave_box(to, x - spread, y, 22, end);
    write_label(stream, start[0], start[1] - 5, " font-size=\"10\"", edge->from_label);
    write_label(stream, end[0], end[1] - 5, " font-size=\"10\"", edge->to_label);
}

void graph_write_svg(Arena *arena, FILE *stream, const Graph *graph) {
    double width, height;
    const Box *boxes = lay_out(arena, graph, &width, &height);
    sim_svg_begin(stream, 0, 0, width, height);
    fputs("<marker id=\"arrow\" viewBox=\"0 0 10 10\" refX=\"9\" refY=\"5\" markerUnits=\"userSpaceOnUse\" "
          "markerWidth=\"11\" "
          "markerHeight=\"11\" orient=\"auto\"><path d=\"M0,0L10,5L0,10z\" fill=\"#1f6fc4\"/></marker>\n",
          stream);
    write_label(stream, MARGIN, MARGIN - 6, " font-size=\"16\" font-weight=\"600\"", graph->title);
    fputs("<g text-anchor=\"middle\">\n", stream);
    FOR_EACH (i, graph->edges.count) write_edge(stream, boxes, &graph->edges.items[i]);
    FOR_EACH (i, graph->nodes.count) {
        const GraphNode *node = &graph->nodes.items[i];
        const Box *box = &boxes[i];
        fprintf(stream, "<rect x=\"%.1f\" y=\"%.1f\" width=\"%.1f\" height=\"%d\" rx=\"%d\" %s/>\n",
                box->x - box->width / 2, box->y - NODE_HEIGHT / 2.0, box->width, NODE_HEIGHT,
                node->shape == GRAPH_OVAL ? NODE_HEIGHT / 2 : 3,
                node->shape == GRAPH_PLAIN ? "fill=\"#fff\"" : "fill=\"#f6f7f9\" stroke=\"#5f6b7a\"");
        write_label(stream, box->x, box->y + (node->detail ? -3 : 4), "", node->name);
        write_label(stream, box->x, box->y + 13, " font-size=\"11\" fill=\"#5f6b7a\"", node->detail);
    }
    fputs("</g>\n</svg>\n", stream);
}
