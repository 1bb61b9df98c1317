/* The diagram layer of the model, with the icon of each component at its placement (MLS 18.6). */
#include "compiler/report/diagram.h"

#include "compiler/report/graphics.h"
#include "runtime/report/axis.h"

#include <math.h>
#include <string.h>

enum { PIXELS_PER_UNIT = 4, MARGIN = 16, SPARE_SIZE = 20, SPARE_STEP = 40, SPARES_PER_ROW = 6 };

typedef VECTOR(const AstStatement *) Connects;

typedef struct {
    Drawing drawing;
    const Outline *model;
    Map annotations; /* with their graphics, by the AstModification that lacks them */
    Map centres;     /* of the model's parts, by name */
} Diagram;

static const AstModification *whole_annotation(Diagram *diagram, const AstModification *annotation) {
    if (!annotation) return NULL;
    Compilation *compilation = diagram->drawing.compilation;
    if (!map_get(&diagram->annotations, annotation))
        map_put(compilation->arena, &diagram->annotations, annotation,
                syntax_parse_annotation(compilation, annotation));
    return map_get(&diagram->annotations, annotation);
}

static Fields entry_of(const AstModification *modification, const char *name) {
    return (Fields){.modification = ast_find_argument(modification, name)};
}

static Fields layer_of(Diagram *diagram, const AstClass *text, const char *layer) {
    return entry_of(whole_annotation(diagram, text->description.annotation), layer);
}

static Fields placement_of(Diagram *diagram, const Outline *part) {
    return entry_of(whole_annotation(diagram, part->annotation), "Placement");
}

static void add_connects(Arena *arena, AstStatementList statements, Connects *connects) {
    FOR_EACH (i, statements.count) {
        const AstStatement *statement = statements.items[i];
        if (statement->kind == AST_CONNECT) PUSH(arena, *connects, statement);
        if (statement->kind == AST_FOR) add_connects(arena, statement->as.loop.body, connects);
        FOR_EACH (j, statement->kind == AST_IF_STATEMENT ? statement->as.branches.count : 0)
            add_connects(arena, statement->as.branches.items[j].body, connects);
    }
}

static Connects connects_of(Arena *arena, const Outline *model) {
    Connects connects = {0};
    FOR_EACH (i, model->texts.count)
        FOR_EACH (j, model->texts.items[i]->sections.count)
            add_connects(arena, model->texts.items[i]->sections.items[j].body, &connects);
    return connects;
}

/* Returns the number of items. */
static int32_t draw_layer(Diagram *diagram, Transform transform, const Outline *owner, const char *layer) {
    int32_t count = 0;
    FOR_EACH (i, owner->texts.count) {
        const AstExpr *items = fields_value(layer_of(diagram, owner->texts.items[i], layer), "graphics");
        FOR_EACH (j, items && items->kind == AST_ARRAY ? items->as.items.count : 0) {
            const AstExpr *item = items->as.items.items[j];
            if (item->kind != AST_CALL) continue;
            drawing_add(&diagram->drawing, transform, owner, LAST(item->as.call.function->parts).name,
                        (Fields){.call = item->as.call.arguments});
            count++;
        }
    }
    return count;
}

static void coordinates_of(Diagram *diagram, const Outline *owner, const char *layer, Point extent[2]) {
    extent[0] = (Point){-100, -100};
    extent[1] = (Point){100, 100};
    FOR_EACH (i, owner->texts.count) {
        Point own[2];
        bool has_own = fields_extent(
            entry_of(layer_of(diagram, owner->texts.items[i], layer).modification, "coordinateSystem"), own);
        if (has_own && own[1].x - own[0].x >= 1 && own[1].y - own[0].y >= 1) memcpy(extent, own, sizeof own);
    }
}

