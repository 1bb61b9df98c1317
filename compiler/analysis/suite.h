/* The `test` analysis: every experiment of a package, each in a process of its own. */
#ifndef SIMCC_ANALYSIS_SUITE_H
#define SIMCC_ANALYSIS_SUITE_H

#include "compiler/analysis/subject.h"
#include "compiler/syntax/syntax.h"

/* What became of a case. Its process writes this into memory that it shares with the suite's. */
typedef struct {
    bool is_finished, is_compared;
    SimStatus status;
    char stage[24], cause[96], message[400];
} Verdict;

typedef struct {
    const char *name;
    bool should_pass;
    /* After the run. */
    bool has_ended, has_passed;
    Verdict verdict;
    double seconds;
} SuiteCase;

typedef VECTOR(SuiteCase) SuiteCases;

/* The classes in or below `packages` that have an experiment annotation, and those whose file has syntax errors. */
SuiteCases suite_find_cases(Compilation *compilation, Library *library, ClassNames packages);

/* Runs in the case's process, whose standard streams are closed off. */
typedef void CaseWork(void *context, const char *name, Verdict *verdict);

/* False after printing why the suite cannot go on. After an interruption, only the finished cases are left. */
bool suite_run(Arena *arena, SuiteCases *cases, int32_t jobs, double timeout, CaseWork *work, void *context);

/* For a CaseWork. */
void verdict_enter(Verdict *verdict, const char *stage);
void verdict_fail(Verdict *verdict, SimStatus status, const char *cause, const char *message);
void verdict_from_diagnostics(Verdict *verdict, Compilation *compilation);
/* Simulates, and compares with the file `reference` unless that is NULL. */
void verdict_from_run(Verdict *verdict, const Subject *subject, const char *reference);

int32_t suite_failed_count(SuiteCases cases);
/* The failures by stage and cause, largest group first, and the score by package. */
void suite_print(Arena *arena, SuiteCases cases, bool lists_all);
void suite_write_json(Arena *arena, SuiteCases cases, FILE *stream);
void suite_write_junit(Arena *arena, SuiteCases cases, FILE *stream);

#endif
