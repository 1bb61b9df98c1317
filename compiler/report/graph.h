/* Boxes and lines without positions: as Graphviz DOT, or as SVG in a simple layout of our own. */
#ifndef SIMCC_REPORT_GRAPH_H
#define SIMCC_REPORT_GRAPH_H

#include "compiler/base/arena.h"

#include <stdio.h>

typedef enum { GRAPH_BOX, GRAPH_OVAL, GRAPH_PLAIN } GraphShape;

typedef struct {
    const char *name;
    const char *detail; /* a second line, or NULL */
    GraphShape shape;
} GraphNode;

typedef enum { GRAPH_LINE, GRAPH_ARROW, GRAPH_THICK_ARROW } GraphStroke;

typedef struct {
    int32_t from, to;
    const char *from_label, *to_label; /* each may be NULL */
    GraphStroke stroke;
} GraphEdge;

typedef struct {
    const char *title;
    VECTOR(GraphNode) nodes;
    VECTOR(GraphEdge) edges;
} Graph;

void graph_write_dot(Arena *arena, FILE *stream, const Graph *graph);
void graph_write_svg(Arena *arena, FILE *stream, const Graph *graph);

#endif
