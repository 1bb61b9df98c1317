/* The presence and the dimensions of components, MLS 4.4.5 and 10.1, and with them their occurrences. */
#include "compiler/flatten/typing.h"

static void make_condition(const Context *context, const void *source, Variant *variant) {
    const char *what = "the condition of a component";
    variant->expr = expression_scalar(context, source, TYPE_BOOLEAN, what);
    variant->is_broken = !structure_require(context, variant->expr, what);
}

static void make_size(const Context *context, const void *source, Variant *variant) {
    const char *what = "the size of an array";
    variant->expr = expression_scalar(context, source, TYPE_INTEGER, what);
    variant->is_broken = !structure_require(context, variant->expr, what);
}

/* The finding of one node's shape in each occurrence of its parent. */
typedef struct {
    Flattener *flattener;
    Node *node;
    Variants condition, *sizes;
    bool is_varying;
} Shaping;

/* Inside an empty array of components there may be nothing to read; the number is then zero. */
static bool evaluate(Shaping *shaping, const Context *context, Variants *variants, VariantMaker *make,
                     const AstExpr *ast, double *number) {
    bool is_empty = context->place.occurrence == NO_OCCURRENCE;
    const Variant *variant = template_variant(context, variants, make, ast, NULL);
    if (!variant) return is_empty;
    shaping->is_varying |= variant->recording.is_unique || variant->recording.guards.count > 0;
    Value value = structure_evaluate(shaping->flattener, variant->expr, context->place, false, &shaping->is_varying);
    if (value.type) *number = value.leaves->number;
    return value.type || is_empty;
}

static bool size_from_value(Shaping *shaping, int32_t index, int32_t occurrence, Dimension *dimension) {
    Node *node = shaping->node;
    Recording recording = {0};
    Context context = context_at(shaping->flattener, node->scope, node->parent, occurrence);
    context.recording = &recording;
    const Expr *value = value_override(&context, node);
    const Layer *binding = node_binding(node);
    if (!value && binding) value = binding_select(&context, node, binding);
    if (!value && node->scalar) {
        AttributeSource sources[SETTING_COUNT];
        attributes_collect(shaping->flattener, node, sources);
        const Layer *start = &sources[SETTING_START].layer;
        context.scope = start->scope;
        if (start->modifier && start->rank > 0)
            value = binding_split(&context, expression_type(&context, start->modifier->value), node,
                                  node->dimensions.count);
    }
    shaping->is_varying |= recording.is_unique || recording.guards.count > 0;
    if (occurrence == NO_OCCURRENCE && (!value || is_error(value))) return true;
    if (value && is_error(value)) return false;
    Span span = node->dimensions.items[index].size->span;
    if (!value)
        typing_error(&context, span, "unknown-size", "'%s' has no binding from which to take this size (MLS 10.1)",
                     node->name);
    else if (value->type->rank != node->dimensions.count)
        typing_error(&context, value->span, "size-mismatch", "'%s' has %d dimensions, but this is %s", node->name,
                     node->dimensions.count, type_text(&context, value->type));
    else if (value->type->dimensions[index].size == SIZE_UNKNOWN)
        typing_error(&context, value->span, "unknown-size",
                     "the size of '%s' is taken from this value, so it must be known before simulation (MLS 10.1)",
                     node->name);
    else {
        dimension->size = value->type->dimensions[index].size;
        return true;
    }
    return false;
}

static bool find_dimension(Shaping *shaping, int32_t index, int32_t occurrence, Dimension *dimension) {
    DimensionText text = shaping->node->dimensions.items[index];
    *dimension = (Dimension){0};
    if (text.size->kind == AST_COLON) return size_from_value(shaping, index, occurrence, dimension);
    Context context = context_at(shaping->flattener, text.scope, shaping->node->parent, occurrence);
    double size = 0;
    dimension->index = reference_index_type(&context, text.size);
    if (dimension->index)
        size = index_type_size(dimension->index);
    else if (text.size->kind == AST_INTEGER)
        size = text.size->as.number;
    else if (!evaluate(shaping, &context, &shaping->sizes[index], make_size, text.size, &size))
        return false;
    if (size < 0)
        typing_error(&context, text.size->span, "negative-size",
                     "the size of '%s' is %.0f, which is negative (MLS 10.1)", shaping->node->name, size);
    else if (size > MAX_VARIABLES)
        typing_error(&context, text.size->span, "limit", "an array has at most %d elements", MAX_VARIABLES);
    else
        dimension->size = (int32_t)size;
    return dimension->size == size;
}

bool node_dimension(Flattener *flattener, Node *node, int32_t index, int32_t parent_occurrence, Dimension *dimension) {
    Shaping shaping = {flattener, node, .sizes = NEW_ARRAY(flattener->arena, Variants, node->dimensions.count)};
    if (node->sizing_depth > node->dimensions.count) {
        report_error(flattener->compilation, node->element->span, "cyclic-definition",
                     "the size of '%s' depends on itself (MLS 4.4.4)", node->name);
        return false;
    }
    node->sizing_depth++;
    bool is_found = find_dimension(&shaping, index, parent_occurrence, dimension);
    node->sizing_depth--;
    return is_found;
}

