/* The tokens of Modelica, MLS A.1. Three things are settled here so that the grammar has no conflicts:
 * `initial equation` and `initial algorithm` are single tokens, and `end` inside square brackets is its own. */
%option reentrant bison-bridge bison-locations prefix="modelica_" extra-type="Parser *"
%option 8bit never-interactive nodefault nounistd warn
%option noyywrap noinput nounput noyyalloc noyyrealloc noyyfree

%top{
#include "grammar/parser.h"

#define YYSTYPE MODELICA_STYPE
#define YYLTYPE MODELICA_LTYPE
#define YY_DECL static int scan(YYSTYPE *yylval_param, YYLTYPE *yylloc_param, yyscan_t yyscanner)
#define YY_READ_BUF_SIZE (1 << 30)
#define YY_INPUT(buffer, result, capacity) ((result) = (int)token_supply(yyextra, (buffer), (size_t)(capacity)))
#define YY_USER_ACTION advance(yyextra, (uint32_t)yyleng);
#define PREFIX(which) return yylval->prefix = PREFIX_##which, TOKEN_PREFIX
#define OPERATOR(token, which) return yylval->op = AST_##which, (token)
}

%{
static void advance(Parser *parser, uint32_t size) {
    uint32_t begin = parser->source->base + parser->position;
    parser->token = (Span){begin, begin + size};
    parser->position += size;
}
%}

SPACE       [ \t\r\n\f\v]+|"\xC2\xA0"
COMMENT     "//"[^\r\n]*|"/*"([^*]|"*"+[^*/])*"*"+"/"
GAP         ({SPACE}|"//"[^\r\n]*[\r\n]|"/*"([^*]|"*"+[^*/])*"*"+"/")+
TAIL        [\x80-\xBF]
WIDE        [\xC2-\xDF]{TAIL}|[\xE0-\xEF]{TAIL}{2}|[\xF0-\xF4]{TAIL}{3}
DIGITS      [0-9]+
EXPONENT    [eE][+-]?{DIGITS}

%%

{SPACE}|{COMMENT}       ;

"algorithm"             return TOKEN_ALGORITHM;
"and"                   return TOKEN_AND;
"annotation"            { yyextra->annotation_depth = yyextra->brackets.count + 1; return TOKEN_ANNOTATION; }
"block"                 return TOKEN_BLOCK;
"break"                 return TOKEN_BREAK;
"class"                 return TOKEN_CLASS;
"connect"               return TOKEN_CONNECT;
"connector"             return TOKEN_CONNECTOR;
"constrainedby"         return TOKEN_CONSTRAINEDBY;
"der"                   return TOKEN_DER;
"else"                  return TOKEN_ELSE;
"elseif"                return TOKEN_ELSEIF;
"elsewhen"              return TOKEN_ELSEWHEN;
"end"                   return yyextra->square_depth > 0 ? TOKEN_LAST_INDEX : TOKEN_END;
"enumeration"           return TOKEN_ENUMERATION;
"equation"              return TOKEN_EQUATION;
"extends"               return TOKEN_EXTENDS;
"external"              return TOKEN_EXTERNAL;
"false"                 return TOKEN_FALSE;
"for"                   return TOKEN_FOR;
"function"              return TOKEN_FUNCTION;
"if"                    return TOKEN_IF;
"import"                return TOKEN_IMPORT;
"in"                    return TOKEN_IN;
"initial"               return TOKEN_INITIAL;
"initial"{GAP}"algorithm" return TOKEN_INITIAL_ALGORITHM;
"initial"{GAP}"equation" return TOKEN_INITIAL_EQUATION;
"loop"                  return TOKEN_LOOP;
"model"                 return TOKEN_MODEL;
"not"                   return TOKEN_NOT;
"operator"              return TOKEN_OPERATOR;
"or"                    return TOKEN_OR;
"package"               return TOKEN_PACKAGE;
"protected"             return TOKEN_PROTECTED;
"public"                return TOKEN_PUBLIC;
"pure"                  return TOKEN_PURE;
"record"                return TOKEN_RECORD;
"return"                return TOKEN_RETURN;
"then"                  return TOKEN_THEN;
"true"                  return TOKEN_TRUE;
"type"                  return TOKEN_TYPE;
"when"                  return TOKEN_WHEN;
"while"                 return TOKEN_WHILE;
"within"                return TOKEN_WITHIN;

