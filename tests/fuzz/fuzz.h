/* What the fuzz targets share. Each other source file here is one libFuzzer program; see docs/fuzzing.md. */
#ifndef SIMCC_TESTS_FUZZ_H
#define SIMCC_TESTS_FUZZ_H

#include "compiler/base/compilation.h"
#include "runtime/io/pool.h"

typedef struct {
    Compilation *compilation;
    SimPool *pool;
    const char *text; /* followed by a zero byte */
    size_t size;
} Input;

/* Defined by each target. */
void fuzz_one(const Input *input);
/* Writes the input to this process's own file, and returns its path. */
const char *fuzz_file(const Input *input, const char *extension);
/* Takes the input through the passes of `simcc check`. */
void fuzz_check(const Input *input, const char *extension);

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

#endif
