/* Calls at compile time, as for the size of an array. A function is written as C like any other, compiled once by
 * libtcc for arrays of all sizes, and run on an instance of an empty model. Results are kept. */
#include "compiler/native/instances.h"
#include "compiler/routines/writer.h"
#include "runtime/functions/state.h"

#include <math.h>
#include <string.h>

static const char ENTRY_NAME[] = "run__function";

typedef void EntryPoint(SimInstance *s, const SimArray *in, const SimArray **out);

typedef struct Runner {
    Compilation *compilation;
    Arena *arena, *code_arena;
    Rewriter rewriter;
    bool is_pure_only;
    bool is_probing; /* so it runs no external code, and keeps failures to itself */
    SimModel model;
    SimInstance *instance;
    VECTOR(Span) sites;
    KeyTable entry_keys, call_keys;
    VECTOR(EntryPoint *) entries;
    VECTOR(Value) results;
} Runner;

typedef VECTOR(Value) ValueVector;
typedef VECTOR(Leaf) LeafVector;

static int32_t string_row(void *context, const char *text) {
    Runner *runner = context;
    double handle = 0;
    if (!sim_try_string_handle(runner->instance, text, &handle)) longjmp(runner->compilation->escape, 1);
    return (int32_t)handle;
}

static int32_t site_row(void *context, Span span) {
    Runner *runner = context;
    PUSH(runner->arena, runner->sites, span);
    return runner->sites.count - 1;
}

/* The type of an argument's elements, with the dimensions left open. */
static const Type *open_type(Arena *arena, const Type *type) {
    Dimension *dimensions = NEW_ARRAY(arena, Dimension, type->rank);
    FOR_EACH (i, type->rank) dimensions[i].size = SIZE_UNKNOWN;
    return type_with_dimensions(arena, type, type->rank, dimensions);
}

static const char *entry_text(Unit *unit, const Function *function, const Value *arguments) {
    Writer writer = writer_create(unit, NULL), *w = &writer;
    w->span = function->span;
    Item *items = NEW_ARRAY(w->arena, Item, function->inputs.count);
    FOR_EACH (i, function->inputs.count)
        items[i] = item_in_array(w, open_type(w->arena, arguments[i].type), arena_printf(w->arena, "(in + %d)", i));
    const Item *outputs = write_call_with(w, function, items, NULL).parts;
    FOR_EACH (i, function->outputs.count) {
        Item kept = item_new_resizable(w, outputs[i].type);
        if (!kept.base) item_resize(w, kept, NULL);
        item_store(w, kept, outputs[i]);
        write_line(w, "out[%d] = %s;", i, kept.resizable);
    }
    return arena_printf(w->arena, "\nvoid %s(SimInstance *s, const SimArray *in, const SimArray **out) {\n%s}\n",
                        ENTRY_NAME, text_string(&w->text));
}

static EntryPoint *compile(Runner *runner, Arena *scratch, const Function *function, const Value *arguments) {
    int32_t errors = runner->compilation->error_count;
    Unit *unit =
        unit_create(runner->compilation, scratch, &runner->rewriter, (RoutineTables){runner, string_row, site_row});
    unit->counts_work = true;
    const char *entry = entry_text(unit, function, arguments);
    unit_write_functions(unit);
    if (runner->is_probing && unit->externals->functions.count > 0) return NULL;
    if (runner->is_pure_only && function->is_impure && unit->externals->functions.count > 0)
        report_usage(runner->compilation, function->span, "impure-structure",
                     "the model's structure depends on the impure function %s, whose external code this command does "
                     "not execute; simcc run does",
                     function->name);
    Text code = {.arena = scratch};
    native_prelude(&code, true);
    unit_finish(unit, &code, entry);
    if (runner->compilation->error_count > errors) return NULL;
    void *address =
        native_load_symbol(runner->compilation, runner->code_arena, text_string(&code), unit->externals, ENTRY_NAME);
    EntryPoint *entry_point;
    memcpy(&entry_point, &address, sizeof address);
    return entry_point;
}

static EntryPoint *entry_for(Runner *runner, Arena *scratch, const Function *function, const Value *arguments) {
    Text key = {.arena = scratch};
    key_add(&key, function);
    FOR_EACH (i, function->inputs.count)
        if (arguments[i].type->kind == TYPE_RECORD) key_add_type(&key, open_type(scratch, arguments[i].type));
    int32_t place = key_intern(runner->arena, &runner->entry_keys, key.bytes.items, (size_t)key.bytes.count);
    if (place == runner->entries.count)
        PUSH(runner->arena, runner->entries, compile(runner, scratch, function, arguments));
    return runner->entries.items[place];
}

