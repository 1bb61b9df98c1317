/* How tightly Modelica's operators bind (MLS 3.2), loosest first, for the printers of trees and of terms. */
#ifndef SIMCC_FLAT_PRECEDENCE_H
#define SIMCC_FLAT_PRECEDENCE_H

typedef enum {
    LEVEL_IF,
    LEVEL_RANGE,
    LEVEL_OR,
    LEVEL_AND,
    LEVEL_NOT,
    LEVEL_RELATION,
    LEVEL_SUM,
    LEVEL_PRODUCT,
    LEVEL_POWER,
    LEVEL_PRIMARY
} Level;

#endif
