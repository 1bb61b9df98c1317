/* From text to syntax trees, and the library that finds and parses files when a lookup first reaches them. */
#ifndef SIMCC_SYNTAX_SYNTAX_H
#define SIMCC_SYNTAX_SYNTAX_H

#include "compiler/syntax/ast.h"

/* Each returns NULL after reporting the syntax errors. */
const AstFile *syntax_parse_file(Compilation *compilation, const Source *source);
/* The whole source as a dotted name, such as a class name on the command line. */
const AstName *syntax_parse_name(Compilation *compilation, const Source *source);
/* Parses the inside of the class if that was put off, leaving it empty after errors. The classes that the Library gives
 * are complete; those among their elements may not be. */
bool syntax_complete_class(Compilation *compilation, const AstClass *definition);
/* An annotation again, with the entries that were skipped: graphics, documentation and dialogs. */
const AstModification *syntax_parse_annotation(Compilation *compilation, const AstModification *annotation);

typedef struct Library Library;

/* Searches `folders` (from -L), MODELICAPATH, ~/.openmodelica/libraries, then the embedded files. */
Library *library_create(Compilation *compilation, const char *const *folders, int32_t folder_count);
/* A file of simcc's own library, by a relative path such as "Simcc/package.mo". Nothing is copied. */
void library_embed(Library *library, const char *path, const char *text, size_t size);

/* Reads a file of another format. Returns NULL after reporting why. */
typedef const AstFile *(*Translator)(Compilation *compilation, const Source *source);
/* For files named by the user whose name ends in `extension`, such as ".xmile". */
void library_add_translator(Library *library, const char *extension, Translator translator);

/* Loads a file or a package folder that the user named. Returns false after reporting why. */
bool library_load(Library *library, const char *path);

/* A top-level class, loaded on first use. NULL if there is none, which is not reported, or if its file has errors. */
const AstElement *library_top(Library *library, Name name);
/* A class that `package` keeps in a file or folder of its own; those in `package->elements` are not searched.
 * NULL as for library_top, and at once if the package is not a folder. */
const AstElement *library_member(Library *library, const AstClass *package, Name name);
/* Whether a file had errors. A name that is not found may then be in that file, and needs no second message. */
bool library_has_failed(const Library *library);

typedef VECTOR(Name) NameList;

/* The names that library_member knows for `package`, in the order of package.order, then of the alphabet.
 * For NULL, the top-level classes that the user's files define. Parses nothing. */
NameList library_member_names(Library *library, const AstClass *package);
/* The class `name` that is written in `package` or stored in its folder; inherited ones are not seen.
 * `package` is NULL for the top level. */
const AstElement *library_find(Library *library, const AstClass *package, Name name);
/* All such classes of a package, in the order of package.order. */
AstElementList library_classes(Library *library, const AstClass *package);

/* To be called when the first part of a dotted name, an import or an extends clause is found nowhere. If `name` is
 * known to be a library (Modelica, or one in a `uses` annotation), reports once how to supply it and returns true. */
bool library_explain_missing(Library *library, Name name, Span span);

/* The absolute path for a modelica:// or file:// URI; any other text is returned as it is. The file need not exist.
 * NULL after reporting an unknown package. */
const char *library_resolve_uri(Library *library, const char *uri, Span span);

/* The full name of the class to compile. `class_name` is from the command line, or NULL for the default among the
 * loaded files. A name that a loaded file defines need not be qualified. NULL after reporting the choices. */
const AstName *library_choose_model(Library *library, const char *class_name);

typedef VECTOR(const AstName *) ClassNames;

/* The same for a command that takes whole packages: the default is every class that the user named. */
ClassNames library_choose_packages(Library *library, const char *class_name);

#endif
