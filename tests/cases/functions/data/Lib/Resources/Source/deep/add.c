#include "../../Include/lib.h"

double lib_add(double x, double y) {
    return x + y;
}
