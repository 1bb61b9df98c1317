/* The words of which unit strings are made. */
#ifndef SIMCC_UNITS_SYMBOLS_H
#define SIMCC_UNITS_SYMBOLS_H

#include "runtime/units/unit.h"

/* A built-in symbol or name, perhaps with a prefix. */
bool sim_symbol_find(const char *word, SimUnit *unit);
/* For a word that is not built in: whether it is a symbol miscased or two run together, and then what was meant. */
bool sim_symbol_mend(const char *word, SimUnitText *mended);
/* For a miscased word: whether it is all in one case, so that nothing tells milli from mega. */
bool sim_symbol_hides_prefix(const char *word);
/* The word as a base of its own. It must be shorter than SIM_BASE_NAME_SIZE. */
SimUnit sim_symbol_invent(const char *word);
/* Appends as much as fits. */
void sim_unit_text_append(SimUnitText *text, const char *format, ...) __attribute__((format(printf, 2, 3)));

#endif
