/* The state form as a model.
 * Input:  the three programs of the state form.
 * Output: Modelica text: der(x) = f(x, u, t), y = g(x, u, t), the events, and the start that initialization finds.
 * Method: each small definition is put into those that use it; of the rest, what is needed keeps its name. */
#include "compiler/states/states.h"

#include "compiler/states/presenter.h"
#include "runtime/io/number.h"

#include <math.h>
#include <string.h>

/* ---- Writing. An equation that mentions a slot makes that slot needed, and its own equation is then written. ---- */

typedef enum { PART_INITIAL, PART_STATES, PART_OTHERS, PART_EVENTS, PART_COUNT } Part;

typedef struct {
    Presenter *presenter;
    IntVector pending;
    const char **declarations, **equations; /* by slot */
    Text parts[PART_COUNT];
} Writer;

static void need(Writer *writer, int32_t slot) {
    if (writer->presenter->entries[slot].is_needed) return;
    writer->presenter->entries[slot].is_needed = true;
    PUSH(writer->presenter->arena, writer->pending, slot);
}

static const char *text_of(Writer *writer, const Term *term, TypeKind kind) {
    Derived parts = shape_of(writer->presenter->symbolic, term);
    FOR_EACH (i, parts.shape->slot_count) need(writer, parts.sources[i]);
    return presenter_text(writer->presenter, term, kind);
}

/* The edges of when-conditions in a term. */
static TermVector triggers_in(const Presenter *presenter, const Term *term) {
    TermVector parts = {0}, triggers = {0};
    term_postorder(presenter->symbolic, presenter->arena, term, &parts);
    FOR_EACH (i, parts.count) {
        const Term *condition = presenter_edge(presenter, parts.items[i]);
        if (condition && variable_at(presenter, condition->index)->role == ROLE_AUXILIARY)
            PUSH(presenter->arena, triggers, parts.items[i]);
    }
    return triggers;
}

/* Whether only a when changes the variable. */
static bool is_held(const Presenter *presenter, int32_t slot) {
    const Term *term = presenter->entries[slot].definition;
    if (slot >= presenter->count || !term || variable_at(presenter, slot)->pre == NO_VARIABLE) return false;
    TermVector triggers = triggers_in(presenter, term);
    FOR_EACH (i, triggers.count)
        term = term_replace(presenter->symbolic, term, triggers.items[i], term_number(presenter->symbolic, 0));
    return term == term_slot(presenter->symbolic, variable_at(presenter, slot)->pre);
}

/* An equation or action that only has an effect at the triggers in it. */
static const char *when_text(Writer *writer, const Term *term, TypeKind kind) {
    Presenter *presenter = writer->presenter;
    TermVector triggers = triggers_in(presenter, term);
    Text text = {.arena = presenter->arena};
    text_append(&text, triggers.count == 0 ? "  when false" : triggers.count == 1 ? "  when " : "  when {");
    FOR_EACH (i, triggers.count)
        text_printf(&text, "%s%s", i > 0 ? ", " : "", text_of(writer, triggers.items[i]->arguments[0], TYPE_BOOLEAN));
    if (triggers.count == 1)
        term = term_replace(presenter->symbolic, term, triggers.items[0], term_number(presenter->symbolic, 1));
    text_printf(&text, "%s then\n    %s;\n  end when;\n", triggers.count > 1 ? "}" : "", text_of(writer, term, kind));
    return text_string(&text);
}

static bool reads_only_parameters(const Presenter *presenter, const Term *term) {
    Derived parts = shape_of(presenter->symbolic, term);
    FOR_EACH (i, parts.shape->slot_count)
        if (parts.sources[i] >= presenter->count ||
            variable_at(presenter, parts.sources[i])->variability > VARIABILITY_PARAMETER)
            return false;
    return true;
}

