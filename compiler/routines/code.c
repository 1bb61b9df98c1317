/* The small parts of C text: expressions with their precedence, lines, blocks and names. */
#include "compiler/routines/writer.h"
#include "runtime/functions/support.h"
#include "runtime/io/number.h"

#include <math.h>
#include <string.h>

enum { LONGEST_NAME = 48, LONGEST_COMMENT = 24 };

static Code plain_number(Arena *arena, double number, bool is_whole) {
    Code code = {NULL, signbit(number) ? C_UNARY : C_ATOM, is_whole && fabs(number) <= INT32_MAX, true, number};
    if (code.is_whole) {
        code.text = arena_printf(arena, "%d", (int32_t)number);
    } else if (!isfinite(number)) {
        code.text = isnan(number) ? "log(-1.0)" : number > 0 ? "exp(1000.0)" : "-exp(1000.0)";
    } else {
        SimNumberText digits = sim_number_text(number);
        code.text = arena_printf(arena, "%s%s", digits.text, strpbrk(digits.text, ".e") ? "" : ".0");
        if (number == 0 && signbit(number)) code.text = "-0.0";
    }
    return code;
}

Code code_number(Writer *w, double number, bool is_whole) {
    return plain_number(w->arena, is_whole ? number + 0.0 : number, is_whole);
}

Code code_whole(Writer *w, int64_t number) {
    return (Code){arena_printf(w->arena, "%lld", (long long)number), number < 0 ? C_UNARY : C_ATOM, true, true,
                  (double)number};
}

Code code_format(Writer *w, Precedence precedence, bool is_whole, const char *format, ...) {
    Text text = {.arena = w->arena};
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(&text, format, arguments);
    va_end(arguments);
    return (Code){text_string(&text), precedence, is_whole, false, 0};
}

const char *code_operand(Writer *w, Code code, Precedence limit) {
    return code.precedence > limit ? arena_printf(w->arena, "(%s)", code.text) : code.text;
}

Code code_as_double(Writer *w, Code code) {
    if (!code.is_whole) return code;
    if (code.is_constant) return code_number(w, code.number, false);
    return code_format(w, C_UNARY, false, "(double)%s", code_operand(w, code, C_UNARY));
}

Code code_as_whole(Writer *w, Code code) {
    if (code.is_whole) return code;
    if (code.is_constant && fabs(code.number) < 0x1p62) return code_whole(w, (int64_t)code.number);
    return code_format(w, C_UNARY, true, "(long)%s", code_operand(w, code, C_UNARY));
}

static Code joined(Writer *w, Code left, char operation, Code right) {
    Precedence precedence = operation == '+' || operation == '-' ? C_SUM : C_PRODUCT;
    return code_format(w, precedence, left.is_whole && right.is_whole, "%s %c %s", code_operand(w, left, precedence),
                       operation, code_operand(w, right, precedence - 1));
}

/* Two literals are combined here, since libtcc would round differently from other compilers. */
Code code_arithmetic(Writer *w, Code left, char operation, Code right) {
    if (left.is_constant && right.is_constant) {
        double a = left.number, b = right.number;
        double result = operation == '+' ? a + b : operation == '-' ? a - b : operation == '*' ? a * b : a / b;
        return code_number(w, result, left.is_whole && right.is_whole && operation != '/');
    }
    bool stays_whole = left.is_whole && right.is_whole && (operation == '+' || operation == '-');
    if (!stays_whole && left.is_whole && (left.is_constant || right.is_whole)) left = code_as_double(w, left);
    if (!stays_whole && right.is_constant) right = code_as_double(w, right);
    return joined(w, left, operation, right);
}

Code code_plus(Writer *w, Code left, Code right) {
    if (left.is_constant && left.number == 0) return right;
    if (right.is_constant && right.number == 0) return left;
    if (left.is_constant && right.is_constant) return code_whole(w, (int64_t)(left.number + right.number));
    return joined(w, left, '+', right);
}

Code code_times(Writer *w, Code left, Code right) {
    if (left.is_constant && left.number == 1) return right;
    if (right.is_constant && right.number == 1) return left;
    if (left.is_constant && right.is_constant)
        return code_whole(w, (int64_t)fmax(-0x1p62, fmin(left.number * right.number, 0x1p62)));
    return joined(w, left, '*', right);
}

Code code_product(Writer *w, const Code *factors, int32_t count) {
    Code product = code_whole(w, 1);
    FOR_EACH (i, count) product = code_times(w, product, factors[i]);
    return product;
}

Code code_hoist(Writer *w, Code code) {
    if (code.precedence == C_ATOM || code.is_constant) return code;
    const char *name = writer_temporary(w);
    write_line(w, "%s %s = %s;", code.is_whole ? "long" : "double", name, code.text);
    return (Code){name, C_ATOM, code.is_whole, false, 0};
}

static bool is_alphanumeric(char c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9');
}

Code code_string(Writer *w, const char *text) {
    Code handle = code_whole(w, w->unit->tables.string(w->unit->tables.context, text));
    char excerpt[LONGEST_COMMENT + 1] = "";
    for (int32_t i = 0; i < LONGEST_COMMENT && text[i]; i++)
        excerpt[i] = is_alphanumeric(text[i]) || strchr(".,:;=()<>+-_", text[i]) ? text[i] : ' ';
    handle.text = arena_printf(w->arena, "%s /* \"%s\" */", handle.text, excerpt);
    return handle;
}

const char *code_size_list(Writer *w, const Code *sizes, int32_t rank) {
    if (rank == 0) return "0";
    Text text = {.arena = w->arena};
    FOR_EACH (i, rank) text_printf(&text, "%s%s", i ? ", " : "(long[]){", sizes[i].text);
    text_append_char(&text, '}');
    return text_string(&text);
}

