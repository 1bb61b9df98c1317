/* What the generated code of Modelica functions sees of the runtime.
 * As in `v`, every scalar is a double, and an array or a record is a run of them. `site` is a row of the sites table.
 */
#ifndef SIMCC_RUNTIME_FUNCTIONS_SUPPORT_H
#define SIMCC_RUNTIME_FUNCTIONS_SUPPORT_H

#include "runtime/generated.h"

#ifdef __TINYC__
void *memmove(void *to, const void *from, unsigned long size), *memset(void *to, int byte, unsigned long size);
#define SIM_BUILTIN(name) name
#else
#define SIM_BUILTIN(name) __builtin_##name
#endif
#define SIM_COPY(to, from, count) SIM_BUILTIN(memmove)(to, from, sizeof(double) * (count))
#define SIM_CLEAR(to, count) SIM_BUILTIN(memset)(to, 0, sizeof(double) * (count))
#define SIM_FAILS __attribute__((noreturn))
#define SIM_INLINE static inline __attribute__((unused))

/* ---- Checks. ---- */

SIM_FAILS void sim_bad_subscript(SimInstance *s, int site, long subscript, long size);
SIM_FAILS void sim_bad_size(SimInstance *s, int site, long size, long expected);
SIM_FAILS void sim_bad_argument(SimInstance *s, int site, const char *function, double argument);
SIM_FAILS void sim_bad_divisor(SimInstance *s, int site);

/* The position from 0 of a subscript from 1. */
#define SIM_AT(subscript, size, site)                                                                                  \
    ((unsigned long)((subscript)-1) < (unsigned long)(size) ? (subscript)-1                                            \
                                                            : (sim_bad_subscript(s, site, subscript, size), 0))
#define SIM_SAME_SIZE(size, expected, site) ((size) == (expected) ? (void)0 : sim_bad_size(s, site, size, expected))
#define SIM_DIVISOR(x, site) ((x) != 0 ? (x) : (sim_bad_divisor(s, site), 1))
#define SIM_WITHIN(function, x, is_outside, site)                                                                      \
    ((is_outside) ? (sim_bad_argument(s, site, #function, x), 0) : function(x))
#define SIM_SQRT(x, site) SIM_WITHIN(sqrt, x, (x) < 0, site)
#define SIM_LOG(x, site) SIM_WITHIN(log, x, (x) <= 0, site)
#define SIM_LOG10(x, site) SIM_WITHIN(log10, x, (x) <= 0, site)
#define SIM_ASIN(x, site) SIM_WITHIN(asin, x, fabs(x) > 1, site)
#define SIM_ACOS(x, site) SIM_WITHIN(acos, x, fabs(x) > 1, site)

enum { SIM_LARGEST_MULTIPLIED_POWER = 64 }; /* beyond this, repeated squaring loses more digits than pow */

/* Outside its domain it fails, or without a site gives NaN. */
double sim_power(SimInstance *s, int site, double base, double exponent);

SIM_INLINE double sim_whole_power(double x, int exponent) {
    double product = exponent & 1 ? x : 1;
    for (exponent >>= 1; exponent > 0; exponent >>= 1) {
        x *= x;
        if (exponent & 1) product *= x;
    }
    return product;
}

/* Around the body of a recursive function. */
void sim_descend(SimInstance *s, int site);
void sim_ascend(SimInstance *s);
/* In every loop and call at compile time. An element of an array operation costs 1. */
enum { SIM_WORK_OF_PASS = 8 };
void sim_count_work(SimInstance *s, int site, long amount);

/* ---- Arrays whose size is large, or known only during the run. ---- */

enum { SIM_MAX_RANK = 8 };

/* These form a stack per instance, and keep their memory when popped. Each function is handed the caller's `top`, which
 * is NULL at the bottom; to pop is to forget. */
typedef struct SimArray {
    double *at;
    long size[SIM_MAX_RANK];
    long count, capacity, epoch;
    struct SimArray *above;
} SimArray;

/* An empty array. */
SimArray *sim_push(SimInstance *s, SimArray *top);
/* An element is `width` doubles. The contents stay if the array does not grow. */
void sim_reshape(SimInstance *s, int site, SimArray *array, long width, int rank, const long *size);
/* An array of zeros. */
SimArray *sim_array(SimInstance *s, int site, SimArray *top, long width, int rank, const long *size);

/* A field of a record whose size is not fixed takes one double: the handle of a *box*, where 0 is the empty one.
 * Copies of the record share the box until one of them is changed. */
const SimArray *sim_box(SimInstance *s, double handle);
SimArray *sim_new_box(SimInstance *s, int site, double *handle, long width, int rank, const long *size);
SimArray *sim_box_to_change(SimInstance *s, int site, double *handle);
/* After handles have been copied. */
void sim_share_boxes(SimInstance *s);
/* When no function is running. */
void sim_drop_boxes(SimInstance *s);

/* The length of start:step:stop. */
long sim_range_count(SimInstance *s, int site, double start, double step, double stop);
void sim_fill(double *to, long count, const double *item, long width);
/* Copies `count` runs of `length` to places `stride` apart. */
void sim_interleave(double *to, long stride, const double *from, long count, long length);
void sim_transpose(double *to, const double *from, long rows, long columns, long width);
void sim_multiply(double *to, const double *left, const double *right, long rows, long inner, long columns);
void sim_matrix_power(SimInstance *s, int site, SimArray *top, double *to, const double *from, long size, long power);
/* With NULL, the identity. */
void sim_diagonal(double *to, const double *from, long size);
void sim_symmetric(double *to, const double *from, long size);
void sim_linspace(SimInstance *s, int site, double *to, double first, double last, long count);
void sim_cross(double *to, const double *left, const double *right);
void sim_skew(double *to, const double *from);

/* ---- External functions, MLS 12.9. ---- */

/* Calls one function, given the address of each argument and then of the result. */
typedef void SimExternal(void *const *addresses);
extern SimExternal *const sim_externals[];

enum { SIM_ARGUMENT_IS_WRITTEN = 1, SIM_ARGUMENT_IS_FORTRAN = 2 };

typedef struct {
    const double *at;
    /* An element in C: d is a double, i an int, b an int that is a Boolean, z a size_t, s a string, o an external
     * object, and _ four bytes of padding. */
    const char *layout;
    int flags, rank;
    const long *size;
} SimArgument;

void sim_call_external(SimInstance *s, int site, SimArray *top, SimExternal *external, const SimArgument *arguments,
                       int count);

typedef void SimDestructor(SimInstance *s, SimArray *top, double object);
/* The object ends with the run, or with `sim_destroy_objects`. */
void sim_own_object(SimInstance *s, double object, SimDestructor *destructor);
long sim_object_count(SimInstance *s);
/* Ends all but the first `kept`, the latest first. */
void sim_destroy_objects(SimInstance *s, SimArray *top, long kept);

#endif
