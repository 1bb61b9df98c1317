#include "runtime/io/files.h"

#include <errno.h>
#include <libgen.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

/* Counts of rows and cells fit 32 bits, and an endless device is refused soon. */
#define LARGEST_FILE ((size_t)1 << 30)

bool sim_has_extension(const char *path, const char *extension) {
    const char *dot = strrchr(path, '.');
    return dot && strcasecmp(dot, extension) == 0;
}

bool sim_is_same_file(const char *path, const char *other) {
    struct stat first, second;
    return stat(path, &first) == 0 && stat(other, &second) == 0 && S_ISREG(first.st_mode) &&
           first.st_dev == second.st_dev && first.st_ino == second.st_ino;
}

bool sim_check_not_input(const char *path, SimWords inputs) {
    if (access(path, F_OK) != 0) return true;
    for (int32_t i = 0; i < inputs.count; i++)
        if (sim_is_same_file(path, inputs.items[i]))
            return sim_refuse("-o %s would overwrite a file that this command reads", path);
    return true;
}

bool sim_check_writable(SimPool *pool, const char *path) {
    if (strcmp(path, "-") == 0 || access(path, W_OK) == 0) return true;
    bool can_create = errno == ENOENT && access(dirname(sim_pool_printf(pool, "%s", path)), W_OK | X_OK) == 0;
    return can_create || sim_refuse_write(path);
}

char *sim_file_read(SimPool *pool, const char *path, size_t *size) {
    enum { CHUNK = 1 << 16 };
    FILE *stream = fopen(path, "rbe");
    char *bytes = NULL;
    *size = 0;
    while (stream && !feof(stream) && !ferror(stream) && *size <= LARGEST_FILE) {
        bytes = sim_pool_reserve(pool, bytes, *size + CHUNK + 1, 1);
        *size += fread(bytes + *size, 1, CHUNK, stream);
        bytes[*size] = '\0';
    }
    bool is_read = stream && feof(stream);
    if (!is_read) sim_refuse("cannot read '%s': %s", path, *size > LARGEST_FILE ? "it is over 1 GiB" : strerror(errno));
    if (stream) fclose(stream);
    return is_read ? bytes : NULL;
}

bool sim_refuse_write(const char *path) {
    if (strcmp(path, "-") == 0) return sim_refuse("cannot write to standard output: %s", strerror(errno));
    return sim_refuse("cannot write '%s': %s", path, strerror(errno));
}

FILE *sim_file_create(const char *path) {
    FILE *stream = strcmp(path, "-") == 0 ? stdout : fopen(path, "wbe");
    if (!stream) sim_refuse_write(path);
    return stream;
}

bool sim_file_close(FILE *stream, const char *path) {
    bool is_written = fflush(stream) == 0 && !ferror(stream);
    clearerr(stream);
    if (stream != stdout && fclose(stream) != 0) is_written = false;
    return is_written || errno == EPIPE || sim_refuse_write(path);
}

bool sim_file_write(const char *path, const void *bytes, size_t size) {
    FILE *stream = sim_file_create(path);
    if (!stream) return false;
    fwrite(bytes, 1, size, stream);
    return sim_file_close(stream, path);
}
