/* Equations of XMILE (section 3.3 of the standard): first as written, then with names and built-ins resolved. */
#ifndef SIMCC_XMILE_NODE_H
#define SIMCC_XMILE_NODE_H

#include "compiler/syntax/ast.h"
#include "compiler/xmile/xml.h"

typedef enum {
    NODE_NUMBER,
    NODE_NEGATE,
    NODE_NOT,
    NODE_SUM, /* a term that is subtracted is a NODE_NEGATE */
    NODE_BINARY,
    NODE_IF,
    NODE_LIST,
    NODE_NATIVE, /* a call of the Modelica function `text`; written $text(...) in formulas */
    /* Only as written. */
    NODE_NAME, /* its children are subscripts */
    NODE_CALL,
    NODE_WILDCARD, /* `*`, or `*:text` */
    NODE_RANGE,
    NODE_ARGUMENT, /* #0, #1, ... in formulas */
    /* Only resolved. */
    NODE_SCALAR,
    NODE_TIME,
    NODE_INITIAL, /* the value of its child at the start */
    NODE_ACTIVE   /* its first child, whose value at the start is the second */
} NodeKind;

typedef struct Node Node;
struct Node {
    NodeKind kind;
    AstOperator op;
    Span span;
    int32_t count, depth;
    double size; /* in nodes, counting a shared one each time */
    const Node *const *children;
    double number;
    const char *text;
    struct Scalar *scalar;
};

/* The children are copied. */
Node *node_make(Arena *arena, NodeKind kind, Span span, const Node *const *children, int32_t count);
const Node *node_number(Arena *arena, Span span, double number);
/* The element's text; a NODE_LIST if it has several values, and an empty one if it has none. NULL after reporting. */
const Node *node_parse(Compilation *compilation, Arena *arena, const XmlElement *element, const char *owner);
/* One of the translator's own formulas, all of which gets this span. */
const Node *node_parse_formula(Compilation *compilation, Arena *arena, const char *text, Span span);
/* The same Name for all spellings that XMILE takes to be one. */
Name canonical_name(Compilation *compilation, const char *text, size_t size);

#endif
