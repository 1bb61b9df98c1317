/* A user's text inside other formats, where it must stay text. */
#ifndef SIMCC_IO_ESCAPE_H
#define SIMCC_IO_ESCAPE_H

#include <stdint.h>
#include <stdio.h>

void sim_write_csv_text(FILE *stream, const char *text);
/* For XML or HTML, attribute values included. */
void sim_write_markup_text(FILE *stream, const char *text);

/* The size of the UTF-8 character at `text`, or 0 if there is none, as in a path in Latin-1 or a text cut short. */
int32_t sim_character_size(const char *text);

#endif
