/* The grammar's actions that do more than call a constructor: they check what the grammar lets through. */
#include "compiler/syntax/parser.h"

#include <string.h>

static const char *const PREFIX_WORDS[] = {
    "redeclare", "each",   "final", "inner",  "outer",    "replaceable", "encapsulated", "partial", "expandable",
    "pure",      "impure", "flow",  "stream", "discrete", "parameter",   "constant",     "input",   "output"};

enum {
    PURITY = PREFIX_PURE | PREFIX_IMPURE,
    CONNECTION = PREFIX_FLOW | PREFIX_STREAM,
    VARIABILITY = PREFIX_DISCRETE | PREFIX_PARAMETER | PREFIX_CONSTANT,
    CAUSALITY = PREFIX_INPUT | PREFIX_OUTPUT
};

static const unsigned PREFIXES_BY_PLACE[] = {
    [PLACE_FILE] = PREFIX_FINAL,
    [PLACE_CLASS] = PREFIX_REDECLARE | PREFIX_FINAL | PREFIX_INNER | PREFIX_OUTER | PREFIX_REPLACEABLE,
    [PLACE_MODIFICATION] = PREFIX_REDECLARE | PREFIX_EACH | PREFIX_FINAL | PREFIX_REPLACEABLE};

static const char *first_word(unsigned set) {
    return PREFIX_WORDS[__builtin_ctz(set)];
}

Prefixes parse_prefix(Parser *parser, Prefixes before, Prefix prefix, Span span) {
    static const unsigned groups[] = {PURITY, CONNECTION, VARIABILITY, CAUSALITY};
    unsigned rivals = prefix, later = before.set & ~(2U * prefix - 1);
    FOR_EACH (i, COUNT_OF(groups))
        if (groups[i] & prefix) rivals = groups[i];
    if (before.set & rivals)
        parser_error(parser, span, "'%s' cannot follow '%s'", first_word(prefix), first_word(before.set & rivals));
    else if (later)
        parser_error(parser, span, "'%s' must come before '%s'", first_word(prefix), first_word(later));
    return (Prefixes){before.set | prefix, before.set ? span_join(before.span, span) : span};
}

static void allow_prefixes(Parser *parser, Prefixes prefixes, unsigned allowed, const char *what) {
    unsigned others = prefixes.set & ~allowed;
    if (others) parser_error(parser, prefixes.span, "'%s' is not allowed on this %s", first_word(others), what);
}

static AstCausality causality_of(Prefixes prefixes) {
    return prefixes.set & PREFIX_INPUT ? AST_INPUT : prefixes.set & PREFIX_OUTPUT ? AST_OUTPUT : AST_NO_CAUSALITY;
}

static AstTypePrefix type_prefix_of(Prefixes prefixes) {
    unsigned set = prefixes.set;
    return (AstTypePrefix){.connection = set & PREFIX_FLOW     ? AST_FLOW
                                         : set & PREFIX_STREAM ? AST_STREAM
                                                               : AST_POTENTIAL,
                           .variability = set & PREFIX_DISCRETE    ? AST_DISCRETE
                                          : set & PREFIX_PARAMETER ? AST_PARAMETER
                                          : set & PREFIX_CONSTANT  ? AST_CONSTANT
                                                                   : AST_CONTINUOUS,
                           .causality = causality_of(prefixes)};
}

static void set_element_prefixes(AstElement *element, Prefixes prefixes) {
    element->is_redeclare = prefixes.set & PREFIX_REDECLARE;
    element->is_final = prefixes.set & PREFIX_FINAL;
    element->is_inner = prefixes.set & PREFIX_INNER;
    element->is_outer = prefixes.set & PREFIX_OUTER;
    element->is_replaceable = prefixes.set & PREFIX_REPLACEABLE;
}

int32_t parse_open_block(Parser *parser, Span opener) {
    PUSH(parser->scratch, parser->blocks, opener);
    if (parser->blocks.count > AST_MAX_DEPTH) parser_refuse_nesting(parser, opener);
    return parser->blocks.count - 1;
}

static void refuse_closer(Parser *parser, Span opener, Span closer) {
    const char *word = token_text(parser, opener);
    Diagnostic *error =
        parser_error(parser, closer, "expected 'end %s', found 'end %s'", word, token_text(parser, closer));
    diagnostic_add_note(parser->compilation, error, opener, "'%s' begins here", word);
}

void parse_close_block(Parser *parser, int32_t level, Span closer) {
    Span opener = parser->blocks.items[level];
    parser->blocks.count = level;
    if (token_is(parser, closer, token_text(parser, opener))) return;
    refuse_closer(parser, opener, closer);
    parser->is_abandoned = true;
}

