/* SIM_WIDE compiles a function a second time for AVX2, and lets the loader choose. That leaves out fused
 * multiplication, and the compiler reorders no sum, so both versions give the same numbers. */
#ifndef SIMCC_RUNTIME_ALGEBRA_WIDE_H
#define SIMCC_RUNTIME_ALGEBRA_WIDE_H

#include <stdint.h> /* defines __GLIBC__ */

/* clang 14 exports the choosers of static functions, and ThreadSanitizer is not ready when they run. */
#if defined(__x86_64__) && defined(__GLIBC__) && defined(__GNUC__) && !defined(__clang__) &&                           \
    !defined(__SANITIZE_THREAD__)
#define SIM_WIDE __attribute__((target_clones("avx2", "default")))
#else
#define SIM_WIDE
#endif

/* For a function that is to be compiled anew for each constant size, or into each version of its caller. */
#define SIM_INLINE static inline __attribute__((always_inline))

/* Doubles in a vector register. A sum that is to vectorize is kept as this many partial sums. */
enum { SIM_LANES = 4 };

#endif
