/* The instance tree, MLS 5.6.1. A node is an element of an instantiated class, with its modifiers and redeclarations
 * applied; it is expanded when something first looks inside it.
 *
 * An array of components is one node. The *occurrences* of a node number all of its elements in all elements of the
 * arrays around it, so `pipe[i].cell[j].T` is one node, whose expressions are typed once. */
#ifndef SIMCC_FLATTEN_INSTANCE_H
#define SIMCC_FLATTEN_INSTANCE_H

#include "compiler/flatten/flatten.h"

enum {
    MAX_INSTANCE_DEPTH = 200,    /* real models nest about ten deep; only endless recursion gets here */
    MAX_NESTING = 3000,          /* of definitions that wait for one another; fits an 8 MB stack */
    MAX_NODES = 5000000,         /* about 3 GB */
    MAX_VARIABLES = 50000000,    /* about 3 GB before any equation */
    MAX_WRITTEN_OUT = 5000000,   /* items that one expression or equation is unrolled to; about 3 GB */
    MAX_DECLARATIONS = 20000000, /* of variables and of components; about 3 GB */
    MAX_BASES = 10000,           /* of one class, counting each path; real classes have tens */
    MAX_RANK = 32,
    NO_OCCURRENCE = -1 /* inside an empty array of components */
};

typedef struct Node Node;
typedef struct Body Body;
typedef struct Modifier Modifier;
typedef struct Variant Variant;
typedef VECTOR(Node *) NodeList;
/* The typed forms of one piece of source, one for each structure that its uses had. */
typedef VECTOR(Variant *) Variants;

typedef enum { NOT_STARTED, IN_PROGRESS, FINISHED, FAILED } Progress;

/* How early a value can be known, from earliest to latest. */
typedef enum {
    FIXITY_UNKNOWN,
    FIXITY_SETTLED,    /* nothing that the user may change at run time decides it */
    FIXITY_PARAMETRIC, /* folding it makes parameters structural */
    FIXITY_EXTERNAL,   /* it also runs external code, so it is computed only where structure demands it */
    FIXITY_OPEN        /* not before initialization */
} Fixity;

/* A modification with dotted names nested and merged: `a.b = 1, a.c = 2` is `a(b = 1, c = 2)`. */
struct Modifier {
    Name name;
    Span span;
    bool is_each, is_final, is_break;
    const AstExpr *value;
    const AstElement *redeclaration;
    const char *description;
    VECTOR(Modifier *) children;
    Map index;          /* the children by name, if there are many */
    Modifier *namesake; /* a sibling of the same name that differs in `each` */
};

/* A modifier as it reaches one element. */
typedef struct {
    const Modifier *modifier;
    Body *scope;             /* where its names are looked up */
    Node *record;            /* if not NULL, only the value counts, and it is that of this enclosing record */
    int32_t rank;            /* how many dimensions of enclosing arrays its value spans, MLS 7.2.5 */
    int32_t first_dimension; /* the element's dimensions before this one are outside the modifier */
    bool is_inside;          /* written in an extends clause or a class, so it may touch protected elements */
    bool is_redeclared;      /* written in a redeclaration, which holds for each element */
    bool is_constraint;      /* meant for the constraining class */
} Layer;

typedef VECTOR(Layer) Layers; /* outermost first */

/* One class text within a node: that of its class, or of a base class. */
struct Body {
    const AstClass *text;
    const Map *elements; /* that the text declares, by name; under the text itself, any one of its imports */
    Node *node;
    Node *origin;             /* the class that has this text */
    Body *enclosing;          /* NULL at the top level */
    Body *derived;            /* the body that inherits this one; else NULL */
    const AstElement *clause; /* the extends clause that brought it, if any */
    Layers layers;            /* those that start here; the derived bodies' apply too */
    VECTOR(Body *) bases;
    Map found; /* results of simple name lookup */
};

typedef struct {
    const AstExpr *size;
    Body *scope;
} DimensionText;

/* Where the elements of a node differ in size or presence between the occurrences of its parent. */
typedef struct {
    const Type **shapes; /* per occurrence of the parent; NULL where absent */
    int32_t *firsts;     /* per occurrence of the parent */
    int32_t *parents;    /* per occurrence */
} Irregularity;

struct Node {
    Name name;
    Node *parent;     /* NULL for the model and for top-level classes */
    const char *path; /* read through node_path */
    int32_t depth;
    int32_t position; /* among the components of its parent */
    bool is_class, is_protected, is_final, is_inner, is_outer, is_replaceable;
    bool is_listed; /* among the components of its parent */
    AstTypePrefix prefix;
    const AstElement *element, *original; /* the declaration that holds, and the one that it redeclares or itself */
    Body *scope, *original_scope;
    const AstElement *narrowing; /* the latest redeclaration between those two that has a constraining clause */
    Body *narrowing_scope;
    Node *previous; /* the class that `class extends` extends */
    Node *target;   /* the inner of an outer element, or the class that a class merely renames */
    Layers layers;

