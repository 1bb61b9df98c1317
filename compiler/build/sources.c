/* The folder that `simcc emit` writes. */
#include "compiler/build/bundle.h"
#include "runtime/io/files.h"

#include <string.h>

#define SHELL_SAFE "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=./,:"

static bool starts_with(const char *text, const char *prefix) {
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

bool bundle_uses_large_solvers(const EmbeddedFile *file) {
    static const char *const includes[] = {"#include <cvode/",
                                           "#include <sundials/",
                                           "#include <klu.h>",
                                           "#include <cs.h>",
                                           "#include \"runtime/integrators/vector.h\"",
                                           "#include <nvector/"};
    FOR_EACH (i, COUNT_OF(includes))
        if (strstr(file->bytes, includes[i])) return true;
    return false;
}

static bool is_needed(const Bundle *bundle, const EmbeddedFile *file) {
    if (starts_with(file->path, "runtime/fmi/fmi") || strcmp(file->path, "runtime/fmi/host.c") == 0) return false;
    if (starts_with(file->path, "runtime/")) return bundle->needs_large_solvers || !bundle_uses_large_solvers(file);
    if (starts_with(file->path, "include/"))
        return bundle->needs_large_solvers || strcmp(file->path, "include/csv.h") == 0;
    return bundle_needs_archive(bundle, file->path) && strcmp(file->path, "lib/libsimrt.a") != 0;
}

/* One word for the shell, in a recipe or in a variable, where a # would begin a comment. */
static void write_word(Text *text, const char *prefix, const char *word) {
    const char *quote = word[strspn(word, SHELL_SAFE)] ? "'" : "";
    text_printf(text, " %s%s", prefix, quote);
    for (; *word; word++) {
        const char *escape = *word == '\''   ? "'\\''"
                             : *word == '$'  ? "$$"
                             : *word == '#'  ? "$(HASH)"
                             : *word == '\n' ? "$(error a path has a line break)"
                                             : NULL;
        text_append_bytes(text, escape ? escape : word, escape ? strlen(escape) : 1);
    }
    text_append(text, quote);
}

static void write_words(Text *text, const char *prefix, CcArguments words) {
    FOR_EACH (i, words.count) write_word(text, prefix, words.items[i]);
}

static void write_external_rules(Text *text, const NativeLinkage *linkage) {
    text_append(text, "\n# External C code.\nHASH := \\#\nEXTERNAL_FLAGS := -w $(EXACT)");
    write_words(text, "", linkage->definitions);
    write_words(text, "-I", linkage->include_folders);
    text_append(text, "\nEXTERNAL_LIBRARIES :=");
    write_words(text, "", linkage->libraries);
    text_append(text, "\nEXTERNAL_OBJECTS := externals.o");
    FOR_EACH (i, linkage->sources.count) text_printf(text, " external%d.o", i + 1);
    text_append(text, "\n\n$(EXTERNAL_OBJECTS): Makefile external.stamp\n\nexternals.o: externals.c\n\t$(COMPILE) "
                      "$(EXTERNAL_FLAGS) -c $< -o $@\n");
    FOR_EACH (i, linkage->sources.count) {
        text_printf(text, "\nexternal%d.o:\n\t$(COMPILE) $(EXTERNAL_FLAGS) -c", i + 1);
        write_word(text, "", linkage->sources.items[i]);
        text_append(text, " -o $@\n");
    }
}

static const char *makefile_text(const Bundle *bundle, FileVector files, const NativeLinkage *linkage) {
    Text text = {.arena = bundle->compilation->arena};
    text_append(&text, BUNDLE_MAKEFILE_MARK
                " `make` builds the program `model`.\n# `make libmodel.a` and `make libmodel.so` build the library "
                "that simcc_model.h describes.\n\n.DEFAULT_GOAL := model\n"
                "# With these, every compiler gives the same numbers.\nEXACT := " CC_EXACT_OPTIONS "\n\nRUNTIME :=");
    FOR_EACH (i, files.count) {
        const char *path = files.items[i].path;
        if (starts_with(path, "runtime/") && sim_has_extension(path, ".c") &&
            strcmp(path, "runtime/program/main.c") != 0)
            text_printf(&text, " \\\n    %s", path);
    }
    text_append(&text, "\nARCHIVES :=");
    FOR_EACH (i, files.count)
        if (starts_with(files.items[i].path, "lib/")) text_printf(&text, " %s", files.items[i].path);
    text_append(&text, "\n");
    if (native_has_externals(bundle->externals)) write_external_rules(&text, linkage);
    text_append(&text, embedded_find("compiler/build/assets/rules.mk")->bytes);
    return text_string(&text);
}

EmbeddedFile text_file(const char *path, const char *text) {
    return (EmbeddedFile){path, text, strlen(text)};
}

FileVector bundle_sources(const Bundle *bundle) {
    Arena *arena = bundle->compilation->arena;
    FileVector files = {0};
    PUSH(arena, files, text_file("Makefile", "")); /* first, since it marks even a half-written folder as ours */
    PUSH(arena, files, text_file("model.c", bundle->code));
    PUSH(arena, files, bundle->data);
    PUSH(arena, files, text_file("image.s", bundle_image_text(bundle, bundle->data.path)));
    PUSH(arena, files, text_file("defaults.c", bundle_defaults_text(bundle, "")));
    PUSH(arena, files, text_file("simcc_model.h", embedded_find("runtime/fmi/simcc_model.h")->bytes));
    NativeLinkage linkage = {0};
    if (native_has_externals(bundle->externals)) {
        PUSH(arena, files, text_file("externals.c", bundle->externals->text));
        linkage = bundle_copy_externals(bundle, &files);
    }
    for (const EmbeddedFile *file = embedded_files; file->path; file++)
        if (is_needed(bundle, file)) PUSH(arena, files, *file);
    files.items[0] = text_file("Makefile", makefile_text(bundle, files, &linkage));
    return files;
}
