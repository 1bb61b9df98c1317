/* A model's external code: finding, compiling, caching and loading it. Private to this folder. */
#ifndef SIMCC_NATIVE_FOREIGN_H
#define SIMCC_NATIVE_FOREIGN_H

#include "compiler/base/hash.h"
#include "compiler/native/native.h"

#include <libtcc.h>

/* The folders of this platform: in a package, MLS 12.9.4, and on the system. */
#ifdef __aarch64__
#define PLATFORM "aarch64-linux"
#define MULTIARCH "aarch64-linux-gnu"
#else
#define PLATFORM "linux64"
#define MULTIARCH "x86_64-linux-gnu"
#endif

/* The contents of a file, followed by a zero byte. `bytes` is NULL if there is none. */
typedef struct {
    const char *path, *bytes;
    size_t size;
} Blob;

/* One attempt to load or link external code. All but the loaded code ends with `arena`. */
typedef struct {
    Compilation *compilation;
    Arena *arena, *lasting;
    const Externals *externals;
    Workspace *workspace; /* opened on first use */
    const char *headers;  /* the folder of ModelicaUtilities.h; that of libtcc's headers is `freestanding` in it */
    CcArguments include_folders, definitions;
    CcArguments shared, archives; /* the libraries that were found */
    CcArguments unfound;          /* the names of the others */
    VECTOR(void *) handles;       /* of `shared` */
    CcArguments source_files;
    uint64_t fingerprint; /* of all those files and options */
    bool uses_cc;
    const char *cc_messages;
} Foreign;

/* ---- cache.c: files under XDG_CACHE_HOME, or in the workspace where that cannot be written. ---- */

Blob read_blob(Arena *arena, const char *path);
/* NULL after reporting why not. */
Workspace *foreign_workspace(Foreign *foreign);
/* An object or a library, if it is there and undamaged. */
Blob cache_find(Foreign *foreign, uint64_t key, const char *suffix);
Blob cache_store(Foreign *foreign, uint64_t key, const char *suffix, Blob contents);
/* Makes sure that a text file has these contents. Returns its path, or NULL after reporting why not. */
const char *cache_provide(Foreign *foreign, const char *name, const char *text);

/* ---- tcc.c ---- */

/* What libtcc's messages then say. */
#define TCC_OUT_OF_MEMORY "memory full (malloc)"

typedef struct {
    TCCState *state;
    Text messages;
    jmp_buf *way_out; /* while it relocates */
} Tcc;

/* It knows no file of TinyCC's, and no library. Deleted with `arena`. */
Tcc *open_tcc(Arena *arena, int output_type);
/* Makes the code runnable. If not, `messages` says why. */
bool relocate_with_tcc(Tcc *tcc);
/* With no bytes, `*messages` says why. The source is `text`, or if that is NULL the file at `path`. */
Blob compile_with_tcc(Foreign *foreign, const char *path, const char *text, const char **messages);

/* ---- symbols.c ---- */

typedef struct {
    CcArguments defined, undefined;
    bool needs_low_addresses; /* it was compiled without -fPIC or -fPIE */
} Symbols;
typedef VECTOR(Symbols) SymbolsVector;

/* Appends the global symbols of an ELF object, or of each object in an archive. */
void read_symbols(Arena *arena, Blob file, SymbolsVector *objects);

/* ---- libraries.c ---- */

/* Fills in folders, libraries and source files. False after reporting an error. */
bool find_libraries(Foreign *foreign);
/* From the shared libraries, or from this process. */
void *find_loaded_symbol(const Foreign *foreign, const char *name);

/* ---- resolve.c ---- */

typedef struct {
    CcArguments sources;
    VECTOR(Blob) objects;
    CcArguments imported;  /* the symbols that come from shared libraries */
    const char *absent;    /* one that the model's own external code needs and nothing defines */
    const char *stubs;     /* as in NativeLinkage */
    const char *trouble;   /* the messages about a source file that did not compile */
    const char *immovable; /* an archive whose code needs low addresses */
} Resolution;

/* The options with which `cc` compiles external code. */
CcArguments foreign_cc_options(const Foreign *foreign);
/* Finds what defines each symbol that `object` needs, compiling source files as required. */
Resolution resolve_symbols(Foreign *foreign, Blob object);

/* ---- foreign.c ---- */

/* The table `sim_externals`, loaded for as long as `lasting`. NULL after reporting why not. */
void *const *foreign_load(Compilation *compilation, Arena *lasting, const Externals *externals, bool prefers_cc);
/* Closed with `arena`. NULL if it cannot be loaded. */
void *open_library(Arena *arena, const char *path, int flags);

#endif
