/* Names and expressions of the state form, in Modelica that reads well and means the same. */
#include "compiler/states/presenter.h"

#include "runtime/io/names.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

int32_t tree_size(const Term *term, int32_t limit) {
    int32_t size = 1;
    for (int32_t i = 0; i < term->count && size < limit; i++) size += tree_size(term->arguments[i], limit - size);
    return size;
}

/* ---- Names. ---- */

static bool is_identifier(const char *name) {
    const char *at = name;
    while (isalnum((unsigned char)*at) || *at == '_') at++;
    return *at == '\0';
}

/* A name with dots or subscripts becomes one quoted name. */
static const char *quoted(Arena *arena, const char *name) {
    Text text = {.arena = arena};
    flat_print_identifier(&text, name);
    return text_string(&text);
}

static const char *unused_name(Presenter *presenter, const char *wanted) {
    Name name = name_of(presenter->compilation, wanted);
    if (map_get(&presenter->taken_names, name))
        return unused_name(presenter, arena_printf(presenter->arena, "%s_", wanted));
    map_put(presenter->arena, &presenter->taken_names, name, name);
    return quoted(presenter->arena, name);
}

bool presenter_declares(const Presenter *presenter, int32_t slot) {
    if (slot >= presenter->count) return true;
    const DaeVariable *variable = &presenter->dae->variables.items[slot];
    if (variable->role != ROLE_DERIVATIVE)
        return variable->role == ROLE_MODEL || (variable->role == ROLE_AUXILIARY && !variable->is_input);
    return presenter->entries[slot].is_state || !(presenter->entries[variable->base].is_state || variable->is_input);
}

static const char *new_name(Presenter *presenter, int32_t slot) {
    Arena *arena = presenter->arena;
    int32_t id = slot % presenter->count;
    const DaeVariable *variable = &presenter->dae->variables.items[id];
    const char *own = dae_variable_name(arena, presenter->dae, id);
    if (variable->role == ROLE_AUXILIARY && variable->is_input)
        return presenter_text(presenter, presenter->entries[id].definition, TYPE_BOOLEAN);
    if (variable->role == ROLE_AUXILIARY)
        return unused_name(presenter, arena_printf(arena, "%s%d",
                                                   presenter->entries[slot].kind == TYPE_BOOLEAN ? "condition" : "part",
                                                   ++presenter->helper_count));
    if (slot >= presenter->count) return unused_name(presenter, arena_printf(arena, "initial %s", own));
    if (variable->role == ROLE_MODEL) return quoted(arena, own);
    if (variable->role == ROLE_BUILTIN) return own;
    const char *base = presenter_name(presenter, variable->base);
    if (!presenter_declares(presenter, slot))
        return arena_printf(arena, "%s(%s)", variable->role == ROLE_PRE ? "pre" : "der", base);
    return unused_name(presenter, is_identifier(base) ? arena_printf(arena, "der_%s", base) : own);
}

const char *presenter_name(Presenter *presenter, int32_t slot) {
    const char *name = presenter->names.items[slot] ? presenter->names.items[slot] : new_name(presenter, slot);
    return presenter->names.items[slot] = name;
}

/* ---- Expressions. ---- */

const Term *presenter_edge(const Presenter *presenter, const Term *term) {
    if (term->op != OP_AND || term->arguments[1]->op != OP_NOT) return NULL;
    const Term *now = term->arguments[0], *before = term->arguments[1]->arguments[0];
    bool are_slots = now->op == OP_SLOT && before->op == OP_SLOT && now->index < presenter->count;
    return are_slots && presenter->dae->variables.items[now->index].pre == before->index ? now : NULL;
}

static const char *plain_text(Presenter *presenter, const Term *term, TypeKind kind) {
    Text text = {.arena = presenter->arena};
    term_print(presenter->symbolic, &text, term, &(TermStyle){presenter->names.items, kind});
    return text_string(&text);
}

static const Term *phrase(Presenter *presenter, const char *text) {
    PUSH(presenter->arena, presenter->names, text);
    return term_slot(presenter->symbolic, presenter->names.count - 1);
}

