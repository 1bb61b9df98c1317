/* Expandable connectors, MLS 9.1.3. Their elements follow from all connect equations together, so those that touch one
 * wait until the others have been made. */
#ifndef SIMCC_FLATTEN_EXPANDABLE_H
#define SIMCC_FLATTEN_EXPANDABLE_H

#include "compiler/connect/connect.h"
#include "compiler/flatten/typing.h"

typedef struct Buses Buses;

/* After the components have been declared. NULL if none of them is expandable. */
Buses *expandable_begin(Flattener *flattener);
/* Keeps the connect equation for later, and returns true, if it touches an expandable connector. */
bool expandable_defer(Buses *buses, const Context *context, Variants *variants, const AstStatement *ast);
/* Settles and declares the elements, and makes the connections that waited. */
void expandable_elaborate(Buses *buses, Connections *connections);

#endif
