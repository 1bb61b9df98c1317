/* Which class a command is about: the one named on the command line, or the default among the user's files. */
#include "compiler/syntax/library.h"
#include "runtime/io/nearest.h"

#include <string.h>
#include <strings.h>

enum { MOST_LISTED = 20, ICON_DEPTH = 4 /* icons extend each other a few times at most */ };

typedef struct {
    AstName name;
    const AstClass *definition;
    const char *path; /* of the file that the user named */
} Choice;

typedef VECTOR(Choice) Choices;

static AstName extended_name(Library *library, AstName prefix, const AstElement *element) {
    AstName name = {0};
    FOR_EACH (i, prefix.parts.count) name = ast_name_append(library->arena, name, prefix.parts.items[i]);
    name = ast_name_append(library->arena, name, (AstPart){.name = element->name, .span = element->span});
    name.span = element->span;
    return name;
}

/* Adds a class and, `depth` levels down, the classes of packages. */
static void gather(Library *library, Choices *choices, Choice choice, int32_t depth) {
    PUSH(library->arena, *choices, choice);
    if (depth == 0 || choice.definition->prefix.restriction != RESTRICTION_PACKAGE) return;
    AstElementList members = library_classes(library, choice.definition);
    FOR_EACH (i, members.count) {
        const AstElement *member = members.items[i];
        gather(library, choices,
               (Choice){extended_name(library, choice.name, member), member->as.definition, choice.path}, depth - 1);
    }
}

static Choices named_classes(Library *library, int32_t depth) {
    Choices choices = {0};
    FOR_EACH (i, library->named.count) {
        const NamedClass *named = &library->named.items[i];
        gather(
            library, &choices,
            (Choice){extended_name(library, named->within, named->element), named->element->as.definition, named->path},
            depth);
    }
    return choices;
}

static Choices keep_if(Library *library, Choices choices, bool (*test)(const Choice *)) {
    Choices kept = {0};
    FOR_EACH (i, choices.count)
        if (test(&choices.items[i])) PUSH(library->arena, kept, choices.items[i]);
    return kept;
}

static bool is_model(const Choice *choice) {
    AstClassPrefix prefix = choice->definition->prefix;
    return !prefix.is_partial && (prefix.restriction == RESTRICTION_MODEL || prefix.restriction == RESTRICTION_BLOCK ||
                                  prefix.restriction == RESTRICTION_CLASS);
}

static bool has_experiment(const Choice *choice) {
    const AstModification *annotation = choice->definition->description.annotation;
    FOR_EACH (i, annotation ? annotation->arguments.count : 0)
        if (strcmp(annotation->arguments.items[i].name.parts.items[0].name, "experiment") == 0) return true;
    return false;
}

static bool matches_file(const Choice *choice, int (*compare)(const char *, const char *, size_t)) {
    const char *file = basename(choice->path), *name = choice->definition->name;
    size_t size = strlen(name);
    return compare(file, name, size) == 0 && strrchr(file, '.') == file + size;
}

static bool is_named_as_file(const Choice *choice) {
    return matches_file(choice, strncmp);
}

static bool is_named_like_file(const Choice *choice) {
    return matches_file(choice, strncasecmp);
}

static const AstName *only_choice(Library *library, Choices choices, const char *problem) {
    if (choices.count == 1) return &choices.items[0].name;
    Diagnostic *error = report_usage(library->compilation, (Span){0}, "ambiguous-model", "%s; name one of:", problem);
    FOR_EACH (i, choices.count < MOST_LISTED ? choices.count : MOST_LISTED)
        diagnostic_add_detail(library->compilation, error, "%s", ast_name_text(library->arena, &choices.items[i].name));
    if (choices.count > MOST_LISTED)
        diagnostic_add_detail(library->compilation, error, "and %d more", choices.count - MOST_LISTED);
    return NULL;
}

static const AstName *default_model(Library *library) {
    Choices models = keep_if(library, named_classes(library, AST_MAX_DEPTH), is_model);
    if (library->has_failed) return NULL;
    if (models.count == 0) {
        report_usage(library->compilation, (Span){0}, "no-model", "the given files hold no model that is not partial");
        return NULL;
    }
    bool (*const preferences[])(const Choice *) = {is_named_as_file, is_named_like_file, has_experiment};
    FOR_EACH (i, COUNT_OF(preferences)) {
        Choices preferred = keep_if(library, models, preferences[i]);
        if (preferred.count == 1) return &preferred.items[0].name;
    }
    return only_choice(library, models, "there are several models");
}

/* Those of the choices that are called like the first part of `name`, each followed by its other parts. */
static Choices qualify(Library *library, Choices choices, const AstName *name) {
    Choices matches = {0};
    FOR_EACH (i, choices.count) {
        Choice choice = choices.items[i];
        if (choice.definition->name != name->parts.items[0].name) continue;
        for (int32_t j = 1; j < name->parts.count; j++)
            choice.name = ast_name_append(library->arena, choice.name, name->parts.items[j]);
        PUSH(library->arena, matches, choice);
    }
    return matches;
}

static void add_nearest(Library *library, Diagnostic *error, SimNearest *nearest) {
    const char *hint = sim_nearest_hint(nearest);
    if (hint) diagnostic_add_detail(library->compilation, error, "%s", hint);
}

