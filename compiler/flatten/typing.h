/* From syntax to typed trees.
 *
 * Source is always typed at one *place*: one occurrence of a component, and one value of each iterator of the
 * for-equations around it. What that took from the place (a size, a branch) is recorded as guards. The tree then serves
 * every other place at which the guards hold, and only its slots are resolved again. */
#ifndef SIMCC_FLATTEN_TYPING_H
#define SIMCC_FLATTEN_TYPING_H

#include "compiler/flatten/instance.h"

enum { SHORT_ARRAY = 100 }; /* elements; writing out so few costs little */

typedef struct {
    Node *node;
    int32_t occurrence;
    const double *loop; /* the iterators' values, outermost first */
} Place;

typedef enum {
    SLOT_VARIABLE,
    SLOT_ITERATOR, /* Place.loop[index] */
    SLOT_ELEMENT,  /* the position of the place in dimension `index` of the array `base` */
    /* What these say about each component that the steps select: */
    SLOT_IN_STREAM,
    SLOT_CARDINALITY,
    SLOT_IS_ROOT,
    SLOT_ROOTED,
    SLOT_SCOPE
} SlotKind;

typedef struct {
    Node *node;
    const Expr **subscripts; /* one per dimension, NULL for ':'; known before simulation */
} Step;

/* Every EXPR_SLOT of this pass is the start of one of these, which says how to find its operands at a place. */
typedef struct {
    Expr expr;
    SlotKind kind;
    Node *base; /* the steps start at the occurrence of this node that the place lies in */
    int32_t index;
    int32_t pinned_count; /* if not 0 there are no steps, and it is this many occurrences from number `index` on */
    int32_t step_count;
    const Step *steps;
    int32_t seal; /* which sealing gave it its position in a row; 0 if none */
} Slot;

typedef struct LinearRelation LinearRelation;
typedef struct LinearRow LinearRow;

typedef struct {
    const Expr *expr;
    Value value;
    bool is_on_size;              /* only the number of elements matters */
    const LinearRelation *linear; /* the expression, if it is one */
} Guard;

typedef struct {
    VECTOR(Guard) guards;
    bool is_unique; /* the tree serves no other place */
} Recording;

struct Variant {
    Recording recording;
    const Expr *expr;
    const Slot *sides[2]; /* of a connect equation; NULL if one is absent */
    const Expr *unsized;  /* a part whose size is unknown, outside an algorithm */
    StatementList statements;
    const Template *form;
    VECTOR(const Slot *) slots;
    int32_t row_size;
    int32_t shared_row;      /* where no slot depends on the place, the row that all uses share; else -1 */
    int32_t row_count;       /* written the slow way */
    const LinearRow *linear; /* the slots, if they are linear and have been used often enough */
    Fixity fixity;
    bool is_broken, is_varying;
};

typedef struct Iterator {
    Name name;
    const Expr *value;
    const struct Iterator *outer;
} Iterator;

typedef enum {
    FRAME_CALL,    /* a variable without a value has its default, or else is opaque */
    FRAME_ASSUMED, /* the same, and an open size is that of the default */
    FRAME_GENERIC, /* only constants are known */
    FRAME_INITIAL  /* a variable without a default is zero */
} FrameKind;

/* Stands for the variables of a function or the fields of a record where its declarations are read at a call. */
typedef struct Frame {
    FrameKind kind;
    Node *owner;
    const Expr **values; /* by Node.position */
    bool *is_waiting, *is_opaque;
    struct Frame *outer;
    const Expr *position; /* if the owner is a vector of records, which of them */
} Frame;

/* What `end` means. */
typedef struct {
    const Expr *array; /* needed only where the size is unknown */
    int32_t index;
    Dimension dimension;
} End;

typedef struct {
    Flattener *flattener;
    Arena *arena;
    Body *scope;
    Place place;
    Recording *recording; /* NULL if the tree is used once */
    bool *trial;          /* if not NULL, an error sets it instead of being reported */
    const Iterator *iterators;
    Frame *frame;
    Node *function; /* whose variables are locals here */
    const End *end;
    const AstExpr *modifier_value;
    const AstExpr *expecting; /* if this call has sizes that cannot be found, they are those of `expected` */
    const Type *expected;
    int32_t copies;  /* how often the enclosing expressions write this one out, less one */
    Node *splitting; /* the array of components among which a modifier is being divided */
    bool is_algorithm, is_event_free;
    bool is_in_when; /* one that is not clocked */
} Context;

