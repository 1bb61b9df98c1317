/* The grammar of Modelica 3.6, after MLS A.2. It accepts a little more, so that the actions can name a slip:
 * prefixes in any order and place, equations among statements and the reverse, named arguments anywhere. */
%require "3.8"
%define api.pure full
%define api.prefix {modelica_}
%define api.token.prefix {TOKEN_}
%define api.location.type {Span}
%define parse.error custom
%locations
%param {Parser *parser}
%expect 0

%code requires {
#include "compiler/syntax/parser.h"
}

%code provides {
int modelica_next_token(MODELICA_STYPE *value, MODELICA_LTYPE *span, Parser *parser);
}

%code {
#undef yylex
#define yylex modelica_next_token
#define ARENA (parser->arena)
#define YYMALLOC(size) arena_allocate(parser->scratch, (size))
#define YYFREE(block) ((void)0)
#define YYMAXDEPTH (16 * AST_MAX_DEPTH) /* a level of nesting takes a few entries of the stack */
#define YYLLOC_DEFAULT(result, parts, count)                                                                           \
    ((result) = (Span){(count) ? YYRHSLOC(parts, 1).begin : YYRHSLOC(parts, 0).end, YYRHSLOC(parts, count).end})

static void yyerror(const Span *span, Parser *parser, const char *message);
static int skip_statement(Parser *parser, int token);
}

%union {
    Name identifier;
    const char *string;
    Text text;
    int32_t level;
    AstOperator op;
    Prefix prefix;
    Prefixes prefixes;
    AstClassPrefix kind;
    AstName name;
    AstPart part;
    AstExpr *expr;
    AstExprList exprs;
    AstIterator iterator;
    AstIteratorList iterators;
    AstArguments *arguments;
    AstNamedArgument named;
    AstModification *modification;
    AstArgument *argument;
    AstBreak removal;
    AstDescription description;
    AstStatement *statement;
    AstStatementList statements;
    AstBranch branch;
    AstBranchList branches;
    AstSection section;
    AstElement *element;
    AstBase *base;
    AstLiteral literal;
    AstLiteralList literals;
    AstExternal *external;
    OpenClass *open;
    OpenClause *clause;
}

%token EOF 0 "end of file"
%token GOAL_FILE GOAL_CLASS GOAL_NAME GOAL_ANNOTATION
%token <identifier> IDENTIFIER SKIPPED_CLASS
%token <string> STRING
%token <expr> NUMBER
%token <prefix> PREFIX
%token <op> '+' '*' DOT_STAR ".*" ADDITIVE DIVISION POWER RELATION
%token LAST_INDEX SKIPPED_ENTRY ASSIGN ":="
%token ALGORITHM "algorithm" AND "and" ANNOTATION "annotation" BLOCK "block" BREAK "break" CLASS "class"
%token CONNECT "connect" CONNECTOR "connector" CONSTRAINEDBY "constrainedby" DER "der" ELSE "else" ELSEIF "elseif"
%token ELSEWHEN "elsewhen" END "end" ENUMERATION "enumeration" EQUATION "equation" EXTENDS "extends"
%token EXTERNAL "external" FALSE "false" FOR "for" FUNCTION "function" IF "if" IMPORT "import" IN "in"
%token INITIAL "initial" INITIAL_ALGORITHM "initial algorithm" INITIAL_EQUATION "initial equation" LOOP "loop"
%token MODEL "model" NOT "not" OPERATOR "operator" OR "or" PACKAGE "package" PROTECTED "protected" PUBLIC "public"
%token PURE "pure" RECORD "record" RETURN "return" THEN "then" TRUE "true" TYPE "type" WHEN "when" WHILE "while"
%token WITHIN "within"

