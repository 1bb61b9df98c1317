/* Writing Modelica functions as C. Private to this folder.
 * A function becomes `static double NAME(SimInstance *s, SimArray *top, inputs..., outputs...)`. It returns its first
 * output if that is a scalar. An array or record is a pointer to its leaves, followed by those sizes that are not
 * fixed; an output with such sizes is a SimArray of the caller's. See runtime/functions/support.h. */
#ifndef SIMCC_ROUTINES_WRITER_H
#define SIMCC_ROUTINES_WRITER_H

#include "compiler/routines/rewrite.h"
#include "compiler/routines/routines.h"

typedef enum { C_ATOM, C_CALL, C_UNARY, C_PRODUCT, C_SUM, C_RELATION, C_LOGIC, C_CHOICE } Precedence;

/* A C expression without side effects, other than failing. A C_ATOM is cheap enough to repeat. */
typedef struct {
    const char *text;
    Precedence precedence;
    bool is_whole;    /* of an integer type in C, as iterators and sizes are; else a double */
    bool is_constant; /* then it equals `number` */
    double number;
} Code;

/* A value, or a place for one. */
typedef struct Item {
    const Type *type;
    Code code;                /* a scalar itself; for an array or record, its offset from `base` */
    const char *base;         /* NULL for a scalar */
    const Code *sizes;        /* one per dimension */
    const char *resizable;    /* the SimArray that an assignment may resize; else NULL */
    const struct Item *parts; /* of a tuple */
} Item;

typedef struct Definition {
    const Function *function;
    const char *name, *signature, *body, *result;
    VECTOR(struct Definition *) callees;
    enum { UNVISITED, ON_PATH, VISITED } visit;
    bool is_recursive;
} Definition;

/* One C text. Every name at its top level contains two underscores in a row, and no name inside a function does. */
typedef struct {
    Compilation *compilation;
    Arena *arena;
    Rewriter *rewriter;
    RoutineTables tables;
    bool counts_work, uses_boxes;
    KeyTable names, constants;
    VECTOR(const char *) constant_names;
    Text declarations;
    Map definition_of;
    VECTOR(Definition *) definitions;
    Externals *externals;
    Text wrappers; /* of the external functions */
} Unit;

typedef struct {
    const Expr *expr;
    Item item;
} KnownValue;

/* One C function. */
typedef struct {
    Unit *unit;
    Arena *arena;
    Definition *definition; /* NULL for an entry from outside */
    Text text;
    int32_t indent, temporary_count;
    int32_t depth; /* of the operation being written */
    KeyTable names;
    Map variables; /* Local to Item */
    const char *top;
    Span span; /* where a failed check is reported */
    bool has_return;
    Map uses;                 /* of each expression: one that has several is evaluated once per statement */
    VECTOR(KnownValue) known; /* those in scope */
    Map place_of_known;       /* may be out of date */
    int32_t first_known;      /* of the present statement */
    Code element;             /* the position, inside a loop over the elements of arrays */
} Writer;

/* What ends with a C block. */
typedef struct {
    const char *top;
    int32_t known_count;
} Block;

/* ---- code.c: C expressions, lines and names. ---- */

Code code_number(Writer *w, double number, bool is_whole);
Code code_whole(Writer *w, int64_t number);
Code code_format(Writer *w, Precedence precedence, bool is_whole, const char *format, ...) PRINTF_LIKE(4, 5);
/* In parentheses if it binds less tightly than `limit`. */
const char *code_operand(Writer *w, Code code, Precedence limit);
Code code_as_double(Writer *w, Code code);
Code code_as_whole(Writer *w, Code code);
/* One of + - * /. */
Code code_arithmetic(Writer *w, Code left, char operation, Code right);
/* On positions and sizes. */
Code code_plus(Writer *w, Code left, Code right);
Code code_times(Writer *w, Code left, Code right);
Code code_product(Writer *w, const Code *factors, int32_t count);
/* `code` if it is an atom, else a variable that holds it. */
Code code_hoist(Writer *w, Code code);
Code code_string(Writer *w, const char *text);
/* `(long[]){...}`. */
const char *code_size_list(Writer *w, const Code *sizes, int32_t rank);

Writer writer_create(Unit *unit, Definition *definition);
void write_line(Writer *w, const char *format, ...) PRINTF_LIKE(2, 3);
/* The format gives what precedes the brace. */
Block write_open(Writer *w, const char *format, ...) PRINTF_LIKE(2, 3);
void write_else(Writer *w, Block block);
void write_close(Writer *w, Block block);
/* At compile time, charges a call or a pass of one of the function's own loops. */
void write_work(Writer *w, Span span);
/* The same for an operation on so many elements of arrays. */
void write_element_work(Writer *w, Code count);
/* Opens a loop, and gives its position from 0. */
Code write_counted_loop(Writer *w, Code count, Block *block);
/* Lines written between these two are returned instead, indented one step further. */
Text writer_divert(Writer *w, Block *block);
const char *writer_resume(Writer *w, Text earlier, Block block);
int32_t writer_site(Writer *w, Span span);
/* Letters, digits and single underscores, beginning with a letter. */
const char *c_identifier(Arena *arena, const char *text);
const char *writer_name(Writer *w, const char *wanted);
const char *writer_temporary(Writer *w);
const char *unit_new_name(Unit *unit, const char *owner, const char *member);
/* The name in a declaration at the top level, made once: `before` NAME `after`. */
const char *unit_constant(Unit *unit, const char *owner, const char *member, const char *before, const char *after);

