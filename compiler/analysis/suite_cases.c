/* Finds the cases of a package. */
#include "compiler/analysis/suite.h"

#include <string.h>

typedef struct {
    Compilation *compilation;
    Library *library;
    SuiteCases cases;
} Search;

static const AstExpr *stated_expectation(const AstModification *annotation) {
    const AstModification *association = ast_find_argument(annotation, "__ModelicaAssociation");
    const AstExpr *stated = ast_find_value(ast_find_argument(association, "TestCase"), "shouldPass");
    return stated ? stated : ast_find_value(ast_find_argument(annotation, "TestCase"), "shouldPass");
}

/* A file that does not parse has no annotation to ask, though being refused may be just what it tests. */
static void add_broken_file(Search *search, const char *name) {
    Compilation *compilation = search->compilation;
    const Source *source = LAST(compilation->sources);
    const char *text = arena_string(compilation->arena, source->text, source->size);
    const char *stated = strstr(text, "shouldPass");
    if (stated) stated += strlen("shouldPass");
    bool must_be_refused = stated && strncmp(stated + strspn(stated, " ="), "false", strlen("false")) == 0;
    PUSH(compilation->arena, search->cases, (SuiteCase){.name = name, .should_pass = !must_be_refused});
}

static void visit(Search *search, const AstClass *class, const char *name) {
    Arena *arena = search->compilation->arena;
    const AstModification *annotation = class->description.annotation;
    AstRestriction restriction = class->prefix.restriction;
    bool can_run = !class->prefix.is_partial && (restriction == RESTRICTION_MODEL || restriction == RESTRICTION_BLOCK ||
                                                 restriction == RESTRICTION_CLASS);
    const AstExpr *expectation = stated_expectation(annotation);
    if (can_run && (expectation || ast_find_argument(annotation, "experiment"))) {
        bool must_be_refused = expectation && expectation->kind == AST_BOOLEAN && expectation->as.number == 0;
        PUSH(arena, search->cases, (SuiteCase){.name = name, .should_pass = !must_be_refused});
    }
    FOR_EACH (i, class->elements.count) {
        const AstElement *element = class->elements.items[i];
        if (element->kind != AST_CLASS || element->is_protected) continue;
        const char *nested_name = arena_printf(arena, "%s.%s", name, element->name);
        if (syntax_complete_class(search->compilation, element->as.definition))
            visit(search, element->as.definition, nested_name);
        else
            add_broken_file(search, nested_name);
    }
    NameList members = library_member_names(search->library, class);
    FOR_EACH (i, members.count) {
        const char *member_name = arena_printf(arena, "%s.%s", name, members.items[i]);
        int32_t errors_before = search->compilation->error_count;
        const AstElement *member = library_member(search->library, class, members.items[i]);
        if (member)
            visit(search, member->as.definition, member_name);
        else if (search->compilation->error_count > errors_before)
            add_broken_file(search, member_name);
    }
}

static void visit_package(Search *search, const AstName *package) {
    const AstClass *class = NULL;
    FOR_EACH (i, package->parts.count) {
        const AstElement *element = library_find(search->library, class, package->parts.items[i].name);
        if (!element) return;
        class = element->as.definition;
    }
    if (class) visit(search, class, ast_name_text(search->compilation->arena, package));
}

SuiteCases suite_find_cases(Compilation *compilation, Library *library, ClassNames packages) {
    Search search = {.compilation = compilation, .library = library};
    FOR_EACH (i, packages.count) visit_package(&search, packages.items[i]);
    return search.cases;
}
