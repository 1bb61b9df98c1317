/* The option parser that simcc's commands and built executables share. It only sorts the words; program/setup.h reads
 * them. Throughout runtime/io, a function that returns false has printed why, and the exit status is SIM_WRONG_USAGE.
 */
#ifndef SIMCC_IO_OPTIONS_H
#define SIMCC_IO_OPTIONS_H

#include "runtime/io/pool.h"

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

typedef struct {
    const char **items;
    int32_t count;
} SimWords;

typedef enum {
    SIM_OPTION_FLAG,  /* sets a bool */
    SIM_OPTION_WORD,  /* sets a const char *; the last one given wins */
    SIM_OPTION_WORDS, /* repeatable: appends to a SimWords */
    SIM_OPTION_LIST   /* likewise, and splits at the commas outside brackets and quotes */
} SimOptionKind;

/* A table of these ends with a NULL name. */
typedef struct {
    const char *name; /* "--stop" or "-p" */
    const char *value_name;
    SimOptionKind kind;
    size_t offset; /* of its field in the group's values */
    const char *help;
} SimOption;

/* An array of these ends with NULL options. */
typedef struct {
    const SimOption *options;
    void *values;
} SimOptionGroup;

/* As typed; NULL where not given. */
typedef struct {
    SimWords parameters; /* sim_parameter_options */
    /* sim_setting_options */
    const char *start, *stop, *interval, *tolerance, *solver, *step, *max_step, *order;
    bool checks_bounds;
    /* sim_data_options */
    SimWords inputs;
    const char *init;
    /* sim_result_options */
    SimWords variables, outputs;
    /* sim_general_options */
    bool wants_statistics, wants_help;
} SimOptions;

extern const SimOption sim_parameter_options[], sim_setting_options[], sim_data_options[], sim_result_options[],
    sim_general_options[];

/* `arguments` ends with NULL. Those that are not options are appended to `others`. */
bool sim_options_parse(SimPool *pool, const char *const *arguments, const SimOptionGroup *groups, SimWords *others);
void sim_options_print(FILE *stream, const SimOptionGroup *groups);

/* Appends the items of a list, without the blanks around them. A comma inside brackets or quotes does not split. */
void sim_split_list(SimPool *pool, const char *list, SimWords *items);
/* Splits NAME=VALUE at the first = outside brackets and quotes. `option` is for the message. */
bool sim_split_assignment(SimPool *pool, const char *option, const char *text, const char **name, const char **value);
/* The value of an option such as --jobs. */
bool sim_read_integer(const char *option, const char *text, int64_t least, int64_t greatest, int64_t *integer);

/* Prints an error without a place, and returns false. */
bool sim_refuse(const char *format, ...) __attribute__((format(printf, 1, 2)));

#endif
