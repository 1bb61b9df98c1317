/* Names, values and expressions of the flat model in Modelica syntax. */
#include "compiler/flat/flat.h"

#include "compiler/flat/precedence.h"
#include "runtime/io/number.h"

#include <string.h>

void flat_print_subscripts(Text *text, const Type *array, int32_t element) {
    int32_t block = type_element_count(array);
    FOR_EACH (i, array->rank) {
        const Dimension *dimension = &array->dimensions[i];
        block = dimension->size > 0 ? block / dimension->size : 0;
        int32_t position = block > 0 ? element / block % dimension->size : 0;
        text_append_char(text, i == 0 ? '[' : ',');
        if (dimension->index) {
            Leaf index = {.number = position + (dimension->index->kind != TYPE_BOOLEAN)};
            flat_print_value(text, (Value){dimension->index, &index});
        } else {
            text_append_integer(text, position + 1);
        }
    }
    if (array->rank > 0) text_append_char(text, ']');
}

void flat_print_scope(Text *text, const FlatModel *model, int32_t scope) {
    if (scope <= 0) return;
    const Scope *own = &model->scopes.items[scope];
    flat_print_scope(text, model, own->parent);
    if (own->parent > 0) text_append_char(text, '.');
    text_append(text, own->name);
    if (own->array) flat_print_subscripts(text, own->array, own->element);
}

/* MLS 2.3.3. */
static bool is_reserved(const char *name) {
    static const char keywords[] =
        " algorithm and annotation block break class connect connector constant constrainedby der discrete each else"
        " elseif elsewhen encapsulated end enumeration equation expandable extends external false final flow for"
        " function if import impure in initial inner input loop model not operator or outer output package parameter"
        " partial protected public pure record redeclare replaceable return stream then true type when while within"
        " Boolean Integer Real String "; /* MLS 4.8 */
    size_t size = strlen(name);
    for (const char *at = keywords; size > 1 && (at = strstr(at + 1, name));)
        if (at[-1] == ' ' && at[size] == ' ') return true;
    return false;
}

static bool is_quoted(const char *name) {
    if (*name++ != '\'') return false;
    while (*name && *name != '\'') name += name[0] == '\\' && name[1] ? 2 : 1;
    return *name && !name[1];
}

