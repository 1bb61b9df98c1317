/* Templates: typed trees that serve many places. Sealing a tree gives each of its slots a position in the row; a use
 * then checks the guards and writes one row of operands. */
#include "compiler/flatten/linear.h"

enum {
    /* The latest used; enough for the faces, edges and corners of a grid. A loop whose every iteration differs must not
     * search them all. */
    VARIANTS_TRIED = 32,
    ROWS_BEFORE_LINEAR = 4 /* fewer uses do not repay looking for the linear form */
};

typedef struct {
    const Context *context;
    Variant *variant;
    int32_t seal;
    bool needs_sizes;
} Sealer;

static const Expr *seal_slot(Sealer *sealer, const Slot *original) {
    if (original->seal == sealer->seal) return &original->expr;
    Variant *variant = sealer->variant;
    Slot *slot = original->seal ? COPY_ARRAY(sealer->context->arena, original, 1) : (Slot *)original;
    int32_t count = type_leaf_count(slot->expr.type);
    if (count < 0 || count > MAX_LEAF_COUNT - variant->row_size) {
        typing_error(sealer->context, slot->expr.span, "limit", "an equation reads at most %d values", MAX_LEAF_COUNT);
        variant->is_broken = true;
        return &slot->expr;
    }
    slot->seal = sealer->seal;
    slot->expr.as.slot = variant->row_size;
    variant->row_size += count;
    variant->is_varying |= expr_is_varying(&slot->expr);
    if (count > 0) PUSH(sealer->context->arena, variant->slots, slot);
    return &slot->expr;
}

static const Expr *seal_expr(Sealer *sealer, const Expr *expr) {
    if (!expr) return NULL;
    if (is_error(expr)) sealer->variant->is_broken = true;
    if (expr->kind == EXPR_SLOT) return seal_slot(sealer, (const Slot *)expr);
    int32_t count = expr_child_count(expr);
    const Expr **children = NULL;
    FOR_EACH (i, count) {
        const Expr *child = expr_child(expr, i);
        const Expr *sealed = seal_expr(sealer, child);
        if (sealed != child && !children) {
            children = NEW_ARRAY(sealer->context->arena, const Expr *, count);
            FOR_EACH (j, i) children[j] = expr_child(expr, j);
        }
        if (children) children[i] = sealed;
    }
    if (sealer->needs_sizes && !sealer->variant->is_broken && !sealer->variant->unsized &&
        type_leaf_count(expr->type) == SIZE_UNKNOWN && expr->type->kind != TYPE_FUNCTION)
        sealer->variant->unsized = expr;
    return children ? expr_with_children(sealer->context->arena, expr, children) : expr;
}

/* Statements are made for one variant, so they can be changed in place. */
static void seal_statements(Sealer *sealer, StatementList list) {
    FOR_EACH (i, list.count) {
        Statement *statement = (Statement *)list.items[i];
        switch (statement->kind) {
        case STATEMENT_EQUATION:
        case STATEMENT_ASSIGNMENT:
            statement->as.sides.left = seal_expr(sealer, statement->as.sides.left);
            statement->as.sides.right = seal_expr(sealer, statement->as.sides.right);
            break;
        case STATEMENT_CALL: statement->as.call = seal_expr(sealer, statement->as.call); break;
        case STATEMENT_IF:
        case STATEMENT_WHEN:
            FOR_EACH (j, statement->as.branches.count) {
                Branch *branch = (Branch *)&statement->as.branches.items[j];
                branch->condition = seal_expr(sealer, branch->condition);
                seal_statements(sealer, branch->body);
            }
            break;
        case STATEMENT_FOR:
        case STATEMENT_WHILE:
            statement->as.loop.control = seal_expr(sealer, statement->as.loop.control);
            seal_statements(sealer, statement->as.loop.body);
            break;
        case STATEMENT_BREAK:
        case STATEMENT_RETURN: break;
        }
    }
}

