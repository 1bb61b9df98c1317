/* Building in a private folder. Only the model is compiled; the runtime comes as an archive. */
#include "compiler/build/bundle.h"
#include "runtime/io/files.h"

#include <errno.h>
#include <string.h>

typedef struct {
    const Bundle *bundle;
    Arena *arena;
    Workspace *workspace;
    bool has_failed;
} Build;

static const char *place(Build *build, const char *name, const void *bytes, size_t size) {
    const char *path = workspace_write(build->workspace, name, bytes, size);
    if (path) return path;
    if (!build->has_failed) sim_refuse_write(workspace_path(build->workspace, name));
    build->has_failed = true;
    return "";
}

static const char *place_text(Build *build, const char *name, const char *text) {
    return place(build, name, text, strlen(text));
}

static void add_all(Build *build, CcArguments *arguments, const char *prefix, CcArguments words) {
    FOR_EACH (i, words.count)
        PUSH(build->arena, *arguments, arena_printf(build->arena, "%s%s", prefix, words.items[i]));
}

static CcJob *start(Build *build, CcArguments *arguments, const char *output) {
    PUSH(build->arena, *arguments, "-o");
    PUSH(build->arena, *arguments, workspace_path(build->workspace, output));
    return build->has_failed ? NULL : cc_start(build->workspace, arguments);
}

static void finish(Build *build, CcJob *job) {
    if (!job || cc_wait(job)) return;
    const char *output = cc_output(job);
    if (!build->has_failed) sim_refuse("the C compiler failed%s%s", *output ? ":\n" : "", output);
    build->has_failed = true;
}

static CcJob *start_model(Build *build) {
    CcArguments arguments = {0};
    cc_add_words(build->arena, &arguments, "-c -w -pipe -fPIC -fno-semantic-interposition " CC_EXACT_OPTIONS);
    cc_add_words(build->arena, &arguments, cc_optimization(build->bundle->code));
    PUSH(build->arena, arguments, place_text(build, "model.c", build->bundle->code));
    return start(build, &arguments, "model.o");
}

static CcJob *start_image(Build *build) {
    CcArguments arguments = {0};
    const EmbeddedFile *data = &build->bundle->data;
    PUSH(build->arena, arguments, "-c");
    PUSH(build->arena, arguments,
         place_text(build, "image.s",
                    bundle_image_text(build->bundle, place(build, data->path, data->bytes, data->size))));
    return start(build, &arguments, "image.o");
}

static CcJob *start_externals(Build *build) {
    const Bundle *bundle = build->bundle;
    CcArguments arguments = {0};
    cc_add_words(build->arena, &arguments, "-c -w -O2 -fPIC -D_GNU_SOURCE " CC_EXACT_OPTIONS);
    add_all(build, &arguments, "", bundle->linkage.definitions);
    add_all(build, &arguments, "-I", bundle->linkage.include_folders);
    place_text(build, "ModelicaUtilities.h", embedded_find("runtime/functions/include/ModelicaUtilities.h")->bytes);
    PUSH(build->arena, arguments, arena_printf(build->arena, "-I%s", workspace_path(build->workspace, ".")));
    PUSH(build->arena, arguments, place_text(build, "externals.c", bundle->externals->text));
    return start(build, &arguments, "externals.o");
}

static CcArguments link_arguments(Build *build, const char *options, bool has_externals) {
    CcArguments arguments = {0};
    cc_add_words(build->arena, &arguments, options);
    cc_add_words(build->arena, &arguments, "-s -Wl,--gc-sections,--as-needed");
    static const char *const objects[] = {"model.o", "image.o", "externals.o"};
    FOR_EACH (i, COUNT_OF(objects) - !has_externals)
        PUSH(build->arena, arguments, workspace_path(build->workspace, objects[i]));
    add_all(build, &arguments, "", build->bundle->linkage.objects);
    add_all(build, &arguments, "", build->bundle->linkage.libraries);
    for (const EmbeddedFile *file = embedded_files; file->path; file++)
        if (bundle_needs_archive(build->bundle, file->path))
            PUSH(build->arena, arguments, place(build, strchr(file->path, '/') + 1, file->bytes, file->size));
    PUSH(build->arena, arguments, "-lm");
    return arguments;
}

EmbeddedFile bundle_read_file(const Bundle *bundle, const char *path) {
    SimPool pool = {.out_of_memory = &bundle->compilation->escape};
    EmbeddedFile file = {.path = path};
    const char *bytes = sim_file_read(&pool, path, &file.size);
    if (bytes) file.bytes = arena_copy(bundle->compilation->arena, bytes, file.size + 1);
    sim_pool_release(&pool);
    return file;
}

static EmbeddedFile build_in_workspace(Build *build, const char *options) {
    bool has_externals = native_has_externals(build->bundle->externals);
    CcJob *jobs[3] = {start_model(build)};
    jobs[1] = start_image(build);
    jobs[2] = has_externals ? start_externals(build) : NULL;
    CcArguments arguments = link_arguments(build, options, has_externals);
    FOR_EACH (i, COUNT_OF(jobs)) finish(build, jobs[i]);
    finish(build, start(build, &arguments, "model"));
    return build->has_failed ? (EmbeddedFile){0}
                             : bundle_read_file(build->bundle, workspace_path(build->workspace, "model"));
}

EmbeddedFile bundle_link(const Bundle *bundle, const char *options) {
    Build build = {.bundle = bundle, .arena = arena_scratch(bundle->compilation->arena)};
    EmbeddedFile product = {0};
    if (!cc_exists(build.arena))
        sim_refuse("building needs a C compiler, but there is none: install gcc or clang as cc, or set CC; simcc run "
                   "needs none");
    else if ((build.workspace = workspace_open(build.arena)) != NULL)
        product = build_in_workspace(&build, options);
    else
        sim_refuse("cannot make a temporary folder: %s", strerror(errno));
    arena_release(build.arena);
    return product;
}
