/* Seeded legal models, for comparing simcc with itself. */
#ifndef SIMCC_TESTS_DIFFERENTIAL_MODELS_H
#define SIMCC_TESTS_DIFFERENTIAL_MODELS_H

#include "compiler/base/arena.h"

/* The text of `model Generated`, which uses tests/unit/data/Parts.mo. `grammar` is the text of models.grammar beside
 * it. The same seed gives the same equations; `order` shuffles them and the declarations. */
const char *generate_model(Arena *arena, const char *grammar, uint64_t seed, uint64_t order);

#endif
