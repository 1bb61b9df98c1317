/* Messages in the form `FILE:LINE:COLUMN: error: text`, with the source line below; for the compiler and the runtime.
 */
#ifndef SIMCC_IO_EXCERPT_H
#define SIMCC_IO_EXCERPT_H

#include "runtime/model.h"

#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>

typedef enum { SIM_NOTE, SIM_WARNING, SIM_ERROR } SimMessageKind;

/* Bytes [begin, end) of the line, to underline. */
typedef struct {
    int32_t begin, end;
    const char *text; /* NULL if none */
} SimMark;

typedef struct {
    const char *file; /* NULL for a message without a place */
    int32_t line, column;
    const char *text; /* the source line, without its ending; NULL if unknown */
    int32_t size;
    const SimMark *marks; /* the first one gets the caret */
    int32_t mark_count;
} SimExcerpt;

/* Whether the stream is a terminal, and NO_COLOR is not set. */
bool sim_stream_takes_colour(FILE *stream);
void sim_print_excerpt(FILE *stream, bool use_colour, SimMessageKind kind, const char *message,
                       const SimExcerpt *excerpt);
/* With a caret at `column`, which counts characters. `file` and `line_text` may be NULL. */
void sim_print_at(FILE *stream, const char *file, int32_t line, int32_t column, const char *line_text,
                  SimMessageKind kind, const char *message);
/* A message about a row of the model's sites table; one outside the table, or without a file, gives no place. */
void sim_print_at_site(FILE *stream, const SimModel *model, int32_t site, SimMessageKind kind, const char *message);
/* A message without a place, on standard error. */
void sim_print_message(SimMessageKind kind, const char *format, ...) __attribute__((format(printf, 2, 3)));
void sim_vprint_message(SimMessageKind kind, const char *format, va_list arguments)
    __attribute__((format(printf, 2, 0)));

#endif
