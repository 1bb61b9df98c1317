/* Reading and listing the files that hold classes, on disk or embedded in the program. */
#include "compiler/syntax/library.h"

#include <dirent.h>
#include <errno.h>
#include <libgen.h>
#include <limits.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { LARGEST_FILE = 256 * 1024 * 1024 }; /* a hundred times the largest file of MSL; also ends an endless pipe */

const char *library_join(const Library *library, const char *folder, const char *name) {
    size_t size = strlen(folder);
    return arena_printf(library->arena, "%s%s%s", folder, size == 0 || folder[size - 1] == '/' ? "" : "/", name);
}

const char *library_parent(const Library *library, const char *path) {
    return dirname(arena_string(library->arena, path, strlen(path)));
}

const char *library_absolute(const Library *library, const char *path) {
    char resolved[PATH_MAX];
    return realpath(path, resolved) ? arena_string(library->arena, resolved, strlen(resolved)) : NULL;
}

static const MemoryFile *find_embedded(const Library *library, const char *path) {
    FOR_EACH (i, library->embedded.count)
        if (strcmp(library->embedded.items[i].path, path) == 0) return &library->embedded.items[i];
    return NULL;
}

bool library_file_exists(const Library *library, const char *path, Origin origin) {
    return origin == ORIGIN_EMBEDDED ? find_embedded(library, path) != NULL : access(path, F_OK) == 0;
}

bool library_store_exists(const Library *library, const Store *store) {
    return !store->is_folder || store->is_loaded ||
           library_file_exists(library, library_join(library, store->path, "package.mo"), store->origin);
}

static void close_file(void *file) {
    fclose(file);
}

/* Returns 0 or an errno. */
static int read_bytes(Library *library, const char *path, Text *text) {
    FILE *file = fopen(path, "rbe");
    if (!file) return errno;
    Arena *scratch = arena_scratch(library->arena);
    arena_defer(scratch, close_file, file);
    struct stat status;
    int error = fstat(fileno(file), &status) ? errno : status.st_size > LARGEST_FILE ? EFBIG : 0;
    while (!error && !feof(file)) {
        RESERVE(text->arena, text->bytes, status.st_size + 2);
        size_t room = (size_t)(text->bytes.capacity - text->bytes.count);
        text->bytes.count += (int32_t)fread(text->bytes.items + text->bytes.count, 1, room, file);
        error = ferror(file) ? errno : text->bytes.count > LARGEST_FILE ? EFBIG : 0;
    }
    arena_release(scratch);
    return error;
}

const Source *library_read(Library *library, const char *path, Origin origin) {
    const MemoryFile *embedded = origin == ORIGIN_EMBEDDED ? find_embedded(library, path) : NULL;
    if (embedded) return source_add(library->compilation, path, embedded->text, (uint32_t)embedded->size, true);
    Text bytes = {.arena = library->arena};
    int error = read_bytes(library, path, &bytes);
    if (error) {
        report_usage(library->compilation, (Span){0}, "unreadable-file", "cannot read '%s': %s", path, strerror(error));
        return NULL;
    }
    const char *text = text_string(&bytes);
    uint32_t mark_size = strncmp(text, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0;
    return source_add(library->compilation, path, text + mark_size, (uint32_t)bytes.bytes.count - mark_size,
                      origin != ORIGIN_USER);
}

Store library_store_for(Library *library, const char *file_name, bool is_folder) {
    size_t size = strlen(file_name);
    if (file_name[0] == '.') return (Store){0};
    if (!is_folder) {
        if (size < 3 || strcmp(file_name + size - 3, ".mo") != 0 || strcmp(file_name, "package.mo") == 0)
            return (Store){0};
        size -= 3;
    }
    const char *space = file_name[0] == '\'' ? NULL : memchr(file_name, ' ', size);
    size_t name_size = space ? (size_t)(space - file_name) : size;
    return (Store){.name = name_intern(library->compilation, file_name, name_size),
                   .version = space ? arena_string(library->arena, space + 1, size - name_size - 1) : NULL,
                   .is_folder = is_folder};
}

Store *library_add_store(Library *library, PackageFolder *folder, Store store) {
    Store *added = arena_copy(library->arena, &store, sizeof store);
    PUSH(library->arena, folder->stores, added);
    if (!store.version) map_put(library->arena, &folder->store_by_name, store.name, added);
    return added;
}

static void add_entry(Library *library, PackageFolder *folder, const char *file_name, bool is_folder) {
    Store store = library_store_for(library, file_name, is_folder);
    if (!store.name) return;
    store.path = library_join(library, folder->path, file_name);
    store.origin = folder->origin;
    Store *earlier = store.version ? NULL : map_get(&folder->store_by_name, store.name);
    if (!earlier) {
        library_add_store(library, folder, store);
    } else if (earlier->is_folder != is_folder && library_store_exists(library, &store)) {
        store.rival = library_store_exists(library, earlier) ? earlier->path : NULL;
        *earlier = store;
    }
}

static void list_embedded(Library *library, PackageFolder *folder) {
    const char *prefix = library_join(library, folder->path, "");
    size_t prefix_size = strlen(prefix);
    FOR_EACH (i, library->embedded.count) {
        const char *path = library->embedded.items[i].path;
        if (strncmp(path, prefix, prefix_size) != 0) continue;
        const char *name = path + prefix_size;
        size_t size = strcspn(name, "/");
        add_entry(library, folder, arena_string(library->arena, name, size), name[size] == '/');
    }
}

static void close_directory(void *directory) {
    closedir(directory);
}

static bool is_directory(DIR *directory, const struct dirent *entry) {
    if (entry->d_type != DT_LNK && entry->d_type != DT_UNKNOWN) return entry->d_type == DT_DIR;
    struct stat status;
    return fstatat(dirfd(directory), entry->d_name, &status, 0) == 0 && S_ISDIR(status.st_mode);
}

static void list_directory(Library *library, PackageFolder *folder) {
    DIR *directory = opendir(folder->path[0] ? folder->path : ".");
    if (!directory) return;
    Arena *scratch = arena_scratch(library->arena);
    arena_defer(scratch, close_directory, directory);
    for (const struct dirent *entry; (entry = readdir(directory));)
        add_entry(library, folder, entry->d_name, is_directory(directory, entry));
    arena_release(scratch);
}

static int compare_stores(const void *left, const void *right) {
    return strcmp((*(Store *const *)left)->path, (*(Store *const *)right)->path);
}

void library_list(Library *library, PackageFolder *folder) {
    if (folder->is_listed || !folder->path) return;
    folder->is_listed = true;
    if (folder->origin == ORIGIN_EMBEDDED)
        list_embedded(library, folder);
    else
        list_directory(library, folder);
    if (folder->stores.count)
        qsort(folder->stores.items, (size_t)folder->stores.count, sizeof(Store *), compare_stores);
}
