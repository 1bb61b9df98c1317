/* Copies of a model's external C, so that emitted sources build anywhere.
 * The files are those that the linkage names and those that they include from the package. They keep their relative
 * positions, so an #include "../x.h" still holds. */
#include "compiler/build/bundle.h"
#include "runtime/io/files.h"

#include <string.h>
#include <sys/stat.h>

typedef struct {
    const Bundle *bundle;
    Arena *arena;
    KeyTable seen;
    FileVector found; /* by their absolute paths */
} Collector;

/* NULL unless it exists and is of this kind. */
static const char *real_path(Arena *arena, const char *path, mode_t kind) {
    struct stat status;
    char *real = stat(path, &status) == 0 && (status.st_mode & S_IFMT) == kind ? realpath(path, NULL) : NULL;
    if (real) arena_defer(arena, free, real);
    return real;
}

static bool add_file(Collector *collector, const char *path) {
    const char *real = real_path(collector->arena, path, S_IFREG);
    if (!real || key_intern(collector->arena, &collector->seen, real, strlen(real)) < collector->found.count)
        return real != NULL;
    EmbeddedFile file = bundle_read_file(collector->bundle, real);
    PUSH(collector->arena, collector->found, file.bytes ? file : text_file(real, ""));
    return true;
}

static void add_included(Collector *collector, EmbeddedFile file) {
    Arena *arena = collector->arena;
    CcArguments folders = collector->bundle->linkage.include_folders;
    for (const char *at = strchr(file.bytes, '#'); at; at = strchr(at, '#')) {
        at += 1 + strspn(at + 1, " \t");
        if (strncmp(at, "include", strlen("include")) != 0) continue;
        at += strlen("include") + strspn(at + strlen("include"), " \t");
        if (*at != '"' && *at != '<') continue;
        const char *name = arena_string(arena, at + 1, strcspn(at + 1, "\">\n")), *slash = strrchr(file.path, '/');
        bool is_found =
            *name == '/' ||
            (*at == '"' && slash &&
             add_file(collector, arena_printf(arena, "%.*s/%s", (int)(slash - file.path), file.path, name)));
        FOR_EACH (i, folders.count)
            is_found = is_found || add_file(collector, arena_printf(arena, "%s/%s", folders.items[i], name));
    }
}

/* The length of the deepest folder that holds them all, with its slash. */
static size_t common_length(CcArguments folders, FileVector files) {
    const char *first = folders.count > 0 ? folders.items[0] : files.count > 0 ? files.items[0].path : "/";
    size_t length = (size_t)(strrchr(first, '/') - first) + 1;
    FOR_EACH (i, folders.count + files.count) {
        const char *path = i < folders.count ? folders.items[i] : files.items[i - folders.count].path;
        while (strncmp(path, first, length) != 0 || first[length - 1] != '/') length--;
    }
    return length;
}

NativeLinkage bundle_copy_externals(const Bundle *bundle, FileVector *files) {
    Arena *arena = bundle->compilation->arena;
    const NativeLinkage *linkage = &bundle->linkage;
    Collector collector = {.bundle = bundle, .arena = arena};
    CcArguments folders = {0}, sources = {0};
    FOR_EACH (i, linkage->include_folders.count) {
        const char *real = real_path(arena, linkage->include_folders.items[i], S_IFDIR);
        if (real) PUSH(arena, folders, arena_printf(arena, "%s/", real));
    }
    FOR_EACH (i, linkage->sources.count)
        if (add_file(&collector, linkage->sources.items[i]))
            PUSH(arena, sources, real_path(arena, linkage->sources.items[i], S_IFREG));
    add_included(&collector, (EmbeddedFile){"", bundle->externals->text, 0});
    FOR_EACH (i, collector.found.count) add_included(&collector, collector.found.items[i]);
    size_t common = common_length(folders, collector.found);

    NativeLinkage copied = {.definitions = linkage->definitions};
    FOR_EACH (i, folders.count)
        PUSH(arena, copied.include_folders, arena_printf(arena, "external/%s", folders.items[i] + common));
    PUSH(arena, copied.include_folders, "runtime/functions/include");
    FOR_EACH (i, sources.count)
        PUSH(arena, copied.sources, arena_printf(arena, "external/%s", sources.items[i] + common));
    FOR_EACH (i, collector.found.count) {
        EmbeddedFile file = collector.found.items[i];
        PUSH(arena, *files,
             (EmbeddedFile){arena_printf(arena, "external/%s", file.path + common), file.bytes, file.size});
    }
    if (linkage->stubs) {
        PUSH(arena, *files, text_file("undefined.c", linkage->stubs));
        PUSH(arena, copied.sources, "undefined.c");
    }
    FOR_EACH (i, linkage->libraries.count) {
        const char *word = linkage->libraries.items[i];
        int32_t count = collector.found.count;
        if (*word == '/' && sim_has_extension(word, ".a") && add_file(&collector, word) &&
            collector.found.count > count) {
            word = LAST(collector.found).path = arena_printf(arena, "external/lib%s", strrchr(word, '/'));
            PUSH(arena, *files, LAST(collector.found));
        }
        PUSH(arena, copied.libraries, word);
    }
    return copied;
}
