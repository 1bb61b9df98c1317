/* Makes a model from a grammar. A line `name:` begins a rule, and each `-` or `.` line after it is an alternative,
 * which indented lines continue. Once an expansion is deep enough, only `.` alternatives are taken. In an alternative:
 *
 *   $name         is an expansion of that rule, and $signal a variable of an earlier part
 *   $scope.name   is one in which the rules `scope.other` stand in for the rules `other`
 *   #             is a number between 0.1 and 0.9
 *   $name1, #1    are the same text throughout a part
 *   @             is the number of the part
 *
 * A model is the rule `base` and some of `part`. Each of their lines begins with the place that it goes to. */
#include "tests/unit/differential_models.h"
#include "compiler/base/text.h"
#include "tests/support/random.h"

#include <ctype.h>
#include <err.h>
#include <string.h>

enum { DEPTH = 3, FEWEST_PARTS = 2, MOST_PARTS = 9 };

typedef VECTOR(const char *) Lines;

typedef struct {
    const char *name;
    Lines leaves, branches;
} Rule;

typedef enum { CLASS, DECLARE, EQUATION, INITIAL, SECTION, SIGNAL, PLACE_COUNT } Place;

static const struct {
    const char *word, *heading;
} PLACES[PLACE_COUNT] = {
    {"class ", ""},   {"declare ", ""}, {"equation ", "equation\n"}, {"initial ", "initial equation\n"},
    {"section ", ""}, {"signal ", NULL}};

typedef struct {
    const char *name, *text;
} Repeat;

typedef struct {
    Arena *arena;
    Random random;
    VECTOR(Rule) rules;
    VECTOR(Repeat) repeats; /* of this part */
    Lines lines[PLACE_COUNT];
    int32_t part;
} Generator;

static void read_grammar(Generator *generator, const char *grammar) {
    Arena *arena = generator->arena;
    char *rest = arena_printf(arena, "%s", grammar);
    Lines *open = NULL;
    for (const char *line; (line = strsep(&rest, "\n"));) {
        if (islower(*line)) {
            PUSH(arena, generator->rules, (Rule){.name = arena_string(arena, line, strcspn(line, ":"))});
        } else if ((*line == '.' || *line == '-') && generator->rules.count > 0) {
            open = *line == '.' ? &LAST(generator->rules).leaves : &LAST(generator->rules).branches;
            PUSH(arena, *open, line + 2);
        } else if (*line == ' ' && open) {
            LAST(*open) =
                arena_printf(arena, "%s%s%s", LAST(*open), line[2] == ' ' ? " " : "\n", line + strspn(line, " "));
        }
    }
}

static const Rule *find_rule(const Generator *generator, const char *name) {
    FOR_EACH (i, generator->rules.count)
        if (strcmp(generator->rules.items[i].name, name) == 0) return &generator->rules.items[i];
    return NULL;
}

static const char *one_of(Generator *generator, Lines lines) {
    if (lines.count == 0) errx(EXIT_FAILURE, "the grammar leaves nothing to choose from");
    return lines.items[random_below(&generator->random, lines.count)];
}

static const char *expand(Generator *generator, const char *pattern, const char *scope, int32_t depth);

static const char *expand_name(Generator *generator, const char *name, const char *scope, int32_t depth) {
    Arena *arena = generator->arena;
    if (*name == '#') return arena_printf(arena, "%.5f", random_between(&generator->random, 0.1, 0.9));
    const char *dot = strchr(name, '.');
    if (dot) return expand_name(generator, dot + 1, arena_string(arena, name, (size_t)(dot - name)), depth);
    const Rule *rule = find_rule(generator, arena_printf(arena, "%s.%s", scope, name));
    if (!rule) rule = find_rule(generator, name);
    if (!rule && strcmp(name, "signal") == 0) return one_of(generator, generator->lines[SIGNAL]);
    if (!rule) errx(EXIT_FAILURE, "the grammar has no rule '%s'", name);
    bool is_leaf = rule->branches.count == 0 || depth <= 0 || random_below(&generator->random, 4) == 0;
    return expand(generator, one_of(generator, is_leaf ? rule->leaves : rule->branches), scope, depth - 1);
}

