/* Terms in Modelica syntax, with no more parentheses than their meaning needs. */
#include "compiler/flat/precedence.h"
#include "compiler/symbolic/tables.h"
#include "runtime/generated.h"
#include "runtime/io/number.h"

/* A term is printed as a tree, which may be exponentially larger than its graph. Past these sizes comes "...". */
enum { DEEPEST_PRINTED = 1000, LONGEST_PRINTED = 1 << 20 };

typedef struct {
    Symbolic *symbolic;
    Text *text;
    const TermStyle *style;
    int32_t start, depth;
} Printer;

static void print(Printer *printer, const Term *term, Level least, TypeKind kind);

static Level level_of(const Term *term) {
    switch (term->op) {
    case OP_NUMBER: return term->number < 0 ? LEVEL_SUM : LEVEL_PRIMARY;
    case OP_SUM:
    case OP_NEGATE: return LEVEL_SUM;
    case OP_STRING: return term->index == STRING_JOIN ? LEVEL_SUM : LEVEL_PRIMARY;
    case OP_MULTIPLY:
    case OP_DIVIDE: return LEVEL_PRODUCT;
    case OP_POWER: return LEVEL_POWER;
    case OP_LESS:
    case OP_LESS_EQUAL:
    case OP_EQUAL: return LEVEL_RELATION;
    case OP_CROSSING:
        return term->index == SIM_CROSSING_FLOOR || term->index == SIM_CROSSING_TRUNCATE ? LEVEL_PRIMARY
                                                                                         : LEVEL_RELATION;
    case OP_NOT: return LEVEL_NOT;
    case OP_AND: return LEVEL_AND;
    case OP_OR: return LEVEL_OR;
    case OP_IF:
    case OP_EQUATION: return LEVEL_IF;
    default: return LEVEL_PRIMARY;
    }
}

static void print_number(Printer *printer, double number, TypeKind kind) {
    const KeyTable *strings = &printer->symbolic->strings;
    if (kind == TYPE_BOOLEAN) {
        text_append(printer->text, number ? "true" : "false");
    } else if (kind == TYPE_STRING && number >= 0 && number < strings->keys.count) {
        Leaf leaf = {.string = strings->keys.items[(int32_t)number].bytes};
        flat_print_value(printer->text, (Value){type_scalar(TYPE_STRING), &leaf});
    } else {
        text_append(printer->text, sim_number_text(number).text);
    }
}

static void print_infix(Printer *printer, const Term *term, const char *symbol, Level left, Level right,
                        TypeKind kind) {
    print(printer, term->arguments[0], left, kind);
    text_append(printer->text, symbol);
    print(printer, term->arguments[1], right, kind);
}

/* Of two Strings; it only ever stands opposite zero. */
static bool is_comparison(const Term *term) {
    return term->op == OP_STRING && term->index == STRING_COMPARE;
}

/* A number goes to the right. */
static void print_relation(Printer *printer, const Term *term, const char *symbol, const char *mirrored) {
    const Term *left = term->arguments[0], *right = term->arguments[1];
    if (is_comparison(left) || is_comparison(right)) {
        print_infix(printer, is_comparison(left) ? left : right, is_comparison(left) ? symbol : mirrored, LEVEL_SUM,
                    LEVEL_SUM, TYPE_STRING);
        return;
    }
    bool is_mirrored = term->arguments[0]->op == OP_NUMBER;
    print(printer, term->arguments[is_mirrored], LEVEL_SUM, TYPE_REAL);
    text_append(printer->text, is_mirrored ? mirrored : symbol);
    print(printer, term->arguments[!is_mirrored], LEVEL_SUM, TYPE_REAL);
}

static void print_list(Printer *printer, const Term *const *terms, int32_t count, TypeKind kind) {
    FOR_EACH (i, count) {
        if (i > 0) text_append(printer->text, ", ");
        print(printer, terms[i], LEVEL_IF, kind);
    }
}

static void print_call(Printer *printer, const char *name, const Term *term, int32_t count) {
    text_printf(printer->text, "%s(", name);
    print_list(printer, term->arguments, count, TYPE_REAL);
    text_append_char(printer->text, ')');
}