/* Maps the rectangle `from` onto the rectangle `to`, whose corners may be swapped to mirror it. */
static Transform fit(Transform outer, const Point from[2], const Point to[2]) {
    double x = (to[1].x - to[0].x) / (from[1].x - from[0].x), y = (to[1].y - to[0].y) / (from[1].y - from[0].y);
    return (Transform){transform_apply(outer, (Point){to[0].x - x * from[0].x, to[0].y - y * from[0].y}),
                       {x * outer.across.x, x * outer.across.y},
                       {y * outer.up.x, y * outer.up.y}};
}

static void draw_plain_box(Diagram *diagram, Transform transform, const Point extent[2], const char *label) {
    Point corners[5];
    FOR_EACH (i, COUNT_OF(corners))
        corners[i] = transform_apply(transform, (Point){extent[i == 1 || i == 2].x, extent[i == 2 || i == 3].y});
    drawing_add_line(&diagram->drawing, corners, COUNT_OF(corners));
    drawing_add_label(&diagram->drawing, transform, extent, label);
}

/* A connector of the model itself shows its diagram layer; everything else shows its icon. */
static void draw_part(Diagram *diagram, Transform outer, const Point place[2], const Outline *part, bool is_top) {
    const char *layer = is_top && part->is_connector ? "Diagram" : "Icon";
    Point own[2];
    coordinates_of(diagram, part, layer, own);
    Transform transform = fit(outer, own, place);
    if (draw_layer(diagram, transform, part, layer) == 0 &&
        (*layer == 'I' || draw_layer(diagram, transform, part, "Icon") == 0))
        draw_plain_box(diagram, transform, own, is_top ? part->name : "");
    FOR_EACH (i, part->parts.count) {
        Fields placement = placement_of(diagram, part->parts.items[i]),
               where = entry_of(placement.modification, "iconTransformation");
        Point extent[2];
        if (!fields_value(where, "extent")) where = entry_of(placement.modification, "transformation");
        if (fields_are_visible(placement, part) && fields_extent(where, extent))
            draw_part(diagram, transform_place(transform, where), extent, part->parts.items[i], false);
    }
}

/* Components without a placement line up below the others. */
static void draw_parts(Diagram *diagram, Transform page) {
    Arena *arena = diagram->drawing.compilation->arena;
    Point bounds[2];
    coordinates_of(diagram, diagram->model, "Diagram", bounds);
    int32_t spare_count = 0;
    FOR_EACH (i, diagram->model->parts.count) {
        const Outline *part = diagram->model->parts.items[i];
        Fields placement = placement_of(diagram, part), where = entry_of(placement.modification, "transformation");
        int32_t row = spare_count / SPARES_PER_ROW + 1;
        Point corner = {bounds[0].x + SPARE_STEP * (spare_count % SPARES_PER_ROW), bounds[0].y - SPARE_STEP * row};
        Point extent[2] = {corner, {corner.x + SPARE_SIZE, corner.y + SPARE_SIZE}};
        if (!fields_extent(where, extent)) {
            if (part->parts.count == 0 && !part->is_connector) continue;
            spare_count++;
        }
        Transform transform = transform_place(page, where);
        Point centre =
            transform_apply(transform, (Point){(extent[0].x + extent[1].x) / 2, (extent[0].y + extent[1].y) / 2});
        map_put(arena, &diagram->centres, part->name, COPY_ARRAY(arena, &centre, 1));
        if (fields_are_visible(placement, diagram->model)) draw_part(diagram, transform, extent, part, true);
    }
}

static Name first_name(const AstExpr *reference) {
    return reference->as.reference.parts.items[0].name;
}