%type <string> description_string language
%type <text> strings
%type <level> open_if open_when open_for open_while
%type <op> add_operator mul_operator
%type <prefixes> prefixes
%type <kind> restriction
%type <name> name type_specifier component_reference function_name
%type <part> part
%type <expr> expression else_part simple_expression logical_expression logical_term logical_factor
%type <expr> arithmetic_expression term factor primary call parenthesized reference function_argument subscript
%type <expr> optional_expression condition condition_attribute row modification_expression
%type <exprs> expression_list output_expression_list rows subscripts array_subscripts optional_subscripts
%type <iterator> for_index
%type <iterators> for_indices loop_indices
%type <arguments> function_call_args function_arguments
%type <named> named_argument
%type <modification> modification optional_modification class_modification optional_class_modification
%type <modification> inheritance_modification argument_list annotation_clause optional_annotation
%type <argument> argument
%type <removal> removal
%type <description> description
%type <statement> statement bare_statement
%type <statements> statements
%type <branch> branch
%type <branches> if_branches all_if_branches when_branches
%type <section> section_keyword
%type <element> declaration component_declaration element redeclared_component
%type <base> constraining_clause optional_constraint
%type <literal> enumeration_literal identifier
%type <literals> enum_list identifiers
%type <external> external_function_call
%type <open> class_name class_header declarations sections body external_body composition
%type <open> class_definition short_class_definition short_class_specifier
%type <clause> clause_head component_clause

%%

goal
    : GOAL_FILE stored_definition
    | GOAL_CLASS class_definition           { parser->definition = $class_definition->definition; }
    | GOAL_NAME type_specifier              { parser->name = $type_specifier; }
    | GOAL_ANNOTATION class_modification    { parser->annotation = $class_modification; }
    ;

stored_definition
    : %empty
    | "within" ';'
    | "within" name ';'                     { parser->file->within = $name; }
    | stored_definition class_definition terminator
        { PUSH(ARENA, parser->file->classes, parse_class_element(parser, $class_definition, PLACE_FILE)); }
    ;

/* After an error, go on with the next statement; or right here, if all that lacks is the ';' at the end of a line. */
terminator
    : ';'                                   { parser->is_recovering = false; }
    | recovery
    ;

recovery
    : error
        {
            if (!parser->lacks_semicolon) yychar = skip_statement(parser, yychar);
            if (yychar == TOKEN_EOF) YYABORT;
            parser->lacks_semicolon = false;
            yyerrok;
        }
    ;

/* ---- Classes ---- */

prefixes
    : %empty                                { $$ = (Prefixes){0}; }
    | prefixes PREFIX                       { $$ = parse_prefix(parser, $1, $2, @2); }
    | prefixes "pure"                       { $$ = parse_prefix(parser, $1, PREFIX_PURE, @2); }
    ;

restriction
    : "class"                               { $$ = (AstClassPrefix){.restriction = RESTRICTION_CLASS}; }
    | "model"                               { $$ = (AstClassPrefix){.restriction = RESTRICTION_MODEL}; }
    | "record"                              { $$ = (AstClassPrefix){.restriction = RESTRICTION_RECORD}; }
    | "block"                               { $$ = (AstClassPrefix){.restriction = RESTRICTION_BLOCK}; }
    | "connector"                           { $$ = (AstClassPrefix){.restriction = RESTRICTION_CONNECTOR}; }
    | "type"                                { $$ = (AstClassPrefix){.restriction = RESTRICTION_TYPE}; }
    | "package"                             { $$ = (AstClassPrefix){.restriction = RESTRICTION_PACKAGE}; }
    | "function"                            { $$ = (AstClassPrefix){.restriction = RESTRICTION_FUNCTION}; }
    | "operator"                            { $$ = (AstClassPrefix){.restriction = RESTRICTION_OPERATOR}; }
    | "operator" "record"   { $$ = (AstClassPrefix){.restriction = RESTRICTION_RECORD, .is_operator = true}; }
    | "operator" "function" { $$ = (AstClassPrefix){.restriction = RESTRICTION_FUNCTION, .is_operator = true}; }
    ;

class_name
    : prefixes restriction IDENTIFIER       { $$ = parse_class(parser, $1, $2, $3, @3); }
    ;

class_definition
    : short_class_definition
    | prefixes restriction SKIPPED_CLASS    { $$ = parse_skipped_class(parser, $1, $2, $3, @3); }
    | composition "end" IDENTIFIER          { $$ = parse_class_end(parser, $1, $3, @3); }
    ;

short_class_definition
    : short_class_specifier description     { $$ = $1; $$->definition->description = $2; }
    ;

