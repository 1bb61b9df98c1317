/* The inside of a Library. Private to compiler/syntax. */
#ifndef SIMCC_SYNTAX_LIBRARY_H
#define SIMCC_SYNTAX_LIBRARY_H

#include "compiler/syntax/syntax.h"

typedef enum { ORIGIN_USER, ORIGIN_LIBRARY_PATH, ORIGIN_EMBEDDED } Origin;

/* A file or folder that may hold a class. */
typedef struct {
    Name name;
    const char *version; /* from a name such as "Modelica 4.1.0"; else NULL */
    const char *path;
    Origin origin;
    bool is_folder, is_loaded;
    const char *rival; /* the path of a second store of the same name */
    const AstElement *element;
} Store;

typedef VECTOR(Store *) StoreList;

typedef struct PackageFolder {
    const char *path; /* NULL for a package that only holds classes placed there by `within` */
    Origin origin;
    const char *package_name; /* qualified */
    bool is_listed;
    StoreList stores; /* by name */
    Map store_by_name;
} PackageFolder;

/* A class that a file named by the user defines. */
typedef struct {
    const char *path;
    AstName within;
    const AstElement *element;
} NamedClass;

/* An entry of a `uses` annotation. */
typedef struct {
    const char *version; /* NULL if not given */
    Span span;
} Requirement;

typedef struct {
    const char *path, *text;
    size_t size;
} MemoryFile;

typedef struct {
    const char *extension;
    Translator translate;
} Format;

struct Library {
    Compilation *compilation;
    Arena *arena;
    VECTOR(PackageFolder) roots; /* the library path, in order */
    VECTOR(MemoryFile) embedded;
    VECTOR(Format) formats;
    VECTOR(NamedClass) named;
    int32_t placed_count; /* how many of `named` have been put in their packages */
    Map top;              /* Name to Store */
    NameList user_names;  /* the top-level names that the user's files gave */
    Map requirements;     /* Name to Requirement */
    Map explained;        /* names of libraries reported missing */
    bool has_failed;
};

/* files.c */
/* NULL after reporting why. */
const Source *library_read(Library *library, const char *path, Origin origin);
bool library_file_exists(const Library *library, const char *path, Origin origin);
/* Fills `stores` on first use. */
void library_list(Library *library, PackageFolder *folder);
Store *library_add_store(Library *library, PackageFolder *folder, Store store);
/* For a file or folder called `file_name`; the result has no name if that cannot hold a class. */
Store library_store_for(Library *library, const char *file_name, bool is_folder);
bool library_store_exists(const Library *library, const Store *store);
const char *library_join(const Library *library, const char *folder, const char *name);
const char *library_parent(const Library *library, const char *path);
/* NULL if the path leads nowhere. */
const char *library_absolute(const Library *library, const char *path);

/* search.c */
void library_set_path(Library *library, const char *const *folders, int32_t folder_count);
/* The best version on the library path, or NULL. */
Store *library_search(Library *library, Name name);
/* Notes the `uses` of a top-level class, and checks its own version against those noted. */
void library_note_versions(Library *library, const AstClass *definition);
Diagnostic *library_report_missing(Library *library, Name name, Span span);

/* named.c */
/* Puts the classes of files with `within` into their packages. */
void library_place_named(Library *library);

/* library.c */
PackageFolder *library_attach_folder(Library *library, const AstClass *package, const char *path, Origin origin,
                                     const char *within);

#endif