/* `name` ends in a digit. */
static const char *expand_repeated(Generator *generator, const char *name, const char *scope, int32_t depth) {
    FOR_EACH (i, generator->repeats.count)
        if (strcmp(generator->repeats.items[i].name, name) == 0) return generator->repeats.items[i].text;
    const char *text = expand_name(generator, arena_string(generator->arena, name, strlen(name) - 1), scope, depth);
    PUSH(generator->arena, generator->repeats, (Repeat){name, text});
    return text;
}

static size_t name_length(const char *name) {
    if (*name == '#') return 1;
    size_t length = 0;
    while (islower(name[length]) || (name[length] == '.' && islower(name[length + 1]))) length++;
    return length;
}

static const char *expand(Generator *generator, const char *pattern, const char *scope, int32_t depth) {
    Text text = {.arena = generator->arena};
    for (const char *at = pattern; *at;) {
        if (*at == '$' || *at == '#') {
            at += *at == '$';
            size_t length = name_length(at);
            bool is_repeated = isdigit(at[length]);
            const char *name = arena_string(generator->arena, at, length + is_repeated);
            text_append(&text, (is_repeated ? expand_repeated : expand_name)(generator, name, scope, depth));
            at += strlen(name);
        } else if (*at++ == '@') {
            text_append_integer(&text, generator->part);
        } else {
            text_append_char(&text, at[-1]);
        }
    }
    return text_string(&text);
}

static Place place_of(const char *line) {
    FOR_EACH (place, PLACE_COUNT)
        if (strncmp(line, PLACES[place].word, strlen(PLACES[place].word)) == 0) return (Place)place;
    errx(EXIT_FAILURE, "this line of the grammar names no place: %s", line);
}

static void add_part(Generator *generator, const char *name) {
    const Rule *rule = find_rule(generator, name);
    if (!rule) errx(EXIT_FAILURE, "the grammar has no rule '%s'", name);
    generator->part++;
    generator->repeats.count = 0;
    char *rest = arena_printf(generator->arena, "%s", one_of(generator, rule->branches));
    for (const char *line; (line = strsep(&rest, "\n"));) {
        Place place = place_of(line);
        int32_t depth = place == CLASS ? DEPTH : random_below(&generator->random, DEPTH + 1);
        const char *text = expand(generator, line + strlen(PLACES[place].word), "", depth);
        PUSH(generator->arena, generator->lines[place], text);
    }
}

static void print_shuffled(Text *text, Lines lines, Random *order) {
    int32_t *places = NEW_ARRAY(text->arena, int32_t, lines.count);
    FOR_EACH (i, lines.count) places[i] = i;
    random_shuffle(order, places, lines.count);
    FOR_EACH (i, lines.count) text_printf(text, "  %s\n", lines.items[places[i]]);
}

const char *generate_model(Arena *arena, const char *grammar, uint64_t seed, uint64_t order) {
    Generator generator = {.arena = arena, .random = {seed}};
    read_grammar(&generator, grammar);
    add_part(&generator, "base");
    for (int32_t count = FEWEST_PARTS + random_below(&generator.random, MOST_PARTS - FEWEST_PARTS + 1); count > 0;
         count--)
        add_part(&generator, "part");
    Text text = {.arena = arena};
    Random shuffler = {order};
    text_append(&text, "model Generated\n  import Parts.*;\n");
    FOR_EACH (place, SIGNAL) {
        text_append(&text, PLACES[place].heading);
        print_shuffled(&text, generator.lines[place], &shuffler);
    }
    text_append(&text, "end Generated;\n");
    return text_string(&text);
}