/* What initialization gives a variable that no equation determines at the start; else NULL. */
static const Term *initial_value(const Presenter *presenter, int32_t slot) {
    const DaeVariable *variable = variable_at(presenter, slot);
    if (slot >= presenter->count) return NULL;
    if (!presenter->entries[slot].is_state && !variable->is_free && !is_held(presenter, slot)) {
        if (variable->role != ROLE_MODEL || variable->variability != VARIABILITY_DISCRETE ||
            variable->pre == NO_VARIABLE)
            return NULL;
        slot = variable->pre;
    }
    return resolved(presenter, term_slot(presenter->symbolic, slot + presenter->count));
}

static const char *start_modifier(Writer *writer, int32_t slot) {
    Presenter *presenter = writer->presenter;
    const Entry *entry = &presenter->entries[slot];
    const Term *initial = initial_value(presenter, slot);
    bool is_free = slot >= presenter->count || variable_at(presenter, slot)->is_free;
    if (initial && !is_free && reads_only_parameters(presenter, initial))
        return arena_printf(presenter->arena, "(start = %s, fixed = true)", text_of(writer, initial, entry->kind));
    if (initial)
        text_printf(&writer->parts[PART_INITIAL], entry->is_state || is_free ? "  %s = %s;\n" : "  pre(%s) = %s;\n",
                    presenter_name(presenter, slot), text_of(writer, initial, entry->kind));
    bool has_start = entry->start && (entry->is_implicit || variable_at(presenter, slot)->is_input);
    if (!has_start) return is_free ? "(fixed = false)" : "";
    return arena_printf(presenter->arena, "(start = %s%s)", text_of(writer, entry->start, entry->kind),
                        is_free ? ", fixed = false" : "");
}

static void write_slot(Writer *writer, int32_t slot) {
    Presenter *presenter = writer->presenter;
    const DaeVariable *variable = variable_at(presenter, slot);
    const Entry *entry = &presenter->entries[slot];
    const Declaration *source =
        slot < presenter->dae->flat->variables.count ? flat_declaration_of(presenter->dae->flat, slot) : NULL;
    const char *name = presenter_name(presenter, slot);
    bool is_bound = is_model_parameter(presenter, slot)
                        ? !variable->is_free
                        : !source && slot < presenter->count && variable->variability <= VARIABILITY_PARAMETER;
    if (slot < presenter->count && variable->base != NO_VARIABLE && !presenter_declares(presenter, slot))
        need(writer, variable->base);
    if (entry->definition && entry->definition->op == OP_SAMPLE) {
        text_of(writer, entry->definition, entry->kind); /* its name is this text, which needs its parameters */
    } else if (entry->definition && !is_bound) {
        const Term *equation =
            term_binary(presenter->symbolic, OP_EQUATION, term_slot(presenter->symbolic, slot), entry->definition);
        writer->equations[slot] = is_held(presenter, slot) ? when_text(writer, equation, entry->kind)
                                                           : arena_printf(presenter->arena, "  %s;\n",
                                                                          text_of(writer, equation, entry->kind));
    }
    if (!presenter_declares(presenter, slot)) return;
    const char *prefix = is_bound || slot >= presenter->count || variable->is_free                 ? "parameter "
                         : variable->is_input                                                      ? "input "
                         : source && source->is_top_level && source->causality == CAUSALITY_OUTPUT ? "output "
                                                                                                   : "";
    Text text = {.arena = presenter->arena};
    const char *type = type_name(source && entry->kind == TYPE_OBJECT ? source->type : type_scalar(entry->kind));
    text_printf(&text, "  %s%s %s%s", prefix, type, name, start_modifier(writer, slot));
    if (entry->definition && is_bound) text_printf(&text, " = %s", text_of(writer, entry->definition, entry->kind));
    if (source && source->description) {
        text_append_char(&text, ' ');
        flat_print_string(&text, source->description);
    }
    text_append(&text, ";\n");
    writer->declarations[slot] = text_string(&text);
}