typedef struct TypedFunction {
    Function function;
    Node *node;
    NodeList inputs, outputs;
    const Type *results;   /* the tuple of the outputs */
    const Body *main_body; /* with the algorithm or the external clause; NULL if there is none */
    const Expr *formula;
    int32_t formula_cost;
    bool has_signature, is_complete, is_broken, calls_external;
} TypedFunction;

typedef VECTOR(const Expr *) Exprs;
typedef VECTOR(const Statement *) Statements;

/* The arguments of a call as written: the positional ones first, with NULL for a name. */
typedef struct {
    int32_t count;
    const Expr **values;
    const Name *names; /* may be NULL if all are positional */
} Arguments;

static inline bool is_error(const Expr *expr) {
    return expr->type->kind == TYPE_ERROR;
}

static inline bool is_numeric(const Type *type) {
    return type->kind == TYPE_REAL || type->kind == TYPE_INTEGER;
}

static inline bool is_scalar(const Expr *expr, TypeKind kind) {
    return expr->type->kind == kind && expr->type->rank == 0;
}

static inline Variability variability_max(Variability first, Variability second) {
    return first > second ? first : second;
}

static inline Node *slot_target(const Slot *slot) {
    return slot->step_count ? slot->steps[slot->step_count - 1].node : slot->base;
}

/* Whether the slot reads the same single number at every place, and that number is known. */
static inline bool slot_is_uniform_number(const Slot *slot) {
    const Node *target = slot_target(slot);
    return slot->kind == SLOT_VARIABLE && target->is_uniform && target->size == 1 && slot->expr.type->rank == 0;
}

/* ---- build.c: small trees ---- */

Context context_at(Flattener *flattener, Body *scope, Node *node, int32_t occurrence);
/* Reports, or fails the trial. Returns an expression of TYPE_ERROR, which everything accepts silently. */
const Expr *typing_error(const Context *context, Span span, const char *code, const char *format, ...)
    PRINTF_LIKE(4, 5);
const Expr *build_error(const Context *context, Span span);
const Expr *typing_too_many_elements(const Context *context, Span span);
const Expr *build_integer(const Context *context, double number, Span span);
const Expr *build_string(const Context *context, const char *string, Span span);
/* Zero, false, the first literal or "" in each leaf. Every size must be known. */
const Expr *build_zero(const Context *context, const Type *type, Span span);
const Expr *build_local(const Context *context, const Local *local, Variability variability, Span span);
const Expr *build_negation(const Context *context, const Expr *operand, Span span);
const Expr *build_sum(const Context *context, const Expr *left, const Expr *right, bool subtracts, const Type *type);
const Expr *build_binary(const Context *context, BinaryOperator op, const Expr *left, const Expr *right,
                         const Type *type, Span span);
const Expr *build_if(const Context *context, const Expr *condition, const Expr *then, const Expr *otherwise,
                     const Type *type, Span span);
/* These copy the list. `kind` is EXPR_ARRAY, EXPR_RECORD or EXPR_TUPLE. */
Expr *build_list(const Context *context, ExprKind kind, ExprList items, const Type *type, Span span);
Expr *build_builtin(const Context *context, Builtin which, ExprList arguments, const Type *type, Span span);
/* The size of dimension `index`, from 0: a literal if it is known. */
const Expr *build_size(const Context *context, const Expr *array, int32_t index, Span span);
/* `item` repeated over these sizes. */
const Expr *build_fill(const Context *context, const Expr *item, ExprList sizes, Span span);
Statement *build_statement(const Context *context, StatementKind kind, Span span);

/* ---- convert.c: compatible types, MLS 6.7 and 10.6.13 ---- */

const char *type_text(const Context *context, const Type *type);
const Type *type_element(const Context *context, const Type *type);
/* The elements of `element` in the dimensions of `shape`. */
const Type *type_shaped(const Context *context, const Type *element, const Type *shape);
bool sizes_agree(const Type *left, const Type *right);
bool elements_convert(const Type *from, const Type *to);
/* The type that both convert to, or NULL. */
const Type *type_common(const Context *context, const Type *left, const Type *right);
/* The same, but where the fields of records differ in size, that is unknown. */
const Type *type_common_ragged(const Context *context, const Type *left, const Type *right);
/* NULL, unreported, if the value does not fit. Sizes that are unknown on either side fit. */
const Expr *convert(const Context *context, const Expr *expr, const Type *target);
/* The same, with a message that begins with `what`. */
const Expr *convert_or_report(const Context *context, const Expr *expr, const Type *target, const char *what,
                              Name name);

