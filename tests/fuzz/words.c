/* Mutations for text with a grammar. Nearly all changes of bytes end in the parser; most of these get past it. */
#include "compiler/base/arena.h"
#include "tests/support/random.h"

#include <ctype.h>
#include <string.h>

size_t LLVMFuzzerMutate(uint8_t *bytes, size_t size, size_t capacity);
size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size, size_t capacity, unsigned seed);

enum { LONGEST_PIECE = 256 };

typedef struct {
    size_t start, end;
} Piece;

static bool is_in_word(uint8_t byte) {
    return isalnum(byte) || byte == '_';
}

static bool is_in_statement(uint8_t byte) {
    return byte != ';' && byte != '\n';
}

static bool is_in_operand(uint8_t byte) {
    return !strchr("=,;<>\n", byte);
}

/* The run of such bytes at or after a random place. */
static Piece some_piece(Random *random, const uint8_t *bytes, size_t size, bool (*belongs)(uint8_t)) {
    size_t start = (size_t)random_below(random, (int32_t)size);
    while (start < size && !belongs(bytes[start])) start++;
    size_t end = start;
    while (start > 0 && belongs(bytes[start - 1])) start--;
    while (end < size && belongs(bytes[end])) end++;
    return (Piece){start, end};
}

static size_t replace(uint8_t *bytes, size_t size, size_t capacity, Piece old, const void *text, size_t length) {
    uint8_t copy[LONGEST_PIECE];
    if (length > sizeof copy || size - (old.end - old.start) + length > capacity) return size;
    memcpy(copy, text, length);
    memmove(bytes + old.start + length, bytes + old.end, size - old.end);
    memcpy(bytes + old.start, copy, length);
    return size - (old.end - old.start) + length;
}

size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size, size_t capacity, unsigned seed) {
    static bool (*const kinds[])(uint8_t) = {is_in_word, is_in_statement, is_in_operand};
    static const char *const edges[] = {"0",    "1",    "(-1)", "2147483647", "1e308", "time",
                                        "true", "\"\"", ":",    "end",        "{1,2}", "(1:0)"};
    Random random = {seed};
    int32_t choice = random_below(&random, 4 * COUNT_OF(kinds));
    if (size == 0 || choice > COUNT_OF(kinds)) return LLVMFuzzerMutate(bytes, size, capacity);
    if (choice == COUNT_OF(kinds)) {
        const char *edge = edges[random_below(&random, COUNT_OF(edges))];
        return replace(bytes, size, capacity, some_piece(&random, bytes, size, is_in_word), edge, strlen(edge));
    }
    Piece old = some_piece(&random, bytes, size, kinds[choice]),
          other = some_piece(&random, bytes, size, kinds[choice]);
    return replace(bytes, size, capacity, old, bytes + other.start, other.end - other.start);
}
