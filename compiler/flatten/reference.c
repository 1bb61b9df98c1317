/* Typing a component reference, MLS 5.3 and 10.5. A component of the model or of a package becomes a slot; a variable
 * of a function or an iterator is a value with subscripts and fields. */
#include "compiler/flatten/typing.h"

#include <string.h>

int32_t index_type_size(const Type *type) {
    return type->kind == TYPE_BOOLEAN ? 2 : type->as.enumeration->count;
}

static const Expr *find_iterator(const Context *context, const AstName *name) {
    if (name->is_global) return NULL;
    for (const Iterator *iterator = context->iterators; iterator; iterator = iterator->outer)
        if (iterator->name == name->parts.items[0].name) return iterator->value;
    return NULL;
}

static Frame *find_frame(const Context *context, const Node *node) {
    Frame *frame = context->frame;
    while (frame && frame->owner != node->parent) frame = frame->outer;
    return frame;
}

static const Expr *with_span(const Context *context, const Expr *expr, Span span) {
    if (expr->kind != EXPR_SLOT && expr->kind != EXPR_LOCAL && expr->kind != EXPR_LITERAL) return expr;
    Expr *copy = arena_copy(context->arena, expr, expr->kind == EXPR_SLOT ? sizeof(Slot) : sizeof(Expr));
    copy->span = span;
    if (expr->kind == EXPR_SLOT) ((Slot *)copy)->seal = 0;
    return copy;
}

/* NULL for ':'. */
static const Expr *type_subscript(const Context *context, const AstExpr *ast, End end) {
    if (ast->kind == AST_COLON) return NULL;
    Context inner = *context;
    inner.end = &end;
    const Expr *subscript = expression_type(&inner, ast);
    const Type *wanted = end.dimension.index ? end.dimension.index : type_scalar(TYPE_INTEGER);
    if (is_error(subscript) || (subscript->type->rank <= 1 && elements_convert(subscript->type, wanted)))
        return subscript;
    return typing_error(context, ast->span, "type-mismatch",
                        "this subscript must be a scalar or a vector of %s, but it is %s (MLS 10.5)", type_name(wanted),
                        type_text(context, subscript->type));
}

static const Expr *too_many_subscripts(const Context *context, AstExprList subscripts, int32_t rank) {
    return typing_error(context, subscripts.items[rank]->span, "too-many-subscripts",
                        "there are %d subscripts for %d dimensions (MLS 10.5)", subscripts.count, rank);
}

/* Evaluates a subscript that is known before simulation. Returns NULL if it is not, or if it is out of range in an
 * algorithm, where it may never be reached. It becomes a literal unless it differs between places. */
static const Expr *settle_subscript(const Context *context, const Expr *subscript, Dimension dimension, Name name) {
    if (dimension.size == SIZE_UNKNOWN || expr_fixity(context->flattener, subscript) > FIXITY_PARAMETRIC) return NULL;
    bool is_varying = false;
    bool is_quiet = context->trial || context->is_algorithm;
    Value value = structure_evaluate(context->flattener, subscript, context->place, is_quiet, &is_varying);
    if (!value.type) return context->is_algorithm ? NULL : build_error(context, subscript->span);
    FOR_EACH (i, type_leaf_count(value.type)) {
        double position = value.leaves[i].number + (value.type->kind == TYPE_BOOLEAN);
        if (position >= 1 && position <= dimension.size) continue;
        if (is_varying && context->recording) context->recording->is_unique = true;
        if (context->is_algorithm) return NULL;
        return typing_error(context, subscript->span, "subscript-range",
                            "the subscript is %.0f, but this dimension of '%s' has size %d", position, name,
                            dimension.size);
    }
    if (is_varying) return subscript;
    return subscript->kind == EXPR_LITERAL ? subscript : expr_literal(context->arena, value, subscript->span);
}

