/* The syntax tree of Modelica 3.6 (MLS appendix A), as written: no name is resolved and nothing is folded.
 * Parentheses leave no node. Trees live in the compilation's arena and are never changed after parsing. */
#ifndef SIMCC_SYNTAX_AST_H
#define SIMCC_SYNTAX_AST_H

#include "compiler/base/compilation.h"

/* No expression, equation, modification or class nests deeper than this, so passes may recurse over trees. */
enum { AST_MAX_DEPTH = 1000 };

typedef struct AstExpr AstExpr;
typedef struct AstStatement AstStatement;
typedef struct AstModification AstModification;
typedef struct AstElement AstElement;
typedef struct AstClass AstClass;

typedef VECTOR(const AstExpr *) AstExprList;

/* ---- Names ---- */

typedef struct {
    Name name;
    Span span;
    AstExprList subscripts; /* only in a component reference */
} AstPart;

/* A dotted name, a type specifier or a component reference. Without parts it is absent. */
typedef struct {
    VECTOR(AstPart) parts;
    Span span;
    bool is_global; /* begins with a dot */
} AstName;

/* ---- Expressions ---- */

typedef enum {
    AST_ADD,
    AST_SUBTRACT,
    AST_ELEMENT_ADD,
    AST_ELEMENT_SUBTRACT,
    AST_MULTIPLY,
    AST_DIVIDE,
    AST_POWER,
    AST_ELEMENT_MULTIPLY,
    AST_ELEMENT_DIVIDE,
    AST_ELEMENT_POWER,
    AST_AND,
    AST_OR,
    AST_NOT,
    AST_LESS,
    AST_LESS_EQUAL,
    AST_GREATER,
    AST_GREATER_EQUAL,
    AST_EQUAL,
    AST_NOT_EQUAL
} AstOperator;

typedef struct {
    AstOperator op; /* one of the four additive ones; AST_ADD for the first term */
    const AstExpr *value;
} AstTerm;

typedef struct {
    Name name;
    Span span;
    const AstExpr *range; /* NULL where it is to be deduced, MLS 11.2.2.1 */
} AstIterator;

typedef VECTOR(AstIterator) AstIteratorList;

typedef struct {
    Name name;
    Span span; /* of the name */
    const AstExpr *value;
} AstNamedArgument;

typedef struct {
    AstExprList positional;
    VECTOR(AstNamedArgument) named;
    AstIteratorList iterators; /* f(e for i in r): e is the only positional argument */
} AstArguments;

typedef enum {
    AST_INTEGER, /* as.number; digits only. One too large for an Integer is AST_REAL. */
    AST_REAL,    /* as.number */
    AST_BOOLEAN, /* as.number is 0 or 1 */
    AST_STRING,  /* as.string, with escapes decoded */
    AST_REFERENCE,
    AST_END,   /* `end` in a subscript */
    AST_COLON, /* ':' as a subscript or a dimension */
    AST_UNARY, /* AST_NOT or an additive operator; -a*b is -(a*b), and -a+b is a sum that begins with -a */
    AST_SUM,   /* two or more terms, from left to right */
    AST_BINARY,
    AST_IF, /* elseif nests in `otherwise` */
    AST_RANGE,
    AST_CALL,             /* also der(x), initial() and pure(f(x)), under those names */
    AST_PARTIAL_FUNCTION, /* as.call: `function f(a = 1)` as an argument */
    AST_ARRAY,            /* as.items: {a, b} */
    AST_COMPREHENSION,    /* {body for i in r, j in s}, iterators as written */
    AST_MATRIX,           /* as.items: the rows of [a, b; c, d], each an AST_ARRAY */
    AST_TUPLE,            /* as.items: (a, , b), NULL where left out; never exactly one item */
    AST_SUBSCRIPTED,      /* (e)[i] */
    AST_MEMBER            /* (e).name */
} AstExprKind;

struct AstExpr {
    AstExprKind kind;
    int32_t depth; /* of the tree below, for AST_MAX_DEPTH */
    Span span;
    union {
        double number;
        const char *string;
        AstName reference;
        struct {
            AstOperator op;
            const AstExpr *operand;
        } unary;
        VECTOR(AstTerm) terms;
        struct {
            AstOperator op;
            const AstExpr *left, *right;
        } binary;
        struct {
            const AstExpr *condition, *then, *otherwise;
        } choice;
        struct {
            const AstExpr *start, *step, *stop; /* step may be NULL */
        } range;
        struct {
            const AstName *function;
            const AstArguments *arguments;
        } call;
        AstExprList items;
        struct {
            const AstExpr *body;
            AstIteratorList iterators;
        } comprehension;
        struct {
            const AstExpr *array;
            AstExprList subscripts;
        } subscripted;
        struct {
            const AstExpr *record;
            Name name;
        } member;
    } as;
};

/* ---- Modifications and annotations ---- */

/* `each final a.b(c = 1) = 2 "text"`, or a redeclaration. */
typedef struct {
    Span span;
    bool is_each, is_final;
    AstName name;                        /* for a redeclaration, the element's name */
    const AstModification *modification; /* may be NULL */
    const char *description;             /* NULL if none */
    const AstElement *element;           /* for `redeclare ...` or `replaceable ...`; else NULL */
} AstArgument;