/* Residuals and actions, which define no slot. */
static void write_conditions(Writer *writer, SimProgram program) {
    Presenter *presenter = writer->presenter;
    bool is_initial = program == SIM_INITIAL_PROGRAM;
    FOR_EACH (i, presenter->programs[program].count) {
        const Definition *definition = &presenter->programs[program].items[i];
        if (definition->kind == DEFINITION_IMPLICIT) need(writer, definition->target);
        if (definition->kind < DEFINITION_RESIDUAL || definition->term->op == OP_EQUATION) continue;
        const Term *term = resolved(presenter, definition->term);
        if (definition->kind == DEFINITION_RESIDUAL)
            text_printf(&writer->parts[is_initial ? PART_INITIAL : PART_OTHERS], "  0 = %s;\n",
                        text_of(writer, term, TYPE_REAL));
        else if (triggers_in(presenter, term->arguments[0]).count > 0)
            text_append(&writer->parts[PART_EVENTS], when_text(writer, term, TYPE_REAL));
        else
            text_printf(&writer->parts[is_initial ? PART_INITIAL : PART_EVENTS], "  %s;\n",
                        text_of(writer, term, TYPE_REAL));
    }
}

static void write_reinit(Writer *writer, const Tracked *reinit) {
    const Presenter *presenter = writer->presenter;
    int32_t active = signed_variable(reinit->operands[0]), value = signed_variable(reinit->operands[2]);
    const Term *arguments[3];
    FOR_EACH (i, 3) arguments[i] = operand(presenter, reinit->operands[i]);
    if (variable_at(presenter, active)->role == ROLE_AUXILIARY && presenter->entries[active].definition)
        arguments[0] = presenter->entries[active].definition;
    if (reinit->operands[2] == value && variable_at(presenter, value)->role == ROLE_AUXILIARY &&
        presenter->entries[value].definition)
        arguments[2] = presenter->entries[value].definition;
    FOR_EACH (i, reinit->operands[1] < 0 ? 2 : 0)
        arguments[i + 1] = term_unary(presenter->symbolic, OP_NEGATE, arguments[i + 1]);
    text_append(&writer->parts[PART_EVENTS],
                when_text(writer, term_make(presenter->symbolic, OP_REINIT, 0, 3, arguments), TYPE_REAL));
}

static void write_roots(Writer *writer) {
    Presenter *presenter = writer->presenter;
    const StateForm *form = presenter->form;
    FOR_EACH (i, form->states.count) {
        int32_t state = form->states.items[i], derivative = variable_at(presenter, state)->derivative;
        const Term *slope = presenter->entries[derivative].definition;
        need(writer, state);
        if (!slope && !presenter->entries[derivative].is_state) continue;
        text_printf(&writer->parts[PART_STATES], "  der(%s) = %s;\n", presenter_name(presenter, state),
                    text_of(writer, slope ? slope : term_slot(presenter->symbolic, derivative), TYPE_REAL));
        if (slope) presenter->entries[derivative].definition = NULL;
    }
    FOR_EACH (i, presenter->dae->flat->variables.count)
        if (!is_model_parameter(presenter, i) && !flat_declaration_of(presenter->dae->flat, i)->is_protected)
            need(writer, i);
    write_conditions(writer, SIM_INITIAL_PROGRAM);
    write_conditions(writer, SIM_DYNAMIC_PROGRAM);
    FOR_EACH (i, form->tracked.count)
        if (form->tracked.items[i].op == OP_REINIT) write_reinit(writer, &form->tracked.items[i]);
}

static void print_experiment(Text *text, const Experiment *experiment) {
    static const char *const names[] = {"StartTime", "StopTime", "Interval", "Tolerance"};
    const double values[] = {experiment->start, experiment->stop, experiment->interval, experiment->tolerance};
    int32_t count = 0;
    FOR_EACH (i, COUNT_OF(names))
        if (!isnan(values[i]))
            text_printf(text, "%s%s = %s", count++ ? ", " : "  annotation(experiment(", names[i],
                        sim_number_text(values[i]).text);
    if (count > 0) text_append(text, "));\n");
}

