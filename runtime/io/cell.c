/* Reading one cell. What it leaves open, the rest of the file decides. */
#include "runtime/io/cell.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <time.h>

enum { LONGEST_NUMBER = 400 };

#define DIGITS "0123456789"

static bool is_one_of(const char *text, const char *const *words) {
    while (*words && strcasecmp(text, *words) != 0) words++;
    return *words != NULL;
}

static bool skip(const char **text, const char *prefix) {
    bool is_there = strncmp(*text, prefix, strlen(prefix)) == 0;
    if (is_there) *text += strlen(prefix);
    return is_there;
}

/* Skips a mark that exactly three digits follow. The last two are no-break spaces. */
static bool skip_group_mark(const char **text, char *mark) {
    static const char *const marks[] = {".", ",", " ", "'", "\xC2\xA0", "\xE2\x80\xAF", NULL};
    for (const char *const *candidate = marks; *candidate; candidate++) {
        const char *after = *text;
        if ((*mark && *mark != **candidate) || !skip(&after, *candidate) || strspn(after, DIGITS) != 3) continue;
        *mark = **candidate;
        *text = after;
        return true;
    }
    return false;
}

/* Copies the number into the form that strtod reads. */
static SimCell read_number(const char *text) {
    char plain[LONGEST_NUMBER + 2], *end = plain, group_mark = 0;
    if (skip(&text, "-") || skip(&text, "\xE2\x88\x92"))
        *end++ = '-';
    else
        skip(&text, "+");
    size_t leading = strspn(text, DIGITS);
    bool may_group = leading >= 1 && leading <= 3 && *text != '0';
    end = mempcpy(end, text, leading);
    text += leading;
    int32_t groups = 0;
    for (; may_group && skip_group_mark(&text, &group_mark); groups++, text += 3) end = mempcpy(end, text, 3);
    SimCell cell = {.kind = SIM_CELL_NUMBER, .is_grouped = groups > 0};
    bool has_mark = *text == '.' || *text == ',', is_punctuated = group_mark == '.' || group_mark == ',';
    if (has_mark && *text != group_mark) {
        cell.mark = *text++;
        *end++ = '.';
    } else if (groups == 1 && is_punctuated && !has_mark) {
        cell = (SimCell){*text ? SIM_CELL_NUMBER : SIM_CELL_AMBIGUOUS, 0, group_mark, false};
        memmove(end - 2, end - 3, 3);
        end++ [-3] = '.';
    } else if (is_punctuated) {
        cell.mark = group_mark == '.' ? ',' : '.';
    }
    if (text[strspn(text, DIGITS "eEdD+-")] || (!cell.mark && isdigit((unsigned char)*text)))
        return (SimCell){.kind = SIM_CELL_TEXT};
    for (; *text; text++) *end++ = *text == 'd' || *text == 'D' ? 'e' : *text;
    *end = '\0';
    cell.number = strtod(plain, &end);
    return end > plain && !*end && isfinite(cell.number) ? cell : (SimCell){.kind = SIM_CELL_TEXT};
}

/* Takes up to `most` digits, and then `separator` unless that is 0. */
static bool take_field(const char **text, size_t most, char separator, int *value) {
    size_t size = strspn(*text, DIGITS);
    if (size == 0 || size > most || (separator && (*text)[size] != separator)) return false;
    *value = (int)strtol(*text, NULL, 10);
    *text += size + (separator != 0);
    return true;
}

/* hh:mm:ss with any fraction; after a date the seconds may be missing. */
static bool take_time_of_day(const char **text, bool follows_date, double *seconds) {
    int hour, minute, second = 0;
    if (!take_field(text, 6, ':', &hour) || !take_field(text, 2, 0, &minute)) return false;
    if (skip(text, ":") ? !take_field(text, 2, 0, &second) : !follows_date) return false;
    *seconds = 3600.0 * hour + 60 * minute + second;
    double numerator = 0, denominator = 1;
    if (skip(text, ".") || skip(text, ","))
        for (; isdigit((unsigned char)**text); ++*text, denominator *= 10) numerator = 10 * numerator + (**text - '0');
    *seconds += numerator / denominator;
    return minute < 60 && second <= 60;
}

/* Dates are those of ISO 8601; in any other order, day and month could be confused. */
static SimCell read_clock(const char *text) {
    SimCell cell = {.kind = SIM_CELL_CLOCK}, other = {.kind = SIM_CELL_TEXT};
    struct tm date = {0};
    const char *rest = strspn(text, DIGITS) == 4 ? strptime(text, "%Y-%m-%d", &date) : NULL;
    if (!rest) return take_time_of_day(&text, false, &cell.number) && !*text ? cell : other;
    if ((skip(&rest, "T") || skip(&rest, " ")) && !take_time_of_day(&rest, true, &cell.number)) return other;
    struct tm zone = {0};
    if (*rest) rest = strptime(rest, "%z", &zone);
    cell.number += (double)(timegm(&date) - zone.tm_gmtoff);
    return rest && !*rest ? cell : other;
}

SimCell sim_cell_read(const char *text) {
    static const char *const gaps[] = {"", "-", "nan", "na", "n/a", "#n/a", "null", "none", NULL};
    if (strlen(text) > LONGEST_NUMBER) return (SimCell){.kind = SIM_CELL_TEXT};
    SimCell cell = read_number(text);
    if (cell.kind != SIM_CELL_TEXT) return cell;
    if (is_one_of(text, gaps)) return (SimCell){.kind = SIM_CELL_EMPTY};
    if (strcasecmp(text, "true") == 0 || strcasecmp(text, "false") == 0)
        return (SimCell){.kind = SIM_CELL_NUMBER, .number = tolower((unsigned char)*text) == 't'};
    return read_clock(text);
}