OpenClass *parse_class(Parser *parser, Prefixes prefixes, AstClassPrefix kind, Name name, Span span) {
    kind.is_encapsulated = prefixes.set & PREFIX_ENCAPSULATED;
    kind.is_partial = prefixes.set & PREFIX_PARTIAL;
    kind.is_expandable = prefixes.set & PREFIX_EXPANDABLE;
    kind.is_pure = prefixes.set & PREFIX_PURE;
    kind.is_impure = prefixes.set & PREFIX_IMPURE;
    OpenClass *open = NEW(parser->scratch, OpenClass);
    *open = (OpenClass){.prefixes = prefixes, .definition = NEW(parser->arena, AstClass)};
    *open->definition = (AstClass){.prefix = kind, .name = name, .span = span};
    return open;
}

OpenClass *parse_skipped_class(Parser *parser, Prefixes prefixes, AstClassPrefix kind, Name name, Span span) {
    OpenClass *open =
        parse_class(parser, prefixes, kind, name, (Span){span.begin, span.begin + (uint32_t)strlen(name)});
    open->definition->unparsed = span;
    return open;
}

OpenClass *parse_long_class(Parser *parser, OpenClass *open, const char *description) {
    open->definition->description.text = description;
    open->level = parse_open_block(parser, open->definition->span);
    return open;
}

OpenClass *parse_short_class(Parser *parser, OpenClass *open, Prefixes prefixes, AstName base, AstExprList dimensions,
                             const AstModification *modification) {
    allow_prefixes(parser, prefixes, CAUSALITY, "short class definition");
    open->definition->form = AST_SHORT_CLASS;
    open->definition->causality = causality_of(prefixes);
    open->definition->base = (AstBase){base, modification};
    open->definition->dimensions = dimensions;
    return open;
}

OpenClass *parse_class_end(Parser *parser, OpenClass *open, Name name, Span span) {
    if (name != open->definition->name) refuse_closer(parser, open->definition->span, span);
    parser->blocks.count = open->level;
    parser->reading = READING_DECLARATIONS;
    return open;
}

OpenClass *parse_visibility(Parser *parser, OpenClass *open, bool is_protected) {
    parser->reading = READING_DECLARATIONS;
    open->is_protected = is_protected;
    return open;
}

OpenClass *parse_section(Parser *parser, OpenClass *open, AstSection section) {
    parser->reading = section.is_algorithm ? READING_ALGORITHM : READING_EQUATIONS;
    PUSH(parser->arena, open->definition->sections, section);
    return open;
}

/* Before Modelica 3.1 a class could have several annotations, anywhere in its text; they are merged. */
OpenClass *parse_class_annotation(Parser *parser, OpenClass *open, const AstModification *annotation) {
    AstModification *earlier = (AstModification *)open->definition->description.annotation;
    if (!earlier) {
        open->definition->description.annotation = annotation;
        return open;
    }
    FOR_EACH (i, annotation->arguments.count) PUSH(parser->arena, earlier->arguments, annotation->arguments.items[i]);
    return open;
}

AstElement *parse_class_element(Parser *parser, const OpenClass *open, Place place) {
    AstClassPrefix kind = open->definition->prefix;
    unsigned allowed = PREFIXES_BY_PLACE[place] | PREFIX_ENCAPSULATED | PREFIX_PARTIAL;
    if (kind.restriction == RESTRICTION_CONNECTOR) allowed |= PREFIX_EXPANDABLE;
    if (kind.restriction == RESTRICTION_FUNCTION) allowed |= PURITY;
    allow_prefixes(parser, open->prefixes, allowed, ast_restriction_text(kind));
    AstElement *element = ast_class_element(parser->arena, open->definition);
    set_element_prefixes(element, open->prefixes);
    return element;
}

void parse_add_element(Parser *parser, OpenClass *open, AstElement *element) {
    element->is_protected = open->is_protected;
    PUSH(parser->arena, open->definition->elements, element);
}

OpenClause *parse_clause(Parser *parser, Prefixes prefixes, AstName type, AstExprList dimensions) {
    OpenClause *clause = NEW(parser->scratch, OpenClause);
    *clause = (OpenClause){.prefixes = prefixes, .type = type, .dimensions = dimensions};
    return clause;
}

OpenClause *parse_add_component(Parser *parser, OpenClause *clause, AstElement *component, Place place) {
    allow_prefixes(parser, clause->prefixes, PREFIXES_BY_PLACE[place] | CONNECTION | VARIABILITY | CAUSALITY,
                   "component");
    set_element_prefixes(component, clause->prefixes);
    component->as.component.prefix = type_prefix_of(clause->prefixes);
    component->as.component.type = clause->type;
    component->as.component.type_dimensions = clause->dimensions;
    PUSH(parser->scratch, clause->components, component);
    return clause;
}

