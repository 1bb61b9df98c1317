/* The functions of <math.h> for generated code, which includes no header. It is compiled with -fno-builtin, so that an
 * optimizer may share these calls but never replaces them by something that rounds differently. */
#ifndef SIMCC_RUNTIME_FUNCTIONS_ELEMENTARY_H
#define SIMCC_RUNTIME_FUNCTIONS_ELEMENTARY_H

#ifdef __TINYC__
#define SIM_PURE
double sqrt(double x), fabs(double x);
#else
#define SIM_PURE __attribute__((const))
#define sqrt(x) __builtin_sqrt(x)
#define fabs(x) __builtin_fabs(x)
#endif

SIM_PURE double sin(double x), cos(double x), tan(double x), asin(double x), acos(double x), atan(double x);
SIM_PURE double sinh(double x), cosh(double x), tanh(double x), exp(double x), log(double x), log10(double x);
SIM_PURE double floor(double x), ceil(double x), trunc(double x), atan2(double y, double x), pow(double x, double y);

#endif
