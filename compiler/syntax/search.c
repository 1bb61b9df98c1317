/* The library path, and the choice among the versions of a library (MLS 13.3 and 18.8). */
#include "compiler/syntax/library.h"

#include <string.h>
#include <unistd.h>

/* How well a stored library suits a `uses` annotation, from worst to best. */
typedef enum { FIT_OTHER_VERSION, FIT_LATER_VERSION, FIT_UNVERSIONED, FIT_EXACT } Fit;

static void add_root(Library *library, const char *path, Origin origin) {
    PUSH(library->arena, library->roots, (PackageFolder){.path = path, .origin = origin});
}

void library_set_path(Library *library, const char *const *folders, int32_t folder_count) {
    FOR_EACH (i, folder_count) {
        if (access(library_join(library, folders[i], "."), R_OK) != 0)
            report_usage(library->compilation, (Span){0}, "unreadable-file", "-L: '%s' is not a readable folder",
                         folders[i]);
        add_root(library, folders[i], ORIGIN_LIBRARY_PATH);
    }
    const char *variable = getenv("MODELICAPATH"), *home = getenv("HOME");
    char *rest = variable ? arena_string(library->arena, variable, strlen(variable)) : NULL;
    for (const char *folder; (folder = strsep(&rest, ":"));)
        if (*folder) add_root(library, folder, ORIGIN_LIBRARY_PATH);
    if (home && *home) add_root(library, library_join(library, home, ".openmodelica/libraries"), ORIGIN_LIBRARY_PATH);
    add_root(library, "", ORIGIN_EMBEDDED);
}

/* Compares the numbers only: "4.0" equals "4.0.0+maint". */
static int compare_versions(const char *left, const char *right) {
    while (*left || *right) {
        char *left_end, *right_end;
        long one = strtol(left, &left_end, 10), other = strtol(right, &right_end, 10);
        if (one != other) return one < other ? -1 : 1;
        left = *left_end == '.' ? left_end + 1 : "";
        right = *right_end == '.' ? right_end + 1 : "";
    }
    return 0;
}

/* A later release with the same first number is taken to be compatible. */
static Fit fit_of(const char *version, const Requirement *requirement) {
    if (!version) return FIT_UNVERSIONED;
    if (!requirement || !requirement->version) return FIT_LATER_VERSION;
    int order = compare_versions(version, requirement->version);
    if (order == 0) return FIT_EXACT;
    bool is_compatible = order > 0 && strtol(version, NULL, 10) == strtol(requirement->version, NULL, 10);
    return is_compatible ? FIT_LATER_VERSION : FIT_OTHER_VERSION;
}

static bool is_better(const Store *store, const Store *best, const Requirement *requirement) {
    Fit fit = fit_of(store->version, requirement), best_fit = fit_of(best->version, requirement);
    if (fit != best_fit || fit == FIT_UNVERSIONED) return fit > best_fit;
    return compare_versions(store->version, best->version) > 0;
}

/* People often give the library's own folder where its parent is meant. */
static void list_root(Library *library, PackageFolder *root) {
    if (root->is_listed) return;
    library_list(library, root);
    if (root->origin == ORIGIN_EMBEDDED || access(library_join(library, root->path, "package.mo"), F_OK) != 0) return;
    const char *absolute = library_absolute(library, root->path);
    Store store = library_store_for(library, absolute ? basename(absolute) : ".", true);
    store.path = root->path;
    store.origin = root->origin;
    root->stores.count = 0;
    if (store.name) library_add_store(library, root, store);
}

Store *library_search(Library *library, Name name) {
    const Requirement *requirement = map_get(&library->requirements, name);
    Store *best = NULL;
    FOR_EACH (i, library->roots.count) {
        PackageFolder *root = &library->roots.items[i];
        list_root(library, root);
        FOR_EACH (j, root->stores.count) {
            Store *store = root->stores.items[j];
            if (store->name == name && library_store_exists(library, store) &&
                (!best || is_better(store, best, requirement)))
                best = store;
        }
        if (best && fit_of(best->version, requirement) != FIT_OTHER_VERSION) break;
    }
    return best;
}

static const char *version_in(const AstModification *modification) {
    const AstExpr *version = ast_find_value(modification, "version");
    return version && version->kind == AST_STRING ? version->as.string : NULL;
}

void library_note_versions(Library *library, const AstClass *definition) {
    const AstModification *annotation = definition->description.annotation;
    const Requirement *required = map_get(&library->requirements, definition->name);
    const char *version = version_in(annotation);
    if (fit_of(version, required) == FIT_OTHER_VERSION)
        report_warning(library->compilation, required->span, "library-version",
                       "this asks for %s %s, but %s is used; classes may have been renamed or changed between them",
                       definition->name, required->version, version);
    const AstModification *uses = ast_find_argument(annotation, "uses");
    FOR_EACH (i, uses ? uses->arguments.count : 0) {
        const AstArgument *entry = &uses->arguments.items[i];
        Name name = entry->name.parts.items[0].name;
        Requirement requirement = {version_in(entry->modification), entry->span};
        if (!map_get(&library->requirements, name))
            map_put(library->arena, &library->requirements, name,
                    arena_copy(library->arena, &requirement, sizeof requirement));
    }
}

/* A file or folder of that name beside one that the user named; else NULL. */
static const char *find_nearby(const Library *library, Name name) {
    FOR_EACH (i, library->named.count + 1) {
        const char *folder = i < library->named.count ? library_parent(library, library->named.items[i].path) : ".";
        const char *path = library_join(library, strcmp(folder, ".") == 0 ? "" : folder, name);
        if (access(library_join(library, path, "package.mo"), F_OK) == 0) return path;
        path = arena_printf(library->arena, "%s.mo", path);
        if (access(path, F_OK) == 0) return path;
    }
    return NULL;
}

static bool is_in_standard_library(Name name) {
    return strcmp(name, "Modelica") == 0 || strcmp(name, "ModelicaServices") == 0 || strcmp(name, "Complex") == 0;
}

Diagnostic *library_report_missing(Library *library, Name name, Span span) {
    Compilation *compilation = library->compilation;
    map_put(library->arena, &library->explained, name, name);
    library->has_failed = true;
    Diagnostic *error = report_error(compilation, span, "missing-library", "cannot find the library '%s'", name);
    const char *nearby = find_nearby(library, name);
    if (nearby) {
        diagnostic_add_detail(compilation, error, "to use '%s', name it on the command line too", nearby);
        return error;
    }
    if (is_in_standard_library(name))
        diagnostic_add_detail(
            compilation, error,
            "it is part of the Modelica Standard Library, which you can get with: "
            "git clone --depth 1 --branch v4.1.0 https://github.com/modelica/ModelicaStandardLibrary");
    diagnostic_add_detail(compilation, error,
                          "give the folder that holds %s/ or %s.mo with -L DIR, or list it in MODELICAPATH", name,
                          name);
    Text searched = {.arena = library->arena};
    FOR_EACH (i, library->roots.count - 1) text_printf(&searched, "%s%s", i ? ", " : "", library->roots.items[i].path);
    if (searched.bytes.count) diagnostic_add_detail(compilation, error, "searched: %s", text_string(&searched));
    return error;
}

bool library_explain_missing(Library *library, Name name, Span span) {
    if (map_get(&library->explained, name)) return true;
    const Store *store = map_get(&library->top, name);
    if (store && store->path) return !store->element;
    if (!is_in_standard_library(name) && !map_get(&library->requirements, name) && !find_nearby(library, name))
        return false;
    library_report_missing(library, name, span);
    return true;
}
