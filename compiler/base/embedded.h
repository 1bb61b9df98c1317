/* Files carried inside the program, so that simcc is one relocatable file: everything under runtime/, models/ and
 * compiler/<pass>/assets/ by its path in the source tree, and the archives that built programs link, under lib/,
 * with the headers of the third-party ones under include/. */
#ifndef SIMCC_BASE_EMBEDDED_H
#define SIMCC_BASE_EMBEDDED_H

#include <stddef.h>

typedef struct {
    const char *path;
    const char *bytes; /* followed by a zero byte */
    size_t size;
} EmbeddedFile;

/* Ends with a NULL path. */
extern const EmbeddedFile embedded_files[];
extern const char simcc_version[];

/* NULL if absent. */
const EmbeddedFile *embedded_find(const char *path);

#endif