static const Term *wrapped(Presenter *presenter, const char *function, const Term *argument) {
    return phrase(presenter,
                  arena_printf(presenter->arena, "%s(%s)", function, plain_text(presenter, argument, TYPE_REAL)));
}

static bool reads_continuous(const Presenter *presenter, const Term *term) {
    Derived parts = shape_of(presenter->symbolic, term);
    FOR_EACH (i, parts.shape->slot_count) {
        int32_t slot = parts.sources[i];
        if (slot < presenter->count && presenter->dae->variables.items[slot].variability == VARIABILITY_CONTINUOUS)
            return true;
    }
    return false;
}

static const Term *without_events(Presenter *presenter, const Term *original, const Term *term) {
    return reads_continuous(presenter, original) ? wrapped(presenter, "noEvent", term) : term;
}

/* The result is an Integer, as a variable that it defines may have to be. */
static const Term *rounded(Presenter *presenter, bool is_floor, const Term *argument) {
    return wrapped(presenter, "integer",
                   is_floor ? argument : term_elementary(presenter->symbolic, ELEMENTARY_TRUNCATE, argument));
}

/* One fraction bar: a/b/c and a*(b/c) become a/(b*c) and a*b/c. */
static const Term *as_fraction(Symbolic *symbolic, const Term *term) {
    if (term->op == OP_NEGATE) return term_unary(symbolic, OP_NEGATE, as_fraction(symbolic, term->arguments[0]));
    if (term->op != OP_MULTIPLY && term->op != OP_DIVIDE) return term;
    const Term *sides[2] = {term_number(symbolic, 1), term_number(symbolic, 1)};
    FOR_EACH (i, 2) {
        const Term *factor = term->arguments[i];
        bool is_below = i == 1 && term->op == OP_DIVIDE, is_fraction = factor->op == OP_DIVIDE;
        sides[is_below] =
            term_binary(symbolic, OP_MULTIPLY, sides[is_below], is_fraction ? factor->arguments[0] : factor);
        if (is_fraction) sides[!is_below] = term_binary(symbolic, OP_MULTIPLY, sides[!is_below], factor->arguments[1]);
    }
    return term_binary(symbolic, OP_DIVIDE, sides[0], sides[1]);
}

static const Term *opposite_relation(Symbolic *symbolic, const Term *relation) {
    const Term *left = relation->arguments[0], *right = relation->arguments[1];
    if (relation->index == SIM_CROSSING_LESS)
        return term_make(symbolic, OP_CROSSING, SIM_CROSSING_REACHED, 2, relation->arguments);
    return term_binary(symbolic, relation->index == SIM_CROSSING_REACHED ? OP_LESS : OP_LESS_EQUAL, left, right);
}

/* A number opposite a Boolean or a String reads as one. */
static const Term *reword_equality(Presenter *presenter, const Term *const *sides) {
    FOR_EACH (i, 2) {
        const Term *variable = sides[i], *number = sides[1 - i];
        if (variable->op != OP_SLOT || variable->index >= 2 * presenter->count || number->op != OP_NUMBER) continue;
        const Term *literal =
            phrase(presenter, plain_text(presenter, number, presenter->entries[variable->index].kind));
        return term_binary(presenter->symbolic, OP_EQUAL, variable, literal);
    }
    return term_make(presenter->symbolic, OP_EQUAL, 0, 2, sides);
}

/* `original` is NULL for a derivative that is zero. */
static const char *leaf_text(Presenter *presenter, const Term *original, const Term *term, TypeKind kind) {
    if (!original) return kind == TYPE_STRING ? "\"\"" : kind == TYPE_BOOLEAN ? "false" : "0";
    bool is_whole = original->op == OP_NUMBER ||
                    (original->op == OP_SLOT && presenter->entries[original->index].kind == TYPE_INTEGER);
    if (kind == TYPE_INTEGER && !is_whole) term = without_events(presenter, original, rounded(presenter, true, term));
    return plain_text(presenter, term, kind);
}

