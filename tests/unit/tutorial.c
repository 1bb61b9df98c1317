/* Runs the tutorial. In its console blocks, a line that begins with `$ ` is a command, and the command must print each
 * of the lines below it. */
#include "tests/unit/test.h"

#include <string.h>

TEST(the_tutorial_is_true) {
    char *rest = read_file(sandbox, arena_printf(sandbox->arena, "%s/docs/tutorial.md", sandbox->root));
    REQUIRE(rest);
    CHECK_STATUS(shell(sandbox, "ln -s \"$ROOT/models\" models"), 0);
    const char *printed = "", *model = read_file(sandbox, "models/examples/DrainingTank.mo");
    const char *block = "";
    int command_count = 0;
    for (const char *line; (line = strsep(&rest, "\n"));) {
        if (strncmp(line, "```", 3) == 0) {
            block = line + 3;
        } else if (strcmp(block, "modelica") == 0) {
            CHECK_CONTAINS(model, line);
        } else if (strcmp(block, "console") == 0 && strncmp(line, "$ ", 2) == 0) {
            Outcome outcome = shell(sandbox, "%s", line + 2);
            CHECK_STATUS(outcome, 0);
            printed = arena_printf(sandbox->arena, "%s%s", outcome.output, outcome.errors);
            command_count++;
        } else if (strcmp(block, "console") == 0) {
            CHECK_CONTAINS(printed, line);
        }
    }
    CU_ASSERT(command_count >= 8);
}
