/* Stock-and-flow files (OASIS XMILE 1.0), translated to the syntax tree of one Modelica model.
 * Each element of an array and each variable of a module becomes a scalar whose name is spelled as in the file, such as
 * `hares.birth rate[north]`, without quotes. The initial value of a stock is the parameter `NAME.start`. The settings
 * of the run reach the equations through the parameters `$start`, `$stop` and `$step`, where those are used. */
#ifndef SIMCC_XMILE_XMILE_H
#define SIMCC_XMILE_XMILE_H

#include "compiler/syntax/ast.h"

/* For a fixed step, as the file's own tool runs it: conditions are tested at the steps, and there are no events. */
const AstFile *xmile_translate_stepped(Compilation *compilation, const Source *source);
/* For continuous time, with events. */
const AstFile *xmile_translate_continuous(Compilation *compilation, const Source *source);

#endif
