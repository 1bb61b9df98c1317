/* The C text of a model: its routines, the functions of its loops, those of SimCode, and SimCode itself. */
#include "compiler/emit/body.h"

enum {
    FEWEST_SHARERS = 8,       /* like loops share code from this many on; fewer are faster with their own */
    LARGEST_SHARED_LOOP = 200 /* tasks */
};

typedef struct {
    Coder *coder;
    KeyTable signatures;
    IntVector sharer_counts, codes; /* by signature */
    Text table;
    int32_t code_count;
} LoopWriter;

static ItemVector residual_items(const Emitter *emitter, const LoopTasks *loop) {
    return schedule_items(emitter->scratch, &loop->program->items[loop->first], loop->count, GROUP_NOTHING, 0, 0);
}

static ItemVector all_items(const Emitter *emitter, const TaskList *tasks) {
    return schedule_items(emitter->scratch, tasks->items, tasks->count, GROUP_EVERYTHING, 0, 0);
}

static int32_t signature_of(LoopWriter *writer, const LoopTasks *loop) {
    Arena *arena = writer->coder->emitter->scratch;
    IntVector shapes = {0};
    FOR_EACH (i, loop->count) PUSH(arena, shapes, loop->program->items[loop->first + i].use.shape->id);
    PUSH(arena, shapes, -1);
    FOR_EACH (i, loop->partials.count) PUSH(arena, shapes, loop->partials.items[i].use.shape->id);
    int32_t signature = key_intern(arena, &writer->signatures, shapes.items, sizeof(int32_t) * (size_t)shapes.count);
    if (signature == writer->codes.count) {
        PUSH(arena, writer->sharer_counts, 0);
        PUSH(arena, writer->codes, -1);
    }
    writer->sharer_counts.items[signature]++;
    return signature;
}

/* Shared code sees only its own part of the indices table. */
static bool can_share(const LoopTasks *loop) {
    bool has_listing = false;
    FOR_EACH (i, loop->count) has_listing |= listing_of(loop->program->items[loop->first + i].use.shape->term) != NULL;
    FOR_EACH (i, loop->partials.count) has_listing |= listing_of(loop->partials.items[i].use.shape->term) != NULL;
    return loop->count <= LARGEST_SHARED_LOOP && !has_listing;
}

static void write_entry(Text *table, const char *function, bool is_cold) {
    text_printf(table, function && is_cold ? "SIM_COLD(%s)" : "%s", function ? function : "0");
}

static void write_loop(LoopWriter *writer, const LoopTasks *loop, int32_t signature) {
    Coder *coder = writer->coder;
    Emitter *emitter = coder->emitter;
    SimLoop *row = &emitter->tables.loops.items[loop->row];
    bool is_shared = writer->sharer_counts.items[signature] >= FEWEST_SHARERS && can_share(loop);
    const char *residuals = NULL, *partials = NULL;
    if (!is_shared || writer->codes.items[signature] < 0) {
        int32_t code = writer->codes.items[signature] = writer->code_count++;
        residuals = arena_printf(emitter->scratch, "loop%d_residuals", code);
        if (loop->partials.count) partials = arena_printf(emitter->scratch, "loop%d_partials", code);
        bool is_cold = !is_shared && loop->program != &emitter->programs[SIM_DYNAMIC_PROGRAM];
        text_append(&writer->table, "    {");
        write_entry(&writer->table, residuals, is_cold);
        text_append(&writer->table, ", ");
        write_entry(&writer->table, partials, is_cold);
        text_append(&writer->table, "},\n");
    }
    row->code = writer->codes.items[signature];
    if (is_shared) {
        row->first_index = emitter->tables.indices.count;
        body_write_shared(coder, residuals, residual_items(emitter, loop), 0);
        body_write_shared(coder, partials, all_items(emitter, &loop->partials),
                          emitter->tables.indices.count - row->first_index);
    } else {
        body_write(coder, residuals, residual_items(emitter, loop), "");
        if (partials) body_write(coder, partials, all_items(emitter, &loop->partials), "");
    }
}

/* Returns how many have code of their own. */
static int32_t write_loops(Coder *coder) {
    Emitter *emitter = coder->emitter;
    LoopWriter writer = {.coder = coder, .table.arena = emitter->scratch};
    int32_t count = emitter->form->loops.count, *signatures = arena_integers(emitter->scratch, count, 0);
    FOR_EACH (i, count)
        if (emitter->loops[i].row >= 0) signatures[i] = signature_of(&writer, &emitter->loops[i]);
    FOR_EACH (i, count)
        if (emitter->loops[i].row >= 0) write_loop(&writer, &emitter->loops[i], signatures[i]);
    if (writer.code_count)
        text_printf(&coder->functions, "\nstatic const SimLoopCode model_loops[] = {\n%s};\n",
                    text_string(&writer.table));
    return writer.code_count;
}

