#include "../Include/lib.h"

double lib_triple(double x) {
    return lib_add(x, lib_add(x, x));
}
