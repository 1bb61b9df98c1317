/* The scalars as a syntax tree.
 * An auxiliary or flow that cannot vary becomes a parameter. What an initial value reads gets a second, *start*
 * parameter with the same equation in start parameters, so every stock has a fixed start that the user can set. */
#include "compiler/xmile/translation.h"

typedef struct {
    Translation *translation;
    Compilation *compilation;
    Arena *arena;
    AstClass *model;
    VECTOR(Scalar *) pending; /* whose start parameters are yet to be written */
    bool is_at_start, has_events;
} Writer;

/* Notes `reader` with the scalars that the node reads as they change; true if it also reads time. */
static bool note_reads(Translation *translation, const Node *node, Scalar *reader) {
    if (node->kind == NODE_SCALAR) PUSH(translation->arena, node->scalar->readers, reader);
    bool reads_time = node->kind == NODE_TIME || node->kind == NODE_ACTIVE;
    FOR_EACH (i, node->kind == NODE_INITIAL ? 0 : node->count)
        reads_time |= note_reads(translation, node->children[i], reader);
    return reads_time;
}

static void find_what_varies(Translation *translation) {
    VECTOR(Scalar *) varying = {0};
    FOR_EACH (i, translation->scalars.count) {
        Scalar *scalar = translation->scalars.items[i];
        scalar->varies = scalar->initial || note_reads(translation, scalar->value, scalar);
        if (scalar->varies) PUSH(translation->arena, varying, scalar);
    }
    FOR_EACH (i, varying.count)
        FOR_EACH (j, varying.items[i]->readers.count) {
            Scalar *reader = varying.items[i]->readers.items[j];
            if (!reader->varies) PUSH(translation->arena, varying, reader);
            reader->varies = true;
        }
    FOR_EACH (i, translation->transit_times.count) {
        const Scalar *scalar = translation->transit_times.items[i];
        if (scalar->varies)
            report_unsupported(translation->compilation, scalar->span, "a conveyor whose transit time varies (%s)",
                               scalar->name);
    }
}

static AstName plain_name(const Writer *writer, Span span, const char *text) {
    return ast_name(writer->arena, span, name_of(writer->compilation, text));
}

/* From the top level, since the file may use any name for a variable. */
static AstName global_name(const Writer *writer, Span span, const char *text) {
    AstName name = {.span = span, .is_global = true};
    for (size_t size; *text; text += size + (text[size] == '.')) {
        size = strcspn(text, ".");
        PUSH(writer->arena, name.parts, (AstPart){.name = name_intern(writer->compilation, text, size), .span = span});
    }
    return name;
}

static const AstExpr *call_of(const Writer *writer, Span span, AstName function, const AstExpr *argument) {
    AstArguments arguments = {0};
    PUSH(writer->arena, arguments.positional, argument);
    return ast_call(writer->arena, span, AST_CALL, function, arguments);
}

static const char *start_name(Writer *writer, Scalar *scalar) {
    if (!scalar->varies) return scalar->name;
    if (!scalar->has_start_parameter) PUSH(writer->translation->arena, writer->pending, scalar);
    scalar->has_start_parameter = true;
    if (!scalar->start_name) scalar->start_name = claim_start_name(writer->translation, scalar);
    return scalar->start_name;
}

static const AstExpr *write_number(Writer *writer, const Node *node);

static bool is_condition(const Node *node) {
    if (node->kind == NODE_NATIVE && strcmp(node->text, "noEvent") == 0) return is_condition(node->children[0]);
    return node->kind == NODE_NOT || (node->kind == NODE_BINARY && node->op >= AST_AND);
}

/* Modelica does not compare Reals for equality. */
static const AstExpr *write_equality(Writer *writer, Span span, bool is_equal, const AstExpr *left,
                                     const AstExpr *right) {
    return ast_binary(writer->arena, span, is_equal ? AST_AND : AST_OR,
                      ast_binary(writer->arena, span, is_equal ? AST_LESS_EQUAL : AST_LESS, left, right),
                      ast_binary(writer->arena, span, is_equal ? AST_GREATER_EQUAL : AST_GREATER, left, right));
}

static const AstExpr *write_condition(Writer *writer, const Node *node) {
    Span span = node->span;
    writer->has_events = true;
    if (!is_condition(node))
        return write_equality(writer, span, false, write_number(writer, node),
                              ast_number(writer->arena, span, AST_REAL, 0));
    if (node->kind == NODE_NATIVE)
        return call_of(writer, span, global_name(writer, span, node->text), write_condition(writer, node->children[0]));
    if (node->kind == NODE_NOT)
        return ast_unary(writer->arena, span, AST_NOT, write_condition(writer, node->children[0]));
    bool is_logical = node->op == AST_AND || node->op == AST_OR;
    const AstExpr *left = (is_logical ? write_condition : write_number)(writer, node->children[0]);
    const AstExpr *right = (is_logical ? write_condition : write_number)(writer, node->children[1]);
    if (node->op == AST_EQUAL || node->op == AST_NOT_EQUAL)
        return write_equality(writer, span, node->op == AST_EQUAL, left, right);
    return ast_binary(writer->arena, span, node->op, left, right);
}