/* ---- select.c: parts of values ---- */

/* The item of the first dimension at an Integer position, found inside the expression where that is possible. */
const Expr *select_item(const Context *context, const Expr *array, const Expr *position);
/* One step further, and not typed yet. */
Slot *select_member(const Context *context, const Slot *record, Node *member);
const Expr *select_field(const Context *context, const Expr *record, int32_t index, Span span);
/* -1 if there is none. */
int32_t record_field_index(const Record *record, Name name);
/* One subscript per dimension, NULL for ':'. */
const Expr *select_subscripts(const Context *context, const Expr *array, const Expr **subscripts, Span span);
typedef const Expr *ItemMaker(const Context *context, const Expr *position, const void *data);
/* The context in which one of `count` copies is typed. False after reporting that there are too many. */
bool select_write_out(const Context *context, int32_t count, Span span, Context *inner);
/* An array with one item for each value of `range`, which `make` receives. */
const Expr *select_over(const Context *context, Name iterator, const Expr *range, ItemMaker *make, const void *data,
                        Span span);
/* An array with one item for each of dimension `index` of `like`. */
const Expr *select_each(const Context *context, const Expr *like, int32_t index, ItemMaker *make, const void *data);

/* ---- expression.c, reference.c, array.c, iterator.c, operator.c, overload.c ---- */

const Expr *expression_type(const Context *context, const AstExpr *ast);
/* Of this scalar kind, or an error. */
const Expr *expression_scalar(const Context *context, const AstExpr *ast, TypeKind kind, const char *what);
/* A condition as far as it is decided before simulation: 0, 1, or -1 if it is left to the run. */
int32_t expression_decide(const Context *context, const Expr *condition);

typedef enum {
    USE_VALUE,
    USE_TARGET,   /* of an assignment: subscripts of variables stay outside the slot */
    USE_COMPONENT /* the component itself, of any class: only the dimensions of its type count; NULL if it is absent */
} ReferenceUse;

const Expr *reference_type(const Context *context, const AstName *name, ReferenceUse use);
const Expr *reference_subscripts(const Context *context, const Expr *array, AstExprList subscripts, Span span);
const Expr *reference_field(const Context *context, const Expr *record, Name name, Span span);
/* The component that a name without subscripts or dots is, if it is one of the model or a package; else NULL. */
Node *reference_simple(const Context *context, const AstExpr *ast);
/* The Boolean or enumeration type that the expression names, or NULL. */
const Type *reference_index_type(const Context *context, const AstExpr *ast);
int32_t index_type_size(const Type *type);

const Expr *array_constructor(const Context *context, ExprList items, Span span);
/* The value of a modifier is only ever taken apart, so its records may have fields of different sizes. */
const Expr *array_of_modifier(const Context *context, ExprList items, Span span);
const Expr *array_concatenate(const Context *context, int32_t dimension, ExprList arrays, Span span);
/* With dimensions of size 1 added up to `rank`. */
const Expr *array_promote(const Context *context, const Expr *expr, int32_t rank);
const Expr *array_matrix(const Context *context, const AstExpr *ast);
const Expr *array_range(const Context *context, const Expr *start, const Expr *step, const Expr *stop, Span span);
const Expr *array_comprehension(const Context *context, const AstExpr *body, AstIteratorList iterators, Span span);
/* The vector over which an iterator runs; if none is written, it is deduced from `body` or `statements`. */
const Expr *iterator_range(const Context *context, const AstIterator *iterator, const AstExpr *body,
                           AstStatementList statements);
/* A new local for an iterator over `range`. */
const Expr *iterator_local(const Context *context, Name name, const Expr *range, Span span);

const Expr *operator_unary(const Context *context, AstOperator op, const Expr *operand, Span span);
const Expr *operator_binary(const Context *context, AstOperator op, const Expr *left, const Expr *right, Span span);
const Expr *operator_sum(const Context *context, const AstExpr *ast);

