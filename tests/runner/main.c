/* Runs the cases in the files and folders that the arguments name. */
#include "tests/runner/case.h"
#include "tests/support/parallel.h"

#include <err.h>
#include <fnmatch.h>
#include <fts.h>
#include <string.h>
#include <unistd.h>

typedef VECTOR(Job) Jobs;

static int by_name(const FTSENT **left, const FTSENT **right) {
    return strcmp((*left)->fts_name, (*right)->fts_name);
}

/* Folders of data and Modelica packages serve the cases, and hold none. */
static bool holds_cases(Arena *arena, const FTSENT *folder) {
    return strcmp(folder->fts_name, "data") != 0 &&
           access(arena_printf(arena, "%s/package.mo", folder->fts_path), F_OK) != 0;
}

static Jobs find_cases(Arena *arena, char **paths) {
    FTS *walk = fts_open(paths, FTS_PHYSICAL | FTS_NOCHDIR, by_name);
    if (!walk) err(EXIT_FAILURE, "fts_open");
    Jobs jobs = {0};
    for (FTSENT *entry; (entry = fts_read(walk));) {
        if (entry->fts_info == FTS_NS) errx(EXIT_FAILURE, "%s: %s", entry->fts_path, strerror(entry->fts_errno));
        if (entry->fts_info == FTS_D && !holds_cases(arena, entry)) fts_set(walk, entry, FTS_SKIP);
        if (entry->fts_info != FTS_F || fnmatch("*.@(mo|xmile|stmx)", entry->fts_name, FNM_EXTMATCH) != 0) continue;
        char *path = realpath(entry->fts_path, NULL);
        if (!path) err(EXIT_FAILURE, "%s", entry->fts_path);
        arena_defer(arena, free, path);
        PUSH(arena, jobs, (Job){arena_printf(arena, "%s", entry->fts_path), path});
    }
    fts_close(walk);
    return jobs;
}

int main(int argc, char **argv) {
    if (argc < 2) errx(EXIT_FAILURE, "name the files or folders of the cases to run");
    jmp_buf out_of_memory;
    Arena *arena = arena_create(&out_of_memory);
    if (!arena) errx(EXIT_FAILURE, "out of memory");
    if (setjmp(out_of_memory)) errx(EXIT_FAILURE, "out of memory");
    Jobs jobs = find_cases(arena, argv + 1);
    int status = run_jobs(jobs.items, jobs.count, case_run);
    arena_release(arena);
    return status;
}
