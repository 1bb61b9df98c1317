/* Flattening, MLS 5.6: the order of its stages.
 * Input:  the name of a class in a library.
 * Output: the flat model.
 * Method: declare every component, which settles sizes and conditions; make the connections; add bindings and
 * equations; then fold what can no longer change. Classes, constants and functions are visited only when a stage needs
 * them. */
#include "compiler/flatten/slips.h"
#include "compiler/flatten/typing.h"

#include <math.h>
#include <string.h>

static double setting(Flattener *flattener, Body *scope, const AstModification *entry, const char *name) {
    const AstExpr *ast = ast_find_value(entry, name);
    if (!ast) return NAN;
    Context context = context_at(flattener, scope, flattener->root, 0);
    const Expr *expr = expression_scalar(&context, ast, TYPE_REAL, name);
    Value value = structure_require(&context, expr, name) ? structure_decide(&context, expr) : (Value){0};
    return value.type ? value.leaves->number : NAN;
}

static const char *text_setting(const AstModification *entry, const char *name) {
    const AstExpr *ast = ast_find_value(entry, name);
    return ast && ast->kind == AST_STRING ? ast->as.string : NULL;
}

/* MLS 18.4. Each setting comes from the first of the class and its base classes that has it. */
static void read_experiment(Flattener *flattener) {
    FlatModel *model = flattener->model;
    Experiment *experiment = &model->experiment;
    *experiment = (Experiment){NAN, NAN, NAN, NAN, NULL, NAN};
    for (Body *body = flattener->root->body; body; body = body_next(body)) {
        const AstModification *entry = ast_find_argument(body->text->description.annotation, "experiment");
        const AstModification *own = ast_find_argument(body->text->description.annotation, "__simcc");
        slips_check_experiment(flattener->compilation, body->text->description.annotation);
        if (isnan(experiment->start)) experiment->start = setting(flattener, body, entry, "StartTime");
        if (isnan(experiment->stop)) experiment->stop = setting(flattener, body, entry, "StopTime");
        if (isnan(experiment->interval)) experiment->interval = setting(flattener, body, entry, "Interval");
        if (isnan(experiment->tolerance)) experiment->tolerance = setting(flattener, body, entry, "Tolerance");
        if (isnan(experiment->step)) experiment->step = setting(flattener, body, own, "step");
        if (!experiment->solver) experiment->solver = text_setting(own, "solver");
        if (!model->time_unit) model->time_unit = text_setting(own, "timeUnit");
    }
}

static Node *find_model(Flattener *flattener, const AstName *name) {
    Node *node = lookup_first(flattener, NULL, name);
    for (int32_t i = 1; node && i < name->parts.count; i++) {
        /* Whoever names a class on the command line may reach into any class. */
        Node *owner = node_class(flattener, node);
        node = owner ? node_member(flattener, owner, name->parts.items[i].name) : NULL;
        if (owner && (!node || !node->is_class)) return lookup_class(flattener, NULL, name);
    }
    return node;
}

static bool create_root(Flattener *flattener, const AstName *name) {
    Node *definition = find_model(flattener, name);
    if (!definition) return false;
    FlatModel *model = flattener->model;
    const AstClass *text = definition->element->as.definition;
    model->name = ast_name_text(flattener->arena, name);
    model->description = text->description.text;
    model->span = text->span;
    PUSH(flattener->arena, model->scopes, (Scope){.parent = -1, .class_name = model->name, .span = text->span});
    Node *root = flattener->root =
        node_new(flattener, NULL, ast_element(flattener->arena, text->span, AST_COMPONENT, text->name), NULL);
    root->name = model->name;
    root->definition = definition;
    root->count = root->size = 1;
    root->shaping = FINISHED;
    root->is_declared = true;
    return node_expand(flattener, root);
}

static bool may_be_simulated(Flattener *flattener) {
    const Node *root = flattener->root;
    const FlatModel *model = flattener->model;
    if (!node_is(root, RESTRICTION_MODEL) && !node_is(root, RESTRICTION_BLOCK) && !node_is(root, RESTRICTION_CLASS))
        report_error(flattener->compilation, model->span, "not-a-model",
                     "'%s' is a %s; only a model or a block can be simulated (MLS 4.6)", model->name,
                     ast_restriction_text(root->kind));
    else if (root->is_partial)
        report_error(flattener->compilation, model->span, "partial-class",
                     "'%s' is partial, so it cannot be simulated (MLS 4.4.2)", model->name);
    else
        return true;
    return false;
}

