/* Running the system's C compiler, without a shell, in a private temporary folder.
 * However simcc ends, even by SIGKILL, the folder is removed and the compilers are stopped. */
#ifndef SIMCC_NATIVE_CC_H
#define SIMCC_NATIVE_CC_H

#include "compiler/base/compilation.h"

typedef VECTOR(const char *) CcArguments;

/* Options under which every compiler gives the same numbers as libtcc, as words for `cc_add_words` or a Makefile. */
#define CC_EXACT_OPTIONS "-ffp-contract=off -fno-builtin -fno-math-errno"

/* How far to optimize this generated C, as such words. */
const char *cc_optimization(const char *code);
/* Appends the words of `words`, which are separated by spaces. */
void cc_add_words(Arena *arena, CcArguments *arguments, const char *words);
/* Whether the compiler is there: the first word of $CC, else `cc`. */
bool cc_exists(Arena *arena);

typedef struct Workspace Workspace;

/* Lasts until `arena` is released. NULL, with errno set, if it cannot be made. */
Workspace *workspace_open(Arena *arena);
const char *workspace_path(Workspace *workspace, const char *name);
/* Returns the file's path, or NULL with errno set. */
const char *workspace_write(Workspace *workspace, const char *name, const void *bytes, size_t size);

typedef struct CcJob CcJob;
typedef enum { CC_RUNNING, CC_SUCCEEDED, CC_FAILED } CcState;

/* Starts the compiler in simcc's own current folder. Several may run at once. One that cannot start has failed. */
CcJob *cc_start(Workspace *workspace, const CcArguments *arguments);
CcState cc_poll(CcJob *job);
/* Whether it succeeded. */
bool cc_wait(CcJob *job);
/* What the compiler has printed. */
const char *cc_output(CcJob *job);

#endif