static const AstExpr *write_sum(Writer *writer, const Node *node) {
    const AstExpr *first = write_number(writer, node->children[0]);
    AstExpr *sum = NULL;
    for (int32_t i = 1; i < node->count; i++) {
        const Node *term = node->children[i];
        AstOperator op = term->kind == NODE_NEGATE ? AST_SUBTRACT : AST_ADD;
        const AstExpr *value = write_number(writer, op == AST_SUBTRACT ? term->children[0] : term);
        sum = sum ? ast_sum_append(writer->arena, sum, node->span, op, value)
                  : ast_binary(writer->arena, node->span, op, first, value);
    }
    return sum;
}

static AstExprList write_children(Writer *writer, const Node *node) {
    AstExprList items = {0};
    FOR_EACH (i, node->count) {
        const AstExpr *item = write_number(writer, node->children[i]);
        PUSH(writer->arena, items, item);
    }
    return items;
}

static const AstExpr *write_at_start(Writer *writer, const Node *node) {
    bool was_at_start = writer->is_at_start;
    writer->is_at_start = true;
    const AstExpr *expr = write_number(writer, node);
    writer->is_at_start = was_at_start;
    return expr;
}

static const AstExpr *write_number(Writer *writer, const Node *node) {
    Arena *arena = writer->arena;
    Span span = node->span;
    if (is_condition(node))
        return ast_if(arena, span, write_condition(writer, node), ast_number(arena, span, AST_REAL, 1),
                      ast_number(arena, span, AST_REAL, 0));
    switch (node->kind) {
    case NODE_NUMBER: return ast_number(arena, span, AST_REAL, node->number);
    case NODE_NEGATE: return ast_unary(arena, span, AST_SUBTRACT, write_number(writer, node->children[0]));
    case NODE_SUM: return write_sum(writer, node);
    case NODE_BINARY: {
        AstExprList sides = write_children(writer, node);
        return ast_binary(arena, span, node->op, sides.items[0], sides.items[1]);
    }
    case NODE_IF: {
        const AstExpr *condition = write_condition(writer, node->children[0]),
                      *then = write_number(writer, node->children[1]);
        return ast_if(arena, span, condition, then, write_number(writer, node->children[2]));
    }
    case NODE_LIST: return ast_list(arena, span, AST_ARRAY, write_children(writer, node));
    case NODE_NATIVE:
        writer->has_events |=
            strstr(" floor mod div rem ", arena_printf(writer->translation->arena, " %s ", node->text)) != NULL;
        return ast_call(arena, span, AST_CALL, global_name(writer, span, node->text),
                        (AstArguments){.positional = write_children(writer, node)});
    case NODE_SCALAR:
        return ast_reference(
            arena,
            plain_name(writer, span, writer->is_at_start ? start_name(writer, node->scalar) : node->scalar->name));
    case NODE_TIME:
        return ast_reference(
            arena,
            plain_name(writer, span,
                       writer->is_at_start ? writer->translation->setting_scalars[SETTING_START]->name : "time"));
    case NODE_INITIAL: return write_at_start(writer, node->children[0]);
    case NODE_ACTIVE: return write_number(writer, node->children[writer->is_at_start]);
    default: UNREACHABLE();
    }
}

static AstModification *add_argument(const Writer *writer, AstModification *list, const char *name,
                                     const AstExpr *value) {
    AstModification *inner = ast_modification(writer->arena, list->span, value);
    PUSH(writer->arena, list->arguments,
         (AstArgument){.span = list->span, .name = plain_name(writer, list->span, name), .modification = inner});
    return inner;
}

static const AstExpr *string_of(const Writer *writer, Span span, const char *text) {
    return ast_string(writer->arena, span, arena_string(writer->arena, text, strlen(text)));
}

static AstModification *declare(Writer *writer, const Scalar *scalar, const char *name, AstVariability variability,
                                const AstExpr *binding) {
    Span span = scalar->span;
    AstElement *element = ast_element(writer->arena, span, AST_COMPONENT, name_of(writer->compilation, name));
    AstModification *modification = ast_modification(writer->arena, span, binding);
    element->as.component = (AstComponent){
        .prefix.variability = variability, .type = global_name(writer, span, "Real"), .modification = modification};
    element->is_protected = scalar->is_hidden || name != scalar->name;
    element->is_final = element->is_protected && !scalar->is_setting && !scalar->initial && binding;
    if (scalar->description) element->description.text = string_of(writer, span, scalar->description)->as.string;
    if (scalar->unit) add_argument(writer, modification, "unit", string_of(writer, span, scalar->unit));
    /* A start parameter repeats an equation that is checked where it stands. */
    if (scalar->is_setting || (name != scalar->name && !scalar->initial)) {
        AstModification *annotation = ast_modification(writer->arena, span, NULL);
        add_argument(writer, add_argument(writer, annotation, "__simcc", NULL), "unitCheck",
                     ast_number(writer->arena, span, AST_BOOLEAN, 0));
        element->description.annotation = annotation;
    }
    PUSH(writer->arena, writer->model->elements, element);
    return modification;
}

