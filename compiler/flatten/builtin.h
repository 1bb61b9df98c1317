/* What the files of the built-in functions share. */
#ifndef SIMCC_FLATTEN_BUILTIN_H
#define SIMCC_FLATTEN_BUILTIN_H

#include "compiler/flatten/typing.h"

enum { MAX_BUILTIN_INPUTS = 7 };

typedef struct BuiltinCall BuiltinCall;

typedef struct {
    const char *name;
    const Expr *(*type)(const BuiltinCall *call);
    Builtin which;
    int32_t required;
    const char *inputs; /* their names, each followed by a space; NULL if there may be any number, all positional */
    bool reads_syntax;  /* it types its arguments itself */
    bool is_model_only; /* MLS 12.2 */
} BuiltinEntry;

struct BuiltinCall {
    const Context *context;
    const BuiltinEntry *entry;
    const AstExpr *ast; /* NULL for a call that is not written anywhere */
    Span span;
    int32_t count;          /* up to the last that is given */
    const Expr **arguments; /* NULL where left out; none is an error */
};

typedef struct {
    const BuiltinEntry *entries;
    int32_t count;
} BuiltinTable;

BuiltinTable builtin_array_table(void);
BuiltinTable builtin_event_table(void);
BuiltinTable builtin_clock_table(void);

/* Types and binds the arguments of an entry that reads syntax. False after an error. */
bool builtin_bind(BuiltinCall *call, Arguments arguments);
/* Reports that argument `index` must be `wanted`. */
const Expr *builtin_misfit(const BuiltinCall *call, int32_t index, const char *wanted);
/* Whether an argument, if given, is a scalar of this kind; an Integer passes for a Real. Reports if not. */
bool builtin_takes(const BuiltinCall *call, int32_t index, TypeKind kind);
/* The same for a parameter expression. */
bool builtin_takes_parameter(const BuiltinCall *call, int32_t index, TypeKind kind);
/* The tree of the call with the arguments that it has. */
Expr *builtin_result(const BuiltinCall *call, Builtin which, const Type *type);
/* The type of an operator that is a whole equation or statement. */
const Type *builtin_no_results(const Context *context);
/* An argument that names components, as a slot that tells something about each. */
const Expr *builtin_query(const Context *context, const AstExpr *argument, SlotKind kind, TypeKind type);

#endif
