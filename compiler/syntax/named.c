/* The files and folders that the user names. A class in one of them always wins over a library's class of that name. */
#include "compiler/syntax/library.h"

#include <string.h>
#include <strings.h>
#include <sys/stat.h>

void library_add_translator(Library *library, const char *extension, Translator translator) {
    PUSH(library->arena, library->formats, (Format){extension, translator});
}

static Translator translator_for(const Library *library, const char *path) {
    const char *extension = strrchr(path, '.');
    FOR_EACH (i, extension ? library->formats.count : 0)
        if (strcasecmp(extension, library->formats.items[i].extension) == 0) return library->formats.items[i].translate;
    return syntax_parse_file;
}

static bool is_same_file(const char *left, const char *right) {
    struct stat one, other;
    return stat(left, &one) == 0 && stat(right, &other) == 0 && one.st_dev == other.st_dev &&
           one.st_ino == other.st_ino;
}

static bool is_package_file(const char *path) {
    return strcmp(basename(path), "package.mo") == 0;
}

static void add_top(Library *library, Store store) {
    if (!map_get(&library->top, store.name)) PUSH(library->arena, library->user_names, store.name);
    map_put(library->arena, &library->top, store.name, arena_copy(library->arena, &store, sizeof store));
}

static bool add_named(Library *library, NamedClass named) {
    const AstElement *element = named.element;
    if (is_package_file(named.path))
        library_attach_folder(library, element->as.definition, library_parent(library, named.path), ORIGIN_USER,
                              ast_name_text(library->arena, &named.within));
    if (named.within.parts.count == 0) {
        const Store *earlier = map_get(&library->top, element->name);
        if (earlier && earlier->element) {
            Diagnostic *error = report_error(library->compilation, element->span, "duplicate-class",
                                             "'%s' is defined twice", element->name);
            diagnostic_add_note(library->compilation, error, earlier->element->span, "the first definition is here");
            return false;
        }
        add_top(library, (Store){.name = element->name, .path = named.path, .is_loaded = true, .element = element});
    }
    library_note_versions(library, element->as.definition);
    PUSH(library->arena, library->named, named);
    return true;
}

static bool load_file(Library *library, const char *path) {
    FOR_EACH (i, library->named.count)
        if (is_same_file(library->named.items[i].path, path)) return true;
    const Source *source = library_read(library, path, ORIGIN_USER);
    const AstFile *file = source ? translator_for(library, path)(library->compilation, source) : NULL;
    if (!file) return false;
    bool is_sound = true;
    FOR_EACH (i, file->classes.count)
        is_sound &= add_named(library, (NamedClass){path, file->within, file->classes.items[i]});
    return is_sound;
}

/* A folder without package.mo stands for the files and packages in it. */
static bool load_plain_folder(Library *library, const char *path) {
    PackageFolder folder = {.path = path, .origin = ORIGIN_USER};
    library_list(library, &folder);
    int32_t count = 0;
    bool is_sound = true;
    FOR_EACH (i, folder.stores.count) {
        if (!library_store_exists(library, folder.stores.items[i])) continue;
        is_sound &= library_load(library, folder.stores.items[i]->path);
        count++;
    }
    if (count == 0)
        report_usage(library->compilation, (Span){0}, "unreadable-file", "the folder '%s' holds no .mo file", path);
    return is_sound && count > 0;
}

bool library_load(Library *library, const char *path) {
    const char *package_file = library_join(library, path, "package.mo");
    struct stat status;
    bool is_folder = stat(path, &status) == 0 && S_ISDIR(status.st_mode);
    bool is_sound = !is_folder                                                ? load_file(library, path)
                    : library_file_exists(library, package_file, ORIGIN_USER) ? load_file(library, package_file)
                                                                              : load_plain_folder(library, path);
    library->has_failed |= !is_sound;
    return is_sound;
}

/* Keeps a relative path relative where it can, for short messages. */
static const char *folder_above(const Library *library, const char *folder) {
    const char *parent = library_parent(library, folder), *above = library_join(library, folder, "..");
    return is_same_file(parent, above) ? parent : library_absolute(library, above);
}

/* If the file lies where its `within` says, the outermost folder is the top-level package. */
static void adopt_enclosing_folder(Library *library, const NamedClass *named) {
    int32_t depth = named->within.parts.count;
    if (depth == 0 || map_get(&library->top, named->within.parts.items[0].name)) return;
    const char *folder = library_parent(library, named->path);
    if (is_package_file(named->path)) folder = folder_above(library, folder);
    FOR_EACH (level, depth) {
        if (folder && level > 0) folder = folder_above(library, folder);
        if (!folder || !library_file_exists(library, library_join(library, folder, "package.mo"), ORIGIN_USER)) return;
    }
    add_top(library, (Store){.name = named->within.parts.items[0].name, .path = folder, .is_folder = true});
}

static void place_in(Library *library, const AstClass *package, const char *package_within, const AstElement *element) {
    FOR_EACH (i, package->elements.count) {
        if (package->elements.items[i]->kind != AST_CLASS || package->elements.items[i]->name != element->name)
            continue;
        package->elements.items[i] = element;
        return;
    }
    PackageFolder *folder = (PackageFolder *)package->folder;
    if (!folder) folder = library_attach_folder(library, package, NULL, ORIGIN_USER, package_within);
    library_list(library, folder);
    Store placed = {.name = element->name, .is_loaded = true, .element = element};
    Store *store = map_get(&folder->store_by_name, element->name);
    if (store)
        *store = placed;
    else
        library_add_store(library, folder, placed);
}

/* A file that was copied out of its package still compiles, if it needs nothing from there. */
static const AstElement *empty_package(Library *library, AstPart part) {
    AstClass *package = NEW(library->arena, AstClass);
    *package = (AstClass){.prefix.restriction = RESTRICTION_PACKAGE, .name = part.name, .span = part.span};
    return ast_class_element(library->arena, package);
}

static void place(Library *library, const NamedClass *named) {
    const AstClass *package = NULL;
    AstName walked = named->within;
    const char *package_within = "";
    FOR_EACH (i, named->within.parts.count) {
        AstPart part = named->within.parts.items[i];
        const AstElement *next = library_find(library, package, part.name);
        if (!next) {
            if (!library->has_failed)
                report_warning(
                    library->compilation, named->within.span, "missing-package",
                    "the package '%s' is neither around this file nor on the library path, so it is taken to be empty",
                    ast_name_text(library->arena, &named->within));
            next = empty_package(library, part);
            if (package)
                place_in(library, package, package_within, next);
            else
                add_top(library, (Store){.name = part.name, .is_loaded = true, .element = next});
        }
        package = next->as.definition;
        walked.parts.count = i;
        package_within = ast_name_text(library->arena, &walked);
    }
    if (package) place_in(library, package, package_within, named->element);
}

void library_place_named(Library *library) {
    int32_t first = library->placed_count, deepest = 0;
    library->placed_count = library->named.count;
    for (int32_t i = first; i < library->named.count; i++) {
        adopt_enclosing_folder(library, &library->named.items[i]);
        if (library->named.items[i].within.parts.count > deepest) deepest = library->named.items[i].within.parts.count;
    }
    /* A package is placed before its members. */
    for (int32_t depth = 1; depth <= deepest; depth++)
        for (int32_t i = first; i < library->named.count; i++)
            if (library->named.items[i].within.parts.count == depth) place(library, &library->named.items[i]);
}