static void write_scalar(Writer *writer, Scalar *scalar, AstSection *equations) {
    Arena *arena = writer->arena;
    writer->has_events = false;
    const AstExpr *value = write_number(writer, scalar->value);
    if (!scalar->varies) {
        declare(writer, scalar, scalar->name, scalar->is_structural ? AST_CONSTANT : AST_PARAMETER, value);
        return;
    }
    if (writer->has_events && writer->translation->is_stepped)
        value = call_of(writer, value->span, global_name(writer, value->span, "noEvent"), value);
    AstModification *modification = declare(writer, scalar, scalar->name, AST_CONTINUOUS, NULL);
    const AstExpr *left = ast_reference(arena, plain_name(writer, scalar->span, scalar->name));
    if (scalar->initial) {
        add_argument(writer, modification, "start",
                     ast_reference(arena, plain_name(writer, scalar->span, start_name(writer, scalar))));
        add_argument(writer, modification, "fixed", ast_number(arena, scalar->span, AST_BOOLEAN, 1));
        left = call_of(writer, scalar->span, plain_name(writer, scalar->span, "der"), left);
    }
    PUSH(arena, equations->body,
         ast_sides(arena, scalar->initial ? scalar->span : value->span, AST_EQUATION, left, value));
}

static void write_caution(Writer *writer, Caution caution, AstSection *equations) {
    Arena *arena = writer->arena;
    Span span = caution.condition->span;
    const AstExpr *given[] = {write_condition(writer, caution.condition), string_of(writer, span, caution.message),
                              ast_reference(arena, global_name(writer, span, "AssertionLevel.warning"))};
    AstArguments arguments = {0};
    FOR_EACH (i, COUNT_OF(given)) PUSH(arena, arguments.positional, given[i]);
    AstStatement *statement = ast_statement(arena, span, AST_CALL_STATEMENT);
    statement->as.call = ast_call(arena, span, AST_CALL, global_name(writer, span, "assert"), arguments);
    PUSH(arena, equations->body, statement);
}

static const AstModification *write_annotation(const Writer *writer, Span span) {
    const Translation *translation = writer->translation;
    Arena *arena = writer->arena;
    AstModification *annotation = ast_modification(arena, span, NULL),
                    *experiment = add_argument(writer, annotation, "experiment", NULL);
    add_argument(writer, experiment, "StartTime",
                 ast_number(arena, span, AST_REAL, translation->settings[SETTING_START]));
    add_argument(writer, experiment, "StopTime",
                 ast_number(arena, span, AST_REAL, translation->settings[SETTING_STOP]));
    add_argument(writer, experiment, "Interval", ast_number(arena, span, AST_REAL, translation->interval));
    AstModification *own = add_argument(writer, annotation, "__simcc", NULL);
    if (translation->time_unit) add_argument(writer, own, "timeUnit", string_of(writer, span, translation->time_unit));
    if (!translation->is_stepped) return annotation;
    add_argument(writer, own, "solver", string_of(writer, span, translation->method));
    add_argument(writer, own, "step", ast_number(arena, span, AST_REAL, translation->settings[SETTING_STEP]));
    return annotation;
}

static void reverse(const AstElement **elements, int32_t count) {
    FOR_EACH (i, count / 2) {
        const AstElement *first = elements[i];
        elements[i] = elements[count - 1 - i];
        elements[count - 1 - i] = first;
    }
}

/* They were written last, each after one that reads it. In the opposite order a long chain is flattened link by link.
 */
static void put_start_parameters_first(AstClass *model, int32_t count) {
    reverse(model->elements.items, model->elements.count);
    reverse(model->elements.items + count, model->elements.count - count);
}

const AstFile *xmile_write_tree(Translation *translation, Name name, Span span) {
    Arena *arena = translation->compilation->arena;
    Writer writer = {translation, translation->compilation, arena, .model = NEW(arena, AstClass)};
    *writer.model = (AstClass){.form = AST_LONG_CLASS,
                               .prefix.restriction = RESTRICTION_MODEL,
                               .name = name,
                               .span = span,
                               .is_translated = true};
    writer.model->description.annotation = write_annotation(&writer, span);
    find_what_varies(translation);
    AstSection equations = {.span = span};
    FOR_EACH (i, translation->scalars.count) write_scalar(&writer, translation->scalars.items[i], &equations);
    FOR_EACH (i, translation->cautions.count) write_caution(&writer, translation->cautions.items[i], &equations);
    FOR_EACH (i, writer.pending.count) {
        Scalar *scalar = writer.pending.items[i];
        declare(&writer, scalar, start_name(&writer, scalar), AST_PARAMETER,
                write_at_start(&writer, scalar->initial ? scalar->initial : scalar->value));
    }
    put_start_parameters_first(writer.model, writer.pending.count);
    PUSH(arena, writer.model->sections, equations);
    AstFile *file = NEW(arena, AstFile);
    PUSH(arena, file->classes, ast_class_element(arena, writer.model));
    return file;
}
