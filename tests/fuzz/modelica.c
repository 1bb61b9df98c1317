/* The Modelica parser, and the second parse of the annotations that it skipped. */
#include "compiler/syntax/syntax.h"
#include "tests/fuzz/fuzz.h"

void fuzz_one(const Input *input) {
    Compilation *compilation = input->compilation;
    const AstFile *file =
        syntax_parse_file(compilation, source_add(compilation, "input.mo", input->text, (uint32_t)input->size, false));
    if (!file != (compilation->error_count > 0)) abort();
    FOR_EACH (i, file ? file->classes.count : 0) {
        const AstModification *annotation = file->classes.items[i]->as.definition->description.annotation;
        if (annotation) syntax_parse_annotation(compilation, annotation);
    }
    diagnostics_print(compilation, 0, stderr, false);
}