/* The arguments of a call in parentheses, with its scalars gathered into arrays and records again. */
static const Term *argument_list(Presenter *presenter, const Term *call, const Term *const *arguments) {
    RoutineCall parts = routine_parts(call->routine);
    preamble_function(&presenter->preamble, parts.function);
    Text text = {.arena = presenter->arena};
    FOR_EACH (i, parts.function->inputs.count) {
        const Type *type = preamble_type(&presenter->preamble, parts.argument_types[i]);
        const TypeKind *kinds = type_leaf_kinds(presenter->arena, type);
        int32_t count = type_leaf_count(type);
        const char **leaves = NEW_ARRAY(presenter->arena, const char *, count);
        FOR_EACH (k, count) {
            int32_t port = *parts.sources++;
            leaves[k] = port < 0 ? leaf_text(presenter, NULL, NULL, kinds[k])
                                 : leaf_text(presenter, call->arguments[port], arguments[port], kinds[k]);
        }
        if (i > 0) text_append(&text, ", ");
        flat_print_leaves(&text, type, leaves);
    }
    return phrase(presenter, arena_printf(presenter->arena, "(%s)", text_string(&text)));
}

static const Term *called(Presenter *presenter, const Function *function, const Term *list) {
    return phrase(presenter,
                  arena_printf(presenter->arena, "%s%s", function->name, presenter->names.items[list->index]));
}

static const Term *result_of(Presenter *presenter, const Term *result, const Term *list) {
    const Routine *routine = result->arguments[0]->routine;
    RoutineLeaf part = routine_output(routine, result->index);
    if (part.output < 0) return term_number(presenter->symbolic, 0);
    const Function *function = routine_parts(routine).function;
    return called(presenter, preamble_leaf(&presenter->preamble, function, part.output, part.type, part.leaf), list);
}

static const Term *performed(Presenter *presenter, const Term *action, const Term *const *arguments) {
    const Function *function =
        preamble_function(&presenter->preamble, routine_parts(action->arguments[1]->routine).function);
    const Term *parts[] = {arguments[0], called(presenter, function, arguments[1])};
    return term_rebuild(presenter->symbolic, action, parts);
}

static const Term *reword(const void *context, const Term *term, const Term *const *arguments) {
    Presenter *presenter = *(Presenter *const *)context;
    Symbolic *symbolic = presenter->symbolic;
    if (term->op == OP_CALL) return argument_list(presenter, term, arguments);
    if (term->op == OP_RESULT) return result_of(presenter, term, arguments[0]);
    if (term->op == OP_PERFORM) return performed(presenter, term, arguments);
    const Term *rebuilt = term_rebuild(symbolic, term, arguments);
    switch (term->op) {
    case OP_SLOT: presenter_name(presenter, term->index); return term;
    case OP_MULTIPLY:
    case OP_DIVIDE: return as_fraction(symbolic, rebuilt);
    case OP_LESS:
    case OP_LESS_EQUAL: return without_events(presenter, term, rebuilt);
    case OP_EQUAL: return reword_equality(presenter, arguments);
    case OP_NOT: return arguments[0]->op == OP_CROSSING ? opposite_relation(symbolic, arguments[0]) : rebuilt;
    case OP_AND: return presenter_edge(presenter, term) ? wrapped(presenter, "edge", arguments[0]) : rebuilt;
    /* Solving guards a root with a branch that has no value. */
    case OP_IF: return arguments[1]->op == OP_NUMBER && isnan(arguments[1]->number) ? arguments[2] : rebuilt;
    case OP_ELEMENTARY:
        if (term->index != ELEMENTARY_FLOOR && term->index != ELEMENTARY_TRUNCATE) return rebuilt;
        return without_events(presenter, term, rounded(presenter, term->index == ELEMENTARY_FLOOR, arguments[0]));
    case OP_CROSSING:
        if (term->index != SIM_CROSSING_FLOOR && term->index != SIM_CROSSING_TRUNCATE) return rebuilt;
        return rounded(presenter, term->index == SIM_CROSSING_FLOOR, arguments[0]);
    default: return rebuilt;
    }
}

const char *presenter_text(Presenter *presenter, const Term *term, TypeKind kind) {
    return plain_text(presenter, term_rewrite(presenter->symbolic, term, reword, (const void *)&presenter), kind);
}