const Expr *reference_subscripts(const Context *context, const Expr *array, AstExprList subscripts, Span span) {
    if (is_error(array) || subscripts.count == 0) return array;
    const Type *type = array->type;
    if (subscripts.count > type->rank) return too_many_subscripts(context, subscripts, type->rank);
    const Expr **typed = NEW_ARRAY(context->arena, const Expr *, type->rank);
    FOR_EACH (i, subscripts.count) {
        typed[i] = type_subscript(context, subscripts.items[i], (End){array, i, type->dimensions[i]});
        bool is_scalar_subscript = typed[i] && typed[i]->type->rank == 0;
        const Expr *settled =
            is_scalar_subscript ? settle_subscript(context, typed[i], type->dimensions[i], "the array") : NULL;
        if (settled) typed[i] = settled;
    }
    return select_subscripts(context, array, typed, span);
}

const Expr *reference_field(const Context *context, const Expr *record, Name name, Span span) {
    if (is_error(record)) return record;
    int32_t index = record->type->kind == TYPE_RECORD ? record_field_index(record->type->as.record, name) : -1;
    if (index >= 0) return select_field(context, record, index, span);
    return typing_error(context, span, "unknown-name", "%s has no element '%s'", type_text(context, record->type),
                        name);
}

/* The subscripts of part `first`, and the parts after it. */
static const Expr *value_path(const Context *context, const Expr *value, const AstName *name, int32_t first) {
    value = with_span(context, value, name->parts.items[first].span);
    for (int32_t i = first; i < name->parts.count; i++) {
        const AstPart *part = &name->parts.items[i];
        int32_t outer_rank = i == first ? 0 : value->type->rank;
        if (i > first) value = reference_field(context, value, part->name, name->span);
        AstExprList subscripts = part->subscripts;
        if (outer_rank > 0 && subscripts.count > 0) {
            subscripts = (AstExprList){0};
            FOR_EACH (j, outer_rank)
                PUSH(context->arena, subscripts, ast_marker(context->arena, part->span, AST_COLON));
            FOR_EACH (j, part->subscripts.count) PUSH(context->arena, subscripts, part->subscripts.items[j]);
        }
        value = reference_subscripts(context, value, subscripts, name->span);
    }
    return value;
}

/* A slot while its steps are being added. */
typedef struct {
    const Context *context;
    ReferenceUse use;
    Slot *slot;
    Step *steps;
    VECTOR(Dimension) dimensions; /* that the steps leave */
    Exprs late;                   /* for each of those, a subscript that is applied at run time, or NULL */
    bool is_absent;
} Path;

static void keep_dimension(Path *path, Dimension dimension, const Expr *late) {
    PUSH(path->context->arena, path->dimensions, dimension);
    PUSH(path->context->arena, path->late, late);
}

static bool add_subscript(Path *path, Step *step, int32_t index, const AstExpr *ast, Dimension dimension) {
    const Context *context = path->context;
    const Expr *subscript = ast ? type_subscript(context, ast, (End){NULL, index, dimension}) : NULL;
    const Expr *settled = subscript ? settle_subscript(context, subscript, dimension, step->node->name) : NULL;
    if (subscript && is_error(settled ? settled : subscript)) return false;
    /* MLS 11.1.2: to assign an element makes the whole array an output of the algorithm. */
    bool stays_outside = path->use == USE_TARGET && (step->node->scalar || node_is(step->node, RESTRICTION_RECORD));
    if (settled && !stays_outside) {
        step->subscripts[index] = settled;
        if (settled->type->rank > 0) keep_dimension(path, (Dimension){settled->type->dimensions[0].size, NULL}, NULL);
        return true;
    }
    keep_dimension(path, dimension, settled ? settled : subscript);
    if (!subscript || path->use != USE_COMPONENT) return true;
    typing_error(context, subscript->span, "variability", "this subscript must be a parameter expression (MLS 9.3)");
    return false;
}

static bool check_presence(Path *path, Node *node, const Type *shape, const AstPart *part) {
    const Context *context = path->context;
    path->is_absent = !shape && path->use == USE_COMPONENT;
    if (path->use == USE_COMPONENT) return shape;
    if (!shape)
        typing_error(context, part->span, "absent-component",
                     "'%s' is disabled by its condition, so it can only be used in connect equations (MLS 4.4.5)",
                     node->name);
    else if (node->element->as.component.condition)
        report_pedantic(context->flattener->compilation, part->span, "conditional-component",
                        "'%s' is conditional, so it can only be used in connect equations (MLS 4.4.5)", node->name);
    else if (node->parent->kind.is_expandable && !node->is_connected && node->parent->is_elaborated)
        typing_error(context, part->span, "absent-component",
                     "'%s' is in no connect equation, so it is not present in the expandable connector (MLS 9.1.3)",
                     node->name);
    return shape && (!node->parent->is_elaborated || node->is_connected);
}