    /* Set by node_expand. */
    Progress expansion;
    bool is_broken; /* an error about it has been reported */
    bool is_partial, has_listed_components;
    AstClassPrefix kind;
    Variability variability;
    Causality causality;
    Body *body; /* for a variable, perhaps that of its class */
    int32_t base_count;
    Node *definition;   /* the class of a component */
    const Type *scalar; /* unless it has components */
    VECTOR(DimensionText) dimensions;
    Map members;
    NodeList components; /* read through node_components */

    /* Set by node_shape. */
    Progress shaping;
    int32_t sizing_depth; /* of calls of node_dimension */
    int32_t count;        /* of occurrences */
    int32_t size;         /* elements per occurrence of the parent, if regular */
    const Type *shape;    /* its dimensions, if regular; NULL if absent */
    const Irregularity *irregularity;
    const Type *given_shape; /* of an element that connections add to an expandable connector */
    bool is_connected;       /* which makes an element of an expandable connector present */
    bool is_holder;          /* added to hold a value that many places share */
    bool is_elaborated;      /* of an expandable connector: its elements are final */

    /* What is known of its value. */
    const Type *type;
    const UnitAttributes *units;
    Variability value_variability; /* the highest among its fields */
    Fixity fixity;
    bool is_finding_fixity, is_circular;
    bool is_uniform;      /* its value is known, and the same in each occurrence of the parent */
    Leaf *values;         /* per occurrence */
    uint8_t *evaluations; /* a Progress per occurrence of the parent */
    Progress cycle_search;
    int32_t evaluated_count; /* of those that are FINISHED */
    Variants bindings;
    Variant *whole_binding; /* before it is split among elements and fields */

    /* Of a connector or its elements. */
    bool is_in_expandable, has_sought_constraint;
    Node *constraint;
    int32_t *cardinalities; /* per occurrence */

    /* Its place in the flat model. */
    bool is_declared;
    int32_t first_scope, first_declaration, first_variable;

    struct TypedFunction *function; /* of a function class */
    const Expr *local;              /* what a variable of a function stands for in that function */
};

typedef enum {
    PREDEFINED_REAL,
    PREDEFINED_INTEGER,
    PREDEFINED_BOOLEAN,
    PREDEFINED_STRING,
    PREDEFINED_CLOCK,
    PREDEFINED_EXTERNAL_OBJECT,
    PREDEFINED_STATE_SELECT,
    PREDEFINED_ASSERTION_LEVEL,
    PREDEFINED_COUNT
} Predefined;

/* A modifier or a declaration of one element, as the search through a class and its bases meets them. */
typedef struct {
    Layer layer;                   /* has no modifier for an element of the class text */
    const AstElement *declaration; /* NULL for a plain modifier */
    bool is_protected;
    const Body *body; /* where it was met */
} Entry;

typedef struct {
    Compilation *compilation;
    Arena *arena;
    Library *library;
    const FlattenOptions *options;
    FlatModel *model;
    Node *root;
    Node *predefined[PREDEFINED_COUNT];
    Map top_classes, default_inners;
    Map class_elements, enumerations; /* by AstClass */
    Map modifiers;                    /* by AstModification */
    Map record_nodes;                 /* by Record */
    Map builtins;                     /* by name */
    Map folded_names;
    Map held_arrays; /* by Expr */
    VECTOR(Entry) entries;
    IntVector stack; /* occurrences that are being selected */
    IntVector row;
    NodeList components;   /* that are present and have components, the model first */
    NodeList variables;    /* in the flat model, in order */
    NodeList functions;    /* typed, in order */
    struct Wiring *wiring; /* the state of connections */
    int32_t nesting, node_count, seal_count;
    bool is_abandoned; /* a limit was passed */
} Flattener;

/* With the named class expanded as the root, and nothing declared yet. NULL after an error. */
Flattener *flattener_open(Compilation *compilation, Library *library, const AstName *name,
                          const FlattenOptions *options);

/* ---- modifier.c ---- */

