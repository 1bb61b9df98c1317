/* Routines: the entries through which equations call functions.
 * Input:  calls with their sizes, and requests for derivatives and inverses.
 * Output: C text. A routine gathers the leaves of its arguments from `in`, calls a function, and spreads its outputs
 *         over `out`. The functions themselves are written once for all sizes (writer.h). */
#include "compiler/routines/writer.h"

#include <string.h>

enum { ZERO = -1 }; /* instead of a port or an output */

typedef struct {
    int32_t output; /* of the function, or ZERO */
    const Type *type;
} Result;

typedef struct {
    Routine routine; /* first, so that a Routine leads here */
    const Function *function;
    const Type *const *argument_types;
    const int32_t *sources; /* for each leaf of the arguments, its port or ZERO */
    int32_t result_count;
    const Result *results;
    bool is_derivative;
    const Function *annotated; /* whose annotation of the next order keeps the weak inputs weak; else NULL */
    int32_t order;
} Entry;

typedef VECTOR(const Type *) TypeVector;

struct Routines {
    Compilation *compilation;
    Arena *arena;
    Rewriter rewriter;
    KeyTable keys;
    VECTOR(Entry *) entries; /* by key; NULL for a routine that does not exist */
    int32_t count;
    const Externals *externals;
};

Routines *routines_create(Compilation *compilation) {
    Routines *routines = NEW(compilation->arena, Routines);
    *routines = (Routines){.compilation = compilation,
                           .arena = compilation->arena,
                           .rewriter = {.compilation = compilation, .arena = compilation->arena},
                           .externals = NEW(compilation->arena, Externals)};
    return routines;
}

/* The place of the routine with this key, or -1 if it is known already: then it is `*known`. */
static int32_t new_place(Routines *routines, const Text *key, const Routine **known) {
    int32_t place = key_intern(routines->arena, &routines->keys, key->bytes.items, (size_t)key->bytes.count);
    *known = place < routines->entries.count ? (const Routine *)routines->entries.items[place] : NULL;
    if (place < routines->entries.count) return -1;
    PUSH(routines->arena, routines->entries, NULL);
    return place;
}

static const Routine *add_entry(Routines *routines, int32_t place, Entry entry) {
    const char *dot = strrchr(entry.function->name, '.');
    entry.routine.index = routines->count++;
    entry.routine.c_name = arena_printf(routines->arena, "routine_%d__%s", entry.routine.index,
                                        c_identifier(routines->arena, dot ? dot + 1 : entry.function->name));
    routines->entries.items[place] = arena_copy(routines->arena, &entry, sizeof entry);
    return &routines->entries.items[place]->routine;
}

/* The annotation of this order that holds whichever inputs vary, and that none precedes; else NULL. */
static const DerivativeAnnotation *sure_annotation(const Function *function, int32_t order) {
    FOR_EACH (i, function ? function->derivative_count : 0) {
        const DerivativeAnnotation *annotation = &function->derivatives[i];
        if (annotation->order != order) continue;
        FOR_EACH (k, function->inputs.count)
            if (annotation->restrictions[k] == INPUT_ZERO_DERIVATIVE) return NULL;
        return annotation;
    }
    return NULL;
}

static bool is_weak(const Function *function, int32_t input) {
    const DerivativeAnnotation *annotation = sure_annotation(function, 1);
    return annotation && annotation->restrictions[input] == INPUT_NO_DERIVATIVE;
}

typedef VECTOR(PortKind) PortVector;

static void add_ports(Arena *arena, PortVector *ports, const Type *type, PortKind real) {
    const TypeKind *kinds = type_leaf_kinds(arena, type);
    int32_t count = type_leaf_count(type);
    FOR_EACH (i, count) PUSH(arena, *ports, kinds[i] == TYPE_REAL ? real : PORT_DISCRETE);
}