/* MLS 7.4, only in an extends clause: `break name`, or `break connect(left, right)`. */
typedef struct {
    Span span;
    Name name; /* NULL for a connect */
    const AstExpr *left, *right;
} AstBreak;

struct AstModification {
    Span span;
    VECTOR(AstArgument) arguments;
    VECTOR(AstBreak) breaks;
    const AstExpr *value; /* NULL if none */
    bool is_break;        /* `= break` removes a binding, MLS 7.2.7 */
};

/* An annotation is an AstModification without its graphics, documentation and dialogs.
 * Its span covers all of it: see syntax_parse_annotation. */
typedef struct {
    const char *text;                  /* NULL if none */
    const AstModification *annotation; /* NULL if none */
} AstDescription;

/* ---- Equations and statements share one form ---- */

typedef VECTOR(const AstStatement *) AstStatementList;

typedef struct {
    const AstExpr *condition; /* NULL for else */
    AstStatementList body;
} AstBranch;

typedef VECTOR(AstBranch) AstBranchList;

typedef enum {
    AST_EQUATION,
    AST_ASSIGNMENT, /* the left side is a reference or a tuple */
    AST_CONNECT,    /* as.sides, both references */
    AST_CALL_STATEMENT,
    AST_IF_STATEMENT,
    AST_WHEN,
    AST_FOR,
    AST_WHILE,
    AST_BREAK,
    AST_RETURN
} AstStatementKind;

struct AstStatement {
    AstStatementKind kind;
    Span span; /* without the description */
    AstDescription description;
    union {
        struct {
            const AstExpr *left, *right;
        } sides;
        const AstExpr *call;
        AstBranchList branches; /* AST_IF_STATEMENT, AST_WHEN */
        struct {
            AstIteratorList iterators; /* AST_FOR */
            const AstExpr *condition;  /* AST_WHILE */
            AstStatementList body;
        } loop;
    } as;
};

typedef struct {
    Span span; /* of the keyword */
    bool is_algorithm, is_initial;
    AstStatementList body;
} AstSection;

/* ---- Elements ---- */

typedef enum { AST_CONTINUOUS, AST_DISCRETE, AST_PARAMETER, AST_CONSTANT } AstVariability;
typedef enum { AST_NO_CAUSALITY, AST_INPUT, AST_OUTPUT } AstCausality;
typedef enum { AST_POTENTIAL, AST_FLOW, AST_STREAM } AstConnection;

typedef struct {
    AstConnection connection;
    AstVariability variability;
    AstCausality causality;
} AstTypePrefix;

/* `Real[2] a[3], b` gives two components, which share the type's name and `type_dimensions`. */
typedef struct {
    AstTypePrefix prefix;
    AstName type;
    AstExprList dimensions;      /* after the name; these come first, MLS 10.1 */
    AstExprList type_dimensions; /* after the type */
    const AstModification *modification;
    const AstExpr *condition;
} AstComponent;

/* An extends clause or a constraining clause. */
typedef struct {
    AstName type;
    const AstModification *modification;
} AstBase;

typedef enum { AST_COMPONENT, AST_CLASS, AST_EXTENDS, AST_IMPORT } AstElementKind;

struct AstElement {
    AstElementKind kind;
    /* What it declares. For an import the name that it brings, NULL for `import A.*`; NULL for extends. */
    Name name;
    Span span; /* of that name, else of the base class or package */
    bool is_protected, is_final, is_inner, is_outer, is_redeclare, is_replaceable;
    const AstBase *constraint;  /* constrainedby; NULL if none */
    AstDescription description; /* a class has its own */
    union {
        AstComponent component;
        const AstClass *definition;
        AstBase base;     /* AST_EXTENDS */
        AstName imported; /* `import A.{b, c}` gives two elements, A.b and A.c; for `import A.*` this is A */
    } as;
};

typedef VECTOR(const AstElement *) AstElementList;

/* ---- Classes ---- */

typedef enum {
    RESTRICTION_CLASS,
    RESTRICTION_MODEL,
    RESTRICTION_RECORD,
    RESTRICTION_BLOCK,
    RESTRICTION_CONNECTOR,
    RESTRICTION_TYPE,
    RESTRICTION_PACKAGE,
    RESTRICTION_FUNCTION,
    RESTRICTION_OPERATOR
} AstRestriction;

typedef struct {
    AstRestriction restriction;
    bool is_encapsulated, is_partial, is_expandable, is_pure, is_impure;
    bool is_operator; /* operator record, operator function */
} AstClassPrefix;

typedef enum {
    AST_LONG_CLASS,        /* model A ... end A */
    AST_EXTENDING_CLASS,   /* model extends A(modification) ... end A */
    AST_SHORT_CLASS,       /* type A = input B[dimensions](modification) */
    AST_ENUMERATION_CLASS, /* type A = enumeration(literals) */
    AST_DERIVATIVE_CLASS   /* function A = der(base, literals) */
} AstClassForm;

