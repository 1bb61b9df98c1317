/* Keys, by which each function and each routine is made once. */
#include "compiler/routines/rewrite.h"

int32_t rewriter_place(Rewriter *rewriter, const Text *key, bool *is_new) {
    int32_t place = key_intern(rewriter->arena, &rewriter->keys, key->bytes.items, (size_t)key->bytes.count);
    *is_new = place == rewriter->functions.count;
    if (*is_new) PUSH(rewriter->arena, rewriter->functions, NULL);
    return place;
}

void key_add(Text *key, const void *pointer) {
    text_append_bytes(key, (const char *)&pointer, sizeof pointer);
}

void key_add_type(Text *key, const Type *type) {
    text_append_char(key, (char)('a' + type->kind));
    FOR_EACH (i, type->rank) text_append_bytes(key, (const char *)&type->dimensions[i].size, sizeof(int32_t));
    FOR_EACH (i, type_has_fields(type) ? type->as.record->count : 0) key_add_type(key, type->as.record->fields[i].type);
    text_append_char(key, ';');
}
