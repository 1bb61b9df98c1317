/* Subscripts and fields, for reading and for assigning.
 * A selection that is one run of leaves is used in place. Any other is a *walk*: nested loops over the dimensions that
 * remain, which copy between the scattered parts and a dense array. */
#include "compiler/routines/writer.h"

#include <string.h>

typedef struct {
    enum { ONE, ALL, LISTED } kind;
    Code position; /* from 0, for ONE */
    Item list;     /* for LISTED */
    const Expr *expr;
} Subscript;

/* The subscripts or the field applied in one step of a path such as a[i, :].b[2]. */
typedef struct {
    const Expr *expr;
    Subscript *subscripts;
} Step;

typedef struct {
    VECTOR(Step) steps;
    Item root;
} Path;

static Code checked_position(Writer *w, const Expr *subscript, Code value, Code size) {
    value = code_as_whole(w, value);
    if (subscript->type->kind == TYPE_BOOLEAN) return value;
    if (value.is_constant && size.is_constant && value.number >= 1 && value.number <= size.number)
        return code_whole(w, (int64_t)value.number - 1);
    if (strchr(value.text, '[') || strchr(value.text, ',')) value = code_hoist(w, value);
    return code_format(w, C_CALL, true, "SIM_AT(%s, %s, %d)", value.text, size.text, writer_site(w, subscript->span));
}

static const Expr *selected_from(const Expr *expr) {
    return expr->kind == EXPR_FIELD       ? expr->as.field.record
           : expr->kind == EXPR_SUBSCRIPT ? expr->as.subscript.array
                                          : NULL;
}

static Step write_step(Writer *w, const Expr *expr) {
    if (expr->kind == EXPR_FIELD) return (Step){expr, NULL};
    ExprList list = expr->as.subscript.subscripts;
    Subscript *subscripts = NEW_ARRAY(w->arena, Subscript, list.count);
    FOR_EACH (i, list.count) {
        const Expr *subscript = list.items[i];
        subscripts[i] = (Subscript){!subscript ? ALL : subscript->type->rank ? LISTED : ONE, .expr = subscript};
        if (subscripts[i].kind == ONE) subscripts[i].position = write_scalar(w, subscript);
        if (subscripts[i].kind == LISTED) subscripts[i].list = write_value(w, subscript, NULL);
    }
    return (Step){expr, subscripts};
}

/* The dimensions up to the last that is not taken whole. */
static int32_t subscripted_rank(Step step) {
    int32_t count = step.expr->as.subscript.subscripts.count;
    while (count > 0 && step.subscripts[count - 1].kind == ALL) count--;
    return count;
}

static int32_t walked_rank(Step step, Item item) {
    if (!step.subscripts) return item.type->rank;
    int32_t count = 0;
    FOR_EACH (i, subscripted_rank(step)) count += step.subscripts[i].kind != ONE;
    return count;
}

/* The loops that have been opened, with their lengths and their position in row-major order. */
typedef struct {
    VECTOR(Block) loops;
    Code position;
} Walk;

static Code walk_dimension(Writer *w, Walk *walk, Code size) {
    Block loop;
    Code position = write_counted_loop(w, size, &loop);
    PUSH(w->arena, walk->loops, loop);
    walk->position = walk->loops.count == 1 ? position : code_plus(w, code_times(w, walk->position, size), position);
    return position;
}

static void walk_end(Writer *w, const Walk *walk) {
    for (int32_t i = walk->loops.count - 1; i >= 0; i--) write_close(w, walk->loops.items[i]);
}

static Code walked_size(Step step, Item item, int32_t dimension) {
    bool is_listed = step.subscripts && step.subscripts[dimension].kind == LISTED;
    return is_listed ? step.subscripts[dimension].list.sizes[0] : item.sizes[dimension];
}

/* The part that a step selects, at the present position of the loops that it opens. For a field, the record. */
static Item walk_step(Writer *w, Walk *walk, Step step, Item item) {
    int32_t count = step.subscripts ? subscripted_rank(step) : item.type->rank;
    Code offset = code_whole(w, 0);
    FOR_EACH (i, count) {
        Subscript subscript = step.subscripts ? step.subscripts[i] : (Subscript){.kind = ALL};
        Code position =
            subscript.kind == ONE ? subscript.position : walk_dimension(w, walk, walked_size(step, item, i));
        if (subscript.kind == LISTED) position = item_leaf(w, subscript.list, position);
        if (subscript.kind != ALL) position = checked_position(w, subscript.expr, position, item.sizes[i]);
        offset = i == 0 ? position : code_plus(w, code_times(w, offset, item.sizes[i]), position);
    }
    return item_part(w, item, count, offset);
}

/* The sizes of what a step selects. Those of a field that is a box are known only inside the walk. */
static Code *selected_sizes(Writer *w, Step step, Item item) {
    Code *sizes = NEW_ARRAY(w->arena, Code, step.expr->type->rank);
    int32_t rank = 0;
    FOR_EACH (i, item.type->rank)
        if (!step.subscripts || step.subscripts[i].kind != ONE) sizes[rank++] = walked_size(step, item, i);
    for (; rank < step.expr->type->rank; rank++) {
        int32_t size = step.expr->type->dimensions[rank].size;
        sizes[rank] = code_whole(w, size == SIZE_UNKNOWN ? 0 : size);
    }
    return sizes;
}

