/* Visits all that the user wrote: function bodies, bindings and attributes, equations, connections.
 * A tree is walked once per *pattern*, which is the classes of its operands. A use with a pattern that has been seen
 * costs one comparison per operand. */
#include "compiler/units/walk.h"

#include <string.h>

/* A tree with one row. Exactly one of `form`, `formula` and `connection` is set. */
typedef struct {
    const Template *form;
    const Expr *formula;
    const Connection *connection;
    const Declaration *declaration; /* of a formula; its variables follow the formula's own row */
    const char *attribute;
    const Operand *row;
    int32_t row_size, scope;
} Site;

typedef struct {
    Reading *reading;
    Catalog *catalog;
    KeyTable patterns;
    VECTOR(ConstraintVector) constraints; /* by pattern */
    IntVector key, row;
    int32_t *recent_pattern; /* by template */
    int32_t *slot_of;        /* by variable; -1 between uses */
} Collector;

enum { KEY_HEADER = 4, NOT_CHECKED = -2 };

static bool is_checked(const Collector *collector, Span span) {
    return collector->reading->includes_libraries || !catalog_is_library(collector->catalog, span);
}

static Walk start_walk(Reading *reading, const Operand *row, int32_t scope) {
    return (Walk){.reading = reading,
                  .arena = reading->arena,
                  .units = &reading->catalog->units,
                  .row = row,
                  .scope = scope,
                  .frame = NEW(reading->arena, Frame)};
}

static const Expr *slot_expr(Arena *arena, const Type *type, int32_t slot) {
    Expr *expr = expr_new(arena, EXPR_SLOT, type, VARIABILITY_CONTINUOUS, (Span){0});
    expr->as.slot = slot;
    return expr;
}

static void walk_pair(Walk *walk, Meeting meeting) {
    Terms left = walk_expr(walk, meeting.left);
    walk->side = meeting.right;
    walk->opposite = terms_at(left, 0);
    walk_require_all(walk, meeting, left, walk_expr(walk, meeting.right));
}

static ConstraintVector walk_site(Collector *collector, const Site *site, const int32_t *first_slot) {
    Walk walk = start_walk(collector->reading, site->row, site->scope);
    if (site->connection) {
        const Type *real = type_scalar(TYPE_REAL);
        walk_pair(&walk, (Meeting){.demand = DEMAND_CONNECTION,
                                   site->connection->span,
                                   slot_expr(walk.arena, real, 0),
                                   slot_expr(walk.arena, real, 1),
                                   NULL});
    } else if (site->formula) {
        const Type *type = site->declaration->type;
        const Expr *variable = slot_expr(walk.arena, type, site->row_size - type_element_count(type));
        walk_pair(&walk, (Meeting){.demand = site->attribute ? DEMAND_ATTRIBUTE : DEMAND_BINDING,
                                   site->formula->span,
                                   variable,
                                   site->formula,
                                   site->attribute});
    } else if (first_slot) {
        walk.first_slot = first_slot;
        walk_algorithm(&walk, site->form->body, site->row_size);
    } else {
        walk_statements(&walk, site->form->body);
    }
    return walk.open;
}

static inline int32_t class_of_operand(const Catalog *catalog, Operand operand) {
    return operand < 0 ? -1 : catalog->class_of[operand];
}

/* An algorithm's pattern also says which slots hold the same variable. */
static void append_first_slots(Collector *collector, const Site *site) {
    Arena *arena = collector->reading->arena;
    if (!collector->slot_of) collector->slot_of = arena_integers(arena, collector->catalog->model->variables.count, -1);
    FOR_EACH (slot, site->row_size) {
        Operand operand = site->row[slot];
        if (operand >= 0 && collector->slot_of[operand] < 0) collector->slot_of[operand] = slot;
        PUSH(arena, collector->key, operand >= 0 ? collector->slot_of[operand] : slot);
    }
    FOR_EACH (slot, site->row_size)
        if (site->row[slot] >= 0) collector->slot_of[site->row[slot]] = -1;
}

static void make_key(Collector *collector, const Site *site) {
    uint64_t header[2] = {site->connection ? site->connection->span.begin
                                           : (uintptr_t)site->form + (uintptr_t)site->formula,
                          (uintptr_t)site->attribute + (site->connection != NULL)};
    collector->key.count = 0;
    RESERVE(collector->reading->arena, collector->key, KEY_HEADER + site->row_size);
    memcpy(collector->key.items, header, sizeof header);
    FOR_EACH (i, site->row_size)
        collector->key.items[KEY_HEADER + i] = class_of_operand(collector->catalog, site->row[i]);
    collector->key.count = KEY_HEADER + site->row_size;
    if (site->form && site->form->kind == TEMPLATE_ALGORITHM) append_first_slots(collector, site);
}

static void add_uses(Reading *reading, ConstraintVector constraints, const Operand *row, int32_t scope) {
    FOR_EACH (i, constraints.count) PUSH(reading->arena, reading->uses, (Use){constraints.items[i], row, scope});
}

