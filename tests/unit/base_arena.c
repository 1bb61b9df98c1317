/* Arenas across the sizes at which they change how they get memory. */
#include "tests/unit/test.h"

#include <string.h>

TEST(allocations_are_zero_even_in_memory_that_was_used) {
    FOR_EACH (round, 2) {
        Arena *arena = arena_scratch(sandbox->arena);
        int32_t dirty_count = 0;
        FOR_EACH (i, 2000) {
            size_t size = i % 500 == 0 ? 5000000 : (size_t)(i * i % 20011) + 1;
            char *bytes = arena_allocate(arena, size);
            dirty_count += bytes[0] != 0 || memcmp(bytes, bytes + 1, size - 1) != 0;
            memset(bytes, 0xFF, size);
        }
        CU_ASSERT_EQUAL(dirty_count, 0);
        arena_release(arena);
    }
}

TEST(vectors_keep_their_items_as_they_grow_and_as_others_go) {
    enum { COUNT = 3000000 };
    Arena *arena = arena_scratch(sandbox->arena);
    IntVector kept = {0}, discarded = {0};
    FOR_EACH (i, COUNT) {
        PUSH(arena, kept, i);
        PUSH(arena, discarded, -i);
        if ((i & (i - 1)) == 0) DISCARD(discarded);
    }
    int32_t wrong_count = 0;
    FOR_EACH (i, COUNT) wrong_count += kept.items[i] != i;
    FOR_EACH (i, discarded.count) wrong_count += discarded.items[i] != discarded.count - COUNT - i;
    CU_ASSERT_EQUAL(wrong_count, 0);
    CU_ASSERT(discarded.count > 0);
    arena_release(arena);
}