/* ---- items.c: values in memory. ---- */

bool type_is_single(const Type *type);
/* Whether all of its own dimensions are known. A field for which they are not is a box. */
bool type_is_fixed(const Type *type);
bool type_has_boxes(const Type *type);
/* The doubles that one element takes. */
int32_t type_width(const Type *type);

Item item_scalar(const Type *type, Code code);
/* Sizes that `type` leaves open are taken from `sizes`, or are 0 if that is NULL. */
Item item_at(Writer *w, const Type *type, const char *base, const Code *sizes);
Item item_in_array(Writer *w, const Type *type, const char *array);
/* New storage, or `hint` if that has the same form. Zeroed if `name` is given. */
Item item_new(Writer *w, const Type *type, const Code *sizes, const Item *hint, const char *name);
Item item_new_resizable(Writer *w, const Type *type);
Item item_literal(Writer *w, const Type *type, const Leaf *leaves);
const char *item_address(Writer *w, Item item);
Code item_leaf(Writer *w, Item item, Code position);
/* The doubles that it takes from dimension `first` on. */
Code item_extent(Writer *w, Item item, int32_t first);
/* What remains after `count` dimensions, at a position from 0 in their row-major order. */
Item item_part(Writer *w, Item item, int32_t count, Code position);
Item item_field(Writer *w, Item record, int32_t field, bool will_change);
void item_check_size(Writer *w, Code size, Code expected);
void item_resize(Writer *w, Item item, const Code *sizes);
/* Resizes a resizable target, and checks the sizes of any other. */
void item_store(Writer *w, Item target, Item source);
void item_store_field(Writer *w, Item record, int32_t field, Item source);
/* The same value, with its records laid out as those of `type`. */
Item item_convert(Writer *w, Item item, const Type *type);
Item item_copy(Writer *w, Item item);
Item item_zeros_like(Writer *w, Item item);

/* ---- values.c, scalars.c, arrays.c, loops.c, subscripts.c: expressions. ---- */

/* Must see an expression before it is written. */
void count_uses(Writer *w, const Expr *expr);
/* The value of a literal, or of a table written with literals; else no value. */
Value table_value(Writer *w, const Expr *expr);
/* Its records may be laid out otherwise than those of the expression's type.
 * The result may be built in `hint`, which may be NULL and which the expression must not read. */
Item write_value(Writer *w, const Expr *expr, const Item *hint);
/* Of an array, the value at `w->element`. */
Code write_scalar(Writer *w, const Expr *expr);
bool is_elementwise(const Expr *expr);
/* Evaluates the operands of an operation on arrays, so that `write_scalar` gives its elements. Returns its sizes. */
const Code *write_operands(Writer *w, const Expr *expr);
Code write_operation(Writer *w, const Expr *expr);
Item write_array_builtin(Writer *w, const Expr *expr, const Item *hint);
Item write_matrix_operation(Writer *w, const Expr *expr, const Item *hint);
Item write_reduction(Writer *w, const Expr *expr);
Item write_comprehension(Writer *w, const Expr *expr, const Item *hint);
Item write_range(Writer *w, const Expr *expr, const Item *hint);
/* Opens a loop in which the iterator is bound. */
Block write_iteration(Writer *w, const Local *iterator, const Expr *range);
Item write_selection(Writer *w, const Expr *expr);
void write_assignment(Writer *w, const Expr *target, const Expr *value);
void write_store(Writer *w, const Expr *target, Item value);

/* ---- statements.c, calls.c, externals.c. ---- */

void write_statements(Writer *w, StatementList statements);
/* A tuple of all outputs. The first may be built in `hint`. */
Item write_call(Writer *w, const Expr *call, const Item *hint);
Item write_call_with(Writer *w, const Function *function, const Item *arguments, const Item *hint);
void write_external_call(Writer *w, const Function *function);
Definition *unit_definition(Unit *unit, const Function *function);
Unit *unit_create(Compilation *compilation, Arena *arena, Rewriter *rewriter, RoutineTables tables);
/* Writes every function that has been called so far, and those that they call. */
void unit_write_functions(Unit *unit);
/* Appends the functions, then `entries`. */
void unit_finish(Unit *unit, Text *code, const char *entries);
const char *externals_text(Unit *unit);

#endif
