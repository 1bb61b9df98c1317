/* The parser: the shape of its trees, what it skips, and its limits. */
#include "compiler/syntax/syntax.h"
#include "tests/unit/test.h"

#include <string.h>

static const Source *source(Compilation *compilation, const char *text) {
    return source_add(compilation, "test.mo", text, (uint32_t)strlen(text), false);
}

static const AstClass *only_class(Compilation *compilation, const char *text) {
    const AstFile *file = syntax_parse_file(compilation, source(compilation, text));
    REQUIRE(file && file->classes.count == 1);
    return file->classes.items[0]->as.definition;
}

static const AstExpr *expression(Compilation *compilation, const char *text) {
    const AstClass *model =
        only_class(compilation, arena_printf(compilation->arena, "model M Real x = %s; end M;", text));
    return model->elements.items[0]->as.component.modification->value;
}

static const char *repeated(Arena *arena, const char *piece, int32_t count) {
    Text text = {.arena = arena};
    FOR_EACH (i, count) text_append(&text, piece);
    return text_string(&text);
}

TEST(operators_bind_as_the_specification_says) {
    static const char *const pairs[][2] = {
        {"-a*b", "-(a*b)"},
        {"-a^2", "-(a^2)"},
        {"a/b*c", "(a/b)*c"},
        {"a-b+c", "(a-b)+c"},
        {"not a < b and c or d", "((not (a < b)) and c) or d"},
        {"a+1:b*2", "(a+1):(b*2)"},
        {"2.*x", "2.0*x"},
        {"if a then b elseif c then d else e+1", "if a then b else (if c then d else (e+1))"}};
    Compilation *compilation = compilation_in(sandbox);
    FOR_EACH (i, COUNT_OF(pairs))
        CHECK(ast_expr_equal(expression(compilation, pairs[i][0]), expression(compilation, pairs[i][1])), "%s",
              pairs[i][0]);
    CU_ASSERT(!ast_expr_equal(expression(compilation, "a-(b+c)"), expression(compilation, "a-b+c")));
}

TEST(literals_are_decoded) {
    Compilation *compilation = compilation_in(sandbox);
    CHECK_TEXT(expression(compilation, "\"a\\\"b\\\\\\n\xC3\xA9\r\nc\"")->as.string, "a\"b\\\n\xC3\xA9\nc");
    CHECK_NEAR(expression(compilation, ".5e1")->as.number, 5, 0);
    CU_ASSERT(expression(compilation, "2147483647")->kind == AST_INTEGER);
    CU_ASSERT(expression(compilation, "2147483648")->kind == AST_REAL);
    CU_ASSERT(ast_expr_equal(expression(compilation, "'a\\?'"), expression(compilation, "'a?'")));
    CU_ASSERT(!ast_expr_equal(expression(compilation, "'a'"), expression(compilation, "a")));
}

TEST(a_long_sum_is_one_node) {
    Compilation *compilation = compilation_in(sandbox);
    const AstExpr *sum =
        expression(compilation, arena_printf(sandbox->arena, "x%s", repeated(sandbox->arena, " + x", 20000)));
    CU_ASSERT(sum->kind == AST_SUM && sum->as.terms.count == 20001 && sum->depth == 1);
}

TEST(deep_nesting_is_refused_once) {
    static const char *const forms[][4] = {{"Real x = ", "(", "1", ")"},
                                           {"Real x = 1", "*x", "", ""},
                                           {"Real x = ", "if a then 1 else ", "1", ""},
                                           {"M m", "(a", "", ")"},
                                           {"equation ", "if a then ", "x = 1", "; end if"},
                                           {"", "model B ", "Real x", "; end B"}};
    FOR_EACH (i, COUNT_OF(forms)) {
        Compilation *compilation = compilation_in(sandbox);
        const char *text = arena_printf(sandbox->arena, "model A %s%s%s%s; end A;", forms[i][0],
                                        repeated(sandbox->arena, forms[i][1], 100000), forms[i][2],
                                        repeated(sandbox->arena, forms[i][3], 100000));
        CU_ASSERT(!syntax_parse_file(compilation, source(compilation, text)));
        REQUIRE(compilation->diagnostics.count == 1);
        CHECK_TEXT(compilation->diagnostics.items[0]->code, "too-deep");
    }
}

TEST(graphics_are_skipped_and_parsed_on_demand) {
    Compilation *compilation = compilation_in(sandbox);
    const AstClass *model = only_class(
        compilation, "model A annotation(Icon(graphics = {Text(s = \"),\\\"\") /* ) */, [1, 2; 3, 4]}),"
                     " Documentation(info = \"\\\\\"), experiment(StopTime = 3), Diagram(graphics = {})); end A;");
    const AstModification *annotation = model->description.annotation;
    REQUIRE(annotation->arguments.count == 1);
    CHECK_NEAR(ast_find_value(ast_find_argument(annotation, "experiment"), "StopTime")->as.number, 3, 0);
    const AstModification *whole = syntax_parse_annotation(compilation, annotation);
    REQUIRE(whole && whole->arguments.count == 4);
    CU_ASSERT(ast_find_value(ast_find_argument(whole, "Icon"), "graphics")->as.items.count == 2);
}

TEST(names_of_graphics_mean_nothing_outside_annotations) {
    const AstClass *model =
        only_class(compilation_in(sandbox), "model A Real x annotation(); B b(Line(r = 1), Text = 2); end A;");
    CU_ASSERT(model->elements.items[1]->as.component.modification->arguments.count == 2);
}

TEST(every_kind_of_element_is_kept) {
    const AstClass *model = only_class(
        compilation_in(sandbox),
        "within P; encapsulated partial model A \"one\" + \" two\" import X.{y, z}; import X.*; import W = X.w;"
        " extends B(break c, break connect(p, n), d = break, redeclare each final model M = N[2](k = 1));"
        " protected inner replaceable parameter Real[2] a[3], b if true constrainedby Real \"text\";"
        " type E = enumeration(:); function g = der(f, x, y); initial // comment\n equation x[end] = 1; algorithm (a, "
        ", b) := f(function g(k = 1));"
        " end A;");
    CHECK_TEXT(model->description.text, "one two");
    REQUIRE(model->elements.count == 9 && model->sections.count == 2);
    CHECK_TEXT(ast_name_text(sandbox->arena, &model->elements.items[1]->as.imported), "X.z");
    const AstModification *modification = model->elements.items[4]->as.base.modification;
    CU_ASSERT(modification->breaks.count == 2 && modification->arguments.items[0].modification->is_break);
    const AstElement *b = model->elements.items[6];
    CU_ASSERT(b->is_protected && b->is_inner && b->constraint && b->as.component.condition);
    CU_ASSERT(b->as.component.prefix.variability == AST_PARAMETER && b->as.component.type_dimensions.count == 1);
    CU_ASSERT(model->sections.items[0].is_initial && model->sections.items[1].is_algorithm);
    CU_ASSERT(model->sections.items[1].body.items[0]->as.sides.left->as.items.items[1] == NULL);
}
