/* Calls of external code, MLS 12.9: arguments in the forms of C and FORTRAN, external objects, and the utility
 * functions by which that code reports back. */
#include "runtime/functions/include/ModelicaUtilities.h"
#include "runtime/functions/state.h"

#include <limits.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct SimLentString {
    struct SimLentString *next;
    char text[];
} SimLentString;

typedef struct {
    SimInstance *instance;
    int site;
} Caller;

/* Leads to the thread's Caller, since no argument of the utility functions says which instance is calling.
 * TinyCC has no _Thread_local, and under it glibc defines the longer spelling of __attribute away. */
static pthread_key_t caller_key;

__attribute((constructor)) static void create_caller_key(void) {
    if (pthread_key_create(&caller_key, NULL) != 0) abort();
}

__attribute((destructor)) static void delete_caller_key(void) {
    pthread_key_delete(caller_key);
}

static const Caller *caller(void) {
    return pthread_getspecific(caller_key);
}

static size_t size_in_c(char kind) {
    return kind == 'i' || kind == 'b' || kind == '_' ? sizeof(int) : sizeof(double);
}

static void write_leaf(SimInstance *s, int site, char kind, double leaf, void *to) {
    switch (kind) {
    case 'd': *(double *)to = leaf; break;
    case 'z': *(size_t *)to = (size_t)leaf; break;
    case 's': *(const char **)to = sim_string_text(s, leaf); break;
    case 'o': {
        const SimFunctionState *state = sim_function_state(s);
        *(void **)to = leaf >= 1 && leaf <= (double)state->object_count ? state->objects[(long)leaf - 1].address : NULL;
        break;
    }
    default:
        if (!(leaf >= INT_MIN && leaf <= INT_MAX))
            sim_fail(s, SIM_RETRY, site, "the Integer %.17g does not fit the int of an external function", leaf);
        *(int *)to = (int)leaf;
    }
}

static double new_object(SimInstance *s, void *address) {
    SimFunctionState *state = sim_function_state(s);
    if (state->object_count == state->object_capacity)
        state->objects = sim_grow_list(s, state->objects, &state->object_capacity, sizeof *state->objects);
    state->objects[state->object_count] = (SimObject){address, NULL};
    return (double)++state->object_count;
}

static double read_leaf(SimInstance *s, char kind, const void *from) {
    switch (kind) {
    case 'd': return *(const double *)from;
    case 's': return *(const char *const *)from ? sim_string_handle(s, *(const char *const *)from) : 0;
    case 'o': return new_object(s, *(void *const *)from);
    case 'b': return *(const int *)from != 0;
    default: return *(const int *)from;
    }
}

static long element_count(const SimArgument *argument) {
    long count = 1;
    for (int i = 0; i < argument->rank; i++) count *= argument->size[i];
    return count;
}

/* In FORTRAN the first subscript changes fastest. */
static long foreign_position(const SimArgument *argument, long position) {
    if (!(argument->flags & SIM_ARGUMENT_IS_FORTRAN)) return position;
    long reversed = 0;
    for (int i = argument->rank - 1; i >= 0; i--) {
        reversed = reversed * argument->size[i] + position % argument->size[i];
        position /= argument->size[i];
    }
    return reversed;
}

static bool needs_copy(const SimArgument *argument) {
    return argument->layout[0] != 'd' || argument->layout[1] || argument->flags & SIM_ARGUMENT_IS_FORTRAN;
}

static void convert(SimInstance *s, int site, const SimArgument *argument, char *foreign, bool is_back) {
    size_t stride = 0;
    for (const char *kind = argument->layout; *kind; kind++) stride += size_in_c(*kind);
    double *leaf = (double *)argument->at;
    for (long i = 0, count = element_count(argument); i < count; i++) {
        char *place = foreign + stride * (size_t)foreign_position(argument, i);
        for (const char *kind = argument->layout; *kind; place += size_in_c(*kind++)) {
            if (*kind == '_') continue;
            if (is_back)
                *leaf = read_leaf(s, *kind, place);
            else
                write_leaf(s, site, *kind, *leaf, place);
            /* FORTRAN has no constant arguments, and LAPACK does write into strings. */
            if (!is_back && *kind == 's' && argument->flags & SIM_ARGUMENT_IS_FORTRAN)
                *(char **)place = ModelicaDuplicateString(*(char **)place);
            leaf++;
        }
    }
}

static long doubles_needed(const SimArgument *argument) {
    return needs_copy(argument) ? element_count(argument) * (long)strlen(argument->layout) : 0;
}

