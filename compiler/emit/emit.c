/* Emitting, stage by stage.
 * Input:  the state form.
 * Output: C text that grows with the number of shapes, and tables that hold all that grows with the model. */
#include "compiler/emit/emitter.h"

static SimOrigin origin_of(const Emitter *emitter, int32_t variable) {
    SimOrigin origin = {0};
    for (const DaeVariable *entry; (entry = emitter_variable(emitter, variable))->base != NO_VARIABLE;
         variable = entry->base)
        origin.order = entry->role == ROLE_PRE ? SIM_ORDER_PRE : origin.order + 1;
    origin.element = variable < emitter->dae->flat->variables.count ? variable : -1;
    return origin;
}

/* These wait until nothing can add another place or string. */
static void fill_last_tables(Emitter *emitter) {
    Arena *arena = emitter->dae->arena;
    RESERVE(arena, emitter->tables.origins, emitter->placed.count);
    FOR_EACH (place, emitter->placed.count)
        PUSH(arena, emitter->tables.origins, origin_of(emitter, emitter->placed.items[place]));
    const KeyTable *strings = &emitter->symbolic->strings;
    FOR_EACH (i, strings->keys.count)
        PUSH(arena, emitter->tables.strings,
             texts_add_bytes(emitter, strings->keys.items[i].bytes, strings->keys.items[i].size));
}

static void summarize(Emitter *emitter) {
    const FlatModel *flat = emitter->dae->flat;
    SimSummary *summary = &emitter->summary;
    summary->start = flat->experiment.start;
    summary->stop = flat->experiment.stop;
    summary->interval = flat->experiment.interval;
    summary->tolerance = flat->experiment.tolerance;
    summary->step = flat->experiment.step;
    summary->name = texts_add(emitter, flat->name);
    summary->description = texts_add(emitter, flat->description);
    summary->solver = texts_add(emitter, flat->experiment.solver);
    summary->time_unit = texts_add(emitter, emitter->options.time_unit);
    summary->value_count = emitter->placed.count;
    summary->state_count = emitter->form->states.count;
    summary->equation_count = emitter->form->equation_count;
    if (emitter->options.has_sensitivities) summary->flags |= SIM_MODEL_HAS_SENSITIVITIES;
    if (emitter->options.has_output_weights) summary->flags |= SIM_MODEL_HAS_OUTPUT_WEIGHTS;
}

static const SimReference *list_places(Emitter *emitter) {
    SimReference *places = arena_integers(emitter->dae->arena, emitter->dae->variables.count, 0);
    FOR_EACH (variable, emitter->dae->variables.count) {
        Signed holder = storage_resolve(emitter, variable);
        int32_t place = storage_of(emitter, signed_variable(holder))->place;
        if (place == NO_PLACE) continue;
        places[variable] = holder < 0 ? -place : place;
    }
    return places;
}

EmittedModel *emit_model(Compilation *compilation, StateForm *form, const EmitOptions *options) {
    Arena *scratch = arena_scratch(compilation->arena);
    Emitter emitter = {.compilation = compilation,
                       .scratch = scratch,
                       .form = form,
                       .dae = form->dae,
                       .symbolic = form->dae->symbolic,
                       .options = *options,
                       .step_count = form->programs[SIM_DYNAMIC_PROGRAM].count,
                       .rewriter = {.dae = form->dae, .arena = scratch}};
    emitter.options.has_output_weights |= options->has_sensitivities;
    texts_site(&emitter, (Span){0}); /* site 0 is nowhere */
    programs_translate(&emitter);
    FOR_EACH (program, options->discards_steps ? SIM_PROGRAM_COUNT : 0) DISCARD(form->programs[program]);
    needs_find(&emitter);
    weights_find(&emitter);
    storage_assign_places(&emitter);
    program_tables_fill(&emitter);
    name_tables_fill(&emitter);
    EmittedModel *emitted = NEW(form->dae->arena, EmittedModel);
    emitted->code = code_write(&emitter);
    fill_last_tables(&emitter);
    summarize(&emitter);
    emitted->model.summary = emitter.summary;
#define X(Row, name)                                                                                                   \
    emitted->model.name.rows = emitter.tables.name.items;                                                              \
    emitted->model.name.count = emitter.tables.name.count;
    SIM_TABLES(X)
#undef X
    if (options->lists_places) emitted->places = list_places(&emitter);
    arena_release(scratch);
    return compilation->error_count ? NULL : emitted;
}
