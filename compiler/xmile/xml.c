/* Reading XML with expat. Namespaces stay off, since most files use the prefix isee: without declaring it. */
#include "compiler/xmile/xml.h"

#include <ctype.h>
#include <expat.h>
#include <math.h>
#include <string.h>
#include <strings.h>

/* Where an end tag is missing. */
typedef struct {
    uint32_t offset;
    const XmlElement *open;
} Gap;

typedef VECTOR(Gap) Gaps;

typedef struct {
    XML_Parser parser;
    Gaps found, filled;
    Arena *arena;
    uint32_t base;
    XmlElement *current;
    int32_t skipped_depth;
    VECTOR(char) text;
    VECTOR(uint32_t) positions;
    uint32_t text_end;
} Reader;

static Span current_span(const Reader *reader) {
    XML_Index index = XML_GetCurrentByteIndex(reader->parser);
    for (int32_t i = 0; i < reader->filled.count && index > reader->filled.items[i].offset; i++)
        index -= (XML_Index)(strlen("</>") + strlen(reader->filled.items[i].open->tag));
    uint32_t begin = reader->base + (index > 0 ? (uint32_t)index : 0);
    return (Span){begin, begin + (uint32_t)XML_GetCurrentByteCount(reader->parser)};
}

static bool is_about_looks(const char *tag) {
    return strcmp(tag, "views") == 0 || strcmp(tag, "display") == 0 || strcmp(tag, "interface") == 0 ||
           strcmp(tag, "style") == 0;
}

static bool is_variable(const char *tag) {
    return tag && (strcmp(tag, "stock") == 0 || strcmp(tag, "flow") == 0 || strcmp(tag, "aux") == 0);
}

static void start_element(void *context, const char *tag, const char **attributes) {
    Reader *reader = context;
    if (reader->skipped_depth > 0 || is_about_looks(tag)) {
        reader->skipped_depth++;
        return;
    }
    if (is_variable(tag) && is_variable(reader->current->tag)) {
        PUSH(reader->arena, reader->found, (Gap){current_span(reader).begin - reader->base, reader->current});
        reader->current = reader->current->parent;
    }
    int32_t count = 0;
    while (attributes[count]) count++;
    const char **copies = NEW_ARRAY(reader->arena, const char *, count + 1);
    FOR_EACH (i, count) copies[i] = arena_string(reader->arena, attributes[i], strlen(attributes[i]));
    XmlElement *element = NEW(reader->arena, XmlElement), *parent = reader->current;
    *element = (XmlElement){.tag = arena_string(reader->arena, tag, strlen(tag)),
                            .span = current_span(reader),
                            .attributes = copies,
                            .parent = parent,
                            .text = ""};
    element->positions = &element->span.end;
    *(parent->last_child ? &parent->last_child->next : &parent->first_child) = element;
    reader->current = parent->last_child = element;
    reader->text.count = reader->positions.count = 0;
}

static void add_text(void *context, const char *text, int size) {
    Reader *reader = context;
    if (reader->skipped_depth > 0 || reader->current->first_child) return;
    Span span = current_span(reader);
    FOR_EACH (i, size) {
        if (reader->text.count == 0 && isspace((unsigned char)text[i])) continue;
        PUSH(reader->arena, reader->text, text[i]);
        /* An entity or another encoding takes a different number of bytes in the file. */
        PUSH(reader->arena, reader->positions,
             span.begin + (uint32_t)((uint64_t)i * (span.end - span.begin) / (uint64_t)size));
    }
    reader->text_end = span.end;
}

static void end_element(void *context, const char *tag) {
    (void)tag;
    Reader *reader = context;
    if (reader->skipped_depth > 0) {
        reader->skipped_depth--;
        return;
    }
    XmlElement *element = reader->current;
    if (element->parent) reader->current = element->parent;
    if (element->first_child || reader->text.count == 0) return;
    PUSH(reader->arena, reader->positions, reader->text_end);
    while (isspace((unsigned char)LAST(reader->text))) reader->text.count--;
    element->text = arena_string(reader->arena, reader->text.items, (size_t)reader->text.count);
    element->positions = COPY_ARRAY(reader->arena, reader->positions.items, reader->text.count + 1);
}

/* Expat reads no other file, and would leave out an entity from one without a word. */
static int refuse_external_entity(XML_Parser parser, const char *context, const char *base, const char *path,
                                  const char *identifier) {
    (void)parser, (void)context, (void)base, (void)path, (void)identifier;
    return XML_STATUS_ERROR;
}