/* Returns the pattern. */
static int32_t visit(Collector *collector, Site site) {
    Reading *reading = collector->reading;
    make_key(collector, &site);
    int32_t pattern = key_intern(reading->arena, &collector->patterns, collector->key.items,
                                 (size_t)collector->key.count * sizeof(int32_t));
    bool is_new = pattern == collector->constraints.count;
    if (!is_new && (reading->is_lumped || collector->constraints.items[pattern].count == 0)) return pattern;
    if (!site.form) site.row = COPY_ARRAY(reading->arena, site.row, site.row_size);
    if (is_new) {
        bool is_algorithm = site.form && site.form->kind == TEMPLATE_ALGORITHM;
        ConstraintVector open =
            walk_site(collector, &site, is_algorithm ? collector->key.items + KEY_HEADER + site.row_size : NULL);
        PUSH(reading->arena, collector->constraints, open);
    }
    add_uses(reading, collector->constraints.items[pattern], site.row, site.scope);
    return pattern;
}

static bool is_bare_number(const Expr *expr) {
    while (expr->kind == EXPR_NEGATE) expr = expr->as.operand;
    return expr->kind == EXPR_LITERAL && !expr->as.literal.name && !expr->as.literal.units;
}

/* A modifier is written in an enclosing class, whose names a hint should offer. Its operands tell which. */
static int32_t scope_of_formula(const FlatModel *model, const Declaration *declaration, Formula formula) {
    int32_t scope = declaration->scope;
    FOR_EACH (i, formula.row_size) {
        Operand operand = model->operands.items[formula.row + i];
        const Declaration *read = operand >= 0 ? flat_declaration_of(model, operand) : declaration;
        if (!read->is_package_constant && read->scope < scope) scope = read->scope;
    }
    return scope;
}

static void visit_formula(Collector *collector, const Declaration *declaration, Formula formula,
                          const char *attribute) {
    if (!formula.expr || is_bare_number(formula.expr) || !is_checked(collector, formula.expr->span)) return;
    Arena *arena = collector->reading->arena;
    int32_t count = type_element_count(declaration->type);
    collector->row.count = 0;
    vector_append(arena, &collector->row, collector->catalog->model->operands.items + formula.row, formula.row_size);
    FOR_EACH (i, count) PUSH(arena, collector->row, declaration->first_variable + i);
    visit(collector, (Site){.formula = formula.expr,
                            .declaration = declaration,
                            .attribute = attribute,
                            .row = collector->row.items,
                            .row_size = collector->row.count,
                            .scope = scope_of_formula(collector->catalog->model, declaration, formula)});
}

static void visit_declaration(Collector *collector, const Declaration *declaration) {
    static const char *const names[ATTRIBUTE_COUNT] = {"start", "min", "max", "nominal"};
    if (declaration->units && declaration->units->is_unchecked) return;
    visit_formula(collector, declaration, declaration->binding, NULL);
    FOR_EACH (i, ATTRIBUTE_COUNT)
        if (declaration->attributes[i].expr != declaration->binding.expr)
            visit_formula(collector, declaration, declaration->attributes[i], names[i]);
}

static bool has_pattern(const Collector *collector, const Operand *row, int32_t size, int32_t pattern) {
    const int32_t *classes = (const int32_t *)collector->patterns.keys.items[pattern].bytes + KEY_HEADER;
    FOR_EACH (i, size)
        if (class_of_operand(collector->catalog, row[i]) != classes[i]) return false;
    return true;
}

static void visit_equation(Collector *collector, const Equation *equation) {
    const Template *form = equation->form;
    int32_t *recent = &collector->recent_pattern[form->index];
    if (*recent == -1 &&
        (form->kind == TEMPLATE_CONNECTION || form->is_unit_unchecked || !is_checked(collector, form->span)))
        *recent = NOT_CHECKED;
    if (*recent == NOT_CHECKED) return;
    const Operand *row = collector->catalog->model->operands.items + equation->row;
    if (*recent < 0 || form->kind == TEMPLATE_ALGORITHM || !has_pattern(collector, row, form->row_size, *recent))
        *recent =
            visit(collector, (Site){.form = form, .row = row, .row_size = form->row_size, .scope = equation->scope});
    else if (!collector->reading->is_lumped)
        add_uses(collector->reading, collector->constraints.items[*recent], row, equation->scope);
}

static void visit_connection(Collector *collector, const Connection *connection) {
    const Catalog *catalog = collector->catalog;
    int32_t left = catalog->class_of[connection->left];
    bool is_alike = left == catalog->class_of[connection->right] &&
                    (catalog->classes.items[left].term || collector->reading->is_lumped);
    if (is_alike || !is_checked(collector, connection->span)) return;
    visit(collector,
          (Site){.connection = connection, .row = (Operand[]){connection->left, connection->right}, .row_size = 2});
}

void reading_collect(Reading *reading) {
    const FlatModel *model = reading->catalog->model;
    Collector collector = {.reading = reading, .catalog = reading->catalog};
    collector.recent_pattern = arena_integers(reading->arena, model->templates.count, -1);
    FOR_EACH (i, model->functions.count) {
        const Function *function = model->functions.items[i];
        if (function->is_unit_unchecked || !is_checked(&collector, function->span)) continue;
        Walk walk = start_walk(reading, NULL, 0);
        walk_function(&walk, function);
    }
    FOR_EACH (i, model->declarations.count) visit_declaration(&collector, model->declarations.items[i]);
    FOR_EACH (i, model->equations.count) visit_equation(&collector, &model->equations.items[i]);
    FOR_EACH (i, model->connections.count) visit_connection(&collector, &model->connections.items[i]);
}
