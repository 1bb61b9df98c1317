/* Shared by the files that write the state form as a model.
 * Slots are numbered in three ranges: the variables of the DAE; the same variables as they stand during initialization;
 * and *phrases*, which are pieces of finished text. */
#ifndef SIMCC_STATES_PRESENTER_H
#define SIMCC_STATES_PRESENTER_H

#include "compiler/state/definitions.h"
#include "compiler/states/preamble.h"

typedef struct {
    const Term *definition; /* with small definitions put in; NULL if there is none */
    const Term *start;
    TypeKind kind;
    bool is_state, is_needed, is_implicit;
} Entry;

typedef struct {
    Compilation *compilation;
    Arena *arena;
    const StateForm *form;
    const Dae *dae;
    Symbolic *symbolic;
    int32_t count; /* of variables */
    DefinitionVector programs[SIM_PROGRAM_COUNT];
    Entry *entries;        /* by slot of the first two ranges */
    const Term **inserted; /* likewise: what stands for the slot wherever it is used; else NULL */
    VECTOR(const char *) names;
    Map taken_names;
    int32_t helper_count;
    Preamble preamble; /* the functions that the text calls */
} Presenter;

static inline const DaeVariable *variable_at(const Presenter *presenter, int32_t slot) {
    return &presenter->dae->variables.items[slot % presenter->count];
}

/* As the model declares it: sorting may have found that a variable depends on parameters alone. */
static inline bool is_model_parameter(const Presenter *presenter, int32_t slot) {
    const FlatModel *flat = presenter->dae->flat;
    return slot < flat->variables.count && flat_declaration_of(flat, slot)->variability <= VARIABILITY_PARAMETER;
}

static inline const Term *resolved(const Presenter *presenter, const Term *term) {
    return term_substitute(presenter->symbolic, term, presenter->inserted);
}

static inline const Term *operand(const Presenter *presenter, Signed reference) {
    return resolved(presenter, definitions_operand(presenter->dae, reference));
}

/* Fills the programs, entries and insertions. */
void presenter_read(Presenter *presenter);
const char *presenter_name(Presenter *presenter, int32_t slot);
/* Whether the name of the slot is declared, rather than an operator such as der(x) or time. */
bool presenter_declares(const Presenter *presenter, int32_t slot);
/* In Modelica syntax. */
const char *presenter_text(Presenter *presenter, const Term *term, TypeKind kind);
/* The condition c of a term `c and not pre(c)`; else NULL. */
const Term *presenter_edge(const Presenter *presenter, const Term *term);
/* The term as one fraction, if that reads better. */
const Term *presenter_tidy(const Presenter *presenter, const Term *term);
/* The number of nodes in the term as a tree, but no more than `limit`. */
int32_t tree_size(const Term *term, int32_t limit);

/* Appends A, B, C and D as comments if the model is linear. */
void states_print_matrices(Presenter *presenter, Text *text);

#endif
