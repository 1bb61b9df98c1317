/* Entering components into the flat model: scopes, declarations and variables first, and once everything can be named,
 * their attributes and bindings. */
#include "compiler/flatten/slips.h"
#include "compiler/flatten/subtype.h"
#include "compiler/flatten/typing.h"

static void add_scopes(Flattener *flattener, Node *node) {
    FlatModel *model = flattener->model;
    node->is_declared = true;
    if (node->is_class) {
        const char *path = node_path(flattener, node);
        node->first_scope = model->scopes.count;
        PUSH(flattener->arena, model->scopes,
             (Scope){.name = name_of(flattener->compilation, path), .class_name = path, .span = node->element->span});
        return;
    }
    int32_t first_parent = declare_scope(flattener, node->parent, 0);
    Scope scope = {
        .name = node->name, .class_name = node_path(flattener, node->definition), .span = node->element->span};
    node->first_scope = model->scopes.count;
    RESERVE(flattener->arena, model->scopes, node->count);
    FOR_EACH (i, node->parent->count) {
        scope.parent = first_parent + i;
        scope.array = node->dimensions.count ? node_shape_at(node, i) : NULL;
        for (scope.element = 0; scope.element < node_size_at(node, i); scope.element++)
            model->scopes.items[model->scopes.count++] = scope;
    }
}

int32_t declare_scope(Flattener *flattener, Node *node, int32_t occurrence) {
    if (!node->is_declared) add_scopes(flattener, node);
    return node->first_scope + occurrence;
}

static const char *description_of(const Node *node) {
    FOR_EACH (i, node->layers.count) {
        const Layer *layer = &node->layers.items[i];
        if (!layer->record && layer->modifier->description) return layer->modifier->description;
    }
    return node->element->description.text ? node->element->description.text : node->original->description.text;
}

static Declaration declaration_of(const Flattener *flattener, const Node *node) {
    Declaration declaration = {.name = node->name,
                               .span = node->element->span,
                               .description = description_of(node),
                               .variability = node->variability,
                               .causality = node->causality,
                               .is_top_level = node->causality != CAUSALITY_NONE,
                               .is_helper = node->is_holder,
                               .is_stream = node->prefix.connection == AST_STREAM,
                               .is_final = node->is_final};
    const Node *ancestor = node;
    for (; ancestor != flattener->root && !ancestor->is_class; ancestor = ancestor->parent) {
        declaration.is_protected |= ancestor->is_protected;
        declaration.is_flow |= node->prefix.connection == AST_FLOW && node_is(ancestor, RESTRICTION_CONNECTOR);
        declaration.is_top_level &= ancestor->scalar || node_is(ancestor, RESTRICTION_CONNECTOR) ||
                                    (node_is(ancestor, RESTRICTION_RECORD) && ancestor->causality);
        declaration.is_top_level &= !ancestor->kind.is_expandable;
    }
    declaration.is_package_constant = ancestor->is_class;
    declaration.is_top_level &= !declaration.is_protected && !ancestor->is_class;
    if (declaration.is_package_constant) declaration.variability = VARIABILITY_CONSTANT;
    return declaration;
}

void declare_variable(Flattener *flattener, Node *node) {
    FlatModel *model = flattener->model;
    node->is_declared = true;
    if (node->count == 0) return;
    if (model->variables.count + node->count > MAX_VARIABLES ||
        model->declarations.count + node->parent->count > MAX_DECLARATIONS) {
        report_error(flattener->compilation, node->element->span, "limit",
                     "the model has more than %d scalar variables, or more than %d if each array counts once",
                     MAX_VARIABLES, MAX_DECLARATIONS);
        flattener->is_abandoned = true;
        return;
    }
    if (node->scalar->kind == TYPE_OBJECT) function_complete_object(flattener, node->scalar);
    Declaration common = declaration_of(flattener, node);
    int32_t first_scope = declare_scope(flattener, node->parent, 0);
    Declaration *declarations = NEW_ARRAY(flattener->arena, Declaration, node->parent->count);
    node->first_declaration = model->declarations.count;
    node->first_variable = model->variables.count;
    RESERVE(flattener->arena, model->variables, node->count);
    Variable variable = {.state_select = STATE_DEFAULT, .is_fixed = node->variability <= VARIABILITY_PARAMETER};
    FOR_EACH (i, node->parent->count) {
        int32_t size = node_size_at(node, i);
        if (size == 0) continue;
        declarations[i] = common;
        declarations[i].scope = first_scope + i;
        declarations[i].type = node_shape_at(node, i);
        declarations[i].first_variable = model->variables.count;
        variable.declaration = model->declarations.count;
        PUSH(flattener->arena, model->declarations, &declarations[i]);
        FOR_EACH (j, size) model->variables.items[model->variables.count++] = variable;
    }
    PUSH(flattener->arena, flattener->variables, node);
}

