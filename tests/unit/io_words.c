/* Lists, patterns, literals, suggestions and excerpts. */
#include "runtime/io/excerpt.h"
#include "runtime/io/literal.h"
#include "runtime/io/names.h"
#include "tests/unit/test.h"

#include <string.h>

TEST(a_comma_inside_brackets_or_quotes_does_not_split) {
    SimPool pool = {.out_of_memory = &sandbox->out_of_memory};
    SimWords items = {0};
    sim_split_list(&pool, "a[1,2], 'b,c' ,max(d,e),,", &items);
    REQUIRE(items.count == 3);
    CHECK_TEXT(items.items[0], "a[1,2]");
    CHECK_TEXT(items.items[1], "'b,c'");
    CHECK_TEXT(items.items[2], "max(d,e)");
    sim_pool_release(&pool);
}

TEST(a_star_stands_for_any_text) {
    CU_ASSERT(sim_pattern_matches("*.T", "wall[3].port.T"));
    CU_ASSERT(sim_pattern_matches("r[*,2]*", "r[10,2]"));
    CU_ASSERT(!sim_pattern_matches("*.T", "wall.Tmax"));
    CU_ASSERT(!sim_pattern_matches("r[12]", "r1"));
}

static const char *hint_for(Sandbox *sandbox, const char *wanted) {
    static const char *const names[] = {"height", "weight", "Area", "tank.level", "x"};
    SimNearest nearest = {.wanted = wanted};
    FOR_EACH (i, COUNT_OF(names)) sim_nearest_offer(&nearest, names[i]);
    return arena_printf(sandbox->arena, "%s", nearest.count ? sim_nearest_hint(&nearest) : "none");
}

TEST(only_the_nearest_names_are_suggested) {
    CHECK_TEXT(hint_for(sandbox, "hieght"), "did you mean 'height'?");
    CHECK_TEXT(hint_for(sandbox, "eight"), "did you mean 'height' or 'weight'?");
    CHECK_TEXT(hint_for(sandbox, "area"), "did you mean 'Area'?");
    CHECK_TEXT(hint_for(sandbox, "level"), "did you mean 'tank.level'?");
    CHECK_TEXT(hint_for(sandbox, "tank"), "did you mean 'tank.level'?");
    CHECK_TEXT(hint_for(sandbox, "pressure"), "none");
}

TEST(array_literals_have_a_shape_and_may_carry_a_unit) {
    SimPool pool = {.out_of_memory = &sandbox->out_of_memory};
    SimLiteralType length = {.type = SIM_REAL, .unit = "m"};
    SimLiteral literal;
    static const char *const alike[] = {"{{1, 2, 3}, {4, 5, 6}} cm", "[1, 2, 3; 4, 5, 6] cm",
                                        "{{0.01,2 cm,3cm},{4e-2,50 mm,.06}}"};
    FOR_EACH (i, COUNT_OF(alike)) {
        REQUIRE(!sim_literal_read(&pool, alike[i], &length, &literal));
        CU_ASSERT(literal.rank == 2 && literal.sizes[0] == 2 && literal.sizes[1] == 3);
        FOR_EACH (j, literal.count) CHECK_NEAR(literal.items[j].number, 0.01 * (j + 1), 1e-15);
    }
    static const char *const wrong[] = {"{1, {2}}",  "{{1}, 2}", "{{1, 2}, {3}}", "{1, 2", "{1,,2}", "{}",
                                        "[1, 2; 3]", "1 kg",     "1,5",           "nan",   "{1}}"};
    FOR_EACH (i, COUNT_OF(wrong))
        CHECK(sim_literal_read(&pool, wrong[i], &length, &literal) != NULL, "%s is accepted", wrong[i]);
    sim_pool_release(&pool);
}

static const char *excerpt_of(Sandbox *sandbox, const char *line, const SimMark *marks, int32_t count,
                              bool use_colour) {
    FILE *stream = fopen("excerpt", "w");
    REQUIRE(stream);
    sim_print_excerpt(stream, use_colour, SIM_ERROR, "wrong",
                      &(SimExcerpt){"M.mo", 7, 2, line, (int32_t)strlen(line), marks, count});
    fclose(stream);
    return read_file(sandbox, "excerpt");
}

TEST(marks_line_up_after_tabs_and_wide_bytes) {
    const SimMark marks[] = {{1, 13, NULL}, {1, 6, "m"}, {9, 13, "kg"}};
    CHECK_TEXT(excerpt_of(sandbox, "\t'é1' = mass;", marks, 3, false), "M.mo:7:2: error: wrong\n"
                                                                       "    7 |     'é1' = mass;\n"
                                                                       "      |     ^~~~   ~~~~\n"
                                                                       "      |     |      kg\n"
                                                                       "      |     m\n");
    CHECK_CONTAINS(excerpt_of(sandbox, "x", marks, 0, true), "\033[1;31merror");
}

TEST(a_long_line_is_clipped_around_its_mark) {
    const char *text = excerpt_of(sandbox, arena_printf(sandbox->arena, "%5000s\033%5000s", "here", ";"),
                                  &(SimMark){4996, 5000, NULL}, 1, false);
    CHECK_CONTAINS(text, "| ...  ");
    CHECK_CONTAINS(text, " here? ");
    CU_ASSERT(strlen(text) < 300);
}
