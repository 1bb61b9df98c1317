/* The rules of the language that can be seen in the text of one class, without looking up any name. */
#ifndef SIMCC_FLATTEN_RESTRICTIONS_H
#define SIMCC_FLATTEN_RESTRICTIONS_H

#include "compiler/syntax/ast.h"

/* The classes inside it are left until they are reached themselves. */
void restrictions_check_class(Compilation *compilation, const AstClass *text);

#endif
