/* What every pass shares: memory, interned names, source files and diagnostics. */
#ifndef SIMCC_BASE_COMPILATION_H
#define SIMCC_BASE_COMPILATION_H

#include "compiler/base/arena.h"
#include "compiler/base/map.h"
#include "compiler/base/text.h"
#include "runtime/status.h"

#include <stdio.h>

/* Interned text: equal names are equal pointers. A quoted identifier keeps its quotes. */
typedef const char *Name;

/* Bytes [begin, end) in a space where every source file has its own range. All zeros is nowhere. */
typedef struct {
    uint32_t begin, end;
} Span;

typedef struct {
    const char *path;
    const char *text;
    uint32_t size;
    uint32_t base;   /* the span position of text[0] */
    bool is_library; /* found through the library path, not named by the user */
    /* These are filled on first use. */
    IntVector line_starts;
    IntVector continuations; /* the positions of the bytes that do not begin a character */
} Source;

typedef struct {
    const Source *source; /* NULL for nowhere */
    int32_t line, column; /* from 1; the column counts characters */
    const char *line_text;
    int32_t line_size, offset; /* bytes of the line without its ending, and bytes before the span */
} Location;

/* Later ones mostly repeat or follow from these, and are not worth the search for a hint. */
enum { MOST_PRINTED_ERRORS = 100 };

typedef enum { SEVERITY_NOTE, SEVERITY_WARNING, SEVERITY_ERROR } Severity;

typedef struct {
    Span span;
    const char *text;
} Label;

typedef struct {
    Severity severity;
    SimStatus status; /* the exit status that an error calls for */
    const char *code; /* a stable word in kebab case, such as "unknown-name" */
    Span span;
    const char *message;
    VECTOR(Label) labels;         /* parts of the same line to underline and name */
    VECTOR(Label) notes;          /* other places, each shown with its own line */
    VECTOR(const char *) details; /* plain lines below, such as hints */
} Diagnostic;

typedef struct {
    const char *name;
    double seconds;
} PassTime;

typedef struct {
    Arena *arena;
    jmp_buf escape; /* taken when memory runs out; whoever drives the passes sets it */
    KeyTable names;
    VECTOR(Source *) sources;
    VECTOR(Diagnostic *) diagnostics;
    KeyTable reported;
    int32_t error_count;
    bool is_pedantic;
    VECTOR(PassTime) pass_times;
    double clock;
} Compilation;

/* NULL if memory is short. */
Compilation *compilation_create(void);
void compilation_destroy(Compilation *compilation);
/* Books the time since the previous call under `name`, for --stats. */
void compilation_end_pass(Compilation *compilation, const char *name);

Name name_intern(Compilation *compilation, const char *text, size_t length);
Name name_of(Compilation *compilation, const char *text);

/* Keeps `path` and `text` without copying them. */
Source *source_add(Compilation *compilation, const char *path, const char *text, uint32_t size, bool is_library);
/* NULL for nowhere. */
Source *source_of(const Compilation *compilation, Span span);
/* Whether it lies in a file that the user named, rather than in a library or nowhere. */
bool span_is_users(const Compilation *compilation, Span span);
Location source_locate(Compilation *compilation, Span span);
Span span_join(Span first, Span last);

/* Each returns the diagnostic for additions. A repeat of the same code at the same span is counted but not kept, so
 * one mistake in a class with many instances gives one message. */
Diagnostic *report_error(Compilation *compilation, Span span, const char *code, const char *format, ...)
    PRINTF_LIKE(4, 5);
Diagnostic *report_warning(Compilation *compilation, Span span, const char *code, const char *format, ...)
    PRINTF_LIKE(4, 5);
Diagnostic *report_note(Compilation *compilation, Span span, const char *code, const char *format, ...)
    PRINTF_LIKE(4, 5);
/* A rule that real libraries break harmlessly: a warning, silent in library code; an error under --pedantic. */
Diagnostic *report_pedantic(Compilation *compilation, Span span, const char *code, const char *format, ...)
    PRINTF_LIKE(4, 5);
/* Legal Modelica that simcc lacks. The format names the construct; " is not supported yet" follows it. */
Diagnostic *report_unsupported(Compilation *compilation, Span span, const char *format, ...) PRINTF_LIKE(3, 4);
/* A wrong command or an unreadable file. */
Diagnostic *report_usage(Compilation *compilation, Span span, const char *code, const char *format, ...)
    PRINTF_LIKE(4, 5);

void diagnostic_add_label(Compilation *compilation, Diagnostic *diagnostic, Span span, const char *text);
void diagnostic_add_note(Compilation *compilation, Diagnostic *diagnostic, Span span, const char *format, ...)
    PRINTF_LIKE(4, 5);
void diagnostic_add_detail(Compilation *compilation, Diagnostic *diagnostic, const char *format, ...) PRINTF_LIKE(3, 4);

/* SIM_DONE if there is no error, else the status of the first. */
SimStatus diagnostics_status(const Compilation *compilation);
/* Drops those with this code from number `first` on, before a pass runs again that may come to others. */
void diagnostics_withdraw(Compilation *compilation, int32_t first, const char *code);
/* Prints the diagnostics from number `first` on, each with its source line. */
void diagnostics_print(Compilation *compilation, int32_t first, FILE *stream, bool use_colour);

#endif
