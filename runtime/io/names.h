/* Names in a compiled model: computed when printed, never stored. */
#ifndef SIMCC_IO_NAMES_H
#define SIMCC_IO_NAMES_H

#include "runtime/io/nearest.h"
#include "runtime/model.h"

#include <stdbool.h>
#include <stddef.h>

/* A name that does not fit is cut short. */
enum { SIM_NAME_SIZE = 2048 };

/* Returned by value, so it can be an argument: printf("%s", sim_place_name(model, place).text). */
typedef struct {
    char text[SIM_NAME_SIZE];
} SimName;

/* Something that a user can name: an element, a derivative of one, or time (element -1). */
typedef struct {
    int32_t element, order;
    SimReference value;
} SimVariable;

/* What a name with none, some or all of its subscripts selects. */
typedef struct {
    const SimDeclaration *declaration;
    SimRange elements;
    int32_t subscript_count;
} SimSlice;

static inline const char *sim_text(const SimModel *model, int32_t text) {
    return model->text.rows + text;
}

static inline bool sim_is_stock_flow(const SimModel *model) {
    return model->summary.flags & SIM_MODEL_IS_STOCK_FLOW;
}

static inline bool sim_is_state(const SimModel *model, int32_t place) {
    return place >= SIM_FIRST_STATE && place < SIM_FIRST_STATE + model->summary.state_count;
}

const SimDeclaration *sim_declaration_of(const SimModel *model, int32_t element);
/* The rows of `derivatives` for an element, then NULL. */
const SimDerivative *sim_first_derivative(const SimModel *model, int32_t element);
const SimDerivative *sim_next_derivative(const SimModel *model, const SimDerivative *derivative);
/* The reference of an element's min, max or nominal; false if it has none. */
bool sim_attribute_of(const SimModel *model, int32_t element, SimAttributeKind kind, SimReference *reference);

/* `tank.wall[2]`; "" for the model itself. */
SimName sim_scope_name(const SimModel *model, int32_t scope);
/* Without subscripts of its own: `body.r`. */
SimName sim_declaration_name(const SimModel *model, const SimDeclaration *declaration);
/* `body.r[1]` for order 0, `der(h)` for order 1, `pre(n)` for SIM_ORDER_PRE; `time` for element -1. */
SimName sim_element_name(const SimModel *model, int32_t element, int32_t order);
/* The same without a copy, for a million names. */
void sim_write_element_name(SimName *name, const SimModel *model, int32_t element, int32_t order);
/* What v[place] holds; "" for an intermediate result. */
SimName sim_place_name(const SimModel *model, int32_t place);
const char *sim_time_unit(const SimModel *model);
/* The variable's unit, over the unit of time for a derivative; "" if it has none. */
SimName sim_variable_unit(const SimModel *model, SimVariable variable);
/* The variable that v[place] holds, such as a state; its element is -1 for an intermediate result. */
SimVariable sim_variable_at(const SimModel *model, int32_t place);
/* An element or a derivative of it; false if the model does not have that value. */
bool sim_variable_of(const SimModel *model, int32_t element, int32_t order, SimVariable *variable);

/* Each of these searches all declarations; sim_table_bind matches many names at once. */

/* The declaration with this name, written without subscripts of its own; NULL if there is none. */
const SimDeclaration *sim_find_declaration(const SimModel *model, const char *name);
bool sim_find_slice(const SimModel *model, const char *name, SimSlice *slice);
/* One scalar: `h`, `r[1, 2]`, `der(h)` or `time`. */
bool sim_find_variable(const SimModel *model, const char *name, SimVariable *variable);
/* A parameter that the translation of an XMILE file has added, such as `$step` or `level.start`. Where the file uses
 * that name itself, the added one has apostrophes at its end. */
bool sim_find_added(const SimModel *model, const char *name, SimSlice *slice);
/* Offers the names of declarations: all of them, or only parameters and inputs. */
void sim_offer_names(const SimModel *model, SimNearest *nearest, bool only_settable);

/* Past one character, or past a whole string or quoted identifier. */
const char *sim_skip_token(const char *text);
/* Without the blanks outside quotes, as names are printed. */
SimName sim_tidy_name(const char *text);
/* XMILE ignores case and quotes, and takes any run of blanks, underscores and `\n` alike. Apostrophes
 * count as quotes where the first begins a name, as in `'birth rate'`, but not in `x'`. */
SimName sim_stock_flow_name(const char *text);
/* The one of these two forms in which the model's names are compared. */
SimName sim_comparable_name(const SimModel *model, const char *text);
/* Whether the text names this enumeration literal; either may be qualified further than the other. */
bool sim_literal_matches(const char *literal, const char *text, size_t size);
/* Whether `name` fits `pattern`, in which `*` stands for any text. */
bool sim_pattern_matches(const char *pattern, const char *name);

#endif
