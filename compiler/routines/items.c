/* Values in memory: how arrays and records are laid out, where they are kept, and copying between layouts. */
#include "compiler/routines/writer.h"
#include "runtime/functions/support.h"

#include <string.h>

enum {
    MOST_AUTOMATIC_DOUBLES = 256, /* a larger array stays off the C stack */
    NUMBERS_PER_LINE = 6
};

bool type_is_single(const Type *type) {
    return type->rank == 0 && type->kind != TYPE_RECORD && type->kind != TYPE_TUPLE;
}

bool type_is_fixed(const Type *type) {
    FOR_EACH (i, type->rank)
        if (type->dimensions[i].size == SIZE_UNKNOWN) return false;
    return true;
}

bool type_has_boxes(const Type *type) {
    if (type->kind != TYPE_RECORD) return false;
    FOR_EACH (i, type->as.record->count) {
        const Type *field = type->as.record->fields[i].type;
        if (!type_is_fixed(field) || type_has_boxes(field)) return true;
    }
    return false;
}

static int32_t field_offset(const Record *record, int32_t field) {
    int32_t offset = 0;
    FOR_EACH (i, field) {
        const Type *type = record->fields[i].type;
        offset += type_is_fixed(type) ? type_element_count(type) * type_width(type) : 1;
    }
    return offset;
}

int32_t type_width(const Type *type) {
    return type->kind == TYPE_RECORD ? field_offset(type->as.record, type->as.record->count) : 1;
}

static bool have_same_layout(const Type *left, const Type *right) {
    if (left->kind != TYPE_RECORD || right->kind != TYPE_RECORD || left->as.record == right->as.record) return true;
    FOR_EACH (i, left->as.record->count) {
        const Type *a = left->as.record->fields[i].type, *b = right->as.record->fields[i].type;
        if (type_is_fixed(a) != type_is_fixed(b) || !have_same_layout(a, b)) return false;
        FOR_EACH (d, type_is_fixed(a) ? a->rank : 0)
            if (a->dimensions[d].size != b->dimensions[d].size) return false;
    }
    return true;
}

Item item_scalar(const Type *type, Code code) {
    return (Item){.type = type, .code = code};
}

Item item_at(Writer *w, const Type *type, const char *base, const Code *sizes) {
    if (type_is_single(type)) return item_scalar(type, code_format(w, C_ATOM, false, "%s[0]", base));
    Code *own = NEW_ARRAY(w->arena, Code, type->rank);
    FOR_EACH (i, type->rank)
        own[i] = type->dimensions[i].size != SIZE_UNKNOWN ? code_whole(w, type->dimensions[i].size)
                 : sizes                                  ? sizes[i]
                                                          : code_whole(w, 0);
    return (Item){.type = type, .code = code_whole(w, 0), .base = base, .sizes = own};
}

Item item_in_array(Writer *w, const Type *type, const char *array) {
    if (type->rank > SIM_MAX_RANK)
        report_unsupported(w->unit->compilation, w->span, "in a function, a large array of more than %d dimensions",
                           SIM_MAX_RANK);
    Code *sizes = NEW_ARRAY(w->arena, Code, type->rank);
    FOR_EACH (i, type->rank) sizes[i] = code_format(w, C_ATOM, true, "%s->size[%d]", array, i);
    return item_at(w, type, arena_printf(w->arena, "%s->at", array), sizes);
}

static bool have_same_sizes(Item left, Item right) {
    FOR_EACH (i, left.type->rank)
        if (strcmp(left.sizes[i].text, right.sizes[i].text) != 0) return false;
    return true;
}

/* The arguments of sim_reshape and its fellows that give a shape. */
static const char *shape_text(Writer *w, const Type *type, const Code *sizes) {
    return arena_printf(w->arena, "%d, %d, %s", type_width(type), type->rank, code_size_list(w, sizes, type->rank));
}