static bool find_presence(Shaping *shaping, int32_t occurrence, bool *is_present) {
    Node *node = shaping->node;
    bool is_own = node->element->as.component.condition || node->original->kind != AST_COMPONENT;
    const AstExpr *condition = (is_own ? node->element : node->original)->as.component.condition;
    double number = 1;
    if (condition) {
        Context context =
            context_at(shaping->flattener, is_own ? node->scope : node->original_scope, node->parent, occurrence);
        if (!evaluate(shaping, &context, &shaping->condition, make_condition, condition, &number)) return false;
    }
    *is_present = number != 0;
    return true;
}

/* `*shape` holds that of the previous occurrence, and is kept if this one is the same. */
static bool find_shape(Shaping *shaping, int32_t occurrence, const Type **shape) {
    Flattener *flattener = shaping->flattener;
    Node *node = shaping->node;
    bool is_present = true;
    if (!find_presence(shaping, occurrence, &is_present)) return false;
    if (!is_present) {
        *shape = NULL;
        return true;
    }
    if (!node_expand(flattener, node)) return false;
    int32_t rank = node->dimensions.count;
    if (rank && !shaping->sizes) shaping->sizes = NEW_ARRAY(flattener->arena, Variants, rank);
    Dimension dimensions[MAX_RANK];
    bool is_same = *shape != NULL;
    FOR_EACH (i, rank) {
        if (node->given_shape)
            dimensions[i] = node->given_shape->dimensions[i];
        else if (!find_dimension(shaping, i, occurrence, &dimensions[i]))
            return false;
        is_same = is_same && (*shape)->dimensions[i].size == dimensions[i].size;
    }
    static const Record no_fields = {.name = "component"};
    static const Type component = {.kind = TYPE_RECORD, .as.record = &no_fields};
    const Type *element = node->scalar ? node->scalar : &component;
    if (!is_same) *shape = rank ? type_with_dimensions(flattener->arena, element, rank, dimensions) : element;
    return true;
}

static bool set_count(Flattener *flattener, Node *node, int64_t count) {
    int32_t limit = node->scalar ? MAX_VARIABLES : MAX_DECLARATIONS;
    node->count = count > limit ? 0 : (int32_t)count;
    if (node->count == count) return true;
    report_error(flattener->compilation, node->element->span, "limit", "'%s' has more than %d elements in all",
                 node_path(flattener, node), limit);
    return false;
}

static bool set_irregular(Flattener *flattener, Node *node, const Type **shapes) {
    int32_t parent_count = node->parent->count;
    int32_t *firsts = NEW_ARRAY(flattener->arena, int32_t, parent_count + 1);
    FOR_EACH (i, parent_count) {
        if (!set_count(flattener, node, (int64_t)firsts[i] + (shapes[i] ? type_element_count(shapes[i]) : 0)))
            return false;
        firsts[i + 1] = node->count;
    }
    int32_t *parents = NEW_ARRAY(flattener->arena, int32_t, node->count);
    FOR_EACH (i, parent_count)
        for (int32_t occurrence = firsts[i]; occurrence < firsts[i + 1]; occurrence++) parents[occurrence] = i;
    node->irregularity = COPY_ARRAY(flattener->arena, (&(Irregularity){shapes, firsts, parents}), 1);
    return true;
}

static bool find_shapes(Flattener *flattener, Node *node) {
    if (!node->parent->is_class && !node_shape(flattener, node->parent)) return false;
    int32_t parent_count = node->parent->count;
    Shaping shaping = {.flattener = flattener, .node = node};
    const Type *shape = NULL;
    if (!find_shape(&shaping, parent_count ? 0 : NO_OCCURRENCE, &shape)) return false;
    const Type *first = shape;
    const Type **shapes = NULL;
    for (int32_t i = 1; shaping.is_varying && i < parent_count; i++) {
        if (!find_shape(&shaping, i, &shape)) return false;
        if (shape != first && !shapes) {
            shapes = NEW_ARRAY(flattener->arena, const Type *, parent_count);
            FOR_EACH (j, i) shapes[j] = first;
        }
        if (shapes) shapes[i] = shape;
    }
    if (shapes) return set_irregular(flattener, node, shapes);
    node->shape = shape;
    node->size = shape ? type_element_count(shape) : 0;
    return set_count(flattener, node, (int64_t)node->size * parent_count);
}

bool node_shape(Flattener *flattener, Node *node) {
    if (node->shaping == IN_PROGRESS) {
        report_error(flattener->compilation, node->element->span, "cyclic-definition",
                     "the size or the condition of '%s' depends on itself (MLS 4.4.4)", node->name);
        node->shaping = FAILED;
    }
    if (node->shaping != NOT_STARTED) return node->shaping == FINISHED;
    if (!nesting_enter(flattener, node->element->span)) return false;
    node->shaping = IN_PROGRESS;
    bool is_found = find_shapes(flattener, node);
    node->shaping = is_found && node->shaping == IN_PROGRESS ? FINISHED : FAILED;
    node->value_variability = node->variability;
    flattener->nesting--;
    return node->shaping == FINISHED;
}
