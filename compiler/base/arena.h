/* Arenas own all of the compiler's memory; vectors grow inside them. */
#ifndef SIMCC_BASE_ARENA_H
#define SIMCC_BASE_ARENA_H

#include <setjmp.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

#define UNREACHABLE() abort()
#define COUNT_OF(array) ((int32_t)(sizeof(array) / sizeof((array)[0])))
#define PRINTF_LIKE(format_position, first_argument) __attribute__((format(printf, format_position, first_argument)))

typedef struct Arena Arena;

/* For main: has the process keep the memory that it frees, and take it in huge pages. */
void arena_tune_heap(void);

/* A root arena jumps to `out_of_memory` instead of returning NULL. Returns NULL if it cannot be made itself. */
Arena *arena_create(jmp_buf *out_of_memory);
/* Working storage for one pass. It is released with its parent at the latest, so a jump leaks nothing. */
Arena *arena_scratch(Arena *parent);
void arena_release(Arena *arena);
/* Calls `cleanup(resource)` when the arena is released, latest first. */
void arena_defer(Arena *arena, void (*cleanup)(void *), void *resource);

/* Zeroed, aligned for any scalar, and never NULL. */
void *arena_allocate(Arena *arena, size_t size) __attribute__((returns_nonnull));
void *arena_copy(Arena *arena, const void *bytes, size_t size) __attribute__((returns_nonnull));
char *arena_string(Arena *arena, const char *text, size_t length) __attribute__((returns_nonnull));
char *arena_printf(Arena *arena, const char *format, ...) PRINTF_LIKE(2, 3) __attribute__((returns_nonnull));
/* Gives back an allocation of exactly this size before its arena ends, if it is large enough to matter. */
void arena_discard(void *items, size_t size);
/* `count` integers, each set to `value`. */
int32_t *arena_integers(Arena *arena, int32_t count, int32_t value) __attribute__((returns_nonnull));

#define NEW(arena, Type) ((Type *)arena_allocate((arena), sizeof(Type)))
#define NEW_ARRAY(arena, Type, count) ((Type *)arena_allocate((arena), sizeof(Type) * (size_t)(count)))
#define COPY_ARRAY(arena, items, count) arena_copy((arena), (items), sizeof(*(items)) * (size_t)(count))

/* A growable array; all zeros is empty. Growing moves the items, and must always use the same arena. */
#define VECTOR(Type)                                                                                                   \
    struct {                                                                                                           \
        Type *items; /* NOLINT(bugprone-macro-parentheses) */                                                          \
        int32_t count, capacity;                                                                                       \
    }

typedef VECTOR(int32_t) IntVector;

void *vector_grow(Arena *arena, void *items, int32_t *capacity, int64_t needed, size_t item_size)
    __attribute__((returns_nonnull));

/* Makes room for `extra` more items, whose contents are unspecified. */
#define RESERVE(arena, vector, extra)                                                                                  \
    ((int64_t)(vector).count + (extra) > (vector).capacity                                                             \
         ? (void)((vector).items = vector_grow((arena), (void *)(vector).items, &(vector).capacity,                    \
                                               (int64_t)(vector).count + (extra), sizeof(*(vector).items)))            \
         : (void)0)
/* The item must not be computed by anything that pushes onto the same vector. */
#define PUSH(arena, vector, ...)                                                                                       \
    do {                                                                                                               \
        RESERVE(arena, vector, 1);                                                                                     \
        (vector).items[(vector).count] = (__VA_ARGS__);                                                                \
        (vector).count++;                                                                                              \
    } while (0)
/* Leaves the vector empty. */
#define DISCARD(vector)                                                                                                \
    (arena_discard((void *)(vector).items, sizeof(*(vector).items) * (size_t)(vector).capacity),                       \
     (vector).items = NULL, (vector).count = (vector).capacity = 0)
#define LAST(vector) ((vector).items[(vector).count - 1])
/* NOLINTNEXTLINE(bugprone-macro-parentheses) */
#define FOR_EACH(index, count) for (int32_t index = 0; index < (count); index++)

void vector_append(Arena *arena, IntVector *vector, const int32_t *items, int32_t count);
void vector_sort(IntVector vector);

#endif