static SimArray pack(Runner *runner, Arena *scratch, Value value) {
    SimArray array = {.count = type_leaf_count(value.type)};
    array.at = NEW_ARRAY(scratch, double, array.count);
    for (int32_t d = 0; d < value.type->rank && d < SIM_MAX_RANK; d++) array.size[d] = value.type->dimensions[d].size;
    const TypeKind *kinds = type_leaf_kinds(scratch, value.type);
    FOR_EACH (i, array.count)
        array.at[i] = kinds[i] == TYPE_STRING ? string_row(runner, value.leaves[i].string) : value.leaves[i].number;
    return array;
}

typedef struct {
    Runner *runner;
    const Function *function;
    EntryPoint *entry;
    const SimArray *in;
    const SimArray **out;
    LeafVector leaves;
    bool is_ragged;
    Value result;
} Call;

static const Type *unpack(Call *call, const Type *type, const double *at, const long *sizes);

static const Record *unpack_record(Call *call, const Record *record, const double *at) {
    Arena *arena = call->runner->arena;
    Field *fields = COPY_ARRAY(arena, record->fields, record->count);
    FOR_EACH (i, record->count) {
        const Type *type = fields[i].type;
        const SimArray *box = type_is_fixed(type) ? NULL : sim_box(call->runner->instance, *at);
        fields[i].type = unpack(call, type, box ? box->at : at, box ? box->size : NULL);
        at += box ? 1 : type_element_count(type) * type_width(type);
    }
    return arena_copy(arena, &(Record){record->name, record->count, fields}, sizeof *record);
}

/* Appends the leaves, and returns the type with its actual sizes. */
static const Type *unpack(Call *call, const Type *type, const double *at, const long *sizes) {
    Arena *arena = call->runner->arena;
    Type *actual = arena_copy(arena, type, sizeof *type);
    Dimension *dimensions = NEW_ARRAY(arena, Dimension, type->rank);
    FOR_EACH (d, type->rank) {
        dimensions[d] = type->dimensions[d];
        if (sizes && dimensions[d].size == SIZE_UNKNOWN) dimensions[d].size = (int32_t)sizes[d];
    }
    actual->dimensions = dimensions;
    int32_t count = type_element_count(actual), width = type_width(type), first_size = 0;
    FOR_EACH (i, count) {
        int32_t before = call->leaves.count;
        if (type->kind == TYPE_RECORD) {
            actual->as.record = unpack_record(call, type->as.record, at + i * width);
        } else if (type->kind == TYPE_STRING) {
            const char *text = sim_string_text(call->runner->instance, at[i]);
            PUSH(arena, call->leaves, (Leaf){.string = arena_string(arena, text, strlen(text))});
        } else {
            PUSH(arena, call->leaves, (Leaf){.number = type->kind == TYPE_REAL ? at[i] : at[i] + 0.0});
        }
        if (i == 0) first_size = call->leaves.count - before;
        call->is_ragged |= call->leaves.count - before != first_size;
    }
    return actual;
}

static void perform(SimInstance *s, void *context) {
    Call *call = context;
    sim_function_state(s)->work = 0;
    sim_drop_boxes(s);
    call->entry(s, call->in, call->out);
    const Type *type = outputs_type(call->runner->arena, call->function);
    Field *fields = (Field *)type->as.record->fields;
    FOR_EACH (i, call->function->outputs.count)
        fields[i].type = unpack(call, fields[i].type, call->out[i]->at, call->out[i]->size);
    call->result = (Value){type, call->leaves.count ? call->leaves.items : NEW(call->runner->arena, Leaf)};
}

static void report_failure(Runner *runner, Span call) {
    const SimFailure *failure = sim_failure(runner->instance);
    bool has_site = failure->site >= 0 && failure->site < runner->sites.count;
    Diagnostic *error = report_error(runner->compilation, has_site ? runner->sites.items[failure->site] : call,
                                     "evaluation-failed", "%s", failure->message);
    diagnostic_add_note(runner->compilation, error, call, "in this call, whose value is needed at compile time");
}

static void add_arguments(Arena *arena, ValueVector *values, Value value) {
    if (value.type->kind != TYPE_TUPLE) PUSH(arena, *values, value);
    FOR_EACH (i, value.type->kind == TYPE_TUPLE ? value.type->as.record->count : 0) {
        const Record *tuple = value.type->as.record;
        add_arguments(arena, values, (Value){tuple->fields[i].type, value.leaves + type_field_offset(tuple, i)});
    }
}

static void create_instance(Runner *runner) {
    runner->instance = sim_create(&runner->model, &sim_small_solvers);
    if (!runner->instance) longjmp(runner->compilation->escape, 1);
    if (runner->is_probing) instance_silence(runner->instance);
    /* The code is in a child arena, so it is still there for the destructors of external objects. */
    instance_free_with(runner->arena, runner->instance);
    runner->code_arena = arena_scratch(runner->arena);
}