/* MLS 14. The class whose operators a value of this type has, or NULL. */
Node *overload_class(Flattener *flattener, const Type *type);
/* The one function of `record`'s operator `name` that takes the arguments; NULL if there is none. */
const Expr *overload_call(const Context *context, Node *record, const char *name, Arguments arguments, Span span);
const Expr *overload_unary(const Context *context, AstOperator op, const Expr *operand, Span span);
const Expr *overload_binary(const Context *context, AstOperator op, const Expr *left, const Expr *right, Span span);
const Expr *overload_sum(const Context *context, const Expr *array, Span span);
/* The operator record that a node is or derives from, or NULL. */
Node *overload_home(const Node *node);
/* Reports what an operator record lacks to be a flow variable, MLS 9.2. */
void overload_check_flow(Flattener *flattener, Node *node);

/* ---- call.c, builtin*.c, frame.c, function.c, external.c ---- */

/* With `wants_tuple`, the call of a function has the type of all of its outputs. */
const Expr *call_type(const Context *context, const AstExpr *ast, bool wants_tuple);
const Expr *call_function(const Context *context, const TypedFunction *function, Arguments arguments, Span span);
/* A function or a functional input as an argument, MLS 12.4.2; `bound` may be NULL. */
const Expr *call_partial(const Context *context, Node *function, const AstArguments *bound, Span span);
/* The function, other class or functional input that a call names; NULL after an error. */
Node *call_lookup(const Context *context, const AstName *name);
Arguments call_arguments(const Context *context, const AstArguments *ast);
/* Puts the arguments in the order of `names`, leaving NULL for those not given. False after reporting a misfit. */
bool call_bind(const Context *context, const char *callee, Arguments arguments, const Name *names, int32_t count,
               const Expr **bound, Span span);

void builtins_create(Flattener *flattener);
/* For a name in Flattener.builtins. */
const Expr *builtin_call(const Context *context, Name name, const AstExpr *ast);
const Expr *builtin_apply(const Context *context, Name name, Arguments arguments, Span span);
/* Connections.isRoot and Connections.rooted. */
const Expr *builtin_graph_query(const Context *context, const AstExpr *ast, SlotKind kind);

/* `context` with a new frame for the components of `owner`. */
Context frame_open(const Context *context, FrameKind kind, Node *owner);
const Expr *frame_value(const Context *context, Frame *frame, Node *variable);
/* The value that the declaration and its modifiers give a variable, or NULL. */
const Expr *frame_default(const Context *context, FrameKind kind, Node *variable);
/* The type of a variable of a function or of a field, with the sizes that can be known in this context. */
const Type *frame_type(const Context *context, FrameKind kind, Node *variable);
/* The size that dimension `index` is declared with; NULL for ':'. */
const Expr *frame_size(const Context *context, Node *variable, int32_t index);
const Expr *frame_construct(const Context *context, Node *record, Arguments arguments, Span span);
const Type *record_type_new(Flattener *flattener, Node *node, const Field *fields, int32_t count);

const Type *tuple_type_new(Flattener *flattener, const Field *fields, int32_t count);

/* NULL after an error. */
TypedFunction *function_of(Flattener *flattener, Node *node);
/* What a variable of the function that is being typed stands for. */
const Expr *function_variable(Flattener *flattener, Node *variable);
const Type *function_object_type(Flattener *flattener, Node *node);
/* Gives an external object's type its constructor and destructor. */
void function_complete_object(Flattener *flattener, const Type *type);
/* Reads the derivative and inverse annotations, which may bring further functions. */
void function_read_annotations(Flattener *flattener, TypedFunction *function);
Context function_context(Flattener *flattener, Node *function, const Body *scope);

const External *external_type(const Context *context, const TypedFunction *function, const AstExternal *ast);
/* The call of ModelicaServices.ExternalReferences.loadResource as a path, or NULL if it is no such call. */
const Expr *external_load_resource(const Context *context, const TypedFunction *function, const Expr *uri);

/* ---- statement.c ---- */

/* An equation or an algorithm's statement may become none or several. */
void statement_type(const Context *context, const AstStatement *ast, Statements *out);
StatementList statements_type(const Context *context, AstStatementList list);
/* Whether the class, or one around it, has the annotation __simcc(unitCheck = false). */
bool is_unit_unchecked(const Body *scope, const AstModification *annotation);

