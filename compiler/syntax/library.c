/* The tree of classes as it is stored (MLS 13.4). A folder is listed, and a file parsed, when a lookup first
 * reaches it. */
#include "compiler/syntax/library.h"

#include <string.h>

Library *library_create(Compilation *compilation, const char *const *folders, int32_t folder_count) {
    Library *library = NEW(compilation->arena, Library);
    library->compilation = compilation;
    library->arena = compilation->arena;
    library_set_path(library, folders, folder_count);
    return library;
}

void library_embed(Library *library, const char *path, const char *text, size_t size) {
    PUSH(library->arena, library->embedded, (MemoryFile){path, text, size});
}

bool library_has_failed(const Library *library) {
    return library->has_failed;
}

PackageFolder *library_attach_folder(Library *library, const AstClass *package, const char *path, Origin origin,
                                     const char *within) {
    PackageFolder *folder = NEW(library->arena, PackageFolder);
    *folder = (PackageFolder){.path = path,
                              .origin = origin,
                              .package_name =
                                  arena_printf(library->arena, "%s%s%s", within, *within ? "." : "", package->name)};
    ((AstClass *)package)->folder = folder;
    return folder;
}

static void check_within(Library *library, const AstFile *file, const AstElement *element, const char *within) {
    if (strcmp(ast_name_text(library->arena, &file->within), within) == 0) return;
    report_pedantic(library->compilation, file->within.parts.count ? file->within.span : element->span, "wrong-within",
                    "because of where it is stored, this file must begin with 'within%s%s;' (MLS 13.4.3)",
                    *within ? " " : "", within);
}

static const AstElement *stored_class(Library *library, const Source *source, const AstFile *file, Name name) {
    const AstElement *found = NULL;
    FOR_EACH (i, file->classes.count) {
        const AstElement *element = file->classes.items[i];
        if (element->name == name && !found)
            found = element;
        else if (file->classes.count > 1)
            report_pedantic(library->compilation, element->span, "misplaced-class",
                            "a file in a library may define only the class that it is named after (MLS 13.4.2)");
    }
    if (!found)
        report_error(library->compilation,
                     file->classes.count ? file->classes.items[0]->span : (Span){source->base, source->base},
                     "misplaced-class", "because of its name, this file must define '%s' (MLS 13.4)", name);
    return found;
}

static const AstElement *parse_store(Library *library, const Store *store, const char *within) {
    if (store->rival) {
        report_error(library->compilation, (Span){0}, "duplicate-class", "both '%s' and '%s' define '%s' (MLS 13.4.1)",
                     store->rival, store->path, store->name);
        return NULL;
    }
    const char *path = store->is_folder ? library_join(library, store->path, "package.mo") : store->path;
    const Source *source = library_read(library, path, store->origin);
    const AstFile *file = source ? syntax_parse_file(library->compilation, source) : NULL;
    const AstElement *element = file ? stored_class(library, source, file, store->name) : NULL;
    if (!element) return NULL;
    check_within(library, file, element, within);
    if (store->is_folder) library_attach_folder(library, element->as.definition, store->path, store->origin, within);
    if (!*within) library_note_versions(library, element->as.definition);
    return element;
}

static const AstElement *load_store(Library *library, Store *store, const char *within) {
    if (!store->is_loaded && library_store_exists(library, store)) {
        store->is_loaded = true;
        store->element = parse_store(library, store, within);
        library->has_failed |= !store->element;
    }
    return store->element;
}

const AstElement *library_top(Library *library, Name name) {
    library_place_named(library);
    Store *store = map_get(&library->top, name);
    if (!store) {
        store = library_search(library, name);
        if (!store) store = arena_copy(library->arena, &(Store){.name = name, .is_loaded = true}, sizeof(Store));
        map_put(library->arena, &library->top, name, store);
    }
    return load_store(library, store, "");
}

const AstElement *library_member(Library *library, const AstClass *package, Name name) {
    PackageFolder *folder = (PackageFolder *)package->folder;
    if (!folder) return NULL;
    library_list(library, folder);
    Store *store = map_get(&folder->store_by_name, name);
    return store ? load_store(library, store, folder->package_name) : NULL;
}

static const AstElement *completed(Library *library, const AstElement *element) {
    if (syntax_complete_class(library->compilation, element->as.definition)) return element;
    library->has_failed = true;
    return NULL;
}

const AstElement *library_find(Library *library, const AstClass *package, Name name) {
    if (!package) return library_top(library, name);
    FOR_EACH (i, package->elements.count) {
        const AstElement *element = package->elements.items[i];
        if (element->kind == AST_CLASS && element->name == name) return completed(library, element);
    }
    return library_member(library, package, name);
}

static NameList read_order(Library *library, const PackageFolder *folder) {
    NameList names = {0};
    const char *path = folder && folder->path ? library_join(library, folder->path, "package.order") : NULL;
    if (!path || !library_file_exists(library, path, folder->origin)) return names;
    const Source *source = library_read(library, path, folder->origin);
    char *rest = source ? arena_string(library->arena, source->text, source->size) : NULL;
    for (const char *line; (line = strsep(&rest, " \t\r\n"));)
        if (*line) PUSH(library->arena, names, name_of(library->compilation, line));
    return names;
}

/* Those that package.order lists come first. */
static NameList in_package_order(Library *library, const AstClass *package, NameList names) {
    NameList order = read_order(library, package->folder), sorted = {0};
    Map waiting = {0};
    FOR_EACH (i, names.count) {
        map_put(library->arena, &waiting, names.items[i], names.items[i]);
        PUSH(library->arena, order, names.items[i]);
    }
    FOR_EACH (i, order.count) {
        if (!map_get(&waiting, order.items[i])) continue;
        PUSH(library->arena, sorted, order.items[i]);
        map_put(library->arena, &waiting, order.items[i], NULL);
    }
    return sorted;
}

static void add_stored_names(Library *library, const AstClass *package, NameList *names) {
    PackageFolder *folder = (PackageFolder *)package->folder;
    if (!folder) return;
    library_list(library, folder);
    FOR_EACH (i, folder->stores.count) {
        const Store *store = folder->stores.items[i];
        if (!store->version && library_store_exists(library, store)) PUSH(library->arena, *names, store->name);
    }
}

NameList library_member_names(Library *library, const AstClass *package) {
    library_place_named(library);
    if (!package) return library->user_names;
    NameList names = {0};
    add_stored_names(library, package, &names);
    return in_package_order(library, package, names);
}

AstElementList library_classes(Library *library, const AstClass *package) {
    NameList names = {0};
    Map written = {0};
    if (package) {
        FOR_EACH (i, package->elements.count) {
            const AstElement *element = package->elements.items[i];
            if (element->kind != AST_CLASS) continue;
            PUSH(library->arena, names, element->name);
            map_put(library->arena, &written, element->name, element);
        }
        add_stored_names(library, package, &names);
    }
    names = package ? in_package_order(library, package, names) : library_member_names(library, NULL);
    AstElementList classes = {0};
    FOR_EACH (i, names.count) {
        const AstElement *element = map_get(&written, names.items[i]);
        if (element)
            element = completed(library, element);
        else
            element = package ? library_member(library, package, names.items[i]) : library_top(library, names.items[i]);
        if (element) PUSH(library->arena, classes, element);
    }
    return classes;
}