static void list_folded_names(Flattener *flattener) {
    StringList names = flattener->options->folded;
    FOR_EACH (i, names.count) {
        /* Only a quick filter, so every word of the name may go in. */
        for (const char *word = names.items[i]; *word;) {
            size_t length = *word == '\'' && strchr(word + 1, '\'') ? (size_t)(strchr(word + 1, '\'') - word) + 1
                                                                    : strcspn(word, ".[");
            Name name = name_intern(flattener->compilation, word, length);
            map_put(flattener->arena, &flattener->folded_names, name, name);
            word += length + (word[length] != '\0');
        }
    }
}

/* Bindings name further constants, so the list grows. */
static void complete(Flattener *flattener, int32_t *next_variable) {
    while (*next_variable < flattener->variables.count)
        declare_complete(flattener, flattener->variables.items[(*next_variable)++]);
}

/* Nothing needs these values yet, so a function that fails or works too long is left to the run. */
static void fold_if_possible(Flattener *flattener, Node *node) {
    Compilation *compilation = flattener->compilation;
    int32_t known = compilation->diagnostics.count;
    int32_t known_errors = compilation->error_count;
    FOR_EACH (i, node->parent->count)
        if (node_size_at(node, i) > 0 && !value_evaluate(flattener, node, i)) break;
    for (int32_t i = known; i < compilation->diagnostics.count; i++)
        if (strcmp(compilation->diagnostics.items[i]->code, "evaluation-failed") != 0) return;
    compilation->diagnostics.count = known;
    compilation->error_count = known_errors;
}

static void fold_settled(Flattener *flattener, NodeList variables) {
    FOR_EACH (i, variables.count) {
        Node *node = variables.items[i];
        if (node->variability <= VARIABILITY_PARAMETER && value_is_settled(flattener, node))
            fold_if_possible(flattener, node);
    }
}

static void record_folded(Flattener *flattener, const Node *node) {
    FOR_EACH (i, node->values ? node->count : 0) {
        Variable *variable = &flattener->model->variables.items[node->first_variable + i];
        variable->is_folded = node->evaluations[node_parent_occurrence(node, i)] == FINISHED;
        variable->value = node->values[i];
    }
}

static bool has_errors(const Flattener *flattener, int32_t known_errors) {
    return flattener->compilation->error_count > known_errors;
}

Flattener *flattener_open(Compilation *compilation, Library *library, const AstName *name,
                          const FlattenOptions *options) {
    Arena *arena = compilation->arena;
    Flattener *flattener = NEW(arena, Flattener);
    *flattener = (Flattener){compilation, arena, library, options, .model = NEW(arena, FlatModel)};
    RESERVE(arena, flattener->model->operands, 1); /* an empty row has an address too */
    predefined_create(flattener);
    builtins_create(flattener);
    list_folded_names(flattener);
    connections_begin(flattener);
    return create_root(flattener, name) ? flattener : NULL;
}

FlatModel *flatten(Compilation *compilation, Library *library, const AstName *name, const FlattenOptions *options) {
    int32_t known_errors = compilation->error_count;
    Flattener *flattener = flattener_open(compilation, library, name, options);
    if (!flattener || !may_be_simulated(flattener)) return NULL;
    declare_component(flattener, flattener->root);
    if (flattener->is_abandoned) return NULL;
    /* The variables of a component that could not be declared have no numbers to connect. */
    bool is_declared = !has_errors(flattener, known_errors);
    FOR_EACH (i, is_declared ? flattener->components.count : 0)
        equations_add(flattener, flattener->components.items[i], PASS_CONNECTIONS);
    connections_resolve(flattener);
    int32_t next_variable = 0;
    complete(flattener, &next_variable);
    FOR_EACH (i, flattener->components.count) equations_add(flattener, flattener->components.items[i], PASS_EQUATIONS);
    read_experiment(flattener);
    complete(flattener, &next_variable);
    NodeList ordered = validity_check_cycles(flattener);
    if (has_errors(flattener, known_errors)) return NULL;
    fold_settled(flattener, ordered);
    FOR_EACH (i, flattener->functions.count) {
        TypedFunction *function = flattener->functions.items[i]->function;
        function_read_annotations(flattener, function);
        PUSH(flattener->arena, flattener->model->functions, &function->function);
    }
    FOR_EACH (i, flattener->variables.count) record_folded(flattener, flattener->variables.items[i]);
    connections_finish(flattener);
    return has_errors(flattener, known_errors) ? NULL : flattener->model;
}
