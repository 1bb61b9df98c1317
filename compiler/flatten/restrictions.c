/* What each kind of class may contain (MLS 4.6, 12.2), and where each kind of equation and statement may stand
 * (MLS 8, 9.3, 11). */
#include "compiler/flatten/restrictions.h"

#include <string.h>

typedef struct {
    Compilation *compilation;
    const AstClass *text;
    const AstSection *section;
    bool is_in_loop, is_in_when, is_in_block;
} Position;

static bool is_one_of(Name name, const char *const *words, int32_t count) {
    FOR_EACH (i, count)
        if (name[0] == words[i][0] && strcmp(name, words[i]) == 0) return true;
    return false;
}

static void check_name(Compilation *compilation, Name name, Span span) {
    static const char *const reserved[] = {"Real", "Integer", "Boolean", "String"};
    if (is_one_of(name, reserved, COUNT_OF(reserved)))
        report_error(compilation, span, "reserved-name", "the name '%s' is reserved for the predefined type (MLS 4.8)",
                     name);
}

static void report_twice(Compilation *compilation, Name name, Span span, Span first, const char *rule) {
    Diagnostic *error =
        report_error(compilation, span, "duplicate-name", "'%s' is declared twice (MLS %s)", name, rule);
    diagnostic_add_note(compilation, error, first, "the first declaration is here");
}

static void check_literals(Compilation *compilation, Arena *scratch, const AstClass *text) {
    static const char *const attributes[] = {"quantity", "min", "max", "start", "fixed"};
    Map seen = {0};
    FOR_EACH (i, text->literals.count) {
        const AstLiteral *literal = &text->literals.items[i], *earlier = map_get(&seen, literal->name);
        if (earlier) report_twice(compilation, literal->name, literal->span, earlier->span, "4.8.5");
        if (is_one_of(literal->name, attributes, COUNT_OF(attributes)))
            report_error(compilation, literal->span, "reserved-name",
                         "'%s' is an attribute of every enumeration, so it cannot be a literal (MLS 4.8.5.1)",
                         literal->name);
        map_put(scratch, &seen, literal->name, literal);
    }
}

static void check_names(Compilation *compilation, Arena *scratch, const AstClass *text) {
    Map declared = {0}, imported = {0};
    FOR_EACH (i, text->elements.count) {
        const AstElement *element = text->elements.items[i];
        if (!element->name) continue;
        Map *seen = element->kind == AST_IMPORT ? &imported : &declared;
        const AstElement *earlier = map_get(seen, element->name);
        map_put(scratch, seen, element->name, element);
        if (element->kind != AST_IMPORT) {
            if (!text->is_translated) check_name(compilation, element->name, element->span);
            if (earlier) report_twice(compilation, element->name, element->span, earlier->span, "4.2");
        } else if (earlier && !ast_name_equal(&earlier->as.imported, &element->as.imported)) {
            report_error(compilation, element->span, "duplicate-name", "two imports bring the name '%s' (MLS 13.2.2)",
                         element->name);
        }
    }
}

static const char *prefix_word(AstTypePrefix prefix) {
    if (prefix.connection) return prefix.connection == AST_FLOW ? "flow" : "stream";
    return !prefix.causality ? NULL : prefix.causality == AST_INPUT ? "input" : "output";
}

