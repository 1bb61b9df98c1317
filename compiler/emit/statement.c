/* Terms as C. Every operation is written out in one fixed order and none is left to a compiler's builtins, so that all
 * compilers compute the same bits. A subterm that is used twice becomes a local constant. */
#include "compiler/emit/statement.h"

#include "runtime/io/number.h"

#include <math.h>
#include <string.h>

enum { LARGEST_EXPANDED_POWER = 8 };

typedef enum { BINDS_LOOSELY, BINDS_AS_SUM, BINDS_AS_PRODUCT, BINDS_TIGHTLY } Binding;

typedef struct {
    int32_t uses;
    int32_t local;   /* its number, from 1, once it has been declared */
    bool has_string; /* such a term is only made where it is needed */
} Usage;

typedef struct {
    Statements *statements;
    Text text;
    Map usages;
    int32_t depth;
    StatementText result;
} Writer;

static void put(Writer *writer, const char *text) {
    text_append(&writer->text, text);
}

static void put_hole(Writer *writer, int32_t column) {
    text_append_char(&writer->text, HOLE);
    text_append_integer(&writer->text, column);
    text_append_char(&writer->text, HOLE);
    writer->result.has_site |= column == COLUMN_SITE;
    writer->result.has_detail |= column == COLUMN_DETAIL;
    if (column >= writer->result.column_count) writer->result.column_count = column + 1;
}

static void put_place(Writer *writer, int32_t column) {
    put(writer, "v[");
    put_hole(writer, column);
    put(writer, "]");
}

static void new_line(Writer *writer, int32_t change) {
    writer->depth += change;
    put(writer, "\n");
    FOR_EACH (i, writer->depth) put(writer, "    ");
}

static int32_t local_of(const Writer *writer, const Term *term) {
    return term->count ? ((const Usage *)map_get(&writer->usages, term))->local : 0;
}

static void put_value(Writer *writer, const Term *term, Binding binding);

static void put_number(Writer *writer, double number) {
    if (!isfinite(number)) {
        text_printf(&writer->text, "(%s / v[0])", isnan(number) ? "0.0" : (number > 0 ? "1.0" : "-1.0"));
        return;
    }
    SimNumberText digits = sim_number_text(number);
    put(writer, digits.text);
    if (!strpbrk(digits.text, ".e")) put(writer, ".0");
}

static bool is_logical(const Term *term) {
    return term->op >= OP_LESS && term->op <= OP_OR;
}

/* As an int; a nested one is in parentheses. */
static void put_condition(Writer *writer, const Term *term, bool is_nested) {
    bool is_plain = !is_logical(term) || local_of(writer, term);
    if (!is_plain && term->op == OP_NOT && !is_nested) {
        put(writer, "!");
        put_condition(writer, term->arguments[0], true);
        return;
    }
    put(writer, is_nested ? "(" : "");
    if (is_plain) {
        put_value(writer, term, BINDS_AS_SUM);
        put(writer, " != 0.0");
    } else if (term->op == OP_NOT) {
        put_condition(writer, term, false);
    } else if (term->op == OP_AND || term->op == OP_OR) {
        FOR_EACH (i, term->count) {
            if (i > 0) put(writer, term->op == OP_AND ? " && " : " || ");
            put_condition(writer, term->arguments[i], true);
        }
    } else {
        put_value(writer, term->arguments[0], BINDS_AS_SUM);
        put(writer, term->op == OP_LESS ? " < " : (term->op == OP_EQUAL ? " == " : " <= "));
        put_value(writer, term->arguments[1], BINDS_AS_SUM);
    }
    put(writer, is_nested ? ")" : "");
}

static void put_arguments(Writer *writer, const char *opening, const Term *const *arguments, int32_t count) {
    put(writer, opening);
    FOR_EACH (i, count) {
        if (i > 0) put(writer, ", ");
        put_value(writer, arguments[i], BINDS_LOOSELY);
    }
}

static void put_call(Writer *writer, const char *opening, const Term *const *arguments, int32_t count) {
    put_arguments(writer, opening, arguments, count);
    put(writer, ")");
}

static void put_sum(Writer *writer, const Term *sum) {
    put_value(writer, sum->arguments[0], BINDS_AS_SUM);
    for (int32_t i = 1; i < sum->count; i++) {
        const Term *term = sum->arguments[i];
        put(writer, term_is_negative(term) ? " - " : " + ");
        if (!term_is_negative(term))
            put_value(writer, term, BINDS_AS_PRODUCT);
        else if (term->op == OP_NEGATE)
            put_value(writer, term->arguments[0], BINDS_AS_PRODUCT);
        else
            put_number(writer, -term->number);
    }
}

