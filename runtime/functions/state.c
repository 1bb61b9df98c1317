/* The memory of running functions, and the bounds on it, on recursion and on work at compile time. */
#include "runtime/functions/state.h"

#include <stdlib.h>
#include <string.h>

enum {
    MOST_DOUBLES = 1 << 28,    /* 2 GB in all arrays of running functions */
    MOST_STACK_BYTES = 4 << 20 /* half the stack that a thread usually has */
};

/* Loop passes and calls: about a second. The fuzzers take fewer. */
#ifndef MOST_WORK
#define MOST_WORK 50000000
#endif

static void free_array(SimArray *array) {
    if (array) free(array->at);
    free(array);
}

typedef struct {
    SimFunctionState state;
    SimInstance *instance;
} Extension;

static void destroy_all(SimInstance *s, void *context) {
    (void)context;
    sim_destroy_objects(s, NULL, 0);
}

static void unwind_extension(void *resource) {
    Extension *extension = resource;
    extension->state.depth = 0;
    sim_free_lent_strings(&extension->state);
}

static void reset_extension(void *resource) {
    destroy_all(((Extension *)resource)->instance, NULL);
}

static void release_extension(void *resource) {
    Extension *extension = resource;
    SimFunctionState *state = &extension->state;
    while (!sim_guard(extension->instance, destroy_all, NULL)) continue;
    for (SimArray *array = state->bottom, *above; array; array = above) {
        above = array->above;
        free_array(array);
    }
    for (long i = 0; i < state->box_capacity; i++) free_array(state->boxes[i]);
    free(state->boxes);
    free(state->objects);
    *sim_extension(extension->instance) = (SimExtension){0};
    free(extension);
}

static void *allocated(SimInstance *s, void *memory) {
    if (!memory) sim_fail(s, SIM_GIVE_UP, SIM_NO_SITE, "out of memory");
    return memory;
}

SimFunctionState *sim_function_state(SimInstance *s) {
    SimExtension *slot = sim_extension(s);
    if (!slot->state) {
        Extension *extension = allocated(s, calloc(1, sizeof *extension));
        extension->instance = s;
        *slot = (SimExtension){extension, unwind_extension, reset_extension, release_extension};
    }
    return &((Extension *)slot->state)->state;
}

void *sim_grow_list(SimInstance *s, void *items, long *capacity, size_t item_size) {
    size_t before = (size_t)*capacity, after = 2 * before + 8;
    char *grown = allocated(s, realloc(items, after * item_size));
    memset(grown + before * item_size, 0, (after - before) * item_size);
    *capacity = (long)after;
    return grown;
}

void sim_descend(SimInstance *s, int site) {
    SimFunctionState *state = sim_function_state(s);
    uintptr_t frame = (uintptr_t)__builtin_frame_address(0);
    if (state->depth++ == 0) state->outermost_frame = frame;
    if (frame + MOST_STACK_BYTES < state->outermost_frame)
        sim_fail(s, SIM_RETRY, site, "this function recurses too deeply: its calls take more than %d MB of stack",
                 MOST_STACK_BYTES >> 20);
}

void sim_ascend(SimInstance *s) {
    sim_function_state(s)->depth--;
}

void sim_count_work(SimInstance *s, int site, long amount) {
    SimFunctionState *state = sim_function_state(s);
    if (amount > 0) state->work += amount;
    if (state->work > (long)MOST_WORK * SIM_WORK_OF_PASS)
        sim_fail(s, SIM_GIVE_UP, site, "this does not end within %d loop passes and calls, the limit at compile time",
                 MOST_WORK);
}

static void reserve(SimInstance *s, int site, SimArray *array, double count) {
    if (count > (double)array->capacity || !array->at) {
        SimFunctionState *state = sim_function_state(s);
        long others = state->doubles_held - array->capacity;
        if (count > (double)(MOST_DOUBLES - others))
            sim_fail(s, SIM_GIVE_UP, site, "with this array of %.0f numbers, functions would hold more than %d", count,
                     MOST_DOUBLES);
        long capacity = (long)count + array->capacity / 2 + 1;
        array->at = allocated(s, realloc(array->at, sizeof(double) * (size_t)capacity));
        array->capacity = capacity;
        state->doubles_held = others + capacity;
    }
    array->count = (long)count;
}

static SimArray *emptied(SimInstance *s, SimArray **place) {
    if (!*place) *place = allocated(s, calloc(1, sizeof **place));
    memset((*place)->size, 0, sizeof(*place)->size);
    reserve(s, SIM_NO_SITE, *place, 0);
    return *place;
}

SimArray *sim_push(SimInstance *s, SimArray *top) {
    return emptied(s, top ? &top->above : &sim_function_state(s)->bottom);
}

void sim_reshape(SimInstance *s, int site, SimArray *array, long width, int rank, const long *size) {
    double count = (double)width;
    for (int i = 0; i < rank; i++) {
        if (size[i] < 0) sim_fail(s, SIM_RETRY, site, "an array cannot have the size %ld", size[i]);
        count *= (double)size[i];
        array->size[i] = size[i];
    }
    reserve(s, site, array, count);
}

SimArray *sim_array(SimInstance *s, int site, SimArray *top, long width, int rank, const long *size) {
    SimArray *array = sim_push(s, top);
    sim_reshape(s, site, array, width, rank, size);
    SIM_CLEAR(array->at, array->count);
    return array;
}

const SimArray *sim_box(SimInstance *s, double handle) {
    return handle != 0 ? sim_function_state(s)->boxes[(long)handle - 1] : sim_new_box(s, SIM_NO_SITE, &handle, 0, 0, 0);
}

SimArray *sim_new_box(SimInstance *s, int site, double *handle, long width, int rank, const long *size) {
    SimFunctionState *state = sim_function_state(s);
    if (state->box_count == MOST_DOUBLES / 32)
        sim_fail(s, SIM_GIVE_UP, site, "one call makes more than %ld record fields of variable size", state->box_count);
    if (state->box_count == state->box_capacity)
        state->boxes = sim_grow_list(s, state->boxes, &state->box_capacity, sizeof *state->boxes);
    SimArray *box = emptied(s, &state->boxes[state->box_count]);
    sim_reshape(s, site, box, width, rank, size);
    SIM_CLEAR(box->at, box->count);
    box->epoch = state->epoch;
    *handle = (double)++state->box_count;
    return box;
}

/* A box that was made after the latest copying of handles has only one handle. */
SimArray *sim_box_to_change(SimInstance *s, int site, double *handle) {
    SimArray *box = (SimArray *)sim_box(s, *handle);
    if (box->epoch == sim_function_state(s)->epoch) return box;
    SimArray *copy = sim_new_box(s, site, handle, box->count, 0, NULL);
    memcpy(copy->size, box->size, sizeof box->size);
    SIM_COPY(copy->at, box->at, box->count);
    return copy;
}

void sim_share_boxes(SimInstance *s) {
    sim_function_state(s)->epoch++;
}

void sim_drop_boxes(SimInstance *s) {
    sim_function_state(s)->box_count = 0;
}