static void check_component(Compilation *compilation, const AstClass *text, const AstElement *element) {
    const AstComponent *component = &element->as.component;
    AstRestriction kind = text->prefix.restriction;
    if (!component->type.is_global && component->type.parts.count == 1 &&
        component->type.parts.items[0].name == element->name)
        report_error(compilation, element->span, "duplicate-name",
                     "a component cannot have the name of its type (MLS 4.2)");
    if (kind == RESTRICTION_RECORD && prefix_word(component->prefix))
        report_error(compilation, element->span, "class-restriction", "a field of a record cannot be '%s' (MLS 4.6)",
                     prefix_word(component->prefix));
    else if (component->prefix.connection == AST_STREAM && kind != RESTRICTION_CONNECTOR && kind != RESTRICTION_CLASS)
        report_error(compilation, element->span, "stream-restriction",
                     "'stream' is allowed only in a connector (MLS 15.1)");
    else if (component->prefix.connection == AST_FLOW && text->prefix.is_expandable)
        report_error(compilation, element->span, "class-restriction",
                     "an expandable connector cannot have a flow variable of its own (MLS 9.1.3)");
    else if (kind == RESTRICTION_PACKAGE && component->prefix.variability != AST_CONSTANT && !element->is_redeclare)
        report_error(compilation, element->span, "class-restriction",
                     "a package holds only classes and constants, and '%s' is not a constant (MLS 4.6)", element->name);
    else if (kind == RESTRICTION_FUNCTION && element->is_protected && component->prefix.causality)
        report_error(compilation, element->span, "function-restriction",
                     "an input or output cannot be protected (MLS 12.2)");
}

static void check_element(Compilation *compilation, const AstClass *text, const AstElement *element) {
    AstRestriction kind = text->prefix.restriction;
    const char *kind_text = ast_restriction_text(text->prefix);
    bool is_data = kind == RESTRICTION_RECORD || kind == RESTRICTION_CONNECTOR;
    bool is_function = element->kind == AST_CLASS && element->as.definition->prefix.restriction == RESTRICTION_FUNCTION;
    if (element->kind == AST_IMPORT) return;
    if (is_data && element->is_protected)
        report_error(compilation, element->span, "class-restriction",
                     "this %s cannot have protected elements (MLS 4.6)", kind_text);
    else if ((is_data || kind == RESTRICTION_FUNCTION) && (element->is_inner || element->is_outer))
        report_error(compilation, element->span, "class-restriction",
                     "an element of this %s cannot be inner or outer (MLS %s)", kind_text, is_data ? "4.6" : "12.2");
    else if (kind == RESTRICTION_OPERATOR && !is_function && element->kind != AST_EXTENDS)
        report_error(compilation, element->span, "class-restriction", "an operator holds only functions (MLS 4.6)");
    else if (element->kind == AST_COMPONENT)
        check_component(compilation, text, element);
    if (element->kind != AST_CLASS || kind == RESTRICTION_OPERATOR) return;
    AstClassPrefix inner = element->as.definition->prefix;
    bool is_operator = inner.restriction == RESTRICTION_OPERATOR || (is_function && inner.is_operator);
    if (is_operator && !text->prefix.is_operator && kind != RESTRICTION_PACKAGE)
        report_error(compilation, element->span, "class-restriction",
                     "an operator belongs in an operator record (MLS 4.6)");
}

static void misplace(Position position, Span span, const char *message) {
    report_error(position.compilation, span, "misplaced", "%s", message);
}

static void check_connection(Position position, Span span, const char *what) {
    const char *place = position.section->is_algorithm ? "an algorithm"
                        : position.is_in_when          ? "a when-equation"
                        : position.section->is_initial ? "an initial equation section"
                                                       : NULL;
    if (place) report_error(position.compilation, span, "misplaced", "%s cannot stand in %s (MLS 9.3)", what, place);
}

static void check_call(Position position, const AstExpr *call) {
    const AstName *function = call->as.call.function;
    Name first = function->parts.items[0].name;
    if (function->parts.count == 2 && strcmp(first, "Connections") == 0)
        check_connection(position, call->span, ast_name_text(position.compilation->arena, function));
    if (function->parts.count > 1 || strcmp(first, "reinit") != 0) return;
    if (!position.is_in_when)
        misplace(position, call->span, "reinit is allowed only in a when-equation (MLS 8.3.6)");
    else if (position.section->is_algorithm)
        report_pedantic(position.compilation, call->span, "misplaced",
                        "reinit belongs in a when-equation, not in an algorithm (MLS 8.3.6)");
}

