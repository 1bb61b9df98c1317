/* Arenas: small requests are cut from shared chunks; a large one gets a block of its own, so that a big vector
 * grows in place and leaves no dead copies behind. The largest blocks are mapped, in huge pages. */
#include "compiler/base/arena.h"

#include <malloc.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/asan_interface.h>
enum { RED_ZONE = 8 };
#else
#define ASAN_POISON_MEMORY_REGION(address, size) ((void)0)
#define ASAN_UNPOISON_MEMORY_REGION(address, size) ((void)0)
enum { RED_ZONE = 0 };
#endif

enum {
    ALIGNMENT = 8,
    LARGE_SIZE = 16 * 1024,
    CLEARED_AHEAD = 2048, /* at a time, so that the unused end of a chunk is never touched */
    HUGE_PAGE = 2 * 1024 * 1024,
    MAPPED_SIZE = 2 * HUGE_PAGE,
    FIRST_CHUNK = 32 * 1024,        /* a small model touches few pages */
    LARGEST_CHUNK = 8 * 1024 * 1024 /* a large one makes few system calls */
};

typedef struct Block {
    struct Block *next, **link;
    size_t mapped_size; /* 0 if it is from malloc */
} Block;

typedef struct Cleanup {
    struct Cleanup *next;
    void (*run)(void *);
    void *resource;
} Cleanup;

struct Arena {
    char *free;
    size_t room, uncleared_room, next_chunk; /* the chunk goes on after `room`, but is not zero there yet */
    Block *blocks;
    Cleanup *cleanups;
    Arena *children, *sibling, **link;
    jmp_buf *out_of_memory;
};

/* Touching fresh memory a small page at a time takes a third of a compilation. A system that ignores the advice is only
 * slower. */
static void advise_huge_pages(void *bytes, size_t size) {
    size_t lead = (uintptr_t)bytes % (uintptr_t)sysconf(_SC_PAGESIZE);
    madvise((char *)bytes - lead, size + lead, MADV_HUGEPAGE);
}

void arena_tune_heap(void) {
    enum { HEAP_STEP = 128 * 1024 * 1024, LARGEST_IN_HEAP = 32 * 1024 * 1024, FORCES_GROWTH = 512 * 1024 };
    mallopt(M_MMAP_THRESHOLD, LARGEST_IN_HEAP);
    mallopt(M_TOP_PAD, HEAP_STEP);
    mallopt(M_TRIM_THRESHOLD, 2 * HEAP_STEP);
    char *before = sbrk(0);
    void *volatile forcing = malloc(FORCES_GROWTH);
    free(forcing);
    advise_huge_pages(before, (size_t)((char *)sbrk(0) - before));
}

/* Maps `size` bytes, or resizes a mapping to them. A whole number of huge pages gets aligned by the kernel, and is
 * advised before it is touched, which malloc cannot arrange. NULL on failure. */
static Block *map_block(Block *block, size_t size) {
    size = (size + HUGE_PAGE - 1) / HUGE_PAGE * HUGE_PAGE;
    block = block ? mremap(block, block->mapped_size, size, MREMAP_MAYMOVE)
                  : mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (block == MAP_FAILED) return NULL;
    advise_huge_pages(block, size);
    block->mapped_size = size;
    return block;
}

static void free_block(Block *block) {
    ASAN_UNPOISON_MEMORY_REGION(block, block->mapped_size);
    if (block->mapped_size)
        munmap(block, block->mapped_size);
    else
        free(block);
}

Arena *arena_create(jmp_buf *out_of_memory) {
    Arena *arena = malloc(sizeof *arena);
    if (arena) *arena = (Arena){.next_chunk = FIRST_CHUNK, .out_of_memory = out_of_memory};
    return arena;
}

Arena *arena_scratch(Arena *parent) {
    Arena *arena = arena_create(parent->out_of_memory);
    if (!arena) longjmp(*parent->out_of_memory, 1);
    arena->sibling = parent->children;
    if (arena->sibling) arena->sibling->link = &arena->sibling;
    arena->link = &parent->children;
    parent->children = arena;
    return arena;
}

void arena_release(Arena *arena) {
    for (const Cleanup *cleanup = arena->cleanups; cleanup; cleanup = cleanup->next) cleanup->run(cleanup->resource);
    for (Arena *child = arena->children, *next; child; child = next) {
        next = child->sibling;
        arena_release(child);
    }
    for (Block *block = arena->blocks, *next; block; block = next) {
        next = block->next;
        free_block(block);
    }
    if (arena->link) *arena->link = arena->sibling;
    if (arena->sibling) arena->sibling->link = arena->link;
    free(arena);
}

void arena_defer(Arena *arena, void (*cleanup)(void *), void *resource) {
    Cleanup *entry = NEW(arena, Cleanup);
    *entry = (Cleanup){arena->cleanups, cleanup, resource};
    arena->cleanups = entry;
}