static void print_sum(Printer *printer, const Term *sum) {
    print(printer, sum->arguments[0], LEVEL_SUM, TYPE_REAL);
    for (int32_t i = 1; i < sum->count; i++) {
        const Term *addend = sum->arguments[i];
        text_append(printer->text, term_is_negative(addend) ? " - " : " + ");
        if (term_is_negative(addend)) addend = term_unary(printer->symbolic, OP_NEGATE, addend);
        print(printer, addend, LEVEL_PRODUCT, TYPE_REAL);
    }
}

static void print_truncation(Printer *printer, const Term *term) {
    text_append(printer->text, "div(");
    print(printer, term->arguments[0], LEVEL_IF, TYPE_REAL);
    text_append(printer->text, ", 1)");
}

static void print_crossing(Printer *printer, const Term *term) {
    switch ((SimCrossingKind)term->index) {
    case SIM_CROSSING_LESS: print_relation(printer, term, " < ", " > "); break;
    case SIM_CROSSING_LESS_EQUAL: print_relation(printer, term, " <= ", " >= "); break;
    case SIM_CROSSING_REACHED: print_relation(printer, term, " >= ", " <= "); break;
    case SIM_CROSSING_PASSED: print_relation(printer, term, " > ", " < "); break;
    case SIM_CROSSING_FLOOR: print_call(printer, "floor", term, 1); break;
    case SIM_CROSSING_TRUNCATE: print_truncation(printer, term); break;
    }
}

static void print_elementary(Printer *printer, const Term *term) {
    static const char *const names[] = {
#define X(constant, name, count) name,
        SYMBOLIC_ELEMENTARIES(X)
#undef X
    };
    if (term->index == ELEMENTARY_TRUNCATE)
        print_truncation(printer, term);
    else
        print_call(printer, term->index == ELEMENTARY_ABS ? "abs" : names[term->index], term, term->count);
}

/* Modelica pads only while it converts, so the padding of a Boolean or an enumeration is not shown. */
static void print_string_operation(Printer *printer, const Term *term) {
    const Term *inner = term->index == STRING_PAD ? term->arguments[0] : term;
    if (inner->op != OP_STRING) {
        print(printer, inner, LEVEL_PRIMARY, TYPE_STRING);
    } else if (inner->index == STRING_JOIN) {
        print_infix(printer, inner, " + ", LEVEL_SUM, LEVEL_SUM, TYPE_STRING);
    } else {
        bool has_format = inner->index == STRING_FORMAT;
        text_append(printer->text, "String(");
        print(printer, inner->arguments[0], LEVEL_IF, TYPE_REAL);
        text_append(printer->text, has_format ? ", format = " : ", significantDigits = ");
        print(printer, inner->arguments[1], LEVEL_IF, has_format ? TYPE_STRING : TYPE_REAL);
        FOR_EACH (i, inner == term ? 0 : 2) {
            text_append(printer->text, i == 0 ? ", minimumLength = " : ", leftJustified = ");
            print(printer, term->arguments[i + 1], LEVEL_IF, i == 0 ? TYPE_REAL : TYPE_BOOLEAN);
        }
        text_append_char(printer->text, ')');
    }
}

static void print_if(Printer *printer, const Term *term, TypeKind kind) {
    text_append(printer->text, "if ");
    print(printer, term->arguments[0], LEVEL_OR, TYPE_BOOLEAN);
    text_append(printer->text, " then ");
    print(printer, term->arguments[1], LEVEL_OR, kind);
    text_append(printer->text, " else ");
    print(printer, term->arguments[2], LEVEL_IF, kind);
}

static void print_action(Printer *printer, const Term *term, const char *name, TypeKind kind) {
    bool is_guarded = !term_is_number(term->arguments[0], 1);
    if (is_guarded) {
        text_append(printer->text, "if ");
        print(printer, term->arguments[0], LEVEL_OR, TYPE_BOOLEAN);
        text_append(printer->text, " then ");
    }
    if (name) text_printf(printer->text, "%s(", name);
    print_list(printer, term->arguments + 1, term->count - 1, kind);
    text_printf(printer->text, "%s%s", name ? ")" : "", is_guarded ? "; end if" : "");
}