short_class_specifier
    : class_name '=' prefixes type_specifier optional_subscripts optional_class_modification
        { $$ = parse_short_class(parser, $1, $3, $4, $5, $6); }
    | class_name '=' "enumeration" '(' ')'
        { $$ = $1; $$->definition->form = AST_ENUMERATION_CLASS; }
    | class_name '=' "enumeration" '(' enum_list ')'
        { $$ = $1; $$->definition->form = AST_ENUMERATION_CLASS; $$->definition->literals = $enum_list; }
    | class_name '=' "enumeration" '(' ':' ')'
        { $$ = $1; $$->definition->form = AST_ENUMERATION_CLASS; }
    | class_name '=' "der" '(' type_specifier ',' identifiers ')'
        {
            $$ = $1;
            $$->definition->form = AST_DERIVATIVE_CLASS;
            $$->definition->base.type = $type_specifier;
            $$->definition->literals = $identifiers;
        }
    ;

enum_list
    : enumeration_literal                   { $$ = (AstLiteralList){0}; PUSH(ARENA, $$, $1); }
    | enum_list ',' enumeration_literal     { $$ = $1; PUSH(ARENA, $$, $3); }
    ;

enumeration_literal
    : IDENTIFIER description                { $$ = (AstLiteral){$1, @1, $2}; }
    ;

identifiers
    : identifier                            { $$ = (AstLiteralList){0}; PUSH(ARENA, $$, $1); }
    | identifiers ',' identifier            { $$ = $1; PUSH(ARENA, $$, $3); }
    ;

identifier
    : IDENTIFIER                            { $$ = (AstLiteral){.name = $1, .span = @1}; }
    ;

class_header
    : class_name description_string         { $$ = parse_long_class(parser, $1, $2); }
    | prefixes restriction "extends" IDENTIFIER optional_class_modification description_string
        {
            $$ = parse_long_class(parser, parse_class(parser, $1, $2, $4, @4), $6);
            $$->definition->form = AST_EXTENDING_CLASS;
            $$->definition->base.modification = $5;
        }
    ;

composition
    : body
    | external_body
    ;

body
    : declarations
    | sections
    ;

declarations
    : class_header
    | body "public"                             { $$ = parse_visibility(parser, $1, false); }
    | body "protected"                          { $$ = parse_visibility(parser, $1, true); }
    | declarations element terminator           { $$ = $1; parse_add_element(parser, $1, $2); }
    | declarations component_clause terminator
        { $$ = $1; parse_add_clause(parser, $1, $2, NULL, (AstDescription){0}); }
    | declarations component_clause constraining_clause description terminator
        { $$ = $1; parse_add_clause(parser, $1, $2, $3, $4); }
    | declarations "import" name '.' '{' identifiers '}' description terminator
        { $$ = $1; parse_add_imports(parser, $1, $name, $identifiers); }
    | declarations annotation_clause terminator { $$ = parse_class_annotation(parser, $1, $2); }
    | declarations recovery
    ;

sections
    : body section_keyword                      { $$ = parse_section(parser, $1, $2); }
    | sections statement terminator             { $$ = $1; PUSH(ARENA, LAST($$->definition->sections).body, $2); }
    | sections annotation_clause terminator     { $$ = parse_class_annotation(parser, $1, $2); }
    | sections recovery
    ;

section_keyword
    : "equation"                            { $$ = (AstSection){.span = @1}; }
    | "initial equation"                    { $$ = (AstSection){.span = @1, .is_initial = true}; }
    | "algorithm"                           { $$ = (AstSection){.span = @1, .is_algorithm = true}; }
    | "initial algorithm"                   { $$ = (AstSection){.span = @1, .is_algorithm = true, .is_initial = true}; }
    ;

external_body
    : body "external"[keyword] language external_function_call[call] optional_annotation terminator
        {
            $$ = $1;
            $call->span = span_join(@keyword, @call);
            $call->language = $language;
            $call->annotation = $optional_annotation;
            $$->definition->external = $call;
        }
    | external_body annotation_clause terminator { $$ = parse_class_annotation(parser, $1, $2); }
    ;

language
    : %empty                                { $$ = NULL; }
    | STRING
    ;

external_function_call
    : %empty                                { $$ = NEW(ARENA, AstExternal); }
    | call                                  { $$ = parse_external_call(parser, NULL, $call); }
    | reference '=' call                    { $$ = parse_external_call(parser, $reference, $call); }
    ;

/* ---- Elements ---- */

