/* Rules that relate one class to another: inheritance (MLS 7.1), constraining classes (7.3.2), inner and outer (5.4).
 */
#ifndef SIMCC_FLATTEN_SUBTYPE_H
#define SIMCC_FLATTEN_SUBTYPE_H

#include "compiler/flatten/instance.h"

/* Two declarations of one name meet through inheritance. Must not make or expand nodes. */
void subtype_check_duplicate(Flattener *flattener, const AstElement *kept, const AstElement *dropped,
                             bool is_own_of_package);
/* A class or a component has just been expanded. */
void subtype_check_node(Flattener *flattener, Node *node);
/* Its part for the kinds of classes and the prefixes of components. */
void subtype_check_kinds(Flattener *flattener, const Node *node);
/* A class that is never expanded itself has been found to rename `node->target`. */
void subtype_check_renaming(Flattener *flattener, Node *node);
/* An outer component of the model, and the inner one that it stands for. */
void subtype_check_outer(Flattener *flattener, Node *outer, Node *inner);

#endif