/* NULL for NULL. */
const Modifier *modifier_of(Flattener *flattener, const AstModification *modification);
/* The first child of that name, or NULL. */
Modifier *modifier_child(const Modifier *modifier, Name name);
/* The layer that `child`, a part of the modifier of `layer` on `node`, is for a member of that node. */
Layer layer_descend(const Layer *layer, const Node *node, const Modifier *child);
/* The layer that gives a component its value, or NULL. */
const Layer *node_binding(const Node *node);
/* Reports that `outer` changes what is final at `inner`, MLS 7.2.6. */
void modifier_report_final(Flattener *flattener, const Modifier *outer, Span inner, const AstExpr *final_value);
/* Reports modifiers of elements that the class does not have or does not offer. */
void modifier_check_targets(Flattener *flattener, const Body *body);

/* ---- member.c ---- */

Node *node_new(Flattener *flattener, Node *parent, const AstElement *element, Body *scope);
const Map *class_elements(Flattener *flattener, const AstClass *text);
/* Whether the class text has the element, itself or through a base class. */
bool body_declares(Flattener *flattener, const Body *body, Name name);
/* NULL if there is none. The node must have been expanded. */
Node *node_member(Flattener *flattener, Node *node, Name name);
/* In the order of declaration, absent and outer ones included. */
const NodeList *node_components(Flattener *flattener, Node *node);
/* The element itself, or the inner one if it is outer; MLS 5.4. */
Node *node_inner(Flattener *flattener, Node *node);

/* ---- instance.c ---- */

void predefined_create(Flattener *flattener);
/* Counts a level of definitions that wait for one another; false after reporting that there are too many. */
bool nesting_enter(Flattener *flattener, Span span);
/* Finds the node's class and base classes. False if that failed. */
bool node_expand(Flattener *flattener, Node *node);
/* The expanded class that a class node stands for, or NULL after an error. */
Node *node_class(Flattener *flattener, Node *node);
/* Such as "Modelica.Math.sin" or "pipe.cell.T". */
const char *node_path(Flattener *flattener, Node *node);
/* The node, or the nearest component around it, that is declared in the user's own files; NULL if none is. */
Node *node_of_user(Flattener *flattener, Node *node);
/* Whether `body` is `whole` or one of its bases, perhaps indirectly. */
bool body_is_part_of(const Body *body, const Body *whole);
/* The bodies of a node: `body` first, each before its bases. */
Body *body_next(const Body *body);

/* MLS 17.3.4: an `inner outer output` of a state is the variable of the machine around it. */
static inline bool node_passes_through(const Node *node) {
    return node->is_inner && node->is_outer && node->prefix.causality == AST_OUTPUT;
}

static inline bool node_is(const Node *node, AstRestriction restriction) {
    return node->kind.restriction == restriction;
}

/* ---- lookup.c ---- */

/* MLS 5.3.1, without the top level. NULL, unreported, if there is no such element. */
Node *lookup_in_scope(Flattener *flattener, Body *scope, const AstPart *part);
/* The first part of a name. Each of these returns NULL after reporting why. */
Node *lookup_first(Flattener *flattener, Body *scope, const AstName *name);
/* What follows a dot, MLS 5.3.2. */
Node *lookup_member(Flattener *flattener, Node *owner, const AstPart *part);
Node *lookup_class(Flattener *flattener, Body *scope, const AstName *name);
/* Adds the nearest names among the elements of `body`, and if `is_lexical` of the classes around it. */
void lookup_suggest(Flattener *flattener, Diagnostic *diagnostic, const Body *body, Name wanted, bool is_lexical);

/* ---- shape.c ---- */

/* Expands a component and settles its presence and dimensions. False if that failed. */
bool node_shape(Flattener *flattener, Node *node);
/* One dimension of a component whose shape is being found, as in `A[:, size(A, 1)]`. */
bool node_dimension(Flattener *flattener, Node *node, int32_t index, int32_t parent_occurrence, Dimension *dimension);

/* NULL where the component is absent. */
static inline const Type *node_shape_at(const Node *node, int32_t parent_occurrence) {
    return node->irregularity ? node->irregularity->shapes[parent_occurrence < 0 ? 0 : parent_occurrence] : node->shape;
}

static inline int32_t node_first_at(const Node *node, int32_t parent_occurrence) {
    return node->irregularity ? node->irregularity->firsts[parent_occurrence] : parent_occurrence * node->size;
}

static inline int32_t node_size_at(const Node *node, int32_t parent_occurrence) {
    if (!node->irregularity) return node->size;
    return node->irregularity->firsts[parent_occurrence + 1] - node->irregularity->firsts[parent_occurrence];
}

static inline int32_t node_parent_occurrence(const Node *node, int32_t occurrence) {
    if (occurrence < 0) return node->parent->count == 1 ? 0 : NO_OCCURRENCE;
    return node->irregularity ? node->irregularity->parents[occurrence] : occurrence / node->size;
}

#endif