element
    : class_definition                      { $$ = parse_class_element(parser, $1, PLACE_CLASS); }
    | class_definition constraining_clause description
        { $$ = parse_constraint(parser, parse_class_element(parser, $1, PLACE_CLASS), $2, $3); }
    | "extends" type_specifier optional_annotation
        { $$ = parse_extends(parser, $2, NULL, $3); }
    | "extends" type_specifier inheritance_modification optional_annotation
        { $$ = parse_extends(parser, $2, $3, $4); }
    | "import" IDENTIFIER '=' name description  { $$ = parse_import(parser, $2, @2, $name); }
    | "import" name description                 { $$ = parse_import(parser, LAST($name.parts).name, @name, $name); }
    | "import" name ".*" description            { $$ = parse_import(parser, NULL, @name, $name); }
    | "import" name '.' '*' description         { $$ = parse_import(parser, NULL, @name, $name); }
    ;

constraining_clause
    : "constrainedby" type_specifier optional_class_modification { $$ = parse_base(parser, $2, $3); }
    ;

optional_constraint
    : %empty                                { $$ = NULL; }
    | constraining_clause description
    ;

clause_head
    : prefixes type_specifier optional_subscripts { $$ = parse_clause(parser, $1, $2, $3); }
    ;

component_clause
    : clause_head component_declaration             { $$ = parse_add_component(parser, $1, $2, PLACE_CLASS); }
    | component_clause ',' component_declaration    { $$ = parse_add_component(parser, $1, $3, PLACE_CLASS); }
    ;

component_declaration
    : declaration condition_attribute description   { $$ = $1; $$->as.component.condition = $2; $$->description = $3; }
    ;

condition_attribute
    : %empty                                { $$ = NULL; }
    | "if" expression                       { $$ = $2; }
    ;

declaration
    : IDENTIFIER optional_subscripts optional_modification { $$ = parse_component(parser, $1, @1, $2, $3); }
    ;

/* ---- Modifications ---- */

optional_modification
    : %empty                                { $$ = NULL; }
    | modification
    ;

modification
    : class_modification
    | class_modification '=' modification_expression    { $$ = parse_value(parser, @$, $1, $3); }
    | '=' modification_expression                       { $$ = parse_value(parser, @$, NULL, $2); }
    | ":=" modification_expression          { $$ = parse_value(parser, @$, NULL, $2); }
    ;

modification_expression
    : expression
    | "break"                               { $$ = NULL; }
    ;

optional_class_modification
    : %empty                                { $$ = NULL; }
    | class_modification
    ;

class_modification
    : inheritance_modification              { $$ = parse_without_breaks(parser, $1); }
    ;

inheritance_modification
    : '(' ')'                               { $$ = ast_modification(ARENA, @$, NULL); }
    | '(' argument_list ')'                 { $$ = $2; $$->span = @$; }
    ;

argument_list
    : argument                              { $$ = ast_modification(ARENA, @$, NULL); PUSH(ARENA, $$->arguments, *$1); }
    | removal                               { $$ = ast_modification(ARENA, @$, NULL); PUSH(ARENA, $$->breaks, $1); }
    | SKIPPED_ENTRY                         { $$ = ast_modification(ARENA, @$, NULL); }
    | argument_list ',' argument            { $$ = $1; PUSH(ARENA, $$->arguments, *$3); }
    | argument_list ',' removal             { $$ = $1; PUSH(ARENA, $$->breaks, $3); }
    | argument_list ',' SKIPPED_ENTRY
    ;

removal
    : "break" IDENTIFIER                    { $$ = (AstBreak){.span = @$, .name = $2}; }
    | "break" "connect" '(' reference[from] ',' reference[to] ')'
        { $$ = (AstBreak){.span = @$, .left = $from, .right = $to}; }
    ;

argument
    : prefixes type_specifier optional_modification description_string
        { $$ = parse_modifier(parser, @$, $1, $2, $3, $4); }
    | clause_head redeclared_component optional_constraint
        {
            parse_add_component(parser, $1, $2, PLACE_MODIFICATION);
            $$ = parse_redeclaration(parser, @$, $1->prefixes, parse_constraint(parser, $2, $3, $2->description));
        }
    | short_class_definition optional_constraint
        {
            AstElement *element = parse_class_element(parser, $1, PLACE_MODIFICATION);
            $$ = parse_redeclaration(parser, @$, $1->prefixes, parse_constraint(parser, element, $2, element->description));
        }
    ;

