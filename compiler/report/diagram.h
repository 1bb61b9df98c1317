/* `simcc show diagram`: a model's components and connections. */
#ifndef SIMCC_REPORT_DIAGRAM_H
#define SIMCC_REPORT_DIAGRAM_H

#include "compiler/flatten/outline.h"
#include "compiler/report/graph.h"

/* Whether the model's annotations say where its components go. */
bool diagram_has_placements(Compilation *compilation, const Outline *model);
bool diagram_has_connections(Arena *arena, const Outline *model);
/* As the annotations have it. */
void diagram_write_svg(Compilation *compilation, FILE *stream, const Outline *model);
/* Without regard to them. */
Graph diagram_graph(Compilation *compilation, const Outline *model);

#endif