static void report_unknown_first_part(Library *library, const AstName *name, Choices known) {
    Name first = name->parts.items[0].name;
    SimNearest nearest = {.wanted = first};
    FOR_EACH (i, known.count) sim_nearest_offer(&nearest, known.items[i].definition->name);
    FOR_EACH (i, library->roots.count)
        FOR_EACH (j, library->roots.items[i].stores.count)
            sim_nearest_offer(&nearest, library->roots.items[i].stores.items[j]->name);
    bool is_library = known.count == 0 || (name->parts.count > 1 && nearest.count == 0);
    Diagnostic *error = is_library ? library_report_missing(library, first, (Span){0})
                                   : report_error(library->compilation, (Span){0}, "unknown-class",
                                                  "the given files hold no class '%s'", first);
    error->status = SIM_WRONG_USAGE;
    add_nearest(library, error, &nearest);
}

static const AstName *full_name(Library *library, const AstName *name) {
    Name first = name->parts.items[0].name;
    const Store *store = map_get(&library->top, first);
    if (store && store->element && store->origin == ORIGIN_USER) return name;
    /* Going deeper parses whole packages, so the library path is tried before that. */
    Choices matches = qualify(library, named_classes(library, 0), name);
    if (matches.count == 0 && library_top(library, first)) return name;
    Choices known = matches.count ? matches : named_classes(library, AST_MAX_DEPTH);
    if (matches.count == 0) matches = qualify(library, known, name);
    if (matches.count > 0) return only_choice(library, matches, "several classes have that name");
    if (!library->has_failed) report_unknown_first_part(library, name, known);
    return NULL;
}

/* Whether the class may have inherited classes. Nearly every package extends an icon, which brings none, so a base
 * that is found from the top level is looked into. */
static bool may_inherit_classes(Library *library, const AstClass *definition, int32_t depth) {
    FOR_EACH (i, definition->elements.count) {
        if (definition->elements.items[i]->kind != AST_EXTENDS) continue;
        const AstName *name = &definition->elements.items[i]->as.base.type;
        const AstElement *base = library_top(library, name->parts.items[0].name);
        for (int32_t j = 1; base && j < name->parts.count; j++)
            base = library_find(library, base->as.definition, name->parts.items[j].name);
        if (!base || base->as.definition->folder || depth == 0) return true;
        FOR_EACH (j, base->as.definition->elements.count)
            if (base->as.definition->elements.items[j]->kind == AST_CLASS) return true;
        if (may_inherit_classes(library, base->as.definition, depth - 1)) return true;
    }
    return definition->form != AST_LONG_CLASS;
}

static void report_unknown_member(Library *library, const AstClass *package, Name member) {
    SimNearest nearest = {.wanted = member};
    NameList stored = library_member_names(library, package);
    FOR_EACH (i, stored.count) sim_nearest_offer(&nearest, stored.items[i]);
    FOR_EACH (i, package->elements.count)
        if (package->elements.items[i]->kind == AST_CLASS)
            sim_nearest_offer(&nearest, package->elements.items[i]->name);
    add_nearest(
        library,
        report_usage(library->compilation, (Span){0}, "unknown-class", "'%s' has no class '%s'", package->name, member),
        &nearest);
}

/* Gives each part the span of its definition. A class that may be inherited is left for flattening to find. */
static const AstName *locate(Library *library, const AstName *name) {
    AstName *located = NEW(library->arena, AstName);
    const AstClass *package = NULL;
    bool is_known = true;
    FOR_EACH (i, name->parts.count) {
        Name part = name->parts.items[i].name;
        const AstElement *element = is_known ? library_find(library, package, part) : NULL;
        if (!element && (library->has_failed || !package)) return NULL;
        if (!element && !may_inherit_classes(library, package, ICON_DEPTH)) {
            report_unknown_member(library, package, part);
            return NULL;
        }
        is_known = element != NULL;
        if (element) package = element->as.definition;
        *located = ast_name_append(library->arena, *located, (AstPart){.name = part, .span = package->span});
        located->span = package->span;
    }
    return located;
}

static const AstName *find_named(Library *library, const char *class_name) {
    Compilation *compilation = library->compilation;
    const Source *source = source_add(compilation, "<command line>", class_name, (uint32_t)strlen(class_name), false);
    int32_t first_new = compilation->diagnostics.count;
    const AstName *name = syntax_parse_name(compilation, source);
    if (!name) {
        compilation->diagnostics.count = first_new;
        report_usage(compilation, (Span){0}, "unknown-class", "'%s' is neither a file nor the name of a class",
                     class_name);
        return NULL;
    }
    name = full_name(library, name);
    return name ? locate(library, name) : NULL;
}

const AstName *library_choose_model(Library *library, const char *class_name) {
    library_place_named(library);
    return class_name ? find_named(library, class_name) : default_model(library);
}

ClassNames library_choose_packages(Library *library, const char *class_name) {
    library_place_named(library);
    ClassNames names = {0};
    const AstName *named = class_name ? find_named(library, class_name) : NULL;
    if (named) PUSH(library->arena, names, named);
    Choices classes = class_name ? (Choices){0} : named_classes(library, 0);
    FOR_EACH (i, classes.count) PUSH(library->arena, names, &classes.items[i].name);
    if (!class_name && classes.count == 0)
        report_usage(library->compilation, (Span){0}, "no-model", "the given files hold no class");
    return names;
}