static bool is_always_present(const Node *node) {
    FOR_EACH (i, node->dimensions.count)
        if (!node->dimensions.items[i].size || node->dimensions.items[i].size->kind != AST_INTEGER) return false;
    return !node->element->as.component.condition && !node->is_replaceable && !node->definition->is_replaceable &&
           node->element == node->original && node->definition->element == node->definition->original;
}

/* Recursion that a condition, a size or a redeclaration might end is left to the limit on depth. */
static bool contains_itself(const Node *node) {
    for (const Node *inner = node; inner->parent && is_always_present(inner); inner = inner->parent)
        if (inner->parent->element == node->element) return true;
    return false;
}

static bool may_be_instantiated(Flattener *flattener, Node *node) {
    Compilation *compilation = flattener->compilation;
    const AstElement *element = node->element;
    if (node_is(node, RESTRICTION_PACKAGE) || node_is(node, RESTRICTION_FUNCTION) ||
        node_is(node, RESTRICTION_OPERATOR))
        report_error(compilation, element->span, "illegal-component",
                     "'%s' is a %s, so a model cannot contain one (MLS 4.6)", node->definition->name,
                     ast_restriction_text(node->kind));
    else if (!node->scalar && contains_itself(node))
        report_error(compilation, element->span, "cyclic-definition",
                     "the class of '%s' contains itself without end (MLS 4.4.2)", node->name);
    else if (node->is_partial)
        report_error(compilation, element->span, "partial-class",
                     "'%s' cannot be simulated, because its class '%s' is partial (MLS 4.4.2)",
                     node_path(flattener, node), node->definition->name);
    else if (node_binding(node) && !node_binding(node)->record &&
             (node_is(node, RESTRICTION_MODEL) || node_is(node, RESTRICTION_BLOCK)))
        report_error(compilation, node_binding(node)->modifier->value->span, "illegal-binding",
                     "'%s' is a %s, so it cannot be given a value (MLS 4.4.2.1)", node->name,
                     ast_restriction_text(node->kind));
    else
        return true;
    return false;
}

static void declare_members(Flattener *flattener, Node *node) {
    PUSH(flattener->arena, flattener->components, node);
    declare_scope(flattener, node, 0);
    /* Its elements wait until the connections have said which are present. */
    if (node->kind.is_expandable) return;
    /* The list grows where an inner component is missing. */
    const NodeList *components = node_components(flattener, node);
    FOR_EACH (i, components->count) declare_component(flattener, components->items[i]);
    if (node->prefix.connection == AST_FLOW && overload_home(node)) overload_check_flow(flattener, node);
}

void declare_component(Flattener *flattener, Node *node) {
    if (node->is_outer) {
        /* A disabled outer component asks for no inner one. */
        if (node->element->as.component.condition && (!node_shape(flattener, node) || node->count == 0)) return;
        Node *inner = node_inner(flattener, node);
        if (inner != node && !inner->is_broken) subtype_check_outer(flattener, node, inner);
        if (!node->is_inner || (node_passes_through(node) && inner != node)) return;
    }
    if (!node_shape(flattener, node) || node->count == 0) return;
    if (node != flattener->root && !may_be_instantiated(flattener, node)) return;
    if (!node->scalar)
        declare_members(flattener, node);
    else if (!node->is_declared)
        declare_variable(flattener, node);
    if (node_is(node, RESTRICTION_CONNECTOR) && !node_is(node->parent, RESTRICTION_CONNECTOR))
        validity_check_connector(flattener, node);
}

static void make_binding_equation(const Context *context, const void *source, Variant *variant) {
    Node *node = (Node *)source;
    binding_make(context, node, variant);
    Statement *equation = build_statement(context, STATEMENT_EQUATION, node_binding(node)->modifier->span);
    equation->as.sides.left = slot_whole(context, node, node->element->span);
    equation->as.sides.right = variant->expr;
    variant->is_broken = is_error(variant->expr);
    variant->expr = NULL;
    variant->statements = (StatementList){1, COPY_ARRAY(context->arena, &equation, 1)};
}

static void make_given(const Context *context, const void *source, Variant *variant) {
    (void)context;
    variant->expr = source;
}

