/* The state of one translation. Its stages: declare.c spreads modules and arrays into scalars; resolve.c, arrays.c,
 * builtins.c and stocks.c give each scalar an equation in other scalars; names.c keeps their names apart; tree.c
 * writes them as a syntax tree. */
#ifndef SIMCC_XMILE_TRANSLATION_H
#define SIMCC_XMILE_TRANSLATION_H

#include "compiler/xmile/node.h"

#include <string.h>

enum {
    MAX_SCALARS = 5000000, /* far beyond real models, and within memory */
    MAX_MODULE_DEPTH = 32, /* modules in modules, and macros in macros */
    MAX_XMILE_RANK = 8
};

/* The package of the library that holds what is too long for a formula. */
#define XMILE_FUNCTIONS "Simcc.StockFlow.Functions."

typedef struct Module Module;

/* A dimension of the file. Its elements are named, or else numbered from 1. */
typedef struct {
    const char *name;
    int32_t size;
    const char **labels;
    Map positions; /* from a canonical label to its place in `labels` */
} Axis;

/* A stock, flow, auxiliary or graphical function of one module. */
typedef struct {
    const XmlElement *element;
    Module *module;
    const char *name; /* with the module's */
    int32_t rank;
    const Axis *axes[MAX_XMILE_RANK];
    int32_t size;
    bool leaves_conveyor;
    bool is_graph; /* a graphical function by itself, or an array of them: its scalars have no values */
    struct Scalar *scalars;
} XmileVariable;

typedef struct Scalar {
    const char *name, *unit, *description;
    Span span;
    const XmileVariable *variable; /* NULL for one that the translation adds */
    const Node *written;           /* its equation as parsed; NULL if it has none */
    const XmlElement *graph;       /* <gf>, or NULL */
    const Node *value;             /* of a stock, its derivative */
    const Node *initial;           /* set for stocks only */
    int32_t helper_count;
    bool is_hidden, is_setting;
    bool is_structural; /* its value was used in translating */
    bool is_non_negative_stock;
    /* For tree.c. */
    bool varies, has_start_parameter;
    const char *start_name; /* of that parameter; NULL until it is claimed */
    VECTOR(struct Scalar *) readers;
} Scalar;

/* An instance of a <model>, or of a <macro> at one call. */
struct Module {
    const XmlElement *element;
    const char *prefix; /* "", or the path with its dot */
    Module *parent;
    int32_t depth;
    bool is_macro;
    Map variables, modules, arguments; /* by canonical name; the arguments of a macro are Nodes */
    VECTOR(XmileVariable *) order;
};

/* What the run warns of when it first fails to hold. */
typedef struct {
    const Node *condition;
    const char *message;
} Caution;

typedef enum { SETTING_START, SETTING_STOP, SETTING_STEP, SETTING_COUNT } Setting;

typedef struct {
    Compilation *compilation;
    Arena *arena; /* working storage */
    const XmlElement *file;
    bool is_stepped;
    bool truncates; /* INT and MOD round towards zero */
    const char *method;
    double settings[SETTING_COUNT], interval;
    Scalar *setting_scalars[SETTING_COUNT];
    const char *time_unit; /* NULL if the file names none */
    Map axes, models, macros, unit_definitions;
    Map names;                /* the scalar that has claimed each */
    VECTOR(Module *) modules; /* the root first; without macros */
    VECTOR(Scalar *) scalars;
    VECTOR(const Scalar *) transit_times; /* of conveyors, which must turn out not to vary */
    VECTOR(Caution) cautions;
    int32_t stream_count;   /* of random numbers */
    int32_t instance_count; /* of modules and macros */
} Translation;

/* The positions that the wildcards in the argument of a function such as SUM have reached. */
typedef struct {
    int32_t count;
    struct {
        const Axis *axis;
        int32_t occurrence, position, size;
    } items[MAX_XMILE_RANK];
} Wildcards;

/* Where an equation is resolved. */
typedef struct {
    Translation *translation;
    Module *module;
    Scalar *owner;
    Wildcards *wildcards;
    const Node *const *arguments; /* in a formula; else NULL */
    bool clamps_stocks;           /* a non-negative stock may be a rounding error below zero, which a root minds */
} Context;