Item item_new(Writer *w, const Type *type, const Code *sizes, const Item *hint, const char *name) {
    Item item = item_at(w, type, "", sizes);
    if (hint && !hint->resizable && have_same_layout(hint->type, type) && have_same_sizes(*hint, item)) return *hint;
    bool is_zeroed = name != NULL, is_small = true;
    if (!name) name = writer_temporary(w);
    if (type_is_single(type)) {
        write_line(w, "double %s%s;", name, is_zeroed ? " = 0" : "");
        return item_scalar(type, code_format(w, C_ATOM, false, "%s", name));
    }
    Code extent = item_extent(w, item, 0);
    FOR_EACH (i, type->rank) is_small &= item.sizes[i].is_constant && item.sizes[i].number >= 0;
    if (is_small && extent.number <= MOST_AUTOMATIC_DOUBLES) {
        write_line(w, "double %s[%s]%s;", name, extent.number > 0 ? extent.text : "1",
                   is_zeroed || extent.number == 0 ? " = {0}" : "");
        item.base = name;
        return item;
    }
    write_line(w, "SimArray *%s = sim_array(s, %d, %s, %s);", name, writer_site(w, w->span), w->top,
               shape_text(w, type, item.sizes));
    w->top = name;
    return item_in_array(w, type, name);
}

Item item_new_resizable(Writer *w, const Type *type) {
    const char *name = writer_temporary(w);
    write_line(w, "SimArray *%s = sim_push(s, %s);", name, w->top);
    w->top = name;
    Item item = item_in_array(w, type, name);
    item.resizable = name;
    return item;
}

static Code leaf_code(Writer *w, TypeKind kind, Leaf leaf) {
    if (kind == TYPE_STRING) return code_string(w, leaf.string ? leaf.string : "");
    return code_number(w, leaf.number, kind != TYPE_REAL);
}

Item item_literal(Writer *w, const Type *type, const Leaf *leaves) {
    if (type_is_single(type)) return item_scalar(type, leaf_code(w, type->kind, leaves[0]));
    Text numbers = {.arena = w->arena};
    int32_t count = type_leaf_count(type);
    const TypeKind *kinds = type_leaf_kinds(w->arena, type);
    text_append(&numbers, count > 0 ? "[] = {" : "[] = {0");
    FOR_EACH (i, count) {
        if (i > 0) text_append(&numbers, i % NUMBERS_PER_LINE ? ", " : ",\n    ");
        text_append(&numbers, leaf_code(w, kinds[i], leaves[i]).text);
    }
    text_append(&numbers, "};");
    const char *name = unit_constant(w->unit, "literal", "values", "static const double ", text_string(&numbers));
    return item_at(w, type, name, NULL);
}

const char *item_address(Writer *w, Item item) {
    if (!item.base) return arena_printf(w->arena, "(double[]){%s}", item.code.text);
    if (item.code.is_constant && item.code.number == 0) return item.base;
    return arena_printf(w->arena, "&%s[%s]", item.base, item.code.text);
}

Code item_leaf(Writer *w, Item item, Code position) {
    if (!item.base) return item.code;
    const char *offset = code_plus(w, item.code, position).text;
    return code_format(w, strchr(offset, '(') ? C_CALL : C_ATOM, false, "%s[%s]", item.base, offset);
}

Code item_extent(Writer *w, Item item, int32_t first) {
    Code elements = item.sizes ? code_product(w, item.sizes + first, item.type->rank - first) : code_whole(w, 1);
    return code_times(w, elements, code_whole(w, type_width(item.type)));
}

static Item item_within(Writer *w, Item whole, const Type *type, const Code *sizes, Code offset) {
    if (type_is_single(type)) return item_scalar(type, item_leaf(w, whole, offset));
    Item part = item_at(w, type, whole.base, sizes);
    part.code = code_plus(w, whole.code, offset);
    return part;
}

Item item_part(Writer *w, Item item, int32_t count, Code position) {
    if (count == 0) return item;
    const Type *type =
        type_with_dimensions(w->arena, item.type, item.type->rank - count, item.type->dimensions + count);
    return item_within(w, item, type, item.sizes + count, code_times(w, position, item_extent(w, item, count)));
}

static Code field_position(Writer *w, const Record *record, int32_t field) {
    const char *name = unit_constant(w->unit, record->name ? record->name : "record", record->fields[field].name,
                                     "enum { ", arena_printf(w->arena, " = %d };", field_offset(record, field)));
    return (Code){name, C_ATOM, true, false, 0};
}

Item item_field(Writer *w, Item record, int32_t field, bool will_change) {
    const Type *type = record.type->as.record->fields[field].type;
    Code position = field_position(w, record.type->as.record, field);
    if (type_is_fixed(type)) return item_within(w, record, type, NULL, position);
    const char *box = writer_temporary(w), *handle = item_leaf(w, record, position).text;
    if (will_change)
        write_line(w, "SimArray *%s = sim_box_to_change(s, %d, &%s);", box, writer_site(w, w->span), handle);
    else
        write_line(w, "const SimArray *%s = sim_box(s, %s);", box, handle);
    w->unit->uses_boxes = true;
    return item_in_array(w, type, box);
}