static Value run_function(Runner *runner, Arena *scratch, const Function *function, ValueVector arguments, Span span) {
    if (!runner->instance) create_instance(runner);
    SimArray *in = NEW_ARRAY(scratch, SimArray, arguments.count);
    Text key = {.arena = scratch};
    key_add(&key, function);
    FOR_EACH (i, arguments.count) {
        in[i] = pack(runner, scratch, arguments.items[i]);
        key_add_type(&key, arguments.items[i].type);
        text_append_bytes(&key, (const char *)in[i].at, sizeof(double) * (size_t)in[i].count);
    }
    int32_t place = key_find(&runner->call_keys, key.bytes.items, (size_t)key.bytes.count);
    if (place >= 0) return runner->results.items[place];
    Call call = {.runner = runner,
                 .function = function,
                 .entry = entry_for(runner, scratch, function, arguments.items),
                 .in = in,
                 .out = NEW_ARRAY(scratch, const SimArray *, function->outputs.count)};
    if (call.entry && !sim_guard(runner->instance, perform, &call) && !runner->is_probing) report_failure(runner, span);
    if (call.is_ragged) {
        report_unsupported(runner->compilation, span, "an array of records that differ in size");
        call.result = (Value){0};
    }
    key_intern(runner->arena, &runner->call_keys, key.bytes.items, (size_t)key.bytes.count);
    PUSH(runner->arena, runner->results, call.result);
    return call.result;
}

static Value run(void *context, Arena *arena, const Expr *call, const Value *given) {
    (void)arena; /* results are kept for later calls */
    Runner *runner = context;
    Arena *scratch = arena_scratch(runner->arena);
    ValueVector arguments = {0};
    RESERVE(scratch, arguments, 1);
    FOR_EACH (i, call->as.call.arguments.count) add_arguments(scratch, &arguments, given[i]);
    const Function *function = first_order_call(&runner->rewriter, call)->as.call.function;
    Value result = run_function(runner, scratch, function, arguments, call->span);
    arena_release(scratch);
    return result;
}

static Runner *create_runner(Compilation *compilation, Arena *arena) {
    Runner *runner = NEW(arena, Runner);
    *runner = (Runner){.compilation = compilation,
                       .arena = arena,
                       .rewriter = {.compilation = compilation, .arena = arena},
                       .model.summary.value_count = SIM_FIRST_STATE};
    return runner;
}

FunctionRunner routines_runner(Compilation *compilation) {
    return (FunctionRunner){run, create_runner(compilation, compilation->arena)};
}

FunctionRunner routines_pure_runner(Compilation *compilation) {
    FunctionRunner functions = routines_runner(compilation);
    ((Runner *)functions.context)->is_pure_only = true;
    return functions;
}

Prober *routines_prober(Compilation *compilation, Arena *arena) {
    Runner *runner = create_runner(compilation, arena);
    runner->is_probing = true;
    return runner;
}

/* False if one of them is a String or an external object. */
static bool gather_arguments(Arena *arena, RoutineCall parts, const double *inputs, ValueVector *arguments) {
    const int32_t *source = parts.sources;
    FOR_EACH (i, parts.function->inputs.count) {
        const Type *type = parts.argument_types[i];
        const TypeKind *kinds = type_leaf_kinds(arena, type);
        int32_t count = type_leaf_count(type);
        Leaf *leaves = NEW_ARRAY(arena, Leaf, count);
        for (int32_t k = 0; k < count; k++, source++) {
            if (kinds[k] == TYPE_STRING || kinds[k] == TYPE_OBJECT) return false;
            leaves[k].number = *source < 0 ? 0 : inputs[*source];
        }
        PUSH(arena, *arguments, (Value){type, leaves});
    }
    return true;
}

double routine_probe(Prober *prober, const Routine *routine, const double *inputs, int32_t output) {
    RoutineCall parts = routine_parts(routine);
    RoutineLeaf wanted = routine_output(routine, output);
    if (wanted.output < 0) return 0;
    Arena *scratch = arena_scratch(prober->arena);
    ValueVector arguments = {0};
    Value all = gather_arguments(scratch, parts, inputs, &arguments)
                    ? run_function(prober, scratch, parts.function, arguments, parts.function->span)
                    : (Value){0};
    arena_release(scratch);
    if (!all.type) return NAN;
    const Record *outputs = all.type->as.record;
    if (wanted.leaf >= type_leaf_count(outputs->fields[wanted.output].type)) return NAN;
    return all.leaves[type_field_offset(outputs, wanted.output) + wanted.leaf].number;
}
