/* A compiled model as files, to be built into a program or a library. */
#ifndef SIMCC_BUILD_BUNDLE_H
#define SIMCC_BUILD_BUNDLE_H

#include "compiler/base/embedded.h"
#include "compiler/native/native.h"
#include "runtime/program/setup.h"

/* How an emitted Makefile begins. */
#define BUNDLE_MAKEFILE_MARK "# Written by simcc emit."

typedef VECTOR(EmbeddedFile) FileVector;

/* The caller fills the first part, and `bundle_complete` the rest. */
typedef struct {
    Compilation *compilation;
    const FlatModel *flat;
    const SimModel *model;
    const char *code; /* the whole C text */
    const Externals *externals;
    SimOptions defaults;   /* -p and the run settings */
    const SimSetup *setup; /* the same, read against the model */

    bool needs_large_solvers; /* and with them SUNDIALS and SuiteSparse */
    NativeLinkage linkage;
    EmbeddedFile data; /* model.dat: see runtime/program/image.h */
} Bundle;

/* False after reporting why not. */
bool bundle_complete(Bundle *bundle);
/* The assembly text that defines `sim_image`, with the data from the file at this path. */
const char *bundle_image_text(const Bundle *bundle, const char *data_path);
/* What builds with make alone: the Makefile, the model's files, the runtime's sources, and third-party code. */
FileVector bundle_sources(const Bundle *bundle);
/* Compiles the model and links it with the prebuilt runtime, whose main is taken unless `options` (words for the
 * linker, such as -shared) say otherwise. Returns the linked file's bytes, which are NULL after reporting why not. */
EmbeddedFile bundle_link(const Bundle *bundle, const char *options);

/* The C that defines `sim_defaults` for a library or an FMU. */
const char *bundle_defaults_text(const Bundle *bundle, const char *token);
/* Appends the files of the model's external code, and returns the linkage in terms of those copies. */
NativeLinkage bundle_copy_externals(const Bundle *bundle, FileVector *files);

/* In quotes, for C or the assembler. */
void bundle_write_string(Text *text, const char *string);
EmbeddedFile text_file(const char *path, const char *text);
/* The bytes are NULL after reporting why not. */
EmbeddedFile bundle_read_file(const Bundle *bundle, const char *path);
/* Whether a source file of the runtime needs SUNDIALS or SuiteSparse. */
bool bundle_uses_large_solvers(const EmbeddedFile *file);
/* Whether the model needs this one of the embedded archives. */
bool bundle_needs_archive(const Bundle *bundle, const char *path);

#endif