static inline Name name_key(Translation *translation, const char *text) {
    return canonical_name(translation->compilation, text, strlen(text));
}

/* ---- declare.c ---- */

void declare_axes(Translation *translation);
Module *declare_module(Translation *translation, const XmlElement *element, Module *parent, const char *prefix,
                       Span span);
/* A name, perhaps with the path of a module. NULL if there is none. */
XmileVariable *xmile_find_variable(Translation *translation, const Module *module, const char *text);
XmileVariable *xmile_require_variable(Translation *translation, const Module *module, const char *text, Span span);
/* From 0; -1 if the axis has no such element. */
int32_t axis_position(Translation *translation, const Axis *axis, const char *label);
/* A scalar that the translation adds for the context's owner. */
Scalar *declare_helper(const Context *context, const char *purpose, Span span);

/* ---- resolve.c. A NULL node stands for an error that has been reported. ---- */

void resolve_module(Translation *translation, Module *module);
void resolve_connections(Translation *translation, const Module *module);
const Node *resolve_node(const Context *context, const Node *node);
/* The resolved equation in an element's text. */
const Node *resolve_text(const Context *context, const XmlElement *element);
/* XMILE text in which #0, #1, ... are the resolved `arguments`, and names are built-in ones. */
const Node *resolve_formula(const Context *context, Span span, const char *text, const Node *const *arguments);
#define FORMULA(context, span, text, ...) resolve_formula(context, span, text, (const Node *const[]){__VA_ARGS__})
const Node *scalar_node(const Context *context, Span span, Scalar *scalar);
/* Arithmetic on numbers, and if `reads_constants` on auxiliaries that are numbers; else NAN. */
double constant_value(const Node *node, bool reads_constants);

/* ---- arrays.c ---- */

/* The element of a variable that `subscripts`, which may be NULL, select in this context. */
const Node *resolve_element(const Context *context, const XmileVariable *variable, const Node *subscripts, Span span);
/* The same, for a graphical function too. */
const Node *locate_element(const Context *context, const XmileVariable *variable, const Node *subscripts, Span span);
/* The number of a dimension's current element, or of a named element; 0 if the name is neither. */
int32_t resolve_index_name(const Context *context, const char *text);
/* A NODE_LIST of the values that an argument with wildcards takes. */
const Node *resolve_all_elements(const Context *context, const Node *argument);
/* choices[i] for the first i such that `selector` < bounds[i + 1], else the last. */
const Node *choose_by_bounds(const Context *context, const Node *selector, const Node *const *bounds,
                             const Node *const *choices, int32_t count);

/* ---- names.c ---- */

/* Renames the added scalars whose names are taken, and reports variables of the file that share one. */
void claim_names(Translation *translation);
/* A free name for the parameter that holds the scalar's value at the start. */
const char *claim_start_name(Translation *translation, const Scalar *scalar);

/* ---- builtins.c, graphs.c, stocks.c, units.c, tree.c ---- */

/* A call, or a name such as TIME. */
const Node *resolve_builtin(const Context *context, const Node *node);
const Node *apply_graph(const Context *context, const XmlElement *graph, const Node *input, Span span);
/* Of the element that `subscripts`, which may be NULL, select. `input` is as written. */
const Node *call_graph(const Context *context, const XmileVariable *variable, const Node *subscripts, const Node *input,
                       Span span);
bool is_non_negative(const Translation *translation, const XmileVariable *variable);
/* Finds the flows whose equations a conveyor supplies. */
void mark_conveyor_outflows(Translation *translation, const Module *module);
void resolve_stock(const Context *context);
/* After the flows of its module have their equations. */
void resolve_conveyor(const Context *context);
void declare_units(Translation *translation, const char *time_units);
/* In Modelica's notation; NULL if the text says nothing that can be checked. */
const char *translate_unit(Translation *translation, const XmlElement *units);
/* Forgets the file's time unit if its variables count in another. */
void settle_time_unit(Translation *translation);
const AstFile *xmile_write_tree(Translation *translation, Name name, Span span);

#endif