static bool add_step(Path *path, Node *node, const AstPart *part) {
    const Context *context = path->context;
    if (!node_shape(context->flattener, node)) return false;
    if (node->irregularity && context->recording) context->recording->is_unique = true;
    const Type *shape = node_shape_at(node, node->irregularity ? slot_first_selected(context, path->slot) : 0);
    if (!check_presence(path, node, shape, part)) return false;
    if (part->subscripts.count > shape->rank) {
        too_many_subscripts(context, part->subscripts, shape->rank);
        return false;
    }
    Step *step = &path->steps[path->slot->step_count];
    *step = (Step){node, shape->rank ? NEW_ARRAY(context->arena, const Expr *, shape->rank) : NULL};
    FOR_EACH (i, shape->rank) {
        const AstExpr *subscript = i < part->subscripts.count ? part->subscripts.items[i] : NULL;
        if (!add_subscript(path, step, i, subscript, shape->dimensions[i])) return false;
    }
    path->slot->step_count++;
    return true;
}

static const Type *element_type(const Path *path, Node *node) {
    const Context *context = path->context;
    if (node->scalar) return node->scalar;
    if (path->use == USE_COMPONENT)
        return type_element(context, node_shape_at(node, 0) ? node_shape_at(node, 0) : type_scalar(TYPE_INTEGER));
    if (node_is(node, RESTRICTION_MODEL) || node_is(node, RESTRICTION_BLOCK)) {
        typing_error(context, path->slot->expr.span, "type-mismatch", "'%s' is a %s, which has no value (MLS 6.7)",
                     node->name, ast_restriction_text(node->kind));
        return NULL;
    }
    return node_value_type(context, node, node->type ? 0 : slot_first_selected(context, path->slot));
}

static const Expr *as_literal(const Context *context, const Slot *slot);

static const Expr *without_slots(const Context *context, const Expr *expr) {
    if (!expr || expr->kind == EXPR_SLOT) return expr ? as_literal(context, (const Slot *)expr) : NULL;
    int32_t count = expr_child_count(expr);
    const Expr **children = NEW_ARRAY(context->arena, const Expr *, count);
    FOR_EACH (i, count) children[i] = without_slots(context, expr_child(expr, i));
    return count ? expr_with_children(context->arena, expr, children) : expr;
}

/* The binding of a constant, or of each field of one, in place of its value. NULL inside an array of records. */
static const Expr *as_binding(const Context *context, const Slot *slot) {
    Node *node = slot_target(slot);
    if (node->parent->count != 1 || (!node->scalar && node->dimensions.count > 0) ||
        (node->scalar && node->bindings.count == 0))
        return NULL;
    context->function->function->calls_external = true;
    if (node->scalar)
        return select_subscripts(context, without_slots(context, LAST(node->bindings)->expr),
                                 slot->steps[slot->step_count - 1].subscripts, slot->expr.span);
    int32_t count = slot->expr.type->as.record->count;
    const Expr **fields = NEW_ARRAY(context->arena, const Expr *, count);
    FOR_EACH (i, count) fields[i] = without_slots(context, select_field(context, &slot->expr, i, slot->expr.span));
    return build_list(context, EXPR_RECORD, (ExprList){count, fields}, slot->expr.type, slot->expr.span);
}

/* A function holds the values of the constants that it reads. */
static const Expr *as_literal(const Context *context, const Slot *slot) {
    Flattener *flattener = context->flattener;
    Node *node = slot_target(slot);
    bool is_avoided =
        flattener->options->avoids_external_code && expr_fixity(flattener, &slot->expr) == FIXITY_EXTERNAL;
    const Expr *binding = is_avoided ? as_binding(context, slot) : NULL;
    if (binding) return binding;
    bool is_varying = false;
    if (!structure_require(context, &slot->expr, "what a function reads from outside") ||
        !structure_is_common(context, &slot->expr))
        return build_error(context, slot->expr.span);
    Value value = structure_evaluate(flattener, &slot->expr, context->place, false, &is_varying);
    if (!value.type) return build_error(context, slot->expr.span);
    Expr *literal = expr_new(context->arena, EXPR_LITERAL, value.type, VARIABILITY_CONSTANT, slot->expr.span);
    literal->as.literal.leaves = value.leaves;
    literal->as.literal.name = node->count == type_element_count(value.type) ? node_path(flattener, node) : NULL;
    literal->as.literal.units = attribute_units(flattener, node);
    return literal;
}