"constant"              PREFIX(CONSTANT);
"discrete"              PREFIX(DISCRETE);
"each"                  PREFIX(EACH);
"encapsulated"          PREFIX(ENCAPSULATED);
"expandable"            PREFIX(EXPANDABLE);
"final"                 PREFIX(FINAL);
"flow"                  PREFIX(FLOW);
"impure"                PREFIX(IMPURE);
"inner"                 PREFIX(INNER);
"input"                 PREFIX(INPUT);
"outer"                 PREFIX(OUTER);
"output"                PREFIX(OUTPUT);
"parameter"             PREFIX(PARAMETER);
"partial"               PREFIX(PARTIAL);
"redeclare"             PREFIX(REDECLARE);
"replaceable"           PREFIX(REPLACEABLE);
"stream"                PREFIX(STREAM);

[A-Za-z_][A-Za-z0-9_]*  {
                            if (token_skip_entry(yyextra, yytext)) {
                                YY_FLUSH_BUFFER;
                                return TOKEN_SKIPPED_ENTRY;
                            }
                            yylval->identifier = name_intern(yyextra->compilation, yytext, (size_t)yyleng);
                            if (!yyextra->follows_restriction || !token_skip_class(yyextra, yytext))
                                return TOKEN_IDENTIFIER;
                            YY_FLUSH_BUFFER;
                            return TOKEN_SKIPPED_CLASS;
                        }
'([^'\\\0\r\n\x80-\xFF]|\\[^\0\r\n\x80-\xFF]|{WIDE})*' { yylval->identifier = token_quoted_name(yyextra); return TOKEN_IDENTIFIER; }
\"([^"\\\0\x80-\xFF]|\\[^\0\x80-\xFF]|{WIDE})*\" { yylval->string = token_string(yyextra, true); return TOKEN_STRING; }
\"([^"\\\0]|\\[^\0])*\" { yylval->string = token_string(yyextra, false); return TOKEN_STRING; }
{DIGITS}                { yylval->expr = token_number(yyextra, yytext, true); return TOKEN_NUMBER; }
({DIGITS}("."[0-9]*)?|"."{DIGITS}){EXPONENT}? { yylval->expr = token_number(yyextra, yytext, false); return TOKEN_NUMBER; }

"+"                     OPERATOR('+', ADD);
"-"                     OPERATOR(TOKEN_ADDITIVE, SUBTRACT);
".+"                    OPERATOR(TOKEN_ADDITIVE, ELEMENT_ADD);
".-"                    OPERATOR(TOKEN_ADDITIVE, ELEMENT_SUBTRACT);
"*"                     OPERATOR('*', MULTIPLY);
".*"                    OPERATOR(TOKEN_DOT_STAR, ELEMENT_MULTIPLY);
"/"                     OPERATOR(TOKEN_DIVISION, DIVIDE);
"./"                    OPERATOR(TOKEN_DIVISION, ELEMENT_DIVIDE);
"^"                     OPERATOR(TOKEN_POWER, POWER);
".^"                    OPERATOR(TOKEN_POWER, ELEMENT_POWER);
"<"                     OPERATOR(TOKEN_RELATION, LESS);
"<="                    OPERATOR(TOKEN_RELATION, LESS_EQUAL);
">"                     OPERATOR(TOKEN_RELATION, GREATER);
">="                    OPERATOR(TOKEN_RELATION, GREATER_EQUAL);
"=="                    OPERATOR(TOKEN_RELATION, EQUAL);
"<>"                    OPERATOR(TOKEN_RELATION, NOT_EQUAL);
":="                    return TOKEN_ASSIGN;
[(\[{]                  { token_open_bracket(yyextra, yytext[0]); return yytext[0]; }
[)\]}]                  { token_close_bracket(yyextra, yytext[0]); return yytext[0]; }
[=,;:.]                 return yytext[0];

    /* Habits from other languages, and typographic signs pasted from documents. */