static void print_bare(Printer *printer, const Term *term, TypeKind kind) {
    Text *text = printer->text;
    switch (term->op) {
    case OP_NUMBER: print_number(printer, term->number, kind); break;
    case OP_SLOT: text_append(text, printer->style->names[term->index]); break;
    case OP_SUM: print_sum(printer, term); break;
    case OP_NEGATE:
        text_append_char(text, '-');
        print(printer, term->arguments[0], LEVEL_PRODUCT, TYPE_REAL);
        break;
    case OP_MULTIPLY: {
        Level right = term->arguments[1]->op == OP_MULTIPLY ? LEVEL_PRODUCT : LEVEL_POWER;
        print_infix(printer, term, "*", LEVEL_PRODUCT, right, TYPE_REAL);
        break;
    }
    case OP_DIVIDE: print_infix(printer, term, "/", LEVEL_PRODUCT, LEVEL_POWER, TYPE_REAL); break;
    case OP_POWER: print_infix(printer, term, "^", LEVEL_PRIMARY, LEVEL_PRIMARY, TYPE_REAL); break;
    case OP_ELEMENTARY: print_elementary(printer, term); break;
    case OP_LESS: print_relation(printer, term, " < ", " > "); break;
    case OP_LESS_EQUAL: print_relation(printer, term, " <= ", " >= "); break;
    case OP_EQUAL: print_relation(printer, term, " == ", " == "); break;
    case OP_NOT:
        text_append(text, "not ");
        print(printer, term->arguments[0], LEVEL_PRIMARY, TYPE_BOOLEAN);
        break;
    case OP_AND: print_infix(printer, term, " and ", LEVEL_AND, LEVEL_AND, TYPE_BOOLEAN); break;
    case OP_OR: print_infix(printer, term, " or ", LEVEL_OR, LEVEL_OR, TYPE_BOOLEAN); break;
    case OP_IF: print_if(printer, term, kind); break;
    case OP_SELECT:
        text_append(text, "({");
        print_list(printer, term->arguments + 1, term->count - 1, kind);
        text_append(text, "})[");
        print(printer, term->arguments[0], LEVEL_IF, TYPE_REAL);
        text_append_char(text, ']');
        break;
    case OP_HOMOTOPY: print_call(printer, "homotopy", term, term->count); break;
    case OP_CALL: print_call(printer, term->routine->name, term, term->routine->input_count); break;
    case OP_RESULT:
        print(printer, term->arguments[0], LEVEL_PRIMARY, TYPE_REAL);
        if (term->arguments[0]->routine->output_count > 1) text_printf(text, "[%d]", term->index + 1);
        break;
    case OP_PICK: print_call(printer, "output", term, term->count); break;
    case OP_STRING: print_string_operation(printer, term); break;
    case OP_CROSSING: print_crossing(printer, term); break;
    case OP_DELAY: print_call(printer, "delay", term, term->count); break;
    case OP_TRANSPORT: print_call(printer, "spatialDistribution", term, 4); break;
    case OP_SAMPLE: print_call(printer, "sample", term, term->count); break;
    case OP_EQUATION: print_infix(printer, term, " = ", LEVEL_OR, LEVEL_IF, kind); break;
    case OP_ASSERT:
        text_append(text, "assert(");
        print(printer, term->arguments[0], LEVEL_IF, TYPE_BOOLEAN);
        text_append(text, ", ");
        print(printer, term->arguments[1], LEVEL_IF, TYPE_STRING);
        text_append(text, term_is_number(term->arguments[2], 2) ? ", AssertionLevel.warning)" : ")");
        break;
    case OP_TERMINATE: print_action(printer, term, "terminate", TYPE_STRING); break;
    case OP_PERFORM: print_action(printer, term, NULL, TYPE_REAL); break;
    case OP_REINIT: print_action(printer, term, "reinit", TYPE_REAL); break;
    }
}

static void print(Printer *printer, const Term *term, Level least, TypeKind kind) {
    if (printer->depth == DEEPEST_PRINTED || printer->text->bytes.count - printer->start > LONGEST_PRINTED) {
        text_append(printer->text, "...");
        return;
    }
    bool needs_parentheses = level_of(term) < least;
    if (needs_parentheses) text_append_char(printer->text, '(');
    printer->depth++;
    print_bare(printer, term, kind);
    printer->depth--;
    if (needs_parentheses) text_append_char(printer->text, ')');
}

void term_print(Symbolic *symbolic, Text *text, const Term *term, const TermStyle *style) {
    Printer printer = {symbolic, text, style, text->bytes.count, 0};
    print(&printer, term, LEVEL_IF, style->kind);
}
