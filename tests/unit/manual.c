/* Runs the README and the tutorial. A modelica block is saved under its model's name. In a console block, a line that
 * begins with `$ ` is a command, which must succeed and print each of the lines below it. */
#include "compiler/base/text.h"
#include "tests/unit/test.h"

#include <string.h>

static char *read_page(Sandbox *sandbox, const char *page) {
    char *text = read_file(sandbox, arena_printf(sandbox->arena, "%s/%s", sandbox->root, page));
    REQUIRE(text);
    return text;
}

static void save_model(Arena *arena, const char *model) {
    const char *name = model + strlen("model ");
    write_file(arena_printf(arena, "%.*s.mo", (int)strcspn(name, " \n"), name), model);
}

/* Returns the number of commands. */
static int follow_page(Sandbox *sandbox, const char *page) {
    char *rest = read_page(sandbox, page);
    const char *printed = "", *block = "";
    Text model = {.arena = sandbox->arena};
    int command_count = 0;
    for (const char *line; (line = strsep(&rest, "\n"));) {
        if (strncmp(line, "```", 3) == 0) {
            if (model.bytes.count > 0) save_model(sandbox->arena, text_string(&model));
            model.bytes.count = 0;
            block = line + 3;
        } else if (strcmp(block, "modelica") == 0) {
            text_printf(&model, "%s\n", line);
        } else if (strcmp(block, "console") == 0 && strncmp(line, "$ ", 2) == 0) {
            Outcome outcome = shell(sandbox, "%s", line + 2);
            CHECK_STATUS(outcome, 0);
            printed = arena_printf(sandbox->arena, "%s%s", outcome.output, outcome.errors);
            command_count++;
        } else if (strcmp(block, "console") == 0) {
            CHECK_CONTAINS(printed, line);
        }
    }
    return command_count;
}

TEST(the_tutorial_is_true) {
    CHECK_STATUS(shell(sandbox, "ln -s \"$ROOT/models\" models"), 0);
    CU_ASSERT(follow_page(sandbox, "docs/tutorial.md") >= 8);
}

TEST(the_readme_is_true) {
    CU_ASSERT(follow_page(sandbox, "README.md") >= 3);
    Outcome wrong = shell(sandbox, "sed -i 's/Rh.q_out = h/q_out = Rh*h/' Tank.mo && simcc run Tank.mo 2>&1 | head -5");
    CHECK_CONTAINS(wrong.output, "error");
    CHECK_CONTAINS(read_page(sandbox, "README.md"), wrong.output);
}