static void refuse_skipped_entity(void *context, const char *name, int is_parameter) {
    (void)name;
    if (!is_parameter) XML_StopParser(((Reader *)context)->parser, XML_FALSE);
}

static void free_parser(void *parser) {
    XML_ParserFree(parser);
}

/* The root element, or NULL. */
static const XmlElement *parse(Compilation *compilation, Reader *reader, const char *text, int32_t size) {
    XmlElement *document = reader->current = NEW(reader->arena, XmlElement);
    reader->parser = XML_ParserCreate(NULL);
    if (!reader->parser) longjmp(compilation->escape, 1);
    arena_defer(reader->arena, free_parser, reader->parser);
    XML_SetUserData(reader->parser, reader);
    XML_SetElementHandler(reader->parser, start_element, end_element);
    XML_SetCharacterDataHandler(reader->parser, add_text);
    XML_SetExternalEntityRefHandler(reader->parser, refuse_external_entity);
    XML_SetSkippedEntityHandler(reader->parser, refuse_skipped_entity);
    return XML_Parse(reader->parser, text, size, XML_TRUE) == XML_STATUS_OK ? document->first_child : NULL;
}

/* Variables do not nest, so one whose end tag was lost in editing ends where the next begins. */
static const XmlElement *parse_mended(Compilation *compilation, Reader *reader, const Source *source) {
    *reader = (Reader){.arena = reader->arena, .base = reader->base, .filled = reader->found};
    Text text = {.arena = reader->arena};
    uint32_t done = 0;
    FOR_EACH (i, reader->filled.count) {
        Gap gap = reader->filled.items[i];
        report_warning(compilation, gap.open->span, "xml",
                       "this <%s> has no end tag; it is taken to end at the next variable", gap.open->tag);
        text_append_bytes(&text, source->text + done, gap.offset - done);
        text_printf(&text, "</%s>", gap.open->tag);
        done = gap.offset;
    }
    text_append_bytes(&text, source->text + done, source->size - done);
    return parse(compilation, reader, text.bytes.items, text.bytes.count);
}

const XmlElement *xml_read(Compilation *compilation, Arena *arena, const Source *source) {
    Reader reader = {.arena = arena, .base = source->base};
    const XmlElement *root = parse(compilation, &reader, source->text, (int32_t)source->size);
    if (reader.found.count > 0) root = parse_mended(compilation, &reader, source);
    if (root) return root;
    uint32_t at = current_span(&reader).begin;
    enum XML_Error error = XML_GetErrorCode(reader.parser);
    if (error == XML_ERROR_NO_MEMORY) longjmp(compilation->escape, 1);
    if (error == XML_ERROR_ABORTED || error == XML_ERROR_EXTERNAL_ENTITY_HANDLING) {
        report_usage(compilation, (Span){at, at}, "xml", "an entity must be defined in the file itself");
        return NULL;
    }
    Diagnostic *diagnostic = report_usage(compilation, (Span){at, at}, "xml", "this is not an XMILE file: %s",
                                          error ? XML_ErrorString(error) : "it has no <xmile> element");
    if (reader.current->tag && (error == XML_ERROR_TAG_MISMATCH || error == XML_ERROR_NO_ELEMENTS))
        diagnostic_add_note(compilation, diagnostic, reader.current->span, "this <%s> is still open",
                            reader.current->tag);
    return NULL;
}

static const XmlElement *first_tagged(const XmlElement *element, const char *tag) {
    while (element && strcmp(element->tag, tag) != 0) element = element->next;
    return element;
}

const XmlElement *xml_child(const XmlElement *parent, const char *tag) {
    return parent ? first_tagged(parent->first_child, tag) : NULL;
}

const XmlElement *xml_next(const XmlElement *element) {
    return first_tagged(element->next, element->tag);
}

const char *xml_attribute(const XmlElement *element, const char *name) {
    for (const char *const *pair = element ? element->attributes : NULL; pair && *pair; pair += 2)
        if (strcmp(*pair, name) == 0) return pair[1];
    return NULL;
}

double xml_number(const XmlElement *element, const char *name, double fallback) {
    const char *text = xml_attribute(element, name);
    if (!text || !*text) return fallback;
    char *end;
    double number = strtod(text, &end);
    return end > text && !end[strspn(end, " ")] ? number : NAN;
}

const char *xml_child_text(const XmlElement *parent, const char *tag) {
    const XmlElement *child = xml_child(parent, tag);
    return child ? child->text : "";
}

bool xml_is_true(const char *text) {
    return text && (strcasecmp(text, "true") == 0 || strcmp(text, "1") == 0);
}