static void print_model(Writer *writer, Text *text) {
    static const char *const headings[] = {"initial equation\n", "  // States\n", "  // Other variables\n",
                                           "  // Events and checks\n"};
    const Presenter *presenter = writer->presenter;
    const FlatModel *flat = presenter->dae->flat;
    const char *dot = strchr(flat->name, '\'') ? NULL : strrchr(flat->name, '.');
    const char *name = dot ? dot + 1 : strchr(flat->name, '.') ? "StateForm" : flat->name;
    text_printf(text, "model %s \"In state form\"\n", name);
    FOR_EACH (pass, 3) {
        FOR_EACH (slot, 2 * presenter->count) {
            const char *declaration = writer->declarations[slot];
            if (declaration && pass == (strstr(declaration, "  parameter ") == declaration ? 0
                                        : presenter->entries[slot].is_state                ? 1
                                                                                           : 2))
                text_append(text, declaration);
        }
    }
    FOR_EACH (slot, 2 * presenter->count) {
        Part part = slot >= presenter->count ? PART_INITIAL : is_held(presenter, slot) ? PART_EVENTS : PART_OTHERS;
        if (writer->equations[slot]) text_append(&writer->parts[part], writer->equations[slot]);
    }
    FOR_EACH (part, PART_COUNT) {
        if (part == PART_STATES) text_append(text, "equation\n");
        if (writer->parts[part].bytes.count > 0)
            text_printf(text, "%s%s", headings[part], text_string(&writer->parts[part]));
    }
    print_experiment(text, &flat->experiment);
    text_printf(text, "end %s;\n", name);
}

static bool has_text(Compilation *compilation, const StateForm *form) {
    FOR_EACH (i, form->tracked.count)
        if (form->tracked.items[i].op == OP_TRANSPORT)
            return !report_unsupported(compilation, form->tracked.items[i].span,
                                       "showing the states of spatialDistribution");
    return form->state_sets.count == 0 ||
           !report_unsupported(compilation, form->dae->flat->span,
                               "showing states that are chosen during the run (`show blocks` lists the candidates)");
}

static void note_homotopy(Compilation *compilation, const StateForm *form) {
    const Program *steps = &form->programs[SIM_INITIAL_PROGRAM];
    FOR_EACH (i, steps->count) {
        FOR_EACH (slot, steps->items[i].loop == NO_GROUP ? 0 : steps->items[i].use.shape->slot_count) {
            if (use_row(form->dae, steps->items[i].use)[slot] != form->homotopy) continue;
            report_note(
                compilation, steps->items[i].span, "states-drop-homotopy",
                "the text has only the actual side of homotopy, so it may find another solution of this equation");
            return;
        }
    }
}

bool states_print(Compilation *compilation, Text *text, const StateForm *form) {
    if (!has_text(compilation, form)) return false;
    Arena *arena = arena_scratch(compilation->arena);
    int32_t count = form->dae->variables.count;
    Presenter presenter = {.compilation = compilation,
                           .arena = arena,
                           .form = form,
                           .dae = form->dae,
                           .symbolic = form->dae->symbolic,
                           .count = count,
                           .preamble = {.compilation = compilation, .arena = arena},
                           .entries = NEW_ARRAY(arena, Entry, 2 * count),
                           .inserted = NEW_ARRAY(arena, const Term *, 2 * count)};
    presenter_read(&presenter);
    Writer writer = {.presenter = &presenter,
                     .declarations = NEW_ARRAY(arena, const char *, 2 * count),
                     .equations = NEW_ARRAY(arena, const char *, 2 * count)};
    FOR_EACH (part, PART_COUNT) writer.parts[part].arena = arena;
    write_roots(&writer);
    FOR_EACH (i, writer.pending.count) write_slot(&writer, writer.pending.items[i]);
    Text model = {.arena = arena};
    print_model(&writer, &model);
    states_print_matrices(&presenter, &model);
    bool is_valid = !presenter.preamble.has_failed;
    if (is_valid) {
        preamble_print(&presenter.preamble, text);
        text_append(text, text_string(&model));
        note_homotopy(compilation, form);
    }
    arena_release(arena);
    return is_valid;
}