static const Expr *finish_path(Path *path, Node *node) {
    const Context *context = path->context;
    Slot *slot = path->slot;
    const Type *element = element_type(path, node);
    if (!element) return build_error(context, slot->expr.span);
    int32_t rank = path->dimensions.count;
    slot->expr.type = rank ? type_with_dimensions(context->arena, element, rank, path->dimensions.items) : element;
    slot->expr.variability = node->value_variability;
    const Expr *value = context->function ? as_literal(context, slot) : &slot->expr;
    return is_error(value) ? value : select_subscripts(context, value, path->late.items, slot->expr.span);
}

static const Expr *class_path(const Context *context, Node *node, const AstName *name, int32_t index, ReferenceUse use);

static const Expr *slot_path(const Context *context, Node *node, const AstName *name, int32_t first, ReferenceUse use);

/* Part `index` is an outer component, for which `inner` stands. If that lies outside the steps so far, it is the same
 * for all that they select. */
static const Expr *through_outer(Path *path, Node *inner, const AstName *name, int32_t index) {
    const Context *context = path->context;
    bool is_inside = inner->parent->depth > path->slot->base->depth && inner->parent->count > 1;
    if (is_inside || (path->dimensions.count > 0 && path->use != USE_VALUE)) {
        report_unsupported(context->flattener->compilation, name->span,
                           "this use of an outer component through an array");
        return build_error(context, name->span);
    }
    const Expr *value = slot_path(context, inner, name, index, path->use);
    for (int32_t i = path->dimensions.count - 1; i >= 0 && !is_error(value); i--) {
        const Expr *late = path->late.items[i];
        if (late && late->type->rank == 0) continue;
        const Expr *size =
            build_integer(context, (late ? late->type->dimensions[0] : path->dimensions.items[i]).size, name->span);
        value = build_fill(context, value, (ExprList){1, &size}, name->span);
    }
    return value;
}

static const Expr *slot_path(const Context *context, Node *node, const AstName *name, int32_t first, ReferenceUse use) {
    Flattener *flattener = context->flattener;
    Path path = {context, use, .steps = NEW_ARRAY(context->arena, Step, name->parts.count - first)};
    path.slot = slot_new(context, SLOT_VARIABLE, node->parent, NULL, VARIABILITY_CONSTANT, name->span);
    path.slot->steps = path.steps;
    for (int32_t i = first;; i++) {
        if (!add_step(&path, node, &name->parts.items[i]))
            return path.is_absent ? NULL : build_error(context, name->span);
        if (i + 1 == name->parts.count) return finish_path(&path, node);
        Node *member = lookup_member(flattener, node, &name->parts.items[i + 1]);
        if (!member) return build_error(context, name->span);
        if (member->is_class) {
            report_pedantic(flattener->compilation, name->span, "class-through-component",
                            "a class can be named through a component only to call a function (MLS 5.3.2)");
            return class_path(context, member, name, i + 1, use);
        }
        if (member->parent != node) return through_outer(&path, member, name, i + 1);
        node = member;
    }
}

static const Expr *enumeration_literal(const Context *context, Node *type, const AstName *name, int32_t index);

static const Expr *component_path(const Context *context, Node *node, const AstName *name, int32_t index,
                                  ReferenceUse use) {
    if (node->parent->is_class && node->parent->scalar && node->parent->scalar->kind == TYPE_ENUMERATION) {
        AstName literal = ast_name(context->arena, name->span, node->name);
        return enumeration_literal(context, node->parent, &literal, 0);
    }
    Frame *frame = index == 0 ? find_frame(context, node) : NULL;
    if (frame) return value_path(context, frame_value(context, frame, node), name, index);
    if (context->function && node->parent == context->function)
        return value_path(context, function_variable(context->flattener, node), name, index);
    if (node->parent->is_class && node->prefix.variability != AST_CONSTANT) return build_error(context, name->span);
    return slot_path(context, node, name, index, use);
}

