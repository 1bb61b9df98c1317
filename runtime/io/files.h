/* Whole files. A function that returns false or NULL has printed why. */
#ifndef SIMCC_IO_FILES_H
#define SIMCC_IO_FILES_H

#include "runtime/io/options.h"

/* In any letter case; `extension` includes its dot. */
bool sim_has_extension(const char *path, const char *extension);
/* Whether both paths lead to one regular file. */
bool sim_is_same_file(const char *path, const char *other);
/* Refuses to write over one of the files that the command reads. */
bool sim_check_not_input(const char *path, SimWords inputs);
/* Refuses a path that could not be created or written, and touches nothing: for a command that writes late. */
bool sim_check_writable(SimPool *pool, const char *path);

/* The bytes are followed by a zero. */
char *sim_file_read(SimPool *pool, const char *path, size_t *size);
/* "-" is standard output. */
FILE *sim_file_create(const char *path);
/* Reports any write that failed, but for a closed pipe. */
bool sim_file_close(FILE *stream, const char *path);
bool sim_file_write(const char *path, const void *bytes, size_t size);
/* Prints the reason in errno, and returns false. */
bool sim_refuse_write(const char *path);

#endif
