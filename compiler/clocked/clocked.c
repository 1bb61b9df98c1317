/* Clocked equations as ordinary ones.
 * Input:  a flat model with the operators of MLS 16 and 17.
 * Output: one without them, in which every clocked variable keeps its value between the ticks of its clock.
 * Method: each operator is lifted out into a variable of its own, which a when-equation sets at the ticks. That leaves
 *         plain equations, whose connected components are the clock partitions. */
#include "compiler/clocked/clocked.h"
#include "compiler/clocked/clocking.h"

#include <string.h>

static bool has_clocks(const FlatModel *flat) {
    FOR_EACH (i, flat->templates.count)
        if (statements_use(flat->templates.items[i]->body, BUILTIN_INFERRED_CLOCK, BUILTIN_TIME_IN_STATE)) return true;
    FOR_EACH (i, flat->declarations.count)
        if (flat->declarations.items[i]->type->kind == TYPE_CLOCK) return true;
    return false;
}

static FlatModel *copy_without_equations(Arena *arena, const FlatModel *flat) {
    FlatModel *model = arena_copy(arena, flat, sizeof *flat);
    memset(&model->declarations, 0, sizeof model->declarations);
    memset(&model->variables, 0, sizeof model->variables);
    memset(&model->templates, 0, sizeof model->templates);
    memset(&model->equations, 0, sizeof model->equations);
    model->operands = (IntVector){0};
    FOR_EACH (i, flat->declarations.count) PUSH(arena, model->declarations, flat->declarations.items[i]);
    FOR_EACH (i, flat->variables.count) PUSH(arena, model->variables, flat->variables.items[i]);
    FOR_EACH (i, flat->templates.count) PUSH(arena, model->templates, flat->templates.items[i]);
    vector_append(arena, &model->operands, flat->operands.items, flat->operands.count);
    return model;
}

/* Templates that were rewritten keep their numbers but lose their text, so that no clocked operator is left. */
static void blank_clocked_templates(Arena *arena, FlatModel *model) {
    FOR_EACH (i, model->templates.count) {
        const Template *form = model->templates.items[i];
        if (!statements_use(form->body, BUILTIN_INFERRED_CLOCK, BUILTIN_TIME_IN_STATE)) continue;
        model->templates.items[i] = arena_copy(arena, &(Template){.kind = form->kind, .index = i}, sizeof *form);
    }
}

static void turn_clocks_into_booleans(Clocking *clocking) {
    FlatModel *model = clocking->model;
    Arena *arena = clocking->composer.arena;
    for (int32_t i = 0, count = model->declarations.count; i < count; i++) {
        const Type *type = model->declarations.items[i]->type;
        if (type->kind != TYPE_CLOCK) continue;
        Declaration *declaration = arena_copy(arena, model->declarations.items[i], sizeof *declaration);
        declaration->type = type_with_dimensions(arena, type_scalar(TYPE_BOOLEAN), type->rank, type->dimensions);
        declaration->variability = VARIABILITY_DISCRETE;
        declaration->is_top_level = false;
        model->declarations.items[i] = declaration;
        clocking->composer.span = declaration->span;
        FOR_EACH (element, type_element_count(type)) {
            int32_t variable = declaration->first_variable + element;
            int32_t tick = clock_tick(clocking, clocking->members[variable].clock);
            draft_define(clocking, NONE, variable, draft_read(clocking, tick));
        }
    }
}

static void emit_model(Clocking *clocking) {
    if (clocking->machines) machines_emit(clocking);
    FOR_EACH (i, clocking->links.count)
        if (clocking->links.items[i].kind != LINK_SAME)
            clocking->members[clocking->links.items[i].result].is_defined = true;
    FOR_EACH (i, clocking->clauses.count)
        if (!clause_clock(clocking, &clocking->clauses.items[i]))
            clause_emit(clocking, clocking->clauses.items[i], NONE);
    FOR_EACH (i, clocking->clocks.count) {
        SubClock *clock = clocking->clocks.items[i];
        (clock->is_discretized ? clocked_emit_discretized : clocked_emit_discrete)(clocking, clock);
    }
    clocked_emit_links(clocking);
    turn_clocks_into_booleans(clocking);
    blank_clocked_templates(clocking->composer.arena, clocking->model);
}

const FlatModel *clocked_rewrite(Compilation *compilation, const FlatModel *flat) {
    if (!has_clocks(flat)) return flat;
    Clocking clocking = {.compilation = compilation,
                         .scratch = arena_scratch(compilation->arena),
                         .model = copy_without_equations(compilation->arena, flat),
                         .composer = {compilation->arena, flat->span}};
    int32_t earlier_errors = compilation->error_count;
    void (*const stages[])(Clocking *) = {machines_build, clocked_partition, clocked_infer, emit_model};
    clocked_lift(&clocking, flat);
    for (int32_t i = 0; i < COUNT_OF(stages) && compilation->error_count == earlier_errors; i++) stages[i](&clocking);
    arena_release(clocking.scratch);
    return compilation->error_count == earlier_errors ? clocking.model : NULL;
}
