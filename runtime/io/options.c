/* Sorting the words of a command line by tables of options. */
#include "runtime/io/options.h"

#include "runtime/io/excerpt.h"
#include "runtime/io/names.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#define FIELD(name) offsetof(SimOptions, name)

const SimOption sim_parameter_options[] = {{"-p", "NAME=VALUE", SIM_OPTION_WORDS, FIELD(parameters),
                                            "set a parameter, a start (h.start=0.5) or an input; may carry a unit"},
                                           {0}};

const SimOption sim_setting_options[] = {
    {"--start", "T", SIM_OPTION_WORD, FIELD(start), "start time"},
    {"--stop", "T", SIM_OPTION_WORD, FIELD(stop), "stop time; any time may carry a unit, as in 2h"},
    {"--interval", "T", SIM_OPTION_WORD, FIELD(interval), "time between output points"},
    {"--tolerance", "R", SIM_OPTION_WORD, FIELD(tolerance), "relative tolerance"},
    {"--solver", "NAME", SIM_OPTION_WORD, FIELD(solver),
     "auto (default), euler, rk4, rk45, rosenbrock, cvode or taylor"},
    {"--step", "T", SIM_OPTION_WORD, FIELD(step), "step of a fixed-step method (default: the interval)"},
    {"--max-step", "T", SIM_OPTION_WORD, FIELD(max_step), "longest step of an adaptive method"},
    {"--order", "N", SIM_OPTION_WORD, FIELD(order), "order of the taylor method"},
    {"--check-bounds", NULL, SIM_OPTION_FLAG, FIELD(checks_bounds), "fail when a variable leaves its min and max"},
    {0}};

const SimOption sim_data_options[] = {
    {"--input", "FILE", SIM_OPTION_WORDS, FIELD(inputs), "top-level inputs from a CSV file whose first column is time"},
    {"--init", "steady|FILE", SIM_OPTION_WORD, FIELD(init), "start from equilibrium, or from the last row of a file"},
    {0}};

const SimOption sim_result_options[] = {
    {"--vars", "LIST", SIM_OPTION_LIST, FIELD(variables), "names or * patterns of the variables to write"},
    {"-o", "FILE", SIM_OPTION_WORDS, FIELD(outputs), "write .csv, .mat, .svg or .html; - is CSV on standard output"},
    {0}};

const SimOption sim_general_options[] = {
    {"--stats", NULL, SIM_OPTION_FLAG, FIELD(wants_statistics), "print times and solver counts on standard error"},
    {"--help", NULL, SIM_OPTION_FLAG, FIELD(wants_help), "print this help"},
    {0}};

bool sim_refuse(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    sim_vprint_message(SIM_ERROR, format, arguments);
    va_end(arguments);
    return false;
}

/* The first `wanted` outside brackets and quotes, or the end of the text. An apostrophe within a name, as XMILE allows,
 * opens no quote. */
static const char *find_outside(const char *text, char wanted) {
    const char *at = text;
    for (int32_t depth = 0; *at && (*at != wanted || depth > 0);) {
        depth += (strchr("([{", *at) != NULL) - (strchr(")]}", *at) != NULL);
        at = *at == '\'' && at > text && !strchr("([{,;.*= ", at[-1]) ? at + 1 : sim_skip_token(at);
    }
    return at;
}

static const char *trimmed(SimPool *pool, const char *begin, const char *end) {
    while (begin < end && isspace((unsigned char)*begin)) begin++;
    while (begin < end && isspace((unsigned char)end[-1])) end--;
    return sim_pool_text(pool, begin, (size_t)(end - begin));
}

void sim_split_list(SimPool *pool, const char *list, SimWords *items) {
    while (*list) {
        const char *end = find_outside(list, ','), *item = trimmed(pool, list, end);
        if (*item) SIM_APPEND(pool, items->items, items->count, item);
        list = end + (*end != '\0');
    }
}

