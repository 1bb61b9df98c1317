/* The elements of an XMILE file that bear on its equations, as a tree with source spans. */
#ifndef SIMCC_XMILE_XML_H
#define SIMCC_XMILE_XML_H

#include "compiler/base/compilation.h"

typedef struct XmlElement XmlElement;
struct XmlElement {
    const char *tag;
    Span span;                     /* of the start tag */
    const char *const *attributes; /* name, value, ..., NULL */
    XmlElement *first_child, *last_child, *next, *parent;
    const char *text;          /* without blanks around it; "" if the element has children */
    const uint32_t *positions; /* the span position of each byte of `text`, and of its end */
};

/* NULL after reporting why not. */
const XmlElement *xml_read(Compilation *compilation, Arena *arena, const Source *source);
/* The first child with this tag; `parent` may be NULL. */
const XmlElement *xml_child(const XmlElement *parent, const char *tag);
/* The next sibling with the same tag. */
const XmlElement *xml_next(const XmlElement *element);
/* NULL if absent; `element` may be NULL. */
const char *xml_attribute(const XmlElement *element, const char *name);
/* `fallback` if absent or empty; NAN if it is anything but a number, such as 0,5. */
double xml_number(const XmlElement *element, const char *name, double fallback);
/* "" if absent. */
const char *xml_child_text(const XmlElement *parent, const char *tag);
bool xml_is_true(const char *text);

/* NOLINTBEGIN(bugprone-macro-parentheses) */
#define FOR_EACH_CHILD(child, parent, tag)                                                                             \
    for (const XmlElement *child = xml_child(parent, tag); child; child = xml_next(child))
/* NOLINTEND(bugprone-macro-parentheses) */

#endif
