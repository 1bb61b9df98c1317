/* Random statements must give the same values whether they are executed on terms, as an algorithm section or an inlined
 * function, or compiled to C as a function that stays a call. */
#include "compiler/base/text.h"
#include "tests/unit/test.h"

enum { PROGRAM_COUNT = 60, ARRAY_SIZE = 3 };

typedef struct {
    Random random;
    Text text;
    int32_t loop_depth;
    bool may_return;
} Author;

static void write_integer(Author *author, int32_t depth);

static void write_element(Author *author, int32_t depth) {
    if (depth == 0 || random_below(&author->random, 2)) {
        text_printf(&author->text, "x[%d]", 1 + random_below(&author->random, ARRAY_SIZE));
        return;
    }
    text_append(&author->text, "x[1 + mod(");
    write_integer(author, depth - 1);
    text_printf(&author->text, ", %d)]", ARRAY_SIZE);
}

static void write_integer(Author *author, int32_t depth) {
    int32_t choice = random_below(&author->random, depth > 0 ? 7 : 4);
    if (choice == 0) {
        text_printf(&author->text, "%d", random_below(&author->random, 4));
    } else if (choice == 1 && author->loop_depth > 0) {
        text_printf(&author->text, "i%d", author->loop_depth);
    } else if (choice <= 2) {
        text_append(&author->text, random_below(&author->random, 2) ? "p" : "y");
    } else if (choice == 3) {
        write_element(author, depth);
    } else {
        text_append(&author->text, "mod(");
        write_integer(author, depth - 1);
        text_append(&author->text, choice == 4 ? " + " : choice == 5 ? " - " : "*");
        write_integer(author, depth - 1);
        text_append(&author->text, ", 11)");
    }
}

static void write_condition(Author *author, const char *keyword) {
    text_append(&author->text, keyword);
    write_integer(author, 1);
    text_append(&author->text, random_below(&author->random, 3) ? " < " : " == ");
    write_integer(author, 1);
    text_append(&author->text, " then ");
}

static void write_statements(Author *author, int32_t depth);

static void write_compound(Author *author, int32_t depth) {
    int32_t choice = random_below(&author->random, 6);
    if (choice < 3) {
        write_condition(author, "if ");
        write_statements(author, depth - 1);
        if (choice == 1) write_condition(author, "elseif ");
        if (choice == 2) text_append(&author->text, "else ");
        if (choice > 0) write_statements(author, depth - 1);
        text_append(&author->text, "end if;\n");
        return;
    }
    text_printf(&author->text, "for i%d in 1:%s loop ", ++author->loop_depth, choice == 3 ? "mod(y, 3)" : "3");
    write_statements(author, depth - 1);
    author->loop_depth--;
    text_append(&author->text, "end for;\n");
}

static void write_statements(Author *author, int32_t depth) {
    for (int32_t count = 1 + random_below(&author->random, 3); count > 0; count--) {
        int32_t choice = random_below(&author->random, depth > 0 ? 9 : 5);
        bool may_return = author->may_return && random_below(&author->random, 2);
        if (choice >= 5) {
            write_compound(author, depth);
        } else if (choice == 0 && (author->loop_depth > 0 || may_return)) {
            write_condition(author, "if ");
            text_append(&author->text, may_return ? "return; end if;\n" : "break; end if;\n");
        } else if (choice == 1) {
            text_append(&author->text, "x := {x[2], x[3], x[1]};\n");
        } else {
            if (choice == 2) text_append(&author->text, "y");
            if (choice != 2) write_element(author, 1);
            text_append(&author->text, " := ");
            write_integer(author, 2);
            text_append(&author->text, ";\n");
        }
    }
}

static void write_program(Text *model, Author *author, int32_t number) {
    author->text.bytes.count = 0;
    author->may_return = number % 2;
    text_append(&author->text, "algorithm x := {p, 2, p + 1}; y := 5 - p;\n");
    write_statements(author, 3);
    const char *body = text_string(&author->text);
    FOR_EACH (is_inlined, 2)
        text_printf(
            model, "function f%d_%d input Integer p; output Integer x[3], y; %s annotation(Inline = %s); end f%d_%d;\n",
            number, is_inlined, body, is_inlined ? "true" : "false", number, is_inlined);
    text_printf(model,
                "model M%d input Integer p; Integer x[3], y, u[3], v, a[3], b; equation (u, v) = f%d_0(p); (a, b) = "
                "f%d_1(p);\n",
                number, number, number);
    text_append(model, author->may_return ? "x = a; y = b;\n" : body);
    text_printf(model, "end M%d;\nM%d m%d(p = integer(7*time));\n", number, number, number);
    text_printf(model,
                "Integer wrong%d = sum(abs(m%d.x - m%d.u)) + sum(abs(m%d.a - m%d.u)) + abs(m%d.y - m%d.v) + abs(m%d.b "
                "- m%d.v);\n",
                number, number, number, number, number, number, number, number, number);
}

TEST(executing_on_terms_agrees_with_compiled_code) {
    Author author = {.random = {7}, .text = {.arena = sandbox->arena}};
    Text model = {.arena = sandbox->arena};
    text_append(&model, "model Programs\n");
    FOR_EACH (i, PROGRAM_COUNT) write_program(&model, &author, i);
    text_append(&model, "equation\n");
    FOR_EACH (i, PROGRAM_COUNT) text_printf(&model, "assert(wrong%d == 0, \"program %d\");\n", i, i);
    text_append(&model, "end Programs;\n");
    write_file("Programs.mo", text_string(&model));
    Outcome outcome = shell(sandbox, "simcc run Programs.mo --vars m0.p");
    CHECK_STATUS(outcome, 0);
    Results results = results_from_csv(sandbox->arena, outcome.output);
    CHECK_NEAR(results_final(&results, "m0.p"), 7, 1);
}