static Variant *make_variant(const Context *context, VariantMaker *make, const void *source) {
    Flattener *flattener = context->flattener;
    Variant *variant = NEW(context->arena, Variant);
    variant->shared_row = -1;
    Context recording = *context;
    recording.recording = &variant->recording;
    int32_t known_errors = flattener->compilation->error_count;
    make(&recording, source, variant);
    Sealer sealer = {context, variant, ++flattener->seal_count, !context->is_algorithm};
    variant->expr = seal_expr(&sealer, variant->expr);
    seal_statements(&sealer, variant->statements);
    /* A size may be unknown because of an error that has been reported. */
    variant->is_broken |= variant->unsized && flattener->compilation->error_count > known_errors;
    return variant;
}

static bool write_row(const Context *context, Variant *variant, bool reports, int32_t *row) {
    Flattener *flattener = context->flattener;
    if (variant->shared_row >= 0) {
        *row = variant->shared_row;
        return true;
    }
    *row = flattener->model->operands.count;
    if (variant->linear && linear_row_write(flattener, variant->linear, context->place)) return true;
    if (variant->unsized) {
        typing_error(context, variant->unsized->span, "unknown-size",
                     "the size of this array must be known before simulation (MLS 10.1)");
        return false;
    }
    int32_t bottom = flattener->row.count;
    bool is_written = true;
    for (int32_t i = 0; is_written && i < variant->slots.count; i++) {
        const Slot *slot = variant->slots.items[i];
        is_written = slot_append_operands(flattener, slot, context->place, reports);
        int32_t end = i + 1 < variant->slots.count ? variant->slots.items[i + 1]->expr.as.slot : variant->row_size;
        if (!is_written || flattener->row.count - bottom == end) continue;
        is_written = false;
        if (reports)
            typing_error(context, slot->expr.span, "size-mismatch", "these elements differ in size (MLS 10.1)");
    }
    *row = flattener->model->operands.count;
    if (is_written && variant->row_size > 0)
        vector_append(context->arena, &flattener->model->operands, flattener->row.items + bottom, variant->row_size);
    if (is_written && !variant->is_varying) variant->shared_row = *row;
    if (is_written && ++variant->row_count == ROWS_BEFORE_LINEAR) variant->linear = linear_row(context->arena, variant);
    flattener->row.count = bottom;
    return is_written;
}

static void move_to_end(Variants *variants, int32_t position) {
    Variant *moved = variants->items[position];
    for (; position + 1 < variants->count; position++) variants->items[position] = variants->items[position + 1];
    LAST(*variants) = moved;
}

Variant *template_variant(const Context *context, Variants *variants, VariantMaker *make, const void *source,
                          int32_t *row) {
    for (int32_t i = variants->count - 1; i >= 0 && i >= variants->count - VARIANTS_TRIED; i--) {
        Variant *variant = variants->items[i];
        if (!recording_holds(context->flattener, &variant->recording, context->place)) continue;
        if (variant->is_broken) return NULL;
        if (row && !write_row(context, variant, false, row)) continue;
        move_to_end(variants, i);
        return variant;
    }
    Variant *variant = make_variant(context, make, source);
    PUSH(context->arena, *variants, variant);
    return !variant->is_broken && (!row || write_row(context, variant, true, row)) ? variant : NULL;
}

Formula template_formula(const Context *context, Variants *variants, VariantMaker *make, const void *source) {
    int32_t row = 0;
    const Variant *variant = template_variant(context, variants, make, source, &row);
    return variant ? (Formula){variant->expr, row, variant->row_size} : (Formula){0};
}

void template_equation(const Context *context, Variants *variants, VariantMaker *make, const void *source,
                       Template form) {
    Flattener *flattener = context->flattener;
    FlatModel *model = flattener->model;
    int32_t row = 0;
    Variant *variant = template_variant(context, variants, make, source, &row);
    if (!variant || variant->statements.count == 0) return;
    if (!variant->form) {
        form.index = model->templates.count;
        form.body = variant->statements;
        form.row_size = variant->row_size;
        variant->form = COPY_ARRAY(context->arena, &form, 1);
        PUSH(context->arena, model->templates, variant->form);
    }
    int32_t scope = declare_scope(flattener, context->place.node, context->place.occurrence);
    PUSH(context->arena, model->equations, (Equation){variant->form, row, scope, form.span});
}