/* MLS 8.6. The warning stands where the user could give the value. */
static void bind_to_start(Flattener *flattener, Node *node, Declaration *declaration) {
    declaration->binding = declaration->attributes[ATTRIBUTE_START];
    const Node *place = node_of_user(flattener, node);
    if (place)
        report_warning(flattener->compilation, place->element->span, "no-value",
                       "the parameter '%s' has no value, so %s (MLS 8.6)", node_path(flattener, node),
                       declaration->binding.expr ? "its start is used"
                       : node->is_final || (node->is_protected && node->parent != flattener->root)
                           ? "the default of its type is used"
                           : "a run needs one from -p");
}

static void add_binding(const Context *context, Node *node, Declaration *declaration, Variants *equations) {
    const Layer *layer = node_binding(node);
    const Expr *given = value_override(context, node);
    if (given)
        declaration->binding = template_formula(context, &(Variants){0}, make_given, given);
    else if (layer && declaration->variability <= VARIABILITY_PARAMETER)
        declaration->binding = template_formula(context, &node->bindings, binding_make, node);
    else if (layer)
        template_equation(
            context, equations, make_binding_equation, node,
            (Template){.kind = TEMPLATE_BINDING,
                       .span = layer->modifier->span,
                       .is_unit_unchecked = is_unit_unchecked(layer->scope, node->element->description.annotation)});
    else if (declaration->variability == VARIABILITY_CONSTANT)
        value_evaluate(context->flattener, node, context->place.occurrence);
    else if (declaration->variability == VARIABILITY_PARAMETER &&
             context->flattener->model->variables.items[declaration->first_variable].is_fixed)
        bind_to_start(context->flattener, node, declaration);
    const Expr *value =
        declaration->binding.expr ? declaration->binding.expr : declaration->attributes[ATTRIBUTE_START].expr;
    if (!given) slips_check_bounds(context->flattener->compilation, declaration, value);
}

/* Attributes that the flat model holds as values. `value` is that of the previous occurrence, if it cannot differ. */
static void set_values(Flattener *flattener, AttributeSource *source, int32_t occurrence, Value *value,
                       const Declaration *declaration) {
    if (!source->layer.modifier) return;
    bool is_varying = false;
    Value found = value->type ? *value : attribute_evaluate(flattener, source, occurrence, &is_varying);
    if (!found.type) return;
    if (!is_varying) *value = found;
    Variable *variables = &flattener->model->variables.items[declaration->first_variable];
    FOR_EACH (i, node_size_at(source->node, occurrence)) {
        double number = found.leaves[found.type->rank ? i : 0].number;
        if (source->setting == SETTING_FIXED) variables[i].is_fixed = number != 0;
        if (source->setting == SETTING_STATE_SELECT) variables[i].state_select = (uint8_t)number;
    }
}

static uint8_t start_depth(const AttributeSource *start) {
    const Node *origin = start->layer.modifier && start->layer.scope ? start->layer.scope->node : NULL;
    return origin && !origin->is_class ? (uint8_t)origin->depth : UINT8_MAX;
}

void declare_complete(Flattener *flattener, Node *node) {
    AttributeSource sources[SETTING_COUNT];
    attributes_collect(flattener, node, sources);
    Value values[SETTING_UNIT] = {0};
    const UnitAttributes *units = NULL;
    bool has_varying_units = true;
    Variants equations = {0};
    int32_t next = node->first_declaration;
    int32_t known_errors = flattener->compilation->error_count;
    for (int32_t i = 0; i < node->parent->count && flattener->compilation->error_count == known_errors; i++) {
        if (node_size_at(node, i) == 0) continue;
        Declaration *declaration = flattener->model->declarations.items[next++];
        Context context = context_at(flattener, node->scope, node->parent, i);
        if (has_varying_units) {
            has_varying_units = false;
            units = attribute_units_at(flattener, sources, i, &has_varying_units);
        }
        declaration->units = units;
        declaration->start_depth = start_depth(&sources[SETTING_START]);
        declaration->is_start_final = sources[SETTING_START].is_final || node->is_final;
        FOR_EACH (j, ATTRIBUTE_COUNT)
            if (sources[j].layer.modifier) declaration->attributes[j] = attribute_formula(&context, &sources[j]);
        for (Setting setting = SETTING_FIXED; setting < SETTING_UNIT; setting++)
            set_values(flattener, &sources[setting], i, &values[setting], declaration);
        add_binding(&context, node, declaration, &equations);
    }
}