static void draw(Diagram *diagram) {
    Transform page = {{0, 0}, {PIXELS_PER_UNIT, 0}, {0, -PIXELS_PER_UNIT}};
    draw_layer(diagram, page, diagram->model, "Diagram");
    draw_parts(diagram, page);
    Connects connects = connects_of(diagram->drawing.compilation->arena, diagram->model);
    FOR_EACH (i, connects.count) {
        const AstStatement *connect = connects.items[i];
        const Point *from = map_get(&diagram->centres, first_name(connect->as.sides.left));
        const Point *to = map_get(&diagram->centres, first_name(connect->as.sides.right));
        Fields line = entry_of(whole_annotation(diagram, connect->description.annotation), "Line");
        if (!from || !to) continue;
        if (fields_value(line, "points"))
            drawing_add(&diagram->drawing, page, diagram->model, "Line", line);
        else
            drawing_add_line(&diagram->drawing, (Point[]){*from, *to}, 2);
    }
}

bool diagram_has_placements(Compilation *compilation, const Outline *model) {
    Diagram diagram = {.drawing = {.compilation = compilation}};
    FOR_EACH (i, model->parts.count)
        if (placement_of(&diagram, model->parts.items[i]).modification) return true;
    return false;
}

bool diagram_has_connections(Arena *arena, const Outline *model) {
    return connects_of(arena, model).count > 0;
}

void diagram_write_svg(Compilation *compilation, FILE *stream, const Outline *model) {
    Diagram diagram = {.drawing = {compilation, NULL, {INFINITY, INFINITY}, {-INFINITY, -INFINITY}, 0}, .model = model};
    draw(&diagram);
    Point low = diagram.drawing.low, high = diagram.drawing.high;
    if (low.x > high.x) low = high = (Point){0, 0};
    sim_svg_begin(stream, low.x - MARGIN, low.y - MARGIN, high.x - low.x + 2 * MARGIN, high.y - low.y + 2 * MARGIN);
    diagram.drawing.stream = stream;
    draw(&diagram);
    fputs("</svg>\n", stream);
}

/* One end of a connection. */
typedef struct {
    int32_t node; /* -1 if its component is absent */
    const char *label;
    bool is_source, is_sink;
} End;

static End end_of(const Outline *model, const KeyTable *nodes, const AstExpr *reference) {
    const AstName *name = &reference->as.reference;
    End end = {key_find(nodes, first_name(reference), strlen(first_name(reference))),
               name->parts.count > 1 ? name->parts.items[1].name : NULL, false, false};
    if (end.node < 0) return end;
    const Outline *part = model->parts.items[end.node], *port = part->is_connector ? part : NULL;
    FOR_EACH (i, part->parts.count)
        if (part->parts.items[i]->name == end.label) port = part->parts.items[i];
    end.is_source = port && port->causality == (port == part ? CAUSALITY_INPUT : CAUSALITY_OUTPUT);
    end.is_sink = port && port->causality == (port == part ? CAUSALITY_OUTPUT : CAUSALITY_INPUT);
    return end;
}

Graph diagram_graph(Compilation *compilation, const Outline *model) {
    Arena *arena = compilation->arena;
    Graph graph = {.title = model->name};
    KeyTable nodes = {0};
    FOR_EACH (i, model->parts.count) {
        const Outline *part = model->parts.items[i];
        const char *dot = strrchr(part->class_name, '.');
        key_intern(arena, &nodes, part->name, strlen(part->name));
        PUSH(arena, graph.nodes,
             (GraphNode){part->name, dot ? dot + 1 : part->class_name, part->is_connector ? GRAPH_OVAL : GRAPH_BOX});
    }
    Connects connects = connects_of(arena, model);
    FOR_EACH (i, connects.count) {
        End left = end_of(model, &nodes, connects.items[i]->as.sides.left),
            right = end_of(model, &nodes, connects.items[i]->as.sides.right);
        End from = right.is_source ? right : left, to = right.is_source ? left : right;
        if (from.node >= 0 && to.node >= 0)
            PUSH(arena, graph.edges,
                 (GraphEdge){from.node, to.node, from.label, to.label,
                             from.is_source && to.is_sink ? GRAPH_ARROW : GRAPH_LINE});
    }
    return graph;
}