static Entry entry_for(Arena *arena, const Function *function, TypeVector arguments, const Type *result_type) {
    PortVector inputs = {0}, outputs = {0};
    FOR_EACH (i, arguments.count)
        add_ports(arena, &inputs, arguments.items[i], is_weak(function, i) ? PORT_WEAK : PORT_REAL);
    int32_t *sources = NEW_ARRAY(arena, int32_t, inputs.count);
    FOR_EACH (i, inputs.count) sources[i] = i;
    bool is_tuple = result_type->kind == TYPE_TUPLE, is_impure = function->is_impure;
    int32_t count = is_tuple ? result_type->as.record->count : 1;
    Result *results = NEW_ARRAY(arena, Result, count);
    FOR_EACH (i, count) {
        results[i] = (Result){i, is_tuple ? result_type->as.record->fields[i].type : result_type};
        add_ports(arena, &outputs, results[i].type, PORT_REAL);
        is_impure |= results[i].type->kind == TYPE_OBJECT;
    }
    Routine routine = {.name = function->name,
                       .input_count = inputs.count,
                       .output_count = outputs.count,
                       .inputs = inputs.items,
                       .outputs = outputs.items,
                       .is_impure = is_impure};
    return (Entry){routine, function, arguments.items, sources, count, results, false, function, 0};
}

static void add_argument_types(Arena *arena, TypeVector *types, const Type *type) {
    if (type->kind != TYPE_TUPLE) PUSH(arena, *types, type);
    FOR_EACH (i, type->kind == TYPE_TUPLE ? type->as.record->count : 0)
        add_argument_types(arena, types, type->as.record->fields[i].type);
}

const Routine *routine_for_call(Routines *routines, const Expr *call, const Type *const *argument_types,
                                const Type *result_type) {
    Arena *arena = routines->arena;
    const Function *function = first_order_call(&routines->rewriter, call)->as.call.function;
    TypeVector arguments = {0};
    FOR_EACH (i, call->as.call.arguments.count) add_argument_types(arena, &arguments, argument_types[i]);
    Text key = {.arena = arena};
    text_append_char(&key, 'C');
    key_add(&key, function);
    FOR_EACH (i, arguments.count) key_add_type(&key, arguments.items[i]);
    key_add_type(&key, result_type);
    const Routine *known;
    int32_t place = new_place(routines, &key, &known);
    return place < 0 ? known : add_entry(routines, place, entry_for(routines->arena, function, arguments, result_type));
}

/* Appends the ports of the active inputs, and the arguments that hold them. Returns which arguments those are. */
static const bool *add_seeds(Arena *arena, Entry *entry, const bool *is_active) {
    int32_t count = entry->function->inputs.count, leaf = 0;
    PortVector ports = {0};
    int32_t *seed_ports = arena_integers(arena, entry->routine.input_count, ZERO);
    FOR_EACH (i, entry->routine.input_count)
        PUSH(arena, ports,
             entry->routine.inputs[i] == PORT_WEAK && !entry->annotated ? PORT_REAL : entry->routine.inputs[i]);
    FOR_EACH (i, entry->routine.input_count) {
        if (!is_active[i]) continue;
        seed_ports[i] = ports.count;
        PUSH(arena, ports, PORT_REAL);
    }
    bool *is_moving = NEW_ARRAY(arena, bool, count);
    TypeVector types = {0};
    IntVector sources = {0};
    FOR_EACH (i, count) {
        PUSH(arena, types, entry->argument_types[i]);
        for (int32_t k = type_leaf_count(types.items[i]); k > 0; k--) PUSH(arena, sources, entry->sources[leaf++]);
    }
    leaf = 0;
    FOR_EACH (i, count) {
        int32_t before = sources.count;
        for (int32_t k = type_leaf_count(entry->argument_types[i]); k > 0; k--) {
            int32_t port = entry->sources[leaf++];
            PUSH(arena, sources, port == ZERO ? ZERO : seed_ports[port]);
            is_moving[i] |= LAST(sources) != ZERO && type_has_reals(entry->function->inputs.items[i]->type);
        }
        if (is_moving[i])
            PUSH(arena, types, entry->argument_types[i]);
        else
            sources.count = before;
    }
    entry->routine.inputs = ports.items;
    entry->routine.input_count = ports.count;
    entry->argument_types = types.items;
    entry->sources = sources.items;
    return is_moving;
}