AstElement *parse_component(Parser *parser, Name name, Span span, AstExprList dimensions,
                            const AstModification *modification) {
    AstElement *element = ast_element(parser->arena, span, AST_COMPONENT, name);
    element->as.component.dimensions = dimensions;
    element->as.component.modification = modification;
    return element;
}

AstElement *parse_constraint(Parser *parser, AstElement *element, const AstBase *constraint,
                             AstDescription description) {
    if (constraint && !element->is_replaceable)
        parser_error(parser, constraint->type.span, "only a replaceable element can have 'constrainedby' (MLS 7.3.2)");
    element->constraint = constraint;
    if (!element->description.text) element->description.text = description.text;
    if (!element->description.annotation) element->description.annotation = description.annotation;
    return element;
}

void parse_add_clause(Parser *parser, OpenClass *open, const OpenClause *clause, const AstBase *constraint,
                      AstDescription description) {
    FOR_EACH (i, clause->components.count)
        parse_add_element(parser, open, parse_constraint(parser, clause->components.items[i], constraint, description));
}

AstBase *parse_base(Parser *parser, AstName type, const AstModification *modification) {
    return arena_copy(parser->arena, &(AstBase){type, modification}, sizeof(AstBase));
}

AstElement *parse_extends(Parser *parser, AstName type, const AstModification *modification,
                          const AstModification *annotation) {
    AstElement *element = ast_element(parser->arena, type.span, AST_EXTENDS, NULL);
    element->as.base = (AstBase){type, modification};
    element->description.annotation = annotation;
    return element;
}

AstElement *parse_import(Parser *parser, Name name, Span span, AstName imported) {
    AstElement *element = ast_element(parser->arena, span, AST_IMPORT, name);
    element->as.imported = imported;
    return element;
}

void parse_add_imports(Parser *parser, OpenClass *open, AstName package, AstLiteralList names) {
    FOR_EACH (i, names.count) {
        AstPart last = {.name = names.items[i].name, .span = names.items[i].span};
        AstName imported = {0};
        FOR_EACH (j, package.parts.count) imported = ast_name_append(parser->arena, imported, package.parts.items[j]);
        parse_add_element(parser, open,
                          parse_import(parser, last.name, last.span, ast_name_append(parser->arena, imported, last)));
    }
}

AstExternal *parse_external_call(Parser *parser, const AstExpr *result, const AstExpr *call) {
    const AstName *function = call->as.call.function;
    const AstArguments *arguments = call->as.call.arguments;
    if (function->parts.count > 1 || function->is_global || function->parts.items[0].subscripts.count)
        parser_error(parser, function->span, "an external function has a plain name");
    if (arguments->named.count || arguments->iterators.count)
        parser_error(parser, call->span, "an external call takes only positional arguments");
    AstExternal *external = NEW(parser->arena, AstExternal);
    *external =
        (AstExternal){.result = result, .function = function->parts.items[0].name, .arguments = arguments->positional};
    return external;
}

AstModification *parse_value(Parser *parser, Span span, AstModification *modification, const AstExpr *value) {
    if (!modification) modification = NEW(parser->arena, AstModification);
    modification->span = span;
    modification->value = value;
    modification->is_break = !value;
    return modification;
}

AstModification *parse_without_breaks(Parser *parser, AstModification *modification) {
    if (modification->breaks.count)
        parser_error(parser, modification->breaks.items[0].span,
                     "'break' removes an element only directly in an extends clause (MLS 7.4)");
    return modification;
}

static AstArgument *new_argument(Parser *parser, Span span, Prefixes prefixes, AstName name) {
    AstArgument *argument = NEW(parser->scratch, AstArgument);
    *argument = (AstArgument){.span = span_join(prefixes.set ? prefixes.span : name.span, span),
                              .is_each = prefixes.set & PREFIX_EACH,
                              .is_final = prefixes.set & PREFIX_FINAL,
                              .name = name};
    return argument;
}

AstArgument *parse_modifier(Parser *parser, Span span, Prefixes prefixes, AstName name,
                            const AstModification *modification, const char *description) {
    allow_prefixes(parser, prefixes, PREFIX_EACH | PREFIX_FINAL, "modifier");
    if (name.is_global) parser_error(parser, name.span, "a modifier names an element, without a leading '.'");
    AstArgument *argument = new_argument(parser, span, prefixes, name);
    argument->modification = modification;
    argument->description = description;
    return argument;
}

AstArgument *parse_redeclaration(Parser *parser, Span span, Prefixes prefixes, const AstElement *element) {
    if (!element->is_redeclare && !element->is_replaceable)
        parser_error(parser, element->span, "expected ',' or '=' before this name, or 'redeclare' before its type");
    AstArgument *argument = new_argument(parser, span, prefixes, ast_name(parser->arena, element->span, element->name));
    argument->element = element;
    return argument;
}

