/* Initialization, MLS 8.6: the model's equations as they read at the start, the initial equations, and the starts.
 * Input:  the dynamic system with its matching.
 * Output: the initial program and the starts.
 * Method: a fixed variable is known. The dynamic matching is extended, first to what must be determined, then to states
 *         and pre values; those left over take their starts. An equation left over is checked in the run. Only the
 *         steps that lead to something the run starts from are kept, so the usual program is short or empty. */
#include "compiler/sort/sorter.h"

/* The order in which variables are offered to the equations. */
typedef enum { TURN_REQUIRED, TURN_WITHOUT_START, TURN_WITH_START, TURN_NEVER } Turn;

typedef struct {
    Sorter *sorter;
    Arena *arena;
    const System *dynamic;
    EquationVector equations;
    System system;
    IntVector roots, assumed;
    bool *has_start_entry; /* by variable */
    int32_t variable_count;
} Initializer;

/* The variable whose attributes apply: those of a discrete variable are meant for its pre. */
static int32_t owner_of(const Sorter *sorter, int32_t variable) {
    return variable_of(sorter, variable)->role == ROLE_PRE ? variable_of(sorter, variable)->base : variable;
}

static void add_start(Initializer *initializer, int32_t variable, SimStartRole role) {
    Sorter *sorter = initializer->sorter;
    if (initializer->has_start_entry[variable]) return;
    initializer->has_start_entry[variable] = true;
    int32_t owner = owner_of(sorter, variable);
    PUSH(sorter->dae->arena, sorter->form->starts, (Start){variable, owner, traits_of(sorter, owner)->start, role});
}

static bool start_is_free(Sorter *sorter, int32_t variable) {
    return variable_of(sorter, signed_variable(traits_of(sorter, owner_of(sorter, variable))->start))->is_free;
}

static DaeEquation start_equation(Sorter *sorter, int32_t variable) {
    Signed start = traits_of(sorter, owner_of(sorter, variable))->start;
    return equate_variables(sorter, variable, start, variable_span(sorter, variable));
}

static void fix_starts(Initializer *initializer) {
    Sorter *sorter = initializer->sorter;
    FOR_EACH (variable, sorter->dae->flat->variables.count) {
        const DaeVariable *entry = variable_of(sorter, variable);
        if (entry->is_input) add_start(initializer, variable, SIM_START_FIXED);
        if (!traits_of(sorter, variable)->is_fixed) continue;
        int32_t fixed = entry->variability == VARIABILITY_DISCRETE ? entry->pre : variable;
        if (fixed == NO_VARIABLE) continue;
        if (start_is_free(sorter, fixed))
            PUSH(sorter->scratch, sorter->initial_equations, start_equation(sorter, fixed));
        else
            add_start(initializer, fixed, SIM_START_FIXED);
    }
    FOR_EACH (i, sorter->extra_fixed.count) {
        int32_t variable = sorter->extra_fixed.items[i];
        DaeEquation equation = equate_variables(sorter, sorter->form->aliases[variable],
                                                traits_of(sorter, variable)->start, variable_span(sorter, variable));
        equation.scope = flat_declaration_of(sorter->dae->flat, variable)->scope;
        PUSH(sorter->scratch, sorter->initial_equations, equation);
    }
}

static bool is_continuous_memory(const Sorter *sorter, int32_t variable) {
    const DaeVariable *entry = variable_of(sorter, variable);
    return entry->role == ROLE_PRE && variable_of(sorter, entry->base)->variability == VARIABILITY_CONTINUOUS;
}

/* At the start, the left limit of a continuous variable is its value. */
static void equate_continuous_memories(Initializer *initializer) {
    Sorter *sorter = initializer->sorter;
    bool *is_equated = NEW_ARRAY(initializer->arena, bool, initializer->variable_count);
    int32_t count = initializer->equations.count;
    FOR_EACH (i, count) {
        DaeEquation equation = initializer->equations.items[i];
        FOR_EACH (slot, equation.shape ? equation.shape->slot_count : 0) {
            int32_t variable = dae_row(sorter->dae, &equation)[slot];
            if (!is_continuous_memory(sorter, variable) || is_equated[variable]) continue;
            is_equated[variable] = true;
            PUSH(initializer->arena, initializer->equations,
                 equate_variables(sorter, variable, variable_of(sorter, variable)->base, equation.span));
        }
    }
}