static void check_when(Position position, Span span) {
    const char *rule = position.section->is_algorithm ? "11.2.7.1" : "8.3.5.2";
    if (position.text->prefix.restriction == RESTRICTION_FUNCTION)
        misplace(position, span, "a function cannot contain 'when' (MLS 12.2)");
    else if (position.is_in_when)
        report_error(position.compilation, span, "misplaced", "'when' cannot be nested in another 'when' (MLS %s)",
                     rule);
    else if (position.section->is_initial)
        misplace(position, span, "'when' cannot stand in an initial section (MLS 8.6)");
    else if (position.section->is_algorithm && position.is_in_block)
        report_pedantic(position.compilation, span, "misplaced",
                        "in an algorithm, 'when' cannot stand inside if, for or while (MLS %s)", rule);
}

static void check_statements(Position position, AstStatementList statements);

static void check_branches(Position position, const AstStatement *statement) {
    if (statement->kind == AST_WHEN) check_when(position, statement->span);
    position.is_in_block = true;
    position.is_in_when |= statement->kind == AST_WHEN;
    FOR_EACH (i, statement->as.branches.count) check_statements(position, statement->as.branches.items[i].body);
}

static void check_statement(Position position, const AstStatement *statement) {
    switch (statement->kind) {
    case AST_EQUATION:
    case AST_ASSIGNMENT: return;
    case AST_CONNECT: check_connection(position, statement->span, "connect"); return;
    case AST_CALL_STATEMENT: check_call(position, statement->as.call); return;
    case AST_IF_STATEMENT:
    case AST_WHEN: check_branches(position, statement); return;
    case AST_FOR:
    case AST_WHILE:
        position.is_in_loop = position.is_in_block = true;
        check_statements(position, statement->as.loop.body);
        return;
    case AST_BREAK:
        if (!position.is_in_loop)
            misplace(position, statement->span, "'break' is allowed only in a for or while loop (MLS 11.2.4)");
        return;
    case AST_RETURN:
        if (position.text->prefix.restriction != RESTRICTION_FUNCTION)
            misplace(position, statement->span, "'return' is allowed only in a function (MLS 11.2.5)");
        return;
    }
}

static void check_statements(Position position, AstStatementList statements) {
    FOR_EACH (i, statements.count) check_statement(position, statements.items[i]);
}

static void check_sections(Compilation *compilation, const AstClass *text) {
    AstRestriction kind = text->prefix.restriction;
    bool has_body = text->external != NULL;
    FOR_EACH (i, text->sections.count) {
        const AstSection *section = &text->sections.items[i];
        if (section->body.count == 0) continue;
        if (kind == RESTRICTION_FUNCTION && (!section->is_algorithm || section->is_initial))
            report_error(compilation, section->span, "function-restriction",
                         "a function cannot have equations or an initial algorithm (MLS 12.2)");
        else if (kind == RESTRICTION_FUNCTION && has_body)
            report_error(compilation, section->span, "function-restriction",
                         "a function has one algorithm section or one external call, not more (MLS 12.2)");
        else if (kind != RESTRICTION_FUNCTION && kind != RESTRICTION_MODEL && kind != RESTRICTION_BLOCK &&
                 kind != RESTRICTION_CLASS)
            report_error(compilation, section->span, "class-restriction",
                         "this %s cannot have equations or algorithms (MLS 4.6)", ast_restriction_text(text->prefix));
        else
            check_statements((Position){.compilation = compilation, .text = text, .section = section}, section->body);
        has_body = true;
    }
    if (text->external && kind != RESTRICTION_FUNCTION)
        report_error(compilation, text->external->span, "class-restriction",
                     "only a function can be external (MLS 12.9)");
}

void restrictions_check_class(Compilation *compilation, const AstClass *text) {
    check_name(compilation, text->name, text->span);
    if (text->form == AST_SHORT_CLASS || text->form == AST_DERIVATIVE_CLASS) return;
    Arena *scratch = arena_scratch(compilation->arena);
    check_literals(compilation, scratch, text);
    check_names(compilation, scratch, text);
    arena_release(scratch);
    FOR_EACH (i, text->elements.count) check_element(compilation, text, text->elements.items[i]);
    check_sections(compilation, text);
}