static void require_section(Parser *parser, Span span, Reading reading) {
    if (parser->reading == reading) return;
    parser_error(parser, span, "'%s' belongs in an %s section", token_text(parser, span),
                 reading == READING_ALGORITHM ? "algorithm" : "equation");
}

AstStatement *parse_sides(Parser *parser, Span span, AstStatementKind kind, const AstExpr *left, Span sign,
                          const AstExpr *right) {
    bool is_algorithm = parser->reading == READING_ALGORITHM;
    if (kind == AST_CONNECT)
        require_section(parser, sign, READING_EQUATIONS);
    else if (kind == AST_EQUATION && is_algorithm)
        parser_error(parser, sign, "an algorithm assigns with ':='; '=' is for equations");
    else if (kind == AST_ASSIGNMENT && !is_algorithm)
        parser_error(parser, sign, "an equation is written with '='; ':=' is for algorithms");
    else if (kind == AST_ASSIGNMENT && left->kind == AST_TUPLE && right->kind != AST_CALL)
        parser_error(parser, right->span, "only a function call can be assigned to a list of variables (MLS 11.2.1.1)");
    else if (kind == AST_ASSIGNMENT && left->kind != AST_TUPLE && left->kind != AST_REFERENCE)
        parser_error(parser, left->span, "the left side of ':=' must be a variable (MLS 11.2.1)");
    return ast_sides(parser->arena, span, kind, parse_checked_depth(parser, (AstExpr *)left), right);
}

AstStatement *parse_call_statement(Parser *parser, const AstExpr *call) {
    bool is_call = call->kind == AST_CALL && strcmp(call->as.call.function->parts.items[0].name, "der") != 0;
    if (!is_call) parser_refuse_expression(parser, call);
    AstStatement *statement = ast_statement(parser->arena, call->span, AST_CALL_STATEMENT);
    statement->as.call = call;
    return statement;
}

AstStatement *parse_statement(Parser *parser, Span span, AstStatementKind kind) {
    require_section(parser, span, READING_ALGORITHM);
    return ast_statement(parser->arena, span, kind);
}

AstStatement *parse_branches(Parser *parser, Span span, AstStatementKind kind, AstBranchList branches) {
    AstStatement *statement = ast_statement(parser->arena, span, kind);
    statement->as.branches = branches;
    return statement;
}

AstStatement *parse_loop(Parser *parser, Span span, AstIteratorList iterators, const AstExpr *condition,
                         AstStatementList body) {
    if (condition)
        require_section(parser, (Span){span.begin, span.begin + (uint32_t)strlen("while")}, READING_ALGORITHM);
    if (iterators.count > AST_MAX_DEPTH) parser_refuse_nesting(parser, span);
    AstStatement *statement = ast_statement(parser->arena, span, condition ? AST_WHILE : AST_FOR);
    statement->as.loop.iterators = iterators;
    statement->as.loop.condition = condition;
    statement->as.loop.body = body;
    return statement;
}

AstArguments *parse_positional(Parser *parser, AstArguments *arguments, const AstExpr *value) {
    if (!arguments) arguments = NEW(parser->scratch, AstArguments);
    if (arguments->named.count)
        parser_error(parser, value->span, "a positional argument cannot follow a named one (MLS 12.4.1)");
    PUSH(parser->arena, arguments->positional, value);
    return arguments;
}

AstExpr *parse_sum(Parser *parser, Span span, AstExpr *left, AstOperator op, const AstExpr *right) {
    if (left->kind == AST_SUM) return ast_sum_append(parser->arena, left, span, op, right);
    return ast_binary(parser->arena, span, op, left, right);
}

AstExpr *parse_parentheses(Parser *parser, Span span, AstExprList items) {
    if (items.count == 1 && items.items[0]) return (AstExpr *)items.items[0];
    if (items.count == 1) items.count = 0;
    return ast_list(parser->arena, span, AST_TUPLE, items);
}

/* Editors write `graphics = {}`. */
AstExpr *parse_empty_array(Parser *parser, Span span) {
    if (parser->annotation_depth == 0 && parser->goal != GOAL_ANNOTATION)
        parser_error(parser, span, "an empty array is written fill(0, 0), not {} (MLS 10.4)");
    return ast_list(parser->arena, span, AST_ARRAY, (AstExprList){0});
}

AstExpr *parse_checked_depth(Parser *parser, AstExpr *expr) {
    if (expr->depth > AST_MAX_DEPTH) parser_refuse_nesting(parser, expr->span);
    return expr;
}