/* The whole exponent of a power that is written as a product; else 0. */
static int32_t expanded_exponent(const Term *term) {
    if (term->op != OP_POWER || term->arguments[1]->op != OP_NUMBER || term->arguments[0]->op == OP_NUMBER) return 0;
    double exponent = term->arguments[1]->number;
    return exponent == floor(exponent) && fabs(exponent) <= LARGEST_EXPANDED_POWER ? (int32_t)exponent : 0;
}

static void put_power(Writer *writer, const Term *term) {
    int32_t exponent = expanded_exponent(term);
    if (exponent == 0) {
        bool is_root = term_is_number(term->arguments[1], 0.5);
        put_call(writer, is_root ? "sqrt(" : "pow(", term->arguments, is_root ? 1 : 2);
        return;
    }
    put(writer, exponent < 0 ? "(1.0 / (" : "(");
    FOR_EACH (i, abs(exponent)) {
        if (i > 0) put(writer, " * ");
        put_value(writer, term->arguments[0], BINDS_TIGHTLY);
    }
    put(writer, exponent < 0 ? "))" : ")");
}

static void put_elementary(Writer *writer, const Term *term) {
    static const char *const openings[] = {
#define X(constant, name, count) name "(",
        SYMBOLIC_ELEMENTARIES(X)
#undef X
    };
    Statements *statements = writer->statements;
    statements->uses_sign |= term->index == ELEMENTARY_SIGN;
    statements->uses_min |= term->index == ELEMENTARY_MIN;
    statements->uses_max |= term->index == ELEMENTARY_MAX;
    if (term->index == ELEMENTARY_SIGN || term->index == ELEMENTARY_MIN || term->index == ELEMENTARY_MAX)
        put(writer, "model_");
    put_call(writer, openings[term->index], term->arguments, term->count);
}

static void put_runtime_call(Writer *writer, const Term *term) {
    static const char *const strings[] = {"sim_string_join(s, ", "sim_string_compare(s, ", "sim_string_of_number(s, ",
                                          "sim_string_format(s, ", "sim_string_pad(s, "};
    static const char *const crossings[] = {"LESS", "LESS_EQUAL", "FLOOR", "TRUNCATE", "REACHED", "PASSED"};
    if (term->op == OP_STRING) {
        put_call(writer, strings[term->index], term->arguments, term->count);
    } else if (term->op == OP_CROSSING) {
        text_printf(&writer->text, "sim_crossing(s, SIM_CROSSING_%s", crossings[term->index]);
        put_arguments(writer, ", ", term->arguments, term->count);
        put(writer, term->count == 1 ? ", 0.0, " : ", ");
        put_place(writer, COLUMN_TARGET);
        put(writer, ")");
    } else {
        put_arguments(writer, term->op == OP_DELAY ? "sim_delay(s, (int)" : "sim_transport(s, (int)", term->arguments,
                      1);
        if (term->op == OP_TRANSPORT) text_printf(&writer->text, ", %d", term->index);
        put_call(writer, ", ", term->arguments + 1, term->count - 1);
    }
}

static Binding binding_of(const Term *term) {
    if (term->op == OP_IF || is_logical(term)) return BINDS_LOOSELY;
    if (term->op == OP_SUM || term_is_negative(term) || (term->op == OP_NUMBER && signbit(term->number)))
        return BINDS_AS_SUM;
    return term->op == OP_MULTIPLY || term->op == OP_DIVIDE ? BINDS_AS_PRODUCT : BINDS_TIGHTLY;
}

static void put_operation(Writer *writer, const Term *term) {
    switch (term->op) {
    case OP_NUMBER: put_number(writer, term->number); return;
    case OP_SLOT: put_place(writer, FIRST_SLOT_COLUMN + term->index); return;
    case OP_SUM: put_sum(writer, term); return;
    case OP_NEGATE:
        put(writer, "-");
        put_value(writer, term->arguments[0], BINDS_TIGHTLY);
        return;
    case OP_MULTIPLY:
    case OP_DIVIDE:
        put_value(writer, term->arguments[0], BINDS_AS_PRODUCT);
        put(writer, term->op == OP_MULTIPLY ? " * " : " / ");
        put_value(writer, term->arguments[1], BINDS_TIGHTLY);
        return;
    case OP_POWER: put_power(writer, term); return;
    case OP_ELEMENTARY: put_elementary(writer, term); return;
    case OP_LESS:
    case OP_LESS_EQUAL:
    case OP_EQUAL:
    case OP_NOT:
    case OP_AND:
    case OP_OR:
        put_condition(writer, term, false);
        put(writer, " ? 1.0 : 0.0");
        return;
    case OP_IF:
        put_condition(writer, term->arguments[0], false);
        put(writer, " ? ");
        put_value(writer, term->arguments[1], BINDS_AS_SUM);
        put(writer, " : ");
        put_value(writer, term->arguments[2], BINDS_LOOSELY);
        return;
    case OP_STRING:
    case OP_CROSSING:
    case OP_DELAY:
    case OP_TRANSPORT: put_runtime_call(writer, term); return;
    case OP_SELECT: /* these are statements, or gone by now */
    case OP_HOMOTOPY:
    case OP_CALL:
    case OP_RESULT:
    case OP_PICK:
    case OP_SAMPLE:
    case OP_EQUATION:
    case OP_ASSERT:
    case OP_TERMINATE:
    case OP_PERFORM:
    case OP_REINIT: break;
    }
    UNREACHABLE();
}