static Item gather(Writer *w, Step step, Item item) {
    const Type *type = step.expr->type;
    int32_t walked = walked_rank(step, item);
    Code *sizes = selected_sizes(w, step, item);
    bool is_sized_inside =
        !step.subscripts && !type_is_fixed(item.type->as.record->fields[step.expr->as.field.index].type);
    Item result = is_sized_inside ? item_new_resizable(w, type) : item_new(w, type, sizes, NULL, NULL);
    if (is_sized_inside) item_resize(w, result, sizes);
    FOR_EACH (d, walked)
        if (result.sizes[d].is_constant) item_check_size(w, sizes[d], result.sizes[d]);
    Walk walk = {0};
    Item part = walk_step(w, &walk, step, item);
    if (!step.subscripts) part = item_field(w, part, step.expr->as.field.index, false);
    if (is_sized_inside) {
        FOR_EACH (d, part.type->rank) sizes[walked + d] = part.sizes[d];
        Block first = write_open(w, "if (%s == 0)", walk.position.text);
        item_resize(w, result, sizes);
        write_close(w, first);
    }
    item_store(w, item_part(w, result, walked, walk.position), part);
    walk_end(w, &walk);
    result.resizable = NULL;
    return result;
}

Item write_selection(Writer *w, const Expr *expr) {
    Item item = write_value(w, selected_from(expr), NULL);
    if (item.parts) return item.parts[expr->as.field.index];
    Step step = write_step(w, expr);
    if (walked_rank(step, item) > 0) return gather(w, step, item);
    if (!step.subscripts) return item_field(w, item, expr->as.field.index, false);
    Item part = walk_step(w, &(Walk){0}, step, item);
    if (part.base) part.code = code_hoist(w, part.code);
    return part;
}

static void write_path(Writer *w, Path *path, const Expr *target) {
    if (!selected_from(target)) {
        path->root = *(const Item *)map_get(&w->variables, target->as.local);
        return;
    }
    write_path(w, path, selected_from(target));
    Step step = write_step(w, target);
    PUSH(w->arena, path->steps, step);
}

/* After a walk, a step's subscripts also cover the dimensions walked so far; those are whole. */
static bool skip_walked(Writer *w, Step *step, int32_t walked) {
    if (!step->subscripts || walked == 0) return true;
    FOR_EACH (i, walked)
        if (step->subscripts[i].kind != ALL) return false;
    Expr *rest = arena_copy(w->arena, step->expr, sizeof *rest);
    rest->as.subscript.subscripts.count -= walked;
    *step = (Step){rest, step->subscripts + walked};
    return true;
}

static void scatter(Writer *w, const Path *path, int32_t next, int32_t walked_before, Item target, Item value) {
    if (next == path->steps.count) {
        item_store(w, target, value);
        return;
    }
    Step step = path->steps.items[next];
    if (!skip_walked(w, &step, walked_before)) {
        report_unsupported(w->unit->compilation, step.expr->span, "assigning to a part of a slice");
        return;
    }
    int32_t walked = 0;
    FOR_EACH (i, step.subscripts ? subscripted_rank(step) : target.type->rank)
        if (!step.subscripts || step.subscripts[i].kind != ONE)
            item_check_size(w, value.sizes[walked++], walked_size(step, target, i));
    Walk walk = {0};
    target.resizable = NULL;
    Item part = walk_step(w, &walk, step, target), source = item_part(w, value, walked, walk.position);
    if (part.base) part.code = code_hoist(w, part.code);
    if (step.subscripts)
        scatter(w, path, next + 1, walked_before + walked, part, source);
    else if (next + 1 == path->steps.count)
        item_store_field(w, part, step.expr->as.field.index, source);
    else
        scatter(w, path, next + 1, walked_before + walked, item_field(w, part, step.expr->as.field.index, true),
                source);
    walk_end(w, &walk);
}

void write_store(Writer *w, const Expr *target, Item value) {
    Path path = {0};
    write_path(w, &path, target);
    scatter(w, &path, 0, 0, path.root, value);
}

static bool mentions(Arena *arena, Map *seen, const Expr *expr, const Local *local) {
    if (!expr || expr->kind == EXPR_LITERAL || map_get(seen, expr)) return false;
    if (expr->kind == EXPR_LOCAL) return expr->as.local == local;
    map_put(arena, seen, expr, expr);
    FOR_EACH (i, expr_child_count(expr))
        if (mentions(arena, seen, expr_child(expr, i), local)) return true;
    return false;
}

void write_assignment(Writer *w, const Expr *target, const Expr *value) {
    const Local *root = target_root(target);
    bool is_whole = target->kind == EXPR_LOCAL;
    bool may_overlap = !type_is_single(target->type) && mentions(w->arena, &(Map){0}, value, root);
    bool can_build_in_place = is_whole && !may_overlap && (!type_is_single(target->type) || value->kind == EXPR_CALL);
    Item item = write_value(w, value, can_build_in_place ? map_get(&w->variables, root) : NULL);
    write_store(w, target, may_overlap && !is_whole ? item_copy(w, item) : item);
}