bool sim_split_assignment(SimPool *pool, const char *option, const char *text, const char **name, const char **value) {
    const char *sign = find_outside(text, '=');
    *name = trimmed(pool, text, sign);
    *value = trimmed(pool, sign + (*sign != '\0'), sign + strlen(sign));
    return (**name && **value) || sim_refuse("%s needs NAME=VALUE, not '%s'", option, text);
}

bool sim_read_integer(const char *option, const char *text, int64_t least, int64_t greatest, int64_t *integer) {
    char *end;
    errno = 0;
    *integer = strtoll(text, &end, 10);
    if (end > text && !*end && !errno && *integer >= least && *integer <= greatest) return true;
    return sim_refuse("%s needs a whole number from %" PRId64 " to %" PRId64 ", not '%s'", option, least, greatest,
                      text);
}

/* `attached` is the value in --name=VALUE or -nVALUE, or NULL. */
static bool is_option(const SimOption *option, const char *argument, const char **attached) {
    size_t size = strlen(option->name);
    if (strncmp(argument, option->name, size) != 0) return false;
    bool is_long = option->name[1] == '-';
    *attached = argument[size] ? argument + size + is_long : NULL;
    return !*attached || !is_long || argument[size] == '=';
}

static const SimOption *find_option(const SimOptionGroup *groups, const char *argument, void **field,
                                    const char **attached) {
    for (const SimOptionGroup *group = groups; group->options; group++)
        for (const SimOption *option = group->options; option->name; option++)
            if (is_option(option, argument, attached)) {
                *field = (char *)group->values + option->offset;
                return option;
            }
    return NULL;
}

static bool refuse_unknown(SimPool *pool, const SimOptionGroup *groups, const char *argument) {
    SimNearest nearest = {.wanted = sim_pool_text(pool, argument, strcspn(argument, "="))};
    for (const SimOptionGroup *group = groups; group->options; group++)
        for (const SimOption *option = group->options; option->name; option++)
            if (option->name[1] == '-') sim_nearest_offer(&nearest, option->name);
    const char *hint = sim_nearest_hint(&nearest);
    return sim_refuse("unknown option '%s'; %s", nearest.wanted, hint ? hint : "--help lists the options");
}

static bool store(SimPool *pool, const SimOption *option, void *field, const char *value) {
    if (option->kind == SIM_OPTION_FLAG) {
        *(bool *)field = true;
        return !value || sim_refuse("%s takes no value", option->name);
    }
    if (!value || !value[strspn(value, " ,")])
        return sim_refuse("%s needs a value: %s %s", option->name, option->name, option->value_name);
    SimWords *words = field;
    if (option->kind == SIM_OPTION_WORD)
        *(const char **)field = value;
    else if (option->kind == SIM_OPTION_WORDS)
        SIM_APPEND(pool, words->items, words->count, value);
    else
        sim_split_list(pool, value, words);
    return true;
}

bool sim_options_parse(SimPool *pool, const char *const *arguments, const SimOptionGroup *groups, SimWords *others) {
    for (bool takes_options = true; *arguments;) {
        const char *argument = *arguments++, *value = NULL;
        if (!takes_options || argument[0] != '-' || !argument[1]) {
            SIM_APPEND(pool, others->items, others->count, argument);
        } else if (strcmp(argument, "--") == 0) {
            takes_options = false;
        } else {
            void *field = NULL;
            const SimOption *option = find_option(groups, strcmp(argument, "-h") ? argument : "--help", &field, &value);
            if (!option) return refuse_unknown(pool, groups, argument);
            if (!value && option->kind != SIM_OPTION_FLAG && *arguments && strncmp(*arguments, "--", 2) != 0)
                value = *arguments++;
            if (!store(pool, option, field, value)) return false;
        }
    }
    return true;
}

void sim_options_print(FILE *stream, const SimOptionGroup *groups) {
    enum { HELP_COLUMN = 24 };
    for (const SimOptionGroup *group = groups; group->options; group++)
        for (const SimOption *option = group->options; option->name; option++) {
            int width = fprintf(stream, "  %s %s", option->name, option->value_name ? option->value_name : "");
            fprintf(stream, "%*s %s\n", width < HELP_COLUMN ? HELP_COLUMN - width : 0, "", option->help);
        }
}
