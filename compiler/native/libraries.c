/* Finds what the annotations of external functions name, MLS 12.9.4.
 * A Library is looked for in its LibraryDirectory, then on the system. If it is in neither, the C files under the
 * function's SourceDirectory and IncludeDirectory are candidates for the symbols that are missing. */
#include "compiler/base/embedded.h"
#include "compiler/native/foreign.h"

#include <ctype.h>
#include <dirent.h>
#include <dlfcn.h>
#include <inttypes.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    DEEPEST_FOLDER = 4, /* below a source folder; also ends a cycle of links */
    NEWEST_VERSION = 9  /* tried for libNAME.so.N, which is all that a machine without development files has */
};

static bool add_once(Arena *arena, CcArguments *list, const char *item) {
    FOR_EACH (i, list->count)
        if (strcmp(list->items[i], item) == 0) return false;
    PUSH(arena, *list, item);
    return true;
}

static bool has_suffix(const char *text, const char *suffix) {
    return strlen(text) >= strlen(suffix) && strcmp(text + strlen(text) - strlen(suffix), suffix) == 0;
}

static bool is_kind(const char *path, mode_t kind) {
    struct stat status;
    return stat(path, &status) == 0 && (status.st_mode & S_IFMT) == kind;
}

static void note_file(Foreign *foreign, const char *path) {
    struct stat status = {0};
    stat(path, &status);
    int64_t facts[] = {status.st_size, status.st_mtim.tv_sec, status.st_mtim.tv_nsec, status.st_ctim.tv_sec,
                       status.st_ctim.tv_nsec};
    foreign->fingerprint = hash_bytes(hash_string(foreign->fingerprint, path), facts, sizeof facts);
}

static int compare_entries(const struct dirent **left, const struct dirent **right) {
    return strcmp((*left)->d_name, (*right)->d_name);
}

static void add_sources(Foreign *foreign, const char *folder, int32_t depth) {
    struct dirent **entries;
    int count = scandir(folder, &entries, NULL, compare_entries);
    if (count < 0) return;
    add_once(foreign->arena, &foreign->include_folders, folder);
    FOR_EACH (i, count) {
        const char *name = entries[i]->d_name, *path = arena_printf(foreign->arena, "%s/%s", folder, name);
        bool is_hidden = name[0] == '.';
        free(entries[i]);
        if (is_hidden) continue;
        if (is_kind(path, S_IFDIR)) {
            if (depth < DEEPEST_FOLDER) add_sources(foreign, path, depth + 1);
            continue;
        }
        note_file(foreign, path);
        if (has_suffix(path, ".c")) add_once(foreign->arena, &foreign->source_files, path);
    }
    free(entries);
}

static void close_library(void *handle) {
    dlclose(handle);
}

void *open_library(Arena *arena, const char *path, int flags) {
    void *handle = dlopen(path, flags);
    if (handle) arena_defer(arena, close_library, handle);
    return handle;
}

void *find_loaded_symbol(const Foreign *foreign, const char *name) {
    FOR_EACH (i, foreign->handles.count) {
        void *address = dlsym(foreign->handles.items[i], name);
        if (address) return address;
    }
    return dlsym(RTLD_DEFAULT, name);
}

static bool try_shared(Foreign *foreign, const char *path) {
    void *handle = open_library(foreign->lasting, path, RTLD_LAZY);
    if (!handle) return false;
    PUSH(foreign->arena, foreign->shared, path);
    PUSH(foreign->arena, foreign->handles, handle);
    foreign->fingerprint = hash_string(foreign->fingerprint, path);
    return true;
}

static bool try_file(Foreign *foreign, const char *path) {
    if (!is_kind(path, S_IFREG)) return false;
    if (has_suffix(path, ".a")) {
        PUSH(foreign->arena, foreign->archives, path);
        note_file(foreign, path);
    } else if (!try_shared(foreign, path)) {
        report_usage(foreign->compilation, (Span){0}, "external-library", "cannot load %s", dlerror());
    }
    return true;
}

/* Archives first: they leave a built program without a file to carry along. */
static bool find_in_package(Foreign *foreign, const External *external, const char *name) {
    static const char *const PLACES[] = {"/" PLATFORM, ""}, *const FORMS[][2] = {
                                                                {"lib", ".a"}, {"lib", ".so"}, {"", ""}};
    FOR_EACH (i, external->library_folders.count)
        FOR_EACH (k, COUNT_OF(PLACES) * COUNT_OF(FORMS)) {
            const char *const *form = FORMS[k % COUNT_OF(FORMS)];
            if (try_file(foreign, arena_printf(foreign->arena, "%s%s/%s%s%s", external->library_folders.items[i],
                                               PLACES[k / COUNT_OF(FORMS)], form[0], name, form[1])))
                return true;
        }
    return *name == '/' && try_file(foreign, name);
}