static void gather_equations(Initializer *initializer) {
    Sorter *sorter = initializer->sorter;
    EquationVector *equations = &initializer->equations;
    RESERVE(initializer->arena, *equations, sorter->equations.count + sorter->initial_equations.count);
    FOR_EACH (i, sorter->equations.count) {
        PUSH(initializer->arena, *equations, sorter->equations.items[i]);
        /* The run checks ordinary assertions as soon as it has started. */
        if (equations->items[i].kind == EQUATION_ACTION) equations->items[i].shape = NULL;
    }
    FOR_EACH (i, sorter->variants.count) {
        InitialVariant variant = sorter->variants.items[i];
        if (sorter->equations.items[variant.equation].shape) set_use(&equations->items[variant.equation], variant.use);
    }
    FOR_EACH (i, sorter->initial_equations.count)
        PUSH(initializer->arena, *equations, sorter->initial_equations.items[i]);
    equate_continuous_memories(initializer);
}

static Turn turn_of(Initializer *initializer, int32_t variable) {
    Sorter *sorter = initializer->sorter;
    const DaeVariable *entry = variable_of(sorter, variable);
    if (variable >= initializer->variable_count || initializer->has_start_entry[variable]) return TURN_NEVER;
    if (entry->is_free || is_continuous_memory(sorter, variable)) return TURN_REQUIRED;
    if (entry->role == ROLE_PRE || traits_of(sorter, variable)->is_free_start)
        return traits_of(sorter, owner_of(sorter, variable))->has_start ? TURN_WITH_START : TURN_WITHOUT_START;
    const IntVector *equation_of = &initializer->dynamic->matching.equation_of;
    return variable < equation_of->count && equation_of->items[variable] != UNMATCHED ? TURN_REQUIRED : TURN_NEVER;
}

static void match(Initializer *initializer) {
    Matching *matching = &initializer->system.matching;
    system_extend(initializer->sorter, &initializer->system);
    const IntVector *dynamic_pairs = &initializer->dynamic->matching.variable_of;
    for (Turn turn = TURN_REQUIRED; turn < TURN_NEVER; turn++) {
        FOR_EACH (variable, initializer->variable_count)
            if (turn_of(initializer, variable) == turn) matching->is_open.items[variable] = true;
        FOR_EACH (i, turn == TURN_REQUIRED ? dynamic_pairs->count : 0)
            if (dynamic_pairs->items[i] != UNMATCHED) matching_try_pair(matching, i, dynamic_pairs->items[i]);
        matching_complete(matching);
    }
}

static int32_t equation_for(const Initializer *initializer, int32_t variable) {
    const IntVector *equation_of = &initializer->system.matching.equation_of;
    return variable < equation_of->count ? equation_of->items[variable] : UNMATCHED;
}

static void assume_start(Initializer *initializer, int32_t variable) {
    Sorter *sorter = initializer->sorter;
    const DaeVariable *entry = variable_of(sorter, variable);
    if (entry->is_free && entry->role == ROLE_MODEL)
        report_pedantic(sorter->compilation, variable_span(sorter, variable), "undetermined-parameter",
                        "%s has fixed = false, but no initial equation determines it, so it takes its start (MLS 8.6)",
                        dae_variable_name(sorter->scratch, sorter->dae, variable));
    if (traits_of(sorter, variable)->is_free_start) PUSH(initializer->arena, initializer->assumed, variable);
    if (!start_is_free(sorter, variable)) {
        add_start(initializer, variable, SIM_START_ASSUMED);
        return;
    }
    PUSH(initializer->arena, initializer->equations, start_equation(sorter, variable));
    system_extend(sorter, &initializer->system);
    matching_pair(&initializer->system.matching, initializer->equations.count - 1, variable);
}

static void assume_starts(Initializer *initializer) {
    Sorter *sorter = initializer->sorter;
    FOR_EACH (variable, initializer->variable_count) {
        const DaeVariable *entry = variable_of(sorter, variable);
        bool is_wanted = entry->is_free || traits_of(sorter, variable)->is_free_start ||
                         (entry->role == ROLE_PRE && !is_continuous_memory(sorter, variable));
        if (!is_wanted && initializer->system.equations) /* one whose equation reads differently at the start */
            is_wanted = turn_of(initializer, variable) == TURN_REQUIRED && entry->role == ROLE_MODEL;
        if (is_wanted && !initializer->has_start_entry[variable] && equation_for(initializer, variable) == UNMATCHED)
            assume_start(initializer, variable);
    }
    const IntVector *assumed = &initializer->assumed;
    if (assumed->count == 0) return;
    Span span = variable_span(sorter, assumed->items[0]);
    report_note(sorter->compilation, span_is_users(sorter->compilation, span) ? span : sorter->dae->flat->span,
                "assumed-start", "no initial condition determines %s, so %s",
                variable_list(sorter, assumed->items, assumed->count),
                assumed->count == 1 ? "its start value is assumed" : "their start values are assumed");
}

