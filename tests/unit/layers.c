/* Imports point one way, and a pass shows only its public headers. */
#include "tests/unit/test.h"

#include <string.h>

typedef struct {
    const char *folders; /* several only where they are the parts of one thing */
    const char *headers; /* that a later layer may include; NULL for all */
} Layer;

/* A layer may include those before it. */
static const Layer LAYERS[] = {
    {"runtime", NULL},
    {"runtime/units", "unit.h"},
    {"runtime/io", NULL},
    {"runtime/core runtime/algebra runtime/integrators runtime/taylor runtime/analysis",
     "instance.h simulation.h services.h series.h steady.h"},
    {"runtime/functions", NULL},
    {"runtime/report", NULL},
    {"runtime/program", NULL},
    {"runtime/fmi", "component.h"},
    {"compiler/base", NULL},
    {"compiler/flat", NULL},
    {"compiler/syntax", "syntax.h ast.h"},
    {"compiler/xmile", "xmile.h"},
    {"compiler/connect", "connect.h"},
    {"compiler/flatten", "flatten.h outline.h"},
    {"compiler/units", "units.h"},
    {"compiler/clocked", "clocked.h"},
    {"compiler/native", "native.h instances.h"},
    {"compiler/routines", "routines.h"},
    {"compiler/verify", "verify.h"},
    {"compiler/symbolic", "symbolic.h"},
    {"compiler/dae", NULL},
    {"compiler/lower", "lower.h"},
    {"compiler/state", NULL},
    {"compiler/sort", "sort.h"},
    {"compiler/emit", "emit.h"},
    {"compiler/states", "states.h"},
    {"compiler/taylor", "taylor.h"},
    {"compiler/build", "bundle.h"},
    {"compiler/fmu", "fmu.h"},
    {"compiler/report", NULL},
    {"compiler/analysis", NULL},
    {"compiler/cli", NULL},
};

static bool is_listed(Arena *arena, const char *list, const char *word) {
    return strstr(arena_printf(arena, " %s ", list), arena_printf(arena, " %s ", word)) != NULL;
}

/* -1 if the table lacks it. What lies deeper in a folder belongs to that folder. */
static int32_t layer_of(Arena *arena, const char *path) {
    const char *first = strchr(path, '/'), *second = strchr(first + 1, '/');
    const char *folder = arena_string(arena, path, (size_t)((second ? second : first) - path));
    FOR_EACH (i, COUNT_OF(LAYERS))
        if (is_listed(arena, LAYERS[i].folders, folder)) return i;
    return -1;
}

TEST(imports_point_one_way) {
    Arena *arena = sandbox->arena;
    Outcome includes =
        shell(sandbox, "cd \"$ROOT\" && grep -rEo '^#include \"(compiler|runtime)/[^\"]*' compiler runtime");
    CHECK_STATUS(includes, 0);
    char *rest = arena_printf(arena, "%s", includes.output);
    for (char *line; (line = strsep(&rest, "\n")) && *line;) {
        const char *file = strsep(&line, ":"), *header = strchr(line, '"') + 1;
        int32_t from = layer_of(arena, file), to = layer_of(arena, header);
        if (!CHECK(to >= 0 && to <= from, "%s includes %s, which is not in an earlier layer", file, header)) continue;
        CHECK(to == from || !LAYERS[to].headers || is_listed(arena, LAYERS[to].headers, strrchr(header, '/') + 1),
              "%s includes %s, which is private to its folder", file, header);
    }
}