"!="|"~="|"\xE2\x89\xA0" { parser_refuse_spelling(yyextra, "<>"); OPERATOR(TOKEN_RELATION, NOT_EQUAL); }
"&"|"&&"                { parser_refuse_spelling(yyextra, "and"); return TOKEN_AND; }
"|"|"||"                { parser_refuse_spelling(yyextra, "or"); return TOKEN_OR; }
"!"|"~"                 { parser_refuse_spelling(yyextra, "not"); return TOKEN_NOT; }
"**"                    { parser_refuse_spelling(yyextra, "^"); OPERATOR(TOKEN_POWER, POWER); }
"\xE2\x88\x92"|"\xE2\x80\x93" { parser_refuse_spelling(yyextra, "-"); OPERATOR(TOKEN_ADDITIVE, SUBTRACT); }
"\xC3\x97"|"\xC2\xB7"   { parser_refuse_spelling(yyextra, "*"); OPERATOR('*', MULTIPLY); }

"/*"|"#"[^\r\n]*|{WIDE}|. { parser_refuse_character(yyextra); if (yyextra->is_abandoned) return TOKEN_EOF; }

<<EOF>>                 { advance(yyextra, 0); return TOKEN_EOF; }

%%

/* The scanner's memory comes from the scratch arena. Each block begins with its size, for yyrealloc. */
void *yyalloc(yy_size_t size, yyscan_t scanner) {
    size_t *block = arena_allocate(yyget_extra(scanner)->scratch, sizeof *block + size);
    *block = size;
    return block + 1;
}

void *yyrealloc(void *old, yy_size_t size, yyscan_t scanner) {
    size_t old_size = old ? ((size_t *)old)[-1] : 0;
    void *block = yyalloc(size, scanner);
    return old_size ? memcpy(block, old, old_size < size ? old_size : size) : block;
}

void yyfree(void *block, yyscan_t scanner) {
    (void)block;
    (void)scanner;
}

int modelica_next_token(YYSTYPE *value, YYLTYPE *span, Parser *parser) {
    static const int goal_tokens[] = {[GOAL_FILE] = TOKEN_GOAL_FILE,
                                      [GOAL_CLASS] = TOKEN_GOAL_CLASS,
                                      [GOAL_NAME] = TOKEN_GOAL_NAME,
                                      [GOAL_ANNOTATION] = TOKEN_GOAL_ANNOTATION};
    int token = TOKEN_EOF;
    parser->previous_token = parser->token;
    parser->open_bracket = parser->brackets.count ? LAST(parser->brackets) : (Span){0};
    if (parser->token_count == 0) {
        advance(parser, 0);
        token = goal_tokens[parser->goal];
    } else if (parser->token_count == 1 && parser->goal == GOAL_CLASS) {
        token = TOKEN_CLASS; /* the text of a skipped class begins after its prefixes */
    } else if (!parser->is_abandoned) {
        token = scan(value, span, parser->scanner);
    }
    parser->token_count++;
    parser->follows_restriction = token == TOKEN_MODEL || token == TOKEN_BLOCK || token == TOKEN_FUNCTION ||
                                  token == TOKEN_PACKAGE || token == TOKEN_RECORD || token == TOKEN_CONNECTOR;
    *span = parser->token;
    return token;
}

void parser_run(Parser *parser) {
    yylex_init_extra(parser, &parser->scanner);
    modelica_parse(parser);
}
