#include "runtime/io/pool.h"

#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Precedes each allocation. Its size keeps the alignment of malloc. */
typedef struct SimPoolBlock {
    struct SimPoolBlock *next, **link; /* `link` is the pointer that points here */
    size_t size, unused;
} Block;

static size_t checked_size(SimPool *pool, size_t count, size_t item_size) {
    if (item_size && count > SIZE_MAX / 4 / item_size) longjmp(*pool->out_of_memory, 1);
    return count * item_size;
}

static void *link_block(Block *block, size_t size) {
    block->size = size;
    *block->link = block;
    if (block->next) block->next->link = &block->next;
    return block + 1;
}

void *sim_pool_allocate(SimPool *pool, size_t count, size_t item_size) {
    size_t size = checked_size(pool, count, item_size);
    Block *block = calloc(1, sizeof(Block) + size);
    if (!block) longjmp(*pool->out_of_memory, 1);
    block->next = pool->blocks;
    block->link = &pool->blocks;
    return link_block(block, size);
}

void *sim_pool_reserve(SimPool *pool, void *items, size_t count, size_t item_size) {
    if (!items) return sim_pool_allocate(pool, count, item_size);
    size_t size = checked_size(pool, count, item_size);
    Block *block = (Block *)items - 1;
    if (size <= block->size) return items;
    size += size / 2;
    block = realloc(block, sizeof(Block) + size);
    if (!block) longjmp(*pool->out_of_memory, 1);
    return link_block(block, size);
}

char *sim_pool_text(SimPool *pool, const char *text, size_t size) {
    return memcpy(SIM_POOL_NEW(pool, char, size + 1), text, size);
}

char *sim_pool_printf(SimPool *pool, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    size_t size = (size_t)vsnprintf(NULL, 0, format, arguments) + 1;
    va_end(arguments);
    char *text = SIM_POOL_NEW(pool, char, size);
    va_start(arguments, format);
    vsnprintf(text, size, format, arguments);
    va_end(arguments);
    return text;
}

void sim_pool_free(void *items) {
    if (!items) return;
    Block *block = (Block *)items - 1;
    *block->link = block->next;
    if (block->next) block->next->link = block->link;
    free(block);
}

void sim_pool_release(SimPool *pool) {
    for (Block *block = pool->blocks, *next; block; block = next) {
        next = block->next;
        free(block);
    }
    pool->blocks = NULL;
}