Writer writer_create(Unit *unit, Definition *definition) {
    return (Writer){.unit = unit,
                    .arena = unit->arena,
                    .definition = definition,
                    .text = {.arena = unit->arena},
                    .indent = 1,
                    .top = definition ? "top" : "0"};
}

PRINTF_LIKE(2, 0) static void write_indented(Writer *w, const char *format, va_list arguments) {
    FOR_EACH (i, w->indent) text_append(&w->text, "    ");
    text_vprintf(&w->text, format, arguments);
}

void write_line(Writer *w, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    write_indented(w, format, arguments);
    va_end(arguments);
    text_append_char(&w->text, '\n');
}

static Block enter(Writer *w) {
    w->indent++;
    return (Block){w->top, w->known.count};
}

static void leave(Writer *w, Block block) {
    w->indent--;
    w->top = block.top;
    w->known.count = block.known_count;
}

Block write_open(Writer *w, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    write_indented(w, format, arguments);
    va_end(arguments);
    text_append(&w->text, " {\n");
    return enter(w);
}

void write_else(Writer *w, Block block) {
    leave(w, block);
    write_open(w, "} else");
}

void write_close(Writer *w, Block block) {
    leave(w, block);
    write_line(w, "}");
}

void write_work(Writer *w, Span span) {
    if (w->unit->counts_work) write_line(w, "sim_count_work(s, %d, %d);", writer_site(w, span), SIM_WORK_OF_PASS);
}

void write_element_work(Writer *w, Code count) {
    if (w->unit->counts_work) write_line(w, "sim_count_work(s, %d, %s);", writer_site(w, w->span), count.text);
}

Code write_counted_loop(Writer *w, Code count, Block *block) {
    const char *limit = code_hoist(w, count).text, *position = writer_name(w, "k");
    write_element_work(w, code_format(w, C_ATOM, true, "%s", limit));
    *block = write_open(w, "for (long %s = 0; %s < %s; %s++)", position, position, limit, position);
    return (Code){position, C_ATOM, true, false, 0};
}

Text writer_divert(Writer *w, Block *block) {
    Text earlier = w->text;
    w->text = (Text){.arena = w->arena};
    *block = enter(w);
    return earlier;
}

const char *writer_resume(Writer *w, Text earlier, Block block) {
    const char *diverted = w->text.bytes.count ? text_string(&w->text) : "";
    w->text = earlier;
    leave(w, block);
    return diverted;
}

int32_t writer_site(Writer *w, Span span) {
    if (span.end == 0) span = w->span;
    return span.end ? w->unit->tables.site(w->unit->tables.context, span) : -1;
}

const char *c_identifier(Arena *arena, const char *text) {
    char name[LONGEST_NAME + 1];
    size_t length = 0;
    for (; *text && length < LONGEST_NAME - 1; text++) {
        if (length == 0 && *text >= '0' && *text <= '9') name[length++] = 'v';
        if (is_alphanumeric(*text))
            name[length++] = *text;
        else if (length > 0 && name[length - 1] != '_')
            name[length++] = '_';
    }
    length -= length > 0 && name[length - 1] == '_';
    return length ? arena_string(arena, name, length) : "v";
}

static bool is_reserved(const char *name) {
    static const char WORDS[] =
        " s top done asm auto bool break case char const continue default do double else enum extern false float for "
        "goto if inline int long register restrict return short signed sizeof static struct switch true typedef typeof "
        "union unsigned void volatile while alignas alignof constexpr nullptr static_assert thread_local linux unix "
        "i386 memmove memset sqrt fabs sin cos tan asin acos atan atan2 sinh cosh tanh exp log log10 floor ceil trunc "
        "pow ";
    size_t length = strlen(name);
    for (const char *at = strstr(WORDS, name); at; at = strstr(at + 1, name))
        if (at[-1] == ' ' && at[length] == ' ') return true;
    return false;
}

/* A clash is settled by the size of the table, so that many equal names cost no more than different ones. */
static const char *unique(Arena *arena, KeyTable *names, const char *wanted, bool is_taken) {
    const char *name = wanted;
    for (int32_t suffix = names->keys.count; is_taken || key_find(names, name, strlen(name)) >= 0; is_taken = false)
        name = arena_printf(arena, "%s_%d", wanted, suffix++);
    key_intern(arena, names, name, strlen(name));
    return name;
}

const char *writer_name(Writer *w, const char *wanted) {
    const char *name = c_identifier(w->arena, wanted);
    if (strncasecmp(name, "sim", 3) == 0) name = arena_printf(w->arena, "v_%s", name);
    return unique(w->arena, &w->names, name, is_reserved(name));
}

const char *writer_temporary(Writer *w) {
    return unique(w->arena, &w->names, arena_printf(w->arena, "t%d", ++w->temporary_count), false);
}

const char *unit_new_name(Unit *unit, const char *owner, const char *member) {
    const char *dot = strrchr(owner, '.');
    const char *name = arena_printf(unit->arena, "%s__%s", c_identifier(unit->arena, dot ? dot + 1 : owner),
                                    c_identifier(unit->arena, member));
    return unique(unit->arena, &unit->names, name, false);
}

const char *unit_constant(Unit *unit, const char *owner, const char *member, const char *before, const char *after) {
    const char *key = arena_printf(unit->arena, "%s %s %s", owner, member, after);
    int32_t number = key_intern(unit->arena, &unit->constants, key, strlen(key));
    if (number == unit->constant_names.count) {
        const char *name = unit_new_name(unit, owner, member);
        PUSH(unit->arena, unit->constant_names, name);
        text_printf(&unit->declarations, "%s%s%s\n", before, name, after);
    }
    return unit->constant_names.items[number];
}