void sim_call_external(SimInstance *s, int site, SimArray *top, SimExternal *external, const SimArgument *arguments,
                       int count) {
    long room = count;
    for (int i = 0; i < count; i++) room += doubles_needed(&arguments[i]);
    double *memory = sim_array(s, site, top, room, 0, NULL)->at, *unused = memory + count;
    void **addresses = (void **)memory;
    const Caller *outer = caller(), present = {s, site}; /* the external code may itself run a model */
    if (pthread_setspecific(caller_key, &present) != 0) sim_fail(s, SIM_GIVE_UP, site, "out of memory");
    for (int i = 0; i < count; i++) {
        addresses[i] = needs_copy(&arguments[i]) ? unused : (double *)arguments[i].at;
        if (needs_copy(&arguments[i])) convert(s, site, &arguments[i], addresses[i], false);
        unused += doubles_needed(&arguments[i]);
    }
    external(addresses);
    pthread_setspecific(caller_key, outer);
    for (int i = 0; i < count; i++)
        if (arguments[i].flags & SIM_ARGUMENT_IS_WRITTEN && needs_copy(&arguments[i]))
            convert(s, site, &arguments[i], addresses[i], true);
    sim_free_lent_strings(sim_function_state(s));
}

void sim_own_object(SimInstance *s, double object, SimDestructor *destructor) {
    sim_function_state(s)->objects[(long)object - 1].destructor = destructor;
}

long sim_object_count(SimInstance *s) {
    return sim_function_state(s)->object_count;
}

void sim_destroy_objects(SimInstance *s, SimArray *top, long kept) {
    SimFunctionState *state = sim_function_state(s);
    for (; state->object_count > kept; state->object_count--) {
        SimDestructor *destructor = state->objects[state->object_count - 1].destructor;
        state->objects[state->object_count - 1].destructor = NULL; /* once only, even if it fails */
        if (destructor) destructor(s, top, (double)state->object_count);
    }
}

void sim_free_lent_strings(SimFunctionState *state) {
    while (state->lent_strings) {
        SimLentString *string = state->lent_strings;
        state->lent_strings = string->next;
        free(string);
    }
}

char *ModelicaAllocateStringWithErrorReturn(size_t length) {
    SimFunctionState *state = sim_function_state(caller()->instance);
    SimLentString *string = length < SIZE_MAX / 2 ? calloc(1, sizeof *string + length + 1) : NULL;
    if (!string) return NULL;
    string->next = state->lent_strings;
    state->lent_strings = string;
    return string->text;
}

char *ModelicaAllocateString(size_t length) {
    char *text = ModelicaAllocateStringWithErrorReturn(length);
    if (!text)
        sim_fail(caller()->instance, SIM_GIVE_UP, caller()->site, "out of memory for a string of %zu bytes", length);
    return text;
}

char *ModelicaDuplicateStringWithErrorReturn(const char *string) {
    char *text = ModelicaAllocateStringWithErrorReturn(strlen(string));
    return text ? memcpy(text, string, strlen(string) + 1) : NULL;
}

char *ModelicaDuplicateString(const char *string) {
    return memcpy(ModelicaAllocateString(strlen(string)), string, strlen(string) + 1);
}

__attribute__((format(printf, 1, 0))) static char *formatted(const char *format, va_list arguments) {
    va_list again;
    va_copy(again, arguments);
    int length = vsnprintf(NULL, 0, format, again);
    va_end(again);
    char *text = ModelicaAllocateString(length > 0 ? (size_t)length : 0);
    if (length > 0) (void)vsnprintf(text, (size_t)length + 1, format, arguments);
    return text;
}

static int length_without_newlines(const char *string) {
    size_t length = strlen(string);
    while (length > 0 && string[length - 1] == '\n') length--;
    return (int)length;
}

void ModelicaMessage(const char *string) {
    sim_print(caller()->instance, string);
}

void ModelicaWarning(const char *string) {
    sim_warn(caller()->instance, caller()->site, "%.*s", length_without_newlines(string), string);
}

void ModelicaError(const char *string) {
    /* A copy that belongs to the instance, since failing frees what the external code was lent. */
    const char *kept = sim_string_text(caller()->instance, sim_string_handle(caller()->instance, string));
    sim_fail(caller()->instance, SIM_RETRY, caller()->site, "%.*s", length_without_newlines(kept), kept);
}

void ModelicaVFormatMessage(const char *format, va_list arguments) {
    ModelicaMessage(formatted(format, arguments));
}

void ModelicaVFormatWarning(const char *format, va_list arguments) {
    ModelicaWarning(formatted(format, arguments));
}

void ModelicaVFormatError(const char *format, va_list arguments) {
    ModelicaError(formatted(format, arguments));
}

void ModelicaFormatMessage(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    ModelicaVFormatMessage(format, arguments);
    va_end(arguments);
}

void ModelicaFormatWarning(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    ModelicaVFormatWarning(format, arguments);
    va_end(arguments);
}

void ModelicaFormatError(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *text = formatted(format, arguments);
    va_end(arguments);
    ModelicaError(text);
}
