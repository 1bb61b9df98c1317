/* External resources, MLS 13.5. */
#include "compiler/syntax/library.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

static char *percent_decoded(Arena *arena, const char *text, size_t size) {
    char *decoded = arena_allocate(arena, size + 1), *next = decoded;
    for (size_t i = 0; i < size; i++) {
        bool is_escape = text[i] == '%' && i + 2 < size && isxdigit((unsigned char)text[i + 1]) &&
                         isxdigit((unsigned char)text[i + 2]);
        *next++ = is_escape ? (char)strtol((char[]){text[i + 1], text[i + 2], '\0'}, NULL, 16) : text[i];
        i += is_escape ? 2 : 0;
    }
    return decoded;
}

/* Below the top level, a package's resources lie in the folder of its name however the package is stored. */
static const char *resolve_in_package(Library *library, const char *uri, const char *authority, Span span) {
    size_t size = strcspn(authority, "/");
    char *packages = percent_decoded(library->arena, authority, size);
    Name name = name_of(library->compilation, strsep(&packages, "."));
    const AstElement *top = library_top(library, name);
    if (!top) {
        if (!library_explain_missing(library, name, span))
            report_error(library->compilation, span, "unknown-name", "'%s' names the unknown package '%s'", uri, name);
        return NULL;
    }
    const char *folder = library_parent(library, source_of(library->compilation, top->span)->path);
    const char *absolute = library_absolute(library, folder);
    if (absolute) folder = absolute;
    for (const char *package; (package = strsep(&packages, "."));) folder = library_join(library, folder, package);
    const char *path = authority + size;
    return *path ? library_join(library, folder, percent_decoded(library->arena, path + 1, strlen(path + 1))) : folder;
}

const char *library_resolve_uri(Library *library, const char *uri, Span span) {
    static const char modelica_scheme[] = "modelica://", file_scheme[] = "file://";
    if (strncasecmp(uri, modelica_scheme, strlen(modelica_scheme)) == 0)
        return resolve_in_package(library, uri, uri + strlen(modelica_scheme), span);
    if (strncasecmp(uri, file_scheme, strlen(file_scheme)) != 0) return uri;
    const char *path = uri + strlen(file_scheme);
    return percent_decoded(library->arena, path, strlen(path));
}
