/* The cache of compiled external code. A file appears whole or not at all, so runs may share the cache, and binaries
 * end with a checksum, so a damaged one is made again. */
#include "compiler/native/foreign.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { LARGEST_FILE = 1 << 30 };

Blob read_blob(Arena *arena, const char *path) {
    Blob blob = {.path = path};
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode) || status.st_size > LARGEST_FILE) return blob;
    char *bytes = arena_allocate(arena, (size_t)status.st_size + 1);
    FILE *file = fopen(path, "rbe");
    if (!file) return blob;
    blob.size = fread(bytes, 1, (size_t)status.st_size, file);
    blob.bytes = bytes;
    (void)fclose(file);
    return blob;
}

static void report_unwritable(Foreign *foreign) {
    report_usage(foreign->compilation, (Span){0}, "temporary-folder",
                 "cannot write the temporary files for external code: %s", strerror(errno));
}

Workspace *foreign_workspace(Foreign *foreign) {
    if (!foreign->workspace) foreign->workspace = workspace_open(foreign->arena);
    if (!foreign->workspace) report_unwritable(foreign);
    return foreign->workspace;
}

/* NULL if there is no cache. */
static char *cache_path(Arena *arena, const char *name) {
    const char *cache = getenv("XDG_CACHE_HOME"), *home = getenv("HOME");
    if (cache && *cache == '/') return arena_printf(arena, "%s/simcc/%s", cache, name);
    return home && *home == '/' ? arena_printf(arena, "%s/.cache/simcc/%s", home, name) : NULL;
}

static bool write_whole(Arena *arena, const char *path, const char *bytes, size_t size) {
    char *draft = arena_printf(arena, "%s.XXXXXX", path);
    for (char *slash = strchr(draft + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        mkdir(draft, 0700);
        *slash = '/';
    }
    int file = mkostemp(draft, O_CLOEXEC);
    if (file < 0) return false;
    bool is_written = write(file, bytes, size) == (ssize_t)size;
    is_written = close(file) == 0 && is_written && rename(draft, path) == 0;
    if (!is_written) unlink(draft);
    return is_written;
}

static const char *store(Foreign *foreign, const char *name, const char *bytes, size_t size) {
    const char *path = cache_path(foreign->arena, name);
    if (path && write_whole(foreign->arena, path, bytes, size)) return path;
    if (!foreign_workspace(foreign)) return NULL;
    path = workspace_path(foreign->workspace, name);
    if (write_whole(foreign->arena, path, bytes, size)) return path;
    report_unwritable(foreign);
    return NULL;
}

static const char *name_for(Arena *arena, uint64_t key, const char *suffix) {
    return arena_printf(arena, "%016" PRIx64 "%s", key, suffix);
}

Blob cache_find(Foreign *foreign, uint64_t key, const char *suffix) {
    const char *path = cache_path(foreign->arena, name_for(foreign->arena, key, suffix));
    Blob blob = path ? read_blob(foreign->arena, path) : (Blob){0};
    if (!blob.bytes || blob.size < sizeof key) return (Blob){0};
    blob.size -= sizeof key;
    uint64_t checksum = hash_bytes(key, blob.bytes, blob.size);
    return memcmp(&checksum, blob.bytes + blob.size, sizeof checksum) == 0 ? blob : (Blob){0};
}

Blob cache_store(Foreign *foreign, uint64_t key, const char *suffix, Blob contents) {
    uint64_t checksum = hash_bytes(key, contents.bytes, contents.size);
    char *sealed = arena_allocate(foreign->arena, contents.size + sizeof checksum);
    memcpy(sealed, contents.bytes, contents.size);
    memcpy(sealed + contents.size, &checksum, sizeof checksum);
    contents.path = store(foreign, name_for(foreign->arena, key, suffix), sealed, contents.size + sizeof checksum);
    return contents.path ? contents : (Blob){0};
}

const char *cache_provide(Foreign *foreign, const char *name, const char *text) {
    const char *path = cache_path(foreign->arena, name);
    Blob blob = path ? read_blob(foreign->arena, path) : (Blob){0};
    if (blob.bytes && blob.size == strlen(text) && memcmp(blob.bytes, text, blob.size) == 0) return path;
    return store(foreign, name, text, strlen(text));
}