const Routine *routine_derivative(Routines *routines, const Routine *routine, DerivativeKind kind,
                                  const bool *is_active) {
    Arena *arena = routines->arena;
    Text key = {.arena = arena};
    text_printf(&key, "D%d %d ", routine->index, kind);
    FOR_EACH (i, routine->input_count) {
        if (!is_active[i]) continue;
        text_append_integer(&key, i);
        text_append_char(&key, ' ');
    }
    const Routine *known;
    int32_t place = new_place(routines, &key, &known);
    if (place < 0) return known;
    Entry entry = *(const Entry *)routine;
    const Function *primal = entry.function;
    const DerivativeAnnotation *taken =
        kind == DERIVATIVE_IN_TIME ? sure_annotation(entry.annotated, ++entry.order) : NULL;
    entry.annotated = taken && sure_annotation(taken->function, entry.order + 1) ? taken->function : NULL;
    entry.function = tangent_function(&routines->rewriter, primal, kind, add_seeds(arena, &entry, is_active), false);
    if (!entry.function) return NULL;
    Result *results = COPY_ARRAY(arena, entry.results, entry.result_count);
    FOR_EACH (i, entry.result_count)
        if (results[i].output != ZERO) results[i].output = tangent_output(primal, results[i].output);
    entry.results = results;
    entry.is_derivative = true;
    entry.routine.seed_count = kind == DERIVATIVE_IN_TIME ? entry.routine.input_count - routine->input_count : 0;
    entry.routine.name = arena_printf(arena, "der(%s)", routine->name);
    return add_entry(routines, place, entry);
}

/* The function's own variables serve again, with the input and the output exchanged. */
static const Function *inverse_function(Arena *arena, const Function *function, int32_t input, const Expr *call) {
    const Local **inputs = COPY_ARRAY(arena, function->inputs.items, function->inputs.count);
    const Statement *statement = assignment(arena, read_local(arena, inputs[input]), call);
    LocalList outputs = {1, function->inputs.items + input};
    inputs[input] = function->outputs.items[0];
    Function inverse = {.name = arena_printf(arena, "%s_inverse", function->name),
                        .span = function->span,
                        .inputs = {function->inputs.count, inputs},
                        .outputs = outputs,
                        .variables = outputs,
                        .body = {1, arena_copy(arena, &statement, sizeof statement)}};
    return arena_copy(arena, &inverse, sizeof inverse);
}

const Routine *routine_inverse(Routines *routines, const Routine *routine, int32_t input) {
    Entry entry = *(const Entry *)routine;
    const Function *function = entry.function;
    if (function->inverse_count == 0 || function->outputs.count != 1 ||
        !type_is_single(function->outputs.items[0]->type))
        return NULL;
    int32_t argument = 0;
    for (int32_t leaf = 0; leaf + type_leaf_count(entry.argument_types[argument]) <= input; argument++)
        leaf += type_leaf_count(entry.argument_types[argument]);
    FOR_EACH (i, type_is_single(entry.argument_types[argument]) ? function->inverse_count : 0) {
        if (function->inverses[i].input != function->inputs.items[argument]) continue;
        Text key = {.arena = routines->arena};
        text_printf(&key, "I%d %d", routine->index, input);
        const Routine *known;
        int32_t place = new_place(routines, &key, &known);
        if (place < 0) return known;
        entry.function = inverse_function(routines->arena, function, argument, function->inverses[i].call);
        entry.routine.name = entry.function->name;
        entry.annotated = NULL;
        PortKind *ports = COPY_ARRAY(routines->arena, routine->inputs, routine->input_count);
        FOR_EACH (k, routine->input_count)
            if (ports[k] == PORT_WEAK) ports[k] = PORT_REAL;
        entry.routine.inputs = ports;
        return add_entry(routines, place, entry);
    }
    return NULL;
}

