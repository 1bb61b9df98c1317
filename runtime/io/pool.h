/* Memory for reading a command and writing its results, all released at once. Not for use from several threads. */
#ifndef SIMCC_IO_POOL_H
#define SIMCC_IO_POOL_H

#include <setjmp.h>
#include <stddef.h>

/* Start one with `SimPool pool = {.out_of_memory = &escape};`. It jumps there instead of returning NULL. */
typedef struct {
    jmp_buf *out_of_memory;
    struct SimPoolBlock *blocks;
} SimPool;

/* Zeroed. */
void *sim_pool_allocate(SimPool *pool, size_t count, size_t item_size) __attribute__((returns_nonnull));
/* Makes room for `count` items in an array that is NULL or from this pool. New items are unspecified. */
void *sim_pool_reserve(SimPool *pool, void *items, size_t count, size_t item_size) __attribute__((returns_nonnull));
char *sim_pool_text(SimPool *pool, const char *text, size_t size) __attribute__((returns_nonnull));
char *sim_pool_printf(SimPool *pool, const char *format, ...) __attribute__((format(printf, 2, 3), returns_nonnull));
/* Releases one allocation early. */
void sim_pool_free(void *items);
void sim_pool_release(SimPool *pool);

#define SIM_POOL_NEW(pool, Type, count) ((Type *)sim_pool_allocate((pool), (size_t)(count), sizeof(Type)))
/* Appends to an array with a count; both start as zero. */
#define SIM_APPEND(pool, items, count, ...)                                                                            \
    ((items) = sim_pool_reserve((pool), (void *)(items), (size_t)(count) + 1, sizeof *(items)),                        \
     (items)[count] = (__VA_ARGS__), (void)(count)++)

#endif