redeclared_component
    : declaration description               { $$ = $1; $$->description = $2; }
    ;

description
    : description_string optional_annotation { $$ = (AstDescription){$1, $2}; }
    ;

description_string
    : %empty                                { $$ = NULL; }
    | STRING
    | strings                               { $$ = text_string(&$1); }
    ;

strings
    : STRING '+' STRING                     { $$ = (Text){.arena = ARENA}; text_printf(&$$, "%s%s", $1, $3); }
    | strings '+' STRING                    { $$ = $1; text_append(&$$, $3); }
    ;

optional_annotation
    : %empty                                { $$ = NULL; }
    | annotation_clause
    ;

annotation_clause
    : "annotation" class_modification       { $$ = $2; }
    ;

/* ---- Equations and statements ---- */

statements
    : %empty                                { $$ = (AstStatementList){0}; }
    | statements statement terminator       { $$ = $1; PUSH(ARENA, $$, $2); }
    | statements recovery
    ;

statement
    : bare_statement description            { $$ = $1; $$->description = $2; }
    ;

bare_statement
    : simple_expression '=' expression      { $$ = parse_sides(parser, @$, AST_EQUATION, $1, @2, $3); }
    | simple_expression ":=" expression     { $$ = parse_sides(parser, @$, AST_ASSIGNMENT, $1, @2, $3); }
    | simple_expression                     { $$ = parse_call_statement(parser, $1); }
    | "connect" '(' reference[from] ',' reference[to] ')'
        { $$ = parse_sides(parser, @$, AST_CONNECT, $from, @1, $to); }
    | "break"                               { $$ = parse_statement(parser, @$, AST_BREAK); }
    | "return"                              { $$ = parse_statement(parser, @$, AST_RETURN); }
    | open_if all_if_branches "end" closer
        { parse_close_block(parser, $1, @closer); $$ = parse_branches(parser, @$, AST_IF_STATEMENT, $2); }
    | open_when when_branches "end" closer
        { parse_close_block(parser, $1, @closer); $$ = parse_branches(parser, @$, AST_WHEN, $2); }
    | open_for loop_indices "loop" statements "end" closer
        { parse_close_block(parser, $1, @closer); $$ = parse_loop(parser, @$, $2, NULL, $4); }
    | open_while condition "loop" statements "end" closer
        { parse_close_block(parser, $1, @closer); $$ = parse_loop(parser, @$, (AstIteratorList){0}, $2, $4); }
    ;

open_if:    "if"                            { $$ = parse_open_block(parser, @1); };
open_when:  "when"                          { $$ = parse_open_block(parser, @1); };
open_for:   "for"                           { $$ = parse_open_block(parser, @1); };
open_while: "while"                         { $$ = parse_open_block(parser, @1); };
closer:     "if" | "when" | "for" | "while";

all_if_branches
    : if_branches
    | if_branches "else" statements         { $$ = $1; PUSH(ARENA, $$, (AstBranch){NULL, $3}); }
    ;

if_branches
    : branch                                { $$ = (AstBranchList){0}; PUSH(ARENA, $$, $1); }
    | if_branches "elseif" branch           { $$ = $1; PUSH(ARENA, $$, $3); }
    ;

when_branches
    : branch                                { $$ = (AstBranchList){0}; PUSH(ARENA, $$, $1); }
    | when_branches "elsewhen" branch       { $$ = $1; PUSH(ARENA, $$, $3); }
    ;

branch
    : condition "then" statements           { $$ = (AstBranch){$1, $3}; }
    ;

condition
    : expression
    | error                                 { $$ = NULL; }
    ;

loop_indices
    : for_indices
    | error                                 { $$ = (AstIteratorList){0}; }
    ;

for_indices
    : for_index                             { $$ = (AstIteratorList){0}; PUSH(ARENA, $$, $1); }
    | for_indices ',' for_index             { $$ = $1; PUSH(ARENA, $$, $3); }
    ;

for_index
    : IDENTIFIER                            { $$ = (AstIterator){$1, @1, NULL}; }
    | IDENTIFIER "in" expression            { $$ = (AstIterator){$1, @1, $3}; }
    ;

/* ---- Expressions ---- */