static void put_value(Writer *writer, const Term *term, Binding binding) {
    if (local_of(writer, term)) {
        put(writer, "t");
        text_append_integer(&writer->text, local_of(writer, term));
        return;
    }
    bool needs_parentheses = binding_of(term) < binding;
    put(writer, needs_parentheses ? "(" : "");
    put_operation(writer, term);
    put(writer, needs_parentheses ? ")" : "");
}

/* Opens a block if there are any. */
static bool declare_locals(Writer *writer, const Term *root) {
    Arena *arena = writer->text.arena;
    TermVector order = {0};
    term_postorder(writer->statements->symbolic, arena, root, &order);
    Usage *usages = NEW_ARRAY(arena, Usage, order.count);
    FOR_EACH (i, order.count) {
        const Term *term = order.items[i];
        map_put(arena, &writer->usages, term, &usages[i]);
        usages[i].has_string = term->op == OP_STRING;
        FOR_EACH (k, term->count) {
            Usage *argument = map_get(&writer->usages, term->arguments[k]);
            argument->uses += k == 0 && abs(expanded_exponent(term)) > 1 ? 2 : 1;
            usages[i].has_string |= argument->has_string;
        }
    }
    int32_t count = 0;
    FOR_EACH (i, order.count) {
        const Term *term = order.items[i];
        bool is_trivial =
            term->count == 0 || (term->op == OP_NEGATE && usages[i].uses > 0 &&
                                 (term->arguments[0]->count == 0 || local_of(writer, term->arguments[0])));
        if (usages[i].uses < 2 || is_trivial || usages[i].has_string) continue;
        if (count == 0) {
            put(writer, "{");
            new_line(writer, 1);
        }
        /* put_sum looks through a negation, so it is what is negated that must be declared. */
        Usage *declared = term->op == OP_NEGATE ? map_get(&writer->usages, term->arguments[0]) : &usages[i];
        text_printf(&writer->text, "const double t%d = ", ++count);
        put_operation(writer, term->op == OP_NEGATE ? term->arguments[0] : term);
        put(writer, ";");
        new_line(writer, 0);
        declared->local = count;
    }
    return count > 0;
}

static void put_selection(Writer *writer, const Term *term);

static void put_assignment(Writer *writer, const Term *term) {
    if (term->op == OP_SELECT) {
        put_selection(writer, term);
    } else if (term->op == OP_IF && (term->arguments[1]->op == OP_SELECT || term->arguments[2]->op == OP_SELECT)) {
        put(writer, "if (");
        put_condition(writer, term->arguments[0], false);
        put(writer, ") ");
        put_assignment(writer, term->arguments[1]);
        new_line(writer, 0);
        put(writer, "else ");
        put_assignment(writer, term->arguments[2]);
    } else {
        put_place(writer, COLUMN_TARGET);
        put_arguments(writer, " = ", &term, 1);
        put(writer, ";");
    }
}

static void put_subscript(Writer *writer, const Term *selection) {
    put(writer, "sim_subscript(s, ");
    put_hole(writer, COLUMN_SITE);
    put_arguments(writer, ", ", selection->arguments, 1);
    text_printf(&writer->text, ", %d)", selection->count - 1);
}

/* To be followed by the argument's position and "])". */
static void open_listed_argument(Writer *writer) {
    writer->statements->uses_listings = true;
    put(writer, "model_read(v, indices[");
    put_hole(writer, COLUMN_DETAIL);
    put(writer, " + ");
}

static void put_selection(Writer *writer, const Term *term) {
    if (listing_of(term)) {
        put_place(writer, COLUMN_TARGET);
        put(writer, " = ");
        open_listed_argument(writer);
        put(writer, "1 + ");
        put_subscript(writer, term);
        put(writer, "]);");
        return;
    }
    put(writer, "switch (");
    put_subscript(writer, term);
    put(writer, ") {");
    for (int32_t i = 1; i < term->count; i++) {
        new_line(writer, 0);
        text_printf(&writer->text, "case %d: ", i - 1);
        put_assignment(writer, term->arguments[i]);
        put(writer, " break;");
    }
    new_line(writer, 0);
    put(writer, "}");
}

