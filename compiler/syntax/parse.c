/* The ways into the parser. */
#include "compiler/syntax/parser.h"
#include "compiler/syntax/syntax.h"

/* Returns whether the text was free of errors. */
static bool parse(Parser *parser, Compilation *compilation, const Source *source, Goal goal, Span span) {
    *parser = (Parser){.compilation = compilation,
                       .arena = compilation->arena,
                       .scratch = arena_scratch(compilation->arena),
                       .source = source,
                       .goal = goal,
                       .position = span.begin - source->base,
                       .supplied = span.begin - source->base,
                       .stop = span.end - source->base,
                       .file = NEW(compilation->arena, AstFile)};
    parser_run(parser);
    arena_release(parser->scratch);
    return parser->error_count == 0;
}

static Span whole(const Source *source) {
    return (Span){source->base, source->base + source->size};
}

const AstFile *syntax_parse_file(Compilation *compilation, const Source *source) {
    Parser parser;
    return parse(&parser, compilation, source, GOAL_FILE, whole(source)) ? parser.file : NULL;
}

bool syntax_complete_class(Compilation *compilation, const AstClass *definition) {
    Span text = definition->unparsed;
    if (text.begin == 0) return true;
    AstClass *completed = (AstClass *)definition;
    completed->unparsed = (Span){0};
    Parser parser;
    if (!parse(&parser, compilation, source_of(compilation, text), GOAL_CLASS, text)) return false;
    parser.definition->prefix = definition->prefix;
    *completed = *parser.definition;
    return true;
}

const AstName *syntax_parse_name(Compilation *compilation, const Source *source) {
    Parser parser;
    if (!parse(&parser, compilation, source, GOAL_NAME, whole(source))) return NULL;
    return arena_copy(compilation->arena, &parser.name, sizeof parser.name);
}

const AstModification *syntax_parse_annotation(Compilation *compilation, const AstModification *annotation) {
    const Source *source = source_of(compilation, annotation->span);
    /* A translator's annotation has no Modelica text, and nothing was skipped in it. */
    if (!source || source->text[annotation->span.begin - source->base] != '(') return annotation;
    Parser parser;
    return parse(&parser, compilation, source, GOAL_ANNOTATION, annotation->span) ? parser.annotation : NULL;
}