expression
    : simple_expression                     { $$ = parse_checked_depth(parser, $1); }
    | "if" expression[test] "then" expression[yes] else_part
        { $$ = parse_checked_depth(parser, ast_if(ARENA, @$, $test, $yes, $else_part)); }
    ;

else_part
    : "else" expression                     { $$ = $2; }
    | "elseif" expression[test] "then" expression[yes] else_part[rest] { $$ = ast_if(ARENA, @$, $test, $yes, $rest); }
    ;

simple_expression
    : logical_expression
    | logical_expression ':' logical_expression                         { $$ = ast_range(ARENA, @$, $1, NULL, $3); }
    | logical_expression ':' logical_expression ':' logical_expression  { $$ = ast_range(ARENA, @$, $1, $3, $5); }
    ;

logical_expression
    : logical_term
    | logical_expression "or" logical_term  { $$ = ast_binary(ARENA, @$, AST_OR, $1, $3); }
    ;

logical_term
    : logical_factor
    | "not" logical_factor                      { $$ = ast_unary(ARENA, @$, AST_NOT, $2); }
    | logical_term "and" logical_factor         { $$ = ast_binary(ARENA, @$, AST_AND, $1, $3); }
    | logical_term "and" "not" logical_factor
        { $$ = ast_binary(ARENA, @$, AST_AND, $1, ast_unary(ARENA, span_join(@3, @4), AST_NOT, $4)); }
    ;

logical_factor
    : arithmetic_expression
    | arithmetic_expression RELATION arithmetic_expression { $$ = ast_binary(ARENA, @$, $2, $1, $3); }
    ;

arithmetic_expression
    : term
    | add_operator term                         { $$ = ast_unary(ARENA, @$, $1, $2); }
    | arithmetic_expression add_operator term   { $$ = parse_sum(parser, @$, $1, $2, $3); }
    ;

add_operator: '+' | ADDITIVE;
mul_operator: '*' | ".*" | DIVISION;

term
    : factor
    | term mul_operator factor              { $$ = ast_binary(ARENA, @$, $2, $1, $3); }
    ;

factor
    : primary
    | primary POWER primary                 { $$ = ast_binary(ARENA, @$, $2, $1, $3); }
    ;

primary
    : NUMBER
    | STRING                                { $$ = ast_string(ARENA, @$, $1); }
    | "false"                               { $$ = ast_number(ARENA, @$, AST_BOOLEAN, 0); }
    | "true"                                { $$ = ast_number(ARENA, @$, AST_BOOLEAN, 1); }
    | LAST_INDEX                            { $$ = ast_marker(ARENA, @$, AST_END); }
    | reference
    | call
    | parenthesized
    | parenthesized array_subscripts        { $$ = ast_subscripted(ARENA, @$, $1, $2); }
    | parenthesized '.' IDENTIFIER          { $$ = ast_member(ARENA, @$, $1, $3); }
    | '[' rows ']'                          { $$ = ast_list(ARENA, @$, AST_MATRIX, $2); }
    | '{' expression_list '}'               { $$ = ast_list(ARENA, @$, AST_ARRAY, $2); }
    | '{' '}'                               { $$ = parse_empty_array(parser, @$); }
    | '{' expression "for" for_indices '}'  { $$ = ast_comprehension(ARENA, @$, $2, $4); }
    ;

parenthesized
    : '(' output_expression_list ')'        { $$ = parse_parentheses(parser, @$, $2); }
    ;

output_expression_list
    : optional_expression                               { $$ = (AstExprList){0}; PUSH(ARENA, $$, $1); }
    | output_expression_list ',' optional_expression    { $$ = $1; PUSH(ARENA, $$, $3); }
    ;

optional_expression
    : %empty                                { $$ = NULL; }
    | expression
    ;

rows
    : row                                   { $$ = (AstExprList){0}; PUSH(ARENA, $$, $1); }
    | rows ';' row                          { $$ = $1; PUSH(ARENA, $$, $3); }
    ;

row
    : expression_list                       { $$ = ast_list(ARENA, @$, AST_ARRAY, $1); }
    ;

expression_list
    : expression                            { $$ = (AstExprList){0}; PUSH(ARENA, $$, $1); }
    | expression_list ',' expression        { $$ = $1; PUSH(ARENA, $$, $3); }
    ;

call
    : function_name function_call_args      { $$ = ast_call(ARENA, @$, AST_CALL, $1, *$2); }
    ;