static Item item_in_ports(Writer *w, const Type *type, const char *ports, int32_t first) {
    if (type_is_single(type)) return item_scalar(type, code_format(w, C_ATOM, false, "%s[%d]", ports, first));
    Item item = item_at(w, type, ports, NULL);
    item.code = code_whole(w, first);
    return item;
}

static Item write_argument(Writer *w, const Type *type, const int32_t *sources) {
    int32_t count = type_leaf_count(type), run = 0;
    while (run < count && sources[0] != ZERO && sources[run] == sources[0] + run) run++;
    if (run == count) return item_in_ports(w, type, "in", count > 0 ? sources[0] : 0);
    Item item = item_new(w, type, NULL, NULL, writer_temporary(w));
    FOR_EACH (i, count)
        if (sources[i] != ZERO) write_line(w, "%s = in[%d];", item_leaf(w, item, code_whole(w, i)).text, sources[i]);
    return item;
}

static void write_entry(Unit *unit, Text *text, const Entry *entry) {
    Writer writer = writer_create(unit, NULL), *w = &writer;
    w->span = entry->function->span;
    Item *arguments = NEW_ARRAY(w->arena, Item, entry->function->inputs.count);
    const int32_t *sources = entry->sources;
    FOR_EACH (i, entry->function->inputs.count) {
        arguments[i] = write_argument(w, entry->argument_types[i], sources);
        if (sources) sources += type_leaf_count(entry->argument_types[i]);
    }
    const Item *outputs = write_call_with(w, entry->function, arguments, NULL).parts;
    int32_t port = 0;
    FOR_EACH (i, entry->result_count) {
        Result result = entry->results[i];
        int32_t count = type_leaf_count(result.type);
        if (result.output == ZERO && count > 0) write_line(w, "SIM_CLEAR(&out[%d], %d);", port, count);
        if (result.output != ZERO) item_store(w, item_in_ports(w, result.type, "out", port), outputs[result.output]);
        if (result.type->kind == TYPE_INTEGER && result.type->rank == 0)
            write_line(w, "out[%d] += 0.0; /* an Integer is never -0 */", port);
        FOR_EACH (k, entry->is_derivative && result.output != ZERO ? count : 0)
            if (entry->routine.outputs[port + k] == PORT_DISCRETE) write_line(w, "out[%d] = 0;", port + k);
        port += count;
    }
    text_printf(text, "\nstatic void %s(SimInstance *s, const double *in, double *out) {\n%s%s}\n",
                entry->routine.c_name, text_string(&w->text), unit->uses_boxes ? "    sim_drop_boxes(s);\n" : "");
}

void routines_emit(Routines *routines, Text *code, const Routine *const *used, int32_t count, RoutineTables tables) {
    Arena *scratch = arena_scratch(routines->arena);
    Unit *unit = unit_create(routines->compilation, scratch, &routines->rewriter, tables);
    FOR_EACH (i, count) unit_definition(unit, ((const Entry *)used[i])->function);
    unit_write_functions(unit);
    Text entries = {.arena = scratch};
    FOR_EACH (i, count) write_entry(unit, &entries, (const Entry *)used[i]);
    if (count > 0) unit_finish(unit, code, text_string(&entries));
    routines->externals = unit->externals;
    arena_release(scratch);
}

const Externals *routines_externals(Routines *routines) {
    return routines->externals;
}

RoutineCall routine_parts(const Routine *routine) {
    const Entry *entry = (const Entry *)routine;
    return (RoutineCall){entry->function, entry->argument_types, entry->sources};
}

RoutineLeaf routine_output(const Routine *routine, int32_t port) {
    const Entry *entry = (const Entry *)routine;
    bool is_zero = entry->is_derivative && routine->outputs[port] == PORT_DISCRETE;
    const Result *result = entry->results;
    for (; port >= type_leaf_count(result->type); result++) port -= type_leaf_count(result->type);
    return (RoutineLeaf){is_zero ? ZERO : result->output, result->type, port};
}
