/* External functions, MLS 12.9: the call, and where its code is found. Also resources that a URI names, MLS 13.5. */
#include "compiler/flatten/typing.h"

#include <string.h>

static const char *resolve_uri(const Context *context, const char *uri, Span span) {
    const char *path = library_resolve_uri(context->flattener->library, uri, span);
    return path ? path : "";
}

/* A String or a vector of them. */
static StringList annotation_strings(const Context *context, const AstModification *annotation, const char *name) {
    const AstExpr *ast = ast_find_value(annotation, name);
    if (!ast) return (StringList){0};
    const Expr *expr = expression_type(context, ast);
    if (!is_error(expr) && expr->type->kind != TYPE_STRING)
        expr = typing_error(context, ast->span, "type-mismatch",
                            "'%s' must be a String or a vector of them (MLS 12.9.4)", name);
    Value value = structure_require(context, expr, "this annotation") ? structure_decide(context, expr) : (Value){0};
    int32_t count = value.type ? type_leaf_count(value.type) : 0;
    const char **strings = NEW_ARRAY(context->arena, const char *, count);
    FOR_EACH (i, count) strings[i] = value.leaves[i].string;
    return (StringList){count, strings};
}

/* MLS 12.9.4: the default is a folder under Resources in the library that has the function's text.
 * Libraries older than SourceDirectory keep their sources in C-Sources. */
static StringList folders(const Context *context, const AstExternal *ast, const char *name, StringList defaults) {
    StringList list = annotation_strings(context, ast->annotation, name);
    if (list.count == 0) {
        const Body *top = context->scope;
        while (top->enclosing) top = top->enclosing;
        const char **uris = NEW_ARRAY(context->arena, const char *, defaults.count);
        FOR_EACH (i, defaults.count)
            uris[i] = arena_printf(context->arena, "modelica://%s/Resources/%s", top->origin->name, defaults.items[i]);
        list = (StringList){defaults.count, uris};
    }
    FOR_EACH (i, list.count) ((const char **)list.items)[i] = resolve_uri(context, list.items[i], ast->span);
    return list;
}

static void add_default_argument(const Context *context, const Expr *variable, Exprs *arguments) {
    PUSH(context->arena, *arguments, variable);
    FOR_EACH (i, variable->type->rank) {
        const Expr *operands[] = {variable, build_integer(context, i + 1, variable->span)};
        const Expr *size =
            build_builtin(context, BUILTIN_SIZE, (ExprList){2, operands}, type_scalar(TYPE_INTEGER), variable->span);
        PUSH(context->arena, *arguments, size);
    }
}

/* MLS 12.9.5: a single scalar output is the return value; all else is passed in the order of declaration. */
static void spell_default_call(const Context *context, const TypedFunction *function, External *external,
                               Exprs *arguments) {
    const Expr *output = function->outputs.count == 1 ? function->outputs.items[0]->local : NULL;
    if (output && output->type->rank == 0) external->result = output;
    FOR_EACH (i, function->node->components.count) {
        const Expr *variable = function->node->components.items[i]->local;
        if (variable != external->result) add_default_argument(context, variable, arguments);
    }
}

static const Expr *type_argument(const Context *context, const AstExpr *ast) {
    const Expr *expr = expression_type(context, ast);
    bool is_size = ast->kind == AST_CALL && strcmp(LAST(ast->as.call.function->parts).name, "size") == 0;
    /* C takes a size as size_t and an Integer as int, so a known size must still be seen to be one. */
    if (!is_size || expr->kind != EXPR_LITERAL || ast->as.call.arguments->positional.count != 2) return expr;
    Arguments operands = call_arguments(context, ast->as.call.arguments);
    return build_builtin(context, BUILTIN_SIZE, (ExprList){2, operands.values}, expr->type, ast->span);
}

const External *external_type(const Context *context, const TypedFunction *function, const AstExternal *ast) {
    External *external = NEW(context->arena, External);
    external->span = ast->span;
    external->is_fortran = ast->language && strcmp(ast->language, "FORTRAN 77") == 0;
    if (ast->language && !external->is_fortran && ast->language[0] != 'C')
        typing_error(context, ast->span, "external-language",
                     "the language must be \"C\", \"FORTRAN 77\" or \"builtin\" (MLS 12.9)");
    external->symbol = ast->function ? ast->function : context->scope->text->name;
    Exprs arguments = {0};
    if (!ast->function) spell_default_call(context, function, external, &arguments);
    FOR_EACH (i, ast->arguments.count) {
        const Expr *argument = type_argument(context, ast->arguments.items[i]);
        PUSH(context->arena, arguments, argument);
    }
    external->arguments = (ExprList){arguments.count, arguments.items};
    if (ast->result) external->result = expression_type(context, ast->result);
    if (external->result && external->result->type->rank > 0)
        typing_error(context, external->result->span, "type-mismatch",
                     "an external function cannot return an array (MLS 12.9.1.2)");
    external->includes = annotation_strings(context, ast->annotation, "Include");
    external->libraries = annotation_strings(context, ast->annotation, "Library");
    external->include_folders = folders(context, ast, "IncludeDirectory", (StringList){1, (const char *[]){"Include"}});
    external->library_folders = folders(context, ast, "LibraryDirectory", (StringList){1, (const char *[]){"Library"}});
    external->source_folders =
        folders(context, ast, "SourceDirectory", (StringList){2, (const char *[]){"Source", "C-Sources"}});
    return external;
}

static bool is_load_resource(const TypedFunction *function) {
    const Body *body = function->main_body;
    return body && strcmp(body->text->name, "loadResource") == 0 && body->enclosing && body->enclosing->enclosing &&
           strcmp(body->enclosing->enclosing->text->name, "ModelicaServices") == 0;
}

const Expr *external_load_resource(const Context *context, const TypedFunction *function, const Expr *uri) {
    if (!is_load_resource(function) || uri->type->rank > 0 || expr_fixity(context->flattener, uri) > FIXITY_PARAMETRIC)
        return NULL;
    Value value = structure_decide(context, uri);
    if (!value.type) return NULL;
    Resource resource = {value.leaves->string, resolve_uri(context, value.leaves->string, uri->span)};
    FlatModel *model = context->flattener->model;
    bool is_new = true;
    FOR_EACH (i, model->resources.count) is_new &= strcmp(model->resources.items[i].uri, resource.uri) != 0;
    if (is_new && resource.path != resource.uri) PUSH(context->arena, model->resources, resource);
    return build_string(context, resource.path, uri->span);
}