static void put_guard(Writer *writer, const Term *condition, bool is_negated) {
    if (condition->op == OP_NUMBER) return; /* an action that never happens has no task */
    put(writer, is_negated ? "if (!" : "if (");
    put_condition(writer, condition, is_negated);
    put(writer, ") ");
}

static void put_routine_call(Writer *writer, const Term *call, bool has_target) {
    Statements *statements = writer->statements;
    const Routine *routine = call->routine;
    if (!map_get(&statements->is_called, routine)) {
        map_put(statements->arena, &statements->is_called, routine, routine);
        PUSH(statements->arena, statements->routines, routine);
    }
    put(writer, "{");
    new_line(writer, 1);
    text_printf(&writer->text, "double in[%d]", routine->input_count ? routine->input_count : 1);
    if (!has_target) text_printf(&writer->text, ", out[%d]", routine->output_count ? routine->output_count : 1);
    put(writer, routine->input_count ? ";" : "; in[0] = 0.0;");
    if (listing_of(call)) {
        new_line(writer, 0);
        text_printf(&writer->text, "for (int k = 0; k < %d; k++) in[k] = ", routine->input_count);
        open_listed_argument(writer);
        put(writer, "k]);");
    }
    FOR_EACH (i, listing_of(call) ? 0 : routine->input_count) {
        new_line(writer, 0);
        text_printf(&writer->text, "in[%d]", i);
        put_arguments(writer, " = ", &call->arguments[i], 1);
        put(writer, ";");
    }
    new_line(writer, 0);
    text_printf(&writer->text, "%s(s, in, %s", routine->c_name, has_target ? "&" : "out");
    if (has_target) put_place(writer, COLUMN_TARGET);
    put(writer, ");");
    new_line(writer, -1);
    put(writer, "}");
}

static void put_statement(Writer *writer, const Term *root, bool has_target) {
    if (root->op == OP_PERFORM) {
        if (term_is_number(root->arguments[0], 0)) put(writer, "if (0) ");
        put_guard(writer, root->arguments[0], false);
        put_routine_call(writer, root->arguments[1], has_target);
    } else if (root->op == OP_ASSERT) {
        put_guard(writer, root->arguments[0], true);
        put(writer, "sim_assertion_failed(s, ");
        put_hole(writer, COLUMN_SITE);
        put(writer, ", (int)");
        put_value(writer, root->arguments[2], BINDS_TIGHTLY);
        put_call(writer, ", ", &root->arguments[1], 1);
        put(writer, ";");
    } else if (root->op == OP_TERMINATE) {
        put_guard(writer, root->arguments[0], false);
        put_call(writer, "sim_terminate(s, ", &root->arguments[1], 1);
        put(writer, ";");
    } else if (root->op == OP_EQUATION) {
        put(writer, "sim_check_redundant(s, ");
        put_hole(writer, COLUMN_DETAIL);
        put_call(writer, ", ", root->arguments, 2);
        put(writer, ";");
    } else {
        put_assignment(writer, root);
    }
}

StatementText statement_for(Statements *statements, const Shape *shape, bool has_target) {
    int32_t index = 2 * shape->id + has_target;
    while (statements->statements.count <= index) PUSH(statements->arena, statements->statements, (StatementText){0});
    if (statements->statements.items[index].text) return statements->statements.items[index];
    Writer writer = {.statements = statements, .text.arena = arena_scratch(statements->arena)};
    bool is_block = declare_locals(&writer, shape->term);
    put_statement(&writer, shape->term, has_target);
    if (is_block) {
        new_line(&writer, -1);
        put(&writer, "}");
    }
    writer.result.text = arena_string(statements->arena, writer.text.bytes.items, (size_t)writer.text.bytes.count);
    arena_release(writer.text.arena);
    return statements->statements.items[index] = writer.result;
}

/* A NaN passes through sign, min and max, so that it is noticed. */
void statements_write_helpers(const Statements *statements, Text *code) {
    if (statements->uses_listings)
        text_append(code, "static double model_read(const double *v, int at) { return at < 0 ? -v[-at] : v[at]; }\n");
    if (statements->uses_sign)
        text_append(code, "static double model_sign(double x) { return x > 0.0 ? 1.0 : x < 0.0 ? -1.0 : x; }\n");
    if (statements->uses_min)
        text_append(code, "static double model_min(double a, double b) { return a < b || a != a ? a : b; }\n");
    if (statements->uses_max)
        text_append(code, "static double model_max(double a, double b) { return a > b || a != a ? a : b; }\n");
}
