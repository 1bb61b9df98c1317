/* A model outside simcc: its code, and its tables as one block of data that the program carries. */
#ifndef SIMCC_PROGRAM_IMAGE_H
#define SIMCC_PROGRAM_IMAGE_H

#include "runtime/core/instance.h"
#include "runtime/io/options.h"

/* The data begins with this header. The sections follow in its order, each at a multiple of 8 bytes. */
typedef struct {
    SimSummary summary;
#define X(Row, name) int64_t name;
    struct {
        SIM_TABLES(X)
    } counts;
#undef X
    int64_t default_size; /* the options given at build time, each word followed by a zero byte */
    int64_t resource_count;
} SimImageHeader;

/* A file that the model reads. Its bytes follow. */
typedef struct {
    int64_t string; /* the row of `strings` that holds its path */
    int64_t size;
} SimImageResource;

enum { SIM_IMAGE_ALIGNMENT = 8 };

typedef struct {
    const SimImageHeader *data;
    const SimCode *code;
    const SimSolvers *solvers;
} SimImage;

/* Defined by the generated image.s. */
extern const SimImage sim_image;

typedef struct {
    SimModel model;
    const SimSolvers *solvers;
    SimOptions defaults;
    SimWords unpacked; /* private files and folders, in the order in which they were made */
} SimOpenImage;

/* Unpacks the resources, if there are any. False after printing why not; close it all the same. */
bool sim_image_open(SimPool *pool, const SimImage *image, SimOpenImage *open);
/* Removes what was unpacked. The pool must still be there. */
void sim_image_close(SimOpenImage *open);

#endif