function_name
    : component_reference
    | "der"                                 { $$ = ast_name(ARENA, @$, name_of(parser->compilation, "der")); }
    | "initial"                             { $$ = ast_name(ARENA, @$, name_of(parser->compilation, "initial")); }
    | "pure"                                { $$ = ast_name(ARENA, @$, name_of(parser->compilation, "pure")); }
    ;

function_call_args
    : '(' ')'                               { $$ = NEW(parser->scratch, AstArguments); }
    | '(' function_arguments ')'            { $$ = $2; }
    | '(' expression "for" for_indices ')'  { $$ = parse_positional(parser, NULL, $2); $$->iterators = $4; }
    ;

function_arguments
    : function_argument                         { $$ = parse_positional(parser, NULL, $1); }
    | named_argument                            { $$ = NEW(parser->scratch, AstArguments); PUSH(ARENA, $$->named, $1); }
    | function_arguments ',' function_argument  { $$ = parse_positional(parser, $1, $3); }
    | function_arguments ',' named_argument     { $$ = $1; PUSH(ARENA, $$->named, $3); }
    ;

named_argument
    : IDENTIFIER '=' function_argument      { $$ = (AstNamedArgument){$1, @1, $3}; }
    ;

function_argument
    : expression
    | "function" type_specifier function_call_args
        {
            if ($3->positional.count) parser_error(parser, @3, "the arguments that 'function' binds must be named");
            $$ = ast_call(ARENA, @$, AST_PARTIAL_FUNCTION, $2, *$3);
        }
    ;

/* ---- Names ---- */

name
    : IDENTIFIER                            { $$ = ast_name(ARENA, @1, $1); }
    | name '.' IDENTIFIER                   { $$ = ast_name_append(ARENA, $1, (AstPart){.name = $3, .span = @3}); }
    ;

type_specifier
    : name
    | '.' name                              { $$ = $2; $$.is_global = true; $$.span = @$; }
    ;

reference
    : component_reference                   { $$ = ast_reference(ARENA, $1); }
    ;

component_reference
    : part                                  { $$ = ast_name_append(ARENA, (AstName){0}, $1); $$.span = @$; }
    | '.' part                              { $$ = ast_name_append(ARENA, (AstName){.is_global = true}, $2); $$.span = @$; }
    | component_reference '.' part          { $$ = ast_name_append(ARENA, $1, $3); $$.span = @$; }
    ;

part
    : IDENTIFIER optional_subscripts        { $$ = (AstPart){$1, @1, $2}; }
    ;

optional_subscripts
    : %empty                                { $$ = (AstExprList){0}; }
    | array_subscripts
    ;

array_subscripts
    : '[' subscripts ']'                    { $$ = $2; }
    ;

subscripts
    : subscript                             { $$ = (AstExprList){0}; PUSH(ARENA, $$, $1); }
    | subscripts ',' subscript              { $$ = $1; PUSH(ARENA, $$, $3); }
    ;

subscript
    : ':'                                   { $$ = ast_marker(ARENA, @$, AST_COLON); }
    | expression
    ;

%%

/* With custom reports, this is called only when the stack is full. */
static void yyerror(const Span *span, Parser *parser, const char *message) {
    (void)message;
    parser_refuse_nesting(parser, *span);
}

static int yyreport_syntax_error(const yypcontext_t *context, Parser *parser) {
    yysymbol_kind_t expected[YYNTOKENS];
    const char *names[YYNTOKENS];
    int count = yypcontext_expected_tokens(context, expected, YYNTOKENS);
    FOR_EACH (i, count) names[i] = yysymbol_name(expected[i]);
    parser_refuse_token(parser, yysymbol_name(yypcontext_token(context)), names, count);
    return 0;
}

/* Drops tokens up to and including the next ';'. Returns the new lookahead. */
static int skip_statement(Parser *parser, int token) {
    MODELICA_STYPE value;
    Span span;
    while (token != ';' && token != TOKEN_EOF) token = modelica_next_token(&value, &span, parser);
    /* That ';' may have ended a row of a matrix, whose rest will not parse either. */
    parser->is_recovering = parser->square_depth > 0;
    parser->brackets.count = parser->square_depth = parser->annotation_depth = 0;
    return token == ';' ? TOKEN_MODELICA_EMPTY : token;
}