/* ---- slot.c ---- */

Slot *slot_new(const Context *context, SlotKind kind, Node *base, const Type *type, Variability variability, Span span);
/* All of one component in the occurrence of its parent at the place. */
const Expr *slot_whole(const Context *context, Node *node, Span span);
/* The first occurrence that its steps select at the context's place, or NO_OCCURRENCE. */
int32_t slot_first_selected(const Context *context, const Slot *slot);
/* Gives it the type of what it selects there. False if that is absent or has an error. */
bool slot_retype(const Context *context, Slot *slot);
/* The occurrence of `node` that the place lies in. */
int32_t place_occurrence(Place place, const Node *node);
/* Pushes the occurrences that the steps select onto Flattener.stack. False if one does not exist. */
bool slot_select(Flattener *flattener, const Slot *slot, Place place, bool reports);
/* The number that a slot other than a variable has for one occurrence. */
double slot_number(Flattener *flattener, const Slot *slot, Place place, int32_t occurrence);
/* A new operand that is this number. */
Operand slot_number_operand(Flattener *flattener, double number);
/* Appends to Flattener.row. */
bool slot_append_operands(Flattener *flattener, const Slot *slot, Place place, bool reports);
/* Whether the expression can have other operands at another place. */
bool expr_is_varying(const Expr *expr);
/* The type of one element, with its variability. NULL after an error. */
const Type *node_value_type(const Context *context, Node *node, int32_t occurrence);
/* Whether the component is a part of its parent's value in that one's occurrence. */
bool node_is_field(const Node *node, int32_t parent_occurrence);

/* ---- structure.c: values that are needed before simulation ---- */

Fixity expr_fixity(Flattener *flattener, const Expr *expr);
Fixity node_fixity(Flattener *flattener, Node *node);
/* No value after a fault, which is reported unless `is_quiet`. Folds the parameters that it reads.
 * Sets `is_varying` if another place may give another value. */
Value structure_evaluate(Flattener *flattener, const Expr *expr, Place place, bool is_quiet, bool *is_varying);
bool structure_number(Flattener *flattener, const Expr *expr, Place place, bool is_quiet, double *number);
/* These guard the tree that is being typed. Faults in algorithms are left to the run. */
Value structure_decide(const Context *context, const Expr *expr);
/* The value of an Integer, or SIZE_UNKNOWN if it is not known before simulation. */
int32_t structure_size(const Context *context, const Expr *expr);
int32_t structure_range_size(const Context *context, const Expr *range);
/* For what a function or a package reads, since all elements of an array of components share those. False after
 * reporting that the elements differ in it. */
bool structure_is_common(const Context *context, const Expr *expr);
/* False after reporting that `what` must be known before simulation and is not. */
bool structure_require(const Context *context, const Expr *expr, const char *what);
/* Whether the expression can be evaluated without compiling a function. */
bool formula_suffices(const Expr *expr);
/* Sets the function's formula, if its whole body assigns one expression. */
void formula_find(TypedFunction *typed);
/* A FunctionRunner, whose context is the Flattener. */
Value formula_run(void *context, Arena *arena, const Expr *call, const Value *arguments);
bool recording_holds(Flattener *flattener, const Recording *recording, Place place);

/* ---- value.c, binding.c, attribute.c, declare.c ---- */

/* Folds a constant or a parameter in one occurrence of its parent. */
bool value_evaluate(Flattener *flattener, Node *node, int32_t parent_occurrence);
/* The value from the command line as a literal, or NULL. */
const Expr *value_override(const Context *context, Node *node);
/* Whether a constant or a parameter is to be folded even if no structure depends on it. */
bool value_is_settled(Flattener *flattener, Node *node);

/* The part of a modifier's value that belongs to `node` at the place, which is in its parent. Sizes are unchecked. */
const Expr *binding_select(const Context *context, Node *node, const Layer *layer);
/* A VariantMaker for a node that has a binding. */
void binding_make(const Context *context, const void *source, Variant *variant);
/* A protected variable that holds a long array once for all the elements that share it; NULL if there can be none. */
const Expr *binding_hold(const Context *context, const Expr *array);
/* The same for a reduction or scalar product of long arrays that each round of a loop would repeat; else `total`. */
const Expr *binding_hold_total(const Context *context, const Expr *total);
/* The value of a modifier without the dimensions that enclosing arrays take, down to `rank`. */
const Expr *binding_split(const Context *context, const Expr *value, Node *node, int32_t rank);