typedef struct {
    Name name;
    Span span;
    AstDescription description;
} AstLiteral;

typedef VECTOR(AstLiteral) AstLiteralList;

typedef struct {
    Span span;
    const char *language;  /* NULL if not given */
    const AstExpr *result; /* a reference; NULL if none */
    Name function;         /* NULL for the default call */
    AstExprList arguments;
    const AstModification *annotation;
} AstExternal;

struct AstClass {
    AstClassForm form;
    AstClassPrefix prefix;
    Name name;
    Span span;          /* of the name */
    bool is_translated; /* from another language, in which Modelica's reserved names are ordinary ones */
    AstDescription description;
    /* Of a long class inside another one in a library, only the prefixes and the name are known until
     * syntax_complete_class has parsed this text, which runs from its name to the name after `end`. Else it is empty.
     */
    Span unparsed;
    /* Long and extending classes. A package that is a folder has further classes: see library_member. */
    AstElementList elements;
    VECTOR(AstSection) sections;
    const AstExternal *external;
    const struct PackageFolder *folder; /* NULL unless this class is a folder's package.mo */
    /* The other forms. */
    AstBase base; /* of an extending class only the modification */
    AstCausality causality;
    AstExprList dimensions;
    AstLiteralList literals;
};

/* A stored definition: one file. */
typedef struct {

    AstName within;
    AstElementList classes;
} AstFile;

/* ---- Reading ---- */

/* The modification of the entry `name` in an annotation or another modification, which may be NULL.
 * NULL if there is no such entry, or it has no modification. */
const AstModification *ast_find_argument(const AstModification *modification, const char *name);
/* The value of that entry, or NULL. */
const AstExpr *ast_find_value(const AstModification *modification, const char *name);
/* Without subscripts. */
const char *ast_name_text(Arena *arena, const AstName *name);
const char *ast_operator_text(AstOperator op);
/* Such as "model" or "expandable connector". */
const char *ast_restriction_text(AstClassPrefix prefix);
/* The direct subexpressions, subscripts and iterators' ranges included, appended to `children`. */
void ast_collect_children(Arena *arena, const AstExpr *expr, AstExprList *children);
/* Whether two expressions, either of which may be NULL, are written alike but for spacing and comments. */
bool ast_expr_equal(const AstExpr *left, const AstExpr *right);
bool ast_name_equal(const AstName *left, const AstName *right);

/* ---- Building, for the parser and for translators from other formats ---- */

AstName ast_name(Arena *arena, Span span, Name name);
AstName ast_name_append(Arena *arena, AstName name, AstPart part);
/* `kind` is AST_INTEGER, AST_REAL or AST_BOOLEAN. */
AstExpr *ast_number(Arena *arena, Span span, AstExprKind kind, double number);
AstExpr *ast_string(Arena *arena, Span span, const char *string);
AstExpr *ast_reference(Arena *arena, AstName name);
/* `kind` is AST_END or AST_COLON. */
AstExpr *ast_marker(Arena *arena, Span span, AstExprKind kind);
AstExpr *ast_unary(Arena *arena, Span span, AstOperator op, const AstExpr *operand);
/* An additive operator gives a sum of two terms. */
AstExpr *ast_binary(Arena *arena, Span span, AstOperator op, const AstExpr *left, const AstExpr *right);
/* Adds a term to `sum`, in place. */
AstExpr *ast_sum_append(Arena *arena, AstExpr *sum, Span span, AstOperator op, const AstExpr *term);
AstExpr *ast_if(Arena *arena, Span span, const AstExpr *condition, const AstExpr *then, const AstExpr *otherwise);
AstExpr *ast_range(Arena *arena, Span span, const AstExpr *start, const AstExpr *step, const AstExpr *stop);
/* `kind` is AST_CALL or AST_PARTIAL_FUNCTION. */
AstExpr *ast_call(Arena *arena, Span span, AstExprKind kind, AstName function, AstArguments arguments);
/* `kind` is AST_ARRAY, AST_MATRIX or AST_TUPLE. */
AstExpr *ast_list(Arena *arena, Span span, AstExprKind kind, AstExprList items);
AstExpr *ast_comprehension(Arena *arena, Span span, const AstExpr *body, AstIteratorList iterators);
AstExpr *ast_subscripted(Arena *arena, Span span, const AstExpr *array, AstExprList subscripts);
AstExpr *ast_member(Arena *arena, Span span, const AstExpr *record, Name name);

AstStatement *ast_statement(Arena *arena, Span span, AstStatementKind kind);
/* `kind` is AST_EQUATION, AST_ASSIGNMENT or AST_CONNECT. */
AstStatement *ast_sides(Arena *arena, Span span, AstStatementKind kind, const AstExpr *left, const AstExpr *right);
/* `value` may be NULL. */
AstModification *ast_modification(Arena *arena, Span span, const AstExpr *value);
AstElement *ast_element(Arena *arena, Span span, AstElementKind kind, Name name);
AstElement *ast_class_element(Arena *arena, const AstClass *definition);

#endif