void item_check_size(Writer *w, Code size, Code expected) {
    if (strcmp(size.text, expected.text) != 0)
        write_line(w, "SIM_SAME_SIZE(%s, %s, %d);", size.text, expected.text, writer_site(w, w->span));
}

void item_resize(Writer *w, Item item, const Code *sizes) {
    write_line(w, "sim_reshape(s, %d, %s, %s);", writer_site(w, w->span), item.resizable,
               shape_text(w, item.type, item_at(w, item.type, "", sizes).sizes));
}

static void store_field_by_field(Writer *w, Item target, Item source) {
    Block loop = {0};
    int32_t rank = target.type->rank;
    Code position = rank > 0 ? write_counted_loop(w, code_product(w, target.sizes, rank), &loop) : code_whole(w, 0);
    Item to = item_part(w, target, rank, position), from = item_part(w, source, rank, position);
    FOR_EACH (i, to.type->as.record->count) item_store_field(w, to, i, item_field(w, from, i, false));
    if (rank > 0) write_close(w, loop);
}

void item_store(Writer *w, Item target, Item source) {
    if (!target.base) {
        if (strcmp(target.code.text, source.code.text) != 0)
            write_line(w, "%s = %s;", target.code.text, source.code.text);
        return;
    }
    if (target.resizable) item_resize(w, target, source.sizes);
    FOR_EACH (i, target.type->rank)
        if (!target.resizable || target.sizes[i].is_constant) item_check_size(w, source.sizes[i], target.sizes[i]);
    if (!have_same_layout(target.type, source.type)) {
        store_field_by_field(w, target, source);
        return;
    }
    const char *to = item_address(w, target), *from = item_address(w, source);
    Code extent = item_extent(w, target, 0);
    if (strcmp(to, from) != 0 && !(extent.is_constant && extent.number == 0))
        write_line(w, "SIM_COPY(%s, %s, %s);", to, from, extent.text);
    if (type_has_boxes(target.type)) write_line(w, "sim_share_boxes(s);");
}

static Item new_field(Writer *w, Item record, int32_t field, const Code *sizes) {
    const Type *type = record.type->as.record->fields[field].type;
    if (type_is_fixed(type)) return item_field(w, record, field, true);
    const char *box = writer_temporary(w);
    write_line(w, "SimArray *%s = sim_new_box(s, %d, &%s, %s);", box, writer_site(w, w->span),
               item_leaf(w, record, field_position(w, record.type->as.record, field)).text,
               shape_text(w, type, item_at(w, type, "", sizes).sizes));
    w->unit->uses_boxes = true;
    return item_at(w, type, arena_printf(w->arena, "%s->at", box), sizes);
}

void item_store_field(Writer *w, Item record, int32_t field, Item source) {
    item_store(w, new_field(w, record, field, source.sizes), source);
}

static Item copy_as(Writer *w, Item item, const Type *type) {
    Item copy = item_new(w, type, item.sizes, NULL, NULL);
    item_store(w, copy, item);
    return copy;
}

Item item_convert(Writer *w, Item item, const Type *type) {
    if (have_same_layout(item.type, type)) return item;
    return copy_as(w, item, type_with_dimensions(w->arena, type, item.type->rank, item.type->dimensions));
}

Item item_copy(Writer *w, Item item) {
    return copy_as(w, item, item.type);
}

/* Gives each box of `zeros` the sizes of that of `model`. */
static void shape_boxes(Writer *w, Item zeros, Item model) {
    if (!type_has_boxes(zeros.type)) return;
    Block loop;
    int32_t rank = zeros.type->rank;
    Code position = write_counted_loop(w, code_product(w, zeros.sizes, rank), &loop);
    Item to = item_part(w, zeros, rank, position), from = item_part(w, model, rank, position);
    FOR_EACH (i, to.type->as.record->count) {
        Item field = item_field(w, from, i, false);
        shape_boxes(w, new_field(w, to, i, field.sizes), field);
    }
    write_close(w, loop);
}

Item item_zeros_like(Writer *w, Item item) {
    Item zeros = item_new(w, item.type, item.sizes, NULL, writer_temporary(w));
    shape_boxes(w, zeros, item);
    return zeros;
}