static void *link_block(Block *block) {
    *block->link = block;
    if (block->next) block->next->link = &block->next;
    return block + 1;
}

static void *new_block(Arena *arena, size_t size, bool is_cleared) {
    if (size >= SIZE_MAX / 2) longjmp(*arena->out_of_memory, 1);
    size += sizeof(Block);
    Block *block = size >= MAPPED_SIZE ? map_block(NULL, size) : is_cleared ? calloc(1, size) : malloc(size);
    if (!block) longjmp(*arena->out_of_memory, 1);
    *block = (Block){arena->blocks, &arena->blocks, size >= MAPPED_SIZE ? block->mapped_size : 0};
    return link_block(block);
}

void arena_discard(void *items, size_t size) {
    if (size < LARGE_SIZE) return;
    Block *block = (Block *)items - 1;
    *block->link = block->next;
    if (block->next) block->next->link = block->link;
    free_block(block);
}

static __attribute__((noinline)) void make_room(Arena *arena, size_t size) {
    if (size >= arena->room + arena->uncleared_room) {
        size_t chunk = arena->next_chunk - sizeof(Block);
        arena->free = new_block(arena, chunk, false);
        arena->room = arena->next_chunk >= MAPPED_SIZE ? chunk : 0;
        arena->uncleared_room = chunk - arena->room;
        if (arena->next_chunk < LARGEST_CHUNK) arena->next_chunk *= 2;
    }
    size_t cleared = size + CLEARED_AHEAD < arena->uncleared_room ? size + CLEARED_AHEAD : arena->uncleared_room;
    memset(arena->free + arena->room, 0, cleared);
    arena->room += cleared;
    arena->uncleared_room -= cleared;
    ASAN_POISON_MEMORY_REGION(arena->free, arena->room);
}

void *arena_allocate(Arena *arena, size_t size) {
    if (size >= LARGE_SIZE) return new_block(arena, size, true);
    size_t padded = (size + RED_ZONE + ALIGNMENT - 1) & ~(size_t)(ALIGNMENT - 1);
    if (padded >= arena->room) make_room(arena, padded);
    void *bytes = arena->free;
    arena->free += padded;
    arena->room -= padded;
    ASAN_UNPOISON_MEMORY_REGION(bytes, size);
    return bytes;
}

static void *allocate_uncleared(Arena *arena, size_t size) {
    return size >= LARGE_SIZE ? new_block(arena, size, false) : arena_allocate(arena, size);
}

void *arena_copy(Arena *arena, const void *bytes, size_t size) {
    void *copy = allocate_uncleared(arena, size);
    return size ? memcpy(copy, bytes, size) : copy;
}

char *arena_string(Arena *arena, const char *text, size_t length) {
    char *copy = arena_allocate(arena, length + 1);
    return length ? memcpy(copy, text, length) : copy;
}

int32_t *arena_integers(Arena *arena, int32_t count, int32_t value) {
    int32_t *integers = NEW_ARRAY(arena, int32_t, count);
    if (value != 0)
        FOR_EACH (i, count) integers[i] = value;
    return integers;
}

void *vector_grow(Arena *arena, void *items, int32_t *capacity, int64_t needed, size_t item_size) {
    if (needed > INT32_MAX) longjmp(*arena->out_of_memory, 1);
    int64_t wanted = *capacity ? 2 * (int64_t)*capacity : 4;
    if (wanted < needed || wanted > INT32_MAX) wanted = needed;
    size_t old_size = (size_t)*capacity * item_size, new_size = (size_t)wanted * item_size;
    Block *block = items && old_size >= LARGE_SIZE ? (Block *)items - 1 : NULL;
    void *grown;
    if (block && (block->mapped_size || sizeof *block + new_size < MAPPED_SIZE)) {
        block =
            block->mapped_size ? map_block(block, sizeof *block + new_size) : realloc(block, sizeof *block + new_size);
        if (!block) longjmp(*arena->out_of_memory, 1);
        grown = link_block(block);
    } else {
        grown = allocate_uncleared(arena, new_size);
        if (items) memcpy(grown, items, old_size);
        arena_discard(items, old_size);
    }
    *capacity = (int32_t)wanted;
    return grown;
}

void vector_append(Arena *arena, IntVector *vector, const int32_t *items, int32_t count) {
    RESERVE(arena, *vector, count);
    FOR_EACH (i, count) vector->items[vector->count + i] = items[i];
    vector->count += count;
}

static int compare_integers(const void *left, const void *right) {
    int32_t one = *(const int32_t *)left, other = *(const int32_t *)right;
    return (one > other) - (one < other);
}

void vector_sort(IntVector vector) {
    if (vector.count > 0) qsort(vector.items, (size_t)vector.count, sizeof *vector.items, compare_integers);
}