typedef enum {
    SETTING_START = ATTRIBUTE_START,
    SETTING_MIN = ATTRIBUTE_MIN,
    SETTING_MAX = ATTRIBUTE_MAX,
    SETTING_NOMINAL = ATTRIBUTE_NOMINAL,
    SETTING_FIXED,
    SETTING_STATE_SELECT,
    SETTING_UNBOUNDED,
    SETTING_UNIT,
    SETTING_DISPLAY_UNIT,
    SETTING_QUANTITY,
    SETTING_COUNT
} Setting;

/* The modifier that decides one attribute of a variable. */
typedef struct {
    Node *node;
    Setting setting;
    Layer layer; /* without a modifier if the attribute is not set */
    bool is_final;
    Variants variants;
} AttributeSource;

void attributes_collect(Flattener *flattener, Node *node, AttributeSource sources[SETTING_COUNT]);
/* A VariantMaker for an AttributeSource: the variable's type, or a scalar. */
void attribute_make(const Context *context, const void *source, Variant *variant);
Formula attribute_formula(const Context *context, AttributeSource *source);
Value attribute_evaluate(Flattener *flattener, AttributeSource *source, int32_t parent_occurrence, bool *is_varying);
const UnitAttributes *attribute_units_at(Flattener *flattener, AttributeSource *sources, int32_t parent_occurrence,
                                         bool *is_varying);
/* For a field or a variable of a function. */
const UnitAttributes *attribute_units(Flattener *flattener, Node *node);

/* Enters a component and all below it into the flat model. */
void declare_component(Flattener *flattener, Node *node);
void declare_variable(Flattener *flattener, Node *node);
int32_t declare_scope(Flattener *flattener, Node *node, int32_t occurrence);
/* Adds the attributes and the binding of a declared variable. */
void declare_complete(Flattener *flattener, Node *node);

/* ---- validity.c ---- */

void validity_check_connector(Flattener *flattener, Node *node);
/* Returns the variables, each after the scalar parameters that its binding reads. */
NodeList validity_check_cycles(Flattener *flattener);

/* ---- template.c ---- */

/* Sets the variant's expression or its statements. */
typedef void VariantMaker(const Context *context, const void *source, Variant *variant);

/* The variant for the context's place, made if no earlier one fits. NULL after an error. If `row` is not NULL, the
 * operands are written to the flat model, and it receives where. */
Variant *template_variant(const Context *context, Variants *variants, VariantMaker *make, const void *source,
                          int32_t *row);
Formula template_formula(const Context *context, Variants *variants, VariantMaker *make, const void *source);
/* Adds the equations that `make` gives at the context's place. */
void template_equation(const Context *context, Variants *variants, VariantMaker *make, const void *source,
                       Template form);

/* ---- equation.c, connection.c ---- */

typedef enum { PASS_CONNECTIONS, PASS_EQUATIONS } Pass;

void equations_add(Flattener *flattener, Node *component, Pass pass);

void connections_begin(Flattener *flattener);
/* Whether this is a connect equation, or a call of Connections.branch, root or potentialRoot. */
bool connection_is(const AstStatement *ast);
void connection_add(const Context *context, Variants *variants, const AstStatement *ast);
void connection_join(const Context *context, Variants *variants, const AstStatement *ast);
/* The function equalityConstraint of an overdetermined component, MLS 9.4; else NULL. */
Node *connection_constraint(Flattener *flattener, Node *node);
/* How many of the last dimensions of an overdetermined component make one node of the connection graph. */
int32_t connection_node_rank(Flattener *flattener, Node *node);
/* How many occurrences those hold around this one. */
int32_t connection_node_extent(Flattener *flattener, Node *node, int32_t occurrence);
/* The flow variable of a stream connector, or NULL. */
Node *connection_flow_of(Flattener *flattener, Node *connector);
/* After the last connect equation. */
void connections_resolve(Flattener *flattener);
/* After the last use of inStream. */
void connections_finish(Flattener *flattener);
double connection_query(Flattener *flattener, const Slot *slot, int32_t occurrence);

#endif