static bool find_on_system(Foreign *foreign, const char *name) {
    static const char *const FOLDERS[] = {"/usr/local/lib", ("/usr/lib/" MULTIARCH), "/usr/lib64", "/usr/lib"};
    Arena *arena = foreign->arena;
    if (strstr(" c m dl rt pthread ", arena_printf(arena, " %s ", name))) return true;
    if (try_shared(foreign, arena_printf(arena, "lib%s.so", name))) return true;
    FOR_EACH (i, COUNT_OF(FOLDERS)) {
        for (int32_t version = NEWEST_VERSION; version >= 0; version--) {
            const char *path = arena_printf(arena, "%s/lib%s.so.%d", FOLDERS[i], name, version);
            if (access(path, F_OK) == 0 && try_shared(foreign, basename(path))) return true;
        }
        if (try_file(foreign, arena_printf(arena, "%s/lib%s.a", FOLDERS[i], name))) return true;
    }
    return false;
}

static char *with_case(Arena *arena, const char *name, bool is_macro) {
    char *changed = arena_printf(arena, "%s", name);
    for (unsigned char *c = (unsigned char *)changed; *c; c++)
        *c = (unsigned char)(!is_macro ? tolower(*c) : isalnum(*c) ? toupper(*c) : '_');
    return changed;
}

static void find_library(Foreign *foreign, const External *external, const char *name) {
    Arena *arena = foreign->arena;
    /* Sources ask for an optional library as Autoconf taught them to. */
    PUSH(arena, foreign->definitions, arena_printf(arena, "-DHAVE_%s=1", with_case(arena, name, true)));
    const char *lower = with_case(arena, name, false); /* packages written on Windows ask for "Lapack" */
    if (!find_in_package(foreign, external, name) && !find_on_system(foreign, name) &&
        (strcmp(lower, name) == 0 || !find_on_system(foreign, lower)))
        PUSH(arena, foreign->unfound, name);
}

static bool provide_headers(Foreign *foreign) {
    static const char *const HEADERS[][2] = {{"compiler/native/assets/stddef.h", "freestanding/"},
                                             {"compiler/native/assets/stdarg.h", "freestanding/"},
                                             {"compiler/native/assets/stdbool.h", "freestanding/"},
                                             {"compiler/native/assets/float.h", "freestanding/"},
                                             {"runtime/functions/include/ModelicaUtilities.h", ""}};
    uint64_t version = 0;
    FOR_EACH (i, COUNT_OF(HEADERS)) version = hash_string(version, embedded_find(HEADERS[i][0])->bytes);
    FOR_EACH (i, COUNT_OF(HEADERS)) {
        const char *name = arena_printf(foreign->arena, "include-%016" PRIx64 "/%s%s", version, HEADERS[i][1],
                                        basename(HEADERS[i][0]));
        const char *path = cache_provide(foreign, name, embedded_find(HEADERS[i][0])->bytes);
        if (!path) return false;
        foreign->headers = arena_string(foreign->arena, path, (size_t)(strrchr(path, '/') - path));
    }
    foreign->fingerprint ^= version;
    return true;
}

static bool is_unfound(const Foreign *foreign, const External *external) {
    FOR_EACH (i, external->libraries.count)
        FOR_EACH (k, foreign->unfound.count)
            if (strcmp(external->libraries.items[i], foreign->unfound.items[k]) == 0) return true;
    return false;
}

static void add_source_folders(Foreign *foreign, StringList folders, CcArguments *searched) {
    FOR_EACH (i, folders.count)
        if (add_once(foreign->arena, searched, folders.items[i])) add_sources(foreign, folders.items[i], 0);
}

bool find_libraries(Foreign *foreign) {
    int32_t errors = foreign->compilation->error_count;
    CcArguments names = {0}, searched = {0};
    bool has_includes = false;
    FOR_EACH (i, foreign->externals->functions.count) {
        const External *external = foreign->externals->functions.items[i]->external;
        has_includes |= external->includes.count > 0;
        FOR_EACH (k, external->include_folders.count)
            if (is_kind(external->include_folders.items[k], S_IFDIR))
                add_once(foreign->arena, &foreign->include_folders, external->include_folders.items[k]);
        FOR_EACH (k, external->libraries.count)
            if (add_once(foreign->arena, &names, external->libraries.items[k]))
                find_library(foreign, external, external->libraries.items[k]);
        if (!is_unfound(foreign, external)) continue;
        add_source_folders(foreign, external->source_folders, &searched);
        add_source_folders(foreign, external->include_folders, &searched);
    }
    if ((has_includes || foreign->source_files.count > 0) && provide_headers(foreign))
        PUSH(foreign->arena, foreign->include_folders, foreign->headers);
    return foreign->compilation->error_count == errors;
}