static void add_root(Initializer *initializer, int32_t variable) {
    int32_t equation = equation_for(initializer, variable);
    if (equation != UNMATCHED) PUSH(initializer->arena, initializer->roots, equation);
}

static bool is_idle(const Sorter *sorter, const DaeEquation *equation) {
    const Term *root = equation->shape->term;
    if (root->op == OP_EQUATION) return term_is_number(shape_residual(sorter->symbolic, equation->shape), 0);
    return term_is_number(root->arguments[0], root->op == OP_ASSERT);
}

static void find_roots(Initializer *initializer) {
    Sorter *sorter = initializer->sorter;
    const StateForm *form = sorter->form;
    FOR_EACH (i, initializer->equations.count) {
        const DaeEquation *equation = &initializer->equations.items[i];
        int32_t variable = initializer->system.matching.variable_of.items[i];
        if (!equation->shape || (variable == UNMATCHED && is_idle(sorter, equation))) continue;
        const DaeVariable *entry = variable == UNMATCHED ? NULL : variable_of(sorter, variable);
        if (!entry || entry->is_free || entry->pre != NO_VARIABLE || traits_of(sorter, variable)->is_state)
            PUSH(initializer->arena, initializer->roots, i);
    }
    FOR_EACH (i, form->tracked.count)
        FOR_EACH (k, tracked_initial_count(&form->tracked.items[i]))
            add_root(initializer, signed_variable(form->tracked.items[i].operands[k]));
    /* Iterations of the run start from what initialization found. */
    FOR_EACH (i, form->loops.count)
        FOR_EACH (k, form->loops.items[i].is_linear ? 0 : form->loops.items[i].unknown_count)
            add_root(initializer, form->loops.items[i].unknowns[k]);
    FOR_EACH (i, form->mixed.count)
        FOR_EACH (k, form->mixed.items[i].feedback.count) add_root(initializer, form->mixed.items[i].feedback.items[k]);
    FOR_EACH (i, form->state_sets.count)
        FOR_EACH (k, form->state_sets.items[i].candidates.count)
            add_root(initializer, form->state_sets.items[i].candidates.items[k]);
}

static void add_guesses(Initializer *initializer) {
    const StateForm *form = initializer->sorter->form;
    FOR_EACH (i, form->loops.count)
        FOR_EACH (k, form->loops.items[i].unknown_count)
            add_start(initializer, form->loops.items[i].unknowns[k], SIM_START_GUESS);
    FOR_EACH (i, form->mixed.count)
        FOR_EACH (k, form->mixed.items[i].feedback.count)
            add_start(initializer, form->mixed.items[i].feedback.items[k], SIM_START_GUESS);
}

/* Whether the starts alone say where the run begins, as they do in most large models. */
static bool starts_suffice(Initializer *initializer) {
    Sorter *sorter = initializer->sorter;
    if (sorter->initial_equations.count || sorter->variants.count || sorter->form->mixed.count) return false;
    FOR_EACH (variable, initializer->variable_count) {
        const DaeVariable *entry = variable_of(sorter, variable);
        const Traits *traits = traits_of(sorter, variable);
        if (entry->pre != NO_VARIABLE || entry->is_free || (traits->is_fixed && !traits->is_state)) return false;
    }
    return true;
}

void initialization_sort(Sorter *sorter, const System *dynamic) {
    Arena *arena = arena_scratch(sorter->scratch);
    Initializer initializer = {.sorter = sorter, .arena = arena, .dynamic = dynamic};
    initializer.variable_count = sorter->dae->variables.count;
    initializer.has_start_entry = NEW_ARRAY(arena, bool, initializer.variable_count);
    fix_starts(&initializer);
    if (starts_suffice(&initializer)) {
        assume_starts(&initializer);
    } else {
        initializer.system = (System){&initializer.equations, {.arena = arena}, SIM_INITIAL_PROGRAM};
        gather_equations(&initializer);
        match(&initializer);
        assume_starts(&initializer);
        find_roots(&initializer);
        blocks_sort(sorter, &initializer.system, &initializer.roots);
    }
    add_guesses(&initializer);
    arena_release(arena);
}