static const Expr *enumeration_literal(const Context *context, Node *type, const AstName *name, int32_t index) {
    const Enumeration *enumeration = type->scalar->as.enumeration;
    const AstPart *part = &name->parts.items[index];
    FOR_EACH (i, enumeration->count)
        if (enumeration->literals[i] == part->name)
            return value_path(context, expr_number(context->arena, type->scalar, i + 1, name->span), name, index);
    lookup_member(context->flattener, type, part);
    return build_error(context, name->span);
}

static const Expr *class_path(const Context *context, Node *node, const AstName *name, int32_t index,
                              ReferenceUse use) {
    Flattener *flattener = context->flattener;
    for (; node && node->is_class; node = lookup_member(flattener, node, &name->parts.items[++index])) {
        Node *expanded = node_class(flattener, node);
        if (!expanded) return build_error(context, name->span);
        bool is_last = index + 1 == name->parts.count;
        if (is_last && node_is(expanded, RESTRICTION_FUNCTION)) return call_partial(context, node, NULL, name->span);
        if (is_last || name->parts.items[index].subscripts.count > 0)
            return typing_error(context, name->span, "not-a-value", "'%s' is a %s, not a value", node->name,
                                ast_restriction_text(expanded->kind));
        if (expanded->scalar && expanded->scalar->kind == TYPE_ENUMERATION)
            return enumeration_literal(context, expanded, name, index + 1);
    }
    return node ? component_path(context, node, name, index, use) : build_error(context, name->span);
}

static bool is_time(const Context *context, const AstName *name) {
    const AstPart *part = &name->parts.items[0];
    return name->parts.count == 1 && strcmp(part->name, "time") == 0 &&
           (name->is_global || !context->scope || !body_declares(context->flattener, context->scope, part->name));
}

static const Expr *type_time(const Context *context, const AstName *name) {
    const Node *owner = context->scope ? context->scope->node : context->flattener->root;
    if (!node_is(owner, RESTRICTION_MODEL) && !node_is(owner, RESTRICTION_BLOCK) && !node_is(owner, RESTRICTION_CLASS))
        return typing_error(context, name->span, "misplaced-time",
                            "'time' exists only in models and blocks (MLS 3.6.7)");
    const Expr *time = expr_new(context->arena, EXPR_TIME, type_scalar(TYPE_REAL), VARIABILITY_CONTINUOUS, name->span);
    return value_path(context, time, name, 0);
}

const Expr *reference_type(const Context *context, const AstName *name, ReferenceUse use) {
    const Expr *iterator = find_iterator(context, name);
    if (iterator) return value_path(context, iterator, name, 0);
    if (is_time(context, name)) return type_time(context, name);
    return class_path(context, lookup_first(context->flattener, context->scope, name), name, 0, use);
}

Node *reference_simple(const Context *context, const AstExpr *ast) {
    if (ast->kind != AST_REFERENCE) return NULL;
    const AstName *name = &ast->as.reference;
    if (name->is_global || name->parts.count > 1 || name->parts.items[0].subscripts.count > 0) return NULL;
    Node *node =
        find_iterator(context, name) ? NULL : lookup_in_scope(context->flattener, context->scope, name->parts.items);
    return node && !node->is_class ? node : NULL;
}

const Type *reference_index_type(const Context *context, const AstExpr *ast) {
    if (ast->kind != AST_REFERENCE) return NULL;
    const AstName *name = &ast->as.reference;
    if (find_iterator(context, name) || is_time(context, name)) return NULL;
    Node *node = lookup_first(context->flattener, context->scope, name);
    for (int32_t i = 1; node && node->is_class; i++) {
        Node *expanded = node_class(context->flattener, node);
        if (!expanded || (expanded->scalar && i < name->parts.count)) return NULL;
        if (i == name->parts.count) {
            const Type *type = expanded->scalar;
            return type && (type->kind == TYPE_BOOLEAN || type->kind == TYPE_ENUMERATION) ? type : NULL;
        }
        node = lookup_member(context->flattener, node, &name->parts.items[i]);
    }
    return NULL;
}