void flat_print_identifier(Text *text, const char *name) {
    static const char letters[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_0123456789";
    if (is_quoted(name) || (!name[strspn(name, letters)] && *name > '9' && !is_reserved(name))) {
        text_append(text, name);
        return;
    }
    text_append_char(text, '\'');
    for (; *name; name++) {
        if (*name == '\'' || *name == '\\') text_append_char(text, '\\');
        text_append_char(text, *name);
    }
    text_append_char(text, '\'');
}

void flat_print_declaration_name(Text *text, const FlatModel *model, const Declaration *declaration) {
    flat_print_scope(text, model, declaration->scope);
    if (declaration->scope > 0) text_append_char(text, '.');
    flat_print_identifier(text, declaration->name);
}

void flat_print_variable(Text *text, const FlatModel *model, int32_t variable) {
    const Declaration *declaration = flat_declaration_of(model, variable);
    flat_print_declaration_name(text, model, declaration);
    flat_print_subscripts(text, declaration->type, variable - declaration->first_variable);
}

const char *flat_variable_name(Arena *arena, const FlatModel *model, int32_t variable) {
    Text text = {.arena = arena};
    flat_print_variable(&text, model, variable);
    return text_string(&text);
}

void flat_print_string(Text *text, const char *string) {
    static const char escaped[] = "\"\\\a\b\f\n\r\t\v", letters[] = "\"\\abfnrtv";
    text_append_char(text, '"');
    for (; string && *string; string++) {
        const char *special = strchr(escaped, *string);
        if (special) text_append_char(text, '\\');
        text_append_char(text, special ? letters[special - escaped] : *string);
    }
    text_append_char(text, '"');
}

static void print_leaf(Text *text, const Type *type, Leaf leaf) {
    if (type->kind == TYPE_STRING)
        flat_print_string(text, leaf.string);
    else if (type->kind == TYPE_BOOLEAN)
        text_append(text, leaf.number != 0 ? "true" : "false");
    else if (type->kind == TYPE_ENUMERATION && leaf.number >= 1 && leaf.number <= type->as.enumeration->count)
        text_printf(text, "%s.%s", type_name(type), type->as.enumeration->literals[(int32_t)leaf.number - 1]);
    else
        text_append(text, sim_number_text(leaf.number).text);
}

/* The leaves of a value, those of a slot, or their texts. */
typedef struct {
    const Leaf *leaves;
    const FlatModel *model;
    const Operand *operands;
    const char *const *texts;
} LeafReader;

/* Whether the operands are one whole declared array, which is then printed by name. */
static bool print_whole_array(Text *text, const Type *type, int32_t dimension, LeafReader *reader) {
    if (!reader->operands || type_has_fields(type) || reader->operands[0] < 0) return false;
    const Declaration *declaration = flat_declaration_of(reader->model, reader->operands[0]);
    if (declaration->type->rank != type->rank - dimension) return false;
    FOR_EACH (i, declaration->type->rank)
        if (declaration->type->dimensions[i].size != type->dimensions[dimension + i].size) return false;
    int32_t count = type_element_count(declaration->type);
    FOR_EACH (i, count)
        if (reader->operands[i] != declaration->first_variable + i) return false;
    flat_print_declaration_name(text, reader->model, declaration);
    reader->operands += count;
    return true;
}

static void print_empty_array(Text *text, const Type *type, int32_t dimension) {
    text_append(text, "fill(");
    print_leaf(text, type, type->kind == TYPE_STRING ? (Leaf){.string = ""} : (Leaf){.number = 0});
    for (; dimension < type->rank; dimension++) text_printf(text, ", %d", type->dimensions[dimension].size);
    text_append_char(text, ')');
}

static void print_leaves(Text *text, const Type *type, int32_t dimension, LeafReader *reader) {
    if (dimension < type->rank && type_element_count(type) == 0) {
        print_empty_array(text, type, dimension);
    } else if (dimension < type->rank) {
        if (print_whole_array(text, type, dimension, reader)) return;
        FOR_EACH (i, type->dimensions[dimension].size) {
            text_append(text, i == 0 ? "{" : ", ");
            print_leaves(text, type, dimension + 1, reader);
        }
        text_append_char(text, '}');
    } else if (type_has_fields(type)) {
        text_printf(text, "%s(", type->kind == TYPE_RECORD ? type_name(type) : "");
        FOR_EACH (i, type->as.record->count) {
            if (i > 0) text_append(text, ", ");
            print_leaves(text, type->as.record->fields[i].type, 0, reader);
        }
        text_append_char(text, ')');
    } else if (reader->texts) {
        text_append(text, *reader->texts++);
    } else if (reader->leaves) {
        print_leaf(text, type, *reader->leaves++);
    } else if (reader->operands) {
        Operand operand = *reader->operands++;
        if (operand >= 0)
            flat_print_variable(text, reader->model, operand);
        else
            print_leaf(text, type, (Leaf){.number = reader->model->numbers.items[~operand]});
    }
}

void flat_print_value(Text *text, Value value) {
    print_leaves(text, value.type, 0, &(LeafReader){.leaves = value.leaves});
}

void flat_print_leaves(Text *text, const Type *type, const char *const *leaves) {
    print_leaves(text, type, 0, &(LeafReader){.texts = leaves});
}

/* MLS 3.2, from the loosest to the tightest. */
typedef struct {
    Text *text;
    const FlatModel *model;
    const Operand *row;
} Printer;

static Level level_of_operator(BinaryOperator op) {
    if (binary_is_relation(op)) return LEVEL_RELATION;
    if (op == BINARY_AND || op == BINARY_OR) return op == BINARY_AND ? LEVEL_AND : LEVEL_OR;
    return op == BINARY_POWER || op == BINARY_MATRIX_POWER ? LEVEL_POWER : LEVEL_PRODUCT;
}

static bool is_negative_number(const Printer *printer, const Expr *expr) {
    if (!type_is_number(expr->type)) return false;
    if (expr->kind == EXPR_LITERAL) return !expr->as.literal.name && expr->as.literal.leaves[0].number < 0;
    Operand operand = printer->row[expr->as.slot];
    return operand < 0 && printer->model->numbers.items[~operand] < 0;
}

static Level level_of(const Printer *printer, const Expr *expr) {
    switch (expr->kind) {
    case EXPR_LITERAL:
    case EXPR_SLOT: return is_negative_number(printer, expr) ? LEVEL_SUM : LEVEL_PRIMARY;
    case EXPR_NEGATE:
    case EXPR_SUM: return LEVEL_SUM;
    case EXPR_NOT: return LEVEL_NOT;
    case EXPR_BINARY: return level_of_operator(expr->as.binary.op);
    case EXPR_IF: return LEVEL_IF;
    case EXPR_RANGE: return LEVEL_RANGE;
    default: return LEVEL_PRIMARY;
    }
}

static void print_bare(const Printer *printer, const Expr *expr);

static void print_at(const Printer *printer, const char *before, const Expr *expr, Level least) {
    bool is_enclosed = level_of(printer, expr) < least;
    text_append(printer->text, before);
    if (is_enclosed) text_append_char(printer->text, '(');
    print_bare(printer, expr);
    if (is_enclosed) text_append_char(printer->text, ')');
}

static void print_list(const Printer *printer, const char *brackets, ExprList list, const char *absent) {
    text_append_char(printer->text, brackets[0]);
    FOR_EACH (i, list.count) {
        if (i > 0) text_append(printer->text, ", ");
        if (list.items[i])
            print_bare(printer, list.items[i]);
        else
            text_append(printer->text, absent);
    }
    text_append_char(printer->text, brackets[1]);
}

static void print_sum(const Printer *printer, const Expr *expr) {
    ExprList terms = expr->as.sum.terms;
    bool is_dotted = false;
    FOR_EACH (i, terms.count) is_dotted |= terms.items[i]->type->rank != expr->type->rank;
    FOR_EACH (i, terms.count) {
        bool is_subtracted = expr->as.sum.is_subtracted[i];
        if (i > 0) text_printf(printer->text, " %s%c ", is_dotted ? "." : "", is_subtracted ? '-' : '+');
        print_at(printer, i == 0 && is_subtracted ? "-" : "", terms.items[i],
                 i == 0 && !is_subtracted ? LEVEL_SUM : LEVEL_PRODUCT);
    }
}

static void print_binary(const Printer *printer, const Expr *expr) {
    BinaryOperator op = expr->as.binary.op;
    const Expr *left = expr->as.binary.left, *right = expr->as.binary.right;
    Level level = level_of_operator(op);
    bool is_dotted = (op == BINARY_MULTIPLY && left->type->rank > 0 && right->type->rank > 0) ||
                     (op == BINARY_DIVIDE && right->type->rank > 0) || (op == BINARY_POWER && expr->type->rank > 0);
    const char *space = is_dotted || level < LEVEL_PRODUCT ? " " : "";
    print_at(printer, "", left, level + (level == LEVEL_POWER || level == LEVEL_RELATION));
    text_printf(printer->text, "%s%s%s", space, is_dotted ? "." : "", binary_symbol(op));
    print_at(printer, space, right, level + 1);
}

static void print_iteration(const Printer *printer, const char *brackets, const Expr *expr) {
    text_append_char(printer->text, brackets[0]);
    print_bare(printer, expr->as.comprehension.body);
    text_printf(printer->text, " for %s in ", expr->as.comprehension.iterator->name);
    print_bare(printer, expr->as.comprehension.range);
    text_append_char(printer->text, brackets[1]);
}

static void print_builtin(const Printer *printer, const Expr *expr) {
    Builtin which = expr->as.builtin.which;
    ExprList arguments = expr->as.builtin.arguments;
    text_append(printer->text, which == BUILTIN_TO_ENUMERATION ? type_name(expr->type) : builtin_name(which));
    if (which >= BUILTIN_SUM && which <= BUILTIN_LARGEST && arguments.items[0]->kind == EXPR_COMPREHENSION) {
        print_iteration(printer, "()", arguments.items[0]);
    } else if (which == BUILTIN_STRING || which == BUILTIN_STRING_FORMAT) {
        static const char *const names[] = {"(", ", minimumLength = ", ", leftJustified = ", ", significantDigits = "};
        FOR_EACH (i, arguments.count - (which == BUILTIN_STRING && arguments.items[0]->type->kind != TYPE_REAL))
            print_at(printer, i > 0 && which == BUILTIN_STRING_FORMAT ? ", format = " : names[i], arguments.items[i],
                     LEVEL_IF);
        text_append_char(printer->text, ')');
    } else if (which == BUILTIN_ASSERT) {
        print_at(printer, "(", arguments.items[0], LEVEL_IF);
        print_at(printer, ", ", arguments.items[1], LEVEL_IF);
        const Expr *level = arguments.items[2];
        if (level->kind != EXPR_LITERAL || level->as.literal.leaves[0].number != 1)
            print_at(printer, ", ", level, LEVEL_IF);
        text_append_char(printer->text, ')');
    } else {
        print_list(printer, "()", arguments, "");
    }
}

static const char *callee_name(const Expr *call) {
    return call->as.call.through ? call->as.call.through->name : call->as.call.function->name;
}

static void print_function_argument(const Printer *printer, const Expr *expr) {
    const char *separator = "";
    text_printf(printer->text, "function %s(", callee_name(expr));
    FOR_EACH (i, expr->as.call.arguments.count) {
        if (!expr->as.call.arguments.items[i]) continue;
        text_printf(printer->text, "%s%s = ", separator, expr->as.call.function->inputs.items[i]->name);
        print_bare(printer, expr->as.call.arguments.items[i]);
        separator = ", ";
    }
    text_append_char(printer->text, ')');
}

static void print_field(const Printer *printer, const Expr *expr) {
    const Expr *record = expr->as.field.record;
    print_at(printer, "", record, LEVEL_PRIMARY);
    Name name = record->type->as.record->fields[expr->as.field.index].name;
    if (name)
        text_printf(printer->text, ".%s", name);
    else
        text_printf(printer->text, "[%d]", expr->as.field.index + 1);
}

bool expr_is_reference(const Expr *expr) {
    if (expr->kind != EXPR_FIELD && expr->kind != EXPR_SUBSCRIPT)
        return expr->kind == EXPR_LOCAL || expr->kind == EXPR_SLOT ||
               (expr->kind == EXPR_LITERAL && expr->as.literal.name);
    const Expr *whole = expr_child(expr, 0);
    return (expr->kind == EXPR_FIELD || whole->kind != EXPR_SUBSCRIPT) && expr_is_reference(whole);
}

static void print_subscripted(const Printer *printer, const Expr *expr) {
    bool is_enclosed = !expr_is_reference(expr);
    print_at(printer, is_enclosed ? "(" : "", expr->as.subscript.array, LEVEL_IF);
    if (is_enclosed) text_append_char(printer->text, ')');
    print_list(printer, "[]", expr->as.subscript.subscripts, ":");
}

static void print_bare(const Printer *printer, const Expr *expr) {
    Text *text = printer->text;
    switch (expr->kind) {
    case EXPR_LITERAL:
        if (expr->as.literal.name)
            text_append(text, expr->as.literal.name);
        else
            flat_print_value(text, (Value){expr->type, expr->as.literal.leaves});
        return;
    case EXPR_SLOT:
        print_leaves(text, expr->type, 0,
                     &(LeafReader){.model = printer->model, .operands = printer->row + expr->as.slot});
        return;
    case EXPR_LOCAL: text_append(text, expr->as.local->name); return;
    case EXPR_TIME: text_append(text, "time"); return;
    case EXPR_NEGATE: print_at(printer, "-", expr->as.operand, LEVEL_PRODUCT); return;
    case EXPR_NOT: print_at(printer, "not ", expr->as.operand, LEVEL_RELATION); return;
    case EXPR_SUM: print_sum(printer, expr); return;
    case EXPR_BINARY: print_binary(printer, expr); return;
    case EXPR_IF:
        print_at(printer, "if ", expr->as.choice.condition, LEVEL_RANGE);
        print_at(printer, " then ", expr->as.choice.then, LEVEL_RANGE);
        print_at(printer, " else ", expr->as.choice.otherwise, LEVEL_IF);
        return;
    case EXPR_RANGE:
        print_at(printer, "", expr->as.range.start, LEVEL_OR);
        if (expr->as.range.step) print_at(printer, ":", expr->as.range.step, LEVEL_OR);
        print_at(printer, ":", expr->as.range.stop, LEVEL_OR);
        return;
    case EXPR_ARRAY: print_list(printer, "{}", expr->as.items, ""); return;
    case EXPR_RECORD:
        text_append(text, type_name(expr->type));
        print_list(printer, "()", expr->as.items, "");
        return;
    case EXPR_TUPLE: print_list(printer, "()", expr->as.items, ""); return;
    case EXPR_FIELD: print_field(printer, expr); return;
    case EXPR_SUBSCRIPT: print_subscripted(printer, expr); return;
    case EXPR_COMPREHENSION: print_iteration(printer, "{}", expr); return;
    case EXPR_BUILTIN: print_builtin(printer, expr); return;
    case EXPR_CALL:
        text_append(text, callee_name(expr));
        print_list(printer, "()", expr->as.call.arguments, "");
        return;
    case EXPR_FUNCTION: print_function_argument(printer, expr); return;
    }
}

void flat_print_expr(Text *text, const FlatModel *model, const Expr *expr, const Operand *row) {
    print_bare(&(Printer){text, model, row}, expr);
}
