#include "compiler/flatten/slips.h"

#include "compiler/flatten/typing.h"
#include "runtime/io/number.h"

#include <string.h>

/* Other tools have entries of their own there, so only a slip of letter case or underscores is certain. */
static void check_spelling(Compilation *compilation, const AstModification *entries, const char *correct) {
    FOR_EACH (i, entries ? entries->arguments.count : 0) {
        const AstPart *part = &entries->arguments.items[i].name.parts.items[0];
        Text bare = {.arena = compilation->arena};
        for (const char *letter = part->name; *letter; letter++)
            if (*letter != '_') text_append_char(&bare, *letter);
        if (strcasecmp(text_string(&bare), correct) == 0 && strcmp(part->name, correct) != 0 &&
            span_is_users(compilation, part->span))
            report_warning(compilation, part->span, "ignored-setting", "'%s' is ignored; it is spelled '%s' (MLS 18.4)",
                           part->name, correct);
    }
}

void slips_check_experiment(Compilation *compilation, const AstModification *annotation) {
    static const char *const settings[] = {"StartTime", "StopTime", "Interval", "Tolerance"};
    check_spelling(compilation, annotation, "experiment");
    FOR_EACH (i, COUNT_OF(settings))
        check_spelling(compilation, ast_find_argument(annotation, "experiment"), settings[i]);
}

static bool is_plain_number(const Expr *expr) {
    return expr && expr->kind == EXPR_LITERAL && expr->type->rank == 0 && expr->type->kind <= TYPE_INTEGER;
}

void slips_check_bounds(Compilation *compilation, const Declaration *declaration, const Expr *value) {
    for (Attribute which = ATTRIBUTE_MIN; which <= ATTRIBUTE_MAX && is_plain_number(value); which++) {
        const Expr *bound = declaration->attributes[which].expr;
        if (!is_plain_number(bound)) continue;
        double number = value->as.literal.leaves->number, limit = bound->as.literal.leaves->number;
        if ((which == ATTRIBUTE_MIN ? number < limit : number > limit) && span_is_users(compilation, value->span))
            report_warning(compilation, value->span, "out-of-bounds", "this is %s of '%s', which is %s",
                           which == ATTRIBUTE_MIN ? "below the min" : "above the max", declaration->name,
                           sim_number_text(limit).text);
    }
}

static bool lacks_local(void *local, const Expr *expr) {
    if (expr && expr->kind == EXPR_LOCAL) return expr->as.local != local;
    FOR_EACH (i, expr ? expr_child_count(expr) : 0)
        if (!lacks_local(local, expr_child(expr, i))) return false;
    return true;
}

void slips_check_outputs(Compilation *compilation, const Function *function) {
    FOR_EACH (i, span_is_users(compilation, function->span) ? function->outputs.count : 0) {
        const Local *output = function->outputs.items[i];
        if (!output->binding && type_leaf_count(output->type) > 0 &&
            statements_visit(function->body, lacks_local, (void *)output))
            report_warning(compilation, output->span, "unset-output",
                           "nothing is assigned to the output '%s', so it stays zero (MLS 12.4.4)", output->name);
    }
}

/* NULL unless the expression names a whole variable. With a subscript, two uses may be of different elements. */
static const Node *whole_variable(const Expr *expr) {
    const Slot *slot = (const Slot *)expr;
    if (expr->kind != EXPR_SLOT || slot->kind != SLOT_VARIABLE || slot->step_count == 0) return NULL;
    FOR_EACH (i, slot->step_count)
        if (slot->steps[i].subscripts) return NULL;
    return slot_target(slot);
}

static const Expr *find_present_value(const Expr *expr, const Node *variable) {
    if (!expr || (expr->kind == EXPR_BUILTIN && expr->as.builtin.which == BUILTIN_PRE)) return NULL;
    const Expr *found = whole_variable(expr) == variable ? expr : NULL;
    for (int32_t i = 0; !found && i < expr_child_count(expr); i++)
        found = find_present_value(expr_child(expr, i), variable);
    return found;
}

void slips_check_update(Compilation *compilation, const Expr *left, const Expr *right) {
    const Node *variable = whole_variable(left);
    const Expr *use = variable ? find_present_value(right, variable) : NULL;
    if (use && span_is_users(compilation, use->span))
        report_warning(compilation, use->span, "missing-pre",
                       "this is the new value of '%s'; its value before the event is pre(%s)", variable->name,
                       variable->name);
}
