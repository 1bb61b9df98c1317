/* The graphical annotations of MLS 18.6, drawn as SVG. Bitmaps are left out, and a value that depends on the
 * simulation takes its static form. */
#ifndef SIMCC_REPORT_GRAPHICS_H
#define SIMCC_REPORT_GRAPHICS_H

#include "compiler/flatten/outline.h"

typedef struct {
    double x, y;
} Point;

/* (x, y) goes to origin + x * across + y * up. */
typedef struct {
    Point origin, across, up;
} Transform;

typedef struct {
    Compilation *compilation;
    FILE *stream;    /* NULL while only the bounds are wanted */
    Point low, high; /* of all that was drawn, in pixels */
    int32_t gradient_count;
} Drawing;

/* The arguments of a record in an annotation, written either as a call or as a modification. */
typedef struct {
    const AstArguments *call;
    const AstModification *modification;
} Fields;

/* NULL if absent. */
const AstExpr *fields_value(Fields fields, const char *name);
/* Leaves `extent` as it is if there is none. */
bool fields_extent(Fields fields, Point extent[2]);
/* Whether a `visible` field holds, as far as the literal bindings of `owner` tell. */
bool fields_are_visible(Fields fields, const Outline *owner);

Point transform_apply(Transform transform, Point point);
/* `outer`, after the rotation and origin that the fields give. */
Transform transform_place(Transform outer, Fields fields);

/* A Line, Polygon, Rectangle, Ellipse or Text of the class of `owner`, whose name and parameters a Text may show. */
void drawing_add(Drawing *drawing, Transform transform, const Outline *owner, const char *kind, Fields fields);
void drawing_add_line(Drawing *drawing, const Point *points, int32_t count);
/* Centred in a box that is given by two corners. */
void drawing_add_label(Drawing *drawing, Transform transform, const Point extent[2], const char *text);

#endif