static ItemVector dynamic_items(const Emitter *emitter, int needs, int excluded) {
    const TaskList *tasks = &emitter->programs[SIM_DYNAMIC_PROGRAM];
    return schedule_items(emitter->scratch, tasks->items, emitter->all_needs & needs ? tasks->count : 0,
                          needs == NEED_EVENT ? GROUP_EVERYTHING : GROUP_LOOPS, needs, excluded);
}

static void write_member(Text *text, const char *member, bool is_cold) {
    text_printf(text, is_cold ? "    .%s = SIM_COLD(model_%s),\n" : "    .%s = model_%s,\n", member, member);
}

static void write_functions(Coder *coder) {
    Emitter *emitter = coder->emitter;
    int32_t loop_count = write_loops(coder);
    body_write(coder, "model_parameters", all_items(emitter, &emitter->programs[SIM_PARAMETER_PROGRAM]), "");
    body_write(coder, "model_initialize", all_items(emitter, &emitter->programs[SIM_INITIAL_PROGRAM]), "");
    body_write(coder, "model_derivatives", dynamic_items(emitter, NEED_DERIVATIVES, 0), "");
    body_write(coder, "model_crossings", dynamic_items(emitter, NEED_CROSSINGS, NEED_DERIVATIVES), "");
    body_write(coder, "model_outputs", dynamic_items(emitter, NEED_OUTPUTS, NEED_DERIVATIVES | NEED_CROSSINGS), "");
    body_write(coder, "model_checks", dynamic_items(emitter, NEED_CHECKS, 0), "");
    body_write(coder, "model_event", dynamic_items(emitter, NEED_EVENT, 0),
               "    model_derivatives(s, v, indices);\n    model_crossings(s, v, indices);\n    model_outputs(s, v, "
               "indices);\n");
    body_write(coder, "model_partials", all_items(emitter, &emitter->partials), "");
    body_write(coder, "model_output_partials", all_items(emitter, &emitter->output_partials), "");
    body_write(coder, "model_initial_partials", all_items(emitter, &emitter->initial_partials), "");
    text_append(&coder->functions, "\nconst SimCode sim_code = {\n");
#define X(member, is_cold) write_member(&coder->functions, #member, is_cold);
    SIM_FUNCTIONS(X)
#undef X
    if (loop_count) text_printf(&coder->functions, "    .loops = model_loops,\n    .loop_count = %d,\n", loop_count);
    text_append(&coder->functions, "};\n");
}

static int32_t string_row(void *context, const char *text) {
    return (int32_t)term_string(((Emitter *)context)->symbolic, text)->number;
}

static int32_t site_row(void *context, Span span) {
    return texts_site(context, span);
}

const char *code_write(Emitter *emitter) {
    Arena *arena = emitter->scratch;
    Coder coder = {.emitter = emitter,
                   .statements = {.symbolic = emitter->symbolic, .arena = arena},
                   .functions.arena = arena,
                   .names.arena = arena,
                   .name_of = NEW_ARRAY(arena, const char *, emitter->placed.count),
                   .levels = arena_integers(arena, emitter->dae->variables.count, 0)};
    write_functions(&coder);
    Text code = {.arena = emitter->dae->arena};
    const Statements *statements = &coder.statements;
    if (statements->routines.count) emitter->summary.flags |= SIM_MODEL_CALLS_FUNCTIONS;
    routines_emit(emitter->symbolic->routines, &code, statements->routines.items, statements->routines.count,
                  (RoutineTables){emitter, string_row, site_row});
    text_append(&code, "\n/* Kept apart, since an optimizer is slow on one long function. */\n"
                       "#if defined __GNUC__ && !defined __TINYC__\n"
                       "#define MODEL_FUNCTION static __attribute__((noinline))\n"
                       "#else\n#define MODEL_FUNCTION static\n#endif\n");
    if (coder.names.bytes.count)
        text_printf(&code, "\n/* Places in v: X_ states, P_ parameters and constants, Y_ all else. */\nenum {\n%s};\n",
                    text_string(&coder.names));
    statements_write_helpers(statements, &code);
    text_append(&code, text_string(&coder.functions));
    return text_string(&code);
}
